"""Shows a job's answer as it comes, stops or resumes the job, and hands out its files."""

from flask import Blueprint, redirect, render_template, request, send_from_directory, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from lichsim.web.current import game_called, queue, workspace
from lichsim.web.forms.setup import levels_of
from lichsim.web.pages.ask import aim_of, follow_ups, table_of
from lichsim.web.workspace import file_name

pages = Blueprint("answers", __name__, url_prefix="/answers/<int:number>")


@pages.get("")
def show(number: int) -> str:
    """Show an answer. One that holds a game is shown a turn at a time."""
    ticket = queue().ticket(number)
    game, turns = game_called(ticket.job.game), ticket.answer.turns
    if turns:
        turn = min(max(request.args.get("turn", 0, int), 0), len(turns) - 1)
        return render_template("steps.html", ticket=ticket, game=game, turn=turn)
    aim = aim_of(ticket)
    levels = levels_of(game, game.boxed_content, game.info.axes[0]) if aim == "rate" and game.info.axes else []
    more = {"follow_ups": follow_ups(ticket), "aim": aim, "levels": levels, "table": table_of(ticket)}
    return render_template("answer.html", ticket=ticket, game=game, **more)


@pages.post("/<any(stop, resume):action>")
def change(number: int, action: str) -> ResponseReturnValue:
    """Stop a job or take it up again, and go back to the page that asked."""
    queue().ticket(number)
    (queue().stop if action == "stop" else queue().resume)(number)
    is_ours = (request.referrer or "").startswith(request.host_url)
    return redirect(request.referrer if is_ours else url_for(".show", number=number), 303)


@pages.get("/files/<kind>")
def file(number: int, kind: str) -> ResponseReturnValue:
    """Send one of an answer's files, to be shown or, with `download`, saved."""
    ticket = queue().ticket(number)
    if kind not in ticket.answer.files:
        raise NotFound(f"This answer has no {kind} file.")
    path = ticket.answer.files[kind]
    name = f"{file_name(ticket.job.title)}.{path.rpartition('.')[2]}"
    response = send_from_directory(workspace().root, path, as_attachment="download" in request.args, download_name=name)
    if kind == "page":
        # A report states its own policy, which allows its one script and nothing from outside.
        response.headers["Content-Security-Policy"] = "frame-ancestors 'none'"
    return response
