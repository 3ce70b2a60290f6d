"""Fixtures for every test."""

import pytest


@pytest.fixture(autouse=True, scope="session")
def private_jupyter(tmp_path_factory):
    """Keep Jupyter away from the developer's own settings, kernels and workspaces."""
    home = tmp_path_factory.mktemp("jupyter")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
            patch.setenv(name, str(home / name))
        yield
