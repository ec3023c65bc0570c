"""The named weights. Values are in points; a name that ends in `_percent` is a factor."""

import itertools
from collections.abc import Mapping
from typing import Annotated

import numpy as np

from lichsim.engine.board import UNREACHABLE
from lichsim.engine.primitives import viewer
from lichsim.engine.records import Int32, Ints, Record, dtype_of
from lichsim.games.wow_adventure.content.phrases import LEVEL_WORDS
from lichsim.games.wow_adventure.content.schema import Content
from lichsim.games.wow_adventure.engine.codes import LEVELS

FAR = UNREACHABLE
MOST_HELD = 20
WHOLE = 1024
TENTHS = 10


class Weights(Record):
    valor: Int32
    level: Int32
    level_needed_percent: Int32
    """Of a quest that is closed until then."""
    health: Int32
    defeat: Int32
    card: Int32
    crowded_card_percent: Int32
    """What is left of a card's worth for each one held."""
    energy: Int32
    stat: Int32
    """A lasting point of attack or defense."""
    ranged: Int32
    power: Int32
    item: Int32
    upgrade_percent: Int32
    """The chance that an unseen item of one's own level is of use."""
    token: Int32
    step: Int32
    rival_percent: Int32
    """Of a rival's loss."""
    task_percent: Int32
    hunt_percent: Int32
    pull_percent: Int32
    fade_percent: Int32
    """What is left of a goal's pull after each space."""
    other_goals_percent: Int32
    retry_percent: Int32
    best_card_percent: Int32
    """Of the attack that the best card in hand would add."""
    other_cards_percent: Int32
    full_bag_percent: Int32
    """What is left of a spare item's worth for each one held."""
    stuck: Int32
    new_quest: Int32
    rest_percent: Int32

    # Worked out from those, and from the content
    fade: Annotated[Ints, np.int32, FAR + 1]
    cards: Annotated[Ints, np.int32, MOST_HELD + 1]
    """One more, by how many are held."""
    items: Annotated[Ints, np.int32, MOST_HELD + 1]
    enemies: Annotated[Ints, np.int32, LEVELS, 4]
    """In tenths: each deck's mean attack, defense and damage, and how many are ranged."""


weights_in = viewer(Weights)
WEIGHT_NAMES = tuple(itertools.takewhile(lambda name: name != "fade", dtype_of(Weights).names or ()))


def _mean_enemy(content: Content, level: str) -> list[int]:
    cards = [card for card in content.challenges.values() if card.level == level and card.kind == "enemy"]
    numbers = [(card.attack, card.defense, card.damage, card.attack_type == "ranged") for card in cards]
    copies = np.array([card.copies for card in cards], np.int64)
    totals = TENTHS * copies @ np.array(numbers, np.int64).reshape(-1, 4)
    return list(map(int, totals // max(1, copies.sum())))


def _dwindling(first: int, percent: int) -> list[int]:
    return [first * min(percent, 99) ** held // 100**held for held in range(MOST_HELD + 1)]


def parameters_from(weights: Mapping[str, int], content: Content) -> list[int]:
    """The `Weights` record, as a list."""
    first, fade = min(weights["pull_percent"], 95), min(weights["fade_percent"], 97)
    return [
        *(weights[name] for name in WEIGHT_NAMES),
        *(WHOLE * first * fade**steps // 100 ** (steps + 1) for steps in range(FAR + 1)),
        *_dwindling(weights["card"], weights["crowded_card_percent"]),
        *_dwindling(weights["item"], weights["full_bag_percent"]),
        *(number for level in LEVEL_WORDS for number in _mean_enemy(content, level)),
    ]
