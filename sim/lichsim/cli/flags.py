"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from lichsim.cli.output import Format


def flag(metavar: str, text: str, panel: str | None = None) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=False, rich_help_panel=panel)


Texts = list[str] | None
Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A result folder.", show_default=False)]
FormatFlag = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the table.")]
