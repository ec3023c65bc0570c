"""Carries out an ability's effects, one after another."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.abilities import is_ready, keep_roll, settle_use
from lichsim.games.lich_king.engine.actions import move_hero
from lichsim.games.lich_king.engine.board import (
    add_ghouls,
    area,
    build_stronghold,
    enemies_on,
    raise_despair,
    slay,
    spawn_abomination,
)
from lichsim.games.lich_king.engine.cards import take_from_discards
from lichsim.games.lich_king.engine.codes import (
    ALL,
    Activity,
    Cause,
    Event,
    Kind,
    Op,
    Per,
    Place,
    Stat,
    Step,
    Trigger,
    Who,
)
from lichsim.games.lich_king.engine.dice import begin_attempt, roll_dice
from lichsim.games.lich_king.engine.health import deal_wounds, heal
from lichsim.games.lich_king.engine.quests import discard_contributions
from lichsim.games.lich_king.engine.rules import EffectRow, Rules
from lichsim.games.lich_king.engine.stack import pop, push
from lichsim.games.lich_king.engine.state import Action, Chance, Frame, State
from lichsim.games.lich_king.engine.targets import origin_of, subjects
from lichsim.games.lich_king.engine.turn import grant_actions, scourge_cards_to_come


@jit
def impending(state: State) -> Frame:
    """Return the frame of the ghoul or defeat that the top ability answers. Its amount is 0 once it is prevented."""
    depth = state.depth - 1
    while depth and state.stack[depth].step != Step.GHOUL and state.stack[depth].step != Step.DEFEAT:
        depth -= 1
    return state.stack[depth]


@jit_out_of_line
def still_triggers(state: State, rules: Rules, frame: Frame) -> bool:
    """Return whether a waiting ability can still be used, since those before it may have changed the game."""
    is_preventable = frame.amount == Trigger.WOULD_SPAWN or frame.amount == Trigger.WOULD_BE_DEFEATED
    if is_preventable and impending(state).amount == 0:
        return False
    return is_ready(state, rules.abilities[frame.row], frame.owner)


@jit
def amount_of(state: State, effect: EffectRow, origin: int, successes: int, blocks: int, cards_played: int) -> int:
    """Return the effect's amount, multiplied by whatever its `per` counts."""
    factor = 1
    if effect.per == Per.SUCCESS:
        factor = successes
    elif effect.per == Per.BLOCK:
        factor = blocks
    elif effect.per == Per.ENEMY:
        factor = enemies_on(state, origin)
    elif effect.per == Per.CARD_PLAYED:
        factor = cards_played
    return min(effect.amount * factor, ALL)


@jit
def _open_to(state: State, rules: Rules, op: int, heroes: int) -> int:
    """Return those of `heroes` whose health a `heal` or a `hurt` could change."""
    for hero in range(rules.hero_count):
        is_at_the_end = state.health[hero] == (rules.max_health[hero] + 0 if op == Op.HEAL else 0)
        heroes &= ~(int(is_at_the_end) << hero)
    return heroes


@jit_out_of_line
def changes_anything(state: State, rules: Rules, effect: EffectRow, heroes: int, origin: int) -> bool:
    """Return whether an effect would change the game, once it has no choices left to ask for."""
    op = effect.op
    if op == Op.HEAL or op == Op.HURT:
        return _open_to(state, rules, op, heroes) != 0
    if op == Op.REMOVE_GHOULS:
        return area(state, rules, effect.where, origin) & state.ghoul_spaces != 0
    if op == Op.SPAWN or op == Op.SPAWN_ABOMINATION:
        return area(state, rules, effect.where, origin) != 0
    if op == Op.SKIP_SPAWNING:
        # Before the hero draw, a Scourge rate of 0 can still rise.
        is_early = state.stack[0].step == Step.ACTIONS or state.stack[0].step == Step.DRAW
        return scourge_cards_to_come(state, rules) > 0 or (is_early and not state.skip_spawning)
    if op == Op.SKIP_ABOMINATIONS:
        return not state.skip_abominations and state.stack[0].step != Step.END_TURN
    return op != Op.PREVENT or impending(state).amount != 0


