"""A position that is laid out by hand, and played on in plain Python. Seat 0 has the turn."""

from collections import Counter

from lichsim.api.scenarios import Scenario
from lichsim.constants import Outcome
from lichsim.content.overlay import Layer
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.content.numbering import CardNumbers
from lichsim.games.wow_tcg.content.phrases import word_for
from lichsim.games.wow_tcg.content.schema import Deck
from lichsim.games.wow_tcg.display.view import TcgViewer
from lichsim.games.wow_tcg.engine import piles, state_machine
from lichsim.games.wow_tcg.engine.codes import SPAN, Ask, Mark, Stage, Zone
from lichsim.games.wow_tcg.engine.damage import set_damage
from lichsim.games.wow_tcg.engine.masks import members
from lichsim.games.wow_tcg.engine.pieces import enter_play
from lichsim.games.wow_tcg.game import GAME
from tests.support import Stepper

FILLER = "anika-berlyn"
"""Decks and plain resources are made of this card."""
_ZONES = {"hand": Zone.HAND, "graveyard": Zone.GRAVEYARD, "quests": Zone.RESOURCES, "exile": Zone.EXILE}


def side(hero="warrax", play="", hand="", graveyard="", quests="", top="", resources=10, deck=20):
    """Return one player's part of a scene.

    Cards are given as keys with spaces between. `top` starts with the next draw. Quests count among the resources.
    """
    cards = {"play": play, "hand": hand, "graveyard": graveyard, "quests": quests, "top": top}
    return {"hero": hero, "resources": resources, "deck": deck} | {key: text.split() for key, text in cards.items()}


