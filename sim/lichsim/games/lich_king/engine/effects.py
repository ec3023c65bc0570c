"""Runs an ability's effects one after another, and carries out those that need no choices."""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.engine.log import note
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.abilities import ask_to_discard, keep_roll, settle_use
from lichsim.games.lich_king.engine.board import lower_despair, raise_despair, slay, spawn_abomination
from lichsim.games.lich_king.engine.codes import ALL, Activity, Cause, Event, Harm, Op, Place, Step, Who
from lichsim.games.lich_king.engine.dice import roll_dice
from lichsim.games.lich_king.engine.health import heal, hurt
from lichsim.games.lich_king.engine.looking import look
from lichsim.games.lich_king.engine.readiness import changes_anything, open_to
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.seen_cards import shuffle_scourge_deck
from lichsim.games.lich_king.engine.stack import impending, pop, push
from lichsim.games.lich_king.engine.standing import grant
from lichsim.games.lich_king.engine.state import Chance, Frame, State
from lichsim.games.lich_king.engine.targets import aim, chooses_items, reach
from lichsim.games.lich_king.engine.turn import draw_hero_cards, grant_actions


@jit_out_of_line
def remove_enemies(
    state: State, rules: Rules, chance: Chance, frame: Frame, space: int, ghouls: int, abominations: int
) -> None:
    """Remove enemies from a space for the ability in `frame`, which keeps count of them."""
    removed = slay(state, rules, chance, space, ghouls, abominations)
    frame.counts.enemies_removed = min(frame.counts.enemies_removed + removed, ALL)


@jit
def _previous_hero(state: State, hero: int) -> int:
    """Return the hero who plays before this one."""
    previous = hero + 0
    while state.next_hero[previous] != hero:
        previous = state.next_hero[previous] + 0
    return previous


@jit
def _first_to_play(state: State, heroes: int) -> int:
    """Return the first of the mask `heroes` in the order of play, starting with the current hero."""
    hero = state.current + 0
    while not has(heroes, hero):
        hero = state.next_hero[hero] + 0
    return hero


@jit_out_of_line
def act_on_heroes(state: State, rules: Rules, chance: Chance, frame: Frame, heroes: int) -> None:
    """Carry out the `heal`, `hurt`, `draw`, `discard` or lasting effect in `frame`, for the mask `heroes`."""
    effect, amount = rules.effects[frame.row], frame.amount
    op = effect.op
    if op == Op.HEAL or op == Op.HURT:
        heroes = open_to(state, rules, op, heroes)
    if op == Op.HURT:
        hurt(state, rules, chance, heroes, amount, Harm.EFFECT)
    elif op == Op.HEAL:
        for hero in range(rules.hero_count):
            if has(heroes, hero):
                heal(state, rules, chance, hero, amount)
    elif op == Op.GRANT:
        grant(state, rules, chance, effect, frame.owner, heroes, amount)
    elif op == Op.DISCARD and (effect.who == Who.ONE or effect.who == Who.ANOTHER):
        ask_to_discard(state, frame.owner, heroes, amount, effect.multiplier.icons)
    else:
        hero = state.current + 0
        for _ in range(rules.hero_count):
            hero = _previous_hero(state, hero)  # Discards go on the stack, so the last in the order of play is first.
            if has(heroes, hero) and op == Op.DRAW:
                draw_hero_cards(state, rules, chance, hero, amount)
            elif has(heroes, hero):
                ask_to_discard(state, hero, 1 << hero, amount, effect.multiplier.icons)


@jit
def _prevent(state: State, chance: Chance, amount: int) -> None:
    """Stop the ghoul, the defeat or so much of the damage that is about to happen. A saved hero keeps 1 health."""
    threat = impending(state)
    amount = min(amount, threat.amount)
    threat.amount -= amount
    if threat.step == Step.DEFEAT:
        state.health[threat.owner] = max(1, state.health[threat.owner])
    if threat.step == Step.DAMAGE:
        note(chance.log, Event.DAMAGE_STOPPED, threat.owner, amount, 0)
    else:
        note(chance.log, Event.PREVENTED, threat.owner, threat.space, 0)


