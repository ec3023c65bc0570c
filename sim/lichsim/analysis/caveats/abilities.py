"""Counts how often the bots used each ability, since a bot that never used one says nothing about its worth."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from lichsim.analysis.dataset import Dataset
from lichsim.analysis.statistics.claims import is_unused
from lichsim.api.metadata import CountedAbility
from lichsim.content.paths import value_at
from lichsim.text import some_of

HERO = "hero"
_MOST_NAMED = 4


class Side(NamedTuple):
    """The cells on one side of a comparison."""

    dataset: Dataset
    cells: pd.DataFrame


class Usage(NamedTuple):
    """How often one ability was used."""

    name: str
    uses: int
    games: int
    """The games in which it could have been used. There are none if its hero was in no lineup."""

    @property
    def is_unused(self) -> bool:
        """Whether the ability was used too seldom to be judged."""
        return is_unused(self.uses, self.games)


def _usages_so_far(ability: CountedAbility, side: Side) -> Iterator[Usage]:
    """Yield an ability's usage again and again, as more of its uses are counted. The last is complete."""
    entries, cells = side.dataset.manifest.cells, side.cells.index.to_numpy()
    has_it = np.array([ability.hero is None or ability.hero in entries[cell].lineup for cell in cells], bool)
    games = int(side.cells["games"].to_numpy()[has_it].sum())
    for totals in side.dataset.growing_totals(ability.column, cells[has_it].tolist()):
        yield Usage(ability.name, int(totals[cells[has_it]].sum()), games)


def usage_of(ability: CountedAbility, side: Side) -> Usage:
    """Return how often an ability was used in those of a side's games that had it."""
    *_, usage = _usages_so_far(ability, side)
    return usage


def unused_by_owner(side: Side) -> dict[tuple[str, str], list[str]]:
    """Return the names of the unused abilities of each hero or component that has any, on a side of one variant.

    An owner is given by its table in the content and its key. For a hero, the table is always `HERO`.
    """
    unused: dict[tuple[str, str], list[str]] = {}
    for ability in side.dataset.metadata_of(side.cells["variant"].iloc[0]).abilities:
        if all(usage.is_unused for usage in _usages_so_far(ability, side)):
            owner = (HERO, ability.hero) if ability.hero else (ability.path[0], ability.path[1])
            unused.setdefault(owner, []).append(ability.name)
    return unused


def unused_notes(names: Iterable[str]) -> list[str]:
    """Return a warning that these abilities went unused, or nothing if there are none."""
    distinct = list(dict.fromkeys(names))
    if not distinct:
        return []
    return [
        f"The bot never, or almost never, used {some_of(distinct, _MOST_NAMED)}, so the rows that depend on that "
        "have no verdict. Either the chance to use it did not come up, or the bot does not see its worth."
    ]


def usage_of_changes(side: Side, baseline: Side) -> Iterator[Usage]:
    """Yield the usage of each ability that `side` adds, changes or removes. Each side is of one variant."""
    variants = [half.cells["variant"].iloc[0] for half in (side, baseline)]
    content, old_content = (
        half.dataset.manifest.content_of(variant) for half, variant in zip((side, baseline), variants, strict=True)
    )
    for ability in side.dataset.metadata_of(variants[0]).abilities:
        if value_at(content, ability.path) != value_at(old_content, ability.path):
            yield usage_of(ability, side)
    for ability in baseline.dataset.metadata_of(variants[1]).abilities:
        if not value_at(content, ability.path):
            yield usage_of(ability, baseline)


def unused_changes(side: Side, baseline: Side, changed_a_result: bool) -> list[str]:
    """Return the names of the changed abilities that stand in the way of a verdict, because they went unused.

    An ability of a hero who did not play counts only if nothing else changed a result, since a file may hold more
    heroes than a run uses.
    """
    usages = usage_of_changes(side, baseline)
    return [usage.name for usage in usages if usage.is_unused or not (usage.games or changed_a_result)]
