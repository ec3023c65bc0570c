"""The heuristic's named weights. Each is in points, unless its name ends in `_percent`."""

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
"""No distance on the board is greater than this."""
MOST_HELD = 20
"""Beyond this many cards or items, one more is worth no less than the one before."""
WHOLE = 1024
"""Chances and shares are whole numbers out of this."""
TENTHS = 10
"""Combat numbers are multiplied by this, so that a deck's average enemy can be held in whole numbers too."""


class Weights(Record):
    """The weights that a file gives, followed by tables that are worked out from them and from the content."""

    valor: Int32
    level: Int32
    level_needed_percent: Int32
    """This share of a quest's valor is added to a level's worth if the quest needs a higher level."""
    health: Int32
    defeat: Int32
    card: Int32
    crowded_card_percent: Int32
    """One more card keeps this share of its worth for each card that is already held."""
    energy: Int32
    stat: Int32
    """A lasting point of attack or defense is worth this much."""
    ranged: Int32
    power: Int32
    item: Int32
    upgrade_percent: Int32
    """This is the chance that an unseen item of the character's own level is of use."""
    token: Int32
    step: Int32
    rival_percent: Int32
    """This share of a rival's loss counts as a gain."""
    task_percent: Int32
    """This share of a quest's valor is expected from drawing the challenge cards that its task needs."""
    hunt_percent: Int32
    """A rival whom a quest asks for pulls with this share of the worth of that step."""
    pull_percent: Int32
    """A goal pulls with this share of its worth, before the pull fades with distance."""
    fade_percent: Int32
    """A goal's pull keeps this share of its strength for each space of distance."""
    other_goals_percent: Int32
    """The goals other than the strongest add this share of their pull."""
    retry_percent: Int32
    """A board enemy counts as a goal for this share of one fight's worth, since it can be fought again."""
    best_card_percent: Int32
    """This share of the attack that the best card in hand would add is counted on before a fight."""
    other_cards_percent: Int32
    full_bag_percent: Int32
    """One more spare item keeps this share of its worth for each item that is already held."""
    stuck: Int32
    """Being held by a fierce enemy costs this much."""
    new_quest: Int32
    rest_percent: Int32
    """A city pulls with this share of the worth of healing there."""

    # No file gives the fields below. `parameters_from` works them out.
    fade: Annotated[Ints, np.int32, FAR + 1]
    """The share of a goal's worth that pulls at each distance, out of WHOLE."""
    cards: Annotated[Ints, np.int32, MOST_HELD + 1]
    """The worth of one more ability card, by the number that are held."""
    items: Annotated[Ints, np.int32, MOST_HELD + 1]
    """The worth of one more spare item, by the number that are held."""
    enemies: Annotated[Ints, np.int32, LEVELS, 4]
    """A deck's row holds its mean attack, defense and damage, and its share of ranged enemies, in tenths."""


weights_in = viewer(Weights)
WEIGHT_NAMES = tuple(itertools.takewhile(lambda name: name != "fade", dtype_of(Weights).names or ()))


def _mean_enemy(content: Content, level: str) -> list[int]:
    """Return one level's row of `Weights.enemies`."""
    cards = [card for card in content.challenges.values() if card.level == level and card.kind == "enemy"]
    numbers = [(card.attack, card.defense, card.damage, card.attack_type == "ranged") for card in cards]
    copies = np.array([card.copies for card in cards], np.int64)
    totals = TENTHS * copies @ np.array(numbers, np.int64).reshape(-1, 4)
    return list(map(int, totals // max(1, copies.sum())))


def _dwindling(first: int, percent: int) -> list[int]:
    """Return a list that starts at `first`, and keeps `percent` of its value at each step."""
    return [first * min(percent, 99) ** held // 100**held for held in range(MOST_HELD + 1)]


def parameters_from(weights: Mapping[str, int], content: Content) -> list[int]:
    """Return the values of the `Weights` record as a flat list, from the named weights and the content."""
    first, fade = min(weights["pull_percent"], 95), min(weights["fade_percent"], 97)
    return [
        *(weights[name] for name in WEIGHT_NAMES),
        *(WHOLE * first * fade**steps // 100 ** (steps + 1) for steps in range(FAR + 1)),
        *_dwindling(weights["card"], weights["crowded_card_percent"]),
        *_dwindling(weights["item"], weights["full_bag_percent"]),
        *(number for level in LEVEL_WORDS for number in _mean_enemy(content, level)),
    ]
