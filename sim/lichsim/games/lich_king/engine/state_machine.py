"""Sends each step of the stack to the rule that handles it, and assembles the engine."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.interface import Engine
from lichsim.games.lich_king.engine import (
    abominations,
    actions,
    board,
    cards,
    dice,
    effects,
    fights,
    health,
    quests,
    rewards,
    scourge,
    targets,
    turn,
)
from lichsim.games.lich_king.engine.abilities import fire, keep_roll, use_ability
from lichsim.games.lich_king.engine.codes import Activity, Event, Icon, Kind, Stat, Step, Trigger
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.setup import lay_out, sample_chance
from lichsim.games.lich_king.engine.stack import Legal, offer, offer_pass, offer_spaces, pop, top
from lichsim.games.lich_king.engine.state import Action, Chance, Frame, State, Tally

MAX_STEPS_BETWEEN_DECISIONS = 10_000
"""A game is capped after this many steps with no decision, which only abilities in a loop can cause."""


@jit
def awaits_decision(state: State, rules: Rules, frame: Frame) -> bool:
    """Return whether a frame needs a player's decision before it can go on."""
    step = frame.step
    if step > Step.EFFECT_CHOICE:
        return False
    if step == Step.ACTIONS:
        return state.acting
    if step == Step.REWARD_WINDOW:
        return state.rewards_in_hand & rules.rewards_for[frame.amount] != 0
    if step == Step.HAND_LIMIT:
        return rewards.is_over_hand_limit(state, rules, frame.owner)
    if step == Step.STRONGHOLD:
        return board.stronghold_sites(state, rules) != 0
    if step == Step.REROLL:
        return state.attempt.bonus[Stat.REROLL] > 0
    if step == Step.DEFEND:
        return state.wounds[frame.owner] > 0 and cards.helpers(state, rules, frame.owner, Icon.DEFEND) != 0
    if step == Step.TRIGGERED:
        return rules.abilities[frame.row].optional and effects.still_triggers(state, rules, frame)
    if step == Step.EFFECT_CHOICE:
        return targets.awaits_choice(state, rules, frame)
    return True


@jit
def _run_turn_step(state: State, rules: Rules, chance: Chance, frame: Frame) -> None:
    """Run the frame at the bottom of the stack, which walks through the steps of a turn."""
    step = frame.step
    if step == Step.SPAWN_STEP:
        turn.continue_spawning(state, rules, chance)
    elif step == Step.BEGIN_TURN:
        turn.begin_turn(state, rules, chance)
    elif step == Step.ACTIONS:
        turn.end_action_step(state, rules)
    elif step == Step.DRAW:
        turn.draw_hero_cards(state, rules, chance)
    elif step == Step.ABOMINATION_STEP:
        frame.step = Step.END_TURN
        if state.abomination_spaces and not state.skip_abominations:
            abominations.activate_abominations(state)
    else:
        turn.end_turn(state, chance)


@jit
def _run_last_time(state: State, rules: Rules, chance: Chance, frame: Frame) -> None:
    """Take the top frame off the stack and run it. A frame whose decision has lapsed just leaves."""
    step, owner, space, amount = frame.step, frame.owner, frame.space, frame.amount
    triggers = step == Step.TRIGGERED and effects.still_triggers(state, rules, frame)
    pop(state)
    if triggers:
        use_ability(state, rules, chance, frame.row, owner, frame.hero, space, False)
    elif step == Step.SCOURGE_CARD:
        scourge.reveal_scourge_card(state, rules, chance)
    elif step == Step.GHOUL and amount:
        board.spawn_ghoul(state, rules, chance, space)
    elif step == Step.WOUNDS:
        health.deal_wounds(state, rules, chance)
    elif step == Step.SUFFER:
        health.suffer(state, rules, chance)
    elif step == Step.AFTER_ACTION:
        # An ability that answered the damage may have rolled since. What follows counts the action's own roll.
        state.attempt.successes, state.attempt.blocks = frame.successes, frame.blocks
        keep_roll(state, top(state))
        if state.attempt.bonus[Stat.DISCARD_CONTRIBUTIONS]:
            quests.discard_contributions(state, rules, chance)
        fire(state, rules, Trigger.AFTER_FIGHT + amount, owner, space)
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
def run_step(state: State, rules: Rules, chance: Chance) -> None:
    """Run the step on top of the stack, which must not await a decision."""
    frame = top(state)
    step = frame.step
    if state.depth == 1:
        _run_turn_step(state, rules, chance, frame)
    elif step == Step.ROLL:
        dice.roll_dice(state, rules, chance, rules.dice)
        frame.step = Step.REROLL
    elif step == Step.REROLL:
        dice.settle_roll(state, chance)
        activity = state.attempt.activity
        frame.step = (
            Step.FIGHT if activity == Activity.FIGHT else Step.QUEST if activity == Activity.QUEST else Step.REST
        )
    elif step == Step.QUEST:
        quests.resolve_quest_roll(state, rules, chance)
    elif step == Step.COMPLETE_QUEST:
        quests.complete_quest(state, rules, chance)
    elif step == Step.GHOULS:
        scourge.next_ghoul(state, rules, chance)
    elif step == Step.EFFECT:
        effects.start_effect(state, rules, chance, frame)
    elif step == Step.EFFECT_CHOICE:
        effects.next_effect(state, rules, frame)
    elif step == Step.SPAWN_EACH:
        effects.spawn_on_next_space(state, rules, frame)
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
def list_actions(state: State, rules: Rules, legal: Legal) -> int:
    """Write the legal actions into `legal`, and return their number."""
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
            legal, 0, Kind.CHOOSE, frame.hero, board.destinations(state, rules, frame.hero, frame.amount)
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
        return dice.list_rerolls(state, rules, legal)
    return quests.list_contributions(state, rules, legal)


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
        effects.answer_choice(state, rules, chance, frame, action)
    elif step == Step.FIGHT:
        fights.answer_fight(state, rules, chance, action)
    elif step == Step.CONTRIBUTE:
        quests.answer_contribution(state, rules, chance, action)
    elif step == Step.REROLL and kind == Kind.PASS:
        state.attempt.bonus[Stat.REROLL] = 0
    elif step == Step.REROLL:
        dice.reroll(state, rules, chance, action.item)
    elif kind == Kind.DISCARD:
        cards.discard(state, rules, chance, action.hero, action.item, Event.DISCARD)
    elif kind == Kind.PLAY_CARD:
        prevented = cards.play_card(state, rules, chance, action.hero, action.item)
        state.wounds[frame.owner] = max(0, state.wounds[frame.owner] - prevented)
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
