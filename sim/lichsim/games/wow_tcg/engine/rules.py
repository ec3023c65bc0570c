"""The rules record, which holds one scenario's decks and the cards in them as numbers."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.engine.records import Flag, Int8, Int16, Ints, Mask, Record
from lichsim.games.wow_tcg.engine import codes
from lichsim.games.wow_tcg.engine.codes import MAX_PHRASES, MAX_PLAYERS, MAX_TESTS

PLACES = 256
"""A deck's cards are numbered within this power of two, so that a few random bits can pick one."""


class Selector(Record):
    """The compiled form of a `phrases.Selection`, with a mask in place of each list."""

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
    """The compiled form of a `phrases.Quantity`. `of` is a selector's number, or NONE."""

    measure: Int8
    of: Int16


class Test(Record):
    """A condition that compares two quantities, each given by its number or NONE."""

    left: Int16
    right: Int16
    number: Int16
    """This constant is added to the right side."""
    passes: Int8
    """Bits 0, 1 and 2 say whether the test passes when the left side is less, equal or greater."""


class Effect(Record):
    """One row of a power. Selectors, quantities and tests are given by their numbers, or NONE."""

    marks: Mask
    on: Int16
    player: Int16
    by: Int16
    of: Int16
    target: Int16
    """This repeats whichever of `on` and `player` is a target."""
    tests: Annotated[Ints, np.int16, MAX_TESTS]
    amount: Int16
    plus: Int16
    minus: Int16
    card: Int16
    """This is the number of the token that the row makes, or of the gift that it gives."""
    harm: Int16
    """These `Harm` bits describe the damage that the row deals, or the damage that it applies to."""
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
    """One power of a card. Its rows are the costs, from `first` on, and then the effects, up to `end`."""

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
    """If this is set, costs that cannot be paid with one X cannot be paid with a larger X either."""
    may: Flag
    once: Flag
    activate: Flag
    flip: Flag
    free: Flag
    is_plain: Flag
    """A plain power has no X, condition, target or cost besides its price, so it is quick to check."""


class Card(Record):
    """What is printed on a hero, card, token or gift."""

    marks: Mask
    """This mask holds the card's types and keywords."""
    labels: Mask
    name: Int16
    """Cards of one name share this number, which is their place in the content. A blank has NONE."""
    first_power: Int16
    end_power: Int16
    whens: Int16
    forms: Int16
    """This mask holds the marks of bear form and stealth, if the card grants them."""
    group: Int16
    """Cards that share a limited label, such as pet, share this number. `limit` says how many a player can control."""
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
    """One seat's deck list. `quests`, `instants` and `playable` are masks of kinds."""

    copies: Annotated[Ints, np.int8, codes.SPAN]
    later_copies: Annotated[Ints, np.int8, codes.SPAN]
    """These are the copies after the first game of a match, once the side deck has been used."""
    kind_at: Annotated[Ints, np.int8, PLACES]
    """Each card of the deck has a place, in order of cost. This gives the kind at each place."""
    copy_at: Annotated[Ints, np.int8, PLACES]
    """This counts, for each place, the earlier places that hold the same kind."""
    place_mask: Int16
    kinds: Int8
    quests: Mask
    instants: Mask
    playable: Mask


class Rules(Record):
    """Everything that stays the same throughout a scenario's games."""

    players: Int8
    opening_hand: Int8
    hand_limit: Int8
    draws: Int8
    first_draws: Int8
    resources_a_turn: Int8
    mulligans: Int8
    best_of: Int8
    random_seating: Flag
    sides: Int8
    """This is the number of teams or, without teams, of players."""
    friends: Annotated[Ints, np.int64, MAX_PLAYERS]
    """Each seat has a mask that holds itself and its team mates."""
    decks: Annotated[Sequence[Deck], MAX_PLAYERS]
    cards: Annotated[Sequence[Card], codes.FIRST_EXTRA + codes.MAX_EXTRAS]
    powers: Annotated[Sequence[Power], codes.MAX_POWERS]
    effects: Annotated[Sequence[Effect], codes.MAX_EFFECTS]
    selectors: Annotated[Sequence[Selector], MAX_PHRASES]
    quantities: Annotated[Sequence[Quantity], MAX_PHRASES]
    tests: Annotated[Sequence[Test], MAX_PHRASES]
