"""Scores actions when the player has priority outside their own action phase, or with links on the chain.

Such a moment is a *window*. It allows answers on the chain, combat tricks, strikes, and spending spare resources.
"""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import Kind, Mark, Stage, Verb, Zone
from lichsim.games.wow_tcg.engine.combat import combat_atk
from lichsim.games.wow_tcg.engine.costs import strike_cost
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.state import Action, Legal, State, is_marked
from lichsim_policies.wow_tcg.appraisal import Appraisal, appraisal_in, appraise
from lichsim_policies.wow_tcg.fights import NEVER, blow
from lichsim_policies.wow_tcg.plays import play_gain


def _mask(*verbs: Verb) -> int:
    return sum(1 << verb for verb in verbs)


_ENTERS = 1 << len(Verb)
"""This extra bit in a mask of verbs stands for playing a protector."""
_RESCUES = _mask(Verb.HEAL, Verb.SHIELD, Verb.PREVENT_TAKEN, Verb.TO_HAND, Verb.DESTROY, Verb.EXILE, Verb.ATTACH)
_STOPS = _ENTERS | _mask(Verb.DAMAGE, Verb.DESTROY, Verb.EXHAUST, Verb.TO_HAND, Verb.GRANT, Verb.READY, Verb.CONTROL)
_STOPS |= _mask(Verb.EXILE, Verb.HAND_OVER)
_TRICKS = _RESCUES | _mask(Verb.BUFF, Verb.DAMAGE, Verb.LEAVE_COMBAT, Verb.ADD_TAKEN)
_TRICKS |= _mask(Verb.ADD_DEALT, Verb.MULTIPLY_DEALT, Verb.PREVENT_DEALT)
_AT_THE_START = _mask(Verb.GRANT, Verb.TOLL, Verb.GOAD)
_HARMS = _mask(Verb.DAMAGE, Verb.DESTROY, Verb.EXILE)


@jit
def _timely_verbs(state: State, rules: Rules) -> int:
    """Return a mask of the verbs that could help in this window, so that most windows are passed cheaply."""
    friends = rules.friends[state.seat]
    if state.chain_length:
        top = state.chain[state.chain_length - 1]
        if has(friends, top.seat) or top.power == NONE:
            return 0
        return top.is_card << Verb.INTERRUPT | (_RESCUES | 1 << Verb.GRANT) * (
            rules.powers[top.power].verbs & _HARMS != 0
        )
    if state.stage == Stage.DEFENSE:
        return _TRICKS
    if has(friends, state.turn_seat):
        return (state.stage == Stage.END) << Verb.ADD_HAND_LIMIT
    if state.stage == Stage.END:
        return -1
    return _STOPS if state.stage == Stage.PROPOSAL else _AT_THE_START * (state.stage == Stage.START)


@jit
def _is_timely(state: State, rules: Rules, action: Action, verbs: int) -> bool:
    """Return whether an action is worth weighing, given the mask of timely verbs."""
    if action.power == NONE:
        return action.kind == Kind.STRIKE and state.chain_length == 0
    power = rules.powers[action.power]
    protects = action.kind == Kind.PLAY and has(rules.cards[action.item].marks, Mark.PROTECTOR)
    if verbs == -1 or _ENTERS * protects & verbs:
        return True
    for row in range(power.first, power.end if power.verbs & verbs else 0):
        effect = rules.effects[row]
        if has(verbs, effect.verb) and effect.on != NONE and rules.selectors[effect.on].zone >= Zone.PLAY:
            return True
    return False


@jit
def _is_called_for(state: State, rules: Rules, appraisal: Appraisal, action: Action) -> bool:
    """Return whether to weigh an action. A link is answered only to interrupt it, or to save a friendly piece."""
    interrupts = has(rules.powers[action.power].verbs, Verb.INTERRUPT)
    return state.chain_length == 0 or interrupts or appraisal.doomed & appraisal.friends != 0


@jit
def _strike_gain(state: State, rules: Rules, appraisal: Appraisal, weapon: int) -> int:
    """Return the score of striking with a weapon in the current combat."""
    seat = appraisal.seat
    other = state.defender + 0 if seat == state.attacker else state.attacker + 0
    is_hit = has(state.marks[Mark.ATTACKING] | state.marks[Mark.DEFENDING], other)
    if not is_hit or (other == state.attacker and is_marked(state, Mark.LONG_RANGE, other)):
        return -1
    atk = combat_atk(state, rules, seat)
    before = blow(state, rules, appraisal, seat, other, atk)
    after = blow(state, rules, appraisal, seat, other, atk + state.pieces[weapon].atk)
    # The gain is halved, so that a play which improves the weapon comes before the strike.
    return (after - before + 1) // 2 - strike_cost(state, rules, seat, weapon, False) * (after == before)


@jit_out_of_line
def score_window(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> None:
    """Score the legal actions in a window. Passing scores 0."""
    verbs, appraisal, is_appraised = _timely_verbs(state, rules), appraisal_in(context.workspace), False
    for index in range(count):
        action = legal[index]
        context.scores[index] = NEVER * (action.kind != Kind.PASS)
        if not _is_timely(state, rules, action, verbs):
            continue
        if not is_appraised:
            appraise(state, rules, context)
            is_appraised = True
        if action.kind == Kind.STRIKE:
            context.scores[index] = _strike_gain(state, rules, appraisal, action.item)
        elif _is_called_for(state, rules, appraisal, action):
            gain = play_gain(state, rules, appraisal, action)[0]
            context.scores[index] = gain if gain > -appraisal.weights.card else NEVER
