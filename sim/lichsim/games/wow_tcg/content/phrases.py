"""Parses the short phrases by which a card says what it acts on, how much, and on what condition."""

import functools
import re
from enum import IntEnum
from typing import NamedTuple, TypeVar

from lichsim.games.wow_tcg.engine.codes import MAX_TARGETS, MAX_X, Count, Filter, Mark, Measure, Pick, Ref, Side, Zone

E = TypeVar("E", bound=IntEnum)


def word_for(code: IntEnum) -> str:
    """Return the word that users write for a code, such as "long-range" for `Mark.LONG_RANGE`."""
    return code.name.lower().replace("_", "-")


def words_for(*codes: E) -> dict[str, E]:
    """Return some codes by their words."""
    return {word_for(code): code for code in codes}


def as_label(text: str) -> str:
    """Return a label in its one stored spelling, which is lower case with hyphens."""
    return "-".join(re.split(r"[\s_-]+", text.strip().lower()))


TYPES = (Mark.HERO, Mark.ALLY, Mark.TOTEM, Mark.WEAPON, Mark.ARMOR, Mark.ITEM, Mark.ABILITY, Mark.QUEST)
_NOUNS: dict[str, tuple[Mark, ...]] = {
    **{word_for(mark): (mark,) for mark in TYPES},
    "armour": (Mark.ARMOR,),
    "character": (Mark.HERO, Mark.ALLY),
    "equipment": (Mark.WEAPON, Mark.ARMOR, Mark.ITEM),
    "player": (Mark.HERO,),
    "opponent": (Mark.HERO,),
    "card": (),
    "resource": (),
}
_SINGULAR = {f"{noun}s": noun for noun in _NOUNS} | {"heroes": "hero", "allies": "ally", "abilities": "ability"}
_STATES = words_for(*(mark for mark in Mark if mark not in TYPES))
_FILTERS = words_for(*Filter)
_SINGLE_CHOICES: dict[str, dict[str, IntEnum]] = {
    "pick": {**words_for(*Pick)},
    "ref": {**words_for(*list(Ref)[1:])},
    "side": {**words_for(*list(Side)[1:])},
    "zone": {**words_for(Zone.HAND, Zone.DECK, Zone.VIEW, Zone.GRAVEYARD, Zone.CHAIN)},
}
_USUAL_WORDS = {"all": "each", "every": "each", "enemy": "opposing", "your": "my"}
_FILLERS = ("a", "an", "the", "in", "on", "or", "and", "any")
_MEASURES = words_for(*Measure)
_COMPARISONS = {"<": 0b001, "=": 0b010, "<=": 0b011, ">": 0b100, "!=": 0b101, ">=": 0b110}
"""Bits 0, 1 and 2 say whether a comparison is true when its left side is less, equal or greater."""
NAMED = "named "
"""This prefix turns a card's key into a label, so that "named parvink" is matched like any other label."""
WORDS = (*_NOUNS, *_STATES, *_FILTERS, *(word for words in _SINGLE_CHOICES.values() for word in words))


class Selection(NamedTuple):
    """A parsed phrase that matches pieces or cards. It needs one of `types`, all of `needs` and none of `lacks`."""

    pick: Pick = Pick.EACH
    ref: Ref = Ref.ANY
    side: Side = Side.ANY
    zone: Zone = Zone.PLAY
    picks: int = 1
    up_to: bool = False
    of_players: bool = False
    types: tuple[Mark, ...] = ()
    needs: tuple[Mark, ...] = ()
    lacks: tuple[Mark, ...] = ()
    filters: tuple[Filter, ...] = ()
    labels: tuple[str, ...] = ()


class Quantity(NamedTuple):
    """A parsed phrase for a number. `of` is None for x and done."""

    measure: Measure
    of: Selection | None = None


class Test(NamedTuple):
    """A parsed condition. `passes` is a value of `_COMPARISONS`."""

    left: Quantity
    passes: int
    right: Quantity | int


def _picks(text: str) -> tuple[str, int, bool]:
    """Split off a leading count. Return the rest of the text, the count, and whether fewer may be picked."""
    if text.startswith("any number of "):
        return text.removeprefix("any number of "), MAX_X, True
    if found := re.fullmatch(r"(up to )?(\d{1,9}|x) (.*)", text):
        return found[3], Count.X if found[2] == "x" else int(found[2]), bool(found[1])
    return text, 1, False


