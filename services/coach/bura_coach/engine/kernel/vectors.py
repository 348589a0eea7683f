"""A row of 64 weights as one value, which LLVM keeps in vector registers through a loop.

Numba's own loops over arrays store each partial sum back to memory, at several times the cost.
"""

from collections.abc import Callable
from typing import Any, NewType, cast

from llvmlite import ir
from numba import extending, types

from bura_coach.engine.kernel.jit import Floats

LANES = 64

Vector = NewType("Vector", object)

_IN_LLVM = ir.VectorType(ir.FloatType(), LANES)
_ZEROS = ir.Constant(_IN_LLVM, None)
_FAST = ("fast",)
_extending: Any = extending
_types: Any = types

_VectorType = type("_VectorType", (_types.Type,), {"__module__": __name__})
_VECTOR = _VectorType("vector")
_extending.register_model(_VectorType)(
    lambda models, kind: _extending.models.PrimitiveModel(models, kind, _IN_LLVM)
)


def _first_of(context: Any, builder: Any, kind: Any, row: Any) -> Any:
    data = context.make_array(kind)(context, builder, row).data
    return builder.bitcast(data, _IN_LLVM.as_pointer())


def _intrinsic(typed: Callable[..., Any]) -> Any:
    return _extending.intrinsic(typed)


def _load(_: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_first_of(context, builder, row, args[0]), align=4)

    return _VECTOR(row), emit


def _store(_: Any, row: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[1], _first_of(context, builder, row, args[0]), align=4)

    return _types.void(row, vector), emit


def _add(_: Any, total: Any, vector: Any) -> Any:
    return _VECTOR(total, vector), lambda _, builder, __, args: builder.fadd(*args, flags=_FAST)


def _add_scaled(_: Any, total: Any, scale: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_ZEROS, args[1], ir.IntType(32)(0))
        lanes = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)
        scaled = builder.fmul(builder.shuffle_vector(first, _ZEROS, lanes), args[2], flags=_FAST)
        return builder.fadd(args[0], scaled, flags=_FAST)

    return _VECTOR(total, _types.float32, vector), emit


def _positive_lanes(_: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(builder.fcmp_ordered(">", args[0], _ZEROS), ir.IntType(LANES))

    return _types.int64(vector), emit


load = cast(Callable[[Floats], Vector], _intrinsic(_load))
store = cast(Callable[[Floats, Vector], None], _intrinsic(_store))
add = cast(Callable[[Vector, Vector], Vector], _intrinsic(_add))
add_scaled = cast(Callable[[Vector, float, Vector], Vector], _intrinsic(_add_scaled))
positive_lanes = cast(Callable[[Vector], int], _intrinsic(_positive_lanes))
"""A bit for each."""
