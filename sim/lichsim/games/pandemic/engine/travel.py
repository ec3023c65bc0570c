"""The actions that move a pawn. The current player's cards, scars and upgrades count, whoever's pawn it is."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.pandemic.engine.board import move_pawn
from lichsim.games.pandemic.engine.cards import city_cards, discard, pay
from lichsim.games.pandemic.engine.codes import Kind, Power, Step, Trait
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import Legal, offer_cities, offer_if, push
from lichsim.games.pandemic.engine.state import Action, Chance, State, count_use

_HARD_TO_LEAVE = 1 << Trait.STATION_EXIT_ACTIONS | 1 << Trait.FULL_CITY_EXIT_CARDS


@jit
def actions_to_leave(state: State, city: int) -> int:
    """Return how many actions it costs to move a pawn out of a city."""
    return 1 + state.traits[state.board.current, Trait.STATION_EXIT_ACTIONS] * has(state.board.stations, city)


@jit
def cards_to_leave(state: State, rules: Rules, city: int) -> int:
    """Return how many extra city cards it costs to move a pawn out of a city, which only a trait can ask for."""
    cards, full = state.traits[state.board.current, Trait.FULL_CITY_EXIT_CARDS] + 0, 0
    if cards:
        for disease in range(rules.disease_count):
            full |= state.board.full[disease]
    return cards * has(full, city)


@jit
def cards_to_enter(state: State, city: int) -> int:
    """Return how many cards of a city's colour it costs to drive in: 1 if it is collapsing, 2 if fallen."""
    return int(has(state.campaign.collapsing, city)) + int(has(state.campaign.fallen, city))


@jit_out_of_line
def _unaffordable_cities(state: State, rules: Rules, cities: int, cards_to_spare: int) -> int:
    """Return the cities in the mask that the current player lacks the cards to drive into."""
    unaffordable = 0
    while cities:
        city = lowest_bit(cities)
        cities &= cities - 1
        held = count_bits(city_cards(state, rules, state.board.current, rules.disease[city]))
        unaffordable |= int(cards_to_enter(state, city) > min(held, cards_to_spare)) << city
    return unaffordable


@jit
def flight_destinations(state: State, rules: Rules, pawn: int) -> int:
    """Return the cities that a pawn can fly to: all but its own and those that are rioting."""
    return rules.cities & ~state.campaign.rioting & ~(1 << state.board.position[pawn])


@jit
def _can_leave(state: State, rules: Rules, city: int) -> bool:
    """Return whether the current player has the actions and the cards that it costs to move a pawn out of a city."""
    cards = count_bits(city_cards(state, rules, state.board.current, NONE))
    return cards >= cards_to_leave(state, rules, city) and state.board.actions_left >= actions_to_leave(state, city)


@jit
def _offer_moves_of(state: State, rules: Rules, legal: Legal, count: int, pawn: int) -> int:
    """Offer every drive and flight of one pawn that the current player can pay for."""
    board, player = state.board, state.board.current
    here, hand, traits = board.position[pawn], board.hands[player] & rules.cities, state.trait_masks[player]
    neighbours, airports, spare = rules.neighbours[here], rules.cities & ~(1 << here), count_bits(hand)
    if traits & _HARD_TO_LEAVE | state.campaign.rioting | state.campaign.collapsing:
        if not _can_leave(state, rules, here):
            return count
        spare -= cards_to_leave(state, rules, here)
        neighbours &= ~_unaffordable_cities(state, rules, neighbours & state.campaign.collapsing, spare)
        airports = flight_destinations(state, rules, pawn) * (not has(state.campaign.rioting, here))
    count = offer_cities(legal, count, Kind.DRIVE, pawn, neighbours, NONE)
    can_pay = (spare > 0) & (airports != 0)
    may_fly = can_pay | (state.traits[player, Trait.KEEPS_FLIGHT_CARD] > 0)
    count = offer_cities(legal, count, Kind.DIRECT_FLIGHT, pawn, (hand & airports) * may_fly, NONE)
    count = offer_if(can_pay & has(hand, here), legal, count, Kind.CHARTER_FLIGHT, pawn, NONE, NONE)
    if has(board.stations, here):
        count = offer_cities(legal, count, Kind.SHUTTLE_FLIGHT, pawn, board.stations & ~(1 << here), NONE)
        is_able = (state.traits[player, Trait.FLIES_FROM_STATIONS] > 0) & (pawn == player)
        is_legal = is_able & can_pay & (not board.has_flown_from_station)
        count = offer_if(is_legal, legal, count, Kind.STATION_FLIGHT, pawn, NONE, NONE)
    return count


@jit_out_of_line
def _offer_dispatcher_moves(state: State, rules: Rules, legal: Legal, count: int) -> int:
    """Offer the moves of every pawn, and to send each to any other city that holds a pawn."""
    cities = 0
    for pawn in range(rules.player_count):
        cities |= 1 << state.board.position[pawn]
    for pawn in range(rules.player_count):
        count = _offer_moves_of(state, rules, legal, count, pawn)
        if _can_leave(state, rules, state.board.position[pawn]):
            count = offer_cities(legal, count, Kind.DISPATCH, pawn, cities & ~(1 << state.board.position[pawn]), NONE)
    return count


@jit
def offer_moves(state: State, rules: Rules, legal: Legal, count: int) -> int:
    """Offer every move that the current player, who must have an action left, can pay for."""
    if has(state.trait_masks[state.board.current], Trait.DISPATCHES):
        return _offer_dispatcher_moves(state, rules, legal, count)
    return _offer_moves_of(state, rules, legal, count, state.board.current)


@jit
def travel(state: State, rules: Rules, chance: Chance, action: Action) -> None:
    """Pay for a move and make it. A charter or station flight asks for its destination next."""
    board, kind, pawn, city = state.board, action.kind, action.pawn, action.city
    player, here = board.current, board.position[pawn]
    actions, cards = 1, 0
    if state.trait_masks[player] & (_HARD_TO_LEAVE | 1 << Trait.DISPATCHES):
        actions, cards = actions_to_leave(state, here), cards_to_leave(state, rules, here)
        count_use(state, chance, player, Power.DISPATCHES, (pawn != player) | (kind == Kind.DISPATCH))
    board.actions_left -= actions
    if kind == Kind.CHARTER_FLIGHT:
        discard(state, chance, player, here)
    elif kind == Kind.DIRECT_FLIGHT and not state.traits[player, Trait.KEEPS_FLIGHT_CARD]:
        discard(state, chance, player, city)
    elif kind == Kind.DIRECT_FLIGHT:
        count_use(state, chance, player, Power.KEEPS_FLIGHT_CARD, True)
    elif kind == Kind.STATION_FLIGHT:
        count_use(state, chance, player, Power.FLIES_FROM_STATIONS, True)
        board.has_flown_from_station = True
        cards += 1
    if cards:
        pay(state, rules, chance, player, NONE, cards)
    if kind >= Kind.CHARTER_FLIGHT:
        push(state, Step.DESTINATION, player, pawn, kind)
        return
    if has(state.campaign.collapsing, city) and kind == Kind.DRIVE:
        pay(state, rules, chance, player, rules.disease[city], cards_to_enter(state, city))
    move_pawn(state, rules, chance, pawn, city, kind)
