"""Turns the games of `balance` into its table, and into a verdict on each hero."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd

from lichsim.analysis.caveats.abilities import Side, Usage, usage_of
from lichsim.analysis.caveats.notes import WHY_NO_VERDICT, capped_notes_on
from lichsim.analysis.caveats.skills import (
    SKILL_COLUMNS,
    disagreement,
    disagreement_in_words,
    skill_in_words,
    skill_on_level,
)
from lichsim.analysis.dataset import Dataset
from lichsim.analysis.statistics.claims import MARGIN, Reason, is_within_range, lopsided
from lichsim.analysis.tables.differences import Comparison, judged, notes_on
from lichsim.analysis.words import points_of
from lichsim.text import listed, setting
from lichsim.workflows.studies.pairs import paired
from lichsim.workflows.studies.request import Skill, cells_by

CHANGED = " (changed)"
RARELY = 0.05
"""If an ability is used less often than this, per game, the findings point out that its worth may not show."""


class Trial(NamedTuple):
    """Who is held against whom. In each cell, the hero who is measured is the first of the lineup."""

    heroes: Sequence[str]
    rivals: Sequence[str]
    changed: Sequence[str]
    """The heroes that differ from the box's."""
    skills: Sequence[Skill]
    shares_a_level: bool
    """True if all the skill levels play the same difficulties."""


def judge_heroes(dataset: Dataset, trial: Trial) -> tuple[pd.DataFrame, list[str]]:
    """Return a row for each hero on trial against each rival, and the findings."""
    comparisons = list(_comparisons(dataset, trial))
    table = judged(comparisons, MARGIN, "stronger", "weaker").rename(columns={"baseline_rate": "rival_rate"})
    table["disagree"] = disagreement(table, ["hero", "rival", *(dataset.axes if trial.shares_a_level else [])])
    groups = table.groupby(["hero", *SKILL_COLUMNS, *dataset.axes], sort=False)
    verdicts = [(rows.iloc[0], *_finding(rows, comparisons, dataset.axes)) for _, rows in groups]
    disputed = [f"{row.name} against {row.rival}" for row in table[table["disagree"]].itertuples()]
    findings = [
        *(sentences for _, _, sentences in verdicts),
        *_across_skills(verdicts),
        *_uses(dataset, trial),
        *disagreement_in_words(disputed),
        *capped_notes_on(dataset),
        *notes_on(dataset, comparisons, table),
    ]
    return table, findings


def _usages(dataset: Dataset, hero: str, cells: list[int]) -> list[Usage]:
    """Return how often each of a hero's abilities was used in these cells."""
    side = Side(dataset, dataset.cells.loc[cells])
    return [usage_of(ability, side) for ability in dataset.metadata.abilities if ability.hero == hero]


def _comparisons(dataset: Dataset, trial: Trial) -> Iterator[Comparison]:
    """Yield each hero on trial against each rival, beside the same partners, from the strongest rival down."""
    pieces, entries = dataset.metadata.heroes, dataset.manifest.cells
    settings = cells_by(dataset, [*SKILL_COLUMNS, *dataset.axes])
    for skill, hero, (values, cells) in itertools.product(trial.skills, trial.heroes, settings.items()):
        if values[: len(skill)] != skill:
            continue
        seated: dict[str, dict[tuple[str, ...], int]] = {}
        for cell in cells:
            first, *partners = entries[cell].lineup
            seated.setdefault(first, {})[tuple(partners)] = cell
        unused = [usage.name for usage in _usages(dataset, hero, list(seated[hero].values())) if usage.is_unused]
        rows = []
        for rival in trial.rivals:
            key: dict[str, Any] = {
                **dict(zip([*SKILL_COLUMNS, *dataset.axes], values, strict=True)),
                "hero": hero,
                "name": pieces[hero].name,
                "assumed": pieces[hero].assumed,
                "rival": pieces[rival].name + (CHANGED if rival in trial.changed else ""),
                "rival_assumed": pieces[rival].assumed,
            }
            row = paired(dataset, key, [seated[hero][team] for team in seated[rival]], list(seated[rival].values()))
            rows.append(row._replace(evidence=row.evidence._replace(unused=unused)))
        yield from sorted(rows, key=lambda row: row.evidence.difference.value)


