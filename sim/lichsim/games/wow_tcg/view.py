"""The game as plain Python policies see it. Everything here without an underscore is public."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lichsim.core.game import Table
from lichsim.core.records import NONE
from lichsim.core.view import View
from lichsim.games.wow_tcg.catalogue import Catalogue
from lichsim.games.wow_tcg.codes import MAX_PIECES, SEEN, SPAN, Ask, Kind, Mark, Stage, Zone
from lichsim.games.wow_tcg.compiler import compile_rules
from lichsim.games.wow_tcg.content import Content
from lichsim.games.wow_tcg.engine.piles import deck_size
from lichsim.games.wow_tcg.engine.selection import zone_asked_about
from lichsim.games.wow_tcg.engine.state import State
from lichsim.games.wow_tcg.phrases import word_for


@dataclass(frozen=True)
class Piece:
    """A hero, an ally, a piece of equipment or an ongoing ability in play."""

    slot: int
    card: str
    player: str
    atk: int
    health: int
    damage: int
    marks: frozenset[str]
    """Its type, keywords and states, such as ally, protector and exhausted."""


@dataclass(frozen=True)
class Player:
    name: str
    is_friendly: bool
    health: int
    """What the hero has left."""
    hand_size: int
    deck_size: int
    resources: int
    ready_resources: int
    seen_in_hand: tuple[str, ...]
    quests: tuple[str, ...]
    graveyard: tuple[str, ...]


@dataclass(frozen=True)
class Move:
    kind: str
    card: str | None = None
    piece: Piece | None = None
    number: int | None = None
    """X, or which of a card's powers."""

    def __repr__(self) -> str:
        owner = self.piece and f"({self.piece.player})"
        return " ".join(str(part) for part in (self.kind, self.card, owner, self.number) if part is not None)


class TcgViewer:
    def __init__(self, content: Content, table: Table) -> None:
        self.cards, self.rules = Catalogue(content, table), compile_rules(content, table)

    def view(self, state: State, key: int, memory: dict[Any, Any]) -> "TcgView":
        return TcgView(state, key, memory, _table=self)

    def piece(self, state: State, slot: int) -> Piece:
        own, masks = state.pieces[slot], state.marks
        marks = frozenset(word_for(mark) for mark in Mark if masks[mark] >> slot & 1)
        player = self.cards.entrants[own.seat]
        return Piece(slot, self.cards.key(own.card), player, max(0, own.atk), own.health, own.damage, marks)

    def _move(self, state: State, kind: Kind, item: int, power: int) -> Move:
        word = word_for(kind)
        if item == NONE or (kind is Kind.PICK and state.asking == Ask.X):
            return Move(word, number=None if item == NONE else item)
        zone = zone_asked_about(state, self.rules) if kind is Kind.PICK else Zone.HAND
        piece = self.piece(state, item) if zone == Zone.PLAY or kind in (Kind.USE, Kind.ATTACK, Kind.STRIKE) else None
        card = state.pieces[item].card if piece else state.chain[item].card if zone == Zone.CHAIN else item
        own = range(self.rules.cards[card].first_power, self.rules.cards[card].end_power)
        return Move(word, self.cards.key(card), piece, own.index(power) if power in own else None)

    def actions(self, state: State, legal: np.ndarray[Any, Any]) -> Sequence[Move]:
        return tuple(self._move(state, Kind(kind), item, power) for kind, item, power in legal.tolist())


class TcgView(View):
    _state: State
    _table: TcgViewer

    def _pile(self, seat: int, zone: int) -> tuple[str, ...]:
        copies = self._state.players[seat].piles[zone].raw["copies"][0].tolist()
        return tuple(self._table.cards.key(seat * SPAN + kind) for kind, own in enumerate(copies) for _ in range(own))

    def _piece(self, slot: int) -> Piece | None:
        return self._table.piece(self._state, slot) if slot != NONE and self._state.in_play >> slot & 1 else None

    @property
    def question(self) -> str:
        return word_for(Ask(self._state.asking))

    @property
    def stage(self) -> str:
        return word_for(Stage(self._state.stage))

    @property
    def turn_player(self) -> str:
        return self._table.cards.entrants[self._state.turn_seat]

    @property
    def me(self) -> Player:
        return self.players[self._state.seat]

    @property
    def hand(self) -> tuple[str, ...]:
        return self._pile(self._state.seat, Zone.HAND)

    @functools.cached_property
    def players(self) -> tuple[Player, ...]:
        state, friends = self._state, self._table.rules.friends[self._state.seat]
        return tuple(
            Player(
                name,
                bool(friends >> seat & 1),
                max(0, state.pieces[seat].health - state.pieces[seat].damage),
                own.piles[Zone.HAND].total,
                deck_size(own),
                own.resources,
                own.ready,
                *(self._pile(seat, zone) for zone in (Zone.HAND + SEEN, Zone.RESOURCES, Zone.GRAVEYARD)),
            )
            for seat, (name, own) in enumerate(zip(self._table.cards.entrants, state.players, strict=False))
        )

    @functools.cached_property
    def pieces(self) -> tuple[Piece, ...]:
        return tuple(filter(None, map(self._piece, range(MAX_PIECES))))

    @property
    def chain(self) -> tuple[str, ...]:
        """From the bottom up. While a card is being played or resolved, it comes last."""
        state = self._state
        links = [*state.chain[: state.chain_length], *[state.link] * bool(state.work.phase)]
        return tuple(self._table.cards.key(link.card) for link in links if link.power != NONE)

    @property
    def attacker(self) -> Piece | None:
        return self._piece(self._state.attacker)

    @property
    def defender(self) -> Piece | None:
        return self._piece(self._state.defender)
