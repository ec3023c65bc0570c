"""An experiment: what a file and the flags ask for, resolved into cells."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, field_validator

from lichsim.analysis.precision import games_needed
from lichsim.batch.cells import Cell, cell_columns, schema_of
from lichsim.batch.content import read_content
from lichsim.batch.players import Players, distinct
from lichsim.core.errors import InputError
from lichsim.core.game import Game, Table
from lichsim.core.inputs import Listed, Model, Whole, read_toml, share, tidy_keys, validate
from lichsim.core.names import fold
from lichsim.core.policies import Policy
from lichsim.games import DEFAULT_GAME, find_game
from lichsim.store.manifest import Manifest

DEFAULT_LEVEL = "default"
DEFAULT_GAMES = 1000
_EITHER_OR = ({"policy", "seatpolicy"}, {"games", "precision"})
"""A flag for one key of a pair overrides both in the file."""


def _chance(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"{str(value).lower()} is not a number. Write one from 0 to 1.")
    return value


def _tidy(chance: float) -> float:
    """A computed 0.30000000000000004 and a written 0.3 are one cell."""
    return abs(round(chance, 9))


class SharedSettings(Model):
    """What runs and trainings both take."""

    game: str = DEFAULT_GAME
    content: Annotated[
        list[Path], BeforeValidator(lambda files: files if isinstance(files, list | tuple) else [files])
    ] = []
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
            raise ValueError("it is empty. Give a path.")
        return Path(out).expanduser() if isinstance(out, str) else out


class Settings(SharedSettings):
    """The keys that every game's experiments have."""

    policy: Any = []
    seat_policy: Any = []
    mistakes: Annotated[
        list[Annotated[float, BeforeValidator(_chance), Field(ge=0, le=1), AfterValidator(_tidy)]],
        Listed,
        Field(min_length=1),
    ] = [0.0]
    games: Annotated[Whole, Field(ge=1, le=10**11)] | None = None
    precision: Annotated[float, BeforeValidator(lambda value: share(value, 0.0001, 0.25))] | None = None
    seed: Annotated[Whole, Field(ge=0, lt=1 << 63)] = 0

    @property
    def most_games(self) -> int:
        return self.games or (games_needed(0.5, self.precision) if self.precision else DEFAULT_GAMES)


def _as_written(function: Any) -> str:
    return str(getattr(function, "__name__", function))


@dataclass(frozen=True)
class Experiment:
    game: Game[Any, Any]
    content: Any
    settings: Settings
    options: Any
    cells: list[Cell]

    def manifest(self) -> Manifest:
        tables = [cell.table for cell in self.cells]
        policies = distinct(policy for cell in self.cells for policy in cell.policies)
        written = self.settings.model_dump(mode="json", exclude={"jobs", "out"}, fallback=_as_written)
        written |= self.options.model_dump(mode="json")
        return Manifest(
            lichsim_version=version("lichsim"),
            game=self.game.name,
            rules_version=self.game.rules_version,
            engine_hash=self.game.machine.source_hash,
            policy_hashes={name: policies[name].fingerprint(self.content, tables) for name in sorted(policies)},
            seed=self.settings.seed,
            games=self.settings.most_games,
            precision=self.settings.precision,
            experiment={key: value for key, value in written.items() if value not in ([], None)},
            assumptions=self.game.assumptions(self.content, tables),
            cell_columns=cell_columns(self.game),
            guide=self.game.guide(self.content),
            columns={field.name: str(field.type) for field in schema_of(self.game, self.content, self.cells[0])},
            cells=[cell.entry() for cell in self.cells],
            content=self.content.model_dump(mode="json"),
        )


