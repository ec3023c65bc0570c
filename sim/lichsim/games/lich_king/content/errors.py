"""Finds the errors in content as a whole, which no single model of the schema can see.

The checks run in a fixed order, and each may assume that the earlier ones passed. Callers must therefore stop at the
first error, as `first_error` does.
"""

from collections import Counter
from collections.abc import Callable, Iterator

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.content.memo import once_a_content
from lichsim.content.names import advice, fold
from lichsim.engine.board import UNREACHABLE, distances
from lichsim.games.lich_king.content.ability_checks import idle_abilities, unplayable_abilities
from lichsim.games.lich_king.content.schema import Content
from lichsim.games.lich_king.content.vocabulary import DESTINATIONS, Ability, Condition, Effect
from lichsim.games.lich_king.content.words import FEATURES, LIMITS, ORIGINS, PLACES, SHAPES
from lichsim.games.lich_king.engine import codes
from lichsim.games.lich_king.engine.codes import Source

_FARTHEST_POSITION = 1_000_000
_RESERVED_KEYS = {"difficulties": ("all", "default"), "spaces": (*PLACES, *SHAPES)}


@once_a_content
def first_error(content: Content) -> Diagnostic | None:
    """Return the first reason to refuse the content, or None if it is accepted."""
    return first_unplayable(content) or _first_found(
        content, _clashing_names, _thin_piles, _ignored_values, idle_abilities
    )


def first_unplayable(content: Content) -> Diagnostic | None:
    """Return the first reason why the engine cannot play the content at all, or None if it can.

    The other errors concern content that the engine would play, but not as its writer meant.
    """
    return _first_found(
        content, _unusable_names, _broken_references, _board_errors, _supply_errors, _size_errors, unplayable_abilities
    )


def _first_found(content: Content, *checks: Callable[[Content], Iterator[Diagnostic]]) -> Diagnostic | None:
    return next((error for check in checks for error in check(content)), None)


def _error(key: str, message: str, fix: str) -> Diagnostic:
    return Diagnostic(Severity.ERROR, key, message, fix)


def _unusable_names(content: Content) -> Iterator[Diagnostic]:
    """Yield the keys and space names that results and views could not tell apart."""
    for table in ("heroes", "quests", "rewards", "difficulties"):
        for key in getattr(content, table):
            if set(key) & set("+/,"):
                message = "a key cannot hold + / or a comma, which separate keys in results."
                yield _error(f"{table}.{key}", message, "Rename it.")
    names = [space.name for space in content.spaces.values()]
    for key, space in content.spaces.items():
        if names.count(space.name) > 1:
            yield _error(f"spaces.{key}.name", f"another space is called {space.name!r} too.", "Rename one.")


def _conditions_of(ability: Ability) -> list[Condition]:
    """Return each `only_if` and `unless` of an ability and its effects that asks for anything."""
    owners: list[Ability | Effect] = [ability, *ability.effects]
    return [own for owner in owners for own in (owner.only_if, owner.unless) if own and own.parts]


def _broken_references(content: Content) -> Iterator[Diagnostic]:
    """Yield the references to a space, hero, quest or reward that does not exist."""
    spaces, places = list(content.spaces), [*PLACES, *content.spaces]
    references: list[tuple[str, str | None, list[str]]] = []
    for key, space in content.spaces.items():
        references += [(f"spaces.{key}.connected_to", other, spaces) for other in space.connected_to]
    references += [(f"heroes.{key}.starts_at", hero.starts_at, spaces) for key, hero in content.heroes.items()]
    references += [(f"quests.{key}.space", quest.space, spaces) for key, quest in content.quests.items()]
    references += [("first_game.quests", key, list(content.quests)) for key in content.first_game.quests]
    references += [("first_game.rewards", key, list(content.rewards)) for key in content.first_game.rewards]
    for placed in content.abilities:
        path, ability = placed.path, placed.ability
        references += [(f"{path}.where", ability.where, places), (f"{path}.around", ability.around, spaces)]
        for effect in ability.effects:
            references.append((f"{path}.effects.where", effect.where, [*places, *SHAPES]))
            references.append((f"{path}.effects.around", effect.around, [*ORIGINS, *spaces]))
            references.append((f"{path}.effects.to", effect.to, [*DESTINATIONS, *spaces]))
            references.append((f"{path}.effects.quest", effect.quest, list(content.quests)))
            references += [(f"{path}.effects.heroes", hero, list(content.heroes)) for hero in effect.heroes]
        for condition in _conditions_of(ability):
            references += [(f"{path}.only_if.heroes", hero, list(content.heroes)) for hero in condition.heroes]
            references += [(f"{path}.only_if.on", word, [*FEATURES, *spaces]) for word in condition.on]
    for path, value, known in references:
        if value is not None and value not in known:
            yield _error(path, f"unknown name {value!r}.", advice(value, known))


