"""The commands for one game at a time: `advise` and `play`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from lichsim.cli import flags
from lichsim.cli.flags import HOW, WHAT, FormatFlag, Texts, flag
from lichsim.cli.game_flags import StudyWithGameFlags
from lichsim.cli.interrupts import stoppable
from lichsim.cli.output import Format, print_listing, print_sentences, prints_as_notes
from lichsim.errors import InputError
from lichsim.text import without_controls

app = typer.Typer()
PANEL = "Play and ask"


@app.command(rich_help_panel=PANEL)
def advise(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="A position or a saved game (.toml).", show_default=False)
    ],
    review: Annotated[
        bool, typer.Option("--review", help="Go through saved games: the chances, the costliest moves, luck and skill.")
    ] = False,
    policy: Annotated[
        Texts, flag("NAME", "Your group's skill, such as casual or skill:GROUP.toml. Default: regular.", WHAT)
    ] = None,
    mistakes: Annotated[
        Texts, flag("P", "The chance, from 0 to 1, of taking a lesser option. Default: 0.", WHAT)
    ] = None,
    game: Annotated[str | None, flag("NAME", "For a position that names no game.", WHAT)] = None,
    content: flags.Content = None,
    values: flags.Values = None,
    games: Annotated[str | None, flag("N", "Games for each move. Default: what fits in a few seconds.", HOW)] = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    output_format: FormatFlag = Format.TABLE,
) -> None:
    """What should I do here? Give a plan for the turn, and each move's chance of winning."""
    keys = flags.experiment_keys(locals())
    paths = [path.expanduser() for path in keys.pop("files")]
    if keys.pop("review"):
        _review(paths, keys, output_format)
        return
    if len(paths) > 1:
        raise InputError("advice is for one position. Give one file, or add --review for several saved games.")
    with stoppable(""), prints_as_notes():
        from lichsim.cli.advice_table import print_advice
        from lichsim.workflows import advise

        advice = advise.advise(paths[0], keys)
    print_advice(advice, output_format)


def _review(paths: list[Path], keys: dict[str, Any], output_format: Format) -> None:
    with stoppable(""), prints_as_notes():
        from lichsim.workflows.advice import review_words as words
        from lichsim.workflows.advice.skill import FEWEST_MOVES
        from lichsim.workflows.advise import review

        found = review(paths, keys)
    if output_format is Format.JSON:
        games = [{"file": str(path), **words.review_as_data(own)} for path, _, own in found.games]
        print(json.dumps({"games": games, "skill": found.skill and found.skill._asdict()}, indent=2))
    elif output_format is Format.CSV:
        rows = [{"file": str(path), **row} for path, _, own in found.games for row in words.curve_rows(own)]
        print_listing(rows, output_format)
    else:
        for path, players, own in found.games:
            print(
                *map(without_controls, [f"{path}: {own.ending}.", *words.review_in_words(own, players), ""]), sep="\n"
            )
        if found.skill:
            print_sentences([words.skill_in_words(found.skill, found.named_skills)])
        elif found.named_skills:
            print_sentences([f"It takes at least {FEWEST_MOVES} moves to suggest a skill level."])
        else:
            print_sentences(["This game's bots have no network to judge moves by, so no skill level is suggested."])


@app.command(cls=StudyWithGameFlags, rich_help_panel=PANEL)
def play(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A saved game to go on with, or an experiment to play one of.")
    ] = None,
    people: Annotated[
        Texts,
        flag(
            "SEAT,...", "The seats that people play, or all or none. Default: a whole team, or the first rival.", WHAT
        ),
    ] = None,
    game: flags.Game = None,
    policy: Annotated[
        Texts, flag("NAME|FILE.py", "Who plays the other seats. Default in a team game: regular.", WHAT)
    ] = None,
    mistakes: Annotated[Texts, flag("P", "The bots' chance of taking a lesser option. Default: 0.", WHAT)] = None,
    seat_policy: flags.SeatPolicy = None,
    content: flags.Content = None,
    values: flags.Values = None,
    save: Annotated[str | None, flag("FILE", "Keep the game here, or go on with it. Default: a new file.", HOW)] = None,
    seed: Annotated[
        str | None, flag("S", "The same seed gives the same deal and luck. Default: a new one.", HOW)
    ] = None,
    jobs: Annotated[str | None, flag("J", "The cores that a hint uses. Default: all.", HOW)] = None,
    output_format: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="With json or csv, only the result goes to stdout.")
    ] = Format.TABLE,
) -> None:
    """Play a game yourself, with bots in any seat. It is saved after every move."""
    keys = flags.experiment_keys(locals())
    with stoppable(""):
        from lichsim.cli.terminal_game import TerminalGame
        from lichsim.workflows.play import sit_down

        game_on_screen = TerminalGame(*sit_down(file, keys), jobs)
    if output_format is Format.TABLE:
        game_on_screen.play()
        return
    with prints_as_notes():
        game_on_screen.play()
    print_listing([game_on_screen.result()], output_format)
