"""Sends each step of the stack to the rule that handles it, and assembles the engine."""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.constants import Outcome
from lichsim.engine.interface import Engine
from lichsim.engine.primitives import copy_record
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine import (
    abominations,
    actions,
    bans,
    board,
    cards,
    choices,
    dice,
    effects,
    fights,
    health,
    looking,
    quests,
    readiness,
    rewards,
    scourge,
    targets,
    turn,
)
from lichsim.games.lich_king.engine.abilities import fire, fire_later, play_card, still_triggers, use_ability
from lichsim.games.lich_king.engine.codes import ALL, Activity, Event, Harm, Icon, Kind, Stat, Step, Trigger
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.setup import lay_out, sample_chance
from lichsim.games.lich_king.engine.stack import Legal, offer, offer_pass, offer_spaces, pop, push, top
from lichsim.games.lich_king.engine.standing import end_lasting
from lichsim.games.lich_king.engine.state import Action, Chance, Frame, State, Tally

MAX_STEPS_BETWEEN_DECISIONS = 10_000
"""A game is capped after this many steps with no decision, which only abilities in a loop can cause."""


@jit_out_of_line
def _ability_awaits_decision(state: State, rules: Rules, frame: Frame) -> bool:
    """Do as `awaits_decision` does, for the steps that belong to an ability."""
    step = frame.step
    if step == Step.EFFECT_CHOICE:
        return targets.has_targets(state, rules, rules.effects[frame.row], targets.aim_of(frame))
    if step == Step.TRIGGERED:
        return rules.abilities[frame.row].optional and still_triggers(state, rules, frame)
    if step == Step.DISCARD:
        return frame.amount > 0 and cards.any_holds(state, rules, frame.heroes, frame.choices_left)
    if step == Step.ARRANGE:
        return looking.next_arrangement(state, rules, frame) != NONE
    return step == Step.DESTINATION or readiness.open_option(state, rules, frame, frame.row + 1) != NONE


@jit
def awaits_decision(state: State, rules: Rules, frame: Frame) -> bool:
    """Return whether a frame needs a player's decision before it can go on."""
    step = frame.step
    if step > Step.EFFECT_CHOICE:
        return False
    if step == Step.ACTIONS:
        return state.acting and rewards.hero_over_hand_limit(state, rules) == NONE
    if step == Step.REWARD_WINDOW:
        return state.rewards_in_hand & rules.rewards_for[frame.amount] != 0
    if step == Step.HAND_LIMIT:
        return rewards.is_over_hand_limit(state, rules, frame.owner)
    if step == Step.STRONGHOLD:
        return board.stronghold_sites(state, rules) != 0
    if step == Step.REROLL:
        return dice.may_reroll(state)
    if step == Step.DEFEND:
        return state.wounds[frame.owner] > 0 and cards.helpers(state, rules, frame.owner, Icon.DEFEND) != 0
    if step == Step.TRAVEL:
        return frame.amount > 0 and not (
            rules.bans_actions and bans.destinations(state, rules, frame.hero, frame.amount) == 0
        )
    if step == Step.EFFECT_CHOICE and frame.choices_left <= 0:
        return False
    return step < Step.TRIGGERED or _ability_awaits_decision(state, rules, frame)


@jit
def _run_turn_step(state: State, rules: Rules, chance: Chance, frame: Frame) -> None:
    """Run the frame at the bottom of the stack, which walks through the steps of a turn."""
    step, hoarder = frame.step, rewards.hero_over_hand_limit(state, rules)
    if hoarder != NONE:
        push(state, Step.HAND_LIMIT, hoarder, NONE, 0)
    elif step == Step.SPAWN_STEP:
        turn.continue_spawning(state, rules, chance)
    elif step == Step.ACTIONS:
        turn.end_action_step(state, rules)
    elif step == Step.DRAW:
        turn.draw_step(state, rules, chance)
    elif step == Step.ABOMINATION_STEP:
        frame.step = Step.END_TURN
        fire_later(state, rules, Trigger.TURN_END, state.current, state.current, NONE, 0)
        if state.abomination_spaces and not state.skip_abominations:
            abominations.activate_abominations(state)
    else:
        if step == Step.END_TURN:
            turn.end_turn(state, chance)
        if state.outcome == Outcome.PLAYING:
            turn.begin_turn(state, rules, chance)


