"""Hands of cards: the hand limit, discarding, paying with cards, and cures."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.pandemic.engine.board import check_eradication, clear_cured
from lichsim.games.pandemic.engine.codes import MAX_HAND, Event, Step, Trait
from lichsim.games.pandemic.engine.objectives import check_objectives
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import push
from lichsim.games.pandemic.engine.state import Chance, State


@jit
def hand_limit(state: State, rules: Rules, player: int) -> int:
    """Return how many cards the player may hold, counting the role, upgrades and scars."""
    return max(0, min(rules.hand_limit + state.traits[player, Trait.HAND_LIMIT], MAX_HAND))


@jit
def is_over_hand_limit(state: State, rules: Rules, player: int) -> bool:
    return count_bits(state.board.hands[player]) > hand_limit(state, rules, player)


@jit
def check_hand_limit(state: State, rules: Rules, player: int) -> None:
    """Ask the player to discard if the hand is over its limit."""
    if is_over_hand_limit(state, rules, player):
        push(state, Step.HAND_LIMIT, player, NONE, 0)


@jit_out_of_line
def check_every_hand_later(state: State, rules: Rules) -> None:
    """Queue a check of every hand, for when a new scar may lower a limit before the check comes up.

    A check that finds the hand within its limit does nothing.
    """
    for player in range(rules.player_count):
        push(state, Step.HAND_LIMIT, player, NONE, 0)


@jit
def city_cards(state: State, rules: Rules, player: int, disease: int) -> int:
    """Return the player's city cards of one disease's colour, or of every colour if `disease` is NONE."""
    return state.board.hands[player] & (rules.cities if disease == NONE else rules.cities_of[disease])


@jit
def discard(state: State, chance: Chance, player: int, card: int) -> None:
    """Move a card from the player's hand to the discard pile."""
    state.board.hands[player] &= ~(1 << card)
    state.board.discards |= 1 << card
    note(chance.log, Event.DISCARD, player, card, 0)


@jit_out_of_line
def discard_all(state: State, chance: Chance, player: int, cards: int) -> None:
    """Discard every card in the mask `cards` from the player's hand."""
    while cards:
        discard(state, chance, player, lowest_bit(cards))
        cards &= cards - 1


@jit_out_of_line
def pay(state: State, rules: Rules, chance: Chance, player: int, disease: int, cards: int) -> None:
    """Make the player discard `cards` city cards of one colour, or of any if `disease` is NONE.

    A player who holds more than that is asked which ones.
    """
    held = city_cards(state, rules, player, disease)
    if count_bits(held) == cards:
        discard_all(state, chance, player, held)
    else:
        push(state, Step.PAY, player, disease, cards)


@jit
def cards_to_cure(state: State, rules: Rules, player: int, disease: int) -> int:
    """Return how many cards this player needs to cure the disease, counting traits and mutations."""
    mutated = rules.mutations[state.campaign.mutation[disease]].cure_cards
    return max(1, rules.cure_cards + state.traits[player, Trait.CURE_CARDS] + mutated)


@jit
def cures_anywhere(state: State, rules: Rules, disease: int) -> bool:
    """Return whether a mutation lets the disease be cured away from a station."""
    return rules.mutations[state.campaign.mutation[disease]].cures_anywhere


@jit
def curable(state: State, rules: Rules, player: int, diseases: int) -> int:
    """Return the diseases in the mask `diseases` that the player has the cards to cure, and is in a place to."""
    board, found = state.board, 0
    at_station = has(board.stations, board.position[player])
    is_enough = count_bits(board.hands[player]) >= rules.cure_cards + state.traits[player, Trait.CURE_CARDS]
    # Only a campaign's mutations allow a cure elsewhere, or with fewer cards.
    for disease in range(rules.disease_count if at_station & is_enough | rules.is_campaign else 0):
        has_cards = count_bits(board.hands[player] & rules.cities_of[disease]) >= cards_to_cure(
            state, rules, player, disease
        )
        found |= int(has_cards & (at_station | cures_anywhere(state, rules, disease))) << disease
    return found & diseases & ~board.cured


@jit_out_of_line
def cure(state: State, rules: Rules, chance: Chance, player: int, disease: int) -> None:
    """Cure a disease with the player's cards, and apply what follows: clearing, eradication and objectives."""
    note(chance.log, Event.CURE, player, disease, 0)
    pay(state, rules, chance, player, disease, cards_to_cure(state, rules, player, disease))
    state.board.cured |= 1 << disease
    for anyone in range(rules.player_count):
        if state.traits[anyone, Trait.CLEARS_CURED]:
            clear_cured(state, rules, chance, anyone)
    check_eradication(state, rules, chance, disease)
    check_objectives(state, rules, chance)