class Scene(Stepper):
    """A game in a given position. A piece is named by its card's key or by its slot. Heroes' slots are their seats."""

    def __init__(self, *sides, teams=(), content=None, index=0, box=None):
        sides = [*sides, *[side()] * (2 - len(sides))]
        content = GAME.content_with([Layer(content)] if content else [], box)
        names = "abcdef"[: len(sides)]
        decks = {name: self._deck(layout) for name, layout in zip(names, sides, strict=True)}
        numbers = content.numbers.model_copy(update={"opening_hand": 0})
        content = content.model_copy(update={"decks": decks, "numbers": numbers})
        settings = {
            "seating": "fixed",
            "decks": {name: name for name in names},
            "teams": [[names[seat] for seat in team] for team in teams],
        }
        self.scenario = Scenario(tuple(names), len(names), settings=settings)
        super().__init__(GAME, self.scenario, content, index=index)
        self.cards, self.viewer = CardNumbers(content, self.scenario), TcgViewer(content, self.scenario)
        for seat, layout in enumerate(sides):
            self._lay_out(seat, layout)
        state = self.state
        state.turn, state.stage, state.asking, state.trigger_count = 1, Stage.ACTION, Ask.NOTHING, 0
        state.marks[Mark.NEW] = 0
        self.settle()

    @staticmethod
    def _deck(layout):
        cards = Counter(key for place in ("play", "hand", "graveyard", "quests", "top") for key in layout[place])
        cards[FILLER] += layout["deck"] + layout["resources"] - len(layout["quests"])
        return Deck.model_construct(name="", hero=layout["hero"], cards=cards, blank=())

    def _lay_out(self, seat, layout):
        player = self.state.players[seat]

        def taken(key):
            number = self.number(seat, key)
            piles.take(player, Zone.DECK, number % SPAN, False)
            return number % SPAN

        for key in layout["play"]:
            enter_play(self.state, self.rules, self.chance, seat * SPAN + taken(key), seat, NONE)
        for place in ("hand", "graveyard", "quests"):
            for key in layout[place]:
                piles.put(player, _ZONES[place], taken(key), False)
        for key in reversed(layout["top"]):
            piles.put_on_top(player, taken(key), False)
        for _ in range(layout["resources"] - len(layout["quests"])):
            piles.put(player, Zone.FACE_DOWN, taken(FILLER), False)
        player.resources = player.ready = layout["resources"]

    def settle(self):
        """Run on to the next priority, after the state has been changed by hand."""
        self.state.is_stale, self.state.asking = True, Ask.NOTHING
        state_machine.run_on(self.state, self.rules, self.chance)
        return self

    # What can be seen.

    @property
    def view(self):
        return self.viewer.view(self.state, 0, {})

    def number(self, seat, key):
        return next(number for number, found in self.cards.keys.items() if (number // SPAN, found) == (seat, key))

    def slot(self, piece, seat=None):
        """Return the first slot that holds a card, or None if the card is not in play."""
        if isinstance(piece, int):
            return piece
        slots = members(self.state.in_play)
        pieces = (self.viewer.piece(self.state, slot) for slot in slots)
        return next(
            (other.slot for other in pieces if other.card == piece and seat in (None, ord(other.player) - 97)), None
        )

    def __getitem__(self, piece):
        """Return a piece as a policy sees it, as in `scene["parvink"]` or, for seat 1's, `scene["parvink", 1]`."""
        return self.viewer.piece(self.state, self.slot(*piece) if isinstance(piece, tuple) else self.slot(piece))

    def in_play(self, seat):
        pieces = self.state.players[seat].pieces
        return sorted(self[slot].card for slot in members(pieces) if slot >= self.rules.players)

    def pile(self, seat, zone):
        copies = self.state.players[seat].piles[_ZONES.get(zone, zone)].copies
        return sorted(self.cards.key(seat * SPAN + kind) for kind in range(SPAN) for _ in range(copies[kind]))

    def hand(self, seat=0):
        return self.pile(seat, "hand")

    def graveyard(self, seat=0):
        return self.pile(seat, "graveyard")

    def ready(self, seat=0):
        return self.state.players[seat].ready

    @property
    def question(self):
        return word_for(Ask(self.state.asking))

    @property
    def moves(self):
        """These are the legal moves. Every test that acts also checks here that no two of them read alike."""
        legal = self.legal_array[: len(self.actions())]
        moves = self.viewer.actions(self.state, legal)
        assert len(set(map(str, moves))) == len(set(legal.tolist())), moves
        return moves

    def _fitting(self, kind, what, power):
        seat = None
        if isinstance(what, tuple):
            what, seat = what
        for place, move in enumerate(self.moves):
            owner = ord(move.piece.player) - 97 if move.piece else self.legal[place].item // SPAN
            named = (move.card, move.piece.slot if move.piece else move.number)
            if move.kind == kind and what in (None, *named) and seat in (None, owner) and power in (None, move.number):
                yield place

    def can(self, kind, what=None, power=None):
        return any(True for _ in self._fitting(kind, what, power))

    # What can be done.

    def hurt(self, piece, damage):
        set_damage(self.state, self[piece].slot, damage)
        return self.settle()

    def exhaust(self, *pieces):
        for piece in pieces:
            self.state.marks[Mark.EXHAUSTED] |= 1 << self[piece].slot
        return self.settle()

    def do(self, kind, what=None, *answers, power=None):
        """Take one action, such as `do("play", "fire-blast", 1)`, and answer the questions that come right after."""
        place = next(self._fitting(kind, what, power), None)
        assert place is not None, f"seat {self.state.seat} cannot {kind} {what}, but only: {self.moves}"
        self.apply(self.legal[place])
        for answer in answers:
            self.answer(answer)
        return self

    def answer(self, answer):
        """Answer a question. True accepts, False or None declines, and a key, (key, seat), slot or X is picked."""
        assert self.question != "priority", f"nothing asks for {answer}"
        if answer is None or isinstance(answer, bool):
            return self.do("accept" if answer else "pass")
        return self.do("pick", answer)

    def until(self, is_there, *answers):
        """Pass priority until `is_there()`. Every other question takes the next answer, and none may be left over."""
        waiting = list(answers)
        while self.state.outcome == Outcome.PLAYING and not (self.question == "priority" and is_there()):
            assert self.question == "priority" or waiting, f"{self.question} needs an answer: {self.moves}"
            self.do("pass") if self.question == "priority" else self.answer(waiting.pop(0))
        assert not waiting, f"nothing asked for {waiting}"
        return self

    def resolve(self, *answers):
        """Pass until the chain is empty."""
        return self.until(lambda: not self.state.chain_length, *answers)

    def to_stage(self, stage, *answers, seat=None):
        """Pass until `seat`, or the turn player, has priority in a stage with the chain empty."""
        state = self.state
        return self.until(
            lambda: (
                (word_for(Stage(state.stage)), state.chain_length, state.seat)
                == (stage, 0, state.turn_seat if seat is None else seat)
            ),
            *answers,
        )

    def next_turn(self, *answers):
        """Pass until the next turn's action phase."""
        turn = self.state.turn
        return self.until(
            lambda: (self.state.turn, self.state.stage, self.state.chain_length) == (turn + 1, Stage.ACTION, 0),
            *answers,
        )

    def play(self, card, *answers, power=None):
        return self.do("play", card, power=power).resolve(*answers)

    def use(self, piece, *answers, power=None):
        return self.do("use", piece, power=power).resolve(*answers)

    def complete(self, quest, *answers):
        return self.do("complete", quest).resolve(*answers)

    def fight(self, attacker, defender, *answers, weapon=None):
        """Play a whole combat, in which the attacker may strike once."""
        self.do("attack", attacker, defender)
        if weapon:
            self.to_stage("defense").do("strike", weapon)
        return self.to_stage("action", *answers)