@jit
def _after_action(state: State, rules: Rules, chance: Chance, frame: Frame) -> None:
    """Announce the end of the attempt whose AFTER_ACTION frame has just left the stack."""
    counts, hero, space, activity = state.counts, frame.owner, frame.space, frame.amount
    copy_record(counts, frame.counts)
    if not frame.may_stop:
        counts.cards_played = state.attempt.cards_played
    # If an effect started the attempt, the effects after it count its roll.
    starter = state.stack[state.depth - 1 - (top(state).step == Step.COMPLETE_QUEST)].counts
    starter.successes, starter.blocks = counts.successes, counts.blocks
    starter.enemies_removed = min(starter.enemies_removed + counts.enemies_removed, ALL)
    if activity == Activity.REST:
        starter.points = counts.points
    if state.attempt.bonus[Stat.DISCARD_CONTRIBUTIONS]:
        quests.discard_contributions(state, rules, chance)
    fire(state, rules, Trigger.AFTER_FIGHT + activity, hero, space, 0)


@jit_rarely_run
def _run_homebrew_step(state: State, rules: Rules, chance: Chance, frame: Frame) -> None:
    """Run one of the steps that no boxed component leads to."""
    step, owner = frame.step, frame.owner
    if step == Step.ATTEMPT and actions.can_still_attempt(state, rules, frame):
        dice.begin_attempt(state, rules, chance, frame)
    elif step == Step.EXTRA_SCOURGE_CARDS:
        scourge.reveal_extra_card(state, rules, chance, frame)
    else:
        pop(state)
        if step == Step.DAMAGE:
            state.wounds[owner] += frame.amount
        elif step == Step.ANNOUNCE:
            space = state.position[frame.hero] if frame.space == NONE else frame.space
            fire(state, rules, frame.amount, owner, space, frame.choices_left)
        elif step == Step.RESUME_FIGHT:
            fights.resume_fight(state, frame)
        elif step == Step.EXPIRE:
            end_lasting(state, rules, state.expiring, 1 << owner)
            state.expiring = 0


@jit
def _run_last_time(state: State, rules: Rules, chance: Chance, frame: Frame) -> None:
    """Take the top frame off the stack and run it. A frame whose decision has lapsed just leaves."""
    step, owner, space, amount = frame.step, frame.owner, frame.space, frame.amount
    triggers = step == Step.TRIGGERED and still_triggers(state, rules, frame)
    pop(state)
    if triggers:
        use_ability(state, rules, chance, frame.row, owner, frame.hero, space, False)
    elif step == Step.SCOURGE_CARD:
        scourge.reveal_scourge_card(state, rules, chance)
    elif step == Step.GHOUL and amount:
        scourge.place_threatened_ghoul(state, rules, chance, space)
    elif step == Step.ABOMINATION_WOUNDS:
        health.hurt(state, rules, chance, 0, 0, Harm.ABOMINATIONS)
    elif step == Step.WOUNDS:
        health.deal_wounds(state, rules, chance, amount)
    elif step == Step.SUFFER:
        health.suffer(state, rules, chance, amount)
    elif step == Step.AFTER_ACTION:
        _after_action(state, rules, chance, frame)
    elif step == Step.REST:
        actions.resolve_rest_roll(state, rules, chance)
    elif step == Step.RISE:
        scourge.scourge_rises(state, rules, chance)
    elif step == Step.NEW_ABOMINATION:
        board.spawn_abomination(state, rules, chance, space)
    elif step == Step.RECYCLE:
        scourge.recycle(state, chance)
    elif step == Step.DEFEAT and amount:
        health.defeat(state, rules, chance, owner)


