"""Describes an action for the policy head, by what it is and by where it leaves its hero."""

from typing import Annotated

import numpy as np

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import count_bits, has, viewer
from lichsim.engine.records import NONE, Ints, Record
from lichsim.games.lich_king.engine.board import heroes_on
from lichsim.games.lich_king.engine.codes import MAX_MOVE, Icon, Kind, Op, Place, Who
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.state import Action, State
from lichsim_policies.learned.features import To3, To4, To6, To12, Top
from lichsim_policies.lich_king.expert.candidates import is_worth_considering
from lichsim_policies.lich_king.expert.features import REWARD_KINDS
from lichsim_policies.lich_king.expert.memory import EvaluationCache, StaticFeatures, cache_in, parameters_in
from lichsim_policies.lich_king.expert.observe import nearness
from lichsim_policies.lich_king.expert.quests import FAR

_TRAVEL_CARD, _HEAL_CARD, _DESTINATION = Kind.REST + 1, Kind.REST + 3, Kind.REST + 5
"""The first sorts are the basic `Kind`s. Each of these three is followed by its like for another hero."""
_MOVE_ABILITY, _FIGHT_ABILITY, _STRIKE_ABILITY = Kind.REST + 7, Kind.REST + 11, Kind.REST + 13
_PULL_ABILITY, _OTHER_ABILITY, _REWARD = Kind.REST + 15, Kind.REST + 17, Kind.REST + 19
"""Each sort of ability is followed by its like as a free action. A move's are followed by those for other heroes."""
_STRIKES = 1 << Op.REMOVE_GHOULS | 1 << Op.DAMAGE_ENEMIES
_FAMILIAR = _STRIKES | 1 << Op.FIGHT | 1 << Op.PULL_GHOULS
_WIDE_REACH = 3


class ActionFeatures(Record):
    """Describes an action. For a journey whose end is not chosen yet, the nearest end that it could have counts."""

    sort: Annotated[int, np.int8, Top(_REWARD + REWARD_KINDS - 1)]
    steps: To6
    """The spaces that the action moves its hero, or could."""
    near_quest: Annotated[Ints, np.int8, Top(FAR), 2]
    nearer_quest: Annotated[Ints, np.int8, Top(6), 2]
    """The actions by which the hero gets nearer to each of the first two quests, plus 2."""
    ghouls_there: To12
    """Three for each ghoul, plus 2 if the space's card may come soon, or 1 if it is discarded."""
    near_urgent: To4
    near_full: To4
    near_growing: To4
    near_ghouls: To4
    near_abomination: To4
    company: To12
    """The other heroes there, plus 3 for a stronghold and 6 for a quest."""
    seat: To12
    """The turns until the hero's own, plus 5 in the Lich King's region."""
    missing_health: To6
    like_cards: To3
    """The cards in hand with the icon of the one that is played."""


_features_in = viewer(ActionFeatures)


@jit
def is_unfamiliar(rules: Rules, row: int) -> bool:
    """Return whether an ability does something that its sort does not tell. A reward's sort is its kind."""
    ability = rules.abilities[row]
    return ability.ops & ~_FAMILIAR != 0 and not ability.leaves_game