@jit_out_of_line
def _heal_or_hurt(state: State, rules: Rules, chance: Chance, op: int, heroes: int, amount: int) -> None:
    """Heal or hurt each hero in the mask `heroes` by `amount`."""
    heroes = _open_to(state, rules, op, heroes)
    for hero in range(rules.hero_count):
        if has(heroes, hero) and op == Op.HEAL:
            is_falling = state.health[hero] == 0
            heal(state, rules, chance, hero, amount)
            # A hero who is healed before the defeat takes place is no longer defeated.
            for depth in range(state.depth if is_falling else 0):
                if state.stack[depth].step == Step.DEFEAT and state.stack[depth].owner == hero:
                    state.stack[depth].amount = 0
        elif has(heroes, hero):
            state.wounds[hero] += amount
    if op == Op.HURT:
        deal_wounds(state, rules, chance)


@jit
def _prevent(state: State, chance: Chance) -> None:
    """Stop the ghoul or the defeat that is about to happen. A hero who is saved keeps at least 1 health."""
    threat = impending(state)
    threat.amount = 0
    if threat.step == Step.DEFEAT:
        state.health[threat.owner] = max(1, state.health[threat.owner])
    note(chance.log, Event.PREVENTED, threat.owner, threat.space, 0)


@jit
def _carry_out(state: State, rules: Rules, chance: Chance, frame: Frame) -> None:
    """Carry out an effect that needs no choices."""
    effect = rules.effects[frame.row]
    op, origin, amount = effect.op, frame.origin, frame.amount
    if op == Op.SPAWN:
        spawning = push(state, Step.SPAWN_EACH, frame.owner, origin, amount)
        spawning.row = frame.row
        spawning.choices_left = 0
    elif op == Op.HEAL or op == Op.HURT:
        _heal_or_hurt(state, rules, chance, op, frame.heroes, amount)
    elif op == Op.REMOVE_GHOULS:
        spaces = area(state, rules, effect.where, origin) & state.ghoul_spaces
        while spaces:
            slay(state, rules, chance, lowest_bit(spaces), amount, 0)
            spaces &= spaces - 1
    elif op == Op.SPAWN_ABOMINATION:
        spaces = area(state, rules, effect.where, origin)
        while spaces:
            for _ in range(amount):
                spawn_abomination(state, rules, chance, lowest_bit(spaces))
            spaces &= spaces - 1
    elif op == Op.DESPAIR:
        raise_despair(state, rules, chance, Cause.EFFECT, amount)
    elif op == Op.ROLL:
        roll_dice(state, rules, chance, amount)
        keep_roll(state, frame)
        note(chance.log, Event.SYMBOLS, state.attempt.successes, state.attempt.blocks, Activity.GENERAL)
    elif op == Op.EXTRA_ACTIONS:
        grant_actions(state, chance, amount)
    elif op == Op.SKIP_SPAWNING:
        state.skip_spawning = True
        note(chance.log, Event.SKIP_SPAWNING, 0, 0, 0)
    elif op == Op.SKIP_ABOMINATIONS:
        state.skip_abominations = True
        note(chance.log, Event.SKIP_ABOMINATIONS, 0, 0, 0)
    elif op == Op.PREVENT:
        _prevent(state, chance)
    else:
        state.replacement = effect.quest


