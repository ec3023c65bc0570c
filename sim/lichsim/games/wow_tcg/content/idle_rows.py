"""The rows of a power that can never do what they say."""

from collections.abc import Iterator, Mapping
from typing import Any

from lichsim.games.wow_tcg.content import phrases
from lichsim.games.wow_tcg.content.fixes import Fault, as_written
from lichsim.games.wow_tcg.content.meanings import (
    ALLIES,
    HEROES,
    PIECES,
    WEAPONS,
    Setting,
    Types,
    in_words,
    needs_x,
    parts_of,
    types_of,
    types_with,
    why_empty,
    why_zero,
)
from lichsim.games.wow_tcg.content.phrases import Selection, word_for
from lichsim.games.wow_tcg.content.vocabulary import MARKS, Effect, Power, quantities_in
from lichsim.games.wow_tcg.engine.codes import Filter, Mark, Measure, Pick, Ref, Side, Verb, When, Zone

_REMOVALS = (Verb.DESTROY, Verb.EXILE, Verb.TO_HAND)
_MAY_BE_NEGATIVE = (
    *(Verb.WOUND, Verb.ADD_COUNTER, Verb.ADD_DEALT, Verb.ADD_TAKEN, Verb.ADD_HEALING),
    *(Verb.ADD_HAND_LIMIT, Verb.DISCOUNT, Verb.DISCOUNT_STRIKE),
)
_OTHER_PLACES = set(map(word_for, (Zone.HAND, Zone.DECK, Zone.VIEW, Zone.GRAVEYARD, Zone.CHAIN)))
_OF_THE_READY_STEP = {"cannot-ready", "may-stay-exhausted"}
_NOUNS_TO_SUGGEST = (Mark.ALLY, Mark.HERO, Mark.WEAPON, Mark.ARMOR, Mark.ITEM, Mark.ABILITY, Mark.TOTEM)
_CARDS_TO_SUGGEST = {
    Verb.TO_PLAY: "chosen ally in my graveyard",
    Verb.TO_HAND: "chosen card in my graveyard",
    Verb.TURN_DOWN: "chosen quest",
    Verb.DESTROY: "chosen resource",
    Verb.INTERRUPT: "chosen card on the chain",
}


def phrase_for(types: Types, power: Power, row: Effect) -> str:
    """Suggest a phrase that matches one of these types, and that this row of this power may have."""
    noun = word_for(next(own for own in _NOUNS_TO_SUGGEST if own in types))
    side = "opposing " * (row.verb in (Verb.CONTROL, Verb.HAND_OVER))
    if noun == "hero":
        return "me"
    if any(row is cost for cost in power.costs) or (row.player and not side):
        return f"my chosen {noun}"
    return f"{'each' if power.event is When.STATIC else 'chosen' if row.player else 'target'} {side}{noun}"


def is_only_printed(selection: Selection) -> bool:
    """Whether a phrase asks only about what is printed on a card, which is all that a card being played has."""
    return selection.ref is Ref.ANY and selection.side in (Side.ANY, Side.MY) and not selection.needs + selection.lacks


def idle_condition(tests: tuple[str, ...], setting: Setting) -> str | None:
    """Say why a condition asks about something that is never there, or return None."""
    reasons = (why_zero(text, own, setting) for text in tests for own in quantities_in((text,)))
    return next(filter(None, reasons), None)


