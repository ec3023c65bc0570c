"""The one shape of every ability, quest effect and reward: trigger, condition, cost, limit, effects."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, WrapValidator, model_validator

from lichsim.core.inputs import Listed, Model, Whole, Word
from lichsim.core.names import fold
from lichsim.core.provenance import Sourced
from lichsim.core.shapes import Names
from lichsim.games.lich_king.codes import ALL, MAX_DICE, MAX_MOVE, Op, Stat

ACTIVITIES = ("fight", "quest", "rest")
PLAYED = ("any_time", "action_step")
TAKEN = ("action", "free_action")
PREVENTABLE = ("would_spawn", "would_be_defeated")
EVENTS = (
    "receipt",
    "turn_start",
    "after_action",
    "after_action_step",
    "quest_completed",
    "enter",
    *PREVENTABLE,
)
PLACES = ("here", "connected", "nearby", "region", "anywhere")
SINGLE_SUBJECTS = ("self", "that_hero", "current")
CHOSEN_SUBJECTS = ("one", "another")
MANY_SUBJECTS = ("others", "all")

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
"""The rolls that each can apply to."""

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
    """One message for both kinds of amount."""
    try:
        return handler("all" if isinstance(value, str) and fold(value) == "all" else value)
    except ValidationError:
        is_whole = re.fullmatch(r"[+-]?\d+", str(value))
        nearest = f" The nearest valid value is {ALL - 1 if int(value) > 0 else 1 - ALL}." if is_whole else ""
        raise ValueError(f'{value!r} will not do. Give a whole number up to {ALL - 1}, or "all".{nearest}') from None


class Effect(Model):
    do: Annotated[str, Word(*(code.name.lower() for code in (*Op, *Stat)))]
    amount: Annotated[Signed | Literal["all"], WrapValidator(_number_or_all)] = 1
    per: Annotated[str, Word("once", "success", "block", "enemy", "card_played")] = "once"
    """Multiply the amount by each of these."""
    who: Annotated[str, Word(*SINGLE_SUBJECTS, *CHOSEN_SUBJECTS, *MANY_SUBJECTS)] | None = None
    where: Annotated[str, Names("spaces", (*PLACES, "any_region", "group"))] | None = None
    """Where the effect lands or, for an effect on heroes, where they must be: a place, or a space's key."""
    around: Annotated[str, Word("self", "that_hero", "there")] = "self"
    """What `where` is measured from."""
    times: Count = 1
    spaces: Count | None = None
    """The most spaces that can be chosen."""
    optional: bool = False
    unharmed: bool = False
    from_top: bool = False
    quest: Annotated[str, Names("quests")] | None = None

    @property
    def code(self) -> Op | Stat:
        return Op[self.do.upper()] if self.do.upper() in Op.__members__ else Stat[self.do.upper()]

    @property
    def number(self) -> int:
        return ALL if self.amount == "all" else self.amount

    @property
    def subject(self) -> str:
        return self.who or ("one" if self.code is Op.CHOOSE_HERO else "self")

    @property
    def place(self) -> str:
        """For an effect on heroes, where they must be. Otherwise, where it lands."""
        on_heroes = self.do != "fight" and isinstance(self.code, Op) and "who" in EFFECT_KEYS[self.code]
        return self.where or ("anywhere" if on_heroes or self.code is Op.STRONGHOLD else "here")

    @model_validator(mode="after")
    def _check(self) -> Self:
        code = self.code
        allowed = EFFECT_KEYS[code] if isinstance(code, Op) else ("amount",)
        for key in self.model_dump(exclude_defaults=True).keys() - {"do", *allowed}:
            raise ValueError(f"'{self.do}' takes no '{key}'. It takes: {', '.join(allowed) or 'nothing'}.")
        if self.number < 0 and not self.do.startswith("add_"):
            raise ValueError(f"'{self.do}' needs an amount of 0 or more.")
        most = {"move": MAX_MOVE, "roll": MAX_DICE}.get(self.do, ALL)
        if self.number > most:
            raise ValueError(f"'{self.do}' needs an amount of {most} or less. The nearest valid value is {most}.")
        if self.who in (CHOSEN_SUBJECTS if self.do in ("heal", "hurt") else MANY_SUBJECTS):
            raise ValueError(
                f"'{self.do}' cannot take who = '{self.who}'. Only heal and hurt reach many heroes, "
                "and they reach a chosen one as 'that_hero', after a choose_hero effect."
            )
        if self.where == "group" and (code is not Op.REMOVE_GHOULS or not self.spaces):
            raise ValueError("where = 'group' goes with remove_ghouls and a number of spaces.")
        if self.where == "any_region" and code is not Op.DAMAGE_ENEMIES:
            raise ValueError("where = 'any_region' goes with damage_enemies.")
        if code is Op.REMOVE_GHOULS and self.optional and not self.spaces:
            raise ValueError("an optional remove_ghouls needs a number of spaces to choose.")
        if code is Op.REPLACE_QUEST and not self.quest:
            raise ValueError("replace_quest needs the key of the new quest, as quest = '...'.")
        return self


