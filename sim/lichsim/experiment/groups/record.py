"""A group's record: how often it played and won at each kind of table."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, model_validator

from lichsim.api.game import Game
from lichsim.api.scenarios import Scenario
from lichsim.content.validation import Listed, Model, Whole, validate

MOST_PLAYS = 1_000_000


class Table(NamedTuple):
    """Who sat down. `heroes` may name only some of the lineup, or none, and any others then fill the open seats."""

    players: int
    heroes: tuple[str, ...] = ()


class Plays(Model):
    """The plays at one table and one difficulty."""

    difficulty: str
    players: Whole
    heroes: Annotated[list[str], Listed] = []
    played: Annotated[Whole, Field(ge=1, le=MOST_PLAYS)]
    won: Annotated[Whole, Field(ge=0)]

    @model_validator(mode="after")
    def _no_more_won_than_played(self) -> Self:
        if self.won > self.played:
            raise ValueError(f"{self.won:,} plays are won, but only {self.played:,} are played. Correct one of them.")
        return self

    @property
    def table(self) -> Table:
        return Table(self.players, tuple(sorted(self.heroes)))


def merged(plays: Iterable[Plays]) -> list[Plays]:
    """Return one entry for each table and difficulty, in an order that does not depend on that of the plays."""
    played, won = Counter[tuple[str, Table]](), Counter[tuple[str, Table]]()
    for entry in plays:
        played[entry.difficulty, entry.table] += entry.played
        won[entry.difficulty, entry.table] += entry.won
    return [
        validate(
            Plays,
            {"difficulty": difficulty, **table._asdict(), "played": count, "won": won[difficulty, table]},
        )
        for (difficulty, table), count in sorted(played.items())
    ]


def scenarios_at(game: Game, content: Any, table: Table, difficulty: str) -> list[Scenario]:
    """Return every scenario that a table can stand for. Raises InputError if the game cannot seat it."""
    options = {"players": table.players, game.info.axes[0]: difficulty} | (
        {"heroes": [list(table.heroes)]} if table.heroes else {}
    )
    return game.scenarios(content, validate(game.options_model, options))


@dataclasses.dataclass(frozen=True)
class Record:
    """All that a fit rests on."""

    game: Game
    content: Any
    """The components that the group played with."""
    plays: Sequence[Plays]
    seed: int = 0
    """The seed of the simulated games with which the plays are compared."""

    @property
    def difficulties(self) -> list[str]:
        """Every difficulty of the game, from the easiest to the hardest."""
        return self.game.metadata(self.content).difficulties

    def on(self, difficulty: str) -> list[Plays]:
        """Return the plays at one difficulty."""
        return [entry for entry in self.plays if entry.difficulty == difficulty]


def totals(plays: Sequence[Plays]) -> tuple[int, int]:
    """Return how many of some plays were won, and how many they are."""
    return sum(entry.won for entry in plays), sum(entry.played for entry in plays)
