"""Runs the network, which has one first layer and two heads.

The value head estimates a position's chance of winning, and the margin by which the game will be won or lost. The
policy head ranks actions without playing them. All of it is in whole numbers, so every CPU gives the same result.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import lowest_bit
from lichsim.engine.records import Int32, Ints, Record
from lichsim_policies.learned.vectors import (
    BLOCK,
    SCALE_BITS,
    WIDTH,
    ActionCodes,
    ActionRows,
    Changes,
    Codes,
    Dense,
    Row,
    Units,
    action_output,
    exchanged,
    find_changes,
    load_sums,
    output_of,
    run_dense,
    store_sums,
)

MAX_ROWS = 2200
"""The first layer has a row of zeros, and then a row for each value above 0 of each feature."""
LOGIT_REACH = 12
"""The sigmoid's table covers the logits from minus this to plus this."""
STEPS_A_LOGIT = 16
A_NAT = 1 << SCALE_BITS
"""An action whose prior is this much below another's is e times less likely to be chosen."""
WIN, MARGIN = range(2)
"""These index the value head's two outputs."""
_ONE_LOGIT = 1 << 2 * SCALE_BITS
_STEP = _ONE_LOGIT // STEPS_A_LOGIT


class Network(Record):
    """Holds the network's weights as whole numbers, and the tables that running it needs."""

    rows: Annotated[Sequence[Row], MAX_ROWS]
    """The first layer's weights. Each feature adds the row for its value to the sums."""
    first_bias: Row
    second: Dense
    third: Annotated[Sequence[Units], 2]
    ranker: Dense
    """The policy head's view of the position."""
    ranker_output: Units
    action_rows: ActionRows
    tops: Codes
    rows_before: Annotated[Ints, np.int16, WIDTH]
    """The number of rows that belong to earlier features, for each feature."""
    third_bias: Annotated[Ints, np.int32, 2]
    sigmoid: Annotated[Ints, np.int32, 2 * LOGIT_REACH * STEPS_A_LOGIT + 2]


class Estimate(Record):
    """Holds what a position is worth, each as a share of CERTAIN_WIN."""

    win: Int32
    """The chance of winning."""
    margin: Int32
    """How well the game ends: from 0 for a rout, through a narrow loss and a narrow win, up to an easy win."""


class Activations(Record):
    """Holds the network's working for the position that it ran on last, so that the next costs only what differs."""

    sums: Row
    applied: Codes
    """The features that `sums` was computed from, each cut off at its top."""
    observed: Codes
    """The features of the position that is being evaluated."""
    units: Units
    changes: Changes
    action: ActionCodes
    """The features of the action that is being ranked."""
    outputs: Estimate


@jit
def _sigmoid(network: Network, logit: int) -> int:
    """Turn an output into a share of CERTAIN_WIN, by interpolating in a table."""
    position = max(0, min(logit + LOGIT_REACH * _ONE_LOGIT, 2 * LOGIT_REACH * _ONE_LOGIT))
    low, high = network.sigmoid[position // _STEP], network.sigmoid[position // _STEP + 1]
    return low + (high - low) * (position % _STEP) // _STEP


@jit
def _catch_up(network: Network, own: Activations) -> bool:
    """Update `own.sums` and `own.applied` to the features in `own.observed`. Return whether any differed."""
    blocks, masks = find_changes(own.changes, own.observed, own.applied, network.tops), own.changes.masks
    if blocks == 0:
        return False
    sums = load_sums(own.sums)
    # One loop over all blocks, since the end of each loop is a branch that the CPU cannot predict.
    while blocks:
        block = lowest_bit(blocks)
        feature = block * BLOCK + lowest_bit(masks[block])
        masks[block] &= masks[block] - 1
        blocks &= blocks - (masks[block] == 0)
        new = max(0, min(own.observed.values[feature], network.tops.values[feature]))
        old, before = own.applied.values[feature], network.rows_before[feature]
        own.applied.values[feature] = new
        sums = exchanged(sums, network.rows[(before + new) * (new > 0)], network.rows[(before + old) * (old > 0)])
    store_sums(own.sums, sums)
    return True


@jit
def run_value_head(network: Network, own: Activations) -> None:
    """Fill in `own.outputs` for the features in `own.observed`."""
    if _catch_up(network, own):
        run_dense(own.units, own.sums, network.first_bias, network.second)
        own.outputs.win = _sigmoid(network, output_of(own.units, network.third[WIN]) + network.third_bias[WIN])
        own.outputs.margin = _sigmoid(network, output_of(own.units, network.third[MARGIN]) + network.third_bias[MARGIN])


@jit_out_of_line
def prepare_policy_head(network: Network, own: Activations) -> None:
    """Get ready to rank the actions of the position that the value head ran on last."""
    run_dense(own.units, own.sums, network.first_bias, network.ranker)


@jit
def prior(network: Network, own: Activations) -> int:
    """Return how much the policy head likes the action in `own.action`, as a logit times A_NAT."""
    return action_output(own.units, network.action_rows, own.action, network.ranker_output) >> SCALE_BITS
