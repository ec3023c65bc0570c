"""Describes an experiment as its result folder records it."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pyarrow as pa

from lichsim.api.diagnostics import Severity
from lichsim.api.game import Game
from lichsim.api.policies import Policy
from lichsim.api.queries import assumptions_behind, notice_on
from lichsim.api.scenarios import Scenario
from lichsim.compiler.cache import hash_sources
from lichsim.content.provenance import plays_as
from lichsim.experiment.cells import Cell, cell_columns, schema_of
from lichsim.experiment.experiment import Experiment
from lichsim.experiment.policy_resolver import distinct
from lichsim.store.manifest import BASE_VARIANT, FIRST_FORMAT, FORMAT, Manifest, VariantEntry
from lichsim.text import listed, setting


def _as_written(value: Any) -> str:
    return str(getattr(value, "__name__", value))


def shared_schema(experiment: Experiment) -> pa.Schema:
    """Return the columns of all the variants together. A variant that lacks one has nulls there."""
    firsts = {cell.variant: cell for cell in reversed(experiment.cells)}
    return pa.unify_schemas([schema_of(experiment.game, own.content, firsts[own.name]) for own in experiment.variants])


def fingerprint_in(policy: Policy, contents: Mapping[str, Any], scenarios: Iterable[tuple[str, Scenario]]) -> str:
    """Return a policy's fingerprint in a run, given the variant and the scenario of each cell.

    Beyond the base variant, one scenario for each difficulty is enough to show which weights are used.
    """
    chosen = {}
    for variant, scenario in scenarios:
        lineup = (scenario.lineup, scenario.players) if variant == BASE_VARIANT else None
        chosen[variant, *scenario.axes.values(), lineup] = contents[variant], scenario
    return policy.fingerprint(chosen.values())


def skills_of(cells: Iterable[Cell]) -> dict[str, int]:
    """Return the place on the skill dial of each of the cells' policies that has one."""
    return {policy.name: policy.skill for cell in cells for policy in cell.policies if policy.skill is not None}


def underplay_caution(game: Game, contents: Iterable[Any], cells: Sequence[Cell]) -> list[str]:
    """Return a caution if a policy that was trained on the box plays changed content, or else nothing."""
    policies = {policy.name: policy for cell in cells for policy in cell.policies}
    trained = [name for name, policy in policies.items() if policy.knows_only_the_box]

    def rules_in(content: Any) -> dict[str, Any]:
        return plays_as(game.entrants.rules_in(content) if game.entrants else content)

    boxed = rules_in(game.boxed_content)
    if not trained or all(content is game.boxed_content or rules_in(content) == boxed for content in contents):
        return []
    has_one_skill = len({(cell.policy, cell.mistakes) for cell in cells}) == 1
    second_skill = f"{setting('policy', ['A', 'B'])} or {setting('mistakes', [0, 0.1])}"
    advice = f" Check it at a second skill level, with {second_skill}." if has_one_skill else ""
    known = "the shipped content" if notice_on(game, game.boxed_content) else "the boxed game"
    who = f"The {listed(trained)} {'bot was' if len(trained) == 1 else 'bots were'}"
    return [f"{who} trained on {known}, and may not get the most out of changed content.{advice}"]


def _source_hash(game: Game) -> str:
    """Hash the game's Python source. Its set-up and its columns shape every row, though they are not compiled."""
    modules = (inspect.getmodule(function) for function in (game.build_rules, game.results.columns))
    files = {Path(file) for module in modules if (file := getattr(module, "__file__", None))}
    return hash_sources(sorted({file.parent if file.with_name("__init__.py").exists() else file for file in files}))


def manifest_of(experiment: Experiment) -> Manifest:
    """Return the manifest of an experiment."""
    game, settings, cells = experiment.game, experiment.settings, experiment.cells
    policies = distinct(policy for cell in cells for policy in cell.policies)
    written = settings.model_dump(mode="json", exclude={"jobs", "out", "scheduler"}, fallback=_as_written)
    written |= experiment.options.model_dump(mode="json") | dict(experiment.study)
    content = experiment.content.model_dump(mode="json")
    variants = {
        own.name: VariantEntry(
            family=own.family,
            values=dict(own.values),
            guide=game.metadata(own.content),
            content={
                key: value
                for key, value in own.content.model_dump(mode="json").items()
                if _differs(value, content[key])
            },
        )
        for own in experiment.variants * (len(experiment.variants) > 1 or bool(settings.sweep))
    }
    measuring = game.option_variants(experiment.content, experiment.options) if game.option_variants else {}
    changed = [own.content for own in experiment.variants if own.family not in measuring]
    seated = [(cell.variant, cell.scenario) for cell in cells]
    return Manifest(
        format=FORMAT if variants or any(cell.luck for cell in cells) else FIRST_FORMAT,
        lichsim_version=version("lichsim"),
        game=game.info.name,
        rules_version=game.info.rules_version,
        engine_hash=game.engine.source_hash,
        source_hash=_source_hash(game),
        policy_hashes={name: fingerprint_in(policies[name], experiment.contents, seated) for name in sorted(policies)},
        skills=skills_of(cells),
        seed=settings.seed,
        games=settings.most_games,
        precision=settings.precision,
        command=written.pop("command", "run"),
        experiment={key: value for key, value in written.items() if value not in ([], {}, None)},
        assumptions=assumptions_behind(game, experiment.content, experiment.scenarios()),
        cautions=[
            *underplay_caution(game, changed, cells),
            *(caution.text for caution in experiment.diagnostics(Severity.CAUTION)),
        ],
        cell_columns=cell_columns(game),
        guide=game.metadata(experiment.content),
        columns={field.name: str(field.type) for field in shared_schema(experiment)},
        cells=[cell.entry() for cell in cells],
        content=content,
        variants=variants,
    )


def _differs(one: Any, other: Any) -> bool:
    """Return whether two values differ, even in their order, since components are numbered by it."""
    return repr(one) != repr(other)
