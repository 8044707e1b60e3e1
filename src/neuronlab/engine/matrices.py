"""Compiled matrix products, for networks. Small ones are loops, and large ones go to BLAS."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from .blocks import Floats
from .compiling import inlined, view

SMALL = 500
"""Under this many multiplications, calling BLAS costs more than it saves."""


@intrinsic  # type: ignore[untyped-decorator]
def matrix(typing_context: Any, flat: Any, start: Any, rows: Any, columns: Any) -> Any:
    """`flat[start:][: rows * columns].reshape(rows, columns)`, without the cost of `reshape`."""
    result = types.Array(types.float64, 2, "C")

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        source = context.make_array(flat)(context, builder, arguments[0])
        view = context.make_array(result)(context, builder)
        size = context.get_constant(types.intp, 8)
        populate_array(
            view,
            data=builder.gep(source.data, [arguments[1]]),
            shape=arguments[2:],
            strides=[builder.mul(arguments[3], size), size],
            itemsize=size,
            meminfo=None,
        )
        return view._getvalue()

    return result(flat, types.intp, types.intp, types.intp), generate


@view
def _blas(out: Floats, left: Floats, right: Floats) -> None:
    np.dot(left, right, out)


@inlined
def times_transposed(out: Floats, left: Floats, right: Floats) -> None:
    """`out = left @ right.T`"""
    if len(left) > 1 and out.size * left.shape[1] > SMALL:
        _blas(out, left, right.T)
        return
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            total = 0.0
            for k in range(left.shape[1]):
                total += left[i, k] * right[j, k]
            out[i, j] = total


@inlined
def times(out: Floats, left: Floats, right: Floats) -> None:
    """`out = left @ right`, where `left` may be a transposed matrix."""
    if min(left.shape) > 1 and out.size * left.shape[1] > SMALL:
        _blas(out, left, right)
        return
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            out[i, j] = left[i, 0] * right[0, j]
        for k in range(1, left.shape[1]):
            for j in range(out.shape[1]):
                out[i, j] += left[i, k] * right[k, j]
