"""Assembles the contracts for Pandemic and Pandemic Legacy, which share one engine."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from lichsim.api import doubts
from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.api.game import Game, GameInfo, Presenter, ResultSpec
from lichsim.api.protocols import Alternative, Listing
from lichsim.api.scenarios import Scenario
from lichsim.content.defaults import cautions_about_numbers
from lichsim.content.knobs import Knob
from lichsim.games.pandemic.build import build_rules
from lichsim.games.pandemic.content.defaults import defaults_in
from lichsim.games.pandemic.content.faults import cautions_for, misleading
from lichsim.games.pandemic.content.schema import Content, LegacyContent, boxed_legacy, boxed_pandemic
from lichsim.games.pandemic.display import listings
from lichsim.games.pandemic.display.describe import explanations
from lichsim.games.pandemic.display.narrator import Narrator
from lichsim.games.pandemic.display.picture import picture_of
from lichsim.games.pandemic.display.view import PandemicViewer
from lichsim.games.pandemic.engine.state_machine import ENGINE
from lichsim.games.pandemic.options import Options, sample_options, scenarios_for
from lichsim.games.pandemic.results import columns_of, metadata_of


class _Parts:
    def diagnose(self, content: Content, scenarios: Sequence[Scenario]) -> Iterator[Diagnostic]:
        yield from (Diagnostic(Severity.ERROR, "", text) for text in misleading(content))
        if isinstance(content, LegacyContent):
            yield from (
                Diagnostic(Severity.CAUTION, "", text)
                for text in [
                    "Each game counted here is a whole campaign, won if its last month is. "
                    "The games_won column has its record."
                ]
            )
        yield from (
            Diagnostic(Severity.CAUTION, "", text)
            for text in (*cautions_for(content), *cautions_about_numbers(defaults_in(content)))
        )
        if scenarios:
            yield from (
                Diagnostic(Severity.ASSUMPTION, "", text) for text in listings.assumptions_behind(content, scenarios)
            )

    def explain(self, content: Content) -> Mapping[str, str]:
        return dict(explanations(content))

    def knobs(self, content: Content, scenarios: Sequence[Scenario]) -> Iterable[Knob]:
        return listings.knobs_of(content, scenarios)

    def alternatives(self, content: Content, scenarios: Sequence[Scenario]) -> Iterable[Alternative]:
        return doubts.single_readings(content, listings.in_play(content, scenarios), listings.label)

    def topics(self, as_csv: bool) -> Mapping[str, Callable[[Any], Listing]]:
        return listings.topics_of("roles", "events")


class _LegacyParts(_Parts):
    def topics(self, as_csv: bool) -> Mapping[str, Callable[[Any], Listing]]:
        stickers = ("unfunded_events", "upgrades", "scars", "mutations")
        return listings.topics_of("roles", "events", *stickers, "objectives", "months")


GAME = Game(
    info=GameInfo(
        "pandemic",
        "Pandemic",
        rules_version=1,
        hero_table="roles",
        competitive=False,
        axes=("difficulty",),
        default_policy="expert",
        second_opinion="heuristic",
    ),
    engine=ENGINE,
    options_model=Options,
    default_content=boxed_pandemic,
    scenarios=scenarios_for,
    build_rules=build_rules,
    results=ResultSpec(columns_of, metadata_of),
    presenter=Presenter(
        lambda content, scenario, log: Narrator(content, scenario).tell(log), PandemicViewer, picture_of
    ),
    checker=_Parts(),
    tunables=_Parts(),
    catalog=_Parts(),
    sample_options=sample_options,
)


LEGACY = Game(
    info=GameInfo(
        "pandemic-legacy",
        "Pandemic Legacy: Season 1",
        rules_version=1,
        hero_table="roles",
        games_a_row=16,
        competitive=False,
        axes=("difficulty",),
        default_policy="expert",
        second_opinion="heuristic",
    ),
    engine=ENGINE,
    options_model=Options,
    default_content=boxed_legacy,
    scenarios=scenarios_for,
    build_rules=build_rules,
    results=ResultSpec(columns_of, metadata_of),
    presenter=Presenter(
        lambda content, scenario, log: Narrator(content, scenario).tell(log), PandemicViewer, picture_of
    ),
    checker=_LegacyParts(),
    tunables=_LegacyParts(),
    catalog=_LegacyParts(),
    sample_options=sample_options,
)
