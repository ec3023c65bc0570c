"""How often the bots used each ability, and which of those that a comparison is about they never used."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from lichsim.analysis.claims import is_unused
from lichsim.analysis.source import Source
from lichsim.core.guide import CountedAbility
from lichsim.core.paths import value_at


class Side(NamedTuple):
    """The cells on one side of a comparison."""

    source: Source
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
    entries = side.source.manifest.cells
    cells = side.cells[[ability.hero is None or ability.hero in entries[cell].lineup for cell in side.cells.index]]
    return Usage(ability.name, int(side.source.totals(ability.column)[cells.index].sum()), int(cells["games"].sum()))


def usage_of_changes(side: Side, baseline: Side) -> Iterator[Usage]:
    """Yield the usage of each ability that `side` adds, changes or removes. Each side is of one variant."""
    variants = [own.cells["variant"].iloc[0] for own in (side, baseline)]
    content, old_content = (
        own.source.manifest.content_of(variant) for own, variant in zip((side, baseline), variants, strict=True)
    )
    for ability in side.source.guide_to(variants[0]).abilities:
        if value_at(content, ability.path) != value_at(old_content, ability.path):
            yield usage_of(ability, side)
    for ability in baseline.source.guide_to(variants[1]).abilities:
        if value_at(content, ability.path) is None:
            yield usage_of(ability, baseline)


def unused_changes(side: Side, baseline: Side, changed_a_result: bool) -> list[str]:
    """Name the changed abilities that stand in the way of a verdict.

    An ability of a hero who did not play counts only if nothing else changed a result. A file may hold more heroes
    than a run uses.
    """
    usages = usage_of_changes(side, baseline)
    return [usage.name for usage in usages if usage.is_unused or not (usage.games or changed_a_result)]
