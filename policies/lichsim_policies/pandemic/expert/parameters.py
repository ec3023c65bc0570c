"""Puts the expert's parameters together, from a network or a file of named weights, and a scenario."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from lichsim.api.policies import Policy, PolicyRequest
from lichsim.api.scenarios import Scenario
from lichsim.content.names import match
from lichsim.engine.board import distances
from lichsim.engine.records import allocate, dtype_of
from lichsim.errors import InputError
from lichsim.games.pandemic.content.schema import Content
from lichsim.games.pandemic.game import GAME, LEGACY
from lichsim_policies.learned.features import Inputs, tops_of
from lichsim_policies.learned.network import A_NAT
from lichsim_policies.learned.parameters import LearnedPlayer
from lichsim_policies.learned.planner import Settings
from lichsim_policies.learned.weights import Array
from lichsim_policies.pandemic import weights as named
from lichsim_policies.pandemic.expert.action_features import ActionFeatures
from lichsim_policies.pandemic.expert.features import Features
from lichsim_policies.pandemic.expert.memory import FAR, WIDTH_BY_WEIGHTS, ExpertParameters, Static
from lichsim_policies.weight_sets import WeightSets, shipped_sets

SHIPPED = Path(__file__).with_name("weights.npz")
INPUTS = Inputs(tops_of(Features), tops_of(ActionFeatures))
BREADTH = Settings(width=6, prior_gap=5 * A_NAT, slack_percent=60, trust_permille=10)
BREADTH_BY_WEIGHTS = Settings(width=WIDTH_BY_WEIGHTS, prior_gap=0, slack_percent=400, trust_permille=0)


def static_for(content: Content, weights: Mapping[str, int], has_network: bool) -> Static:
    """Return the part of the parameters that is not the network."""
    static, cities = allocate(Static), len(content.cities)
    static.raw["weights"] = np.array(named.parameters_from(weights, content), np.int32).view(dtype_of(named.Weights))
    is_within = distances(cities, content.connections)[:cities, None, :cities] <= np.arange(FAR)[:, None]
    static.raw["within"][0, :cities], static.has_network = is_within @ (1 << np.arange(cities)), has_network
    return static


def static_with_network(content: Content, scenario: Scenario) -> Static:
    """Return the `Static` that goes with a network, whose fixed rules read the heuristic's weights."""
    sets = named.heuristic_sets(GAME.info.name)
    return static_for(content, sets.set_for(shipped_sets(sets), content, scenario.axes["difficulty"]), True)


PLAYER = LearnedPlayer(ExpertParameters, INPUTS, SHIPPED, BREADTH, static_with_network)


def from_weights(weights: Mapping[str, int], content: Content) -> Array:
    """Return the parameters of an expert that values positions by named weights, as 32-bit words."""
    parameters = np.zeros(1, dtype_of(ExpertParameters))
    parameters["player"]["breadth"], parameters["static"] = BREADTH_BY_WEIGHTS, static_for(content, weights, False).raw
    return parameters.view(np.int32)


LEGACY_SETS = WeightSets(
    LEGACY.info.name, "expert", named.WEIGHT_NAMES, from_weights, "epidemics", Path(__file__).with_name("legacy.toml")
)


def configure(policy: Policy, request: PolicyRequest) -> Policy:
    """Return Pandemic's policy as `expert`, `expert:network.npz` or `expert:weights.toml` asks for it."""
    if request.path.suffix.lower() == SHIPPED.suffix:
        return PLAYER.playing(policy, request.path)
    if request.path.suffix or request.path.is_file():
        return dataclasses.replace(LEGACY_SETS, game=GAME.info.name).configure(policy, request)
    policy = PLAYER.playing(policy, None)
    if not request.argument:
        return policy
    # As in `heuristic:standard`, a difficulty names its weights. One network serves them all.
    names = {key: difficulty.also_called for key, difficulty in GAME.boxed_content.difficulties.items()}
    return policy.with_argument(match(request.argument, names, "weight set"))


def configure_for_legacy(policy: Policy, request: PolicyRequest) -> Policy:
    """Return Legacy's policy as `expert` or `expert:weights.toml` asks for it."""
    if request.path.suffix.lower() == SHIPPED.suffix:
        raise InputError(f"{request.path} is a network, which cannot play a campaign. Give a .toml file of weights.")
    return LEGACY_SETS.configure(policy, request)
