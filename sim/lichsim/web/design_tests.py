"""Decides which games test a design, and which compare it with an earlier version."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lichsim.api.game import Game
from lichsim.api.lineups import DEFAULT_PLAYERS
from lichsim.content.names import fold
from lichsim.content.paths import KeyPath
from lichsim.errors import InputError
from lichsim.web.designs import Design, own_content, title_of, uses_in_words
from lichsim.web.forms.models import fields_of
from lichsim.web.forms.setup import levels_of, scenarios_with, table_in_words, with_games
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
    game, uses = design.game.info.name, uses_in_words(own_content(design.workspace, design.game))
    about = {"details": details | {"part": part}, "subject": (f"designs/{game}", design.name)}
    return Job.model_validate({"task": task, "title": title, "game": game, "settings": settings, "uses": uses} | about)


def _files(design: Design, version: str | None) -> list[str]:
    """Return the content files that play one version of a design, or none of it, with the user's own box."""
    box = [] if design.is_box else own_content(design.workspace, design.game)
    return [*(own.keep_version() for own in box), *filter(None, [version])]


def _ways_to_play(game: Game, content: Any, part: KeyPath) -> Iterator[dict[str, Any]]:
    """Yield options that would put a part into every game, for the game to accept or refuse."""
    table, key, options = part[0], part[-1], fields_of(game.options_model, content)
    if table == game.info.hero_table and "heroes" in game.options_model.model_fields:
        yield {"heroes": [key], "players": DEFAULT_PLAYERS}
    if game.info.axes and key in levels_of(game, content, game.info.axes[0]):
        yield {game.info.axes[0]: key}
    if table in options and part[1:]:
        others = [own for own in getattr(content, table) if own != key]
        yield from ({table: [key, *others[:count]]} for count in range(len(others)))
    for option, field in options.items():
        yield from ({option: word} for word in field.options if fold(word) == fold(table))


def _where_it_plays(design: Design, part: KeyPath, *others: Any) -> dict[str, Any]:
    """Return the options that put a part into every game of a design and of `others`, or none if nothing does."""
    game, contents = design.game, (design.content, *others)
    ways = _ways_to_play(game, design.content, part)
    return next((way for way in ways if all(scenarios_with(game, own, way) for own in contents)), {})


def _comparison(design: Design, part: KeyPath, title: str, earlier: Path | None, **details: Any) -> Job:
    """Return the job that plays a design against an earlier version, or with None against the box."""
    now, workspace = design.keep_version(), design.workspace
    before = {f"version-{earlier.stem}": workspace.relative(earlier)} if earlier else {"the-box": None}
    sides = {name: _files(design, file) for name, file in (before | {f"version-{Path(now).stem}": now}).items()}
    table = _where_it_plays(design, part, design.content_at(earlier) if earlier else design.box)
    given = {"game": design.game.info.name, **table, "content": _files(design, now)}
    settings = with_games(workspace, given, _GAMES_A_SIDE)
    title = f"{title} {table_in_words(workspace, settings)}"
    return _job(design, part, "compare", title, settings, sides=sides, **details)


def test_of(design: Design, part: KeyPath) -> Job:
    """Return the job that judges a new card against its rivals, or any other change against the box."""
    game, version, changed = design.game, design.keep_version(), design.changed_parts()
    if not changed:
        raise InputError("this design changes nothing yet. Go back, and change a value first.")
    part = part if part in changed else changed[0]
    name, settings = title_of(design.content, part), {"game": game.info.name, "content": _files(design, version)}
    if design.is_new(part) and part[0] in kinds_of(game):
        key = "hero" if part[0] == game.info.hero_table else kinds_of(game)[part[0]]
        return _job(design, part, "balance", f"Is {name} balanced?", settings | {key: part[1]}, tested=version)
    if design.is_new(part) and (table := _where_it_plays(design, part)):
        # The box has no such rival or difficulty to compare with. Rivals all meet each other.
        settings = with_games(design.workspace, settings if game.info.competitive else settings | table, _GAMES_A_SIDE)
        title = f"Does {name} win an even share?" if game.info.competitive else f"How hard is {name}?"
        return _job(design, part, "run", title, settings, tested=version)
    return _comparison(design, part, f"What does {design.title} change?", None, tested=version)


def comparison_of(design: Design, part: KeyPath, earlier: Path) -> Job:
    """Return the job that plays a design as it is and as it was, on the same deals."""
    if earlier.read_bytes() == design.path.read_bytes():
        raise InputError("the design is just as it was in that version. Go back, and change it first.")
    if design.is_new(part) and part not in design.changed_parts(design.content_at(earlier)):
        raise InputError(f"version {earlier.stem} does not have {title_of(design.content, part)} yet.")
    return _comparison(design, part, f"How does {design.title} differ from version {earlier.stem}?", earlier)


def evening_out_of(tested: Job, rate: float | None) -> Job:
    """Return the job that looks for what brings some tested house rules back to the win rate without them."""
    if "tested" not in tested.details or rate is None:
        raise InputError("only house rules that have been tested can be evened out.")
    settings = {key: value for key, value in tested.settings.items() if key != "games"} | {
        "target": f"{100 * rate:.1f}%"
    }
    details = {"part": tested.details["part"]}
    title = "What makes it as hard as the box again?"
    return Job(task="tune", title=title, settings=settings, details=details, **tested.model_dump(include=_KEPT))
