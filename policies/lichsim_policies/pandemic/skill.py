"""The skill dial in both Pandemics: the heuristic with a beginner's habits, and turns that are planned in full."""

import dataclasses
from typing import Any

from lichsim.api.scenarios import Scenario
from lichsim.compiler.jit import jit
from lichsim.engine.context import Context
from lichsim.engine.primitives import has, viewer
from lichsim.engine.records import Record
from lichsim.games.pandemic.engine.codes import Kind, Step
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import Legal, top
from lichsim.games.pandemic.engine.state import Action, State
from lichsim.games.pandemic.game import GAME, LEGACY
from lichsim_policies.pandemic.choose import choose
from lichsim_policies.pandemic.policy import WEIGHT_SETS, WIDTH
from lichsim_policies.pandemic.weights import Weights, parameters_from
from lichsim_policies.skill.dial import Dial, blend, register_dial
from lichsim_policies.skill.lapses import FORGOTTEN, Lapses, best_scored, is_forgotten, is_looking_ahead, overrating
from lichsim_policies.weight_sets import shipped_sets

HABITS = {
    # A beginner does not count the infection cards, so every full city looks alike.
    **dict.fromkeys(("drawn_next", "drawn_soon", "buried", "discarded", "likely_cube"), 0),
    "full_city": 60,
    # Cubes are treated wherever they are met, and nobody plans a meeting to pass a card.
    "cube": 200,
    "meeting_percent": 0,
    "visit_percent": 10,
    # Events are hoarded.
    **dict.fromkeys(("keep_airlift", "keep_grant", "keep_forecast", "keep_quiet_night", "keep_resilience"), 1000),
}
CAMPAIGN_HABITS = HABITS | {
    # Funding and upgrades carry a weak team, so a campaign's dial has to reach further down.
    "full_city": 11,
    # Nobody looks after the supply, the network of stations, or an eradication for its mutation.
    **dict.fromkeys(("scarce_cube", "coverage", "near_station", "mopping_up", "eradication"), 0),
    **dict.fromkeys(("keep_an_action", "keep_a_cube"), 1000),
}
_NO_POWER = -1


class SkillParameters(Record):
    """Holds the parameters of a skill. The planner reads its weights from the start."""

    weights: Weights
    lapses: Lapses


parameters_in = viewer(SkillParameters)


@jit
def _power_used(state: State, action: Action) -> int:
    """Return a number for the event or the role's power that an action uses, or _NO_POWER if anyone could take it."""
    kind, board = action.kind, state.board
    here = board.position[board.current]
    if kind == Kind.PLAY_EVENT:
        return 32 + action.item
    if kind == Kind.DISPATCH or (Kind.DRIVE <= kind <= Kind.CHARTER_FLIGHT and action.pawn != board.current):
        return Kind.DISPATCH + 0
    is_shared_anywhere = (kind == Kind.GIVE or kind == Kind.TAKE) and action.item != here
    is_treated_nearby = kind == Kind.TREAT and action.city != here
    is_power = kind == Kind.STATION_FLIGHT or kind == Kind.STORE_EVENT or is_shared_anywhere or is_treated_nearby
    return kind + 0 if is_power else _NO_POWER


@jit
def _with_lapses(state: State, lapses: Lapses, context: Context, action: Action, score: int) -> int:
    """Return an action's score as a weaker player sees it. A card or a pass is never overrated."""
    kind, power = action.kind, _power_used(state, action)
    if power != _NO_POWER and is_forgotten(lapses, context, state.turn, power):
        return score - FORGOTTEN
    is_a_step = kind == Kind.DRIVE or kind == Kind.SHUTTLE_FLIGHT or kind == Kind.DISPATCH
    # Entering a collapsing city costs cards.
    if kind == Kind.TREAT or (is_a_step and not has(state.campaign.collapsing, action.city)):
        return score + overrating(lapses, context, state.turn, kind + 32 * action.city)
    return score


def at_skill(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Plans some turns as the expert does, and plays the others as the heuristic does, with lapses."""
    lapses, step = parameters_in(context.parameters).lapses, top(state).step
    choose(state, rules, legal, count, context, WIDTH * is_looking_ahead(lapses, context, state.turn))
    for index in range(count if step == Step.ACTIONS or step == Step.EVENT_WINDOW else 0):
        context.scores[index] = _with_lapses(state, lapses, context, legal[index], context.scores[index])
    return best_scored(context, count)


def _parameters(dial: Dial, skill: int, content: Any, scenario: Scenario) -> list[int]:
    """Return the values of a skill's `SkillParameters`."""
    heuristic, expert = (
        sets.set_for(shipped_sets(sets), content, scenario.axes["difficulty"])
        for sets in (WEIGHT_SETS[dial.game, "heuristic"], WEIGHT_SETS[dial.game, "expert"])
    )
    weights = blend(dial.with_habits(heuristic, skill), expert, dial.expertise(skill))
    return [*parameters_from(weights, content), *dial.lapses(skill)]


DIAL = Dial(
    GAME.info.name,
    heuristic_skill=80,
    habits=HABITS,
    forgets=0.4,
    misjudges=60,
    by_rules=at_skill,
    looking_ahead=at_skill,
    parameters=_parameters,
)
register_dial(DIAL)
register_dial(dataclasses.replace(DIAL, game=LEGACY.info.name, habits=CAMPAIGN_HABITS, misjudges=120))
