"""Decides whom an ability applies to, adds up standing effects, and keeps those that have a duration."""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.constants import Outcome
from lichsim.engine.log import note
from lichsim.engine.primitives import copy_record, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.board import area
from lichsim.games.lich_king.engine.codes import (
    ALL,
    MAX_GRANTS,
    NO_QUEST_NEEDED,
    STATS,
    Activity,
    Event,
    Per,
    Source,
    Stat,
    Step,
    Who,
)
from lichsim.games.lich_king.engine.conditions import meets_condition, multiplied
from lichsim.games.lich_king.engine.rules import AbilityRow, EffectRow, Modifier, Rules
from lichsim.games.lich_king.engine.stack import push
from lichsim.games.lich_king.engine.state import Chance, Counts, State


@jit
def _holder(state: State, rules: Rules, ability: AbilityRow, who: int, hero: int, space: int) -> int:
    """Return who has the ability if it applies to what `hero` does on `space`, whether or not abilities are banned."""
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
    return (
        user if meets_condition(state, rules, ability, user, user if ability.answers_ghouls else hero, space) else NONE
    )


@jit_rarely_run
def _is_silenced(state: State, rules: Rules, hero: int) -> bool:
    """Return whether a hero's own abilities are banned. Such a ban holds even if its own bearer is under one."""
    group = Activity.GENERAL * STATS + Stat.FORBID_ABILITIES
    for index in range(rules.first_modifier[group], rules.first_modifier[group + 1]):
        ban = rules.modifiers[index]
        if ban.slot != NONE:
            if state.lasting[ban.slot, hero]:
                return True
        elif _holder(state, rules, rules.abilities[ban.ability], ban.who, hero, state.position[hero]) != NONE:
            return True
    return False


@jit
def ability_user(state: State, rules: Rules, ability: AbilityRow, who: int, hero: int, space: int) -> int:
    """Return who has the ability if it applies to what `hero` does on `space`, and NONE if it does not apply."""
    user = _holder(state, rules, ability, who, hero, space)
    if rules.bans_abilities and user != NONE and ability.source == Source.HERO and _is_silenced(state, rules, user):
        return NONE
    return user


@jit
def user_of(state: State, rules: Rules, modifier: Modifier, hero: int, space: int) -> int:
    """Return who has the standing effect if it applies to `hero` on `space`, and NONE if it does not apply."""
    if modifier.slot != NONE:
        return hero if state.lasting[modifier.slot, hero] else NONE
    return ability_user(state, rules, rules.abilities[modifier.ability], modifier.who, hero, space)


@jit
def counts_the_roll(modifier: Modifier) -> bool:
    """Return whether a standing effect's amount depends on the roll that it applies to."""
    return Per.SUCCESS <= modifier.multiplier.per <= Per.SYMBOL


@jit_rarely_run
def amount_with(state: State, rules: Rules, modifier: Modifier, hero: int, space: int, roll: Counts) -> int:
    """Return the amount of a standing effect that applies to `hero` on `space`, if the dice show `roll`."""
    if modifier.slot != NONE:
        return state.lasting[modifier.slot, hero]
    return multiplied(state, rules, modifier.amount, modifier.multiplier, hero, space, roll)


@jit
def amount_for(state: State, rules: Rules, modifier: Modifier, hero: int, space: int) -> int:
    """Return the amount of a standing effect that applies to `hero` on `space`. One that counts the roll gives 0."""
    if modifier.is_plain:
        return modifier.amount
    return 0 if counts_the_roll(modifier) else amount_with(state, rules, modifier, hero, space, state.counts)


@jit
def has_modifiers(state: State, rules: Rules, activity: int, stat: int, hero: int) -> bool:
    """Return whether a standing effect could now change this stat of this activity for a hero, or for ANYONE."""
    return rules.modifier_quests[activity * STATS + stat, hero] & (state.active_quests | NO_QUEST_NEEDED) != 0


@jit
def is_modified(state: State, rules: Rules, activity: int, hero: int) -> bool:
    """Return whether a standing effect could now change any stat of this activity for a hero."""
    return rules.activity_quests[activity, hero] & (state.active_quests | NO_QUEST_NEEDED) != 0


@jit_out_of_line
def _total(state: State, rules: Rules, group: int, hero: int, space: int, icons: int) -> int:
    total = 0
    for index in range(rules.first_modifier[group], rules.first_modifier[group + 1]):
        modifier = rules.modifiers[index]
        if modifier.multiplier.icons & icons and user_of(state, rules, modifier, hero, space) != NONE:
            total += amount_for(state, rules, modifier, hero, space)
    return total


