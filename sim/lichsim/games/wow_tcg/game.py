"""Assembles the contract for the trading card game."""

from lichsim.api.game import Game, GameInfo, Presenter, ResultSpec
from lichsim.games.wow_tcg import deck_builder, options, results
from lichsim.games.wow_tcg.build import build_rules
from lichsim.games.wow_tcg.content import tunables
from lichsim.games.wow_tcg.content.schema import boxed_content
from lichsim.games.wow_tcg.dealer import DEALER
from lichsim.games.wow_tcg.display import catalog, checker, entrants
from lichsim.games.wow_tcg.display.board_text import board_in_words
from lichsim.games.wow_tcg.display.narrator import narrate
from lichsim.games.wow_tcg.display.view import TcgViewer
from lichsim.games.wow_tcg.encoding import ENCODER
from lichsim.games.wow_tcg.engine.state_machine import ENGINE

GAME = Game(
    info=GameInfo(
        "wow-tcg",
        "World of Warcraft Trading Card Game",
        rules_version=3,
        competitive=True,
        default_policy="heuristic",
        strongest_policy="expert",
        entrant_table="decks",
    ),
    engine=ENGINE,
    options_model=options.Options,
    default_content=boxed_content,
    scenarios=options.scenarios,
    build_rules=build_rules,
    results=ResultSpec(results.columns, results.metadata),
    presenter=Presenter(narrate, TcgViewer, narrate_to=narrate, board=board_in_words),
    checker=checker,
    entrants=entrants,
    option_variants=entrants.variants,
    deck_builder=deck_builder,
    tunables=tunables,
    dealer=DEALER,
    catalog=catalog,
    sample_options=options.sample_options,
    encoder=ENCODER,
)
