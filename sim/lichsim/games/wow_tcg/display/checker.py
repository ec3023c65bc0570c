"""The card game's `Checker`, which finds errors and defaults in content, and says each component back in words."""

from collections.abc import Iterator, Sequence

from lichsim.api import doubts
from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.api.scenarios import Scenario
from lichsim.content.memo import once_a_content
from lichsim.games.wow_tcg.content.checks import errors_in
from lichsim.games.wow_tcg.content.defaults import default_diagnostics
from lichsim.games.wow_tcg.content.in_play import in_play, label
from lichsim.games.wow_tcg.content.legality import deck_errors
from lichsim.games.wow_tcg.content.schema import Content, Deck
from lichsim.games.wow_tcg.display.describe import entry_in_words
from lichsim.text import listed


@once_a_content
def _first_error(content: Content) -> Diagnostic | None:
    return next(errors_in(content), None)


def _notices(content: Content) -> Iterator[str]:
    """Yield what every answer must say: that cards are missing from a deck, or that a row is a match."""
    unknown = {key for key, card in content.cards.items() if card.is_unknown}
    counts = [
        f"{sum(deck.cards[card] for card in unknown & deck.cards.keys())} of the {sum(deck.cards.values())} in {key}"
        for key, deck in content.decks.items()
        if unknown & deck.cards.keys()
    ]
    if counts:
        yield f"Unknown cards play as blanks: {listed(counts)}."
    if content.numbers.best_of > 1:
        yield f"Each game counted here is a whole match, the best of {content.numbers.best_of}."


def diagnose(content: Content, scenarios: Sequence[Scenario]) -> Iterator[Diagnostic]:
    """Yield the content's first error or, if it has none, its defaults and the assumptions behind `scenarios`."""
    if error := _first_error(content):
        yield error
        return
    yield from (Diagnostic(Severity.NOTICE, "", sentence) for sentence in _notices(content))
    yield from default_diagnostics(content)
    if scenarios:
        for name in doubts.assumed(content, in_play(content, scenarios), label):
            yield Diagnostic(Severity.ASSUMPTION, "", name)


def explain(content: Content) -> dict[str, str]:
    """Return each hero, card, token, gift and deck in plain English, by its dotted path."""
    entries = {f"{table}.{key}": entry_in_words(entry) for table, key, entry in content.bearers()}
    return entries | {f"decks.{key}": _deck_in_words(content, deck) for key, deck in content.decks.items()}


def _deck_in_words(content: Content, deck: Deck) -> str:
    """Return a deck's size and hero, and the rules that it breaks. An illegal deck is refused only when played."""
    sentences = [f"{sum(deck.cards.values())} cards, for {content.heroes[deck.hero].name}."]
    if not deck.opened_by and (errors := list(deck_errors(content, deck, sealed=False))):
        sentences += ["It is not legal in constructed play.", *map(str, errors)]
    return " ".join(sentences)
