"""Puts the pages together, and refuses every request that does not come from them."""

import os
import shlex
from typing import Any

import jinja2
from flask import Flask, Response, render_template, request
from flask.logging import default_handler
from flask_bootstrap import Bootstrap5
from werkzeug.exceptions import Forbidden, HTTPException, InternalServerError, RequestEntityTooLarge, SecurityError

from lichsim.analysis.report.board import board_of
from lichsim.analysis.report.templates import asset
from lichsim.errors import InputError, RunError
from lichsim.web import current, words
from lichsim.web.jobs.queue import JobQueue
from lichsim.web.pages import answers, ask, positions, results, table, workshop
from lichsim.web.uploads import MOST_BYTES
from lichsim.web.workspace import Workspace

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _refuse_other_sites() -> None:
    """Refuse what another site's page has sent. Flask has already refused any host name but this computer's own."""
    is_ours = request.origin in (None, request.host_url.rstrip("/"))
    if not is_ours or request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
        raise Forbidden("lichsim answers only its own pages. Type its address into the address bar.")


def _guarded(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    # Back must show a game or a design as it is now.
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _error_page(error: Exception) -> Any:
    if isinstance(error, SecurityError | Forbidden):
        return Response(error.description, error.code, mimetype="text/plain")
    if isinstance(error, InternalServerError):
        error.description = "lichsim has a fault. The terminal in which it was started has the details."
    if isinstance(error, RequestEntityTooLarge):
        error.description = f"That is too much to upload. The most is {MOST_BYTES >> 20} MB."
    message, code = (error.description, error.code) if isinstance(error, HTTPException) else (str(error), 422)
    return render_template("error.html", message=message), code


def create_app(workspace: Workspace, queue: JobQueue) -> Flask:
    """Return the app that serves a workspace."""
    app, inside = Flask(__package__), f"{workspace.root}{os.sep}"
    app.config.update(
        TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=MOST_BYTES, BOOTSTRAP_SERVE_LOCAL=True
    )
    app.extensions["lichsim.queue"] = queue
    Bootstrap5(app)
    # The library's own log is printed as notes, which would drop a fault's traceback.
    app.logger.propagate = False
    app.logger.addHandler(default_handler)
    app.jinja_loader = jinja2.ChoiceLoader(
        [jinja2.PackageLoader(__package__), jinja2.PackageLoader("lichsim.analysis.report", "")]
    )
    app.jinja_env.policies["json.dumps_kwargs"] = {}  # The order of a table's keys counts.
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(words.FILTERS)
    app.jinja_env.filters["sentence"] = lambda text, *more: words.sentence(text.replace(inside, ""), *more)
    app.jinja_env.globals.update(games=current.games(), queue=queue, board_of=board_of)
    app.jinja_env.globals.update(workspace=workspace.root, go_to_workspace=shlex.join(["cd", str(workspace.root)]))
    app.before_request(_refuse_other_sites)
    app.after_request(_guarded)
    for kind in (HTTPException, InputError, RunError):
        app.register_error_handler(kind, _error_page)
    for page in (ask, answers, workshop, table, positions, results):
        app.register_blueprint(page.pages)
    app.add_url_rule("/board.css", "board_style", lambda: Response(asset("board.css"), mimetype="text/css"))
    return app
