"""Plans the rest of a turn by beam search, and follows the plan for as long as the game goes as it foresaw.

A line is a series of choices from the real position. The game's own code extends one line at a time, and offers each
position that it reaches. The best of those are extended in the next round, until all lines have ended the turn.

A move that rolls dice is scored by the average over its rolls. Its line goes on from the likeliest roll, and keeps the
gap between the two as an offset, so that no line gains by its luck.
"""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import CERTAIN_WIN, MAX_ACTIONS, Context
from lichsim.engine.primitives import LOW_63_BITS, clear_record, copy_record, has, lowest_bit, wrapping_product
from lichsim.engine.records import NONE, Flag, Int16, Int32, Ints, Mask, Record
from lichsim_policies.learned.network import A_NAT

MAX_WIDTH = 32
MAX_STEPS = 12
"""A line holds at most this many choices."""
STEPS_A_MOVE = 2
"""A move is an action, and at most one choice that the action asks for."""
VISITS = 16
"""This many of the turn's real layouts are remembered, so that no plan leads back to one."""
NOT_CONSIDERED = -1
"""An action that was never tried gets this score or a lower one."""
RULED_OUT = 1000 * A_NAT
"""An action that is never taken counts as this far below the policy head's favourite."""
_SLOTS = 2048
_MIXER = 0x5851F42D4C957F2D
_ACTIONS_MASK = 127
_LEAST_SLACK = CERTAIN_WIN // 50


class Breadth(Record):
    """Says how much a planner looks at."""

    width: Int32
    """The lines that are kept in each round. With 0, only the next move is tried."""
    prior_gap: Int32
    """A line is tried only if its actions fall, in all, at most this far below the policy head's favourites."""
    slack_percent: Int32
    """A line is extended only if it trails the best score, p, by at most about this percentage of p(1 - p)."""
    trust_permille: Int32
    """Lines compete for the beam with this share of p(1 - p) taken off for each A_NAT of their `gap`."""
    easing: Int32
    """In a game that is going well, `prior_gap` shrinks by this much each time that the chance of losing halves."""


class Settings(NamedTuple):
    """The values of a `Breadth`, for Python code."""

    width: int
    prior_gap: int
    slack_percent: int
    trust_permille: int
    easing: int = 0


class Line(Record):
    """Holds the choices of one line, each with the key of the decision that it answers."""

    keys: Annotated[Ints, np.int64, MAX_STEPS]
    layouts: Annotated[Ints, np.int64, MAX_STEPS]
    """The layout in which each choice is made. That is a hash of a position, less what moving around uses up."""
    choices: Annotated[Ints, np.int16, MAX_STEPS]
    length: Int16
    has_rolled: Flag
    """The line has gone on from a roll, so it is only one of the ways in which the turn could go."""
    score: Int32
    promise: Int32
    """The score, less something for the gap."""
    gap: Int32
    """How far the line's actions fall below the policy head's favourites, in all."""


class Plan(Record):
    """Holds the line that is being followed, and the layouts that this turn has passed through."""

    line: Line
    turn: Int16
    visit_count: Int16
    visits: Annotated[Ints, np.int64, VISITS]


class Beam(Record):
    """Holds the lines of one round."""

    count: Int32
    worst: Int32
    """The index of the line that is replaced next, once the beam is full."""
    best_promise: Int32
    lines: Annotated[Sequence[Line], MAX_WIDTH]


class Seen(Record):
    """Holds a hash table of the positions reached. An entry is a key, with 1 + the actions left in its low bits."""

    count: Int32
    entries: Annotated[Ints, np.int64, _SLOTS]


class Planning(Record):
    """Holds a planner's working memory. The lines' positions lie in an array of 2 * MAX_WIDTH states beside it."""

    breadth: Breadth
    filling: Int32
    """The index of the beam that is being filled. The lines of the other are being extended."""
    waiting: Mask
    """The other beam's lines that have not had their turn."""
    offers: Int32
    """The number of positions that the current line has offered."""
    offset: Int32
    """What is added to the worth of each position that the current line reaches."""
    move_gap: Int32
    """The part of a line's `gap` that the move being tried adds."""
    line: Line
    """The line that is being extended."""
    best: Line
    """The best line that has ended the turn."""
    beams: Annotated[Sequence[Beam], 2]
    hopes: Annotated[Ints, np.int32, MAX_ACTIONS]
    """The score of the best unfinished line that starts with each legal action."""
    seen: Seen


