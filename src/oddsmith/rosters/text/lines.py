"""Any text as numbered lines, each as it was typed and as Markdown renders it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import TYPE_CHECKING

from oddsmith.games.stat_lines import LONGEST_LINE
from oddsmith.words import tidy

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

LONGEST_READ = 2 * LONGEST_LINE
# Text that is made from a PDF has this at the end of the first line of each page.
PAGE_MARK = "<!-- page {} -->"

_PAGE_MARK = re.compile(" " + PAGE_MARK.format(r"(\d{1,6})") + "$", re.M)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->|%%[^%]*+%%", re.S)
# A chat lets a fence share its line with the text.
_FENCE_IN_A_LINE = re.compile(r"^```(?= ?[^\s`]++ ++\S)|(?<=[^`\s])```[ \t]*+$", re.M)
_OBSIDIAN_MARK = re.compile(r"^\[![A-Za-z]++\][-+]? *+|(?<=^[-*] )\[[ x]\] |(?<=\w:):(?= )")
_FRONT_MATTER = re.compile(
    r"^(---|(?:```++|~~~++)(?=statblock))(?:statblock)?[ \t]*+\n\s?"
    r"(?=(?:[a-z][\w-]*+|Name|Title|Tags):\s)(?:(?!\1).*+\n){1,200}+\1[ \t]*+$",
    re.M,
)
_COUNT_IN_FRONT = re.compile(r"^(\d{1,9}) ?[x×][ \t]*+(?=#|---|```|$)", re.M)
# Struck-through text: in HTML, or with a stroke on each letter, as in chats without formatting.
_STRUCK = re.compile(
    r"<(del|s|strike)(?: [^<>]*+)?>(?:(?!<(?:del|s|strike)>).)*?</\1>"
    r"|<span [^<>]*line-through[^<>]*+>[^<>]*+</span>|.[\u0335\u0336]",
    re.I,
)
_QUOTED = re.compile(r"^(?:[ \t]*+> ?)++", re.M)
_OTHER_BULLET = re.compile(r"^([ \t]*+)[•◦‣▪●–][ \t]*+")
_TIGHT_HEADING = re.compile(r"^(#{1,6})(?=[A-Z])")
_NO_TEXT = re.compile(
    r"\s*+(?:```|~~~|:::|//|\{[:%]|(?:</?[a-z][^<>]*+>|(?:#[a-z][\w/-]*+ ?)++)\s*+$)"
)
_NUMBERED = re.compile(r"\d{1,3}[.)] +(?=\S)")
_BLOCK_MARKS = re.compile(r"^[ \t]*+(?:[-+*#=_]|\d++[.)])|\|", re.M)
_INLINE_MARKS = re.compile(r"[*_~`\[<&\\]")
_CELL_WALL = re.compile(r"(?<!\\)\|")
_WIKI_LINK = re.compile(r"\[\[#?(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]")


class Kind(Enum):
    TEXT = auto()
    BULLET = auto()
    NUMBERED = auto()
    HEADING = auto()
    ROW = auto()
    FRONT_MATTER = auto()


@dataclass(slots=True)
class Line:
    """A line as typed (`raw`) and as shown (`text`, empty for a blank, fence, rule or comment).

    `depth` is a heading's level, or the number of lists that the line is inside. `count` is a
    `3x` that was typed in front of a paste. Once wrapped lines are joined, `number` counts those
    that are left, and `origin` is where this one was typed.
    """

    number: int
    raw: str
    place: str = ""
    text: str = ""
    kind: Kind = Kind.TEXT
    depth: int = 0
    bold: tuple[str, ...] = ()
    italic: bool = False
    cells: tuple[str, ...] = ()
    count: int = 0
    origin: int = 0
    page: str = ""

    @property
    def is_item(self) -> bool:
        return self.kind in (Kind.BULLET, Kind.NUMBERED)


def lines_of(text: str) -> list[Line]:
    # Block quotes are unwrapped here, since markdown-it's own rule for them takes quadratic time.
    text = _FENCE_IN_A_LINE.sub("", _QUOTED.sub("", text))
    lines, page = list[Line](), ""
    for number, raw in enumerate(text.split("\n"), 1):
        if mark := _PAGE_MARK.search(raw):
            raw, page = raw[: mark.start()], f"page {mark[1]}"
        lines.append(Line(number, raw, page or f"line {number}", origin=number, page=page))
    for line in lines:
        line.place = line.place if len(lines) > 1 else ""
        if count := _COUNT_IN_FRONT.match(line.raw):
            line.count, line.raw = int(count[1]), line.raw[count.end() :]
    text = _COMMENT.sub(
        lambda comment: "\n" * comment[0].count("\n"), _COUNT_IN_FRONT.sub("", text)
    )
    sources = [_as_markdown(source) for source in text.split("\n")]
    for at in _front_matter(text):
        lines[at].kind, sources[at] = Kind.FRONT_MATTER, ""
    if _BLOCK_MARKS.search(markdown := "\n".join(sources)):
        _take_blocks(markdown, lines, sources)
    for line, source in zip(lines, sources, strict=True):
        if line.kind == Kind.TEXT and (numbered := _NUMBERED.match(source)):
            line.kind, line.depth, source = Kind.NUMBERED, 1, source[numbered.end() :]
        _render(line, source)
    return lines


def rendered(text: str) -> str:
    """A cell or a field without its Markdown."""
    line = Line(0, text)
    _render(line, text)
    return line.text or tidy(text)


def _as_markdown(source: str) -> str:
    if _NO_TEXT.match(source):
        return ""
    source = _STRUCK.sub("", source[:LONGEST_READ])
    source = _TIGHT_HEADING.sub(r"\1 ", _OBSIDIAN_MARK.sub("", source))
    return _OTHER_BULLET.sub(r"\1- ", source)


def _front_matter(text: str) -> Iterator[int]:
    at = place = 0
    for found in _FRONT_MATTER.finditer(text):
        at, place = at + text.count("\n", place, found.start()), found.start()
        yield from range(at, at + found[0].count("\n") + 1)


@cache
def _parser(whole: bool) -> "MarkdownIt":
    """A Markdown parser for a `whole` text's blocks, or one line's marks. Code is plain text."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    unused = ["code", "fence", "html_block", "reference", "blockquote"]
    return parser.disable([*unused, "inline"] if whole else unused)


