"""Every answer that some results allow, on one self-contained page."""

import base64
import hashlib
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import jinja2
import pandas as pd

from lichsim.analysis.answer import Answer
from lichsim.analysis.cards import blanks_in, without_blanks
from lichsim.analysis.caveats import capped_notes
from lichsim.analysis.claims import MARGIN, lopsided
from lichsim.analysis.dataset import PLAYER_COLUMNS, Dataset, UnanswerableError
from lichsim.analysis.display import Column, columns_of
from lichsim.analysis.figures import DRAWINGS
from lichsim.analysis.figures.panels import chart_of, panels_of
from lichsim.analysis.files import figure_bytes
from lichsim.analysis.lopsided import unevenness
from lichsim.analysis.questions import Questions
from lichsim.analysis.report.command import EXPERIMENT_FILE, reproduction, selection_flags
from lichsim.analysis.report.findings import findings
from lichsim.analysis.sides import is_competitive, mixes_entrants, sides_of
from lichsim.analysis.skills import SKILL_COLUMNS
from lichsim.analysis.summary import summarise
from lichsim.analysis.words import ASSUMED_MARK, group_in_words
from lichsim.constants import Outcome
from lichsim.text import counted, without_controls

MOST_FIGURES, MOST_ROWS, MOST_VARIANTS = 12, 1500, 3
_WIDE_INCHES = 7.5
"""A wider figure would be too small to read beside another."""


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    rows: int

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Table":
        return cls(columns_of(table.head(MOST_ROWS)), len(table))


@dataclass(frozen=True)
class Picture:
    title: str
    svg: str
    sentences: list[str]
    is_wide: bool


@dataclass(frozen=True)
class Section:
    question: str
    finding: str
    caveats: list[str]
    pictures: list[Picture]
    left_out: int
    table: Table


def _has_many_variants(dataset: Dataset) -> bool:
    return bool(dataset.cells["variant"].nunique() > MOST_VARIANTS)


def _first_variant(dataset: Dataset) -> Dataset:
    variants = dataset.cells["variant"]
    return Dataset(dataset.manifest, dataset.parts, variants.index[variants == variants.iloc[0]].tolist())


def _who_wins(questions: Questions) -> Iterator[tuple[str, Callable[[], Answer]]]:
    dataset = questions.dataset
    yield f"Which {dataset.metadata.entrant} wins most?", partial(questions.ask, "entrants")
    duels = dataset.cells[[len(sides_of(dataset.manifest.cells[cell])) == 2 for cell in dataset.cells.index]]
    # One matchup would only repeat the answer above.
    if any(len(cells) > 1 for _, cells in dataset.groups([*PLAYER_COLUMNS, "players"], duels)):
        yield "Who beats whom?", partial(questions.ask, "matchups")
    yield "Does going first matter?", partial(questions.ask, "seats")


def _questions(questions: Questions) -> Iterator[tuple[str, Callable[[], Answer]]]:
    cards = [("What is each card worth?", partial(questions.ask, "cards"))] * ("cards" in questions.kinds)
    whole = Questions(questions.dataset) if questions.dataset is not questions.whole else questions
    # A comparison speaks of each table's first entrant, so different ones get their own rows.
    tables = ["lineup"] * mixes_entrants(whole.dataset, [])
    if whole.dataset.cells["variant"].nunique() > 1:
        within = [*SKILL_COLUMNS, *whole.levels, *tables]
        yield "Does the variant matter?", partial(whole.compare, "variant", None, within, MARGIN, ("", ""))
        if "sweep" in whole.kinds:
            yield "How does the win rate respond?", partial(whole.ask, "sweep", tables)
    questions = Questions(_first_variant(whole.dataset)) if _has_many_variants(whole.dataset) else whole
    dataset, ask = questions.dataset, questions.ask
    tension = dataset.metadata.tension.name
    if is_competitive(dataset):
        yield from _who_wins(questions)
        yield from cards
    else:
        yield "How hard is it?", partial(ask, "difficulty")
        if dataset.axes and dataset.cells["players"].nunique() > 1:
            yield "Does the player count matter?", partial(ask, "players")
    for column, name in zip(SKILL_COLUMNS, ("the policy", "making mistakes"), strict=True):
        if dataset.cells[column].nunique() > 1:
            within = [other for other in PLAYER_COLUMNS if other != column] + questions.levels + tables
            yield f"Does {name} matter?", partial(questions.compare, column, None, within, MARGIN, ("", ""))
    if dataset.cells["lineup"].nunique() > 1 and dataset.metadata.heroes and not is_competitive(dataset):
        yield "Which lineup is best?", partial(ask, "lineups")
        yield "Is a hero too strong or useless?", partial(ask, "heroes")
        yield "Which heroes work together?", partial(ask, "synergy")
    if dataset.metadata.race:
        yield "How long is a game?", partial(ask, "length")
        yield from ((f"How does {track.name} grow?", partial(ask, track.name)) for track in dataset.metadata.race)
        yield "Does the early leader win?", partial(ask, "leaders")
    else:
        yield "Is it tense to the end?", partial(ask, tension)
        yield "How close are the wins?", partial(ask, "finishes")
        yield "When do games end?", partial(ask, "endings")
    if dataset.metadata.causes:
        yield "How do we lose?", partial(ask, "causes")
    for column in dataset.metadata.laid_out:
        yield f"Which {column} matter?", partial(ask, column)


