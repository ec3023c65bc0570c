"""Values the cards in a position: how near each colour is to a cure, and which trips would bring it nearer."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.pandemic.engine.board import station_sites
from lichsim.games.pandemic.engine.cards import cards_to_cure, cures_anywhere, hand_limit
from lichsim.games.pandemic.engine.codes import Aim, Op, Trait
from lichsim.games.pandemic.engine.events import events_of
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.state import State
from lichsim_policies.pandemic.records import MAX_TRIPS, CureSummary, DeckOutlook
from lichsim_policies.pandemic.threats import unmet_objectives
from lichsim_policies.pandemic.weights import MOST_MISSING, Weights

SAFE_SURPLUS = 4
"""A colour is scarce when the hands and the deck hold fewer than this many cards beyond those of its cure."""


@jit
def _add_trip(cures: CureSummary, player: int, partner: int, city: int, gain: int) -> None:
    """Add a trip to the list. When the list is full, its last trip is overwritten."""
    trip = cures.trips[min(cures.count, MAX_TRIPS - 1)]
    trip.player, trip.partner, trip.city, trip.gain, trip.ends_group = player, partner, city, gain, False
    cures.count = min(cures.count + 1, MAX_TRIPS)


@jit
def _end_group(cures: CureSummary) -> None:
    """Mark the last trip as the end of a group of alternatives, of which only the best counts."""
    cures.trips[max(0, cures.count - 1)].ends_group = True


@jit
def _by_missing(weights: Weights, missing: int) -> int:
    """Return the worth of a hand that is `missing` cards short of a cure."""
    return weights.by_missing[max(0, min(missing, MOST_MISSING))]


@jit
def _add_meetings(state: State, rules: Rules, weights: Weights, cures: CureSummary, taker: int, disease: int) -> None:
    """Add the trips that help `taker` cure a disease: meetings to get its cards, or the way to a station."""
    hands, colour = state.board.hands, rules.cities_of[disease]
    missing = cards_to_cure(state, rules, taker, disease) - count_bits(hands[taker] & colour)
    if missing <= 0 and not cures_anywhere(state, rules, disease):
        _add_trip(cures, taker, NONE, NONE, weights.cure)
    for giver in range(rules.player_count * (missing > 0)):
        cards = hands[giver] & colour * (giver != taker)
        if cards and state.traits[giver, Trait.GIVES_ANY_CARD]:
            gain = _by_missing(weights, missing - count_bits(cards)) - _by_missing(weights, missing)
            _add_trip(cures, taker, giver, NONE, gain * (100 - min(weights.easily_shared_percent, 90)) // 100)
            cards = 0
        gain = _by_missing(weights, missing - 1) - _by_missing(weights, missing)
        while cards:
            _add_trip(cures, taker, giver, lowest_bit(cards), gain)
            cards &= cards - 1
    _end_group(cures)


@jit
def _colour_worth(state: State, rules: Rules, weights: Weights, disease: int, held: int, easy: int) -> tuple[int, int]:
    """Return the worth of an uncured disease's cards, and the player who should collect them.

    `held` is the mask of the cards in any hand, and `easy` is the mask of those that can be handed over anywhere.
    """
    best, collector, least, colour = -1, 0, 99, rules.cities_of[disease]
    easy_percent = min(weights.easily_shared_percent, 90)
    for player in range(rules.player_count):
        others, needed = colour & ~state.board.hands[player], cards_to_cure(state, rules, player, disease)
        missing = needed - count_bits(state.board.hands[player] & colour)
        now, soon = _by_missing(weights, missing), _by_missing(weights, missing - count_bits(easy & others))
        later = _by_missing(weights, missing - count_bits(held & others))
        worth = 100 * now + (soon - now) * easy_percent + (later - soon) * min(weights.held_elsewhere_percent, 80)
        best, collector, least = max(worth, best), player if worth > best else collector, min(needed, least)
    shortfall = max(0, least + SAFE_SURPLUS - count_bits((held | state.board.deck) & colour))
    worth = best // 100 + weights.useful_card * count_bits(held & colour)
    return worth - weights.scarce_cards * shortfall * shortfall, collector


@jit
def keep_worth(rules: Rules, weights: Weights, event: int) -> int:
    """Return the worth of holding an event for later."""
    op = rules.events[event].op
    scales_with_amount = op == Op.EXTRA_ACTIONS or op == Op.REMOVE_CUBES
    return weights.keep[op] * (rules.events[event].amount + 0 if scales_with_amount else 1)


@jit_out_of_line
def _add_building_trips(state: State, rules: Rules, weights: Weights, cures: CureSummary) -> None:
    """Add a trip for each card in a hand that could build a station which an objective needs."""
    board, objectives, sites = state.board, unmet_objectives(state, rules), 0
    while objectives:
        objective = rules.objectives[lowest_bit(objectives)]
        objectives &= objectives - 1
        for region in range(rules.region_count * (objective.aim >= Aim.BUILD)):
            if objective.aim == Aim.BUILD or not board.stations & rules.cities_in[region]:
                sites |= rules.cities_in[region] & objective.among & station_sites(state, rules)
    for player in range(rules.player_count):
        cards = board.hands[player] & sites
        cures.worth += weights.last_card * (cards != 0)
        while cards:
            _add_trip(cures, player, NONE, lowest_bit(cards), weights.cure + weights.by_missing[1])
            cards &= cards - 1
        _end_group(cures)


@jit_out_of_line
def weigh_cures(state: State, rules: Rules, weights: Weights, outlook: DeckOutlook, cures: CureSummary) -> None:
    """Fill `cures` with the worth of all hands, and with the trips that would add to it."""
    board, worth, cures.count = state.board, 0, 0
    held = easy = events = crowded = 0
    for player in range(rules.player_count):
        held |= board.hands[player]
        easy |= board.hands[player] * (state.traits[player, Trait.GIVES_ANY_CARD] > 0)
        events |= events_of(state, player)
        excess = max(0, count_bits(board.hands[player]) + rules.draws - hand_limit(state, rules, player))
        worth -= weights.crowded_hand * excess
        crowded |= int(excess > 0) << player
    for disease in range(rules.disease_count):
        if has(board.cured, disease):
            worth += weights.by_missing[0] + weights.cure + rules.cure_cards * weights.useful_card
            worth += weights.spare_card * count_bits(held & rules.cities_of[disease])
        else:
            colour_worth, collector = _colour_worth(state, rules, weights, disease, held, easy)
            worth += colour_worth - weights.crowded_collector * has(crowded, collector)
            _add_meetings(state, rules, weights, cures, collector, disease)
    while events:
        worth += keep_worth(rules, weights, state.event_of[lowest_bit(events)]) * min(100, 4 * outlook.time_left) // 100
        events &= events - 1
    cures.worth = worth
    if rules.is_campaign:
        _add_building_trips(state, rules, weights, cures)
