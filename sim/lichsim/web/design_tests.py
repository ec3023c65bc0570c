"""Decides which games test a design, and which compare it with an earlier version."""

from pathlib import Path
from typing import Any

from lichsim.api.game import Game
from lichsim.content.paths import KeyPath
from lichsim.errors import InputError
from lichsim.web.designs import Design, content_in, own_content, title_of, uses_in_words
from lichsim.web.forms.setup import player_counts, scenarios_with, with_games
from lichsim.web.jobs.records import Job

_GAMES_A_SIDE = 20_000
_KEPT = {"game", "uses", "subject"}


def kinds_of(game: Game) -> dict[str, str]:
    """Return the word for each kind of card that can be designed, by its table."""
    table = game.info.hero_table
    has_heroes = bool(game.metadata(game.boxed_content).heroes) and hasattr(game.boxed_content, table)
    heroes = {table: "hero" if table == "heroes" else table.removesuffix("s")} if has_heroes else {}
    return heroes | {kind.table: kind.word for kind in (game.dealer.kinds if game.dealer else ())}


def _job(design: Design, part: KeyPath, task: str, title: str, settings: dict[str, Any], **details: Any) -> Job:
    game, uses = design.game.info.name, uses_in_words(own_content(design.workspace, design.game)) * (not design.is_box)
    details |= {"version": design.keep_version(), "part": part}
    subject = f"designs/{game}", design.name
    return Job(task=task, title=title, game=game, settings=settings, details=details, uses=uses, subject=subject)


def _files(design: Design, version: str | None) -> list[str]:
    """Return the content files that play one version of a design, or none of it, with the user's own box."""
    box = [] if design.is_box else own_content(design.workspace, design.game)
    return [*(own.keep_version() for own in box), *filter(None, [version])]


def _where_it_plays(design: Design, part: KeyPath) -> dict[str, Any]:
    """Return the options under which a new card is in as many games as it can be."""
    game, content = design.game, design.content
    if not design.is_new(part):
        return {}
    if part[0] == game.info.hero_table:
        return {"heroes": [part[1]], "players": min(3, max(player_counts(game)))}
    others = list(getattr(game.boxed_content, part[0]))
    tries = ({part[0]: [part[1], *others[:count]]} for count in range(len(others)))
    return next((options for options in tries if scenarios_with(game, content, options)), {})


def _comparison(design: Design, part: KeyPath, title: str, before: tuple[str, str | None], **details: Any) -> Job:
    now = design.keep_version()
    sides = {before[0]: _files(design, before[1]), f"version-{Path(now).stem}": _files(design, now)}
    table = {"game": design.game.info.name, **(_where_it_plays(design, part) if before[1] else {})}
    settings = with_games(design.workspace, table | {"content": _files(design, now)}, _GAMES_A_SIDE)
    return _job(design, part, "compare", title, settings, sides=sides, **details)


def test_of(design: Design, part: KeyPath) -> Job:
    """Return the job that judges a new card against its rivals, or any other change against the box."""
    game, version, name = design.game, design.keep_version(), title_of(design.content, part)
    if not design.changed_parts():
        raise InputError("this design changes nothing yet. Go back, and change a value first.")
    if not design.is_new(part) or part[0] not in kinds_of(game):
        return _comparison(design, part, f"What does {design.title} change?", ("the-box", None), tested=version)
    settings = {"game": game.info.name, "content": _files(design, version)}
    if game.info.competitive:
        settings = with_games(design.workspace, settings, _GAMES_A_SIDE)
        return _job(design, part, "run", f"Does {name} win an even share?", settings, tested=version)
    key = "hero" if part[0] == game.info.hero_table else kinds_of(game)[part[0]]
    return _job(design, part, "balance", f"Is {name} balanced?", settings | {key: part[1]}, tested=version)


def comparison_of(design: Design, part: KeyPath, earlier: Path) -> Job:
    """Return the job that plays a design as it is and as it was, on the same deals."""
    if earlier.read_bytes() == design.path.read_bytes():
        raise InputError("the design is just as it was in that version. Go back, and change it first.")
    if design.is_new(part) and part not in design.changed_parts(content_in(design.game, earlier)):
        raise InputError(f"version {earlier.stem} does not have {title_of(design.content, part)} yet.")
    before = f"version-{earlier.stem}", design.workspace.relative(earlier)
    return _comparison(design, part, f"{design.title}, against version {earlier.stem}", before)


def evening_out_of(tested: Job, rate: float | None) -> Job:
    """Return the job that looks for what brings some tested house rules back to the win rate without them."""
    if "tested" not in tested.details or rate is None:
        raise InputError("only house rules that have been tested can be evened out.")
    settings = {key: tested.settings[key] for key in ("game", "content")} | {"target": f"{100 * rate:.1f}%"}
    details = {key: tested.details[key] for key in ("version", "part")}
    title = "What makes it as hard as the box again?"
    return Job(task="tune", title=title, settings=settings, details=details, **tested.model_dump(include=_KEPT))
