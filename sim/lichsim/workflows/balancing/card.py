"""Reads a design as its card would show it, and takes it apart."""

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from lichsim.api.game import Game
from lichsim.api.queries import explanations
from lichsim.content.overlay import REMOVE, Layer
from lichsim.content.paths import KeyPath, dotted
from lichsim.errors import InputError


class Ability(NamedTuple):
    """One thing that a design does."""

    path: KeyPath
    name: str
    without: Any
    """The content in which the design lacks this ability, or None if that is not a playable game."""


def card_text(game: Game, content: Any, path: KeyPath) -> list[str]:
    """Return the sentences that `check` says of a design."""
    own = dotted(path)
    return [text for key, text in explanations(game, content).items() if key == own or key.startswith(f"{own}.")]


def written_values(content: Any, path: KeyPath) -> dict[str, Any]:
    """Return a design as plain data, without the values that are the defaults."""
    table, key = path
    return dict(getattr(content, table)[key].model_dump(mode="json", exclude_defaults=True))


def _without(game: Game, content: Any, paths: list[KeyPath]) -> Any:
    with contextlib.suppress(InputError):
        return game.content_with([Layer({REMOVE: list(map(dotted, paths))})] * bool(paths), content)
    return None


def abilities_of(game: Game, content: Any, path: KeyPath) -> Iterator[Ability]:
    """Yield the entries of a design's `abilities`. Where a game has no such table, each optional value is one."""
    values, fields = written_values(content, path), type(getattr(content, path[0])[path[1]]).model_fields
    if "abilities" in fields:
        for key, ability in values.get("abilities", {}).items():
            own = (*path, "abilities", key)
            name = ability.get("name") or (key if len(values["abilities"]) > 1 else "Its ability")
            yield Ability(own, name, _without(game, content, [own]))
        return
    traits = [(*path, key) for key, value in values.items() if isinstance(value, int) and not fields[key].is_required()]

    def text_with_only(kept: KeyPath | None) -> str:
        rest = _without(game, content, [trait for trait in traits if trait != kept])
        return " ".join(card_text(game, rest, path)) if rest else ""

    for trait in traits:
        if (text := text_with_only(trait)) != text_with_only(None):
            yield Ability(trait, f'"{text.removesuffix(".")}"', _without(game, content, [trait]))
