"""Damage, healing, defeat and levels."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.decks import add_to_bag
from lichsim.engine.log import note
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.engine.cards import detach, draw_to_limit
from lichsim.games.wow_adventure.engine.codes import ENEMY, MOST, Discovery, Event, Step, Task
from lichsim.games.wow_adventure.engine.quests import credit_quests
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import Chance, State, foe_of, push, push_for


@jit_out_of_line
def check_health(state: State, rules: Rules, chance: Chance, seat: int, doer: int) -> None:
    """Defeat a character who has no health left, and let `doer` steal. In a combat, that waits until its end."""
    player = state.players[seat]
    if player.damage < player.health or player.is_falling:
        return
    player.is_falling = True
    if foe_of(state, seat) != NONE:
        state.fighters[seat].is_down = True
        return
    push(state, Step.DEFEAT, seat, NONE)
    if doer != NONE and doer != ENEMY and doer != seat:
        push(state, Step.STEAL, doer, seat)
        credit_quests(state, rules, chance, doer, Task.DEFEAT, seat, 1)


@jit_out_of_line
def wound(state: State, rules: Rules, chance: Chance, seat: int, amount: int, doer: int) -> None:
    """Deal damage to a character or the enemy, and count it for the quests of `doer`. Any damage defeats an enemy."""
    if amount <= 0:
        return
    if seat == ENEMY:
        state.fighters[ENEMY].is_down = True
        return
    player = state.players[seat]
    player.damage = min(2 * MOST, player.damage + amount)
    note(chance.log, Event.WOUND, seat, amount, max(0, player.health - player.damage))
    check_health(state, rules, chance, seat, doer)
    credit_quests(state, rules, chance, doer, Task.WOUND, seat, amount)


@jit_out_of_line
def heal(state: State, chance: Chance, seat: int, amount: int) -> None:
    """Take damage off a character, unless it has already fallen."""
    player = state.players[seat]
    amount = min(amount, player.damage) * (not player.is_falling)
    if amount > 0:
        player.damage -= amount
        note(chance.log, Event.HEAL, seat, amount, 0)


@jit
def cure(state: State, seat: int) -> None:
    """Discard all of a character's disease tokens."""
    add_to_bag(state.box, Discovery.DISEASE, state.players[seat].tokens[Discovery.DISEASE])
    state.players[seat].tokens[Discovery.DISEASE] = 0
    state.stale |= 1 << seat


@jit_out_of_line
def defeat(state: State, chance: Chance, seat: int) -> None:
    """Restore a defeated character, discard what is attached to it, and send it to the nearest city."""
    player = state.players[seat]
    note(chance.log, Event.DEFEAT, seat, 0, 0)
    chance.tally.defeats += seat == 0
    player.damage, player.side, player.is_falling = 0, 0, False
    cure(state, seat)
    detach(state, NONE, NONE, seat)
    push_for(state, Step.RESURRECT, seat, NONE, player.space, NONE, NONE)


@jit_out_of_line
def gain_level(state: State, rules: Rules, chance: Chance, seat: int, level: int) -> None:
    """Raise a character to a level that it has not reached yet, which heals it and draws cards."""
    player = state.players[seat]
    if level > player.level:
        note(chance.log, Event.LEVEL, seat, level, 0)
        heal(state, chance, seat, 2 * MOST)
        player.level = level
        state.stale |= 1 << seat
        draw_to_limit(state, chance, seat, rules.level_cards)
