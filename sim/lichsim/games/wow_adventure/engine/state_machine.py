"""The engine's entry points, and the loop that runs from one question to the next."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.interface import Engine
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.engine import abilities, combat, effects, quests, turn
from lichsim.games.wow_adventure.engine.answers import answer
from lichsim.games.wow_adventure.engine.cards import discard_card
from lichsim.games.wow_adventure.engine.challenges import draw_challenge
from lichsim.games.wow_adventure.engine.characters import check_health, defeat
from lichsim.games.wow_adventure.engine.codes import MAX_TURNS, SPAN, Step, When
from lichsim.games.wow_adventure.engine.exploration import explore
from lichsim.games.wow_adventure.engine.hidden import determinize
from lichsim.games.wow_adventure.engine.legal import list_actions
from lichsim.games.wow_adventure.engine.powers import refresh_powers, trigger_powers
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import Action, Chance, State, Tally, has_room, is_decided, push

_MOST_STEPS_UNASKED = 10_000
"""Homebrew cards can set each other off for ever, so a game is capped after this many steps with no question."""


@jit
def _run_frame(state: State, rules: Rules, chance: Chance) -> None:
    """Take the top frame off the stack, and carry out its step."""
    state.depth -= 1
    frame = state.stack[state.depth]
    step, seat, doer = frame.step + 0, frame.seat + 0, frame.doer + 0
    first, second, third = frame.first + 0, frame.second + 0, frame.third + 0
    if step == Step.EFFECTS:
        effects.next_effect(state, rules, seat, doer, first, second, third)
    elif step == Step.EFFECT:
        effects.do_effect(state, rules, chance, seat, doer, first, third)
    elif step == Step.BLOWS:
        combat.exchange_blows(state, rules, chance, first != 0)
    elif step == Step.TRIGGERS:
        if not is_decided(state):
            trigger_powers(state, rules, chance, seat, When.ROLL)
    elif step == Step.ROLL_DICE:
        combat.roll_dice(state, chance)
    elif step == Step.BEGIN_COMBAT:
        combat.begin_combat(state, rules, chance, seat, first, second)
    elif step == Step.END_COMBAT:
        combat.end_combat(state, rules, chance)
    elif step == Step.EXPLORE:
        explore(state, chance, seat, first)
    elif step == Step.DRAW_CHALLENGE:
        draw_challenge(state, rules, chance, seat, first)
    elif step == Step.RESOLVE:
        abilities.resolve(state, rules, seat, first)
    elif step == Step.FINISH:
        abilities.finish_ability(state, seat, first)
    elif step == Step.DRAW_QUEST:
        quests.draw_quest(state, rules, chance, seat)
    elif step == Step.DEFEAT:
        defeat(state, chance, seat)
    elif step == Step.HAND_LIMIT:
        if count_bits(state.players[seat].hand) > rules.hand_limit:
            push(state, Step.HAND_LIMIT, seat, NONE)
            push(state, Step.DISCARD, seat, NONE)
    elif has(state.decks[first // SPAN].loose, first % SPAN):
        # The step is CLEAR_AWAY: a special event is discarded, unless its powers have put it somewhere.
        discard_card(state, rules, first)


@jit_out_of_line
def run_to_next_question(state: State, rules: Rules, chance: Chance) -> None:
    """Run until a player must answer a question, or the game ends.

    Victory is checked only when all that is under way is done, so that two characters can reach it together.
    """
    steps = 0
    while state.outcome == Outcome.PLAYING and has_room(state, steps, _MOST_STEPS_UNASKED):
        steps += 1
        if state.stale:
            seat = lowest_bit(state.stale)
            state.stale &= state.stale - 1
            if seat < rules.players:
                refresh_powers(state, rules, seat)
                check_health(state, rules, chance, seat, NONE)
        elif state.has_scored and (state.depth == 0 or state.stack[state.depth - 1].step == Step.MOVEMENT):
            quests.look_for_a_winner(state, rules, chance)
        elif state.depth == 0:
            turn.next_phase(state, rules, chance)
        elif state.stack[state.depth - 1].step >= Step.EFFECTS:
            _run_frame(state, rules, chance)
        else:
            state.seat = state.stack[state.depth - 1].seat
            return


@jit
def apply(state: State, rules: Rules, chance: Chance, action: Action) -> None:
    """Take an action, and run on to the next question."""
    answer(state, rules, chance, action)
    run_to_next_question(state, rules, chance)


@jit
def set_up(state: State, rules: Rules, chance: Chance, key: int) -> None:
    """Start the game that `key` identifies, and run to its first question."""
    turn.lay_out(state, rules, chance, key)
    run_to_next_question(state, rules, chance)


@jit
def finish(state: State, rules: Rules, chance: Chance) -> None:
    """Complete the tally of a game that has ended."""
    chance.tally.valor, chance.tally.level = state.players[0].valor, state.players[0].level
    if state.turn:
        turn.record_turn(state, rules, chance)


@jit
def sample_chance(state: State, rules: Rules, chance: Chance, key: int) -> None:
    """Give a look-ahead its own random streams and a clean tally."""
    chance.tally.winner, chance.tally.defeats, chance.tally.duels = NONE, 0, 0
    turn.open_streams(chance, key)


ENGINE = Engine(
    rules=Rules,
    state=State,
    chance=Chance,
    tally=Tally,
    action=Action,
    max_steps=100 * MAX_TURNS,
    set_up=set_up,
    list_actions=list_actions,
    apply=apply,
    finish=finish,
    sample_chance=sample_chance,
    determinize=determinize,
)
