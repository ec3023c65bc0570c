"""Finds content that the engine cannot play, or that would not do what it seems to."""

from collections.abc import Iterator
from typing import NamedTuple

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.content.names import fold, nearest
from lichsim.games.wow_tcg.content.card_checks import CardCheck, takers_of, wasted_gift
from lichsim.games.wow_tcg.content.fixes import within
from lichsim.games.wow_tcg.content.memo import once_an_entry
from lichsim.games.wow_tcg.content.phrases import NAMED, WORDS, as_label
from lichsim.games.wow_tcg.content.row_checks import RowCheck
from lichsim.games.wow_tcg.content.schema import Content, Gift
from lichsim.games.wow_tcg.content.usage import printed_labels, totals_of, usage_of
from lichsim.games.wow_tcg.engine import codes


def errors_in(content: Content) -> Iterator[Diagnostic]:
    """Yield the errors in some content. Stop at the first, since the later checks assume that the earlier ones pass."""
    yield from structural_errors(content)
    yield from _name_errors(content)
    yield from _card_errors(content)
    for key, deck in content.decks.items():
        for card in set(deck.blank) - deck.cards.keys():
            yield _error(f"decks.{key}.blank", f"the deck has no {card}.", "Name one of its cards.")


def structural_errors(content: Content) -> Iterator[Diagnostic]:
    """Yield the errors that make content unsafe to work with at all, such as a deck that names an unknown card."""
    totals = totals_of(content)
    for what, count, most in (
        ("powers", totals.powers + len(content.cards), codes.MAX_POWERS),
        ("effects", totals.rows, codes.MAX_EFFECTS),
        ("different phrases", totals.phrases, codes.MAX_PHRASES),
        ("labels that phrases refer to", len(totals.labels), codes.MAX_LABELS),
        ("tokens and gifts", len(content.tokens) + len(content.gifts), codes.MAX_EXTRAS),
    ):
        if count > most:
            yield _error("cards", f"there are {count:,} {what}, and the most is {most:,}.", "Remove some.")
    for key, deck in content.decks.items():
        lists = {"cards": deck.cards, "side": deck.side} | {f"plans.{name}": own for name, own in deck.plans.items()}
        for path, cards in lists.items():
            for name in sorted(set(cards).difference(content.cards)):
                fix = _suggestion(name, list(content.cards))
                yield _error(f"decks.{key}.{path}.{name}", "there is no card with this key.", fix)
    limits = set(map(as_label, content.limits))
    for key, card in content.cards.items():
        if len(limited := limits.intersection(card.labels)) > 1:
            yield _error(f"cards.{key}.labels", f"{' and '.join(sorted(limited))} both have a limit.", "Keep one.")


def _error(key: str, message: str, fix: str) -> Diagnostic:
    return Diagnostic(Severity.ERROR, key, message, fix)


def _suggestion(text: str, choices: list[str]) -> str:
    return f"Did you mean '{guess}'?" if (guess := nearest(text, choices)) else ""


def _name_errors(content: Content) -> Iterator[Diagnostic]:
    """Yield an error for each class or talent that no hero has, and for each name that two cards share."""
    classes = sorted({hero.hero_class for hero in content.heroes.values()})
    talents = sorted({hero.talent for hero in content.heroes.values()})
    # An ability's first label is its school, which is a real talent even if no hero of the set has it.
    talents += [label for card in content.cards.values() if card.type == "ability" for label in card.labels[:1]]
    keys_by_name: dict[str, str] = {}
    for key, card in content.cards.items():
        for hero_class in card.classes:
            if hero_class not in classes:
                yield _error(f"cards.{key}.classes", f"no hero is a {hero_class}.", _suggestion(hero_class, classes))
        if card.talent and card.talent not in talents:
            yield _error(f"cards.{key}.talent", f"no hero has {card.talent}.", _suggestion(card.talent, talents))
        if (twin := keys_by_name.setdefault(fold(card.name), key)) != key:
            message = f"{twin} has this name too, so a deck list could not tell them apart."
            yield _error(f"cards.{key}.name", message, "Rename one.")


class _CardFacts(NamedTuple):
    """What can be known of one card without looking at the others."""

    first_error: Diagnostic | None
    rows_that_give: list[RowCheck]
    printed_labels: set[str]
    asked_labels: tuple[tuple[int, str], ...]


@once_an_entry
def _facts_of(entry: Gift) -> _CardFacts:
    card_check = CardCheck(entry)
    error = next(card_check.errors(), None)
    rows_that_give = [] if error else [check for check in card_check.rows() if check.row.gift]
    return _CardFacts(error, rows_that_give, printed_labels(entry), usage_of(entry).labels)


_takers_of = once_an_entry(takers_of)


def _card_errors(content: Content) -> Iterator[Diagnostic]:
    """Yield the errors in each hero, card, token and gift, including the labels and gifts that it takes from others."""
    entries = [(table, key, _facts_of(entry)) for table, key, entry in content.bearers()]
    known = {label for _, _, facts in entries for label in facts.printed_labels}
    known |= {NAMED + key for _, key, _ in entries}
    for table, key, facts in entries:
        for place, label in facts.asked_labels:
            if label not in known and not any(label == NAMED + as_label(other) for _, other, _ in entries):
                message = f"unknown word {label!r}, and no card has it as a label."
                yield _error(f"{table}.{key}.powers.{place}", message, _suggestion(label, [*WORDS, *sorted(known)]))
        if facts.first_error:
            yield within(f"{table}.{key}", facts.first_error)
        for check in facts.rows_that_give:
            if error := wasted_gift(check, _takers_of(content.gifts[check.row.gift or ""])):
                yield within(f"{table}.{key}", error)
