"""Encodes positions and actions for learning libraries. Heroes are counted from the one who decides."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.api.encoder import ActionGroup, Encoder, as_byte, seats_after
from lichsim.compiler.jit import jit
from lichsim.engine.board import MAX_SPACES
from lichsim.engine.decks import FIRST_SPECIAL, MAX_CARD_TYPES, MAX_PILES, SPECIAL_KINDS, pile_size
from lichsim.engine.primitives import copy_array, count_bits, has, lowest_bit, mark_members
from lichsim.engine.records import NONE, Int8, Ints, Record
from lichsim.games.lich_king.content.schema import Content
from lichsim.games.lich_king.engine import codes
from lichsim.games.lich_king.engine.codes import ICONS, MAX_HEROES, MAX_SLOTS, Deck, Kind, Op, Special, Step
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.seen_cards import hero_cards_left
from lichsim.games.lich_king.engine.stack import top
from lichsim.games.lich_king.engine.state import Action, State

_DECISIONS = int(Step.EFFECT_CHOICE) + 1
_SEEN_SHOWN = 8
Spaces = Annotated[Ints, np.int8, MAX_SPACES]


class Hero(Record):
    """Holds what can be seen of one hero."""

    seat: Int8
    is_current: Int8
    next_hero: Int8
    space: Int8
    health: Int8
    damage: Int8
    saved_actions: Int8
    cards: Annotated[Ints, np.int8, MAX_CARD_TYPES]
    lasting: Annotated[Ints, np.int8, codes.MAX_LASTING]


class Quest(Record):
    """Holds one region's quest. `quest` is 1 more than its number, and 0 once it is complete."""

    quest: Int8
    progress: Int8
    icons_left: Int8
    steps_away: Int8
    next_icon: Annotated[Ints, np.int8, ICONS]


class Observation(Record):
    """Holds a position, in which everything is public. A number that can stand for nothing is 1 too large."""

    step: Annotated[Ints, np.int8, _DECISIONS]
    phase: Int8
    ability: Int8
    step_space: Int8
    step_amount: Int8
    choices_left: Int8
    actions_left: Int8
    despair: Int8
    rises: Int8
    lich_king: Int8
    skips_spawning: Int8
    skips_abominations: Int8
    ghouls_left: Int8
    abominations_left: Int8
    successes: Int8
    blocks: Int8
    faces: Annotated[Ints, np.int8, codes.MAX_DICE]
    hero_cards_left: Int8
    top_pile: Int8
    top_pile_specials: Annotated[Ints, np.int8, SPECIAL_KINDS]
    undrawn_cards: Annotated[Ints, np.int8, MAX_CARD_TYPES]
    top_discard: Int8
    seen_hero_cards: Annotated[Ints, np.int8, _SEEN_SHOWN]
    seen_scourge_cards: Annotated[Ints, np.int8, _SEEN_SHOWN]
    heroes: Annotated[Sequence[Hero], MAX_HEROES]
    quests: Annotated[Sequence[Quest], MAX_SLOTS]
    reward_holders: Annotated[Ints, np.int8, codes.MAX_REWARDS]
    """A reward that has left the game has -1."""
    spent: Annotated[Ints, np.int8, codes.MAX_LIMITED_ABILITIES]
    here: Spaces
    ghouls: Spaces
    abominations: Spaces
    strongholds: Spaces
    quest_spaces: Spaces
    scourge_cards: Spaces
    """Each space's card has its layer of the deck, from 1 at the top. A discard has -1."""


@jit
def _observe_heroes(state: State, rules: Rules, seen: Observation) -> None:
    for hero in range(rules.hero_count):
        own = seen.heroes[seats_after(hero, state.seat, rules.hero_count)]
        own.seat, own.is_current, own.space = hero, hero == state.current, state.position[hero]
        own.next_hero = seats_after(state.next_hero[hero], state.seat, rules.hero_count)
        own.health, own.damage = state.health[hero], as_byte(state.wounds[hero])
        own.saved_actions = state.saved_actions[hero]
        for card in range(rules.card_types):
            own.cards[card] = state.cards[rules.hand_of[hero], card]
        for slot in range(codes.MAX_LASTING if state.lasting_slots else 0):
            own.lasting[slot] = state.lasting[slot, hero]
    # Nobody has a reward until a quest is complete.
    rewards = rules.reward_pool if count_bits(state.active_quests) < rules.region_count or state.citadel_open else 0
    while rewards:
        reward = lowest_bit(rewards)
        rewards &= rewards - 1
        if state.reward_holder[reward] != NONE:
            holder = seats_after(state.reward_holder[reward], state.seat, rules.hero_count)
            seen.reward_holders[reward] = -1 if has(rules.reward_cards & ~state.rewards_in_hand, reward) else holder + 1
    mark_members(seen.spent, state.spent, 1)


@jit
def _observe_board(state: State, rules: Rules, seen: Observation) -> None:
    here = state.position[state.seat]
    seen.here[here] = 1
    copy_array(seen.ghouls, state.ghouls)
    copy_array(seen.abominations, state.abominations)
    mark_members(seen.strongholds, state.strongholds, 1)
    mark_members(seen.quest_spaces, state.quest_spaces, 1)
    for region in range(rules.region_count + 1):
        if state.quest[region] != NONE:
            own, quest, progress = seen.quests[region], rules.quests[state.quest[region]], state.progress[region]
            own.quest, own.progress, own.icons_left = state.quest[region] + 1, progress, quest.length - progress
            own.steps_away = rules.distance[state.citadel_open, here, quest.space]
            if progress < quest.length:
                own.next_icon[quest.track[progress]] = 1


