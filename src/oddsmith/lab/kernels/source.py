"""The decorators and types with which kernels are written. This does not import numba."""

from collections.abc import Callable
from enum import Enum
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., object])

# A flat NumPy array. A kernel sees a bare pointer when compiled, and a memoryview when plain,
# which Python indexes much faster. No one type describes all three.
Array = Any
Kernel = Callable[..., int]
# Numbers, flat arrays, and named tuples of those.
Arguments = tuple[object, ...]
BITS_63 = (1 << 63) - 1


class Call(Enum):
    HELPER, INLINED, MERGED = range(3)


# The functions that kernels call, and how.
CALLED: dict[Callable[..., object], Call] = {}


def helper(function: F) -> F:
    """Mark a kernel, or a function that kernels call."""
    CALLED[function] = Call.HELPER
    return function


def inlined(function: F) -> F:
    """Mark a function that kernels call in their inner loops."""
    CALLED[function] = Call.INLINED
    return function


def merged(function: F) -> F:
    """Mark a large function with one caller, to be compiled as a part of it.

    numba compiles a function anew with all that it calls, so each layer saved is a second saved.
    """
    CALLED[function] = Call.MERGED
    return function


def wrapped(value: int, times: int, plus: int) -> int:
    """Multiply and add, keeping the low 63 bits."""
    return (value * times + plus) & BITS_63
