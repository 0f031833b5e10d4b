"""Ask for memory a few steps before it is needed. In a large index nearly every look-up misses the cache."""

from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from newsgraph.core.arrays import Lookup
from newsgraph.core.kernels import inlined

AHEAD = 6  # steps


def _code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    offset = builder.mul(row, builder.extract_value(array.strides, 0))
    address = builder.gep(builder.bitcast(array.data, cgutils.voidptr_t), [offset])
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    to_read, keeping, of_data = map(cgutils.int32_t, (0, 3, 1))
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [address, to_read, keeping, of_data])


# prefetch(array, row), in a kernel. It changes nothing, and a row that does not exist does no harm.
prefetch = intrinsic(lambda _, array, row: (types.void(array, row), _code))


@inlined
def expect(lookup: Lookup, hash: int) -> None:
    """Prefetch the slot at which the search for this hash will start."""
    prefetch(lookup.table, hash & (len(lookup.table) - 1))
    prefetch(lookup.numbers, hash & (len(lookup.table) - 1))
