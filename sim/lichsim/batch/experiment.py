"""An experiment: what a file and the flags ask for, resolved into cells."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, field_validator

from lichsim.batch.cells import Cell, cell_columns, schema_of
from lichsim.core.errors import InputError
from lichsim.core.game import Game, Table
from lichsim.core.inputs import Listed, Model, Whole, read_toml, tidy_keys, validate
from lichsim.core.names import fold
from lichsim.core.policies import find_policy
from lichsim.games import DEFAULT_GAME, find_game
from lichsim.store.manifest import Manifest


class Settings(Model):
    """The keys that every game's experiments have."""

    game: str = DEFAULT_GAME
    policy: Annotated[list[str], Listed] = []
    seat_policy: Annotated[list[str], Listed] = []
    games: Annotated[Whole, Field(ge=1, le=10**11)] = 1000
    seed: Annotated[Whole, Field(ge=0, lt=1 << 63)] = 0
    jobs: Annotated[Whole, Field(ge=-1, le=1024)] | None = None
    out: Path | None = None

    @field_validator("jobs")
    @classmethod
    def _some_jobs(cls, jobs: int | None) -> int | None:
        if jobs == 0:
            raise ValueError("0 will not do. Give 1 or more, or leave it out to use every core.")
        return None if jobs == -1 else jobs

    @field_validator("out", mode="before")
    @classmethod
    def _a_folder(cls, out: Any) -> Any:
        if isinstance(out, str) and not out.strip():
            raise ValueError("it is empty. Name a folder.")
        return Path(out).expanduser() if isinstance(out, str) else out


@dataclass(frozen=True)
class Experiment:
    game: Game[Any, Any]
    content: Any
    settings: Settings
    options: Any
    cells: list[Cell]

    def manifest(self) -> Manifest:
        tables = [cell.table for cell in self.cells]
        policies = {policy.name: policy for cell in self.cells for policy in cell.policies}
        written = self.settings.model_dump(mode="json", exclude={"jobs", "out"}) | self.options.model_dump(mode="json")
        return Manifest(
            lichsim_version=version("lichsim"),
            game=self.game.name,
            rules_version=self.game.rules_version,
            engine_hash=self.game.machine.source_hash,
            policy_hashes={name: policies[name].fingerprint(self.content, tables) for name in sorted(policies)},
            seed=self.settings.seed,
            games=self.settings.games,
            experiment={key: value for key, value in written.items() if value != []},
            assumptions=self.game.assumptions(self.content, tables),
            cell_columns=cell_columns(self.game),
            tension_column=self.game.tension_column,
            columns={field.name: str(field.type) for field in schema_of(self.game, self.content, self.cells[0])},
            cells=[cell.entry() for cell in self.cells],
            content=self.content.model_dump(mode="json"),
        )


def read_experiment(file: str | os.PathLike[str] | None, flags: Mapping[str, Any]) -> Experiment:
    """Flags override the file. A flag that is None was not given."""
    given = {key: value for key, value in flags.items() if value is not None}
    written = read_toml(Path(file).expanduser()) if file is not None else {}
    overridden = {fold(key) for key in given}
    if overridden & {"policy", "seatpolicy"}:
        overridden |= {"policy", "seatpolicy"}
    kept = {key: value for key, value in written.items() if fold(key) not in overridden}
    try:
        return _resolve(kept | given)
    except InputError as error:
        if kept and str(error) != _fault_in(given | {key: kept[key] for key in kept if fold(key) == "game"}):
            raise InputError(f"{file}: {error}") from None
        raise


def _fault_in(keys: Mapping[str, Any]) -> str | None:
    try:
        _resolve(keys)
    except InputError as error:
        return str(error)
    return None


def _resolve(keys: Mapping[str, Any]) -> Experiment:
    game = find_game(str(next((value for key, value in keys.items() if fold(key) == "game"), DEFAULT_GAME)))
    shared = list(Settings.model_fields)
    keys = tidy_keys(keys, [*shared, *game.options_model.model_fields])
    settings = validate(Settings, {key: value for key, value in keys.items() if key in shared})
    options = validate(game.options_model, {key: value for key, value in keys.items() if key not in shared})
    content = game.boxed_content
    cells = [cell for table in game.tables(content, options) for cell in _cells_at(game, table, settings)]
    return Experiment(game, content, settings, options, cells)


def _cells_at(game: Game[Any, Any], table: Table, settings: Settings) -> list[Cell]:
    entrants = len(table.lineup) if game.competitive else 1
    if not settings.seat_policy:
        swept = {find_policy(name, game.name) for name in settings.policy or [game.default_policy]}
        return [Cell(table, (policy,) * entrants) for policy in sorted(swept, key=lambda policy: policy.name)]
    if not game.competitive:
        raise InputError(f"seat_policy: in {game.name} the team plays one policy. Use policy instead.")
    if settings.policy:
        raise InputError("policy and seat_policy are both given. Keep one.")
    if len(settings.seat_policy) != entrants:
        raise InputError(f"seat_policy: {entrants} entrants need {entrants} policies, not {len(settings.seat_policy)}.")
    return [Cell(table, tuple(find_policy(name, game.name) for name in settings.seat_policy))]
