"""Encodes positions and actions for learning libraries. Characters are counted from the one who decides."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.api.encoder import ActionGroup, Encoder, as_byte, seats_after
from lichsim.compiler.jit import jit
from lichsim.engine.context import MAX_ACTIONS
from lichsim.engine.primitives import count_bits, has, lowest_bit, mark_members
from lichsim.engine.records import NONE, Int8, Ints, Record
from lichsim.games.wow_adventure.content.numbering import numbering_of
from lichsim.games.wow_adventure.content.schema import Content
from lichsim.games.wow_adventure.engine import codes
from lichsim.games.wow_adventure.engine.codes import DISCOVERIES, LEVELS, MAX_PLAYERS, MAX_SPACES, SPAN, Kind, Step
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import Action, State

_STEPS = len(Step)
Spaces = Annotated[Ints, np.int8, MAX_SPACES]


class Quest(Record):
    """One active quest."""

    quest: Int8
    done: Int8
    collected: Int8
    met: Int8


class Character(Record):
    """What can be seen of one character."""

    seat: Int8
    has_turn: Int8
    space: Int8
    level: Int8
    side: Int8
    valor: Int8
    health: Int8
    damage: Int8
    energy: Int8
    hand_size: Int8
    tokens: Annotated[Ints, np.int8, DISCOVERIES]
    quests: Annotated[Sequence[Quest], codes.MAX_QUESTS + 1]
    abilities: Annotated[Ints, np.int8, SPAN]
    """A discard has -1, and a card that is being played 2. Only the deciding character's hand shows, with 1."""


class Fighter(Record):
    """The die and the bonuses of one side of a combat."""

    die: Int8
    attack: Int8
    defense: Int8
    damage: Int8
    ranged: Int8


class Observation(Record):
    """A position, as the character to move sees it. A number that can stand for nothing is 1 too large."""

    step: Annotated[Ints, np.int8, _STEPS]
    phase: Int8
    move_left: Int8
    defender: Int8
    """This is -1 for an enemy."""
    enemy: Annotated[Ints, np.int8, 2]
    """The number of the enemy that is being fought, as a quotient and a remainder of SPAN."""
    global_event: Annotated[Ints, np.int8, 2]
    fighters: Annotated[Sequence[Fighter], 2]
    found: Annotated[Ints, np.int8, DISCOVERIES]
    trophies_taken: Annotated[Ints, np.int8, codes.MAX_TROPHIES]
    characters: Annotated[Sequence[Character], MAX_PLAYERS]
    items: Annotated[Ints, np.int8, LEVELS, SPAN]
    """The owner of each item. That is negative if the item is equipped."""
    here: Spaces
    markers: Spaces
    events: Spaces
    token_spaces: Annotated[Ints, np.int8, codes.MAX_TOKENS]
    token_kinds: Annotated[Ints, np.int8, codes.MAX_TOKENS]
    """Only a token that the deciding character has seen shows its kind."""


@jit
def _observe_character(state: State, rules: Rules, seen: Observation, seat: int) -> None:
    player, place = state.players[seat], seats_after(seat, state.seat, rules.players)
    own = seen.characters[place]
    own.seat, own.has_turn, own.space = seat, seat == state.turn_seat, player.space + 1
    own.level, own.side, own.valor = player.level, player.side, as_byte(player.valor)
    own.health, own.damage, own.energy = as_byte(player.health), as_byte(player.damage), as_byte(player.energy)
    own.hand_size = count_bits(player.hand)
    for kind in range(DISCOVERIES):
        own.tokens[kind] = player.tokens[kind]
    for number in range(player.errand_count):
        quest, active = own.quests[number], player.errands[number]
        quest.quest, quest.done = as_byte(active.quest + 1), active.done
        quest.collected, quest.met = active.collected, active.met
    mark_members(own.abilities, player.discards, -1)
    mark_members(own.abilities, player.resolving, 2)
    mark_members(own.abilities, player.hand * (place == 0), 1)
    for level in range(LEVELS):
        items = player.owned[level]
        while items:
            card = level * SPAN + lowest_bit(items)
            is_worn = card == player.worn[0] or card == player.worn[1]
            seen.items[level, lowest_bit(items)] = -1 - place if is_worn else 1 + place
            items &= items - 1


