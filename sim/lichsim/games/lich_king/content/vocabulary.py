"""Defines the models that abilities are read into. Their words are defined in `words.py` and `effect_words.py`.

Every hero ability, quest effect and reward has one shape: a trigger, a condition, a cost, a limit, a duration, and
effects. The docstring of each field goes into the JSON Schema and the reference page.
"""

import difflib
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError, WrapValidator

from lichsim.content.names import fold
from lichsim.content.provenance import Sourced
from lichsim.content.shapes import Explained, Names
from lichsim.content.validation import Listed, Model, Whole, Word
from lichsim.games.lich_king.content.effect_words import EFFECTS, EffectWord
from lichsim.games.lich_king.content.words import (
    ACTIVITIES,
    CHOSEN_SUBJECTS,
    COUNTS,
    DURATIONS,
    EVENTS,
    FEATURES,
    ICONS,
    LIMITS,
    MANY_SUBJECTS,
    ORIGINS,
    PLACES,
    PLAYED,
    SHAPES,
    SUBJECTS,
    TRIGGERS,
)
from lichsim.games.lich_king.engine.codes import ALL, MAX_CARDS_AT_ONCE, Op, Stat

DESTINATIONS = (*PLACES, *ORIGINS, "start", *FEATURES)
"""The words that `to` takes."""

Count = Annotated[Whole, Field(ge=1, lt=ALL)]
Signed = Annotated[Whole, Field(gt=-ALL, lt=ALL)]


def _number_or_all(value: Any, handler: Any) -> Any:
    """Validate an amount, with one message whether a number or "all" was meant."""
    try:
        return handler("all" if isinstance(value, str) and fold(value) == "all" else value)
    except ValidationError:
        is_whole = re.fullmatch(r"[+-]?\d+", str(value))
        nearest = f" The nearest valid value is {ALL - 1 if int(value) > 0 else 1 - ALL}." if is_whole else ""
        raise ValueError(f'{value!r} is no amount. Give a whole number up to {ALL - 1}, or "all".{nearest}') from None


def _refusing_other_words(words: Mapping[str, Any]) -> BeforeValidator:
    """Return a validator that refuses any other word, and names the nearest one.

    Words that merely look alike, such as turn_end and turn_start, mean different things. So only a likely typo gets
    "Did you mean".
    """
    spellings = {fold(word): word for word in words}

    def check(text: Any) -> Any:
        if not isinstance(text, str) or (written := fold(text)) in spellings:
            return text
        typos = difflib.get_close_matches(written, spellings, n=1, cutoff=0.85)
        typos += [spelling for spelling in spellings if sorted(spelling) == sorted(written)]
        hints = [f"Did you mean '{spellings[typo]}'? " for typo in typos]
        hints += [
            f"The nearest word is '{spellings[near]}'. " for near in difflib.get_close_matches(written, spellings)
        ]
        raise ValueError(f"unknown word {text!r}. {''.join(hints[:1])}Choose from: {', '.join(words)}.")

    return BeforeValidator(check)


Number = Annotated[Whole, Field(ge=0, lt=ALL)]
_Cards = Annotated[Whole, Field(ge=0, le=MAX_CARDS_AT_ONCE)]
_Icons = Annotated[tuple[Annotated[str, Word(*ICONS)], ...], Listed]
_Heroes = Annotated[tuple[Annotated[str, Names("heroes")], ...], Listed]


class Condition(Model):
    """What must hold for an ability or an effect to apply. Every key that is given must hold."""

    health_at_most: Number | None = None
    """The hero who has the ability has this much health, or less."""
    their_health_at_most: Number | None = None
    """The hero whom it concerns has this much health, or less."""
    heroes: _Heroes = ()
    """The hero whom it concerns is one of these."""
    alone: bool = False
    """If true, no other hero is on the space."""
    enemies: Number = 0
    """At least this many enemies are on the space."""
    ghouls: Number = 0
    """At least this many ghouls are on the space."""
    abominations: Number = 0
    """At least this many abominations are on the space."""
    on: Annotated[tuple[Annotated[str, Names("spaces", tuple(FEATURES))], ...], Listed] = ()
    """The space is one of these spaces, or has one of these features."""
    cards_held: Number = 0
    """The hero who has the ability holds at least this many hero cards."""
    own_actions: bool = False
    """If true, the hero who has the ability is in their own action step."""
    despair: Number = 0
    """Despair is at least this."""
    cards_played: Number = 0
    """The hero played at least this many cards in the action."""
    successes: Number = 0
    """The roll had at least this many successes."""
    blocks: Number = 0
    """The roll had at least this many blocks."""
    enemies_removed: Number = 0
    """The fight, or the earlier effects, removed at least this many enemies."""

    @property
    def parts(self) -> dict[str, Any]:
        """Return the keys that ask for something, with their values."""
        if not (given := self.model_fields_set):
            return {}
        fields = type(self).model_fields
        return {key: getattr(self, key) for key in fields if key in given and getattr(self, key) != fields[key].default}


