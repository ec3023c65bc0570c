"""What the analysis knows of a game. This is stored with the results, so that a folder explains itself."""

from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel


class Piece(BaseModel):
    """A component that reports can name, such as a hero, a quest or a reward."""

    name: str
    """The name that reports print."""
    assumed: bool = False
    """True means that some of what the component does has no source."""


class Tension(BaseModel):
    """The number that shows, turn by turn, how near defeat is. Reports draw it to show how close the games are."""

    column: str
    """The column that holds a list for each game, with one value for each turn."""
    name: str
    """What reports call the number."""
    low: int
    """The lowest value that the column can hold."""
    high: int
    """The highest value that the column can hold."""
    toward_defeat: Literal[1, -1]
    """The direction of defeat: 1 if higher values are worse, and -1 if lower ones are."""
    narrow: int
    """A win that ends here, or nearer to defeat, is narrow."""
    behind: int
    """A win that was here, or nearer to defeat, at its middle turn is a comeback."""
    rival_column: str | None = None
    """In a competitive game `column` follows the entrant listed first, and this the best placed of its opponents."""

    @classmethod
    def of_lead(cls, most: int, narrow: int) -> Self:
        """Return the tension of a competitive game whose column `lead_by_turn` holds the first entrant's lead.

        Args:
            most: The largest lead that either side can have.
            narrow: The largest final lead that still counts as a narrow win.
        """
        return cls(column="lead_by_turn", name="lead", low=-most, high=most, toward_defeat=-1, narrow=narrow, behind=-1)


class Track(BaseModel):
    """How far an entrant has come in a race. For each turn, its column holds the value of whoever took that turn."""

    column: str
    name: str
    high: int


class Blank(BaseModel):
    """A card whose every copy does nothing, so that the fall in the win rate shows what it is worth."""

    entrant: str
    card: str
    """The card's key in the content."""
    name: str
    copies: int


class OpenedCard(BaseModel):
    """A card, in a run whose decks were built from packs."""

    name: str
    type: str
    rarity: str
    entrants: list[str]
    """The decks that play it."""


class CountedAbility(BaseModel):
    """An ability whose uses are counted, so that a verdict on it can be withheld if the bot never used it."""

    name: str
    column: str
    path: list[str]
    """The keys that lead to the ability in the content."""
    hero: str | None = None
    """The hero who must be in the lineup for the ability to be used."""
    is_chosen: bool = False
    """True means that a player decides, turn by turn, whether to use it."""


class DifficultyCards(BaseModel):
    """The cards whose number sets the difficulty."""

    words: list[str]
    """How the words that people write for them begin, in lower case, such as "epi" for epidemics."""
    counts: dict[str, int]
    """Their number at each difficulty."""


class UpgradeTrial(BaseModel):
    """An upgrade that the team takes once, after some month, or else never."""

    upgrade: str
    name: str
    after: str | None


class CampaignRecord(BaseModel):
    """The columns that hold how many games a campaign took, and how many of those were won."""

    played: str
    won: str
    months: list[str] = []
    """The names of its stages. With any, the columns `month_by_game`, from 1, and `won_by_game` tell its story."""
    story: list[str] = []
    """What else the story follows. Each has a column whose name ends in `_by_game`."""
    left_out: str = ""
    """A sentence on what the real campaign has and this one lacks."""
    trial: UpgradeTrial | None = None
    """The upgrade on trial, in the metadata of a variant that has one."""


class GameMetadata(BaseModel):
    """Tells the analysis what a game's columns mean. Only `tension` is required; other fields add to the report."""

    title: str = ""
    """The game's title, which lichsim fills in from `GameInfo`."""
    tension: Tension
    """The number that shows how near defeat is."""
    heroes: dict[str, Piece] = {}
    """The heroes that lineups are made of, by key. Leave it empty if a lineup only names the seats."""
    laid_out: dict[str, dict[str, Piece]] = {}
    """Maps each column that lists what set-up drew at random to all the components that it can hold."""
    causes: dict[str, str] = {}
    """Maps each of the columns that add up to the final tension to what reports call it."""
    cause_phrases: dict[str, str] = {}
    """Maps the name of a cause to the words that follow "from" in a sentence, where the name would not do."""
    other_names: dict[str, list[str]] = {}
    """Maps the key of a hero or a difficulty to the other names that users may type for it."""
    difficulties: list[str] = []
    """Every difficulty of the content, from the easiest to the hardest."""
    abilities: list[CountedAbility] = []
    """The abilities whose uses have a column."""
    difficulty_cards: DifficultyCards | None = None
    """The cards whose number people give in place of a difficulty's name, as in "5 epidemics"."""
    campaign: CampaignRecord | None = None
    """The columns that count a campaign's games, if one row is a campaign."""
    ending_column: str | None = None
    """The column that names how each game ended, if there are several ways to lose."""
    progress_column: str | None = None
    """A column whose value is higher the nearer a lost game came to being won."""
    entrant: str = "entrant"
    """What one of those who compete is called, such as a deck."""
    shares_deals: bool = False
    """True means that, unless seating is fixed, N players play each deal N times in a row, moving round the seats."""
    blank: Blank | None = None
    """The blanked card, in the metadata of a variant that blanks exactly one."""
    opened: dict[str, OpenedCard] = {}
    """If the run built its decks from packs, each card that one of them plays. This is not yet public."""
    race: list[Track] = []
    """The tracks of a race in which turns go round the seats. The first track says who leads."""
    of_the_whole_game: list[str] = []
    """A competitive game's own columns of numbers that do not speak of the entrant listed first alone."""
    notice: str | None = None
    """A sentence that every output carries, such as that the content is made up."""


def joined(variants: Sequence[GameMetadata]) -> GameMetadata:
    """Return metadata that covers several variants of a game. Where they differ, the first one counts."""
    first = variants[0]

    def union(tables: Sequence[dict[str, Any]]) -> dict[str, Any]:
        # The first pass sets the order of the keys, and the second lets the earliest table's value win.
        return {key: value for table in (*tables, *reversed(tables)) for key, value in table.items()}

    tensions = [variant.tension for variant in variants]
    reach = {"low": min(tension.low for tension in tensions), "high": max(tension.high for tension in tensions)}
    return first.model_copy(
        update={
            "tension": first.tension.model_copy(update=reach),
            "race": max((variant.race for variant in variants), key=lambda tracks: [track.high for track in tracks]),
            "notice": next(filter(None, (variant.notice for variant in variants)), None),
            "heroes": union([variant.heroes for variant in variants]),
            "laid_out": {name: union([variant.laid_out[name] for variant in variants]) for name in first.laid_out},
            "other_names": union([variant.other_names for variant in variants]),
        }
    )
