"""Assembles the game contract for Wrath of the Lich King."""

from lichsim.api.game import Game, GameInfo, Presenter, ResultSpec
from lichsim.games.lich_king import positions, results
from lichsim.games.lich_king.build import build_rules
from lichsim.games.lich_king.content import tunables
from lichsim.games.lich_king.content.schema import boxed_content
from lichsim.games.lich_king.display import catalog, checker
from lichsim.games.lich_king.display.board_text import board_in_words
from lichsim.games.lich_king.display.narrator import narrate
from lichsim.games.lich_king.display.picture import picture
from lichsim.games.lich_king.display.view import LichKingViewer
from lichsim.games.lich_king.encoding import ENCODER
from lichsim.games.lich_king.engine.state_machine import ENGINE
from lichsim.games.lich_king.options import DEALER, Options, sample_options, scenarios

GAME = Game(
    info=GameInfo(
        name="lich-king",
        title="Wrath of the Lich King",
        rules_version=2,
        competitive=False,
        axes=("difficulty",),
        default_policy="regular",
        strongest_policy="expert",
        weaker_policy="novice",
        bgg_id=342848,
    ),
    engine=ENGINE,
    options_model=Options,
    default_content=boxed_content,
    scenarios=scenarios,
    build_rules=build_rules,
    results=ResultSpec(results.columns, results.metadata),
    presenter=Presenter(narrate, LichKingViewer, picture, board=board_in_words),
    checker=checker,
    tunables=tunables,
    catalog=catalog,
    sample_options=sample_options,
    dealer=DEALER,
    positions=positions,
    encoder=ENCODER,
)
