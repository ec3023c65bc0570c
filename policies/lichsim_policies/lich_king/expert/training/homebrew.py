"""Makes up heroes to train on, so that the network learns what each ability is worth and not who has it."""

from typing import Any

import numpy as np

from lichsim.content.validation import validate
from lichsim.errors import InputError
from lichsim.games.lich_king.content.errors import first_unplayable
from lichsim.games.lich_king.content.schema import Content
from lichsim.games.lich_king.engine.codes import ALL, MAX_HEROES


def _always(activity: str | None, does: str, amount: int = 1) -> dict[str, Any]:
    return {"when": "always", "during": [activity] if activity else [], "effects": [{"do": does, "amount": amount}]}


def _once_a_turn(when: str, does: str, amount: int, **details: Any) -> dict[str, Any]:
    return {"when": when, "limit": "once_a_turn", "effects": [{"do": does, "amount": amount, **details}]}


OTHER_ABILITIES = [
    _always("quest", "add_successes"),
    _always("quest", "add_blocks"),
    _always("quest", "add_quest_cards", 2),
    _always("quest", "reroll"),
    _always("fight", "add_successes", 2),
    _always("fight", "add_blocks", 2),
    _always("rest", "add_healing", 2),
    _always(None, "add_actions"),
    _once_a_turn("free_action", "move", 1),
    _once_a_turn("free_action", "move", 1, who="one"),
    _once_a_turn("free_action", "heal", 1),
    _once_a_turn("free_action", "remove_ghouls", 2),
    _once_a_turn("action", "move", 2),
    _once_a_turn("action", "damage_enemies", 3, where="nearby"),
]


def with_made_up_heroes(content: Content, rng: np.random.RandomState) -> Content:
    """Return the content with five new heroes in place of its own, who are dealt its abilities and a few others.

    Raises InputError if the engine could not play them, such as when they have too many effects between them.
    """
    data = content.model_dump(mode="json", exclude_unset=True)
    heroes = list(data["heroes"].values())
    existing = [ability for hero in heroes for ability in hero.get("abilities", {}).values()]
    pool = [*existing, *existing, *OTHER_ABILITIES]
    spaces = [key for key in content.spaces if key != content.citadel]
    data["heroes"] = {}
    for number in range(MAX_HEROES):
        health = heroes[rng.randint(len(heroes))]["health"] + rng.randint(-1, 2)
        picks = rng.permutation(len(pool))[: [0, 1, 1, 2, 2, 2][rng.randint(6)]]
        data["heroes"][f"hero-{number}"] = {
            "name": f"Hero {number}",
            "health": min(max(health, 1), ALL - 1),
            "starts_at": spaces[rng.randint(len(spaces))],
            "abilities": {f"ability-{pick}": pool[pick] for pick in picks},
        }
    made_up = validate(Content, data)
    if error := first_unplayable(made_up):
        raise InputError(str(error))
    return made_up
