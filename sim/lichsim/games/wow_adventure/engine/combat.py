"""A combat, against an enemy or a character. The defender goes first wherever both could act."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.primitives import clear_record
from lichsim.engine.records import NONE
from lichsim.engine.rng import random_below
from lichsim.games.wow_adventure.engine.board import is_on_track, place_marker
from lichsim.games.wow_adventure.engine.cards import discard_card, gain_item
from lichsim.games.wow_adventure.engine.characters import wound
from lichsim.games.wow_adventure.engine.codes import (
    COMBAT_DIE,
    ENEMY,
    Discovery,
    Event,
    Slot,
    Step,
    Task,
    Verb,
    When,
    Who,
)
from lichsim.games.wow_adventure.engine.powers import (
    ability_of,
    item_stats,
    power_at,
    power_count,
    sheet_of,
    side_up,
    suits_the_foe,
    trigger_powers,
)
from lichsim.games.wow_adventure.engine.quests import credit_quests
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import Chance, State, at_this_turn, foe_of, is_decided, push, push_for


@jit
def _printed(state: State, rules: Rules, seat: int) -> tuple[int, int, int, int]:
    """Return a fighter's attack, defense, damage and whether it is ranged, before any bonus.

    A weapon's attack replaces the character's, an ability's replaces both, and armor replaces the defense.
    """
    stats = rules.sides[state.enemy_side].stats if seat == ENEMY else sheet_of(state, rules, seat)
    attack, defense, ranged = stats.attack + 0, stats.defense + 0, stats.is_ranged + 0
    if seat != ENEMY:
        worn, replacement = state.players[seat].worn, state.fighters[seat].replacement
        if replacement or worn[Slot.WEAPON] != NONE:
            weapon = ability_of(rules, replacement).stats if replacement else item_stats(rules, worn[Slot.WEAPON])
            attack, ranged = weapon.attack + 0, weapon.is_ranged + 0
        defense = defense if worn[Slot.ARMOR] == NONE else item_stats(rules, worn[Slot.ARMOR]).defense + 0
    return attack, defense, stats.damage + 0, ranged


@jit_out_of_line
def combat_stats(state: State, rules: Rules, seat: int) -> tuple[int, int, int, bool]:
    """Return a fighter's attack, defense, damage and whether it is ranged, with every bonus that counts now."""
    attack, defense, damage, ranged = _printed(state, rules, seat)
    for who in range(1 + (foe_of(state, seat) != NONE)):
        holder = seat if who == Who.SELF else foe_of(state, seat)
        for place in range(power_count(state, rules, holder, When.ALWAYS)):
            power = rules.powers[power_at(state, rules, holder, place)[0]]
            is_on = power.when == When.ALWAYS and suits_the_foe(state, rules, holder, power)
            for row in range(power.effects.first, power.effects.end * is_on):
                verb, amount = rules.effects[row].verb, rules.effects[row].amount * (rules.effects[row].who == who)
                attack += amount * (verb == Verb.ATTACK)
                defense += amount * (verb == Verb.DEFENSE)
                damage += amount * (verb == Verb.DAMAGE)
                ranged += amount * (verb == Verb.RANGED)
    bonus, weapon = state.fighters[seat].bonus, state.fighters[seat].weapon_bonus
    damage, ranged = max(0, damage + bonus.damage + weapon.damage), ranged + bonus.ranged + weapon.ranged
    return attack + bonus.attack + weapon.attack, defense + bonus.defense + weapon.defense, damage, ranged > 0


@jit
def queue_combat(state: State, defender: int, side: int, card: int) -> None:
    """Have the active character attack `defender` next. For an enemy, give its side, and its card or NONE."""
    push_for(state, Step.BEGIN_COMBAT, defender, NONE, side, card, NONE)


@jit
def fight_card(state: State, rules: Rules, card: int) -> None:
    """Have the active character fight the enemy on a challenge card."""
    queue_combat(state, ENEMY, side_up(state, rules, card), card)


@jit
def _ask_both(state: State, step: int) -> None:
    """Ask each character in the combat the same question, the defender first."""
    push(state, step, state.turn_seat, NONE)
    if state.defender != ENEMY:
        push(state, step, state.defender, NONE)


@jit_out_of_line
def begin_combat(state: State, rules: Rules, chance: Chance, defender: int, side: int, card: int) -> None:
    """Start a combat, and put all of its steps on the stack."""
    state.defender, state.enemy_side, state.enemy_card, state.has_fought = defender, side, card, True
    state.battlefield = state.players[state.turn_seat].space
    state.fighters[defender].bonus.damage += state.ambushes
    state.fighters[defender].bonus.ranged += state.ambushes
    if defender != ENEMY:
        state.players[defender].energy = rules.defender_energy
        chance.tally.duels += 1
    note(chance.log, Event.COMBAT, state.turn_seat, defender, side)
    push(state, Step.END_COMBAT, state.turn_seat, NONE)
    push(state, Step.BLOWS, state.turn_seat, False)
    push(state, Step.BLOWS, state.turn_seat, True)
    _ask_both(state, Step.AFTER_ROLL)
    push(state, Step.ROLL_DICE, state.turn_seat, NONE)
    _ask_both(state, Step.BEFORE_ROLL)
    trigger_powers(state, rules, chance, state.turn_seat, When.FIGHT)
    trigger_powers(state, rules, chance, defender, When.FIGHT)