def _take_blocks(markdown: str, lines: list[Line], sources: list[str]) -> None:
    """Give each line its kind, and leave in `sources` what follows its marks."""
    lists: list[Kind] = []
    past_table = False
    row, typed = 0, [""]
    for token in _parser(whole=True).parse(markdown):
        start, end = token.map or (0, 0)
        if token.type.endswith("list_open"):
            lists.append(Kind.BULLET if token.tag == "ul" else Kind.NUMBERED)
        elif token.type.endswith("list_close"):
            lists.pop()
        elif token.type == "list_item_open":
            lines[start].kind, lines[start].depth = lists[-1], len(lists)
        # In "- # appearing: d6", the mark stands for "number".
        elif (
            token.type == "heading_open" and end - start <= 2 and not (lists and token.tag == "h1")
        ):
            lines[start].kind, lines[start].depth = Kind.HEADING, int(token.tag[1])
        elif token.type == "table_close":
            past_table = False
        elif token.type == "tr_open":
            # To Markdown, a table goes on to the next blank line. To people, it needs its pipes.
            past_table = past_table or "|" not in sources[start]
            lines[start].kind = Kind.TEXT if past_table else Kind.ROW
            row, typed = start, _CELL_WALL.split(sources[start].strip().removeprefix("|"))
        elif token.type == "tr_close" and not past_table:
            # Markdown drops the cells past the header's width.
            for cell in filter(str.strip, typed[len(lines[row].cells) :]):
                lines[row].cells += (rendered(cell),)
                sources[row] += f"\t{cell}"
        elif token.type == "inline" and lines[start].kind == Kind.ROW:
            lines[start].cells += (rendered(token.content),)
            first = len(lines[start].cells) == 1
            sources[start] = token.content if first else f"{sources[start]}\t{token.content}"
        elif token.type == "inline" and token.content and not past_table:
            for at, source in enumerate(token.content.split("\n"), start):
                if sources[at][:1].isspace() and lines[at].kind == Kind.TEXT:
                    lines[at].depth = len(lists)
                sources[at] = source


def _render(line: Line, source: str) -> None:
    if _INLINE_MARKS.search(source) and len(source) <= LONGEST_READ:
        source = _without_marks(line, _WIKI_LINK.sub(r"\1", source))
    text = "\t".join(filter(None, map(tidy, source.split("\t")))).rstrip("\\ ")
    line.text = text if re.search(r'[^\s\-=_*~|:+.,;"]', text) else ""


def _without_marks(line: Line, source: str) -> str:
    tokens = _parser(whole=False).parseInline(source.strip())[0].children or []
    shown: list[str] = []
    opened: dict[str, int] = {}
    for token in tokens:
        if token.nesting > 0:
            opened[token.tag] = len(shown)
        elif token.type == "s_close":
            del shown[opened["s"] :]
        elif token.type == "strong_close":
            line.bold += (tidy("".join(shown[opened["strong"] :])),)
        elif token.type == "html_inline" and token.content.lower().startswith("<br"):
            shown.append("\t")
        elif token.content and token.type != "image":
            shown.append(token.content)
    line.italic = [token.tag for token in tokens[:1] + tokens[-1:]] == ["em", "em"]
    return "".join(shown)
