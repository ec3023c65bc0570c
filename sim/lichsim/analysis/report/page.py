"""Puts every answer that some results allow on one self-contained HTML page."""

import base64
import hashlib
import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import Any

import pandas as pd

from lichsim.analysis.caveats.notes import capped_notes_on
from lichsim.analysis.dataset import Dataset, UnanswerableError
from lichsim.analysis.display import Column, columns_of, records
from lichsim.analysis.figures import drawing_of, opening_drawing_of
from lichsim.analysis.figures.panels import Drawing, chart_of, panels_of
from lichsim.analysis.files import figure_bytes
from lichsim.analysis.findings import Finding, findings
from lichsim.analysis.kinds import KINDS
from lichsim.analysis.open_seats import OpenSeats
from lichsim.analysis.overview import brief_finding, first_variant, lead_group, misfit, win_rates_in_words
from lichsim.analysis.players import played_by
from lichsim.analysis.repeat import EXPERIMENT_FILE
from lichsim.analysis.report.board import board_of
from lichsim.analysis.report.command import commands_to_repeat
from lichsim.analysis.report.exhibits import Exhibits
from lichsim.analysis.report.hero_sheets import hero_sheets
from lichsim.analysis.report.templates import asset, filled_in
from lichsim.analysis.sides import mixes_entrants
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.tables.cards import blanks_in, without_blanks
from lichsim.analysis.tables.questions import Questions
from lichsim.analysis.tables.summary import summarise
from lichsim.analysis.words import ASSUMED_MARK, value_in_words
from lichsim.constants import SEPARATOR
from lichsim.text import call, counted, selection

MOST_FIGURES, MOST_ROWS, MOST_VARIANTS = 12, 1500, 3
_WIDE_INCHES = 7.5
"""A wider figure would be too small to read beside another."""
_THINGS_TO_KNOW = 4
_NAMING_HEROES = ("lineup", "hero", "partner", "entrant", "opponent")
_MOST_TELLING = (
    *("variant", "field", "packs", "entrants", "cards", "upgrades", "months", "heroes", "causes", "lineups", "seats"),
    *("matchups", "length", "leaders", "tension", "endings", "finishes"),
)
"""The kinds whose findings can follow the win rates at the top of the page, starting with what people most ask."""


@dataclass(frozen=True)
class Table:
    """A table as the page shows it: its first rows, and how many it has in all."""

    columns: list[Column]
    rows: int
    tags: list[dict[str, str]]
    """What each shown row is about, for the filters."""

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Table":
        """Format the first rows of a DataFrame."""
        shown = table.head(MOST_ROWS)
        return cls(columns_of(shown), len(table), list(map(_tags, records(shown))))


def _tags(key: Mapping[str, Any]) -> dict[str, str]:
    """Return the heroes, the difficulty and the number of players that a row or a panel names, as HTML attributes."""
    heroes = SEPARATOR.join(str(key[name]) for name in _NAMING_HEROES if key.get(name))
    found = {"hero": heroes, "difficulty": key.get("difficulty"), "players": key.get("players")}
    return {f"data-{name}": str(value) for name, value in found.items() if value}


def _filters(dataset: Dataset) -> dict[str, dict[str, str]]:
    """Return the label of each value that the page can be filtered by, for the filters that offer a choice."""
    cells, pieces = dataset.cells, dataset.metadata.heroes
    seated = dict.fromkeys(key for lineup in cells["lineup"].unique() for key in lineup.split(SEPARATOR))
    filters = {
        "hero": {
            key: pieces[key].name if key in pieces else key for key in sorted(seated) if not dataset.metadata.opened
        },
        "difficulty": {level: level for level in cells["difficulty"].unique()} if "difficulty" in cells else {},
        "players": {str(count): value_in_words("players", count) for count in sorted(cells["players"].unique())},
    }
    return {name: own for name, own in filters.items() if len(own) > 1 and (name != "hero" or dataset.varies("lineup"))}


