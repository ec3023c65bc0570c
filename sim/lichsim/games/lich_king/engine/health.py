"""Handles damage, Defend cards, healing and defeat."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.abilities import fire
from lichsim.games.lich_king.engine.board import raise_despair
from lichsim.games.lich_king.engine.cards import lose_hand
from lichsim.games.lich_king.engine.codes import Cause, Event, Step, Trigger
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import push
from lichsim.games.lich_king.engine.state import Chance, State


@jit
def heal(state: State, rules: Rules, chance: Chance, hero: int, amount: int) -> None:
    """Heal a hero by `amount`, up to their full health."""
    amount = max(0, min(amount, rules.max_health[hero] - state.health[hero]))
    state.health[hero] += amount
    note(chance.log, Event.HEAL, hero, amount, state.health[hero])


@jit
def deal_wounds(state: State, rules: Rules, chance: Chance) -> None:
    """Deal `state.wounds` to all heroes at once, after every chance to defend."""
    is_first = True
    for hero in range(rules.hero_count):
        if state.wounds[hero]:
            if is_first:
                push(state, Step.SUFFER, state.current, NONE, 0)
            is_first = False
            note(chance.log, Event.DAMAGE, hero, state.wounds[hero], 0)
            push(state, Step.DEFEND, hero, NONE, 0)


@jit
def suffer(state: State, rules: Rules, chance: Chance) -> None:
    """Take each hero's undefended wounds from their health, and start the defeat of any who reach 0."""
    for hero in range(rules.hero_count):
        if state.wounds[hero]:
            lost = min(state.wounds[hero], state.health[hero])
            state.wounds[hero] = 0
            state.health[hero] -= lost
            note(chance.log, Event.WOUND, hero, lost, state.health[hero])
            if lost and state.health[hero] == 0:
                push(state, Step.DEFEAT, hero, NONE, 1)
                fire(state, rules, Trigger.WOULD_BE_DEFEATED, hero, state.position[hero])


@jit_out_of_line
def defeat(state: State, rules: Rules, chance: Chance, hero: int) -> None:
    """Defeat a hero, who loses their hand, raises despair, and returns to their starting space at full health."""
    note(chance.log, Event.DEFEAT, hero, rules.start_space[hero], 0)
    chance.tally.defeats += 1
    lose_hand(state, rules, chance, hero)
    raise_despair(state, rules, chance, Cause.HERO_DEFEAT, rules.defeat_despair)
    state.position[hero] = rules.start_space[hero]
    state.health[hero] = rules.max_health[hero]
    if hero == state.attempt.hero:
        state.attempt.cards_played = 0
    if hero == state.current:
        state.acting = False
        state.has_fallen = True
