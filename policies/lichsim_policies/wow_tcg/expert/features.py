"""Declares what the network sees of a duel and of an action. No feature names a card, so homebrew looks familiar."""

from collections.abc import Sequence
from typing import Annotated

from lichsim.engine.primitives import viewer
from lichsim.engine.records import Record
from lichsim_policies.learned.features import To1, To2, To3, To4, To6, To8, To12, To22, To30

ALLIES_SEEN = 5


class Ally(Record):
    """One of a player's best allies."""

    atk: To8
    health: To8
    cost: To8
    protects: To1
    is_elusive: To1
    is_exhausted: To1
    is_disabled: To1
    powers: To2
    """This is 1 for lasting powers, and 2 if one of them can be used."""


class Style(Record):
    """What a deck list holds, each as twelfths of the deck, and how dear its cards are."""

    allies: To8
    equipment: To4
    quests: To4
    damage: To6
    removal: To4
    healing: To4
    instants: To6
    half_cost: To12
    """This is the mean cost of the cards that are not quests, in halves."""


class Side(Record):
    """What both players can see of one of them."""

    health: To30
    cards_in_hand: To8
    resources: To12
    ready_resources: To8
    quests: To4
    cheapest_quest: To8
    cards_in_deck: To8
    is_flipped: To1
    is_hero_ready: To1
    hero_protects: To1
    ally_count: To8
    ally_atk: To22
    ally_health: To22
    ally_worth: To30
    ready_protectors: To4
    weapon_atk: To8
    strike_cost: To4
    can_strike: To1
    defense: To8
    ready_defense: To6
    ability_worth: To12
    totems: To3
    items: To3
    curses: To3
    """This counts the opponent's cards that are attached to this player's hero."""
    turns_to_win: To8
    """This is the opponent's health over the ATK in play."""
    spare_atk: To8
    """The ATK in play is this far above the opponent's health less 4."""
    allies: Annotated[Sequence[Ally], ALLIES_SEEN]
    style: Style


class Hand(Record):
    """The hand of the player whose chances are judged."""

    worth: To22
    total_cost: To22
    dearest: To8
    cheapest: To8
    affordable: To4
    """This many cards can be paid for next turn."""
    allies: To4
    ally_atk: To12
    quests: To3
    equipment: To3
    removal: To3
    healing: To2
    ready_instants: To2
    dead: To3


class Features(Record):
    """A position, as one of the two players sees it."""

    mine: Side
    theirs: Side
    hand: Hand
    is_my_turn: To1
    has_placed: To1
    turn: To22
    lead: To30
    """This is the lead by the heuristic's worths, where 15 is level."""


class ActionFeatures(Record):
    """An action, and what the heuristic thinks of it."""

    question: To22
    kind: To12
    favourites_kind: To12
    rank: To6
    """The heuristic scores this many actions higher. Its favourite has 0."""
    step: To6
    """This is the band of the heuristic's score, which says in which step of a turn it would take the action."""
    gain: To22
    shortfall: To12
    """This grows with how far the gain is below the favourite's."""
    card_type: To8
    cost: To8
    resources_left: To8
    atk: To8
    health: To8
    is_friendly: To1
    deed: To4
    copies: To3
    guards: To1


features_in, action_features_in = viewer(Features), viewer(ActionFeatures)
