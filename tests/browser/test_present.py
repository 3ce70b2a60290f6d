"""`lessons present`, on a projector's screen."""

import shutil
import sys
from urllib.parse import urlsplit

import pytest
from classroom_driver import presenting, watch, write_lesson
from jupyter_driver import wait_for
from lesson_runner import NOTEBOOKS
from playwright.sync_api import expect

expect.set_options(timeout=60_000)
LESSON = NOTEBOOKS[2]


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return shutil.copy(LESSON, tmp_path_factory.mktemp("Zoë's lecture"))


@pytest.fixture(scope="module")
def address(browser, copy):
    with presenting(copy) as url:
        yield url


@pytest.fixture(scope="module")
def room(browser, address):
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.requests, page.errors = watch(page)
    page.goto(address, timeout=120_000)
    expect(page.locator(".lessons-caption")).to_have_count(2)
    yield page
    page.close()


def test_it_listens_on_loopback_and_asks_for_a_token(address, page):
    parts = urlsplit(address)
    assert parts.hostname == "127.0.0.1" and len(parts.query) > 32
    requests, _ = watch(page)
    for query in ("", "?token=wrong"):
        page.goto(f"http://{parts.netloc}/{query}")
        assert urlsplit(page.url).path == "/login" and "Ridge" not in page.content()
    assert {urlsplit(url).netloc for url in requests} == {parts.netloc}


def test_it_shows_headings_equations_and_questions_but_no_code_prose_or_exercise(room):
    expect(room.locator("mjx-container")).to_have_count(LESSON.read_text("utf-8").count("$$") // 2)
    text = room.locator("body").inner_text()
    for shown in ("Charge for them all", "What curve is left"):
        assert shown in text
    for hidden in ("import numpy", "def draw", "That worked because", "Exercise", "Hint", "$$"):
        assert hidden not in text


@pytest.mark.parametrize(
    "title, answer", [("Answers", "A flat line at the mean"), ("Result", "θ₀ penalised")]
)
def test_answers_are_folded_until_clicked(room, title, answer):
    expect(room.get_by_text(answer)).to_be_hidden()
    room.locator("details", has_text=answer).get_by_text(title, exact=True).click()
    expect(room.get_by_text(answer)).to_be_visible()


def test_the_keyboard_brings_a_whole_explorer_on_screen_and_moves_it(room):
    explorer = room.locator(".lessons-explorer").nth(1)
    room.locator(".noUi-handle").first.focus()
    while not explorer.locator(".noUi-handle:focus").count():
        room.keyboard.press("Tab")
        assert room.evaluate("document.activeElement !== document.body"), "Tab passed it by"
    expect(explorer).to_be_in_viewport(ratio=1)
    before = explorer.locator("svg").inner_html()
    room.keyboard.press("ArrowRight")
    caption = explorer.locator(".lessons-caption")
    expect(caption).to_contain_text("λ = 1e-8, k = 10")
    assert explorer.locator("svg").inner_html() != before
    assert caption.evaluate("e => parseFloat(getComputedStyle(e).fontSize)") >= 24


def test_each_explorer_fits_the_screen_with_its_layers_in_register(room):
    for explorer in room.locator(".lessons-explorer").all():
        box = explorer.bounding_box()
        assert box["height"] <= 720 and 1100 < box["width"] <= 1280
        layers = [explorer.locator(layer).bounding_box() for layer in ("img", "svg")]
        assert layers[0] == pytest.approx(layers[1], abs=0.5)


def test_nothing_leaves_the_machine_and_the_lesson_is_untouched(room, address, copy):
    assert {urlsplit(url).netloc for url in room.requests} == {urlsplit(address).netloc}
    assert not room.errors
    with open(copy, "rb") as file:
        assert file.read() == LESSON.read_bytes()


def test_the_browser_that_it_opens_is_let_in(page, tmp_path, monkeypatch):
    note, script = tmp_path / "opened", tmp_path / "browser.py"
    script.write_text(f"import sys; open({str(note)!r}, 'w').write(sys.argv[1])")
    monkeypatch.setenv("BROWSER", f'"{sys.executable}" "{script}" %s')
    with presenting(write_lesson(tmp_path / "mine.ipynb", "print(6 * 7)"), options=[]):
        opened = wait_for(lambda: note.exists() and note.read_text(), "the browser")
        assert "token=" not in opened
        page.goto(opened, wait_until="commit")
        expect(page.get_by_text("42", exact=True)).to_be_visible()


def test_a_failing_cell_shows_its_error_even_after_a_prediction(page, tmp_path):
    cells = ("markdown", "**Predict.** What now?", "question"), "1 / 0"
    with presenting(write_lesson(tmp_path / "mine.ipynb", *cells)) as url:
        page.goto(url)
        expect(page.get_by_text("division by zero")).to_be_visible()
