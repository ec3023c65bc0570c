"""The first screen: how hard is a game for a table of bots, or for your group?"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from lichsim.api.game import Game
from lichsim.api.lineups import DEFAULT_PLAYERS
from lichsim.constants import DEFAULT_GAME, SKILL_POLICY
from lichsim.content.numerals import whole_number
from lichsim.content.validation import share
from lichsim.errors import InputError
from lichsim.experiment.groups.profiles import check_has_dial
from lichsim.web.current import game_called, queue, workspace
from lichsim.web.designs import own_content, uses_in_words
from lichsim.web.forms.setup import (
    MOST_GAMES,
    Setup,
    experiment_of,
    levels_of,
    player_counts,
    table_in_words,
    with_games,
)
from lichsim.web.imports import LISTS
from lichsim.web.jobs.queue import Ticket
from lichsim.web.jobs.records import Job
from lichsim.web.uploads import has_upload, take_upload

pages = Blueprint("ask", __name__)
_USUAL_GAMES, _SLOW_SHARE = 50_000, 10
_LENGTH = "rounds"
_ABOUT_A_RACE = {_LENGTH: "What makes it shorter?", "won_from_behind": "What helps whoever is behind?"}
_WITH_VARIANTS = 3
_LOGS = (".json", ".xml", ".csv", ".tsv", ".txt", ".toml")


def has_dial(game: Game) -> bool:
    """Return whether a group's record can be fitted for a game."""
    try:
        check_has_dial(game)
    except InputError:
        return False
    return True


def _setup() -> Setup:
    return Setup(workspace(), game_called(request.values.get("game", DEFAULT_GAME)), request.values)


def _form(setup: Setup, template: str, error: str = "") -> ResponseReturnValue:
    if error := error or setup.error:
        setup.tree.blame(error)
    levels = levels_of(setup.game, setup.content, setup.game.info.axes[0]) if has_dial(setup.game) else []
    page = render_template(template, setup=setup, game=setup.game, levels=levels, most_games=MOST_GAMES)
    return page, 422 if error and request.method == "POST" else 200


def _usual_games(game: Game, policy: str) -> int:
    """Return how many games take some ten seconds. Only the levels of a skill dial are sure to be quick."""
    is_slow = policy == "search" or (policy == game.info.strongest_policy and (has_dial(game) or game.info.competitive))
    return _USUAL_GAMES // (_SLOW_SHARE * (5 if policy == "search" else 1) if is_slow else 1)


def _asked(job: Job) -> ResponseReturnValue:
    return redirect(url_for("answers.show", number=queue().submit(job)), 303)


@pages.route("/", methods=["GET", "POST"])
def start() -> ResponseReturnValue:
    """Show the form, or ask what it says."""
    setup = _setup()
    if request.method == "GET":
        return _form(setup, "ask.html")
    game, typed = setup.game, request.form.get("games", "").strip()
    try:
        table = setup.settings()
        if len(table.get("heroes", [])) == 1 and "players" not in table:
            table["players"] = DEFAULT_PLAYERS  # Nobody plays one hero alone, so the question is who should join.
        if setup.file_option and has_upload():
            table[setup.file_option[0]] = workspace().relative(take_upload(workspace(), (".toml",)).path)
        in_all = whole_number(typed, "games") if typed else _usual_games(game, setup.policy)
        settings = with_games(workspace(), table, in_all)
    except InputError as error:
        return _form(setup, "ask.html", str(error))
    uses = uses_in_words(own_content(workspace(), game, setup.ticked))
    title = f"{'Who wins' if game.info.competitive else 'How hard is it'}? {table_in_words(workspace(), settings)}"
    details = {"table": table, "form": setup.as_query()}
    return _asked(Job(task="run", title=title, game=game.info.name, settings=settings, uses=uses, details=details))