@jit_out_of_line
def spawn_on(state: State, rules: Rules, chance: Chance, op: int, spaces: int, amount: int) -> None:
    """Spawn `amount` ghouls, or for SPAWN_ABOMINATION abominations, on each space of a mask, from the lowest up."""
    if op == Op.SPAWN:
        # The spaces are settled now, and a frame has no room for a mask. So one frame takes each stretch of seven.
        for first in range(56, -1, -7):
            if spaces >> first & 127:
                push(state, Step.SPAWN_EACH, state.current, first, amount).heroes = spaces >> first & 127
        return
    while spaces:
        for _ in range(amount):
            spawn_abomination(state, rules, chance, lowest_bit(spaces))
        spaces &= spaces - 1


@jit
def spawn_on_next_space(state: State, frame: Frame) -> None:
    """Spawn the ghouls of the next space of a SPAWN_EACH frame, whose `heroes` is a mask of spaces from `space` on."""
    space, ghouls = frame.space + lowest_bit(frame.heroes), frame.amount + 0
    frame.heroes &= frame.heroes - 1
    if frame.heroes == 0:
        pop(state)
    push(state, Step.GHOULS, state.current, space, ghouls)


@jit_rarely_run
def _draw_for_next_hero(state: State, rules: Rules, chance: Chance, frame: Frame) -> None:
    """Let the next of a `draw` effect's heroes draw. That resolves in full before `next_effect` calls this again."""
    hero = _first_to_play(state, frame.heroes)
    frame.heroes &= ~(1 << hero)
    draw_hero_cards(state, rules, chance, hero, frame.amount)


@jit
def _carry_out(state: State, rules: Rules, chance: Chance, frame: Frame) -> None:
    """Carry out an effect that needs no choices."""
    effect = rules.effects[frame.row]
    op, origin, amount = effect.op, frame.origin, frame.amount
    if op == Op.DRAW:
        _draw_for_next_hero(state, rules, chance, frame)
    elif Op.HEAL <= op <= Op.GRANT or op == Op.DISCARD:
        act_on_heroes(state, rules, chance, frame, frame.heroes)
    elif op == Op.SPAWN or op == Op.SPAWN_ABOMINATION:
        spawn_on(state, rules, chance, op, reach(state, rules, effect, origin), amount)
    elif op == Op.REMOVE_GHOULS:
        spaces = reach(state, rules, effect, origin) & state.ghoul_spaces
        while spaces:
            remove_enemies(state, rules, chance, frame, lowest_bit(spaces), amount, 0)
            spaces &= spaces - 1
    elif op == Op.DESPAIR and amount < 0:
        lower_despair(state, chance, -amount)
    elif op == Op.DESPAIR:
        raise_despair(state, rules, chance, Cause.EFFECT, amount)
    elif op == Op.ROLL:
        roll_dice(state, rules, chance, amount)
        keep_roll(state, frame.counts)
        note(chance.log, Event.SYMBOLS, state.attempt.successes, state.attempt.blocks, Activity.GENERAL)
    elif op == Op.EXTRA_ACTIONS:
        grant_actions(state, chance, amount)
    elif op == Op.SKIP_SPAWNING:
        state.skip_spawning = True
        note(chance.log, Event.SKIP_SPAWNING, 0, 0, 0)
    elif op == Op.SKIP_ABOMINATIONS:
        state.skip_abominations = True
        note(chance.log, Event.SKIP_ABOMINATIONS, 0, 0, 0)
    elif op == Op.PREVENT or op == Op.REDUCE_DAMAGE:
        _prevent(state, chance, ALL if op == Op.PREVENT else amount + 0)
    elif op == Op.LOOK:
        look(state, rules, chance, frame.row, lowest_bit(frame.heroes), amount)
    elif op == Op.REVEAL_SCOURGE:
        push(state, Step.EXTRA_SCOURGE_CARDS, state.current, NONE, amount)
    elif op == Op.SHUFFLE_SCOURGE:
        shuffle_scourge_deck(state)
        note(chance.log, Event.SHUFFLE, 0, 0, 0)
    elif op == Op.REFRESH:
        state.spent &= ~rules.refreshable
        note(chance.log, Event.REFRESH, 0, 0, 0)
    else:
        state.replacement[rules.region[rules.quests[effect.quest].space]] = effect.quest


