"""The manifest.json of a result folder: all that is needed to read it, and to tell whether two runs are the same."""

import hashlib
import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from lichsim.api.metadata import GameMetadata
from lichsim.constants import SEPARATOR
from lichsim.content.provenance import STANDING_KEYS
from lichsim.errors import InputError
from lichsim.text import setting

FIRST_FORMAT, FORMAT = 1, 2
"""Format 2 adds variants, and cells with random numbers of their own. A run with neither is stored in format 1."""
BASE_VARIANT = "base"
MANIFEST_NAME = "manifest.json"
_FORMER_DEFAULT = "expert"
"""Stored folders that name no policy may have been played by this one, which is no team game's default now."""
_IN_WORDS = {"policies' code or weights": "version of a policy", "engine's code": "version of the rules' code"}
"""Plainer names for parts of a run's identity. The keys are hashed into every stored part, so they cannot change."""


class CellEntry(BaseModel):
    """One cell of a run, as the manifest stores it."""

    key: str
    lineup: list[str]
    players: int
    axes: dict[str, str]
    settings: dict[str, Any]
    policies: list[str]
    """One policy for a team, or one for each entrant of a competitive game."""
    mistakes: float
    variant: str
    luck: int = 0
    """Cells with the same number here meet the same dice and cards. Their seed is the run's, XOR this << 20."""

    def columns(self) -> dict[str, Any]:
        """Return the values that all the cell's rows share, by column."""
        policies = self.policies if len(set(self.policies)) > 1 else self.policies[:1]
        return {
            "cell": self.key,
            "lineup": SEPARATOR.join(sorted(self.lineup)),
            "players": self.players,
            **self.axes,
            "policy": SEPARATOR.join(policies),
            "mistakes": self.mistakes,
            "variant": self.variant,
        }


class VariantEntry(BaseModel):
    """One variant of the content, as the manifest stores it."""

    family: str
    """The named variant that a sweep started from."""
    values: dict[str, Any]
    """The value of each swept key."""
    guide: GameMetadata
    content: dict[str, Any]
    """The top-level tables that differ from those of the base variant, each in full."""