def read_experiment(file: str | os.PathLike[str] | None, flags: Mapping[str, Any]) -> Experiment:
    """Flags override the file. A flag that is None was not given."""
    given = {key: value for key, value in flags.items() if value is not None}
    written = read_toml(Path(file).expanduser()) if file is not None else {}
    overridden = {fold(key) for key in given}
    overridden = overridden.union(*(pair for pair in _EITHER_OR if pair & overridden))
    kept = {key: value for key, value in written.items() if fold(key) not in overridden}
    folders = {fold(key): Path(file or "").expanduser().parent for key in kept}
    try:
        return _resolve(kept | given, folders)
    except InputError as error:
        if kept and str(error) != _fault_in(given | {key: kept[key] for key in kept if fold(key) == "game"}):
            raise InputError(f"{file}: {error}") from None
        raise


def _fault_in(keys: Mapping[str, Any]) -> str | None:
    try:
        _resolve(keys, {})
    except InputError as error:
        return str(error)
    return None


def _resolve(keys: Mapping[str, Any], folders: Mapping[str, Path]) -> Experiment:
    """`folders` says where each key's paths start from, if not from the current folder."""
    game = find_game(str(next((value for key, value in keys.items() if fold(key) == "game"), DEFAULT_GAME)))
    shared = list(Settings.model_fields)
    keys = tidy_keys(keys, [*shared, *game.options_model.model_fields])
    settings = validate(Settings, {key: value for key, value in keys.items() if key in shared})
    content = read_content(game, settings.content, folders.get("content", Path()))
    players = Players(game, folders.get("policy") or folders.get("seatpolicy") or Path())
    own = {key: value for key, value in keys.items() if key not in shared}
    by_level = _policies_by_level(game, content, settings.policy)
    if isinstance(settings.policy, Mapping) and settings.policy:
        own.setdefault(game.axes[0], "all" if DEFAULT_LEVEL in by_level else list(by_level))
        for level, asked in by_level.items():
            if not players.every(asked):
                raise InputError(f"policy: the list for {level} is empty. Name a policy.")
    options = validate(game.options_model, own)
    cells = [
        Cell(table, policies, mistakes)
        for table in game.tables(content, options)
        for policies in _policies_at(table, players, by_level, settings.seat_policy)
        for mistakes in sorted(set(settings.mistakes))
    ]
    return Experiment(game, content, settings, options, cells)


def _policies_by_level(game: Game[Any, Any], content: Any, asked: Any) -> dict[str, Any]:
    """A table of policies is keyed by the game's first axis, such as its difficulties."""
    if not isinstance(asked, Mapping) or not asked:
        return {DEFAULT_LEVEL: [] if asked == {} else asked}
    if not game.axes:
        raise InputError(f"policy: {game.name} has no difficulties to give policies to. Write a name or a list.")
    axis, by_level = game.axes[0], {}
    for written, policies in asked.items():
        levels = {DEFAULT_LEVEL}
        if fold(str(written)) != DEFAULT_LEVEL:
            options = validate(game.options_model, {**game.sample_options(content)[0], axis: written})
            levels = {table.axes[axis] for table in game.tables(content, options)}
        for level in levels:
            if level in by_level:
                raise InputError(f"policy: {level} is given twice. Keep one.")
            by_level[level] = policies
    return by_level


def _policies_at(table: Table, players: Players, by_level: Mapping[str, Any], by_seat: Any) -> list[tuple[Policy, ...]]:
    game, seated = players.game, players.listed(by_seat)
    entrants = len(table.lineup) if game.competitive else 1
    level = table.axes[game.axes[0]] if game.axes else DEFAULT_LEVEL
    if level not in by_level and DEFAULT_LEVEL not in by_level:
        raise InputError(f'policy: {level} has none. Add it, or add {DEFAULT_LEVEL} = "{game.default_policy}".')
    asked = players.listed(by_level.get(level, by_level.get(DEFAULT_LEVEL)))
    if not seated:
        return [(policy,) * entrants for policy in players.every(asked or game.default_policy)]
    if not game.competitive:
        raise InputError(f"seat_policy: in {game.name} the team plays one policy. Use policy instead.")
    if asked:
        raise InputError("policy and seat_policy are both given. Keep one.")
    if len(seated) != entrants:
        raise InputError(f"seat_policy: {entrants} entrants need {entrants} policies, not {len(seated)}.")
    return [tuple(map(players.one, seated))]