class RowCheck:
    """One row of a power, at the point where it is done."""

    def __init__(self, power: Power, path: str, place: int, start: Setting, setting: Setting) -> None:
        self.power, self.power_path, self.row = power, path, power.rows[place]
        self.key, self.index = ("costs", place) if place < len(power.costs) else ("effects", place - len(power.costs))
        self.earlier, self.later = power.rows[len(power.costs) : place], power.rows[place + 1 :]
        self.start, self.setting, self.subject = start, setting, self.row.subject
        self.types = types_of(self.subject, self._setting_for(self.subject)) if self.subject else frozenset()

    def _setting_for(self, selection: Selection) -> Setting:
        """Targets are named before any row is done."""
        return self.start if selection.pick is Pick.TARGET else self.setting

    def fault(self, reason: str, **fix: Any) -> Fault:
        return Fault(f"{self.power_path}.{self.key}.{self.index}", reason, fix)

    def _rewritten(self, reason: str, *rows: Mapping[str, Any]) -> Fault:
        """Return a fault whose fix puts some rows in the place of this one."""
        old = [as_written(row) for row in getattr(self.power, self.key)]
        return Fault(self.power_path, reason, {self.key: [*old[: self.index], *rows, *old[self.index + 1 :]]})

    def _without_x(self) -> Iterator[Fault]:
        uses_x = any(map(needs_x, self.row.selections)) or any(own.measure is Measure.X for own in self.row.quantities)
        if uses_x and not self.setting.has_x and self.power.event in (When.USE, When.PLAY):
            yield Fault(self.power_path, "a row uses x, but nothing sets x.", {"pay_x": True})

    def _of_cards(self, subject: Selection) -> Iterator[Fault]:
        row, text = self.row, self.row.on or ""
        usual = _CARDS_TO_SUGGEST.get(row.verb, "chosen card in my hand")
        if reason := why_empty(text, subject, self._setting_for(subject)):
            yield self.fault(reason, on=usual)
        if not all(self.types & types for _, types in parts_of(row)):
            yield self.fault(f'{row.do} can do nothing with "{text}".', on=usual)
        if (row.verb, subject.zone) in ((Verb.TO_HAND, Zone.HAND), (Verb.DISCARD, Zone.GRAVEYARD)):
            yield self.fault(f'"{text}" is already where {row.do} would put it.', on=usual)
        if subject.zone is Zone.RESOURCES and _OTHER_PLACES.intersection(text.split()):
            yield self.fault(f'"{text}" names two places: a card is a resource only among the resources.', on=usual)
        if subject.zone is not Zone.VIEW:
            return
        if subject.pick is Pick.TARGET:
            yield self.fault("targets are named before any card is in view.", on=text.replace("target", "chosen"))
        looks = [own for own in self.earlier if own.verb in (Verb.LOOK, Verb.REVEAL)]
        if self.key == "costs":
            yield self.fault("costs are paid before any card is in view.", on=usual)
        if not looks:
            reason = "no earlier row takes cards into view."
            yield self._rewritten(reason, {"do": "look", "amount": 3}, as_written(row))
        if subject.side is Side.OPPOSING and not row.player and not any(own.player for own in looks):
            yield self.fault("the cards in view are your own.", on="chosen card in view")

    def _of_pieces(self, subject: Selection) -> Iterator[Fault]:
        row, text, parts = self.row, self.row.on or "", list(parts_of(self.row))
        usual = phrase_for(parts[0][1] if parts else PIECES, self.power, row)
        if reason := why_empty(text, subject, self._setting_for(subject)):
            yield self.fault(reason, on=usual)
        earlier = {own.subject.ref for own in self.earlier if own.subject and own.subject.zone is Zone.PLAY}
        if subject.ref is Ref.IT and earlier == {Ref.HOST}:
            yield self.fault('"it" follows only a row that describes its pieces, so it is not the host.', on="host")
        if subject.ref in self.setting.gone and not row.provided:
            in_graveyard = row.verb in (Verb.TO_HAND, Verb.EXILE) and self.power.event is When.DEATH
            fix = "chosen namesake card in my graveyard" if in_graveyard else usual
            yield self.fault(f'"{text}" has left play by the time of this row.', on=fix)
        idle = [(word, types) for word, types in parts if not types & self.types]
        for word, types in idle:
            reason = f'{word} works only on {in_words(types)}, which "{text}" never is.'
            if len(idle) == len(parts):
                yield self.fault(reason, on=usual)
            elif row.verb is Verb.GRANT:
                yield self.fault(reason, keywords=[own for own in row.keywords if own != word])
            else:
                yield self.fault(reason, **{word: None})
        is_mine = (Ref.IT if subject.side is Side.THEIR else subject.ref) in self.setting.mine and not row.player
        if row.verb in (Verb.CONTROL, Verb.HAND_OVER) and (is_mine or subject.side is Side.MY):
            yield self.fault(f'{row.do} takes something from another player, but "{text}" is your own.', on=usual)
        is_every = subject.pick is Pick.EACH and subject.ref is Ref.ANY and self.types != HEROES
        if row.verb is Verb.ATTACH and row.player:
            yield self.fault("a card has one host, which its own player names.", player=None)
        if row.verb is Verb.ATTACH and (is_every or subject.picks != 1):
            yield self.fault(f'a card has one host, but "{text}" can be several.', on=usual)
        if row.during and not self.types & types_with(MARKS[row.during]):
            yield self.fault(f'"{text}" is never {row.during}.', during=None)

    def _of_subject(self) -> Iterator[Fault]:
        subject, row = self.subject, self.row
        if subject is None or row.on is None:
            return
        follows_a_target = any(own.pick is Pick.TARGET for other in self.earlier for own in other.selections)
        if Filter.ANOTHER in subject.filters and not (subject.pick is Pick.TARGET and follows_a_target):
            words = (own if own != "another" else "other" * (subject.zone is Zone.PLAY) for own in row.on.split())
            reason = "another tells a target from the targets of earlier rows, and other leaves out this card."
            yield self.fault(reason, on=" ".join(filter(None, words)))
        yield from (self._of_pieces if subject.zone is Zone.PLAY else self._of_cards)(subject)

    def _of_phrases(self) -> Iterator[Fault]:
        row = self.row
        for key, text in (("player", row.player), ("by", row.by)):
            if text and (reason := why_empty(text, own := phrases.selection(text), self._setting_for(own))):
                yield self.fault(reason, **{key: "each opponent" if key == "player" else None})
        if row.of and row.verb is Verb.DISCOUNT_STRIKE:
            if not types_of(phrases.selection(row.of), self.start) & WEAPONS:
                yield self.fault(f'"{row.of}" is never a weapon.', of="weapon")
        elif row.of and not (is_only_printed(own := phrases.selection(row.of)) and types_of(own, self.start) - HEROES):
            yield self.fault("of names the cards that get cheaper by their type and labels alone.", of="ability")
        if reason := idle_condition(row.provided, self.setting):
            yield self.fault(reason, provided=None)
        # An amount is worked out for each piece that the row acts on, which is then `it`.
        setting = self.setting.with_ref(Ref.IT, self.types) if row.verb < Verb.PICK else self.setting
        for key in ("plus", "minus", "times"):
            if (text := getattr(row, key)) and (reason := why_zero(text, phrases.quantity(text), setting)):
                yield self.fault(reason, **{key: "allies of me"})
        if row.against_it and Ref.IT not in self.setting.refs:
            yield self._rewritten(
                "against_it needs an earlier row to take a piece.",
                {"do": "pick", "on": "target character"},
                as_written(row),
            )

    def _of_amount(self) -> Iterator[Fault]:
        row = self.row
        given = {key: None for key in ("amount", "plus", "minus") if getattr(row, key)}
        if given and (row.all or (row.verb is Verb.DISCARD and row.on)):
            yield self.fault(f"{'all' if row.all else 'on'} already says how many, so an amount is ignored.", **given)
        is_negative = row.amount < 0 or (row.amount == 0 and row.minus)
        if is_negative and not row.plus and row.verb not in _MAY_BE_NEGATIVE:
            yield self.fault(f"{row.do} takes no negative amount.", amount=-row.amount or 5)
        if "all" in row.model_fields_set and not row.all and not row.model_fields_set & {"amount", "plus"}:
            yield self.fault(f"{row.do} needs an amount.", amount=1)
        if row.verb is Verb.GRANT and not row.keywords:
            yield self.fault("it grants no keyword.", keywords=["untargetable"])

    def _of_duration(self) -> Iterator[Fault]:
        row, power = self.row, self.power
        is_brief = power.event is not When.STATIC and row.until in (None, "turn", "combat")
        for word in sorted(_OF_THE_READY_STEP.intersection(row.keywords)) if is_brief else ():
            reason = f"{word} counts only in a ready step, and it would end before the next one."
            if row.keywords == ("cannot-ready",):
                kept = {key: own for key, own in as_written(row).items() if key in ("on", "player", "may", "provided")}
                yield self._rewritten(reason, {"do": "stall", **kept})
            yield self.fault(f"{reason} It can last for the rest of the game.", until="used")
        if row.until == "readied" and (Ref.SELF not in self.setting.refs or Ref.SELF in self.setting.gone):
            yield self.fault("it would last until this card is readied, but the card is not in play.", until="turn")
        exhausts = power.activate or any(own.verb is Verb.EXHAUST for own in (*power.costs, *self.earlier))
        if row.until == "readied" and power.event is When.USE and not exhausts:
            reason = "a row lasts until this card is readied, but nothing exhausts the card."
            yield Fault(self.power_path, reason, {"activate": True})

    def _of_sequel(self) -> Iterator[Fault]:
        """Some rows only prepare for others."""
        row = self.row
        if row.verb is Verb.REPEAT and not self.earlier:
            yield self._rewritten("there is no earlier row to repeat.", {"do": "draw", "amount": 1}, as_written(row))
        if row.verb is Verb.REPEAT and not (row.may or row.provided):
            yield self.fault("it would repeat for ever.", may=True)
        if row.verb is Verb.ROLL and not self.later:
            reason = "roll only sets x, and no later row uses it."
            yield self._rewritten(reason, as_written(row), {"do": "draw", "plus": "x"})
        if row.verb is Verb.PICK and not self.later:
            reason = "pick only names a piece, and no later row uses it."
            yield self._rewritten(reason, as_written(row), {"do": "exhaust", "on": "picked"})

    def faults(self) -> Iterator[Fault]:
        checks = (self._without_x, self._of_subject, self._of_phrases, self._of_amount, self._of_duration)
        yield from (fault for check in (*checks, self._of_sequel) for fault in check())

    def setting_after(self) -> Setting:
        row, subject, setting = self.row, self.subject, self.setting
        if subject and subject.zone is Zone.PLAY:
            refs = [subject.ref] if subject.ref is not Ref.ANY else [Ref.IT] * (self.key == "effects")
            refs += [Ref.PICKED] * (subject.pick is Pick.CHOSEN or row.verb is Verb.PICK)
            for ref in (own for own in refs if own is not subject.ref):
                setting = setting.with_ref(ref, self.types)
            if row.verb in _REMOVALS and not (row.may or row.provided or self.types & HEROES):
                setting = setting._replace(gone=setting.gone.union(refs))
        elif row.verb in (Verb.TOKEN, Verb.TO_PLAY):
            setting = setting.with_ref(Ref.IT, self.types & PIECES or ALLIES)
        has_done = setting.has_done or self.key == "effects"
        return setting._replace(has_x=setting.has_x or row.verb is Verb.ROLL, has_done=has_done)


def checks_of(power: Power, path: str, start: Setting) -> Iterator[RowCheck]:
    setting = start
    for place in range(len(power.rows)):
        yield (check := RowCheck(power, path, place, start, setting))
        setting = check.setting_after()
