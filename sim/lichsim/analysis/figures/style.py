"""The colours, fonts and framing that every figure shares."""

import contextlib
import functools
import logging
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import matplotlib.style
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import FuncFormatter

from lichsim.analysis.files import figure_bytes
from lichsim.text import for_shell, without_controls

logger = logging.getLogger("lichsim")

# Okabe and Ito's colours for colour-blind readers. Marks or labels always say the same as the colour.
BLUE, VERMILION, GREEN, PINK, ORANGE, SKY, YELLOW = COLOURS = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
    "#F0E442",
)
INK, GREY, PALE = "#1a1a1a", "#666666", "#e3e3e3"
MARKERS = "osD^vPX*"
LONGEST_LABEL = 48
_LONGEST_TEXT = 600
_WIDE_FONTS = ("Noto Sans CJK JP", "Noto Sans JP", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS")
_LINE_INCHES, _MARGIN_INCHES, _LETTERS_AN_INCH = 0.16, 0.1, 15.5


@functools.cache
def _settings() -> dict[str, Any]:
    installed = set(font_manager.get_font_names())
    return {
        "font.family": ["DejaVu Sans", *(name for name in _WIDE_FONTS if name in installed), "sans-serif"],
        "font.size": 9.5,
        "text.parse_math": False,
        "text.color": INK,
        "axes.titlesize": 9.5,
        "axes.titlelocation": "left",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": GREY,
        "axes.axisbelow": True,
        "grid.color": PALE,
        "legend.frameon": False,
        "lines.markersize": 5,
        "savefig.dpi": 150,
        "svg.fonttype": "none",
        "svg.hashsalt": "lichsim",
    }


@contextlib.contextmanager
def styled() -> Iterator[None]:
    """Apply our matplotlib style, whatever the user's own settings are."""
    with matplotlib.style.context(["default", _settings()]):
        yield


def label(text: object, longest: int = LONGEST_LABEL) -> str:
    """Return a user's text on one line, shortened in the middle if it is too long."""
    line = without_controls(" ".join(str(text).split()))
    return line if len(line) <= longest else f"{line[: longest - 13]}…{line[-12:]}"


def points_formatter(is_share: bool = True) -> FuncFormatter:
    """Return an axis formatter that shows differences with their sign: in points, if they are of shares."""
    scale = 100 if is_share else 1
    return FuncFormatter(lambda value, _: f"{round(scale * value, 6):+g}" if abs(value) > 1e-12 else "0")


def wrapped(text: str, inches: float, letters_an_inch: float = _LETTERS_AN_INCH) -> str:
    """Break a text into lines that fit a width."""
    return textwrap.fill(label(text, _LONGEST_TEXT), int(inches * letters_an_inch), break_on_hyphens=False)


class Chart(Figure):
    """A figure that keeps its style whenever it is saved, and shows itself in a notebook without pyplot."""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        """Save the figure in our style, and warn once if no font has some of its letters."""
        with styled(), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            super().savefig(*args, **kwargs)
        lacking = [warning for warning in caught if re.search("Glyph|support .* natively", str(warning.message))]
        if lacking and kwargs.get("format") != "svg":
            logger.warning("No font here has every letter of these names. An SVG file leaves fonts to its viewer.")
        for warning in caught:
            if warning not in lacking:
                warnings.warn(warning.message, stacklevel=2)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return figure_bytes(self, "png"), {"width": round(100 * self.get_figwidth())}

    def frame(self, title: str, legend: dict[str, Artist], notes: Sequence[str]) -> None:
        """Add a title and a legend above the figure, and notes below it. Settings in the notes are shown as flags."""
        width, body = self.get_size_inches()
        inner = width - 2 * _MARGIN_INCHES
        title, note = wrapped(title, inner, 9.5), "\n".join(wrapped(for_shell(line), inner) for line in notes)
        title_height = 0.12 + 0.22 * (1 + title.count("\n"))
        entry = 0.6 + max((len(name) for name in legend), default=0) / 13
        across = max(1, min(len(legend), int(inner / entry)))
        head = title_height + 0.22 * -(-len(legend) // across)
        foot = _LINE_INCHES * (1 + note.count("\n")) + _MARGIN_INCHES
        height, left = body + head + foot, _MARGIN_INCHES / width
        self.set_size_inches(width, height)
        self.set_layout_engine(
            ConstrainedLayoutEngine(rect=(0, foot / height, 1, body / height), w_pad=0.08, h_pad=0.06)
        )
        self.text(left, 1 - _MARGIN_INCHES / height, title, va="top", size=12, weight="bold")
        self.text(left, _MARGIN_INCHES / height, note, va="bottom", size=8, color=GREY)
        if legend:
            corner = (left, 1 - title_height / height)
            placing: dict[str, Any] = {
                "loc": "upper left",
                "bbox_to_anchor": corner,
                "borderaxespad": 0,
                "borderpad": 0,
            }
            self.legend(list(legend.values()), list(legend), ncols=across, columnspacing=1.2, **placing)
