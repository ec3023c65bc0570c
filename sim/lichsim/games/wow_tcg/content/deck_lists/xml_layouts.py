"""Reads deck lists in XML, as Cockatrice (.cod), Lackey (.dek) and OCTGN (.o8d) save them."""

from xml.parsers import expat

from lichsim.content.names import fold
from lichsim.content.numerals import shown
from lichsim.errors import InputError
from lichsim.games.wow_tcg.content.deck_lists.entries import (
    BOARD_WORDS,
    COUNT_WORDS,
    HERO_WORDS,
    MAX_LINES,
    TYPE_WORDS,
    Board,
    Entry,
    Gap,
    Role,
    count_in,
    heading_in,
)

_ZONE_TAGS = ("zone", "superzone", "section")
_LONGEST_NAME = 1000


class _Reader:
    """Collects an entry for each card element.

    Cockatrice names a card in an attribute, OCTGN in the element's text, and Lackey in a `name` element within it.
    """

    def __init__(self, text: str) -> None:
        self.text, self.lines_skipped = text.lstrip(), text[: text.index("<")].count("\n")
        self.parser = expat.ParserCreate()
        self.entries: list[Entry] = []
        self.open_tags: list[str] = []
        self.name_parts: list[str] = []
        self.zone: str | None = "main"
        """This is the heading that the current zone's name amounts to, or None if the name is unknown."""
        self.gap = Gap.BOARD

    @property
    def line(self) -> int:
        """This is the parser's line in the file, counting the blank lines that were cut from its start."""
        return self.parser.CurrentLineNumber + self.lines_skipped

    def read(self) -> list[Entry]:
        """Parse the whole text, and return its entries."""
        self.parser.StartDoctypeDeclHandler, self.parser.CharacterDataHandler = self._doctype, self._words
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.buffer_text = True
        try:
            self.parser.Parse(self.text, True)
        except expat.ExpatError as error:
            raise self._fault(f"this is not valid XML: {expat.ErrorString(error.code)}. Save the deck again.") from None
        return self.entries

    def _fault(self, message: str) -> InputError:
        return InputError(f"line {self.line}: {message}")

    def _doctype(self, _name: str, _system_id: str | None, _public_id: str | None, has_declarations: bool) -> None:
        # Declared entities can expand without limit. Lackey's DOCTYPE only names a DTD, which expat never fetches.
        if has_declarations:
            raise self._fault("a deck list has no DOCTYPE with declarations. Remove it, or save the list as text.")

    def _start(self, tag: str, written: dict[str, str]) -> None:
        tag, attributes = tag.lower(), {key.lower(): value.strip() for key, value in written.items()}
        self.open_tags.append(tag)
        if tag in _ZONE_TAGS:
            self._enter(attributes.get("name", "main"))
        elif tag in BOARD_WORDS:
            self._enter(tag)
        elif tag == "card":
            self._add_card(attributes)

    def _enter(self, zone_name: str) -> None:
        """Start a zone, whose name decides the board of the cards in it."""
        self.zone = heading_in(zone_name[:_LONGEST_NAME])
        # A zone such as Allies is a part of the main deck, but one called Other could be anything.
        is_known = self.zone in {*BOARD_WORDS, *HERO_WORDS, *TYPE_WORDS} - {"other"}
        self.gap = Gap.BOARD if is_known else Gap.UNKNOWN_ZONE

    def _add_card(self, attributes: dict[str, str]) -> None:
        count = next((attributes[key] for key in COUNT_WORDS if key in attributes), "1")
        if count_in(count) is None:
            raise self._fault(f"{shown(count)} is no count. Write a whole number.")
        if len(self.entries) == MAX_LINES:
            raise self._fault("no deck list is this long. Is it the right file?")
        role = Role.HERO if self.zone in HERO_WORDS else Role.CARD
        board = BOARD_WORDS.get(self.zone or "", Board.MAIN)
        if fold(attributes.get("sideboard", "")) in ("true", "yes", "1"):
            board = Board.SIDE
        name = attributes.get("name", "")[:_LONGEST_NAME]
        self.entries.append(Entry(self.line, name, count_in(count), role, board, gap=self.gap))
        self.name_parts, self.gap = [], Gap.NONE

    def _words(self, text: str) -> None:
        """Collect text that may be part of a card's name."""
        if self.open_tags[-1:] == ["card"] or self.open_tags[-2:] == ["card", "name"]:
            self.name_parts.append(text)

    def _end(self, _tag: str) -> None:
        """Close an element. A name in a card's text replaces the one in its attribute."""
        if self.open_tags.pop() == "card" and (name := " ".join("".join(self.name_parts).split())):
            self.entries[-1], self.name_parts = self.entries[-1]._replace(name=name[:_LONGEST_NAME]), []


def xml_entries(text: str) -> list[Entry]:
    """Return an entry for each card of an XML deck. Raises an InputError that starts with a line number."""
    return _Reader(text).read()
