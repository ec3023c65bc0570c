"""The commands that play, and their flags."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

import lichsim
from lichsim.cli import answers, at_the_table, flags, studies
from lichsim.cli.flags import HOW, WHAT, FormatFlag, Texts, flag
from lichsim.cli.game_flags import CheckWithGameFlags, WithGameFlags, given_game_flags
from lichsim.cli.interrupts import RESUME, stoppable
from lichsim.cli.output import Format, note, prints_as_notes
from lichsim.cli.progress import progress_bar
from lichsim.constants import DEFAULT_GAME
from lichsim.errors import InputError
from lichsim.text import for_shell, setting, without_controls

app = typer.Typer(
    help="Play a tabletop game many times, to learn how often it is won and why it is lost.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(answers.app)
app.add_typer(studies.app)
app.add_typer(at_the_table.app)

TOPICS_HELP = "knobs, content, schema, policies or games; or a game's own, such as heroes, assumptions or workbook."


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"lichsim {lichsim.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


@app.command(cls=WithGameFlags)
def run(
    context: typer.Context,
    file: flags.ExperimentFile = None,
    game: flags.Game = None,
    policy: Annotated[
        Texts,
        flag(
            "NAME|FILE.py,...", "Who plays, such as novice, skill:60 or expert. Default in a team game: regular.", WHAT
        ),
    ] = None,
    mistakes: flags.Mistakes = None,
    seat_policy: flags.SeatPolicy = None,
    content: flags.Content = None,
    values: flags.Values = None,
    variants: Annotated[
        Texts,
        flag("[NAME=]FILE", "Content to play as well, on the same seeds. Repeat it.", WHAT, "--variants", "--variant"),
    ] = None,
    sweep: flags.Sweep = None,
    games: Annotated[
        str | None, flag("N", "Games for each cell; with --precision, the most. Default: 1000.", HOW)
    ] = None,
    precision: Annotated[
        str | None, flag("P", "Play each cell until its interval is within P either way, such as 0.005.", HOW)
    ] = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    scheduler: flags.Scheduler = None,
    out: flags.Out = None,
    output_format: FormatFlag = Format.TABLE,
) -> None:
    """Play games, store them, and say how often they are won."""
    keys = flags.experiment_keys(locals())
    with stoppable(RESUME), prints_as_notes():
        from lichsim.experiment.experiment import read_experiment

        experiment = read_experiment(file, keys)
        from lichsim.execution.runner import run_experiment

        with progress_bar() as progress:
            results = run_experiment(experiment, Path("results"), progress)
    from lichsim.cli.run_ending import print_run_ending

    print_run_ending(results, experiment, output_format)


@app.command()
def ui(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="Where your designs, games and results are kept.")
    ] = Path("lichsim-workspace"),
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="Default: 8642, or any free one if that is taken.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Open the whole toolkit in your browser. It is served to this computer alone."""
    from lichsim.web.server import serving

    with serving(folder.expanduser(), port) as server:
        note(f"lichsim is at {server.address}\nYour work is kept in {server.workspace.root}\nPress Ctrl-C to stop.")
        server.run(opens_browser=not no_browser)


@app.command()
def show(
    topic: Annotated[str, typer.Argument(help=TOPICS_HELP)],
    game: Annotated[str, flag("NAME", flags.GAME_HELP, WHAT)] = DEFAULT_GAME,
    content: flags.Content = None,
    values: flags.Values = None,
    out: Annotated[str | None, flag("FILE", "For a workbook or a board. Default: my-box.xlsx or board.png.")] = None,
    output_format: FormatFlag = Format.TABLE,
) -> None:
    """List a game's components, assumed values or policies, or print its content as a file to edit."""
    from lichsim.cli.topics import show_topic

    show_topic(topic, {"game": game, "content": content, "set": values}, output_format, out)


@app.command(cls=CheckWithGameFlags)
def check(
    context: typer.Context,
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            help="Content or an experiment (.toml), policies (.py), a deck list, a sheet or a workbook.",
            show_default=False,
        ),
    ],
    game: Annotated[str | None, flag("NAME", f"For a file that names no game. Default: {DEFAULT_GAME}.", WHAT)] = None,
    content: flags.Content = None,
    values: flags.Values = None,
) -> None:
    """Say content back in plain English, apply the deck rules to a list, or put a policy through every check."""
    from lichsim.experiment.policy_resolver import names_a_policy_file

    if not names_a_policy_file(file):
        from lichsim.workflows.check import findings_on

        findings = findings_on(file, game, content or [], values or [], given_game_flags(context))
        for finding in findings:
            line = f"FAIL    {finding}" if finding.is_failure else str(finding)
            print(without_controls(for_shell(" ".join(line.splitlines()))))
        raise typer.Exit(int(any(finding.is_failure for finding in findings)))
    for key in given_game_flags(context):
        raise InputError(f"{setting(key)} does not apply to {file}, which holds policies. Leave it out.")
    from lichsim.workflows.checks.policies import check_file

    failed = False
    with prints_as_notes() as stdout:
        for verdict in check_file(file, game, content or [], values or []):
            print(without_controls(str(verdict)), file=stdout, flush=True)
            failed |= not verdict.passed
    raise typer.Exit(int(failed))


@app.command()
def train(
    policy: Annotated[str | None, flag("NAME", "expert (default) or heuristic.")] = None,
    game: flags.Game = None,
    content: flags.Content = None,
    values: flags.Values = None,
    start: Annotated[str | None, flag("FILE", "Weights to go on from, or the word shipped.")] = None,
    games: Annotated[str | None, flag("N", "The most games. Default: as many as the shipped weights had.")] = None,
    seed: Annotated[str | None, flag("S", "The same seed gives the same weights. Default: 0.")] = None,
    jobs: Annotated[str | None, flag("J", "Cores to use. Default: all.")] = None,
    out: Annotated[str | None, flag("FILE", "Default: expert-weights.npz or heuristic-weights.toml.")] = None,
) -> None:
    """Train a policy's weights. With no flags but --policy, it plays the schedule that made the shipped ones."""
    keys = flags.experiment_keys(locals())
    from lichsim.workflows.train import train

    with stoppable("The same command goes on from the last checkpoint."), progress_bar() as progress:
        played_as, is_shipped = train(keys, progress)
    equal = ", and the weights equal the shipped ones" if is_shipped else ""
    note(f"Done{equal}. Play with: --policy {shlex.quote(played_as)}")
