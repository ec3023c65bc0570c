"""Names the legal actions, both for plain Python policies and for people."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lichsim.games.wow_adventure.content.numbering import Numbering
from lichsim.games.wow_adventure.content.phrases import word_for
from lichsim.games.wow_adventure.display.describe import effects_in_words
from lichsim.games.wow_adventure.engine.codes import SPAN, Discovery, Kind, Level, Potion, Resource, Step
from lichsim.games.wow_adventure.engine.powers import side_up
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import State

_CODES: dict[Kind, Any] = {
    Kind.DRINK: Potion,
    Kind.SPEND: Discovery,
    Kind.DISCOVERY: Discovery,
    Kind.RESOURCE: Resource,
    Kind.LEVEL: Level,
}
"""The item of each of these kinds of action is a member of the given enumeration."""

_ON_THE_BOARD = frozenset((Kind.MARKER, Kind.VISIT, Kind.TOKEN, Kind.SWAP, Kind.REMOVE))
"""These kinds of action concern a card or a token whose side and space depend on the position."""

_WORDINGS = {
    Kind.PASS: "pass",
    Kind.GO: "go to {name}",
    Kind.PLAY: "play {name}",
    Kind.USE: "use the power of {name}",
    Kind.DRINK: "drink a potion of {name}",
    Kind.SPEND: "spend the {name} token",
    Kind.RESOURCE: "use the {name}",
    Kind.DRAW: "draw a challenge card",
    Kind.BOARD_ENEMY: "challenge {name}",
    Kind.MARKER: "fight {name}",
    Kind.VISIT: "visit {name}",
    Kind.ATTACK: "attack {name}",
    Kind.TARGET: "aim the effect at {name}",
    Kind.ITEM: "take {name}",
    Kind.DISCARD: "discard {name}",
    Kind.QUEST: "give up the quest {name}",
    Kind.DISCOVERY: "resolve the {name} token",
    Kind.TOKEN: "look at the token at {name}",
    Kind.LEVEL: "buy a {name} item",
    Kind.SWAP: "swap the token at {name} for a new one",
    Kind.REMOVE: "remove the token at {name}",
}
"""Each kind of action is worded like this, unless `_WORDINGS_BY_QUESTION` has a more exact wording."""

_WORDINGS_BY_QUESTION = {
    (Step.MOVEMENT, Kind.PASS): "end the movement phase",
    (Step.START_CITY, Kind.GO): "start in {name}",
    (Step.FALSE_MAP, Kind.GO): "send the finder of the false map to {name}",
    (Step.HIDE, Kind.GO): "hide the token at {name}",
    (Step.FLIGHT, Kind.GO): "fly to {name}",
    (Step.RESURRECT, Kind.GO): "return to {name}",
    (Step.TELEPORT, Kind.GO): "teleport to {name}",
    (Step.REROLL, Kind.SPEND): "spend the {name} token to roll again",
    (Step.REROLL_MOVEMENT, Kind.SPEND): "spend the {name} token to roll again",
    (Step.MARKER, Kind.MARKER): "discard the undefeated {name}",
    (Step.AUCTION, Kind.ITEM): "auction {name}",
    (Step.STEAL, Kind.ITEM): "steal {name}",
    (Step.DRINK, Kind.ITEM): "use {name} as the potion",
    (Step.OFFER, Kind.ITEM): "give up {name}",
    (Step.TRADE_BACK, Kind.ITEM): "take {name} in return",
    (Step.EQUIP, Kind.ITEM): "equip {name}",
    (Step.EQUIP, Kind.REMOVE): "put away {name}",
}


@dataclass(frozen=True)
class Move:
    """A legal action. `str` gives it in words, and `repr` gives the kind and name that a policy would test for."""

    kind: str
    name: str | None
    """The name of the space, card, character, resource or token that the action concerns."""
    words: str = field(compare=False)
    """The action as a phrase, which no other legal action of the same position has. Equality ignores it."""

    def __str__(self) -> str:
        return self.words

    def __repr__(self) -> str:
        return f"{self.kind} {self.name}" if self.name else self.kind


class MoveNamer:
    """Turns the action records of one scenario into `Move`s."""

    def __init__(self, numbering: Numbering, rules: Rules, lineup: Sequence[str]) -> None:
        self.numbering, self.rules, self.lineup = numbering, rules, lineup
        self.abilities = numbering.ability_names(lineup)
        self._known: dict[tuple[int, int, int, int], Move] = {}

    def moves(self, state: State, legal: np.ndarray[Any, Any]) -> tuple[Move, ...]:
        """Return a move for each of the legal actions of a position, in the same order."""
        step, moves = int(state.stack[state.depth - 1].step), []
        for kind, item, extra in legal.tolist():
            if kind in _ON_THE_BOARD and step != Step.EQUIP:
                item, extra = self._locate(state, kind, item)
            key = (step, kind, item, extra)
            if key not in self._known:
                self._known[key] = self._move(Step(step), Kind(kind), item, extra)
            moves.append(self._known[key])
        return _told_apart(moves)

    def _locate(self, state: State, kind: int, item: int) -> tuple[int, int]:
        """Return the side that is up and the space of a card on the board, or the space of a token twice over."""
        if kind == Kind.VISIT:
            return side_up(state, self.rules, item), state.players[state.seat].space
        if kind == Kind.MARKER:
            space = next(marker.space for marker in state.markers[: state.marker_count] if marker.card == item)
            return side_up(state, self.rules, item), space
        return state.tokens[item].space, state.tokens[item].space

    def _name(self, step: Step, kind: Kind, item: int) -> str | None:
        numbering = self.numbering
        if kind in _CODES:
            return word_for(_CODES[kind](item))
        if kind is Kind.ITEM or (kind is Kind.REMOVE and step is Step.EQUIP):
            return numbering.item_name(item)
        if kind in (Kind.GO, Kind.TOKEN, Kind.SWAP, Kind.REMOVE):
            return numbering.space_name(item)
        if kind in (Kind.BOARD_ENEMY, Kind.MARKER, Kind.VISIT):
            return numbering.sides[item].name
        if kind in (Kind.PLAY, Kind.DISCARD):
            return self.abilities[item]
        if kind in (Kind.ATTACK, Kind.TARGET):
            return self.lineup[item]
        if kind is Kind.USE:
            return numbering.power_owners[item]
        return numbering.quest_name(item) if kind is Kind.QUEST else None

    def _detail(self, step: Step, kind: Kind, item: int, extra: int) -> str:
        """Return the end of an action's phrase, for what a player needs to know besides the name."""
        if kind is Kind.USE:
            power = self.numbering.powers[item][0]
            price = f" for {power.pay} energy" if power.pay else ""
            return f"{price}: {effects_in_words(power.effects)}"
        if kind is Kind.ITEM:
            owner = f" from {self.lineup[extra]}" if step is Step.TRADE else ""
            return f" ({word_for(Level(item // SPAN))}){owner}"
        return f" at {self.numbering.space_name(extra)}" if step is Step.MARKER and kind is Kind.MARKER else ""

    def _move(self, step: Step, kind: Kind, item: int, extra: int) -> Move:
        name = self._name(step, kind, item)
        spoken = name.replace("-", " ") if name and kind in _CODES else name
        wording = _WORDINGS_BY_QUESTION.get((step, kind), _WORDINGS[kind])
        return Move(word_for(kind), name, wording.format(name=spoken) + self._detail(step, kind, item, extra))


def _told_apart(moves: list[Move]) -> tuple[Move, ...]:
    """Number the moves whose words are the same, such as those for two copies of one item."""
    if len({move.words for move in moves}) == len(moves):
        return tuple(moves)
    totals, seen = Counter(move.words for move in moves), Counter[str]()
    for place, move in enumerate(moves):
        if totals[move.words] > 1:
            seen[move.words] += 1
            moves[place] = replace(move, words=f"{move.words} [{seen[move.words]} of {totals[move.words]}]")
    return tuple(moves)