class Effect(Model):
    """One thing that an ability does."""

    do: Annotated[str, Word(*EFFECTS), Explained(EFFECTS), _refusing_other_words(EFFECTS)]
    """What the effect does."""
    amount: Annotated[Signed | Literal["all"], WrapValidator(_number_or_all)] = 1
    """A number, or "all". The default is 1, and 0 turns the effect off. Those that add can take a negative one."""
    per: Annotated[str, Word(*COUNTS), Explained(COUNTS)] = "once"
    """What the amount is multiplied by."""
    every: Count = 1
    """What `per` counts is first divided by this, and rounded down."""
    who: Annotated[str, Word(*SUBJECTS), Explained(SUBJECTS), _refusing_other_words(SUBJECTS)] | None = None
    """The heroes that it acts on. The default is `self`, or a choice where that would make no sense."""
    heroes: _Heroes = ()
    """Narrows `who` to these heroes."""
    where: Annotated[str, Names("spaces", (*PLACES, *SHAPES))] | None = None
    """A place or a space: where the effect lands or, for an effect on heroes, where they must be when it starts."""
    around: Annotated[str, Names("spaces", tuple(ORIGINS))] = "self"
    """What `where` is measured from: `self` (the default), `that_hero`, `there`, or a space."""
    having: Annotated[str, Word(*FEATURES)] | None = None
    """Narrows `where` to the spaces with this feature."""
    other: bool = False
    """If true, `where` leaves out the space that it is measured from."""
    to: Annotated[str, Names("spaces", DESTINATIONS)] | None = None
    """Where a piece may be moved to: a space, a feature, `start`, a word for `around`, or a place."""
    times: Count = 1
    """The most times that the choice can be made."""
    spaces: Count | None = None
    """The most spaces that can be chosen."""
    split: bool = False
    """If true, the amount is shared among the spaces."""
    optional: bool = False
    """If true, it can be declined. A series of choices can stop after the first anyway, unless it only harms."""
    bonus: Annotated[Whole, Field(gt=-ALL, lt=ALL)] = 0
    """Extra successes, or for a rest extra healing."""
    unharmed: bool = False
    """If true, the hero takes no damage in it."""
    icon: _Icons = ()
    """Only cards with one of these icons count."""
    from_top: bool = False
    """If true, only the top card of the discard pile can be taken each time."""
    deck: Annotated[str, Word("scourge", "hero", "discards")] | None = None
    """The cards meant. `look` takes `scourge` (its default) or `hero`. `contribute_top_card` takes `discards` too."""
    from_bottom: bool = False
    """If true, the bottom cards are looked at."""
    take: _Cards = 0
    """This many of the hero cards looked at go into the hand."""
    bury: _Cards = 0
    """This many of the cards looked at go to the bottom of the deck."""
    reorder: bool = False
    """If true, the cards that are left go back in any order."""
    quest: Annotated[str, Names("quests")] | None = None
    """The quest that takes this one's place."""
    during: Annotated[tuple[Annotated[str, Word(*ACTIVITIES)], ...], Listed] = ()
    """The rolls that a standing effect applies to, if not those of the ability's `during`."""
    only_if: Condition | None = None
    """The effect is skipped unless this holds when its turn comes."""
    unless: Condition | None = None
    """The effect is skipped if this holds."""

    @classmethod
    def menu(cls, values: Mapping[str, Any]) -> dict[str, bool]:
        """Return the keys that an editor offers for an effect with these values, each with whether it is usual."""
        do = values["do"] if values.get("do") in EFFECTS else next(iter(EFFECTS))
        keys = cls.model_construct(do=do, per=values.get("per") or "once").taken_keys
        usual = ("amount", "who", "during", "quest", "where" if "who" not in keys else "to")
        return {"do": True} | {key: key in usual for key in keys}

    @property
    def word(self) -> EffectWord:
        """Return the definition of `do`."""
        return EFFECTS[self.do]

    @property
    def is_standing(self) -> bool:
        """Return whether the effect holds over time, and is not carried out at one moment."""
        return isinstance(self.word.code, Stat)

    @property
    def op(self) -> Op:
        """Return what the engine does for the effect. A standing one is granted, if its ability has a duration."""
        code = self.word.code
        return (
            Op.GRANT
            if isinstance(code, Stat)
            else Op.DAMAGE_ENEMIES
            if code is Op.REMOVE_GHOULS and self.split
            else code
        )

    @property
    def number(self) -> int:
        """Return the amount as a number, with `ALL` for "all"."""
        return ALL if self.amount == "all" else self.amount

    @property
    def subject(self) -> str:
        """Return `who`, or the default for this kind of effect."""
        defaults = {"choose_hero": "one", "redirect": "one", "give_cards": "another", "take_cards": "another"}
        return self.who or defaults.get(self.do, "self")

    @property
    def source(self) -> str:
        """Return `deck`, or the default for this kind of effect."""
        return self.deck or ("scourge" if self.do == "look" else "discards")

    @property
    def taken_keys(self) -> tuple[str, ...]:
        """Return the keys that this kind of effect takes, besides `do`."""
        word = self.word
        counts_cards = self.per == "card_held" and "per" in word.keys and "icon" not in word.keys
        conditions = () if self.do == "or" else ("only_if", "unless")
        return (*word.keys, *["icon"] * counts_cards, *["during"] * bool(word.rolls), *conditions)

    @property
    def picks_heroes_by_place(self) -> bool:
        """Return whether `where` says where the effect's heroes must be, rather than where the effect lands."""
        return "who" in self.word.keys and "around" in self.word.keys

    @property
    def place(self) -> str:
        """Return `where`, or the default for this kind of effect."""
        if self.where or self.do == "pull_ghouls":
            return self.where or "connected"
        if self.having or self.other or (self.to and self.picks_heroes_by_place):
            return "anywhere"
        is_free = self.picks_heroes_by_place or self.do in ("stronghold", "remove_stronghold", "choose_space")
        return "anywhere" if is_free and self.around == "self" else "here"

    @property
    def destination(self) -> str | None:
        """Return `to`, or the default for this kind of effect. None restricts nothing."""
        return self.to or ("connected" if self.op is Op.MOVE_ENEMIES else None)

    @property
    def repeats_the_rest(self) -> bool:
        """Return whether the effects after this one are carried out for each of several heroes."""
        return self.do == "choose_hero" and (self.subject in MANY_SUBJECTS or self.times > 1)

    @property
    def asks(self) -> bool:
        """Return whether a player chooses the effect's targets."""
        op = self.op
        if op in (Op.REMOVE_GHOULS, Op.SPAWN, Op.SPAWN_ABOMINATION):
            return self.spaces is not None or self.split
        if op is Op.CHOOSE_HERO:
            return self.subject not in MANY_SUBJECTS
        return op <= Op.REDIRECT or (op <= Op.GRANT and self.subject in CHOSEN_SUBJECTS)

    @property
    def names_space(self) -> bool:
        """Return whether the effect chooses a space, which is then `there` for the effects after it."""
        return self.asks and (self.op <= Op.FIGHT or "who" not in self.word.keys)

    @property
    def conditions(self) -> dict[str, Any]:
        """Return the parts of `only_if` and `unless` together."""
        return {key: value for own in (self.only_if, self.unless) if own for key, value in own.parts.items()}


