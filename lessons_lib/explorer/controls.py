"""Sliders with a list of settings, and what any control can be set to."""

from collections.abc import Iterable
from typing import Any

import ipywidgets as widgets
import numpy as np


def _label(value: Any) -> str:
    if isinstance(value, float):
        if value == 0 or 1e-4 <= abs(value) < 1e6:
            return f"{value:g}"
        digits, power = f"{value:.2e}".split("e")
        return f"{float(digits):g}e{int(power)}"
    return str(value)


def slider(description: str, values: Iterable[Any], start: Any = None) -> widgets.SelectionSlider:
    """A slider that steps through `values`, beginning at `start` or else at the first."""
    values = [value.item() if isinstance(value, np.generic) else value for value in values]
    labels = [_label(value) for value in values]
    if not values or len(set(labels)) < len(labels):
        raise ValueError(f"The slider {description} needs one or more values, all different.")
    if start is not None and start not in values and _label(start) not in labels:
        raise ValueError(
            f"The slider {description} cannot start at {start}. It has {', '.join(labels)}."
        )
    first = values[0] if start is None else start
    return widgets.SelectionSlider(
        options=list(zip(labels, values)),
        index=values.index(first) if first in values else labels.index(_label(first)),
        description=description,
        style={"description_width": "initial"},
        layout={"width": "auto", "min_width": "240px", "flex": f"{max(len(values), 20)} 1 240px"},
    )


def lambdas(low: float = 1e-8, high: float = 1e4) -> np.ndarray:
    """Round values of λ from low to high, six to each factor of ten and about evenly spaced."""
    if not 0 < low <= high < np.inf:
        raise ValueError(f"A range of λ needs 0 < low ≤ high, but it is {low} to {high}.")
    powers = range(int(np.floor(np.log10(low))), int(np.log10(high)) + 2)
    values = np.array([float(f"{d}e{p}") for p in powers for d in (1, 1.5, 2, 3, 5, 7)])
    return values[(low <= values) & (values <= high)]


def lambda_slider(
    start: float = 0, low: float = 1e-8, high: float = 1e4, *, zero: bool = True
) -> widgets.SelectionSlider:
    """A slider for λ: exactly 0, which a log slider cannot reach, then `lambdas(low, high)`."""
    return slider("λ", [0.0] * zero + list(lambdas(low, high)), start)


def degree_slider(start: int, high: int = 10) -> widgets.SelectionSlider:
    """A slider for the degree k, from 1 to high."""
    return slider("k", range(1, high + 1), start)


def settings(control: widgets.Widget) -> list[tuple[str, Any]]:
    """Every (label, value) that a control can take, in order."""
    if hasattr(control, "options"):
        return list(zip(control._options_labels, control._options_values))
    if isinstance(control.value, bool):
        return [("no", False), ("yes", True)]
    if not hasattr(control, "max"):
        raise ValueError(f"A {type(control).__name__} has no list of settings. Use a slider.")
    count = int((control.max - control.min) / control.step + 1e-9) + 1
    values = [control.min + i * control.step for i in range(count)]
    if isinstance(control, widgets.FloatLogSlider):
        values = [control.base**value for value in values]
    return [(_label(value), value) for value in values]


def current_label(control: widgets.Widget) -> str:
    """The control's present value in words, as `settings` gives it."""
    if isinstance(control.value, bool) and not hasattr(control, "options"):
        return settings(control)[control.value][0]
    return getattr(control, "label", None) or _label(control.value)
