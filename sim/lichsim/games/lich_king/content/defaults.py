"""Finds the keys that a user's abilities leave out, so that `lichsim check` can say which values they take."""

from collections.abc import Iterator
from typing import Any

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.content.writing import toml_value
from lichsim.games.lich_king.content.schema import Content, PlacedAbility, boxed_content
from lichsim.games.lich_king.content.vocabulary import EVENTS, Effect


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


def _effect_defaults(effect: Effect) -> dict[str, Any]:
    """Return the value of each key that an effect takes but leaves out."""
    values = effect.model_dump() | {"who": effect.subject, "where": effect.place}
    left_out = (key for key in effect.taken_keys if key not in effect.model_fields_set)
    return {key: values[key] for key in left_out if values[key] is not None}


def defaults(content: Content) -> Iterator[Diagnostic]:
    """Yield the defaults that each new or changed ability takes, and those of each of its effects."""
    boxed = {placed.keys: placed.ability for placed in boxed_content().abilities}
    for placed in content.abilities:
        if placed.ability == boxed.get(placed.keys):
            continue
        by_path = {placed.path: _ability_defaults(placed)}
        for index, effect in enumerate(placed.ability.effects):
            by_path[f"{placed.path}.effects.{index}"] = _effect_defaults(effect)
        for path, values in by_path.items():
            if values:
                message = ", ".join(f"{key} = {toml_value(value)}" for key, value in values.items())
                yield Diagnostic(Severity.DEFAULT, path, message)
