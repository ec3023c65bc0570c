"""Puts a learned player's parameters together, from a weights file and a scenario."""

import dataclasses
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from lichsim.api.policies import Policy
from lichsim.api.scenarios import Scenario
from lichsim.engine.records import Record, dtype_of
from lichsim_policies.learned.features import Inputs
from lichsim_policies.learned.planner import Settings
from lichsim_policies.learned.weights import Array, network_from, read_weights

_shipped_networks: dict[Path, Array] = {}


@dataclasses.dataclass(frozen=True)
class LearnedPlayer:
    """Describes one game's player with a network."""

    record: type[Record]
    """The record of its parameters, whose fields are `player` and `static`."""
    inputs: Inputs
    shipped: Path
    breadth: Settings
    static_for: Callable[[Any, Scenario], Record]
    """`static_for(content, scenario)` returns the game's own part of the parameters."""

    def network_in(self, path: Path) -> Array:
        """Return the `Network` in a weights file. Raises InputError if the file holds none for this game."""
        return network_from(read_weights(path, self.inputs), self.inputs)

    def shipped_network(self) -> Array:
        if self.shipped not in _shipped_networks:
            _shipped_networks[self.shipped] = self.network_in(self.shipped)
        return _shipped_networks[self.shipped]

    def parameters(self, content: Any, scenario: Scenario, network: Array | None = None) -> Array:
        """Return the parameters for one scenario, as 32-bit words.

        A `network` of None stands for the shipped one, which then need not be sent to workers.
        """
        parameters = np.zeros(1, dtype_of(self.record))
        parameters["player"]["network"] = self.shipped_network() if network is None else network
        parameters["player"]["breadth"], parameters["static"] = self.breadth, self.static_for(content, scenario).raw
        return parameters.view(np.int32)

    def playing(self, policy: Policy, path: Path | None) -> Policy:
        """Return a policy that plays with the network in a file, or for None with the shipped one."""
        if path is None:
            return dataclasses.replace(policy, parameters=self.parameters)
        parameters = functools.partial(self.parameters, network=self.network_in(path))
        return policy.with_argument(path.name, parameters=parameters, origin=path.resolve())
