"""Handles damage, Defend cards, healing and defeat."""

from lichsim.compiler.jit import jit, jit_rarely_run
from lichsim.engine.log import note
from lichsim.engine.masks import where_any
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.abilities import fire, has_listeners
from lichsim.games.lich_king.engine.board import raise_despair
from lichsim.games.lich_king.engine.cards import lose_hand
from lichsim.games.lich_king.engine.codes import ALL, Cause, Event, Harm, Stat, Step, Trigger
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import impending, push
from lichsim.games.lich_king.engine.standing import standing_here
from lichsim.games.lich_king.engine.state import Chance, State


@jit
def room_to_heal(state: State, rules: Rules, hero: int) -> int:
    """Return the most that a hero could heal now, which is 0 if healing is forbidden."""
    return (
        0 if standing_here(state, rules, Stat.FORBID_HEALING, hero) > 0 else rules.max_health[hero] - state.health[hero]
    )


@jit
def heal(state: State, rules: Rules, chance: Chance, hero: int, amount: int) -> None:
    """Heal a hero by `amount`, up to their full health."""
    amount = max(0, min(amount, room_to_heal(state, rules, hero)))
    # A hero who is healed before the defeat takes place is no longer defeated.
    for depth in range(state.depth if state.health[hero] == 0 and amount else 0):
        if state.stack[depth].step == Step.DEFEAT and state.stack[depth].owner == hero:
            state.stack[depth].amount = 0
    state.health[hero] += amount
    note(chance.log, Event.HEAL, hero, amount, state.health[hero])


@jit
def deal_wounds(state: State, rules: Rules, chance: Chance, harm: int) -> None:
    """Deal `state.wounds` to all heroes at once, after every chance to defend. `harm` is their source."""
    wounded = where_any(state.wounds, -1)
    if wounded:
        push(state, Step.SUFFER, state.current, NONE, harm)
    while wounded:
        hero = lowest_bit(wounded)
        wounded &= wounded - 1
        note(chance.log, Event.DAMAGE, hero, state.wounds[hero], 0)
        push(state, Step.DEFEND, hero, NONE, 0)


@jit_rarely_run
def _not_ignored(state: State, rules: Rules, chance: Chance, hero: int, damage: int) -> int:
    """Return what is left of some damage once the hero's standing effects have ignored their share."""
    ignored = min(damage, standing_here(state, rules, Stat.IGNORE_DAMAGE, hero))
    if ignored:
        note(chance.log, Event.DAMAGE_STOPPED, hero, ignored, 0)
    return damage - ignored


@jit_rarely_run
def _threaten(state: State, rules: Rules, chance: Chance, hero: int, damage: int, harm: int) -> None:
    """Put damage on the stack, under the abilities that can answer it. What they leave joins `state.wounds`."""
    damage = _not_ignored(state, rules, chance, hero, min(damage, ALL))
    if damage:
        push(state, Step.DAMAGE, hero, state.position[hero], damage)
        state.counts.points = damage
        fire(state, rules, Trigger.WOULD_TAKE_DAMAGE, hero, state.position[hero], harm)


@jit_rarely_run
def _hurt_watched(state: State, rules: Rules, chance: Chance, heroes: int, damage: int, harm: int) -> None:
    """Do as `hurt` does, where abilities may answer the damage. The abominations' blows are in `state.wounds`."""
    for hero in range(rules.hero_count if harm != Harm.ABOMINATIONS else 0):
        if state.wounds[hero]:
            # This damage comes from an ability that answers other damage, which must wait until this has resolved.
            push(state, Step.DAMAGE, hero, state.position[hero], min(state.wounds[hero], ALL))
            state.wounds[hero] = 0
    push(state, Step.WOUNDS, state.current, NONE, harm)
    for hero in range(rules.hero_count - 1, -1, -1):
        own = damage * has(heroes, hero)
        if harm == Harm.ABOMINATIONS:
            own, state.wounds[hero] = own + state.wounds[hero], 0
        _threaten(state, rules, chance, hero, own, harm)


@jit
def hurt(state: State, rules: Rules, chance: Chance, heroes: int, damage: int, harm: int) -> None:
    """Deal damage from the source `harm` to each of the mask `heroes`, along with any blows that have gathered."""
    if rules.watches_damage:
        _hurt_watched(state, rules, chance, heroes, damage, harm)
        return
    while heroes:
        state.wounds[lowest_bit(heroes)] += damage
        heroes &= heroes - 1
    deal_wounds(state, rules, chance, harm)


@jit
def redirect(state: State, rules: Rules, chance: Chance, hero: int) -> None:
    """Pass the impending damage to another hero. No ability answers it a second time."""
    threat = impending(state)
    note(chance.log, Event.REDIRECT, threat.owner, hero, threat.amount)
    state.wounds[hero] += _not_ignored(state, rules, chance, hero, threat.amount)
    threat.amount = 0


@jit
def suffer(state: State, rules: Rules, chance: Chance, harm: int) -> None:
    """Take each hero's undefended wounds from their health, and start the defeat of any who reach 0."""
    wounded = where_any(state.wounds, -1)
    while wounded:
        hero = lowest_bit(wounded)
        wounded &= wounded - 1
        lost = min(state.wounds[hero], state.health[hero])
        state.wounds[hero] = 0
        state.health[hero] -= lost
        note(chance.log, Event.WOUND, hero, lost, state.health[hero])
        state.counts.points = lost
        if lost and state.health[hero] == 0:
            push(state, Step.DEFEAT, hero, NONE, 1)
            fire(state, rules, Trigger.WOULD_BE_DEFEATED, hero, state.position[hero], 0)
        elif has_listeners(rules, Trigger.DAMAGE_TAKEN) and lost:
            fire(state, rules, Trigger.DAMAGE_TAKEN, hero, state.position[hero], harm)


@jit_rarely_run
def defeat(state: State, rules: Rules, chance: Chance, hero: int) -> None:
    """Defeat a hero, who loses their hand, raises despair, and returns to their starting space at full health."""
    note(chance.log, Event.DEFEAT, hero, rules.start_space[hero], 0)
    chance.tally.defeats += 1
    lose_hand(state, rules, chance, hero)
    raise_despair(state, rules, chance, Cause.HERO_DEFEAT, rules.defeat_despair)
    state.position[hero] = rules.start_space[hero]
    state.health[hero] = rules.max_health[hero]
    for depth in range(state.depth):
        # A defeat calls off an attempt that has been announced or interrupted, even on the hero's starting space.
        step = state.stack[depth].step
        if step in (Step.ATTEMPT, Step.RESUME_FIGHT) and state.stack[depth].owner == hero:
            state.stack[depth].origin = NONE
    if hero == state.attempt.hero:
        state.attempt.cards_played = 0
    if hero == state.current:
        state.acting = False
        state.has_fallen = True
