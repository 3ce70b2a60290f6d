"""Sliders in JupyterLab under `lessons`: beside the peers, then in every lesson."""

import random
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

import nbformat
from jupyter_driver import chromium, command, lab, open_notebook
from lesson_runner import NOTEBOOKS

HERE = Path(__file__).parent
DESIGNS = ["floor", "ours", "bqplot", "ipympl", "interact"]
RUN_ALL = """async () => {
    const run = name => jupyterapp.commands.execute(name);
    await run("notebook:clear-all-cell-outputs");
    await new Promise(done => setTimeout(done, 1000));
    const began = performance.now();
    let first;
    const look = setInterval(() => {
        if (document.querySelector(".lessons-explorer svg")) first ??= performance.now();
    }, 20);
    await run("notebook:run-all-cells");
    const last = performance.now();
    clearInterval(look);
    return [first ?? last, last].map(time => (time - began) / 1000);
}"""
# From inside the page, because Playwright's mouse waits for each move and a hand does not.
DRAG = """async handle => {
    const track = handle.closest(".noUi-base").getBoundingClientRect();
    const from = handle.getBoundingClientRect();
    const send = (kind, clientX) => handle.dispatchEvent(new MouseEvent(kind, {
        bubbles: true, buttons: 1, clientX, clientY: from.y + from.height / 2}));
    send("mousedown", from.x + from.width / 2);
    const began = performance.now();
    for (let share = 0; share < 1; share = (performance.now() - began) / 2000) {
        send("mousemove", track.x + share * track.width);
        await new Promise(requestAnimationFrame);
    }
    send("mouseup", track.right);
}"""


def run_all(page, server, name):
    """Seconds from Run All on a new kernel to the first explorer, and to the last cell."""
    open_notebook(page, server, name)
    seconds = page.evaluate(RUN_ALL)
    page.wait_for_timeout(1500)
    return seconds


def close(page):
    command(page, "docmanager:save")
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")


def watch(handle):
    handle.evaluate("""handle => {
        const output = handle.closest(".jp-OutputArea-output");
        output.scrollIntoView({block: "center"});
        handle.focus();
        stopwatch.start(output);
    }""")


def presses(page, handle, most):
    """Milliseconds to the picture for each step, going out from the start to each end in turn."""
    start, last = (round(float(handle.get_attribute(f"aria-value{n}"))) for n in ("now", "max"))
    watch(handle)
    page.wait_for_timeout(300)
    times = []
    for key, back, room in [("Right", "Left", last - start), ("Left", "Right", start)]:
        count = min(room, most - len(times))
        for _ in range(count):
            time.sleep(random.random() / 60)  # anywhere in the screen's refresh cycle
            page.keyboard.press(f"Arrow{key}")
            seen = page.evaluate("stopwatch.read()")
            times.append(seen["paints"][-1] - seen["inputs"][0])
        for _ in range(count):
            page.keyboard.press(f"Arrow{back}")
        if count:
            page.evaluate("stopwatch.read()")
    return times


def drag(page, explorer):
    """Frames a second in a two-second drag, and whether the last frame has the last value."""
    handle = explorer.locator(".noUi-handle").first
    watch(handle)
    handle.evaluate(DRAG)
    seen = page.evaluate("stopwatch.read()")
    first, last = seen["inputs"][0], seen["inputs"][-1]
    value = explorer.locator(".widget-readout").first.inner_text()
    matches = f"= {value}," in explorer.locator(".lessons-caption").inner_text()
    return 1000 * sum(paint <= last for paint in seen["paints"]) / (last - first), matches


def peers(page, server, folder):
    shutil.copy(HERE / "designs.py", folder)
    times = {design: [] for design in DESIGNS}
    for design in DESIGNS * 2:  # two rounds, so that a slow spell does not fall on one design
        cell = nbformat.v4.new_code_cell(f"import designs\ndesigns.{design}()")
        metadata = nbformat.read(NOTEBOOKS[0], 4).metadata
        nbformat.write(
            nbformat.v4.new_notebook(cells=[cell], metadata=metadata), folder / "a.ipynb"
        )
        run_all(page, server, "a.ipynb")
        steps = 12 if design in ("ipympl", "interact") else 42
        times[design] += presses(page, page.locator(".noUi-handle"), steps)[2:]
        close(page)
    ms = {design: median(values) for design, values in times.items()}
    print("key press to picture:", ", ".join(f"{name} {t:.1f} ms" for name, t in ms.items()))
    print(
        f"{ms['ipympl'] / ms['ours']:.1f}× ipympl (≥ 5), "
        f"{ms['interact'] / ms['ours']:.1f}× interact (≥ 15), "
        f"{ms['bqplot'] / ms['ours']:.2f}× bqplot, "
        f"{ms['ours'] / ms['floor']:.2f}× the floor (≤ 1.6)"
    )
    return ms["floor"]


def report():
    with tempfile.TemporaryDirectory() as folder, lab(folder) as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.on("dialog", lambda dialog: dialog.accept())
        page.add_init_script(path=HERE / "stopwatch.js")
        floor = peers(page, server, Path(folder))
        print("Run All: first explorer (≤ 4 s), all (≤ 10 s).")
        print("Each slider, as times the floor: median (≤ 2.5) / worst setting (≤ 6).")
        for path in NOTEBOOKS:
            first, last = run_all(page, server, path.name)
            cells = []
            for slider in page.locator(".lessons-explorer .widget-slider").all():
                times = presses(page, slider.locator(".noUi-handle"), 100)
                name = slider.locator(".widget-label").inner_text()
                cells.append(f"{name} {median(times) / floor:.1f}/{max(times) / floor:.1f}")
            print(f"{path.name[:2]}  {first:.1f} s, {last:.1f} s  ", "  ".join(cells), flush=True)
            if path.name[:2] in ("02", "05"):
                rate, matches = drag(page, page.locator(".lessons-explorer").last)
                print(f"    drag: {rate:.0f} frames a second (≥ 25), last one matches: {matches}")
            close(page)
