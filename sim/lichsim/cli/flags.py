"""The flags that several commands share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from lichsim.api.registry import game_names
from lichsim.cli.game_flags import given_game_flags
from lichsim.cli.output import Format
from lichsim.constants import DEFAULT_GAME

WHAT, HOW = "What to play", "How to run it"
GAME_HELP = f"{', '.join(game_names())}. Default: {DEFAULT_GAME}."
METRIC_HELP = "Measure this column's mean, as in turns. Default: win_rate, or in a campaign games_won."
_NOT_OF_THE_EXPERIMENT = ("file", "plot", "output_format")


def flag(metavar: str, text: str, panel: str | None = None, *names: str) -> Any:
    """Return a typer option with this placeholder, help text and panel, and optionally its spellings."""
    return typer.Option(*names, metavar=metavar, help=text, show_default=False, rich_help_panel=panel)


def experiment_keys(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Return a command's arguments, and the game's own flags, as the keys of an experiment file."""
    keys = {"set" if key == "values" else key: value for key, value in arguments.items()}
    game_flags = given_game_flags(keys.pop("context")) if "context" in keys else {}
    return {key: value for key, value in keys.items() if key not in _NOT_OF_THE_EXPERIMENT} | game_flags


Texts = list[str] | None
Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A result folder.", show_default=False)]
FormatFlag = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the table.")]
ExperimentFile = Annotated[
    Path | None, typer.Argument(metavar="EXPERIMENT.toml", help="The same keys as the flags, which override it.")
]
Game = Annotated[str | None, flag("NAME", GAME_HELP, WHAT)]
Mistakes = Annotated[Texts, flag("P,...", "Chances, from 0 to 1, of taking a lesser option. Default: 0.", WHAT)]
SeatPolicy = Annotated[Texts, flag("A,B,...", "In a competitive game, a policy for each entrant of a table.", WHAT)]
Content = Annotated[
    Texts,
    flag(
        "FILE", "A TOML file, or a game's CSV, that adds to or changes the components. Repeat the flag for more.", WHAT
    ),
]
Values = Annotated[Texts, flag("KEY=VALUE", "Change one value, as in heroes.jaina.health=7. Repeat it.", WHAT, "--set")]
Sweep = Annotated[Texts, flag("KEY=A,B,...", "Play each of these values, or A..B. Repeat it for a grid.", WHAT)]
Seed = Annotated[str | None, flag("S", "The same seed gives the same games. Default: 0.", HOW)]
Jobs = Annotated[str | None, flag("J", "The cores to play on. Default: all.", HOW)]
Scheduler = Annotated[str | None, flag("ADDRESS", "Play on this Dask cluster, which must be a trusted one.", HOW)]
Out = Annotated[str | None, flag("DIR", "The result folder. Default: one in results/.", HOW)]
