"""A creature in YAML: at the top of a Markdown page, or in a fence for Fantasy Statblocks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import TYPE_CHECKING

from oddsmith.engine.rules import Rules
from oddsmith.errors import LimitError, UnreadableError
from oddsmith.games.damage import DAMAGE
from oddsmith.rosters.formats.columns import LINE, NAME, NOTES, Cell, Columns
from oddsmith.rosters.roster import Roster
from oddsmith.rosters.text.blocks import Block, Entry, Part, described
from oddsmith.rosters.text.lines import Kind, Line, rendered
from oddsmith.words import fold, quoted

if TYPE_CHECKING:
    from yaml import Node

MOST_VALUES = 5000

_ABOUT_THE_PAGE = re.compile(
    r"layout|(?:grand)?parent|nav.*|search.*|redirect.*|permalink|slug|alias(?:es)?|tags?|css.*"
    r"|categor.*|author.*|source.*|credit.*|licen[cs]e.*|.*(?:url|link)|date|created|updated|draft"
    r"|publish.*|image.*|has.*|id|weight|order|system|bestiary|dice|render|.*columns?.*"
)
# Keys whose table is the creature's own. Any other table is somebody else, such as a mount.
_ITS_OWN = re.compile(
    r"stat(?:s|istics|block)|(?:ability)?scores|abilities|attributes|combat|sheet|system|extra"
    r"|params|cairn|odd|ogres|creature|monster|character|npc"
)
_PROSE = re.compile(r"(?:sub)?(?:text|note|line|desc|trait|feature|effect)\w*")
_DEFENCES = re.compile(r"(?:damage|condition)?(immunities|resistances|vulnerabilities)")
_SWITCHES = [("statblock", value) for value in ("true", "false", "inline")]
_BORROWS = ("monster", "creature", "extends")
_DAMAGE_FIRST = re.compile(
    rf"\(?({DAMAGE}(?: (?:\w+ )?damage| dmg| blast| str| dex| wil)*(?:,[^.()]*| ?\([^()]*\))?)\)?"
    r"(?:\.\s*(.*))?",
    re.I,
)
_WIKI_LINK = re.compile(r"!?\[\[(?:[^\[\]|\n]*+\|)?([^\[\],\n]*+)\]\]")


@dataclass
class Table:
    """A YAML mapping, kept as pairs, since people repeat a key and mean both."""

    pairs: "list[tuple[str, Value]]"

    def text(self, *keys: str) -> str:
        """What the first of these keys holds, if that is plain text."""
        found = (value for key in keys for each, value in self.pairs if fold(each) == key)
        return next((value for value in found if value and isinstance(value, str)), "")


Value = str | list["Value"] | Table


def read_front_matter(lines: Sequence[Line], source: str, rules: Rules, at: int) -> Block | None:
    """The creatures of any YAML that starts here. A page that is no creature gives a heading."""
    if lines[at].kind != Kind.FRONT_MATTER:
        return None
    first, columns, roster = lines[at], Columns(rules), Roster(source)
    end = next(end for end in range(at + 1, len(lines)) if lines[end].raw.startswith(first.raw[:3]))
    text = "\n".join(line.raw for line in lines[at + 1 : end])
    is_a_fence = not first.raw.startswith("---")
    with roster.row(first.place):
        try:
            page = _parse(text)
        except UnreadableError:
            if is_a_fence or columns.scores_in(text):
                raise
            page = Table(re.findall(r"(?m)^(\w+): *+[\"']?(.*?)[\"']? *+$", text))
        fields = _Fields(columns, rules, first.place)
        if is_a_fence:
            return Block(end + 1, [fields.of_a_fence(page, first)])
        # With `statblock: inline`, the creature is in a fence further down.
        if page.text("statblock") != "inline" and (entry := fields.entry(page)):
            return Block(end + 1, [_heading_the_page(entry, first)])
        title = rendered(page.text("name", "title"))
        heading = Line(first.number, "", first.place, title, Kind.HEADING, origin=first.origin)
        return Block(end + 1, [*fields.entries_within(page), heading])
    return Block(end + 1, [roster])


def _heading_the_page(entry: Entry, first: Line) -> Entry:
    return replace(entry, line=first, title=replace(first, kind=Kind.HEADING))


class _Fields:
    """Keys and values as the cells of a spreadsheet's row."""

    def __init__(self, columns: Columns, rules: Rules, place: str) -> None:
        self._columns, self._rules, self._place = columns, rules, place

    def of_a_fence(self, table: Table, first: Line) -> Part:
        borrowed, cells = table.text(*_BORROWS), self._own_cells(table)
        if borrowed and len(cells) == 1:
            return Line(first.number, borrowed, first.place, borrowed, origin=first.origin)
        entry = self._columns.entry(self._place, cells)
        if borrowed and not self._columns.scores_in(entry.stats).issuperset(self._columns.needed):
            raise UnreadableError(
                f"The stat block takes scores from {quoted(borrowed)}, which only Obsidian has. "
                "Write all its scores in the block."
            )
        return _heading_the_page(entry, first)

    def entry(self, table: Table) -> Entry | None:
        """The creature in a mapping; None if it has no scores, or only one such as a level."""
        cells = self._own_cells(table)
        scores = {column for _, column, text in cells if text and column and column.number}
        has_line = any(column == LINE and re.search(r"\d", text) for _, column, text in cells)
        if has_line or len(scores) > 1 or not scores.isdisjoint(self._columns.needed):
            return self._columns.entry(self._place, cells)
        return None

    def entries_within(self, page: Table) -> Iterator[Entry]:
        for key, value in page.pairs:
            for each in value if isinstance(value, list) else [value]:
                if isinstance(each, Table) and (entry := self.entry(each)):
                    yield replace(entry, name=entry.name or key)

    def _own_cells(self, table: Table) -> list[Cell]:
        cells = [cell for key, value in table.pairs for cell in self._cells(key, value)]
        cells.sort(key=lambda cell: fold(cell[0]) != "name")
        if all(column != NAME for _, column, _ in cells) and table.text("title"):
            cells.append(("title", NAME, rendered(table.text("title"))))
        if any(column in (LINE, *self._columns.needed[:1]) for _, column, _ in cells):
            return cells
        # Only now is a stat line under some other key its own, and not that of its spawn.
        for at in sorted(range(len(cells)), key=lambda at: cells[at][1] == NOTES):
            key, column, text = cells[at]
            is_free = column is None or (column == NOTES and self._columns.scores_starting(text))
            if is_free and self._rules.game.is_stat_line(text):
                return [*cells[:at], (key, LINE, text), *cells[at + 1 :]]
        return cells

    def _cells(self, key: str, value: Value) -> Iterator[Cell]:
        word = fold(key)
        column = self._columns.named("attacks" if word == "actions" else key)
        if isinstance(value, Table) and _ITS_OWN.fullmatch(word):
            for inner, each in value.pairs:
                yield from self._cells(inner, each)
        elif word == "title" or _ABOUT_THE_PAGE.fullmatch(word) or (word, value) in _SWITCHES:
            return
        elif defences := _DEFENCES.fullmatch(word):
            yield defences[1].title(), None, _in_words(value)
        elif column and column.number and word != "actions":
            now = isinstance(value, Table) and value.text("current", "value", "now", "max")
            yield key, column, now or _in_words(value)
        elif column == LINE and isinstance(value, list) and Table not in map(type, value):
            yield key, LINE, _in_words(value)
        elif isinstance(value, str):
            if column or "://" not in value:
                column = column or (NOTES if _PROSE.fullmatch(word) else None)
                yield key, column, rendered(value).lstrip("• ")
        elif column and column != LINE and column.template == "{}":
            for name, parts in _entries(value):
                yield from self._attack(key, name, parts)
        elif column == NOTES or _PROSE.fullmatch(word) or word.endswith("actions"):
            for name, parts in _entries(value):
                yield from self._ability(key, name, parts)
        elif isinstance(value, Table):
            yield key, NOTES, f"{key}: {_in_words(value)}"
        else:
            for each in value:
                yield from self._cells(key, each)

    def _ability(self, key: str, name: str, parts: Table) -> Iterator[Cell]:
        column = self._columns.named(name)
        if column and column.number and _ITS_OWN.fullmatch(fold(key)):
            yield name, column, _in_words(parts)
        else:
            yield "notes", NOTES, ": ".join(filter(None, [name, _in_words(parts)]))

    def _attack(self, key: str, name: str, parts: Table) -> Iterator[Cell]:
        """An attack's cells. Its dice are in its name, under `damage`, or start its description."""
        details, prose = [], []
        for part, value in parts.pairs:
            text = _in_words(value)
            if fold(part) in ("damage", "dmg", "die", "dice", "tags", "type"):
                details.append(text)
            elif not _PROSE.fullmatch(fold(part)):
                details.append(f"{text} uses" if fold(part) == "uses" else _pair(part, value))
            elif dice := _DAMAGE_FIRST.fullmatch(text):
                details.insert(0, re.sub(r" ?\((.*)\)", r", \1", dice[1]))
                prose.append(dice[2] or "")
            else:
                prose.append(text)
        said = " ".join(filter(None, prose))
        brackets = f" ({', '.join(filter(None, details))})" if any(details) else ""
        if brackets or not said or re.search(DAMAGE, name):
            yield key, self._columns.named("attacks"), f"{name}{brackets}".strip()
        if said:
            yield "notes", NOTES, described(name.partition(" (")[0], said)


