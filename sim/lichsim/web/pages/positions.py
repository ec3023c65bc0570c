"""Sets up the position from a real table by clicking, and asks for advice on it. It is saved at each click."""

import hashlib
import threading
import zlib
from pathlib import Path
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from lichsim.analysis.files import write_file
from lichsim.api.forms import PositionForm
from lichsim.api.game import Game
from lichsim.api.picture import Picture
from lichsim.content.names import fold
from lichsim.content.overlay import Layer
from lichsim.content.reading import parse_toml, read_text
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
from lichsim.web.unopened import or_its_file
from lichsim.web.uploads import Upload
from lichsim.web.workspace import Shelf
from lichsim.workflows.positions import Position, keys_as_text, position_in, position_text, positions_of

pages = Blueprint("positions", __name__, url_prefix="/table/<game>/positions")
_one_at_a_time = threading.Lock()
_OTHER_TAB = "This position had changed, perhaps in another tab, so that did nothing. This is how it stands now."


def shelf(game: str) -> Shelf:
    """Return the shelf of a game's positions."""
    return workspace().shelf("positions", game_called(game).info.name)


def _text_of(game: Game, keys: dict[str, Any]) -> str:
    """Return a position's file. Its first line holds a checksum, by which an edit made by hand is noticed."""
    return _with_heading(keys_as_text(game, {"game": game.info.name} | keys, []))


def _with_heading(body: str) -> str:
    return f"# A position, for `lichsim advise FILE`. Checksum {zlib.crc32(body.encode()):08x}.\n{body}"


def _keys_of(position: Position) -> dict[str, Any]:
    if not positions_of(position.game).is_writable(position.state):
        raise InputError("a position is a moment at which someone chooses an action. Finish this step first.")
    return parse_toml(position_text(position, []), "the position")


def _as_we_write_it(file: Upload) -> tuple[Game, dict[str, Any]]:
    """Return the keys of a file that a person wrote, with every name in full. Raises InputError if it is wrong."""
    table = file.table()
    with notes():
        position = position_in(table, Path(file.path.name), SharedSettings())
    # What the file leaves to be guessed stays a guess.
    given = {*map(fold, table), "content"}
    return position.game, {key: value for key, value in _keys_of(position).items() if fold(key) in given}


def _begin(game: Game, name: str, keys: dict[str, Any]) -> ResponseReturnValue:
    name = shelf(game.info.name).add(name, _text_of(game, keys))
    return redirect(url_for("positions.edit", game=game.info.name, name=name), 303)


def begin_at(position: Position, name: str) -> ResponseReturnValue:
    """Keep a position, and go to its page."""
    return _begin(position.game, name, _keys_of(position))


def imported(upload: Upload) -> ResponseReturnValue:
    """Keep an uploaded position, and go to its page. Raises InputError if it is wrong."""
    if _is_ours(upload.path):
        table = upload.table()
        return _begin(game_called(table["game"]), upload.name, table)
    game, keys = _as_we_write_it(upload)
    return _begin(game, upload.name, keys)


def _is_ours(path: Path) -> bool:
    return (text := read_text(path)) == _with_heading(text.partition("\n")[2])


@pages.post("")
def begin(game: str) -> ResponseReturnValue:
    """Begin a position with an empty board, the user's own box, and whatever was ticked for a new game."""
    setup = Setup(workspace(), game_called(game), request.form, is_one_game=True)
    if setup.error:
        raise InputError(setup.error)
    form, pieces = positions_of(setup.game).form(setup.content), setup.game.metadata(setup.content).heroes
    keys = form.start | {axis: setup.values[axis] for axis in setup.game.info.axes if axis in setup.values}
    if ticked := [pieces[key].name for key in setup.values.get("heroes", []) if key in pieces]:
        keys[form.pawns[0]] = [{form.pawns[1]: name} for name in ticked]
    return _begin(setup.game, "our table", keys | {"content": changes_to_the_box(setup.game, setup.content)})


class _Editor:
    """One position file, as its page shows and changes it."""

    def __init__(self, game: Game, path: Path) -> None:
        self.game, self.path, self.positions = game, path, positions_of(game)
        file = Upload(path.stem, path)
        own_game, keys = (game, file.table()) if _is_ours(path) else _as_we_write_it(file)
        if own_game is not game:
            raise InputError(f"it is a position of {own_game.info.title}. Import it at the Table.")
        self.keys = {key: value for key, value in keys.items() if key != "game"}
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
        """Write the file. One that was written by hand goes to the trash first, since its comments would be lost."""
        if not _is_ours(self.path):
            workspace().throw_away(self.path)
        keys = without_blanks(self.form.rest, self.keys) | {"content": self.changes}
        write_file(self.path, _text_of(self.game, keys).encode())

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
        address = url_for("table.file", game=game, kind="positions", name=name)
        with or_its_file(f"{name}.toml", address, address):
            editor, form = _Editor(game_called(game), shelf(game).path(name)), request.form
        if request.method == "GET" or form.get("revision") != editor.revision:
            return editor.page(_OTHER_TAB if request.method == "POST" else "")[0]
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
