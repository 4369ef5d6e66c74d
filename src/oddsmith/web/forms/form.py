"""All that a page knows: its fields, as the browser sent them or an address gave them."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from oddsmith.engine.options import whole
from oddsmith.errors import NameTakenError, OddsmithError, blamed
from oddsmith.report.result import Result

_MOST_SEED = 10**18
_REPLACE = "replace "


class Form:
    """A page's fields. `do` is the button that was pressed, and `to` what it was pressed for.

    A button that is pressed again as "Replace it" `replaces` whatever has the name that it wants.
    """

    def __init__(self, fields: Mapping[str, str], page: str = "") -> None:
        self.fields, self.page = dict(fields), page
        self.button = self.fields.pop("do", "")
        self.replaces = self.button.startswith(_REPLACE)
        self.do, _, self.to = self.button.removeprefix(_REPLACE).partition(" ")
        # By the field that it goes beside, the button that would replace what is in the way.
        self.offers: dict[str, str] = {}
        # By the field that each belongs beside.
        self.errors: dict[str, str] = {}
        self.told: dict[str, list[str]] = {}
        # The fields that we have set. The browser keeps what it has in all others.
        self.changed: set[str] = set()

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "")

    def __setitem__(self, name: str, value: str) -> None:
        self.fields[name] = value
        self.changed.add(name)

    def under(self, prefix: str) -> dict[str, str]:
        own = (name for name in self.fields if name.startswith(prefix))
        return {name.removeprefix(prefix): self.fields[name] for name in own}

    def number(
        self, name: str, usual: int, least: int, most: int, what: str, unit: str = ""
    ) -> int:
        with blamed(name):
            return whole(self[name].strip().removesuffix(unit) or usual, least, most, what)

    @property
    def seed(self) -> int:
        return self.number("seed", 1, -_MOST_SEED, _MOST_SEED, "The seed")

    def take(self, name: str) -> str:
        """The value of a field that is good for one use, and is then emptied."""
        value, self[name] = self[name], ""
        return value

    @contextmanager
    def beside(self, name: str) -> Iterator[None]:
        """Catch any error raised inside, to be shown beside this field while the page goes on."""
        try:
            yield
        except OddsmithError as error:
            self.errors[error.field or name] = str(error)
            if isinstance(error, NameTakenError):
                self.offers[error.field or name] = _REPLACE + self.button

    def tell(self, name: str, *texts: str) -> None:
        self.told.setdefault(name, []).extend(texts)


def id_of(*texts: str) -> str:
    """A short id made from these texts, so that a part of a page keeps it when it moves."""
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:12]


Values = dict[str, object]


class Answer(NamedTuple):
    """A page's result, with any further `values` for its template."""

    result: Result
    values: Mapping[str, object] = {}


class Page(NamedTuple):
    """A lab page. `inputs` obeys any button and quickly fills in the form; `answer` may be slow.

    The answer of one that `is_slow` waits among the fights, and that of one that `is_long` is
    allowed more time.
    """

    inputs: Callable[[Form], Values]
    answer: Callable[[Form], Answer | None] = lambda form: None
    is_slow: bool = False
    is_long: bool = False
    has_charts: bool = True
