"""The workshop: builds designs from menus, tests them, and takes in the cards of the user's own box."""

import contextlib
import io
import itertools
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from flask import Blueprint, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from lichsim.analysis.files import write_file
from lichsim.api.diagnostics import Severity
from lichsim.api.forms import Field
from lichsim.api.game import Game
from lichsim.constants import DEFAULT_GAME
from lichsim.content.overlay import Layer
from lichsim.content.paths import KeyPath, dotted, nested, split_path
from lichsim.content.reading import read_text
from lichsim.errors import InputError
from lichsim.experiment.content_files import as_data, changes_between
from lichsim.web import design_tests, imports
from lichsim.web.current import game_called, queue, workspace
from lichsim.web.designs import (
    BOX,
    Design,
    assumed_in,
    content_in,
    designs_of,
    model_at,
    new_design,
    parts_of,
    title_of,
    values_at,
)
from lichsim.web.forms.models import group_for, names_in
from lichsim.web.forms.setup import entrant_files
from lichsim.web.forms.tree import filled, shown_values, tree_of, without_blanks
from lichsim.web.unopened import or_its_file
from lichsim.web.workspace import file_name
from lichsim.workflows.own_box import WORKBOOK, board_bytes

pages = Blueprint("workshop", __name__, url_prefix="/workshop")
_one_at_a_time = threading.Lock()
_OTHER_TAB = "Another tab had changed this design. What it wrote is kept below, as a version."


def _design(game: str, name: str) -> Design:
    found = game_called(game)
    if name != BOX:
        workspace().shelf("designs", game).path(name)
    return Design(workspace(), found, name)


def _or_its_file(design: Design) -> contextlib.AbstractContextManager[None]:
    here: dict[str, Any] = {"game": design.game.info.name, "name": design.name}
    restore = {number: url_for(".act", action="restore", version=number, **here) for number in design.versions}
    return or_its_file(
        design.path.name, url_for(".download", **here), url_for(".act", action="remove", **here), restore
    )


def _to(design: Design, part: KeyPath = ()) -> ResponseReturnValue:
    return redirect(url_for(".edit", game=design.game.info.name, name=design.name, part=dotted(part) or None), 303)


def _home(game: Game, error: str = "", said: list[str] | None = None) -> ResponseReturnValue:
    kinds = {table: (word, names_in(game.boxed_content, table)) for table, word in design_tests.kinds_of(game).items()}
    designs = [design for design in designs_of(workspace(), game) if not design.is_box]
    kind = request.values.get("kind", next(iter(kinds), "rules"))
    lists = entrant_files(workspace(), game)
    more = {"assumed": len(assumed_in(game, game.boxed_content)), "error": error, "said": said, "lists": lists}
    more["has_box"] = Design(workspace(), game, BOX).path.exists()
    more["suffixes"] = imports.content_suffixes(game)
    more["has_menus"] = any(parts_of(game, game.boxed_content))
    page = render_template("workshop.html", game=game, kinds=kinds, kind=kind, designs=designs, **more)
    return page, 422 if error else 200


@pages.get("")
def home() -> ResponseReturnValue:
    """List a game's designs, and offer to begin one."""
    return _home(game_called(request.args.get("game", DEFAULT_GAME)))


def _own_box(game: Game) -> Any:
    return Design(workspace(), game, BOX).content


def _with_new_entry(game: Game, table: str, name: str, source: str) -> tuple[Any, KeyPath]:
    """Return the box with a new entry in a table: a copy of a boxed one, or else one with only what it must have."""
    own_box = _own_box(game)
    entries = getattr(own_box, table)
    values = values_at(game, own_box, (table, source if source in entries else next(iter(entries))))
    if source not in entries:
        fields = type(next(iter(entries.values()))).model_fields
        values = {key: value for key, value in values.items() if fields[key].is_required()}
    key = file_name(name)
    if name.casefold() in map(str.casefold, names_in(game.boxed_content, table).values()) or key in entries:
        raise InputError(f"the box already has {name}. Choose another name, or change that card as a house rule.")
    return game.content_with([Layer(nested((table, key), values | {"name": name}))], own_box), (table, key)


@pages.post("/<game>")
def begin(game: str) -> ResponseReturnValue:
    """Begin a design."""
    found, name, kind = game_called(game), request.form.get("name", "").strip(), request.form.get("kind", "")
    try:
        if not name:
            raise InputError("give it a name first.")
        content, part = _own_box(found), KeyPath()
        if kind in design_tests.kinds_of(found):
            content, part = _with_new_entry(found, kind, name, request.form.get("source", ""))
    except InputError as error:
        return _home(found, str(error))
    return _to(new_design(workspace(), found, name, content), part)


