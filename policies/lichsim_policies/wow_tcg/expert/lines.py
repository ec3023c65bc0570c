"""Plays a line: one move of the expert's, and then the heuristic's for both players until the next turn starts."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import copy_record
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import Ask, Kind, Stage
from lichsim.games.wow_tcg.engine.legal import is_own_action_phase, list_actions
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.state import Action, Legal, State
from lichsim.games.wow_tcg.engine.state_machine import apply, pass_priority, sample_chance
from lichsim_policies.learned.memory import score_of
from lichsim_policies.wow_tcg.appraisal import memory_in
from lichsim_policies.wow_tcg.choose import choose_by_worth
from lichsim_policies.wow_tcg.expert.observe import margin_at_the_end, score_for
from lichsim_policies.wow_tcg.judge import result_of

_LONGEST_LINE = 600


@jit
def is_judged(state: State, rules: Rules) -> bool:
    """Return whether a turn has just started, and its player has yet to draw. The value head learns such positions."""
    is_quiet = state.asking == Ask.PRIORITY and state.chain_length == 0 and state.passes == 0
    return is_quiet and state.stage == Stage.START


@jit
def _without_cards_from_hand(legal: Legal, count: int) -> int:
    kept = 0
    for index in range(count):
        if legal[index].kind != Kind.PLAY:
            copy_record(legal[kept], legal[index])
            kept += 1
    return kept


@jit
def _play_on(line: State, rules: Rules, context: Context, seat: int) -> None:
    """Take one action in a line that `seat` imagines.

    Nobody responds, except in combat, and out of turn the rival plays no card. Its hand is only a guess, so responses
    would cost time and add mostly noise.
    """
    legal = context.spares[0].legal
    if line.asking == Ask.PRIORITY and line.stage != Stage.DEFENSE and not is_own_action_phase(line):
        pass_priority(line, rules, context.chance)
        return
    count = list_actions(line, rules, legal)
    count = count if line.seat == seat or line.seat == line.turn_seat else _without_cards_from_hand(legal, count)
    apply(line, rules, context.chance, legal[choose_by_worth(line, rules, legal, count, context) if count > 1 else 0])


@jit_out_of_line
def line_score(state: State, rules: Rules, context: Context, action: Action, key: int, may_place: bool) -> int:
    """Return what an action's line is worth to the player to move. Lines with one key draw the same cards."""
    line, memory, seat = context.spares[0].state, memory_in(context.scratch), state.seat + 0
    actions, prey = memory.actions[seat] + 0, memory.prey[seat] + 0
    copy_record(line, state)
    line.placed = line.placed if may_place else rules.resources_a_turn
    sample_chance(line, rules, context.chance, key)
    apply(line, rules, context.chance, action)
    for _ in range(_LONGEST_LINE):
        if result_of(line, rules, state, seat) != NONE or (line.turn != state.turn and is_judged(line, rules)):
            break
        _play_on(line, rules, context, seat)
        context.effort += 1
    memory.turn[seat], memory.actions[seat], memory.prey[seat], memory.turn[1 - seat] = state.turn, actions, prey, NONE
    result = result_of(line, rules, state, seat)
    if result == NONE:
        return score_for(line, rules, context, seat)
    # The next game of a match has been set up by now, so the heroes' health says nothing of this one.
    return result if line.games_over else score_of(result, margin_at_the_end(line, seat))
