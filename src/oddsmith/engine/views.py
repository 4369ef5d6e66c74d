"""A rule receives only the parts that it declared."""

from collections import namedtuple
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from operator import itemgetter
from typing import NoReturn

from oddsmith.engine.contract import Parts
from oddsmith.errors import RuleError
from oddsmith.words import suggestion


def check_declared(every: Sequence[str], declared: Iterable[str], rule: str) -> None:
    for name in sorted(set(declared).difference(every)):
        raise RuleError(
            f"The rule {rule} declares '{name}', but creatures have no such part."
            + _advice(name, every)
        )


def _advice(name: str, every: Sequence[str]) -> str:
    return f'{suggestion(name, every)} A house rule can add it: house.part("{name}", 0).'


class NoSuchPartError(AttributeError):
    """A rule read a part that it did not declare. `getattr` with a default still works."""

    def __str__(self) -> str:
        name, every = self.args
        return f"creatures have no part '{name}'.{_advice(name, every)}"


@cache
def viewer(
    every: tuple[str, ...], declared: frozenset[str], rule: str, role: str
) -> Callable[[Parts], Parts]:
    """A function from a creature's parts to a read-only, hashable view of the declared ones."""
    check_declared(every, declared, rule)
    names = [name for name in every if name in declared]

    def undeclared(view: object, name: str) -> NoReturn:
        if name not in every:
            raise NoSuchPartError(name, every)
        raise RuleError(
            f"The rule {rule} reads {role}.{name}, which it did not declare. "
            f'Put @reads({role}="{name}") above the function that reads it.'
        )

    fields = namedtuple("View", names)  # type: ignore[misc]
    view: type[tuple[object, ...]] = type(
        "View", (fields,), {"__slots__": (), "__getattr__": undeclared}
    )
    make = partial(tuple.__new__, view)
    places = [every.index(name) for name in names]
    if len(places) < 2:  # itemgetter gives a tuple only from two items up
        return lambda parts: make([parts[place] for place in places])
    values = itemgetter(*places)
    return lambda parts: make(values(parts))


class Watched:
    """A view that notes which of its parts are read. Any other use of it reads them all."""

    def __init__(self, view: Parts) -> None:
        self._view = view
        self.names_read: set[str] = set()

    def __getattr__(self, name: str) -> object:
        found = getattr(self._view, name)
        self.names_read.update([name] if name in self._view._fields else self._view._fields)
        return found
