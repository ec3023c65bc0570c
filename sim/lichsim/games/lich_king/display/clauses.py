"""Words one effect of an ability as a clause of a card."""

from collections.abc import Sequence
from typing import NamedTuple

from lichsim.games.lich_king.content.schema import Content, PlacedAbility
from lichsim.games.lich_king.content.vocabulary import Effect
from lichsim.games.lich_king.content.words import (
    COUNTS,
    DURATIONS,
    FEATURES,
    MANY_SUBJECTS,
    OF_THE_SCOURGE,
    ORIGINS,
    SUBJECTS,
)
from lichsim.games.lich_king.display.phrases import (
    EACH,
    ONE,
    SEVERAL,
    Voice,
    conditions_in_words,
    either,
    for_one,
    hero_names,
    icons_in_words,
    location,
    says,
    spaces_in_words,
    times_in_words,
)
from lichsim.text import counted, listed

_ROLL_NOUNS = {"fight": "fight", "quest": "quest action", "rest": "rest"}


class Clause(NamedTuple):
    """Holds the parts of one effect's clause."""

    subject: str
    """Who does it. It is empty if the card tells its reader to."""
    phrase: str
    """What is done, starting with a plain verb."""
    is_optional: bool
    condition: str

    def told(self, reader: str) -> str:
        """Return the clause as a card orders it. `reader` is the hero who decides, if it has no subject."""
        if self.is_optional:
            words = f"{self.subject or reader} may {self.phrase}"
        else:
            words = says(self.subject, self.phrase) if self.subject else self.phrase
        return f"{self.condition}, {words}" if self.condition else words

    def as_infinitive(self, reader: str) -> str:
        """Return the clause as it follows "may" or "to", where `reader` is the one who may."""
        words = f"have {self.subject} {self.phrase}" if self.subject not in ("", reader) else self.phrase
        return f"{'optionally ' * self.is_optional}{words}{f' ({self.condition})' * bool(self.condition)}"