class Condition(Model):
    alone: bool = False
    """No other hero is on the space."""
    enemies: Annotated[Whole, Field(ge=0, lt=ALL)] = 0
    """At least this many are on the space."""
    cards_played: Annotated[Whole, Field(ge=0, lt=ALL)] = 0
    """The hero played at least this many in the action."""


class Cost(Model):
    health: Annotated[Whole, Field(ge=0, lt=ALL)] = 0


class Ability(Sourced):
    name: str | None = None
    """Quests and rewards lend theirs."""
    when: Annotated[str, Word("always", *TAKEN, *PLAYED, *EVENTS)]
    """The trigger."""
    during: Annotated[tuple[Annotated[str, Word(*ACTIVITIES)], ...], Listed] = ()
    """The rolls that it applies to, or that it follows."""
    mid_rise: bool = False
    """An any-time reward that may also be played between steps 2 and 3 of The Scourge Rises."""
    who: Annotated[str, Word("self", "others", "all")] | None = None
    """Whose rolls or events it concerns."""
    where: Annotated[str, Names("spaces", PLACES)] | None = None
    """Where they must happen: a place, or a space's key."""
    only_if: Condition = Condition()
    cost: Cost = Cost()
    limit: Annotated[str, Word("none", "once_a_turn", "once_a_game", "once_a_chain")] = "none"
    optional: bool = False
    effects: Annotated[tuple[Effect, ...], Field(min_length=1)]

    @model_validator(mode="after")
    def _check(self) -> Self:
        for fault in (*self._trigger_faults(), *self._effect_faults()):
            raise ValueError(fault)
        return self

    def _trigger_faults(self) -> Iterator[str]:
        is_standing = self.when == "always"
        if not is_standing and bool(self.during) != (self.when == "after_action"):
            yield "'during' goes with the triggers 'always' and 'after_action', which needs it."
        if is_standing and (self.cost.health or self.limit != "none"):
            yield "a standing effect has no cost and no limit."
        if self.optional and self.when not in EVENTS:
            yield "only an ability that an event triggers can be optional."
        if self.limit == "once_a_chain" and self.when not in EVENTS:
            yield "only an ability that an event triggers can be once_a_chain. Try once_a_turn."
        if (self.who or self.where) and self.when in (*TAKEN, *PLAYED, "receipt"):
            yield f"with when = '{self.when}', 'who' and 'where' belong in the effects."
        if self.mid_rise and self.when != "any_time":
            yield "'mid_rise' needs when = 'any_time'."
        counts_cards = self.only_if.cards_played or any(effect.per == "card_played" for effect in self.effects)
        if counts_cards and self.when != "after_action":
            yield "counting the cards played needs when = 'after_action'."

    def _effect_faults(self) -> Iterator[str]:
        has_roll = self.when == "after_action"
        for effect in self.effects:
            code = effect.code
            if isinstance(code, Stat) != (self.when == "always"):
                needed = "when = 'always'" if isinstance(code, Stat) else "another trigger than 'always'"
                yield f"'{effect.do}' needs {needed}."
            if isinstance(code, Stat):
                rolls = STANDING_EFFECTS[code]
                if not set(self.during) <= set(rolls) or (rolls and not self.during):
                    yield f"'{effect.do}' needs 'during' to be among: {', '.join(rolls) or 'nothing'}."
            if code is Op.PREVENT and self.when not in PREVENTABLE:
                yield f"'prevent' needs one of the triggers {', '.join(PREVENTABLE)}."
            if code is Op.REPLACE_QUEST and self.when != "quest_completed":
                yield "'replace_quest' needs when = 'quest_completed'."
            if effect.per in ("success", "block") and not has_roll:
                yield f"per = '{effect.per}' needs when = 'after_action', or a 'roll' effect before it."
            has_roll |= code is Op.ROLL
