"""The engine's entry points, which take an action and then run on to the next question."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.interface import Engine
from lichsim.engine.log import note
from lichsim.engine.primitives import count_bits, has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine import chain, combat, piles, rows, setup, side_questions, turn
from lichsim.games.wow_tcg.engine.codes import (
    FIRST_EXTRA,
    MAX_EXTRAS,
    MAX_STEPS_A_TURN,
    SPAN,
    Ask,
    Event,
    Kind,
    Mark,
    Phase,
    Stage,
    Zone,
)
from lichsim.games.wow_tcg.engine.damage import deliver_packet, use_armor
from lichsim.games.wow_tcg.engine.hidden import determinize
from lichsim.games.wow_tcg.engine.legal import list_actions
from lichsim.games.wow_tcg.engine.masks import bit
from lichsim.games.wow_tcg.engine.pieces import leave_play
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.state import Action, Chance, State, Tally, ask, has_room, seats_left
from lichsim.games.wow_tcg.engine.upkeep import tidy_up

MAX_STEPS = 1 << 30
"""The limits on turns and on the steps of one turn stop a runaway game long before this."""


@jit
def _pass_priority(state: State) -> None:
    state.passes += 1
    state.priority = turn.next_in_game(state, state.seat)


@jit_out_of_line
def run_on(state: State, rules: Rules, chance: Chance) -> None:
    """Carry out the rules until a player must be asked something, or the game ends."""
    while (
        state.outcome == Outcome.PLAYING
        and has_room(state, chance.steps, MAX_STEPS_A_TURN)
        and state.asking == Ask.NOTHING
    ):
        chance.steps += 1
        if state.waiting:
            ask(state, state.waiting_for, rows.first_in_turn_order(state, state.waiting))
        elif state.packet_count:
            deliver_packet(state, rules, chance)
        elif state.work.phase != Phase.IDLE:
            chain.work_on_link(state, rules, chance)
        elif state.stage == Stage.CONCLUSION:
            turn.advance(state, rules, chance)
        elif state.is_stale or state.unchecked:
            tidy_up(state, rules, chance)
            if state.outcome != Outcome.PLAYING and rules.best_of > 1:
                setup.close_game_of_match(state, rules, chance)
        elif not turn.has_window(state.stage):
            turn.advance(state, rules, chance)
        elif state.trigger_count:
            chain.announce_trigger(state, rules, chance)
        elif state.passes < count_bits(seats_left(state)):
            is_in_game = has(seats_left(state), state.priority)
            ask(state, Ask.PRIORITY, state.priority + 0 if is_in_game else turn.next_in_game(state, state.priority))
            if state.chain_length == 0 and state.attacker == NONE:
                state.retired = 0
        elif state.chain_length:
            chain.resolve_top(state, rules, chance)
        else:
            turn.advance(state, rules, chance)


@jit
def card_with_power(state: State, rules: Rules, slot: int, power: int) -> int:
    """Return the card that a piece's power is printed on: the piece's own card, or else a gift."""
    card = state.pieces[slot].card + 0
    gift = FIRST_EXTRA
    while not rules.cards[card].first_power <= power < rules.cards[card].end_power and gift < FIRST_EXTRA + MAX_EXTRAS:
        card, gift = gift, gift + 1
    return card


@jit_out_of_line
def _act(state: State, rules: Rules, chance: Chance, action: Action) -> None:
    """Take an action other than passing, for the player with priority."""
    kind, item = action.kind, action.item + 0
    state.passes, state.priority, state.is_stale = 0, state.seat, True
    if kind == Kind.ATTACK:
        state.attacker = item
        ask(state, Ask.DEFENDER, state.seat)
    elif kind == Kind.STRIKE:
        combat.strike(state, rules, chance, item)
    elif kind == Kind.PLACE or kind == Kind.PLACE_QUEST:
        turn.place_resource(state, chance, item, kind == Kind.PLACE_QUEST)
    else:
        card = card_with_power(state, rules, item, action.power) if kind == Kind.USE else item
        chain.announce(state, rules, chance, item if kind == Kind.USE else NONE, card, action.power)


@jit_out_of_line
def _answer(state: State, rules: Rules, chance: Chance, asking: int, item: int, is_accepted: bool) -> None:
    """Act on the answer to any question but priority."""
    if asking >= Ask.DRAW:
        side_questions.answer(state, rules, chance, asking, item)
    elif asking == Ask.DEFENDER:
        combat.propose(state, rules, chance, item)
    elif asking == Ask.TARGET:
        chain.take_target(state, rules, chance, item)
    elif asking == Ask.CHOICE:
        rows.choose(state, rules, chance, item)
    elif asking == Ask.PROTECTOR and item == NONE:
        combat.offer_protection(state, rules, chance, state.seat)
    elif asking == Ask.PROTECTOR:
        combat.protect(state, rules, chance, item)
    elif asking == Ask.ARMOR:
        use_armor(state, rules, chance, item)
    elif asking == Ask.X:
        state.link.x = item
        note(chance.log, Event.X, item, 0, 0)
    elif asking == Ask.MAY_USE:
        chain.accept_link(state, rules, chance, is_accepted)
    elif asking == Ask.MAY_DO:
        state.work.phase = Phase.DOING if is_accepted else Phase.NEW_PLAYER
    elif asking == Ask.SURPLUS:
        leave_play(state, rules, chance, bit(item), Zone.GRAVEYARD)
    elif asking == Ask.DISCARD:
        piles.take(state.players[state.seat], Zone.HAND, item % SPAN, True)
        piles.put(state.players[state.seat], Zone.GRAVEYARD, item % SPAN, True)
        note(chance.log, Event.MOVE, item, Zone.HAND, Zone.GRAVEYARD)
    elif asking == Ask.READY:
        state.undecided &= ~bit(state.subject)
        state.marks[Mark.EXHAUSTED] &= ~(bit(state.subject) * is_accepted)
        state.is_stale = True
    else:
        setup.decide_mulligan(state, rules, chance, is_accepted)


@jit
def apply(state: State, rules: Rules, chance: Chance, action: Action) -> None:
    """Take a legal action, and run on to the next question."""
    asking, state.asking = state.asking + 0, Ask.NOTHING
    if asking != Ask.PRIORITY:
        _answer(state, rules, chance, asking, action.item, action.kind == Kind.ACCEPT)
    elif action.kind == Kind.PASS:
        _pass_priority(state)
    else:
        _act(state, rules, chance, action)
    run_on(state, rules, chance)


@jit
def pass_priority(state: State, rules: Rules, chance: Chance) -> None:
    """Pass for the player with priority, without listing the legal actions, and run on to the next question."""
    state.asking = Ask.NOTHING
    _pass_priority(state)
    run_on(state, rules, chance)


@jit
def set_up(state: State, rules: Rules, chance: Chance, key: int) -> None:
    """Start a game. `key` is not used, because several games in a row share a deal."""
    setup.lay_out(state, rules, chance)


@jit
def finish(state: State, rules: Rules, chance: Chance) -> None:
    """Write the last values into the tally of a game that has ended."""
    chance.tally.ending = state.ending * (state.outcome != Outcome.CAPPED)
    chance.tally.mulligans += state.players[0].mulligans
    if rules.best_of > 1:
        chance.tally.games_played, chance.tally.games_won = state.games_over, state.players[0].games_won
    if state.turn:
        turn.record_health(state, rules, chance)


@jit
def sample_chance(state: State, rules: Rules, chance: Chance, key: int) -> None:
    """Prepare a chance record with new random streams, for a policy that looks ahead."""
    for seat in range(rules.players):
        chance.tally.order[seat] = seat
    chance.tally.winner, chance.steps = NONE, 0
    setup.open_streams(rules, chance, key)


ENGINE = Engine(
    rules=Rules,
    state=State,
    chance=Chance,
    tally=Tally,
    action=Action,
    max_steps=MAX_STEPS,
    set_up=set_up,
    list_actions=list_actions,
    apply=apply,
    finish=finish,
    sample_chance=sample_chance,
    determinize=determinize,
)