@jit
def standing(state: State, rules: Rules, activity: int, stat: int, hero: int, space: int) -> int:
    """Return the sum of the standing effects on one stat of one activity, for `hero` on `space`."""
    if not has_modifiers(state, rules, activity, stat, hero):
        return 0
    return _total(state, rules, activity * STATS + stat, hero, space, -1)


@jit
def standing_here(state: State, rules: Rules, stat: int, hero: int) -> int:
    """Return the sum of the standing effects on a stat that belongs to no roll, for a hero where they stand."""
    return standing(state, rules, Activity.GENERAL, stat, hero, state.position[hero])


@jit
def standing_for_card(state: State, rules: Rules, stat: int, hero: int, card: int) -> int:
    """Do as `standing_here` does, for the standing effects that concern this card's icon."""
    if not has_modifiers(state, rules, Activity.GENERAL, stat, hero):
        return 0
    return _total(state, rules, Activity.GENERAL * STATS + stat, hero, state.position[hero], 1 << rules.card_icon[card])


@jit
def _note_grant(state: State, slot: int, owner: int, heroes: int, amount: int) -> None:
    """Keep track of who granted what, since each hero's share ends with that hero's turn. Too many cap the game."""
    index = 0
    while index < state.grant_count and not (
        state.grants[index].slot == slot and state.grants[index].owner == owner and state.grants[index].heroes == heroes
    ):
        index += 1
    if index == MAX_GRANTS:
        state.outcome = Outcome.CAPPED
        return
    own = state.grants[index]
    total = amount + own.amount * (index < state.grant_count)
    own.slot, own.owner, own.heroes, own.amount = slot, owner, heroes, max(-ALL, min(total, ALL))
    state.grant_count = max(state.grant_count, index + 1)


@jit
def _add_lasting(state: State, rules: Rules, slot: int, heroes: int, amount: int) -> None:
    for hero in range(rules.hero_count):
        if has(heroes, hero):
            state.lasting[slot, hero] = max(-ALL, min(state.lasting[slot, hero] + amount, ALL))
    state.lasting_slots |= 1 << slot


@jit_rarely_run
def grant(state: State, rules: Rules, chance: Chance, effect: EffectRow, owner: int, heroes: int, amount: int) -> None:
    """Make an effect with a duration hold for each of the mask `heroes`. It adds to any earlier grant of itself."""
    slot = effect.slot
    if has(state.expiring, slot) and has(heroes, state.current):
        # The earlier grant ends with the action under way, and this one must outlive it.
        state.lasting[slot, state.current] = 0
        state.expiring &= ~(1 << slot)
    _add_lasting(state, rules, slot, heroes, amount)
    for hero in range(rules.hero_count):
        if has(heroes, hero):
            note(chance.log, Event.GRANT, hero, effect.ability, 0)
    if has(rules.ends_before_turn, slot):
        _note_grant(state, slot, owner, heroes, amount)


@jit_rarely_run
def end_lasting(state: State, rules: Rules, slots: int, heroes: int) -> None:
    """End the effects in the mask `slots` for each of the mask `heroes`."""
    slots &= state.lasting_slots
    while slots:
        slot, is_left = lowest_bit(slots), False
        slots &= slots - 1
        for hero in range(rules.hero_count):
            if has(heroes, hero):
                state.lasting[slot, hero] = 0
            is_left |= state.lasting[slot, hero] != 0
        state.lasting_slots &= ~(int(not is_left) << slot)


@jit_rarely_run
def end_lasting_between_turns(state: State, rules: Rules) -> None:
    """End the effects that held for the last turn, or until the turn of the hero who is about to start."""
    end_lasting(state, rules, rules.ends_with_turn | rules.ends_before_turn, -1)
    kept = 0
    for index in range(state.grant_count):
        own = state.grants[index]
        if own.owner != state.current:
            _add_lasting(state, rules, own.slot, own.heroes, own.amount)
            copy_record(state.grants[kept], own)
            kept += 1
    state.grant_count = kept


@jit
def spend_actions(state: State, rules: Rules, actions: int) -> None:
    """Take actions from the current hero. Call this before the action puts anything on the stack."""
    state.actions_left -= actions
    if state.lasting_slots & rules.ends_with_action:
        state.expiring = state.lasting_slots & rules.ends_with_action
        push(state, Step.EXPIRE, state.current, NONE, 0)
