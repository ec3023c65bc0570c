"""Makes up heroes, quests and rewards to train on, so that the network learns what each kind of effect is worth.

Abilities are drawn from the whole vocabulary, and then mended as `check` would suggest.
"""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from lichsim.content.validation import validate
from lichsim.games.lich_king.content.ability_checks import mended
from lichsim.games.lich_king.content.effect_words import EFFECTS
from lichsim.games.lich_king.content.errors import first_unplayable
from lichsim.games.lich_king.content.hazards import hazards
from lichsim.games.lich_king.content.schema import Content
from lichsim.games.lich_king.content.vocabulary import Effect
from lichsim.games.lich_king.content.words import (
    ACTIVITIES,
    COUNTS,
    DURATIONS,
    EVENTS,
    FEATURES,
    LIMITS,
    PLACES,
    PLAYED,
    SUBJECTS,
    TAKEN,
)
from lichsim.games.lich_king.engine.codes import ALL, MAX_HEROES

T = TypeVar("T")
Rng = np.random.RandomState
TRIES = 10
CHANGED_PERCENT = 20
"""This share of the quests and rewards get a made-up ability in place of their own."""
_KEYS: dict[str, tuple[int, Sequence[Any]]] = {
    "amount": (60, (2, 2, 3)),
    "per": (8, list(COUNTS)),
    "who": (40, list(SUBJECTS)),
    "where": (50, list(PLACES)),
    "having": (5, list(FEATURES)),
    "to": (20, (*PLACES, *FEATURES)),
    "spaces": (80, (1, 1, 2)),
    "bonus": (50, (1, 2)),
    "unharmed": (30, (True,)),
    "deck": (30, ("hero",)),
    "bury": (40, (1,)),
    "reorder": (40, (True,)),
}
"""The keys of an effect that are drawn: how often in a hundred, and from which values."""
_CONDITIONS = ({"alone": True}, {"health_at_most": 3}, {"enemies": 2}, {"despair": 3}, {"cards_held": 4})
_COSTS = ({"health": 1}, {"health": 2}, {"cards": 1})
_OF_A_QUEST = ("hurt", "spawn", "discard", "add_damage", "cancel_successes", "cancel_blocks", "forbid_rest")
"""A quest's effect is mostly one of these, since most hinder."""


def _one_of(rng: Rng, values: Sequence[T]) -> T:
    return values[rng.randint(len(values))]


def _effect(rng: Rng, words: Sequence[str]) -> dict[str, Any]:
    does = _one_of(rng, words)
    keys = [key for key, (percent, _) in _KEYS.items() if key in EFFECTS[does].keys and rng.randint(100) < percent]
    return {"do": does, **{key: _one_of(rng, _KEYS[key][1]) for key in keys}}


def _ability(rng: Rng, table: str) -> dict[str, Any]:
    """Return a random ability for an entry of a table. It may need mending."""
    is_quest = table == "quests"
    words = _OF_A_QUEST if is_quest and rng.randint(4) else [does for does in EFFECTS if does != "replace_quest"]
    effects = [_effect(rng, words) for _ in range(1 + (rng.randint(4) == 0))]
    ability: dict[str, Any] = {"effects": effects}
    if Effect(do=effects[0]["do"]).is_standing:
        ability["during"] = [_one_of(rng, ACTIVITIES)] * bool(EFFECTS[effects[0]["do"]].rolls)
        if is_quest or rng.randint(3):
            return ability | {"when": "always"}
        ability["duration"] = _one_of(rng, list(DURATIONS))
    usual = {"heroes": TAKEN, "rewards": PLAYED, "quests": ("after_action",)}[table]
    ability["when"] = _one_of(rng, usual if rng.randint(3) else EVENTS)
    if not is_quest:
        ability["optional"] = ability["when"] in EVENTS and bool(rng.randint(2))
        ability["limit"] = "once_a_turn" if rng.randint(3) else _one_of(rng, list(LIMITS))
        ability |= {"cost": _one_of(rng, _COSTS)} if rng.randint(5) == 0 else {}
    return ability | ({"only_if": _one_of(rng, _CONDITIONS)} if rng.randint(6) == 0 else {})


def _drafted(content: Content, rng: Rng) -> dict[str, Any]:
    """Return the content as plain data, with five new heroes for its own and some changed quests and rewards."""
    data = content.model_dump(mode="json", exclude_unset=True)
    heroes, spaces = list(data["heroes"].values()), [key for key in content.spaces if key != content.citadel]
    existing = [ability for hero in heroes for ability in hero.get("abilities", {}).values()]
    data["heroes"] = {}
    for number in range(MAX_HEROES):
        abilities = [
            _one_of(rng, existing) if existing and rng.randint(5) < 2 else _ability(rng, "heroes")
            for _ in range(_one_of(rng, (1, 2, 2, 2, 3)))
        ]
        data["heroes"][f"hero-{number}"] = {
            "name": f"Hero {number}",
            "health": min(max(_one_of(rng, heroes)["health"] + rng.randint(-1, 2), 1), ALL - 1),
            "starts_at": _one_of(rng, spaces),
            "abilities": {f"ability-{place}": ability for place, ability in enumerate(abilities)},
        }
    for table in ("quests", "rewards"):
        for entry in data[table].values():
            entry |= {"abilities": {"new": _ability(rng, table)}} if rng.randint(100) < CHANGED_PERCENT else {}
    return data


def with_made_up_components(content: Content, rng: Rng) -> Content:
    """Return the content with made-up heroes, quests and rewards, or as it is if it leaves no room for them."""
    for _ in range(TRIES):
        data = _drafted(content, rng)
        draft = validate(Content, data)
        for placed in draft.abilities:
            table, key, _, name = placed.keys
            data[table][key]["abilities"][name] = mended(draft, placed).model_dump(mode="json", exclude_unset=True)
        made_up = validate(Content, data)
        if not first_unplayable(made_up) and not hazards(made_up):
            return made_up
    return content
