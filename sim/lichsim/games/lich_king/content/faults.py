"""Defines a reason to refuse an ability, and the ways in which the checks correct one."""

import dataclasses
from typing import Any, NamedTuple

from lichsim.games.lich_king.content.schema import PlacedAbility
from lichsim.games.lich_king.content.vocabulary import Ability, Condition, Effect

Correction = dict[str, Any]
"""New values for some of an ability's keys."""


class Fault(NamedTuple):
    """Holds one reason to refuse an ability, and the change that would remove that reason."""

    key: str
    """The dotted path of the value at fault, counted from the ability's own table."""
    reason: str
    correction: Correction


def changed(effect: Effect, **values: Any) -> Effect:
    """Return the effect with other values for some keys. A value of None takes its key out."""
    given = effect.model_dump(exclude_unset=True) | values
    return Effect(**{key: value for key, value in given.items() if value is not None})


def replacing(ability: Ability, index: int, *effects: Effect) -> Correction:
    """Return the correction that puts `effects` in the place of one. An ability left empty gets an example."""
    example = Effect(do="add_hand_limit" if ability.when == "always" else "heal")
    return {"effects": (*ability.effects[:index], *effects, *ability.effects[index + 1 :]) or (example,)}


def rewriting(ability: Ability, index: int, **values: Any) -> Correction:
    """Return the correction that changes some keys of one effect. A value of None takes its key out."""
    return replacing(ability, index, changed(ability.effects[index], **values))


def with_condition(owner: Ability | Effect, **values: Any) -> dict[str, Condition]:
    """Return an `only_if` and an `unless` with other values for some keys that they have. None takes a key out."""
    conditions = {
        key: own for key in ("only_if", "unless") if (own := getattr(owner, key)) and own.parts.keys() & values
    }
    return {
        key: Condition(
            **{name: value for name in own.parts if (value := values.get(name, own.parts[name])) is not None}
        )
        for key, own in conditions.items()
    }


def corrected(placed: PlacedAbility, correction: Correction) -> PlacedAbility:
    """Return the ability with a correction made."""
    return dataclasses.replace(placed, ability=placed.ability.model_copy(update=correction))
