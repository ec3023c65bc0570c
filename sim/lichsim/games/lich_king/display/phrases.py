"""Words the places, heroes and conditions of an ability as a card would. `describe.py` makes sentences of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lichsim.games.lich_king.content.schema import Content, PlacedAbility
from lichsim.games.lich_king.content.vocabulary import Condition
from lichsim.games.lich_king.content.words import FEATURES, OF_THE_SCOURGE
from lichsim.games.lich_king.engine.codes import Source
from lichsim.text import counted

_MODALS = ("may", "cannot", "would")
_SPACES = {
    # Each place, as one of its spaces, as each of them, and as several.
    "connected": ("a space connected to {0}", "each space connected to {0}", "spaces connected to {0}"),
    "nearby": (
        "{0} or a space connected to it",
        "{0} and each space connected to it",
        "{0} and spaces connected to it",
    ),
    "region": ("a space in {0}'s region", "each space in {0}'s region", "spaces in {0}'s region"),
    "anywhere": ("any space", "every space", "any spaces"),
    "any_region": ("any space", "every space", "spaces of any one region"),
    "here": ("{0}",) * 3,
}
_FROM_HOME = {
    r"\bspace(s?) connected to (your space|this space|it)\b": r"connected space\1",
    r"\b(your|this) space's region": r"\1 region",
    r"'s space's region": "'s region",
}
"""Shorter ways to say a place, where it is plain what it is measured from."""
ONE, EACH, SEVERAL = range(3)


def either(words: Sequence[str]) -> str:
    """Return words as alternatives, such as "a, b or c"."""
    return " or ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def icons_in_words(icons: Sequence[str]) -> str:
    """Return the kinds of card that some icons mean, such as "Fight or Defend", or "hero" for any."""
    return either([icon.capitalize() for icon in dict.fromkeys(icons)]) or "hero"


def for_one(phrase: str) -> str:
    """Return a phrase that starts with a plain verb, with that verb as it follows "he" or "she"."""
    verb, space, rest = phrase.partition(" ")
    return (verb if verb in _MODALS else {"have": "has", "are": "is"}.get(verb, f"{verb}s")) + space + rest


def spaces_in_words(
    content: Content, where: str, origin: str, form: int, having: str | None = None, other: bool = False
) -> str:
    """Return a place as ONE of its spaces, EACH of them, or SEVERAL. `origin` names what it is measured from."""
    if where not in _SPACES:
        words = content.spaces[where].name
    else:
        template = _SPACES["connected" if other and where == "nearby" else where][form]
        # A name is put in last, so that no pattern takes a part of it for our own words.
        is_ours = origin in ("your space", "this space") or origin.endswith("'s space")
        words = template.format(origin if is_ours else "\0")
        for long, short in _FROM_HOME.items():
            words = re.sub(long, short, words)
        if other and where in ("region", "anywhere", "any_region"):
            words = re.sub(r"^(a |any |each |every |)(space)", r"\1other \2", words).replace("a other", "another")
        words = words.replace("\0", origin)
    if not having:
        return words
    is_one_space = where == "here" or where not in _SPACES
    return f"{words} (if it has {FEATURES[having]})" if is_one_space else f"{words} with {FEATURES[having]}"


def location(content: Content, where: str, origin: str, having: str | None = None, other: bool = False) -> str:
    """Return where a hero or an event must be, such as "on your space", or nothing if it may be anywhere."""
    if where == "anywhere" and not (having or other):
        return ""
    words = spaces_in_words(content, where, origin, ONE, having, other)
    return words.removeprefix("a space ") if where == "region" and not (having or other) else f"on {words}"


@dataclass(frozen=True)
class Voice:
    """Says what a card calls the hero who uses an ability, and the space that its places are measured from."""

    user: str
    """Either "you", or words for another hero."""
    home: str

    @classmethod
    def of(cls, placed: PlacedAbility) -> "Voice":
        """Return the voice of an ability. A quest, or an action that others may take, speaks of that hero."""
        ability = placed.ability
        if placed.source is Source.QUEST:
            return cls("the current hero" if ability.when in OF_THE_SCOURGE else "that hero", "this space")
        if ability.when in ("action", "free_action") and placed.who != "self":
            return cls("that hero", "that hero's space")
        return cls("you", "your space")

    @property
    def own(self) -> str:
        """Return the possessive of `user`."""
        return "your" if self.user == "you" else f"{self.user}'s"


def says(subject: str, phrase: str) -> str:
    """Return a subject with a phrase that starts with a plain verb, which is made to agree."""
    return f"{subject} {phrase if subject in ('you', 'they') else for_one(phrase)}"


def hero_names(content: Content, keys: Sequence[str]) -> str:
    """Return the names of some heroes as alternatives."""
    return either([content.heroes[key].name for key in dict.fromkeys(keys)])


def _at_least(number: int, one: str, many: str) -> str:
    return f"{'an' if one[0] in 'aeiou' else 'a'} {one}" if number == 1 else f"{number} or more {many}"


def condition_in_words(content: Content, condition: Condition, user: str, hero: str, space: str) -> str:
    """Return a condition as a clause. `user` has the ability, which concerns `hero` on `space`."""
    named = [content.spaces[word].name for word in condition.on if word in content.spaces]
    features = [FEATURES[word] for word in condition.on if word not in content.spaces]
    on = [f"{verb} {either(words)}" for verb, words in (("is", named), ("has", features)) if words]
    own = "your" if user == "you" else "their"
    clauses = {
        "health_at_most": says(user, f"have {condition.health_at_most} health or less"),
        "their_health_at_most": says(hero, f"have {condition.their_health_at_most} health or less"),
        "heroes": says(hero, f"are {hero_names(content, condition.heroes)}"),
        "alone": f"no other hero is on {space}",
        "enemies": f"{space} has {_at_least(condition.enemies, 'enemy', 'enemies')}",
        "ghouls": f"{space} has {_at_least(condition.ghouls, 'ghoul', 'ghouls')}",
        "abominations": f"{space} has {_at_least(condition.abominations, 'abomination', 'abominations')}",
        "on": f"{space} {' or '.join(on)}",
        "cards_held": says(user, f"hold {_at_least(condition.cards_held, 'hero card', 'hero cards')}"),
        "own_actions": says(user, f"are in {own} own action step"),
        "despair": f"despair is {condition.despair} or more",
        "cards_played": f"{hero} played {_at_least(condition.cards_played, 'card', 'cards')} in it",
        "successes": f"the roll has {_at_least(condition.successes, 'success', 'successes')}",
        "blocks": f"the roll has {_at_least(condition.blocks, 'block', 'blocks')}",
        "enemies_removed": f"that removed {_at_least(condition.enemies_removed, 'enemy', 'enemies')}",
    }
    return " and ".join(clauses[key] for key in condition.parts)


def conditions_in_words(
    content: Content, only_if: Condition | None, unless: Condition | None, *who_and_where: str
) -> str:
    """Return an `only_if` and an `unless` together, such as "if ..., unless ...", or nothing if both are empty."""
    pairs = (("if", only_if), ("unless", unless))
    return ", ".join(
        f"{word} {condition_in_words(content, own, *who_and_where)}" for word, own in pairs if own and own.parts
    )


def times_in_words(times: int) -> str:
    """Return how often, such as "twice"."""
    return {1: "once", 2: "twice"}.get(times, counted(times, "time"))
