"""Runs the steps of a turn around the actions. The frame at the bottom of the stack walks through them."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.decks import FIRST_SPECIAL
from lichsim.engine.log import note
from lichsim.engine.records import NONE
from lichsim.engine.rng import seek_turn
from lichsim.games.lich_king.engine.abilities import fire
from lichsim.games.lich_king.engine.board import raise_despair
from lichsim.games.lich_king.engine.cards import add_cards
from lichsim.games.lich_king.engine.codes import (
    ALL,
    MAX_CARDS_AT_ONCE,
    MAX_TURNS,
    Cause,
    Event,
    Special,
    Stat,
    Step,
    Trigger,
)
from lichsim.games.lich_king.engine.rewards import is_over_hand_limit, open_window
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.scourge import reveal_scourge_card
from lichsim.games.lich_king.engine.seen_cards import draw_hero_card, hero_cards_left
from lichsim.games.lich_king.engine.stack import push, top
from lichsim.games.lich_king.engine.standing import end_lasting_between_turns, standing_here
from lichsim.games.lich_king.engine.state import Chance, State


@jit
def _turn_total(state: State, rules: Rules, base: int, stat: int) -> int:
    """Return `base` plus the standing effects on one stat of the current hero's turn."""
    return max(0, min(base + standing_here(state, rules, stat, state.current), ALL))


@jit
def scourge_rate(state: State, rules: Rules) -> int:
    """Return how many Scourge cards a whole spawning step of this turn reveals."""
    return _turn_total(state, rules, rules.scourge_rates[state.rises], Stat.ADD_SCOURGE_CARDS)


@jit
def begin_turn(state: State, rules: Rules, chance: Chance) -> None:
    """Start the current hero's turn. The random streams move to this turn, so earlier choices do not shift its luck."""
    state.turn += 1
    for stream in (
        chance.dice,
        chance.scourge,
        chance.scourge_bottom,
        chance.special_cards,
        chance.hero_cards,
    ):
        seek_turn(stream, state.turn)
    hero = state.current
    if state.lasting_slots:
        end_lasting_between_turns(state, rules)
    state.acting = True
    state.has_stopped = state.has_fallen = False
    actions = _turn_total(state, rules, rules.actions, Stat.ADD_ACTIONS)
    state.actions_left = min(actions + state.saved_actions[hero], ALL)
    state.saved_actions[hero] = 0
    is_mid_round = rules.once_a_round != 0 and (state.turn - 1) % rules.hero_count != 0
    state.spent &= rules.once_a_game | (rules.once_a_round if is_mid_round else 0)
    state.skip_spawning = False
    state.skip_abominations = False
    note(chance.log, Event.TURN, hero, state.position[hero], state.turn)
    frame = top(state)
    frame.step = Step.ACTIONS
    frame.owner = hero
    fire(state, rules, Trigger.TURN_START, hero, state.position[hero], 0)


@jit
def end_action_step(state: State, rules: Rules) -> None:
    """End the action step, with a chance to play rewards before the hero draw."""
    top(state).step = Step.DRAW
    open_window(state, rules, Trigger.ANY_TIME)
    if not state.has_stopped:
        state.has_stopped = True
        fire(state, rules, Trigger.AFTER_ACTION_STEP, state.current, state.position[state.current], 0)


@jit
def can_act_again(state: State) -> bool:
    """Return whether extra actions could still be taken this turn: the hero has neither drawn nor fallen."""
    is_before_draw = state.stack[0].step == Step.ACTIONS or state.stack[0].step == Step.DRAW
    return is_before_draw and not state.has_fallen and state.health[state.current] > 0


