"""Defines the game's own result columns, and tells the analysis what they mean."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from lichsim.api.columns import joined_names, list_column
from lichsim.api.metadata import CountedAbility, DifficultyCards, GameMetadata, Piece, Tension
from lichsim.content.provenance import standings
from lichsim.games.lich_king.content.schema import Bearer, Content
from lichsim.games.lich_king.content.words import TAKEN
from lichsim.games.lich_king.engine.codes import Cause, Kind, Source

_COUNTED_ACTIONS = {
    "moves": Kind.MOVE,
    "flight_paths": Kind.FLIGHT_PATH,
    "fights": Kind.FIGHT,
    "quest_actions": Kind.QUEST,
    "rests": Kind.REST,
    "cards_played": Kind.PLAY_CARD,
}
"""The kind of action that each of these columns counts."""
_CAUSE_PHRASES = {
    "overrun": "overruns",
    "no abomination": "running out of abominations",
    "no ghoul": "running out of ghouls",
    "hero defeat": "defeated heroes",
    "empty deck": "an empty hero deck",
    "effect": "abilities and quests",
}


def _cause_column(cause: Cause) -> str:
    return f"despair_{cause.name.lower()}"


def columns(content: Content, rows: np.ndarray[Any, Any]) -> dict[str, pa.Array]:
    """Return the game's own columns for some finished games, including a count of uses for each ability."""
    tally, regions = rows["tally"], len(content.regions)
    quest_turns = tally["quest_turns"][:, : regions + 1]
    by_name = {
        "despair": pa.array(tally["despair"].astype(np.int16)),
        "despair_by_turn": list_column(tally["despair_by_turn"], rows["turns"]),
        **{_cause_column(cause): pa.array(tally["despair_from"][:, cause].astype(np.int16)) for cause in Cause},
        "quests": joined_names(tally["quests"][:, :regions], list(content.quests)),
        "rewards": joined_names(tally["rewards"][:, :regions], list(content.rewards)),
        "quests_done": pa.array(np.count_nonzero(quest_turns, axis=1).astype(np.int16)),
        "quest_turns": list_column(quest_turns, np.full(len(rows), regions + 1), null=0),
        "defeats": pa.array(tally["defeats"]),
        **{name: pa.array(tally["actions"][:, kind]) for name, kind in _COUNTED_ACTIONS.items()},
    }
    for number, placed in enumerate(content.abilities):
        if name := placed.column:
            by_name[name] = pa.array(tally["uses"][:, number])
    return by_name


def _pieces(bearers: Mapping[str, Bearer], keys: Iterable[str]) -> dict[str, Piece]:
    """Return the name of each hero, quest or reward in `keys`, and whether any of its values is assumed."""
    return {
        key: Piece(
            name=bearers[key].name, assumed=any(standing == "assumed" for _, standing in standings(bearers[key]))
        )
        for key in keys
    }


def metadata(content: Content) -> GameMetadata:
    """Return what the analysis needs to know about this content's columns, heroes, quests and rewards."""
    limit = content.numbers.despair_limit
    quests = [quest for region in content.regions for quest in content.opening_quests(region)]
    return GameMetadata(
        tension=Tension(
            column="despair_by_turn",
            name="despair",
            low=0,
            high=limit,
            toward_defeat=1,
            narrow=limit - 1,
            # A team that has used over half the despair track by mid-game is on course to lose.
            behind=limit // 2 + 1,
        ),
        heroes=_pieces(content.heroes, content.heroes),
        laid_out={"quests": _pieces(content.quests, quests), "rewards": _pieces(content.rewards, content.rewards)},
        causes={_cause_column(cause): cause.name.lower().replace("_", " ") for cause in Cause},
        cause_phrases=_CAUSE_PHRASES,
        other_names={key: [hero.name] for key, hero in content.heroes.items()}
        | {key: list(difficulty.also_called) for key, difficulty in content.difficulties.items()},
        difficulties=sorted(content.difficulties, key=lambda key: content.difficulties[key].piles),
        difficulty_cards=DifficultyCards(
            words=["scourge rise", "rises", "pile"],
            counts={key: difficulty.piles for key, difficulty in content.difficulties.items()},
        ),
        abilities=[
            CountedAbility(
                name=placed.name if placed.source != Source.HERO else placed.ability.name or placed.key,
                column=placed.column,
                path=list(placed.keys),
                hero=placed.bearer_key if placed.source == Source.HERO else None,
                is_chosen=placed.ability.when in TAKEN or placed.ability.optional,
            )
            for placed in content.abilities
            if placed.column
        ],
        progress_column="quests_done",
    )
