"""Advises on a position or a saved game, and reviews saved games."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from lichsim.analysis.players import who
from lichsim.api.game import Game
from lichsim.api.policies import Policy, find_policy
from lichsim.api.positions import under
from lichsim.api.registry import find_game
from lichsim.content.reading import read_toml
from lichsim.content.validation import Whole, validate
from lichsim.errors import InputError
from lichsim.experiment.policy_resolver import PolicyResolver, stored_policy
from lichsim.experiment.settings import Settings
from lichsim.play.live_game import Decision
from lichsim.play.rollouts import Rollouts
from lichsim.play.stepper import Stepper
from lichsim.text import call, setting
from lichsim.workflows.advice.answer import Advice, Adviser
from lichsim.workflows.advice.review import Review, Reviewer
from lichsim.workflows.advice.skill import Skill, judge_moves, named_skills, skill_of
from lichsim.workflows.make import say_doubts_about
from lichsim.workflows.positions import position_in
from lichsim.workflows.saved_games import SavedGame, is_saved_game, saved_game_in
from lichsim.workflows.sitting import Sitting


class AdviceSettings(Settings):
    """The settings of a run that advice takes. Every rollout is held in memory, so there are fewer games."""

    games: Annotated[Whole, Field(ge=2, le=200_000)] | None = None


def _settings_in(flags: Mapping[str, Any]) -> AdviceSettings:
    settings = validate(AdviceSettings, {key: value for key, value in flags.items() if value is not None})
    if len(settings.mistakes) > 1:
        raise InputError("mistakes: advice is for one group, so give one rate.")
    return settings


def _group_of(game: Game, settings: AdviceSettings, saved: SavedGame | None) -> tuple[Policy, float]:
    """Return the policy whose chances are wanted, and its rate of mistakes. A team's saved game has its own."""
    resolver = PolicyResolver(game)
    asked = resolver.listed(settings.policy)
    if len(asked) > 1:
        raise InputError("policy: advice is for one group, so name one.")
    if asked or saved is None or game.info.competitive:
        return resolver.one(asked[0] if asked else game.info.default_policy), settings.mistakes[0]
    mistakes = settings.mistakes[0] if "mistakes" in settings.model_fields_set else saved.mistakes
    return stored_policy(saved.policies[0], game, {}), mistakes


def _opened(table: Mapping[str, Any], path: Path, settings: AdviceSettings) -> Sitting:
    """Return the saved game in a file's values, played up to its last move."""
    saved = saved_game_in(table, path)
    if settings.content or settings.set:
        raise InputError(f"{path} holds its own content. Leave out {setting('content')} and {setting('set')}.")
    if "game" in settings.model_fields_set and find_game(settings.game) is not saved.game:
        raise InputError(f"{path} is a game of {saved.game.info.name}. Leave out {setting('game')}.")
    say_doubts_about(saved.game, saved.content, saved.scenario)
    with under(str(path)):
        return Sitting(saved)


def advise(path: Path, flags: Mapping[str, Any]) -> Advice:
    """Return advice on the position in a file, or on the next move of a saved game.

    Raises InputError if the file or a setting is wrong, or if the game is over.
    """
    settings, table = _settings_in(flags), read_toml(path)
    if is_saved_game(table):
        sitting = _opened(table, path, settings)
        if sitting.live.is_over:
            review = call("advise", str(path), review=True)
            raise InputError(f"the game in {path} was {sitting.ending()}, so no move is left. Try {review}.")
        stepper, decision, group = (
            sitting.stepper,
            sitting.live.decision(),
            _group_of(sitting.game, settings, sitting.saved),
        )
    else:
        position = position_in(table, path, settings)
        stepper, group = (
            Stepper(position.game, position.content, position.scenario),
            _group_of(position.game, settings, None),
        )
        decision = Decision.at(stepper, position.state)
        say_doubts_about(position.game, position.content, position.scenario)
    return Adviser(stepper, *group, settings.seed, settings.jobs).advise(decision, settings.games)


def hints_for(sitting: Sitting, policies: Sequence[Policy], jobs: Any) -> Adviser:
    """Return the adviser for a game that is being played. A team's chances are for its own policy."""
    game = sitting.game
    group = (
        (find_policy(game.info.default_policy, game), 0.0)
        if game.info.competitive
        else (policies[0], sitting.saved.mistakes)
    )
    return Adviser(sitting.stepper, *group, 0, _settings_in({"jobs": jobs}).jobs)


@dataclass(frozen=True)
class Reviews:
    """The reviews of some saved games of one game, and the skill that all their moves suggest."""

    games: list[tuple[Path, str, Review]]
    """Each file comes with the words for whose chances its review gives."""
    skill: Skill | None
    named_skills: dict[str, int]
    """The skill of each named level. It is empty if this game's moves cannot be judged."""


def review(paths: Sequence[Path], flags: Mapping[str, Any]) -> Reviews:
    """Review saved games. Raises InputError if a file is not one, has no move yet, or is of another game."""
    settings, reviewers = _settings_in(flags), list[Reviewer]()
    if settings.games:
        raise InputError(f"a review decides how many games to play. Leave out {setting('games')}.")
    for path in paths:
        if not is_saved_game(table := read_toml(path)):
            raise InputError(f"{path} is not a saved game, so it has no moves to review. {call('play')} saves them.")
        reviewers.append(Reviewer(_opened(table, path, settings)))
        if not reviewers[-1].moves:
            raise InputError(f"the game in {path} has no move yet. Go on with {call('play', str(path))}.")
        if reviewers[-1].sitting.game is not reviewers[0].sitting.game:
            raise InputError(f"{paths[0]} and {path} are of different games. Review them one at a time.")
    game = reviewers[0].sitting.game
    named, seed, jobs = named_skills(game), settings.seed, settings.jobs
    games, judged = [], []
    for path, reviewer in zip(paths, reviewers, strict=True):
        saved = reviewer.sitting.saved
        policy, mistakes = _group_of(game, settings, saved)
        rollouts = Rollouts(game, saved.content, saved.scenario, policy, seed=seed, mistakes=mistakes, jobs=jobs)
        judged.append(judge_moves(reviewer.sitting.stepper, reviewer.moves, seed, jobs) if named else [])
        games.append((path, who(policy.name, mistakes), reviewer.review(rollouts, judged[-1])))
    return Reviews(games, skill_of(game, judged) if named else None, named)
