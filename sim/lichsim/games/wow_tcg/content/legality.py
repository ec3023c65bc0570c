"""Checks a deck against the rules of deck building, and against what the engine can hold.

The errors have no key, because they are about a deck list as a whole and name its cards themselves.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.games.wow_tcg.content.schema import Card, Content, Deck, Hero
from lichsim.games.wow_tcg.engine.codes import MAX_COPIES, MAX_DECK, MAX_KINDS
from lichsim.text import setting


def _error(message: str, fix: str) -> Diagnostic:
    return Diagnostic(Severity.ERROR, "", message, fix)


def _why_forbidden(card: Card, hero: Hero) -> Iterator[str]:
    """Yield each reason why a hero may not include a card."""
    if card.faction not in ("neutral", hero.faction):
        yield f"{card.name} is for the {card.faction.title()}, and {hero.name} is of the {hero.faction.title()}."
    if card.classes and hero.hero_class not in card.classes:
        yield f"{card.name} is for a {' or '.join(card.classes)}, and {hero.name} is a {hero.hero_class}."
    elif card.talent not in (None, hero.talent):
        yield f"{card.name} needs the {card.talent} talent, and {hero.name} has {hero.talent}."


def may_include(content: Content, hero: str, key: str) -> bool:
    """Return whether a hero's deck may hold a card, and lichsim can play it."""
    card = content.cards[key]
    return card.unsupported is None and not any(_why_forbidden(card, content.heroes[hero]))


def _card_errors(content: Content, hero: str, cards: Mapping[str, int], sealed: bool) -> Iterator[Diagnostic]:
    """Yield an error for each card that has too many copies, or that the hero may not include."""
    most = content.numbers.copies
    for key, copies in cards.items():
        card = content.cards[key]
        # In sealed play, a player may use every card that their packs held.
        if copies > most and not sealed and "unlimited" not in card.keywords:
            yield _error(f"{card.name} has {copies} copies, and the most is {most}.", f"Remove {copies - most}.")
        if copies:
            yield from (_error(reason, "Replace it.") for reason in _why_forbidden(card, content.heroes[hero]))


def deck_errors(content: Content, deck: Deck, sealed: bool) -> Iterator[Diagnostic]:
    """Yield every reason why a deck cannot be played."""
    numbers, cards = content.numbers, {key: copies for key, copies in deck.cards.items() if copies}
    size, least = sum(cards.values()), numbers.sealed_deck_size if sealed else numbers.deck_size
    if size < least:
        looks_sealed = numbers.sealed_deck_size <= size < 0.75 * least
        hint = f", or give {setting('sealed', True)} for sealed play" if looks_sealed else ""
        message = f"The deck has {size} besides the hero, and needs at least {least} cards."
        yield _error(message, f"Add {least - size}{hint}.")
    yield from _card_errors(content, deck.hero, cards, sealed)
    for key, copies in cards.items():
        card = content.cards[key]
        if card.unsupported is not None:
            yield _error(f"{card.name} is not supported: {card.unsupported.rstrip('.')}.", "Replace it.")
        if copies > MAX_COPIES:
            yield _error(f"{card.name} has {copies} copies, and lichsim plays at most {MAX_COPIES}.", "Remove some.")
    for what, count, most in (("cards", size, MAX_DECK), ("different cards", len(cards), MAX_KINDS)):
        if count > most:
            yield _error(f"The deck has {count} {what}, and lichsim plays at most {most}.", f"Remove {count - most}.")


def side_deck_errors(content: Content, hero: str, side: Mapping[str, int], sealed: bool) -> Iterator[Diagnostic]:
    """Yield each rule that a side deck breaks. It may never be played, so it may hold cards that are not supported.

    A card that the content lacks counts only towards the size.
    """
    size, wanted = sum(side.values()), content.numbers.side_deck
    if size not in (0, wanted) and not sealed:
        fix = f"Add {wanted - size}." if size < wanted else f"Remove {size - wanted}."
        yield _error(f"The side deck has {size}, and needs exactly {wanted} cards or none.", fix)
    known = {key: copies for key, copies in side.items() if key in content.cards}
    for error in _card_errors(content, hero, known, sealed):
        yield replace(error, message=f"In the side deck, {error.message}")


def _swap_errors(content: Content, deck: Deck, plan: Mapping[str, int]) -> Iterator[Diagnostic]:
    """Yield each reason why a deck cannot follow one plan."""
    for key, change in plan.items():
        where, held = ("side deck", deck.side.get(key, 0)) if change > 0 else ("deck", deck.cards.get(key, 0))
        if abs(change) > held:
            yield _error(f"{abs(change)} {content.cards[key].name} are to move, and the {where} has {held}.", "")
    if sum(plan.values()):
        going, coming = (sum(max(0, sign * change) for change in plan.values()) for sign in (-1, 1))
        yield _error(f"{going} cards go out and {coming} come in.", "Swap them one for one.")
    both = deck.with_copies({key: max(0, change) for key, change in plan.items()})
    if sum(both.values()) > MAX_DECK or sum(map(bool, both.values())) > MAX_KINDS:
        yield _error(f"the match would use over {MAX_DECK} cards, or over {MAX_KINDS} different ones.", "Swap fewer.")


def plan_errors(content: Content, deck: Deck, sealed: bool) -> Iterator[Diagnostic]:
    """Yield every reason why a legal deck cannot follow its plans for the later games of a match."""
    size, most = sum(deck.side.values()), content.numbers.side_deck
    if deck.plans and size > most and not sealed:
        yield _error(f"The side deck has {size} cards, and the most is {most}.", f"Remove {size - most}.")
    for opponent, plan in deck.plans.items():
        later = deck.model_copy(update={"cards": deck.with_copies(plan)})
        for error in list(_swap_errors(content, deck, plan)) or deck_errors(content, later, sealed):
            yield replace(error, message=f"In its plan against {opponent}: {error.message}")


def spare_hero_errors(content: Content, heroes: Iterable[str]) -> Iterator[Diagnostic]:
    """Yield an error for each hero that a list has among its cards."""
    for key in heroes:
        yield _error(f"{content.heroes[key].name} is a hero card, which cannot be in a deck.", "List one hero, once.")


def in_one_message(subject: str, errors: list[Diagnostic]) -> str:
    """Return the message that refuses a deck. If there are several errors, each gets a line."""
    return ("\n  " if len(errors) > 1 else " ").join([f"{subject} cannot be played.", *map(str, errors)])