@jit
def _roll(state: State, rules: Rules, chance: Chance, frame: Frame) -> None:
    """Roll an attempt's dice if they have not been, and settle the roll once no reroll is left."""
    if frame.step == Step.ROLL:
        dice.roll_dice(state, rules, chance, dice.dice_to_roll(state, rules))
        frame.step = Step.REROLL
    if not dice.may_reroll(state):
        dice.settle_roll(state, rules, chance)
        activity = state.attempt.activity
        frame.step = (
            Step.FIGHT if activity == Activity.FIGHT else Step.QUEST if activity == Activity.QUEST else Step.REST
        )


@jit
def run_step(state: State, rules: Rules, chance: Chance) -> None:
    """Run the step on top of the stack, which must not await a decision."""
    frame = top(state)
    step = frame.step
    if state.depth == 1:
        _run_turn_step(state, rules, chance, frame)
    elif step == Step.ROLL or step == Step.REROLL:
        _roll(state, rules, chance, frame)
    elif step == Step.QUEST:
        quests.resolve_quest_roll(state, rules, chance)
    elif step == Step.COMPLETE_QUEST:
        quests.complete_quest(state, rules, chance)
    elif step == Step.GHOULS:
        scourge.next_ghoul(state, rules, chance)
    elif step == Step.EFFECT:
        effects.start_effect(state, rules, chance, frame)
    elif step == Step.EFFECT_CHOICE:
        effects.next_effect(state, rules, chance, frame)
    elif step == Step.SPAWN_EACH:
        effects.spawn_on_next_space(state, frame)
    elif step == Step.OPTION:
        effects.end_effects(state, rules, frame)
    elif step >= Step.DAMAGE:
        _run_homebrew_step(state, rules, chance, frame)
    else:
        _run_last_time(state, rules, chance, frame)


@jit_out_of_line
def run_to_decision(state: State, rules: Rules, chance: Chance) -> None:
    """Run steps until a player has to decide, or the game ends."""
    for _ in range(MAX_STEPS_BETWEEN_DECISIONS):
        if state.outcome != Outcome.PLAYING:
            return
        if awaits_decision(state, rules, top(state)):
            state.seat = top(state).owner
            return
        run_step(state, rules, chance)
    state.outcome = Outcome.CAPPED


@jit
def _list_step(state: State, rules: Rules, legal: Legal) -> int:
    """List the actions of the step on top of the stack, forbidden ones included, and return their number."""
    frame = top(state)
    step, owner = frame.step, frame.owner
    if step == Step.ACTIONS:
        return actions.list_action_step(state, rules, legal)
    if step == Step.ABOMINATION_MOVE:
        return offer_spaces(legal, 0, Kind.CHOOSE, owner, abominations.abomination_moves(state, rules, frame.space))
    if step == Step.ABOMINATION_STRIKE:
        return abominations.list_victims(state, rules, legal, frame.space)
    if step == Step.TRAVEL:
        return offer_spaces(
            legal, 0, Kind.CHOOSE, frame.hero, bans.destinations(state, rules, frame.hero, frame.amount)
        )
    if step == Step.EFFECT_CHOICE:
        return targets.list_choices(state, rules, legal, frame)
    if step == Step.FIGHT:
        return fights.list_fight(state, rules, legal)
    if step == Step.DEFEND:
        return cards.offer_help(state, rules, legal, offer_pass(legal), owner, Icon.DEFEND)
    if step == Step.STRONGHOLD:
        return offer_spaces(legal, 0, Kind.CHOOSE, owner, board.stronghold_sites(state, rules))
    if step == Step.REWARD_WINDOW:
        return rewards.offer_rewards(state, rules, legal, offer_pass(legal), frame.amount, state.rewards_in_hand)
    if step == Step.HAND_LIMIT:
        return rewards.list_hand_limit(state, rules, legal, owner)
    if step == Step.TRIGGERED:
        return offer(legal, offer_pass(legal), Kind.USE_ABILITY, owner, frame.space, frame.row)
    if step == Step.REROLL:
        return dice.list_rerolls(state, legal)
    if step == Step.DISCARD:
        return cards.list_discards(state, rules, legal, frame.heroes, frame.choices_left)
    if step == Step.DESTINATION:
        return choices.list_destinations(state, rules, legal, frame)
    if step == Step.ARRANGE:
        return looking.list_arrangements(state, rules, legal, frame)
    if step == Step.OPTION:
        return readiness.list_options(state, rules, legal, frame)
    return quests.list_contributions(state, rules, legal)


