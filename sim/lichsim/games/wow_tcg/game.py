"""The card game, as the rest of lichsim sees it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from lichsim.core import doubts
from lichsim.core.game import Brought, Findings, Game, Listing, OwnVariant, Reading, Table
from lichsim.games.wow_tcg import listings
from lichsim.games.wow_tcg.columns import columns_of, guide_to
from lichsim.games.wow_tcg.compiler import compile_rules
from lichsim.games.wow_tcg.content import Content, boxed_content
from lichsim.games.wow_tcg.describe import explanations
from lichsim.games.wow_tcg.engine.machine import MACHINE
from lichsim.games.wow_tcg.faults import misleading
from lichsim.games.wow_tcg.knobs import knobs_of
from lichsim.games.wow_tcg.narrator import Narrator
from lichsim.games.wow_tcg.options import Options, blank_variants, sample_options, sides_at, tables_for
from lichsim.games.wow_tcg.own_decks import brought_decks, check_deck
from lichsim.games.wow_tcg.view import TcgViewer

if TYPE_CHECKING:
    from pathlib import Path

    import numpy as np
    import pyarrow as pa

    from lichsim.core.guide import Guide
    from lichsim.core.knobs import Knob
    from lichsim.core.log import Entry
    from lichsim.core.overlay import Layer
    from lichsim.core.records import Record


class WowTcg(Game[Content, Options]):
    name = "wow-tcg"
    title = "World of Warcraft Trading Card Game"
    rules_version = 2
    competitive = True
    content_model = Content
    options_model = Options
    machine = MACHINE
    entrant_table = "decks"

    @property
    def boxed_content(self) -> Content:
        return boxed_content()

    def faults(self, content: Content) -> Iterable[str]:
        return misleading(content)

    def explain(self, content: Content) -> Mapping[str, str]:
        return dict(explanations(content))

    def knobs(self, content: Content, tables: Sequence[Table]) -> list[Knob]:
        return list(knobs_of(content, tables))

    def other_readings(self, content: Content, tables: Sequence[Table]) -> list[Reading]:
        return doubts.single_readings(content, listings.in_play(content, tables), listings.label)

    def assumptions(self, content: Content, tables: Sequence[Table]) -> list[str]:
        return doubts.assumed(content, listings.in_play(content, tables), listings.label)

    def brought(self, options: Options, files: Sequence[Layer], folders: Mapping[str, Path]) -> Brought:
        return brought_decks(options, files, folders)

    def own_variants(self, content: Content, options: Options) -> Mapping[str, OwnVariant]:
        return blank_variants(content, options)

    def check_file(
        self, path: Path, files: Sequence[Layer], values: Sequence[Layer], keys: Mapping[str, Any]
    ) -> Findings:
        return check_deck(path, files, values, keys)

    def sides(self, table: Table) -> Sequence[str]:
        return sides_at(table)

    def tables(self, content: Content, options: Options) -> list[Table]:
        return tables_for(content, options)

    def compile_rules(self, content: Content, table: Table) -> Record:
        return compile_rules(content, table)

    def columns(self, content: Content, rows: np.ndarray[Any, Any]) -> dict[str, pa.Array]:
        return columns_of(content, rows)

    def guide(self, content: Content) -> Guide:
        return guide_to(self.title, content)

    def narrate(self, content: Content, table: Table, log: Iterable[Entry]) -> Iterator[str]:
        return Narrator(content, table).tell(log)

    def viewer(self, content: Content, table: Table) -> TcgViewer:
        return TcgViewer(content, table)

    def sample_options(self, content: Content) -> list[dict[str, Any]]:
        return sample_options(content)

    def topics(self) -> Mapping[str, Callable[[Content], Listing]]:
        return listings.TOPICS


GAME = WowTcg()
