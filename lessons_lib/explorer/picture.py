"""Matplotlib artists as SVG, and SVG as a still picture with a text alternative."""

import base64
import html
import io
import re
from collections.abc import Iterable

from IPython.display import display
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure

_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


def render(fig: Figure, artists: Iterable[Artist]) -> str:
    """The SVG elements that draw these artists of the figure, in points."""
    if fig.dpi != 72:
        fig.set_dpi(72)
    width, height = fig.bbox.size
    out = io.StringIO()
    salt = rcParams["svg.hashsalt"]
    rcParams["svg.hashsalt"] = "lessons"  # so that the same picture is the same text
    try:
        renderer = RendererSVG(width, height, out, metadata=_NO_METADATA)
        # Skip the header: its `*{...}` style rule would restyle the whole page.
        start = out.tell()
        for artist in artists:
            artist.draw(renderer)
        renderer.finalize()
    finally:
        rcParams["svg.hashsalt"] = salt
    return out.getvalue()[start:].removesuffix("</svg>\n")


def svg(fig: Figure, elements: str, attributes: str = "") -> str:
    """Wrap rendered elements in an <svg> with the figure's shape."""
    width, height = fig.get_size_inches() * 72
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'viewBox="0 0 {width:g} {height:g}" stroke-linejoin="round" {attributes}>{elements}</svg>'
    )


def own_ids(elements: str, prefix: str) -> str:
    """Prefix every id, because all the inline SVGs of a page share one set of ids."""
    for mark in (' id="', "url(#", 'href="#'):
        elements = elements.replace(mark, mark + prefix)
    return elements


def as_text(text: str) -> str:
    """HTML that shows this text as it is. The spans keep MathJax from pairing delimiters."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text, quote=False))


def image(fig: Figure, elements: str, alt: str, style: str = "max-width:100%") -> str:
    """Rendered elements as an <img>, which shows even in a notebook that is not yet trusted."""
    data = base64.b64encode(svg(fig, elements).encode()).decode()
    return (
        f'<img alt="{html.escape(" ".join(alt.split()))}" width="{fig.get_figwidth() * 96:.0f}" '
        f'style="{style}" src="data:image/svg+xml;base64,{data}">'
    )


def show(fig: Figure, alt: str) -> None:
    """Display a figure that does not move. `alt` says what it shows to those who cannot see it."""
    display({"text/html": image(fig, render(fig, [fig]), alt), "text/plain": alt}, raw=True)