@jit
def _observe_decks(state: State, seen: Observation) -> None:
    deck, layers = state.hero_deck, state.scourge_deck
    seen.hero_cards_left = as_byte(hero_cards_left(state))
    if deck.top_pile < MAX_PILES:
        seen.top_pile = as_byte(pile_size(deck, deck.top_pile))
        for special in range(SPECIAL_KINDS):
            seen.top_pile_specials[special] = deck.specials[deck.top_pile, special]
    copy_array(seen.undrawn_cards, deck.bag.counts)
    seen.top_discard = state.discards[state.discard_count - 1] + 1 if state.discard_count else 0
    for place in range(min(state.seen[Deck.HERO].count, _SEEN_SHOWN)):
        seen.seen_hero_cards[place] = state.seen[Deck.HERO].cards[place] + 1
    for place in range(min(state.seen[Deck.SCOURGE].count, _SEEN_SHOWN)):
        seen.seen_scourge_cards[place] = state.seen[Deck.SCOURGE].cards[place] + 1
    mark_members(seen.scourge_cards, state.scourge_discards, -1)
    for layer in range(layers.layer_count):
        mark_members(seen.scourge_cards, layers.layers[layer], layers.layer_count - layer)


@jit
def observe(state: State, rules: Rules, seen: Observation) -> None:
    """Fill in a zeroed observation."""
    frame, attempt = top(state), state.attempt
    if frame.step < _DECISIONS:
        seen.step[frame.step] = 1
    if frame.step == Step.TRIGGERED:
        seen.ability = as_byte(frame.row + 1)
    elif Step.DESTINATION <= frame.step <= Step.EFFECT_CHOICE:
        seen.ability, seen.choices_left = as_byte(rules.effects[frame.row].ability + 1), frame.choices_left
    elif Step.REROLL <= frame.step <= Step.CONTRIBUTE:
        seen.successes, seen.blocks = as_byte(attempt.successes), as_byte(attempt.blocks)
        for die in range(attempt.dice_rolled):
            seen.faces[die] = attempt.faces[die] + 1
    if state.depth > 1:
        seen.step_space, seen.step_amount = frame.space + 1, frame.amount
    seen.phase, seen.actions_left = state.stack[0].step, state.actions_left * state.acting
    seen.despair, seen.rises, seen.lich_king = state.despair, state.rises, state.lich_king
    seen.skips_spawning, seen.skips_abominations = state.skip_spawning, state.skip_abominations
    seen.ghouls_left, seen.abominations_left = as_byte(state.ghoul_supply), state.abomination_supply
    _observe_heroes(state, rules, seen)
    _observe_board(state, rules, seen)
    _observe_decks(state, seen)


_CHOOSE_ITEM = len(Kind)
_BY_HERO = sum(1 << kind for kind in (Kind.PLAY_CARD, Kind.DISCARD, Kind.CONTRIBUTE, Kind.TAKE_CARD))
_BY_SPACE = sum(1 << kind for kind in (Kind.MOVE, Kind.FLIGHT_PATH, Kind.HIT_ABOMINATION, Kind.PICK_ABOMINATION))
_DRAWN_CARDS = FIRST_SPECIAL + len(Special)


def action_groups(content: Content, rules: Rules) -> list[ActionGroup]:
    """Return a group for each kind of action. One that only an absent effect could offer is empty."""
    heroes, spaces, cards, looks = rules.hero_count, rules.space_count, rules.card_types, has(rules.ops, Op.LOOK)
    effects = int(np.flatnonzero(rules.raw["effects"]["is_last"]).max(initial=0)) + 1
    shapes = {
        **dict.fromkeys((Kind.MOVE, Kind.FLIGHT_PATH, Kind.HIT_ABOMINATION), (1, spaces)),
        **dict.fromkeys((Kind.PLAY_CARD, Kind.DISCARD, Kind.CONTRIBUTE), (heroes, cards)),
        **dict.fromkeys((Kind.BURY_CARD, Kind.PUT_BACK), (looks, _DRAWN_CARDS + spaces)),
        Kind.USE_ABILITY: (1, len(content.abilities)),
        Kind.CHOOSE: (heroes, spaces + 1),
        Kind.STRIKE: (1, rules.abominations + 1),
        Kind.REROLL: (1, codes.MAX_DICE),
        Kind.PICK_ABOMINATION: (has(rules.ops, Op.MOVE_ENEMIES), spaces),
        Kind.CHOOSE_OPTION: (has(rules.ops, Op.OR), effects),
        Kind.TAKE_CARD: (heroes * looks, cards),
    }
    groups = [ActionGroup(kind.name.lower(), *shapes.get(kind, (1, 1))) for kind in Kind]
    return [*groups, ActionGroup("choose_card", heroes, max(cards, len(content.rewards)))]


@jit
def locate(state: State, rules: Rules, action: Action) -> tuple[int, int, int]:
    """Return an action's group, row and column."""
    kind, hero = action.kind + 0, 0 if action.hero == NONE else seats_after(action.hero, state.seat, rules.hero_count)
    if has(_BY_SPACE, kind):
        return kind, 0, action.space + 0
    if kind == Kind.CHOOSE:
        return (kind, hero, action.space + 1) if action.item == NONE else (_CHOOSE_ITEM, hero, action.item + 0)
    if (kind == Kind.BURY_CARD or kind == Kind.PUT_BACK) and action.item == NONE:
        return kind, 0, _DRAWN_CARDS + action.space
    return kind, hero * has(_BY_HERO, kind), max(0, action.item)


ENCODER = Encoder(Observation, observe, action_groups, locate)
