"""Counts cards to tell how soon each city may be infected, and how much an outbreak matters now."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.decks import SURE, share_drawn, special_chance
from lichsim.engine.primitives import count_bits, lowest_bit
from lichsim.engine.rng import derive
from lichsim.games.pandemic.engine.codes import Step
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.setup import EPIDEMIC_CARD
from lichsim.games.pandemic.engine.state import State
from lichsim_policies.pandemic.records import DeckOutlook
from lichsim_policies.pandemic.weights import Weights

TURNS_AHEAD = 3
LIKELY = SURE // 3


@jit
def has_drawn(state: State) -> bool:
    """Return whether this turn's player cards have been drawn."""
    return state.stack[0].step == Step.BEGIN_INFECTIONS or state.stack[0].step == Step.INFECT


@jit
def _set_threat(
    weights: Weights, outlook: DeckOutlook, cities: int, base: int, next_chance: int, soon_chance: int
) -> None:
    """Set the threat of some cities, from the chances that their cards come in the next infection step or soon."""
    threat = base + (weights.drawn_next * next_chance + weights.drawn_soon * soon_chance) // SURE
    threat = (weights.full_city + threat) * outlook.danger_percent // 100
    outlook.likely |= cities * (soon_chance >= LIKELY)
    while cities:
        outlook.threat[lowest_bit(cities)] = threat
        cities &= cities - 1


@jit_out_of_line
def _count_cards(state: State, rules: Rules, weights: Weights, outlook: DeckOutlook) -> None:
    """Work out the whole outlook from the two decks and the outbreak track."""
    board, deck = state.board, state.board.infections
    outlook.time_left = min(100, 100 * board.piles.cards_left // rules.city_count)
    outbreaks_left = rules.outbreak_limit - board.outbreaks
    danger = (
        100
        + weights.per_outbreak_percent * max(0, 8 - outbreaks_left)
        + weights.near_defeat_percent // max(1, outbreaks_left * outbreaks_left)
    )
    outlook.danger_percent = danger * (100 + weights.time_left_percent * outlook.time_left // 100) // 200
    outlook.foreign_threat = weights.full_city * outlook.danger_percent // 100
    rate, draws = rules.infection_rates[board.epidemics] + 0, rules.draws * (not has_drawn(state))
    epidemic_next = special_chance(board.piles, EPIDEMIC_CARD, draws)
    epidemic_soon = special_chance(board.piles, EPIDEMIC_CARD, draws + (TURNS_AHEAD - 1) * rules.draws)
    above, outlook.likely, outlook.unseen = 0, 0, deck.layers[0] * (deck.layer_count > 0)
    for layer in range(deck.layer_count - 1, -1, -1):
        size = count_bits(deck.layers[layer])
        next_chance = share_drawn(rate - above, size) * (SURE - epidemic_next) // SURE * (not board.quiet_night)
        soon_chance = share_drawn(TURNS_AHEAD * rate - above, size) * (2 * SURE - epidemic_soon) // (2 * SURE)
        _set_threat(weights, outlook, deck.layers[layer], weights.buried * (layer > 0), next_chance, soon_chance)
        above += size
    size = count_bits(board.infection_discards) + 1
    next_chance = share_drawn(rate, size) * epidemic_next // SURE
    soon_chance = share_drawn(2 * rate, size) * epidemic_soon // SURE
    _set_threat(weights, outlook, board.infection_discards, weights.discarded, next_chance, soon_chance)
    _set_threat(weights, outlook, board.infections_removed, 0, 0, 0)


@jit
def update_outlook(state: State, rules: Rules, weights: Weights, outlook: DeckOutlook) -> None:
    """Work out the outlook again, unless the turn and the infection deck are as they were last time."""
    board = state.board
    moment = ((state.turn << 8 | board.infections.layer_count) << 1 | has_drawn(state)) << 1 | board.quiet_night
    seen = derive(board.infection_discards, moment)
    if seen != outlook.seen:
        outlook.seen = seen
        _count_cards(state, rules, weights, outlook)


@jit_out_of_line
def coming_harm(state: State, rules: Rules, weights: Weights, outlook: DeckOutlook) -> int:
    """Return the expected cost of the infection step that is about to begin."""
    board, harm = state.board, 0
    cards, layer = rules.infection_rates[board.epidemics] + 0, board.infections.layer_count - 1
    while cards > 0 and layer >= 0:
        cities = board.infections.layers[layer]
        for disease in range(rules.disease_count):
            of_disease = cities & rules.cities_of[disease]
            danger = 4 * count_bits(of_disease & board.full[disease]) + count_bits(of_disease & board.stacked[disease])
            harm += danger * share_drawn(cards, count_bits(cities))
        cards, layer = cards - count_bits(cities), layer - 1
    return harm * outlook.danger_percent // SURE
