"""Reads the exports of BG Stats and of BoardGameGeek, and tells them from a sheet."""

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple
from xml.etree import ElementTree

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from lichsim.api.game import GameInfo
from lichsim.content.names import fold
from lichsim.content.reading import read_text
from lichsim.content.validation import validate
from lichsim.errors import InputError
from lichsim.workflows.play_logs.entries import Entry
from lichsim.workflows.play_logs.free_text import names_the_game
from lichsim.workflows.play_logs.sheets import entries_in_sheet

logger = logging.getLogger("lichsim")
MAX_LOG_BYTES = 64 << 20
MOST_REPEATS = 1000
_BGG_PAGE = 100
"""BoardGameGeek gives this many plays at a time."""
_NO_PLAYERS = "with no players, and so no result"
_THE_GAME_ITSELF = {"game", "thegame", "board", "theboard", "scourge", "thescourge", "diseases", "thediseases"}
"""Some people log a loss by adding a player of such a name, or of the game's own, who wins."""


def _first_reason(reasons: Mapping[str, object]) -> str:
    return next((reason for reason, applies in reasons.items() if applies), "")


class _Player(NamedTuple):
    name: str
    role: str
    won: bool


def _seated(players: Sequence[_Player], info: GameInfo) -> tuple[bool | None, int | None, list[str]]:
    """Return the team's result, the number of its players, and their roles. The result is None if it is unclear."""

    def is_the_game(text: str) -> bool:
        return fold(text) in _THE_GAME_ITSELF or (
            len(fold(text)) > 7 and fold(text).removeprefix("the") in fold(info.title)
        )

    team = [player for player in players if not (is_the_game(player.name) or is_the_game(player.role))]
    if not team:
        return None, None, []
    # A winner with no role, beside losers who all have one, may be the log's owner, or the game under another name.
    if all(bool(player.role) != player.won for player in team) and len({player.won for player in team}) > 1:
        return None, len(team), []
    return any(player.won for player in team), len(team), [player.role for player in team if player.role]


class _Exported(BaseModel):
    """The base of what an export holds. Its many other keys are of no use here."""

    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)


class _Named(_Exported):
    id: int
    name: str | None = None
    bgg_id: int | None = None


class _Score(_Exported):
    player_ref_id: int | None = None
    role: str | None = None
    winner: bool | None = None


class _Play(_Exported):
    game_ref_id: int
    uuid: str | None = None
    ignored: bool | None = None
    board: str | None = None
    comments: str | None = None
    expansion_plays: list[object] | None = None
    player_scores: list[_Score] | None = None


class _BgStats(_Exported):
    games: list[_Named]
    players: list[_Named] = []
    plays: list[_Play]


def _entries_in_bg_stats(text: str, info: GameInfo) -> Iterator[Entry]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON: {error}. Export it again.") from None
    if not isinstance(data, dict) or not {"games", "plays"} <= data.keys():
        raise InputError("it is not an export of BG Stats, which has lists of games and plays.")
    export = validate(_BgStats, data)
    games, names = {game.id: game for game in export.games}, {own.id: own.name or "" for own in export.players}
    for play in export.plays:
        game = games.get(play.game_ref_id) or _Named(id=play.game_ref_id)
        scores = play.player_scores or []
        players = [_Player(names.get(own.player_ref_id or 0, ""), own.role or "", bool(own.winner)) for own in scores]
        won, count, roles = _seated(players, info)
        yield Entry(
            # A game that was typed in by hand has no id.
            game.bgg_id == info.bgg_id if game.bgg_id else names_the_game(game.name or "", info),
            won,
            game.bgg_id,
            count,
            roles,
            board=play.board or "",
            comment=play.comments or "",
            left_out=_first_reason(
                {"marked as ignored": play.ignored, "with an expansion": play.expansion_plays, _NO_PLAYERS: not count}
            ),
            identity=play.uuid or "",
        )


class _BggPlay(BaseModel):
    id: str = ""
    objectid: int
    quantity: Annotated[int, Field(ge=0, le=MOST_REPEATS)] = 1
    incomplete: bool = False
    nowinstats: bool = False


def _entries_in_bgg(text: str, info: GameInfo, path: Path) -> Iterator[Entry]:
    if "<!DOCTYPE" in text[:2000].upper():
        raise InputError("it is a web page, or other XML than BoardGameGeek's plays. Save the XML itself.")
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise InputError(f"it is not valid XML: {error}. Save each page of plays as a file of its own.") from None
    if root.tag != "plays":
        raise InputError("it is not BoardGameGeek's XML of plays, which starts with <plays>.")
    for play in root.iter("play"):
        item = play.find("item")
        attributes = {
            key: value for key, value in (play.attrib | (item.attrib if item is not None else {})).items() if value
        }
        try:
            facts = validate(_BggPlay, attributes)
        except InputError as error:
            raise InputError(f"the play {play.get('id', 'with no id')}: {error}") from None
        listed = [
            _Player(own.get("name", ""), own.get("color", ""), own.get("win") == "1") for own in play.iter("player")
        ]
        won, count, roles = _seated(listed, info)
        marks = {"marked as incomplete": facts.incomplete, "marked as not for win statistics": facts.nowinstats}
        yield Entry(
            facts.objectid == info.bgg_id,
            won,
            facts.objectid,
            count,
            roles,
            comment=play.findtext("comments") or "",
            times=max(1, facts.quantity),
            left_out=_first_reason(marks | {_NO_PLAYERS: not count}),
            identity=facts.id,
        )
    if (total := root.get("total", "")).isdecimal() and len(total) < 10 and int(total) > len(root) >= _BGG_PAGE:
        logger.warning("%s is one page of %s plays. To count them all, give every page's file.", path, total)


def entries_in(path: Path, info: GameInfo) -> list[Entry]:
    """Return every play in a log, of whatever game. Raises InputError, naming the file, if it cannot be read."""
    text = read_text(path, MAX_LOG_BYTES).strip()
    if not text:
        raise InputError(f"{path} is empty. Give a log that has plays in it.")
    if not text.startswith(("{", "<")) and path.suffix.lower() != ".json":
        return list(entries_in_sheet(path, info))
    try:
        return list(_entries_in_bgg(text, info, path) if text[0] == "<" else _entries_in_bg_stats(text, info))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
