"""The game's own columns of a result."""

from typing import Any

import numpy as np
import pyarrow as pa

from lichsim.core.columns import joined_names, list_column
from lichsim.games.lich_king.codes import Cause, Kind
from lichsim.games.lich_king.content import Content

_COUNTED_ACTIONS = {
    "moves": Kind.MOVE,
    "flight_paths": Kind.FLIGHT_PATH,
    "fights": Kind.FIGHT,
    "quest_actions": Kind.QUEST,
    "rests": Kind.REST,
    "cards_played": Kind.PLAY_CARD,
}


def cause_column(cause: Cause) -> str:
    return f"despair_{cause.name.lower()}"


def columns_of(content: Content, rows: np.ndarray[Any, Any]) -> dict[str, pa.Array]:
    tally, regions = rows["tally"], len(content.regions)
    quest_turns = tally["quest_turns"][:, : regions + 1]
    columns = {
        "despair": pa.array(tally["despair"].astype(np.int16)),
        "despair_by_turn": list_column(tally["despair_by_turn"], rows["turns"]),
        **{cause_column(cause): pa.array(tally["despair_from"][:, cause].astype(np.int16)) for cause in Cause},
        "quests": joined_names(tally["quests"][:, :regions], list(content.quests)),
        "rewards": joined_names(tally["rewards"][:, :regions], list(content.rewards)),
        "quests_done": pa.array(np.count_nonzero(quest_turns, axis=1).astype(np.int16)),
        "quest_turns": list_column(quest_turns, np.full(len(rows), regions + 1), null=0),
        "defeats": pa.array(tally["defeats"]),
        **{name: pa.array(tally["actions"][:, kind]) for name, kind in _COUNTED_ACTIONS.items()},
    }
    for number, placed in enumerate(content.abilities):
        if name := placed.column:
            columns[name] = pa.array(tally["uses"][:, number])
    return columns
