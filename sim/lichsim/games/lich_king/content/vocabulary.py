"""Defines the words that abilities are written in.

Every hero ability, quest effect and reward has one shape: a trigger, a condition, a cost, a limit, and effects.
"""

import difflib
import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError, WrapValidator

from lichsim.content.names import fold
from lichsim.content.provenance import Sourced
from lichsim.content.shapes import Names
from lichsim.content.validation import Listed, Model, Whole, Word
from lichsim.games.lich_king.engine.codes import ALL, Op, Stat

ACTIVITIES = ("fight", "quest", "rest")
"""The actions that dice are rolled for."""
PLAYED = ("any_time", "action_step")
"""The triggers of a reward that is played from the hand."""
TAKEN = ("action", "free_action")
"""The triggers of an ability that a hero chooses to use in their own action step."""
PREVENTABLE = ("would_spawn", "would_be_defeated")
"""The events that a `prevent` effect can stop."""
EVENTS = (
    "receipt",
    "turn_start",
    "after_action",
    "after_action_step",
    "quest_completed",
    "enter",
    *PREVENTABLE,
)
"""The triggers that fire when something happens in the game."""
TRIGGERS = ("always", *TAKEN, *PLAYED, *EVENTS)
PLACES = ("here", "connected", "nearby", "region", "anywhere")
"""The words for a set of spaces that is measured from a hero or a quest."""
SINGLE_SUBJECTS = ("self", "that_hero", "current")
CHOSEN_SUBJECTS = ("one", "another")
MANY_SUBJECTS = ("others", "all")
SUBJECTS = (*SINGLE_SUBJECTS, *CHOSEN_SUBJECTS, *MANY_SUBJECTS)
"""The words for the heroes that an effect acts on."""

STANDING_EFFECTS = {
    Stat.ADD_SUCCESSES: ACTIVITIES,
    Stat.ADD_BLOCKS: ("fight", "quest"),
    Stat.CANCEL_SUCCESSES: ACTIVITIES,
    Stat.CANCEL_BLOCKS: ("fight", "quest"),
    Stat.BLOCKS_AS_SUCCESSES: ("fight",),
    Stat.REROLL: ACTIVITIES,
    Stat.ADD_DAMAGE: ("fight", "quest"),
    Stat.ADD_HEALING: ("rest",),
    Stat.ADD_QUEST_CARDS: ("quest",),
    Stat.CONTRIBUTE_FROM_AFAR: ("quest",),
    Stat.DISCARD_CONTRIBUTIONS: ("quest",),
    Stat.FORBID_REST: (),
    Stat.ADD_HAND_LIMIT: (),
    Stat.ADD_ACTIONS: (),
    Stat.ADD_SCOURGE_CARDS: (),
}
"""The rolls that each standing effect can apply to."""
SWITCHES = (Stat.FORBID_REST, Stat.CONTRIBUTE_FROM_AFAR, Stat.DISCARD_CONTRIBUTIONS)
"""The standing effects whose amount only turns them on or off."""

_AMOUNT = ("amount", "per")
_AREA = ("where", "around")
EFFECT_KEYS = {
    Op.MOVE: ("who", *_AREA, "amount", "times", "optional"),
    Op.PLACE: ("who", *_AREA, "optional"),
    Op.FIGHT: ("who", "where", "unharmed", "optional"),
    Op.CHOOSE_HERO: ("who", *_AREA),
    Op.TAKE_DISCARDS: ("who", *_AMOUNT, "from_top", "optional"),
    Op.REMOVE_GHOULS: (*_AREA, *_AMOUNT, "spaces", "optional"),
    Op.DAMAGE_ENEMIES: (*_AREA, *_AMOUNT, "spaces", "optional"),
    Op.PULL_GHOULS: (*_AREA, *_AMOUNT, "optional"),
    Op.CLEANSE: ("times", "optional"),
    Op.STRONGHOLD: (*_AREA, "optional"),
    Op.HEAL: ("who", *_AREA, *_AMOUNT),
    Op.HURT: ("who", *_AREA, *_AMOUNT),
    Op.SPAWN: (*_AREA, *_AMOUNT),
    Op.SPAWN_ABOMINATION: (*_AREA, *_AMOUNT),
    Op.DESPAIR: _AMOUNT,
    Op.ROLL: ("amount",),
    Op.EXTRA_ACTIONS: _AMOUNT,
    Op.SKIP_SPAWNING: (),
    Op.SKIP_ABOMINATIONS: (),
    Op.PREVENT: (),
    Op.REPLACE_QUEST: ("quest",),
}
"""The keys that each effect takes, besides `do`."""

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


def _refusing_other_words(*words: str) -> BeforeValidator:
    """Return a validator that refuses any other word, and suggests one of `words` only for a likely typo.

    Words that merely look alike, such as turn_end and turn_start, mean different things, so a looser hint misleads.
    """
    spellings = {fold(word): word for word in words}

    def check(text: Any) -> Any:
        if not isinstance(text, str) or (written := fold(text)) in spellings:
            return text
        typos = difflib.get_close_matches(written, spellings, n=1, cutoff=0.85)
        typos += [spelling for spelling in spellings if sorted(spelling) == sorted(written)]
        hint = f"Did you mean '{spellings[typos[0]]}'? " if typos else ""
        raise ValueError(f"unknown word {text!r}. {hint}Choose from: {', '.join(words)}.")

    return BeforeValidator(check)


_DOES = tuple(code.name.lower() for code in (*Op, *Stat))