def _entries(value: Value) -> Iterator[tuple[str, Table]]:
    """Each name and its parts, from `name:` and `desc:`, `[name, desc]` or `name: desc`."""
    for each in value if isinstance(value, list) else [value]:
        if isinstance(each, str):
            yield rendered(each), Table([])
        elif isinstance(each, list):
            yield _in_words(each[:1]), Table([("desc", each[1:])])
        elif name := each.text("name"):
            yield (
                rendered(name).rstrip(".:"),
                Table([p for p in each.pairs if fold(p[0]) != "name"]),
            )
        elif each.text("desc", "description", "damage"):
            yield "", each
        else:
            for name, told in each.pairs:
                yield name, told if isinstance(told, Table) else Table([("desc", told)])


def _in_words(value: Value) -> str:
    if isinstance(value, str):
        return rendered(value)
    if isinstance(value, list):
        return ", ".join(filter(None, map(_in_words, value)))
    return ", ".join(filter(None, (_pair(key, each) for key, each in value.pairs)))


def _pair(key: str, value: Value) -> str:
    text = _in_words(value)
    if text.lower() in ("true", "yes", "false", "no", ""):
        return key.replace("_", " ") if text.lower() in ("true", "yes") else ""
    return text if fold(key) == "name" or _PROSE.fullmatch(fold(key)) else f"{key}: {text}"


def _parse(text: str) -> Table:
    import yaml

    # An alias repeats a value, so a short text can hold very many.
    seen = count(1)

    def plain(node: "Node") -> Value:
        if next(seen) > MOST_VALUES:
            raise LimitError(f"The YAML has over {MOST_VALUES:,} values. Shorten it.")
        if isinstance(node, yaml.MappingNode):
            return Table([(_in_words(plain(key)), plain(value)) for key, value in node.value])
        if isinstance(node, yaml.SequenceNode):
            return list(map(plain, node.value))
        return "" if node.value in ("null", "~") else str(node.value)

    try:
        root = yaml.compose(_WIKI_LINK.sub(r"\1", text), yaml.BaseLoader)
        document = plain(root) if root else ""
    except (yaml.YAMLError, RecursionError) as error:
        cause = getattr(error, "problem", None) or "it is nested too deeply"
        raise UnreadableError(
            f"The front matter is not valid YAML: {cause}. Put quotes around text with a colon."
        ) from None
    return document if isinstance(document, Table) else Table([])
