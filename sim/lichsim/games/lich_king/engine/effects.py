"""Carrying out an ability's effects, one row after another."""

from lichsim.core.jit import jit, jit_out_of_line
from lichsim.core.log import note
from lichsim.core.primitives import has, lowest_bit
from lichsim.core.records import NONE
from lichsim.games.lich_king.codes import ALL, Activity, Cause, Event, Kind, Op, Per, Place, Step, Trigger
from lichsim.games.lich_king.engine.abilities import is_ready
from lichsim.games.lich_king.engine.actions import move_hero
from lichsim.games.lich_king.engine.board import (
    add_ghouls,
    area,
    build_stronghold,
    enemies_on,
    raise_despair,
    slay,
)
from lichsim.games.lich_king.engine.cards import take_from_discards
from lichsim.games.lich_king.engine.dice import begin_attempt, roll_dice
from lichsim.games.lich_king.engine.health import deal_wounds, heal
from lichsim.games.lich_king.engine.rules import EffectRow, Rules
from lichsim.games.lich_king.engine.stack import pop, push
from lichsim.games.lich_king.engine.state import Action, Chance, Frame, State
from lichsim.games.lich_king.engine.targets import origin_of, subjects


@jit
def impending(state: State) -> Frame:
    """The ghoul or the defeat that the ability on the stack answers. Its amount is 0 once it is prevented."""
    depth = state.depth - 1
    while depth and state.stack[depth].step != Step.GHOUL and state.stack[depth].step != Step.DEFEAT:
        depth -= 1
    return state.stack[depth]


@jit_out_of_line
def still_triggers(state: State, rules: Rules, frame: Frame) -> bool:
    ability = rules.abilities[frame.row]
    if frame.amount == Trigger.WOULD_SPAWN or frame.amount == Trigger.WOULD_BE_DEFEATED:
        if impending(state).amount == 0:
            return False
        if ability.health_cost == 0:
            return state.spent & ability.limit_bit == 0
    return is_ready(state, ability, frame.owner)


@jit
def _amount_of(state: State, effect: EffectRow, origin: int) -> int:
    factor = 1
    if effect.per == Per.SUCCESS:
        factor = state.attempt.successes + 0
    elif effect.per == Per.BLOCK:
        factor = state.attempt.blocks + 0
    elif effect.per == Per.ENEMY:
        factor = enemies_on(state, origin)
    elif effect.per == Per.CARD_PLAYED:
        factor = state.attempt.cards_played + 0
    return min(effect.amount * factor, ALL)


@jit
def _heal_or_hurt(state: State, rules: Rules, chance: Chance, frame: Frame, origin: int) -> None:
    effect = rules.effects[frame.row]
    heroes = subjects(state, rules, effect, frame.owner, frame.hero, origin)
    for hero in range(rules.hero_count):
        if has(heroes, hero) and effect.op == Op.HEAL:
            heal(state, rules, chance, hero, frame.amount)
        elif has(heroes, hero):
            state.wounds[hero] += frame.amount
    if effect.op == Op.HURT:
        deal_wounds(state, rules, chance)


@jit
def _prevent(state: State, chance: Chance) -> None:
    threat = impending(state)
    threat.amount = 0
    if threat.step == Step.DEFEAT:
        state.health[threat.owner] = max(1, state.health[threat.owner])
    note(chance.log, Event.PREVENTED, threat.owner, threat.space, 0)


