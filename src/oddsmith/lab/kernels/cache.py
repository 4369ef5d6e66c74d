"""The names and places of the kernels' machine code in numba's cache."""

import hashlib
import os
import sys
from functools import cache
from itertools import chain
from pathlib import Path

from platformdirs import user_cache_dir

from oddsmith.lab.kernels.source import Kernel

HERE = Path(__file__).parent


def name_of(kernel: Kernel) -> str:
    """It holds all that the code depends on, so that a file of this name is sure to fit."""
    return f"{kernel.__name__}_{_source()}_{_machine()}"


def files_of(kernel: Kernel) -> list[Path]:
    """A kernel's files for this source and this machine. This starts numba."""
    return _files(f"{name_of(kernel)}*")


def is_compiled(kernel: Kernel) -> bool:
    return any(file.suffix == ".nbc" for file in files_of(kernel))


@cache
def seems_compiled(kernel: Kernel) -> bool:
    """Whether it was compiled for some machine when first asked, found without starting numba."""
    return bool(_files(f"{kernel.__name__}_{_source()}*.nbc"))


def count(for_any_machine: bool) -> int:
    """How many kernels are compiled."""
    found = _files(f"_{_source()}_{'' if for_any_machine else _machine()}*.nbc")
    return len({file.name.partition(_source())[0] for file in found})


@cache
def _source() -> str:
    """A hash of our source. numba alone overlooks changes to a kernel's callees and constants."""
    digest = hashlib.sha256()
    for folder in (HERE.parent, HERE.parents[1] / "engine"):
        for source in sorted(folder.rglob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


@cache
def _machine() -> str:
    import numba
    from llvmlite import binding

    features = binding.get_host_cpu_features().flatten()
    parts = sys.version_info[:2], numba.__version__, binding.get_host_cpu_name(), features
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:8]


def _files(pattern: str) -> list[Path]:
    """Those in any of numba's three documented cache folders."""
    roots = (os.environ.get("NUMBA_CACHE_DIR"), user_cache_dir("numba", appauthor=False))
    elsewhere = (Path(root).glob(f"{HERE.name}_*/*{pattern}") for root in roots if root)
    return list(chain(HERE.glob(f"__pycache__/*{pattern}"), *elsewhere))
