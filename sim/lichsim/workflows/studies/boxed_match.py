"""Finds the games with which `tune` measures a difficulty that it is to match: the same table, in the boxed game."""

import dataclasses
from typing import Any

from lichsim.api.scenarios import Scenario
from lichsim.content.names import match
from lichsim.content.validation import validate
from lichsim.errors import InputError
from lichsim.experiment.cells import Cell
from lichsim.text import setting
from lichsim.workflows.studies.knobs import allowed_knobs
from lichsim.workflows.studies.request import Request, Skill


class BoxedMatch:
    """A difficulty of the boxed game, as the table that is being tuned would play it."""

    def __init__(self, request: Request[Any], asked: str) -> None:
        """Raises InputError if the box has no such difficulty."""
        self.request, game = request, request.experiment.game
        metadata = game.metadata(game.boxed_content)
        if game.info.competitive or not metadata.difficulties:
            raise InputError(f"match: {game.info.title} has no difficulties. Give a {setting('target')} instead.")
        names = {key: metadata.other_names.get(key, []) for key in metadata.difficulties}
        try:
            self.difficulty = match(asked, names, "difficulty")
        except InputError as error:
            raise InputError(f"match: {error} Or give a win rate, with {setting('target')}.") from None
        self.scenarios = self._scenarios(set(metadata.heroes))

    def _scenarios(self, boxed_heroes: set[str]) -> list[Scenario]:
        """Return the table's scenarios in the box. There, each boxed hero in turn takes a homebrew hero's seat."""
        game, options = self.request.experiment.game, self.request.experiment.options
        keys = options.model_dump(exclude_unset=True) | {game.info.axes[0]: self.difficulty}
        tables = [keys]
        if keys.get("heroes"):
            seated = dict.fromkeys((own.players, own.lineup) for own in self.request.experiment.scenarios())
            known = [(players, [hero for hero in lineup if hero in boxed_heroes]) for players, lineup in seated]
            tables = [keys | {"players": players, "heroes": [heroes] if heroes else []} for players, heroes in known]
        try:
            return [
                own for table in tables for own in game.scenarios(game.boxed_content, validate(type(options), table))
            ]
        except InputError as error:
            raise InputError(f"match: the boxed game cannot be set up like this table. {error}") from None

    def usual_knobs(self) -> list[str]:
        """Return the usual knobs without the difficulty's own, which would only turn it into the other difficulty."""
        experiment = self.request.experiment
        levels = {level for scenario in experiment.scenarios() for level in scenario.axes.values()}
        return [name for name, (knob, _) in allowed_knobs(experiment, []).items() if levels.isdisjoint(knob.path)]

    def cells(self, skill: Skill) -> list[Cell]:
        """Return the cells in which one skill level plays it."""
        example = self.request.cells_of(skill)[0]
        return [dataclasses.replace(example, scenario=scenario) for scenario in self.scenarios]
