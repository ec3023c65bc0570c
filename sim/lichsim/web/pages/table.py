"""The table: plays a saved game by clicking, with bots in any seat. Its file is written at each move."""

import contextlib
import dataclasses
import hashlib
import re
import threading
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from flask import Blueprint, current_app, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from lichsim.analysis.files import write_file
from lichsim.api.game import Game
from lichsim.constants import DEFAULT_GAME
from lichsim.content.reading import read_text, read_toml
from lichsim.errors import InputError
from lichsim.experiment.settings import Settings
from lichsim.text import listed
from lichsim.web.current import game_called, notes, queue, workspace
from lichsim.web.designs import changes_in_words
from lichsim.web.forms.setup import Setup, scenarios_with
from lichsim.web.jobs.queue import Ticket
from lichsim.web.jobs.records import COPY, Job
from lichsim.web.pages import positions
from lichsim.web.unopened import or_its_file
from lichsim.web.uploads import take_upload
from lichsim.web.workspace import Shelf
from lichsim.workflows.make import say_doubts_about
from lichsim.workflows.play import new_game, policies_of
from lichsim.workflows.positions import Position
from lichsim.workflows.saved_games import SavedGame, is_saved_game, saved_game_in
from lichsim.workflows.sitting import Sitting

pages = Blueprint("table", __name__, url_prefix="/table")
_locks: dict[Path, threading.Lock] = defaultdict(threading.Lock)
_sittings: dict[Path, tuple[bytes, Sitting]] = {}
"""The games that were played last, each with what its file then held. Any other is played again from its file."""
_MOST_SITTINGS, _STORY_LINES = 8, 300
_MOVED_ON = "The game had moved on, perhaps in another tab, so that click did nothing. This is how it stands now."


def _shelf(game: str) -> Shelf:
    return workspace().shelf("games", game_called(game).info.name)


def seat_names(game: Game, content: Any, lineup: tuple[str, ...]) -> list[str]:
    """Return what each seat is called."""
    pieces = game.metadata(content).heroes
    return [pieces[key].name if key in pieces else key for key in lineup]


def _home(setup: Setup, error: str = "") -> ResponseReturnValue:
    game = setup.game
    if error := error or setup.error:
        setup.tree.blame(error)
    scenarios = scenarios_with(game, setup.content, setup.values)
    is_chosen = scenarios and ("heroes" in setup.values or "heroes" not in setup.field.fields({}))
    seats = seat_names(game, setup.content, scenarios[0].lineup) if is_chosen else []
    usual = ["bot" if seat and game.info.competitive else "person" for seat in range(len(seats))]
    bots = [seat for seat, who in enumerate(usual) if request.values.get(f"seat:{seat}", who) == "bot"]
    shelves = {"saved": _shelf(game.info.name).paths(), "positions": positions.shelf(game.info.name).paths()}
    return render_template(
        "tables.html", game=game, setup=setup, seats=seats, bots=bots, **shelves
    ), 422 if error else 200


def _setup() -> Setup:
    return Setup(workspace(), game_called(request.values.get("game", DEFAULT_GAME)), request.values, is_one_game=True)


def _to(game: str, name: str, **arguments: Any) -> ResponseReturnValue:
    return redirect(url_for(".play", game=game, name=name, **arguments), 303)


@pages.route("", methods=["GET", "POST"])
def home() -> ResponseReturnValue:
    """List a game's saved games and positions, or begin a game."""
    setup = _setup()
    if request.method == "GET":
        return _home(setup)
    try:
        settings = setup.settings()
        if "heroes" in settings and len(scenarios_with(setup.game, setup.content, setup.values)) > 1:
            raise InputError("players: that leaves a seat open. Tick exactly those who play.")
        saved, _ = new_game(None, settings, workspace().root)
    except InputError as error:
        return _home(setup, str(error))
    usual, lineup = set(saved.people), saved.scenario.lineup
    chosen = [request.form.get(f"seat:{seat}", "person" if seat in usual else "bot") for seat in range(len(lineup))]
    saved.people = [seat for seat, who in enumerate(chosen) if who == "person"]
    return _to(saved.game.info.name, _shelf(saved.game.info.name).add(" ".join(lineup), saved.text()))


