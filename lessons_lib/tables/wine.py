"""A real CSV file to try the method on."""

import atexit
import functools
import tempfile
from pathlib import Path


@functools.cache
def wine_csv() -> Path:
    """178 Italian wines: 13 measurements and the cultivar, in a file deleted when Python exits.

    From Forina and others (PARVUS, Genoa), through the UCI Machine Learning Repository.
    """
    from sklearn.datasets import load_wine

    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    wines, path = load_wine(as_frame=True), Path(folder.name, "wine.csv")
    wines.data.assign(cultivar=wines.target_names[wines.target]).to_csv(path, index=False)
    return path
