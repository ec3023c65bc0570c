"""Picks the few things that a reader should know first. A run ends with them, and the report opens with them."""

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from lichsim.analysis.caveats.lopsided import unevenness
from lichsim.analysis.dataset import PLAYER_COLUMNS, Dataset, UnanswerableError
from lichsim.analysis.findings import Finding, findings
from lichsim.analysis.kinds import KINDS, Kind
from lichsim.analysis.open_seats import OpenSeats
from lichsim.analysis.players import played_by, who_in_full
from lichsim.analysis.statistics.claims import lopsided
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.tables.questions import Questions
from lichsim.analysis.tables.summary import summarise
from lichsim.analysis.words import percent, with_interval
from lichsim.constants import NAMED_LEVELS, Outcome
from lichsim.store.manifest import BASE_VARIANT
from lichsim.text import capitalized, counted, listed

MOST_ROWS = 16
"""The table that ends a run has at most this many rows."""
_MOST_PLAYERS = 4
_USUAL_LEVEL = max(NAMED_LEVELS, key=NAMED_LEVELS.__getitem__)


class Overview(NamedTuple):
    """A few sentences and one small table."""

    sentences: list[str]
    table: pd.DataFrame
    is_whole: bool
    """True if the table has a row for every cell."""


def first_variant(dataset: Dataset) -> Dataset:
    """Return the games of the first variant alone."""
    variants = dataset.cells["variant"]
    return Dataset(dataset.manifest, dataset.parts, variants.index[variants == variants.iloc[0]].tolist())


