"""Which lineups and difficulties an experiment on a co-operative game asks for."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator

from lichsim.api.options import Option
from lichsim.api.scenarios import check_cell_count
from lichsim.content.names import match, match_each
from lichsim.content.validation import Listed, Model, Whole, Word, split_list
from lichsim.errors import InputError

DEFAULT_PLAYERS = 3
Names = Mapping[str, Iterable[str]]


def _split_lineups(value: Any) -> Any:
    """A list of single names is one lineup. Any other list holds one lineup an item."""
    items = list(value) if isinstance(value, list | tuple) else [value]
    lineups = [
        split_list([name.replace("+", ",") if isinstance(name, str) else name for name in split_list(item)])
        for item in items
    ]
    if items and all(isinstance(item, str) and len(names) == 1 for item, names in zip(items, lineups, strict=True)):
        return [[name for names in lineups for name in names]]
    return lineups


Seating = Annotated[
    str, Word("random", "fixed"), Option("KIND", "The order of play: random (default), or fixed in the order named.")
]
PLAYERS = Option("N,...", "Numbers of players. With no lineup named, every lineup of each size plays.")
DIFFICULTY = Option("NAME,...", "Difficulties, or all. The topic `difficulties` of `show` lists them.")
_LINEUP = Option("A,B,...", "One lineup. Give it again for more.", aliases=("roles", "characters"))


class TeamOptions(Model):
    """The options of a game whose players each choose a hero, a role or a character."""

    heroes: Annotated[list[list[str]], BeforeValidator(_split_lineups), _LINEUP] = []
    players: Annotated[list[Whole], Listed, PLAYERS] = []
    seating: Seating = "random"


class Sizes(NamedTuple):
    by_players: Mapping[int, int]
    """How large a lineup each number of players takes."""
    one: str
    """What a member of a lineup is called, and next, several."""
    many: str

    @property
    def span(self) -> str:
        return f"{min(self.by_players.values())} to {max(self.by_players.values())}"


def lineups_of(options: TeamOptions, names: Names, sizes: Sizes, cells_each: int) -> list[tuple[int, tuple[str, ...]]]:
    """Each with its number of players, in an order that does not depend on how they were written."""
    size_for, many, solo = sizes.by_players, sizes.many, sizes.by_players.get(1)
    for players in options.players:
        if players not in size_for:
            raise InputError(
                f"players: {players} will not do. Choose {sizes.span}{', or 1 for solo play' * bool(solo)}."
            )
    counts = set(options.players or [DEFAULT_PLAYERS])
    check_cell_count(cells_each * (len(options.heroes) or sum(math.comb(len(names), size_for[own]) for own in counts)))
    if not options.heroes and (least := min(map(size_for.__getitem__, counts))) > len(names):
        raise InputError(f"players: a lineup of {least} needs more than these {len(names)} {many}. Give fewer.")
    lineups = [tuple(match_each(lineup, names, sizes.one)) for lineup in options.heroes]
    wanted = [(players, lineup) for lineup in lineups for players in options.players or [len(lineup)]] or [
        (players, lineup) for players in counts for lineup in itertools.combinations(names, size_for[players])
    ]
    for _, lineup in wanted:
        if len(lineup) not in size_for.values():
            raise InputError(
                f"{many}: a lineup has {sizes.span} {many}, not {len(lineup)}. Separate them with commas"
                f"{f'; solo play takes {solo} {many} and players = 1' * bool(solo)}."
            )
    fitting = [(players, lineup) for players, lineup in wanted if size_for[players] == len(lineup)]
    seated, counts = {lineup for _, lineup in fitting}, {players for players, _ in fitting}
    for players, lineup in wanted:
        if lineup not in seated or players not in counts:
            raise InputError(
                f"players = {players} needs {size_for[players]} {many}, but {', '.join(lineup)} are "
                f"{len(lineup)}. Change the lineup, or give players = {len(lineup)}."
            )
    return sorted({(players, own if options.seating == "fixed" else tuple(sorted(own))) for players, own in fitting})


def difficulties_of(asked: Sequence[str], names: Names) -> list[str]:
    if not asked:
        raise InputError(f"difficulty: none is given. Choose from: {', '.join(names)}, all.")
    chosen = {match(name, {**names, "all": ()}, "difficulty") for name in asked}
    return [key for key in names if chosen & {key, "all"}]
