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


class Tally:
    """Collects a group's plays. `usual` and `difficulty` stand in for whatever a play does not say."""

    def __init__(self, game: Game, content: Any, usual: Table, difficulty: str) -> None:
        self.game, self.content, self.usual, self.difficulty = game, content, usual, difficulty
        self.metadata = game.metadata(content)
        self.plays: list[Plays] = []
        self.left_out = Counter[str]()
        self.lacking = Counter[str]()
        """How many counted plays did not give their `difficulty`, their `players` or any of their `heroes`."""
        self._unknown_names: dict[str, None] = {}
        self._seen: set[str] = set()
        self._heroes_named = functools.cache(lambda text: list(heroes_named(text, self.metadata)))
        self._is_seated = functools.cache(self._can_seat)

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
                self._add(level, self.usual, played, won, ["players", "heroes"])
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
        if not self.plays:
            raise InputError(f"no play in {files} can be counted. {self._left_out_in_words()} You can {instead}")

    def _add_entry(self, entry: Entry) -> str:
        """Count a play, or return why it does not count."""
        if not entry.is_this_game:
            return "of another game"
        if entry.identity in self._seen:
            return "already in an earlier file"
        if entry.left_out or entry.won is None:
            return entry.left_out or "with no result"
        mentions = (difficulties_mentioned(remark, self.metadata) for remark in entry.remarks)
        levels = difficulties_in_field(entry.difficulty, self.metadata) if entry.difficulty else set()
        levels = levels or next(filter(None, mentions), set())
        if len(levels) > 1:
            return f"whose difficulty could be {' or '.join(sorted(levels))}"
        level = next(iter(levels), None)
        if level and level not in self.metadata.difficulties:
            return f"at a difficulty that the game lacks ({shown(level)})"
        named = [pair for role in entry.roles for pair in self._heroes_named(role)]
        table = self._table_of(entry.players, named)
        if table is None:
            return "with more players or heroes than the game seats"
        self._unknown_names |= {name: None for name, key in named if key is None}
        lacks = {"players": not (entry.players or named), "heroes": not any(key for _, key in named)}
        self._add(level, table, entry.times, entry.times * entry.won, [key for key in lacks if lacks[key]])
        return ""

    def _table_of(self, players: int | None, named: Sequence[tuple[str, str | None]]) -> Table | None:
        """Return the table of a play, or None if the game cannot seat it."""
        heroes, seats = tuple(sorted({key for _, key in named if key})), len(named)
        # Someone who plays two hands counts as two players, unless the game has a solo mode for that many heroes.
        counts = [players, seats] if players != 1 or seats != 2 else [seats]
        for count in (count for count in counts if count and (count >= seats or count == 1)):
            if not heroes and self._is_seated(Table(count, self.usual.heroes)):
                return Table(count, self.usual.heroes)
            if self._is_seated(Table(count, heroes)):
                return Table(count, heroes)
        # People often log only themselves.
        if max(players or 0, seats) <= 1:
            return Table(self.usual.players, heroes or self.usual.heroes)
        return None

    def _can_seat(self, table: Table) -> bool:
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

    def account(self, chosen: Collection[str]) -> Iterator[str]:
        """Yield the sentences that say what was left out and what was assumed. The user set the `chosen` keys."""
        if self.left_out:
            yield self._left_out_in_words()
        names = listed([self.metadata.heroes[key].name for key in self.usual.heroes])
        assumed = {
            "difficulty": ("no difficulty", f"on {self.difficulty}"),
            "players": ("no number of players", f"with {counted(self.usual.players, 'player')}"),
            "heroes": ("no heroes", f"with {names or 'any heroes'}"),
        }
        for key, (lack, value) in assumed.items():
            if count := self.lacking[key]:
                hint = "" if key in chosen else f" To change that, give {setting(key)}."
                yield f"{counted(count, 'play')} gave {lack}, and counted as played {value}.{hint}"
        if self._unknown_names:
            unknown = some_of(list(map(shown, self._unknown_names)), _MOST_NAMED)
            yield f"These are no heroes of the game, so their seats were taken to hold any hero: {unknown}."


def _other_games(entries: Sequence[Entry]) -> str:
    """Return a sentence that names the other games of ours that a log holds, or nothing if there are none."""
    ids = {entry.bgg_id for entry in entries if entry.bgg_id}
    others = [setting("game", game.info.name) for game in usable_games() if game.info.bgg_id in ids]
    return f" For the plays that it does have, give {' or '.join(others)}." if others else ""
