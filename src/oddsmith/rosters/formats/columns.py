"""A row with a cell for each stat, made into a stat line for the game to read."""

import re
import unicodedata
from collections.abc import Sequence

from oddsmith.engine.contract import Column
from oddsmith.engine.fight import MOST_A_SIDE
from oddsmith.engine.options import whole
from oddsmith.engine.rules import Rules
from oddsmith.errors import UnreadableError
from oddsmith.rosters.text.blocks import Entry
from oddsmith.rosters.text.lines import rendered
from oddsmith.words import fold, plain_dashes, quoted, tidy

NAME = Column("Name|Creature|Monster|Character|NPC|Foe|Enemy|Creature name|Monster name", "")
LINE = Column("Stat line|Stats|Stat block|Statistics|Line", "{}")
NOTES = Column("Notes|Note|Special|Abilities|Special abilities|Description|Not counted", "")
TEAM = Column("Team|Trainer", "")
COUNT = Column("Count|Quantity|Qty|How many", "")

_MOST = re.compile(r"(?<![a-z])max(?:imum)?(?![a-z])", re.I)
_MOST_OR_NOW = re.compile(r"^(?:maximum|max|current|cur)|(?:maximum|max|current|now)$")
_BLANK = re.compile(r"-{0,2}|n/?a?|no|none?|nein|f|false|falsch|faux|falso|☐|\[ ?\]", re.I)
_NUMBER = re.compile(r"'?([-+]?\d+(?: ?/ ?\d+)?)(?:[.,]0+)?( ?%)? ?([^\W\d]+)?( ?\(.*\))?")
_BARE_SCORES = re.compile(r"\d+(?:[ ,;/]+\d+)+")
_DATE = re.compile(r"\d+-[a-z]{3}(?:-\d+)?|[a-z]{3}-\d+|\d+([-/.])\d+\1\d+", re.I)
_NO_RESULT = re.compile(
    r"#(?:N/A|NAME\?|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|ERROR)!)|=.*(?:[A-Z]\$?\d|\w\().*"
)

# A cell, with its header and its column.
Cell = tuple[str, Column | None, str]


class Columns:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._known = {
            fold(spelling): column
            for column in (NAME, LINE, NOTES, TEAM, COUNT, *rules.game.columns)
            for spelling in column.headers.split("|")
        }
        self.spellings = [column.headers.split("|")[0].lower() for column in self._known.values()]
        # HP or the like, and then the other scores that every creature has.
        self.needed = [each for each in rules.game.columns if each.number and not each.optional]
        numbers = [column.headers for column in rules.game.columns if column.number]
        label = rf"({'|'.join(map(re.escape, '|'.join(numbers).split('|')))})(?![^\W\d])"
        score = rf"(?:\b\d{{1,9}} ?{label}|\b{label}\.?[ \t]?[:=]?[ \t]?[-+]?\d{{1,9}}\b)"
        self._score = re.compile(score if numbers else "(?!)", re.I)

    def named(self, header: str) -> Column | None:
        """The column for a header in any spelling, such as `hit_points (max)` or `Attack 2`."""
        plain = fold(re.sub(r"[(\[].*", "", header[:80])).rstrip("0123456789")
        return self._known.get(plain) or self._known.get(_MOST_OR_NOW.sub("", plain))

    def scores_in(self, text: str) -> set[Column | None]:
        return {self.named(found[1] or found[2]) for found in self._score.finditer(text)}

    def repeats_a_score(self, text: str) -> bool:
        return len(self._score.findall(text)) > len(self.scores_in(text))

    def scores_starting(self, text: str) -> set[Column | None]:
        """A text's scores, if it has nothing else before its first comma or bracket."""
        if not self._score.match(text):
            return set()
        start = re.split(r"[,;(]", text)[0]
        return set() if re.search(r"\w", self._score.sub("", start)) else self.scores_in(text)

    def is_header(self, cells: Sequence[str]) -> bool:
        found = [(cell, column) for cell in cells if (column := self.named(cell))]
        # "HP 4, STR 12" is a stat line, though each piece reads as a numbered header.
        scores = [cell for cell, column in found if column.number]
        if any(re.search(r"\d", cell) for cell in scores):
            return False
        return any(column == LINE for _, column in found) or (len(found) > 1 and bool(scores))

    def entry(self, place: str, cells: Sequence[Cell]) -> Entry:
        """A row as a stat line with its name and notes. An unknown column's cell is a note."""
        pieces: list[str] = []
        notes: list[str] = []
        name = team = rolled = ""
        count = 1
        for header, column, raw in _with_full_scores(cells):
            cell = tidy(raw.strip().replace("\n", "; ") if column != NAME else raw)
            if not cell:
                continue
            if column not in (None, NOTES):
                _check_for_accidents(header, column, cell)
            if column == NAME and not name:
                name = cell
            elif column == TEAM:
                team = cell
            elif column == COUNT:
                count, rolled = _head_count(header, plain_dashes(cell))
            elif column == LINE and _BARE_SCORES.fullmatch(cell):
                pieces += self._labelled(header, re.findall(r"\d+", cell))
            elif column in (None, NAME, NOTES):
                notes.append(cell if column == NOTES or not header else f"{header}: {cell}")
            elif column and (piece := self._piece(header, column, cell)):
                piece = rendered(piece)
                follows = piece.startswith("(") and pieces and not re.search(r"\d|\)", pieces[-1])
                pieces.append(f"{pieces.pop()} {piece}" if follows else piece)
        # Scores go first, so that an attack in the first column is not taken for a name.
        pieces.sort(key=lambda piece: not re.fullmatch(r"[-+]?[\d/]+ \w+|\w+ [-+]?\d+", piece))
        name = f"{rolled}x {name or 'Creature'}" if rolled else name
        return Entry(place, ", ".join(pieces), name, notes, team, count)

    def _labelled(self, header: str, numbers: Sequence[str]) -> list[str]:
        scores = self.needed[1:]
        if len(numbers) != len(scores):
            raise UnreadableError(
                f"{header} has {len(numbers)} numbers with no labels. Say which score each is."
            )
        return [score.template.format(n) for score, n in zip(scores, numbers, strict=True)]

    def _piece(self, header: str, column: Column, cell: str) -> str:
        cell = plain_dashes(cell)
        if _BLANK.fullmatch(cell) and (column.optional or not column.number):
            return ""
        if not column.number:
            return "" if cell == "0" else column.template.format(cell)
        found = _NUMBER.fullmatch(cell)
        stray = found and (
            (found[3] and self.named(found[3]) != column)
            or (found[2] and "%" not in column.template)
        )
        if not found or stray:
            raise UnreadableError(f"{header} must be a whole number, not {quoted(cell)}.")
        return column.template.format(found[1].replace(" ", "")) + (found[4] or "")


