"""A figure in two layers: a background drawn once, and whatever `draw` adds to it."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from .picture import render
from .snapshot import snapshot


class Frame(NamedTuple):
    """SVG elements to lay over the background, and the line of text that `draw` returned."""

    elements: str
    text: str


class Scene:
    """Renders the frame for any values of the controls. It needs no widget and no kernel."""

    def __init__(self, fig: Figure, draw: Callable[..., Any], first: dict[str, Any]) -> None:
        self.fig, self.axes, self._draw = fig, list(fig.axes), snapshot(draw)
        titles = (ax.get_title() or ax.get_ylabel() for ax in self.axes)
        self.alt = inspect.getdoc(draw) or ". ".join(filter(None, titles)) or "Interactive figure"
        self._fixed = set(self._artists())
        with self._drawn(first):  # limits that were left unset come from the first frame
            self._limits = [ax.axis() for ax in self.axes]
            for ax in self.axes:
                ax.set_autoscale_on(False)
        self.background = render(fig, [fig])
        fig.set_layout_engine("none")
        self._fixed = set(self._artists())
        for artist in self._fixed:
            artist.stale = False
        self._geometry = self._measure()
        self._altered = False

    def frame(self, **values: Any) -> Frame:
        """Call `draw` with these values. Raises whatever `draw` raises."""
        try:
            with self._drawn(values) as text:
                # A `draw` that alters the background (limits, a title) gets the whole figure
                # drawn over it: slower, but the two layers can never disagree.
                now = self._artists()
                self._altered = (
                    self._altered
                    or self._measure() != self._geometry
                    or not self._fixed.issubset(now)
                    or any(artist.stale for artist in self._fixed)
                )
                if self._altered:
                    cover = '<rect width="100%" height="100%" fill="white"/>'
                    return Frame(cover + render(self.fig, [self.fig]), text)
                added = sorted((a for a in now if a not in self._fixed), key=Artist.get_zorder)
                return Frame(render(self.fig, added), text)
        finally:
            for ax, limits in zip(self.axes, self._limits):
                if (*ax.get_xlim(), *ax.get_ylim()) != limits:
                    ax.axis(limits)

    @contextmanager
    def _drawn(self, values: dict[str, Any]) -> Iterator[str]:
        """Call `draw`, and take away what it added afterwards, even if it failed half-way."""
        containers = [len(ax.containers) for ax in self.axes]
        try:
            for ax in self.axes:
                ax.set_prop_cycle(None)
            text = self._draw(*self.axes, **values)
            if len(self.fig.axes) > len(self.axes):
                raise ValueError(
                    "draw added axes (a colour bar or twin axes). Make them once, before explore."
                )
            yield text if isinstance(text, str) else ""
        finally:
            for artist in [*self._artists(), *self.fig.axes[len(self.axes) :]]:
                if artist not in self._fixed:
                    with suppress(NotImplementedError):  # the new titles that ax.clear() makes
                        artist.remove()
            for ax, count in zip(self.axes, containers):
                del ax.containers[count:]

    def _artists(self) -> list[Artist]:
        of_axes = [artist for ax in self.axes for artist in ax.get_children()]
        return [*of_axes, *self.fig.texts, *self.fig.legends, *self.fig.artists]

    def _measure(self) -> list[tuple[Any, ...]]:
        return [
            (ax.get_xlim(), ax.get_ylim(), ax.get_xscale(), ax.get_yscale(), ax.get_aspect())
            + (ax.bbox.bounds, ax.axison)
            for ax in self.axes
        ]
