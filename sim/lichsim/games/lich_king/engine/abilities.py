"""Decides when an ability applies, adds up standing effects, and starts abilities."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.board import area, enemies_on, heroes_in
from lichsim.games.lich_king.engine.cards import remove_reward
from lichsim.games.lich_king.engine.codes import ALL, STATS, Event, Owed, Source, Step, Who
from lichsim.games.lich_king.engine.rules import AbilityRow, Modifier, Rules
from lichsim.games.lich_king.engine.stack import push
from lichsim.games.lich_king.engine.state import Chance, Frame, State

MOST_USES = (1 << 15) - 1
"""A count of uses stops here, at the most that its 16-bit field holds."""


@jit
def meets_condition(state: State, rules: Rules, ability: AbilityRow, hero: int, space: int) -> bool:
    """Return whether an ability's `only_if` holds for `hero` on `space`."""
    if ability.needs_alone and heroes_in(state, rules, 1 << space) & ~(1 << hero):
        return False
    enough_cards = state.attempt.cards_played >= ability.needs_cards_played
    return enough_cards and enemies_on(state, space) >= ability.needs_enemies


@jit
def _user_of(state: State, rules: Rules, ability: AbilityRow, who: int, hero: int, space: int) -> int:
    """Return who has the ability if it applies to what `hero` does on `space`, and NONE if it does not apply."""
    user = ability.bearer + 0
    if ability.source == Source.QUEST:
        user = hero if has(state.active_quests, ability.bearer) else NONE
    elif ability.source == Source.REWARD:
        user = state.reward_holder[ability.bearer] + 0
    if user == NONE or who == (Who.OTHERS if user == hero else Who.SELF):
        return NONE
    origin = state.position[user] if ability.anchor == NONE else ability.anchor
    if not has(area(state, rules, ability.where, origin), space):
        return NONE
    return user if meets_condition(state, rules, ability, user if ability.answers_ghouls else hero, space) else NONE


@jit
def user_of(state: State, rules: Rules, modifier: Modifier, hero: int, space: int) -> int:
    """Return who has the standing effect if it applies to `hero` on `space`, and NONE if it does not apply."""
    return _user_of(state, rules, rules.abilities[modifier.ability], modifier.who, hero, space)


@jit
def standing(state: State, rules: Rules, activity: int, stat: int, hero: int, space: int) -> int:
    """Return the sum of the standing effects on one stat of one activity, for `hero` on `space`."""
    group = activity * STATS + stat
    total = 0
    for index in range(rules.first_modifier[group], rules.first_modifier[group + 1]):
        modifier = rules.modifiers[index]
        if user_of(state, rules, modifier, hero, space) != NONE:
            total += modifier.amount
    return total


@jit
def count_use(chance: Chance, ability: int) -> None:
    """Add one to the count of an ability's uses that goes into the results."""
    chance.tally.uses[ability] = min(chance.tally.uses[ability] + 1, MOST_USES)


@jit
def is_ready(state: State, ability: AbilityRow, user: int) -> bool:
    """Return whether an ability is within its limit and `user` can pay for it. A cost never takes the last health."""
    can_pay = (ability.health_cost == 0) | (state.health[user] > ability.health_cost)
    return (state.spent & ability.limit_bit == 0) & can_pay


@jit
def has_listeners(rules: Rules, trigger: int) -> bool:
    """Return whether any ability in the scenario has this trigger."""
    return rules.first_listener[trigger + 1] > rules.first_listener[trigger]


@jit
def keep_roll(state: State, frame: Frame) -> None:
    """Note the latest roll in an ability's frame, for its effects that count successes or blocks."""
    frame.successes = min(state.attempt.successes, ALL)
    frame.blocks = min(state.attempt.blocks, ALL)


@jit
def fire(state: State, rules: Rules, trigger: int, hero: int, space: int) -> None:
    """Put the abilities that an event triggers on the stack, so that they resolve in the order of the content."""
    index = rules.first_listener[trigger + 1] + 0
    while index > rules.first_listener[trigger]:
        index -= 1
        ability = rules.abilities[rules.listeners[index]]
        user = _user_of(state, rules, ability, ability.who, hero, space)
        if user != NONE:
            frame = push(state, Step.TRIGGERED, user, space, trigger)
            frame.hero = hero
            frame.row = rules.listeners[index]
            frame.cards_played = state.attempt.cards_played
            keep_roll(state, frame)


@jit
def _pay_for(state: State, rules: Rules, chance: Chance, row: int, user: int) -> None:
    """Spend what the ability at `row` costs: its limit, and any action, card or health."""
    ability = rules.abilities[row]
    note(chance.log, Event.ABILITY, user, row, 0)
    state.spent |= ability.limit_bit
    state.actions_left -= ability.takes_action
    if ability.leaves_game:
        remove_reward(state, rules, ability.bearer)
    if ability.health_cost:
        state.health[user] -= ability.health_cost
        note(chance.log, Event.WOUND, user, ability.health_cost, state.health[user])


@jit_out_of_line
def use_ability(
    state: State, rules: Rules, chance: Chance, row: int, user: int, hero: int, space: int, is_chosen: bool
) -> None:
    """Put the first effect of the ability at `row` on the stack. `hero` and `space` are those of its event.

    An ability that a player chose is paid for at once. One that an event forces is paid for only if it changes
    something.
    """
    ability = rules.abilities[row]
    # A triggered ability takes the place of its TRIGGERED frame, and so keeps the roll that is noted there.
    frame = push(state, Step.EFFECT, user, space, 0)
    frame.hero = hero
    frame.row = ability.first_effect
    frame.owed = Owed.PRICE_AND_COUNT
    if is_chosen or ability.counts_at_once:
        _pay_for(state, rules, chance, row, user)
        frame.owed = Owed.COUNT
    if ability.counts_at_once:
        count_use(chance, row)
        frame.owed = Owed.NOTHING


@jit_out_of_line
def settle_use(state: State, rules: Rules, chance: Chance, frame: Frame) -> None:
    """Count the ability in `frame` as used, and pay for it if need be. Call this before it changes anything."""
    row = rules.effects[frame.row].ability
    if frame.owed == Owed.PRICE_AND_COUNT:
        _pay_for(state, rules, chance, row, frame.owner)
    if frame.owed != Owed.NOTHING:
        count_use(chance, row)
    frame.owed = Owed.NOTHING
