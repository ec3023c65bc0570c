"""Finds the keys that a user's abilities leave out, so that `lichsim check` can say which values they take."""

from collections.abc import Iterator
from typing import Any

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.content.writing import toml_value
from lichsim.games.lich_king.content.schema import Content, PlacedAbility, boxed_content
from lichsim.games.lich_king.content.unplayable import keys_taken
from lichsim.games.lich_king.content.vocabulary import Ability, Effect
from lichsim.games.lich_king.content.words import EVENTS

_WORTH_TELLING = ("amount", "per", "who", "where", "around", "to", "times", "optional", "unharmed", "from_top", "deck")
"""The keys whose defaults an author may not expect. Any other key does nothing unless it is given."""


def _ability_defaults(placed: PlacedAbility) -> dict[str, Any]:
    """Return the value of each key that an ability leaves out, among the keys that its trigger takes."""
    ability = placed.ability
    is_standing = ability.when == "always"
    has_subject = is_standing or ability.has_event
    whose = {placed.who_for(effect) for effect in ability.effects}
    who = whose.pop() if len(whose) == 1 else placed.who
    values = {
        "who": who if has_subject else None,
        "where": placed.where if has_subject else None,
        "only_if": {},
        "cost": None if is_standing else {"health": 0},
        "limit": None if is_standing else "none",
        "optional": False if ability.when in EVENTS else None,
        "mid_rise": False if ability.when == "any_time" else None,
    }
    return {key: value for key, value in values.items() if key not in ability.model_fields_set and value is not None}


def _effect_defaults(ability: Ability, effect: Effect) -> dict[str, Any]:
    """Return the value of each key that an effect takes but leaves out."""
    values = effect.model_dump() | {"who": effect.subject, "where": effect.place}
    values |= {"to": effect.destination, "deck": effect.source}
    left_out = (key for key in keys_taken(ability, effect) if key not in effect.model_fields_set)
    return {key: values[key] for key in left_out if key in _WORTH_TELLING and values[key] is not None}


def defaults(content: Content) -> Iterator[Diagnostic]:
    """Yield the defaults that each new or changed ability takes, and those of each of its effects."""
    boxed = {placed.keys: placed.ability for placed in boxed_content().abilities}
    for placed in content.abilities:
        if placed.ability == boxed.get(placed.keys):
            continue
        by_path = {placed.path: _ability_defaults(placed)}
        for index, effect in enumerate(placed.ability.effects):
            by_path[f"{placed.path}.effects.{index}"] = _effect_defaults(placed.ability, effect)
        for path, values in by_path.items():
            if values:
                message = ", ".join(f"{key} = {toml_value(value)}" for key, value in values.items())
                yield Diagnostic(Severity.DEFAULT, path, message)
