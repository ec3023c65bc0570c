"""Reads and writes profiles, and finds the skill that a profile stands for.

A profile holds a group's record, and never its skill. The skill is fitted afresh whenever the record, the rules or the
bots have changed, and is otherwise taken from the cache.
"""

import dataclasses
import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from lichsim.api.game import Game
from lichsim.api.policies import Policy, find_policy
from lichsim.api.registry import find_game
from lichsim.compiler import cache
from lichsim.constants import SKILL_POLICY, TOP_SKILL
from lichsim.content.names import fold, match, match_each
from lichsim.content.overlay import Layer
from lichsim.content.reading import read_toml
from lichsim.content.validation import Model, Whole, validate
from lichsim.content.writing import toml_value
from lichsim.errors import InputError
from lichsim.experiment.content_files import changes_to_the_box, comment
from lichsim.experiment.groups.curves import policies_measured
from lichsim.experiment.groups.fit import Fit, curves_for, fit
from lichsim.experiment.groups.record import Plays, Record, merged, scenarios_at
from lichsim.text import call, setting

logger = logging.getLogger("lichsim")
FORMAT = 1


class _Profile(Model):
    format: Annotated[Whole, Field(ge=1)]
    game: str
    plays: Annotated[list[Plays], Field(min_length=1)]
    seed: Annotated[Whole, Field(ge=0, lt=1 << 63)] = 0
    content: dict[str, Any] = {}
    """How the group's components differed from the box."""


def check_has_dial(game: Game) -> None:
    """Raise an InputError unless a game has a skill dial and difficulties, which a fit needs."""
    try:
        if game.info.axes and not game.info.competitive and policies_measured(game):
            return
    except InputError:
        pass
    raise InputError(
        f"{game.info.title} has no skill dial, so no record can be fitted to it. Only team games have one."
    )


def profile_text(record: Record, heading: Sequence[str]) -> str:
    """Return the text of the profile that holds a record, under a heading of comments."""
    changes = changes_to_the_box(record.game, record.content)
    lines = [*map(comment, heading), f"format = {FORMAT}", f"game = {toml_value(record.game.info.name)}"]
    lines += [f"seed = {record.seed}"] * bool(record.seed)
    lines += [
        "plays = [",
        *(f"    {toml_value(entry.model_dump(exclude_defaults=True))}," for entry in record.plays),
        "]",
    ]
    lines += ["", "[content]"] * bool(changes) + [f"{key} = {toml_value(value)}" for key, value in changes.items()]
    return "\n".join([*lines, ""])


def read_profile(path: Path) -> Record:
    """Return the record in a profile. Raises InputError, naming the file, if it is not valid."""
    written = read_toml(path)
    keys = {fold(key): value for key, value in written.items()}
    if "plays" not in keys:
        raise InputError(
            f"{path} is not a profile, since it has no plays. {call('calibrate', out=path.name)} writes one."
        )
    if isinstance(keys.get("format"), int) and keys["format"] > FORMAT:
        raise InputError(f"{path} has profile format {keys['format']}, and this lichsim reads {FORMAT}. Upgrade it.")
    try:
        profile = validate(_Profile, written)
        game = find_game(profile.game)
        check_has_dial(game)
        content = game.content_with([Layer(profile.content, "content")] if profile.content else [])
        return Record(game, content, merged(_with_keys(game, content, entry) for entry in profile.plays), profile.seed)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _with_keys(game: Game, content: Any, entry: Plays) -> Plays:
    """Return some plays with each name as its key. Raises InputError if the game cannot seat their table."""
    metadata = game.metadata(content)
    levels, heroes = (
        {key: metadata.other_names[key] for key in keys} for keys in (metadata.difficulties, metadata.heroes)
    )
    keys = {
        "difficulty": match(entry.difficulty, levels, "difficulty"),
        "heroes": match_each(entry.heroes, heroes, "hero"),
    }
    entry = entry.model_copy(update=keys)
    scenarios_at(game, content, entry.table, entry.difficulty)
    return entry


def _cache_key(record: Record) -> str:
    """Return a text that changes whenever the fitted skill could."""
    game, table = record.game, record.plays[0].table
    scenarios = [(record.content, scenarios_at(game, record.content, table, level)[0]) for level in record.difficulties]
    return json.dumps(
        [
            [game.info.name, game.info.rules_version, game.engine.source_hash],
            [policy.fingerprint(scenarios) for policy in policies_measured(game)],
            cache.hash_sources([Path(__file__).parent]),
            [record.seed, record.content.model_dump(mode="json"), *(entry.model_dump() for entry in record.plays)],
        ]
    )


def remember(record: Record, found: Fit) -> None:
    """Keep a record's skill in the cache, so that playing with its profile starts at once."""
    cache.save(_cache_key(record), str(round(found.skill.value)).encode())


def off_the_dial(skill: float) -> list[str]:
    """Return a warning if a group plays better or worse than any bot, or else nothing."""
    if round(skill) > TOP_SKILL:
        return ["The best guess is above the strongest bot's skill, so games with this profile may look too hard."]
    if round(skill) < 0:
        return ["The best guess is below the weakest bot's skill, so games with this profile may look too easy."]
    return []


def policy_of_profile(path: Path, game: Game) -> Policy:
    """Return the policy that plays as well as the group in a profile. It is named after the file."""
    record = read_profile(path)
    if record.game is not game:
        owner = record.game.info.name
        raise InputError(
            f"{path} holds a record of {owner}, and this is {game.info.name}. Give {setting('game', owner)}."
        )
    if cached := cache.load(_cache_key(record)):
        skill = int(cached)
    else:
        logger.warning("Fitting a skill to the record in %s. This happens once for each record and release.", path)
        found = fit(record, curves_for(record))
        remember(record, found)
        skill = round(found.skill.value)
    for sentence in off_the_dial(skill):
        logger.warning("%s: %s", path, sentence)
    policy = find_policy(f"{SKILL_POLICY}:{min(max(skill, 0), TOP_SKILL)}", game)
    return dataclasses.replace(policy, name=f"{SKILL_POLICY}:{path.name}", origin=path.resolve())