@jit
def _observe_combat(state: State, rules: Rules, seen: Observation) -> None:
    if state.defender == codes.ENEMY:
        seen.defender, seen.enemy[0], seen.enemy[1] = -1, state.enemy_side // SPAN + 1, state.enemy_side % SPAN
    else:
        seen.defender = seats_after(state.defender, state.seat, rules.players) + 1
    for side in range(2):
        own, fighter = seen.fighters[side], state.fighters[state.defender if side else state.turn_seat]
        bonus, weapon = fighter.bonus, fighter.weapon_bonus
        own.die, own.ranged = fighter.die, as_byte(bonus.ranged + weapon.ranged)
        own.attack, own.defense = as_byte(bonus.attack + weapon.attack), as_byte(bonus.defense + weapon.defense)
        own.damage = as_byte(bonus.damage + weapon.damage)


@jit
def _observe_board(state: State, rules: Rules, seen: Observation) -> None:
    if state.players[state.seat].space != NONE:
        seen.here[state.players[state.seat].space] = 1
    for place in range(state.marker_count):
        seen.markers[state.markers[place].space] += 1
    for space in range(rules.space_count):
        seen.events[space] = state.event_at[space] != NONE
    for place in range(state.token_count):
        token = state.tokens[place]
        seen.token_spaces[place] = token.space + 1
        seen.token_kinds[place] = token.kind + 1 if has(token.seen_by, state.seat) else 0
    for kind in range(DISCOVERIES):
        seen.found[kind] = state.found[kind]
    for trophy in range(rules.trophy_count):
        seen.trophies_taken[trophy] = state.trophies_taken[trophy]
    if state.global_event != NONE:
        seen.global_event[0], seen.global_event[1] = state.global_event // SPAN + 1, state.global_event % SPAN


@jit
def observe(state: State, rules: Rules, seen: Observation) -> None:
    """Fill in a zeroed observation."""
    if state.depth:
        seen.step[state.stack[state.depth - 1].step] = 1
    seen.phase, seen.move_left = state.phase, as_byte(state.move_left)
    if state.defender != NONE:
        _observe_combat(state, rules, seen)
    for seat in range(rules.players):
        _observe_character(state, rules, seen, seat)
    _observe_board(state, rules, seen)


def action_groups(content: Content, rules: Rules) -> list[ActionGroup]:
    """Return a group for each kind of action, and spare numbers for a power that two cards offer at once."""
    shapes = {
        **dict.fromkeys((Kind.PLAY, Kind.DISCARD), (1, SPAN)),
        **dict.fromkeys((Kind.SPEND, Kind.DISCOVERY), (1, DISCOVERIES)),
        **dict.fromkeys((Kind.ATTACK, Kind.TARGET), (1, rules.players)),
        Kind.GO: (1, rules.space_count),
        Kind.USE: (1, len(numbering_of(content).powers)),
        Kind.DRINK: (1, len(codes.Potion)),
        Kind.RESOURCE: (1, len(codes.Resource)),
        Kind.MARKER: (1, codes.MAX_MARKERS),
        Kind.ITEM: (LEVELS, SPAN),
        Kind.QUEST: (1, codes.MAX_QUESTS + 1),
        Kind.TOKEN: (1, codes.MAX_TOKENS),
        Kind.LEVEL: (1, LEVELS),
    }
    groups = [ActionGroup(kind.name.lower(), *shapes.get(kind, (1, 1))) for kind in Kind]
    return [*groups, ActionGroup("spare", 1, max(8, MAX_ACTIONS - sum(own.rows * own.columns for own in groups)))]


_ONE_OF_A_KIND = sum(1 << kind for kind in (Kind.PASS, Kind.DRAW, Kind.BOARD_ENEMY, Kind.VISIT, Kind.SWAP, Kind.REMOVE))


@jit
def locate(state: State, rules: Rules, action: Action) -> tuple[int, int, int]:
    """Return an action's group, row and column."""
    kind, item = action.kind + 0, action.item + 0
    if has(_ONE_OF_A_KIND, kind):
        return kind, 0, 0
    if kind == Kind.ITEM:
        return kind, item // SPAN, item % SPAN
    if kind == Kind.PLAY or kind == Kind.DISCARD:
        return kind, 0, item % SPAN
    if kind == Kind.ATTACK or kind == Kind.TARGET:
        return kind, 0, seats_after(item, state.seat, rules.players)
    if kind == Kind.MARKER:
        place = 0
        while state.markers[place].card != item:
            place += 1
        return kind, 0, place
    return kind, 0, action.extra + 0 if kind == Kind.QUEST else item


ENCODER = Encoder(Observation, observe, action_groups, locate)
