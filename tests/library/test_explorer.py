"""The explorer, under draw functions that do everything they should not."""

import gc
import re
import weakref
from xml.etree import ElementTree

import ipywidgets as widgets
import numpy as np
import pytest
from matplotlib.figure import Figure

from lessons_lib import degree_slider, explore, lambda_slider, plots, slider
from lessons_lib.explorer.controls import current_label, settings
from lessons_lib.explorer.picture import render


def figure():
    fig = Figure((4, 3))
    ax = fig.subplots()
    ax.plot([0, 1], [0, 1], label="fixed")
    ax.set(xlim=(0, 1), ylim=(0, 1))
    return fig


def line(ax, n):
    ax.plot([0, 1], [0, n / 2], label="moving")


def explorer_with(extra):
    """An explorer whose draw does something more when n is 1."""

    def draw(ax, n):
        line(ax, n)
        if n == 1:
            extra(ax)

    return explore(figure(), draw, n=slider("n", [0, 1, 2]))


ADDITIONS = {
    "bars": lambda ax: ax.bar([0.5], [9]),
    "scatter": lambda ax: ax.scatter([0.5], [0.5]),
    "contours": lambda ax: ax.contourf(np.eye(2)),
    "error bars": lambda ax: ax.errorbar([0.5], [0.5], [0.1]),
    "a legend": lambda ax: ax.legend(),
    "an image": lambda ax: ax.imshow(np.eye(2), aspect="auto", extent=(0, 1, 0, 1)),
    "an arrow": lambda ax: ax.annotate("here", (0.5, 0.5), (0.1, 0.1), arrowprops={}),
    "figure text": lambda ax: ax.figure.text(0.5, 0.5, "here"),
}
ALTERATIONS = {
    "limits": lambda ax: ax.set_ylim(0, 5),
    "a title": lambda ax: ax.set_title("here"),
    "a label": lambda ax: ax.set_xlabel("here"),
    "ticks": lambda ax: ax.set_xticks([0.5]),
    "a scale": lambda ax: ax.set_yscale("symlog"),
    "a grid": lambda ax: ax.grid(),
    "the aspect": lambda ax: ax.imshow(np.eye(2)),
    "a fixed line": lambda ax: ax.lines[0].set_ydata([1, 0]),
    "a removal": lambda ax: ax.lines[0].remove(),
    "a clear": lambda ax: ax.clear(),
}


@pytest.mark.parametrize("name", ADDITIONS)
def test_whatever_draw_adds_is_shown_and_then_taken_away(name):
    explorer = explorer_with(ADDITIONS[name])
    ax, first = explorer.scene.axes[0], explorer.frame
    children = ax.get_children()
    frames = [explorer.scene.frame(n=n) for n in (1, 0, 1)]
    assert frames[0] == frames[2] and frames[1] == first
    assert len(frames[0].elements) > len(first.elements) + 100
    assert ax.get_children() == children and not ax.containers and not ax.figure.texts


@pytest.mark.parametrize("name", ALTERATIONS)
def test_a_draw_that_alters_the_background_gets_the_true_picture_over_it(name):
    frame = explorer_with(ALTERATIONS[name]).scene.frame(n=1)
    expected = figure()
    expected.axes[0].set_prop_cycle(None)
    line(expected.axes[0], 1)
    ALTERATIONS[name](expected.axes[0])
    whole = render(expected, [expected])
    assert frame.elements.startswith('<rect width="100%"')
    assert re.findall(r' d="[^"]*"', frame.elements) == re.findall(r' d="[^"]*"', whole)


def test_limits_come_from_the_first_frame_if_unset_and_then_stay():
    fig = Figure()
    ax = fig.subplots()
    explorer = explore(fig, lambda ax, n: ax.plot([0, n], [0, n]), n=slider("n", [10, 50]))
    explorer.controls["n"].value = 50
    assert ax.get_xlim() == (-0.5, 10.5)


@pytest.mark.parametrize(
    ("extra", "cause"),
    [(lambda ax: 1 / 0, "ZeroDivisionError"), (lambda ax: ax.twinx(), "added axes")],
)
def test_an_error_takes_the_pictures_place_until_the_control_moves_on(extra, cause):
    explorer = explorer_with(extra)
    explorer.controls["n"].value = 1
    assert explorer.error and cause in explorer.overlay.value
    explorer.controls["n"].value = 0
    assert explorer.error is None and "<svg" in explorer.overlay.value
    assert len(explorer.scene.fig.axes) == 1 and len(explorer.scene.axes[0].lines) == 1


