"""Puts the expert's parameters together, from a weights file and a scenario."""

import dataclasses
import functools
from pathlib import Path

import numpy as np

from lichsim.api.policies import Policy, PolicyRequest
from lichsim.api.scenarios import Scenario
from lichsim.engine.records import dtype_of
from lichsim.games.lich_king.content.schema import Content
from lichsim_policies.learned.features import Inputs, tops_of
from lichsim_policies.learned.network import A_NAT
from lichsim_policies.learned.planner import Settings
from lichsim_policies.learned.weights import Array, network_from, read_weights
from lichsim_policies.lich_king.expert.action_features import ActionFeatures
from lichsim_policies.lich_king.expert.features import Features
from lichsim_policies.lich_king.expert.memory import ExpertParameters
from lichsim_policies.lich_king.expert.static_features import static_features_for

SHIPPED = Path(__file__).with_name("weights.npz")
INPUTS = Inputs(tops_of(Features), tops_of(ActionFeatures))
BREADTH = Settings(width=3, prior_gap=7 * A_NAT // 2, slack_percent=25, trust_permille=40, easing=3 * A_NAT // 8)


@functools.cache
def _shipped_network() -> Array:
    return network_from(read_weights(SHIPPED, INPUTS), INPUTS)


def parameters_from(network: Array | None, content: Content, scenario: Scenario, breadth: Settings = BREADTH) -> Array:
    """Return the expert's parameters for one scenario, as 32-bit words.

    A `network` of None stands for the shipped one, which then need not be sent to workers.
    """
    parameters = np.zeros(1, dtype_of(ExpertParameters))
    parameters["player"]["network"] = _shipped_network() if network is None else network
    parameters["player"]["breadth"], parameters["static"] = breadth, static_features_for(content, scenario).raw
    return parameters.view(np.int32)


def configure(policy: Policy, request: PolicyRequest) -> Policy:
    """Return the policy that `expert` or `expert:weights.npz` asks for."""
    if not request.argument:
        return dataclasses.replace(policy, parameters=functools.partial(parameters_from, None))
    parameters = functools.partial(parameters_from, network_from(read_weights(request.path, INPUTS), INPUTS))
    return policy.with_argument(request.path.name, parameters=parameters, origin=request.path.resolve())
