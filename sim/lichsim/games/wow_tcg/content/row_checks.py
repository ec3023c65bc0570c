"""Finds the rows of a power that can never do what they say, and suggests a fix for each."""

from collections.abc import Iterator, Mapping
from typing import Any

from lichsim.api.diagnostics import Diagnostic
from lichsim.games.wow_tcg.content import phrases
from lichsim.games.wow_tcg.content.fixes import as_written, card_error
from lichsim.games.wow_tcg.content.phrases import Selection, word_for
from lichsim.games.wow_tcg.content.piece_types import (
    ALLIES,
    HEROES,
    PIECES,
    WEAPONS,
    PhraseContext,
    Types,
    in_words,
    needs_x,
    parts_of,
    types_of,
    types_with,
    why_empty,
    why_zero,
)
from lichsim.games.wow_tcg.content.vocabulary import MARKS, Effect, Power, quantities_in
from lichsim.games.wow_tcg.engine.codes import Filter, Mark, Measure, Pick, Ref, Side, Verb, When, Zone

_REMOVALS = (Verb.DESTROY, Verb.EXILE, Verb.TO_HAND)
_MAY_BE_NEGATIVE = (
    *(Verb.WOUND, Verb.ADD_COUNTER, Verb.ADD_DEALT, Verb.ADD_TAKEN, Verb.ADD_HEALING),
    *(Verb.ADD_HAND_LIMIT, Verb.DISCOUNT, Verb.DISCOUNT_STRIKE),
)
_OTHER_PLACES = set(map(word_for, (Zone.HAND, Zone.DECK, Zone.VIEW, Zone.GRAVEYARD, Zone.CHAIN)))
_READY_STEP_KEYWORDS = {"cannot-ready", "may-stay-exhausted"}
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
    noun = word_for(next(mark for mark in _NOUNS_TO_SUGGEST if mark in types))
    side = "opposing " if row.verb in (Verb.CONTROL, Verb.HAND_OVER) else ""
    if noun == "hero":
        return "me"
    if any(row is cost for cost in power.costs) or (row.player and not side):
        return f"my chosen {noun}"
    return f"{'each' if power.event is When.STATIC else 'chosen' if row.player else 'target'} {side}{noun}"


def is_only_printed(selection: Selection) -> bool:
    """Return whether a phrase asks only about what is printed on a card, as it must for a card not yet in play."""
    return selection.ref is Ref.ANY and selection.side in (Side.ANY, Side.MY) and not selection.needs + selection.lacks


def why_unmeasurable(tests: tuple[str, ...], context: PhraseContext) -> str | None:
    """Return the reason why a condition asks about something that is never there, or None."""
    reasons = (why_zero(text, quantity, context) for text in tests for quantity in quantities_in((text,)))
    return next(filter(None, reasons), None)


