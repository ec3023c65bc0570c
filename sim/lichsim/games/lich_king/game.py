"""Assembles the contract for Wrath of the Lich King."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.api.game import Game, GameInfo, Presenter, ResultSpec
from lichsim.api.protocols import Alternative, Listing
from lichsim.api.scenarios import Scenario
from lichsim.content.knobs import Knob
from lichsim.content.writing import toml_value
from lichsim.games.lich_king.build import build_rules
from lichsim.games.lich_king.content.faults import misleading
from lichsim.games.lich_king.content.hazards import hazards_of
from lichsim.games.lich_king.content.knobs import knobs_of
from lichsim.games.lich_king.content.schema import Content, load_content
from lichsim.games.lich_king.display import listings
from lichsim.games.lich_king.display.describe import defaults_of, explanations
from lichsim.games.lich_king.display.narrator import Narrator
from lichsim.games.lich_king.display.picture import picture_of
from lichsim.games.lich_king.display.view import LichKingViewer
from lichsim.games.lich_king.engine.state_machine import ENGINE
from lichsim.games.lich_king.options import Options, sample_options, scenarios_for
from lichsim.games.lich_king.results import columns_of, metadata_of


class _Parts:
    def diagnose(self, content: Content, scenarios: Sequence[Scenario]) -> Iterator[Diagnostic]:
        yield from (Diagnostic(Severity.ERROR, "", text) for text in misleading(content))
        yield from (Diagnostic(Severity.HAZARD, "", text) for text in hazards_of(content))
        if scenarios:
            yield from (
                Diagnostic(Severity.ASSUMPTION, "", text) for text in listings.assumptions_behind(content, scenarios)
            )
        for path, values in defaults_of(content):
            if values:
                taken = ", ".join(f"{key} = {toml_value(value)}" for key, value in values.items())
                yield Diagnostic(Severity.DEFAULT, path, taken)

    def explain(self, content: Content) -> Mapping[str, str]:
        return dict(explanations(content))

    def knobs(self, content: Content, scenarios: Sequence[Scenario]) -> Iterable[Knob]:
        return knobs_of(content, scenarios)

    def alternatives(self, content: Content, scenarios: Sequence[Scenario]) -> Iterable[Alternative]:
        return listings.readings_of(content, scenarios)

    def topics(self, as_csv: bool) -> Mapping[str, Callable[[Any], Listing]]:
        return listings.TOPICS


GAME = Game(
    info=GameInfo(
        "lich-king",
        "Wrath of the Lich King",
        rules_version=2,
        competitive=False,
        axes=("difficulty",),
        default_policy="expert",
        second_opinion="heuristic",
    ),
    engine=ENGINE,
    options_model=Options,
    default_content=load_content,
    scenarios=scenarios_for,
    build_rules=build_rules,
    results=ResultSpec(columns_of, metadata_of),
    presenter=Presenter(
        lambda content, scenario, log: Narrator(content, scenario).tell(log), LichKingViewer, picture_of
    ),
    checker=_Parts(),
    tunables=_Parts(),
    catalog=_Parts(),
    sample_options=sample_options,
)