class Cost(Model):
    """What a hero pays to use an ability. An ability that cannot be paid for is not used."""

    health: Number = 0
    """Health. It cannot be defended, and cannot take the last point."""
    cards: Number = 0
    """Hero cards to discard, of the player's choice. They are paid first."""
    icon: _Icons = ()
    """Those cards must have one of these icons."""
    actions: Count = 1
    """The number of actions that an `action` takes."""


class Ability(Sourced):
    """A hero's ability, a quest's effect, or one way to use a reward."""

    name: str | None = None
    """The ability's name. Without one, it goes by the name of its quest or reward."""
    when: Annotated[str, Word(*TRIGGERS), Explained(TRIGGERS), _refusing_other_words(TRIGGERS)]
    """The trigger, which says when the ability applies."""
    during: Annotated[tuple[Annotated[str, Word(*ACTIVITIES, "abominations")], ...], Listed] = ()
    """The actions that its trigger means, or the sources of the damage, or else the rolls of its standing effects."""
    icon: _Icons = ()
    """With `card_played`, the icons of the cards that trigger it. The default is all."""
    mid_rise: bool = False
    """If true, an any-time reward may also be played between steps 2 and 3 of The Scourge Rises."""
    who: Annotated[str, Word("self", "others", "all")] | None = None
    """Whose rolls or events it concerns, or who may take the action. The default is `self`, or for a quest `all`."""
    where: Annotated[str, Names("spaces", tuple(PLACES))] | None = None
    """The place or space in which that must happen. The default is anywhere, or for a quest mostly its own space."""
    around: Annotated[str, Names("spaces")] | None = None
    """A space to measure `where` from, in place of that of the hero or the quest."""
    only_if: Condition = Condition()
    """What must hold for it to apply."""
    unless: Condition | None = None
    """What must not hold."""
    cost: Cost = Cost()
    """What its user pays."""
    limit: Annotated[str, Word(*LIMITS)] = "none"
    """How often it can be used."""
    duration: Annotated[str, Word(*DURATIONS)] | None = None
    """How long the standing effects among its effects hold, once it is used."""
    optional: bool = False
    """If true, an event asks before it triggers the ability."""
    effects: Annotated[tuple[Effect, ...], Field(min_length=1)]
    """What it does, in order."""

    @classmethod
    def menu(cls, values: Mapping[str, Any]) -> dict[str, bool]:
        """Return the keys that an editor offers for an ability with these values, each with whether it is usual."""
        trigger = TRIGGERS.get(values.get("when") or "")
        usual = ["name", "when", "effects", "limit" if values.get("when") != "always" else ""]
        usual += ["during"] if trigger and trigger.during and values["when"] != "always" else []
        return {key: key in usual for key in cls.model_fields}

    @classmethod
    def example(cls) -> dict[str, Any]:
        """Return the values with which an editor begins a new ability."""
        effect = {"do": "remove_ghouls", "where": "nearby"}
        return {"name": "New ability", "when": "action", "limit": "once_a_turn", "effects": [effect]}

    def names_hero(self, effect: Effect) -> bool:
        """Return whether the hero of one of its effects is `that_hero` for the effects after it."""
        is_chosen = effect.subject in CHOSEN_SUBJECTS and effect.asks
        return is_chosen or (effect.subject == "current" and self.when in PLAYED) or effect.do == "choose_hero"

    @property
    def lends_during(self) -> bool:
        """Return whether `during` is there for the standing effects, because the trigger has no use for it."""
        return self.when == "always" or not TRIGGERS[self.when].during

    def rolls_of(self, effect: Effect) -> tuple[str, ...]:
        """Return the rolls that one of its standing effects applies to."""
        return effect.during or (self.during if self.lends_during and effect.word.rolls else ())

    @property
    def rolls(self) -> tuple[str, ...]:
        """Return the kinds of roll that the ability itself applies to, comes before or follows."""
        if self.when == "always":
            return tuple(dict.fromkeys(roll for effect in self.effects for roll in self.rolls_of(effect)))
        return self.during if self.when in ("before_action", "after_action") else ()

    @property
    def conditions(self) -> dict[str, Any]:
        """Return the parts of `only_if` and `unless` together."""
        return self.only_if.parts | (self.unless.parts if self.unless else {})

    @property
    def has_event(self) -> bool:
        """Return whether the trigger comes with a hero and a space, which `that_hero` and `there` then mean."""
        return self.when in EVENTS and self.when != "receipt"

    def effects_as_played(self, is_a_quests: bool) -> list[Effect]:
        """Return the effects, with `that_hero` and `there` replaced where no event or choice gives them a meaning.

        Until a hero is named, `that_hero` means `self`. Until a space is chosen, `there` means that hero's space.
        In a quest's ability, `that_hero` stays as a word for a space, since `self` would mean the quest's.
        """
        played = []
        has_hero, has_space = before_options = self.has_event, self.has_event
        for effect in self.effects:
            if effect.do == "either":
                before_options = has_hero, has_space
            elif effect.do == "or":
                has_hero, has_space = before_options
            that_hero = "that_hero" if has_hero or is_a_quests else "self"
            meanings = {"that_hero": that_hero, "there": "there" if has_space else that_hero}
            words = {
                key: meanings[word] for key in ("who", "around", "to") if (word := getattr(effect, key)) in meanings
            }
            if "who" in words and not has_hero:
                words["who"] = "self"
            if words.get("around") == "self" and effect.destination in PLACES:
                # With `around` left at `self`, a destination would be measured from the piece, and not from the hero.
                del words["around"]
            played.append(effect.model_copy(update=words | {"where": effect.place}) if words else effect)
            has_hero |= self.names_hero(effect)
            has_space |= effect.names_space
        return played