class Effect(Model):
    """One thing that an ability does."""

    do: Annotated[str, Word(*_DOES), _refusing_other_words(*_DOES)]
    amount: Annotated[Signed | Literal["all"], WrapValidator(_number_or_all)] = 1
    per: Annotated[str, Word("once", "success", "block", "enemy", "card_played")] = "once"
    """What the amount is multiplied by."""
    who: Annotated[str, Word(*SUBJECTS), _refusing_other_words(*SUBJECTS)] | None = None
    where: Annotated[str, Names("spaces", (*PLACES, "any_region", "group"))] | None = None
    """Where the effect lands or, for an effect on heroes, where they must be: a place, or a space's key."""
    around: Annotated[str, Word("self", "that_hero", "there")] = "self"
    """The hero or space that `where` is measured from."""
    times: Count = 1
    spaces: Count | None = None
    """The most spaces that can be chosen."""
    optional: bool = False
    unharmed: bool = False
    from_top: bool = False
    quest: Annotated[str, Names("quests")] | None = None

    @property
    def code(self) -> Op | Stat:
        """Return the engine's code for `do`, which is a `Stat` for a standing effect and an `Op` for any other."""
        return Op[self.do.upper()] if self.do.upper() in Op.__members__ else Stat[self.do.upper()]

    @property
    def number(self) -> int:
        """Return the amount as a number, with `ALL` for "all"."""
        return ALL if self.amount == "all" else self.amount

    @property
    def subject(self) -> str:
        """Return `who`, or the default for this kind of effect."""
        return self.who or ("one" if self.code is Op.CHOOSE_HERO else "self")

    @property
    def taken_keys(self) -> tuple[str, ...]:
        """Return the keys that this kind of effect takes, besides `do`."""
        code = self.code
        return EFFECT_KEYS[code] if isinstance(code, Op) else ("amount",)

    @property
    def picks_heroes_by_place(self) -> bool:
        """Return whether `where` says where the effect's heroes must be, rather than where the effect lands."""
        return {"who", "around"} <= set(self.taken_keys)

    @property
    def place(self) -> str:
        """Return `where`, or the default for this kind of effect."""
        if self.code is Op.PULL_GHOULS:
            return self.where or "connected"
        reaches_everywhere = self.picks_heroes_by_place or self.code is Op.STRONGHOLD
        return self.where or ("anywhere" if reaches_everywhere and self.around == "self" else "here")

    @property
    def asks(self) -> bool:
        """Return whether a player chooses the effect's targets."""
        code = self.code
        if code is Op.REMOVE_GHOULS:
            return self.spaces is not None
        return isinstance(code, Op) and (code <= Op.STRONGHOLD or self.subject in CHOSEN_SUBJECTS)

    @property
    def names_space(self) -> bool:
        """Return whether the effect chooses a space, which is then `there` for the effects after it."""
        return self.asks and self.do not in ("choose_hero", "take_discards", "heal", "hurt")


class Condition(Model):
    """What must hold for an ability to apply."""

    alone: bool = False
    """If true, no other hero may be on the space."""
    enemies: Annotated[Whole, Field(ge=0, lt=ALL)] = 0
    """At least this many enemies must be on the space."""
    cards_played: Annotated[Whole, Field(ge=0, lt=ALL)] = 0
    """The hero must have played at least this many cards in the action."""


class Cost(Model):
    """What a hero pays to use an ability."""

    health: Annotated[Whole, Field(ge=0, lt=ALL)] = 0


class Ability(Sourced):
    """A hero's ability, a quest's effect, or one way to use a reward."""

    name: str | None = None
    """The ability's name. Without one, it goes by the name of its quest or reward."""
    when: Annotated[str, Word(*TRIGGERS), _refusing_other_words(*TRIGGERS)]
    """The trigger, which says when the ability applies."""
    during: Annotated[tuple[Annotated[str, Word(*ACTIVITIES)], ...], Listed] = ()
    """The kinds of roll that the ability applies to, or that it follows."""
    mid_rise: bool = False
    """If true, an any-time reward may also be played between steps 2 and 3 of The Scourge Rises."""
    who: Annotated[str, Word("self", "others", "all")] | None = None
    """The heroes whose rolls or events the ability concerns."""
    where: Annotated[str, Names("spaces", PLACES)] | None = None
    """Where those rolls or events must happen: a place, or a space's key."""
    only_if: Condition = Condition()
    cost: Cost = Cost()
    limit: Annotated[str, Word("none", "once_a_turn", "once_a_game", "once_a_chain")] = "none"
    optional: bool = False
    effects: Annotated[tuple[Effect, ...], Field(min_length=1)]

    def names_hero(self, effect: Effect) -> bool:
        """Return whether the hero of one of its effects is `that_hero` for the effects after it."""
        is_named = effect.subject in CHOSEN_SUBJECTS or (effect.subject == "current" and self.when in PLAYED)
        return is_named or effect.code is Op.CHOOSE_HERO

    @property
    def has_event(self) -> bool:
        """Return whether the trigger comes with a hero and a space, which `that_hero` and `there` then mean."""
        return self.when in EVENTS and self.when != "receipt"

    @property
    def played_effects(self) -> list[Effect]:
        """Return the effects, with `that_hero` and `there` replaced where no event or choice gives them a meaning.

        Until a hero is named, `that_hero` means `self`. Until a space is chosen, `there` means that hero's space.
        """
        played = []
        has_hero = has_space = self.has_event
        for effect in self.effects:
            that_hero = "that_hero" if has_hero else "self"
            meanings = {"that_hero": that_hero, "there": "there" if has_space else that_hero}
            words = {key: meanings[word] for key in ("who", "around") if (word := getattr(effect, key)) in meanings}
            played.append(effect.model_copy(update=words | {"where": effect.place}) if words else effect)
            has_hero |= self.names_hero(effect)
            has_space |= effect.names_space
        return played
