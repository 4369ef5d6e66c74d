"""Compile a kernel with numba, into code that needs neither numba nor Python to run.

Arrays are taught to numba as a bare pointer and a length. Its own arrays take seven words each
and test every index for being negative, which slows both the kernels and their compiling.
"""

import operator
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm  # type: ignore[import-untyped]
import numba
import numpy as np
from numba import extending, types

from oddsmith.lab.kernels.native import Arguments, Kernel
from oddsmith.lab.kernels.running import BITS_63, CALLED, wrapped

# Kernels allocate nothing and raise nothing, and are never called with Python objects.
_OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
_registered: set[object] = set()


def compile_kernel(kernel: Kernel, sample: Arguments) -> Any:
    """An LLVM module that exports one function, under the kernel's name."""
    for function in CALLED.keys() - _registered:
        extending.register_jitable(forceinline=CALLED[function], **_OPTIONS)(function)
        _registered.add(function)
    signature = types.int64(*map(_type_of, sample))
    (compiled,) = numba.njit(signature, **_OPTIONS)(kernel).overloads.values()
    module = llvm.parse_assembly(compiled.library.get_llvm_str())
    module.get_function(compiled.fndesc.llvm_func_name).name = kernel.__name__
    return module


class Flat(types.Type):  # type: ignore[misc]
    def __init__(self, stored: Any) -> None:
        self.stored = stored
        self.loaded = types.float64 if isinstance(stored, types.Float) else types.int64
        super().__init__(f"Flat({stored})")


@extending.register_model(Flat)
class FlatModel(extending.models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, flat: Flat) -> None:
        members = [("data", types.CPointer(flat.stored)), ("length", types.int64)]
        super().__init__(manager, flat, members)


def _type_of(value: Any) -> Any:
    if isinstance(value, tuple):
        return types.BaseTuple.from_types([_type_of(each) for each in value], type(value))
    return Flat(numba.from_dtype(value.dtype)) if isinstance(value, np.ndarray) else types.int64


def _length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.extract_value(values[0], 1)


def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    flat = signature.args[0]
    item = builder.load(_address(context, builder, signature, values))
    return context.cast(builder, item, flat.stored, flat.loaded)


def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    item = context.cast(builder, values[2], signature.args[2], signature.args[0].stored)
    builder.store(item, _address(context, builder, signature, values))
    return context.get_dummy_value()


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    index = context.cast(builder, values[1], signature.args[1], types.int64)
    return builder.gep(builder.extract_value(values[0], 0), [index], inbounds=True)


def _wrapped(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """numba's own signed arithmetic lets the compiler assume that it never overflows."""
    value, times, plus = (
        context.cast(builder, each, kind, types.int64)
        for each, kind in zip(values, signature.args, strict=True)
    )
    return builder.and_(builder.add(builder.mul(value, times), plus), value.type(BITS_63))


def _teach(function: Any, typer: Callable[..., Any], lowering: Any, *takes: Any) -> None:
    extending.type_callable(function)(lambda context: typer)
    extending.lower_builtin(function, *takes)(lowering)


def _if_flat(array: Any, result: Any) -> Any:
    return result if isinstance(array, Flat) else None


_teach(len, lambda a: _if_flat(a, types.int64), _length, Flat)
_teach(operator.getitem, lambda a, i: _if_flat(a, a) and a.loaded, _load, Flat, types.Any)
_teach(operator.setitem, lambda a, i, x: _if_flat(a, types.none), _store, Flat, *[types.Any] * 2)
_teach(wrapped, lambda value, times, plus: types.int64, _wrapped, *[types.Integer] * 3)
