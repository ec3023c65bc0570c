"""Holds the learner's inner loops. A "slope" here is a gradient.

The loops use only float32 sums, products, quotients and roots, in a fixed order, which every CPU rounds alike. BLAS or
a framework would be no faster on inputs this sparse, and would not give the same weights twice.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import lower_builtin, type_callable

from lichsim.engine.context import CERTAIN_WIN
from lichsim_policies.lich_king.expert.memory import LOGIT_REACH, STEPS_A_LOGIT
from lichsim_policies.lich_king.expert.vectors import HIDDEN, UPPER

Array = np.ndarray[Any, Any]
F = TypeVar("F", bound=Callable[..., Any])
f32 = np.float32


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


@_kernel
def backpropagate(
    codes: Array, targets: Array, tops: Array, sigmoid: Array,
    rows: Array, weights: tuple[Array, ...], slopes: tuple[Array, ...], uses: Array,
) -> float:  # fmt: skip
    """Add a batch's cross-entropy gradient to `slopes`, count each row's uses, and return the squared error."""
    _, first_bias, second, second_bias, third, third_bias = weights
    row_slopes, first_bias_slope, second_slope, second_bias_slope, third_slope, third_bias_slope = slopes
    batch, transposed = len(codes), np.ascontiguousarray(second.T)
    active, counts = np.empty((batch, len(tops)), np.uint16), np.empty(batch, np.int64)
    hidden, hidden_slopes = np.zeros((batch, HIDDEN), f32), np.zeros((batch, HIDDEN), f32)
    upper, upper_slope = np.zeros((batch, UPPER), f32), np.empty((1, UPPER), f32)
    firing, squared_error = np.empty(HIDDEN, np.uint16), 0.0
    # Three passes, so that each keeps only one table of rows in the cache.
    for sample in range(batch):
        count, before = np.uint64(0), -1
        for feature in range(len(tops)):
            active[sample, count] = before + codes[sample, feature]
            count += np.uint64(codes[sample, feature] > 0)
            before += tops[feature]
        counts[sample] = count
        _add_hidden(hidden, sample, first_bias, 0, 1)
        for place in range(counts[sample]):
            _add_hidden(hidden, sample, rows, active[sample, place], 1)
    for sample in range(batch):
        fired = np.uint64(0)
        for unit in range(HIDDEN):
            firing[fired] = unit
            fired += np.uint64(hidden[sample, unit] > 0)
        _add_upper(upper, sample, second_bias, 0, 1)
        for place in range(fired):
            _add_upper(upper, sample, second, firing[place], hidden[sample, firing[place]])
        logit = third_bias[0, 0]
        for top in range(UPPER):
            upper[sample, top] = max(upper[sample, top], f32(0))
            logit += upper[sample, top] * third[0, top]
        error = f32(_sigmoid(sigmoid, logit) - targets[sample] / CERTAIN_WIN)
        squared_error += float(error * error)
        third_bias_slope[0, 0] += error
        _add_upper(third_slope, 0, upper, sample, error)
        for top in range(UPPER):
            upper_slope[0, top] = error * third[0, top] * f32(upper[sample, top] > 0)
            _add_hidden(hidden_slopes, sample, transposed, top, upper_slope[0, top])
        _add_upper(second_bias_slope, 0, upper_slope, 0, 1)
        for place in range(fired):
            _add_upper(second_slope, firing[place], upper_slope, 0, hidden[sample, firing[place]])
        for unit in range(HIDDEN):
            hidden_slopes[sample, unit] *= f32(hidden[sample, unit] > 0)
    for sample in range(batch):
        _add_hidden(first_bias_slope, 0, hidden_slopes, sample, 1)
        for place in range(counts[sample]):
            uses[active[sample, place]] += f32(1)
            _add_hidden(row_slopes, active[sample, place], hidden_slopes, sample, 1)
    return squared_error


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
def adam(weights: Array, slopes: Array, means: Array, squares: Array, rate: Any, decay: Any) -> None:
    """Take one step of Kingma and Ba's Adam, with weight decay. `slopes` is left holding the change."""
    for index in range(len(weights)):
        slope = slopes[index]
        mean = f32(0.9) * means[index] + f32(0.1) * slope
        # The floors keep unused weights out of the slow denormal range.
        means[index] = mean if abs(mean) > f32(1e-15) else f32(0)
        squares[index] = max(f32(0.998) * squares[index] + f32(0.002) * slope * slope, f32(1e-12))
        weight = weights[index] if abs(weights[index]) > f32(1e-15) else f32(0)
        slopes[index] = -rate * (mean / (np.sqrt(squares[index]) + f32(0.01)) + decay * weight)
        weights[index] = weight + slopes[index]
