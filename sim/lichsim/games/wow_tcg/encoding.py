"""Encodes positions and actions for learning libraries. Players are counted from the one who decides."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.api.encoder import ActionGroup, Encoder, as_byte, seats_after
from lichsim.compiler.jit import jit
from lichsim.engine.context import MAX_ACTIONS
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE, Int8, Ints, Record
from lichsim.games.wow_tcg.content.schema import Content
from lichsim.games.wow_tcg.engine.codes import FIRST_EXTRA, MAX_PLAYERS, SEEN, SPAN, Ask, Kind, Mark, Zone
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.selection import zone_asked_about
from lichsim.games.wow_tcg.engine.state import Action, Link, State, is_marked

SLOTS = 48
"""Only the pieces in this many slots are shown, and have actions with numbers of their own."""
_LINKS, _TOP_CARDS, _POWERS, _MOST_X = 4, 4, 2, 31
_QUESTIONS = len(Ask)
Kinds = Annotated[Ints, np.int8, SPAN]


class Card(Record):
    """A card, as its owner and its kind in that owner's deck. Both are 1 too large, and a token's owner is -1."""

    owner: Int8
    kind: Int8


class Player(Record):
    """What can be seen of one player. Of a rival's hidden cards, only those that have been shown are counted."""

    seat: Int8
    is_friend: Int8
    has_turn: Int8
    resources: Int8
    ready: Int8
    hand_size: Int8
    deck_size: Int8
    games_won: Int8
    top: Annotated[Ints, np.int8, _TOP_CARDS]
    hand: Kinds
    face_down: Kinds
    in_view: Kinds
    quests: Kinds
    graveyard: Kinds


class Piece(Record):
    """One piece in play."""

    card: Card
    controller: Int8
    host: Int8
    atk: Int8
    health: Int8
    damage: Int8
    defense: Int8
    counters: Int8
    is_exhausted: Int8
    is_new: Int8
    is_flipped: Int8
    keywords: Annotated[Ints, np.int8, 4]
    """The marks that can be granted, seven to a byte."""


class ChainLink(Record):
    """One card or power on the chain."""

    card: Card
    controller: Int8
    x: Int8
    target: Int8


class Observation(Record):
    """A position, as the player to move sees it. A number that can stand for nothing is 1 too large."""

    question: Annotated[Ints, np.int8, _QUESTIONS]
    stage: Int8
    turn: Int8
    placed: Int8
    attacker: Int8
    defender: Int8
    chain_length: Int8
    link: ChainLink
    """The link that the question is about."""
    chain: Annotated[Sequence[ChainLink], _LINKS]
    """The last links of the chain, from the one that resolves next."""
    own_deck: Kinds
    players: Annotated[Sequence[Player], MAX_PLAYERS]
    pieces: Annotated[Sequence[Piece], SLOTS]


