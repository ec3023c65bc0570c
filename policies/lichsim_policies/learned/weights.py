"""Reads and writes a network's weights file, which is an .npz of whole numbers with the names of its features."""

import functools
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np

from lichsim.api.training import Arrays, pack_arrays, read_arrays
from lichsim.engine.context import CERTAIN_WIN
from lichsim.engine.records import allocate
from lichsim.errors import InputError
from lichsim.text import call
from lichsim_policies.learned.features import Inputs
from lichsim_policies.learned.network import LOGIT_REACH, STEPS_A_LOGIT, Network
from lichsim_policies.learned.vectors import HIDDEN, UPPER

FORMAT = 2
Array = np.ndarray[Any, Any]
Layout = dict[str, tuple[Any, tuple[int, ...]]]
"""The type and the shape of each array of weights."""
_FIRST_UPPER = 16
"""Format 1 has this many units in its second layer, one output, and no policy head."""


def layout_of(inputs: Inputs) -> Layout:
    """Return the arrays of a network with these inputs."""
    return {
        "rows": (np.int16, (sum(inputs.position.values()), HIDDEN)),
        "first_bias": (np.int16, (HIDDEN,)),
        "second": (np.int16, (HIDDEN, UPPER)),
        "second_bias": (np.int32, (UPPER,)),
        "third": (np.int32, (2, UPPER)),
        "third_bias": (np.int32, (2,)),
        "ranker": (np.int16, (HIDDEN, UPPER)),
        "action_rows": (np.int16, (sum(inputs.action.values()) + len(inputs.action), UPPER)),
        "ranker_output": (np.int32, (UPPER,)),
    }


@functools.cache
def sigmoid_table() -> Array:
    """Return the table of the sigmoid. It is computed with `Decimal`, whose `exp` is the same on every machine."""
    steps = range(-LOGIT_REACH * STEPS_A_LOGIT, LOGIT_REACH * STEPS_A_LOGIT + 2)
    return np.array([round(CERTAIN_WIN / (1 + (Decimal(-step) / STEPS_A_LOGIT).exp())) for step in steps], np.int32)


def first_action_rows(inputs: Inputs) -> Array:
    """Return the row for the value 0 of each feature of an action."""
    sizes = np.array(list(inputs.action.values())) + 1
    return np.asarray(np.cumsum(sizes) - sizes)


def network_from(weights: Arrays, inputs: Inputs) -> Array:
    """Return a `Network` record that holds these weights, as an array of one element."""
    network, tops = allocate(Network).raw, list(inputs.position.values())
    network["rows"]["values"][0, 1 : 1 + sum(tops)] = weights["rows"]
    for name in ("second", "ranker"):
        network[name]["weights"] = weights[name].reshape(HIDDEN // 2, 2, UPPER).transpose(0, 2, 1)
    for name in ("first_bias", "third", "ranker_output"):
        network[name]["values"] = weights[name]
    network["second"]["bias"], network["third_bias"] = weights["second_bias"], weights["third_bias"]
    network["action_rows"]["rows"][0, : len(weights["action_rows"])] = weights["action_rows"]
    network["action_rows"]["first_row"] = first_action_rows(inputs)
    network["tops"]["values"][0, : len(tops)] = tops
    network["rows_before"][0, : len(tops)] = np.cumsum(tops) - tops
    network["sigmoid"] = sigmoid_table()
    return network


def write_weights(weights: Arrays, inputs: Inputs) -> bytes:
    """Return the bytes of a weights file."""
    about = {"format": FORMAT, "features": list(inputs.position), "tops": list(inputs.position.values())}
    about |= {"action_features": list(inputs.action), "action_tops": list(inputs.action.values())}
    return pack_arrays({name: np.array(value) for name, value in about.items()} | dict(weights), compress=True)


def _check(path: Path, arrays: Arrays, layout: Layout) -> None:
    for name, (kind, shape) in layout.items():
        if name not in arrays or not np.can_cast(arrays[name].dtype, kind) or arrays[name].shape != shape:
            raise InputError(f"{path}: '{name}' must be {np.dtype(kind)} of shape {shape}.")


def _from_format_1(path: Path, arrays: Arrays, own: Inputs) -> Arrays:
    """Return a network that gives the old one's value as both its outputs, and that rules out no action."""
    shapes = {"second": (HIDDEN, _FIRST_UPPER), "second_bias": (_FIRST_UPPER,), "third": (_FIRST_UPPER,)}
    shapes |= {"third_bias": (1,)}
    layout, kept = layout_of(own), ("rows", "first_bias", *shapes)
    _check(path, arrays, {name: (layout[name][0], shapes.get(name, layout[name][1])) for name in kept})
    weights = {name: np.zeros(shape, kind) for name, (kind, shape) in layout.items()}
    for name in kept:
        weights[name][..., : None if name == "third_bias" else arrays[name].shape[-1]] = arrays[name]
    return weights


def _rows_by_name(rows: Array, own: Mapping[str, int], wanted: Mapping[str, int], extra: int) -> Array:
    """Return rows in the order of the `wanted` features. One that the file lacks gets zeros, so it has no effect.

    A feature has a row for each value above 0, and `extra` more.
    """
    parts = dict(zip(own, np.split(rows, np.cumsum([top + extra for top in own.values()])), strict=False))
    blank = np.zeros((max(wanted.values()) + extra, rows.shape[1]), rows.dtype)
    return np.concatenate([parts.get(name, blank[: top + extra]) for name, top in wanted.items()])


def read_weights(path: Path, inputs: Inputs) -> Arrays:
    """Return the arrays in a weights file. Raises InputError if the file is not one, or is for other features."""
    what = "a weights file of the expert"
    if path.suffix.lower() == ".toml":
        raise InputError(f"{path} holds named weights, and a network is needed here. Give an .npz file.")
    arrays = read_arrays(path, what)
    if {"format", "features", "tops", "rows"} - arrays.keys():
        raise InputError(f"{path} is not {what}. {call('train', policy='expert')} writes one.")
    names, tops, action_names, action_tops = (
        arrays.get(name, np.zeros(0)).ravel().tolist()
        for name in ("features", "tops", "action_features", "action_tops")
    )
    own = Inputs(dict(zip(names, tops, strict=False)), dict(zip(action_names, action_tops, strict=False)))
    is_known = all(theirs.items() <= ours.items() for theirs, ours in zip(own, inputs, strict=True))
    if arrays["format"].tolist() not in (1, FORMAT) or not is_known:
        raise InputError(f"{path} is for another game, or for a later lichsim's expert. Check the game, or upgrade.")
    own = Inputs(*({name: ours[name] for name in theirs} for theirs, ours in zip(own, inputs, strict=True)))
    weights = dict(_from_format_1(path, arrays, own) if arrays["format"] == 1 else arrays)
    _check(path, weights, layout_of(own))
    weights["rows"] = _rows_by_name(weights["rows"], own.position, inputs.position, 0)
    weights["action_rows"] = _rows_by_name(weights["action_rows"], own.action, inputs.action, 1)
    return {name: weights[name] for name in layout_of(inputs)}