def _typed_record(levels: list[str]) -> Iterator[str]:
    for level in levels:
        won, played = (request.form.get(f"{key}:{level}", "").strip() for key in ("won", "played"))
        if won or played:
            wins, plays = whole_number(won or 0, f"Won on {level}"), whole_number(played or 0, f"Played on {level}")
            if not 0 <= wins <= plays:
                raise InputError(f"you cannot have won {wins:,} of {plays:,} games on {level}. Check both numbers.")
            yield f"{level}={wins}/{plays}"


@pages.route("/group", methods=["GET", "POST"])
def group() -> ResponseReturnValue:
    """Show the form for a group's record or play log, or fit a skill to it."""
    setup = _setup()
    game = setup.game
    if not has_dial(game):
        return redirect(url_for(".start", game=game.info.name))
    if request.method == "GET":
        return _form(setup, "group.html")
    try:
        given = setup.settings()
        settings = {key: value for key, value in given.items() if key in ("game", "heroes", "players", "content")}
        experiment_of(workspace(), settings)
        record = list(_typed_record(levels_of(game, setup.content, game.info.axes[0])))
        if not record and not has_upload():
            raise InputError("fill in how many games you have played and won, or choose a play log.")
        logs = [workspace().relative(take_upload(workspace(), _LOGS).path)] if has_upload() else []
    except InputError as error:
        return _form(setup, "group.html", str(error))
    name = request.form.get("name", "").strip()[:80] or "our group"
    details = {"logs": logs, "group": name, "table": settings, "form": setup.as_query()}
    settings, uses = settings | ({"record": record} if record else {}), uses_in_words(own_content(workspace(), game))
    title = f"How hard is it for {name}?"
    return _asked(
        Job(task="calibrate", title=title, game=game.info.name, settings=settings, uses=uses, details=details)
    )


class FollowUp(NamedTuple):
    """A question that can be asked next: its words, the settings that it changes, and the kinds that answer it."""

    words: str
    changes: dict[str, Any]
    kinds: list[str]
    task: str = "run"


def table_of(ticket: Ticket) -> dict[str, Any]:
    """Return the settings that further questions start from, or none if the job allows no further ones."""
    table = dict(ticket.job.details.get("table", {}))
    if ticket.job.task != "calibrate":
        return table
    profile = ticket.answer.files.get("content")
    return table | {"policy": f"{SKILL_POLICY}:{profile}"} if profile else {}


def follow_ups(ticket: Ticket) -> dict[str, FollowUp]:
    """Return the questions that can follow an answer, by their keys. Its own question is not among them."""
    found = _questions_on(table_of(ticket), game_called(ticket.job.game))
    return {key: own for key, own in found.items() if key != ticket.job.details.get("question")}


def _questions_on_rivals(table: dict[str, Any], game: Game) -> dict[str, FollowUp]:
    found = {"seats": FollowUp("Does going first matter?", {}, ["seats"])}
    if table.get("packs"):
        return found
    if not table.get("against"):
        found["matchups"] = FollowUp("Who beats whom?", {}, ["matchups"])
    if "blank" in game.options_model.model_fields and table.get("deck"):
        found["cards"] = FollowUp("What is each card worth?", {"blank": "all"}, ["cards"])
    for column in game.metadata(game.boxed_content).of_the_whole_game:
        if column in _ABOUT_A_RACE:
            found[column] = FollowUp(_ABOUT_A_RACE[column], {"metric": column}, [], "sensitivity")
    return found


def _questions_on(table: dict[str, Any], game: Game) -> dict[str, FollowUp]:
    found: dict[str, FollowUp] = {}
    if not table:
        return found
    metadata, seated = game.metadata(game.boxed_content), len(table.get("heroes", []))
    word = "hero" if game.info.hero_table == "heroes" else game.info.hero_table.removesuffix("s")
    if game.info.competitive:
        return _questions_on_rivals(table, game)
    if metadata.campaign:
        found["months"] = FollowUp("How does the campaign go?", {}, ["months"])
        found["upgrades"] = FollowUp("Which upgrades are worth most, and when?", {"upgrade": "all"}, ["upgrades"])
    if seated and seated + 1 in player_counts(game) and int(table.get("players", seated)) == seated:
        found["add"] = FollowUp(f"Which {word} should we add?", {"players": seated + 1}, [])
    elif metadata.heroes and not seated:
        found["add"] = FollowUp(f"Which {word} is best?", {}, ["heroes"])
    if game.info.axes and table.get(axis := game.info.axes[0]) != "all":
        found["levels"] = FollowUp(f"How hard is each {axis}?", {axis: "all"}, [])
    found["why"] = FollowUp("Why do we lose?", {}, ["causes", "endings"] if metadata.causes else ["endings"])
    return found


