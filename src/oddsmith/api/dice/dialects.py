"""The dialects that a user may choose: those of dice notation, and AnyDice's language."""

import os

from oddsmith.anydice.programs import DIALECT
from oddsmith.notation.dialects import DIALECTS, OURS
from oddsmith.notation.parsing.parser import Expression
from oddsmith.notation.parsing.tools import read
from oddsmith.words import one_of

NAMES = (*DIALECTS, DIALECT)


def chosen(dialect: str | None) -> str:
    name = dialect or os.environ.get("ODDSMITH_DIALECT") or OURS.name
    return name if name in NAMES else one_of(name, NAMES, "dialect")


def read_dice(text: str, dialect: str | None) -> list[Expression]:
    """Every roll in dice notation. With no `dialect`, a macro is read as its own tool reads it."""
    usual = DIALECTS[chosen(dialect)]
    return read(text, usual if dialect else None, usual)