@jit
def mixed(key: int, part: int) -> int:
    """Return a hash with one more part of a position in it. The first `key` can be any part."""
    # The key is scrambled first, or two parts that change together could cancel out.
    return wrapping_product(key ^ key >> 29, _MIXER) ^ part & LOW_63_BITS


@jit
def spread_at(score: int) -> int:
    """Return the scale on which moves differ in a position with this score, p, which is about p(1 - p)."""
    return max(0, score * (CERTAIN_WIN - score) // CERTAIN_WIN) + _LEAST_SLACK


@jit
def planned_choice(plan: Plan, key: int) -> int:
    """Return the index of the action that the plan has for the decision with this key, or NONE."""
    for step in range(plan.line.length):
        if plan.line.keys[step] == key:
            plan.line.keys[step] = 0
            return plan.line.choices[step]
    return NONE + 0


@jit
def note_visit(plan: Plan, turn: int, layout: int) -> None:
    """Remember a real layout. The first of a turn also drops the last turn's plan."""
    if plan.turn != turn:
        plan.turn, plan.visit_count, plan.line.length = turn, 0, 0
    plan.visits[plan.visit_count % VISITS] = layout
    plan.visit_count += 1


@jit_out_of_line
def is_new(planning: Planning, key: int, actions: int) -> bool:
    """Note a position, and return whether no line has reached it yet with as many actions left."""
    seen, slot = planning.seen, (key >> 20) % _SLOTS
    while seen.entries[slot] and (seen.entries[slot] ^ key) > _ACTIONS_MASK:
        slot = (slot + 1) % _SLOTS
    if seen.entries[slot] & _ACTIONS_MASK > actions:
        return False
    if seen.count < 3 * _SLOTS // 4:
        seen.entries[slot], seen.count = key & ~_ACTIONS_MASK | actions + 1, seen.count + (seen.entries[slot] == 0)
    return True


@jit
def begin_planning(planning: Planning, count: int) -> None:
    """Start from the real position, which has `count` legal actions.

    `planning.breadth` must be filled in, and each of the context's scores must be below 0.
    """
    clear_record(planning.seen)
    planning.filling = planning.waiting = planning.offers = planning.offset = planning.best.length = 0
    planning.line.length = planning.line.gap = 0
    planning.line.has_rolled = False
    planning.beams[0].count = planning.beams[1].count = planning.beams[0].best_promise = 0
    planning.best.score = NOT_CONSIDERED
    for index in range(count):
        planning.hopes[index] = NOT_CONSIDERED


@jit
def turn_into_gaps(gaps: Ints, step: int, count: int) -> None:
    """Replace the priors in one row by how far each is below the highest. A prior of -RULED_OUT becomes RULED_OUT."""
    best = -RULED_OUT
    for index in range(count):
        best = max(best, gaps[step, index])
    for index in range(count):
        gaps[step, index] = RULED_OUT if gaps[step, index] == -RULED_OUT else best - gaps[step, index]


@jit
def gap_left(planning: Planning) -> int:
    """Return how far below the policy head's favourite the current line's next move may be."""
    return max(0, planning.breadth.prior_gap - planning.line.gap)


@jit
def set_choice(planning: Planning, step: int, key: int, layout: int, index: int) -> None:
    """Write down a choice of the move that is being tried. `step` counts from the start of that move."""
    line = planning.line
    line.keys[line.length + step], line.choices[line.length + step] = key, index
    line.layouts[line.length + step] = layout


@jit
def times_visited(plan: Plan, layout: int) -> int:
    """Return how many of this turn's recent decisions were made in a layout."""
    times = 0
    for visit in range(min(plan.visit_count, VISITS)):
        times += plan.visits[visit] == layout
    return times


@jit
def is_a_loop(planning: Planning, plan: Plan, layout: int) -> bool:
    """Return whether the move that is being tried leads back to a layout of this turn or of the current line."""
    is_found = times_visited(plan, layout) > 0
    for step in range(planning.line.length + 1):
        is_found |= planning.line.layouts[step] == layout
    return is_found


@jit
def _keep(planning: Planning, positions: Sequence[Any], state: Any, score: int, promise: int, steps: int) -> None:
    """Put the current line and move into the beam, in place of its worst line if it is full."""
    beam, width = planning.beams[planning.filling], planning.breadth.width
    slot = beam.count if beam.count < width else beam.worst
    copy_record(beam.lines[slot], planning.line)
    copy_record(positions[planning.filling * MAX_WIDTH + slot], state)
    beam.lines[slot].length += steps
    beam.lines[slot].gap += planning.move_gap
    beam.lines[slot].score, beam.lines[slot].promise = score, promise
    beam.count, beam.best_promise, worst = min(beam.count + 1, width), max(beam.best_promise, promise), 0
    for index in range(beam.count):
        worst = index if beam.lines[index].promise < beam.lines[worst].promise else worst
    beam.worst = worst


@jit_out_of_line
def offer(
    planning: Planning, positions: Sequence[Any], context: Context,
    state: Any, worth: int, steps: int, may_end: bool, may_go_on: bool,
) -> None:  # fmt: skip
    """Consider the position that the current line reaches with a move of `steps` choices.

    `may_end` says that the turn can end there as it is, and `may_go_on` that there may be more to do.
    """
    line, beam, width = planning.line, planning.beams[planning.filling], planning.breadth.width
    score, first = max(0, planning.offset + worth), line.choices[0]
    may_go_on &= (width > 0) & (line.length + steps + STEPS_A_MOVE <= MAX_STEPS)
    if may_end or not may_go_on:
        context.scores[first] = max(context.scores[first], score)
        if score > planning.best.score:
            copy_record(planning.best, line)
            planning.best.length, planning.best.score = line.length + steps, score
    planning.offers += 1
    planning.hopes[first] = max(planning.hopes[first], score)
    doubt = spread_at(score) * planning.breadth.trust_permille // 1000 * (line.gap + planning.move_gap) // A_NAT
    if may_go_on and (beam.count < width or score - doubt > beam.lines[beam.worst].promise):
        _keep(planning, positions, state, score, score - doubt, steps)


@jit
def next_line(planning: Planning) -> int:
    """Make the next promising line the current one. Return the index of its position, or NONE if none is left."""
    while True:
        beam = planning.beams[1 - planning.filling]
        if planning.waiting == 0:
            planning.filling, beam.count, beam.best_promise = 1 - planning.filling, 0, 0
            planning.waiting = (1 << planning.beams[1 - planning.filling].count) - 1
            if planning.waiting == 0:
                return NONE + 0
            continue
        # The best goes first, since a position belongs to the first line that reaches it.
        slot, best = lowest_bit(planning.waiting), min(max(beam.best_promise, planning.best.score), CERTAIN_WIN)
        for other in range(slot, beam.count):
            is_better = has(planning.waiting, other) and beam.lines[other].promise > beam.lines[slot].promise
            slot = other if is_better else slot
        planning.waiting, planning.offers = planning.waiting & ~(1 << slot), 0
        slack = spread_at(best) * planning.breadth.slack_percent // 100
        if beam.lines[slot].promise + slack >= best:
            copy_record(planning.line, beam.lines[slot])
            return (1 - planning.filling) * MAX_WIDTH + slot


@jit
def resume_from(planning: Planning, worth: int) -> None:
    """Say what the position from which the current line goes on is worth, now that any dice have fallen."""
    planning.offset = planning.line.score - worth


@jit
def finish_planning(planning: Planning, plan: Plan, context: Context, count: int) -> int:
    """Adopt the best line, score each legal action by its lines, and return the index of the best."""
    copy_record(plan.line, planning.best)
    plan.line.keys[0] = best = 0
    for index in range(count):
        if context.scores[index] < 0 <= planning.hopes[index]:
            # An unfinished line is never trusted over a finished one.
            most = planning.best.score - 1 if planning.best.length else CERTAIN_WIN
            context.scores[index] = min(planning.hopes[index], most)
        best = index if context.scores[index] > context.scores[best] else best
    return planning.best.choices[0] + 0 if planning.best.length else best
