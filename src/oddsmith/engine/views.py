"""A rule receives only the parts that it declared."""

from collections import namedtuple
from collections.abc import Callable
from functools import cache, partial
from operator import itemgetter
from typing import NoReturn

from oddsmith.engine.contract import Parts
from oddsmith.errors import RuleError
from oddsmith.words import suggestion


@cache
def viewer(
    every: tuple[str, ...], declared: frozenset[str], rule: str, role: str
) -> Callable[[Parts], Parts]:
    """A function from a creature's parts to a read-only, hashable view of the declared ones."""
    for name in declared.difference(every):
        raise RuleError(
            f"The rule {rule} declares '{name}', but creatures have no such part."
            + suggestion(name, every)
        )
    names = [name for name in every if name in declared]

    def undeclared(view: object, name: str) -> NoReturn:
        if name not in every:
            raise AttributeError(f"creatures have no part '{name}'")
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