def _board_errors(content: Content) -> Iterator[Diagnostic]:
    """Yield what is wrong with the regions, the connections, and the spaces of heroes and quests."""
    regionless = [key for key, space in content.spaces.items() if not space.region]
    if len(regionless) != 1:
        message = f"exactly one space, the citadel, has no region, but here it is: {', '.join(regionless) or 'none'}."
        if not regionless:
            fix = "Take the region off the citadel's space."
        else:
            fix = advice("", content.regions) if content.regions else "Give every other space a region."
        yield _error("spaces", message, fix)
    if not 1 <= len(content.regions) <= codes.MAX_REGIONS:
        message = f"a board has 1 to {codes.MAX_REGIONS} regions, not: {', '.join(content.regions) or 'none'}."
        yield _error("spaces", message, "Merge some regions." if content.regions else "Add a space with a region.")
    yield from _unreachable_spaces(content)
    for key, hero in content.heroes.items():
        if hero.starts_at == content.citadel:
            yield _error(f"heroes.{key}.starts_at", "the citadel is closed at the start.", "Choose another space.")
    for region in content.regions:
        if not content.opening_quests(region):
            key = next(key for key, space in content.spaces.items() if space.region == region)
            others = [other for other in content.regions if content.opening_quests(other)]
            fix = f"Add one, or give the space another region. {advice(region, others)}" if others else "Add one."
            yield _error(f"spaces.{key}.region", f"the {region} region has no quest to start with.", fix)
    if (last_quests := sum(quest.space == content.citadel for quest in content.quests.values())) != 1:
        fix = "Move the others to other spaces." if last_quests else "Add one there."
        yield _error("quests", f"exactly one quest lies at {content.citadel}.", fix)


def _squared_distance(one: tuple[int, int], other: tuple[int, int]) -> int:
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2


def _unreachable_spaces(content: Content) -> Iterator[Diagnostic]:
    """Yield the spaces that a hero cannot walk to, before the citadel opens or after."""
    keys = list(content.spaces)
    start = next(key for key in keys if key != content.citadel)

    def reachable(citadel_open: bool) -> list[str]:
        steps = distances(len(keys), content.connections(citadel_open))[keys.index(start)]
        return [key for key, distance in zip(keys, steps, strict=True) if distance != UNREACHABLE]

    while_closed, once_open = reachable(citadel_open=False), reachable(citadel_open=True)
    cut_off = [(key, while_closed) for key in keys if key not in while_closed and key != content.citadel]
    cut_off += [(key, once_open) for key in keys if key not in once_open]
    for key, reached in cut_off:
        position = content.spaces[key].position
        nearest = min(reached, key=lambda other: _squared_distance(content.spaces[other].position, position))
        exception = ", but through the citadel" if key in once_open else ""
        yield _error(
            f"spaces.{key}",
            f"no path leads here from {start}{exception}, so the board is in pieces.",
            f'Add a connection, such as "{nearest}" in its connected_to.',
        )


def _deck_size(content: Content) -> int:
    return sum(card.count for card in content.cards.values())


def _most_dealt(content: Content) -> int:
    """Return the most cards that the starting hands take, over all numbers of players."""
    return max(players * hand for players, hand in enumerate(content.numbers.starting_hands, 1))


def _supply_errors(content: Content) -> Iterator[Diagnostic]:
    """Yield the supplies of cards and figures that set-up would exhaust, or that are too large to hold."""
    numbers, deck, dealt = content.numbers, _deck_size(content), _most_dealt(content)
    if (missing := len(content.regions) - len(content.rewards)) > 0:
        yield _error("rewards", f"{len(content.regions)} regions need as many rewards.", f"Add {missing} more.")
    if deck > codes.MAX_HERO_CARDS:
        message = f"the hero deck would hold {deck} cards, and the most is {codes.MAX_HERO_CARDS}."
        yield _error("cards", message, "Lower a count.")
    if dealt > deck:
        message = f"a deck of {deck} is too small. The starting hands alone need {dealt} cards, and each pile one."
        yield _error("cards", message, "Raise a count.")
    needs = {
        "hand_limit": (max(numbers.starting_hands), "starting_hands"),
        "ghouls": (sum(numbers.starting_ghouls), "starting_ghouls"),
        "abominations": (numbers.starting_abominations, "starting_abominations"),
        "ghouls_per_space": (max(numbers.starting_ghouls), "starting_ghouls"),
    }
    for key, (needed, needed_by) in needs.items():
        if getattr(numbers, key) < needed:
            fix = f"Lower that, or give {needed} or more."
            yield _error(f"numbers.{key}", f"it is too small for numbers.{needed_by}.", fix)
    if (drawn := len(numbers.starting_ghouls) + numbers.starting_abominations) >= len(content.spaces):
        yield _error(
            "numbers.starting_ghouls",
            f"with the abominations, set-up would draw {drawn} Scourge cards, and there are {len(content.spaces) - 1}.",
            "Shorten the list.",
        )
    for key, difficulty in content.difficulties.items():
        piles = difficulty.stronghold_piles
        if max(piles, default=1) > difficulty.piles or len(set(piles)) < len(piles):
            yield _error(
                f"difficulties.{key}.stronghold_piles",
                "it names a pile twice, or one that the deck lacks.",
                f"Name each of piles 1 to {difficulty.piles} at most once.",
            )


