"""manifest.json: all that is needed to read a result folder, and to tell whether two runs are the same."""

import hashlib
import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from lichsim.api.metadata import GameMetadata
from lichsim.constants import SEPARATOR
from lichsim.content.provenance import STANDING_KEYS
from lichsim.errors import InputError

FIRST_FORMAT, FORMAT = 1, 2
"""The second adds variants, and cells with luck of their own. A run with neither is stored in the first."""
BASE_VARIANT = "base"
MANIFEST_NAME = "manifest.json"


class CellEntry(BaseModel):
    key: str
    lineup: list[str]
    players: int
    axes: dict[str, str]
    settings: dict[str, Any]
    policies: list[str]
    """One for a team, or one for each entrant."""
    mistakes: float
    variant: str
    luck: int = 0
    """Its games are from the run's seed, XOR this shifted left by 20 bits."""

    def columns(self) -> dict[str, Any]:
        """The values that all its rows share."""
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
    family: str
    """The named variant that a sweep started from."""
    values: dict[str, Any]
    """Of the swept keys."""
    guide: GameMetadata
    content: dict[str, Any]
    """The top-level tables that differ from the base's, whole."""


class Manifest(BaseModel):
    format: int = FIRST_FORMAT
    lichsim_version: str
    game: str
    rules_version: int
    engine_hash: str
    policy_hashes: dict[str, str]
    seed: int
    games: int
    """For each cell. With a precision, the most."""
    precision: float | None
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
        return self.content | (self.variants[variant].content if variant in self.variants else {})

    def _decisive(self) -> dict[str, Any]:
        """What decides the row of a given cell and game index."""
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
        return hashlib.sha256(json.dumps(self._decisive()).encode()).hexdigest()[:16]

    def plays_like(self, other: "Manifest") -> bool:
        """A cell of one key has the same rows in both runs."""
        ours, theirs = self._decisive(), other._decisive()
        shared = self.policy_hashes.keys() & other.policy_hashes.keys()
        variants = self.variants.keys() & other.variants.keys()
        apart = {"list of cells", "policies' code or weights", "content for a variant"}
        return (
            all(self.policy_hashes[name] == other.policy_hashes[name] for name in shared)
            and all(self.content_of(name) == other.content_of(name) for name in variants)
            and all(ours.get(what) == theirs.get(what) for what in (ours.keys() | theirs.keys()) - apart)
        )

    def difference_from(self, wanted: "Manifest") -> str | None:
        """The first way in which the run `wanted` is not this one, whatever its number of games or precision."""
        ours, theirs = self._decisive(), wanted._decisive()
        for what in ours | theirs:
            if json.dumps(ours.get(what)) != json.dumps(theirs.get(what)):
                return f"another {what} ({_first_difference(ours.get(what), theirs.get(what), 'code' in what)})"
        return None


def _first_difference(there: Any, here: Any, is_hash: bool, path: str = "") -> str:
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
            f"{folder} is not a result folder: it has no {MANIFEST_NAME}. Give the --out of a run."
        ) from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    except (json.JSONDecodeError, UnicodeDecodeError, ValidationError):
        raise InputError(
            f"{path} is damaged or was not written by lichsim. Restore it, or run again elsewhere."
        ) from None
