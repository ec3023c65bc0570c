"""Applies an effect to the targets that a player chooses."""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.engine.log import note
from lichsim.games.lich_king.engine.abilities import settle_use
from lichsim.games.lich_king.engine.actions import move_hero
from lichsim.games.lich_king.engine.board import add_abominations, add_ghouls, build_stronghold
from lichsim.games.lich_king.engine.cards import hand_over, take_from_discards, take_reward
from lichsim.games.lich_king.engine.codes import ALL, Activity, Event, Kind, Op, Stat, Step
from lichsim.games.lich_king.engine.dice import announce_attempt
from lichsim.games.lich_king.engine.effects import act_on_heroes, remove_enemies, spawn_on
from lichsim.games.lich_king.engine.health import redirect
from lichsim.games.lich_king.engine.quests import check_completion, discard_contributions, shift_marker
from lichsim.games.lich_king.engine.readiness import changes_anything
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import Legal, offer_spaces, pop, push, top
from lichsim.games.lich_king.engine.state import Action, Chance, Frame, State
from lichsim.games.lich_king.engine.targets import chooses_items, enemy_destinations


@jit
def _move_card(state: State, rules: Rules, chance: Chance, op: int, user: int, hero: int, item: int) -> None:
    """Carry out one choice of an effect that chooses a card or a reward."""
    if op == Op.TAKE_DISCARDS:
        take_from_discards(state, rules, chance, hero, item)
    elif op == Op.RECOVER_REWARD:
        take_reward(state, rules, hero, item)
        state.rewards_recovered |= 1 << item
        note(chance.log, Event.REWARD, hero, item, 0)
    else:
        hand_over(
            state, rules, chance, user if op == Op.GIVE_CARDS else hero, hero if op == Op.GIVE_CARDS else user, item
        )


@jit
def _act_on_space(state: State, rules: Rules, chance: Chance, frame: Frame, space: int, is_abomination: bool) -> None:
    """Carry out one choice of an effect that chooses a space."""
    effect = rules.effects[frame.row]
    op = effect.op
    if op == Op.REMOVE_GHOULS or op == Op.DAMAGE_ENEMIES:
        state.marked |= 1 << space
        ghouls = int(not is_abomination) if effect.pooled else frame.amount + 0
        remove_enemies(state, rules, chance, frame, space, ghouls, int(is_abomination))
    elif op == Op.PULL_GHOULS:
        add_ghouls(state, rules, space, -1)
        add_ghouls(state, rules, frame.origin, 1)
        note(chance.log, Event.PULL, space, frame.origin, 0)
    elif op == Op.MOVE_ENEMIES:
        push(state, Step.DESTINATION, frame.owner, space, int(is_abomination)).row = frame.row
    elif op == Op.CLEANSE:
        state.scourge_discards &= ~(1 << space)
        state.scourge_removed |= 1 << space
        note(chance.log, Event.CLEANSE, space, 0, 0)
        remove_enemies(state, rules, chance, frame, space, ALL, 0)
    elif op == Op.STRONGHOLD:
        build_stronghold(state, chance, space)
    elif op == Op.REMOVE_STRONGHOLD:
        state.strongholds &= ~(1 << space)
        note(chance.log, Event.STRONGHOLD_LOST, space, 0, 0)
    elif op == Op.ADVANCE_QUEST or op == Op.RETREAT_QUEST:
        shift_marker(state, rules, chance, rules.region[space], frame.amount * (1 if op == Op.ADVANCE_QUEST else -1))
        check_completion(state, rules, chance, frame.owner, space)
    elif effect.pooled:
        spawn_on(state, rules, chance, op, 1 << space, 1)
    else:
        state.marked |= 1 << space


@jit_out_of_line
def answer_choice(state: State, rules: Rules, chance: Chance, frame: Frame, action: Action) -> None:
    """Apply the effect under way to the target that a player chose, or stop it on a pass."""
    if action.kind == Kind.PASS:
        frame.choices_left = 0
        return
    effect, is_abomination = rules.effects[frame.row], action.kind != Kind.CHOOSE
    op, hero, space = effect.op, action.hero, action.space
    frame.may_stop = not effect.is_mandatory
    frame.choices_left -= effect.abomination_cost if is_abomination else 1
    if effect.names_hero:
        frame.hero = hero
    if effect.names_space:
        frame.space = space
    if op == Op.CHOOSE_HERO and effect.for_each:
        frame.waiting, frame.repeats = frame.heroes & ~(1 << hero), frame.repeats - 1
    if op == Op.CHOOSE_HERO or op == Op.CHOOSE_SPACE or (op == Op.PLACE and space == state.position[hero]):
        return
    is_on_hero = Op.HEAL <= op <= Op.GRANT
    if is_on_hero and not changes_anything(state, rules, effect, 1 << hero, space, frame.amount):
        return
    settle_use(state, rules, chance, frame)
    if op <= Op.PLACE:
        move_hero(state, rules, chance, hero, space, Event.MOVE)
    elif op <= Op.QUEST:
        if state.attempt.bonus[Stat.DISCARD_CONTRIBUTIONS]:
            # The new attempt takes over the record of a quest action whose cards may still be owed.
            discard_contributions(state, rules, chance)
        activity = Activity.FIGHT if op == Op.FIGHT else Activity.REST if op == Op.REST else Activity.QUEST
        for depth in range(state.depth):
            # It also takes over the count of cards of an attempt whose damage is still being dealt.
            waiting = state.stack[depth]
            if waiting.step == Step.AFTER_ACTION and not waiting.may_stop:
                waiting.counts.cards_played, waiting.may_stop = state.attempt.cards_played, True
        announce_attempt(state, rules, chance, activity, hero, space, effect.bonus, effect.unharmed, 0)
    elif chooses_items(op):
        _move_card(state, rules, chance, op, frame.owner, hero, action.item)
    elif is_on_hero:
        act_on_heroes(state, rules, chance, frame, 1 << hero)
    elif op == Op.REDIRECT:
        redirect(state, rules, chance, hero)
    else:
        _act_on_space(state, rules, chance, frame, space, is_abomination)


@jit_rarely_run
def list_destinations(state: State, rules: Rules, legal: Legal, frame: Frame) -> int:
    """List where the enemy of a DESTINATION frame can go, and return the number of actions."""
    goal = state.stack[state.depth - 2].goal
    spaces = enemy_destinations(state, rules, rules.effects[frame.row], goal, frame.space, frame.amount == 0)
    return offer_spaces(legal, 0, Kind.CHOOSE, frame.owner, spaces)


@jit_rarely_run
def move_enemy(state: State, rules: Rules, chance: Chance, destination: int) -> None:
    """Move the enemy of the DESTINATION frame on top. Where it lands is `there` for the ability's later effects."""
    start, is_abomination = top(state).space, top(state).amount
    pop(state)
    top(state).space = destination
    if is_abomination:
        add_abominations(state, start, -1)
        add_abominations(state, destination, 1)
    else:
        add_ghouls(state, rules, start, -1)
        add_ghouls(state, rules, destination, 1)
    note(chance.log, Event.ENEMY_MOVE, start, destination, is_abomination)
