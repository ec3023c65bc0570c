"""Works out which lineups and difficulties the options of a game ask for."""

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
from lichsim.text import setting

DEFAULT_PLAYERS = 3
Names = Mapping[str, Iterable[str]]
"""Maps each key to the other names that users may type for it."""


def _split_lineups(value: Any) -> Any:
    """Return a list of lineups. A list of single names is one lineup; in any other list, each item is one."""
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
"""The type of an option `seating`, which is "random" or "fixed"."""
PLAYERS = Option("N,...", "Numbers of players. With no lineup named, every lineup of each size plays.")
DIFFICULTY = Option("NAME,...", "Difficulties, or all. The topic `difficulties` of `show` lists them.")
_LINEUP = Option(
    "A,B,...",
    "One lineup. Give it again for more. With more players than names, the open seats are filled in every way.",
    aliases=("roles", "characters"),
)


class TeamOptions(Model):
    """The options of a game whose players each choose a hero, a role or a character."""

    heroes: Annotated[list[list[str]], BeforeValidator(_split_lineups), _LINEUP] = []
    players: Annotated[list[Whole], Listed, PLAYERS] = []
    seating: Seating = "random"


class Sizes(NamedTuple):
    """The sizes that a game's lineups can have, and the words for their members."""

    by_players: Mapping[int, int]
    """Maps each number of players to the size of its lineup."""
    one: str
    """The word for one member of a lineup, such as "hero"."""
    many: str
    """The word for several members, such as "heroes"."""

    @property
    def span(self) -> str:
        """The smallest and largest sizes in words, such as "2 to 5"."""
        return f"{min(self.by_players.values())} to {max(self.by_players.values())}"


def lineups_of(options: TeamOptions, names: Names, sizes: Sizes, cells_each: int) -> list[tuple[int, tuple[str, ...]]]:
    """Return the lineups that the options ask for, each after its number of players, in a fixed order.

    `cells_each` is the number of cells that one lineup makes. Raises InputError if a name is unknown, if a lineup and
    the number of players do not fit each other, or if there would be too many cells.
    """
    size_for = sizes.by_players
    for players in options.players:
        if players not in size_for:
            solo = ", or 1 for solo play" if 1 in size_for else ""
            raise InputError(f"players: this game is not for {players} players. Choose {sizes.span}{solo}.")
    if options.heroes:
        check_cell_count(cells_each * len(options.heroes))
        lineups = [tuple(match_each(lineup, names, sizes.one)) for lineup in options.heroes]
        wanted = [(players, lineup) for lineup in lineups for players in options.players or [len(lineup)]]
        wanted = _with_open_seats_filled(wanted, names, sizes, cells_each) if options.players else wanted
    else:
        counts = set(options.players or [DEFAULT_PLAYERS])
        check_cell_count(cells_each * sum(math.comb(len(names), size_for[players]) for players in counts))
        if (least := min(size_for[players] for players in counts)) > len(names):
            raise InputError(
                f"players: a lineup of {least} needs more than these {len(names)} {sizes.many}. Give fewer."
            )
        wanted = [
            (players, lineup) for players in counts for lineup in itertools.combinations(names, size_for[players])
        ]
    keeps_order = options.seating == "fixed"
    fitting = _fitting(wanted, sizes)
    return sorted({(players, lineup if keeps_order else tuple(sorted(lineup))) for players, lineup in fitting})


def _with_open_seats_filled(
    wanted: list[tuple[int, tuple[str, ...]]], names: Names, sizes: Sizes, cells_each: int
) -> list[tuple[int, tuple[str, ...]]]:
    """Replace each lineup that is too short for its number of players by every lineup that starts with it.

    A pair is left alone if its lineup and its number each fit something else that was asked for, since a duo and a trio
    given with 2 and 3 players mean just those two tables.
    """
    exact = [(players, lineup) for players, lineup in wanted if sizes.by_players[players] == len(lineup)]
    counts, seated = {players for players, _ in exact}, {lineup for _, lineup in exact}
    filled: list[tuple[int, tuple[str, ...]]] = []
    for players, lineup in wanted:
        others, open_seats = [name for name in names if name not in lineup], sizes.by_players[players] - len(lineup)
        if not lineup or not 0 < open_seats <= len(others) or (players in counts and lineup in seated):
            filled.append((players, lineup))
            continue
        check_cell_count(cells_each * (len(filled) + math.comb(len(others), open_seats)))
        filled += [(players, (*lineup, *rest)) for rest in itertools.combinations(others, open_seats)]
    return filled


def _fitting(wanted: list[tuple[int, tuple[str, ...]]], sizes: Sizes) -> list[tuple[int, tuple[str, ...]]]:
    """Return the pairs whose lineup has the right size. Raises InputError if a lineup or a number fits nothing."""
    size_for, many = sizes.by_players, sizes.many
    for _, lineup in wanted:
        if len(lineup) not in size_for.values():
            solo = f"; solo play takes {size_for[1]} {many} and players = 1" if 1 in size_for else ""
            partners = f" To try every partner, add {setting('players', DEFAULT_PLAYERS)}." * (len(lineup) == 1)
            raise InputError(
                f"{many}: a lineup has {sizes.span} {many}, not {len(lineup)}. Separate them with commas{solo}."
                f"{partners}"
            )
    fitting = [(players, lineup) for players, lineup in wanted if size_for[players] == len(lineup)]
    seated, counts = {lineup for _, lineup in fitting}, {players for players, _ in fitting}
    for players, lineup in wanted:
        if lineup not in seated or players not in counts:
            raise InputError(
                f"players = {players} needs {size_for[players]} {many}, but {', '.join(lineup)} are "
                f"{len(lineup)}. Change the lineup, or give players = {len(lineup)}."
            )
    return fitting


def difficulties_of(asked: Sequence[str], names: Names) -> list[str]:
    """Return the keys of the difficulties asked for, in the content's order. Raises InputError for an unknown one."""
    if not asked:
        raise InputError(f"difficulty: none is given. Choose from: {', '.join(names)}, all.")
    chosen = {match(name, {**names, "all": ()}, "difficulty") for name in asked}
    return [key for key in names if chosen & {key, "all"}]
