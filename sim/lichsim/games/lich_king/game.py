"""Wrath of the Lich King, as the rest of lichsim sees it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from lichsim.core.game import Game, Listing, Reading, Table
from lichsim.core.knobs import Knob
from lichsim.games.lich_king import listings
from lichsim.games.lich_king.columns import columns_of
from lichsim.games.lich_king.compiler import compile_rules
from lichsim.games.lich_king.content import Content, load_content
from lichsim.games.lich_king.describe import defaults_of, explanations
from lichsim.games.lich_king.engine.machine import MACHINE
from lichsim.games.lich_king.faults import misleading
from lichsim.games.lich_king.guide import guide_to
from lichsim.games.lich_king.hazards import hazards_of
from lichsim.games.lich_king.knobs import knobs_of
from lichsim.games.lich_king.narrator import Narrator
from lichsim.games.lich_king.options import Options, sample_options, tables_for
from lichsim.games.lich_king.picture import picture_of
from lichsim.games.lich_king.view import LichKingViewer

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa

    from lichsim.core.guide import Guide
    from lichsim.core.log import Entry
    from lichsim.core.picture import Picture
    from lichsim.core.records import Record


class LichKing(Game[Content, Options]):
    name = "lich-king"
    title = "Wrath of the Lich King"
    rules_version = 2
    competitive = False
    axes = ("difficulty",)
    content_model = Content
    options_model = Options
    machine = MACHINE
    default_policy = "expert"
    second_opinion = "heuristic"

    @functools.cached_property
    def boxed_content(self) -> Content:
        return load_content()

    def faults(self, content: Content) -> Iterable[str]:
        return misleading(content)

    def hazards(self, content: Content) -> list[str]:
        return hazards_of(content)

    def explain(self, content: Content) -> Mapping[str, str]:
        return dict(explanations(content))

    def defaults(self, content: Content) -> Mapping[str, Mapping[str, Any]]:
        """Return the values that are played for the keys that abilities and effects leave out, by dotted path."""
        return dict(defaults_of(content))

    def knobs(self, content: Content, tables: Sequence[Table]) -> list[Knob]:
        return list(knobs_of(content, tables))

    def other_readings(self, content: Content, tables: Sequence[Table]) -> list[Reading]:
        return listings.readings_of(content, tables)

    def ability_columns(self, content: Content, hero: str) -> Mapping[str, str]:
        own = (placed for placed in content.abilities if placed.keys[:2] == ("heroes", hero))
        return {placed.column: placed.ability.name or placed.key for placed in own if placed.column}

    def tables(self, content: Content, options: Options) -> list[Table]:
        return tables_for(content, options)

    def compile_rules(self, content: Content, table: Table) -> Record:
        return compile_rules(content, table)

    def columns(self, content: Content, rows: np.ndarray[Any, Any]) -> dict[str, pa.Array]:
        return columns_of(content, rows)

    def guide(self, content: Content) -> Guide:
        return guide_to(self.title, content)

    def picture(self, content: Content, table: Table, state: Any) -> Picture:
        return picture_of(content, table, state)

    def narrate(self, content: Content, table: Table, log: Iterable[Entry]) -> Iterator[str]:
        return Narrator(content, table).tell(log)

    def viewer(self, content: Content, table: Table) -> LichKingViewer:
        return LichKingViewer(content, table)

    def sample_options(self, content: Content) -> list[dict[str, Any]]:
        return sample_options(content)

    def assumptions(self, content: Content, tables: Sequence[Table]) -> list[str]:
        return listings.assumptions_behind(content, tables)

    def topics(self) -> Mapping[str, Callable[[Content], Listing]]:
        return listings.TOPICS


GAME = LichKing()
