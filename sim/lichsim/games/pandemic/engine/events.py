"""Free plays, which cost no action and can come in anyone's turn: events, and the cures of mutated diseases."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.decks import put_on_top
from lichsim.engine.log import note
from lichsim.engine.masks import where_any
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.pandemic.engine.board import station_sites
from lichsim.games.pandemic.engine.cards import city_cards, curable
from lichsim.games.pandemic.engine.codes import MAX_ACTIONS_A_TURN, Event, Kind, Op, Step
from lichsim.games.pandemic.engine.infection_deck import take_top_cards
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import Legal, offer_cities, offer_if, offer_items, push
from lichsim.games.pandemic.engine.state import Chance, State

ANY_TIME, MID_EPIDEMIC = range(2)
"""These are the two kinds of event window. In mid-epidemic, the only legal event is removing an infection card."""


@jit
def events_of(state: State, player: int) -> int:
    """Return the cards that the player holds or has stored and that can be played as events."""
    return (state.board.hands[player] | state.board.stored[player]) & state.event_cards


@jit
def _event_holders(state: State) -> int:
    """Return the mask of the players who hold or have stored an event."""
    return where_any(state.board.hands, state.event_cards) | where_any(state.board.stored, state.event_cards)


@jit
def may_have_free_plays(state: State, rules: Rules) -> bool:
    """Return False if nobody can have a free play. This is a quick test, so True is no promise of one."""
    return _event_holders(state) | state.campaign.free_cures & ~state.board.cured != 0


@jit
def open_window(state: State, rules: Rules, moment: int) -> None:
    """Queue a chance for free plays, if there may be any. `moment` is ANY_TIME or MID_EPIDEMIC."""
    if may_have_free_plays(state, rules):
        push(state, Step.EVENT_WINDOW, state.board.current, moment, 0)


@jit
def infected_cities(state: State, rules: Rules, disease: int) -> int:
    """Return the cities with a cube of this disease, or of any disease if it is NONE."""
    cities = 0
    for candidate in range(rules.disease_count):
        cities |= state.board.infected[candidate] * ((disease == NONE) | (disease == candidate))
    return cities


@jit
def _has_effect(state: State, rules: Rules, player: int, card: int, op: int) -> bool:
    """Return whether playing this card as an event could do anything now."""
    if op == Op.BUILD:
        return station_sites(state, rules) != 0
    if op == Op.REMOVE_INFECTION_CARD:
        return state.board.infection_discards != 0
    if op < Op.EXTRA_ACTIONS:
        return True
    has_cards = city_cards(state, rules, player, NONE) & ~(1 << card) != 0
    if op <= Op.CARDS_FOR_ACTIONS:
        return state.stack[0].step == Step.ACTIONS and (has_cards or op == Op.EXTRA_ACTIONS)
    return infected_cities(state, rules, NONE) != 0 and (has_cards or op == Op.REMOVE_CUBES)


@jit
def offer_free_plays(state: State, rules: Rules, legal: Legal, count: int, moment: int) -> int:
    """Offer every player's events and free cures that are legal at this moment."""
    players = (1 << rules.player_count) - 1 if state.campaign.free_cures else _event_holders(state)
    while players:
        player = lowest_bit(players)
        players &= players - 1
        cards = events_of(state, player)
        while cards:
            card = lowest_bit(cards)
            cards &= cards - 1
            op = rules.events[state.event_of[card]].op
            is_in_time = (moment == ANY_TIME) | (op == Op.REMOVE_INFECTION_CARD)
            is_legal = is_in_time & _has_effect(state, rules, player, card, op)
            count = offer_if(is_legal, legal, count, Kind.PLAY_EVENT, player, NONE, card)
        if state.campaign.free_cures and moment == ANY_TIME:
            count = offer_items(
                legal, count, Kind.CURE, player, curable(state, rules, player, state.campaign.free_cures)
            )
    return count


@jit
def gain_actions(state: State, actions: int) -> None:
    """Add actions to the current turn."""
    state.board.actions_left = min(state.board.actions_left + actions, MAX_ACTIONS_A_TURN)


@jit_out_of_line
def play_event(state: State, rules: Rules, chance: Chance, player: int, card: int) -> None:
    """Spend an event card, and apply its effect or ask for the choices that it needs."""
    board, number = state.board, state.event_of[card]
    op, amount = rules.events[number].op, rules.events[number].amount
    note(chance.log, Event.PLAY_EVENT, player, number, card)
    chance.tally.events[number] += 1
    if has(board.stored[player], card):
        board.stored[player] = 0
        board.removed |= 1 << card
    else:
        board.hands[player] &= ~(1 << card)
        board.discards |= 1 << card
    if op == Op.SKIP_INFECTIONS:
        board.quiet_night = True
    elif op == Op.EXTRA_ACTIONS:
        gain_actions(state, amount)
    else:
        if op == Op.REORDER_INFECTIONS:
            board.choices = take_top_cards(state, chance, amount)
        push(state, _step_of(op), player, NONE, amount)


@jit
def _step_of(op: int) -> int:
    """Return the step that asks for an event's choices."""
    if op == Op.MOVE_PAWN:
        return Step.AIRLIFT
    if op == Op.BUILD:
        return Step.STATION_SITE
    if op == Op.REORDER_INFECTIONS:
        return Step.FORECAST
    if op == Op.REMOVE_INFECTION_CARD:
        return Step.INFECTION_CARD
    if op == Op.CARDS_FOR_ACTIONS:
        return Step.CARDS_FOR_ACTIONS
    return Step.REMOVE_CUBE if op == Op.REMOVE_CUBES else Step.CARDS_FOR_CUBES


@jit
def offer_airlifts(state: State, rules: Rules, legal: Legal) -> int:
    """List every move of any pawn to any other city, and return their number."""
    count = 0
    for pawn in range(rules.player_count):
        count = offer_cities(legal, count, Kind.CHOOSE, pawn, rules.cities & ~(1 << state.board.position[pawn]), NONE)
    return count


@jit
def offer_cubes(state: State, rules: Rules, legal: Legal, count: int, disease: int) -> int:
    """Offer to remove one cube of this disease, or of any disease if it is NONE, from any city."""
    for candidate in range(rules.disease_count):
        if (disease == NONE) | (disease == candidate):
            count = offer_cities(legal, count, Kind.CHOOSE, NONE, state.board.infected[candidate], candidate)
    return count


@jit
def put_back(state: State, chance: Chance, city: int) -> None:
    """Put a card seen by Forecast on top of the infection deck. The first card put back is drawn last."""
    state.board.choices &= ~(1 << city)
    put_on_top(state.board.infections, 1 << city)
    note(chance.log, Event.PUT_BACK, city, 0, 0)


@jit
def remove_infection_card(state: State, chance: Chance, city: int) -> None:
    """Take a card in the infection discard pile out of this game."""
    state.board.infection_discards &= ~(1 << city)
    state.board.infections_removed |= 1 << city
    note(chance.log, Event.CARD_REMOVED, city, 0, 0)
