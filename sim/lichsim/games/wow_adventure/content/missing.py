"""Says what an owner has yet to type in, by the counts that the rulebook gives for the box."""

from collections.abc import Iterable, Iterator
from typing import Any

from lichsim.games.wow_adventure.content.phrases import LEVEL_WORDS
from lichsim.games.wow_adventure.content.schema import Content, Discoveries
from lichsim.games.wow_adventure.content.stand_ins import is_stand_in
from lichsim.text import counted, some_of

_CHARACTERS, _ABILITIES, _CHALLENGES, _TROPHIES, _TOKENS, _CITIES = 4, 23, 40, 16, 20, 3
_QUESTS = {"starting": 18, "elite": 30}
_MOST_NAMED = 5


def _shortfall(what: str, typed: int, boxed: int) -> Iterator[str]:
    if typed > boxed:
        yield f"{what}: {typed} are typed in, and the box has {boxed}. Is one there twice?"
    elif typed < boxed:
        yield f"{what}: {f'{boxed - typed} of the' if typed else 'all'} {boxed}."


def _copies(entries: Iterable[Any], **wanted: str) -> int:
    """Return how many cards the user's own entries with these values stand for."""
    fitting = (own for own in entries if all(getattr(own, field) == value for field, value in wanted.items()))
    return sum(getattr(own, "copies", 1) for own in fitting if not is_stand_in(own))


def _named(what: str, entries: Iterable[Any]) -> Iterator[str]:
    if names := [entry.name for entry in entries]:
        yield f"{what}: {some_of(names, _MOST_NAMED)}."


def _of_the_board(content: Content) -> Iterator[str]:
    spaces = content.spaces.values()
    if all(map(is_stand_in, spaces)):
        yield "the board: all its spaces, and the enemies printed on it."
        return
    yield from _named("your own in place of these made-up spaces", filter(is_stand_in, spaces))
    yield from _shortfall("cities", sum(space.city for space in spaces), _CITIES)
    yield from _named("x and y, for the picture, of", (own for own in spaces if None in (own.x, own.y)))
    yield from _named(
        "your own in place of these made-up board enemies", filter(is_stand_in, content.board_enemies.values())
    )


def missing(content: Content) -> Iterator[str]:
    """Yield a line for each part of the box that is not typed in, or not in full."""
    yield from _of_the_board(content)
    yield from _shortfall("characters", _copies(content.characters.values()), _CHARACTERS)
    for key, character in content.characters.items():
        typed = _copies(content.abilities.values(), character=key)
        yield from _shortfall(f"abilities of {character.name}", typed, _ABILITIES)
    for level in LEVEL_WORDS:
        yield from _shortfall(f"{level} challenges", _copies(content.challenges.values(), level=level), _CHALLENGES)
    enemies = [own for own in content.challenges.values() if own.kind == "enemy" and own.copies]
    yield from _named("the item on the back of", (own for own in enemies if not (own.item or is_stand_in(own))))
    if made_up := sum(map(is_stand_in, content.items.values())):
        yield f"items: {counted(made_up, 'made-up one')} still in play."
    for deck, boxed in _QUESTS.items():
        yield from _shortfall(f"{deck} quests", _copies(content.quests.values(), deck=deck), boxed)
    yield from _shortfall("trophies", _copies(content.trophies.values()), _TROPHIES)
    if is_stand_in(content.die):
        yield "the faces of the movement die."
    tokens = sum(
        getattr(content.discoveries, name) for name, own in Discoveries.model_fields.items() if own.is_required()
    )
    yield from _shortfall("discovery tokens", tokens * (not is_stand_in(content.discoveries)), _TOKENS)