@dataclass(frozen=True)
class Picture:
    """One panel of a figure, as base64 SVG, with the findings that go under it. Either can be empty."""

    title: str
    svg: str
    findings: list[Finding]
    is_wide: bool
    tags: dict[str, str]


@dataclass(frozen=True)
class Section:
    """All that the page shows for one question."""

    kind: str
    question: str
    finding: Finding
    brief: Finding
    caveats: list[str]
    pictures: list[Picture]
    left_out: int
    """The number of groups that are in the table but have no picture."""
    table: Table
    method: str


@dataclass(frozen=True)
class Point:
    """One of the things to know, with the number of the section that says more."""

    section: int
    sentence: str
    setting: str = ""


def _has_many_variants(dataset: Dataset) -> bool:
    return bool(dataset.cells["variant"].nunique() > MOST_VARIANTS)


def _questions(questions: Questions) -> Iterator[tuple[str, Callable[[], Answer]]]:
    """Yield the heading of each section, and a function that answers it."""
    dataset = questions.dataset
    # With many variants, the questions that are not about variants would give too many figures.
    of_one_variant = Questions(first_variant(dataset)) if _has_many_variants(dataset) else questions
    # A win rate counts the wins of a cell's first entrant, so different first entrants get their own rows.
    entrants_apart = ["lineup"] if mixes_entrants(dataset, []) else []
    for kind in KINDS:
        asked = questions if kind.is_about_variants or kind.uses_blanks else of_one_variant
        by = entrants_apart if kind.is_about_variants or kind.is_comparison else []
        for name in kind.names_in(asked.dataset):
            if kind.is_in_report(asked.dataset):
                heading = kind.question.format(name=name, entrant=dataset.metadata.entrant)
                yield heading, partial(asked.answer, kind, name, by)


def _picture(answer: Answer, drawing: Drawing, rows: pd.DataFrame, said: list[Finding]) -> Picture:
    """Draw one panel. One that would show a single dot gets only its findings."""
    svg = b"" if drawing.has_one_mark(rows) else figure_bytes(chart_of(answer, drawing, rows), "svg")
    shared = {name: rows[name].iloc[0] for name in answer.groups if rows[name].nunique() == 1}
    return Picture(drawing.title, base64.b64encode(svg).decode(), said, drawing.inches[0] > _WIDE_INCHES, _tags(shared))


def _section(question: str, answer: Answer, lead: dict[str, Any]) -> Section:
    """Build a question's section, with the groups nearest to `lead`. Raises UnanswerableError if it has no finding."""
    drawing = drawing_of(answer)
    panels = panels_of(answer, drawing, answer.table)
    nearest = sorted(range(len(panels)), key=lambda number: misfit(panels[number][0], lead))[:MOST_FIGURES]
    by_panel = {number: findings(answer, panels[number][1]) for number in sorted(nearest)}
    headline = min(
        itertools.chain(*by_panel.values()), key=lambda finding: (not finding.is_answer, misfit(finding.key, lead))
    )
    if not headline.is_answer:
        raise UnanswerableError(f"{headline.sentence} ({headline.setting})" if headline.setting else headline.sentence)
    pictures = [
        _picture(answer, drawing, panels[number][1], said)
        for number, said in by_panel.items()
        if any(finding.is_answer for finding in said)
    ]
    left_out = len(panels) - len(pictures)
    if opening := opening_drawing_of(answer):
        _, rows = min(panels_of(answer, opening, answer.table), key=lambda panel: misfit(panel[0], lead))
        pictures.insert(0, _picture(answer, opening, rows, []))
    kind, caveats = answer.kind, answer.caveats.sentences
    brief = brief_finding(answer, lead) if kind.brief else headline
    return Section(
        kind.name, question, headline, brief, caveats, pictures, left_out, Table.of(answer.table), kind.method
    )


