"""A position laid out card by card on a small content of its own, and played on in plain Python. Seat 0 has the turn.

town - road - field - ford - keep       town and keep are cities
        |       |
       lair    wood - peak - pit        wood is green, peak yellow and pit red
"""

from collections import Counter
from contextlib import contextmanager
from unittest.mock import patch

from lichsim.api.scenarios import Scenario
from lichsim.content.validation import validate
from lichsim.engine.decks import add_to_bag
from lichsim.engine.rng import random_below
from lichsim.errors import InputError
from lichsim.games.wow_adventure.content.phrases import words_for
from lichsim.games.wow_adventure.content.schema import Content
from lichsim.games.wow_adventure.content.unplayable import first_unplayable
from lichsim.games.wow_adventure.display.view import AdventureViewer
from lichsim.games.wow_adventure.engine import board, combat, quests, state_machine, turn
from lichsim.games.wow_adventure.engine.cards import EVERYONE
from lichsim.games.wow_adventure.engine.codes import FIRST_ABILITY, LEVELS, SPAN, Discovery, Event, Level, Phase, Slot
from lichsim.games.wow_adventure.game import GAME
from tests.support import Stepper

NAMES = ("ann", "bob", "cat", "dan")
NUMBERS = {
    "valor_to_win": 8,
    "starting_quests": 2,
    "most_quests": 2,
    "starting_hand": 3,
    "hand_limit": 10,
    "level_cards": 3,
    "defender_energy": 1,
    "enemy_markers": 10,
}
SPACES = {
    "town": {"city": True, "resources": ["potion", "flight", "auction", "quest-giver"]},
    "road": {"neighbours": ["town"], "resources": ["scroll", "book", "potion", "large-potion", "discovery"]},
    "field": {"neighbours": ["road"]},
    "ford": {"neighbours": ["field"], "resources": ["potion", "flight"]},
    "keep": {"neighbours": ["ford"], "city": True},
    "lair": {"neighbours": ["road"]},
    "wood": {"neighbours": ["field"], "level": "green", "resources": ["potion", "flight"]},
    "peak": {"neighbours": ["wood"], "level": "yellow"},
    "pit": {"neighbours": ["peak"], "level": "red"},
}
TOKENS, _LEVELS = words_for(Discovery), words_for(Level)


def ability(name, timing="movement", effects="", **fields):
    return {"name": name, "timing": timing, "effects": effects, **fields}


BLANK = ability("blank", cost=99)
"""This card costs too much ever to be played."""


def item(name, slot="trinket", level="grey", traits=(), **fields):
    """Return an enemy card with these traits, which has the item on its back."""
    return enemy(name, level=level, traits=traits) | {"item": {"name": name, "slot": slot, **fields}}


def enemy(name="boar", **fields):
    loot = {"name": f"{name}-loot", "slot": "trinket"}
    return {"name": name, "level": "grey", "attack": 1, "defense": 5, "damage": 1, "item": loot} | fields


def event(name, kind="special", powers="", **fields):
    return {"name": name, "level": "grey", "kind": kind, "powers": powers} | fields


def quest(name, valor=1, **fields):
    return {"name": name, "valor": valor, **fields}


def hero(at="field", level="grey", wounds=0, valor=0, tokens="", deck=(BLANK,) * 6, **fields):
    """Return a character and its position. `hand`, `wear`, `bag` and `quests` are lists of cards.

    Any other field is printed on the character's card.
    """
    held = {place: list(fields.pop(place, ())) for place in ("hand", "wear", "bag", "quests")}
    sheet = {"faction": "horde", "health": 4, "attack": 1, "defense": 4, "damage": 1} | fields
    position = {
        "at": at,
        "level": level,
        "wounds": wounds,
        "valor": valor,
        "tokens": tokens.split(),
        "deck": list(deck),
    }
    return position | held | {"sheet": sheet}


def _table_of(cards, prefix="", **fields):
    copies = Counter(card["name"] for card in cards)
    return {prefix + card["name"]: card | fields | {"copies": copies[card["name"]]} for card in cards}


