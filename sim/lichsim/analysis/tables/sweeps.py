"""Tabulates the win rate at each point of a sweep."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from lichsim.analysis.dataset import Dataset
from lichsim.analysis.tables.summary import summarise
from lichsim.store.manifest import Manifest


def swept_keys(manifest: Manifest) -> list[str]:
    """Return the keys of the content that the run sweeps, in the order in which they were given."""
    return list(dict.fromkeys(key for variant in manifest.variants.values() for key in variant.values))


def swept_value(manifest: Manifest, variant: str, key: str) -> Any:
    """Return a swept key's value in one variant. A list or a table is returned as text."""
    value = manifest.variants[variant].values.get(key)
    return value if isinstance(value, int | str) else str(value)


def responses(dataset: Dataset, by: Sequence[str]) -> pd.DataFrame:
    """Return the win rates of the groups of `by`, which includes the variant, with a column for each swept key."""
    table, keys = summarise(dataset, by), swept_keys(dataset.manifest)
    for key in keys:
        # A key may share its name with a column, in a game whose content is flat.
        column = [swept_value(dataset.manifest, variant, key) for variant in table["variant"]]
        table.insert(list(table.columns).index("games"), f"{key} (swept)" if key in table else key, column)
    places = {
        "group": table.groupby([name for name in by if name != "variant"], sort=False).ngroup(),
        "family": pd.factorize(table["variant"].map(lambda name: dataset.manifest.variants[name].family))[0],
        **{key: table[key] for key in keys if table[key].dtype.kind in "ib"},
    }
    return table.loc[pd.DataFrame(places).sort_values(list(places)).index].reset_index(drop=True)
