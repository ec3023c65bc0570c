"""The objectives that win a game, and how a game is ended."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.primitives import count_bits, lowest_bit
from lichsim.games.pandemic.engine.codes import Aim, Ending, Event, Step
from lichsim.games.pandemic.engine.rules import ObjectiveRow, Rules
from lichsim.games.pandemic.engine.state import Chance, State


@jit
def end_game(state: State, ending: int) -> None:
    """End the game and drop every waiting step. If the game has ended already, its first ending stands."""
    if state.board.ending == Ending.NOT_YET:
        state.board.ending = ending
        state.depth = 1
        state.stack[0].step = Step.GAME_OVER


@jit
def open_objectives(state: State, rules: Rules) -> int:
    """Return this month's objectives, met or not, except those that an earlier month has retired."""
    return rules.months[state.campaign.month].objectives & ~state.campaign.objectives_retired


@jit
def progress_toward(state: State, rules: Rules, objective: ObjectiveRow) -> int:
    """Return how many diseases, stations or regions count toward an objective now."""
    board = state.board
    if objective.aim == Aim.BUILD_IN_REGIONS:
        regions = 0
        for region in range(rules.region_count):
            regions += board.stations & objective.among & rules.cities_in[region] != 0
        return regions
    if objective.aim == Aim.BUILD:
        return count_bits(board.stations & objective.among)
    return count_bits((board.cured if objective.aim == Aim.CURE else board.eradicated) & objective.among)


@jit_out_of_line
def check_objectives(state: State, rules: Rules, chance: Chance) -> None:
    """Mark the objectives that are now met, and win the game if they are enough.

    An objective that has been met stays met for the rest of the game.
    """
    board, objectives = state.board, open_objectives(state, rules)
    unmet = objectives & ~board.objectives_met
    while unmet:
        number = lowest_bit(unmet)
        unmet &= unmet - 1
        if progress_toward(state, rules, rules.objectives[number]) >= rules.objectives[number].count:
            board.objectives_met |= 1 << number
            note(chance.log, Event.OBJECTIVE, number, 0, 0)
    required = min(rules.months[state.campaign.month].required, count_bits(objectives))
    if count_bits(board.objectives_met) >= required and not objectives & rules.mandatory & ~board.objectives_met:
        end_game(state, Ending.OBJECTIVES)
