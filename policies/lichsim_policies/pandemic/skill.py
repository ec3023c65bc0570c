"""The skill dial in both Pandemics: the heuristic with a beginner's habits, and turns of the expert."""

import dataclasses
from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.compiler.jit import jit
from lichsim.engine.context import Context
from lichsim.engine.primitives import has, viewer
from lichsim.engine.records import NONE, Record
from lichsim.games.pandemic.engine.codes import Kind, Step
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import Legal, top
from lichsim.games.pandemic.engine.state import Action, State
from lichsim.games.pandemic.game import GAME, LEGACY
from lichsim_policies.learned.memory import notes_in
from lichsim_policies.pandemic.choose import choose_by_weights
from lichsim_policies.pandemic.expert.choose import choose
from lichsim_policies.pandemic.expert.memory import Cache, ExpertParameters
from lichsim_policies.pandemic.policy import EXPERTS
from lichsim_policies.pandemic.records import DeckOutlook, outlook_in
from lichsim_policies.pandemic.weights import Weights, heuristic_sets, parameters_from
from lichsim_policies.skill.dial import Dial, register_dial
from lichsim_policies.skill.lapses import FORGOTTEN, Lapses, best_scored, care_taken, is_forgotten, overrating
from lichsim_policies.weight_sets import shipped_sets

GLANCING_PERCENT = 60
"""Glances get this much of the dial above the heuristic. With no network, as in a campaign, there are none."""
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


class RulesOfThumb(Record):
    """Holds the parameters of a skill that never looks ahead."""

    weights: Weights
    lapses: Lapses


class BothPlayers(Record):
    """Holds the parameters of a skill that sometimes looks ahead. The expert's part must come first."""

    expert: ExpertParameters
    rules_of_thumb: RulesOfThumb


class BothNotes(Record):
    """Holds the notes of a skill that sometimes looks ahead. The expert's part must come first."""

    cache: Cache
    outlook: DeckOutlook


rules_of_thumb_in, both_players_in, both_notes_in = viewer(RulesOfThumb), viewer(BothPlayers), viewer(BothNotes)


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


def by_rules(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Plays as the heuristic does, with lapses."""
    own, step = rules_of_thumb_in(context.parameters), top(state).step
    choose_by_weights(state, rules, own.weights, outlook_in(context.scratch), legal, count, context)
    for index in range(count if step == Step.ACTIONS or step == Step.EVENT_WINDOW else 0):
        context.scores[index] = _with_lapses(state, own.lapses, context, legal[index], context.scores[index])
    return best_scored(context, count)


def looking_ahead(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Plays some turns as the expert does, some at a glance, and the others as the heuristic does."""
    parameters = both_players_in(context.parameters)
    own, glancing_percent = parameters.rules_of_thumb, GLANCING_PERCENT * parameters.expert.static.has_network
    care = care_taken(own.lapses, context, state.turn, glancing_percent)
    if care != NONE:
        notes_in(context.scratch).care = care
        return choose(state, rules, legal, count, context)
    return choose_by_weights(state, rules, own.weights, both_notes_in(context.scratch).outlook, legal, count, context)


def _parameters(dial: Dial, skill: int, content: Any, scenario: Scenario) -> np.ndarray[Any, Any]:
    """Return a skill's `RulesOfThumb`, or if it looks ahead its `BothPlayers`, as 32-bit words."""
    sets = heuristic_sets(dial.game)
    tuned = sets.set_for(shipped_sets(sets), content, scenario.axes["difficulty"])
    own = np.array([*parameters_from(dial.with_habits(tuned, skill), content), *dial.lapses(skill)], np.int32)
    if not dial.expertise(skill):
        return own
    return np.concatenate([EXPERTS[dial.game].parameters(content, scenario), own])


DIAL = Dial(
    GAME.info.name,
    heuristic_skill=80,
    habits=HABITS,
    forgets=0.4,
    misjudges=60,
    by_rules=by_rules,
    looking_ahead=looking_ahead,
    parameters=_parameters,
)
register_dial(DIAL)
register_dial(dataclasses.replace(DIAL, game=LEGACY.info.name, habits=CAMPAIGN_HABITS, misjudges=120))
