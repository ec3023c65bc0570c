"""Parses the short phrases by which a card says what it does, such as `roll 6: damage +1, reroll`."""

import functools
import re
from enum import IntEnum
from typing import NamedTuple, TypeVar

from lichsim.content.names import advice
from lichsim.games.wow_adventure.engine.codes import COMBAT_DIE, LEVELS, MOST, Level, Slot, Verb, When, Who

E = TypeVar("E", bound=IntEnum)


def word_for(code: IntEnum) -> str:
    """Return the word that users write for a code, such as "far-sight"."""
    return code.name.lower().replace("_", "-")


def words_for(codes: type[E]) -> dict[str, E]:
    """Return the members of an enumeration by the words that users write for them."""
    return {word_for(code): code for code in codes}


def as_word(text: str) -> str:
    """Return a text in lower case, with hyphens between its words."""
    return "-".join(re.split(r"[\s_-]+", text.strip().lower()))


VERBS, WHENS, WHOS, LEVEL_WORDS = words_for(Verb), words_for(When), words_for(Who), words_for(Level)
EVERY_LEVEL = (1 << LEVELS) - 1
_SIGNED = (Verb.ATTACK, Verb.DEFENSE, Verb.DAMAGE, Verb.MOVE, Verb.ENERGY, Verb.HEALTH)
"""These verbs take a number with a sign, as in `attack -1`."""
_COUNTED = (Verb.WOUND, Verb.HEAL, Verb.DRAW, Verb.DISCARD, Verb.LOSE, Verb.SPILL, Verb.OFFER, Verb.VALOR)
"""These verbs take a positive number, as in `heal 2`."""
_CHOICES = {Verb.ITEM: list(LEVEL_WORDS), Verb.LEVEL: list(LEVEL_WORDS), Verb.ATTACH: list(words_for(Slot))[:2]}
"""These verbs can be followed by one of the listed words."""
_SPELLINGS = {"gray": "grey", "defence": "defense", "armour": "armor"}


class Effect(NamedTuple):
    """One thing that a card does. `str` gives it as a user would write it."""

    verb: Verb
    who: Who = Who.SELF
    amount: int = 1
    word: str = ""

    def __str__(self) -> str:
        amount = f"{self.amount:+}" if self.verb in _SIGNED else str(self.amount) if self.verb in _COUNTED else ""
        who = "" if self.who is Who.SELF else word_for(self.who)
        return " ".join(filter(None, (who, word_for(self.verb), amount, self.word)))


class Power(NamedTuple):
    """Some effects, with their moment and their limits. `str` gives the power as a user would write it."""

    when: When
    effects: tuple[Effect, ...]
    low: int = 0
    high: int = 0
    """A `roll` power works on the die faces from `low` to `high`."""
    pay: int = 0
    levels: int = EVERY_LEVEL
    """A mask of the levels at which the power works."""
    against: str = ""
    """The trait after `vs`, which the foe must have."""
    only_for: str = ""
    """The trait after `for`, which the holder must have."""

    def __str__(self) -> str:
        faces = f"{self.low}-{self.high}" if self.high > self.low else str(self.low)
        heading = [
            *(word_for(level) for level in Level if self.levels >> level & 1 and self.levels != EVERY_LEVEL),
            word_for(self.when),
            faces if self.when is When.ROLL else "",
            *(
                f"{key} {value}"
                for key, value in (("pay", self.pay), ("vs", self.against), ("for", self.only_for))
                if value
            ),
        ]
        return f"{' '.join(filter(None, heading))}: {', '.join(map(str, self.effects))}"


def _words(text: str) -> list[str]:
    """Split a phrase into lower-case words, evening out dashes, spaces around signs, and other spellings."""
    text = re.sub(r"[\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}]", "-", text.lower())
    text = re.sub(r"(?<=[a-z])\s*([+-])\s*(?=\d)", r" \1", re.sub(r"(?<=\d)\s*-\s*(?=\d)", "-", text))
    return [_SPELLINGS.get(word, word) for word in text.strip(" .\n").split()]


def _number(word: str, text: str, least: int) -> int:
    """Return the number in `word`, or raise a ValueError that quotes `text`."""
    if not re.fullmatch(r"[+-]?\d{1,6}", word, re.ASCII) or not least <= int(word) <= MOST:
        instead = f", not {word!r}" if word else ""
        raise ValueError(f"{text!r} needs a number from {least} to {MOST}{instead}.")
    return int(word)


