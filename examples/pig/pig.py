"""Pig, a dice game for two. The first player to reach the goal wins.

On your turn, roll a die as often as you dare, and add each roll to the pot. Hold to bank the pot, or roll a 1 and
lose it. Player A always starts, so B can be given a head start.
"""

from typing import Annotated

import numpy as np
from pydantic import Field

from lichsim import api

MAX_TURNS = 250  # Arrays have a fixed size, so a game that lasts this long is a draw.
TURN, ROLL, HOLD = range(3)  # The events in the log.


class Content(api.Model):
    """The numbers that a designer can change, and that studies move up and down."""

    goal: api.Whole = Field(default=50, ge=10, le=100)
    sides: api.Whole = Field(default=6, ge=2, le=20)
    head_start: api.Whole = Field(default=0, ge=0, le=9)


class Options(api.Model):
    """The game's own flags."""

    safe_start: bool = Field(default=False, description="A 1 on the first roll of a turn scores, and play goes on.")


class Rules(api.Record):
    """The content and the options, as compiled code reads them. lichsim fills each field by its name."""

    goal: api.Int16
    sides: api.Int16
    head_start: api.Int16
    safe_start: api.Flag


class State(api.BaseState):
    """All that the players can see. The base class adds `turn`, `seat` and `outcome`."""

    scores: Annotated[api.Ints, np.int16, 2]
    pot: api.Int16


class Action(api.Record):
    """A choice to roll or to hold."""

    rolls: api.Flag

    def __str__(self):
        return "roll" if self.rolls else "hold"


class Tally(api.BaseTally):
    """What is kept of each game. Each field becomes a column of the results."""

    lead_by_turn: Annotated[api.Ints, np.int16, MAX_TURNS]


class Chance(api.BaseChance):
    """What the players cannot see."""

    die: api.Stream
    tally: Tally


@api.jit
def seed_die(state, rules, chance, key):
    """Start the die's stream of random numbers. A search calls this too, to imagine other rolls."""
    api.open_stream(chance.die, key, 0)


@api.jit
def set_up(state, rules, chance, key):
    """Start a game. The records still hold the game before, so clear them first."""
    api.clear_record(state)
    api.clear_record(chance.tally)
    seed_die(state, rules, chance, key)
    chance.tally.order[0], chance.tally.order[1], chance.tally.winner = 0, 1, api.NONE
    state.turn, state.scores[1] = 1, rules.head_start
    api.note(chance.log, TURN, state.turn, state.seat, 0)


@api.jit
def list_actions(state, rules, legal):
    """Fill `legal`, and return how many actions there are. A turn must start with a roll."""
    legal[0].rolls, legal[1].rolls = state.pot == 0, True
    return 2 if state.pot else 1


@api.jit
def apply(state, rules, chance, action):
    """Roll or hold. A pot that reaches the goal is banked at once."""
    if action.rolls:
        face = 1 + api.random_below(chance.die, rules.sides)
        is_safe = face > 1 or (rules.safe_start and state.pot == 0)
        state.pot = state.pot + face if is_safe else 0
        api.note(chance.log, ROLL, face, state.pot, 0)
    if not action.rolls or state.pot == 0 or state.scores[state.seat] + state.pot >= rules.goal:
        end_turn(state, rules, chance)


@api.jit
def end_turn(state, rules, chance):
    """Bank the pot, and then end the game or pass the die. The outcome speaks for seat 0."""
    state.scores[state.seat] = min(state.scores[state.seat] + state.pot, rules.goal)
    api.note(chance.log, HOLD, state.pot, state.scores[state.seat], 0)
    chance.tally.lead_by_turn[state.turn - 1] = state.scores[0] - state.scores[1]
    if state.scores[state.seat] == rules.goal:
        chance.tally.winner = state.seat
        state.outcome = api.Outcome.WIN if state.seat == 0 else api.Outcome.LOSS
    elif state.turn == MAX_TURNS:
        state.outcome = api.Outcome.DRAW
    else:
        state.turn, state.seat, state.pot = state.turn + 1, 1 - state.seat, 0
        api.note(chance.log, TURN, state.turn, state.seat, 0)


def narrate(content, scenario, log):
    """Yield a line for each entry in a game's log."""
    for entry in log:
        if entry.event == TURN:
            yield f"Turn {entry.first}: {scenario.lineup[entry.second].upper()}"
        elif entry.event == ROLL:
            yield f"  Rolls {entry.first}. The pot is {entry.second}."
        else:
            yield f"  Banks {entry.first}, and has {entry.second}."


def metadata(content):
    """Tell reports to follow A's lead, and to call a win by up to 10 points narrow."""
    return api.GameMetadata(tension=api.Tension.of_lead(content.goal, narrow=10))


MAX_STEPS = 100 * MAX_TURNS  # A game that takes more actions than this is stopped as a runaway.
GAME = api.Game(
    api.GameInfo("pig", "Pig", rules_version=1, competitive=True),
    api.Engine(Rules, State, Chance, Tally, Action, MAX_STEPS, set_up, list_actions, apply, sample_chance=seed_die),
    options_model=Options,
    default_content=Content,
    results=api.ResultSpec(api.tally_columns, metadata),
    presenter=api.Presenter(narrate),
)
