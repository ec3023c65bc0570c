"""Writes the answer of `balance` as one page, for an author to post."""

import base64
from collections.abc import Sequence
from importlib.metadata import version
from importlib.resources import files
from typing import NamedTuple

from matplotlib.figure import Figure

from lichsim.analysis.dataset import Dataset
from lichsim.analysis.files import figure_bytes
from lichsim.analysis.report.templates import filled_in


class Section(NamedTuple):
    """All that the page says of one design."""

    name: str
    card: Sequence[str]
    verdict: Sequence[str]
    details: Sequence[str]
    fix: Sequence[str]
    fixed_card: Sequence[str]


def render(dataset: Dataset, sections: Sequence[Section], chart: Figure, notes: Sequence[str]) -> str:
    """Return the page's HTML. It needs no other file, and names none of the author's."""
    return filled_in(
        files(__package__).joinpath("page.html").read_text(encoding="utf-8"),
        title=f"Is {sections[0].name} balanced?" if len(sections) == 1 else "Are these designs balanced?",
        game=dataset.metadata.title,
        designs=sections,
        chart=base64.b64encode(figure_bytes(chart, "png")).decode(),
        games=int(dataset.cells["games"].sum()),
        row_word="campaign" if dataset.metadata.campaign else "game",
        players=dataset.manifest.cells[0].players,
        version=version("lichsim"),
        notes=notes,
        metric=dataset.metric,
        assumptions=dataset.manifest.assumptions,
    )
