"""The lessons in JupyterLab, as `lessons` starts it."""

import urllib.error
import urllib.request

import nbformat
import pytest
from jupyter_driver import command, lab, open_notebook, wait_for
from playwright.sync_api import expect

expect.set_options(timeout=60_000)
LESSON = "02_ridge_on_the_cubic.ipynb"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab") / "Zoë's course notes"


@pytest.fixture(scope="module")
def server(browser, folder):
    with lab(folder) as details:
        yield details


def run_cells(page, server, folder, name, *sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    kernel = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), folder / name
    )
    open_notebook(page, server, name)
    command(page, "notebook:run-all-cells")


def test_it_listens_on_loopback_and_asks_for_a_token(server):
    assert server["hostname"] in ("localhost", "127.0.0.1") and len(server["token"]) >= 32
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            server["url"] + "api/contents"
        )


def test_it_starts_on_lesson_00_with_a_picture_on_the_first_screen(page, server):
    open_notebook(page, server)
    assert page.evaluate("jupyterapp.shell.currentWidget.context.path") == "00_start_here.ipynb"
    picture = page.locator(".jp-OutputArea img").first
    expect(picture).to_be_in_viewport(ratio=1)
    assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0


def test_a_slider_moves_the_fit_and_the_saved_lesson_keeps_its_pictures(page, server, folder):
    open_notebook(page, server, LESSON)
    command(page, "notebook:run-all-cells")
    explorer = page.locator(".lessons-explorer").nth(1)
    expect(explorer.locator(".lessons-caption")).to_contain_text("λ = 0, k = 10")
    before = explorer.locator("svg").inner_html()
    explorer.locator(".noUi-handle").first.press("ArrowRight")
    expect(explorer.locator(".lessons-caption")).to_contain_text("λ = 1e-8, k = 10")
    assert explorer.locator("svg").inner_html() != before
    layers = [explorer.locator(layer).bounding_box() for layer in ("img", "svg")]
    assert layers[0] == pytest.approx(layers[1], abs=0.5)

    copied = (folder / LESSON).stat().st_mtime_ns
    command(page, "docmanager:save")
    wait_for(lambda: (folder / LESSON).stat().st_mtime_ns != copied, "the save")
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    open_notebook(page, server, LESSON)
    expect(page.get_by_text("A still picture")).to_have_count(2)
    assert "model not found" not in page.locator(".jp-Notebook").inner_text()


EXPLORER = """
from lessons_lib import explore, plots, slider
def draw(ax, n):
    ax.plot([0, 1], [0, 1 / n])
    return "x<y costs $1 or $2"
explore(plots.figure()[0], draw, n=slider("n", [1, 0]))"""


def test_text_stays_text_and_an_error_shows_until_the_slider_moves_back(page, server, folder):
    run_cells(page, server, folder, "errors.ipynb", EXPLORER)
    expect(page.locator(".lessons-caption")).to_contain_text("x<y costs $1 or $2")
    page.locator(".noUi-handle").press("ArrowRight")
    expect(page.locator(".lessons-explorer [role=alert]")).to_contain_text("ZeroDivisionError")
    page.locator(".noUi-handle").press("ArrowLeft")
    expect(page.locator(".lessons-explorer svg")).to_be_visible()


def test_running_a_cell_again_frees_its_last_explorer_and_no_other(page, server, folder):
    count = """
import gc
from matplotlib.figure import Figure
gc.collect()
print(sum(isinstance(thing, Figure) for thing in gc.get_objects()), "figures")"""
    run_cells(page, server, folder, "again.ipynb", EXPLORER, EXPLORER, count)
    for _ in range(3):
        command(page, "notebook:run-all-cells")
    expect(page.locator(".jp-OutputArea").last).to_contain_text("2 figures")
    expect(page.locator(".lessons-explorer svg")).to_have_count(2)
