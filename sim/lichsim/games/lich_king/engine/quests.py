"""Handles quest actions, completed quests and the opening of the citadel. A region's number is its quest's slot."""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.constants import Outcome
from lichsim.engine.log import note
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.abilities import fire
from lichsim.games.lich_king.engine.cards import discard, take_reward
from lichsim.games.lich_king.engine.codes import Event, Kind, Stat, Step, Trigger
from lichsim.games.lich_king.engine.conditions import meets_condition
from lichsim.games.lich_king.engine.contributions import (
    BITS_PER_HAND,
    allowance_of,
    furthest_advance,
    matches_any_icon,
)
from lichsim.games.lich_king.engine.dice import end_with_damage
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import Legal, offer, pop, push, top
from lichsim.games.lich_king.engine.state import Action, Chance, State


@jit
def lay_out_quest(state: State, rules: Rules, chance: Chance, region: int, quest: int) -> None:
    """Put a quest into play in a region, with its marker at the start."""
    state.quest[region] = quest
    state.progress[region] = rules.starting_progress
    state.active_quests |= 1 << quest
    state.quest_spaces |= 1 << rules.quests[quest].space
    note(chance.log, Event.QUEST_PLACED, quest, 0, 0)


@jit
def is_complete(state: State, rules: Rules, region: int) -> bool:
    """Return whether the marker of a region's quest has reached the end of its track."""
    return state.progress[region] == rules.quests[state.quest[region]].length


@jit
def advance_marker(state: State, chance: Chance, region: int, spaces: int) -> None:
    state.progress[region] += spaces
    note(chance.log, Event.ADVANCE, state.quest[region], spaces, state.progress[region])


@jit_rarely_run
def shift_marker(state: State, rules: Rules, chance: Chance, region: int, spaces: int) -> None:
    """Move a quest's marker forward or, for a negative number, back, as far as its track goes."""
    progress = state.progress[region]
    spaces = max(rules.starting_progress, min(progress + spaces, rules.quests[state.quest[region]].length)) - progress
    if spaces:
        state.progress[region] += spaces
        note(chance.log, Event.SHIFT, state.quest[region], spaces, state.progress[region])


@jit
def open_quests(state: State, rules: Rules) -> int:
    """Return a mask of the spaces of the quests under way. One that is being completed no longer counts."""
    spaces = 0
    for region in range(rules.region_count + 1):
        if state.quest[region] != NONE and not is_complete(state, rules, region):
            spaces |= 1 << rules.quests[state.quest[region]].space
    return spaces


@jit
def resolve_quest_roll(state: State, rules: Rules, chance: Chance) -> None:
    """Advance the marker as far as the roll and the cards allow, or ask for each card if cards are discarded."""
    attempt = state.attempt
    region = rules.region[attempt.space]
    if attempt.bonus[Stat.ADD_PROGRESS]:
        shift_marker(state, rules, chance, region, attempt.bonus[Stat.ADD_PROGRESS])
    if attempt.bonus[Stat.DISCARD_CONTRIBUTIONS] > 0 and not is_complete(state, rules, region):
        # Cards now cost something, so the furthest advance is no longer the one right answer.
        top(state).step = Step.CONTRIBUTE
        attempt.unspent_successes = attempt.successes
        return
    advance_marker(state, chance, region, furthest_advance(state, rules, region, attempt.successes, attempt.allowances))
    end_quest_action(state, rules, chance)


@jit_rarely_run
def list_contributions(state: State, rules: Rules, legal: Legal) -> int:
    """List the ways to cover the next icon of the track, and return their number."""
    attempt = state.attempt
    region = rules.region[attempt.space]
    count = offer(legal, 0, Kind.SPEND_SUCCESS if attempt.unspent_successes else Kind.PASS, attempt.hero, NONE, NONE)
    fitting = rules.cards_with_icon[rules.quests[state.quest[region]].track[state.progress[region]]]
    for hand in range(rules.hero_count):
        cards = state.types_held[hand] + 0 if allowance_of(attempt.allowances, hand) else 0
        cards &= -1 if matches_any_icon(attempt.allowances, hand) else fitting
        while cards:
            card = lowest_bit(cards)
            cards &= cards - 1
            if state.cards[hand, card] > attempt.doomed[hand, card]:
                count = offer(legal, count, Kind.CONTRIBUTE, attempt.hero if rules.solo else hand, NONE, card)
    return count