@jit_out_of_line
def start_effect(state: State, rules: Rules, chance: Chance, frame: Frame) -> None:
    """Carry out an effect that needs no choices, or get ready for those of one that does."""
    effect = rules.effects[frame.row]
    op = effect.op
    origin = origin_of(state, effect, frame.owner, frame.hero, frame.space)
    amount = _amount_of(state, effect, origin)
    frame.step = Step.EFFECT_CHOICE
    frame.amount = amount
    frame.may_stop = effect.optional
    frame.choices_left = 0
    if effect.asks:
        frame.choices_left = amount if effect.pooled else effect.times
        if effect.where == Place.GROUP:
            frame.choices_left -= 1
            frame.may_stop |= state.ghouls[origin] > 0
            state.marked = 1 << origin
            slay(state, rules, chance, origin, amount, 0)
    elif op == Op.REMOVE_GHOULS:
        spaces = area(state, rules, effect.where, origin) & state.ghoul_spaces
        while spaces:
            slay(state, rules, chance, lowest_bit(spaces), amount, 0)
            spaces &= spaces - 1
    elif op == Op.HEAL or op == Op.HURT:
        _heal_or_hurt(state, rules, chance, frame, origin)
    elif op == Op.SPAWN:
        spawning = push(state, Step.SPAWN_EACH, frame.owner, origin, amount)
        spawning.row = frame.row
        spawning.choices_left = 0
    elif op == Op.DESPAIR:
        raise_despair(state, rules, chance, Cause.EFFECT, amount)
    elif op == Op.ROLL:
        roll_dice(state, rules, chance, amount)
        note(chance.log, Event.SYMBOLS, state.attempt.successes, state.attempt.blocks, Activity.GENERAL)
    elif op == Op.EXTRA_ACTIONS:
        state.actions_left = min(state.actions_left + amount, ALL)
    elif op == Op.SKIP_SPAWNING:
        state.skip_spawning = True
    elif op == Op.SKIP_ABOMINATIONS:
        state.skip_abominations = True
    elif op == Op.PREVENT:
        _prevent(state, chance)
    else:
        state.replacement = effect.quest


@jit
def spawn_on_next_space(state: State, rules: Rules, frame: Frame) -> None:
    """Here `choices_left` is the first space not yet looked at."""
    spaces = area(state, rules, rules.effects[frame.row].where, frame.space) >> frame.choices_left
    if spaces == 0:
        pop(state)
        return
    space = frame.choices_left + lowest_bit(spaces)
    frame.choices_left = space + 1
    push(state, Step.GHOULS, state.current, space, frame.amount)


@jit_out_of_line
def answer_choice(state: State, rules: Rules, chance: Chance, frame: Frame, action: Action) -> None:
    if action.kind == Kind.PASS:
        frame.choices_left = 0
        return
    effect = rules.effects[frame.row]
    op, hero, space = effect.op, action.hero, action.space
    frame.may_stop = True
    frame.choices_left -= rules.abomination_health if action.kind == Kind.HIT_ABOMINATION else 1
    if op <= Op.TAKE_DISCARDS:
        frame.hero = hero
    if op == Op.MOVE or op == Op.PLACE:
        move_hero(state, rules, chance, hero, space, Event.MOVE)
    elif op == Op.FIGHT:
        begin_attempt(state, rules, chance, Activity.FIGHT, hero, space)
        state.attempt.unharmed = effect.unharmed
    elif op == Op.TAKE_DISCARDS:
        take_from_discards(state, rules, chance, hero, action.item)
    elif op == Op.REMOVE_GHOULS or op == Op.DAMAGE_ENEMIES:
        state.marked |= 1 << space
        abominations = int(action.kind == Kind.HIT_ABOMINATION)
        slay(state, rules, chance, space, 1 - abominations if effect.pooled else frame.amount, abominations)
    elif op == Op.PULL_GHOULS:
        origin = origin_of(state, effect, frame.owner, frame.hero, frame.space)
        add_ghouls(state, rules, space, -1)
        add_ghouls(state, rules, origin, 1)
        note(chance.log, Event.PULL, space, origin, 0)
    elif op == Op.CLEANSE:
        state.scourge_discards &= ~(1 << space)
        state.scourge_removed |= 1 << space
        note(chance.log, Event.CLEANSE, space, 0, 0)
        slay(state, rules, chance, space, ALL, 0)
    elif op == Op.STRONGHOLD:
        build_stronghold(state, chance, space)


@jit
def next_effect(state: State, rules: Rules, frame: Frame) -> None:
    effect = rules.effects[frame.row]
    state.marked = 0
    frame.step = Step.EFFECT
    frame.row += 1
    if effect.is_last:
        pop(state)
    if effect.chain_bit != NONE:
        state.spent &= ~(1 << effect.chain_bit)
    if effect.op == Op.TAKE_DISCARDS:
        for hero in range(rules.hero_count):
            if hero == state.current or not rules.solo:
                push(state, Step.HAND_LIMIT, hero, NONE, 0)
