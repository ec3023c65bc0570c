"""The flags that several commands share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from lichsim.cli.output import Format
from lichsim.games import DEFAULT_GAME, GAME_NAMES

WHAT, HOW = "What to play", "How to run it"
GAME_HELP = f"{', '.join(GAME_NAMES)}. Default: {DEFAULT_GAME}."
_NOT_OF_THE_EXPERIMENT = ("file", "plot", "output_format")


def flag(metavar: str, text: str, panel: str | None = None, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False, rich_help_panel=panel)


def experiment_keys(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """A command's arguments, in the words of an experiment file."""
    keys = {"set" if key == "values" else key: value for key, value in arguments.items()}
    if keys.get("heroes"):
        keys["heroes"] = [[lineup] for lineup in keys["heroes"]]
    if not keys.get("sealed"):
        keys.pop("sealed", None)  # Left out, it overrides no file and troubles no other game.
    return {key: value for key, value in keys.items() if key not in _NOT_OF_THE_EXPERIMENT}


Texts = list[str] | None
Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A result folder.", show_default=False)]
FormatFlag = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the table.")]
ExperimentFile = Annotated[
    Path | None, typer.Argument(metavar="EXPERIMENT.toml", help="The same keys as the flags, which override it.")
]
Game = Annotated[str | None, flag("NAME", GAME_HELP, WHAT)]
Heroes = Annotated[
    Texts, flag("A,B,...", "One lineup. Repeat the flag for more.", WHAT, "--heroes", "--roles", "--characters")
]
Players = Annotated[Texts, flag("N,...", "Every lineup of these sizes; 1 is solo play. Default: 3 in Lich King.", WHAT)]
Difficulty = Annotated[Texts, flag("NAME,...", "Difficulties, or all. Default: normal, or standard.", WHAT)]
Mistakes = Annotated[Texts, flag("P,...", "Chances, from 0 to 1, of taking a lesser option. Default: 0.", WHAT)]
SeatPolicy = Annotated[Texts, flag("A,B,...", "In a competitive game, a policy for each entrant of a table.", WHAT)]
Setup = Annotated[str | None, flag("KIND", "random (default) or first-game.", WHAT)]
Quests = Annotated[Texts, flag("A,B,C", "Quests to lay out, at most one a region.", WHAT)]
Rewards = Annotated[Texts, flag("A,B,C", "Rewards to shuffle and lay out.", WHAT)]
Seating = Annotated[str | None, flag("KIND", "random (default), or fixed in the order named.", WHAT)]
Deck = Annotated[Texts, flag("FILE|NAME", "A deck list, or a shipped deck. Repeat the flag for each entrant.", WHAT)]
Teams = Annotated[Texts, flag("A+B,C+D", "Teams of decks, by name or number; or 2v2, in the order given.", WHAT)]
Sealed = Annotated[bool, typer.Option("--sealed", help="Apply the deck rules of sealed play.", rich_help_panel=WHAT)]
Content = Annotated[
    Texts,
    flag(
        "FILE", "A TOML file, or a game's CSV, that adds to or changes the components. Repeat the flag for more.", WHAT
    ),
]
Values = Annotated[Texts, flag("KEY=VALUE", "Change one value, as in heroes.jaina.health=7. Repeat it.", WHAT, "--set")]
Seed = Annotated[str | None, flag("S", "The same seed gives the same games. Default: 0.", HOW)]
Jobs = Annotated[str | None, flag("J", "Worker processes. Default: every core.", HOW)]
Scheduler = Annotated[str | None, flag("ADDRESS", "Play on this Dask cluster, which must be a trusted one.", HOW)]
Out = Annotated[str | None, flag("DIR", "The result folder. Default: one in results/.", HOW)]
