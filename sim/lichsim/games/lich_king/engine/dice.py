"""Handles what fights, quest actions and rests share: standing effects, the roll, and the damage that follows."""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.engine.log import note
from lichsim.engine.primitives import clear_record, has
from lichsim.engine.records import NONE
from lichsim.engine.rng import random_below
from lichsim.games.lich_king.engine.abilities import count_use, fire, has_listeners, keep_roll
from lichsim.games.lich_king.engine.board import lich_king_damage
from lichsim.games.lich_king.engine.codes import ALL, MAX_DICE, STATS, Activity, Event, Kind, Stat, Step, Trigger
from lichsim.games.lich_king.engine.contributions import allowances_for, distant_contributors
from lichsim.games.lich_king.engine.health import hurt
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import Legal, offer, offer_pass, push
from lichsim.games.lich_king.engine.standing import (
    amount_for,
    amount_with,
    counts_the_roll,
    end_lasting,
    is_modified,
    user_of,
)
from lichsim.games.lich_king.engine.state import Chance, Frame, State


@jit_out_of_line
def _add_standing_effects(state: State, rules: Rules, chance: Chance) -> None:
    """Add up the standing effects on the attempt that is starting, and count each of their abilities as used."""
    attempt, counted = state.attempt, NONE
    activity, hero, space = attempt.activity, attempt.hero, attempt.space
    for index in range(rules.first_modifier[activity * STATS], rules.first_modifier[(activity + 1) * STATS]):
        modifier = rules.modifiers[index]
        user = user_of(state, rules, modifier, hero, space)
        if user != NONE and (
            modifier.stat != Stat.CONTRIBUTE_FROM_AFAR or distant_contributors(state, rules, modifier, user, space)
        ):
            amount = amount_for(state, rules, modifier, hero, space)
            attempt.bonus[modifier.stat] += amount
            if modifier.ability != counted and (amount or counts_the_roll(modifier)):
                # An effect with a duration was counted when it was granted.
                if modifier.slot == NONE:
                    count_use(chance, modifier.ability)
                note(chance.log, Event.STANDING_EFFECT, user, modifier.ability, 0)
                counted = modifier.ability + 0


@jit
def begin_attempt(state: State, rules: Rules, chance: Chance, frame: Frame) -> None:
    """Start the fight, quest action or rest of an ATTEMPT frame, and add up the standing effects on it.

    The dice are not rolled yet, so a look-ahead can stop here and try each roll.
    """
    attempt, activity, hero, space = state.attempt, frame.amount, frame.owner, frame.space
    clear_record(attempt)
    attempt.activity = activity
    attempt.hero = hero
    attempt.space = space
    attempt.unharmed = frame.may_stop
    attempt.cards_played = frame.counts.cards_played
    attempt.bonus[Stat.ADD_HEALING if activity == Activity.REST else Stat.ADD_SUCCESSES] = frame.choices_left
    note(chance.log, Event.ATTEMPT, hero, activity, space)
    if is_modified(state, rules, activity, hero):
        _add_standing_effects(state, rules, chance)
    if activity == Activity.QUEST:
        attempt.allowances = allowances_for(state, rules, hero, space)
    if state.lasting_slots:
        end_lasting(state, rules, rules.ends_with_roll[activity], 1 << hero)
    frame.step = Step.ROLL


@jit
def announce_attempt(
    state: State, rules: Rules, chance: Chance,
    activity: int, hero: int, space: int, bonus: int, unharmed: bool, cards_played: int,
) -> None:  # fmt: skip
    """Start a fight, quest action or rest, after the abilities that come before it.

    `bonus` is the extra successes, or for a rest the extra healing.
    """
    frame = push(state, Step.ATTEMPT, hero, space, activity)
    frame.origin, frame.choices_left, frame.may_stop = state.position[hero], bonus, unharmed
    frame.counts.cards_played = cards_played
    if has_listeners(rules, Trigger.BEFORE_ACTION):
        fire(state, rules, Trigger.BEFORE_ACTION, hero, space, activity)
    else:
        begin_attempt(state, rules, chance, frame)


@jit
def dice_to_roll(state: State, rules: Rules) -> int:
    """Return the number of dice in the attempt under way."""
    return max(0, min(rules.dice + state.attempt.bonus[Stat.ADD_DICE], MAX_DICE))


@jit
def roll_die(state: State, rules: Rules, chance: Chance, die: int) -> None:
    """Roll one die, unless a look-ahead has loaded the face that it is to show."""
    if chance.loaded_count:
        chance.loaded_count -= 1
        state.attempt.faces[die] = chance.loaded_faces[chance.loaded_count]
    else:
        state.attempt.faces[die] = random_below(chance.dice, rules.faces)
    note(chance.log, Event.DIE, state.attempt.faces[die], 0, 0)


@jit
def read_dice(state: State, rules: Rules, dice: int) -> None:
    """Set the attempt's successes and blocks to those that the first `dice` dice show."""
    attempt = state.attempt
    attempt.successes = 0
    attempt.blocks = 0
    for die in range(dice):
        attempt.successes += rules.face_successes[attempt.faces[die]]
        attempt.blocks += rules.face_blocks[attempt.faces[die]]


