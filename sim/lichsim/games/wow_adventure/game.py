"""Assembles the contract for the adventure game."""

from lichsim.api.game import Game, GameInfo, Presenter, ResultSpec
from lichsim.api.protocols import OwnBox
from lichsim.games.wow_adventure import options, results
from lichsim.games.wow_adventure.build import build_rules
from lichsim.games.wow_adventure.content import sheets, tunables, workbook
from lichsim.games.wow_adventure.content.missing import missing
from lichsim.games.wow_adventure.content.schema import boxed_content
from lichsim.games.wow_adventure.display import catalog, checker
from lichsim.games.wow_adventure.display.board_text import board_in_words
from lichsim.games.wow_adventure.display.narrator import narrate
from lichsim.games.wow_adventure.display.picture import bare_board, picture
from lichsim.games.wow_adventure.display.view import AdventureViewer
from lichsim.games.wow_adventure.encoding import ENCODER
from lichsim.games.wow_adventure.engine.state_machine import ENGINE

GAME = Game(
    info=GameInfo(
        name="wow-adventure",
        title="World of Warcraft: The Adventure Game",
        rules_version=1,
        competitive=True,
        default_policy="heuristic",
        hero_table="characters",
    ),
    engine=ENGINE,
    options_model=options.Options,
    default_content=boxed_content,
    scenarios=options.scenarios,
    build_rules=build_rules,
    results=ResultSpec(results.columns, results.metadata),
    presenter=Presenter(narrate, AdventureViewer, picture, narrate_to=narrate, board=board_in_words),
    checker=checker,
    importer=sheets,
    own_box=OwnBox(workbook.workbook, workbook.read, missing, bare_board),
    tunables=tunables,
    catalog=catalog,
    sample_options=options.sample_options,
    encoder=ENCODER,
)
