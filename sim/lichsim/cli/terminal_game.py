"""Plays a game in the terminal: shows each person what their seat may see, and takes their moves."""

import functools
import io
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import typer

from lichsim.api.policies import Policy
from lichsim.cli.advice_table import print_advice
from lichsim.cli.interrupts import STOPPED
from lichsim.cli.output import Format, note
from lichsim.content.names import fold
from lichsim.errors import InputError, RunError
from lichsim.text import call, listed, without_controls
from lichsim.workflows.advice.answer import Adviser
from lichsim.workflows.advise import hints_for
from lichsim.workflows.play import SaveFile, unused_file
from lichsim.workflows.sitting import Sitting

_HELP = (
    "Type a move's number, or words that only it has. Or: hint, undo, board, save FILE, quit.",
    "The game is saved after every move. Undo does not roll again: the same move meets the same dice and cards.",
)
_COMMANDS = {"h": "hint", "u": "undo", "b": "board", "s": "save", "q": "quit", "exit": "quit", "?": "help"}
_MOVES_IN_A_HINT, _LONGEST_COLUMN, _LINES_ON_RESUMING = 6, 16, 25
_CLEAR_SCREEN = "\x1b[2J\x1b[3J\x1b[H"


def _say(lines: Iterable[str]) -> None:
    """Print lines. In a terminal, a long one is broken between words."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    for line in map(without_controls, lines):
        indent = " " * (len(line) - len(line.lstrip()) + 4)
        print(line if len(line) <= width else textwrap.fill(line, width, subsequent_indent=indent), flush=True)


def _numbered(moves: Sequence[str], places: Sequence[int]) -> list[str]:
    """Return the lines that list some of the moves. A long list stands in columns."""
    items = [f"{place + 1:>3}. {moves[place]}" for place in places]
    width = max(map(len, items)) + 2
    columns = max(1, min(shutil.get_terminal_size().columns // width, -(-len(items) // _LONGEST_COLUMN)))
    rows = -(-len(items) // columns)
    return ["".join(item.ljust(width) for item in items[row::rows]).rstrip() for row in range(rows)]


def _places_meant(text: str, moves: Sequence[str]) -> list[int]:
    """Return the places of the moves that a text could mean: a number, a move's words, or the starts of some."""
    if number := re.fullmatch(r"(\d{1,4})\.?", text):
        return [int(number[1]) - 1] * (1 <= int(number[1]) <= len(moves))
    typed = [word for word in map(fold, text.split()) if word]
    return [place for place, move in enumerate(moves) if fold(move) == fold(text)] or [
        place
        for place, move in enumerate(moves)
        if len(fold(text)) > 2 and all(any(fold(own).startswith(word) for own in move.split()) for word in typed)
    ]


