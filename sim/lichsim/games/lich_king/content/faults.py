"""What is wrong with some content as a whole. Each fault starts with its key and ends with its fix."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from lichsim.content.names import advice, fold
from lichsim.engine.board import UNREACHABLE, distances
from lichsim.games.lich_king.content.ability_checks import idle_abilities, unplayable_abilities
from lichsim.games.lich_king.content.vocabulary import PLACES, Ability
from lichsim.games.lich_king.engine import codes
from lichsim.games.lich_king.engine.codes import Source

if TYPE_CHECKING:
    from lichsim.games.lich_king.content.schema import Content

_FARTHEST_POSITION = 1_000_000
_RESERVED = {"difficulties": ("all", "default"), "spaces": (*PLACES, "any_region", "group")}


def unplayable(content: Content) -> Iterator[str]:
    """What the engine cannot play. Stored results hold content too, so a new refusal belongs in `misleading`."""
    for check in (_name_faults, _broken_references, _board_faults, _supply_faults, _size_faults):
        yield from check(content)
    yield from unplayable_abilities(content)


def misleading(content: Content) -> Iterator[str]:
    """What the engine would play, but not as its writer meant."""
    for check in (_clashing_names, _thin_piles, _ignored_values, idle_abilities):
        yield from check(content)


def _name_faults(content: Content) -> Iterator[str]:
    for table in ("heroes", "quests", "rewards", "difficulties"):
        for key in getattr(content, table):
            if set(key) & set("+/,"):
                yield f"{table}.{key}: a key cannot hold + / or a comma, which separate keys in results. Rename it."
    names = [space.name for space in content.spaces.values()]
    for key, space in content.spaces.items():
        if names.count(space.name) > 1:
            yield f"spaces.{key}.name: another space is called {space.name!r} too. Rename one."


def _broken_references(content: Content) -> Iterator[str]:
    spaces, places = list(content.spaces), [*PLACES, *content.spaces]
    references: list[tuple[str, str | None, list[str]]] = []
    for key, space in content.spaces.items():
        references += [(f"spaces.{key}.connected_to", other, spaces) for other in space.connected_to]
    references += [(f"heroes.{key}.starts_at", hero.starts_at, spaces) for key, hero in content.heroes.items()]
    references += [(f"quests.{key}.space", quest.space, spaces) for key, quest in content.quests.items()]
    references += [("first_game.quests", key, list(content.quests)) for key in content.first_game.quests]
    references += [("first_game.rewards", key, list(content.rewards)) for key in content.first_game.rewards]
    for placed in content.abilities:
        references.append((f"{placed.path}.where", placed.ability.where, places))
        for effect in placed.ability.effects:
            references.append((f"{placed.path}.effects.where", effect.where, [*places, "any_region", "group"]))
            references.append((f"{placed.path}.effects.quest", effect.quest, list(content.quests)))
    for path, value, known in references:
        if value is not None and value not in known:
            yield f"{path}: unknown name {value!r}. {advice(value, known)}"


def _apart(one: tuple[int, int], other: tuple[int, int]) -> int:
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2


def _board_faults(content: Content) -> Iterator[str]:
    if sum(not space.region for space in content.spaces.values()) != 1:
        lacking = ", ".join(key for key, space in content.spaces.items() if not space.region) or "none"
        choice = advice("", content.regions) if content.regions else ""
        yield f"spaces: exactly one space, the citadel, has no region, but here it is: {lacking}. {choice}".strip()
    if not 1 <= len(content.regions) <= codes.MAX_REGIONS:
        yield f"spaces: a board has 1 to {codes.MAX_REGIONS} regions, not: {', '.join(content.regions) or 'none'}."
    keys = list(content.spaces)
    start = next(key for key in keys if key != content.citadel)
    closed, opened = (
        distances(len(keys), content.connections(is_open))[keys.index(start)] for is_open in (False, True)
    )

    def is_linked(key: str) -> bool:
        return bool(opened[keys.index(key)] != UNREACHABLE)

    for citadel_open, steps in ((False, closed), (True, opened)):
        for key, distance in zip(keys, steps, strict=True):
            if distance == UNREACHABLE and (citadel_open or key != content.citadel):
                here = content.spaces[key].position
                reached = [other for other, far in zip(keys, steps, strict=True) if far != UNREACHABLE]
                near = min(reached, key=lambda other: _apart(content.spaces[other].position, here))
                yield (
                    f"spaces.{key}: no path leads here from {start}{', but through the citadel' * is_linked(key)}, "
                    f'so the board is in pieces. Add a connection, such as "{near}" in its connected_to.'
                )
    for key, hero in content.heroes.items():
        if hero.starts_at == content.citadel:
            yield f"heroes.{key}.starts_at: the citadel is closed at the start. Choose another space."
    for region in content.regions:
        if not content.opening_quests(region):
            key = next(key for key, space in content.spaces.items() if space.region == region)
            others = [other for other in content.regions if content.opening_quests(other)]
            fix = f", or give the space another region. {advice(region, others)}" if others else "."
            yield f"spaces.{key}.region: the {region} region has no quest to start with. Add one{fix}"
    if sum(quest.space == content.citadel for quest in content.quests.values()) != 1:
        yield f"quests: exactly one quest lies at {content.citadel}."


def _most_dealt(content: Content) -> int:
    return max(players * hand for players, hand in enumerate(content.numbers.starting_hands, 1))


def _supply_faults(content: Content) -> Iterator[str]:
    numbers, deck, dealt = content.numbers, sum(card.count for card in content.cards.values()), _most_dealt(content)
    if len(content.rewards) < len(content.regions):
        yield f"rewards: {len(content.regions)} regions need as many rewards."
    if deck > codes.MAX_HERO_CARDS:
        yield f"cards: the hero deck would hold {deck} cards, and the most is {codes.MAX_HERO_CARDS}."
    if dealt > deck:
        yield f"cards: a deck of {deck} is too small. The starting hands alone need {dealt} cards, and each pile one."
    least = {
        "hand_limit": (max(numbers.starting_hands), "starting_hands"),
        "ghouls": (sum(numbers.starting_ghouls), "starting_ghouls"),
        "abominations": (numbers.starting_abominations, "starting_abominations"),
        "ghouls_per_space": (max(numbers.starting_ghouls), "starting_ghouls"),
    }
    for key, (needed, other) in least.items():
        if getattr(numbers, key) < needed:
            yield f"numbers.{key}: it is too small for numbers.{other}. Lower that, or give {needed} or more."
    if (drawn := len(numbers.starting_ghouls) + numbers.starting_abominations) >= len(content.spaces):
        yield (
            f"numbers.starting_ghouls: with the abominations, set-up would draw {drawn} Scourge cards, "
            f"and there are {len(content.spaces) - 1}. Shorten the list."
        )
    for key, difficulty in content.difficulties.items():
        piles = difficulty.stronghold_piles
        if max(piles, default=1) > difficulty.piles or len(set(piles)) < len(piles):
            yield f"difficulties.{key}.stronghold_piles: name each of piles 1 to {difficulty.piles} at most once."


def _size_faults(content: Content) -> Iterator[str]:
    """A table is compiled with every quest and reward, but with its own heroes alone."""
    if len(content.abilities) > codes.MAX_ABILITIES:
        yield f"heroes, quests and rewards have {len(content.abilities)} abilities. The most is {codes.MAX_ABILITIES}."
    sizes: dict[str, tuple[int, Callable[[Ability], int]]] = {
        "effects": (codes.MAX_EFFECTS, lambda ability: len(ability.effects) * max(1, len(ability.during))),
        "abilities with a limit": (codes.MAX_LIMITED_ABILITIES, lambda ability: ability.limit != "none"),
    }
    for what, (most, size) in sizes.items():
        by_hero, others = Counter[str](), 0
        for placed in content.abilities:
            if placed.source is Source.HERO:
                by_hero[placed.bearer_key] += size(placed.ability)
            else:
                others += size(placed.ability)
        if (total := others + sum(count for _, count in by_hero.most_common(codes.MAX_HEROES))) > most:
            yield f"the quests, the rewards and one lineup can have {total} {what}. The most is {most}."


def _clashing_names(content: Content) -> Iterator[str]:
    for table in ("heroes", "quests", "rewards", "cards", "spaces", "difficulties"):
        owners = {fold(key): key for key in getattr(content, table)}
        for key, entry in getattr(content, table).items():
            if fold(key) in map(fold, _RESERVED.get(table, ())):
                yield f"{table}.{key}: that word already has a meaning. Choose another key."
            for name in entry.also_called if table == "difficulties" else [entry.name]:
                if not name:
                    yield f"{table}.{key}.name: it is empty. Give a name."
                owner = owners.setdefault(fold(name) or name, key)
                if owner != key and not (table == "difficulties" and fold(name) == fold(owner)):
                    yield f"{table}.{key}: the name {name!r} belongs to {table}.{owner}. Rename one."
    columns: dict[str | None, str] = {}
    named: dict[tuple[str, ...], str] = {}
    for placed in content.abilities:
        name = placed.ability.name
        if name and (other := named.setdefault((*placed.keys[:2], fold(name) or name), placed.path)) != placed.path:
            yield f"{placed.path}: the name {name!r} belongs to {other}. Use that key to change it, or rename one."
        if placed.column and columns.setdefault(placed.column, placed.path) != placed.path:
            other = columns[placed.column]
            yield f"{placed.path}: this and {other} would share the column {placed.column}. Change a key."


def _thin_piles(content: Content) -> Iterator[str]:
    deck, dealt = sum(card.count for card in content.cards.values()), _most_dealt(content)
    key, piles = max(((key, own.piles) for key, own in content.difficulties.items()), key=lambda pair: pair[1])
    if deck - dealt < piles:
        fewer = f", or set difficulties.{key}.piles to {deck - dealt}" * (deck > dealt)
        yield (
            f"cards: a deck of {deck} is too small for the {piles} piles of {key}, once {dealt} cards are dealt. "
            f"Make it {dealt + piles} or more{fewer}."
        )


def _ignored_values(content: Content) -> Iterator[str]:
    if len(content.heroes) < 2:
        yield "heroes: a game needs at least 2. Add one."
    for key, space in content.spaces.items():
        if key in space.connected_to:
            yield f"spaces.{key}.connected_to: a space cannot connect to itself. Take it out."
        if max(map(abs, space.position)) > _FARTHEST_POSITION:
            yield f"spaces.{key}.position: it is too far out. The most is {_FARTHEST_POSITION:,} either way."
    regions = Counter(map(content.region_of, content.first_game.quests))
    for key in content.first_game.quests:
        region = content.region_of(key)
        if not region or regions[region] > 1 or key not in content.opening_quests(region):
            yield f"first_game.quests: {key} cannot be laid out. Name at most one starting quest a region."
    if len(set(content.first_game.rewards)) < len(content.first_game.rewards):
        yield "first_game.rewards: a reward is named twice. Name each once."
