"""What a sweep's saved results are keyed on: all that an answer depends on, code included."""

import copyreg
import dataclasses
import hashlib
import inspect
import sys
import sysconfig
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from site import getsitepackages, getusersitepackages
from types import CodeType, FunctionType, ModuleType

from oddsmith.lab.judge import Method
from oddsmith.studies.plans import SweepPlan

_PACKAGE = str(Path(__file__).parents[1])
_LIBRARIES = (_PACKAGE, sysconfig.get_path("stdlib"), *getsitepackages(), getusersitepackages())


class Fingerprints:
    """Digests of values and code that are the same in every run, as pickles are not.

    What one plan shares with an earlier one, such as our own source, is not read again.
    """

    def __init__(self) -> None:
        # Each value is kept, so that its id is not given to another.
        self._seen: dict[int, tuple[object, str]] = {}

    def of_a_plan(self, plan: SweepPlan, method: Method) -> str:
        code = sys.version, sys.modules["oddsmith"]
        rules = [(each.game, each.preset, each.given, each.replaced) for each in plan.rules]
        # This reaches every bout of a listed plan. A round robin's follow from its cast.
        bouts = map(plan.bout, range(min(plan.size, len(plan.cast))))
        details = [bout._replace(a=(), b=()) for bout in bouts]
        return self.of((code, rules, details, plan.size, plan.cast, method))[:24]

    def of(self, value: object) -> str:
        if value is None or type(value) in (bool, int, float, str, bytes):
            return repr(value)
        if id(value) not in self._seen:
            self._seen[id(value)] = value, "a cycle"
            parts = [self.of(part) for part in _parts(value)]
            if isinstance(value, set | frozenset):
                parts.sort()
            whole = repr((self.of(type(value)), parts))
            self._seen[id(value)] = value, hashlib.sha256(whole.encode()).hexdigest()
        return self._seen[id(value)][1]


def _parts(value: object) -> Iterable[object]:
    match value:
        case list() | tuple() | set() | frozenset() | deque():
            return value
        case Mapping():
            return value.items()
        case ModuleType():
            return value.__name__, *_source(value)
        case type():
            return _class_parts(value)
        case FunctionType():
            return _function_parts(value)
        case CodeType():
            return value.co_code, value.co_consts, value.co_names, value.co_varnames
        case property():
            return [value.fget]
    if dataclasses.is_dataclass(value):
        return [getattr(value, each.name, None) for each in dataclasses.fields(value)]
    if wrapped := getattr(value, "__wrapped__", None):
        return [wrapped]
    try:
        reduce = copyreg.dispatch_table.get(type(value))
        return [reduce(value) if reduce else value.__reduce_ex__(4)]
    except Exception:  # a lock, an open file or the like, which has no value to compare
        return []


def _class_parts(kind: type) -> Iterable[object]:
    module = sys.modules.get(kind.__module__)
    if _is_library(module):
        return kind.__qualname__, module
    # Python adds entries such as `__slotnames__` as a class is used.
    members = {
        name: member
        for name, member in vars(kind).items()
        if inspect.isfunction(member) or not name.startswith("__")
    }
    return kind.__qualname__, module, kind.__bases__, members


def _function_parts(function: FunctionType) -> Iterable[object]:
    module = sys.modules.get(function.__globals__.get("__name__", ""))
    if _is_library(module) and hasattr(function, "__wrapped__"):
        # A wrapper's own variables, such as its count of calls, change no answer.
        return module, function.__wrapped__
    own = function.__code__, function.__defaults__, function.__kwdefaults__, vars(function)
    closure = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # a variable that has no value yet
            closure.append(cell.cell_contents)
    if _is_library(module):
        return module, own, closure
    names = list(_names(function.__code__))
    used = [function.__globals__.get(name) for name in names]
    imported = [each for each in used if inspect.ismodule(each) and not _is_library(each)]
    return module, own, closure, used, [vars(each).get(name) for each in imported for name in names]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _names(inner)


def _is_library(module: ModuleType | None) -> bool:
    """A library is known by its files. The user's own code is followed to the values it uses."""
    if module is None or module.__name__ == "__main__":
        return False
    if file := getattr(module, "__file__", None):
        return any(Path(file).is_relative_to(folder) for folder in _LIBRARIES)
    return module.__name__ in sys.stdlib_module_names


def _source(module: ModuleType) -> Iterator[object]:
    """The files of the whole package that holds this module."""
    package, dot, _ = module.__name__.partition(".")
    if package in sys.stdlib_module_names and _is_library(module):
        return
    if dot and package in sys.modules:
        yield sys.modules[package]
    elif hasattr(module, "__path__"):
        # The user's own package may also hold what a sweep writes, such as its log.
        pattern = "[!.]*" if _is_library(module) else "*.py"
        for folder in map(Path, module.__path__):
            for path in sorted(folder.rglob(pattern)):
                if path.is_file() and "__pycache__" not in path.parts:
                    yield path.relative_to(folder).as_posix(), _file_digest(path)
    elif (file := getattr(module, "__file__", None)) and Path(file).is_file():
        yield _file_digest(Path(file))


def _file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
