"""The action step: which actions a player may take, and what treating, building, sharing and storing do."""

from lichsim.compiler.jit import jit
from lichsim.engine.log import note
from lichsim.engine.masks import where_any, where_equal
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.pandemic.engine.board import build_station, remove_cubes, station_sites
from lichsim.games.pandemic.engine.cards import check_hand_limit, curable, discard
from lichsim.games.pandemic.engine.codes import Event, Kind, Power, Trait
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import Legal, offer_cities, offer_if, offer_items, offer_items_in
from lichsim.games.pandemic.engine.state import Action, Chance, State, count_use
from lichsim.games.pandemic.engine.travel import offer_moves


@jit
def _offer_treatments(state: State, rules: Rules, legal: Legal, count: int, here: int) -> int:
    """Offer to treat each disease in the player's city, and in its neighbours if the player has that trait."""
    board, player = state.board, state.board.current
    if board.actions_left <= state.traits[player, Trait.TREAT_ACTIONS]:
        return count
    count = offer_items_in(legal, count, Kind.TREAT, player, here, where_any(board.infected, 1 << here))
    if state.traits[player, Trait.TREATS_NEARBY] and not board.has_treated_nearby:
        for disease in range(rules.disease_count):
            count = offer_cities(
                legal, count, Kind.TREAT, player, board.infected[disease] & rules.neighbours[here], disease
            )
    return count


@jit
def _cards_to_share(state: State, rules: Rules, giver: int, here: int) -> int:
    """Return the cards that `giver` may hand to another player in the city `here`."""
    return state.board.hands[giver] & (rules.cities if state.traits[giver, Trait.GIVES_ANY_CARD] else 1 << here)


@jit
def offer_actions(state: State, rules: Rules, legal: Legal, count: int) -> int:
    """Offer the current player everything that costs an action. The player must have an action left."""
    board, player = state.board, state.board.current
    here, count = board.position[player], offer_moves(state, rules, legal, count)
    can_pay = has(board.hands[player], here) | (state.traits[player, Trait.BUILDS_FREE] > 0)
    count = offer_if(can_pay & has(station_sites(state, rules), here), legal, count, Kind.BUILD, player, here, NONE)
    count = _offer_treatments(state, rules, legal, count, here)
    others_here = where_equal(board.position, here) & (1 << rules.player_count) - 1 & ~(1 << player)
    while others_here:
        other = lowest_bit(others_here)
        others_here &= others_here - 1
        count = offer_items(legal, count, Kind.GIVE, other, _cards_to_share(state, rules, player, here))
        count = offer_items(legal, count, Kind.TAKE, other, _cards_to_share(state, rules, other, here))
    count = offer_items(legal, count, Kind.CURE, player, curable(state, rules, player, ~state.campaign.free_cures))
    if state.traits[player, Trait.STORES_EVENT] and not board.stored[player]:
        count = offer_items(legal, count, Kind.STORE_EVENT, player, board.discards & ~rules.cities)
    return count


@jit
def cubes_treated(state: State, rules: Rules, player: int, disease: int, city: int) -> int:
    """Return how many cubes one treatment by this player removes: one, or all of that colour in the city."""
    removes_all = (state.traits[player, Trait.TREATS_ALL] > 0) | has(state.board.cured, disease)
    removes_all |= rules.mutations[state.campaign.mutation[disease]].treats_all
    return state.board.cubes[disease, city] + 0 if removes_all else 1


@jit
def _share(state: State, rules: Rules, chance: Chance, giver: int, taker: int, card: int) -> None:
    """Move a card from one hand to another, which may put the taker over the hand limit."""
    state.board.hands[giver] &= ~(1 << card)
    state.board.hands[taker] |= 1 << card
    count_use(state, chance, giver, Power.GIVES_ANY_CARD, card != state.board.position[giver])
    note(chance.log, Event.SHARE, giver, taker, card)
    check_hand_limit(state, rules, taker)


@jit
def act(state: State, rules: Rules, chance: Chance, action: Action) -> None:
    """Treat, build, store an event or share a card. Moves are in `travel.py`, and cures in `cards.py`."""
    board, kind, city, item = state.board, action.kind, action.city, action.item
    player = board.current
    board.actions_left -= 1
    if kind == Kind.TREAT:
        board.actions_left -= state.traits[player, Trait.TREAT_ACTIONS]
        board.has_treated_nearby |= city != board.position[player]
        count_use(state, chance, player, Power.TREATS_NEARBY, city != board.position[player])
        note(chance.log, Event.TREAT, player, 0, 0)
        remove_cubes(state, rules, chance, item, city, cubes_treated(state, rules, player, item, city))
    elif kind == Kind.BUILD:
        count_use(state, chance, player, Power.BUILDS_FREE, state.traits[player, Trait.BUILDS_FREE] > 0)
        if not state.traits[player, Trait.BUILDS_FREE]:
            discard(state, chance, player, city)
        build_station(state, rules, chance, city)
    elif kind == Kind.STORE_EVENT:
        board.discards &= ~(1 << item)
        board.stored[player] = 1 << item
        count_use(state, chance, player, Power.STORES_EVENT, True)
        note(chance.log, Event.STORE_EVENT, player, item, 0)
    else:
        giver, taker = (player, action.pawn) if kind == Kind.GIVE else (action.pawn, player)
        _share(state, rules, chance, giver, taker, item)