class EffectWording:
    """Fills in the wording of one effect. `earlier` holds the ability's effects that come before it."""

    def __init__(self, content: Content, placed: PlacedAbility, effect: Effect, earlier: Sequence[Effect]) -> None:
        self.content, self.placed, self.effect, self.voice = content, placed, effect, Voice.of(placed)
        ability = placed.ability
        if any(map(ability.names_hero, earlier)):
            # In a quest's voice, "that hero" is taken by the hero of the event.
            self.that_hero = "that hero" if self.voice.user == "you" else "the chosen hero"
        elif ability.when in OF_THE_SCOURGE:
            self.that_hero = "the current hero"
        else:
            self.that_hero = self.voice.user if placed.who == "self" or not ability.has_event else "that hero"
        self.origin = self._space(effect.around)
        if effect.do == "fight":
            self.origin = "your space" if self.subject() == "you" else "their space"

    def _space(self, word: str) -> str:
        """Return the words for the space that an `around` means."""
        that_heros = "your space" if self.that_hero == "you" else f"{self.that_hero}'s space"
        spaces = {"self": self.voice.home, "that_hero": that_heros, "there": "that space"}
        return spaces[word] if word in ORIGINS else self.content.spaces[word].name

    def _spaces(self, form: int) -> str:
        effect = self.effect
        if effect.place == "group":
            return f"up to {effect.spaces} connected spaces that include {self.origin}"
        return spaces_in_words(self.content, effect.place, self.origin, form, effect.having, effect.other)

    @property
    def _is_one_space(self) -> bool:
        return self.effect.place == "here" or self.effect.place in self.content.spaces

    def _among(self) -> str:
        """Return the spaces that an amount is shared among."""
        effect = self.effect
        if effect.spaces == 1 or (effect.number == 1 and effect.per == "once" and effect.place != "group"):
            return self._spaces(ONE)
        is_capped = effect.spaces and effect.place != "group" and not self._is_one_space
        return f"{self._spaces(SEVERAL)} (up to {effect.spaces} spaces)" if is_capped else self._spaces(SEVERAL)

    def _each(self) -> str:
        """Return the spaces that each get the whole amount."""
        effect = self.effect
        if effect.split:
            return self._among() + ", in all" * (effect.number > 1 and effect.spaces != 1 and not self._is_one_space)
        if effect.place == "group":
            return f"each of {self._spaces(SEVERAL)}"
        if effect.spaces is None or effect.spaces == 1 or self._is_one_space:
            return self._spaces(EACH if effect.spaces is None else ONE)
        number = f"{'up to ' * (effect.do == 'remove_ghouls')}{effect.spaces}"
        several = self._spaces(SEVERAL).removeprefix("any ")
        return f"each of {number} {'spaces among ' * (effect.place == 'nearby' and not effect.other)}{several}"

    def _destination(self) -> str:
        effect = self.effect
        to = effect.destination or "anywhere"
        if to in ORIGINS or to in self.content.spaces:
            return self._space(to)
        if to == "start":
            return "your starting space" if self.subject() == "you" else "their starting space"
        if to in FEATURES:
            return f"another space with {FEATURES[to]}"
        is_at_origin = effect.place == "here" or (effect.picks_heroes_by_place and self.subject() == "you")
        own = "their space" if effect.picks_heroes_by_place else "its space"
        origin = self.origin if effect.around != "self" or is_at_origin else own
        return spaces_in_words(self.content, to, origin, ONE, other=to in ("nearby", "region"))

    def subject(self) -> str:
        """Return the heroes that the effect acts on, with where they must be."""
        effect, word = self.effect, self.effect.subject
        words = {"self": self.voice.user, "that_hero": self.that_hero}.get(word, SUBJECTS[word].wording)
        if effect.repeats_the_rest and word not in MANY_SUBJECTS:
            words = f"up to {effect.times} {'other ' * (word == 'another')}heroes"
        elif effect.do == "discard" and word in ("one", "another") and effect.amount != 1:
            words = f"any mix of {'other ' * (word == 'another')}heroes"
        if effect.heroes:
            names = hero_names(self.content, effect.heroes)
            words = names if word in ("one", "another") and effect.times == 1 else f"{words} (only {names})"
        if not effect.picks_heroes_by_place:
            return words
        own_space = "your space" if words == "you" else f"{words}'s space"
        is_obvious = effect.place in ("here", "nearby", "region") and own_space == self.origin
        place = (
            ""
            if is_obvious and not effect.having
            else location(self.content, effect.place, self.origin, effect.having, effect.other)
        )
        is_single = word in ("self", "that_hero", "current")
        return f"{words} (if {place})" if place and is_single else f"{words} {place}".strip()

    def _arranging(self) -> str:
        effect, up_to = self.effect, "up to " * self.effect.optional
        steps = [
            f"take {up_to}{effect.take}" * bool(effect.take),
            f"put {up_to}{effect.bury} on the bottom" * bool(effect.bury),
            f"put {'the rest' if effect.take or effect.bury else 'them'} back in any order" * effect.reorder,
        ]
        steps = [step if self.subject() == "you" else for_one(step) for step in steps if step]
        return f"{',' if len(steps) > 1 else ' and'} {listed(steps)}" if steps else ""

    def _fields(self) -> dict[str, str]:
        """Return the words for each placeholder of the wordings in `effect_words.py`."""
        effect, number, is_all = self.effect, self.effect.number, self.effect.amount == "all"
        is_one, is_negative = abs(number) == 1, number < 0
        quests = f"{'the' if self._is_one_space else 'a'} quest on {self._spaces(ONE)}".replace(
            "a quest on any space", "any quest", effect.place == "anywhere" and not effect.having
        )
        return {
            "amount": f"up to {number}"
            if effect.split and effect.do == "remove_ghouls" and number > 1 and not is_all
            else str(effect.amount),
            "up_to": "any number of" if is_all else "1" if is_one else f"up to {number}",
            "number": str(number),
            "size": str(abs(number)),
            "signed": f"{number:+}",
            "fully": "to full health" if is_all else str(number),
            "of_any": "all" if is_all else f"{number} of any",
            "how_often": times_in_words(number),
            "cards": "card" if is_one else f"{number} cards",
            "dice": "die" if is_one else "dice",
            "a": "a " * is_one,
            **{plural: "" if is_one else plural for plural in ("s", "es")},
            "ies": "y" if is_one else "ies",
            "more": "fewer" if is_negative else "more",
            "less": "less" if is_negative else "more",
            "forward": "back" if is_negative else "forward",
            "raise": "lower" if is_negative else "advance",
            "who": self.subject(),
            "origin": self.origin,
            "a_space": self._spaces(ONE),
            "on_a_space": "" if effect.place == "here" else f"on {self._spaces(ONE)}",
            "each": self._each(),
            "among": self._among(),
            "quests": "this quest" if quests == "the quest on this space" else quests,
            "to": self._destination(),
            "ending": f"to {self._destination()}" if effect.to else "",
            "successes": f"with {effect.bonus:+} success{'es' * (abs(effect.bonus) != 1)}" * bool(effect.bonus),
            "healing": f"with {effect.bonus:+} healing" * bool(effect.bonus),
            "unharmed": "without suffering damage" * effect.unharmed,
            "icons": "" if effect.do == "take_discards" and not effect.icon else icons_in_words(effect.icon),
            "top": "the top of" * effect.from_top,
            "end": "bottom" if effect.from_bottom else "top",
            "deck": "hero" if effect.source == "hero" else "Scourge",
            "pile": "hero deck, once it has been seen," if effect.source == "hero" else "hero discard pile",
            "arranging": self._arranging(),
            "quest": self.content.quests[effect.quest].name if effect.quest else "",
        }

    def _multiplier(self, own: str) -> str:
        effect, count = self.effect, COUNTS[self.effect.per]
        origin = (
            self.content.spaces[effect.place].name
            if effect.place in self.content.spaces and effect.do != "pull_ghouls"
            else self.origin
        )
        if self.placed.ability.when == "always":
            origin = "the space"
        words = f"for each {count.one}" if effect.every == 1 else f"for every {effect.every} {count.many}"
        return words.format(origin=origin, own=own, icons=icons_in_words(effect.icon)) if count.one else ""

    def _duration(self, own: str) -> str:
        """Return the rolls that an effect with a duration applies to, and how long it holds."""
        ability = self.placed.ability
        if not (ability.duration and self.effect.is_standing):
            return ""
        rolls = ability.rolls_of(self.effect)
        upcoming = (
            f"{'in' if rolls else 'during'} {own} next {either([_ROLL_NOUNS[roll] for roll in rolls]) or 'action'}"
        )
        wording = DURATIONS[ability.duration].wording
        in_rolls = (
            f"in {listed([f'{_ROLL_NOUNS[roll]}s' for roll in rolls])} " if rolls and "{next}" not in wording else ""
        )
        return in_rolls + wording.format(next=upcoming, own=self.voice.own)

    def phrase(self, own: str) -> str:
        """Return what the effect does, starting with a plain verb. `own` is the possessive of the hero it is for."""
        effect = self.effect
        counted_for = own if self.placed.ability.when == "always" else self.voice.own
        parts = [
            effect.word.wording.format_map(self._fields()),
            self._multiplier(counted_for),
            self._duration(own),
            f"(up to {counted(effect.times, 'time')})" * (effect.times > 1 and not effect.repeats_the_rest),
            "(which turns it off)" * (effect.number == 0),
        ]
        return " ".join(" ".join(parts).split())

    def clause(self) -> Clause:
        """Return the effect as a clause of an ability that is carried out at one moment."""
        effect = self.effect
        has_subject = "who" in effect.word.keys and "{who}" not in effect.word.wording
        subject = self.subject() if has_subject else ""
        phrase = self.phrase("your" if subject == "you" else "their")
        if subject.startswith("you ("):
            subject, phrase = "you", f"{phrase} {subject.removeprefix('you ')}"
        # A card orders its reader to do a thing, but tells the reader what they have.
        subject = "" if subject == "you" and not effect.is_standing else subject
        condition = conditions_in_words(
            self.content, effect.only_if, effect.unless, self.voice.user, self.that_hero, self.origin
        )
        return Clause(subject, phrase, effect.optional and effect.do != "look", condition)
