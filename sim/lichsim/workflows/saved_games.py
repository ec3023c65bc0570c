"""Reads and writes saved games. A saved game holds the settings, the whole content, the seed and the moves by name."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from lichsim.api.diagnostics import Severity
from lichsim.api.game import Game
from lichsim.api.positions import under
from lichsim.api.registry import find_game
from lichsim.api.scenarios import Scenario
from lichsim.content.names import fold, match_each
from lichsim.content.numerals import whole_number
from lichsim.content.validation import Model, Whole, Word, validate
from lichsim.content.writing import toml_line, toml_value
from lichsim.errors import InputError
from lichsim.experiment.content_files import as_data, comment, content_tables

FORMAT = 1
_MARK = "saved_game"


class Move(NamedTuple):
    """One move of a saved game."""

    by_person: bool
    words: str


class _File(Model):
    """The keys of a saved game. Every later release must read these."""

    saved_game: Whole
    game: str
    rules_version: Whole
    seed: Annotated[Whole, Field(ge=0, lt=1 << 63)]
    options: dict[str, Any] = {}
    lineup: list[str]
    people: list[str]
    policies: Annotated[list[str], Field(min_length=1)]
    mistakes: Annotated[float, Field(ge=0, le=1)] = 0
    moves: list[tuple[Annotated[str, Word("person", "bot")], str]] = []
    content: dict[str, Any]


@dataclass
class SavedGame:
    """All that is needed to play a game again as far as it has gone."""

    game: Game
    content: Any
    options: Any
    scenario: Scenario
    seed: int
    people: list[int]
    """The seats that people play."""
    policies: list[str]
    """The name of the team's policy, or of each entrant's."""
    mistakes: float = 0.0
    moves: list[Move] = field(default_factory=list)
    rules_version: int | None = None
    """The version of the rules under which the moves were made, if they were read from a file."""

    @functools.cached_property
    def _content_lines(self) -> list[str]:
        # The whole content is stored, so that a later correction to the box does not change this game.
        return content_tables(self.game, as_data(self.content)) or ["", "[content]"]

    def text(self) -> str:
        """Return the text of the file."""
        info, lineup = self.game.info, self.scenario.lineup
        keys = {
            _MARK: FORMAT,
            "game": info.name,
            "rules_version": info.rules_version,
            "seed": self.seed,
            "options": self.options.model_dump(mode="json", exclude_none=True),
            "lineup": list(lineup),
            "people": [lineup[seat] for seat in self.people],
            "policies": self.policies,
            "mistakes": self.mistakes,
        }
        heading = comment(f"A game of {info.title}. `lichsim play FILE` goes on with it.")
        moves = ["moves = [", *map(_move_line, self.moves), "]"]
        return "\n".join([heading, *(toml_line(*pair) for pair in keys.items()), *moves, *self._content_lines, ""])


@functools.lru_cache(maxsize=1 << 14)
def _move_line(move: Move) -> str:
    return f"    {toml_value(['person' if move.by_person else 'bot', move.words])},"


def is_saved_game(table: Mapping[str, Any]) -> bool:
    """Return whether the values of a TOML file are meant as a saved game."""
    return fold(_MARK) in map(fold, table)


def saved_game_in(table: Mapping[str, Any], path: Path) -> SavedGame:
    """Return the saved game in the values of the file at `path`. Raises InputError if the file is wrong."""
    with under(str(path)):
        if whole_number(table.get(_MARK, FORMAT), _MARK) > FORMAT:
            raise InputError(
                f"it is a saved game of format {table[_MARK]!r}, from a later lichsim. Upgrade to open it."
            )
        written = validate(_File, table)
        game = find_game(written.game)
        with under("content"):
            content = validate(game.content_model, written.content)
            # The compiled rules check no bounds, so they must never get content that the game would refuse.
            for error in game.diagnostics(content, Severity.ERROR):
                raise InputError(str(error))
        with under("options"):
            options = validate(game.options_model, written.options)
            fitting = [own for own in game.scenarios(content, options) if list(own.lineup) == written.lineup]
        if not fitting:
            raise InputError("lineup: the options do not give this one. Undo any change to either.")
        if len(written.policies) != (wanted := len(written.lineup) if game.info.competitive else 1):
            raise InputError(f"policies: this game takes {wanted}, not {len(written.policies)}.")
        people = [written.lineup.index(name) for name in match_each(written.people, written.lineup, "seat")]
    moves = [Move(who == "person", words) for who, words in written.moves]
    settings = (written.seed, people, written.policies, written.mistakes)
    return SavedGame(game, content, options, fitting[0], *settings, moves, written.rules_version)
