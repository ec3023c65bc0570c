"""The stack of waiting steps, and the list of legal actions."""

from collections.abc import Sequence

from lichsim.compiler.jit import jit
from lichsim.engine.masks import lister
from lichsim.engine.records import NONE
from lichsim.games.pandemic.engine.codes import Kind
from lichsim.games.pandemic.engine.state import Action, Frame, State

Legal = Sequence[Action]
_list_cities, _list_items = lister(Action, "city"), lister(Action, "item")


@jit
def top(state: State) -> Frame:
    """Return the step that runs next."""
    return state.stack[state.depth - 1]


@jit
def push(state: State, step: int, player: int, item: int, amount: int) -> None:
    """Put a step on the stack, to run before those already there.

    The end of a game drops every waiting step, so push before doing anything that may end it.
    """
    frame = state.stack[state.depth]
    state.depth += 1
    frame.step, frame.player, frame.item, frame.amount, frame.may_stop = step, player, item, amount, False


@jit
def pop(state: State) -> None:
    """Drop the step on top of the stack."""
    state.depth -= 1


@jit
def offer(legal: Legal, count: int, kind: int, pawn: int, city: int, item: int) -> int:
    """Append an action to the `count` that are in `legal`, and return the new count."""
    action = legal[count]
    action.kind, action.pawn, action.city, action.item = kind, pawn, city, item
    return count + 1


@jit
def offer_if(is_legal: bool, legal: Legal, count: int, kind: int, pawn: int, city: int, item: int) -> int:
    """Append an action if `is_legal`, and return the new count.

    The action is always written and only sometimes counted, which is faster than a branch that is hard to predict.
    """
    offer(legal, count, kind, pawn, city, item)
    return count + is_legal


@jit
def offer_pass(legal: Legal) -> int:
    """Start the list of legal actions with a pass, and return its length, which is 1."""
    return offer(legal, 0, Kind.PASS, NONE, NONE, NONE)


@jit
def offer_cities(legal: Legal, count: int, kind: int, pawn: int, cities: int, item: int) -> int:
    """Append one action for each city in a mask, and return the new count."""
    return _list_cities(legal, count, kind, pawn, cities, item)


@jit
def offer_items_in(legal: Legal, count: int, kind: int, pawn: int, city: int, items: int) -> int:
    """Append one action in a city for each item in a mask, and return the new count."""
    return _list_items(legal, count, kind, pawn, city, items)


@jit
def offer_items(legal: Legal, count: int, kind: int, pawn: int, items: int) -> int:
    """Append one action for each item in a mask, and return the new count."""
    return _list_items(legal, count, kind, pawn, NONE, items) if items else count
