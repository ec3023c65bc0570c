"""Assembles the contract for the trading card game."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from lichsim.api import doubts
from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.api.game import Game, GameInfo, Presenter, ResultSpec
from lichsim.api.protocols import Alternative, Listing
from lichsim.api.scenarios import Scenario
from lichsim.content.knobs import Knob
from lichsim.games.wow_tcg.build import build_rules
from lichsim.games.wow_tcg.content.faults import misleading
from lichsim.games.wow_tcg.content.knobs import knobs_of
from lichsim.games.wow_tcg.content.schema import Content, boxed_content
from lichsim.games.wow_tcg.display import listings
from lichsim.games.wow_tcg.display.describe import explanations
from lichsim.games.wow_tcg.display.narrator import Narrator
from lichsim.games.wow_tcg.display.own_decks import brought_decks, check_deck
from lichsim.games.wow_tcg.display.view import TcgViewer
from lichsim.games.wow_tcg.engine.state_machine import ENGINE
from lichsim.games.wow_tcg.options import Options, blank_variants, sample_options, scenarios_for, sides_at
from lichsim.games.wow_tcg.results import columns_of, metadata_of


class _Parts:
    def diagnose(self, content: Content, scenarios: Sequence[Scenario]) -> Iterator[Diagnostic]:
        yield from (Diagnostic(Severity.ERROR, "", text) for text in misleading(content))
        if scenarios:
            yield from (
                Diagnostic(Severity.ASSUMPTION, "", text)
                for text in doubts.assumed(content, listings.in_play(content, scenarios), listings.label)
            )

    def explain(self, content: Content) -> Mapping[str, str]:
        return dict(explanations(content))

    def knobs(self, content: Content, scenarios: Sequence[Scenario]) -> Iterable[Knob]:
        return knobs_of(content, scenarios)

    def alternatives(self, content: Content, scenarios: Sequence[Scenario]) -> Iterable[Alternative]:
        return doubts.single_readings(content, listings.in_play(content, scenarios), listings.label)

    def topics(self, as_csv: bool) -> Mapping[str, Callable[[Any], Listing]]:
        return listings.TOPICS

    imported = staticmethod(brought_decks)
    check = staticmethod(check_deck)
    variants = staticmethod(blank_variants)
    sides = staticmethod(sides_at)


GAME = Game(
    info=GameInfo(
        "wow-tcg",
        "World of Warcraft Trading Card Game",
        rules_version=2,
        competitive=True,
        default_policy="heuristic",
        entrant_table="decks",
    ),
    engine=ENGINE,
    options_model=Options,
    default_content=boxed_content,
    scenarios=scenarios_for,
    build_rules=build_rules,
    results=ResultSpec(columns_of, metadata_of),
    presenter=Presenter(lambda content, scenario, log: Narrator(content, scenario).tell(log), TcgViewer),
    checker=_Parts(),
    tunables=_Parts(),
    catalog=_Parts(),
    sample_options=sample_options,
    entrants=_Parts(),
)
