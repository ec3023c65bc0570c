"""The commands that read a result folder, and print or draw what its games show."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

import lichsim
from lichsim.analysis.kinds import kinds_in_words
from lichsim.analysis.players import played_by
from lichsim.cli.flags import METRIC_HELP, Folder, FormatFlag, Texts, flag
from lichsim.cli.output import Format, note, print_table, prints_as_notes
from lichsim.content.names import fold
from lichsim.errors import InputError
from lichsim.text import call, without_controls

app = typer.Typer()
PANEL = "Read results"
Kind = Annotated[str, typer.Argument(metavar="KIND", help=kinds_in_words(), show_default=False)]
Where = Annotated[Texts, flag("COLUMN=VALUE,...", "Only these cells, as in players=3. Repeat the flag for more.")]
By = Annotated[Texts, flag("COLUMN,...", "Split further by these columns, such as difficulty.")]


class FigureFormat(StrEnum):
    """The file formats in which a figure can be saved."""

    PNG = "png"
    SVG = "svg"
    PDF = "pdf"


def _load(folder: Path, where: Texts, says_who: bool = False) -> "lichsim.Results":
    """Open a result folder, keeping only the cells that the --where flags choose. A table needs `says_who`."""
    conditions: dict[str, list[str]] = {}
    for condition in where or []:
        column, equals, value = condition.partition("=")
        if not equals:
            raise InputError(f"--where {condition} names no column. Write COLUMN=VALUE, as in players=3.")
        conditions.setdefault(fold(column), []).append(value)
    results = lichsim.load(folder)
    results = results.where(**conditions) if conditions else results
    if says_who:
        note(played_by(results._dataset.cells["policy"], results._dataset.manifest.skills))
    return results


@app.command(rich_help_panel=PANEL)
def summary(
    folder: Folder,
    by: Annotated[Texts, flag("COLUMN,...", "Group by these columns. Policies and variants stay apart.")] = None,
    where: Where = None,
    output_format: FormatFlag = Format.TABLE,
) -> None:
    """Print win rates, with 95% intervals."""
    print_table(_load(folder, where, says_who=True).summary(by), output_format)


@app.command(rich_help_panel=PANEL)
def heroes(folder: Folder, by: By = None, where: Where = None, output_format: FormatFlag = Format.TABLE) -> None:
    """Print what each hero adds to the win rate. `plot DIR heroes` and `plot DIR synergy` draw it."""
    print_table(_load(folder, where, says_who=True).heroes(by), output_format)


@app.command(rich_help_panel=PANEL)
def compare(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A result folder. With two, it is the baseline.")],
    other: Annotated[Path | None, typer.Argument(metavar="[OTHER]", help="A second one, to compare with it.")] = None,
    by: Annotated[Texts, flag("COLUMN", "The column whose values are compared.")] = None,
    baseline: Annotated[
        str | None, flag("VALUE", "The value that the others are held against. Default: the first.")
    ] = None,
    within: Annotated[Texts, flag("COLUMN,...", "Give each value of these columns its own rows.")] = None,
    margin: Annotated[str, flag("M", "A smaller difference counts as none. Default: 0.02.")] = "0.02",
    metric: Annotated[str | None, flag("COLUMN", METRIC_HELP)] = None,
    flipped: Annotated[bool, typer.Option("--flipped", help="List the games that only one side won.")] = False,
    plot: Annotated[str | None, flag("FILE", "Also draw it, as .png, .svg or .pdf.")] = None,
    where: Where = None,
    output_format: FormatFlag = Format.TABLE,
) -> None:
    """Print how the win rate, or any other measure, differs from a baseline's, and whether that is clear."""
    if other is not None and baseline is not None:
        raise InputError("with two folders, the first is the baseline. Leave out --baseline.")
    results = _load(other or folder, where, says_who=True)
    options: dict[str, Any] = {"by": by, "within": within, "margin": margin, "metric": metric}
    options["baseline"] = baseline if other is None else _load(folder, where, says_who=True)
    if plot is not None:
        results.plot("compare", plot, **options)
    print_table(results.compare(flipped=flipped, **options), output_format)


@app.command(rich_help_panel=PANEL)
def table(
    folder: Folder, kind: Kind, by: By = None, where: Where = None, output_format: FormatFlag = Format.TABLE
) -> None:
    """Print the numbers behind a figure, such as the ranking of lineups."""
    print_table(_load(folder, where, says_who=True).table(kind, by), output_format)


@app.command(rich_help_panel=PANEL)
def plot(
    folder: Folder,
    kind: Kind,
    by: By = None,
    where: Where = None,
    out: Annotated[str | None, flag("FILE", "A .png, .svg or .pdf file. Default: DIR/KIND.png.")] = None,
    file_format: Annotated[
        FigureFormat | None, typer.Option("--format", case_sensitive=False, help="The format of the default file.")
    ] = None,
) -> None:
    """Draw a figure."""
    results = _load(folder, where)
    name = results._questions.name_of(kind, "compare")
    path = str(folder.expanduser() / f"{name}.{file_format or FigureFormat.PNG}") if out is None else out
    if file_format and not path.lower().endswith(f".{file_format}"):
        raise InputError(f"--out {out} does not end in .{file_format}. Change it, or leave out --format.")
    results.plot(name, path, by=by)
    note(f"The figure is in {path}")


@app.command(rich_help_panel=PANEL)
def report(
    folder: Folder,
    where: Where = None,
    out: Annotated[str | None, flag("FILE", "The file to write. Default: DIR/report.html.")] = None,
) -> None:
    """Write the findings, figures and tables into one HTML file."""
    note(f"The report is in {_load(folder, where).report(out)}")


@app.command(rich_help_panel=PANEL)
def replay(
    folder: Folder,
    cell: Annotated[str | None, flag("KEY", "A key from the summary, or enough of its words.")] = None,
    index: Annotated[str | None, flag("N", "The game's index in its cell. Default: 0.")] = None,
    pick: Annotated[str | None, flag("WHICH", "Choose a game: closest, typical or fastest-loss.")] = None,
    board: Annotated[str | None, flag("FILE", "Also draw the board, as .png, .svg or .pdf.")] = None,
    position: Annotated[str | None, flag("FILE", "Also write the position at --turn, as .toml, for advise.")] = None,
    turn: Annotated[str | None, flag("N", "The turn at whose start. Default: the end, or 1 for a position.")] = None,
    policy: Annotated[Texts, flag("FILE.py", "Your own policy, if one played the game.")] = None,
    where: Where = None,
) -> None:
    """Tell a stored game turn by turn, and check it against its row."""
    from lichsim.workflows.positions import write_position
    from lichsim.workflows.replay import Replay

    if turn is not None and board is None and position is None:
        raise InputError("--turn says when to draw the board or write the position. Add --board or --position.")
    with prints_as_notes():
        game = Replay(_load(folder, where), cell, index, policy, pick)
        if position is not None:
            path = write_position(game.position(1 if turn is None else turn), position, game.heading.splitlines()[0])
            note(f"The position is in {path}. Ask about it with: {call('advise', str(path))}")
        if board is not None:
            game.board(turn, board)
            note(f"The board is in {board}")
    print(without_controls(game.story()))