@pages.post("/<game>/import")
def take(game: str) -> ResponseReturnValue:
    """Import a content file as a design or as the user's box, or a list that a player brings, such as a deck."""
    found, what = game_called(game), request.form.get("what")
    try:
        if what == "entrant":
            return _home(found, said=imports.take_entrant(workspace(), found))
        design = imports.take_design(workspace(), found, is_box=what == "box")
    except InputError as error:
        return _home(found, str(error))
    return redirect(url_for(".box", game=game), 303) if design.is_box else _to(design)


@pages.route("/<game>/lists/<name>", methods=["GET", "POST"])
def entrant(game: str, name: str) -> ResponseReturnValue:
    """Send a list that was imported, or with POST move it to the trash."""
    if name not in (files := entrant_files(workspace(), game_called(game))):
        raise NotFound(f"The workspace has no list called {name}.")
    if request.method == "GET":
        return send_file(files[name], "text/plain", as_attachment=True)
    workspace().throw_away(files[name])
    return redirect(url_for(".home", game=game), 303)


class _Version(NamedTuple):
    number: int
    card: list[str]
    is_current: bool
    verdict: Any


def _versions(design: Design, part: KeyPath) -> Iterator[_Version]:
    tickets = list(queue().about(f"designs/{design.game.info.name}", design.name))
    for number, path in design.versions.items():
        with contextlib.suppress(InputError):
            content, own = design.content_at(path), workspace().relative(path)
            card = design.in_words(content, part) if part in parts_of(design.game, content) else []
            tests = (one for one in tickets if one.job.details.get("tested") == own and one.answer.sentences)
            is_current = design.path.exists() and path.read_bytes() == design.path.read_bytes()
            yield _Version(number, card, is_current, next(tests, None))


def _part_asked(design: Design) -> KeyPath:
    """Return the part that the request names, or else the design's first."""
    parts, asked = list(parts_of(design.game, design.content)), request.values.get("part")
    if asked and split_path(asked) in parts:
        return split_path(asked)
    if not parts:
        raise InputError(f"{design.game.info.title} has no menus. You can tick this design under Ask and at the Table.")
    changed = sorted(design.changed_parts(), key=lambda part: not design.is_new(part))
    return next(iter(changed), parts[0])


def _field(design: Design, part: KeyPath) -> Field:
    return group_for(type(model_at(design.content, part)), design.content)


def _applied(design: Design, part: KeyPath, values: Any) -> Any:
    """Return the design's content with a part's values as the editor shows them. Raises InputError if refused."""
    field = _field(design, part)
    old = without_blanks(field, values_at(design.game, design.content, part))
    return design.with_values(part, old, without_blanks(field, values))


def _editor(design: Design, part: KeyPath, values: Any, notice: str = "") -> str:
    game, content = design.game, design.content
    tree, is_valid = tree_of(_field(design, part), values), True
    try:
        _applied(design, part, values)
    except InputError as error:
        tree.blame(str(error), part)
        is_valid = False
    known = game.diagnostics(design.box, Severity.CAUTION)
    cautions = [own for own in game.diagnostics(content, Severity.CAUTION) if own not in known]
    doubts = getattr(game.boxed_content, "doubts", {})
    assumed = assumed_in(game, content).get(part, []) if design.is_box else []
    shown = {
        "card": design.in_words(content, part),
        "card_title": title_of(content, part),
        "warnings": [own.text for own in (*game.diagnostics(content, Severity.HAZARD), *cautions)],
        "changed": {dotted(own): title_of(content, own) for own in dict.fromkeys([*design.changed_parts(), part])},
        "parts_by_table": [
            (table, [(dotted(own), title_of(content, own)) for own in parts])
            for table, parts in itertools.groupby(parts_of(game, content), lambda own: own[0])
        ],
        "is_new": design.is_new(part),
        "assumed": [doubts[path].note if path in doubts else f"{path} is assumed." for path in assumed],
        "versions": list(_versions(design, part)),
    }
    state = {"values": values, "tree": tree, "is_valid": is_valid, "notice": notice, "part": dotted(part)}
    return render_template("design.html", game=game, design=design, **state, **shown)


@pages.route("/<game>/designs/<name>", methods=["GET", "POST"])
def edit(game: str, name: str) -> ResponseReturnValue:
    """Show the editor, or save what it holds. Values that the game refuses are kept too, apart from the file."""
    design, notice = _design(game, name), ""
    with _one_at_a_time:
        with _or_its_file(design):
            part = _part_asked(design)
        if request.method == "GET":
            drafts = design.drafts()
            return _editor(design, part, drafts.get(dotted(part), values_at(design.game, design.content, part)))
        if request.form.get("revision") != design.revision and design.path.exists():
            notice = _OTHER_TAB
            design.keep_version()
        values = filled(_field(design, part), shown_values(request.form), request.form)
        try:
            design.write(_applied(design, part, values))
        except InputError:
            design.keep_draft(part, values)
            return _editor(design, part, values, notice)
        design.keep_draft(part, None)
        if request.form.get("then") == "test":
            return redirect(url_for("answers.show", number=queue().submit(design_tests.test_of(design, part))), 303)
        if request.form.get("then") == "confirm" and design.is_box:
            design.write(design.confirmed(part))
            return redirect(url_for(".box", game=game), 303)
        if request.form.get("then") == "keep":
            design.keep_version()
        return _editor(design, part, values, notice)