@jit
def list_actions(state: State, rules: Rules, legal: Legal) -> int:
    """Write the legal actions into `legal`, and return their number."""
    count = _list_step(state, rules, legal)
    return bans.drop_banned(state, rules, legal, count) if rules.bans_actions else count


@jit
def answer(state: State, rules: Rules, chance: Chance, action: Action) -> None:
    """Take an action, and stop short of any die or card that it leads to."""
    frame = top(state)
    step, kind = frame.step, action.kind
    chance.tally.actions[kind] += 1
    if kind == Kind.USE_ABILITY:
        hero, space = action.hero, state.position[action.hero]
        if step == Step.TRIGGERED:
            hero, space = frame.hero, frame.space
            pop(state)
        use_ability(state, rules, chance, action.item, action.hero, hero, space, True)
    elif step == Step.ACTIONS:
        actions.take_action(state, rules, chance, action)
    elif step == Step.ABOMINATION_MOVE:
        abominations.move_abomination(state, rules, chance, action.space)
    elif step == Step.EFFECT_CHOICE:
        choices.answer_choice(state, rules, chance, frame, action)
    elif step == Step.FIGHT:
        fights.answer_fight(state, rules, chance, action)
    elif step == Step.CONTRIBUTE:
        quests.answer_contribution(state, rules, chance, action)
    elif step == Step.REROLL:
        dice.answer_reroll(state, rules, chance, kind, action.item)
    elif kind == Kind.DISCARD:
        frame.amount -= step == Step.DISCARD
        cards.discard(state, rules, chance, action.hero, action.item, Event.DISCARD)
    elif kind == Kind.PLAY_CARD:
        prevented = play_card(state, rules, chance, action.hero, action.item)
        state.wounds[frame.owner] = max(0, state.wounds[frame.owner] - prevented)
        fire_later(state, rules, Trigger.CARD_PLAYED, action.hero, frame.owner, NONE, Icon.DEFEND)
    elif step == Step.DESTINATION:
        choices.move_enemy(state, rules, chance, action.space)
    elif step == Step.ARRANGE:
        looking.answer_arrangement(state, rules, chance, frame, action)
    elif kind == Kind.CHOOSE_OPTION:
        frame.step, frame.row = Step.EFFECT, action.item
    elif step == Step.OPTION:
        effects.end_effects(state, rules, frame)
    else:
        pop(state)
        if step == Step.ABOMINATION_STRIKE:
            state.wounds[action.hero] += rules.abomination_damage
        elif step == Step.TRAVEL:
            actions.move_hero(state, rules, chance, action.hero, action.space, Event.MOVE)
        elif step == Step.STRONGHOLD:
            board.build_stronghold(state, chance, action.space)


@jit
def set_up(state: State, rules: Rules, chance: Chance, key: int) -> None:
    """Set up the game with the random key `key`, and run it to the first decision."""
    lay_out(state, rules, chance, key)
    run_to_decision(state, rules, chance)


@jit
def apply(state: State, rules: Rules, chance: Chance, action: Action) -> None:
    """Take an action, and run the game to the next decision."""
    answer(state, rules, chance, action)
    frame = top(state)
    if frame.step == Step.ACTIONS and state.outcome == Outcome.PLAYING and awaits_decision(state, rules, frame):
        state.seat = frame.owner  # Many actions lead straight to the next, which needs no call.
    else:
        run_to_decision(state, rules, chance)


@jit
def finish(state: State, rules: Rules, chance: Chance) -> None:
    """Note the final despair in the tally, once the game is over."""
    chance.tally.despair = state.despair
    chance.tally.despair_by_turn[state.turn - 1] = state.despair


ENGINE = Engine(
    rules=Rules,
    state=State,
    chance=Chance,
    tally=Tally,
    action=Action,
    max_steps=20_000,
    set_up=set_up,
    list_actions=list_actions,
    apply=apply,
    finish=finish,
    sample_chance=sample_chance,
)
