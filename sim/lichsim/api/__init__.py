"""Everything that the author of a game needs. Import it with `from lichsim import api`.

The names in `__all__` are public, and stay as they are from one release to the next. The modules inside this package
are private. Start with `Game`, which gathers the other parts.
"""

import importlib
from typing import TYPE_CHECKING

__all__ = [
    "MAX_CARD_TYPES",
    "MAX_SEATS",
    "NONE",
    "Alternative",
    "Bag",
    "BaseChance",
    "BaseState",
    "BaseTally",
    "Catalog",
    "Checker",
    "Context",
    "Diagnostic",
    "Engine",
    "Entry",
    "Flag",
    "Game",
    "GameInfo",
    "GameMetadata",
    "Importer",
    "InputError",
    "Int8",
    "Int16",
    "Int32",
    "Int64",
    "Ints",
    "Knob",
    "Layer",
    "Listed",
    "Model",
    "Option",
    "Outcome",
    "Picture",
    "Piece",
    "Presenter",
    "Record",
    "RecordViewer",
    "ResultSpec",
    "Scenario",
    "Seating",
    "Severity",
    "Spot",
    "Stream",
    "Tension",
    "Tunables",
    "View",
    "Viewer",
    "Whole",
    "add_to_bag",
    "allocate",
    "clear_record",
    "draw_from_bag",
    "jit",
    "list_column",
    "named",
    "note",
    "open_stream",
    "random_below",
    "random_member",
    "register",
    "tally_columns",
]

# Each module is imported when one of its names is first used, so that reading a result folder never loads numba.
_NAMES_BY_MODULE = {
    "api.columns": ["list_column", "named", "tally_columns"],
    "api.diagnostics": ["Diagnostic", "Severity"],
    "api.game": ["Game", "GameInfo", "Presenter", "ResultSpec"],
    "api.lineups": ["Seating"],
    "api.metadata": ["GameMetadata", "Piece", "Tension"],
    "api.options": ["Option"],
    "api.picture": ["Picture", "Spot"],
    "api.policies": ["register"],
    "api.protocols": ["Alternative", "Catalog", "Checker", "Importer", "Tunables"],
    "api.record_view": ["RecordViewer"],
    "api.scenarios": ["Scenario"],
    "api.view": ["View", "Viewer"],
    "compiler.jit": ["jit"],
    "constants": ["MAX_SEATS", "Outcome"],
    "content.knobs": ["Knob"],
    "content.overlay": ["Layer"],
    "content.validation": ["Listed", "Model", "Whole"],
    "engine.context": ["Context"],
    "engine.decks": ["MAX_CARD_TYPES", "Bag", "add_to_bag", "draw_from_bag"],
    "engine.interface": ["BaseChance", "BaseState", "BaseTally", "Engine"],
    "engine.log": ["Entry", "note"],
    "engine.primitives": ["clear_record"],
    "engine.records": ["NONE", "Flag", "Int8", "Int16", "Int32", "Int64", "Ints", "Record", "allocate"],
    "engine.rng": ["Stream", "open_stream", "random_below", "random_member"],
    "errors": ["InputError"],
}

if TYPE_CHECKING:
    from lichsim.api.columns import list_column, named, tally_columns
    from lichsim.api.diagnostics import Diagnostic, Severity
    from lichsim.api.game import Game, GameInfo, Presenter, ResultSpec
    from lichsim.api.lineups import Seating
    from lichsim.api.metadata import GameMetadata, Piece, Tension
    from lichsim.api.options import Option
    from lichsim.api.picture import Picture, Spot
    from lichsim.api.policies import register
    from lichsim.api.protocols import Alternative, Catalog, Checker, Importer, Tunables
    from lichsim.api.record_view import RecordViewer
    from lichsim.api.scenarios import Scenario
    from lichsim.api.view import View, Viewer
    from lichsim.compiler.jit import jit
    from lichsim.constants import MAX_SEATS, Outcome
    from lichsim.content.knobs import Knob
    from lichsim.content.overlay import Layer
    from lichsim.content.validation import Listed, Model, Whole
    from lichsim.engine.context import Context
    from lichsim.engine.decks import MAX_CARD_TYPES, Bag, add_to_bag, draw_from_bag
    from lichsim.engine.interface import BaseChance, BaseState, BaseTally, Engine
    from lichsim.engine.log import Entry, note
    from lichsim.engine.primitives import clear_record
    from lichsim.engine.records import NONE, Flag, Int8, Int16, Int32, Int64, Ints, Record, allocate
    from lichsim.engine.rng import Stream, open_stream, random_below, random_member
    from lichsim.errors import InputError
else:
    # Type checkers must not see these two functions, or they would accept any misspelt name.

    def __getattr__(name):
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                globals()[name] = getattr(importlib.import_module(f"lichsim.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return list(__all__)