@jit
def _sort_and_reach(state: State, rules: Rules, static: StaticFeatures, action: Action) -> tuple[int, int]:
    """Return an action's sort, and how far it reaches if its target is still to be chosen."""
    kind, is_for_another = action.kind + 0, int(action.hero != state.current)
    if kind <= Kind.REST:
        return kind, 0
    if kind == Kind.PLAY_CARD:
        is_travel = rules.card_icon[action.item] == Icon.TRAVEL
        return (_TRAVEL_CARD if is_travel else _HEAL_CARD) + is_for_another, rules.card_value[action.item] * is_travel
    if kind != Kind.USE_ABILITY:
        return _DESTINATION + is_for_another, 0
    ability = rules.abilities[action.item]
    effect, is_free = rules.effects[ability.first_effect], int(ability.actions == 0)
    if ability.leaves_game:
        sort = _REWARD + 0
        for reward_kind in range(REWARD_KINDS):
            sort += reward_kind * has(static.reward_kinds[reward_kind], ability.bearer)
        return sort, 0
    if effect.op > Op.PLACE:
        sort = (
            _STRIKE_ABILITY if has(_STRIKES, effect.op) else _FIGHT_ABILITY if effect.op == Op.FIGHT else _PULL_ABILITY
        )
        reach = 0 if effect.where == Place.HERE else _WIDE_REACH if Place.NEARBY < effect.where < Place.GROUP else 1
        return (_OTHER_ABILITY if is_unfamiliar(rules, action.item) else sort) + is_free, reach
    reach = MAX_MOVE if effect.op == Op.PLACE else effect.amount * effect.times
    return _MOVE_ABILITY + is_free + 2 * (effect.who != Who.SELF), reach


@jit
def _describe_end(
    state: State, rules: Rules, cache: EvaluationCache, features: ActionFeatures, start: int, end: int, reach: int
) -> None:
    """Fill in what lies around `end`, or within `reach` of it."""
    is_open = state.citadel_open
    for rank in range(2):
        quest = cache.board.ranked[rank]
        before = min(rules.distance[quest.is_citadel, quest.space, start], quest.by_air, FAR)
        after = max(0, min(rules.distance[quest.is_citadel, quest.space, end] - reach, quest.by_air, FAR))
        is_there = quest.region != NONE
        features.near_quest[rank] = (FAR - after) * is_there
        features.nearer_quest[rank] = max(0, min(2 + before - after, 6)) * is_there
    here, one = rules.within[is_open, reach, end], rules.within[is_open, reach + 1, end]
    two, three = rules.within[is_open, reach + 2, end], rules.within[is_open, reach + 3, end]
    features.near_urgent = nearness(state.full_spaces & cache.likely_soon, here, one, two, three)
    features.near_full = nearness(state.full_spaces, here, one, two, three)
    features.near_growing = nearness(state.stacked_spaces & cache.likely_soon, here, one, two, three)
    features.near_ghouls = nearness(state.stacked_spaces, here, one, two, three)
    features.near_abomination = nearness(state.abomination_spaces, here, one, two, three)
    chance = 2 if has(cache.likely_soon, end) else int(has(state.scourge_discards, end))
    features.ghouls_there = 3 * min(state.ghouls[end], 3) + chance


@jit_out_of_line
def describe_action(state: State, rules: Rules, context: Context, action: Action) -> bool:
    """Write an action's features into the notes, after `evaluate`. Return False instead if it is never taken."""
    if not is_worth_considering(state, rules, context, action):
        return False
    cache, kind = cache_in(context.scratch), action.kind
    features, hero = _features_in(cache.notes.activations.action), state.current if kind == Kind.PASS else action.hero
    start = state.position[hero]
    end = action.space if kind == Kind.MOVE or kind == Kind.FLIGHT_PATH or kind == Kind.CHOOSE else start
    features.sort, reach = _sort_and_reach(state, rules, parameters_in(context.parameters).static, action)
    reach = max(0, min(reach, MAX_MOVE))
    features.steps = min(reach + rules.distance[state.citadel_open, start, end], 6)
    _describe_end(state, rules, cache, features, start, end, reach)
    company = min(count_bits(heroes_on(state, rules, end) & ~(1 << hero)), 2)
    features.company = company + 3 * has(state.strongholds, end) + 6 * has(state.quest_spaces, end)
    seat, seated = 5 * (rules.region[end] == state.lich_king), state.current + 0
    while seated != hero:
        seat, seated = seat + 1, state.next_hero[seated] + 0
    features.seat, features.missing_health = seat, min(rules.max_health[hero] - state.health[hero], 6)
    is_card = kind == Kind.PLAY_CARD
    cards = state.icons[rules.hand_of[state.current], rules.card_icon[action.item * is_card]]
    features.like_cards = min(cards, 3) * is_card
    return True
