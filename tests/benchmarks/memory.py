"""Kernel memory: after each lesson, and under long use of an explorer."""

import contextlib
import tempfile

import nbformat
import psutil
from jupyter_client.manager import start_new_kernel
from jupyter_driver import lab
from lesson_runner import NOTEBOOKS

MOVE = """
from lessons_lib.explorer.controls import settings
for step in range(500):
    shown.controls["lam"].index = step % len(settings(shown.controls["lam"]))"""


@contextlib.contextmanager
def after(path):
    """Run a lesson. Yields its code, a way to run more, and a way to read the kernel's MB."""
    manager, client = start_new_kernel(cwd=path.parent, extra_arguments=["--log-level=ERROR"])

    def run(source):
        reply = client.execute_interactive(source, output_hook=lambda message: None)["content"]
        assert reply["status"] == "ok", reply

    try:
        code = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        for source in code:
            run(source)
        yield code, run, lambda: psutil.Process(manager.provisioner.pid).memory_info().rss / 1e6
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def report():
    with tempfile.TemporaryDirectory() as folder, lab(folder) as server:
        print(f"the idle server: {psutil.Process(server['pid']).memory_info().rss / 1e6:.0f} MB")
    sizes = []
    for path in NOTEBOOKS:
        with after(path) as (_, _, megabytes):
            sizes.append(f"{path.name[:2]} {megabytes():.0f}")
    print("MB after each lesson (≤ 300):", ", ".join(sizes))
    with after(NOTEBOOKS[2]) as (code, run, megabytes):
        cell = [source for source in code if "explore(fig" in source][-1]
        for what, sources in [
            ("10 more runs of lesson 02's main explorer", [cell] * 10),
            ("500 more slider moves", ["shown = Out[max(Out)]" + MOVE]),
        ]:
            sizes = [megabytes()]
            for _ in range(5):
                for source in sources:
                    run(source)
                sizes.append(megabytes())
            print(f"MB after each {what}:", ", ".join(f"{size:.0f}" for size in sizes))
