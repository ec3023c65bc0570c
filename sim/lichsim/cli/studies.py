"""The commands that play games in order to answer a player's or a designer's question."""

import contextlib
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lichsim.cli import flags
from lichsim.cli.flags import HOW, FormatFlag, Texts, flag
from lichsim.cli.game_flags import StudyWithGameFlags
from lichsim.cli.interrupts import RESUME, stoppable
from lichsim.cli.output import Format, note, print_sentences, print_table, prints_as_notes
from lichsim.cli.progress import progress_bar

if TYPE_CHECKING:
    from lichsim.workflows.studies.study import Study

app = typer.Typer()
PANEL, OWN, UNSAID = "Design", "What to ask", "For the plays that do not say"
Skills = Annotated[
    Texts,
    flag("NAME|FILE.py,...", "Who plays; the first leads. Default in a team game: regular,novice,expert.", flags.WHAT),
]
Games = Annotated[str | None, flag("N", "Games for each cell. Default: a few thousand for each row.", HOW)]
Plot = Annotated[str | None, flag("FILE", "Draw it here, as .png, .svg or .pdf.", HOW)]
Metric = Annotated[str | None, flag("COLUMN", flags.METRIC_HELP, OWN)]
KNOBS = "such as numbers.actions, heroes.*.health or all. See `show knobs`."


def _answer(
    study_with: Callable[..., "Study"],
    file: Any,
    parent: Path,
    arguments: dict[str, Any],
    name: str,
    words_first: bool = False,
) -> "Study":
    """Run a study with all of a command's `arguments`, print its table and findings, and save its figure as `name`.

    With `words_first`, the findings come before the table, and the study may announce the first of them early.
    """
    from lichsim.analysis.files import check_figure_file

    plot, output_format = arguments["plot"], arguments["output_format"]
    if plot is not None:
        check_figure_file(plot)
    said: list[str] = []

    def say(sentences: list[str]) -> None:
        said.extend(sentences)
        if output_format is Format.TABLE:
            print_sentences(sentences)
        else:
            note("\n".join(filter(None, sentences)))

    with stoppable(RESUME if name else ""), prints_as_notes() as stdout, progress_bar() as progress:

        def announce(sentences: list[str]) -> None:
            progress.pause()
            with contextlib.redirect_stdout(stdout):
                say(sentences)

        study = study_with(file, flags.experiment_keys(arguments), progress, parent, *[announce] * words_first)
    if words_first:
        say(["", *study.findings[len(said) :], ""])
    # The findings end with the notice, so a printed table needs none.
    print_table(study.table, output_format, output_format is not Format.TABLE)
    if not words_first:
        say(["", *study.findings])
    folder = study.results.folder if study.results else None
    if figure := plot or (folder and folder / f"{name}.png"):
        study.plot(figure)
        note(f"The figure is in {figure}")
    if folder:
        note(f"Results are in {folder}")
    return study


@app.command()
def calibrate(
    file: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[LOG]...", help="Your plays: from BG Stats or BoardGameGeek, a sheet, or a profile."),
    ] = None,
    record: Annotated[Texts, flag("LEVEL=WON/PLAYED", "Your record, as in normal=4/9. Repeat it.", OWN)] = None,
    game: flags.Game = None,
    content: flags.Content = None,
    values: flags.Values = None,
    players: Annotated[str | None, flag("N", "The number of players. Default: 3.", UNSAID)] = None,
    heroes: Annotated[Texts, flag("A,B,...", "Default: any.", UNSAID, "--heroes", "--roles", "--characters")] = None,
    difficulty: Annotated[str | None, flag("NAME", "Default: normal.", UNSAID)] = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    out: Annotated[
        str | None, flag("GROUP.toml", "Keep the record as a profile, for --policy skill:FILE.", HOW)
    ] = None,
    plot: Plot = None,
    output_format: FormatFlag = Format.TABLE,
) -> None:
    """How hard will it be for us? Fit a skill to your group's record, and predict every difficulty."""
    arguments = dict(locals())
    from lichsim.workflows.calibrate import study_calibration

    study = _answer(
        lambda logs, keys, progress, _: study_calibration(logs, keys, progress), file, Path(), arguments, ""
    )
    if study._file is None:
        note("To play as your group in other commands, keep its record with --out group.toml.")
    else:
        note(f"Play as your group with: --policy {shlex.quote(f'skill:{study._file}')}")


