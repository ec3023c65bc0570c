"""Assembles the contracts of Pandemic and Pandemic Legacy, which differ only in their content and their listings."""

from dataclasses import replace

from lichsim.api.game import Game, GameInfo, Presenter, ResultSpec
from lichsim.games.pandemic import options, positions, results
from lichsim.games.pandemic.build import build_rules
from lichsim.games.pandemic.content import tunables
from lichsim.games.pandemic.content.schema import boxed_content, boxed_legacy_content
from lichsim.games.pandemic.display import catalog, checker
from lichsim.games.pandemic.display.board_text import board_in_words
from lichsim.games.pandemic.display.narrator import narrate
from lichsim.games.pandemic.display.picture import picture
from lichsim.games.pandemic.display.view import PandemicViewer
from lichsim.games.pandemic.encoding import ENCODER
from lichsim.games.pandemic.engine.state_machine import ENGINE

GAME = Game(
    info=GameInfo(
        name="pandemic",
        title="Pandemic",
        rules_version=1,
        competitive=False,
        axes=("difficulty",),
        default_policy="regular",
        strongest_policy="expert",
        weaker_policy="novice",
        hero_table="roles",
        bgg_id=30549,
    ),
    engine=ENGINE,
    options_model=options.Options,
    default_content=boxed_content,
    scenarios=options.scenarios,
    build_rules=build_rules,
    results=ResultSpec(results.columns, results.metadata),
    presenter=Presenter(narrate, PandemicViewer, picture, board=board_in_words),
    checker=checker,
    tunables=tunables,
    catalog=catalog,
    sample_options=options.sample_options,
    positions=positions,
    encoder=ENCODER,
)

LEGACY = replace(
    GAME,
    info=replace(
        GAME.info,
        name="pandemic-legacy",
        title="Pandemic Legacy: Season 1",
        rules_version=2,
        games_a_row=16,
        bgg_id=161936,
    ),
    options_model=options.CampaignOptions,
    option_variants=options.upgrade_trials,
    default_content=boxed_legacy_content,
    catalog=catalog.LegacyCatalog(),
    positions=None,
)
