"""Who is asking: a Python program, the command line or the browser.

Code below the fronts never names a flag, a command or a button. It calls `hint` with what it
means, and the front in force supplies the words.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from copy import copy
from functools import cache
from typing import NamedTuple

from oddsmith.words import listed


class Argument(NamedTuple):
    """An argument of the API, by its name in Python. Any one of the `values` would do."""

    name: str
    values: tuple[object, ...] = ()


class Command(NamedTuple):
    """Something else to run, by its words on the command line, such as `library add`."""

    words: str


class Setting(NamedTuple):
    """An option of the rules, with the value to give it if there is one."""

    option: str
    value: object = None


_CALLS = {
    "library add": "library.add",
    "library list": "library.entries",
    "roll-up": "roll_up",
    "odds": "odds",
    "show": "show",
}
COMPILING = "Compiling the lab for this computer. This happens only once."
_UNLIKE_A_KEYWORD = {"fresh": "Running(fresh=True)", "coded": "rules=", "code": None}


class Front:
    """How Python's callers are advised. Other fronts override this. None means "no such thing"."""

    # If not, no text is ever taken for the name of a file.
    opens_files = True
    # If not, the library seems empty, and no saved fight is named that was not asked for.
    sees_what_is_kept = True

    def argument(self, name: str, values: tuple[object, ...]) -> str | None:
        return _UNLIKE_A_KEYWORD.get(name, f"{name}={listed(map(repr, values), 'or')}")

    def command(self, words: str) -> str | None:
        return f"oddsmith.{_CALLS[words]}()" if words in _CALLS else None

    def setting(self, option: str, value: object, /) -> str | None:
        return option if value is None else f"{option}={value}"

    def waits_for_the_compiler(self, done: int, planned: int) -> None:
        """Called while a question waits for the lab's kernels, and last with all done."""
        _say_once(COMPILING)

    def in_a_file(self, option: str, value: object, /) -> str:
        """An option as one would set it for good."""
        return f"{option} = {value}"

    def in_title(self, option: str, value: object, /) -> str:
        """An option that has been changed, as the title of a set of rules lists it."""
        return f"{option}={value}"


@cache
def _say_once(text: str) -> None:
    import logging

    logging.getLogger("oddsmith").info(text)


_PYTHON = Front()
_front = ContextVar("front", default=_PYTHON)


def front() -> Front:
    """The front in force, which is Python's unless another is `asking`."""
    return _front.get()


@contextmanager
def asking(who: Front) -> Iterator[None]:
    """Put a front in force. Another process or thread must be given it again."""
    token = _front.set(who)
    try:
        yield
    finally:
        _front.reset(token)


def without_the_users_things() -> AbstractContextManager[None]:
    """Within this, a name means only what comes with Oddsmith: no file, and nothing kept."""
    plain = copy(front())
    plain.opens_files = plain.sees_what_is_kept = False
    return asking(plain)


def hint(template: str, *parts: Argument | Command | Setting) -> str:
    """Advice, with each `{}` in the words of the front in force; or "" if it lacks any part."""
    words = list(map(_worded, parts))
    return "" if None in words else template.format(*words)


def _worded(part: Argument | Command | Setting) -> str | None:
    if isinstance(part, Argument):
        return front().argument(*part)
    return front().command(*part) if isinstance(part, Command) else front().setting(*part)
