"""The skill dial in Wrath of the Lich King: the heuristic with a beginner's habits, and turns of the expert."""

from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.compiler.jit import jit
from lichsim.engine.context import Context
from lichsim.engine.primitives import viewer
from lichsim.engine.records import NONE, Record
from lichsim.games.lich_king.content.schema import Content
from lichsim.games.lich_king.engine.codes import Kind, Step
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import Legal, top
from lichsim.games.lich_king.engine.state import Action, State
from lichsim_policies.learned.memory import notes_in
from lichsim_policies.lich_king.expert.choose import choose
from lichsim_policies.lich_king.expert.memory import EvaluationCache, ExpertParameters
from lichsim_policies.lich_king.expert.parameters import PLAYER
from lichsim_policies.lich_king.heuristic.plan import Plan, plan_in
from lichsim_policies.lich_king.heuristic.policy import choose_by_rules
from lichsim_policies.lich_king.heuristic.weights import SETS, Weights, parameters_from
from lichsim_policies.skill.dial import Dial, register_dial
from lichsim_policies.skill.lapses import FORGOTTEN, Lapses, best_scored, care_taken, is_forgotten, overrating
from lichsim_policies.weight_sets import shipped_sets

GLANCING_PERCENT = 80
"""A glance has most of the expert's strength, so glances get most of the dial above the heuristic."""
HABITS = {
    # A beginner does not know which Scourge cards can come next, so every stack of ghouls looks alike.
    **{f"exposure_{where}_percent": 120 for where in ("in_deck", "buried", "discarded")},
    "exposure_on_top_percent": 0,
    "exposure_before_rise_percent": 0,
    # Each hero makes for the nearest quest, however hard, and not for the one where the others are.
    "ally_near_quest": 0,
    "ally_on_quest": 0,
    "quest_damage": 40,
    # Ghouls are fought where they are met, but seldom sought out, and a hurt hero rests early.
    "fight_plan_percent": 15,
    "health": 80,
    "advance": 90,
    # Good cards are saved for a better moment.
    "fight_card_point": 100,
    "travel_card": 150,
    "keep_reward": 1000,
    "keep_reward_late": 400,
}


class RulesOfThumb(Record):
    """Holds the parameters of a skill that never looks ahead."""

    lapses: Lapses
    weights: Weights


class BothPlayers(Record):
    """Holds the parameters of a skill that sometimes looks ahead. The expert's part must come first."""

    expert: ExpertParameters
    rules_of_thumb: RulesOfThumb


class BothNotes(Record):
    """Holds the notes of a skill that sometimes looks ahead. The expert's part must come first."""

    cache: EvaluationCache
    plan: Plan


rules_of_thumb_in, both_players_in, both_notes_in = viewer(RulesOfThumb), viewer(BothPlayers), viewer(BothNotes)


@jit
def _with_lapses(state: State, rules: Rules, lapses: Lapses, context: Context, action: Action, score: int) -> int:
    """Return an action's score as a weaker player sees it. A card or a pass is never overrated."""
    step, kind = top(state).step, action.kind
    if kind == Kind.USE_ABILITY:
        # A reward that would otherwise be discarded is not overlooked.
        if step != Step.HAND_LIMIT and is_forgotten(lapses, context, state.turn, action.item):
            return score - FORGOTTEN
        if rules.abilities[action.item].leaves_game:
            return score
    if step != Step.ACTIONS or kind == Kind.PASS or kind == Kind.PLAY_CARD:
        return score
    subject = action.item + 0 if kind == Kind.USE_ABILITY else action.space + 0
    return score + overrating(lapses, context, state.turn, kind + 32 * (subject + 1))


def by_rules(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Plays by the heuristic's rules, with lapses."""
    own = rules_of_thumb_in(context.parameters)
    choose_by_rules(state, rules, own.weights, plan_in(context.scratch), legal, count, context)
    for index in range(count):
        context.scores[index] = _with_lapses(state, rules, own.lapses, context, legal[index], context.scores[index])
    return best_scored(context, count)


def looking_ahead(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Plays some turns as the expert does, some at a glance, and the others by the heuristic's rules."""
    own = both_players_in(context.parameters).rules_of_thumb
    care = care_taken(own.lapses, context, state.turn, GLANCING_PERCENT)
    if care != NONE:
        notes_in(context.scratch).care = care
        return choose(state, rules, legal, count, context)
    return choose_by_rules(state, rules, own.weights, both_notes_in(context.scratch).plan, legal, count, context)


def _parameters(dial: Dial, skill: int, content: Content, scenario: Scenario) -> np.ndarray[Any, Any]:
    """Return a skill's `RulesOfThumb`, or if it looks ahead its `BothPlayers`, as 32-bit words."""
    tuned = SETS.set_for(shipped_sets(SETS), content, scenario.axes["difficulty"])
    own = np.array([*dial.lapses(skill), *parameters_from(dial.with_habits(tuned, skill), content)], np.int32)
    if not dial.expertise(skill):
        return own
    return np.concatenate([PLAYER.parameters(content, scenario), own])


DIAL = Dial(
    "lich-king",
    heuristic_skill=60,
    habits=HABITS,
    forgets=0.3,
    misjudges=200,
    by_rules=by_rules,
    looking_ahead=looking_ahead,
    parameters=_parameters,
)
register_dial(DIAL)
