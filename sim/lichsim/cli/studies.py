"""The commands that play games in order to answer a designer's question."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lichsim.cli import flags
from lichsim.cli.flags import HOW, FormatFlag, Texts, flag
from lichsim.cli.game_flags import StudyWithGameFlags
from lichsim.cli.interrupts import RESUME, stoppable
from lichsim.cli.output import Format, note, print_table, prints_as_notes
from lichsim.cli.progress import progress_bar
from lichsim.text import for_shell, without_controls

if TYPE_CHECKING:
    from lichsim.workflows.studies.study import Study

app = typer.Typer()
PANEL, OWN = "Design", "What to ask"
Skills = Annotated[
    Texts, flag("NAME|FILE.py,...", "Skill levels; the first leads. Default: expert,heuristic.", flags.WHAT)
]
Games = Annotated[str | None, flag("N", "Games for each cell. Default: a few thousand for each row.", HOW)]
Plot = Annotated[str | None, flag("FILE", "Draw it here, as .png, .svg or .pdf.", HOW)]
KNOBS = "such as numbers.actions, heroes.*.health or all. See `show knobs`."


def _answer(
    study_with: Callable[..., "Study"], file: Any, parent: Path, arguments: dict[str, Any], name: str
) -> "Study":
    """Run a study with all of a command's `arguments`, print its table and findings, and save its figure as `name`."""
    from lichsim.analysis.files import check_figure_file

    plot, output_format = arguments["plot"], arguments["output_format"]
    if plot is not None:
        check_figure_file(plot)
    with stoppable(RESUME if name else ""), prints_as_notes(), progress_bar() as progress:
        study = study_with(file, flags.experiment_keys(arguments), progress, parent)
    # The findings end with the notice, so a printed table needs none.
    print_table(study.table, output_format, output_format is not Format.TABLE)
    if output_format is Format.TABLE:
        print("", *(without_controls(for_shell(finding)) for finding in study.findings), sep="\n", flush=True)
    else:
        note("\n".join(study.findings))
    folder = study.results.folder if study.results else None
    if figure := plot or (folder and folder / f"{name}.png"):
        study.plot(figure)
        note(f"The figure is in {figure}")
    if folder:
        note(f"Results are in {folder}")
    return study


@app.command(cls=StudyWithGameFlags, rich_help_panel=PANEL)
def balance(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(metavar="FILE.toml", help="Content with your hero in it.")] = None,
    hero: Annotated[
        Texts, flag("NAME,...", "Default: each new hero, or else each changed one.", OWN, "--hero", "--role")
    ] = None,
    game: flags.Game = None,
    policy: Skills = None,
    mistakes: flags.Mistakes = None,
    content: flags.Content = None,
    values: flags.Values = None,
    games: Games = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    scheduler: flags.Scheduler = None,
    out: flags.Out = None,
    plot: Plot = None,
    output_format: FormatFlag = Format.TABLE,
) -> None:
    """Is my hero balanced? Put it in each boxed hero's seat, and say where it ranks."""
    arguments = dict(locals())
    from lichsim.workflows.balance import study_balance

    _answer(study_balance, file, Path("results"), arguments, "balance")


@app.command(cls=StudyWithGameFlags, rich_help_panel=PANEL)
def sensitivity(
    context: typer.Context,
    file: flags.ExperimentFile = None,
    knobs: Annotated[Texts, flag("KEY,...", f"The values to move, {KNOBS}", OWN)] = None,
    assumptions: Annotated[
        bool,
        typer.Option("--assumptions", help="Instead, try each doubtful value's other reading.", rich_help_panel=OWN),
    ] = False,
    game: flags.Game = None,
    policy: Skills = None,
    mistakes: flags.Mistakes = None,
    seat_policy: flags.SeatPolicy = None,
    content: flags.Content = None,
    values: flags.Values = None,
    games: Games = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    scheduler: flags.Scheduler = None,
    out: flags.Out = None,
    plot: Plot = None,
    output_format: FormatFlag = Format.TABLE,
) -> None:
    """Which values matter most? Move each one step either way, and draw a tornado chart."""
    arguments = dict(locals())
    from lichsim.workflows.sensitivity import study_sensitivity

    _answer(study_sensitivity, file, Path("results"), arguments, "assumptions" if assumptions else "tornado")


@app.command(cls=StudyWithGameFlags, rich_help_panel=PANEL)
def tune(
    context: typer.Context,
    target: Annotated[str, flag("RATE", "The win rate to reach, such as 0.6 or 60%; or even, for rivals.", OWN)],
    file: flags.ExperimentFile = None,
    tolerance: Annotated[str | None, flag("T", "How near is near enough. Default: 0.02.", OWN)] = None,
    knobs: Annotated[Texts, flag("KEY[=A..B],...", f"What may change, {KNOBS}", OWN)] = None,
    steps: Annotated[str | None, flag("N", "The most that a knob with no range moves. Default: 3.", OWN)] = None,
    game: flags.Game = None,
    policy: Skills = None,
    mistakes: flags.Mistakes = None,
    seat_policy: flags.SeatPolicy = None,
    content: flags.Content = None,
    values: flags.Values = None,
    budget: Annotated[str | None, flag("N", "The most games to play in all. Default: 120000.", HOW)] = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    scheduler: flags.Scheduler = None,
    out: Annotated[str | None, flag("FILE", "For the winner. Default: a new tuned.toml.", HOW)] = None,
    plot: Plot = None,
    output_format: FormatFlag = Format.TABLE,
) -> None:
    """What should I change? Find the smallest edits that reach a win rate, and write them as content."""
    arguments = dict(locals())
    from lichsim.workflows.tune import study_tuning

    study = _answer(study_tuning, file, Path(), arguments, "")
    if study._file is None:
        raise typer.Exit(1)
    note(f"Play it with: --content {shlex.quote(str(study._file))}")
