"""Pandemic and Pandemic Legacy, as the rest of lichsim sees them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from lichsim.core.doubts import single_readings
from lichsim.core.game import Game, Listing, Reading, Table
from lichsim.core.knobs import Knob
from lichsim.core.left_out import cautions_about_numbers
from lichsim.games.pandemic import listings
from lichsim.games.pandemic.columns import columns_of, guide_to
from lichsim.games.pandemic.compiler import compile_rules
from lichsim.games.pandemic.content import Content, LegacyContent, boxed_legacy, boxed_pandemic
from lichsim.games.pandemic.defaults import defaults_in
from lichsim.games.pandemic.describe import explanations
from lichsim.games.pandemic.engine.machine import MACHINE
from lichsim.games.pandemic.faults import cautions_for, misleading
from lichsim.games.pandemic.narrator import Narrator
from lichsim.games.pandemic.options import Options, sample_options, tables_for
from lichsim.games.pandemic.picture import picture_of
from lichsim.games.pandemic.view import PandemicViewer

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa

    from lichsim.core.guide import Guide
    from lichsim.core.log import Entry
    from lichsim.core.picture import Picture
    from lichsim.core.records import Record


class Pandemic(Game[Content, Options]):
    name = "pandemic"
    title = "Pandemic"
    rules_version = 1
    competitive = False
    axes = ("difficulty",)
    content_model: type[Content] = Content
    options_model = Options
    machine = MACHINE
    default_policy = "expert"
    second_opinion = "heuristic"
    hero_table = "roles"

    @property
    def boxed_content(self) -> Content:
        return boxed_pandemic()

    def faults(self, content: Content) -> Iterable[str]:
        return misleading(content)

    def cautions(self, content: Content) -> list[str]:
        return [*cautions_for(content), *cautions_about_numbers(defaults_in(content))]

    def explain(self, content: Content) -> Mapping[str, str]:
        return dict(explanations(content))

    def knobs(self, content: Content, tables: Sequence[Table]) -> list[Knob]:
        return list(listings.knobs_of(content, tables))

    def other_readings(self, content: Content, tables: Sequence[Table]) -> list[Reading]:
        return single_readings(content, listings.in_play(content, tables), listings.label)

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

    def viewer(self, content: Content, table: Table) -> PandemicViewer:
        return PandemicViewer(content, table)

    def sample_options(self, content: Content) -> list[dict[str, Any]]:
        return sample_options(content)

    def assumptions(self, content: Content, tables: Sequence[Table]) -> list[str]:
        return listings.assumptions_behind(content, tables)

    def topics(self) -> Mapping[str, Callable[[Content], Listing]]:
        return listings.topics_of("roles", "events")


class PandemicLegacy(Pandemic):
    name = "pandemic-legacy"
    title = "Pandemic Legacy: Season 1"
    content_model = LegacyContent
    games_a_row = 16

    @property
    def boxed_content(self) -> LegacyContent:
        return boxed_legacy()

    def cautions(self, content: Content) -> list[str]:
        row = (
            "Each game counted here is a whole campaign, won if its last month is. The games_won column has its record."
        )
        return [row, *super().cautions(content)]

    def topics(self) -> Mapping[str, Callable[[Content], Listing]]:
        stickers = ("unfunded_events", "upgrades", "scars", "mutations")
        return listings.topics_of("roles", "events", *stickers, "objectives", "months")


GAME, LEGACY = Pandemic(), PandemicLegacy()
