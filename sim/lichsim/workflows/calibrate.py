"""Fits the skill dial to a group's own record, and predicts how often the group wins at every difficulty."""

import functools
import logging
import math
import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from pydantic import BeforeValidator, Field

from lichsim.analysis.words import noticed, whole_percent
from lichsim.api.diagnostics import Severity
from lichsim.api.game import Game
from lichsim.api.policies import find_policy
from lichsim.api.queries import assumptions_behind, notice_on, say_doubts
from lichsim.api.registry import find_game
from lichsim.constants import NAMED_LEVELS, TOP_SKILL
from lichsim.content.provenance import plays_as
from lichsim.content.validation import Listed, Whole, validate
from lichsim.errors import InputError
from lichsim.execution.precompile import compile_side_by_side
from lichsim.execution.runner import Progress, progress_notes
from lichsim.experiment.groups.curves import policies_measured
from lichsim.experiment.groups.fit import Fit, Range, curves_for, fit, on_the_dial
from lichsim.experiment.groups.profiles import check_has_dial, off_the_dial, profile_text, read_profile, remember
from lichsim.experiment.groups.record import Record, Table, merged, scenarios_at, totals
from lichsim.experiment.layers import read_content
from lichsim.experiment.settings import SharedSettings
from lichsim.store.new_files import write_new
from lichsim.text import counted, listed, setting
from lichsim.workflows.play_logs.counting import PlayCollector
from lichsim.workflows.studies.study import Study
from lichsim.workflows.train import check_new_file

logger = logging.getLogger("lichsim")
Logs = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None
_ROUGH_SHARE = 0.06
_WIDE, _PLENTY = 0.3, 50
"""A range that is wider than the first, from fewer plays than the second, gets a remark on why."""


def _typed_records(asked: Any) -> Any:
    """Return the records as texts. From Python, they may also come as a dictionary of difficulties."""
    if not isinstance(asked, Mapping):
        return asked
    pairs = {level: "/".join(map(str, own)) if isinstance(own, list | tuple) else own for level, own in asked.items()}
    return [f"{level}={own}" for level, own in pairs.items()]


class _Settings(SharedSettings):
    record: Annotated[list[str], Listed, BeforeValidator(_typed_records)] = []
    heroes: Annotated[list[str], Listed] = []
    players: Whole | None = None
    difficulty: str | None = None
    seed: Annotated[Whole, Field(ge=0, lt=1 << 63)] = 0


def calibrate(log: Logs = None, **settings: Any) -> Study:
    """Fit a skill to a group's own record, and predict the group's win rate at every difficulty.

    Args:
        log: An export of BG Stats or BoardGameGeek, a sheet, or an earlier profile; or a list of such files.
        **settings: `record` adds typed results, as in `record="normal=4/9"`. `difficulty`, `players` and `heroes` stand
            in for what a play does not say. `out` is a new file for the profile. `game`, `content`, `set`, `seed` and
            `jobs` are as for `run`.

    Returns:
        A `Study`, whose table has a row for each difficulty, and whose `content` is the text of the profile.

    Raises:
        InputError: A log cannot be read or marks no play as won, there are no plays, or the file `out` exists already.
    """
    return study_calibration(log, settings, progress_notes())


def study_calibration(
    logs: Logs,
    flags: Mapping[str, Any],
    progress: Progress,
    announce: Callable[[pd.DataFrame, list[str]], None] | None = None,
) -> Study:
    """Do the work of `calibrate`, reporting progress. `announce` first gets the table and findings of a rough fit."""
    settings = validate(_Settings, {key: value for key, value in flags.items() if value is not None})
    files = [logs] if isinstance(logs, str | os.PathLike) else logs or []
    paths = [Path(file).expanduser() for file in files]
    record, account = _read_record(list({path.resolve(): path for path in paths}.values()), settings)
    game, content = record.game, record.content
    if settings.out:
        check_new_file(settings.out, ".toml", "a group's plays")
    tables = {(entry.table, entry.difficulty) for entry in record.plays}
    scenarios = [scenario for table in sorted(tables) for scenario in scenarios_at(game, content, *table)]
    say_doubts(assumptions_behind(game, content, scenarios), [], game.diagnostics(content, Severity.HAZARD))
    compile_side_by_side(game, policies_measured(game))
    if announce:
        rough = fit(record, curves_for(record, settings.jobs, share=_ROUGH_SHARE))
        announce(_table(record, rough), list(_findings(record, rough)))
    found = fit(record, curves_for(record, settings.jobs, progress))
    remember(record, found)
    table = noticed(_table(record, found), notice_on(game, content))
    findings = [*_findings(record, found), *account, *filter(None, [notice_on(game, content)])]
    heading = [
        "A group's record, from `lichsim calibrate`. The policy skill:FILE plays as this group.",
        "Add to the plays as you go. The skill is fitted again whenever they, or the bots, have changed.",
    ]
    text, written = profile_text(record, heading), None
    if settings.out and (written := write_new(settings.out, text.encode())) != settings.out:
        logger.warning("Something else wrote %s meanwhile, so the profile is in %s.", settings.out, written)
    return Study(table, findings, functools.partial(_draw, table, findings[1]), None, text, written)


