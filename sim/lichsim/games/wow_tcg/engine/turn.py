"""Moves a game through the stages of each turn."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.log import note
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine import combat, piles
from lichsim.games.wow_tcg.engine.chain import give_priority
from lichsim.games.wow_tcg.engine.codes import (
    CHARTED_TURNS,
    FIRST_OF_THE_TURN,
    MARKS,
    MAX_TURNS,
    SPAN,
    Ask,
    Event,
    Mark,
    Stage,
    Until,
    When,
    Zone,
)
from lichsim.games.wow_tcg.engine.masks import first_of, members
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.selection import hand_limit
from lichsim.games.wow_tcg.engine.standing import end_lasting, refresh
from lichsim.games.wow_tcg.engine.state import Chance, State, ask, seats_left
from lichsim.games.wow_tcg.engine.triggers import fire


@jit
def next_in_game(state: State, seat: int) -> int:
    """Return the next seat after this one whose player is still in the game."""
    seat = state.players[seat].next_seat + 0
    while not has(seats_left(state), seat):
        seat = state.players[seat].next_seat + 0
    return seat


@jit
def health_left(state: State, slot: int) -> int:
    """Return a piece's health less its damage, which can be negative."""
    return state.pieces[slot].health - state.pieces[slot].damage


@jit_out_of_line
def record_health(state: State, rules: Rules, chance: Chance) -> None:
    """Record, for this turn, the health of the first entrant's hero and of the healthiest opposing hero."""
    first = rival = 0
    for seat in range(rules.players):
        note(chance.log, Event.HEALTH, seat, max(0, health_left(state, seat)), seat == rules.players - 1)
        health = max(0, min(127, health_left(state, seat)))
        first = health if seat == 0 else first
        rival = rival if has(rules.friends[0], seat) else max(rival, health)
    place = min(state.turn, CHARTED_TURNS) - 1
    chance.tally.health_by_turn[place], chance.tally.rival_health_by_turn[place] = first, rival


@jit_out_of_line
def begin_turn(state: State, rules: Rules, chance: Chance, seat: int) -> None:
    """Start a turn and ready the player's cards, except those that the player may choose to leave exhausted."""
    marks, player = state.marks, state.players[seat]
    state.turn, chance.steps = state.turn + 1, 0
    state.turn_seat, state.stage, state.placed, state.is_stale = seat, Stage.READY, 0, True
    note(chance.log, Event.TURN, state.turn, seat, 0)
    refresh(state, rules, chance)
    readying = player.pieces & marks[Mark.EXHAUSTED] & ~marks[Mark.CANNOT_READY] & ~marks[Mark.STALLED]
    state.undecided = readying & marks[Mark.MAY_STAY_EXHAUSTED]
    marks[Mark.EXHAUSTED] &= ~readying | state.undecided
    marks[Mark.STALLED] &= ~player.pieces
    marks[Mark.NEW] &= ~player.pieces
    player.ready, player.unspent_quest, state.is_stale = player.resources, NONE, True


@jit
def _end_turn(state: State, rules: Rules, chance: Chance) -> None:
    """End what lasts for a turn, and begin an extra turn or the next player's turn."""
    record_health(state, rules, chance)
    for mark in range(FIRST_OF_THE_TURN, MARKS):
        state.marks[mark] = 0
    for slot in members(state.in_play):
        state.pieces[slot].used = 0
    end_lasting(state, rules, 1 << Until.TURN | 1 << Until.COMBAT)
    seat = NONE
    for other in range(rules.players):
        state.players[other].hit = 0
        if state.players[other].extra_turns and has(seats_left(state), other):
            seat = other
    if state.turn == MAX_TURNS:
        state.outcome = Outcome.CAPPED
        return
    if seat == NONE:
        seat = state.regular_seat = next_in_game(state, state.regular_seat)
    else:
        state.players[seat].extra_turns -= 1
    begin_turn(state, rules, chance, seat)


@jit
def place_resource(state: State, chance: Chance, card: int, is_face_up: bool) -> None:
    """Move a card from the hand of the player to move into their resources."""
    player, kind = state.players[state.seat], card % SPAN
    piles.take(player, Zone.HAND, kind, is_face_up)
    piles.put(player, Zone.RESOURCES if is_face_up else Zone.FACE_DOWN, kind, is_face_up)
    player.resources += 1
    player.ready += 1
    player.unspent_quest = kind if is_face_up else NONE
    state.placed += 1
    note(chance.log, Event.PLACE, card, is_face_up, 0)


@jit
def has_window(stage: int) -> bool:
    """Return whether players get priority in a stage."""
    return stage != Stage.READY and stage != Stage.CONCLUSION and stage != Stage.WRAP_UP


@jit_out_of_line
def advance(state: State, rules: Rules, chance: Chance) -> None:
    """Move on to the next stage, or ask the question that must come first."""
    stage, seat = state.stage, state.turn_seat
    is_in_game = has(seats_left(state), seat)
    state.is_stale = True
    if stage == Stage.PROPOSAL:
        combat.begin_attack(state, rules, chance)
    elif stage == Stage.ATTACK:
        combat.offer_protection(state, rules, chance, NONE)
    elif stage == Stage.DEFENSE:
        combat.exchange_blows(state, rules)
    elif stage == Stage.CONCLUSION:
        combat.end_combat(state, rules)
    elif stage == Stage.READY and state.undecided & state.players[seat].pieces:
        state.subject = first_of(state.undecided & state.players[seat].pieces)
        ask(state, Ask.READY, seat)
    elif stage == Stage.READY:
        state.stage = Stage.START
        fire(state, rules, When.START, seat, NONE, 0)
    elif stage == Stage.START:
        state.stage = Stage.ACTION
        piles.draw(
            state,
            rules,
            chance,
            seat,
            is_in_game * (rules.first_draws if state.turn == state.turns_before + 1 else rules.draws),
        )
    elif stage == Stage.ACTION:
        state.stage = Stage.END
        for other in range(rules.players):
            if state.players[other].piles[Zone.ASIDE].total:
                piles.move_all(chance, state.players[other], other, Zone.ASIDE, Zone.HAND)
        fire(state, rules, When.END, seat, NONE, 0)
    elif is_in_game and state.players[seat].piles[Zone.HAND].total > hand_limit(state, rules, seat):
        state.stage = Stage.WRAP_UP
        ask(state, Ask.DISCARD, seat)
    else:
        _end_turn(state, rules, chance)
    give_priority(state)
