"""The state machine, which hands each step and action to its rule, and the `Engine` that the play loop calls."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.interface import Engine
from lichsim.engine.primitives import has
from lichsim.games.pandemic.engine import actions, campaign, cards, choices, events, infections, setup, travel, turn
from lichsim.games.pandemic.engine.codes import Kind, Step
from lichsim.games.pandemic.engine.infection_deck import intensify
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import Legal, offer_pass, pop, top
from lichsim.games.pandemic.engine.state import Action, Chance, Frame, State, Tally


@jit
def awaits_decision(state: State, rules: Rules, frame: Frame) -> bool:
    """Return whether a step needs a player's answer before the game can go on."""
    step = frame.step
    if step > Step.START_CITY:
        return False
    if step == Step.ACTIONS:
        return state.board.actions_left > 0 or events.may_have_free_plays(state, rules)
    if step == Step.EVENT_WINDOW:
        return events.may_have_free_plays(state, rules)
    return choices.is_open(state, rules, frame)


@jit
def run_step(state: State, rules: Rules, chance: Chance, frame: Frame) -> None:
    """Run a step that needs no answer. A decision with nothing left to choose is dropped."""
    step = frame.step
    if step == Step.INFECT:
        turn.continue_infections(state, rules, chance)
    elif step == Step.BEGIN_TURN:
        turn.begin_turn(state, rules, chance)
    elif step == Step.ACTIONS or step == Step.DRAW:
        turn.draw_cards(state, rules, chance)
    elif step == Step.BEGIN_INFECTIONS:
        turn.begin_infections(state, rules, chance)
    elif step == Step.NEW_GAME:
        setup.lay_out_board(state, rules, chance)
    elif step == Step.DEAL:
        setup.deal(state, rules, chance)
    elif step == Step.GAME_OVER:
        campaign.close_game(state, rules, chance)
    else:
        pop(state)
        if step == Step.EPIDEMIC:
            infections.epidemic(state, rules, chance)
        elif step == Step.INTENSIFY:
            intensify(state, chance)


@jit_out_of_line
def run_to_decision(state: State, rules: Rules, chance: Chance) -> None:
    """Run steps until a player must decide or the campaign is over."""
    while state.outcome == Outcome.PLAYING:
        frame = top(state)
        if awaits_decision(state, rules, frame):
            state.seat = frame.player
            return
        run_step(state, rules, chance, frame)


@jit
def list_actions(state: State, rules: Rules, legal: Legal) -> int:
    """Write the legal actions into `legal`, and return their number."""
    frame = top(state)
    if frame.step > Step.EVENT_WINDOW:
        return choices.list_choices(state, rules, legal, frame)
    count, moment = offer_pass(legal), events.ANY_TIME
    if frame.step == Step.EVENT_WINDOW:
        moment = frame.item + 0
    elif state.board.actions_left:
        count = actions.offer_actions(state, rules, legal, count)
    return events.offer_free_plays(state, rules, legal, count, moment)


@jit
def answer(state: State, rules: Rules, chance: Chance, action: Action) -> None:
    """Apply an action without running the steps that follow it.

    No card is drawn, except by an event that reveals infection cards, so a policy can use this to look ahead.
    """
    frame, kind = top(state), action.kind
    chance.tally.actions[kind] += 1
    if kind == Kind.PASS:
        if frame.step == Step.ACTIONS:
            frame.step = Step.DRAW
        else:
            pop(state)
    elif kind <= Kind.STATION_FLIGHT:
        travel.travel(state, rules, chance, action)
    elif kind == Kind.CURE:
        state.board.actions_left -= not has(state.campaign.free_cures, action.item)
        cards.cure(state, rules, chance, action.pawn, action.item)
    elif kind <= Kind.STORE_EVENT:
        actions.act(state, rules, chance, action)
    elif kind == Kind.PLAY_EVENT:
        events.play_event(state, rules, chance, action.pawn, action.item)
    else:
        choices.answer_choice(state, rules, chance, frame, action)


@jit
def set_up(state: State, rules: Rules, chance: Chance, key: int) -> None:
    """Start a game or a campaign with the random numbers of `key`, and run to its first decision."""
    setup.seat_players(state, rules, chance, key)
    run_to_decision(state, rules, chance)


@jit
def apply(state: State, rules: Rules, chance: Chance, action: Action) -> None:
    """Apply an action, and run to the next decision."""
    answer(state, rules, chance, action)
    if top(state).step == Step.ACTIONS and state.board.actions_left > 0:
        state.seat = state.board.current  # Most actions lead straight to the next, which needs no call.
    else:
        run_to_decision(state, rules, chance)


@jit
def finish(state: State, rules: Rules, chance: Chance) -> None:
    """Tally the game in progress if play was stopped at the limit on steps."""
    # Between two games of a campaign, the board still holds the last one, which has been tallied already.
    if state.outcome == Outcome.CAPPED and state.stack[0].step != Step.NEW_GAME:
        campaign.tally_game(state, rules, chance)


ENGINE = Engine(
    rules=Rules,
    state=State,
    chance=Chance,
    tally=Tally,
    action=Action,
    max_steps=200_000,
    set_up=set_up,
    list_actions=list_actions,
    apply=apply,
    finish=finish,
    sample_chance=setup.sample_chance,
)