def _lead(questions: Questions) -> dict[str, Any]:
    """Return the group that headlines speak of.

    That is the middle player count, and the most even difficulty of the best player for whom a difference can show.
    """
    dataset = _first_variant(questions.dataset)
    lead = {"players": dataset.cells["players"].sort_values().iloc[len(dataset.cells) // 2]}
    if is_competitive(dataset):
        # No policy is the best where all seats play it.
        return {name: dataset.cells[name].iloc[0] for name in PLAYER_COLUMNS} | lead
    candidates = []
    for player, cells in dataset.groups(PLAYER_COLUMNS):
        levels = [(level, unevenness(*dataset.rate_bounds(own))) for level, own in dataset.groups(dataset.axes, cells)]
        level, distance = min(levels, key=lambda found: found[1])
        candidates.append(((not lopsided(0.5 + distance), sum(dataset.rate_bounds(cells))), player | lead | level))
    return max(candidates, key=lambda candidate: candidate[0])[1]


def _section(question: str, answer: Answer, lead: dict[str, Any]) -> Section:
    def misfit(key: dict[str, Any]) -> list[bool]:
        return [name in key and key[name] != value for name, value in lead.items()]

    drawing = DRAWINGS[answer.kind](answer)
    panels = panels_of(answer, drawing, answer.table)
    nearest = sorted(range(len(panels)), key=lambda number: misfit(panels[number][0]))[:MOST_FIGURES]
    told = {number: findings(answer, panels[number][1]) for number in sorted(nearest)}
    headline = min(itertools.chain(*told.values()), key=lambda finding: (not finding.is_answer, misfit(finding.key)))
    if not headline.is_answer:
        raise UnanswerableError(f"For {headline.sentence}" if group_in_words(headline.key) else headline.sentence)
    pictures = [
        Picture(
            drawing.title,
            base64.b64encode(figure_bytes(chart_of(answer, drawing, panels[number][1]), "svg")).decode(),
            [finding.sentence for finding in own],
            drawing.inches[0] > _WIDE_INCHES,
        )
        for number, own in told.items()
        if any(finding.is_answer for finding in own)
    ]
    left_out = len(panels) - len(pictures)
    return Section(question, headline.sentence, answer.caveats.sentences, pictures, left_out, Table.of(answer.table))


def _new_caveats(sections: list[Section], said: list[str]) -> list[list[str]]:
    """Return each section's caveats, less those already said. The list of findings would drown in repeats."""
    seen, fresh = set(said), []
    for section in sections:
        fresh.append([caveat for caveat in section.caveats if caveat not in seen])
        seen.update(section.caveats)
    return fresh


def _scope(dataset: Dataset) -> list[str]:
    manifest, cells = dataset.manifest, dataset.cells
    scope = [f"{counted(cells['games'].sum(), 'game')} in {counted(len(cells), 'cell')}, from seed {manifest.seed}."]
    if len(dataset.chosen) < len(manifest.cells):
        scope.append(f"They were chosen from the run's {len(manifest.cells):,} cells.")
    if (unblanked := without_blanks(dataset)) is not dataset:
        scope.append(f"The games with a blank, in {counted(len(blanks_in(dataset)), 'variant')}, count only for cards.")
    if _has_many_variants(unblanked):
        first = unblanked.cells["variant"].iloc[0]
        scope.append(
            f"Questions that are not about variants speak of {first} alone; --where variant=NAME picks another."
        )
    if lack := dataset.shortfall():
        scope.append(f"The run is partial: {lack}.")
    return scope


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def render(questions: Questions) -> str:
    dataset, lead = questions.whole, _lead(questions)
    sections, unanswered = [], []
    for question, ask in _questions(questions):
        try:
            sections.append(_section(question, ask(), lead))
        except UnanswerableError as reason:
            unanswered.append((question, str(reason)))
    capped = capped_notes(dataset.count(dataset.cells, Outcome.CAPPED), int(dataset.cells["games"].sum()))
    command, experiment = reproduction(dataset.manifest)
    script = _asset("sort.js")
    templates = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    page = templates.from_string(_asset("page.html")).render(
        manifest=dataset.manifest,
        scope=_scope(dataset),
        capped=capped,
        sections=sections,
        new_caveats=_new_caveats(sections, capped),
        unanswered=unanswered,
        cells=Table.of(summarise(dataset, dataset.manifest.cell_columns)),
        is_competitive=is_competitive(dataset),
        command=command,
        selection=selection_flags(dataset.conditions),
        experiment=experiment,
        experiment_file=EXPERIMENT_FILE,
        assumed_mark=ASSUMED_MARK,
        version=version("lichsim"),
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return without_controls(page)