def _usual_table(game: Game, content: Any, settings: _Settings) -> tuple[Table, str]:
    """Return the table and the difficulty that a play is taken to have if it does not say."""
    axis, heroes = game.info.axes[0], [settings.heroes] if settings.heroes else None
    given = {"heroes": heroes, "players": settings.players, axis: settings.difficulty}
    options = validate(game.options_model, {key: value for key, value in given.items() if value is not None})
    scenarios = game.scenarios(content, options)
    if len({scenario.axes[axis] for scenario in scenarios}) > 1:
        raise InputError(f"{axis}: give just one, for the plays that name none. Every one gets a prediction.")
    in_all = set.intersection(*({*scenario.lineup} for scenario in scenarios))
    return Table(scenarios[0].players, tuple(sorted(in_all))), scenarios[0].axes[axis]


def _read_record(files: list[Path], settings: _Settings) -> tuple[Record, list[str]]:
    """Return the record in some logs, profiles and settings, and the sentences that say how it was read."""
    if not files and not settings.record:
        raise InputError(f"there is no record to fit. Give a log of your plays, or {setting('record', 'normal=4/9')}.")
    logs = [file for file in files if file.suffix.lower() != ".toml"]
    profiles = [read_profile(file) for file in files if file not in logs]
    game = profiles[0].game if profiles and "game" not in settings.model_fields_set else find_game(settings.game)
    check_has_dial(game)
    content = read_content(game, settings.content, settings.set)
    if profiles and not (settings.content or settings.set):
        content = profiles[0].content
    if any(profile.game is not game or plays_as(profile.content) != plays_as(content) for profile in profiles):
        raise InputError("a profile holds plays of another game, or with other content. One fit cannot cover both.")
    collector = PlayCollector(game, content, *_usual_table(game, content, settings))
    if logs:
        collector.add_logs(logs)
    for text in settings.record:
        collector.add_typed(text)
    plays = merged([*collector.plays, *(entry for profile in profiles for entry in profile.plays)])
    if not plays:
        raise InputError("record: it holds no plays. Give at least one, as in normal=1/1.")
    given = [key for key in ("difficulty", "players", "heroes") if key in settings.model_fields_set]
    account = list(collector.explanations(given))
    account += [
        f"Every play gives its own {key}, so {setting(key)} was not used."
        for key in given
        if not collector.lacking[key]
    ]
    if profiles and logs:
        account.append("The log's plays were added to the profile's. Any that are in both count twice.")
    seed = profiles[0].seed if profiles and "seed" not in settings.model_fields_set else settings.seed
    return Record(game, content, plays, seed), account


def _table(record: Record, found: Fit) -> pd.DataFrame:
    rows = []
    for level, rate in found.rates.items():
        won, played = totals(record.on(level))
        rows.append((level, *rate, played, won))
    return pd.DataFrame(rows, columns=["difficulty", "win_rate", "ci_low", "ci_high", "played", "won"])


def _rate_in_words(rate: Range) -> str:
    """Write a predicted win rate with its range. A range that is open at one end gets no best guess."""
    if rate.high == 1:
        return f"at least {math.floor(100 * rate.low)}%"
    if rate.low == 0:
        return f"at most {math.ceil(100 * rate.high)}%"
    return f"{whole_percent(rate.value)} ({whole_percent(rate.low)} to {whole_percent(rate.high)})"


def _skill_in_words(game: Game, skill: Range) -> str:
    """Say where on the dial a group is, and where the named levels are."""
    value, low, high = (on_the_dial(min(max(own, -1), TOP_SKILL + 1)) for own in skill)
    levels = listed([f"{name} is {find_policy(name, game).skill}" for name in NAMED_LEVELS])
    span = f", and anywhere from {low} to {high} fits" if low < high else ""
    return f"Your group plays like bots at skill {value} of {TOP_SKILL}{span}. On that scale, {levels}."


def _findings(record: Record, found: Fit) -> Iterator[str]:
    """Yield the prediction, the skill, and the plays that they rest on."""
    rates = [f"{_rate_in_words(rate)} on {level}" for level, rate in found.rates.items()]
    is_campaign = record.game.metadata(record.content).campaign
    scope = "Over the games of a campaign" if is_campaign else "With your usual heroes and number of players"
    yield f"{scope}, expect to win {listed(rates)}."
    yield _skill_in_words(record.game, found.skill)
    yield from off_the_dial(found.skill.value)
    won, played = totals(record.plays)
    if won in (0, played):
        result, extreme = ("won", "strong") if won else ("lost", "weak")
        yield f"You {result} every play, so the record cannot show how {extreme} you are, and each range is one-sided."
    elif max(rate.high - rate.low for rate in found.rates.values()) > _WIDE and played < _PLENTY:
        yield f"The ranges are wide because luck decides much of {counted(played, 'play')}. More plays narrow them."
    by_level = {level: totals(record.on(level)) for level in record.difficulties if record.on(level)}
    counts = [f"{level} {wins:,} of {plays:,}" for level, (wins, plays) in by_level.items()]
    yield f"Counted: {counted(played, 'play')} of {record.game.info.title}. You won: {', '.join(counts)}."
    sizes = Counter[int]()
    for entry in record.plays:
        sizes[entry.players] += entry.played
    tables = [f"{count:,} had {counted(size, 'player')}" for size, count in sorted(sizes.items())]
    known = sum(entry.played for entry in record.plays if entry.heroes)
    if len(sizes) == 1:
        tables = [f"all had {counted(next(iter(sizes)), 'player')}"]
    yield f"Of those, {listed(tables)}." + f" The fit uses the heroes of {known:,}." * bool(known)


def _draw(table: pd.DataFrame, skill: str) -> Any:
    from lichsim.workflows.studies.figures import calibration_chart

    return calibration_chart(table, skill)