def _version(design: Design) -> Path:
    if (number := request.values.get("version", 0, int)) not in design.versions:
        raise NotFound(f"{design.title} has no version {number}.")
    return design.versions[number]


@pages.post("/<game>/designs/<name>/<any(restore, compare, remove, reset):action>")
def act(game: str, name: str, action: str) -> ResponseReturnValue:
    """Go back to a version, compare with one, give a part its boxed values again, or move the design to the trash."""
    design = _design(game, name)
    with _one_at_a_time:
        if design.path.exists():
            design.keep_version()
        if action == "remove":
            design.throw_away()
            return redirect(url_for(".home", game=game), 303)
        if action == "restore":
            write_file(design.path, _version(design).read_bytes())
            design.forget_drafts()
            return _to(design)
        part = _part_asked(design)
        if action == "compare":
            job = design_tests.comparison_of(design, part, _version(design))
            return redirect(url_for("answers.show", number=queue().submit(job)), 303)
        design.write(design.without(part))
        design.keep_draft(part, None)
        return _to(design, part)


@pages.get("/<game>/designs/<name>/file")
def download(game: str, name: str) -> ResponseReturnValue:
    """Send a design's content file."""
    game_called(game)
    return send_file(workspace().shelf("designs", game).path(name), "application/toml", as_attachment=True)


@pages.get("/<game>/box")
def box(game: str) -> str:
    """List the cards that rest on assumed values, with how far each has been typed in."""
    design = _design(game, BOX)
    with _or_its_file(design):
        found, content = design.game, design.content
    left, doubts = assumed_in(found, content), getattr(content, "doubts", {})

    def in_words(part: KeyPath) -> list[str]:
        return design.in_words(content, part) or [doubts[path].note for path in left.get(part, []) if path in doubts]

    cards = [
        (dotted(part), title_of(content, part), in_words(part), len(left.get(part, [])), len(paths))
        for part, paths in assumed_in(found, found.boxed_content).items()
        if part in parts_of(found, content)
    ]
    more = {"missing": list(found.own_box.missing(content)) if found.own_box else [], "cards": cards}
    return render_template("box.html", game=found, design=design, suffixes=imports.content_suffixes(found), **more)


@pages.get("/<game>/box/<any(workbook, board):what>")
def box_file(game: str, what: str) -> ResponseReturnValue:
    """Send the workbook to fill in, or a picture of the board as it is typed in."""
    found = game_called(game)
    if not found.own_box:
        raise NotFound(f"{found.info.title} has no {what}.")
    if what == WORKBOOK:
        return send_file(io.BytesIO(found.own_box.workbook()), as_attachment=True, download_name="my-box.xlsx")
    with _one_at_a_time:
        return send_file(io.BytesIO(board_bytes(found, _own_box(found), "png")), "image/png")


@pages.post("/answers/<int:number>")
def apply(number: int) -> ResponseReturnValue:
    """Take an answer's fix into the design that it is about, or keep its house rules or its deck as a new one."""
    ticket = queue().ticket(number)
    job, game = ticket.job, game_called(ticket.job.game)
    if job.task not in ("balance", "tune") or "content" not in ticket.answer.files:
        raise InputError("this answer suggests no change.")
    if (path := workspace().root / ticket.answer.files["content"]).suffix != ".toml" and game.info.entrant_table:
        shelf = workspace().shelf(game.info.entrant_table, suffix=path.suffix)
        name = shelf.add(f"{job.details['entrant']}-improved", read_text(path))
        return _home(game, said=[f"You can now tick {name} under Ask and at the Table."])
    played = [workspace().root / path for path in job.settings.get("content", [])]
    after = content_in(game, workspace().root / ticket.answer.files["content"])
    fix = changes_between(game, as_data(content_in(game, *played)), as_data(after))
    with _one_at_a_time:
        if job.subject is None:
            content = game.content_with([fix], content_in(game, *played))
            return _to(new_design(workspace(), game, job.title.partition(":")[0], content))
        design = _design(job.game, job.subject[1])
        if design.drafts():
            raise InputError("the design has a field with an error. Mend that first, and then apply the fix.")
        # The fix goes onto the design as it is now, so that edits made during the test stay.
        design.keep_version()
        design.write(game.content_with([fix], design.content))
        design.keep_version()
    return _to(design, tuple(job.details.get("part", ())))


@pages.post("/answers/<int:number>/even")
def even_out(number: int) -> ResponseReturnValue:
    """Look for the smallest further change that makes some house rules as hard as the box."""
    ticket = queue().ticket(number)
    job = design_tests.evening_out_of(ticket.job, ticket.answer.baseline_rate)
    return redirect(url_for("answers.show", number=queue().submit(job)), 303)