def content_for(heroes, cards=(), elite=(), starting=(), boss=None, trophies=(), pile="", die=((2, 3),), **numbers):
    """Return a content with just these characters and cards. Raises InputError if the engine cannot play it."""
    challenges, items, abilities = _table_of(cards), {}, {}
    for card in list(challenges.values()):
        if entry := card.get("item"):
            items[entry["name"]], card["item"] = entry, entry["name"]
        if back := card.get("back"):
            challenges[back["name"]], card["back"] = back | {"copies": 0, "item": None}, back["name"]
    for name, entry in zip(NAMES, heroes, strict=False):
        abilities |= _table_of(entry["hand"] + entry["deck"], f"{name}-", character=name)
    spaces = {name: space | {"name": name} for name, space in SPACES.items()}
    spaces["lair"]["enemy"] = boss and "boss"
    data = {
        "format": 1,
        "sources": {},
        "numbers": NUMBERS | numbers,
        "die": {"movement": [face[0] for face in die], "energy": [face[1] for face in die]},
        "discoveries": {word.replace("-", "_"): pile.split().count(word) for word in TOKENS},
        "characters": {name: entry["sheet"] | {"name": name} for name, entry in zip(NAMES, heroes, strict=False)},
        "abilities": abilities,
        "spaces": spaces,
        "board_enemies": {"boss": boss | {"name": "boss"}} if boss else {},
        "trophies": {entry["name"]: entry for entry in trophies},
        "items": items,
        "challenges": challenges,
        "quests": _table_of(starting, deck="starting") | _table_of(elite, deck="elite"),
    }
    content = validate(Content, data)
    if fault := first_unplayable(content):
        raise InputError(str(fault))
    return content


def scenario_for(players, seating="fixed"):
    return Scenario(NAMES[:players], players, settings={"seating": seating})