@jit
def roll_dice(state: State, rules: Rules, chance: Chance, dice: int) -> None:
    """Roll `dice` dice, and count their symbols into the attempt."""
    for die in range(dice):
        roll_die(state, rules, chance, die)
    state.attempt.dice_rolled = dice
    read_dice(state, rules, dice)


@jit
def may_reroll(state: State) -> bool:
    """Return whether the attempt has a reroll left, of one die or of all."""
    return (state.attempt.bonus[Stat.REROLL] > 0) | (state.attempt.bonus[Stat.REROLL_ALL] > 0)


@jit_rarely_run
def list_rerolls(state: State, legal: Legal) -> int:
    """List a pass, a reroll for each different face that shows, and one of all the dice. Return their number."""
    attempt, count, seen = state.attempt, offer_pass(legal), 0
    for die in range(attempt.dice_rolled if attempt.bonus[Stat.REROLL] > 0 else 0):
        if not has(seen, attempt.faces[die]):
            count = offer(legal, count, Kind.REROLL, attempt.hero, NONE, die)
        seen |= 1 << attempt.faces[die]
    if attempt.bonus[Stat.REROLL_ALL] > 0 and attempt.dice_rolled:
        count = offer(legal, count, Kind.REROLL_ALL, attempt.hero, NONE, NONE)
    return count


@jit_rarely_run
def answer_reroll(state: State, rules: Rules, chance: Chance, kind: int, die: int) -> None:
    """Reroll one die or all of them, or on a pass give up the rerolls that are left."""
    attempt = state.attempt
    if kind == Kind.PASS:
        attempt.bonus[Stat.REROLL] = attempt.bonus[Stat.REROLL_ALL] = 0
    elif kind == Kind.REROLL:
        attempt.bonus[Stat.REROLL] -= 1
        note(chance.log, Event.REROLL, attempt.hero, attempt.faces[die], 0)
        roll_die(state, rules, chance, die)
        read_dice(state, rules, attempt.dice_rolled)
    else:
        attempt.bonus[Stat.REROLL_ALL] -= 1
        note(chance.log, Event.REROLL_ALL, attempt.hero, 0, 0)
        roll_dice(state, rules, chance, attempt.dice_rolled)


@jit_rarely_run
def _count_the_roll(state: State, rules: Rules) -> None:
    """Add the standing effects whose amounts depend on what the dice show."""
    attempt = state.attempt
    keep_roll(state, state.counts)
    group = attempt.activity * STATS
    for index in range(rules.first_modifier[group], rules.first_modifier[group + STATS]):
        modifier = rules.modifiers[index]
        if counts_the_roll(modifier) and user_of(state, rules, modifier, attempt.hero, attempt.space) != NONE:
            attempt.bonus[modifier.stat] += amount_with(
                state, rules, modifier, attempt.hero, attempt.space, state.counts
            )


@jit
def settle_roll(state: State, rules: Rules, chance: Chance) -> None:
    """Apply the standing effects to the roll. Cancelling and converting touch only what was rolled, not additions."""
    if rules.counts_rolls:
        _count_the_roll(state, rules)
    attempt = state.attempt
    bonus = attempt.bonus
    successes = max(0, attempt.successes - bonus[Stat.CANCEL_SUCCESSES])
    blocks = max(0, attempt.blocks - bonus[Stat.CANCEL_BLOCKS])
    attempt.successes = max(0, successes + bonus[Stat.ADD_SUCCESSES])
    attempt.blocks = max(0, blocks + bonus[Stat.ADD_BLOCKS])
    attempt.convertible = min(blocks, attempt.blocks, bonus[Stat.BLOCKS_AS_SUCCESSES])
    note(chance.log, Event.SYMBOLS, attempt.successes, attempt.blocks, attempt.activity)


@jit
def end_attempt(state: State, enemies_removed: int, healing: int) -> None:
    """Put the end of the attempt on the stack, with the numbers that the abilities which follow it can count."""
    attempt = state.attempt
    frame = push(state, Step.AFTER_ACTION, attempt.hero, attempt.space, attempt.activity)
    counts = frame.counts
    frame.may_stop = False  # This says that its cards are not counted yet, since Defend cards may follow.
    keep_roll(state, counts)
    counts.enemies_removed, counts.points = enemies_removed, max(0, min(healing, ALL))


@jit
def end_with_damage(state: State, rules: Rules, chance: Chance, damage: int, enemies_removed: int) -> None:
    """End a fight or a quest action, whose enemies or quest deal `damage`."""
    attempt = state.attempt
    end_attempt(state, enemies_removed, 0)
    damage += lich_king_damage(state, rules, attempt.space) + attempt.bonus[Stat.ADD_DAMAGE] - attempt.blocks
    if damage > 0 and not attempt.unharmed:
        # A fight and a quest action have the same numbers as an `Activity` and as a `Harm`.
        hurt(state, rules, chance, 1 << attempt.hero, damage, attempt.activity)