def test_an_error_in_the_first_frame_fails_the_cell():
    with pytest.raises(ZeroDivisionError):
        explore(figure(), lambda ax, n: 1 / n, n=slider("n", [0]))


def test_later_cells_cannot_change_the_picture_but_running_it_again_can():
    notebook = {"np": np}
    exec(
        "y, size = np.array([0.2, 0.4]), 1\n"
        "def heights(): return [size * value for value in y]\n"
        "def draw(ax): ax.plot(heights())",
        notebook,
    )
    explorer = explore(figure(), notebook["draw"])
    exec("y += 0.1; size = 2; del draw\ndef draw(ax): ax.plot(heights())", notebook)
    assert explorer.scene.frame() == explorer.frame
    assert explore(figure(), notebook["draw"]).frame != explorer.frame


def test_two_explorers_share_no_id_and_restyle_nothing():
    pages = [explore(figure(), line, n=slider("n", [1])).overlay.value for _ in range(2)]
    ids = [set(re.findall(r' id="([^"]+)"', page)) for page in pages]
    assert ids[0] and ids[0].isdisjoint(ids[1])
    assert set(re.findall(r"url\(#([^)]+)", pages[0])) <= ids[0]
    assert "<style" not in pages[0]


def test_text_stays_text():
    text = 'x<y & "cost $ in $k" <script>'

    def draw(ax, n):
        return text

    draw.__doc__ = text
    explorer = explore(figure(), draw, n=slider("<n>", ["<b>"]))
    shown = "".join(ElementTree.fromstring(f"<p>{explorer.overlay.value}</p>").itertext())
    assert shown.strip() == f"<n> = <b> · {text}"
    assert "<script>" not in explorer._repr_mimebundle_()["text/html"]


def test_closing_frees_the_figure_and_leaves_a_shared_control_working():
    control, fig = slider("n", [0, 1]), figure()
    closed, kept = explore(fig, line, n=control), explore(figure(), line, n=control)
    figure_left, before = weakref.ref(fig), kept.frame
    closed.close()
    del fig
    gc.collect()
    control.value = 1
    assert figure_left() is None and kept.frame != before


@pytest.mark.parametrize(
    "control",
    [
        lambda_slider(0.02),
        degree_slider(3),
        widgets.IntSlider(4, min=2, max=8, step=2),
        widgets.FloatSlider(0.3, max=1, step=0.1),
        widgets.FloatLogSlider(10, min=-1, max=2, step=1),
        widgets.Checkbox(True),
        widgets.Dropdown(options={"one": 1, "two": 2}),
    ],
)
def test_every_setting_of_a_control_is_listed_under_the_label_that_it_shows(control):
    assert current_label(control) in dict(settings(control))
    for label, value in settings(control):
        control.value = value
        assert current_label(control) == label


def test_the_lambda_slider_reaches_exactly_zero():
    values = [value for _, value in settings(lambda_slider())]
    assert values[:2] == [0, 1e-8] and values[-1] == 1e4 and values == sorted(values)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lambda_slider(0.123), "cannot start at 0.123"),
        (lambda: lambda_slider(low=0), "0 < low"),
        (lambda: slider("n", []), "one or more"),
        (lambda: explore(figure(), line, n=3), "not a control"),
        (lambda: explore(line, figure()), "Figure"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_a_value_beyond_the_axes_is_marked():
    ax = figure().axes[0]
    plots.trace(ax, [0, 0.2, 0.4, 0.6, 0.8], [2, 3, 2, 0.5, -1])
    plots.bars(ax, [0.3, 0.7], [0.5, 7])
    marks = [
        (mark.get_marker(), *mark.get_xydata()[0]) for mark in ax.lines if not mark.get_clip_on()
    ]
    assert marks == [("^", 0.4, 1), ("v", 0.8, 0), ("^", 0.7, 1)]


def test_contours_lie_at_their_heights():
    ax, curvature = figure().axes[0], np.array([[3, 1], [1, 2]])
    plots.contours(ax, [1, 2], curvature, [0.7])
    offsets = ax.lines[-1].get_xydata()[:-1] - [1, 2]
    assert np.sum(offsets @ curvature * offsets, axis=1) / 2 == pytest.approx(0.7)
