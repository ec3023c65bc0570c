"""The game's own columns of a result, and what the analysis is told about them."""

from typing import Any

import numpy as np
import pyarrow as pa

from lichsim.api.columns import list_column, named
from lichsim.api.metadata import GameMetadata, Piece, Tension, Track
from lichsim.games.wow_adventure.content import stand_ins
from lichsim.games.wow_adventure.content.phrases import LEVEL_WORDS
from lichsim.games.wow_adventure.content.schema import Content
from lichsim.games.wow_adventure.engine.codes import LEVELS, MAX_PLAYERS


def _won_from_behind(rows: np.ndarray[Any, Any], players: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """Return, for each game, whether its winner had less valor than a rival when half of the rounds were over."""
    tally, seats = rows["tally"], np.arange(MAX_PLAYERS)
    first_turn = np.maximum(rows["turns"] // players // 2 - 1, 0) * players
    valor = np.take_along_axis(tally["valor_by_turn"], first_turn[:, None] + seats % players[:, None], axis=1)
    winner_seat = (tally["order"][:, :MAX_PLAYERS] == tally["winner"][:, None]).argmax(axis=1)
    return np.asarray((tally["winner"] >= 0) & (valor[np.arange(len(rows)), winner_seat] < valor.max(axis=1)))


def columns(content: Content, rows: np.ndarray[Any, Any]) -> dict[str, pa.Array]:
    """Return the game's own columns for some finished games. docs/wow-adventure.md says what each holds."""
    tally = rows["tally"]
    players = tally["order"].max(axis=1).astype(np.int64) + 1
    return {
        "content": named(np.zeros(len(rows), np.int8), ["stand-in" if stand_ins.notice(content) else "yours"]),
        "level": named(tally["level"], list(LEVEL_WORDS)),
        **{name: pa.array(tally[name].astype(np.int16)) for name in ("valor", "defeats", "duels")},
        "rounds": pa.array((-(-rows["turns"] // players)).astype(np.int16)),
        "won_from_behind": pa.array(_won_from_behind(rows, players)),
        **{
            name: list_column(tally[name], rows["turns"]) for name in ("lead_by_turn", "valor_by_turn", "level_by_turn")
        },
    }


def metadata(content: Content) -> GameMetadata:
    """Return what the analysis needs to know about the columns and the characters."""
    goal = content.numbers.valor_to_win
    return GameMetadata(
        # A typical quest gives 2 valor, so a lead of that size counts as narrow.
        tension=Tension(
            column="lead_by_turn", name="lead", low=-goal, high=goal, toward_defeat=-1, narrow=2, behind=-2
        ),
        heroes={key: Piece(name=character.name) for key, character in content.characters.items()},
        entrant="character",
        of_the_whole_game=["rounds", "won_from_behind", "duels"],
        race=[
            Track(column="valor_by_turn", name="valor", high=goal),
            Track(column="level_by_turn", name="level", high=LEVELS),
        ],
    )
