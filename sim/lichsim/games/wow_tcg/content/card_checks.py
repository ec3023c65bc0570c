"""Finds the numbers, keywords and powers of one card that are missing, or that can never do what they say."""

from collections.abc import Iterator
from typing import Any

from lichsim.api.diagnostics import Diagnostic
from lichsim.games.wow_tcg.content import phrases
from lichsim.games.wow_tcg.content.fixes import as_written, card_error
from lichsim.games.wow_tcg.content.piece_types import (
    ALLIES,
    DOER_TYPES,
    HEROES,
    MORTALS,
    PIECES,
    WEAPONS,
    PhraseContext,
    Types,
    in_words,
    types_of,
    types_with,
    why_empty,
)
from lichsim.games.wow_tcg.content.row_checks import RowCheck, checks_of, is_only_printed, phrase_for, why_unmeasurable
from lichsim.games.wow_tcg.content.schema import Card, Gift
from lichsim.games.wow_tcg.content.vocabulary import MARKS, Power
from lichsim.games.wow_tcg.engine.codes import MAX_X, Mark, Ref, Side, Verb, When, Zone

_NUMBERS = {
    "ally": ("cost", "atk", "health"),
    "weapon": ("cost", "atk", "strike_cost"),
    "armor": ("cost", "defense"),
    "totem": ("cost", "health"),
    "item": ("cost",),
    "ability": ("cost",),
    "quest": (),
    "token": ("atk", "health"),
}
"""Each kind of card needs these numbers, and can have no others."""
_USUAL_DOERS = {When.STRIKE: "my weapon", When.ENTER: "my ally", When.DEATH: "my ally"}
_WITH_A_VICTIM = (When.ATTACK, When.HIT, When.DAMAGE)
_OUT_OF_COMBAT = (When.START, When.END, When.HIT)
_ON_AN_EMPTY_CHAIN = (*_OUT_OF_COMBAT, When.ATTACK, When.DEFEND, When.PROTECT)
_A_POWER = {"when": "use", "pay": 2, "effects": [{"do": "draw", "amount": 1}]}


def stays_in_play(card: Card) -> bool:
    """Return whether a card enters play when it resolves."""
    return card.type not in ("ability", "quest") or bool({"ongoing", "totem"} & set(card.keywords))


def kind_of(entry: Gift) -> str:
    """Return "hero", "token", "gift", "totem" or the type of a card."""
    kind: str = getattr(entry, "type", type(entry).__name__.lower())
    return "totem" if kind == "ability" and "totem" in getattr(entry, "keywords", ()) else kind


def _is_mine(doer: phrases.Selection) -> bool:
    return doer.ref in (Ref.SELF, Ref.ME) or doer.side is Side.MY


