"""Holds the learner's inner loops. A "slope" here is a gradient.

The loops use only float32 sums, products, quotients and roots, in a fixed order, which every CPU rounds alike. BLAS or
a framework would be no faster on inputs this sparse, and would not give the same weights twice.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import lower_builtin, type_callable

from lichsim.engine.context import CERTAIN_WIN
from lichsim_policies.learned.network import LOGIT_REACH, STEPS_A_LOGIT, WIN
from lichsim_policies.learned.vectors import HIDDEN, UPPER

Array = np.ndarray[Any, Any]
F = TypeVar("F", bound=Callable[..., Any])
f32 = np.float32
MARGIN_PULL = f32(0.5)
POLICY_PULL = f32(0.005)
"""This share of the policy head's gradient reaches the first layer. Its errors are far larger than the value head's."""
_LEVEL_PULL = 0.005
"""Only the gaps between priors matter, so this pulls their level toward 0, lest it drift until it overflows."""
_NEGLIGIBLE = 1e-3


def _kernel(function: F) -> F:
    """Compile a function so that it releases the GIL, and can learn while other threads play."""
    return cast(F, numba.njit(function, nogil=True, error_model="numpy"))


def _row_adder(width: int) -> Callable[[Array, int, Array, int, Any], None]:
    """Return a function that adds a multiple of one row to another, as a single vector operation.

    numba unrolls loops this short and then leaves them unvectorised, which is three times slower.
    """

    def add_row(target: Array, target_row: int, source: Array, source_row: int, factor: Any) -> None:
        target[target_row] += f32(factor) * source[source_row]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.FloatType(), width)

        def pointer(place: int) -> Any:
            data = context.make_array(signature.args[place])(context, builder, args[place]).data
            row = context.cast(builder, args[place + 1], signature.args[place + 1], types.intp)
            return builder.bitcast(builder.gep(data, [builder.mul(row, row.type(width))]), vector.as_pointer())

        factor = context.cast(builder, args[4], signature.args[4], types.float32)
        factors = builder.insert_element(vector(None), factor, ir.IntType(32)(0))
        factors = builder.shuffle_vector(factors, factors, ir.VectorType(ir.IntType(32), width)(None))
        products = builder.fmul(builder.load(pointer(2), align=4), factors)
        builder.store(builder.fadd(builder.load(pointer(0), align=4), products), pointer(0), align=4)
        return context.get_dummy_value()

    type_callable(add_row)(lambda _: lambda target, target_row, source, source_row, factor: types.none)
    lower_builtin(add_row, types.Array, types.Integer, types.Array, types.Integer, types.Number)(emit)
    return add_row


_add_hidden, _add_upper = _row_adder(HIDDEN), _row_adder(UPPER)


@_kernel
def _sigmoid(table: Array, logit: float) -> float:
    position = min(max((logit + LOGIT_REACH) * STEPS_A_LOGIT, 0.0), 2.0 * LOGIT_REACH * STEPS_A_LOGIT)
    step = int(position)
    return float(table[step] + (table[step + 1] - table[step]) * (position - step)) / CERTAIN_WIN


@_kernel
def accumulate(rows: Array, tops: Array) -> None:
    """Turn each feature's rows from steps into running totals. Learning steps lets nearby values share experience."""
    row = 0
    for top in tops:
        for later in range(row + 1, row + top):
            _add_hidden(rows, later, rows, later - 1, 1)
        row += top


@_kernel
def accumulate_backwards(slopes: Array, uses: Array, tops: Array) -> None:
    """Turn the gradients and use counts of the running totals into those of the steps."""
    row = 0
    for top in tops:
        for earlier in range(row + top - 2, row - 1, -1):
            _add_hidden(slopes, earlier, slopes, earlier + 1, 1)
            uses[earlier] += uses[earlier + 1]
        row += top


class Batch(NamedTuple):
    """Holds the first layer's working for a batch of samples."""

    active: Array
    """The rows that each sample uses, of which there are `counts`."""
    counts: Array
    hidden: Array
    hidden_slopes: Array


def new_batch(samples: int, features: int) -> Batch:
    """Return room for a batch."""
    hidden = np.zeros((2, samples, HIDDEN), f32)
    return Batch(np.empty((samples, features), np.uint16), np.empty(samples, np.int64), hidden[0], hidden[1])