def lead_group(dataset: Dataset) -> dict[str, Any]:
    """Return the column values of the group that the headline findings are about.

    That is the middle player count, and the most even difficulty of a player for whom a difference can show: the usual
    level if that played, and otherwise the best.
    """
    dataset = first_variant(dataset) if dataset.varies("variant") else dataset
    lead = {"players": dataset.cells["players"].sort_values().iloc[len(dataset.cells) // 2]}
    if dataset.is_competitive:
        # No policy is the best where all seats play it.
        return {name: dataset.cells[name].iloc[0] for name in PLAYER_COLUMNS} | lead
    candidates = []
    for player, cells in dataset.groups(PLAYER_COLUMNS):
        levels = [
            (level, unevenness(*dataset.rate_bounds(level_cells)))
            for level, level_cells in dataset.groups(dataset.axes, cells)
        ]
        level, distance = min(levels, key=lambda found: found[1])
        merit = (not lopsided(0.5 + distance), player["policy"] == _USUAL_LEVEL, sum(dataset.rate_bounds(cells)))
        candidates.append((merit, player | lead | level))
    return max(candidates, key=lambda candidate: candidate[0])[1]


def misfit(key: dict[str, Any], lead: dict[str, Any]) -> list[bool]:
    """Return a sort key that puts first the group which is nearest to the lead group."""
    return [name in key and key[name] != value for name, value in lead.items()]


def win_rates_in_words(dataset: Dataset) -> list[str]:
    """Return a sentence for each of a team game's first few players, on how often they win at each difficulty."""
    variant = dataset.cells["variant"].iloc[0]
    base = first_variant(dataset) if dataset.varies("variant") else dataset
    players = summarise(base, ["policy", "mistakes", *base.axes]).groupby(["policy", "mistakes"], sort=False)
    lineups, campaign = base.cells["lineup"].nunique(), base.metadata.campaign
    scope = [f"Over {counted(lineups, 'lineup')}"] * (lineups > 1)
    scope += ["before any variant" if variant == BASE_VARIANT else f"with {variant}"] * dataset.varies("variant")
    sentences = []
    for (policy, mistakes), table in list(players)[:_MOST_PLAYERS]:
        rows = table.to_dict("records")
        # Several intervals would bury the rates, and the table has them.
        rates = [
            with_interval(row, "win_rate", percent) if len(rows) == 1 else percent(row["win_rate"]) for row in rows
        ]
        levels = [
            " on ".join([rate, *(row[axis] for axis in base.axes)]) for rate, row in zip(rates, rows, strict=True)
        ]
        wins = f"{who_in_full(str(policy), base.manifest.skills, float(str(mistakes)))} wins {listed(levels)}"
        if campaign:
            cells = base.cells[(base.cells["policy"] == policy) & (base.cells["mistakes"] == mistakes)].index
            won, played = (base.totals(column)[cells].sum() for column in (campaign.won, campaign.played))
            wins += f". That is the share of campaigns; of their games it wins {percent(won / max(1, played))}"
        sentences.append(capitalized(", ".join([*scope, f"{wins}."])))
        scope = []
    return sentences


def brief_finding(answer: Answer, lead: dict[str, Any]) -> Finding:
    """Return an answer's short finding for the group nearest to the lead group that has one."""
    found = findings(answer, answer.table, is_brief=True)
    return min(found, key=lambda finding: (not finding.is_answer, misfit(finding.key, lead)))


def _headline(questions: Questions, name: str, lead: dict[str, Any]) -> Iterator[str]:
    """Yield the short finding on one kind of question, if these games allow one."""
    kind, dataset = next(kind for kind in KINDS if kind.name == name), questions.dataset
    if kind.is_in_report(dataset):
        with contextlib.suppress(UnanswerableError):
            answer = questions.answer(kind, kind.names_in(dataset)[0], [])
            if (finding := brief_finding(answer, lead)).is_answer:
                yield _with_setting(finding, answer)


def _with_setting(finding: Finding, answer: Answer) -> str:
    """Return a finding's sentence, with the group that it is about if the answer has several."""
    is_alone = answer.table.groupby(list(finding.key)).ngroups == 1
    setting = finding.pooled if is_alone else finding.setting
    return f"{finding.sentence} ({setting})" if setting else finding.sentence


def _small_table(questions: Questions) -> tuple[pd.DataFrame, bool]:
    """Return the finest table of win rates that has few rows, and whether it has one for every cell."""
    whole, dataset = questions.with_blanks, questions.dataset
    if len(whole.cells) <= MOST_ROWS:
        return summarise(whole, whole.manifest.cell_columns), True
    if dataset.is_competitive:
        return questions.ask(f"{dataset.metadata.entrant}s").table.head(MOST_ROWS), False
    finest = [*PLAYER_COLUMNS, "players", *dataset.axes]
    by = finest if len(dataset.groups(finest)) <= MOST_ROWS else [*PLAYER_COLUMNS, *dataset.axes]
    return summarise(dataset, by).head(MOST_ROWS), False


def lead_kind(questions: Questions) -> Kind | None:
    """Return the question that a run was made to answer, if its options say so."""
    leading = (kind for kind in KINDS if kind.name in ("field", "packs", "upgrades"))
    return next(
        (own for own in leading if own.names_in(questions.dataset) and own.is_in_report(questions.dataset)), None
    )


def overview(questions: Questions) -> Overview:
    """Return the sentences and the table with which a run ends."""
    dataset, lead = questions.dataset, lead_group(questions.dataset)
    players = played_by(dataset.cells["policy"], dataset.manifest.skills)
    if kind := lead_kind(questions):
        with contextlib.suppress(UnanswerableError):
            table = questions.ask(kind.name).table.head(MOST_ROWS)
            return Overview([*_headline(questions, kind.name, lead), players], table, False)
    if dataset.is_competitive:
        return Overview([*_headline(questions, "entrants", lead), players], *_small_table(questions))
    if open_seats := OpenSeats.of(dataset):
        with contextlib.suppress(UnanswerableError):
            answer = questions.ask("lineups")
            table = open_seats.table(answer)
            groups = answer.table.groupby(answer.groups, sort=False)
            best_of_each = table[groups.cumcount() < max(1, MOST_ROWS // groups.ngroups)]
            return Overview(open_seats.findings(answer, lead), best_of_each.head(MOST_ROWS), False)
    about_lineups = [*_headline(questions, "heroes", lead)] if dataset.cells["lineup"].nunique() > MOST_ROWS else []
    about_lineups = about_lineups or [*_headline(questions, "lineups", lead)]
    return Overview([*win_rates_in_words(dataset), *about_lineups], *_small_table(questions))


def lead_cell(dataset: Dataset) -> Dataset:
    """Return the games of one cell that stands for all: that of the lead group with the median win rate."""
    cells = dataset.cells
    for column, value in lead_group(dataset).items():
        cells = cells[cells[column] == value] if (cells[column] == value).any() else cells
    rates = dataset.outcome_counts[cells.index, Outcome.WIN] / cells["games"].to_numpy()
    cell = int(cells.index[rates.argsort(kind="stable")[len(rates) // 2]])
    parts = [part for part in dataset.parts if any(span.cell == cell for span in part.spans)]
    return Dataset(dataset.manifest, parts, [cell])
