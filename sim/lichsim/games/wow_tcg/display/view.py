"""Shows positions and actions to plain Python policies. Every name here without an underscore is public."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.api.view import View
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.build import build_rules
from lichsim.games.wow_tcg.content.numbering import CardNumbers
from lichsim.games.wow_tcg.content.phrases import word_for, words_for
from lichsim.games.wow_tcg.content.schema import Content
from lichsim.games.wow_tcg.display.describe import effect_in_words
from lichsim.games.wow_tcg.display.moves import move_in_words
from lichsim.games.wow_tcg.display.view_parts import Damage, Lasting, Link, Move, Piece, Player, Target
from lichsim.games.wow_tcg.engine import state as records
from lichsim.games.wow_tcg.engine.codes import FIRST_EXTRA, SEEN, SPAN, Ask, Harm, Kind, Mark, Phase, Stage, Zone
from lichsim.games.wow_tcg.engine.masks import members
from lichsim.games.wow_tcg.engine.piles import deck_size
from lichsim.games.wow_tcg.engine.rules import Deck
from lichsim.games.wow_tcg.engine.selection import hand_limit, zone_asked_about
from lichsim.games.wow_tcg.engine.state import State, is_marked

_MARKS = words_for(*Mark)


class TcgViewer:
    """Makes the views and the moves of one scenario."""

    def __init__(self, content: Content, scenario: Scenario) -> None:
        self.cards, self.rules = CardNumbers(content, scenario), build_rules(content, scenario)

    def view(self, state: State, key: int, memory: dict[Any, Any]) -> "TcgView":
        """Return a position as the player to move sees it."""
        return TcgView(state, key, memory, _viewer=self)

    def piece(self, state: State, slot: int) -> Piece:
        """Return the piece in a slot."""
        piece, names, masks = state.pieces[slot], self.cards.entrants, state.marks
        is_attached = is_marked(state, Mark.ATTACHED, slot) and has(state.in_play, piece.host)
        return Piece(
            slot=slot,
            card=self.cards.key(piece.card),
            player=names[piece.seat],
            atk=max(0, piece.atk),
            health=piece.health,
            damage=piece.damage,
            marks=frozenset(word for word, mark in _MARKS.items() if masks[mark] >> slot & 1),
            owner=names[piece.card // SPAN if piece.card < FIRST_EXTRA else piece.home],
            defense=max(0, piece.defense),
            counters=piece.counters,
            host=self.piece(state, piece.host) if is_attached else None,
            used_powers=tuple(
                place for place in members(piece.used) if place < len(self.cards.entries[piece.card].powers)
            ),
        )

    def target(self, state: State, zone: Zone, item: int) -> Target:
        """Return the target for a slot, a card or a place on the chain, whichever the zone holds."""
        if zone is Zone.PLAY:
            piece = self.piece(state, item)
            return Target(piece.card, piece.player, "play", piece)
        if zone is Zone.CHAIN:
            link, place = state.chain[item], sum(earlier.power != NONE for earlier in state.chain[:item])
            return Target(self.cards.key(link.card), self.cards.entrants[link.seat], "chain", link=place)
        return Target(self.cards.key(item), self.cards.entrants[item // SPAN], word_for(zone))

    def _move(self, state: State, kind: Kind, item: int, power: int) -> Move:
        word, text = word_for(kind), move_in_words(self.cards, self.rules, state, kind, item, power)
        if item == NONE or (kind is Kind.PICK and state.asking in (Ask.X, Ask.BID)):
            return Move(word, text, number=None if item == NONE else item)
        if kind is Kind.PICK:
            target = self.target(state, Zone(zone_asked_about(state, self.rules)), item)
            return Move(word, text, target.card, target.piece, target=target)
        piece = self.piece(state, item) if kind in (Kind.USE, Kind.ATTACK, Kind.STRIKE) else None
        card = state.pieces[item].card if piece else item
        powers = range(self.rules.cards[card].first_power, self.rules.cards[card].end_power)
        return Move(word, text, self.cards.key(card), piece, powers.index(power) if power in powers else None)

    def actions(self, state: State, legal: np.ndarray[Any, Any]) -> Sequence[Move]:
        """Return a move for each legal action."""
        return tuple(self._move(state, Kind(kind), item, power) for kind, item, power in legal.tolist())


class TcgView(View):
    """A position of the card game, as the player to move sees it."""

    _state: State
    _viewer: TcgViewer

    def _cards(self, seat: int, counts: records.Pile | Deck, field: str = "copies") -> tuple[str, ...]:
        """Return the key of each card in a pile or a deck list, once for each copy."""
        copies = counts.raw[field][0].tolist()
        return tuple(
            self._viewer.cards.key(seat * SPAN + kind) for kind, count in enumerate(copies) for _ in range(count)
        )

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
        state, viewer = self._state, self._viewer
        player, hero, is_out = state.players[seat], state.pieces[seat], not is_marked(state, Mark.HERO, seat)
        top = [
            viewer.cards.key(seat * SPAN + player.top[place])
            if seat == state.seat or has(player.top_seen, place)
            else None
            for place in reversed(range(player.top_count))
        ]
        return Player(
            name=viewer.cards.entrants[seat],
            is_friendly=has(viewer.rules.friends[state.seat], seat),
            health=max(0, hero.health - hero.damage),
            hand_size=player.piles[Zone.HAND].total,
            deck_size=deck_size(player),
            resources=player.resources,
            ready_resources=player.ready,
            seen_in_hand=self._pile(seat, Zone.HAND + SEEN),
            quests=self._pile(seat, Zone.RESOURCES),
            graveyard=self._pile(seat, Zone.GRAVEYARD),
            exile=self._pile(seat, Zone.EXILE),
            set_aside=self._pile(seat, Zone.ASIDE),
            removed_deck=self._pile(seat, Zone.STUDIED),
            games_won=player.games_won,
            known_face_down=self._known(seat, Zone.FACE_DOWN),
            known_on_top=tuple(top),
            known_on_bottom=self._known(seat, Zone.BOTTOM),
            known_in_view=self._known(seat, Zone.VIEW),
            deck_list=self._cards(seat, viewer.rules.decks[seat], "later_copies" if state.games_over else "copies"),
            hand_limit=hand_limit(state, viewer.rules, seat),
            mulligans=player.mulligans,
            extra_turns=player.extra_turns,
            is_out=is_out,
            weapon=None if player.weapon == NONE else self._piece(player.weapon),
            strike_atk=player.strike_atk,
            has_hit=self._pieces(player.hit) if player.hit else (),
        )

    def _link(self, link: records.Link | records.Trigger, x: int = 0, targets: tuple[Target, ...] = ()) -> Link:
        cards = self._viewer.cards
        when, place = cards.powers[link.power].when, link.power - cards.first_powers[link.card]
        source, doer, victim = map(self._piece, (link.source, link.doer, link.victim))
        return Link(cards.key(link.card), cards.entrants[link.seat], when, place, source, doer, victim, x, targets)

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
        """Describe a standing. Its record does not say which card made it, so that is found from its row."""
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
        """The player to move is asked this, such as priority, target or protector."""
        return word_for(Ask(self._state.asking))

    @property
    def subject(self) -> Piece | None:
        """The question ready or surplus is about this piece."""
        return self._piece(self._state.subject) if self._state.asking in (Ask.READY, Ask.SURPLUS) else None

    @property
    def stage(self) -> str:
        """The turn is in this stage, such as action, defense or end."""
        return word_for(Stage(self._state.stage))

    @property
    def turn_player(self) -> str:
        """This player has the turn, but need not be the player to move."""
        return self._viewer.cards.entrants[self._state.turn_seat]

    @property
    def turn_order(self) -> tuple[str, ...]:
        """These players are still in the game, starting with the one whose turn it is."""
        seats = [self._state.turn_seat]
        while len(seats) < len(self._viewer.cards.entrants):
            seats.append(self._state.players[seats[-1]].next_seat)
        return tuple(self._viewer.cards.entrants[seat] for seat in seats if is_marked(self._state, Mark.HERO, seat))

    @property
    def resources_placed(self) -> int:
        """The turn player has placed this many resources this turn."""
        return self._state.placed

    @property
    def me(self) -> Player:
        """This is the player to move."""
        return self.players[self._state.seat]

    @property
    def hand(self) -> tuple[str, ...]:
        """The player to move holds these cards."""
        return self._pile(self._state.seat, Zone.HAND)

    @functools.cached_property
    def players(self) -> tuple[Player, ...]:
        """These are all the players in the order of the lineup, including those who are out."""
        return tuple(map(self._player, range(len(self._viewer.cards.entrants))))

    @property
    def pieces(self) -> tuple[Piece, ...]:
        """These pieces are in play, including the heroes."""
        return tuple(self._in_play.values())

    @functools.cached_property
    def links(self) -> tuple[Link, ...]:
        """The chain has these links, from the bottom up. A link that is being added or resolved comes last."""
        state = self._state
        links = [*state.chain[: state.chain_length], *([] if state.work.phase == Phase.IDLE else [state.link])]
        return tuple(self._link(link, link.x, self._targets(link)) for link in links if link.power != NONE)

    @property
    def chain(self) -> tuple[str, ...]:
        """These are the keys of the cards in `links`."""
        return tuple(link.card for link in self.links)

    @property
    def triggers(self) -> tuple[Link, ...]:
        """These powers have triggered, and have yet to join the chain."""
        return tuple(map(self._link, self._state.triggers[: self._state.trigger_count]))

    @functools.cached_property
    def lasting(self) -> tuple[Lasting, ...]:
        """These lasting effects apply to at least one piece."""
        state = self._state
        standings = enumerate(state.standings[: state.standing_count])
        return tuple(
            self._lasting(standing, place >= state.lasting_count) for place, standing in standings if standing.pieces
        )

    @property
    def damage(self) -> Damage | None:
        """The question armor is about this damage. It is None for any other question."""
        state, piece = self._state, self._viewer.piece
        if state.asking != Ask.ARMOR:
            return None
        packet = state.packets[state.next_packet]
        kinds = frozenset(word_for(Harm(harm)) for harm in members(packet.harm))
        return Damage(piece(state, packet.dealer), piece(state, packet.victim), packet.amount, kinds)

    @property
    def attacker(self) -> Piece | None:
        """This piece attacks in the current combat, if there is one."""
        return self._piece(self._state.attacker)

    @property
    def defender(self) -> Piece | None:
        """This piece is attacked in the current combat, if there is one."""
        return self._piece(self._state.defender)