@jit_rarely_run
def answer_contribution(state: State, rules: Rules, chance: Chance, action: Action) -> None:
    """Cover the next icon with a success or a card, or end the quest action on a pass."""
    attempt = state.attempt
    region = rules.region[attempt.space]
    if action.kind == Kind.SPEND_SUCCESS:
        attempt.unspent_successes -= 1
    elif action.kind == Kind.CONTRIBUTE:
        attempt.doomed[rules.hand_of[action.hero], action.item] += 1
        attempt.allowances -= 1 << BITS_PER_HAND * rules.hand_of[action.hero]
        note(chance.log, Event.CONTRIBUTE, action.hero, action.item, 0)
    if action.kind != Kind.PASS:
        advance_marker(state, chance, region, 1)
    if action.kind == Kind.PASS or is_complete(state, rules, region):
        end_quest_action(state, rules, chance)


@jit
def check_completion(state: State, rules: Rules, chance: Chance, hero: int, space: int) -> None:
    """If the quest on `space` is complete, put its completion by `hero` on the stack, or win if it is the last."""
    region = rules.region[space]
    if not is_complete(state, rules, region):
        return
    if space == rules.citadel:
        chance.tally.quest_turns[region] = state.turn
        note(chance.log, Event.QUEST_DONE, state.quest[region], 0, 0)
        state.outcome = Outcome.WIN
    else:
        push(state, Step.COMPLETE_QUEST, hero, space, 0)


@jit_out_of_line
def end_quest_action(state: State, rules: Rules, chance: Chance) -> None:
    """Win the game if the citadel's quest is complete. Otherwise deal the quest's damage, before any completion."""
    pop(state)
    attempt = state.attempt
    check_completion(state, rules, chance, attempt.hero, attempt.space)
    if state.outcome != Outcome.WIN:
        end_with_damage(state, rules, chance, rules.quests[state.quest[rules.region[attempt.space]]].damage, 0)


@jit_rarely_run
def discard_contributions(state: State, rules: Rules, chance: Chance) -> None:
    """Discard the contributed cards that the quest does not give back."""
    for hero in range(rules.hero_count):
        for card in range(rules.card_types):
            while state.attempt.doomed[hero, card]:
                discard(state, rules, chance, state.attempt.hero if rules.solo else hero, card, Event.DISCARD)


@jit_out_of_line
def complete_quest(state: State, rules: Rules, chance: Chance) -> None:
    """Resolve a completed quest. This runs twice: first to fire its triggers, and then to clear the quest away."""
    frame = top(state)
    hero, space = frame.owner, frame.space
    region = rules.region[space]
    if frame.amount == 0:
        frame.amount = 1
        note(chance.log, Event.QUEST_DONE, state.quest[region], 0, 0)
        state.replacement[region] = NONE
        fire(state, rules, Trigger.QUEST_COMPLETED, hero, space, 0)
        return
    pop(state)
    state.active_quests &= ~(1 << state.quest[region])
    state.quest_spaces &= ~(1 << space)
    state.quest[region] = NONE
    if state.replacement[region] != NONE:
        lay_out_quest(state, rules, chance, region, state.replacement[region])
        return
    chance.tally.quest_turns[region] = state.turn
    give_reward(state, rules, chance, hero, chance.rewards[region])
    if state.active_quests == 0:
        state.citadel_open = 1
        state.lich_king = rules.region_count
        note(chance.log, Event.CITADEL_OPENS, 0, 0, 0)
        lay_out_quest(state, rules, chance, rules.region_count, lowest_bit(rules.quest_pool[rules.region_count]))


@jit
def give_reward(state: State, rules: Rules, chance: Chance, hero: int, reward: int) -> None:
    """Give a hero a reward, fire its abilities for being received, and then check the hand limit."""
    take_reward(state, rules, hero, reward)
    note(chance.log, Event.REWARD, hero, reward, 0)
    push(state, Step.HAND_LIMIT, hero, NONE, 0)
    if has(rules.rewards_for[Trigger.RECEIPT], reward):
        for index in range(
            rules.first_listener[Trigger.RECEIPT + 1] - 1, rules.first_listener[Trigger.RECEIPT] - 1, -1
        ):
            ability = rules.abilities[rules.listeners[index]]
            if ability.bearer == reward and meets_condition(state, rules, ability, hero, hero, state.position[hero]):
                push(state, Step.TRIGGERED, hero, state.position[hero], Trigger.RECEIPT).row = rules.listeners[index]
