"""The live explorer: controls above a scene, and a caption beneath."""

import gc
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython
from matplotlib.figure import Figure

from .controls import current_label
from .picture import as_text, image, own_ids, svg
from .scene import Frame, Scene

_live: dict[str, tuple[str, list["Explorer"]]] = {}  # cell -> its last run, and what that made


class Explorer(widgets.VBox):
    """What `explore` returns. `error` holds what the last call of `draw` raised, if it did."""

    def __init__(
        self, fig: Figure, draw: Callable[..., Any], controls: dict[str, widgets.Widget]
    ) -> None:
        scene = Scene(fig, draw, {name: control.value for name, control in controls.items()})
        layer = widgets.Layout(grid_area="1 / 1", width="auto", margin="0", min_width="0")
        background = image(fig, scene.background, scene.alt, "display:block;width:100%")
        self.overlay = widgets.HTML(layout=layer)
        picture = widgets.GridBox(
            [widgets.HTML(background, layout=layer), self.overlay],
            layout={"grid_template_columns": "100%"},
        )
        row = widgets.Box(
            list(controls.values()), layout={"flex_flow": "wrap", "grid_gap": "0 2em"}
        )
        super().__init__([row, picture], layout={"max_width": f"{fig.get_figwidth() * 96:.0f}px"})
        self.add_class("lessons-explorer")
        self.scene, self.controls = scene, controls
        self.error: Exception | None = None
        for control in controls.values():
            control.observe(self._update, "value")
        self._update()

    def caption(self, labels: dict[str, str], text: str) -> str:
        """The HTML beneath the picture. It states the settings, which a slider does not speak."""
        state = ", ".join(
            f"{self.controls[name].description or name} = {label}" for name, label in labels.items()
        )
        return f"<b>{as_text(state)}</b>{' · ' if state and text else ''}{as_text(text)}"

    def _caption_now(self) -> str:
        labels = {name: current_label(control) for name, control in self.controls.items()}
        return self.caption(labels, self.frame.text)

    def _update(self, _change: Any = None) -> None:
        fig = self.scene.fig
        try:
            self.frame = self.scene.frame(**{name: c.value for name, c in self.controls.items()})
            self.error = None
        except Exception as error:  # raised in a callback, it would show nowhere
            self.frame, self.error = Frame("", ""), error
            self.overlay.value = (
                '<pre role="alert" style="height:100%;margin:0;white-space:pre-wrap;'
                f'line-height:1.3;color:#900;background:#fee">{as_text(_explain(error))}</pre>'
            )
            return
        # One value holds the picture and its caption, so that the two change together.
        self.overlay.value = (
            svg(
                fig,
                own_ids(self.frame.elements, f"e{self.model_id[:8]}"),
                'aria-hidden="true" style="display:block;width:100%;will-change:transform"',
            )
            + '<div class="lessons-caption" style="line-height:1.4;min-height:2.8em;'
            f'padding-top:0.3em;font-size:1.15em;white-space:pre-wrap">{self._caption_now()}</div>'
        )

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        """Beside the live view, a still picture: that is what a saved notebook keeps."""
        scene = self.scene
        still = image(scene.fig, scene.background + self.frame.elements, scene.alt)
        return super()._repr_mimebundle_(**kwargs) | {
            "text/html": f'<div class="lessons-still">{still}<p>{self._caption_now()}</p>'
            "<p><i>A still picture. Run the notebook to get its sliders.</i></p></div>",
            "text/plain": repr(self),
        }

    def __repr__(self) -> str:
        return f"Explorer({', '.join(self.controls)})"

    def close(self) -> None:
        """Free the figure and this explorer's own widgets. The controls may have other users."""
        if hasattr(self, "scene"):
            del self.scene
            for control in self.controls.values():
                control.unobserve(self._update, "value")
            row, picture = self.children
            for widget in (row, picture, *picture.children, self):
                widget.layout.close()
                if isinstance(widget, widgets.HTML):
                    widget.style.close()
                    widget.value = ""
                widgets.Widget.close(widget)


def _explain(error: Exception) -> str:
    """The error first, then the lines that led to it, leaving out the explorer's own."""
    stack = traceback.extract_tb(error.__traceback__)
    lines = [entry.line for entry in stack if Path(entry.filename).parent != Path(__file__).parent]
    return "\n    ".join([f"draw failed. {type(error).__name__}: {error}", *filter(None, lines)])


def _replace_last_run(explorer: Explorer) -> None:
    """Close the explorers that an earlier run of this cell made: ipywidgets never frees them."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    if request.get("msg_type") != "execute_request":
        return
    cell = request["metadata"].get("cellId") or request["content"]["code"]
    run, made = _live.get(cell, ("", []))
    if run != request["msg_id"]:
        while made:
            made.pop().close()
            gc.collect()  # a figure is full of cycles, which Python is slow to come back for
    _live[cell] = request["msg_id"], [*made, explorer]


def explore(fig: Figure, draw: Callable[..., Any], **controls: widgets.Widget) -> Explorer:
    """Show `fig` under the controls, and call `draw` whenever one of them moves.

    `draw` receives the figure's axes in order, then each control's value by name. It draws only
    what moves, and may return a line of text. Its docstring is the picture's text alternative.
    """
    if not isinstance(fig, Figure) or not fig.axes:
        raise ValueError("explore needs a matplotlib Figure with at least one axes, then draw.")
    for name, control in controls.items():
        if not (isinstance(control, widgets.Widget) and control.has_trait("value")):
            raise ValueError(f"{name}={control!r} is not a control. Try {name}=slider(…).")
    if fig.canvas.manager:  # made by pyplot, which would show it a second time
        from matplotlib import pyplot

        pyplot.close(fig)
    explorer = Explorer(fig, draw, controls)
    _replace_last_run(explorer)
    return explorer
