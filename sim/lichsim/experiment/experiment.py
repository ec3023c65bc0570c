"""Reads what a file and its overriding settings ask for, and resolves that into the cells of an experiment."""

import functools
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.api.game import Game
from lichsim.api.options import option_names
from lichsim.api.policies import Policy
from lichsim.api.protocols import ImportedContent
from lichsim.api.registry import find_game, usable_games
from lichsim.api.scenarios import Scenario, check_cell_count
from lichsim.constants import DEFAULT_GAME
from lichsim.content.names import fold
from lichsim.content.overlay import REMOVE
from lichsim.content.paths import split_path
from lichsim.content.reading import read_toml
from lichsim.content.validation import tidy_keys, validate
from lichsim.errors import InputError
from lichsim.experiment.cells import Cell
from lichsim.experiment.layers import assignments, layers_of
from lichsim.experiment.policy_resolver import PolicyResolver
from lichsim.experiment.settings import Settings
from lichsim.experiment.variants import Variant, variant_count, variants_of, with_option_variants
from lichsim.store.manifest import BASE_VARIANT
from lichsim.text import listed, setting

DEFAULT_LEVEL = "default"
_EITHER_OR = ({"policy", "seatpolicy"}, {"games", "precision"})
"""Pairs of keys that stand in for each other. A setting for one of them overrides both in the file."""
File = str | os.PathLike[str] | None


@dataclass(frozen=True)
class Experiment:
    """Everything that one run plays."""

    game: Game
    variants: list[Variant]
    """The versions of the content. The first is the base, which has only the experiment's own changes."""
    settings: Settings
    options: Any
    """The game's own settings, as its options model."""
    cells: list[Cell]
    study: Mapping[str, Any] = field(default_factory=dict)
    """If a study made these cells, its `command` and the settings that only it has."""

    @property
    def content(self) -> Any:
        """The content of the base variant."""
        return self.variants[0].content

    @functools.cached_property
    def contents(self) -> dict[str, Any]:
        """The content of each variant, by name."""
        return {variant.name: variant.content for variant in self.variants}

    def scenarios(self, variant: str = BASE_VARIANT) -> list[Scenario]:
        """Return the scenario of each cell of one variant."""
        return [cell.scenario for cell in self.cells if cell.variant == variant]

    def diagnostics(self, severity: Severity) -> list[Diagnostic]:
        """Return the game's remarks of one severity on all the variants, each once."""
        found = (self.game.diagnostics(variant.content, severity) for variant in self.variants)
        return list(dict.fromkeys(diagnostic for remarks in found for diagnostic in remarks))


def is_experiment(written: Mapping[str, Any], game: Game) -> bool:
    """Return whether the keys of a file make it an experiment, and not content for `game`.

    Content is nearly all tables. Any other key must be a setting, or an option of some game.
    """
    if {fold(key) for key in written} & set(map(fold, Settings.model_fields)):
        return True
    plain = {fold(key) for key, value in written.items() if not _holds_tables(value)} - {REMOVE}
    if plain & option_names(game.options_model).keys():
        return True
    return any(map(_games_with_option, plain - set(map(fold, game.content_model.model_fields))))


def _games_with_option(key: str) -> list[str]:
    return [game.info.name for game in usable_games() if fold(key) in option_names(game.options_model)]


def _holds_tables(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(item, dict) for item in value))


def _without_aliases(keys: Mapping[str, Any], game: Game) -> dict[str, Any]:
    """Rename each option that was given under another of its names."""
    fields, renamed = option_names(game.options_model), dict[str, Any]()
    for key, value in keys.items():
        field = fields.get(fold(key), key)
        is_alias = fold(field) != fold(key) and not _holds_tables(value)
        if is_alias and fold(field) in map(fold, [*keys, *renamed]):
            raise InputError(f"{fold(key)} and {field} are two words for one key. Keep one.")
        renamed[field if is_alias else key] = value
    return renamed