@jit_out_of_line
def start_effect(state: State, rules: Rules, chance: Chance, frame: Frame) -> None:
    """Carry out an effect that needs no choices, or get ready for those of one that does."""
    effect = rules.effects[frame.row]
    frame.origin = origin = origin_of(state, effect, frame.owner, frame.hero, frame.space)
    frame.step = Step.EFFECT_CHOICE
    frame.may_stop = effect.optional
    frame.amount = frame.choices_left = 0
    if origin != NONE:
        frame.amount = amount_of(state, effect, origin, frame.successes, frame.blocks, frame.cards_played)
        frame.heroes = subjects(state, rules, effect, frame.owner, frame.hero, origin)
    if effect.names_hero:
        frame.hero = state.current + 0 if effect.who == Who.CURRENT and effect.op != Op.CHOOSE_HERO else NONE
    if effect.names_space:
        frame.space = NONE
    if effect.op == Op.ROLL or effect.op == Op.FIGHT:
        frame.successes = frame.blocks = 0
    if frame.amount == 0:
        return
    if effect.asks:
        frame.choices_left = frame.amount if effect.pooled else effect.times
        if effect.where == Place.GROUP and not effect.optional:
            frame.choices_left -= 1
            frame.space = origin
            state.marked = 1 << origin
            if state.ghouls[origin]:
                frame.may_stop = True
                settle_use(state, rules, chance, frame)
                slay(state, rules, chance, origin, frame.amount, 0)
    elif changes_anything(state, rules, effect, frame.heroes, origin):
        settle_use(state, rules, chance, frame)
        _carry_out(state, rules, chance, frame)


@jit
def spawn_on_next_space(state: State, rules: Rules, frame: Frame) -> None:
    """Spawn a `spawn` effect's ghouls on its next space. `choices_left` holds the first space not yet looked at."""
    spaces = area(state, rules, rules.effects[frame.row].where, frame.space) >> frame.choices_left
    if spaces == 0:
        pop(state)
        return
    space = frame.choices_left + lowest_bit(spaces)
    frame.choices_left = space + 1
    push(state, Step.GHOULS, state.current, space, frame.amount)


@jit_out_of_line
def answer_choice(state: State, rules: Rules, chance: Chance, frame: Frame, action: Action) -> None:
    """Apply the effect under way to the target that a player chose, or stop it on a pass."""
    if action.kind == Kind.PASS:
        frame.choices_left = 0
        return
    effect = rules.effects[frame.row]
    op, hero, space = effect.op, action.hero, action.space
    frame.may_stop = True
    frame.choices_left -= rules.abomination_health if action.kind == Kind.HIT_ABOMINATION else 1
    if effect.names_hero:
        frame.hero = hero
    if effect.names_space:
        frame.space = space
    if op == Op.CHOOSE_HERO or (op == Op.PLACE and space == state.position[hero]):
        return
    if op >= Op.HEAL and not changes_anything(state, rules, effect, 1 << hero, space):
        return
    settle_use(state, rules, chance, frame)
    if op == Op.MOVE or op == Op.PLACE:
        move_hero(state, rules, chance, hero, space, Event.MOVE)
    elif op == Op.FIGHT:
        if state.attempt.bonus[Stat.DISCARD_CONTRIBUTIONS]:
            # The fight takes over the record of a quest action whose cards may still be owed.
            discard_contributions(state, rules, chance)
        begin_attempt(state, rules, chance, Activity.FIGHT, hero, space)
        state.attempt.unharmed = effect.unharmed
    elif op == Op.TAKE_DISCARDS:
        take_from_discards(state, rules, chance, hero, action.item)
    elif op == Op.REMOVE_GHOULS or op == Op.DAMAGE_ENEMIES:
        state.marked |= 1 << space
        abominations = int(action.kind == Kind.HIT_ABOMINATION)
        slay(state, rules, chance, space, 1 - abominations if effect.pooled else frame.amount, abominations)
    elif op == Op.PULL_GHOULS:
        add_ghouls(state, rules, space, -1)
        add_ghouls(state, rules, frame.origin, 1)
        note(chance.log, Event.PULL, space, frame.origin, 0)
    elif op == Op.CLEANSE:
        state.scourge_discards &= ~(1 << space)
        state.scourge_removed |= 1 << space
        note(chance.log, Event.CLEANSE, space, 0, 0)
        slay(state, rules, chance, space, ALL, 0)
    elif op == Op.STRONGHOLD:
        build_stronghold(state, chance, space)
    else:
        _heal_or_hurt(state, rules, chance, op, 1 << hero, frame.amount)


@jit
def next_effect(state: State, rules: Rules, frame: Frame) -> None:
    """Finish the effect under way, and go on to the ability's next one if there is any."""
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