def _with_full_scores(cells: Sequence[Cell]) -> list[Cell]:
    """A score's column for its maximum joins the one for its current value, as in 3/9."""
    filled = [column for _, column, raw in cells if raw.strip()]
    full = {
        column: (header, column, raw)
        for header, column, raw in cells
        if column and column.number and filled.count(column) > 1 and _MOST.search(header)
    }
    joined = []
    for header, column, raw in (cell for cell in cells if cell not in full.values()):
        if column in full and "/" not in raw:
            now, most = (text.strip().removesuffix(".0") for text in (raw, full[column][2]))
            raw = f"{now}/{most}" if now.isdecimal() and most.isdecimal() else raw
        joined.append((header, column, raw))
    return joined


def _check_for_accidents(header: str, column: Column, cell: str) -> None:
    """Refuse what a spreadsheet program has put in the place of what was meant."""
    if _NO_RESULT.fullmatch(cell) and not column.number:
        raise UnreadableError(
            f"{header or 'A cell'} is {quoted(cell)}, a formula with no result. "
            "Mend it in a spreadsheet program, and save again."
        )
    if (column.number or column == COUNT) and _DATE.fullmatch(cell):
        raise UnreadableError(
            f"{header} is the date {quoted(cell)}. Spreadsheets make dates of entries such as 3/6 "
            "and 1-4, so type it again with an apostrophe in front."
        )


def _head_count(header: str, cell: str) -> tuple[int, str]:
    """A Count cell as (number, ""); or if it is rolled, as (1, its dice)."""
    if re.fullmatch(r"\d*d\d+(?: ?[-+] ?\d+)?", cell, re.I):
        return 1, cell.lower().replace(" ", "")
    if between := re.fullmatch(r"'?(\d+) ?- ?(\d+)", cell):
        if between[1] == "1":
            return 1, f"d{between[2]}"
        raise UnreadableError(
            f"{header} is {quoted(cell)}, which may be one die or the sum of several. "
            "Write its dice, like d6+1 or 2d4."
        )
    plain = unicodedata.normalize("NFKC", cell).removesuffix(".0")
    return 1 if cell == "-" else whole(plain, 1, MOST_A_SIDE, header), ""