class Manifest(BaseModel):
    """What a result folder holds, and how it was made."""

    format: int = FIRST_FORMAT
    lichsim_version: str
    game: str
    rules_version: int
    engine_hash: str
    """A hash of the compiled rules with which the folder was begun."""
    source_hash: str = ""
    """A hash of all the game's source files. It is no part of the run's identity, and only says when to play probes."""
    policy_hashes: dict[str, str]
    skills: dict[str, int] = {}
    """The place on the skill dial of each policy that has one, by name."""
    seed: int
    games: int
    """The number of games in each cell. With a precision, it is the most that a cell may have."""
    precision: float | None
    games_by_cell: list[int] = []
    """If a study plays until its answer is clear, the games that it has asked of each cell. `games` is the most."""
    command: str = "run"
    experiment: dict[str, Any]
    assumptions: list[str]
    cautions: list[str] = []
    cell_columns: list[str]
    """The columns that never vary within a cell."""
    guide: GameMetadata
    columns: dict[str, str]
    cells: list[CellEntry]
    content: dict[str, Any]
    variants: dict[str, VariantEntry] = {}

    def content_of(self, variant: str) -> dict[str, Any]:
        """Return the whole content of one variant, as plain data."""
        return self.content | (self.variants[variant].content if variant in self.variants else {})

    def planned_games(self) -> list[int]:
        """Return the number of games that each cell should have, in a run with no precision."""
        return self.games_by_cell or [self.games] * len(self.cells)

    def with_plan(self, games_by_cell: list[int]) -> "Manifest":
        """Return the manifest of the same run, with a number of games for each cell."""
        return self.model_copy(update={"games_by_cell": games_by_cell, "games": max(games_by_cell)})

    def settings_to_repeat(self) -> dict[str, Any]:
        """Return the settings that play these games again, even if the game's default policy has changed since."""
        names_a_policy = bool(self.experiment.keys() & {"policy", "seat_policy"})
        if names_a_policy or list(self.policy_hashes) != [_FORMER_DEFAULT]:
            return self.experiment
        return self.experiment | {"policy": [_FORMER_DEFAULT]}

    def _identity(self) -> dict[str, Any]:
        """Return all that decides the row of a given cell and game index, under names that messages can use."""
        # A part's label holds a hash of this, so what the first format lacks is left out when it is not used.
        optional = {
            "content for a variant": {name: variant.content for name, variant in self.variants.items()},
            "way of sharing luck": [cell.luck for cell in self.cells if cell.luck],
        }
        return {
            "game": self.game,
            "rules version": self.rules_version,
            "seed": self.seed,
            "list of cells": [cell.key for cell in self.cells],
            "set-up": self.cells[0].settings,
            "content": self.content,
            "policies' code or weights": self.policy_hashes,
            "engine's code": self.engine_hash,
        } | {what: value for what, value in optional.items() if value}

    def run_id(self) -> str:
        """Return the hash with which each part of this run is labelled. Stored folders depend on how it is made."""
        return hashlib.sha256(json.dumps(self._identity()).encode()).hexdigest()[:16]

    def plays_like(self, other: "Manifest") -> bool:
        """Return whether cells with the same key must have the same rows in both runs."""
        ours, theirs = self._identity(), other._identity()
        shared = self.policy_hashes.keys() & other.policy_hashes.keys()
        variants = self.variants.keys() & other.variants.keys()
        apart = {"list of cells", "policies' code or weights", "content for a variant"}
        return (
            all(self.policy_hashes[name] == other.policy_hashes[name] for name in shared)
            and all(self.content_of(name) == other.content_of(name) for name in variants)
            and all(ours.get(what) == theirs.get(what) for what in (ours.keys() | theirs.keys()) - apart)
        )

    def difference_from(self, wanted: "Manifest") -> str | None:
        """Say the first way in which the run `wanted` differs from this one, or return None.

        The number of games and the precision do not count.
        """
        ours, theirs = self._identity(), wanted._identity()
        for what in ours | theirs:
            if json.dumps(ours.get(what)) != json.dumps(theirs.get(what)):
                return (
                    f"another {_IN_WORDS.get(what, what)} "
                    f"({_first_difference(ours.get(what), theirs.get(what), 'code' in what)})"
                )
        return None


def _first_difference(there: Any, here: Any, is_hash: bool, path: str = "") -> str:
    """Say where a stored value, `there`, first differs from the wanted one, `here`."""
    if isinstance(there, dict) and isinstance(here, dict):
        keys = (key for key in there | here if there.get(key) != here.get(key) and key not in STANDING_KEYS)
        found = (_first_difference(there.get(key), here.get(key), is_hash, f"{path}.{key}".lstrip(".")) for key in keys)
        return next(filter(None, found), "" if path else "the order or the standing of its values")
    if isinstance(there, list) and isinstance(here, list) and not path:
        only = [
            f"{item} is only {side}"
            for side, own, other in (("there", there, set(here)), ("here", here, set(there)))
            for item in own
            if item not in other
        ]
        return next(iter(only), "their order")
    if is_hash:
        return f"{path or 'it'} has changed"
    values = [
        "none" if value is None else "a table" if isinstance(value, dict) else str(value)[:60]
        for value in (there, here)
    ]
    return f"{path}: " * bool(path) + "{} there, {} here".format(*values)


def read_manifest(folder: Path) -> Manifest:
    """Return a result folder's manifest. Raises InputError if it is missing, damaged or from a later format."""
    path = folder / MANIFEST_NAME
    try:
        data = json.loads(path.read_bytes())
        if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > FORMAT:
            raise InputError(
                f"{folder} has result format {data['format']}, and this lichsim reads {FORMAT}. Upgrade it."
            )
        return Manifest.model_validate(data)
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(
            f"{folder} is not a result folder: it has no {MANIFEST_NAME}. Give the {setting('out')} of a run."
        ) from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    except (json.JSONDecodeError, UnicodeDecodeError, ValidationError):
        raise InputError(
            f"{path} is damaged or was not written by lichsim. Restore it, or run again elsewhere."
        ) from None
