"""Made-up heroes to train on, so that the network learns what each ability is worth and not who has it."""

from typing import Any

import numpy as np

from lichsim.content.validation import validate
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


def with_made_up_heroes(content: Content, random: np.random.RandomState) -> Content:
    """A table's worth of heroes in place of the content's, with its abilities and a few others dealt afresh."""
    data = content.model_dump(mode="json", exclude_unset=True)
    heroes = list(data["heroes"].values())
    own = [ability for hero in heroes for ability in hero.get("abilities", {}).values()]
    pool = [*own, *own, *OTHER_ABILITIES]
    spaces = [key for key in content.spaces if key != content.citadel]
    data["heroes"] = {}
    for number in range(MAX_HEROES):
        health = heroes[random.randint(len(heroes))]["health"] + random.randint(-1, 2)
        picks = random.permutation(len(pool))[: [0, 1, 1, 2, 2, 2][random.randint(6)]]
        data["heroes"][f"hero-{number}"] = {
            "name": f"Hero {number}",
            "health": min(max(health, 1), ALL - 1),
            "starts_at": spaces[random.randint(len(spaces))],
            "abilities": {f"ability-{pick}": pool[pick] for pick in picks},
        }
    return validate(Content, data)
