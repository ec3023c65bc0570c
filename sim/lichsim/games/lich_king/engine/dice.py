"""Handles what fights, quest actions and rests share: standing effects, the roll, and the damage that follows."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.primitives import clear_record, has
from lichsim.engine.records import NONE
from lichsim.engine.rng import random_below
from lichsim.games.lich_king.engine.abilities import count_use, keep_roll, user_of
from lichsim.games.lich_king.engine.board import lich_king_damage
from lichsim.games.lich_king.engine.codes import STATS, Event, Kind, Stat, Step
from lichsim.games.lich_king.engine.contributions import distant_contributors
from lichsim.games.lich_king.engine.health import deal_wounds
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import Legal, offer, offer_pass, push
from lichsim.games.lich_king.engine.state import Chance, State


@jit_out_of_line
def begin_attempt(state: State, rules: Rules, chance: Chance, activity: int, hero: int, space: int) -> None:
    """Start a fight, quest action or rest, and add up the standing effects on it.

    The dice are not rolled yet, so a look-ahead can stop here and try each roll.
    """
    attempt = state.attempt
    clear_record(attempt)
    attempt.activity = activity
    attempt.hero = hero
    attempt.space = space
    note(chance.log, Event.ATTEMPT, hero, activity, space)
    counted = NONE
    for index in range(rules.first_modifier[activity * STATS], rules.first_modifier[(activity + 1) * STATS]):
        modifier = rules.modifiers[index]
        user = user_of(state, rules, modifier, hero, space)
        if user != NONE and (
            modifier.stat != Stat.CONTRIBUTE_FROM_AFAR or distant_contributors(state, rules, modifier, user, space)
        ):
            attempt.bonus[modifier.stat] += modifier.amount
            if modifier.ability != counted:
                count_use(chance, modifier.ability)
                note(chance.log, Event.STANDING_EFFECT, user, modifier.ability, 0)
                counted = modifier.ability + 0
    push(state, Step.ROLL, hero, space, 0)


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
def list_rerolls(state: State, rules: Rules, legal: Legal) -> int:
    """List a pass and one reroll for each different face that shows, and return the number of actions."""
    count = offer_pass(legal)
    seen = 0
    for die in range(rules.dice):
        if not has(seen, state.attempt.faces[die]):
            count = offer(legal, count, Kind.REROLL, state.attempt.hero, NONE, die)
        seen |= 1 << state.attempt.faces[die]
    return count


@jit
def reroll(state: State, rules: Rules, chance: Chance, die: int) -> None:
    """Spend one of the attempt's rerolls on a die."""
    state.attempt.bonus[Stat.REROLL] -= 1
    note(chance.log, Event.REROLL, state.attempt.hero, state.attempt.faces[die], 0)
    roll_die(state, rules, chance, die)
    read_dice(state, rules, rules.dice)


@jit
def settle_roll(state: State, chance: Chance) -> None:
    """Apply the standing effects to the roll. Cancelling and converting touch only what was rolled, not additions."""
    attempt = state.attempt
    bonus = attempt.bonus
    successes = max(0, attempt.successes - bonus[Stat.CANCEL_SUCCESSES])
    blocks = max(0, attempt.blocks - bonus[Stat.CANCEL_BLOCKS])
    attempt.successes = max(0, successes + bonus[Stat.ADD_SUCCESSES])
    attempt.blocks = max(0, blocks + bonus[Stat.ADD_BLOCKS])
    attempt.convertible = min(blocks, attempt.blocks, bonus[Stat.BLOCKS_AS_SUCCESSES])
    note(chance.log, Event.SYMBOLS, attempt.successes, attempt.blocks, attempt.activity)


@jit
def end_with_damage(state: State, rules: Rules, chance: Chance, damage: int) -> None:
    """End a fight or a quest action, whose enemies or quest deal `damage`."""
    attempt = state.attempt
    keep_roll(state, push(state, Step.AFTER_ACTION, attempt.hero, attempt.space, attempt.activity))
    damage += lich_king_damage(state, rules, attempt.space) + attempt.bonus[Stat.ADD_DAMAGE] - attempt.blocks
    if damage > 0 and not attempt.unharmed:
        state.wounds[attempt.hero] += damage
        deal_wounds(state, rules, chance)