@jit_out_of_line
def roll(state: State, chance: Chance, seat: int) -> None:
    """Roll one fighter's combat die."""
    state.fighters[seat].die = 1 + random_below(
        at_this_turn(state, chance.combat_dice[int(seat != state.turn_seat)]), COMBAT_DIE
    )
    note(chance.log, Event.COMBAT_DIE, seat, state.fighters[seat].die, 0)


@jit
def offer_reroll(state: State, seat: int) -> None:
    """Ask a character who has rocket boots whether to roll the combat die again."""
    if seat != ENEMY and state.players[seat].tokens[Discovery.ROCKET_BOOTS]:
        push(state, Step.REROLL, seat, NONE)


@jit
def reroll(state: State, chance: Chance, seat: int) -> None:
    """Roll a fighter's die again, if its blow is still to come. The new face can set off powers."""
    if foe_of(state, seat) != NONE and state.fighters[seat].die:
        roll(state, chance, seat)
        push(state, Step.TRIGGERS, seat, NONE)
        offer_reroll(state, seat)


@jit
def roll_dice(state: State, chance: Chance) -> None:
    """Roll for both fighters, and then offer rerolls and set off `roll` powers."""
    if not is_decided(state):
        roll(state, chance, state.turn_seat)
        roll(state, chance, state.defender)
        push(state, Step.TRIGGERS, state.turn_seat, NONE)
        push(state, Step.TRIGGERS, state.defender, NONE)
        offer_reroll(state, state.turn_seat)
        offer_reroll(state, state.defender)


@jit
def _land(
    state: State, rules: Rules, chance: Chance, seat: int, foe: int, total: int, defense: int, damage: int
) -> None:
    """Strike one blow. If it hits, deal its damage and set off `hit` and `hurt` powers."""
    note(chance.log, Event.BLOW, seat, total, defense)
    if total >= defense:
        wound(state, rules, chance, foe, damage, seat)
        trigger_powers(state, rules, chance, foe, When.HURT)
        trigger_powers(state, rules, chance, seat, When.HIT)


@jit_out_of_line
def exchange_blows(state: State, rules: Rules, chance: Chance, is_ranged_step: bool) -> None:
    """Strike the ranged blows, or all that are left. The blows of one such step land together."""
    if is_decided(state):
        return
    one, other = state.turn_seat + 0, state.defender + 0
    attack, defense, damage, is_ranged = combat_stats(state, rules, one)
    foe_attack, foe_defense, foe_damage, is_foe_ranged = combat_stats(state, rules, other)
    if (is_ranged or not is_ranged_step) and state.fighters[one].die:
        _land(state, rules, chance, one, other, attack + state.fighters[one].die, foe_defense, damage)
        state.fighters[one].die = 0
    if (is_foe_ranged or not is_ranged_step) and state.fighters[other].die:
        _land(state, rules, chance, other, one, foe_attack + state.fighters[other].die, defense, foe_damage)
        state.fighters[other].die = 0


@jit
def _settle_with_enemy(state: State, rules: Rules, chance: Chance) -> None:
    """Give the reward and the item of a defeated enemy, or leave an undefeated one on the board."""
    seat, card, reward = state.turn_seat + 0, state.enemy_card + 0, rules.sides[state.enemy_side].reward
    if not state.fighters[ENEMY].is_down:
        if card != NONE and not is_on_track(state, card):
            place_marker(state, rules, chance, card, state.battlefield)
        return
    note(chance.log, Event.DEFEAT, ENEMY, 0, 0)
    if not state.fighters[seat].is_down:
        push_for(state, Step.EFFECTS, seat, NONE, reward.first, reward.end, NONE)
    if card != NONE and (state.fighters[seat].is_down or rules.cards[card].item == NONE):
        discard_card(state, rules, card)
    elif card != NONE:
        gain_item(state, rules, chance, seat, card)


@jit_out_of_line
def end_combat(state: State, rules: Rules, chance: Chance) -> None:
    """Resolve the result of a combat, and clear its bonuses.

    What is pushed last is done first: theft, then the defeat of the defender, then that of the attacker.
    """
    for turn in range(2):
        seat = state.defender + 0 if turn else state.turn_seat + 0
        if seat != ENEMY and state.fighters[seat].is_down:
            push(state, Step.DEFEAT, seat, NONE)
    if state.defender == ENEMY:
        _settle_with_enemy(state, rules, chance)
    else:
        state.players[state.defender].energy = 0
    for turn in range(2):
        seat = state.defender + 0 if turn else state.turn_seat + 0
        foe = foe_of(state, seat)
        if state.fighters[foe].is_down:
            credit_quests(state, rules, chance, seat, Task.DEFEAT, foe, 1)
        if state.fighters[foe].is_down and not state.fighters[seat].is_down:
            if state.defender != ENEMY:
                push(state, Step.STEAL, seat, foe)
            if seat != ENEMY:
                trigger_powers(state, rules, chance, seat, When.WIN)
    state.stale |= 1 << state.turn_seat | (state.defender != ENEMY) << state.defender
    clear_record(state.fighters[state.turn_seat])
    clear_record(state.fighters[state.defender])
    state.defender, state.is_negated = NONE, False