class TerminalGame:
    """Runs a sitting until it ends, the people quit or the input does."""

    def __init__(self, sitting: Sitting, file: SaveFile, policies: Sequence[Policy], jobs: Any) -> None:
        self.sitting, self.saved, self.file = sitting, sitting.saved, file
        self._policies, self._jobs = policies, jobs
        self._has_secrets = sitting.game.engine.determinize is not None and bool(self.saved.people)
        self._watcher: int | None = self.saved.people[0] if self._has_secrets else None
        """The seat whose secrets are on the screen, or None if nothing is hidden."""
        self._told: dict[int | None, int] = {}
        """How many lines of its story each watcher has been told."""
        self._is_resumed, self._turn_shown = bool(self.saved.moves), 0
        self._board_shown: list[str] = []

    def play(self) -> None:
        """Play, and say at the end where the game is saved, however it is stopped."""
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        self._introduce()
        try:
            self._play_on()
        except EOFError:
            print()
        except KeyboardInterrupt:
            print()
            raise typer.Exit(STOPPED) from None
        finally:
            self.file.write(self.saved)
            path, is_over = str(self.file.path), self.sitting.seat is None
            more = (
                f"Review it with: {call('advise', path, review=True)}"
                if is_over
                else f"Go on with: {call('play', path)}"
            )
            note(f"The game is saved in {path}. {more}")

    def result(self) -> dict[str, Any]:
        """Return how the game stands, as a row."""
        sitting = self.sitting
        row = {"file": str(self.file.path), "seed": self.saved.seed, "outcome": sitting.outcome()}
        return row | {"winner": sitting.winner(), "turns": sitting.live.state.turn, "decisions": len(self.saved.moves)}

    def _introduce(self) -> None:
        saved, lineup = self.saved, self.saved.scenario.lineup
        people = [lineup[seat] for seat in saved.people]
        names = saved.policies * (len(lineup) // len(saved.policies))
        bots = [f"{lineup[seat]} ({names[seat]})" for seat in range(len(lineup)) if seat not in saved.people]
        title = ", ".join([saved.game.info.title, *saved.scenario.axes.values(), f"seed {saved.seed}"])
        seats = [f"{who} play {listed(own)}." for who, own in (("People", people), ("Bots", bots)) if own]
        _say([f"{title}. {' '.join(seats)}", *(_HELP if people else ())])

    def _play_on(self) -> None:
        sitting = self.sitting
        while True:
            sitting.let_bots_move()
            self.file.write(self.saved)
            if sitting.seat is None:
                self._tell_the_end()
                return
            self._hand_over(sitting.seat)
            self._tell_news()
            self._show(whole=self._turn_shown != sitting.live.state.turn + 1)
            if not self._take_a_command():
                return

    def _tell_the_end(self) -> None:
        self._tell_news()
        _say(["", f"The game is {self.sitting.ending()}."])

    def _hand_over(self, seat: int) -> None:
        """Wait until the next person has the screen to themselves, if the last one's cards are on it."""
        if self._has_secrets and (seat != self._watcher or (not self._told and len(self.saved.people) > 1)):
            if sys.stdin.isatty():
                print(_CLEAR_SCREEN * (sys.stdout.isatty() and bool(self._told)), end="")
                input(without_controls(f"Pass the screen to {self.saved.scenario.lineup[seat]}, and press Enter. "))
            self._watcher, self._turn_shown = seat, 0

    def _tell_news(self) -> None:
        story, told = self.sitting.story(self._watcher), self._told.get(self._watcher)
        if told is None and self._is_resumed and len(story) > _LINES_ON_RESUMING:
            _say(["", "...", *story[-_LINES_ON_RESUMING:]])
        elif story[told:]:
            _say(["", *story[told:]])
        self._told[self._watcher] = len(story)

    def _show(self, whole: bool) -> None:
        """Show the board and the moves. Within a turn, only the lines that have changed are shown, and the last."""
        sitting = self.sitting
        board, moves = sitting.board(), sitting.live.decision().moves
        lines = board if whole else [line for line in board[:-1] if line not in self._board_shown] + board[-1:]
        self._turn_shown, self._board_shown = sitting.live.state.turn + 1, board
        _say(["", *lines, *_numbered(moves, range(len(moves)))])

    @functools.cached_property
    def _adviser(self) -> Adviser:
        return hints_for(self.sitting, self._policies, self._jobs)

    def _take_a_command(self) -> bool:
        """Read lines until one changes the game. Return False if the people quit."""
        sitting = self.sitting
        decision = sitting.live.decision()
        while True:
            text = input(without_controls(f"{self.saved.scenario.lineup[decision.state.seat]}> ")).strip()
            if not sys.stdin.isatty():
                _say([text])
            word, _, rest = text.partition(" ")
            command = _COMMANDS.get(word.lower(), word.lower()) if not rest or word.lower() in ("s", "save") else ""
            if command == "quit":
                return False
            if command == "undo" and self._undo():
                return True
            if command == "hint":
                self._hint()
            elif command == "board":
                self._show(whole=True)
            elif command == "save":
                self._save(rest.strip())
            elif command == "help" or not text:
                _say(_HELP)
            elif command != "undo" and self._move(text, decision.moves):
                return True

    def _move(self, text: str, moves: Sequence[str]) -> bool:
        places = _places_meant(text, moves)
        if len(places) == 1:
            self.sitting.move(places[0])
            self.file.write(self.saved)
        elif places:
            _say(["That could be any of these:", *_numbered(moves, places)])
        else:
            _say(
                [f"That is no move or command, so nothing has changed. Type a number from 1 to {len(moves)}, or help."]
            )
        return len(places) == 1

    def _undo(self) -> bool:
        sitting = self.sitting
        undone = sitting.undo()
        if undone is None:
            _say(["There is no move to take back."])
            return False
        is_own = not self._has_secrets or sitting.seat == self._watcher
        _say([f"Taken back: {undone.words}." if is_own else "The last move is taken back."])
        self._told = {seat: min(told, len(sitting.story(seat))) for seat, told in self._told.items()}
        self._turn_shown = 0
        return True

    def _hint(self) -> None:
        try:
            print_advice(self._adviser.advise(self.sitting.live.decision()), Format.TABLE, _MOVES_IN_A_HINT)
        except (InputError, RunError) as error:
            note(f"There is no hint: {error}")

    def _save(self, name: str) -> None:
        """Save a copy under another name, or with no name say where the game is."""
        try:
            copy = unused_file(name if name.lower().endswith(".toml") else f"{name}.toml") if name else self.file
        except InputError as error:
            note(f"Nothing was saved: {error}")
            return
        copy.write(self.saved)
        _say([f"Saved in {copy.path}." if copy is self.file else f"A copy of the game so far is in {copy.path}."])
