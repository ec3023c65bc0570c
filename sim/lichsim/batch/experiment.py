"""An experiment: what a file and the flags ask for, resolved into cells."""

import functools
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lichsim.analysis.words import listed
from lichsim.batch.cells import Cell
from lichsim.batch.content import assignments, layers_of
from lichsim.batch.players import Players
from lichsim.batch.settings import Settings
from lichsim.batch.variants import Variant, variant_count, variants_of, with_own_variants
from lichsim.core.errors import InputError
from lichsim.core.game import Game, Table, check_cell_count
from lichsim.core.inputs import tidy_keys, validate
from lichsim.core.names import fold
from lichsim.core.paths import split_path
from lichsim.core.policies import Policy
from lichsim.core.reading import read_toml
from lichsim.games import DEFAULT_GAME, GAME_NAMES, find_game
from lichsim.store.manifest import BASE_VARIANT

DEFAULT_LEVEL = "default"
_EITHER_OR = ({"policy", "seatpolicy"}, {"games", "precision"})
"""A flag for one key of a pair overrides both in the file."""
_LISTED = (
    *("heroes", "roles", "characters", "players", "difficulty", "quests", "rewards", "setup", "seating"),
    *("deck", "teams", "blank", "sealed"),
)
File = str | os.PathLike[str] | None


@dataclass(frozen=True)
class Experiment:
    game: Game[Any, Any]
    variants: list[Variant]
    """The first is the base."""
    settings: Settings
    options: Any
    cells: list[Cell]
    study: Mapping[str, Any] = field(default_factory=dict)
    """If a study made these cells: its `command`, and the keys of its own."""

    @property
    def content(self) -> Any:
        return self.variants[0].content

    @functools.cached_property
    def contents(self) -> dict[str, Any]:
        return {variant.name: variant.content for variant in self.variants}

    def tables(self, variant: str = BASE_VARIANT) -> list[Table]:
        return [cell.table for cell in self.cells if cell.variant == variant]

    def hazards(self) -> list[str]:
        return list(dict.fromkeys(hazard for own in self.variants for hazard in self.game.hazards(own.content)))


def is_experiment(written: Mapping[str, Any]) -> bool:
    """As against content, which is nearly all tables."""
    own = set(map(fold, Settings.model_fields))
    return any(fold(key) in own or (fold(key) in _LISTED and not _holds_tables(written[key])) for key in written)


def _holds_tables(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(item, dict) for item in value))


def _with_usual_words(keys: Mapping[str, Any]) -> dict[str, Any]:
    """`roles` and `characters` are other words for `heroes`."""
    others = [key for key in keys if fold(key) in ("roles", "characters") and not _holds_tables(keys[key])]
    if others and (len(others) > 1 or "heroes" in map(fold, keys)):
        raise InputError(f"{fold(others[0])} and heroes are two words for one key. Keep one.")
    return {"heroes" if key in others else key: value for key, value in keys.items()}


