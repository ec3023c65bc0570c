"""Reads and writes the expert's weights file, which is an .npz of whole numbers with the names of its features."""

import dataclasses
import functools
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from lichsim.api.policies import Policy, PolicyRequest
from lichsim.api.scenarios import Scenario
from lichsim.api.training import Arrays, pack_arrays, read_arrays
from lichsim.engine.context import CERTAIN_WIN
from lichsim.engine.records import allocate, dtype_of
from lichsim.errors import InputError
from lichsim.games.lich_king.content.schema import Content
from lichsim.text import call
from lichsim_policies.lich_king.expert.features import TOPS
from lichsim_policies.lich_king.expert.memory import LOGIT_REACH, ROWS, STEPS_A_LOGIT, ExpertParameters, Network
from lichsim_policies.lich_king.expert.static_features import static_features_for
from lichsim_policies.lich_king.expert.vectors import HIDDEN, UPPER

SHIPPED = Path(__file__).with_name("weights.npz")
FORMAT = 1
LAYOUT: dict[str, tuple[Any, tuple[int, ...]]] = {
    "rows": (np.int16, (ROWS - 1, HIDDEN)),
    "first_bias": (np.int16, (HIDDEN,)),
    "second": (np.int16, (HIDDEN, UPPER)),
    "second_bias": (np.int32, (UPPER,)),
    "third": (np.int32, (UPPER,)),
    "third_bias": (np.int32, (1,)),
}
"""The type and the shape of each array of weights."""
Array = np.ndarray[Any, Any]


@functools.cache
def sigmoid_table() -> Array:
    """Return the table of the sigmoid. It is computed with `Decimal`, whose `exp` is the same on every machine."""
    steps = range(-LOGIT_REACH * STEPS_A_LOGIT, LOGIT_REACH * STEPS_A_LOGIT + 2)
    return np.array([round(CERTAIN_WIN / (1 + (Decimal(-step) / STEPS_A_LOGIT).exp())) for step in steps], np.int32)


def network_from(weights: Arrays) -> Array:
    """Return a `Network` record that holds these weights, as an array of one element."""
    network, tops = allocate(Network).raw, list(TOPS.values())
    network["rows"]["values"][0, 1:] = weights["rows"]
    layers = network["layers"]
    layers["second"] = weights["second"].reshape(HIDDEN // 2, 2, UPPER).transpose(0, 2, 1)
    for name in ("first_bias", "second_bias", "third", "third_bias"):
        layers[name][0, : len(weights[name])] = weights[name]
    network["tops"]["values"][0, : len(tops)] = tops
    network["rows_before"][0, : len(tops)] = np.cumsum(tops) - tops
    network["sigmoid"] = sigmoid_table()
    return network


def write_weights(weights: Arrays) -> bytes:
    """Return the bytes of a weights file."""
    about = {"format": np.array(FORMAT), "features": np.array(list(TOPS)), "tops": np.array(list(TOPS.values()))}
    return pack_arrays(about | dict(weights), compress=True)


def read_weights(path: Path) -> Arrays:
    """Return the arrays in a weights file. Raises InputError if the file is not one, or is for other features."""
    what = "a weights file of the expert"
    arrays = read_arrays(path, what)
    if {"format", "features", "tops", *LAYOUT} - arrays.keys():
        raise InputError(f"{path} is not {what}. {call('train', policy='expert')} writes one.")
    described = (arrays["format"].tolist(), arrays["features"].tolist(), arrays["tops"].tolist())
    if described != (FORMAT, list(TOPS), list(TOPS.values())):
        raise InputError(f"{path} is for another expert than this lichsim's. Upgrade lichsim, or train again.")
    for name, (kind, shape) in LAYOUT.items():
        if not np.can_cast(arrays[name].dtype, kind) or arrays[name].shape != shape:
            raise InputError(f"{path}: '{name}' must be {np.dtype(kind)} of shape {shape}.")
    return {name: arrays[name] for name in LAYOUT}


@functools.cache
def _shipped_network() -> Array:
    return network_from(read_weights(SHIPPED))


def parameters_from(network: Array | None, content: Content, scenario: Scenario) -> Array:
    """Return the expert's parameters for one scenario, as 32-bit words.

    A `network` of None stands for the shipped one, which then need not be sent to workers.
    """
    parameters = np.zeros(1, dtype_of(ExpertParameters))
    parameters["network"] = _shipped_network() if network is None else network
    parameters["static"], parameters["is_capped"] = static_features_for(content, scenario).raw, True
    return parameters.view(np.int32)


def configure(policy: Policy, request: PolicyRequest) -> Policy:
    """Return the policy that `expert` or `expert:weights.npz` asks for."""
    if not request.argument:
        return dataclasses.replace(policy, parameters=functools.partial(parameters_from, None))
    network = network_from(read_weights(request.path))
    parameters = functools.partial(parameters_from, network)
    return policy.with_argument(request.path.name, parameters=parameters, origin=request.path.resolve())