def _effect(text: str) -> Effect:
    """Parse one effect, such as "foe wound 1"."""
    words, text = _words(text), text.strip()
    who = WHOS[words.pop(0)] if len(words) > 1 and words[0] in WHOS else Who.SELF
    if words[0] not in VERBS:
        raise ValueError(f"unknown effect {words[0]!r} in {text!r}. {advice(words[0], list(VERBS))}")
    verb, amount = VERBS[words.pop(0)], 1
    if verb in _SIGNED or verb in _COUNTED:
        amount = _number(words.pop(0) if words else "", text, -MOST if verb in _SIGNED else 1)
    word = "-".join(words)
    if not word and verb in (Verb.LEVEL, Verb.TROPHY):
        raise ValueError(f"{text!r} does not say which. Add the {word_for(verb)}.")
    if word and verb in _CHOICES and word not in _CHOICES[verb]:
        raise ValueError(f"unknown word {word!r} in {text!r}. {advice(word, _CHOICES[verb])}")
    if word and verb not in (*_CHOICES, Verb.TROPHY, Verb.OFFER):
        raise ValueError(f"{text!r} has extra words at its end: {' '.join(words)!r}. Put a comma between effects.")
    return Effect(verb, who, amount, word)


@functools.lru_cache(maxsize=4096)
def effects(text: str) -> tuple[Effect, ...]:
    """Parse a list of effects, such as "attack +1, foe wound 1". Raises ValueError, saying what is wrong."""
    if ":" in text:
        raise ValueError(f"{text!r} has a colon too many. Effects are separated by commas, and powers by semicolons.")
    return tuple(_effect(part) for part in re.split("[,;\n]", text) if _words(part))


def _levels(word: str) -> int | None:
    """Return the mask of levels that a word such as "green" or "green+" stands for, or None if it is no level."""
    level = LEVEL_WORDS.get(_SPELLINGS.get(word.rstrip("+"), word.rstrip("+")))
    if level is None:
        return None
    return EVERY_LEVEL >> level << level if word.endswith("+") else 1 << level


def _power(text: str) -> Power:
    """Parse one power: any levels, a moment, any limits, a colon, and the effects."""
    head, colon, body = text.partition(":")
    words, text, levels = _words(re.sub(r"(?i)\bvs\.", "vs ", head)), text.strip(), 0
    if not (colon and words and effects(body)):
        raise ValueError(f"{text!r} is no power. Write a moment, a colon and the effects, as in 'roll 6: damage +1'.")
    while len(words) > 1 and (named := _levels(words[0])):
        levels, words = levels | named, words[1:]
    if words[0] not in WHENS:
        raise ValueError(f"unknown moment {words[0]!r} in {text!r}. {advice(words[0], list(WHENS))}")
    power = Power(WHENS[words.pop(0)], effects(body), levels=levels or EVERY_LEVEL)
    if power.when is When.ROLL:
        faces = re.fullmatch(rf"([1-{COMBAT_DIE}])(?:-([1-{COMBAT_DIE}]))?", words.pop(0) if words else "")
        if not faces or faces[1] > (faces[2] or faces[1]):
            raise ValueError(f"{text!r} needs faces from 1 to {COMBAT_DIE}, as in 'roll 6' or 'roll 1-2'.")
        power = power._replace(low=int(faces[1]), high=int(faces[2] or faces[1]))
    for key, value in zip(words[::2], [*words[1::2], ""], strict=False):
        if words[::2].count(key) > 1:
            raise ValueError(f"{text!r} has {key!r} twice. Keep one, or write two powers.")
        if key == "pay" and power.when >= When.MOVEMENT:
            power = power._replace(pay=_number(value, text, 0))
        elif key in ("vs", "for") and value:
            power = power._replace(against=value) if key == "vs" else power._replace(only_for=value)
        else:
            raise ValueError(
                f"{text!r} cannot take {key!r}. Write 'vs TRAIT', 'for TRAIT' or, if it is optional, 'pay N'. "
                "A trait of two words has a hyphen."
            )
    return power


@functools.lru_cache(maxsize=4096)
def powers(text: str) -> tuple[Power, ...]:
    """Parse a list of powers, such as "always: attack +1; green+ before pay 1 vs beast: ranged".

    Raises ValueError, saying what is wrong.
    """
    return tuple(_power(part) for part in re.split("[;\n]", text) if _words(part))
