"""How often the bots used each ability, and which of those that a comparison is about they never used."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pandas as pd

from lichsim.analysis.claims import is_unused
from lichsim.analysis.dataset import Dataset
from lichsim.api.metadata import CountedAbility
from lichsim.content.paths import value_at
from lichsim.text import some_of

_MOST_NAMED = 4


class Side(NamedTuple):
    """The cells on one side of a comparison."""

    dataset: Dataset
    cells: pd.DataFrame


class Usage(NamedTuple):
    name: str
    uses: int
    games: int
    """The games in which it could have been used. There are none if its hero was in no lineup."""

    @property
    def is_unused(self) -> bool:
        return is_unused(self.uses, self.games)


def usage_of(ability: CountedAbility, side: Side) -> Usage:
    entries = side.dataset.manifest.cells
    cells = side.cells[[ability.hero is None or ability.hero in entries[cell].lineup for cell in side.cells.index]]
    return Usage(ability.name, int(side.dataset.totals(ability.column)[cells.index].sum()), int(cells["games"].sum()))


def unused_by_owner(side: Side) -> dict[tuple[str, str], list[str]]:
    """Return the names of the unused abilities of each hero, quest or reward that has any. The side is of one variant.

    An owner is given by its table and its key, and a hero's table is always "heroes".
    """
    unused: dict[tuple[str, str], list[str]] = {}
    for ability in side.dataset.metadata_of(side.cells["variant"].iloc[0]).abilities:
        if usage_of(ability, side).is_unused:
            owner = ("heroes", ability.hero) if ability.hero else (ability.path[0], ability.path[1])
            unused.setdefault(owner, []).append(ability.name)
    return unused


def unused_notes(names: Iterable[str]) -> list[str]:
    distinct = list(dict.fromkeys(names))
    return [
        f"There is no verdict where the bot never, or almost never, used {some_of(distinct, _MOST_NAMED)}. "
        "Either the chance did not come up at these tables, or the bot does not see its worth."
    ] * bool(distinct)


def usage_of_changes(side: Side, baseline: Side) -> Iterator[Usage]:
    """Yield the usage of each ability that `side` adds, changes or removes. Each side is of one variant."""
    variants = [own.cells["variant"].iloc[0] for own in (side, baseline)]
    content, old_content = (
        own.dataset.manifest.content_of(variant) for own, variant in zip((side, baseline), variants, strict=True)
    )
    for ability in side.dataset.metadata_of(variants[0]).abilities:
        if value_at(content, ability.path) != value_at(old_content, ability.path):
            yield usage_of(ability, side)
    for ability in baseline.dataset.metadata_of(variants[1]).abilities:
        if not value_at(content, ability.path):
            yield usage_of(ability, baseline)


def unused_changes(side: Side, baseline: Side, changed_a_result: bool) -> list[str]:
    """Name the changed abilities that stand in the way of a verdict.

    An ability of a hero who did not play counts only if nothing else changed a result. A file may hold more heroes
    than a run uses.
    """
    usages = usage_of_changes(side, baseline)
    return [usage.name for usage in usages if usage.is_unused or not (usage.games or changed_a_result)]