def merged_keys(file: File, flags: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The keys of the file that no flag overrides, and the flags. A flag that is None was not given."""
    given = _with_usual_words({key: value for key, value in flags.items() if value is not None})
    written = _with_usual_words(read_toml(Path(file).expanduser()) if file is not None else {})
    if written and not is_experiment(written) and any(map(_holds_tables, written.values())):
        raise InputError(f"{file} holds content, not an experiment. Give it as --content {file}")
    overridden = {fold(key) for key in given}
    overridden = overridden.union(*(pair for pair in _EITHER_OR if pair & overridden))
    for key in written:
        if fold(key) == "set" and "set" in given:
            both = [*assignments(written[key]).items(), *assignments(given["set"]).items()]
            given["set"] = dict({tuple(map(fold, split_path(pair[0]))): pair for pair in both}.values())
    return {key: value for key, value in written.items() if fold(key) not in overridden}, given


def read_experiment(file: File, flags: Mapping[str, Any]) -> Experiment:
    kept, given = merged_keys(file, flags)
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


def game_named_in(keys: Mapping[str, Any]) -> Game[Any, Any]:
    return find_game(str(next((value for key, value in keys.items() if fold(key) == "game"), DEFAULT_GAME)))


def _refuse_other_games_keys(game: Game[Any, Any], keys: Mapping[str, Any]) -> None:
    for key in keys:
        if fold(key) in _LISTED and fold(key) not in game.options_model.model_fields:
            owners = [name for name in GAME_NAMES if fold(key) in find_game(name).options_model.model_fields]
            raise InputError(
                f"unknown key {key!r}. It is for {listed(owners) or 'other games'}, and this is {game.name}. "
                "Leave it out, or give another --game."
            )


def _resolve(keys: Mapping[str, Any], folders: Mapping[str, Path]) -> Experiment:
    """`folders` says where each key's paths start from, if not from the current folder."""
    game, shared = game_named_in(keys), list(Settings.model_fields)
    for key in keys:
        if fold(key) in map(fold, game.content_model.model_fields) and _holds_tables(keys[key]):
            raise InputError(f"{key}: this is content. Put it under [set.{key}], or in a file that has only content.")
    _refuse_other_games_keys(game, keys)
    keys = tidy_keys(keys, [*shared, *game.options_model.model_fields])
    settings = validate(Settings, {key: value for key, value in keys.items() if key in shared})
    own = {key: value for key, value in keys.items() if key not in shared}
    files = layers_of(game, settings.content, {}, folders.get("content", Path()))
    brought = game.brought(validate(game.options_model, own), files, folders)
    own |= brought.keys
    content = game.content_with([*files, *brought.layers, *layers_of(game, [], settings.set)])
    players = Players(game, folders.get("policy") or folders.get("seatpolicy") or Path())
    by_level = _policies_by_level(game, content, settings.policy)
    if isinstance(settings.policy, Mapping) and settings.policy:
        own.setdefault(game.axes[0], "all" if DEFAULT_LEVEL in by_level else list(by_level))
        for level, asked in by_level.items():
            if not players.every(asked):
                raise InputError(f"policy: the list for {level} is empty. Name a policy.")
    options = validate(game.options_model, own)
    own_variants = game.own_variants(content, options)
    named = with_own_variants(settings.variants, own_variants)
    count, mistakes = variant_count(named, settings.sweep), sorted(set(settings.mistakes))
    known: dict[tuple[Any, ...], list[tuple[Policy, ...]]] = {}

    def cells_of(variant: Variant, later: int) -> list[Cell]:
        """`later` is how many more variants are to have as many."""
        tables = game.tables(variant.content, options)
        if variant.family in own_variants:
            tables = [table for table in tables if own_variants[variant.family].entrant in table.lineup]
        kinds = [(len(table.lineup), *table.axes.values()) for table in tables]
        for kind, table in zip(kinds, tables, strict=True):
            if kind not in known:
                known[kind] = _policies_at(table, players, by_level, settings.seat_policy)
        check_cell_count(len(cells) + sum(len(known[kind]) for kind in kinds) * len(mistakes) * (1 + later))
        return [
            Cell(table, policies, rate, variant.name)
            for kind, table in zip(kinds, tables, strict=True)
            for policies in known[kind]
            for rate in mistakes
        ]

    cells: list[Cell] = []
    cells += cells_of(Variant(BASE_VARIANT, content), count - 1)
    variants = variants_of(game, content, named, settings.sweep, folders.get("variants", Path()))
    for variant in variants[1:]:
        try:
            cells += cells_of(variant, 0)
        except InputError as error:
            raise InputError(f"variants.{variant.name}: {error}") from None
    return Experiment(game, variants, settings, options, cells)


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
        raise InputError(
            f"seat_policy: {entrants} entrants need {entrants} policies, not {len(seated)}. "
            "At each table, they go to its entrants in the order listed."
        )
    return [tuple(map(players.one, seated))]
