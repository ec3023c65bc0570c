"""Pandemic's `Positions`: reads and writes position files, and says what advice should mention."""

from lichsim.api.positions import Threat
from lichsim.games.pandemic.engine.codes import Step
from lichsim.games.pandemic.engine.stack import top
from lichsim.games.pandemic.engine.state import State
from lichsim.games.pandemic.positions.clicking import form
from lichsim.games.pandemic.positions.keys import Position as model  # noqa: N813
from lichsim.games.pandemic.positions.reading import read
from lichsim.games.pandemic.positions.writing import write

__all__ = ["form", "is_planned", "is_writable", "model", "read", "threats", "write"]

threats = (Threat("outbreak", "an outbreak", lambda tallies: tallies["games"]["outbreaks_from"][:, 0].any(axis=1)),)


def is_writable(state: State) -> bool:
    """Return whether the current player is choosing an action, with nothing else under way."""
    return state.depth == 1 and top(state).step == Step.ACTIONS


def is_planned(state: State) -> bool:
    """Return whether a decision comes before the draw, and does not rest on cards that an event has yet to show."""
    return state.stack[0].step == Step.ACTIONS and top(state).step != Step.FORECAST