def _rows_needed(ability: Ability) -> int:
    """Return at least as many rows as an ability takes in any table of effects. Its options may take one more."""
    rows = sum(max(1, len(ability.rolls_of(effect))) for effect in ability.effects)
    return rows + any(effect.do == "or" for effect in ability.effects)


def _size_errors(content: Content) -> Iterator[Diagnostic]:
    """Yield what would not fit in the rules record, which holds every quest and reward but only one lineup."""
    if len(content.abilities) > codes.MAX_ABILITIES:
        message = f"heroes, quests and rewards have {len(content.abilities)} abilities."
        yield _error("", message, f"The most is {codes.MAX_ABILITIES}. Remove some.")
    limits: dict[str, tuple[int, Callable[[Ability], int]]] = {
        "effects": (codes.MAX_EFFECTS, _rows_needed),
        "abilities with a limit": (codes.MAX_LIMITED_ABILITIES, lambda ability: LIMITS[ability.limit].uses),
        "conditions": (codes.MAX_CONDITIONS - 1, lambda ability: len(_conditions_of(ability))),
        "effects with a duration": (
            codes.MAX_LASTING,
            lambda ability: sum(effect.is_standing for effect in ability.effects) if ability.duration else 0,
        ),
    }
    for what, (most, size_of) in limits.items():
        by_hero, of_quests_and_rewards = Counter[str](), 0
        for placed in content.abilities:
            if placed.source is Source.HERO:
                by_hero[placed.bearer_key] += size_of(placed.ability)
            else:
                of_quests_and_rewards += size_of(placed.ability)
        total = of_quests_and_rewards + sum(size for _, size in by_hero.most_common(codes.MAX_HEROES))
        if total > most:
            message = f"the quests, the rewards and one lineup can have {total} {what}."
            yield _error("", message, f"The most is {most}. Remove some.")


def _clashing_names(content: Content) -> Iterator[Diagnostic]:
    """Yield the names and keys that a user could not type unambiguously, or that would share a column."""
    for table in ("heroes", "quests", "rewards", "cards", "spaces", "difficulties"):
        owners = {fold(key): key for key in getattr(content, table)}
        for key, entry in getattr(content, table).items():
            if fold(key) in map(fold, _RESERVED_KEYS.get(table, ())):
                yield _error(f"{table}.{key}", "that word already has a meaning.", "Choose another key.")
            for name in entry.also_called if table == "difficulties" else [entry.name]:
                if not name:
                    yield _error(f"{table}.{key}.name", "it is empty.", "Give a name.")
                owner = owners.setdefault(fold(name) or name, key)
                if owner != key and not (table == "difficulties" and fold(name) == fold(owner)):
                    yield _error(f"{table}.{key}", f"the name {name!r} belongs to {table}.{owner}.", "Rename one.")
    path_by_column: dict[str, str] = {}
    path_by_name: dict[tuple[str, ...], str] = {}
    for placed in content.abilities:
        path, name, column = placed.path, placed.ability.name, placed.column
        if name and (other := path_by_name.setdefault((*placed.keys[:2], fold(name) or name), path)) != path:
            yield _error(path, f"the name {name!r} belongs to {other}.", "Use that key to change it, or rename one.")
        if column and (other := path_by_column.setdefault(column, path)) != path:
            yield _error(path, f"this and {other} would share the column {column}.", "Change a key.")


def _thin_piles(content: Content) -> Iterator[Diagnostic]:
    """Yield an error if some pile of the hero deck would get no ordinary card."""
    deck, dealt = _deck_size(content), _most_dealt(content)
    key = max(content.difficulties, key=lambda name: content.difficulties[name].piles)
    piles = content.difficulties[key].piles
    if deck - dealt < piles:
        fewer_piles = f", or set difficulties.{key}.piles to {deck - dealt}" if deck > dealt else ""
        yield _error(
            "cards",
            f"a deck of {deck} is too small for the {piles} piles of {key}, once {dealt} cards are dealt.",
            f"Make it {dealt + piles} or more{fewer_piles}.",
        )


def _ignored_values(content: Content) -> Iterator[Diagnostic]:
    """Yield the values that no game could make use of."""
    if len(content.heroes) < 2:
        yield _error("heroes", "a game needs at least 2.", "Add one.")
    for key, space in content.spaces.items():
        if key in space.connected_to:
            yield _error(f"spaces.{key}.connected_to", "a space cannot connect to itself.", "Take it out.")
        if max(map(abs, space.position)) > _FARTHEST_POSITION:
            fix = f"The most is {_FARTHEST_POSITION:,} either way."
            yield _error(f"spaces.{key}.position", "it is too far out.", fix)
    quests_in_region = Counter(map(content.region_of, content.first_game.quests))
    for key in content.first_game.quests:
        region = content.region_of(key)
        if not region or quests_in_region[region] > 1 or key not in content.opening_quests(region):
            fix = "Name at most one starting quest a region."
            yield _error("first_game.quests", f"{key} cannot be laid out.", fix)
    if len(set(content.first_game.rewards)) < len(content.first_game.rewards):
        yield _error("first_game.rewards", "a reward is named twice.", "Name each once.")
