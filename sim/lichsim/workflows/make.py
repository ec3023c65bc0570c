"""Prepares one scenario of a game for Python code to step through."""

from collections.abc import Mapping, Sequence
from typing import Any

from lichsim.api.diagnostics import Severity
from lichsim.api.game import Game
from lichsim.api.options import option_names, options_of
from lichsim.api.queries import assumptions_behind, notice_on, say_doubts
from lichsim.api.scenarios import Scenario
from lichsim.content.names import fold
from lichsim.errors import InputError
from lichsim.experiment.experiment import Experiment, game_named_in, read_experiment
from lichsim.experiment.settings import Settings
from lichsim.play.state import PlayableGame
from lichsim.play.stepper import Stepper
from lichsim.text import call, listed, setting

# The settings of a run that say what is played. The rest say who plays it, how often, or where the results go.
_SETTINGS_TAKEN = ("game", "content", "set")
_requests_made: set[str] = set()


def make(name: str | None = None, **options: Any) -> PlayableGame:
    """Return a game that Python code can play one decision at a time, starting with its `new_game`.

    If the options name no lineup, the first one that `run` would play is taken. `repr` of the result says which.

    Args:
        name: The game, or None for the default one.
        **options: The game's own options, such as `heroes` and `difficulty`, and `content` and `set` to change its
            components. They are written as for `run`.

    Raises:
        InputError: The game or an option is unknown, a value is refused, the options ask for several scenarios, or
            one of them makes sense only for a run.
    """
    return PlayableGame(stepper_for("make", name, options))


def stepper_for(command: str, name: str | None, options: Mapping[str, Any]) -> Stepper:
    """Do the work of `make`, for a function of this name that takes the same arguments."""
    keys = {key: value for key, value in options.items() if value is not None}
    if name is not None:
        if "game" in map(fold, keys):
            raise InputError(f"the game is named twice, first and as {setting('game')}. Keep one.")
        keys["game"] = name
    game = game_named_in(keys)
    if "seed" in map(fold, keys):
        starter = "new_game()" if command == "make" else "reset()"
        raise InputError(f"{setting('seed')} belongs to each game that is started. Give it to {starter} instead.")
    refuse_run_settings(game, keys, command, _SETTINGS_TAKEN)
    # No policy plays here. Naming one that every game has saves loading the weights of the default one.
    experiment = read_experiment(None, keys | {"policy": "random"})
    refuse_several_scenarios(experiment, command)
    content, scenario = experiment.content, experiment.scenarios()[0]
    # Learning libraries make dozens of copies of one environment.
    if command == "make" or repr(keys) not in _requests_made:
        say_doubts_about(game, content, scenario)
    _requests_made.add(repr(keys))
    return Stepper(game, content, scenario)


def say_doubts_about(game: Game, content: Any, scenario: Scenario) -> None:
    """Log the assumptions and the cautions that one scenario's games rest on."""
    notice = notice_on(game, content)
    cautions = [caution.text for caution in game.diagnostics(content, Severity.CAUTION)]
    say_doubts(
        assumptions_behind(game, content, [scenario]),
        [notice, *cautions] if notice else cautions,
        game.diagnostics(content, Severity.HAZARD),
    )


def refuse_run_settings(game: Game, keys: Mapping[str, Any], command: str, taken: Sequence[str]) -> None:
    """Raise an InputError for a key that `run` takes, and that is not among the settings that a command has `taken`."""
    options = options_of(game.options_model)
    for_runs = {fold(key) for key in Settings.model_fields if key not in taken}
    for_runs |= {key for key, field in option_names(game.options_model).items() if not options[field].is_for_one_table}
    for key in keys:
        if fold(key) in for_runs:
            raise InputError(
                f"{setting(key)} is only for {call('run')}. Leave it out: {call(command)} takes the game's own "
                f"options, {listed([setting(own) for own in taken if own != 'game'])}."
            )


def refuse_several_scenarios(experiment: Experiment, command: str) -> None:
    """Raise an InputError if an option that was given is the reason why there is more than one scenario."""
    if all(scenario == experiment.scenarios()[0] for scenario in experiment.scenarios()):
        return
    for key in type(experiment.options).model_fields:
        if key in experiment.options.model_fields_set and _asks_for_several(experiment, key):
            raise InputError(
                f"{setting(key)} asks for several scenarios, and {call(command)} prepares one. Narrow it down to one, "
                "and make another game for each of the others."
            )


def _asks_for_several(experiment: Experiment, key: str) -> bool:
    """Return whether an option says "all", or is a list whose first items alone would give fewer scenarios."""
    game, options, scenarios = experiment.game, experiment.options, experiment.scenarios()
    if key in game.info.axes:
        return len({scenario.axes[key] for scenario in scenarios}) > 1
    value = getattr(options, key)
    if key == "heroes" and len({scenario.lineup for scenario in scenarios}) > len(value) > 0:
        return True  # The lineup leaves a seat open.
    items = value if isinstance(value, list | tuple) else [value]
    if any(isinstance(item, str) and fold(item) == "all" for item in items):
        return True
    for length in range(1, len(items)):
        try:
            fewer = game.scenarios(experiment.content, options.model_copy(update={key: items[:length]}))
        except InputError:
            continue  # The items belong together, as the cards of one set-up do.
        if len(fewer) < len(scenarios):
            return True
    return False
