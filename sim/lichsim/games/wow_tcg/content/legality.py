"""The rules for building a deck, and what the engine can hold."""

from collections.abc import Iterator, Mapping

from lichsim.games.wow_tcg.content.schema import Card, Content, Deck, Hero
from lichsim.games.wow_tcg.engine.codes import MAX_COPIES, MAX_DECK, MAX_KINDS


def _forbidden(card: Card, hero: Hero) -> Iterator[str]:
    if card.faction not in ("neutral", hero.faction):
        yield f"{card.name} is for the {card.faction.title()}, and {hero.name} is of the {hero.faction.title()}."
    if card.classes and hero.hero_class not in card.classes:
        yield f"{card.name} is for a {' or '.join(card.classes)}, and {hero.name} is a {hero.hero_class}."
    elif card.talent not in (None, hero.talent):
        yield f"{card.name} needs the {card.talent} talent, and {hero.name} has {hero.talent}."


def _card_faults(content: Content, hero: str, cards: Mapping[str, int], sealed: bool) -> Iterator[str]:
    most = content.numbers.copies
    for key, copies in cards.items():
        card = content.cards[key]
        # In sealed play, a player may use every card that their packs held.
        if copies > most and not sealed and "unlimited" not in card.keywords:
            yield f"{card.name} has {copies} copies, and the most is {most}. Remove {copies - most}."
        if copies:
            yield from (f"{fault} Replace it." for fault in _forbidden(card, content.heroes[hero]))


def deck_faults(content: Content, deck: Deck, sealed: bool) -> Iterator[str]:
    """Every reason why it cannot be played, as sentences."""
    numbers, cards = content.numbers, {key: copies for key, copies in deck.cards.items() if copies}
    size, least = sum(cards.values()), numbers.sealed_deck_size if sealed else numbers.deck_size
    if size < least:
        hint = ", or give --sealed for sealed play" * (numbers.sealed_deck_size <= size < 0.75 * least)
        yield f"The deck has {size} besides the hero, and needs at least {least} cards. Add {least - size}{hint}."
    yield from _card_faults(content, deck.hero, cards, sealed)
    for key, copies in cards.items():
        card = content.cards[key]
        if card.unsupported is not None:
            yield f"{card.name} is not supported: {card.unsupported.rstrip('.')}. Replace it."
        if copies > MAX_COPIES:
            yield f"{card.name} has {copies} copies, and lichsim plays at most {MAX_COPIES}. Remove some."
    for what, count, most in (("cards", size, MAX_DECK), ("different cards", len(cards), MAX_KINDS)):
        if count > most:
            yield f"The deck has {count} {what}, and lichsim plays at most {most}. Remove {count - most}."


def side_deck_faults(content: Content, hero: str, side: Mapping[str, int], sealed: bool) -> Iterator[str]:
    """Yield each rule that a side deck breaks. It is never played, so it may hold cards that are not supported.

    A card that the content lacks counts only towards the size.
    """
    size, wanted = sum(side.values()), content.numbers.side_deck
    if size not in (0, wanted) and not sealed:
        fix = f"Add {wanted - size}" if size < wanted else f"Remove {size - wanted}"
        yield f"The side deck has {size}, and needs exactly {wanted} cards or none. {fix}."
    known = {key: copies for key, copies in side.items() if key in content.cards}
    yield from (f"In the side deck, {fault}" for fault in _card_faults(content, hero, known, sealed))


def spare_hero_faults(content: Content, heroes: list[str]) -> Iterator[str]:
    for key in heroes:
        yield f"{content.heroes[key].name} is a hero card, which cannot be in a deck. List one hero, once."


def in_one_message(subject: object, faults: list[str]) -> str:
    return ("\n  " if len(faults) > 1 else " ").join([f"{subject} cannot be played.", *faults])