def aim_of(ticket: Ticket) -> str | None:
    """Return what `tune` can aim at after an answer: "rate", "length", "deck" or nothing."""
    table, game = table_of(ticket), game_called(ticket.job.game)
    if not table or not game.info.competitive:
        return "rate" if table else None
    if game.deck_builder and table.get("deck"):
        return "deck"
    return "length" if _LENGTH in game.metadata(game.boxed_content).of_the_whole_game else None


def _deck_advice(ticket: Ticket, table: dict[str, Any]) -> Job:
    owned = {"owned": workspace().relative(take_upload(workspace(), LISTS).path)} if has_upload() else {}
    entrant = experiment_of(workspace(), table).scenarios()[0].lineup[0]
    details = {"form": ticket.job.details.get("form", {}), "entrant": entrant}
    settings, title = table | {"target": "best"} | owned, f"Which cards should {entrant} swap?"
    return Job(task="tune", title=title, game=ticket.job.game, settings=settings, uses=ticket.job.uses, details=details)


def _house_rules(ticket: Ticket, table: dict[str, Any]) -> Job:
    game, match = game_called(ticket.job.game), request.form.get("match")
    if aim_of(ticket) == "length":
        rounds = whole_number(request.form.get("target", ""), "rounds")
        aim, words = {"metric": _LENGTH, "target": str(rounds)}, f"last {rounds} rounds"
    elif match and match in levels_of(game, game.boxed_content, game.info.axes[0]):
        aim, words = {"match": match}, f"be as hard as {match}"
    else:
        try:
            rate = share(request.form.get("target", "").strip().removesuffix("%") + "%", 0.01, 0.99)
        except ValueError:
            raise InputError("the target must be a win rate from 1 to 99%. Go back, and type one.") from None
        aim, words = {"target": f"{100 * rate:g}%"}, f"win {100 * rate:g}%"
    table = {key: value for key, value in table.items() if value != "all"}
    title = f"House rules to {words}: {table_in_words(workspace(), table)}"
    return Job(
        task="tune",
        title=title,
        game=ticket.job.game,
        settings=table | aim,
        uses=ticket.job.uses,
        details={"form": ticket.job.details.get("form", {})},
    )


@pages.post("/answers/<int:number>/next")
def follow_up(number: int) -> ResponseReturnValue:
    """Ask a further question about the same table."""
    ticket, key = queue().ticket(number), request.form.get("question", "")
    table, game, offered = table_of(ticket), game_called(ticket.job.game), follow_ups(ticket)
    if key == "tune" and (aim := aim_of(ticket)):
        return _asked((_deck_advice if aim == "deck" else _house_rules)(ticket, table))
    if key not in offered:
        raise InputError("that question cannot follow this answer.")
    words, changes, kinds, task = offered[key]
    settings, in_all = table | changes, _usual_games(game, table["policy"])
    if task == "run":
        # Each card or upgrade is compared by itself, so it needs games of its own.
        settings = with_games(
            workspace(), settings, in_all * (_WITH_VARIANTS if changes.keys() & {"blank", "upgrade"} else 1)
        )
    title = f"{words} {table_in_words(workspace(), table if task != 'run' else settings)}"
    details = {"table": table, "kinds": kinds, "question": key, "form": ticket.job.details.get("form", {})}
    return _asked(
        Job(task=task, title=title, game=game.info.name, settings=settings, details=details, uses=ticket.job.uses)
    )
