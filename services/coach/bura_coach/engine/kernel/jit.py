"""Compiling with Numba, and keeping what was compiled."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import extending
from numba.core import cgutils
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])
Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]


def cache_folder(package: Path) -> Path:
    """For the compiled code of the kernel, or of a package that calls it."""
    # Numba notices a change only in a cached function's own file, not in those that it calls.
    files = {*Path(__file__).parent.rglob("*.py"), *package.rglob("*.py")}
    sources = b"".join(path.read_bytes() for path in sorted(files))
    base = Path(os.environ.get("NUMBA_CACHE_DIR") or package / "__pycache__")
    config: Any = numba.config
    sources += b"bounds checked" if config.BOUNDSCHECK else b""
    return base / f"{package.name}-{hashlib.sha256(sources).hexdigest()[:12]}"


CACHE_FOLDER = cache_folder(Path(__file__).parent)
_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_njit: Any = numba.njit
_plain: Any = numba.types.unliteral


def inner(function: Function) -> Function:
    """For compiled code to call. It may not allocate, which spares counting references."""
    return _for_compiled_callers(function)


def tiny(function: Function) -> Function:
    """As `inner`, and always inlined."""
    return _for_compiled_callers(function, forceinline=True)


def _for_compiled_callers(function: Function, **options: bool) -> Function:
    compiled = _njit(_nrt=False, no_cpython_wrapper=True, **options, **_OPTIONS)(function)
    # Left alone, Numba compiles a function again for each constant that it is called with.
    for_types = compiled.get_call_template
    compiled.get_call_template = lambda args, named: for_types(tuple(map(_plain, args)), named)
    return cast(Function, compiled)


def entry(function: Function, folder: Path = CACHE_FOLDER) -> Function:
    """For Python to call. It lets other threads run, and is compiled once and kept on disk."""
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    try:
        return cast(Function, _njit(cache=True, nogil=True, _nrt=True, **_OPTIONS)(function))
    finally:
        config.CACHE_DIR = usual


def _instruction(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typed(context: Any, bits: Any) -> Any:
        signature = numba.types.int64(numba.types.int64)
        return signature, lambda context, builder, signature, args: emit(builder, args[0])

    return cast(Callable[[int], int], cast(Any, extending).intrinsic(typed))


_ZERO_IS_DEFINED = cgutils.false_bit

count = _instruction(lambda builder, bits: builder.ctpop(bits))
index_of_lowest = _instruction(lambda b, bits: b.cttz(bits, _ZERO_IS_DEFINED))
leading_zeros = _instruction(lambda b, bits: b.ctlz(bits, _ZERO_IS_DEFINED))