@_kernel
def run_first_layer(batch: Batch, codes: Array, tops: Array, rows: Array, first_bias: Array) -> None:
    """Work out the first layer for each sample."""
    active, counts, hidden, _ = batch
    for sample in range(len(codes)):
        count, before = np.uint64(0), -1
        for feature in range(len(tops)):
            active[sample, count] = before + codes[sample, feature]
            count += np.uint64(codes[sample, feature] > 0)
            before += tops[feature]
        counts[sample] = count
        _add_hidden(hidden, sample, first_bias, 0, 1)
        for place in range(counts[sample]):
            _add_hidden(hidden, sample, rows, active[sample, place], 1)


@_kernel
def _run_dense(units: Array, hidden: Array, sample: int, weights: Array, firing: Array) -> int:
    """Add a sample's first layer, through `weights`, to `units`. List the units that fire, and return their number."""
    fired = np.uint64(0)
    for unit in range(HIDDEN):
        firing[fired] = unit
        fired += np.uint64(hidden[sample, unit] > 0)
    for place in range(fired):
        _add_upper(units, 0, weights, firing[place], hidden[sample, firing[place]])
    return int(fired)


@_kernel
def _dense_slopes(
    batch: Batch, sample: int, firing: Array, unit_slopes: Array, transposed: Array, slopes: Array, pull: Any
) -> None:
    """Add to a dense layer's gradient, and pass the share `pull` of it on to the first layer."""
    for unit in range(UPPER):
        if unit_slopes[0, unit] != 0:
            _add_hidden(batch.hidden_slopes, sample, transposed, unit, pull * unit_slopes[0, unit])
    for unit in firing:
        _add_upper(slopes, unit, unit_slopes, 0, batch.hidden[sample, unit])


@_kernel
def learn_values(
    batch: Batch,
    targets: Array,
    is_judged: Array,
    sigmoid: Array,
    weights: tuple[Array, ...],
    slopes: tuple[Array, ...],
) -> float:
    """Add the value head's cross-entropy gradient to `slopes`, and return the chance's squared error."""
    second, second_bias, third, third_bias = weights
    second_slope, second_bias_slope, third_slope, third_bias_slope = slopes
    transposed, firing, squared_error = np.ascontiguousarray(second.T), np.empty(HIDDEN + 1, np.uint16), 0.0
    units, unit_slopes = np.empty((1, UPPER), f32), np.empty((1, UPPER), f32)
    for sample in range(len(is_judged)):
        if not is_judged[sample]:
            continue
        for unit in range(UPPER):
            units[0, unit], unit_slopes[0, unit] = second_bias[0, unit], 0
        fired = _run_dense(units, batch.hidden, sample, second, firing)
        for unit in range(UPPER):
            units[0, unit] = max(units[0, unit], f32(0))
        for output in range(len(third)):
            logit = third_bias[0, output]
            for unit in range(UPPER):
                logit += units[0, unit] * third[output, unit]
            error = f32(_sigmoid(sigmoid, logit) - targets[sample, output] / CERTAIN_WIN)
            squared_error += float(error * error) * (output == WIN)
            third_bias_slope[0, output] += error
            _add_upper(third_slope, output, units, 0, error)
            _add_upper(unit_slopes, 0, third, output, error if output == WIN else MARGIN_PULL * error)
        for unit in range(UPPER):
            unit_slopes[0, unit] *= f32(units[0, unit] > 0)
        _add_upper(second_bias_slope, 0, unit_slopes, 0, 1)
        _dense_slopes(batch, sample, firing[:fired], unit_slopes, transposed, second_slope, f32(1))
    return squared_error