def _saved_game(path: Path) -> SavedGame:
    """Return a file's game. A bot's name can hold the path of its weights, so only our own names are taken."""
    saved = saved_game_in(read_toml(path), Path(path.name))
    for name in saved.policies:
        if not re.fullmatch(r"[\w-]+|(skill|search):[0-9]+", name):
            raise InputError(f"{path.name} is played by {name!r}, which this page does not load. Use `lichsim play`.")
    return saved


@pages.post("/import")
def take() -> ResponseReturnValue:
    """Import a saved game or a position."""
    try:
        upload = take_upload(workspace(), (".toml",))
        if not is_saved_game(upload.table()):
            return positions.imported(upload)
        game = _saved_game(upload.path).game.info.name
    except InputError as error:
        return _home(_setup(), str(error))
    return _to(game, _shelf(game).add(upload.name, read_text(upload.path)))


class _NotReadyError(Exception):
    """The game's code must first be compiled, which a worker does so that the pages stay quick."""

    def __init__(self, ticket: Ticket) -> None:
        self.ticket = ticket


@pages.errorhandler(_NotReadyError)
def _wait(error: _NotReadyError) -> ResponseReturnValue:
    return render_template("opening.html", ticket=error.ticket, game=game_called(error.ticket.job.game))


def _wait_for_compiler(saved: SavedGame, path: Path) -> None:
    """Raise _NotReadyError until a worker has compiled this game and its bots."""
    opened: dict[tuple[str, ...], int] = current_app.extensions.setdefault("lichsim.opened", {})
    key = (saved.game.info.name, *saved.policies)
    if key not in opened:
        details = {"file": workspace().relative(path)}
        opened[key] = queue().submit(Job(task="open", title="Setting up the table", game=key[0], details=details))
    ticket = queue().ticket(opened[key])
    if ticket.state == "failed":
        del opened[key]
    # A click on a page from before a restart must not be lost, and its game is in the cache already.
    if ticket.state != "done" and request.method == "GET":
        raise _NotReadyError(ticket)


@contextlib.contextmanager
def _seated(game: str, name: str) -> Iterator[Sitting]:
    """Yield a game with a person to move, or at its end. Afterwards the bots move, and it is saved."""
    path = _shelf(game).path(name)
    with _locks[path]:
        held, sitting = _sittings.pop(path, (b"", None))
        if sitting is None or held != path.read_bytes():
            address = url_for(".file", game=game, kind="games", name=name)
            with or_its_file(path.name, address, address):
                saved = _saved_game(path)
                policies = policies_of(saved, Settings())
            _wait_for_compiler(saved, path)
            with or_its_file(path.name, address, address):
                sitting = Sitting(saved, policies)
            if not sitting.is_whole:
                _shelf(game).add(f"{name} under the old rules", read_text(path))
        sitting.let_bots_move()
        yield sitting
        sitting.let_bots_move()
        if (text := sitting.saved.text().encode()) != path.read_bytes():
            write_file(path, text)
        _sittings[path] = text, sitting
    for old in list(_sittings)[:-_MOST_SITTINGS]:
        _sittings.pop(old, None)


class _Choice(NamedTuple):
    """A legal move, with the spot of the board that it names."""

    words: str
    kind: str
    spot: str | None


def _choices(sitting: Sitting, spots: set[str]) -> Iterator[_Choice]:
    decision = sitting.live.decision()
    for words, move in zip(decision.moves, decision.described.moves, strict=True):
        # A card can bear a space's name too, but the fields that name where a move goes come first.
        fields = dataclasses.astuple(move) if spots and dataclasses.is_dataclass(move) else ()  # type: ignore[arg-type]
        spot = next((value for value in fields if isinstance(value, str) and value in spots), None)
        yield _Choice(words, str(getattr(move, "kind", "move")).replace("_", " "), spot)


def _step(sitting: Sitting) -> str:
    """Return a text that changes whenever the moves so far do."""
    moves = (sitting.saved.seed, *sitting.saved.moves)
    return hashlib.sha256(repr(moves).encode()).hexdigest()[:16]


def _job_on(sitting: Sitting, name: str, task: str, title: str) -> int:
    """Return the number of the job on the game as it stands. It is queued unless it has been answered."""
    game = sitting.game.info.name
    if earlier := _ticket_on(sitting, name, task):
        queue().resume(earlier.number)
        return earlier.number
    details, uses = {"step": _step(sitting)}, changes_in_words(sitting.game, sitting.saved.content)
    job = Job(task=task, title=title, game=game, details=details, uses=uses, subject=(f"games/{game}", name))
    return queue().submit(job, {COPY: sitting.saved.text().encode()})


