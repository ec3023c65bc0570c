"""Finds games, heroes and difficulties in the words that people type into a log."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping

from lichsim.api.game import GameInfo
from lichsim.api.metadata import GameMetadata
from lichsim.content.names import exactly, fold

_SEPARATORS = re.compile(r"[,;/+&|\n]| and ", re.IGNORECASE)
_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_NOT_OF_THIS_PLAY = re.compile(
    r"\b(next (time|week|game|up)|should|will|maybe|ready for|tempted)\b.*"
    r"|\b(not|never|than|almost|like|a|after|before|drew|survived|saw)( (just|only|yet|quite|the))? \w+"
    r"(?<! on)(?<! at)\b(?! (game|difficulty|level|mode|win|loss|run))"
    r"|\w+ (effort|stand|move|luck|mistakes?|sacrifice)\b|\bstandard rules\b|\w+ \w+ in a row"
)
"""Matches the words that tell of the game or of plans, as "after 4 epidemics" or "next time heroic" do."""
_LONGEST_TEXT = 2000


def _words(text: str) -> list[str]:
    return [fold(word) for word in re.findall(r"\w+", unicodedata.normalize("NFKC", text[:_LONGEST_TEXT]))]


def names_the_game(text: str, info: GameInfo) -> bool:
    """Return whether a title that comes with no id is this game's. A sequel's longer title is not."""
    title, name = fold(info.title), fold(info.name)
    initials = "".join(word[0] for word in _words(info.title))
    # A name of one word is too often a part of other titles.
    is_telling = "-" in info.name and not re.search(r"\d", info.title)
    return fold(text) in (title, name, initials) or (is_telling and name in fold(text))


def is_placeholder(text: str) -> bool:
    """Return whether a text only fills a gap, as a dash does."""
    return text.strip(" -?.\u2013\u2014").lower() in ("", "n/a", "na", "none", "unknown")


def separate_names(text: str) -> list[str]:
    """Split a text that may name several people or heroes. BG Stats joins them with a full-width slash."""
    text = re.sub(r"\bn/a\b", "", unicodedata.normalize("NFKC", text[:_LONGEST_TEXT]), flags=re.IGNORECASE)
    # What stands in brackets belongs to the name before it.
    text = re.sub(r"\([^()]*\)", lambda aside: _SEPARATORS.sub(" ", aside[0]), text)
    return [part.strip() for part in _SEPARATORS.split(text) if fold(part) and not is_placeholder(part)]


def _only(keys: Iterable[str]) -> str | None:
    found = set(keys)
    return found.pop() if len(found) == 1 else None


def _nearly(text: str, names: Mapping[str, list[str]]) -> str | None:
    """Return the one key that a text names in full, shortened or slightly misspelt, or None."""
    words, spellings = _words(text), [(key, name) for key in names for name in (key, *names[key])]

    def shortens(name: str) -> bool:
        return len(fold(text)) > 2 and all(any(own.startswith(word) for own in _words(name)) for word in words)

    def is_close(name: str) -> bool:
        return difflib.SequenceMatcher(None, fold(text), fold(name)).ratio() >= 0.8

    return (
        exactly(text, names)
        or _only(key for key, name in spellings if shortens(name))
        or _only(key for key, name in spellings if is_close(name))
    )


def heroes_named(text: str, metadata: GameMetadata) -> Iterator[tuple[str, str | None]]:
    """Yield each name in a text, with the key of its hero, or None if it is no hero's."""
    names = {key: [piece.name] for key, piece in metadata.heroes.items()}
    for name in separate_names(text):
        # Heroes may be separated by spaces alone, or come with a player's name.
        among = [key for key in names if " ".join(["", *_words(key), ""]) in " ".join(["", *_words(name), ""])]
        yield from [(name, key) for key in among] if among else [(name, _nearly(name, names))]


def _by_count(count: str, metadata: GameMetadata) -> str:
    """Return the difficulty that has so many of the cards that set it, or else words for that number of cards."""
    number = _NUMBER_WORDS.index(count) if count in _NUMBER_WORDS else int(count)
    counts = metadata.difficulty_cards.counts if metadata.difficulty_cards else {}
    return next((key for key, own in counts.items() if own == number), f"{number} cards")


def difficulties_mentioned(text: str, metadata: GameMetadata) -> set[str]:
    """Return the difficulties that a free text names or, if it names none, those that it gives as a count of cards.

    A count that no difficulty has is returned as it was understood, so the result can hold texts that are no keys.
    """
    clauses = (" ".join(_words(clause)) for clause in re.split(r"[.,;!?()\n]", text[:_LONGEST_TEXT]))
    words = " ".join(["", *" ".join(_NOT_OF_THIS_PLAY.sub("", clause) for clause in clauses).split(), ""])
    named = {
        key
        for key in metadata.difficulties
        for name in (key, *metadata.other_names.get(key, []))
        if " ".join(["", *_words(name), ""]) in words
    }
    if named or not metadata.difficulty_cards:
        return named
    number, cards = rf"(\d{{1,2}}|{'|'.join(_NUMBER_WORDS)})", "|".join(metadata.difficulty_cards.words)
    counts = re.findall(rf"\b{number}(?:x | x | |)(?:{cards})", words)
    counts = counts or re.findall(rf"^ (?:{cards})\w* (?:cards )?{number}\b", words)
    fewest = min(metadata.difficulty_cards.counts.values())
    found = {_by_count(count, metadata) for count in counts}
    # So few cards can only be some that were drawn.
    return found - {f"{count} cards" for count in range(fewest)}


def difficulties_in_field(text: str, metadata: GameMetadata) -> set[str]:
    """Return what a field that is meant for the difficulty gives. A text that is not understood is returned as is."""
    if count := re.fullmatch(r"(\d{1,2})(\.0+)?", text):
        return {_by_count(count[1], metadata)}
    names = {key: metadata.other_names.get(key, []) for key in metadata.difficulties}
    return difficulties_mentioned(text, metadata) or {_nearly(text, names) or text}
