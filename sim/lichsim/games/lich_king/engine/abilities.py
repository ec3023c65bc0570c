"""Triggers abilities, starts them, and pays for them."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.primitives import copy_record, has
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.cards import count_held, discard, remove_reward
from lichsim.games.lich_king.engine.codes import ALL, MAX_MOVE, NO_QUEST_NEEDED, Event, Owed, Stat, Step, Trigger
from lichsim.games.lich_king.engine.rules import AbilityRow, Rules
from lichsim.games.lich_king.engine.stack import impending, push
from lichsim.games.lich_king.engine.standing import ability_user, spend_actions, standing_for_card
from lichsim.games.lich_king.engine.state import Chance, Counts, Frame, State

MOST_USES = (1 << 15) - 1
"""A count of uses stops here, at the most that its 16-bit field holds."""


@jit
def count_use(chance: Chance, ability: int) -> None:
    """Add one to the count of an ability's uses that goes into the results."""
    chance.tally.uses[ability] = min(chance.tally.uses[ability] + 1, MOST_USES)


@jit
def is_spent(state: State, ability: AbilityRow) -> bool:
    """Return whether an ability has reached its limit."""
    return (ability.limit_bits != 0) & (ability.limit_bits & ~state.spent == 0)


@jit
def is_ready(state: State, rules: Rules, ability: AbilityRow, user: int) -> bool:
    """Return whether an ability is within its limit and `user` can pay for it. A cost never takes the last health."""
    can_pay = (ability.health_cost == 0) | (state.health[user] > ability.health_cost)
    if ability.card_cost:
        can_pay &= count_held(state, rules, user, ability.cost_icons) >= ability.card_cost
    return can_pay & (not is_spent(state, ability))


@jit
def has_listeners(rules: Rules, trigger: int) -> bool:
    """Return whether any ability in the scenario has this trigger."""
    return rules.listener_quests[trigger] != 0


@jit
def keep_roll(state: State, counts: Counts) -> None:
    """Note the latest roll, for the effects and conditions that count successes or blocks."""
    counts.successes = min(state.attempt.successes, ALL)
    counts.blocks = min(state.attempt.blocks, ALL)


@jit_out_of_line
def _push_listeners(state: State, rules: Rules, trigger: int, hero: int, space: int, kind: int) -> None:
    index = rules.first_listener[trigger + 1] + 0
    while index > rules.first_listener[trigger]:
        index -= 1
        ability = rules.abilities[rules.listeners[index]]
        user = ability_user(state, rules, ability, ability.who, hero, space) if has(ability.kinds, kind) else NONE
        if user != NONE:
            frame = push(state, Step.TRIGGERED, user, space, trigger)
            frame.hero = hero
            frame.row = rules.listeners[index]
            copy_record(frame.counts, state.counts)


@jit
def fire(state: State, rules: Rules, trigger: int, hero: int, space: int, kind: int) -> None:
    """Put the abilities that an event triggers on the stack, so that they resolve in the order of the content.

    `kind` is the event's `Activity`, `Harm` or `Icon`, or 0 if it has none. Its numbers must be in `state.counts`.
    """
    if rules.listener_quests[trigger] & (state.active_quests | NO_QUEST_NEEDED):
        _push_listeners(state, rules, trigger, hero, space, kind)


@jit
def fire_later(state: State, rules: Rules, trigger: int, hero: int, concerned: int, space: int, kind: int) -> None:
    """Fire a trigger once all that is pushed after this has resolved.

    If `space` is NONE, the event takes place wherever the hero `concerned` stands by then.
    """
    if has_listeners(rules, trigger):
        frame = push(state, Step.ANNOUNCE, hero, space, trigger)
        frame.hero, frame.choices_left = concerned, kind


@jit
def card_value(state: State, rules: Rules, hero: int, card: int) -> int:
    """Return what a card is worth when `hero` plays it, with any standing effects."""
    return max(
        0, min(rules.card_value[card] + standing_for_card(state, rules, Stat.ADD_CARD_VALUE, hero, card), MAX_MOVE)
    )


@jit
def play_card(state: State, rules: Rules, chance: Chance, hero: int, card: int) -> int:
    """Play a card from a hero's hand, and return the card's value."""
    value = card_value(state, rules, hero, card)
    discard(state, rules, chance, hero, card, Event.PLAY)
    if hero == state.attempt.hero:
        state.attempt.cards_played += 1
    return value


@jit
def ask_to_discard(state: State, decider: int, heroes: int, cards: int, icons: int) -> None:
    """Have the mask `heroes` discard so many cards between them, each with one of `icons`, as far as they can."""
    frame = push(state, Step.DISCARD, decider, NONE, cards)
    frame.heroes, frame.choices_left = heroes, icons


@jit
def _is_under_way(state: State, rules: Rules, row: int) -> bool:
    """Return whether a use of the ability at `row` has begun and is not over."""
    for depth in range(state.depth):
        frame = state.stack[depth]
        if frame.step == Step.EFFECT_CHOICE and rules.effects[frame.row].ability == row:
            return True
    return False


@jit_out_of_line
def still_triggers(state: State, rules: Rules, frame: Frame) -> bool:
    """Return whether a waiting ability can still be used, since those before it may have changed the game."""
    ability = rules.abilities[frame.row]
    if frame.amount >= Trigger.WOULD_SPAWN and impending(state).amount == 0:
        return False
    if ability.once_a_chain and _is_under_way(state, rules, frame.row):
        return False
    return is_ready(state, rules, ability, frame.owner)


@jit
def _pay_for(state: State, rules: Rules, chance: Chance, row: int, user: int) -> None:
    """Spend what the ability at `row` costs besides actions: a use within its limit, and any cards or health."""
    ability = rules.abilities[row]
    note(chance.log, Event.ABILITY, user, row, 0)
    unspent = ability.limit_bits & ~state.spent
    state.spent |= unspent & -unspent
    if ability.leaves_game:
        remove_reward(state, rules, ability.bearer)
    if ability.health_cost:
        state.health[user] -= ability.health_cost
        note(chance.log, Event.WOUND, user, ability.health_cost, state.health[user])
    if ability.card_cost:
        ask_to_discard(state, user, 1 << user, ability.card_cost, ability.cost_icons)


@jit_out_of_line
def use_ability(
    state: State, rules: Rules, chance: Chance, row: int, user: int, hero: int, space: int, is_chosen: bool
) -> None:
    """Put the first effect of the ability at `row` on the stack. `hero` and `space` are those of its event.

    An ability that a player chose is paid for at once. One that an event forces is paid for only if it changes
    something.
    """
    ability = rules.abilities[row]
    if ability.actions:
        spend_actions(state, rules, ability.actions)
    # A triggered ability takes the place of its TRIGGERED frame, and so keeps the counts that are noted there.
    frame = push(state, Step.EFFECT, user, space, 0)
    frame.hero = hero
    frame.row = ability.first_effect
    frame.waiting = 0
    frame.counts.enemies_removed *= ability.follows_action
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
