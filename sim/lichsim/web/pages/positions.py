"""Sets up the position from a real table by clicking, and asks for advice on it. It is saved at each click."""

import hashlib
import threading
from pathlib import Path
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from lichsim.analysis.files import write_file
from lichsim.api.forms import PositionForm
from lichsim.api.game import Game
from lichsim.api.picture import Picture
from lichsim.content.overlay import Layer
from lichsim.content.validation import validate
from lichsim.errors import InputError
from lichsim.experiment.content_files import changes_to_the_box
from lichsim.experiment.settings import SharedSettings
from lichsim.web import markers
from lichsim.web.current import game_called, notes, queue, workspace
from lichsim.web.designs import changes_in_words
from lichsim.web.forms.setup import Setup, skills_of
from lichsim.web.forms.tree import filled, shown_values, tree_of, without_blanks
from lichsim.web.jobs.records import COPY, Job
from lichsim.web.uploads import Upload
from lichsim.web.workspace import Shelf
from lichsim.workflows.positions import Position, keys_as_text, position_in, position_text, positions_of

pages = Blueprint("positions", __name__, url_prefix="/table/<game>/positions")
_one_at_a_time = threading.Lock()
_HEADING = ["A position, set up by clicking. `lichsim advise FILE` gives advice on it."]
_OTHER_TAB = "This position had changed, perhaps in another tab, so that did nothing. This is how it stands now."


def shelf(game: str) -> Shelf:
    """Return the shelf of a game's positions."""
    return workspace().shelf("positions", game_called(game).info.name)


def _begin(game: Game, name: str, text: str) -> ResponseReturnValue:
    return redirect(url_for("positions.edit", game=game.info.name, name=shelf(game.info.name).add(name, text)), 303)


def begin_at(position: Position, name: str) -> ResponseReturnValue:
    """Keep a position, and go to its page."""
    if not positions_of(position.game).is_writable(position.state):
        raise InputError("a position is a moment at which someone chooses an action. Finish this step first.")
    return _begin(position.game, name, position_text(position, _HEADING))


def imported(upload: Upload) -> ResponseReturnValue:
    """Keep an uploaded position, and go to its page. Raises InputError if it is wrong."""
    with notes():
        return begin_at(position_in(upload.table(), Path(upload.path.name), SharedSettings()), upload.name)


@pages.post("")
def begin(game: str) -> ResponseReturnValue:
    """Begin a position with an empty board, and with the user's own box and any designs that were ticked."""
    setup = Setup(workspace(), game_called(game), request.form)
    if setup.error:
        raise InputError(setup.error)
    start = positions_of(setup.game).form(setup.content).start
    keys = {"game": game, **start, "content": changes_to_the_box(setup.game, setup.content)}
    return _begin(setup.game, "our table", keys_as_text(setup.game, keys, _HEADING))


class _Editor:
    """One position file, as its page shows and changes it."""

    def __init__(self, game: Game, path: Path) -> None:
        self.game, self.path, self.positions = game, path, positions_of(game)
        self.keys = {key: value for key, value in Upload(path.stem, path).table().items() if key != "game"}
        self.changes = self.keys.pop("content", {})
        self.content = game.content_with([Layer(self.changes)] * bool(self.changes))
        self.form: PositionForm = self.positions.form(self.content)

    @property
    def revision(self) -> str:
        return hashlib.sha256(self.path.read_bytes()).hexdigest()[:16]

    def picture_of(self, keys: dict[str, Any]) -> Picture:
        """Return the board of a position. Raises InputError if no game can reach it."""
        assert self.game.presenter.picture
        written = validate(self.positions.model, without_blanks(self.form.rest, keys))
        return self.game.presenter.picture(self.content, *self.positions.read(self.content, written))

    def empty_board(self) -> Picture:
        with notes():
            return self.picture_of(self.form.start)

    def click(self, space: str, tool: str, removes: bool) -> None:
        """Use a marker or a pawn on a space. One marker past the most that fit takes them all off."""
        kinds, (kind, _, number) = self.form.markers, tool.partition(":")
        for spot in (spot for spot in self.empty_board().spots if spot.name == space and number.isdecimal()):
            if kind == "pawn":
                self.keys = markers.with_pawn(self.keys, self.form, int(number), spot)
            elif int(number) < len(kinds):
                marker = kinds[int(number)]
                count = markers.count_on(self.keys, marker, spot)
                count = max(0, count - 1) if removes else (count + 1) % (marker.most + 1)
                self.keys = markers.with_count(self.keys, marker, spot, count)

    def save(self) -> None:
        keys = {"game": self.game.info.name, **without_blanks(self.form.rest, self.keys), "content": self.changes}
        write_file(self.path, keys_as_text(self.game, keys, _HEADING).encode())

    def page(self, notice: str = "") -> tuple[str, bool]:
        """Return the page, and whether the position is possible."""
        tree, board = tree_of(self.form.rest, self.keys), None
        with notes() as guesses:
            try:
                board, error = self.picture_of(self.keys), ""
            except InputError as fault:
                tree.blame(error := str(fault))
        picture = markers.drawn(self.keys, self.form, board or self.empty_board())
        players, name, _ = self.form.pawns
        tools = {f"marker:{at}": marker.name for at, marker in enumerate(self.form.markers)}
        tools |= {f"pawn:{at}": player.get(name, "?") for at, player in enumerate(self.keys.get(players, []))}
        shown = {"tree": tree, "picture": picture, "tools": tools, "error": error, "guesses": guesses, "notice": notice}
        skills = skills_of(workspace(), self.game)
        return render_template("position.html", game=self.game, editor=self, skills=skills, **shown), not error


@pages.route("/<name>", methods=["GET", "POST"])
def edit(game: str, name: str) -> ResponseReturnValue:
    """Show a position, or change it and perhaps ask for advice."""
    with _one_at_a_time:
        editor, form = _Editor(game_called(game), shelf(game).path(name)), request.form
        if request.method == "GET" or form.get("revision") != editor.revision:
            return editor.page(_OTHER_TAB * (request.method == "POST"))[0]
        editor.keys = filled(editor.form.rest, shown_values(form), form)
        editor.click(form.get("spot", ""), form.get("tool", ""), bool(form.get("removes")))
        editor.save()
        page, is_possible = editor.page()
        if form.get("then") != "advise" or not is_possible:
            return page
        if form.get("policy") not in skills_of(workspace(), editor.game):
            raise InputError("that skill is not on offer. Choose one of those on the page.")
        uses = changes_in_words(editor.game, editor.content)
        about = {"settings": {"policy": form["policy"]}, "subject": (f"positions/{game}", name), "uses": uses}
        job = Job(task="advise", title="What should we do here?", game=game, **about)
        return redirect(url_for("answers.show", number=queue().submit(job, {COPY: editor.path.read_bytes()})), 303)
