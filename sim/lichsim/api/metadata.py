"""What analysis knows of a game. It is stored with the results, so a folder explains itself."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel


class Piece(BaseModel):
    """A hero, a quest or a reward."""

    name: str
    assumed: bool = False
    """Some of what it does has no source."""


class Tension(BaseModel):
    """The track that shows, turn by turn, how near defeat is."""

    column: str
    name: str
    low: int
    high: int
    toward_defeat: Literal[1, -1]
    narrow: int
    """A win that ends here, or nearer to defeat, is narrow."""
    behind: int
    """A win that was here, or nearer to defeat, at its middle turn is a comeback."""
    rival_column: str | None = None
    """In a competitive game `column` follows the entrant listed first, and this the best placed of its opponents."""


class Track(BaseModel):
    """How far an entrant has come in a race. For each turn, its column holds the value of whoever took that turn."""

    column: str
    name: str
    high: int


class Blank(BaseModel):
    """A card whose every copy does nothing, so that the fall in the win rate shows what it is worth."""

    entrant: str
    card: str
    """Its key."""
    name: str
    copies: int


class CountedAbility(BaseModel):
    """An ability whose uses are counted, so that a verdict on it can be withheld if the bot never used it."""

    name: str
    column: str
    path: list[str]
    """The keys that lead to it in the content."""
    hero: str | None = None
    """Who must be in the lineup for it to be used."""


class GameMetadata(BaseModel):
    title: str = ""
    """Filled in from `GameInfo`."""
    tension: Tension
    heroes: dict[str, Piece] = {}
    """What lineups are made of. Empty if they only number the seats."""
    laid_out: dict[str, dict[str, Piece]] = {}
    """Columns that list what set-up drew by luck, and all that each can hold."""
    causes: dict[str, str] = {}
    """Columns that add up to the final tension, and what each is called."""
    other_names: dict[str, list[str]] = {}
    """What else a hero or a difficulty answers to."""
    difficulties: list[str] = []
    """Every difficulty of the content, from the easiest to the hardest."""
    abilities: list[CountedAbility] = []
    ending_column: str | None = None
    """If there are several ways to lose, it names each game's."""
    progress_column: str | None = None
    """The higher it is, the nearer a lost game came to being won."""
    entrant: str = "entrant"
    """What one of those who compete is called, such as a deck."""
    shares_deals: bool = False
    """Unless seating is fixed, N players play each deal N times in a row, moving round the seats."""
    blank: Blank | None = None
    """Set in the guide of a variant that blanks exactly one card."""
    race: list[Track] = []
    """Where turns go round the seats. The first track says who leads."""
    notice: str | None = None
    """A sentence that every output carries, such as that the content is made up."""


def joined(guides: Sequence[GameMetadata]) -> GameMetadata:
    """One that covers several variants of a game. Where they differ, the first counts."""
    first = guides[0]

    def union(tables: Sequence[dict[str, Any]]) -> dict[str, Any]:
        return {key: value for table in (*tables, *reversed(tables)) for key, value in table.items()}

    reach = {"low": min(own.tension.low for own in guides), "high": max(own.tension.high for own in guides)}
    return first.model_copy(
        update={
            "tension": first.tension.model_copy(update=reach),
            "race": max((guide.race for guide in guides), key=lambda tracks: [track.high for track in tracks]),
            "notice": next(filter(None, (guide.notice for guide in guides)), None),
            "heroes": union([guide.heroes for guide in guides]),
            "laid_out": {column: union([guide.laid_out[column] for guide in guides]) for column in first.laid_out},
            "other_names": union([guide.other_names for guide in guides]),
        }
    )
