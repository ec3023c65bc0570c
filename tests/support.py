"""Ways to play that tests share."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from lichsim.api.diagnostics import Severity
from lichsim.api.policies import find_policy
from lichsim.constants import Outcome
from lichsim.engine import interface
from lichsim.engine.context import MAX_ACTIONS
from lichsim.engine.log import start_recording
from lichsim.engine.records import allocate, dtype_of, views_of
from lichsim.engine.rng import game_key, open_policy_stream, seek_turn
from lichsim.experiment.cells import Cell, table_of
from lichsim.play.simulator import Simulator

ROOT = Path(__file__).parents[1]


def first_scenario(game, content=None, **options):
    return game.scenarios(content or game.boxed_content, game.options_model(**options))[0]


def cell_for(game, table, policy):
    policy = find_policy(policy, game) if isinstance(policy, str) else policy
    return Cell(table, (policy,) * (len(table.lineup) if game.info.competitive else 1))


def simulator_for(game, policy, content=None, **options):
    cell = cell_for(game, first_scenario(game, content, **options), policy)
    return Simulator(game, content or game.boxed_content, cell.scenario, cell.policies)


def play(game, policy, games, content=None, seed=0, mistakes=0, **options):
    """Compiled games, as a DataFrame."""
    content = content or game.boxed_content
    cell = cell_for(game, first_scenario(game, content, **options), policy)
    rows = Simulator(game, content, cell.scenario, cell.policies, mistakes).play(seed, 0, games)
    return table_of(game, content, cell, 0, rows).to_pandas()


def errors_in(game, content):
    return [str(diagnostic) for diagnostic in game.diagnostics(content, Severity.ERROR)]


def hazards_in(game, content):
    return [str(diagnostic) for diagnostic in game.diagnostics(content, Severity.HAZARD)]


def cautions_in(game, content):
    return [diagnostic.text for diagnostic in game.diagnostics(content, Severity.CAUTION)]


def python(*arguments, cwd=None, **environment):
    """Run a fresh interpreter."""
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=600, check=False)


class Stepper:
    """One game, a step at a time. The rules run as plain Python here, from the same source."""

    def __init__(self, game, table, content=None, seed=0, index=0):
        self.game, self.table, self.content = game, table, content or game.boxed_content
        self.rules = game.build_rules(self.content, table)
        self.state, self.chance = allocate(game.engine.state), allocate(game.engine.chance)
        self.legal_array = np.zeros(MAX_ACTIONS, dtype_of(game.engine.action))
        self.legal = views_of(game.engine.action, self.legal_array)
        self.log = start_recording(self.chance.log)
        self.restart(seed, index)

    def restart(self, seed, index):
        self.key = game_key(seed, index)
        self.chance.seed, self.chance.game_index = seed, index
        self.log.length = 0
        interface.set_up(self.state, self.rules, self.chance, self.key)

    @property
    def is_over(self):
        return self.state.outcome != Outcome.PLAYING

    def events(self, event):
        """The numbers of each log entry of this kind."""
        entries = self.log.raw["entries"][0, : self.log.length].tolist()
        return [entry[1:] for entry in entries if entry[0] == event]

    def actions(self):
        return self.legal[: interface.list_actions(self.state, self.rules, self.legal)]

    def apply(self, action):
        interface.apply(self.state, self.rules, self.chance, action)

    def context_for(self, policy, controller=0):
        context = allocate(self.game.engine.context)
        context.budget, context.competitive = policy.budget, self.game.info.competitive
        parameters = policy.parameters(self.content, self.table)
        context.parameters.raw["values"][0, : len(parameters)] = parameters
        open_policy_stream(context.stream, self.key, controller)
        return context

    def ask(self, policy, context, state=None, compiled=True):
        """What the play loop does for a decision."""
        state = self.state if state is None else state
        shown = type(state)(state.raw.copy())
        context.seat, context.has_scores = state.seat, False
        seek_turn(context.stream, state.turn)
        interface.determinize(shown, self.rules, context.stream)
        count = interface.list_actions(state, self.rules, self.legal)
        if compiled:
            return policy.compile(self.game)(shown.raw[0], self.rules.raw[0], self.legal_array, count, context.raw[0])
        return policy.choose(shown, self.rules, self.legal, count, context)

    def steps(self, policy):
        """Play to the end, pausing before every step. Yields whether it is a decision."""
        contexts = [self.context_for(policy, seat) for seat in range(len(self.table.lineup))]
        while not self.is_over:
            is_decision = len(self.actions()) > 1
            yield is_decision
            context = contexts[self.state.seat if self.game.info.competitive else 0]
            self.apply(self.legal[self.ask(policy, context) if is_decision else 0])