@jit
def grant_actions(state: State, chance: Chance, actions: int) -> None:
    """Give the current hero more actions. They reopen the action step, or else wait for that hero's next turn."""
    hero, is_in_time = state.current, can_act_again(state)
    if is_in_time:
        # A hero who has passed gave up the actions that were left.
        state.actions_left = min(state.actions_left * int(state.acting) + actions, ALL)
        state.acting = True
        state.stack[0].step = Step.ACTIONS
    else:
        state.saved_actions[hero] = min(state.saved_actions[hero] + actions, ALL)
    note(chance.log, Event.EXTRA_ACTIONS, hero, actions, int(is_in_time))


@jit_out_of_line
def scourge_cards_to_come(state: State, rules: Rules) -> int:
    """Return how many more Scourge cards the spawning step of this turn will reveal."""
    step = state.stack[0].step
    if state.skip_spawning or step == Step.ABOMINATION_STEP or step == Step.END_TURN:
        return 0
    cards = scourge_rate(state, rules)
    if step == Step.SPAWN_STEP:
        is_one_waiting = state.depth > 1 and state.stack[1].step == Step.SCOURGE_CARD
        cards += int(is_one_waiting) - state.stack[0].amount
    return max(0, cards)


@jit
def draw_step(state: State, rules: Rules, chance: Chance) -> None:
    """Draw the turn's hero cards, and go on to the spawning step. The deck is the clock, so one is always drawn."""
    frame = top(state)
    frame.step = Step.SPAWN_STEP
    frame.amount = 0
    draw_hero_cards(
        state, rules, chance, state.current, max(1, _turn_total(state, rules, rules.hero_draws, Stat.ADD_HERO_DRAWS))
    )


@jit
def draw_hero_cards(state: State, rules: Rules, chance: Chance, hero: int, cards: int) -> None:
    """Draw hero cards together, and put what follows on the stack.

    The hand limit comes first, then each The Scourge Rises, and then each Stronghold.
    """
    rises = 0
    for _ in range(min(cards, MAX_CARDS_AT_ONCE)):
        if hero_cards_left(state) == 0:
            raise_despair(state, rules, chance, Cause.EMPTY_DECK, 1)
            continue
        card = draw_hero_card(state, chance)
        note(chance.log, Event.DRAW, hero, card, 0)
        if card == FIRST_SPECIAL + Special.SCOURGE_RISES:
            rises += 1
        elif card == FIRST_SPECIAL + Special.STRONGHOLD:
            push(state, Step.STRONGHOLD, hero, NONE, 0)
        else:
            add_cards(state, rules, hero, card, 1)
    for later in range(rises):
        if later:
            open_window(state, rules, Trigger.ANY_TIME)
        push(state, Step.RISE, hero, NONE, 0)
    if is_over_hand_limit(state, rules, hero):
        push(state, Step.HAND_LIMIT, hero, NONE, 0)


@jit
def continue_spawning(state: State, rules: Rules, chance: Chance) -> None:
    """Reveal Scourge cards until something else has to resolve, or the step is over.

    The frame's amount counts the cards revealed. Rewards can be played before each card, and before the abominations.
    """
    frame = top(state)
    rate = 0 if state.skip_spawning else scourge_rate(state, rules)
    while frame.amount < rate:
        frame.amount += 1
        if state.rewards_in_hand:
            push(state, Step.SCOURGE_CARD, state.current, NONE, 0)
            open_window(state, rules, Trigger.ANY_TIME)
        else:
            reveal_scourge_card(state, rules, chance)
        if state.depth > 1 or state.outcome != Outcome.PLAYING:
            return
    frame.step = Step.ABOMINATION_STEP
    open_window(state, rules, Trigger.ANY_TIME)


@jit
def end_turn(state: State, chance: Chance) -> None:
    """Pass the turn to the next hero, or cap a game that has reached the most turns."""
    chance.tally.despair_by_turn[state.turn - 1] = state.despair
    note(chance.log, Event.TURN_OVER, state.despair, 0, 0)
    state.current = state.next_hero[state.current]
    top(state).step = Step.BEGIN_TURN
    if state.turn == MAX_TURNS:
        state.outcome = Outcome.CAPPED
