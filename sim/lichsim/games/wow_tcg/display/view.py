"""The game as plain Python policies see it. Everything here without an underscore is public."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.api.view import View
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.build import build_rules
from lichsim.games.wow_tcg.content.catalogue import Catalogue
from lichsim.games.wow_tcg.content.phrases import word_for, words_for
from lichsim.games.wow_tcg.content.schema import Content
from lichsim.games.wow_tcg.display.describe import effect_in_words
from lichsim.games.wow_tcg.display.view_parts import Damage, Lasting, Link, Move, Piece, Player, Target
from lichsim.games.wow_tcg.engine import state as records
from lichsim.games.wow_tcg.engine.codes import FIRST_EXTRA, SEEN, SPAN, Ask, Harm, Kind, Mark, Stage, Zone
from lichsim.games.wow_tcg.engine.masks import members
from lichsim.games.wow_tcg.engine.piles import deck_size
from lichsim.games.wow_tcg.engine.rules import Deck
from lichsim.games.wow_tcg.engine.selection import hand_limit, zone_asked_about
from lichsim.games.wow_tcg.engine.state import State, is_marked

_MARKS = words_for(*Mark)


class TcgViewer:
    def __init__(self, content: Content, scenario: Scenario) -> None:
        self.cards, self.rules = Catalogue(content, scenario), build_rules(content, scenario)

    def view(self, state: State, key: int, memory: dict[Any, Any]) -> "TcgView":
        return TcgView(state, key, memory, _viewer=self)

    def piece(self, state: State, slot: int) -> Piece:
        own, names = state.pieces[slot], self.cards.entrants
        is_attached = is_marked(state, Mark.ATTACHED, slot) and has(state.in_play, own.host)
        return Piece(
            slot=slot,
            card=self.cards.key(own.card),
            player=names[own.seat],
            atk=max(0, own.atk),
            health=own.health,
            damage=own.damage,
            marks=frozenset(word for word, mark in _MARKS.items() if state.marks[mark] >> slot & 1),
            owner=names[own.card // SPAN if own.card < FIRST_EXTRA else own.home],
            defense=max(0, own.defense),
            counters=own.counters,
            host=self.piece(state, own.host) if is_attached else None,
            used_powers=tuple(place for place in members(own.used) if place < len(self.cards.entries[own.card].powers)),
        )

    def target(self, state: State, zone: Zone, item: int) -> Target:
        """Describe a slot, a card or a place on the chain."""
        if zone is Zone.PLAY:
            piece = self.piece(state, item)
            return Target(piece.card, piece.player, "play", piece)
        if zone is Zone.CHAIN:
            link, place = state.chain[item], sum(own.power != NONE for own in state.chain[:item])
            return Target(self.cards.key(link.card), self.cards.entrants[link.seat], "chain", link=place)
        return Target(self.cards.key(item), self.cards.entrants[item // SPAN], word_for(zone))

    def _move(self, state: State, kind: Kind, item: int, power: int) -> Move:
        word = word_for(kind)
        if item == NONE or (kind is Kind.PICK and state.asking == Ask.X):
            return Move(word, number=None if item == NONE else item)
        if kind is Kind.PICK:
            target = self.target(state, Zone(zone_asked_about(state, self.rules)), item)
            return Move(word, target.card, target.piece, target=target)
        piece = self.piece(state, item) if kind in (Kind.USE, Kind.ATTACK, Kind.STRIKE) else None
        card = state.pieces[item].card if piece else item
        own = range(self.rules.cards[card].first_power, self.rules.cards[card].end_power)
        return Move(word, self.cards.key(card), piece, own.index(power) if power in own else None)

    def actions(self, state: State, legal: np.ndarray[Any, Any]) -> Sequence[Move]:
        return tuple(self._move(state, Kind(kind), item, power) for kind, item, power in legal.tolist())


class TcgView(View):
    _state: State
    _viewer: TcgViewer

    def _cards(self, seat: int, counts: records.Pile | Deck) -> tuple[str, ...]:
        copies = counts.raw["copies"][0].tolist()
        return tuple(self._viewer.cards.key(seat * SPAN + kind) for kind, own in enumerate(copies) for _ in range(own))

    def _pile(self, seat: int, zone: int) -> tuple[str, ...]:
        return self._cards(seat, self._state.players[seat].piles[zone])

    def _known(self, seat: int, zone: int) -> tuple[str, ...]:
        """Return the cards of a hidden pile that the player to move has seen."""
        return self._pile(seat, zone if seat == self._state.seat else zone + SEEN)

    def _piece(self, slot: int) -> Piece | None:
        return self._in_play.get(slot)

    def _pieces(self, mask: int) -> tuple[Piece, ...]:
        return tuple(filter(None, map(self._piece, members(mask))))

    @functools.cached_property
    def _in_play(self) -> dict[int, Piece]:
        return {slot: self._viewer.piece(self._state, slot) for slot in members(self._state.in_play)}

    def _player(self, seat: int) -> Player:
        state, table = self._state, self._viewer
        own, hero, is_out = state.players[seat], state.pieces[seat], not is_marked(state, Mark.HERO, seat)
        top = [
            table.cards.key(seat * SPAN + own.top[place]) if seat == state.seat or has(own.top_seen, place) else None
            for place in reversed(range(own.top_count))
        ]
        return Player(
            name=table.cards.entrants[seat],
            is_friendly=has(table.rules.friends[state.seat], seat),
            health=max(0, hero.health - hero.damage),
            hand_size=own.piles[Zone.HAND].total,
            deck_size=deck_size(own),
            resources=own.resources,
            ready_resources=own.ready,
            seen_in_hand=self._pile(seat, Zone.HAND + SEEN),
            quests=self._pile(seat, Zone.RESOURCES),
            graveyard=self._pile(seat, Zone.GRAVEYARD),
            exile=self._pile(seat, Zone.EXILE),
            known_face_down=self._known(seat, Zone.FACE_DOWN),
            known_on_top=tuple(top),
            known_on_bottom=self._known(seat, Zone.BOTTOM),
            known_in_view=self._known(seat, Zone.VIEW),
            deck_list=self._cards(seat, table.rules.decks[seat]),
            hand_limit=hand_limit(state, table.rules, seat),
            mulligans=own.mulligans,
            extra_turns=own.extra_turns,
            is_out=is_out,
            weapon=None if own.weapon == NONE else self._piece(own.weapon),
            strike_atk=own.strike_atk,
            has_hit=self._pieces(own.hit) if own.hit else (),
        )

    def _link(self, own: records.Link | records.Trigger, x: int = 0, targets: tuple[Target, ...] = ()) -> Link:
        cards = self._viewer.cards
        when, place = cards.powers[own.power].when, own.power - cards.first_powers[own.card]
        source, doer, victim = map(self._piece, (own.source, own.doer, own.victim))
        return Link(cards.key(own.card), cards.entrants[own.seat], when, place, source, doer, victim, x, targets)

    def _targets(self, link: records.Link) -> tuple[Target, ...]:
        """Return the targets of a link, but for those that have left play or the chain."""
        state, rules, targets = self._state, self._viewer.rules, []
        for index in range(link.target_count):
            item, row = link.targets[index], rules.powers[link.power].first_effect + link.target_rows[index]
            zone = Zone(rules.selectors[rules.effects[row].target].zone)
            is_gone = item == NONE or (zone is Zone.PLAY and not has(state.in_play, item))
            if not is_gone and not (zone is Zone.CHAIN and state.chain[item].power == NONE):
                targets.append(self._viewer.target(state, zone, item))
        return tuple(targets)

    def _lasting(self, standing: records.Standing, is_static: bool) -> Lasting:
        cards, effect = self._viewer.cards, self._viewer.cards.effects[standing.effect]
        card = next(
            number
            for number, entry in cards.entries.items()
            if any(effect is row for power in entry.powers for row in power.effects)
        )
        pieces = self._pieces(standing.pieces)
        text = effect_in_words(effect, is_static, " and ".join(piece.card for piece in pieces), standing.amount)
        until = "static" if is_static else effect.until or "turn"
        return Lasting(effect.do, text, cards.key(card), cards.entrants[standing.seat], pieces, standing.amount, until)

    @property
    def question(self) -> str:
        return word_for(Ask(self._state.asking))

    @property
    def subject(self) -> Piece | None:
        """The piece that the question ready or surplus is about."""
        return self._piece(self._state.subject) if self._state.asking in (Ask.READY, Ask.SURPLUS) else None

    @property
    def stage(self) -> str:
        return word_for(Stage(self._state.stage))

    @property
    def turn_player(self) -> str:
        return self._viewer.cards.entrants[self._state.turn_seat]

    @property
    def turn_order(self) -> tuple[str, ...]:
        """The players who are still in the game, starting with the one whose turn it is."""
        seats = [self._state.turn_seat]
        while len(seats) < len(self._viewer.cards.entrants):
            seats.append(self._state.players[seats[-1]].next_seat)
        return tuple(self._viewer.cards.entrants[seat] for seat in seats if is_marked(self._state, Mark.HERO, seat))

    @property
    def resources_placed(self) -> int:
        """How many resources the turn player has placed this turn."""
        return self._state.placed

    @property
    def me(self) -> Player:
        return self.players[self._state.seat]

    @property
    def hand(self) -> tuple[str, ...]:
        return self._pile(self._state.seat, Zone.HAND)

    @functools.cached_property
    def players(self) -> tuple[Player, ...]:
        return tuple(map(self._player, range(len(self._viewer.cards.entrants))))

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return tuple(self._in_play.values())

    @functools.cached_property
    def links(self) -> tuple[Link, ...]:
        """The chain from the bottom up. While a card is being played or resolved, it comes last."""
        state = self._state
        links = [*state.chain[: state.chain_length], *[state.link] * bool(state.work.phase)]
        return tuple(self._link(link, link.x, self._targets(link)) for link in links if link.power != NONE)

    @property
    def chain(self) -> tuple[str, ...]:
        """The card of each link."""
        return tuple(link.card for link in self.links)

    @property
    def triggers(self) -> tuple[Link, ...]:
        """The powers that have triggered, and have yet to join the chain."""
        return tuple(map(self._link, self._state.triggers[: self._state.trigger_count]))

    @functools.cached_property
    def lasting(self) -> tuple[Lasting, ...]:
        state = self._state
        standings = enumerate(state.standings[: state.standing_count])
        return tuple(self._lasting(own, place >= state.lasting_count) for place, own in standings if own.pieces)

    @property
    def damage(self) -> Damage | None:
        """The damage that the question armor is about."""
        state, piece = self._state, self._viewer.piece
        if state.asking != Ask.ARMOR:
            return None
        packet = state.packets[state.next_packet]
        kinds = frozenset(word_for(Harm(own)) for own in members(packet.harm))
        return Damage(piece(state, packet.dealer), piece(state, packet.victim), packet.amount, kinds)

    @property
    def attacker(self) -> Piece | None:
        return self._piece(self._state.attacker)

    @property
    def defender(self) -> Piece | None:
        return self._piece(self._state.defender)
