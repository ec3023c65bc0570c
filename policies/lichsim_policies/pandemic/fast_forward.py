"""Plays a move in a look-ahead, with quick rules for the small decisions that it leads to.

In the real game, each of those decisions is weighed in full.
"""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.pandemic.engine.cards import cards_to_cure, city_cards
from lichsim.games.pandemic.engine.choices import is_open
from lichsim.games.pandemic.engine.codes import Kind, Step, Trait
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import pop, top
from lichsim.games.pandemic.engine.state import Action, Chance, Frame, State
from lichsim.games.pandemic.engine.state_machine import answer
from lichsim_policies.pandemic.records import DeckOutlook, workspace_in

_EVENT_PRICE = 1000


@jit_out_of_line
def take(state: State, rules: Rules, chance: Chance, action: Action) -> None:
    """Apply an action. This wrapper is compiled once, so the engine's code is not inlined at each call."""
    answer(state, rules, chance, action)


@jit
def is_choosing_a_city(state: State) -> bool:
    """Return whether a flight or an event waits for its city."""
    return Step.DESTINATION <= top(state).step <= Step.STATION_SITE


@jit
def _price(state: State, rules: Rules, player: int, card: int) -> int:
    """Return how much a player would miss a card. Events cost the most, then the cards nearest to a cure."""
    if card >= rules.city_count:
        return _EVENT_PRICE
    disease = rules.disease[card]
    held = count_bits(city_cards(state, rules, player, disease)) + state.traits[player, Trait.GIVES_ANY_CARD]
    nearness = 20 + held - cards_to_cure(state, rules, player, disease)
    return 2 * nearness * (not has(state.board.cured, disease)) + has(state.event_cards, card)


@jit
def _cheapest(state: State, rules: Rules, player: int, cards: int) -> int:
    """Return the card in the mask that the player would miss least."""
    best = (_EVENT_PRICE + 1) << 6  # The card is kept in the low 6 bits, so that one `min` finds it with its price.
    while cards:
        best = min(best, _price(state, rules, player, lowest_bit(cards)) << 6 | lowest_bit(cards))
        cards &= cards - 1
    return best & 63


@jit
def _worst_cube(state: State, rules: Rules, outlook: DeckOutlook, wanted: int) -> int:
    """Return the cube that is best to remove, as its disease times 64 plus its city.

    `wanted` is the disease that it must belong to, or NONE for any.
    """
    best = NONE
    for disease in range(rules.disease_count):
        cities = state.board.infected[disease] * ((wanted == NONE) | (wanted == disease))
        while cities:
            city = lowest_bit(cities)
            cities &= cities - 1
            harm = state.board.cubes[disease, city] << 20 | outlook.threat[city]
            best = max(best, harm << 9 | disease << 6 | city)
    return best & 511


@jit
def _answer_quickly(state: State, rules: Rules, outlook: DeckOutlook, frame: Frame, action: Action) -> None:
    """Write into `action` a quick answer to the small decision in `frame`."""
    step = frame.step
    action.kind, action.pawn, action.city, action.item = Kind.CHOOSE, NONE, NONE, NONE
    if step <= Step.CARDS_FOR_CUBES:
        cards = state.board.hands[frame.player]
        cards = cards if step == Step.HAND_LIMIT else city_cards(state, rules, frame.player, frame.item)
        action.kind, action.pawn, action.item = Kind.DISCARD, frame.player, _cheapest(state, rules, frame.player, cards)
        if frame.may_stop and not has(state.board.cured, rules.disease[action.item]):
            action.kind = Kind.PASS
    elif step == Step.REMOVE_CUBE:
        cube = _worst_cube(state, rules, outlook, frame.item)
        action.item, action.city = cube >> 6, cube & 63
    else:
        action.city = lowest_bit(state.board.stations)


@jit_out_of_line
def settle(state: State, rules: Rules, outlook: DeckOutlook, context: Context) -> None:
    """Answer the small decisions that are waiting: discards, payments, and the cubes or the station to remove."""
    action = workspace_in(context.workspace).answer
    while Step.HAND_LIMIT <= top(state).step <= Step.REMOVE_CUBE or top(state).step == Step.STATION_TO_MOVE:
        if is_open(state, rules, top(state)):
            _answer_quickly(state, rules, outlook, top(state), action)
            take(state, rules, context.chance, action)
        else:
            pop(state)
