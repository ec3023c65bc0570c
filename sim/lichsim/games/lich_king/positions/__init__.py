"""The game's `Positions`: reads and writes position files, and says what advice should mention."""

from lichsim.api.positions import Threat
from lichsim.games.lich_king.engine.codes import Step
from lichsim.games.lich_king.engine.stack import top
from lichsim.games.lich_king.engine.state import State
from lichsim.games.lich_king.positions.clicking import form
from lichsim.games.lich_king.positions.keys import Position as model  # noqa: N813
from lichsim.games.lich_king.positions.reading import read
from lichsim.games.lich_king.positions.writing import write

__all__ = ["form", "is_planned", "is_writable", "model", "read", "threats", "write"]

threats = (
    Threat("overrun", "an overrun", lambda tallies: tallies["overruns"] > 0),
    Threat("hero_defeat", "a hero's defeat", lambda tallies: tallies["defeats"] > 0),
)
_PLANNED = (Step.ACTIONS, Step.TRAVEL, Step.EFFECT_CHOICE, Step.DESTINATION, Step.OPTION)


def is_writable(state: State) -> bool:
    """Return whether the current hero is choosing an action, with nothing else under way."""
    return state.depth == 1 and state.acting and not state.has_stopped and top(state).step == Step.ACTIONS


def is_planned(state: State) -> bool:
    """Return whether a decision is an action, or the target of one."""
    return state.acting and top(state).step in _PLANNED
