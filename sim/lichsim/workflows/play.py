"""Starts a game for people to play, or resumes one, and keeps it in a file."""

import logging
import os
import secrets
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lichsim.analysis.files import check_file, write_file
from lichsim.api.policies import Policy
from lichsim.api.positions import under
from lichsim.constants import NAMED_LEVELS, SKILL_POLICY
from lichsim.content.names import fold, match
from lichsim.content.reading import read_toml
from lichsim.content.validation import split_list, validate
from lichsim.errors import InputError
from lichsim.experiment.cells import Cell
from lichsim.experiment.experiment import Experiment, game_named_in, merged_keys, read_experiment
from lichsim.experiment.policy_resolver import PolicyResolver, stored_policy
from lichsim.experiment.settings import Settings
from lichsim.store.new_files import write_new
from lichsim.text import call, setting
from lichsim.workflows.make import refuse_run_settings, refuse_several_scenarios, say_doubts_about
from lichsim.workflows.saved_games import SavedGame, is_saved_game, saved_game_in
from lichsim.workflows.sitting import Sitting

logger = logging.getLogger("lichsim")
_SETTINGS_TAKEN = ("game", "content", "set", "policy", "seat_policy", "mistakes", "seed", "jobs")
_OF_THE_BOTS = ("policy", "seat_policy", "mistakes", "jobs")
_SEEDS = 10**9


class SaveFile:
    """The file that a game is kept in. It never replaces what it did not write or read itself."""

    def __init__(self, path: Path, is_ours: bool) -> None:
        self.path = path
        self._held = self._now_holds() if is_ours else None

    def _now_holds(self) -> bytes | None:
        try:
            return self.path.read_bytes()
        except OSError:
            return None

    def write(self, saved: SavedGame) -> None:
        """Save a game. If the file cannot be used, the game goes to another, and the log says which."""
        data, wanted = saved.text().encode(), self.path
        try:
            if self._held is not None and self._now_holds() == self._held:
                write_file(wanted, data)
            else:
                self.path = write_new(wanted, data)
                if self._held is not None and self.path != wanted:
                    logger.warning("Something else has changed %s, so this game is now saved in %s.", wanted, self.path)
        except (InputError, OSError):
            self.path = write_new(Path(tempfile.gettempdir(), wanted.name), data)
            logger.warning("%s cannot be written, so this game is now saved in %s.", wanted, self.path)
        self._held = data


def unused_file(file: str | os.PathLike[str]) -> SaveFile:
    """Return a file to save a game in. Raises InputError if something is there."""
    path = check_file(file, [".toml"])
    if _holds_anything(path):
        raise InputError(f"{path} already holds something else, which would be lost. Choose another name.")
    return SaveFile(path, is_ours=True)


def _holds_anything(path: Path) -> bool:
    return os.path.isfile(path) and path.stat().st_size > 0  # noqa: PTH113


def _holds_a_saved_game(path: Path) -> bool:
    return _holds_anything(path) and is_saved_game(read_toml(path))


def sit_down(file: Path | None, flags: Mapping[str, Any]) -> tuple[Sitting, SaveFile, list[Policy]]:
    """Return the game that a file and some settings ask for, the file that keeps it, and its bots' policies.

    `file` is an experiment or a saved game. Besides a run's settings, `flags` can have `people` and `save`. A game is
    resumed if either file holds one. Raises InputError if anything is wrong, before any file is changed.
    """
    keys = {key: value for key, value in flags.items() if value is not None}
    people, save = keys.pop("people", None), keys.pop("save", None)
    file, target = file and file.expanduser(), None if save is None else check_file(save, [".toml"])
    source = next((path for path in (file, target) if path and _holds_a_saved_game(path)), None)
    if source:
        saved, policies = _resumed(source, None if file == source else file, keys)
    else:
        saved, policies = new_game(file, keys)
    if people is not None:
        saved.people = _seats_in(people, saved.scenario.lineup)
    is_in_place = source and (target is None or target.resolve() == source.resolve())
    kept = unused_file(target) if target and not is_in_place else None
    say_doubts_about(saved.game, saved.content, saved.scenario)
    with under(str(source or "play")):
        sitting = Sitting(saved, policies)
    # A game that opens only in part goes to a new file, so that the old one stays whole.
    kept = kept or SaveFile(source or Path(f"{saved.game.info.name}-game.toml"), bool(source) and sitting.is_whole)
    kept.write(saved)
    return sitting, kept, policies


