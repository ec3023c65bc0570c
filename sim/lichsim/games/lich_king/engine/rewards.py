"""Decides when rewards can be played, and enforces the hand limit."""

from lichsim.compiler.jit import jit, jit_rarely_run
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.abilities import is_ready
from lichsim.games.lich_king.engine.cards import rewards_of
from lichsim.games.lich_king.engine.codes import Kind, Stat, Step, Trigger
from lichsim.games.lich_king.engine.conditions import meets_condition
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import Legal, offer, offer_items, push
from lichsim.games.lich_king.engine.standing import standing_here
from lichsim.games.lich_king.engine.state import State


@jit
def open_window(state: State, rules: Rules, trigger: int) -> None:
    """Put a chance to play rewards on the stack, if anyone holds one with this trigger."""
    if state.rewards_in_hand & rules.rewards_for[trigger]:
        push(state, Step.REWARD_WINDOW, state.current, NONE, trigger)


@jit
def offer_rewards(state: State, rules: Rules, legal: Legal, count: int, trigger: int, rewards: int) -> int:
    """Add each way to play one of the mask `rewards` at this trigger, and return the new count."""
    if not rewards & rules.rewards_for[trigger]:
        return count
    for index in range(rules.first_listener[trigger], rules.first_listener[trigger + 1]):
        ability = rules.abilities[rules.listeners[index]]
        if has(rewards, ability.bearer):
            user = state.current if rules.solo else state.reward_holder[ability.bearer]
            if is_ready(state, rules, ability, user) and meets_condition(
                state, rules, ability, user, user, state.position[user]
            ):
                count = offer(legal, count, Kind.USE_ABILITY, user, NONE, rules.listeners[index])
    return count


@jit
def hand_limit(state: State, rules: Rules, hero: int) -> int:
    """Return how many cards a hero may hold, with any standing effects."""
    return rules.hand_limit + standing_here(state, rules, Stat.ADD_HAND_LIMIT, hero)


@jit
def is_over_hand_limit(state: State, rules: Rules, hero: int) -> bool:
    return state.hand_size[rules.hand_of[hero]] > hand_limit(state, rules, hero)


@jit_rarely_run
def _first_over_hand_limit(state: State, rules: Rules) -> int:
    for hero in range(rules.hero_count):
        is_holder = hero == state.current or not rules.solo
        if is_holder and state.types_held[rules.hand_of[hero]] and is_over_hand_limit(state, rules, hero):
            return hero
    return NONE + 0


@jit
def hero_over_hand_limit(state: State, rules: Rules) -> int:
    """Return a hero who must discard because a standing effect has lowered the hand limit or has ended, or NONE."""
    if not rules.bends_hand_limit:
        return NONE + 0
    return _first_over_hand_limit(state, rules)


@jit_rarely_run
def list_hand_limit(state: State, rules: Rules, legal: Legal, hero: int) -> int:
    """List the cards that a hero can discard and the rewards that they can play, and return their number."""
    count = offer_items(legal, 0, Kind.DISCARD, hero, state.types_held[rules.hand_of[hero]])
    if count == 0:
        # Only a tiny house-ruled limit gets here: the hand is all rewards, which are never discarded.
        count = offer(legal, 0, Kind.PASS, hero, NONE, NONE)
    rewards = rewards_of(state, rules, hero)
    count = offer_rewards(state, rules, legal, count, Trigger.ANY_TIME, rewards)
    return offer_rewards(state, rules, legal, count, Trigger.ACTION_STEP, rewards if state.acting else 0)
