"""Turns logs and typed records into a group's plays, and keeps an account of what was left out or assumed."""

import functools
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from lichsim.api.game import Game
from lichsim.api.registry import usable_games
from lichsim.content.names import match
from lichsim.content.numerals import shown, whole_number
from lichsim.content.validation import validate
from lichsim.errors import InputError
from lichsim.experiment.groups.record import Plays, Table, scenarios_at
from lichsim.text import counted, listed, setting, some_of
from lichsim.workflows.play_logs.entries import Entry
from lichsim.workflows.play_logs.formats import entries_in
from lichsim.workflows.play_logs.free_text import difficulties_in_field, difficulties_mentioned, heroes_named

_TYPED_RECORD = re.compile(r"(?:(?P<level>[^=:]+)[=:])?\s*(?P<won>\d+)\s*(?:/|(?:out )?of)\s*(?P<played>\d+)", re.I)
_MOST_NAMED = 6


class PlayCollector:
    """Collects a group's plays. `default_table` and `difficulty` stand in for whatever a play does not say."""

    def __init__(self, game: Game, content: Any, default_table: Table, difficulty: str) -> None:
        self.game, self.content, self.default_table, self.difficulty = game, content, default_table, difficulty
        self.metadata = game.metadata(content)
        self.plays: list[Plays] = []
        self.left_out = Counter[str]()
        self.lacking = Counter[str]()
        """How many counted plays did not give their `difficulty`, their `players` or any of their `heroes`."""
        self._unknown_names: dict[str, None] = {}
        self._unknown_boards: dict[str, None] = {}
        self._from_comments = 0
        self._lacks_winners = False
        self._seen: set[str] = set()
        self._heroes_named = functools.cache(lambda text: list(heroes_named(text, self.metadata)))
        self._can_seat = functools.cache(self._has_scenarios)

    def add_typed(self, text: str) -> None:
        """Add a record such as "normal=4/9". Raises InputError if it is not one."""
        typed = _TYPED_RECORD.fullmatch(text.strip())
        if not typed:
            raise InputError(f"record: {shown(text)} is not a record. Write the wins and the plays, as in normal=4/9.")
        won, played = (whole_number(typed[name], "record") for name in ("won", "played"))
        names = {key: self.metadata.other_names.get(key, []) for key in self.metadata.difficulties}
        level = match(typed["level"].strip(), names, "difficulty") if typed["level"] else None
        if won > played:
            raise InputError(
                f"record: {shown(text)} has more wins than plays. Write the wins first, and then the plays."
            )
        if played:
            try:
                self._add(level, self.default_table, played, won, ["players", "heroes"])
            except InputError as error:
                raise InputError(f"record: {error}") from None

    def add_logs(self, paths: Sequence[Path]) -> None:
        """Add the plays in some logs. Raises InputError if they hold none that counts, or if none is marked as won."""
        entries, files = list[Entry](), listed(list(map(str, paths)))
        for path in paths:
            found = entries_in(path, self.game.info)
            entries += found
            for entry in found:
                if reason := self._add_entry(entry):
                    self.left_out[reason] += entry.times
            self._seen |= {entry.identity for entry in found if entry.identity}
        if not any(entry.is_this_game for entry in entries):
            raise InputError(f"there is no play of {self.game.info.title} in {files}.{_other_games(entries)}")
        instead = f"type your record instead, as in {setting('record', f'{self.difficulty}=0/5')}."
        if not any(entry.won for entry in entries):
            raise InputError(
                f"no play in {files} is marked as won. A log whose winners are never marked looks just like a run of "
                f"losses, so nothing can be fitted. Mark the wins or, if you did lose every game, {instead}"
            )
        self._lacks_winners = not any(entry.won for entry in entries if entry.is_this_game)
        if not self.plays:
            raise InputError(f"no play in {files} can be counted. {self._left_out_in_words()} You can {instead}")

    def _add_entry(self, entry: Entry) -> str:
        """Count a play, or return why it does not count."""
        if not entry.is_this_game:
            return "of another game"
        if entry.identity in self._seen:
            return "already in an earlier file"
        if entry.left_out or entry.won is None:
            return entry.left_out or "with no clear result"
        levels, is_from_comment = self._difficulties_of(entry)
        if len(levels) > 1:
            return f"whose difficulty could be {' or '.join(sorted(levels))}"
        level = next(iter(levels), None)
        if level and level not in self.metadata.difficulties:
            return f"at a difficulty that the game lacks ({shown(level)})"
        named = [pair for role in entry.roles for pair in self._heroes_named(role)]
        named = named or [(name, key) for text in entry.other_texts for name, key in self._heroes_named(text) if key]
        heroes = tuple(sorted({key for _, key in named if key}))
        # Where the players are listed, a name that is no hero's may be a pawn's colour, and is no further seat.
        players = self._players_at(entry.players, len(heroes) if entry.players else len(named))
        tables = [
            Table(players or self.default_table.players, own) for own in (heroes or self.default_table.heroes, heroes)
        ]
        table = next(filter(self._can_seat, tables), None)
        if table is None:
            return "with more players or heroes than the game seats"
        self._unknown_names |= {name: None for name, key in named if key is None}
        if entry.board and level is None:
            self._unknown_boards[entry.board] = None
        self._from_comments += entry.times * is_from_comment
        lacks = ["players"] * (players is None) + ["heroes"] * (not heroes)
        self._add(level, table, entry.times, entry.times * entry.won, lacks)
        return ""

    def _difficulties_of(self, entry: Entry) -> tuple[set[str], bool]:
        """Return what a play says of its difficulty, and whether that was found in its comment."""
        if entry.difficulty:
            return difficulties_in_field(entry.difficulty, self.metadata), False
        # A board that is not understood may be no difficulty at all, unlike a field that is meant for one.
        levels = difficulties_in_field(entry.board, self.metadata)
        if levels != {entry.board} or entry.board in self.metadata.difficulties:
            return levels, False
        levels = difficulties_mentioned(entry.comment, self.metadata)
        return levels, bool(levels)

    def _players_at(self, listed_players: int | None, roles: int) -> int | None:
        """Return a play's number of players, given those that it lists and its number of roles, or None if unknown."""
        if listed_players == 1 and self._solo_heroes and roles in (0, self._solo_heroes):
            return 1
        # Someone who plays two hands counts as two. A lone name with one role is someone who logs only themselves.
        seats = max(listed_players or 0, roles)
        return seats if seats > 1 else None

    @functools.cached_property
    def _solo_heroes(self) -> int:
        """The number of heroes in the game's solo mode, or 0 if it has none."""
        if not self._can_seat(Table(1)):
            return 0
        return len(scenarios_at(self.game, self.content, Table(1), self.difficulty)[0].lineup)

    def _has_scenarios(self, table: Table) -> bool:
        try:
            return bool(scenarios_at(self.game, self.content, table, self.difficulty))
        except InputError:
            return False

    def _add(self, level: str | None, table: Table, played: int, won: int, lacks: list[str]) -> None:
        values = {"difficulty": level or self.difficulty, **table._asdict(), "played": played, "won": won}
        self.plays.append(validate(Plays, values))
        self.lacking.update(dict.fromkeys(lacks + ["difficulty"] * (level is None), played))

    def _left_out_in_words(self) -> str:
        reasons = [f"{counted(count, 'play')} {reason}" for reason, count in self.left_out.most_common()]
        more = sum(count for _, count in self.left_out.most_common()[2 * _MOST_NAMED :])
        return f"Left out: {'; '.join(reasons[: 2 * _MOST_NAMED] + [f'{more:,} more'] * bool(more))}."

    def explanations(self, chosen: Collection[str]) -> Iterator[str]:
        """Yield the sentences that say what was left out and what was assumed. The user set the `chosen` keys."""
        if self.left_out:
            yield self._left_out_in_words()
        if self._lacks_winners:
            yield "Only plays of other games are marked as won. If you never mark a team's wins, this fit is wrong."
        names = listed([self.metadata.heroes[key].name for key in self.default_table.heroes])
        assumed = {
            "difficulty": ("difficulty", self.difficulty),
            "players": ("number of players", str(self.default_table.players)),
            "heroes": ("heroes", names or "any"),
        }
        for key, (lack, value) in assumed.items():
            if count := self.lacking[key]:
                plays = counted(count, "play")
                if key in chosen:
                    yield f"Your {setting(key)} was used for {plays}: {value}."
                else:
                    yield f"Assumed for {plays} with no {lack} given: {value}. To change that, give {setting(key)}."
        if self._from_comments:
            yield f"For {counted(self._from_comments, 'play')}, the difficulty was read from the comment."
        if self._unknown_boards:
            boards = some_of(list(map(shown, self._unknown_boards)), _MOST_NAMED)
            yield f"These texts name no known difficulty: {boards}."
        if self._unknown_names:
            unknown = some_of(list(map(shown, self._unknown_names)), _MOST_NAMED)
            yield f"These names were not recognised, and stand for any hero: {unknown}."


def _other_games(entries: Sequence[Entry]) -> str:
    """Return a sentence that names the other games of ours that a log holds, or nothing if there are none."""
    ids = {entry.bgg_id for entry in entries if entry.bgg_id}
    others = [setting("game", game.info.name) for game in usable_games() if game.info.bgg_id in ids]
    return f" For the plays that it does have, give {' or '.join(others)}." if others else ""