class Scene(Stepper):
    """A position to play on. Moves go by their `repr`, such as "go road", and a forced pass is made at once.

    `deck` is drawn in the order given, `markers` are (space, enemy), and `tokens` are (space, kind, seats who saw it).
    Combat dice come from `roll`, unless it is None.
    """

    def __init__(self, *heroes, deck=(), markers=(), tokens=(), faces=(), index=0, **content):
        heroes = [*heroes, *[hero("field"), hero("keep")][len(heroes) :]]
        cards = [
            *deck,
            *(card for _, card in markers),
            *(card for character in heroes for card in character["wear"] + character["bag"]),
        ]
        starting = [card for character in heroes for card in character["quests"]]
        content = content_for(heroes, cards, starting=starting, starting_quests=0, starting_hand=0, **content)
        self.dice, self.faces = [], list(faces)
        self.scenario = scenario_for(len(heroes))
        super().__init__(GAME, self.scenario, content, index=index)
        self.viewer = AdventureViewer(content, self.scenario)
        self.numbering = self.viewer.numbering
        self._lay_out(heroes, deck, markers, tokens)
        self.state.depth, self.state.phase, self.state.stale = 0, Phase.ROLL, EVERYONE
        with self._loaded_dice():
            state_machine.run_to_next_question(self.state, self.rules, self.chance)
        self._skip()

    def _lay_out(self, heroes, deck, markers, tokens):
        state, space_of = self.state, self.numbering.spaces.index
        cards, quest_cards, abilities = (
            dict(self.numbering.cards),
            dict(self.numbering.quests),
            dict(self.viewer.abilities),
        )

        def take(unused, card, first=0):
            number = next(number for number, name in unused.items() if name == card["name"] and number >= first)
            del unused[number]
            return number

        for level in range(LEVELS):
            state.decks[level].shuffled = 0
        for card in deck:
            level, place = divmod(take(cards, card), SPAN)
            state.decks[level].queue[state.decks[level].queued] = place
            state.decks[level].queued += 1
        for space, card in markers:
            board.place_marker(state, self.rules, self.chance, take(cards, card), space_of(space))
        for space, kind, *seats in tokens:
            token = state.tokens[state.token_count]
            token.space, token.kind, token.seen_by = space_of(space), TOKENS[kind], sum(1 << seat for seat in seats)
            state.token_count += 1
            add_to_bag(state.pile, TOKENS[kind], 0)
        for seat, character in enumerate(heroes):
            player = state.players[seat]
            player.space, player.level = space_of(character["at"]), _LEVELS[character["level"]]
            player.damage, player.valor = character["wounds"], character["valor"]
            for kind in character["tokens"]:
                player.tokens[TOKENS[kind]] += 1
            for card in character["hand"]:
                player.hand |= 1 << take(abilities, card, FIRST_ABILITY + seat * SPAN) % SPAN
            player.deck &= ~player.hand
            for place, card in enumerate(character["wear"] + character["bag"]):
                number = take(cards, card)
                player.owned[number // SPAN] |= 1 << number % SPAN
                if place < len(character["wear"]):
                    player.worn[words_for(Slot)[card["item"]["slot"]]] = number
            for card in character["quests"]:
                quests.take_quest(state, self.rules, self.chance, seat, take(quest_cards, card))

    @contextmanager
    def _loaded_dice(self):
        def combat_die(stream, limit):
            assert self.dice is None or self.dice, "one more die is rolled"
            return random_below(stream, limit) if self.dice is None else self.dice.pop(0) - 1

        with (
            patch.object(combat, "random_below", combat_die),
            patch.object(turn, "random_below", lambda *_: self.faces.pop(0) if self.faces else 0),
        ):
            yield

    # What can be seen.

    @property
    def view(self):
        return self.viewer.view(self.state, 0, {})

    def __getitem__(self, seat):
        return self.view.characters[seat]

    @property
    def question(self):
        """Return which seat is asked, and what."""
        return self.state.seat, self.view.question

    @property
    def moves(self):
        return [repr(move) for move in self.viewer.actions(self.state, self.legal_array[: len(self.actions())])]

    def options(self, kind):
        """Return the names of the legal moves of one kind."""
        return sorted(move.partition(" ")[2] for move in self.moves if move.partition(" ")[0] == kind)

    def pile(self, seat, name):
        """Return the names of the cards in a seat's `hand`, `deck` or `discards`."""
        mask, first = getattr(self.state.players[seat], name), FIRST_ABILITY + seat * SPAN
        return sorted(self.viewer.abilities[first + place] for place in range(SPAN) if mask >> place & 1)

    def deck(self, level="grey"):
        """Return the keys of a challenge deck's cards, starting with the next to be drawn."""
        deck, first = self.state.decks[_LEVELS[level]], _LEVELS[level] * SPAN
        return [self.numbering.cards[first + deck.queue[(deck.head + place) % SPAN]] for place in range(deck.queued)]

    @property
    def blows(self):
        """Return the total of each attack so far, and the defense that it met."""
        return [(total, defense) for _, total, defense in self.events(Event.BLOW)]

    # What can be done.

    def step(self, move):
        """Take one action, and skip nothing after it."""
        moves = self.moves
        assert move in moves, f"{self.question} has no {move!r}, but only {moves}"
        with self._loaded_dice():
            self.apply(self.legal[moves.index(move)])
        return self

    def _skip(self):
        while not self.is_over and self.view.question != "movement" and self.moves == ["pass"]:
            self.step("pass")

    def do(self, *moves):
        """Take these actions, and any forced passes after each."""
        for move in moves:
            self.step(move)._skip()
        return self

    def roll(self, *dice):
        """Set the next combat dice: the attacker's, the defender's, and then any that are rolled again."""
        assert not self.dice, f"{self.dice} were never rolled"
        self.dice = list(dice)
        return self

    def fight(self, *dice, by="draw"):
        """Stay on a space that has no resource, and begin its challenge."""
        return self.roll(*dice).do("pass", by)

    def duel(self, *dice):
        return self.fight(*dice, by="attack bob")

    def end_turn(self, turns=1):
        """Take the first answer, which is to pass where that is allowed, up to the next movement phase."""
        last = self.state.turn + turns
        while not self.is_over and (self.state.turn, self.view.question) != (last, "movement"):
            self.do(self.moves[0])
        return self

    def next_round(self):
        """Play on to seat 0's next movement phase."""
        return self.end_turn(self.scenario.players - self.state.turn_seat)
