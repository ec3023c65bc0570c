"""Results with known truths, made without playing."""

import numpy as np
import pyarrow as pa

from lichsim.analysis.dataset import Dataset
from lichsim.api.metadata import GameMetadata, Piece, Tension
from lichsim.execution.results import Results
from lichsim.store.manifest import CellEntry, Manifest
from lichsim.store.parts import Span, encode_part

HEROES, REWARDS = "abcde", "uvwxyz"
METADATA = GameMetadata(
    title="Planted",
    tension=Tension(column="track", name="despair", low=0, high=7, toward_defeat=1, narrow=6, behind=4),
    heroes={key: Piece(name=key.upper(), assumed=key == "e") for key in HEROES},
    laid_out={"rewards": {key: Piece(name=key.upper()) for key in REWARDS}},
    progress_column="progress",
    difficulties=["easy", "normal", "hard"],
)


def cell(won, lineup="ab", difficulty="normal", policy="p", variant="base", **columns):
    """Return a cell and its games. `won` holds 1 for a win, 0 for a loss and 2 for a capped game."""
    entry = CellEntry(
        key="/".join(["+".join(lineup), difficulty, policy, variant]),
        lineup=list(lineup),
        players=len(lineup),
        axes={"difficulty": difficulty},
        settings={},
        policies=[policy],
        mistakes=0,
        variant=variant,
    )
    outcome = pa.array(["loss", "win", "capped"]).take(np.asarray(won, int))
    return entry, pa.table({"outcome": outcome, **columns})


def planted(cells, seed=0, content=None, metadata=METADATA, variants=None):
    """Return the `Results` of some cells, each given with its games."""
    entries, tables = zip(*cells, strict=True)
    shared = list(entries[0].columns())
    manifest = Manifest(
        lichsim_version="0",
        game="planted",
        rules_version=1,
        engine_hash="",
        policy_hashes={},
        seed=seed,
        games=max(map(len, tables)),
        precision=None,
        experiment={},
        assumptions=[],
        cell_columns=shared,
        guide=metadata,
        columns=dict.fromkeys(shared, "string") | {field.name: str(field.type) for field in tables[0].schema},
        cells=entries,
        content=content or {},
        variants=variants or {},
    )
    spans = [Span(number, 0, len(table)) for number, table in enumerate(tables)]
    return Results(Dataset(manifest, [encode_part("", spans, pa.concat_tables(tables))]), None)


def games_sharing_luck(rng, rates, games, shared=0.6):
    """Return who won, by cell and game index. In the share `shared` of games, all cells have the same luck."""
    shape = (len(rates), games)
    return np.where(rng.random(shape) < shared, rng.random(games), rng.random(shape)) < np.array(rates)[:, None]


def coverage(table, truth):
    """Return the share of the rows whose interval holds the truth."""
    return ((table["ci_low"] <= truth) & (truth <= table["ci_high"])).mean()
