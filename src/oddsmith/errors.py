"""Everything that bad input can raise."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class OddsmithError(Exception):
    """Bad input. The message names the cause, the place and the likely fix."""

    # The input that is at fault, for a form that shows the message beside it.
    field: str | None = None


class UnreadableError(OddsmithError):
    """Text or a file that cannot be understood."""


class DamagedError(UnreadableError):
    """A saved file that is not as it was written."""


class OtherGameError(UnreadableError):
    """Input that holds nothing for this game, but might for another."""


class UnknownNameError(OddsmithError):
    """A name that matches nothing, or more than one thing."""


class NameTakenError(OddsmithError):
    """Something else is kept under that name, and nobody has said to replace it."""


class NotAllowedError(OddsmithError):
    """It is somebody else's right to do that, and the message says whose."""


class IllegalMoveError(OddsmithError):
    """A move that the state of the fight does not allow."""


class LimitError(OddsmithError):
    """Input past a stated limit."""


class RuleError(OddsmithError):
    """A game or house rule that breaks the contract."""


def of_kind(value: Any, kind: Any, wanted: str) -> Any:
    """The value itself, if a Python caller gave the right kind of thing."""
    if not isinstance(value, kind):
        raise UnreadableError(f"Give {wanted}, not a value of type {type(value).__name__}.")
    return value


def within(value: int, least: int, most: int, what: str) -> int:
    """The value itself, if it is a whole number in range."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise UnreadableError(f"{what} must be a whole number, not {value!r}.")
    if not least <= value <= most:
        raise LimitError(f"{what} must be from {least:,} to {most:,}, not {value:,}.")
    return int(value)


def lacking_extra(need: str, extra: str) -> OddsmithError:
    """Whoever installed a wheel or from a git address has no project's folder."""
    from importlib.metadata import requires

    wanted = (each.partition(";") for each in requires("oddsmith") or ())
    packages = " ".join(f'"{name.strip()}"' for name, _, marker in wanted if extra in marker)
    in_the_folder = f'or in the project\'s folder: pip install ".[{extra}]"'
    return OddsmithError(f"{need}. Run: pip install {packages} ({in_the_folder})")


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put the place in front of any message raised inside."""
    try:
        yield
    except OddsmithError as error:
        raise type(error)(f"{place}: {error}") from None


@contextmanager
def blamed(field: str) -> Iterator[None]:
    """Mark any error raised inside with this field, unless an inner one has marked it."""
    try:
        yield
    except OddsmithError as error:
        error.field = error.field or field
        raise