def _things_to_know(questions: Questions, sections: list[Section], lead: dict[str, Any]) -> list[Point]:
    """Return the few findings with which the page opens."""
    dataset, points = questions.dataset, []
    numbers = {section.kind: number for number, section in reversed(list(enumerate(sections, 1)))}
    if "difficulty" in numbers:
        points.append(Point(numbers["difficulty"], " ".join(win_rates_in_words(dataset))))
    if "lineups" in numbers and (open_seats := OpenSeats.of(dataset)):
        said = open_seats.findings(questions.ask("lineups"), lead)[:1]
        points += [Point(numbers["lineups"], sentence) for sentence in said]
        numbers = {kind: number for kind, number in numbers.items() if kind not in ("lineups", "heroes")}
    for kind in (kind for kind in _MOST_TELLING if kind in numbers):
        section = sections[numbers[kind] - 1]
        points.append(Point(numbers[kind], section.brief.sentence, section.brief.setting))
    return points[:_THINGS_TO_KNOW]


def _new_caveats(sections: list[Section], shown: list[str]) -> list[list[str]]:
    """Return each section's caveats without those shown earlier, so that the list of findings has no repeats."""
    seen, fresh = set(shown), []
    for section in sections:
        fresh.append([caveat for caveat in section.caveats if caveat not in seen])
        seen.update(section.caveats)
    return fresh


def _scope(dataset: Dataset) -> Iterator[str]:
    """Yield the sentences that say which games the report covers."""
    manifest, cells = dataset.manifest, dataset.cells
    yield (
        f"This report covers {counted(cells['games'].sum(), 'simulated game')} in {counted(len(cells), 'cell')}, "
        f"from seed {manifest.seed}. A cell is one lineup and set-up, played by one bot."
    )
    if len(dataset.chosen) < len(manifest.cells):
        yield f"The cells were chosen from the run's {len(manifest.cells):,}."
    if (unblanked := without_blanks(dataset)) is not dataset:
        variants = counted(cells["variant"].nunique() - unblanked.cells["variant"].nunique(), "variant")
        what, measured = (
            ("a card is replaced by a blank", "cards") if blanks_in(dataset) else ("an upgrade is on trial", "upgrades")
        )
        yield f"The games in which {what} ({variants}) are used only to measure {measured}."
    if campaign := dataset.metadata.campaign:
        yield f"Each of those is a whole campaign. {campaign.left_out}".strip()
    if _has_many_variants(unblanked):
        yield (
            f"Questions that are not about variants are answered for {unblanked.cells['variant'].iloc[0]} alone. "
            f"Choose another with {selection(variant='NAME')}."
        )
    if lack := dataset.shortfall():
        yield f"The run is partial: {lack}."


def render(questions: Questions, get_exhibits: Callable[[], Exhibits]) -> str:
    """Return the report's HTML. The exhibits are asked for last, so that they can be made meanwhile."""
    dataset, lead = questions.with_blanks, lead_group(questions.dataset)
    sections, unanswered = [], []
    for question, ask in _questions(questions):
        try:
            sections.append(_section(question, ask(), lead))
        except UnanswerableError as reason:
            unanswered.append((question, str(reason)))
    capped = capped_notes_on(dataset)
    commands, experiment = commands_to_repeat(dataset)
    script, exhibits = asset("page.js"), get_exhibits()
    return filled_in(
        asset("page.html"),
        manifest=dataset.manifest,
        scope=list(_scope(dataset)),
        capped=capped,
        sections=sections,
        points=_things_to_know(questions, sections, lead),
        players=played_by(dataset.cells["policy"], dataset.manifest.skills),
        new_caveats=_new_caveats(sections, capped),
        unanswered=unanswered,
        cells=Table.of(summarise(dataset, dataset.manifest.cell_columns)),
        filters=_filters(questions.dataset),
        sheets=hero_sheets(first_variant(questions.dataset) if dataset.varies("variant") else dataset, exhibits),
        table_of=Table.of,
        exhibits=exhibits,
        board_of=board_of,
        is_competitive=dataset.is_competitive,
        methods=[section.method for section in sections if section.method],
        commands=commands,
        call=call,
        selection=selection,
        experiment=experiment,
        experiment_file=EXPERIMENT_FILE,
        assumed_mark=ASSUMED_MARK,
        version=version("lichsim"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
