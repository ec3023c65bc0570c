"""Handles the stack of waiting steps, and the list of legal actions.

Each `offer` function writes actions into `legal`, after the `count` that it holds, and returns the new count.
"""

from collections.abc import Sequence

from lichsim.compiler.jit import jit
from lichsim.constants import Outcome
from lichsim.engine.masks import lister
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.codes import MAX_FRAMES, Kind, Step
from lichsim.games.lich_king.engine.state import Action, Frame, State

Legal = Sequence[Action]
_list_spaces, _list_items = lister(Action, "space"), lister(Action, "item")


@jit
def top(state: State) -> Frame:
    """Return the frame of the step that runs next."""
    return state.stack[state.depth - 1]


@jit
def push(state: State, step: int, owner: int, space: int, amount: int) -> Frame:
    """Put a step on the stack, and return its frame. Steps run last in, first out, so push a sequence in reverse.

    A full stack ends the game as capped.
    """
    if state.depth < MAX_FRAMES:
        state.depth += 1
    elif state.outcome == Outcome.PLAYING:
        state.outcome = Outcome.CAPPED
    frame = top(state)
    frame.step = step
    frame.owner = owner
    frame.hero = owner
    frame.space = space
    frame.amount = amount
    return frame


@jit
def pop(state: State) -> None:
    """Take the top frame off the stack. The next push overwrites it, so read its fields first."""
    state.depth -= 1


@jit
def impending(state: State) -> Frame:
    """Return the frame of the ghoul, damage or defeat that the top ability answers. Its amount is 0 if prevented."""
    depth = state.depth - 1
    while depth and state.stack[depth].step not in (Step.GHOUL, Step.DEFEAT, Step.DAMAGE):
        depth -= 1
    return state.stack[depth]


@jit
def offer(legal: Legal, count: int, kind: int, hero: int, space: int, item: int) -> int:
    """Add one action to the list."""
    action = legal[count]
    action.kind = kind
    action.hero = hero
    action.space = space
    action.item = item
    return count + 1


@jit
def offer_if(is_legal: bool, legal: Legal, count: int, kind: int, hero: int, space: int) -> int:
    """Add an action if `is_legal`. Always writing it and only sometimes counting it is faster than a branch."""
    offer(legal, count, kind, hero, space, NONE)
    return count + is_legal


@jit
def offer_pass(legal: Legal) -> int:
    """Start the list with a pass."""
    return offer(legal, 0, Kind.PASS, NONE, NONE, NONE)


@jit
def offer_spaces(legal: Legal, count: int, kind: int, hero: int, spaces: int) -> int:
    """Add an action for each space in the mask `spaces`."""
    return _list_spaces(legal, count, kind, hero, spaces, NONE)


@jit
def offer_items(legal: Legal, count: int, kind: int, hero: int, items: int) -> int:
    """Add an action for each card in the mask `items`."""
    return _list_items(legal, count, kind, hero, NONE, items)
