"""Estimates a position's chance of winning and its margin, and gives the result of a game that is over."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import CERTAIN_WIN, Context
from lichsim.engine.primitives import has
from lichsim.games.pandemic.engine.codes import Ending, Step
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import top
from lichsim.games.pandemic.engine.state import State
from lichsim_policies.learned.memory import below_a_win, score_of
from lichsim_policies.learned.network import run_value_head
from lichsim_policies.pandemic.cures import weigh_cures
from lichsim_policies.pandemic.expert.cards import cards_missing
from lichsim_policies.pandemic.expert.keys import cards_key, cubes_key
from lichsim_policies.pandemic.expert.memory import cache_in, parameters_in, workspace_in
from lichsim_policies.pandemic.expert.observe import observe
from lichsim_policies.pandemic.expert.travel import actions_left
from lichsim_policies.pandemic.outlook import has_drawn, update_outlook
from lichsim_policies.pandemic.pawns import WINNING, worth_of
from lichsim_policies.pandemic.threats import weigh_threats

NARROWEST = CERTAIN_WIN // 2
"""A loss's margin grows to this with the cures and the turns survived. A win's grows from it with what is to spare."""
A_CARD_TO_SPARE = CERTAIN_WIN // 100
MOST_CARDS_TO_SPARE = 30
AN_OUTBREAK_TO_SPARE = CERTAIN_WIN // 50
MOST_OUTBREAKS_TO_SPARE = 8
AN_ACTION_TO_SPARE = 8
A_CUBE = 200
"""Each cube on the board takes this little off a score. Where nothing else matters, treating then beats idling."""
NO_HOPE = CERTAIN_WIN // 2000
"""Below this chance of winning, the network's noise is larger than the gaps between moves."""
_A_CURE = 8
"""Toward a loss's margin, each card that a colour's best hand lacks takes one off this, and so does not curing."""
_MOST_BY_WEIGHTS = CERTAIN_WIN - 200


@jit
def _margin_of_a_win(state: State, rules: Rules) -> int:
    """Return the margin that a win would have, with the player deck and the outbreaks as they stand."""
    cards = min(state.board.piles.cards_left, MOST_CARDS_TO_SPARE)
    outbreaks = min(rules.outbreak_limit - state.board.outbreaks, MOST_OUTBREAKS_TO_SPARE)
    return NARROWEST + A_CARD_TO_SPARE * cards + AN_OUTBREAK_TO_SPARE * outbreaks


@jit_out_of_line
def _margin_of_a_loss(state: State, rules: Rules) -> int:
    progress = 0
    for disease in range(rules.disease_count):
        missing = _A_CURE - 2
        for player in range(rules.player_count):
            missing = min(missing, max(0, cards_missing(state, rules, player, disease)))
        progress += _A_CURE if has(state.board.cured, disease) else _A_CURE - 2 - missing
    drawn = rules.draws * state.board.turn
    survival = NARROWEST * drawn // max(1, drawn + state.board.piles.cards_left)
    return (3 * NARROWEST * progress // (_A_CURE * rules.disease_count) + survival) // 4


@jit_out_of_line
def _by_network(state: State, rules: Rules, context: Context) -> int:
    parameters, cache, board = parameters_in(context.parameters), cache_in(context.scratch), state.board
    estimate, outputs = cache.notes.estimate, cache.notes.activations.outputs
    if board.ending == Ending.OBJECTIVES:
        estimate.win, estimate.margin = CERTAIN_WIN, _margin_of_a_win(state, rules)
        return score_of(estimate.win, estimate.margin) + AN_ACTION_TO_SPARE * board.actions_left
    observe(state, rules, parameters.static, cache)
    run_value_head(parameters.player.network, cache.notes.activations)
    estimate.win, estimate.margin = outputs.win, outputs.margin
    is_out_of_cards = board.piles.cards_left < rules.draws and not has_drawn(state) and actions_left(state) == 0
    if board.ending != Ending.NOT_YET or is_out_of_cards:
        estimate.win, estimate.margin = 0, _margin_of_a_loss(state, rules)
    score = below_a_win(estimate, _margin_of_a_win(state, rules) - A_CARD_TO_SPARE)
    for disease in range(rules.disease_count):
        score -= A_CUBE * (rules.cubes - board.supply[disease])
    return max(0, score)


@jit_out_of_line
def _by_weights(state: State, rules: Rules, context: Context) -> int:
    """Return a position's worth by the named weights, less the cache's base. Its summaries stay in the workspace."""
    weights, cache = parameters_in(context.parameters).static.weights, cache_in(context.scratch)
    summaries, cards, cubes = workspace_in(context.workspace).heuristic, cards_key(state), cubes_key(state)
    if cubes != cache.cubes_key:
        weigh_threats(state, rules, weights, cache.outlook, summaries.threats)
    if cards != cache.cards_key:
        weigh_cures(state, rules, weights, cache.outlook, summaries.cures)
    cache.cards_key, cache.cubes_key = cards, cubes
    return worth_of(state, rules, weights, cache.outlook, summaries.threats, summaries.cures) - cache.base


@jit
def uses_network(context: Context) -> bool:
    """Return whether positions are valued by the network, and not by the named weights."""
    return parameters_in(context.parameters).static.has_network and not cache_in(context.scratch).is_hopeless


@jit
def evaluate(state: State, rules: Rules, context: Context) -> int:
    """Return the score of a position. Only the network's scores are chances, but both kinds run up to CERTAIN_WIN."""
    context.effort += 1
    if uses_network(context):
        return _by_network(state, rules, context)
    worth = _by_weights(state, rules, context)
    if state.board.ending == Ending.OBJECTIVES:
        return _MOST_BY_WEIGHTS + worth + cache_in(context.scratch).base - WINNING + 1
    return max(0, min(CERTAIN_WIN // 2 + worth, _MOST_BY_WEIGHTS))


@jit
def end_looking(context: Context) -> None:
    """Go back to the network after a decision, if there is one."""
    cache = cache_in(context.scratch)
    if cache.is_hopeless:
        cache.is_hopeless, cache.cards_key, cache.cubes_key = False, 0, 0


@jit
def begin_looking(state: State, rules: Rules, context: Context) -> None:
    """Prepare for a real position. Call this before evaluating it, or any position that follows from it."""
    static, cache = parameters_in(context.parameters).static, cache_in(context.scratch)
    update_outlook(state, rules, static.weights, cache.outlook)
    if static.has_network and top(state).step == Step.ACTIONS:
        _by_network(state, rules, context)
        cache.is_hopeless = cache.notes.estimate.win < NO_HOPE
    if not uses_network(context):
        cache.base = cache.cards_key = cache.cubes_key = 0
        cache.base = _by_weights(state, rules, context)