@functools.lru_cache(maxsize=4096)
def selection(text: str) -> Selection:
    """Parse a phrase such as "up to 3 target opposing allies". A word that means nothing else is taken as a label.

    Raises ValueError, with a fix, if the phrase makes no sense.
    """
    rest, picks, up_to = _picks(" ".join(text.lower().split()))
    single: dict[str, IntEnum] = {}
    nouns, needs, lacks, filters, labels = list[str](), list[Mark](), list[Mark](), list[Filter](), list[str]()
    words = iter([_USUAL_WORDS.get(word, word) for word in rest.replace("_", "-").split()])
    for word in words:
        if _SINGULAR.get(word, word) in _NOUNS:
            nouns.append(_SINGULAR.get(word, word))
        elif word in _STATES:
            needs.append(_STATES[word])
        elif word in _FILTERS:
            filters.append(_FILTERS[word])
        elif word == "not":
            if (state := next(words, "")) not in _STATES:
                raise ValueError(f"in {text!r}, 'not' must stand before a state, such as exhausted.")
            lacks.append(_STATES[state])
        elif word == "named":
            labels.append(NAMED + next(words, ""))
        elif field := next((field for field, known in _SINGLE_CHOICES.items() if word in known), None):
            if single.setdefault(field, _SINGLE_CHOICES[field][word]) != _SINGLE_CHOICES[field][word]:
                raise ValueError(f"{text!r} says both {word_for(single[field])} and {word}. Keep one.")
        elif word not in _FILLERS:
            labels.append(word)
    if "opponent" in nouns:
        single["side"] = Side.OPPOSING
    if "resource" in nouns or ("quest" in nouns and "zone" not in single):
        single["zone"] = Zone.RESOURCES
    found = Selection(
        pick=Pick(single.get("pick", Pick.EACH)),
        ref=Ref(single.get("ref", Ref.ANY)),
        side=Side(single.get("side", Side.ANY)),
        zone=Zone(single.get("zone", Zone.PLAY)),
        picks=picks,
        up_to=up_to,
        of_players=bool({"player", "opponent"} & set(nouns)),
        types=tuple(mark for noun in nouns for mark in _NOUNS[noun]),
        needs=tuple(needs),
        lacks=tuple(lacks),
        filters=tuple(filters),
        labels=tuple(labels),
    )
    if fault := _fault_in(found, bool(nouns)):
        raise ValueError(f"{text!r} {fault}")
    return found


def _fault_in(found: Selection, has_noun: bool) -> str | None:
    """Return the end of a sentence that says why a selection makes no sense, or None if it does."""
    if not has_noun and found.ref is Ref.ANY:
        return "names nothing. Add what it means, such as ally, character, player, self or me."
    if found.pick is Pick.EACH and (found.picks != 1 or found.up_to):
        return "gives a number, so it must say target or chosen."
    if found.picks == 0 or found.picks > (MAX_TARGETS if found.pick is Pick.TARGET else MAX_X):
        return f"picks too few or too many. Give 1 to {MAX_TARGETS} targets, or 1 to {MAX_X} choices."
    if found.pick is not Pick.EACH and found.ref is not Ref.ANY:
        return f"leaves nothing to choose. Write just {word_for(found.ref)}."
    of_pieces = {Filter.OTHER, Filter.ON_IT, Filter.NOT_ON_A_FRIEND, Filter.HIT_BY_ME} & set(found.filters)
    if found.zone is not Zone.PLAY and (found.ref is not Ref.ANY or found.needs or found.lacks or of_pieces):
        return "describes a card out of play with words that fit only a piece in play. Remove those words."
    if found.zone in (Zone.HAND, Zone.DECK) and (found.side not in (Side.ANY, Side.MY) or found.pick is Pick.TARGET):
        return "looks into a hidden place. A player can only choose from their own hand or deck; `player` says who."
    return None


def plain_selection(text: str) -> Selection:
    """Parse a phrase as `selection` does, but refuse one that targets or chooses."""
    if (found := selection(text)).pick is not Pick.EACH:
        raise ValueError(f"{text!r} would need a choice, and here there is none. Leave out {word_for(found.pick)}.")
    return found


@functools.lru_cache(maxsize=4096)
def quantity(text: str) -> Quantity:
    """Parse a phrase such as "x" or "atk of my melee weapon". Raises ValueError if it is no quantity."""
    name, _, subject = " ".join(text.lower().split()).partition(" of ")
    measure = _MEASURES.get(as_label(name))
    if measure is None or bool(subject) != (measure > Measure.DONE):
        kinds = ", ".join(list(_MEASURES)[2:])
        raise ValueError(f'{text!r} is no quantity. Write x, done, or as in "atk of it", with one of: {kinds}.')
    of = plain_selection(subject) if subject else None
    if of and of.zone is not Zone.PLAY and (measure is not Measure.NUMBER or of.zone is Zone.DECK):
        raise ValueError(f"{text!r} cannot be measured. Cards out of play can be counted, unless they are in a deck.")
    return Quantity(measure, of)


@functools.lru_cache(maxsize=4096)
def test(text: str) -> Test:
    """Parse a condition such as "allies of me >= 4". A selection alone holds if anything matches it."""
    if not (found := re.fullmatch(r"([^<>=!]+)(<=|>=|!=|<|>|==?)([^<>=!]+)", text)):
        return Test(quantity(f"number of {text}"), _COMPARISONS[">"], 0)
    right = int(found[3]) if re.fullmatch(r"\s*-?\d{1,4}\s*", found[3]) else quantity(found[3])
    return Test(quantity(found[1]), _COMPARISONS[found[2].replace("==", "=")], right)
