"""What the cubes and stations of a position are worth."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.games.pandemic.engine.codes import Aim
from lichsim.games.pandemic.engine.objectives import open_objectives, progress_toward
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.state import State
from lichsim_policies.pandemic.memory import MAX_SPOTS, Outlook, Threats
from lichsim_policies.pandemic.weights import Weights

FEW_CUBES_LEFT = 9
NEARLY_GONE = 6


@jit
def city_cost(state: State, rules: Rules, weights: Weights, outlook: Outlook, disease: int, city: int) -> int:
    """Of a city that is full, or nearly."""
    board, around = state.board, rules.neighbours[city]
    threat = outlook.threat[city] if rules.disease[city] == disease else outlook.foreign_threat
    full = 100 + weights.chain_percent * count_bits(around & board.full[disease])
    full += weights.crowd_percent * count_bits(around & board.stacked[disease])
    return threat * (full if has(board.full[disease], city) else weights.nearly_full_percent + 0) // 100


@jit
def _add_spot(threats: Threats, city: int, cost: int) -> None:
    spot = threats.spots[min(threats.count, MAX_SPOTS - 1)]
    spot.city, spot.cost = city, cost
    threats.count = min(threats.count + 1, MAX_SPOTS)


@jit
def unmet_objectives(state: State, rules: Rules) -> int:
    return open_objectives(state, rules) & ~state.board.objectives_met


@jit_out_of_line
def _weigh_objectives(state: State, rules: Rules, weights: Weights, threats: Threats) -> None:
    """Building and eradicating. A step toward either counts about as much as a cure."""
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
            cities, each = board.infected[target], step // (2 * NEARLY_GONE)
            threats.worth -= min(fewest, 4 * NEARLY_GONE) * each
            while cities:
                _add_spot(threats, lowest_bit(cities), each * board.cubes[target, lowest_bit(cities)])
                cities &= cities - 1


@jit_out_of_line
def weigh_threats(state: State, rules: Rules, weights: Weights, outlook: Outlook, threats: Threats) -> None:
    board, cost, threats.count = state.board, 0, 0
    for disease in range(rules.disease_count):
        placed, own = rules.cubes - board.supply[disease], board.infected[disease] & rules.cities_of[disease]
        shortage = max(0, FEW_CUBES_LEFT - board.supply[disease])
        each = weights.cube + weights.scarce_cube * shortage // 4
        cost += weights.cube * placed + weights.scarce_cube * shortage * shortage // 8
        cost += weights.likely_cube * count_bits(own & outlook.likely)
        cost += weights.unseen_cube * count_bits(own & outlook.unseen)
        gain = weights.mopping_up * max(0, NEARLY_GONE - placed) * has(board.cured, disease)
        cost -= (gain + weights.eradication * has(board.eradicated, disease)) * _lasting(rules, outlook) // 100
        cities = board.stacked[disease] | board.full[disease]
        while cities:
            city = lowest_bit(cities)
            cities &= cities - 1
            own = city_cost(state, rules, weights, outlook, disease, city)
            cost += own
            _add_spot(threats, city, own + each)
    steps = 0
    for city in range(rules.city_count):
        steps += min(board.to_station[city], 12)
    threats.worth = -cost - weights.coverage * steps * outlook.time_left // 1000
    if rules.is_campaign:
        _weigh_objectives(state, rules, weights, threats)


@jit
def _lasting(rules: Rules, outlook: Outlook) -> int:
    """In a campaign, a disease that is eradicated late can still mutate."""
    return 100 if rules.is_campaign else outlook.time_left + 0