def merged_keys(file: File, flags: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the keys of the file that `flags` do not override, and those of `flags` that are not None."""
    given = {key: value for key, value in flags.items() if value is not None}
    written = read_toml(Path(file).expanduser()) if file is not None else {}
    try:
        game = game_named_in(given if "game" in map(fold, given) else written)
    except InputError as error:
        raise InputError(str(error) if "game" in map(fold, given) else f"{file}: {error}") from None
    given, written = _without_aliases(given, game), _without_aliases(written, game)
    if any(map(_holds_tables, written.values())) and not is_experiment(written, game):
        raise InputError(f"{file} holds content, not an experiment. Give it as {setting('content', str(file))}")
    overridden = {fold(key) for key in given}
    overridden = overridden.union(*(pair for pair in _EITHER_OR if pair & overridden))
    for key in written:
        if fold(key) == "set" and "set" in given:
            both = [*assignments(written[key]).items(), *assignments(given["set"]).items()]
            given["set"] = dict({tuple(map(fold, split_path(pair[0]))): pair for pair in both}.values())
    return {key: value for key, value in written.items() if fold(key) not in overridden}, given


def read_experiment(file: File, flags: Mapping[str, Any], folder: Path = Path()) -> Experiment:
    """Return the experiment that a file asks for, with `flags` overriding it. Raises InputError if it is wrong.

    The relative paths in `flags` start from `folder`.
    """
    kept, given = merged_keys(file, flags)
    folders = {fold(key): Path(file or "").expanduser().parent for key in kept} | {fold(key): folder for key in given}
    try:
        return _resolve(kept | given, folders)
    except InputError as error:
        if kept and str(error) != _fault_in(given | {key: kept[key] for key in kept if fold(key) == "game"}):
            raise InputError(f"{file}: {error}") from None
        raise


def _fault_in(keys: Mapping[str, Any]) -> str | None:
    """Return the error that these keys give on their own, so that a file is not blamed for it."""
    try:
        _resolve(keys, {})
    except InputError as error:
        return str(error)
    return None


def game_named_in(keys: Mapping[str, Any]) -> Game:
    """Return the game that an experiment's keys name, or else the default one."""
    named = (value for key, value in keys.items() if fold(key) == "game" and value is not None)
    return find_game(str(next(named, DEFAULT_GAME)))


def _refuse_other_games_keys(game: Game, keys: Mapping[str, Any]) -> None:
    """Refuse an option of another game, and say which games take it."""
    known = {*map(fold, Settings.model_fields), *option_names(game.options_model)}
    for key in keys:
        if fold(key) not in known and (owners := _games_with_option(key)):
            raise InputError(
                f"unknown key {key!r}. It is for {listed(owners)}, and this is {game.info.name}. "
                f"Leave it out, or give another {setting('game')}."
            )


def _resolve(keys: Mapping[str, Any], folders: Mapping[str, Path]) -> Experiment:
    """Return the experiment that the keys ask for. `folders` says where each key's relative paths start."""
    game, shared = game_named_in(keys), list(Settings.model_fields)
    for key in keys:
        if fold(key) in map(fold, game.content_model.model_fields) and _holds_tables(keys[key]):
            raise InputError(f"{key}: this is content. Put it under [set.{key}], or in a file that has only content.")
    _refuse_other_games_keys(game, keys)
    keys = tidy_keys(keys, [*shared, *game.options_model.model_fields])
    settings = validate(Settings, {key: value for key, value in keys.items() if key in shared})
    game_keys = {key: value for key, value in keys.items() if key not in shared}
    files = layers_of(game, settings.content, {}, folders.get("content", Path()))
    options = validate(game.options_model, game_keys)
    values, imported = layers_of(game, [], settings.set), ImportedContent()
    if game.entrants:
        imported = game.entrants.imported(options, files, values, folders, settings.seed)
    if not (settings.games or settings.precision):
        settings = settings.model_copy(update={"games": imported.usual_games})
    game_keys |= imported.keys
    content = game.content_with([*files, *imported.layers, *values])
    resolver = PolicyResolver(game, folders.get("policy") or folders.get("seatpolicy") or Path())
    by_level = _policies_by_level(game, content, settings.policy)
    if isinstance(settings.policy, Mapping) and settings.policy:
        game_keys.setdefault(game.info.axes[0], "all" if DEFAULT_LEVEL in by_level else list(by_level))
        for level, asked in by_level.items():
            if not resolver.every(asked):
                raise InputError(f"policy: the list for {level} is empty. Name a policy.")
    options = validate(game.options_model, game_keys)
    option_variants = game.option_variants(content, options) if game.option_variants else {}
    if option_variants and settings.sweep and game.metadata(content).campaign:
        raise InputError("sweep: upgrades are not measured over a sweep. Play each value by itself.")
    named = with_option_variants(settings.variants, option_variants)
    count, mistakes = variant_count(named, settings.sweep), sorted(set(settings.mistakes))
    known: dict[tuple[Any, ...], list[tuple[Policy, ...]]] = {}

    def cells_of(variant: Variant, later: int) -> list[Cell]:
        """Return a variant's cells. `later` counts the variants to come, so that too many are refused early."""
        scenarios = game.scenarios(variant.content, options)
        if entrant := variant.family in option_variants and option_variants[variant.family].entrant:
            scenarios = [scenario for scenario in scenarios if entrant in scenario.lineup]
        kinds = [(len(scenario.lineup), *scenario.axes.values()) for scenario in scenarios]
        for kind, scenario in zip(kinds, scenarios, strict=True):
            if kind not in known:
                known[kind] = _policies_at(scenario, resolver, by_level, settings.seat_policy)
        check_cell_count(len(cells) + sum(len(known[kind]) for kind in kinds) * len(mistakes) * (1 + later))
        return [
            Cell(scenario, policies, rate, variant.name)
            for kind, scenario in zip(kinds, scenarios, strict=True)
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


def _policies_by_level(game: Game, content: Any, asked: Any) -> dict[str, Any]:
    """Return the policies asked for at each value of the game's first axis, such as each difficulty."""
    if not isinstance(asked, Mapping) or not asked:
        return {DEFAULT_LEVEL: [] if asked == {} else asked}
    if not game.info.axes:
        raise InputError(f"policy: {game.info.name} has no difficulties to give policies to. Write a name or a list.")
    axis, by_level = game.info.axes[0], {}
    for written, policies in asked.items():
        levels = {DEFAULT_LEVEL}
        if fold(str(written)) != DEFAULT_LEVEL:
            options = validate(game.options_model, {**game.sample_options(content)[0], axis: written})
            levels = {scenario.axes[axis] for scenario in game.scenarios(content, options)}
        for level in levels:
            if level in by_level:
                raise InputError(f"policy: {level} is given twice. Keep one.")
            by_level[level] = policies
    return by_level


def _policies_at(
    scenario: Scenario, resolver: PolicyResolver, by_level: Mapping[str, Any], by_seat: Any
) -> list[tuple[Policy, ...]]:
    """Return the policies of each cell that plays a scenario: one for a team, or one for each entrant."""
    game, seated = resolver.game, resolver.listed(by_seat)
    entrants = len(scenario.lineup) if game.info.competitive else 1
    level = scenario.axes[game.info.axes[0]] if game.info.axes else DEFAULT_LEVEL
    if level not in by_level and DEFAULT_LEVEL not in by_level:
        raise InputError(f'policy: {level} has none. Add it, or add {DEFAULT_LEVEL} = "{game.info.default_policy}".')
    asked = resolver.listed(by_level.get(level, by_level.get(DEFAULT_LEVEL)))
    if not seated:
        return [(policy,) * entrants for policy in resolver.every(asked or game.info.default_policy)]
    if not game.info.competitive:
        raise InputError(f"seat_policy: in {game.info.name} the team plays one policy. Use policy instead.")
    if asked:
        raise InputError("policy and seat_policy are both given. Keep one.")
    if len(seated) != entrants:
        raise InputError(
            f"seat_policy: {entrants} entrants need {entrants} policies, not {len(seated)}. "
            "In each game, they go to the entrants in the order listed."
        )
    return [tuple(map(resolver.one, seated))]
