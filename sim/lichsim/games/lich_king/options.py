"""The game's own keys of an experiment, and the tables that they ask for."""

import itertools
import math
from typing import Annotated, Any

from pydantic import BeforeValidator

from lichsim.core.errors import InputError
from lichsim.core.game import Table, check_cell_count
from lichsim.core.inputs import Listed, Model, Whole, Word, split_list
from lichsim.core.names import fold, match, match_each
from lichsim.games.lich_king.codes import MAX_HEROES
from lichsim.games.lich_king.content import SOLO_HEROES, Content

DEFAULT_PLAYERS = 3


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


class Options(Model):
    heroes: Annotated[list[list[str]], BeforeValidator(_split_lineups)] = []
    players: Annotated[list[Whole], Listed] = []
    difficulty: Annotated[list[str], Listed] = ["normal"]
    setup: Annotated[str, Word("random", "first-game")] = "random"
    quests: Annotated[list[str], Listed] = []
    rewards: Annotated[list[str], Listed] = []
    seating: Annotated[str, Word("random", "fixed")] = "random"


def tables_for(content: Content, options: Options) -> list[Table]:
    settings = {
        "seating": options.seating,
        "quests": _quests(content, options),
        "rewards": _rewards(content, options),
    }
    difficulties = _difficulties(content, options)
    return [
        Table(lineup, players, {"difficulty": difficulty}, settings)
        for players, lineup in sorted(_lineups(content, options, len(difficulties)))
        for difficulty in difficulties
    ]


def sample_options(content: Content) -> list[dict[str, Any]]:
    """Each number of players once, with heroes and difficulties in rotation."""
    heroes, difficulties = itertools.cycle(content.heroes), itertools.cycle(content.difficulties)
    return [
        {
            "players": players,
            "heroes": [next(heroes) for _ in range(_heroes_for(players))],
            "difficulty": next(difficulties),
        }
        for players in (3, 1, 2, 4, 5)
        if _heroes_for(players) <= len(content.heroes)
    ]


def _lineups(content: Content, options: Options, cells_each: int) -> set[tuple[int, tuple[str, ...]]]:
    for players in options.players:
        if not 1 <= players <= MAX_HEROES:
            raise InputError(f"players: {players} will not do. Choose 2 to {MAX_HEROES}, or 1 for solo play.")
    names = {key: [hero.name, *hero.name.split()[-1:]] for key, hero in content.heroes.items()}
    sizes = [_heroes_for(players) for players in set(options.players or [DEFAULT_PLAYERS])]
    check_cell_count(cells_each * (len(options.heroes) or sum(math.comb(len(names), size) for size in sizes)))
    if not options.heroes and min(sizes) > len(names):
        raise InputError(f"players: a lineup of {min(sizes)} needs more than these {len(names)} heroes. Give fewer.")
    lineups = [match_each(lineup, names, "hero") for lineup in options.heroes]
    if options.heroes:
        wanted = [(players, lineup) for lineup in lineups for players in options.players or [len(lineup)]]
    else:
        wanted = [
            (players, list(lineup))
            for players in set(options.players or [DEFAULT_PLAYERS])
            for lineup in itertools.combinations(content.heroes, _heroes_for(players))
        ]
    for _, lineup in wanted:
        if not 2 <= len(lineup) <= MAX_HEROES:
            raise InputError(
                f"heroes: a lineup has 2 to {MAX_HEROES} heroes, not {len(lineup)}. "
                f"Separate them with commas; solo play takes {SOLO_HEROES} heroes and players = 1."
            )
    fitting = [(players, lineup) for players, lineup in wanted if _heroes_for(players) == len(lineup)]
    seated, counts = {tuple(lineup) for _, lineup in fitting}, {players for players, _ in fitting}
    for players, lineup in wanted:
        if tuple(lineup) not in seated or players not in counts:
            raise InputError(
                f"players = {players} needs {_heroes_for(players)} heroes, but {', '.join(lineup)} are "
                f"{len(lineup)}. Change the lineup, or give players = {len(lineup)}."
            )
    return {(players, tuple(lineup if options.seating == "fixed" else sorted(lineup))) for players, lineup in fitting}


def _heroes_for(players: int) -> int:
    return SOLO_HEROES if players == 1 else players


def _difficulties(content: Content, options: Options) -> list[str]:
    if not options.difficulty:
        raise InputError(f"difficulty: none is given. Choose from: {', '.join(content.difficulties)}, all.")
    names = {key: difficulty.also_called for key, difficulty in content.difficulties.items()}
    chosen = {match(name, names | {"all": ()}, "difficulty") for name in options.difficulty}
    return [key for key in names if chosen & {key, "all"}]


def _quests(content: Content, options: Options) -> list[str]:
    """The quests that are fixed. Regions without one draw at random."""
    names = {key: [content.quests[key].name] for region in content.regions for key in content.opening_quests(region)}
    for name in options.quests:
        if fold(name) and fold(content.spaces[content.citadel].name).startswith(fold(name)) and len(name) > 2:
            raise InputError(f"quests: {name!r} is the last quest of every game. Leave it out.")
    by_region: dict[str | None, str] = {}
    for key in match_each(options.quests, names, "quest"):
        region = content.region_of(key)
        if region in by_region:
            raise InputError(f"quests: {by_region[region]} and {key} are both {region}. Name at most one a region.")
        by_region[region] = key
    if options.setup == "first-game":
        by_region = {content.region_of(key): key for key in content.first_game.quests} | by_region
    return [by_region[region] for region in content.regions if region in by_region]


def _rewards(content: Content, options: Options) -> list[str]:
    """The rewards that are shuffled and laid out, or none for all of them."""
    chosen = match_each(options.rewards, {key: [item.name] for key, item in content.rewards.items()}, "reward")
    if not chosen and options.setup == "first-game":
        chosen = list(content.first_game.rewards)
    if 0 < len(chosen) < len(content.regions):
        raise InputError(f"rewards: name at least {len(content.regions)}, one for each quest, not {len(chosen)}.")
    return sorted(chosen)
