"""Dice text to a tree."""

from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput

from oddsmith.errors import UnreadableError
from oddsmith.notation import modifiers
from oddsmith.notation.dialects import AVRAE, DIALECTS, OURS, ROLL20, Dialect
from oddsmith.notation.tree import D66, FUDGE, Call, Chain, Faces, Group, Labelled, Node, Pool
from oddsmith.notation.typed import plain
from oddsmith.words import listed, quoted

_PERCENTILE_IN_AVRAE = Faces(tuple(range(0, 100, 10)), "tens")


class Expression(NamedTuple):
    text: str
    tree: Node
    comment: str


def parse(text: str, dialect: Dialect) -> Expression:
    expression, comment = plain(text, dialect)
    try:
        tree: Any = _parser(dialect.name).parse(expression)
    except UnexpectedInput as error:
        raise UnreadableError(_complaint(expression, error, dialect)) from None
    # Avrae works in fractions, and then cuts them off the total.
    if dialect is AVRAE and ("." in expression or "/" in expression.replace("//", "")):
        tree = Call("trunc", (tree,))
    return Expression(expression, tree, comment)


@cache
def _parser(name: str) -> Lark:
    dialect = DIALECTS[name]
    # In Roll20 a bare comparison is a modifier: it counts dice.
    counting = r"[<>=]=?\s*-?\d+|" if dialect is ROLL20 else ""
    terminals = f"MODIFIER.3: /{counting}{dialect.pattern()}/i\n"
    grammar = Path(__file__).with_name("grammar.lark").read_text("utf-8")
    return Lark(grammar + terminals, parser="lalr", transformer=_Builder(dialect))


class _Builder(Transformer[Token, Node]):
    def __init__(self, dialect: Dialect) -> None:
        super().__init__()
        self._dialect = dialect

    def number(self, parts: list[Token]) -> Node:
        return Fraction(parts[0]) if "." in parts[0] else int(parts[0])

    def named_die(self, parts: list[Token]) -> tuple[Node | Faces, str]:
        sides = parts[0][1:].strip().lower()
        special: dict[str, Node | Faces] = {
            "f": FUDGE,
            "%": _PERCENTILE_IN_AVRAE if self._dialect is AVRAE else 100,
            "66": D66 if self._dialect is OURS else 66,
        }
        return special.get(sides) or int(sides), f"d{sides.upper()}"

    def computed_die(self, parts: list[Node]) -> tuple[Node, str]:
        return parts[0], "d(...)"

    def custom_die(self, parts: list[Token]) -> tuple[Faces, str]:
        return Faces(tuple(sorted(map(int, parts)))), f"d{{{','.join(parts)}}}"

    def pool(self, parts: list[Any]) -> Node:
        count, (die, name), *written = parts
        shown = "" if count is None else count if isinstance(count, int) else "(...)"
        pool = Pool(1 if count is None else count, die, text=f"{shown}{name}{''.join(written)}")
        return modifiers.applied(pool, written, self._dialect)

    def members(self, parts: list[Node]) -> tuple[Node, ...]:
        return tuple(parts)

    def group(self, parts: list[Any]) -> Node:
        members, *written = parts
        group = Group(members, text=f"{{...}}{''.join(written)}")
        return modifiers.applied(group, written, self._dialect)

    def call(self, parts: list[Any]) -> Node:
        name, arguments = parts[0].lower(), tuple(parts[1:])
        if name not in ("max", "min") and len(arguments) > 1:
            raise UnreadableError(f"{name}() takes one value, not {len(arguments)}.")
        return Call(name, _exact(arguments) if name in ("floor", "ceil", "round") else arguments)

    def labelled(self, parts: list[Any]) -> Node:
        return Labelled(parts[0], ", ".join(label[1:-1] for label in parts[1:]))

    def signed(self, parts: list[Any]) -> Node:
        *signs, node = parts
        if not signs.count("-") % 2:
            return node  # type: ignore[no-any-return]
        return -node if isinstance(node, int | Fraction) else Call("negate", (node,))

    def product(self, parts: list[Any]) -> Node:
        signs = {"x": "*", "/": self._dialect.slash}
        rest = zip(parts[1::2], parts[2::2], strict=True)
        return Chain(parts[0], tuple((signs.get(s.lower(), str(s)), node) for s, node in rest))

    sum = product

    def bracketed(self, parts: list[Node]) -> Node:
        # Wrapped, so that (2d6)>7 is not taken for a comparison that touches dice.
        return Chain(parts[0], ()) if isinstance(parts[0], Pool | Group) else parts[0]

    def comparison(self, parts: list[Any]) -> Node:
        left, sign, right = parts
        modifiers.check_comparison(left, sign, right, sign.type == "TOUCHING", self._dialect)
        return Chain(left, ((self._dialect.sign(str(sign)), right),))


def _exact(node: Any) -> Any:
    """The same tree, with no slash rounding down."""
    if isinstance(node, Chain):
        rest = tuple(("/" if sign == "÷" else sign, _exact(each)) for sign, each in node.rest)
        return Chain(_exact(node.first), rest)
    if isinstance(node, Call | Labelled | Group):
        return type(node)(*map(_exact, node))
    return tuple(map(_exact, node)) if type(node) is tuple else node


def _complaint(text: str, error: UnexpectedInput, dialect: Dialect) -> str:
    ended = getattr(getattr(error, "token", None), "type", "") == "$END"
    if ended or error.pos_in_stream is None:
        return f"{quoted(text)} stops short. Finish it, and close any bracket that is open."

    def reads(other: Dialect) -> bool:
        try:
            _parser(other.name).parse(text)
        except (UnexpectedInput, UnreadableError):
            return False
        return True

    at = error.pos_in_stream
    others = [name for name, other in DIALECTS.items() if other is not dialect and reads(other)]
    advice = (
        f"Modifiers here are {', '.join(dialect.modifiers)}; a comment needs a space before it."
    )
    if others:
        advice = f"It would be read with --dialect {listed(others, 'or')}."
    elif not text[at].isalpha():
        advice = "Check the signs and brackets around it."
    return (
        f"{quoted(text)} cannot be read from {quoted(text[at:], 12)}, character {at + 1}. {advice}"
    )
