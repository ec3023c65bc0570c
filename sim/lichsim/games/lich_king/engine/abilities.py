"""When an ability applies, what standing effects add up to, and how abilities start."""

from lichsim.core.jit import jit
from lichsim.core.log import note
from lichsim.core.primitives import has
from lichsim.core.records import NONE
from lichsim.games.lich_king.codes import STATS, Event, Source, Step, Who
from lichsim.games.lich_king.engine.board import area, enemies_on, heroes_in
from lichsim.games.lich_king.engine.cards import remove_reward
from lichsim.games.lich_king.engine.rules import AbilityRow, Rules
from lichsim.games.lich_king.engine.stack import push
from lichsim.games.lich_king.engine.state import Chance, State

MOST_USES = (1 << 15) - 1


@jit
def meets_condition(state: State, rules: Rules, ability: AbilityRow, hero: int, space: int) -> bool:
    if ability.needs_alone and heroes_in(state, rules, 1 << space) & ~(1 << hero):
        return False
    enough_cards = state.attempt.cards_played >= ability.needs_cards_played
    return enough_cards and enemies_on(state, space) >= ability.needs_enemies


@jit
def user_of(state: State, rules: Rules, ability: AbilityRow, hero: int, space: int) -> int:
    """Who has the ability if it applies to what `hero` does on `space`, and NONE if it does not apply."""
    user = ability.bearer + 0
    if ability.source == Source.QUEST:
        user = hero if has(state.active_quests, ability.bearer) else NONE
    elif ability.source == Source.REWARD:
        user = state.reward_holder[ability.bearer] + 0
    if user == NONE or ability.who == (Who.OTHERS if user == hero else Who.SELF):
        return NONE
    origin = state.position[user] if ability.anchor == NONE else ability.anchor
    if has(area(state, rules, ability.where, origin), space) and meets_condition(state, rules, ability, hero, space):
        return user
    return NONE


@jit
def standing(state: State, rules: Rules, activity: int, stat: int, hero: int, space: int) -> int:
    """The sum of the standing effects on one stat, for `hero` on `space`."""
    group = activity * STATS + stat
    total = 0
    for index in range(rules.first_modifier[group], rules.first_modifier[group + 1]):
        modifier = rules.modifiers[index]
        if user_of(state, rules, rules.abilities[modifier.ability], hero, space) != NONE:
            total += modifier.amount
    return total


@jit
def count_use(chance: Chance, event: int, ability: int, user: int) -> None:
    chance.tally.uses[ability] = min(chance.tally.uses[ability] + 1, MOST_USES)
    note(chance.log, event, user, ability, 0)


@jit
def is_ready(state: State, ability: AbilityRow, user: int) -> bool:
    """Within its limit, and affordable. A cost never takes the last health."""
    return (state.spent & ability.limit_bit == 0) & (state.health[user] > ability.health_cost)


@jit
def has_listeners(rules: Rules, trigger: int) -> bool:
    return rules.first_listener[trigger + 1] > rules.first_listener[trigger]


@jit
def fire(state: State, rules: Rules, trigger: int, hero: int, space: int) -> None:
    """Stack the abilities that an event triggers. They resolve in the order of the content."""
    index = rules.first_listener[trigger + 1] + 0
    while index > rules.first_listener[trigger]:
        index -= 1
        user = user_of(state, rules, rules.abilities[rules.listeners[index]], hero, space)
        if user != NONE:
            frame = push(state, Step.TRIGGERED, user, space, trigger)
            frame.hero = hero
            frame.row = rules.listeners[index]


@jit
def use_ability(state: State, rules: Rules, chance: Chance, row: int, user: int, hero: int, space: int) -> None:
    """Pay for an ability and stack its first effect. `hero` and `space` are those of its event."""
    ability = rules.abilities[row]
    count_use(chance, Event.ABILITY, row, user)
    state.spent |= ability.limit_bit
    state.actions_left -= ability.takes_action
    if ability.leaves_game:
        remove_reward(state, rules, ability.bearer)
    if ability.health_cost:
        state.health[user] -= ability.health_cost
        note(chance.log, Event.WOUND, user, ability.health_cost, state.health[user])
    frame = push(state, Step.EFFECT, user, space, 0)
    frame.hero = hero
    frame.row = ability.first_effect
