"""Assembles the contract for the adventure game."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.api.game import Game, GameInfo, Presenter, ResultSpec
from lichsim.api.lineups import TeamOptions
from lichsim.api.protocols import Alternative, Listing
from lichsim.api.scenarios import Scenario
from lichsim.content.defaults import cautions_about_numbers
from lichsim.content.knobs import Knob
from lichsim.games.wow_adventure.build import build_rules
from lichsim.games.wow_adventure.content import sheets, stand_ins
from lichsim.games.wow_adventure.content.faults import misleading
from lichsim.games.wow_adventure.content.reach import hazards
from lichsim.games.wow_adventure.content.schema import Content, boxed_content
from lichsim.games.wow_adventure.display import listings
from lichsim.games.wow_adventure.display.describe import defaults_in, explanations
from lichsim.games.wow_adventure.display.narrator import Narrator
from lichsim.games.wow_adventure.display.picture import picture_of
from lichsim.games.wow_adventure.display.view import AdventureViewer
from lichsim.games.wow_adventure.engine.state_machine import ENGINE
from lichsim.games.wow_adventure.options import sample_options, scenarios_for
from lichsim.games.wow_adventure.results import columns_of, metadata_of


class _Parts:
    def diagnose(self, content: Content, scenarios: Sequence[Scenario]) -> Iterator[Diagnostic]:
        yield from (Diagnostic(Severity.ERROR, "", text) for text in misleading(content))
        yield from (Diagnostic(Severity.HAZARD, "", text) for text in hazards(content))
        yield from (Diagnostic(Severity.CAUTION, "", text) for text in cautions_about_numbers(defaults_in(content)))
        yield from (Diagnostic(Severity.NOTICE, "", text) for text in filter(None, [stand_ins.notice(content)]))
        if scenarios:
            yield from (Diagnostic(Severity.ASSUMPTION, "", text) for text in stand_ins.stand_ins(content))

    def explain(self, content: Content) -> Mapping[str, str]:
        return dict(explanations(content))

    def knobs(self, content: Content, scenarios: Sequence[Scenario]) -> Iterable[Knob]:
        return listings.knobs_of(content, scenarios)

    def alternatives(self, content: Content, scenarios: Sequence[Scenario]) -> Iterable[Alternative]:
        return ()

    def topics(self, as_csv: bool) -> Mapping[str, Callable[[Any], Listing]]:
        return listings.TOPICS | (listings.SHEETS if as_csv else {})

    recognizes = staticmethod(sheets.is_sheet)
    read = staticmethod(sheets.layer_from)


GAME = Game(
    info=GameInfo(
        "wow-adventure",
        "World of Warcraft: The Adventure Game",
        rules_version=1,
        competitive=True,
        default_policy="heuristic",
        hero_table="characters",
    ),
    engine=ENGINE,
    options_model=TeamOptions,
    default_content=boxed_content,
    scenarios=scenarios_for,
    build_rules=build_rules,
    results=ResultSpec(columns_of, metadata_of),
    presenter=Presenter(
        lambda content, scenario, log: Narrator(content, scenario).tell(log), AdventureViewer, picture_of
    ),
    checker=_Parts(),
    tunables=_Parts(),
    catalog=_Parts(),
    sample_options=sample_options,
    importer=_Parts(),
)