class CardCheck:
    """Checks one hero, card, token or gift. A gift is checked for the `types` of piece that may be given it."""

    def __init__(self, entry: Gift, types: Types = PIECES) -> None:
        self.entry, self.kind = entry, kind_of(entry)
        self.keywords: tuple[str, ...] = getattr(entry, "keywords", ())
        self.is_card = self.kind not in ("hero", "token", "gift")
        self.stays = self.kind not in ("ability", "quest") or "ongoing" in self.keywords
        self.types = types if self.kind == "gift" else ALLIES if self.kind == "token" else frozenset({MARKS[self.kind]})

    def _check_numbers(self) -> Iterator[Diagnostic]:
        """Check that the card has the numbers of its kind, and no others."""
        entry, numbers = self.entry, _NUMBERS.get(self.kind)
        if numbers is None:
            return
        for key in ("cost", "atk", "health", "defense", "strike_cost"):
            if getattr(entry, key, 0) and key not in numbers:
                yield card_error("", f"a card of the type {self.kind} has no {key}.", {key: None})
        if missing := [key for key in numbers if key not in entry.model_fields_set]:
            reason = f"every {self.kind} needs its {' and '.join(missing)}. Put your own numbers in what follows."
            yield card_error("", reason, dict.fromkeys(missing, 1))
        if getattr(entry, "damage_type", "melee") != "melee" and "atk" not in numbers:
            reason = "damage_type is the type of combat damage, and this card has no ATK. A row has its own type."
            yield card_error("", reason, {"damage_type": None})

    def _why_useless(self, keyword: str) -> str | None:
        """Return the reason why a keyword can do nothing on this card, or None."""
        if keyword in ("ongoing", "totem"):
            return None if self.kind in ("ability", "totem") else f"only an ability can be {keyword}."
        if keyword in MARKS and not self.types & (types := types_with(MARKS[keyword])):
            return f"{keyword} works only on {in_words(types)}. A static power can grant it to one."
        if keyword == "instant" and self.kind == "quest":
            return "a quest is placed as a resource, so it cannot be instant."
        return "only a card that stays in play can be unique." if keyword == "unique" and not self.stays else None

    def _check_keywords(self) -> Iterator[Diagnostic]:
        """Check that each keyword works on this card, that a blank has no powers, and that a gift has some."""
        for keyword in self.keywords:
            if reason := self._why_useless(keyword):
                yield card_error("", reason, {"keywords": [other for other in self.keywords if other != keyword]})
        if "blank" in self.keywords and self.entry.powers:
            yield card_error("", "a blank is never played, so it can have no powers.", {"powers": None})
        if self.kind == "gift" and not self.entry.powers:
            yield card_error("", "a gift is made of powers, and this one has none.", {"powers": [_A_POWER]})

    def _with_keyword(self, keyword: str, reason: str) -> Diagnostic:
        """Return an error whose fix adds a keyword to the card."""
        return card_error("", reason, {"keywords": [*self.keywords, keyword]})

    def _as_use(self, place: int, reason: str) -> Diagnostic:
        """Return an error whose fix turns a power into one with `when = "use"`."""
        kept = {
            key: value for key, value in as_written(self.entry.powers[place]).items() if key in ("effects", "costs")
        }
        powers = [as_written(power) for power in self.entry.powers]
        powers[place] = {"when": "use", **({} if self.kind == "quest" else {"once_a_turn": True}), **kept}
        return card_error("", reason, {"powers": powers})

    def _check_kind_of_power(self, place: int, power: Power) -> Iterator[Diagnostic]:
        """Check that this kind of card can have this kind of power."""
        path, event = f"powers.{place}", power.event
        if self.kind == "quest" and event is not When.USE:
            yield self._as_use(place, "a quest has only powers with when = use, which complete it.")
        if self.kind == "quest" and (power.activate or power.flip):
            yield card_error(path, "a quest is no piece in play.", {"activate" if power.activate else "flip": None})
        if event is When.PLAY and not self.is_card:
            yield self._as_use(place, f"a {self.kind} is never played from a hand.")
        if event is When.STATIC and self.kind == "gift":
            yield self._as_use(place, "a gift cannot be static. A card can also grant or buff in place of give.")
        if event is not When.PLAY and self.kind == "ability" and not self.stays:
            yield self._with_keyword("ongoing", f"{path} needs the card to stay in play, or else when = play.")
        for index in (index for index, row in enumerate(power.effects) if row.verb is Verb.ATTACH):
            if event is When.PLAY and self.kind == "ability" and not self.stays:
                yield self._with_keyword("ongoing", f"{path} attaches the card, so it must stay in play.")
            if event is not When.PLAY or self.kind not in ("ability", "totem"):
                reason = "only an ongoing ability attaches, with when = play."
                yield card_error(f"{path}.effects.{index}", reason, {"do": "exhaust"})
        if power.goes_to and (self.kind == "hero" or (event is When.PLAY and self.stays)):
            yield card_error(path, "this card is meant to stay in play.", {"goes_to": None})
        if power.most_x < MAX_X and not power.has_x:
            yield card_error(path, "most_x limits x, but nothing sets x.", {"pay_x": True})

    def _hosts(self) -> Types:
        """Return the types of piece that this card can be attached to."""
        if self.kind == "gift":
            return PIECES if self.types & types_with(Mark.ATTACHED) else frozenset()
        plays = (power for power in self.entry.powers if power.event is When.PLAY)
        checks = (check for power in plays for check in checks_of(power, "", self._context(power)))
        return frozenset(mark for check in checks if check.row.verb is Verb.ATTACH for mark in check.types)

    def _context(self, power: Power) -> PhraseContext:
        """Return what the phrases of a power can refer to, before its trigger is taken into account."""
        context = PhraseContext({Ref.ME: HEROES}, has_x=power.has_x and power.event in (When.USE, When.PLAY))
        if power.event is When.PLAY or self.kind == "quest":
            return context
        refs = {Ref.ME: HEROES, Ref.OWNER: HEROES, Ref.SELF: self.types, Ref.IT: self.types, Ref.HOST: self._hosts()}
        gone = frozenset({Ref.SELF, Ref.IT} if power.goes_to else ())
        refs = {ref: types for ref, types in refs.items() if types}
        return context._replace(refs=refs, gone=gone, mine=frozenset({Ref.SELF, Ref.IT}))

    def _at_trigger(self, power: Power) -> PhraseContext:
        """Return what a power's `doer` and `victim` phrases can refer to."""
        context = self._context(power).with_ref(Ref.DOER, DOER_TYPES[power.event])
        if power.event in _WITH_A_VICTIM:
            return context.with_ref(Ref.VICTIM, MORTALS).with_ref(Ref.IT, MORTALS)
        return context.with_ref(Ref.IT, DOER_TYPES[power.event])

    def _doers(self, power: Power) -> Types:
        """Return the types of piece that can cause a power to trigger."""
        doer, possible = phrases.selection(power.usual_doer), DOER_TYPES[power.event]
        if power.event is When.ENTER and doer.ref in (Ref.SELF, Ref.ME, Ref.OWNER, Ref.HOST):
            # Only a card itself sees itself enter. The others, and whoever is given a gift, are in play already.
            is_itself = self.kind == "hero" or (doer.ref is Ref.SELF and self.kind != "gift")
            possible = self.types if is_itself else frozenset()
        return types_of(doer, self._at_trigger(power)) & possible

    def _at_resolution(self, power: Power) -> PhraseContext:
        """Return what the phrases of a power's first row can refer to."""
        if power.event not in DOER_TYPES:
            return self._context(power)
        doers, context = self._doers(power), self._at_trigger(power)
        # It is the hero who deals the damage of a weapon.
        doers = doers - WEAPONS | HEROES if power.event is When.HIT and doers & WEAPONS else doers
        context = context.with_ref(Ref.DOER, doers).with_ref(Ref.IT, doers)
        if _is_mine(phrases.selection(power.usual_doer)):
            context = context._replace(mine=context.mine | {Ref.DOER, Ref.IT})
        if power.event in _WITH_A_VICTIM:
            victims = types_of(phrases.selection(power.victim or "card"), context) & MORTALS
            context = context.with_ref(Ref.VICTIM, victims).with_ref(Ref.IT, victims)
        if power.event is When.DEATH:
            ref = phrases.selection(power.usual_doer).ref
            context = context._replace(gone=frozenset({Ref.DOER, Ref.IT, ref, Ref.SELF if ref is Ref.HOST else ref}))
        return context._replace(has_done=power.event in (When.HIT, When.DAMAGE), gone=context.gone - {Ref.ANY})

    def _check_trigger(self, path: str, power: Power) -> Iterator[Diagnostic]:
        """Check that a triggered power can ever trigger, and does not trigger itself for ever."""
        event, text, context = power.event, power.usual_doer, self._at_trigger(power)
        doer, usual = phrases.selection(text), {"doer": _USUAL_DOERS.get(event, "me")}
        if reason := why_empty(text, doer, context):
            yield card_error(path, reason, usual)
        if not self._doers(power):
            taken = "" if power.doer else "with no doer, it is this card that must cause the trigger, but "
            yield card_error(path, f'{taken}"{text}" can never be the doer of {power.when} here.', usual)
        if power.victim and event is When.CAST:
            if not is_only_printed(victim := phrases.selection(power.victim)) or not types_of(victim, context) - HEROES:
                reason = "victim names the card that is played by its type and labels alone, and doer says whose it is."
                yield card_error(path, reason, {"victim": "card"})
        elif power.victim:
            reason = why_empty(power.victim, victim := phrases.selection(power.victim), context)
            if reason or not types_of(victim, context) & MORTALS:
                yield card_error(path, reason or f"a victim is {in_words(MORTALS)}.", {"victim": "character"})
        is_mine, is_opposing = _is_mine(doer), doer.side is Side.OPPOSING
        if event in (When.START, When.END, When.ATTACK):
            is_never = (is_mine and power.turn == "opposing") or (is_opposing and power.turn == "mine")
        else:
            is_never = event in (When.DEFEND, When.PROTECT) and is_mine and power.turn == "mine"
        if is_never:
            yield card_error(path, f'"{text}" never causes {power.when} in that turn.', {"turn": None})
        is_limited = power.once_a_turn or power.may or power.provided or power.pay or power.costs or doer.labels
        makes_tokens = any(row.verb is Verb.TOKEN and not (row.may or row.provided) for row in power.effects)
        sees_tokens = doer.ref in (Ref.ANY, Ref.IT, Ref.DOER) and not is_opposing and self._doers(power) & ALLIES
        if event is When.ENTER and makes_tokens and sees_tokens and not is_limited:
            yield card_error(path, "each token that it makes would trigger it again, for ever.", {"once_a_turn": True})

    def _check_timing(self, place: int, power: Power) -> Iterator[Diagnostic]:
        """Check that a power which needs a card on the chain, or a combat, can come at such a time."""
        subjects = [row.subject for row in power.rows if row.subject]
        needs_chain = any(subject.zone is Zone.CHAIN for subject in subjects)
        needs_combat = any(row.verb is Verb.LEAVE_COMBAT for row in power.effects) or any(
            {Mark.ATTACKING, Mark.DEFENDING} & set(subject.needs) for subject in subjects
        )
        what = "a card on the chain" if needs_chain else "a combat" if needs_combat else "an opponent's turn"
        is_on_entering = power.event is When.ENTER and phrases.selection(power.usual_doer).ref in (Ref.SELF, Ref.ME)
        is_slow = power.event is When.PLAY or (is_on_entering and self.is_card)
        if is_slow and "instant" not in self.keywords and (needs_chain or needs_combat or power.turn == "opposing"):
            yield self._with_keyword("instant", f"powers.{place} needs {what}, and only an instant is played then.")
        is_at_set_up = is_on_entering and self.kind == "hero"
        if (needs_chain and (is_at_set_up or power.event in _ON_AN_EMPTY_CHAIN)) or (
            needs_combat and (is_at_set_up or power.event in _OUT_OF_COMBAT)
        ):
            yield self._as_use(place, f"powers.{place} needs {what}, and there is none as {power.when} resolves.")

    def rows(self) -> Iterator[RowCheck]:
        """Yield a check for each row of each power."""
        for place, power in enumerate(self.entry.powers):
            yield from checks_of(power, f"powers.{place}", self._at_resolution(power))

    def errors(self) -> Iterator[Diagnostic]:
        """Yield the errors in the order in which to mend them. A later one may follow from an earlier one."""
        yield from self._check_numbers()
        yield from self._check_keywords()
        for place, power in enumerate(self.entry.powers):
            yield from self._check_kind_of_power(place, power)
            if power.event in DOER_TYPES:
                yield from self._check_trigger(f"powers.{place}", power)
            # A condition is checked before X is chosen.
            if reason := why_unmeasurable(power.provided, self._at_resolution(power)._replace(has_x=False)):
                yield card_error(f"powers.{place}", reason, {"provided": None})
        yield from (error for check in self.rows() for error in check.errors())
        for place, power in enumerate(self.entry.powers):
            yield from self._check_timing(place, power)


def takers_of(gift: Gift) -> Types:
    """Return the types of piece for which all of a gift's powers can work."""
    return frozenset(mark for mark in PIECES if not any(CardCheck(gift, frozenset({mark})).errors()))


def wasted_gift(check: RowCheck, takers: Types) -> Diagnostic | None:
    """Return an error if a row gives a gift only to pieces that cannot use it, or else None."""
    if not takers or check.types & takers:
        return None
    fix: dict[str, Any] = {"on": phrase_for(takers, check.power, check.row)}
    return check.error(f'this gift works only on {in_words(takers)}, which "{check.row.on}" never is.', **fix)