class RowCheck:
    """Checks one row of a power.

    `start` is what phrases can refer to before the power's first row, and `context` what they can refer to at this row.
    `types` holds the types of piece or card that the row can act on.
    """

    def __init__(self, power: Power, path: str, place: int, start: PhraseContext, context: PhraseContext) -> None:
        self.power, self.power_path, self.row = power, path, power.rows[place]
        self.key, self.index = ("costs", place) if place < len(power.costs) else ("effects", place - len(power.costs))
        self.earlier, self.later = power.rows[len(power.costs) : place], power.rows[place + 1 :]
        self.start, self.context, self.subject = start, context, self.row.subject
        self.types = types_of(self.subject, self._context_for(self.subject)) if self.subject else frozenset()

    def _context_for(self, selection: Selection) -> PhraseContext:
        """Return the context of a phrase. Targets are named before any row is done, so they use the first one."""
        return self.start if selection.pick is Pick.TARGET else self.context

    def error(self, reason: str, **fix: Any) -> Diagnostic:
        """Return an error in this row. The keywords are the keys to write, or to remove if they are None."""
        return card_error(f"{self.power_path}.{self.key}.{self.index}", reason, fix)

    def _rewritten(self, reason: str, *rows: Mapping[str, Any]) -> Diagnostic:
        """Return an error whose fix puts some rows in the place of this one."""
        old = [as_written(row) for row in getattr(self.power, self.key)]
        return card_error(self.power_path, reason, {self.key: [*old[: self.index], *rows, *old[self.index + 1 :]]})

    def _check_x(self) -> Iterator[Diagnostic]:
        """Check that something sets X if the row uses it."""
        uses_x = any(map(needs_x, self.row.selections)) or any(
            quantity.measure is Measure.X for quantity in self.row.quantities
        )
        if uses_x and not self.context.has_x and self.power.event in (When.USE, When.PLAY):
            yield card_error(self.power_path, "a row uses x, but nothing sets x.", {"pay_x": True})

    def _check_cards(self, subject: Selection) -> Iterator[Diagnostic]:
        """Check a row that acts on cards out of play."""
        row, text = self.row, self.row.on or ""
        usual = _CARDS_TO_SUGGEST.get(row.verb, "chosen card in my hand")
        if reason := why_empty(text, subject, self._context_for(subject)):
            yield self.error(reason, on=usual)
        if not all(self.types & types for _, types in parts_of(row)):
            yield self.error(f'{row.do} can do nothing with "{text}".', on=usual)
        if (row.verb, subject.zone) in ((Verb.TO_HAND, Zone.HAND), (Verb.DISCARD, Zone.GRAVEYARD)):
            yield self.error(f'"{text}" is already where {row.do} would put it.', on=usual)
        if subject.zone is Zone.RESOURCES and _OTHER_PLACES.intersection(text.split()):
            yield self.error(f'"{text}" names two places: a card is a resource only among the resources.', on=usual)
        if subject.zone is not Zone.VIEW:
            return
        if subject.pick is Pick.TARGET:
            yield self.error("targets are named before any card is in view.", on=text.replace("target", "chosen"))
        looks = [other for other in self.earlier if other.verb in (Verb.LOOK, Verb.REVEAL)]
        if self.key == "costs":
            yield self.error("costs are paid before any card is in view.", on=usual)
        if not looks:
            reason = "no earlier row takes cards into view."
            yield self._rewritten(reason, {"do": "look", "amount": 3}, as_written(row))
        if subject.side is Side.OPPOSING and not row.player and not any(look.player for look in looks):
            yield self.error("the cards in view are your own.", on="chosen card in view")

    def _check_pieces(self, subject: Selection) -> Iterator[Diagnostic]:
        """Check a row that acts on pieces in play."""
        row, text, parts = self.row, self.row.on or "", list(parts_of(self.row))
        usual = phrase_for(parts[0][1] if parts else PIECES, self.power, row)
        if reason := why_empty(text, subject, self._context_for(subject)):
            yield self.error(reason, on=usual)
        earlier = {other.subject.ref for other in self.earlier if other.subject and other.subject.zone is Zone.PLAY}
        if subject.ref is Ref.IT and earlier == {Ref.HOST}:
            yield self.error('"it" follows only a row that describes its pieces, so it is not the host.', on="host")
        if subject.ref in self.context.gone and not row.provided:
            in_graveyard = row.verb in (Verb.TO_HAND, Verb.EXILE) and self.power.event is When.DEATH
            fix = "chosen namesake card in my graveyard" if in_graveyard else usual
            yield self.error(f'"{text}" has left play by the time of this row.', on=fix)
        useless = [(word, types) for word, types in parts if not types & self.types]
        for word, types in useless:
            reason = f'{word} works only on {in_words(types)}, which "{text}" never is.'
            if len(useless) == len(parts):
                yield self.error(reason, on=usual)
            elif row.verb is Verb.GRANT:
                yield self.error(reason, keywords=[keyword for keyword in row.keywords if keyword != word])
            else:
                yield self.error(reason, **{word: None})
        is_mine = (Ref.IT if subject.side is Side.THEIR else subject.ref) in self.context.mine and not row.player
        if row.verb in (Verb.CONTROL, Verb.HAND_OVER) and (is_mine or subject.side is Side.MY):
            yield self.error(f'{row.do} takes something from another player, but "{text}" is your own.', on=usual)
        is_every = subject.pick is Pick.EACH and subject.ref is Ref.ANY and self.types != HEROES
        if row.verb is Verb.ATTACH and row.player:
            yield self.error("a card has one host, which its own player names.", player=None)
        if row.verb is Verb.ATTACH and (is_every or subject.picks != 1):
            yield self.error(f'a card has one host, but "{text}" can be several.', on=usual)
        if row.during and not self.types & types_with(MARKS[row.during]):
            yield self.error(f'"{text}" is never {row.during}.', during=None)

    def _check_subject(self) -> Iterator[Diagnostic]:
        """Check the phrase in `on`."""
        subject, row = self.subject, self.row
        if subject is None or row.on is None:
            return
        follows_a_target = any(
            selection.pick is Pick.TARGET for other in self.earlier for selection in other.selections
        )
        if Filter.ANOTHER in subject.filters and not (subject.pick is Pick.TARGET and follows_a_target):
            replacement = "other" if subject.zone is Zone.PLAY else ""
            words = (replacement if word == "another" else word for word in row.on.split())
            reason = "another tells a target from the targets of earlier rows, and other leaves out this card."
            yield self.error(reason, on=" ".join(filter(None, words)))
        yield from (self._check_pieces if subject.zone is Zone.PLAY else self._check_cards)(subject)

    def _check_phrases(self) -> Iterator[Diagnostic]:
        """Check the row's other phrases: `player`, `by`, `of`, its conditions and its quantities."""
        row = self.row
        for key, text in (("player", row.player), ("by", row.by)):
            if text and (reason := why_empty(text, selection := phrases.selection(text), self._context_for(selection))):
                yield self.error(reason, **{key: "each opponent" if key == "player" else None})
        if row.of and row.verb is Verb.DISCOUNT_STRIKE:
            if not types_of(phrases.selection(row.of), self.start) & WEAPONS:
                yield self.error(f'"{row.of}" is never a weapon.', of="weapon")
        elif row.of and not (
            is_only_printed(selection := phrases.selection(row.of)) and types_of(selection, self.start) - HEROES
        ):
            yield self.error("of names the cards that get cheaper by their type and labels alone.", of="ability")
        if reason := why_unmeasurable(row.provided, self.context):
            yield self.error(reason, provided=None)
        # An amount is worked out for each piece that the row acts on, which is then `it`.
        context = self.context.with_ref(Ref.IT, self.types) if row.verb < Verb.PICK else self.context
        for key in ("plus", "minus", "times"):
            if (text := getattr(row, key)) and (reason := why_zero(text, phrases.quantity(text), context)):
                yield self.error(reason, **{key: "allies of me"})
        if row.against_it and Ref.IT not in self.context.refs:
            yield self._rewritten(
                "against_it needs an earlier row to take a piece.",
                {"do": "pick", "on": "target character"},
                as_written(row),
            )

    def _check_amount(self) -> Iterator[Diagnostic]:
        """Check that the row has just one amount, of a sign that its verb can use, or some keyword to grant."""
        row = self.row
        given = {key: None for key in ("amount", "plus", "minus") if getattr(row, key)}
        if given and (row.all or (row.verb is Verb.DISCARD and row.on)):
            yield self.error(f"{'all' if row.all else 'on'} already says how many, so an amount is ignored.", **given)
        is_negative = row.amount < 0 or (row.amount == 0 and row.minus)
        if is_negative and not row.plus and row.verb not in _MAY_BE_NEGATIVE:
            yield self.error(f"{row.do} takes no negative amount.", amount=-row.amount or 5)
        if "all" in row.model_fields_set and not row.all and not row.model_fields_set & {"amount", "plus"}:
            yield self.error(f"{row.do} needs an amount.", amount=1)
        if row.verb is Verb.GRANT and not row.keywords:
            yield self.error("it grants no keyword.", keywords=["untargetable"])

    def _check_duration(self) -> Iterator[Diagnostic]:
        """Check that a lasting row lasts long enough to matter, and can end as it says."""
        row, power = self.row, self.power
        is_brief = power.event is not When.STATIC and row.until in (None, "turn", "combat")
        for word in sorted(_READY_STEP_KEYWORDS.intersection(row.keywords)) if is_brief else ():
            reason = f"{word} counts only in a ready step, and it would end before the next one."
            if row.keywords == ("cannot-ready",):
                kept = {
                    key: value for key, value in as_written(row).items() if key in ("on", "player", "may", "provided")
                }
                yield self._rewritten(reason, {"do": "stall", **kept})
            yield self.error(f"{reason} It can last for the rest of the game.", until="used")
        if row.until == "readied" and (Ref.SELF not in self.context.refs or Ref.SELF in self.context.gone):
            yield self.error("it would last until this card is readied, but the card is not in play.", until="turn")
        exhausts = power.activate or any(other.verb is Verb.EXHAUST for other in (*power.costs, *self.earlier))
        if row.until == "readied" and power.event is When.USE and not exhausts:
            reason = "a row lasts until this card is readied, but nothing exhausts the card."
            yield card_error(self.power_path, reason, {"activate": True})

    def _check_neighbors(self) -> Iterator[Diagnostic]:
        """Check that a row such as roll, pick or repeat has the other rows that it works with."""
        row = self.row
        if row.verb is Verb.REPEAT and not self.earlier:
            yield self._rewritten("there is no earlier row to repeat.", {"do": "draw", "amount": 1}, as_written(row))
        if row.verb is Verb.REPEAT and not (row.may or row.provided):
            yield self.error("it would repeat for ever.", may=True)
        if row.verb is Verb.ROLL and not self.later:
            reason = "roll only sets x, and no later row uses it."
            yield self._rewritten(reason, as_written(row), {"do": "draw", "plus": "x"})
        if row.verb is Verb.PICK and not self.later:
            reason = "pick only names a piece, and no later row uses it."
            yield self._rewritten(reason, as_written(row), {"do": "exhaust", "on": "picked"})

    def errors(self) -> Iterator[Diagnostic]:
        """Yield the row's errors. Only the first is sure to be real, since the others may follow from it."""
        checks = (self._check_x, self._check_subject, self._check_phrases, self._check_amount, self._check_duration)
        yield from (error for check in (*checks, self._check_neighbors) for error in check())

    def context_after(self) -> PhraseContext:
        """Return what the phrases of the next row can refer to."""
        row, subject, context = self.row, self.subject, self.context
        if subject and subject.zone is Zone.PLAY:
            refs = [subject.ref] if subject.ref is not Ref.ANY else [Ref.IT] if self.key == "effects" else []
            if subject.pick is Pick.CHOSEN or row.verb is Verb.PICK:
                refs.append(Ref.PICKED)
            for ref in refs:
                if ref is not subject.ref:
                    context = context.with_ref(ref, self.types)
            if row.verb in _REMOVALS and not (row.may or row.provided or self.types & HEROES):
                context = context._replace(gone=context.gone.union(refs))
        elif row.verb in (Verb.TOKEN, Verb.TO_PLAY):
            context = context.with_ref(Ref.IT, self.types & PIECES or ALLIES)
        has_done = context.has_done or self.key == "effects"
        return context._replace(has_x=context.has_x or row.verb is Verb.ROLL, has_done=has_done)


def checks_of(power: Power, path: str, start: PhraseContext) -> Iterator[RowCheck]:
    """Yield a check for each row of the power at `path`, each with the context that the rows before it leave."""
    context = start
    for place in range(len(power.rows)):
        yield (check := RowCheck(power, path, place, start, context))
        context = check.context_after()
