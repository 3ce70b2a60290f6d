"""Keep a draw function on the data that its cell saw.

A function looks up notebook variables each time that it runs. The background is drawn once, so
a later cell that rebinds `x` would otherwise put a fit of the new data over dots of the old.
"""

from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any

import numpy as np


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def snapshot(draw: Callable[..., Any]) -> Callable[..., Any]:
    """A copy of `draw` for which the notebook's variables and functions stay as they are now."""
    notebook = getattr(draw, "__globals__", {})
    kept = {name: notebook[name] for name in ("__builtins__", "__name__") if name in notebook}

    def keep(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return value.copy()
        if not (isinstance(value, FunctionType) and value.__globals__ is notebook):
            return value
        for name in _names(value.__code__):
            if name in notebook and name not in kept:
                kept[name] = None  # a function may call itself
                kept[name] = keep(notebook[name])
        copy = FunctionType(value.__code__, kept, None, value.__defaults__, value.__closure__)
        copy.__kwdefaults__ = value.__kwdefaults__
        return copy

    return keep(draw)
