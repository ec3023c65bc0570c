"""The rules record: one table's decks, and the cards in them."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.records import Flag, Int8, Int16, Ints, Mask, Record
from lichsim.games.wow_tcg.engine import codes
from lichsim.games.wow_tcg.engine.codes import MAX_PHRASES, MAX_PLAYERS, MAX_TESTS

PLACES = 256


class Selector(Record):
    """A `Selection`, with masks for its lists."""

    types: Mask
    needs: Mask
    lacks: Mask
    labels: Mask
    filters: Int16
    pick: Int8
    ref: Int8
    side: Int8
    zone: Int8
    picks: Int16
    up_to: Flag
    of_players: Flag


class Quantity(Record):
    measure: Int8
    of: Int16


class Test(Record):
    left: Int16
    right: Int16
    number: Int16
    """Added to the right."""
    passes: Int8


class Effect(Record):
    """Selectors, quantities and tests go by their numbers, or NONE."""

    marks: Mask
    on: Int16
    player: Int16
    by: Int16
    of: Int16
    target: Int16
    """Whichever of `on` and `player` is a target."""
    tests: Annotated[Ints, np.int16, MAX_TESTS]
    amount: Int16
    plus: Int16
    minus: Int16
    card: Int16
    """The token or the gift."""
    harm: Int16
    """The bits of the damage that it deals, or those that it looks for."""
    verb: Int8
    atk: Int8
    health: Int8
    defense: Int8
    least: Int8
    reflect: Int8
    during: Int8
    until: Int8
    layer: Int8
    may: Flag
    once: Flag
    against_it: Flag


class Power(Record):
    """Its rows are the costs, from `first` on, and then the effects."""

    verbs: Mask
    first: Int16
    first_effect: Int16
    end: Int16
    doer: Int16
    victim: Int16
    tests: Annotated[Ints, np.int16, MAX_TESTS]
    when: Int8
    turn: Int8
    pay: Int8
    most_x: Int16
    goes_to: Int8
    layers: Int8
    has_x: Flag
    pay_x: Flag
    is_x_a_burden: Flag
    """Costs that cannot be paid with one X cannot be paid with a larger one."""
    may: Flag
    once: Flag
    activate: Flag
    flip: Flag
    free: Flag
    is_plain: Flag
    """It has no X, test, target or further cost."""


class Card(Record):
    marks: Mask
    """Its types and keywords."""
    labels: Mask
    name: Int16
    """Equal for cards of one name."""
    first_power: Int16
    end_power: Int16
    whens: Int16
    forms: Int16
    """The marks of bear form and stealth, if it gives them."""
    group: Int16
    """Its label that has a limit."""
    limit: Int8
    layers: Int8
    cost: Int8
    atk: Int8
    health: Int8
    defense: Int8
    strike_cost: Int8
    harm: Int8
    is_unique: Flag
    stays: Flag
    attaches: Flag


class Deck(Record):
    copies: Annotated[Ints, np.int8, codes.SPAN]
    kind_at: Annotated[Ints, np.int8, PLACES]
    """Each card has a place, in order of cost."""
    copy_at: Annotated[Ints, np.int8, PLACES]
    """How many of its kind come before it."""
    place_mask: Int16
    kinds: Int8
    quests: Mask
    instants: Mask
    playable: Mask


class Rules(Record):
    players: Int8
    opening_hand: Int8
    hand_limit: Int8
    draws: Int8
    first_draws: Int8
    resources_a_turn: Int8
    mulligans: Int8
    random_seating: Flag
    sides: Int8
    """Teams, or else players."""
    friends: Annotated[Ints, np.int64, MAX_PLAYERS]
    """For each seat, its own and its team mates'."""
    decks: Annotated[Sequence[Deck], MAX_PLAYERS]
    cards: Annotated[Sequence[Card], codes.FIRST_EXTRA + codes.MAX_EXTRAS]
    powers: Annotated[Sequence[Power], codes.MAX_POWERS]
    effects: Annotated[Sequence[Effect], codes.MAX_EFFECTS]
    selectors: Annotated[Sequence[Selector], MAX_PHRASES]
    quantities: Annotated[Sequence[Quantity], MAX_PHRASES]
    tests: Annotated[Sequence[Test], MAX_PHRASES]
