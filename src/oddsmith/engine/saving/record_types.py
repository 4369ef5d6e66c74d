"""The record types that a game's own code names. A saved fight can hold no others."""

import dataclasses
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import lru_cache, partial
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace

from oddsmith.engine.rules import Rules


def fields_of(kind: type) -> tuple[str, ...] | None:
    """The field names of a NamedTuple or hashable dataclass, or None for any other type."""
    if issubclass(kind, tuple):
        return getattr(kind, "_fields", None)
    if dataclasses.is_dataclass(kind) and kind.__hash__ is not None:
        return tuple(each.name for each in dataclasses.fields(kind))
    return None


@lru_cache(maxsize=32)
def record_types(rules: Rules) -> tuple[type, ...]:
    """NamedTuples, dataclasses and enums, found from the rules without running or importing."""
    roots = [rules.game, *rules.originals.values(), *rules.replaced.values(), rules.options]
    # Each value is kept, so that its id is not given to another.
    seen: dict[int, object] = {}
    while roots:
        value = roots.pop()
        if type(value) not in (str, int, float) and id(value) not in seen:
            seen[id(value)] = value
            roots += _named_by(value)
    kinds = (each for each in seen.values() if isinstance(each, type))
    return tuple(each for each in kinds if issubclass(each, Enum) or fields_of(each) is not None)


def _named_by(value: object) -> Iterable[object]:
    match value:
        case type():
            return () if _is_standard(value) else (*value.__bases__, *vars(value).values())
        case FunctionType():
            return () if _is_standard(value) else _used_by(value)
        case MethodType():
            return value.__func__, value.__self__
        case partial():
            return value.func, value.args, value.keywords
        case property():
            return [value.fget]
        case dict():
            return *value, *value.values()
        case tuple() | list() | set() | frozenset():
            return type(value), *value
        case SimpleNamespace():
            return vars(value).values()
        case ModuleType():
            return ()
    if _is_standard(type(value)):
        inside = value.values() if isinstance(value, Mapping) else ()
        return type(value), getattr(value, "__wrapped__", None), *inside
    held = (getattr(value, name, None) for name in fields_of(type(value)) or ())
    return type(value), *held, *getattr(value, "__dict__", {}).values()


def _used_by(function: FunctionType) -> Iterator[object]:
    names = sorted(set(_names_in(function.__code__)))
    used = [function.__globals__.get(name) for name in names]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # an empty cell
            used.append(cell.cell_contents)
    modules: set[ModuleType] = set()
    while used:
        yield (value := used.pop())
        if isinstance(value, ModuleType) and value not in modules:
            modules.add(value)
            used += (vars(value).get(name) for name in names)
    yield from (function.__defaults__, function.__kwdefaults__, vars(function))


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)


def _is_standard(thing: type | FunctionType) -> bool:
    return str(thing.__module__).partition(".")[0] in sys.stdlib_module_names