@jit
def _name_card(state: State, rules: Rules, seen: Card, card: int) -> None:
    is_owned = card < FIRST_EXTRA
    seen.owner, seen.kind = (
        seats_after(card // SPAN, state.seat, rules.players) + 1 if is_owned else -1,
        card % SPAN + 1,
    )


@jit
def _observe_link(state: State, rules: Rules, seen: ChainLink, link: Link) -> None:
    _name_card(state, rules, seen.card, link.card)
    seen.controller, seen.x = seats_after(link.seat, state.seat, rules.players) + 1, as_byte(link.x)
    seen.target = as_byte(link.targets[0] + 1) if link.target_count else 0


@jit
def _observe_player(state: State, rules: Rules, seen: Player, seat: int) -> None:
    player, is_own = state.players[seat], seat == state.seat
    piles, known = player.piles, 0 if is_own else SEEN
    seen.seat, seen.is_friend, seen.has_turn = seat, has(rules.friends[state.seat], seat), seat == state.turn_seat
    seen.resources, seen.ready = as_byte(player.resources), as_byte(player.ready)
    seen.games_won = player.games_won
    seen.hand_size = as_byte(piles[Zone.HAND].total)
    seen.deck_size = as_byte(piles[Zone.DECK].total + piles[Zone.BOTTOM].total + player.top_count)
    for depth in range(min(player.top_count, _TOP_CARDS)):
        place = player.top_count - 1 - depth
        seen.top[depth] = player.top[place] + 1 if is_own or has(player.top_seen, place) else 0
    for kind in range(SPAN):
        seen.hand[kind] = piles[Zone.HAND + known].copies[kind]
        seen.face_down[kind] = piles[Zone.FACE_DOWN + known].copies[kind]
        seen.in_view[kind] = piles[Zone.VIEW + known].copies[kind]
        seen.quests[kind] = piles[Zone.RESOURCES].copies[kind]
        seen.graveyard[kind] = piles[Zone.GRAVEYARD].copies[kind]


@jit
def _observe_piece(state: State, rules: Rules, seen: Piece, slot: int) -> None:
    piece = state.pieces[slot]
    _name_card(state, rules, seen.card, piece.card)
    seen.controller, seen.host = seats_after(piece.seat, state.seat, rules.players) + 1, as_byte(piece.host + 1)
    seen.atk, seen.health, seen.damage = as_byte(piece.atk), as_byte(piece.health), as_byte(piece.damage)
    seen.defense, seen.counters = as_byte(piece.defense), as_byte(piece.counters)
    seen.is_exhausted, seen.is_new = is_marked(state, Mark.EXHAUSTED, slot), is_marked(state, Mark.NEW, slot)
    seen.is_flipped = is_marked(state, Mark.FLIPPED, slot)
    for mark in range(Mark.HERO):
        seen.keywords[mark // 7] |= int(is_marked(state, mark, slot)) << mark % 7


@jit
def observe(state: State, rules: Rules, seen: Observation) -> None:
    """Fill in a zeroed observation."""
    seen.question[state.asking] = 1
    seen.stage, seen.turn, seen.placed = state.stage, as_byte(state.turn - state.turns_before), state.placed
    seen.attacker, seen.defender = as_byte(state.attacker + 1), as_byte(state.defender + 1)
    seen.chain_length = as_byte(state.chain_length)
    if Ask.X <= state.asking <= Ask.MAY_DO:
        _observe_link(state, rules, seen.link, state.link)
    for depth in range(min(state.chain_length, _LINKS)):
        _observe_link(state, rules, seen.chain[depth], state.chain[state.chain_length - 1 - depth])
    for kind in range(SPAN):
        seen.own_deck[kind] = state.players[state.seat].piles[Zone.DECK].copies[kind]
    for seat in range(rules.players):
        _observe_player(state, rules, seen.players[seats_after(seat, state.seat, rules.players)], seat)
    for slot in range(min(state.slots_used, SLOTS)):
        if has(state.in_play, slot):
            _observe_piece(state, rules, seen.pieces[slot], slot)


_PICK_CARD, _PICK_LINK, _PICK_X = len(Kind), len(Kind) + 1, len(Kind) + 2


def action_groups(content: Content, rules: Rules) -> list[ActionGroup]:
    """Return a group for each kind of action, and spare numbers for what a crowded table adds."""
    kinds = max(rules.decks[seat].kinds for seat in range(rules.players))
    shapes = {
        **dict.fromkeys((Kind.PLACE, Kind.PLACE_QUEST), (1, kinds)),
        **dict.fromkeys((Kind.PLAY, Kind.COMPLETE), (_POWERS, kinds)),
        **dict.fromkeys((Kind.ATTACK, Kind.STRIKE, Kind.PICK), (1, SLOTS)),
        Kind.USE: (_POWERS, SLOTS),
    }
    groups = [
        *(ActionGroup(kind.name.lower(), *shapes.get(kind, (1, 1))) for kind in Kind),
        ActionGroup("pick_card", rules.players, SPAN),
        ActionGroup("pick_link", 1, _LINKS),
        ActionGroup("pick_x", 1, _MOST_X + 1),
    ]
    # With as many numbers as a decision can have actions, none is ever left out.
    return [*groups, ActionGroup("spare", 1, max(SPAN, MAX_ACTIONS - sum(own.rows * own.columns for own in groups)))]


@jit
def _place_among_powers(rules: Rules, card: int, power: int) -> int:
    """Return how many earlier powers of a card are used in the same way as this one. A gift's comes after all."""
    if not rules.cards[card].first_power <= power < rules.cards[card].end_power:
        return _POWERS
    place = 0
    for other in range(rules.cards[card].first_power, power):
        place += rules.powers[other].when == rules.powers[power].when
    return place


@jit
def locate(state: State, rules: Rules, action: Action) -> tuple[int, int, int]:
    """Return an action's group, row and column."""
    kind, item = action.kind + 0, max(0, action.item)
    if kind == Kind.USE:
        return kind, _place_among_powers(rules, state.pieces[item].card, action.power), item
    if Kind.PLACE <= kind <= Kind.COMPLETE:
        return kind, 0 if action.power == NONE else _place_among_powers(rules, item, action.power), item % SPAN
    if kind != Kind.PICK:
        return kind, 0, item
    if state.asking == Ask.X or state.asking == Ask.BID:
        return _PICK_X, 0, item
    zone = zone_asked_about(state, rules)
    if zone == Zone.PLAY:
        return kind, 0, item
    if zone == Zone.CHAIN:
        return _PICK_LINK, 0, state.chain_length - 1 - item
    return _PICK_CARD, seats_after(item // SPAN, state.seat, rules.players), item % SPAN


ENCODER = Encoder(Observation, observe, action_groups, locate)
