"""What the report shows that only the game itself can supply: its components in words, and games turn by turn."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from lichsim.api.picture import Picture


@dataclass(frozen=True)
class Turn:
    """One turn of a game: the board as it began, and what happened."""

    title: str
    lines: list[str]
    picture: Picture | None = None


def turns_in(story: Iterable[str], pictures: Mapping[int, Picture], end: Turn) -> list[Turn]:
    """Cut a game's story into its set-up, its turns and its `end`. `pictures` has the boards, by turn from 1."""
    turns = [Turn("Set-up", [], pictures.get(1))]
    for line in story:
        if re.match(r"Turn \d", line):
            turns.append(Turn(line, [], pictures.get(len(turns))))
        else:
            turns[-1].lines.append(line)
    return [*turns, end]


@dataclass(frozen=True)
class SampleGame:
    """A stored game to step through."""

    title: str
    cell: str
    index: int
    turns: list[Turn]


@dataclass(frozen=True)
class Exhibits:
    """The parts of a report that do not come from the rows."""

    components: Mapping[str, str] = field(default_factory=dict)
    """Each component that was played, in words, by its dotted path."""
    hero_table: str = ""
    changes: Mapping[str, str] = field(default_factory=dict)
    """For each variant that differs from the box, a content file that gives it."""
    games: list[SampleGame] = field(default_factory=list)
    lacking: list[str] = field(default_factory=list)
    """Sentences that say what could not be shown, and why."""