def _experiment_of(file: Path | None, keys: Mapping[str, Any], folder: Path = Path()) -> tuple[Experiment, Cell]:
    """Return the experiment that some settings ask for, and the one cell of it that is played."""
    refuse_run_settings(game_named_in(_merged(file, keys)), keys, "play", _SETTINGS_TAKEN)
    experiment = read_experiment(file, keys, folder)
    refuse_several_scenarios(experiment, "play")
    first = experiment.cells[0]
    if sum(cell.scenario == first.scenario for cell in experiment.cells) > 1:
        raise InputError(f"{call('play')} takes one policy, one rate of mistakes and one version of the content.")
    return experiment, first


def _merged(file: Path | None, keys: Mapping[str, Any]) -> dict[str, Any]:
    kept, given = merged_keys(file, keys)
    return kept | given


def _name_to_store(policy: Policy) -> str:
    """Return a policy's name. A group's profile may be gone when the game is resumed, so its skill stands for it."""
    return policy.name if policy.skill is None or policy.name in NAMED_LEVELS else f"{SKILL_POLICY}:{policy.skill}"


def new_game(file: Path | None, keys: Mapping[str, Any], folder: Path = Path()) -> tuple[SavedGame, list[Policy]]:
    """Return a game with no move yet, and its bots' policies. The relative paths in `keys` start from `folder`."""
    experiment, cell = _experiment_of(file, keys, folder)
    game, settings = experiment.game, experiment.settings
    seed = settings.seed if "seed" in settings.model_fields_set else secrets.randbelow(_SEEDS)
    people = [0] if game.info.competitive else list(range(len(cell.scenario.lineup)))
    names = list(map(_name_to_store, cell.policies))
    saved = SavedGame(game, experiment.content, experiment.options, cell.scenario, seed, people, names, cell.mistakes)
    return saved, list(cell.policies)


def _resumed(source: Path, file: Path | None, keys: Mapping[str, Any]) -> tuple[SavedGame, list[Policy]]:
    """Return a saved game with its policies. The settings can change the bots, and must otherwise agree with it."""
    saved = saved_game_in(read_toml(source), source)
    game, bots = saved.game, validate(Settings, {key: keys[key] for key in (*_OF_THE_BOTS, "seed") if key in keys})
    differences = {"seed": "seed" in keys and bots.seed != saved.seed}
    others = {key: value for key, value in keys.items() if key not in (*_OF_THE_BOTS, "seed")}
    if file or others:
        differences["game"] = (
            game_named_in(_merged(file, others) if file else {"game": game.info.name} | others) != game
        )
    if (file or others.keys() - {"game"}) and not differences["game"]:
        experiment, cell = _experiment_of(file, {"game": game.info.name, "policy": "random"} | others)
        differences["set-up"] = cell.scenario != saved.scenario
        differences["content"] = experiment.content.model_dump() != saved.content.model_dump()
    for what in filter(differences.get, differences):
        raise InputError(
            f"{source} holds a game with another {what}. To go on with it, give just {call('play', str(source))}. "
            f"For a new game, give another file with {setting('save')}."
        )
    policies = policies_of(saved, bots)
    saved.policies = list(map(_name_to_store, policies))
    if "mistakes" in keys:
        saved.mistakes = bots.mistakes[0]
    return saved, policies


def policies_of(saved: SavedGame, settings: Settings) -> list[Policy]:
    """Return the policies of a saved game's bots: those that the settings name, or else the stored ones."""
    resolver, seats = PolicyResolver(saved.game), len(saved.policies)
    asked = resolver.listed(settings.seat_policy) or resolver.listed(settings.policy) * seats
    if not asked:
        return [stored_policy(name, saved.game, {}) for name in saved.policies]
    if len(asked) != seats or len(settings.mistakes) > 1:
        raise InputError("give one policy for all the bots or one for each seat, and one rate of mistakes.")
    return list(map(resolver.one, asked))


def _seats_in(asked: Any, lineup: tuple[str, ...]) -> list[int]:
    """Return the seats that a list of names or numbers means. It can also be the word all or none."""
    seats: set[int] = set()
    for text in map(str, split_list(asked)):
        if text.isdecimal() and len(text) < 3 and 1 <= int(text) <= len(lineup):
            seats.add(int(text) - 1)
        elif fold(text) in ("all", "none") and text not in lineup:
            seats |= set(range(len(lineup) * (fold(text) == "all")))
        else:
            with under("people"):
                seats.add(lineup.index(match(text, lineup, "seat")))
    return sorted(seats)