@app.command(cls=StudyWithGameFlags, rich_help_panel=PANEL)
def balance(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(metavar="FILE.toml", help="Content with your design in it.")] = None,
    hero: Annotated[
        Texts,
        flag("NAME,...", "Default: each new hero, or else each changed one.", OWN, "--hero", "--role", "--character"),
    ] = None,
    quest: Annotated[
        Texts, flag("NAME,...", "Judge quests instead. The default if no hero is new or changed.", OWN)
    ] = None,
    reward: Annotated[Texts, flag("NAME,...", "Judge rewards instead.", OWN)] = None,
    card: Annotated[
        Texts, flag("NAME", "In the card game, the card to judge. Default: the first new one.", OWN)
    ] = None,
    metric: Metric = None,
    game: flags.Game = None,
    policy: Skills = None,
    mistakes: flags.Mistakes = None,
    content: flags.Content = None,
    values: flags.Values = None,
    sweep: flags.Sweep = None,
    games: Annotated[str | None, flag("N", "Games for each cell. Default: until the verdict is clear.", HOW)] = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    scheduler: flags.Scheduler = None,
    out: Annotated[
        str | None, flag("DIR|PAGE.html", "For the games, a page to post, and the fix. Default: one in results/.", HOW)
    ] = None,
    plot: Plot = None,
    output_format: FormatFlag = Format.TABLE,
) -> None:
    """Is my hero, quest, reward or card balanced? Rank it among the boxed ones, and find the smallest fix."""
    arguments = dict(locals())
    from lichsim.workflows.balance import study_balance

    study = _answer(study_balance, file, Path("results"), arguments, "balance", words_first=True)
    note(f"A page to post is in {study._page}")
    if study._file:
        note(f"The fix is in {study._file}")


@app.command(cls=StudyWithGameFlags, rich_help_panel=PANEL)
def sensitivity(
    context: typer.Context,
    file: flags.ExperimentFile = None,
    knobs: Annotated[Texts, flag("KEY,...", f"The values to move, {KNOBS}", OWN)] = None,
    assumptions: Annotated[
        bool,
        typer.Option("--assumptions", help="Instead, try each doubtful value's other reading.", rich_help_panel=OWN),
    ] = False,
    metric: Metric = None,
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
    file: flags.ExperimentFile = None,
    target: Annotated[
        str | None,
        flag("VALUE", "A win rate, such as 60%; a mean, with --metric; even, for rivals; or best, for a deck.", OWN),
    ] = None,
    match: Annotated[str | None, flag("DIFFICULTY", "Instead, be as hard as this is in the box.", OWN)] = None,
    tolerance: Annotated[str | None, flag("T", "How near is near enough. Default: 0.02, or 2% of a mean.", OWN)] = None,
    knobs: Annotated[Texts, flag("KEY[=A..B],...", f"What may change, {KNOBS}", OWN)] = None,
    steps: Annotated[str | None, flag("N", "The most that a knob with no range moves. Default: 3.", OWN)] = None,
    owned: Annotated[str | None, flag("FILE", "With --target best, a list of the cards that you own.", OWN)] = None,
    metric: Metric = None,
    game: flags.Game = None,
    policy: Skills = None,
    mistakes: flags.Mistakes = None,
    seat_policy: flags.SeatPolicy = None,
    content: flags.Content = None,
    values: flags.Values = None,
    budget: Annotated[
        str | None, flag("N", "The most games to play in all. Default: 120000, or 400000 for a deck.", HOW)
    ] = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    scheduler: flags.Scheduler = None,
    out: Annotated[str | None, flag("FILE", "For the winner. Default: a new tuned.toml or tuned.txt.", HOW)] = None,
    plot: Plot = None,
    output_format: FormatFlag = Format.TABLE,
) -> None:
    """What should I change? Find the smallest house rules that reach a win rate, or better cards for a deck."""
    arguments = dict(locals())
    from lichsim.workflows.tune import study_tuning

    study = _answer(study_tuning, file, Path(), arguments, "")
    if study._file is None:
        raise typer.Exit(1)
    path = shlex.quote(str(study._file))
    if study._file.suffix.lower() == ".toml":
        note(f"Play it with: --content {path}")
    else:
        note(f"The new list is in {path}. Give it in place of the old one, with the same other flags.")