@_kernel
def learn_choices(
    batch: Batch, options: Array, counts: Array, first_rows: Array,
    sigmoid: Array, weights: tuple[Array, ...], slopes: tuple[Array, ...],
) -> float:  # fmt: skip
    """Add the policy head's cross-entropy gradient to `slopes`, and return the summed chances of the chosen actions."""
    (ranker, action_rows, output), (ranker_slope, row_slopes, output_slope) = weights, slopes
    transposed, firing, agreement = np.ascontiguousarray(ranker.T), np.empty(HIDDEN + 1, np.uint16), 0.0
    view, view_slopes, unit_slopes = np.empty((1, UPPER), f32), np.empty((1, UPPER), f32), np.empty((1, UPPER), f32)
    units, odds = np.empty((options.shape[1], UPPER), f32), np.empty(options.shape[1], np.float64)
    for sample in range(len(counts)):
        if counts[sample] < 2:
            continue
        for unit in range(UPPER):
            view[0, unit] = view_slopes[0, unit] = 0
        fired, best, total = _run_dense(view, batch.hidden, sample, ranker, firing), -np.inf, 0.0
        for option in range(counts[sample]):
            for unit in range(UPPER):
                units[option, unit] = view[0, unit]
            for feature in range(len(first_rows)):
                _add_upper(units, option, action_rows, first_rows[feature] + options[sample, option, feature], 1)
            logit = f32(0)
            for unit in range(UPPER):
                units[option, unit] = max(units[option, unit], f32(0))
                logit += units[option, unit] * output[0, unit]
            odds[option], best = logit, max(best, float(logit))
        for option in range(counts[sample]):
            # The sigmoid's table gives the exponential too, which a library might round differently on another CPU.
            share = _sigmoid(sigmoid, odds[option] - best)
            odds[option] = share / (1 - share)
            total += odds[option]
        agreement += odds[0] / total
        for option in range(counts[sample]):
            error = f32(odds[option] / total * (1 + _LEVEL_PULL * best) - (option == 0))
            if abs(error) < _NEGLIGIBLE:
                continue
            _add_upper(output_slope, 0, units, option, error)
            for unit in range(UPPER):
                unit_slopes[0, unit] = error * output[0, unit] * f32(units[option, unit] > 0)
            _add_upper(view_slopes, 0, unit_slopes, 0, 1)
            for feature in range(len(first_rows)):
                _add_upper(row_slopes, first_rows[feature] + options[sample, option, feature], unit_slopes, 0, 1)
        _dense_slopes(batch, sample, firing[:fired], view_slopes, transposed, ranker_slope, POLICY_PULL)
    return agreement


@_kernel
def learn_first_layer(batch: Batch, row_slopes: Array, bias_slope: Array, uses: Array) -> None:
    """Add the first layer's gradient, and count each row's uses."""
    active, counts, hidden, hidden_slopes = batch
    for sample in range(len(counts)):
        for unit in range(HIDDEN):
            hidden_slopes[sample, unit] *= f32(hidden[sample, unit] > 0)
        _add_hidden(bias_slope, 0, hidden_slopes, sample, 1)
        for place in range(counts[sample]):
            uses[active[sample, place]] += f32(1)
            _add_hidden(row_slopes, active[sample, place], hidden_slopes, sample, 1)


@_kernel
def centre(step_slopes: Array, bias_slope: Array, usual: Array) -> None:
    """Adjust the gradients as if each input had its usual value subtracted, which lets steps be far larger."""
    for row in range(len(step_slopes)):
        _add_hidden(step_slopes, row, bias_slope, 0, -usual[row])


@_kernel
def offset_bias(bias: Array, changes: Array, usual: Array) -> None:
    """Complete what `centre` began: move the bias so that the usual position's sums stay as they were."""
    for row in range(len(changes)):
        _add_hidden(bias, 0, changes, row, -usual[row])


@_kernel
def adam(weights: Array, slopes: Array, means: Array, squares: Array, rates: Array, decay: Any) -> None:
    """Take one step of Kingma and Ba's Adam, with weight decay. `slopes` is left holding the change."""
    for index in range(len(weights)):
        slope = slopes[index]
        mean = f32(0.9) * means[index] + f32(0.1) * slope
        # The floors keep unused weights out of the slow denormal range.
        means[index] = mean if abs(mean) > f32(1e-15) else f32(0)
        squares[index] = max(f32(0.998) * squares[index] + f32(0.002) * slope * slope, f32(1e-12))
        weight = weights[index] if abs(weights[index]) > f32(1e-15) else f32(0)
        slopes[index] = -rates[index] * (mean / (np.sqrt(squares[index]) + f32(0.01)) + decay * weight)
        weights[index] = weight + slopes[index]
