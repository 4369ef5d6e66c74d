"""Parts, a clock's memory and effects as JSON, and back as the same types.

A file can only pick among the game's record types, and none of their constructors is run.
"""

import json
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, Flag
from fractions import Fraction
from math import isfinite
from typing import Any

from oddsmith.engine.rules import Rules
from oddsmith.engine.saving.record_types import fields_of, record_types
from oddsmith.errors import RuleError
from oddsmith.words import quoted

# Whatever `json.loads` gives.
Json = Any


@dataclass(frozen=True)
class Foreign:
    """A record of a house rule whose code is not at hand. It can be shown, but not played."""

    kind: str
    content: Hashable

    def __str__(self) -> str:
        if not isinstance(self.content, tuple):
            return str(self.content)
        return f"{self.kind}({', '.join(f'{name}={value}' for name, value in self.content)})"


def encoded(rules: Rules, value: object) -> Json:
    kind = type(value)
    if value is None or kind in (bool, int, str):
        return value
    match value:
        case Flag():
            return {"type": _name_of(rules, value), "member": value.value}
        case Enum():
            return {"type": _name_of(rules, value), "member": value.name}
        case float() if kind is float:
            return value if isfinite(value) else {"float": str(value)}
        case tuple() if kind is tuple:
            return [encoded(rules, item) for item in value]
        case frozenset() if kind is frozenset:
            return {"set": sorted((encoded(rules, item) for item in value), key=json.dumps)}
        case Fraction():
            return {"fraction": [value.numerator, value.denominator]}
        case Decimal():
            return {"decimal": str(value)}
        case bytes():
            return {"bytes": value.hex()}
    name = _name_of(rules, value)
    fields = {field: encoded(rules, getattr(value, field)) for field in fields_of(kind) or ()}
    return {"type": name, "fields": fields}


def decoded(rules: Rules, data: Json, lacks_code: bool = False) -> Hashable:
    """The value stored as this JSON. ValueError if these rules could not have written it."""

    def read(data: Json) -> Hashable:
        match data:
            case None | bool() | int() | float() | str():
                return data
            case list():
                return tuple(map(read, data))
            case {"set": list(items)}:
                return frozenset(map(read, items))
            case {"float": str(text)}:
                return float(text)
            case {"fraction": [int(top), int(bottom)]} if bottom:
                return Fraction(top, bottom)
            case {"decimal": str(text)} if isfinite(float(text)):
                return Decimal(text)
            case {"bytes": str(text)}:
                return bytes.fromhex(text)
            case {"type": str(name), "member": str(member) | int(member)}:
                found = _member(rules, name, member)
                return foreign(name, member) if found is None else found
            case {"type": str(name), "fields": dict(fields)}:
                values = {field: read(item) for field, item in fields.items()}
                record = _record(rules, name, values)
                return foreign(name, tuple(values.items())) if record is None else record
        raise ValueError(f"{quoted(json.dumps(data))} is no value of a fight")

    def foreign(name: str, content: Hashable) -> Foreign:
        if not lacks_code:
            raise ValueError(f"these rules have no such {quoted(name)}")
        return Foreign(name.rpartition(".")[2], content)

    return read(data)


def is_same(one: object, other: object) -> bool:
    """Whether two values are equal and of the same types throughout, which `==` does not check."""
    if one is other:
        return True
    if type(one) is not type(other) or one != other:
        return False
    if isinstance(one, tuple) and isinstance(other, tuple):
        return all(map(is_same, one, other))
    if isinstance(one, frozenset) and isinstance(other, frozenset):
        twins = {item: item for item in other}
        return all(is_same(item, twins[item]) for item in one)
    return all(is_same(getattr(one, f), getattr(other, f)) for f in fields_of(type(one)) or ())


def _name_of(rules: Rules, value: object) -> str:
    """Without its module, unless two share the name, so that a type can move."""
    kind = type(value)
    namesakes = _called(rules, kind.__name__)
    if kind not in namesakes:
        raise RuleError(
            f"A fight cannot be saved with {quoted(repr(value))} in it. Use numbers, text, tuples "
            "and frozensets, or a NamedTuple, frozen dataclass or enum that is defined or "
            "imported at the top of the rules' file."
        )
    return _full_name(kind) if namesakes[1:] else kind.__name__


def _full_name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


def _called(rules: Rules, name: str) -> list[type]:
    return [kind for kind in record_types(rules) if name in (kind.__name__, _full_name(kind))]


def _member(rules: Rules, name: str, member: str | int) -> Enum | None:
    for kind in _called(rules, name):
        if issubclass(kind, Flag) and isinstance(member, int):
            return kind(member)
        if issubclass(kind, Enum) and member in kind.__members__:
            return kind.__members__[str(member)]
    return None


def _record(rules: Rules, name: str, given: Mapping[str, Hashable]) -> Hashable:
    for kind in _called(rules, name):
        fields = None if issubclass(kind, Enum) else fields_of(kind)
        # A field that a later release adds to a NamedTuple takes its default.
        values = {**getattr(kind, "_field_defaults", {}), **given}
        if fields is None or values.keys() != set(fields):
            continue
        if issubclass(kind, tuple):
            return tuple.__new__(kind, [values[field] for field in fields])
        record: Hashable = object.__new__(kind)
        for field, value in values.items():
            object.__setattr__(record, field, value)
        return record
    return None