def _ordinal(number: int) -> str:
    return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _finding(rows: pd.DataFrame, comparisons: Sequence[Comparison], axes: Sequence[str]) -> tuple[str | None, str]:
    """Give one skill level's verdict on one hero, if there is one, and the sentences that say it.

    The index of `rows` gives their places in `comparisons`.
    """
    first = rows.iloc[0]
    name, who = first["name"], skill_on_level(first.to_dict(), axes)
    if (rows["reason"] == Reason.FEW_GAMES).any():
        return None, f"{name} gets no verdict from {who}, since there are too few games."
    if unused := comparisons[rows.index[0]].evidence.unused:
        return None, f"{name} gets no verdict from {who}, since this bot never, or almost never, used {listed(unused)}."
    best, worst = 1 + (rows["verdict"] == "weaker").sum(), 1 + (rows["verdict"] != "stronger").sum()
    ranks = _ordinal(best) if best == worst else f"somewhere from {_ordinal(best)} to {_ordinal(worst)}"
    verdict, sentence = _verdict(name, rows, comparisons)
    return verdict, f"{sentence} Played by {who}, {name} ranks {ranks} of {len(rows) + 1}."


def _verdict(name: str, rows: pd.DataFrame, comparisons: Sequence[Comparison]) -> tuple[str | None, str]:
    """Say whether a hero is within the range of the rivals, whose `rows` go from the strongest to the weakest.

    A rival that the user changed does not stretch that range, unless all of them are changed.
    """
    is_changed = rows["rival"].str.endswith(CHANGED)
    boxed, others = (rows, "the others") if is_changed.all() else (rows[~is_changed], "the boxed heroes")
    if len(boxed) < len(rows):
        others += " that are unchanged"
    strongest, weakest = boxed.iloc[0].to_dict(), boxed.iloc[-1].to_dict()
    if (boxed["verdict"] == "stronger").all():
        gap = points_of(strongest, "difference")
        return "too strong", f"{name} is too strong, and wins {gap} more than even {strongest['rival']}."
    if (boxed["verdict"] == "weaker").all():
        gap = points_of(weakest, "difference")
        return "too weak", f"{name} is too weak, and wins {gap} less than even {weakest['rival']}."
    if extreme := lopsided(boxed["rival_rate"].mean()):
        return None, f"{name} gets no verdict, since {WHY_NO_VERDICT[extreme]}."
    if is_within_range([comparisons[place].evidence.difference for place in boxed.index], len(comparisons)):
        return "balanced", f"{name} is balanced: no more than {100 * MARGIN:g} points outside the range of {others}."
    if (boxed["reason"] == Reason.CAPPED).any():
        return None, f"{name} gets no verdict, since {WHY_NO_VERDICT[Reason.CAPPED]}."
    return None, (
        f"These games cannot tell whether {name} is within the range of {others}. Play more, with {setting('games')}."
    )


def _across_skills(verdicts: Sequence[tuple["pd.Series[Any]", str | None, str]]) -> Iterator[str]:
    """Yield a sentence for each hero, on whether the verdict is the same for weaker and stronger play."""
    by_hero: dict[str, dict[str, set[str | None]]] = {}
    for row, verdict, _ in verdicts:
        by_hero.setdefault(row["name"], {}).setdefault(skill_in_words(row.to_dict()), set()).add(verdict)
    for name, by_skill in by_hero.items():
        given = {verdict for own in by_skill.values() for verdict in own if verdict}
        silent = [skill for skill, own in by_skill.items() if not any(own)]
        if len(by_skill) < 2 or not given:
            continue
        if len(given) > 1:
            where = [
                f"{verdict} for {listed([skill for skill, own in by_skill.items() if verdict in own])}"
                for verdict in sorted(given)
            ]
            yield f"The verdict on {name} depends on who plays, or where: {'; '.join(where)}."
        elif silent:
            yield f"No skill level contradicts that {name} is {given.pop()}, but it is not shown for {listed(silent)}."
        else:
            yield f"That holds across skill levels: {name} is {given.pop()} for {listed(list(by_skill))}."


def _uses(dataset: Dataset, trial: Trial) -> Iterator[str]:
    """Yield a sentence for each ability of the heroes on trial, which says how often each skill level used it."""
    entries, by_skill = dataset.manifest.cells, cells_by(dataset, SKILL_COLUMNS)
    for hero in trial.heroes:
        usages = [
            _usages(dataset, hero, [cell for cell in by_skill[skill] if entries[cell].lineup[0] == hero])
            for skill in trial.skills
        ]
        for of_one_ability in zip(*usages, strict=True):
            rates = [usage.uses / usage.games for usage in of_one_ability]
            uses = [f"{rate:.2f} times a game by {skill}" for skill, rate in zip(trial.skills, rates, strict=True)]
            rare = " That is so seldom that its worth may not show." if min(rates) < RARELY else ""
            yield f"{of_one_ability[0].name} is used {listed(uses)}.{rare}"
