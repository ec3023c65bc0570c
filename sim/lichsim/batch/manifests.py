"""An experiment, as its result folder records it."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from typing import Any

import pyarrow as pa

from lichsim.analysis.words import listed
from lichsim.batch.cells import Cell, cell_columns, schema_of
from lichsim.batch.experiment import Experiment
from lichsim.batch.players import distinct
from lichsim.core.game import Game, Table
from lichsim.core.policies import Policy
from lichsim.core.provenance import plays_as
from lichsim.store.manifest import BASE_VARIANT, FIRST_FORMAT, FORMAT, Manifest, VariantEntry


def _as_written(value: Any) -> str:
    return str(getattr(value, "__name__", value))


def shared_schema(experiment: Experiment) -> pa.Schema:
    """A variant can have columns that others lack. There they are null."""
    firsts = {cell.variant: cell for cell in reversed(experiment.cells)}
    return pa.unify_schemas([schema_of(experiment.game, own.content, firsts[own.name]) for own in experiment.variants])


def fingerprint_in(policy: Policy, contents: Mapping[str, Any], tables: Iterable[tuple[str, Table]]) -> str:
    """`tables` has each cell's variant too. Beyond the base, one table a difficulty shows which weights are used."""
    chosen = {
        (variant, *table.axes.values(), (table.lineup, table.players) if variant == BASE_VARIANT else None): (
            contents[variant],
            table,
        )
        for variant, table in tables
    }
    return policy.fingerprint(chosen.values())


def underplay_caution(game: Game[Any, Any], contents: Iterable[Any], cells: Sequence[Cell]) -> list[str]:
    policies = {policy.name: policy for cell in cells for policy in cell.policies}
    trained = [name for name, policy in policies.items() if policy.knows_only_the_box]

    def rules_in(content: Any) -> dict[str, Any]:
        return {key: value for key, value in plays_as(content).items() if key != game.entrant_table}

    boxed = rules_in(game.boxed_content)
    if not trained or all(content is game.boxed_content or rules_in(content) == boxed for content in contents):
        return []
    has_one_skill = len({(cell.policy, cell.mistakes) for cell in cells}) == 1
    advice = " Check it at a second skill level, with --policy A,B or --mistakes 0,0.1." * has_one_skill
    verb = "was" if len(trained) == 1 else "were"
    known = "the shipped content" if game.notice(game.boxed_content) else "the boxed game"
    return [f"{listed(trained)} {verb} trained on {known}, and may under-play changed content.{advice}"]


def manifest_of(experiment: Experiment) -> Manifest:
    game, settings, cells = experiment.game, experiment.settings, experiment.cells
    policies = distinct(policy for cell in cells for policy in cell.policies)
    written = settings.model_dump(mode="json", exclude={"jobs", "out", "scheduler"}, fallback=_as_written)
    written |= experiment.options.model_dump(mode="json") | dict(experiment.study)
    content = experiment.content.model_dump(mode="json")
    variants = {
        own.name: VariantEntry(
            family=own.family,
            values=dict(own.values),
            guide=game.guide(own.content),
            content={
                key: value
                for key, value in own.content.model_dump(mode="json").items()
                if _differs(value, content[key])
            },
        )
        for own in experiment.variants * (len(experiment.variants) > 1 or bool(settings.sweep))
    }
    seated = [(cell.variant, cell.table) for cell in cells]
    return Manifest(
        format=FORMAT if variants or any(cell.luck for cell in cells) else FIRST_FORMAT,
        lichsim_version=version("lichsim"),
        game=game.name,
        rules_version=game.rules_version,
        engine_hash=game.machine.source_hash,
        policy_hashes={name: fingerprint_in(policies[name], experiment.contents, seated) for name in sorted(policies)},
        seed=settings.seed,
        games=settings.most_games,
        precision=settings.precision,
        command=written.pop("command", "run"),
        experiment={key: value for key, value in written.items() if value not in ([], {}, None)},
        assumptions=game.assumptions(experiment.content, experiment.tables()),
        cautions=[
            *underplay_caution(game, experiment.contents.values(), cells),
            *dict.fromkeys(own for content in experiment.contents.values() for own in game.cautions(content)),
        ],
        cell_columns=cell_columns(game),
        guide=game.guide(experiment.content),
        columns={field.name: str(field.type) for field in shared_schema(experiment)},
        cells=[cell.entry() for cell in cells],
        content=content,
        variants=variants,
    )


def _differs(one: Any, other: Any) -> bool:
    """Order counts too: components are numbered by it."""
    return repr(one) != repr(other)