def _ticket_on(sitting: Sitting, name: str, task: str) -> Ticket | None:
    subject, details = (f"games/{sitting.game.info.name}", name), {"step": _step(sitting)}
    numbers = (at for at, job in queue().jobs() if (job.task, job.subject, job.details) == (task, subject, details))
    return next(map(queue().ticket, numbers), None)


@pages.get("/<game>/games/<name>")
def play(game: str, name: str) -> str:
    """Show a game. Where cards are hidden from people who share the screen, each must first say that they have it."""
    with notes() as said, _seated(game, name) as sitting:
        saved, seat, draw = sitting.saved, sitting.seat, sitting.game.presenter.picture
        say_doubts_about(saved.game, saved.content, saved.scenario)
        has_secrets = saved.game.engine.determinize is not None and seat is not None
        names = seat_names(saved.game, saved.content, saved.scenario.lineup)
        shared = {
            "game": saved.game,
            "name": name,
            "saved": saved,
            "seat": seat,
            "seats": names,
            "title": listed(names),
        }
        if has_secrets and len(saved.people) > 1 and request.args.get("seat", type=int) != seat:
            return render_template("handover.html", **shared)
        picture = draw(saved.content, saved.scenario, sitting.live.state) if draw and not has_secrets else None
        choices = (
            [] if seat is None else list(_choices(sitting, {own.name for own in picture.spots} if picture else set()))
        )
        positions_part, lines = saved.game.positions, [] if seat is None else sitting.board()
        return render_template(
            "play.html",
            **shared,
            picture=picture,
            choices=choices,
            lines=lines,
            # A game's own words for a position end with what is being asked.
            question=lines.pop() if lines and saved.game.presenter.board else "",
            story=sitting.story(seat if has_secrets else None)[-_STORY_LINES:],
            ending=sitting.ending(),
            step=_step(sitting),
            hint=_ticket_on(sitting, name, "advise"),
            can_copy=seat is not None and positions_part and positions_part.is_writable(sitting.live.state),
            notice=_MOVED_ON * ("stale" in request.args),
            notes=said,
            uses=changes_in_words(saved.game, saved.content),
        )


@pages.post("/<game>/games/<name>")
def act(game: str, name: str) -> ResponseReturnValue:
    """Make a move, take one back, ask for a hint or a review, or change who plays."""
    action, watcher = request.form.get("action"), request.form.get("seat", type=int)
    with _seated(game, name) as sitting:
        saved, is_over = sitting.saved, sitting.seat is None
        title = listed(seat_names(saved.game, saved.content, saved.scenario.lineup))
        if request.form.get("step") != _step(sitting):
            return _to(game, name, seat=watcher, stale=1)
        if not is_over and request.form.get("move") in (moves := sitting.live.decision().moves):
            sitting.move(moves.index(request.form["move"]))
        elif action == "undo":
            sitting.undo()
        elif action == "hint" and not is_over:
            _job_on(sitting, name, "advise", f"A hint in turn {sitting.live.state.turn}: {title}")
        elif action == "review" and saved.moves and (is_over or saved.game.engine.determinize is None):
            return redirect(url_for("answers.show", number=_job_on(sitting, name, "review", f"Review: {title}")), 303)
        elif action == "copy" and not is_over and saved.game.positions:
            position = Position(saved.game, saved.content, saved.scenario, sitting.live.decision().state)
            return positions.begin_at(position, f"{name} turn {position.state.turn}")
        elif action == "seats":
            seats = range(len(saved.scenario.lineup))
            sitting.seat_people(
                [own for own in seats if request.form.get(f"seat:{own}") == "person"], policies_of(saved, Settings())
            )
    return _to(game, name, seat=watcher)


@pages.route("/<game>/<any(games, positions):kind>/<name>/file", methods=["GET", "POST"])
def file(game: str, kind: str, name: str) -> ResponseReturnValue:
    """Send the file of a saved game or a position, or with POST move it to the trash."""
    path = workspace().shelf(kind, game_called(game).info.name).path(name)
    if request.method == "GET":
        return send_file(path, "application/toml", as_attachment=True)
    workspace().throw_away(path)
    return redirect(url_for(".home", game=game), 303)