@jit_rarely_run
def _next_hero(state: State, rules: Rules, frame: Frame) -> None:
    """Give the effect in `frame`, which is for each of several heroes, to the next that waits, in the order of play."""
    effect = rules.effects[frame.row]
    frame.step = Step.EFFECT_CHOICE
    if effect.op == Op.CHOOSE_HERO and effect.asks:
        frame.hero, frame.heroes, frame.choices_left, frame.may_stop = NONE, frame.waiting, 1, True
        return
    hero = _first_to_play(state, frame.waiting)
    frame.waiting &= ~(1 << hero)
    if effect.op == Op.CHOOSE_HERO:
        frame.hero, frame.choices_left = hero, 0
    else:
        frame.heroes, frame.may_stop = 1 << hero, effect.optional
        frame.choices_left = frame.amount if effect.pooled else effect.times


@jit_out_of_line
def end_effects(state: State, rules: Rules, frame: Frame) -> None:
    """End the ability in `frame`, unless its effects have yet to be repeated for another hero."""
    loop_row = rules.effects[frame.row].loop_row
    if loop_row != NONE and frame.waiting and frame.repeats:
        frame.row = loop_row
        _next_hero(state, rules, frame)
    else:
        pop(state)


@jit_out_of_line
def start_effect(state: State, rules: Rules, chance: Chance, frame: Frame) -> None:
    """Carry out an effect that needs no choices, or get ready for those of one that does."""
    effect = rules.effects[frame.row]
    op = effect.op
    aimed = aim(state, rules, effect, frame.owner, frame.hero, frame.space, frame.counts)
    if op == Op.EITHER and aimed.amount:
        frame.step = Step.OPTION
        return
    if op == Op.EITHER or op == Op.OR:
        end_effects(state, rules, frame)
        return
    frame.step, frame.may_stop = Step.EFFECT_CHOICE, effect.optional
    frame.origin, frame.goal, frame.heroes = aimed.origin, aimed.goal, aimed.heroes
    frame.amount, frame.choices_left = aimed.amount, aimed.choices_left
    if effect.names_hero:
        frame.hero = state.current + 0 if effect.who == Who.CURRENT and op != Op.CHOOSE_HERO else NONE
    if effect.names_space:
        frame.space = NONE
    if op == Op.ROLL or Op.FIGHT <= op <= Op.QUEST:
        frame.counts.successes = frame.counts.blocks = 0
    if aimed.amount == 0 or aimed.heroes == 0:
        frame.choices_left = 0
    elif effect.for_each and not (op == Op.CHOOSE_HERO and effect.asks):
        frame.waiting = aimed.heroes
        frame.repeats = 1
        _next_hero(state, rules, frame)
    elif effect.for_each:
        frame.repeats, frame.choices_left = effect.times, 1
    elif op == Op.REMOVE_GHOULS and effect.where == Place.GROUP and not effect.optional:
        frame.space = aimed.origin
        state.marked = 1 << aimed.origin
        if state.ghouls[aimed.origin]:
            frame.may_stop = True
            settle_use(state, rules, chance, frame)
            remove_enemies(state, rules, chance, frame, aimed.origin, aimed.amount, 0)
    elif not effect.asks and changes_anything(state, rules, effect, aimed.heroes, aimed.origin, aimed.amount):
        settle_use(state, rules, chance, frame)
        _carry_out(state, rules, chance, frame)


@jit_out_of_line
def next_effect(state: State, rules: Rules, chance: Chance, frame: Frame) -> None:
    """Finish the effect under way, and go on to the ability's next one if there is any."""
    effect, marked = rules.effects[frame.row], state.marked
    op = effect.op
    state.marked = 0
    if marked and (op == Op.SPAWN or op == Op.SPAWN_ABOMINATION):
        # All the spaces are chosen before any figure is placed, since a ghoul can set off other abilities.
        frame.choices_left = 0
        spawn_on(state, rules, chance, op, marked, frame.amount)
        return
    if op == Op.DRAW and not effect.asks and frame.heroes and frame.amount:
        _draw_for_next_hero(state, rules, chance, frame)
        return
    if effect.for_each and op != Op.CHOOSE_HERO and frame.waiting:
        _next_hero(state, rules, frame)
        return
    if effect.for_each and op == Op.CHOOSE_HERO and frame.hero == NONE:
        pop(state)
    elif effect.is_last:
        end_effects(state, rules, frame)
    else:
        frame.step = Step.EFFECT
        frame.row += 1
    if chooses_items(op) or (op == Op.LOOK and effect.take):
        for hero in range(rules.hero_count):
            if hero == state.current or not rules.solo:
                push(state, Step.HAND_LIMIT, hero, NONE, 0)
