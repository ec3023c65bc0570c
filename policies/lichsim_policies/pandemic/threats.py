"""Values the cubes and the stations of a position."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.games.pandemic.engine.codes import Aim
from lichsim.games.pandemic.engine.objectives import open_objectives, progress_toward
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.state import State
from lichsim_policies.pandemic.records import MAX_TARGETS, DeckOutlook, ThreatSummary
from lichsim_policies.pandemic.weights import Weights

FEW_CUBES_LEFT = 9
"""Cubes cost extra once a disease has fewer than this many in the supply."""
NEARLY_GONE = 6
"""A cured disease with fewer cubes than this on the board is worth eradicating."""


@jit
def city_cost(state: State, rules: Rules, weights: Weights, outlook: DeckOutlook, disease: int, city: int) -> int:
    """Return the cost of leaving a city full, or nearly full, of a disease. Full neighbours add to it."""
    board, around = state.board, rules.neighbours[city]
    threat = outlook.threat[city] if rules.disease[city] == disease else outlook.foreign_threat
    full = 100 + weights.chain_percent * count_bits(around & board.full[disease])
    full += weights.crowd_percent * count_bits(around & board.stacked[disease])
    return threat * (full if has(board.full[disease], city) else weights.nearly_full_percent + 0) // 100


@jit
def _add_target(threats: ThreatSummary, city: int, cost: int) -> None:
    """Add a city that is worth treating. When the list is full, its last city is overwritten."""
    target = threats.targets[min(threats.count, MAX_TARGETS - 1)]
    target.city, target.cost = city, cost
    threats.count = min(threats.count + 1, MAX_TARGETS)


@jit
def unmet_objectives(state: State, rules: Rules) -> int:
    """Return the objectives of this game that are not met yet."""
    return open_objectives(state, rules) & ~state.board.objectives_met


@jit_out_of_line
def _weigh_objectives(state: State, rules: Rules, weights: Weights, threats: ThreatSummary) -> None:
    """Add the progress toward objectives that build or eradicate. Each step counts about as much as a cure."""
    board, objectives, step = state.board, open_objectives(state, rules), weights.cure + weights.by_missing[0]
    while objectives:
        objective, is_met = rules.objectives[lowest_bit(objectives)], board.objectives_met & objectives & -objectives
        objectives &= objectives - 1
        if objective.aim != Aim.CURE:
            threats.worth += step * (objective.count if is_met else progress_toward(state, rules, objective))
        if objective.aim == Aim.ERADICATE and not is_met:
            target = fewest = 0
            for disease in range(rules.disease_count):
                cubes = rules.cubes - board.supply[disease] + NEARLY_GONE * (not has(board.cured, disease))
                if has(objective.among & ~board.eradicated, disease) and (fewest == 0 or cubes < fewest):
                    target, fewest = disease, cubes
            cities, per_cube = board.infected[target], step // (2 * NEARLY_GONE)
            threats.worth -= min(fewest, 4 * NEARLY_GONE) * per_cube
            while cities:
                _add_target(threats, lowest_bit(cities), per_cube * board.cubes[target, lowest_bit(cities)])
                cities &= cities - 1


@jit_out_of_line
def weigh_threats(state: State, rules: Rules, weights: Weights, outlook: DeckOutlook, threats: ThreatSummary) -> None:
    """Fill `threats` with the worth of the cubes and stations, and with the cities that are worth treating."""
    board, cost, threats.count = state.board, 0, 0
    for disease in range(rules.disease_count):
        placed, own_colour = rules.cubes - board.supply[disease], board.infected[disease] & rules.cities_of[disease]
        shortage = max(0, FEW_CUBES_LEFT - board.supply[disease])
        per_cube = weights.cube + weights.scarce_cube * shortage // 4
        cost += weights.cube * placed + weights.scarce_cube * shortage * shortage // 8
        cost += weights.likely_cube * count_bits(own_colour & outlook.likely)
        cost += weights.unseen_cube * count_bits(own_colour & outlook.unseen)
        gain = weights.mopping_up * max(0, NEARLY_GONE - placed) * has(board.cured, disease)
        gain += weights.eradication * has(board.eradicated, disease)
        cost -= gain * _eradication_percent(rules, outlook) // 100
        cities = board.stacked[disease] | board.full[disease]
        while cities:
            city = lowest_bit(cities)
            cities &= cities - 1
            danger = city_cost(state, rules, weights, outlook, disease, city)
            cost += danger
            _add_target(threats, city, danger + per_cube)
    steps = 0
    for city in range(rules.city_count):
        steps += min(board.to_station[city], 12)
    threats.worth = -cost - weights.coverage * steps * outlook.time_left // 1000
    if rules.is_campaign:
        _weigh_objectives(state, rules, weights, threats)


@jit
def _eradication_percent(rules: Rules, outlook: DeckOutlook) -> int:
    """Return the percentage of an eradication's worth that counts now.

    It fades as a plain game runs out. In a campaign it does not, because even a late eradication allows a mutation.
    """
    return 100 if rules.is_campaign else outlook.time_left + 0
