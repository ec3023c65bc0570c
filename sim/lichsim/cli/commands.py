"""The commands that play, and their flags."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

import lichsim
from lichsim.cli import answers
from lichsim.cli.flags import FormatFlag, Texts, flag
from lichsim.cli.output import Format, note, print_listing, print_table, printable
from lichsim.cli.progress import progress_bar
from lichsim.games import DEFAULT_GAME, GAME_NAMES, find_game

app = typer.Typer(
    help="Play a tabletop game many times, to learn how often it is won and why it is lost.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(answers.app)

GAME_HELP = f"{', '.join(GAME_NAMES)}. Default: {DEFAULT_GAME}."
CONTENT_HELP = "A TOML file that adds to or changes the components. Repeat the flag for more."
WHAT, HOW = "What to play", "How to run it"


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


@app.command()
def run(
    experiment: Annotated[
        Path | None,
        typer.Argument(metavar="EXPERIMENT.toml", help="The same keys as the flags, which override it."),
    ] = None,
    game: Annotated[str | None, flag("NAME", GAME_HELP, WHAT)] = None,
    heroes: Annotated[Texts, flag("A,B,...", "One lineup. Repeat the flag for more.", WHAT)] = None,
    players: Annotated[Texts, flag("N,...", "Every lineup of these sizes; 1 is solo play. Default: 3.", WHAT)] = None,
    difficulty: Annotated[Texts, flag("NAME,...", "Difficulties, or all. Default: normal.", WHAT)] = None,
    policy: Annotated[
        Texts, flag("NAME|FILE.py,...", "Policies to play each cell with. Default: expert.", WHAT)
    ] = None,
    mistakes: Annotated[
        Texts, flag("P,...", "Chances, from 0 to 1, of taking a lesser option. Default: 0.", WHAT)
    ] = None,
    seat_policy: Annotated[Texts, flag("A,B,...", "In a competitive game, a policy for each entrant.", WHAT)] = None,
    setup: Annotated[str | None, flag("KIND", "random (default) or first-game.", WHAT)] = None,
    quests: Annotated[Texts, flag("A,B,C", "Quests to lay out, at most one a region.", WHAT)] = None,
    rewards: Annotated[Texts, flag("A,B,C", "Rewards to shuffle and lay out.", WHAT)] = None,
    seating: Annotated[str | None, flag("KIND", "random (default), or fixed in the order named.", WHAT)] = None,
    content: Annotated[Texts, flag("FILE", CONTENT_HELP, WHAT)] = None,
    games: Annotated[
        str | None, flag("N", "Games for each cell; with --precision, the most. Default: 1000.", HOW)
    ] = None,
    precision: Annotated[
        str | None, flag("P", "Play each cell until its interval is within P either way, such as 0.005.", HOW)
    ] = None,
    seed: Annotated[str | None, flag("S", "The same seed gives the same games. Default: 0.", HOW)] = None,
    jobs: Annotated[str | None, flag("J", "Worker processes. Default: every core.", HOW)] = None,
    out: Annotated[str | None, flag("DIR", "The result folder. Default: a new one in results/.", HOW)] = None,
    output_format: FormatFlag = Format.TABLE,
) -> None:
    """Play games, store them, and print each cell's win rate."""
    from lichsim.batch.experiment import read_experiment
    from lichsim.batch.runner import run_experiment

    flags = {
        "game": game,
        "heroes": [[lineup] for lineup in heroes] if heroes else None,
        "players": players,
        "difficulty": difficulty,
        "policy": policy,
        "mistakes": mistakes,
        "content": content,
        "seat_policy": seat_policy,
        "setup": setup,
        "quests": quests,
        "rewards": rewards,
        "seating": seating,
        "games": games,
        "precision": precision,
        "seed": seed,
        "jobs": jobs,
        "out": out,
    }
    try:
        with progress_bar() as progress:
            results = run_experiment(read_experiment(experiment, flags), Path("results"), progress)
    except KeyboardInterrupt:
        note("Stopped. Finished parts are kept; the same command goes on from there.")
        raise typer.Exit(130) from None
    print_table(results.summary(), output_format)
    note(f"Results are in {results.folder}")


@app.command()
def show(
    topic: Annotated[
        str, typer.Argument(help="heroes, quests, rewards, difficulties, assumptions, policies or games.")
    ],
    game: Annotated[str, flag("NAME", GAME_HELP)] = DEFAULT_GAME,
    content: Annotated[Texts, flag("FILE", CONTENT_HELP)] = None,
    output_format: FormatFlag = Format.TABLE,
) -> None:
    """List a game's components, its assumed values or its policies."""
    from lichsim.batch.content import read_content
    from lichsim.core.names import match
    from lichsim.core.policies import policies_for

    chosen = find_game(game)
    topics: dict[str, Callable[[Any], list[dict[str, Any]]]] = {
        **chosen.topics(),
        "policies": lambda _: [
            {"policy": name, "play": item.description} for name, item in policies_for(chosen).items()
        ],
        "games": lambda _: [{"game": name, "title": find_game(name).title} for name in GAME_NAMES],
    }
    print_listing(topics[match(topic, list(topics), "topic")](read_content(chosen, content or [])), output_format)


@app.command()
def check(
    file: Annotated[str, typer.Argument(metavar="FILE.py", help="A file with your own policies.", show_default=False)],
    game: Annotated[str | None, flag("NAME", "For a policy that names no game. Default: lich-king.")] = None,
    content: Annotated[Texts, flag("FILE", CONTENT_HELP)] = None,
) -> None:
    """Put your own policy through the checks that every policy must pass."""
    from lichsim.batch.checks import check_file

    failed = False
    for verdict in check_file(file, game, content or []):
        print(printable(str(verdict)), flush=True)
        failed |= not verdict.passed
    raise typer.Exit(int(failed))


@app.command()
def train(
    policy: Annotated[str | None, flag("NAME", "expert (default) or heuristic.")] = None,
    game: Annotated[str | None, flag("NAME", GAME_HELP)] = None,
    content: Annotated[Texts, flag("FILE", CONTENT_HELP)] = None,
    start: Annotated[str | None, flag("FILE", "Weights to go on from, or the word shipped.")] = None,
    games: Annotated[str | None, flag("N", "Games in all. Default: as many as the shipped weights had.")] = None,
    seed: Annotated[str | None, flag("S", "The same seed gives the same weights. Default: 0.")] = None,
    jobs: Annotated[str | None, flag("J", "Cores to use. Default: all.")] = None,
    out: Annotated[str | None, flag("FILE", "Default: expert-weights.npz or heuristic-weights.toml.")] = None,
) -> None:
    """Train a policy's weights. With no flags but --policy, that reproduces the shipped ones."""
    from lichsim.batch.training import train

    flags = {"policy": policy, "game": game, "content": content, "start": start}
    try:
        with progress_bar() as progress:
            played_as, is_shipped = train(flags | {"games": games, "seed": seed, "jobs": jobs, "out": out}, progress)
    except KeyboardInterrupt:
        note("Stopped. The same command goes on from the last checkpoint.")
        raise typer.Exit(130) from None
    note(f"Done{', and the weights equal the shipped ones' * is_shipped}. Play with: --policy {shlex.quote(played_as)}")
