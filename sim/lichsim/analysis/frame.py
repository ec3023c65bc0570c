"""Holds every game of some results in one DataFrame, in few bytes a game."""

import contextlib

import pandas as pd
import pyarrow as pa

from lichsim.analysis.dataset import Dataset


def games_frame(dataset: Dataset) -> pd.DataFrame:
    """Return a row for each game, by cell and game index. Names are categories, and lists stay in Arrow's form."""
    texts = dataset.texts_among(dataset.manifest.columns)
    stretches = [table for _, table in sorted(dataset.scan(None, texts), key=lambda stretch: stretch[0])]
    table, uses = pa.concat_tables(stretches), {ability.column for ability in dataset.metadata.abilities}
    del stretches
    columns: dict[str, pd.Series] = {}
    for name in table.column_names:
        # Each column is let go of once it is converted, so that the games are never held twice.
        column, table = table[name].combine_chunks(), table.drop_columns(name)
        if name in texts:
            names = column.to_pandas().cat.remove_unused_categories()
            columns[name] = names.cat.reorder_categories(names.cat.categories.sort_values())
            continue
        if name in uses:
            # A sum that is too large for Arrow's bytes raises an error, where NumPy's would silently wrap around.
            with contextlib.suppress(pa.ArrowInvalid):
                column = column.cast(pa.int8())
        is_kept_as_it_is = name in uses or pa.types.is_list(column.type)
        columns[name] = column.to_pandas(types_mapper=pd.ArrowDtype if is_kept_as_it_is else None)
    pa.default_memory_pool().release_unused()
    return pd.DataFrame(columns, copy=False)
