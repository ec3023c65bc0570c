"""From the games of `balance` to its table, and to a verdict on each hero."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd

from lichsim.analysis.abilities import Side, Usage, usage_of
from lichsim.analysis.claims import MARGIN, Reason, is_within_range, lopsided
from lichsim.analysis.dataset import Dataset
from lichsim.analysis.differences import Comparison, judged, notes_on
from lichsim.analysis.skills import SKILL_COLUMNS, disagreement, disagreement_in_words, skill_on_level
from lichsim.analysis.words import points
from lichsim.text import listed
from lichsim.workflows.studies.design import Skill, capped_words, cells_by
from lichsim.workflows.studies.pairs import paired

CHANGED = " (changed)"
RARELY = 0.05
"""Uses a game, below which the findings point out that an ability's worth may not show."""


class Trial(NamedTuple):
    """Who is held against whom. In each cell, the hero who is measured is the first of the lineup."""

    heroes: Sequence[str]
    rivals: Sequence[str]
    changed: Sequence[str]
    """The heroes that differ from the box's."""
    skills: Sequence[Skill]
    shares_a_level: bool
    """All skills play the same difficulties."""


def judge_heroes(dataset: Dataset, trial: Trial) -> tuple[pd.DataFrame, list[str]]:
    """Return a row for each hero on trial against each rival, and the findings."""
    comparisons = list(_comparisons(dataset, trial))
    table = judged(comparisons, MARGIN, "stronger", "weaker").rename(columns={"baseline_rate": "rival_rate"})
    table["disagree"] = disagreement(table, ["hero", "rival", *dataset.axes * trial.shares_a_level])
    groups = table.groupby(["hero", *SKILL_COLUMNS, *dataset.axes], sort=False)
    findings = [
        *(_finding(rows, comparisons, dataset.axes) for _, rows in groups),
        *_uses(dataset, trial),
        *disagreement_in_words([f"{row.name} against {row.rival}" for row in table[table["disagree"]].itertuples()]),
        *capped_words(dataset),
        *notes_on(dataset, comparisons, table),
    ]
    return table, findings


def _usages(dataset: Dataset, hero: str, cells: list[int]) -> list[Usage]:
    side = Side(dataset, dataset.cells.loc[cells])
    return [usage_of(ability, side) for ability in dataset.metadata.abilities if ability.hero == hero]


def _comparisons(dataset: Dataset, trial: Trial) -> Iterator[Comparison]:
    pieces, entries = dataset.metadata.heroes, dataset.manifest.cells
    settings = cells_by(dataset, [*SKILL_COLUMNS, *dataset.axes])
    for skill, hero, (setting, cells) in itertools.product(trial.skills, trial.heroes, settings.items()):
        if setting[: len(skill)] != skill:
            continue
        seated: dict[str, dict[tuple[str, ...], int]] = {}
        for cell in cells:
            first, *partners = entries[cell].lineup
            seated.setdefault(first, {})[tuple(partners)] = cell
        unused = [own.name for own in _usages(dataset, hero, list(seated[hero].values())) if own.is_unused]
        rows = []
        for rival in trial.rivals:
            key: dict[str, Any] = {
                **dict(zip([*SKILL_COLUMNS, *dataset.axes], setting, strict=True)),
                "hero": hero,
                "name": pieces[hero].name,
                "assumed": pieces[hero].assumed,
                "rival": pieces[rival].name + CHANGED * (rival in trial.changed),
                "rival_assumed": pieces[rival].assumed,
            }
            row = paired(dataset, key, [seated[hero][team] for team in seated[rival]], list(seated[rival].values()))
            rows.append(row._replace(evidence=row.evidence._replace(unused=unused)))
        yield from sorted(rows, key=lambda row: row.evidence.difference.value)


def _ordinal(number: int) -> str:
    return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _finding(rows: pd.DataFrame, comparisons: Sequence[Comparison], axes: Sequence[str]) -> str:
    """`rows` are those of one hero and one skill. Their index gives their places in `comparisons`."""
    first = rows.iloc[0]
    who = f"{skill_on_level(first.to_dict(), axes)}: {first['name']}"
    if (rows["reason"] == Reason.FEW_GAMES).any():
        return f"{who} gets no verdict, since there are too few games."
    if unused := comparisons[rows.index[0]].evidence.unused:
        return f"{who} gets no verdict, since this bot never, or almost never, used {listed(unused)}."
    best, worst = 1 + (rows["verdict"] == "weaker").sum(), 1 + (rows["verdict"] != "stronger").sum()
    ranks = _ordinal(best) if best == worst else f"somewhere from {_ordinal(best)} to {_ordinal(worst)}"
    return f"{who} ranks {ranks} of {len(rows) + 1}. {_verdict(rows, comparisons)}"


def _verdict(rows: pd.DataFrame, comparisons: Sequence[Comparison]) -> str:
    """`rows` go from the strongest rival to the weakest. One that was changed does not stretch the box's range."""
    is_changed = rows["rival"].str.endswith(CHANGED)
    boxed, others = (rows, "the others") if is_changed.all() else (rows[~is_changed], "the boxed heroes")
    others += " that are unchanged" * bool(len(boxed) < len(rows))
    strongest, weakest = boxed.iloc[0], boxed.iloc[-1]
    if (boxed["verdict"] == "stronger").all():
        return f"Too strong: {points(strongest['difference'])} points even against {strongest['rival']}."
    if (boxed["verdict"] == "weaker").all():
        return f"Too weak: {points(weakest['difference'])} points even against {weakest['rival']}."
    if extreme := lopsided(boxed["rival_rate"].mean()):
        return f"There is no verdict, since nearly every game is {'won' if extreme == Reason.CEILING else 'lost'}."
    if is_within_range([comparisons[place].evidence.difference for place in boxed.index], len(comparisons)):
        return f"Balanced: no more than {100 * MARGIN:g} points outside the range of {others}."
    if (boxed["reason"] == Reason.CAPPED).any():
        return "There is no verdict, since the capped games could overturn it."
    return f"These games cannot tell whether that is within the range of {others}. Play more, with --games."


def _uses(dataset: Dataset, trial: Trial) -> Iterator[str]:
    entries, by_skill = dataset.manifest.cells, cells_by(dataset, SKILL_COLUMNS)
    for hero in trial.heroes:
        usages = [
            _usages(dataset, hero, [cell for cell in by_skill[skill] if entries[cell].lineup[0] == hero])
            for skill in trial.skills
        ]
        for of_one_ability in zip(*usages, strict=True):
            rates = [usage.uses / usage.games for usage in of_one_ability]
            told = listed([f"{rate:.2f} by {skill}" for skill, rate in zip(trial.skills, rates, strict=True)])
            rare = " It is hardly used, so its worth may not show." * (min(rates) < RARELY)
            yield f"{of_one_ability[0].name}, uses a game: {told}.{rare}"
