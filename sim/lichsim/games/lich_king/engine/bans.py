"""Applies the standing effects that forbid something."""

from lichsim.compiler.jit import jit, jit_rarely_run
from lichsim.engine.primitives import copy_record, has
from lichsim.games.lich_king.engine.codes import Activity, Kind, Stat, Step
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import Legal, top
from lichsim.games.lich_king.engine.standing import has_modifiers, standing, standing_for_card
from lichsim.games.lich_king.engine.state import Action, State


@jit
def is_banned(state: State, rules: Rules, stat: int, hero: int, space: int) -> bool:
    """Return whether a standing effect forbids what `stat` names to `hero` on `space`."""
    return standing(state, rules, Activity.GENERAL, stat, hero, space) > 0


@jit_rarely_run
def _banned_among(state: State, rules: Rules, stat: int, hero: int, spaces: int) -> int:
    banned = 0
    for space in range(rules.space_count):
        banned |= int(has(spaces, space) and is_banned(state, rules, stat, hero, space)) << space
    return banned


@jit
def allowed_among(state: State, rules: Rules, stat: int, hero: int, spaces: int) -> int:
    """Return those of the mask `spaces` on which what `stat` names is not forbidden to `hero`."""
    if not has_modifiers(state, rules, Activity.GENERAL, stat, hero):
        return spaces
    return spaces & ~_banned_among(state, rules, stat, hero, spaces)


@jit
def destinations(state: State, rules: Rules, hero: int, steps: int) -> int:
    """Return a mask of the other spaces on which a hero can end a move of up to `steps` steps."""
    here = state.position[hero]
    return allowed_among(
        state, rules, Stat.FORBID_ENTRY, hero, rules.within[state.citadel_open, steps, here] & ~(1 << here)
    )


@jit
def _is_card_banned(state: State, rules: Rules, action: Action) -> bool:
    step = top(state).step
    player, receiver = action.hero + 0, state.attempt.hero + 0 if step == Step.FIGHT else top(state).owner + 0
    if step == Step.ACTIONS:
        player, receiver = state.current + 0, action.hero + 0
    if standing_for_card(state, rules, Stat.FORBID_CARDS, player, action.item) > 0:
        return True
    return player != receiver and standing_for_card(state, rules, Stat.FORBID_HELPING, player, action.item) > 0


@jit
def _is_action_banned(state: State, rules: Rules, action: Action) -> bool:
    kind, hero = action.kind, action.hero
    if kind == Kind.PLAY_CARD:
        return _is_card_banned(state, rules, action)
    if kind == Kind.MOVE or kind == Kind.FLIGHT_PATH:
        way = Stat.FORBID_MOVE if kind == Kind.MOVE else Stat.FORBID_FLIGHT
        return is_banned(state, rules, way, hero, state.position[hero]) or is_banned(
            state, rules, Stat.FORBID_ENTRY, hero, action.space
        )
    if kind == Kind.FIGHT or kind == Kind.QUEST:
        return is_banned(
            state, rules, Stat.FORBID_FIGHT if kind == Kind.FIGHT else Stat.FORBID_QUEST, hero, action.space
        )
    return False


@jit_rarely_run
def drop_banned(state: State, rules: Rules, legal: Legal, count: int) -> int:
    """Take the forbidden actions and cards out of a list, and return how many are left. A pass or a strike stays."""
    kept = 0
    for index in range(count):
        if not _is_action_banned(state, rules, legal[index]):
            copy_record(legal[kept], legal[index])
            kept += 1
    return kept
