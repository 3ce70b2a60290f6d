"""The packaging, the layering and the docs stay true."""

import re
import tomllib

import pytest
import yaml
from lesson_runner import NOTEBOOKS, ROOT, Lesson

import lessons_lib

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_both_routes_install_the_same_packages():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    environment = yaml.safe_load((ROOT / "environment.yml").read_text())
    *conda, through_pip = environment["dependencies"]
    listed = {name.replace("matplotlib-base", "matplotlib") for name in conda + through_pip["pip"]}
    wanted = {*project["dependencies"], *project["optional-dependencies"]["test"]}
    assert listed == wanted | {f"python{project['requires-python']}", "pip", "."}
    assert environment["channels"] == ["conda-forge", "nodefaults"]


@pytest.mark.parametrize(
    ("part", "may_use"),
    [
        ("maths", set()),
        ("explorer", set()),
        ("tables", {"maths"}),
        ("exercises", {"maths"}),
        ("course", {"explorer"}),
    ],
)
def test_imports_run_one_way(part, may_use):
    source = "".join(p.read_text("utf-8") for p in (ROOT / "lessons_lib" / part).glob("*.py"))
    assert set(re.findall(r"from (?:\.\.|lessons_lib\.)(\w+)", source)) <= may_use


def test_every_public_name_is_documented():
    page = (ROOT / "docs/library.md").read_text("utf-8")
    assert [name for name in lessons_lib.__all__ if f"`{name}" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_docs_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_and_lesson_00_list_every_lesson():
    for page in (ROOT / "README.md", NOTEBOOKS[0]):
        assert all(path.name in page.read_text("utf-8") for path in NOTEBOOKS[1:])


def test_the_examples_for_lecturers_run():
    page = (ROOT / "docs/writing-lessons.md").read_text("utf-8")
    run = Lesson("00")
    run.variables.clear()
    explorer, verdict = (
        run.run(code)[1] for code in re.findall(r"```python\n(.*?)```", page, re.S)
    )
    explorer.controls["lam"].value = 1
    assert explorer.error is None and verdict.status == "mistake"
