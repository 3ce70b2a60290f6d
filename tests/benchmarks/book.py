"""How long the book takes to build, how large its pages are and how quickly its sliders answer."""

import gzip
import statistics
import tempfile
import time
from pathlib import Path

from classroom_driver import build_book
from jupyter_driver import chromium
from lesson_runner import NOTEBOOKS

# From the key's own timestamp to a task that runs once the changed picture has been painted.
TIME_A_KEY = """explorer => {
    window.timed = new Promise(done => addEventListener("keydown", key => {
        new MutationObserver((_, observer) => {
            observer.disconnect();
            requestAnimationFrame(() => {
                const {port1, port2} = new MessageChannel();
                port1.onmessage = () => done(performance.now() - key.timeStamp);
                port2.postMessage(0);
            });
        }).observe(explorer.querySelector(".frame"), {childList: true});
    }, {once: true}));
}"""
# The time of each screen refresh that has a new picture.
WATCH_A_DRAG = """explorer => {
    window.shown = [];
    let last = explorer.querySelector(".frame").firstChild;
    requestAnimationFrame(function look(time) {
        const now = explorer.querySelector(".frame").firstChild;
        if (now !== last) shown.push(time);
        last = now;
        requestAnimationFrame(look);
    });
}"""


def slider_speed(browser, page_file, width=1280):
    """(ms from key to picture, frames a second in a drag) on the last explorer's first slider."""
    page = browser.new_page(viewport={"width": width, "height": 720})
    page.goto(page_file.as_uri())
    explorer = page.locator(".lessons-explorer").last
    slider = explorer.get_by_role("slider").first
    slider.fill("0")
    explorer.scroll_into_view_if_needed()
    steps, times = int(slider.get_attribute("max")), []
    for press in range(steps):
        explorer.evaluate(TIME_A_KEY)
        page.wait_for_timeout(60 + press % 17)  # so that keys fall all over the refresh cycle
        page.keyboard.press("ArrowRight")
        times.append(page.evaluate("timed"))

    box = slider.bounding_box()
    left, y = box["x"] + 8, box["y"] + box["height"] / 2
    page.mouse.move(left, y)
    page.mouse.down()
    explorer.evaluate(WATCH_A_DRAG)
    for x in [left + box["width"] - 16, left] * 2:
        page.mouse.move(x, y, steps=steps)
    page.mouse.up()
    shown = page.evaluate("shown")
    page.close()
    return statistics.median(times), 1000 * (len(shown) - 1) / (shown[-1] - shown[0])


def report():
    """Build the whole course, then drive the three-panel explorer of lesson 02."""
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        start = time.perf_counter()
        build_book(folder, NOTEBOOKS[0].parent)
        seconds = time.perf_counter() - start
        largest = max(len(gzip.compress(page.read_bytes())) for page in Path(folder).iterdir())
        print(f"build {seconds:.0f} s (≤ 300), largest page {largest / 1e6:.2f} MB gzipped (≤ 5)")
        for width in (1280, 400):
            ms, rate = slider_speed(browser, Path(folder, f"{NOTEBOOKS[2].stem}.html"), width)
            print(
                f"{width} px: key press to picture {ms:.1f} ms, {rate:.0f} frames a second (≥ 50)"
            )
