"""`lessons book`, read with no Python behind it."""

import functools
import http.server
import io
import shutil
import threading

import pytest
from classroom_driver import build_book, watch, write_lesson
from lesson_runner import NOTEBOOKS, lesson
from matplotlib.image import imread
from playwright.sync_api import expect

from lessons_lib.explorer.controls import settings

START, RIDGE = (f"{NOTEBOOKS[number].stem}.html" for number in (0, 2))
MINE = """
import ipywidgets as widgets
from lessons_lib import explore, plots
def draw(ax, height, colour, dashed):
    ax.axhline(height, color=colour, ls="--" if dashed else "-")
    return "x<y </script> costs $1 or $2"
fig, ax = plots.figure()
ax.set(ylim=(0, 1))
explore(
    fig,
    draw,
    height=widgets.FloatSlider(0.5, max=1, step=0.25, description='<b>"h"'),
    colour=widgets.Dropdown(options=["red", "blue"]),
    dashed=widgets.Checkbox(),
)"""


@pytest.fixture(scope="module")
def book(browser, tmp_path_factory):
    lessons, out = tmp_path_factory.mktemp("lessons"), tmp_path_factory.mktemp("Zoë's book")
    for number in (0, 2):
        shutil.copy(NOTEBOOKS[number], lessons)
    write_lesson(lessons / "12_mine.ipynb", ("markdown", "# Mine"), MINE)
    build_book(out, lessons)
    return out


def open_explorer(page, path, index=0):
    page.goto(path.as_uri())
    explorer = page.locator(".lessons-explorer").nth(index)
    expect(explorer.locator("input").first).to_be_enabled()
    return explorer


def pixels(locator):
    return imread(io.BytesIO(locator.screenshot()))[..., :3]


def changed(before, after):
    """How many pixels differ by more than the smoothing of an edge."""
    return int((abs(before - after).max(axis=2) > 0.35).sum())


@pytest.mark.parametrize("width", [1280, 400])
def test_a_key_moves_the_picture_and_the_slider_speaks_its_value(page, book, width):
    page.set_viewport_size({"width": width, "height": 720})
    explorer = open_explorer(page, book / RIDGE, 1)
    slider = explorer.get_by_role("slider", name="λ", exact=True)
    expect(slider).to_have_attribute("aria-valuetext", "0")
    before = pixels(explorer.get_by_role("img"))
    slider.press("ArrowRight")
    expect(slider).to_have_attribute("aria-valuetext", "1e-8")
    expect(explorer.locator(".lessons-caption")).to_contain_text("λ = 1e-8, k = 10")
    assert changed(before, pixels(explorer.get_by_role("img"))) > 200


@pytest.mark.parametrize("values", [(0, 10), (0.5, 10), (1e4, 1), (3e-5, 7)])
def test_a_book_frame_is_the_live_frame(page, book, values):
    live = lesson("02").explorers[1]
    explorer = open_explorer(page, book / RIDGE, 1)
    labels = {}
    for (name, control), value, slider in zip(
        live.controls.items(), values, explorer.get_by_role("slider").all()
    ):
        index = [value for _, value in settings(control)].index(value)
        labels[name] = settings(control)[index][0]
        slider.fill(str(index))
    frame = live.scene.frame(**dict(zip(live.controls, values)))
    assert explorer.locator(".lessons-caption").inner_html() == live.caption(labels, frame.text)
    from_book = pixels(explorer.get_by_role("img"))
    for layer, elements in ((".background", live.scene.background), (".frame", frame.elements)):
        explorer.locator(layer).evaluate("(layer, svg) => layer.innerHTML = svg", elements)
    assert changed(from_book, pixels(explorer.get_by_role("img"))) < 10


def test_other_controls_work_and_text_stays_text(page, book):
    explorer = open_explorer(page, book / "12_mine.html")
    explorer.get_by_role("slider", name='<b>"h"').press("ArrowRight")
    explorer.get_by_label("colour").select_option(label="blue")
    explorer.get_by_label("dashed").select_option(label="yes")
    expect(explorer.locator(".lessons-caption")).to_have_text(
        '<b>"h" = 0.75, colour = blue, dashed = yes · x<y </script> costs $1 or $2'
    )
    style = explorer.locator(".frame path").first.get_attribute("style")
    assert "#0000ff" in style and "dasharray" in style


def test_on_a_phone_the_panels_are_large_and_share_a_screen_with_the_sliders(page, book):
    page.set_viewport_size({"width": 400, "height": 720})
    explorer = open_explorer(page, book / RIDGE, 1)
    assert page.evaluate("document.documentElement.scrollWidth") == 400
    widths = [panel.bounding_box()["width"] for panel in explorer.locator(".panels > *").all()]
    assert len(widths) == 3 and min(widths) > 160
    assert explorer.bounding_box()["height"] < 720


def test_on_a_phone_a_panel_borrows_the_labels_of_a_shared_axis(page, book):
    page.set_viewport_size({"width": 400, "height": 720})
    page.goto((book / RIDGE).as_uri())
    panels = page.get_by_role("img", name="A parabola centred on 3").locator(".panels > *")
    inked = [(pixels(panel)[:, :30] < 0.5).all(axis=2).sum() for panel in panels.all()]
    assert inked[0] > 50 and inked[1] == pytest.approx(inked[0], rel=0.3)


def test_answers_hints_and_solutions_are_folded(page, book):
    page.goto((book / RIDGE).as_uri())
    for text in ("A flat line at the mean", "def linear_cost("):
        expect(page.get_by_text(text)).to_be_hidden()
        page.locator("details", has_text=text).locator("summary").click()
        expect(page.get_by_text(text)).to_be_visible()
    expect(page.get_by_text("Hint 1").first).to_be_visible()
    expect(page.get_by_text("Hint 2").first).to_be_hidden()
    assert "run this cell" not in page.content()


def test_maths_is_typeset_and_figures_have_text_alternatives(page, book):
    page.goto((book / RIDGE).as_uri())
    widths = page.locator(".maths img").evaluate_all("all => all.map(img => img.naturalWidth)")
    assert len(widths) == page.locator(".maths math").count() > 3 and min(widths) > 50
    assert "\\frac" not in page.locator("main").inner_text()
    names = [
        figure.get_by_role("img").get_attribute("aria-label")
        for figure in page.locator("figure").all()
    ]
    assert len(names) > 3 and min(map(len, names)) > 30


@pytest.fixture(params=["file", "host"])
def root(request, book):
    if request.param == "file":
        yield f"{book.as_uri()}/"
        return
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=book)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_links_lead_through_the_book_and_a_page_asks_for_nothing_else(page, root):
    requests, errors = watch(page)
    page.goto(root + "index.html")
    for link in ("00 · Start here", "02 Ridge on the cubic", "Next →", "← Previous"):
        page.get_by_role("link", name=link).first.click()
        expect(page.get_by_role("slider").first).to_be_enabled()
    page.get_by_role("link", name="Contents").first.click()
    expect(page.get_by_role("listitem")).to_have_count(3)
    visited = ["index.html", START, RIDGE, "12_mine.html", RIDGE, "index.html"]
    fetched = [url.rpartition("/")[2] for url in requests if not url.startswith("blob:")]
    assert fetched == visited and not errors
