"""Take a printed stat line apart into its name, its scores and the rest, for any game."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from oddsmith.errors import LimitError, UnreadableError
from oddsmith.words import plain_dashes, quoted, tidy

LONGEST_LINE = 2000
# How a kept creature's notes hold the game master's notes on it, and the number of its scars.
NOTED, MARKS_NOTE = "Noted: ", re.compile(r"Lasting \w+: (\d{1,6})")

_PLAIN_SIGNS = str.maketrans("[]（）×，：；＋", "()()x,:;+")
_HIDDEN = "\x00"
_NUMBER = r"(?<![\d+/-])(?<!\d\.)(?<!\bd)(?<!\dd)[+-]?\d{1,9}(?!\d|\.\d|d\d|[-/+]\d|%|\s*x\b)"
_SEPARATOR = re.compile(
    r"[,;|•·∙]|\s[-/]+\s|\.(?:\s|$)|(?<=[a-z)])/(?=\s*\d)|(?<=\d)/(?=[a-z])", re.I
)
# Marks that Markdown leaves where it is written wrongly, as in "**Wolf **".
_STRAY_MARKS = re.compile(r"[*`\\]|(?<![^\W_])_++|_++(?![^\W_])")
_NOT_A_SCORE = re.compile(
    r"\b(?:saves?|damage|drains?|loss|loses?|checks?|ignores?|regenerates|each turn)\b", re.I
)
_UNFINISHED = re.compile(
    r"(?:(?:^| )(?:ha(?:s|ve|d|ving)|is|are|was|be|with|to|of|by|at|for|from|and|or|than|only|as"
    r"|about|extra|additional|another|(?:restor|reduc|increas|rais|los|tak|giv|requir|receiv)"
    r"(?:es?|ing)|(?:heal|gain|regain|recover|deal|cost|get|add|grant|drain|suffer|need)(?:s|ing)?"
    r"|regenerates?))++ $",
    re.I,
)


@dataclass
class StatLine:
    """`scores` and `faults` are keyed by score; a fault is the text that should have been one."""

    name: str = ""
    scores: dict[str, int] = field(default_factory=dict)
    # The full value of a score that is written like 3/6.
    full: dict[str, int] = field(default_factory=dict)
    pieces: list[str] = field(default_factory=list)
    faults: dict[str, str] = field(default_factory=dict)
    repeated: list[str] = field(default_factory=list)
    # Whether a verb or the like leads up to the first score, as in "The door has 10 HP".
    in_a_sentence: bool = False
    mended: bool = False

    @property
    def warnings(self) -> list[str]:
        return ["has brackets that do not match, so check its attacks"] if self.mended else []

    def check(self) -> None:
        for score in self.repeated:
            raise UnreadableError(f"{score} is given twice. Give one creature to a line.")
        for score, text in self.faults.items():
            if score not in self.scores:
                raise UnreadableError(
                    f"{score} must be a whole number, but the line has {quoted(text)}. "
                    f"Write it like '10 {score}'."
                )
        for piece in self.pieces:
            if re.fullmatch(r"[-+\d\s]+", piece):
                raise UnreadableError(f"The number {piece} has no label. Say which score it is.")


class Scores:
    """`labels` gives each score's name, and a pattern for the ways of writing it."""

    def __init__(self, labels: Mapping[str, str]) -> None:
        self._labels = {score: re.compile(ways, re.I) for score, ways in labels.items()}
        label = rf"(?<![^\W\d_])(?:{'|'.join(labels.values())})(?![^\W\d_]|['’]|-[^\W\d_])"
        pair = rf"(?:({_NUMBER}) ?({label})|({label})\.? ?[:=]? ?({_NUMBER}))"
        self._label = re.compile(label, re.I)
        self._pair = re.compile(pair, re.I)
        self._next_pair = re.compile(rf"\s*(?:(?:and|&)\s+)?{pair}", re.I)
        self._slipped_comma = re.compile(rf"(?<=, )(\d+), (?={label}(?:,|$))", re.I)
        self._out_of = re.compile(
            rf"(?<![\d/])(\d{{1,5}})(?:/| (?:out )?of )(\d{{1,5}})(?![\d/]) ?({label})"
            rf"|({label}):? ?(\d{{1,5}})(?: ?/ ?| (?:out )?of )(\d{{1,5}})(?![\d/])(?! ?{label})",
            re.I,
        )
        self._current = re.compile(rf"\bcurrent (?={label})", re.I)
        self._full = re.compile(rf"\bmax(?:imum)? ({label}):? ?(\d{{1,5}})\b,? ?", re.I)
        self._token = re.compile(rf"[ :=]*({_NUMBER}|{label})", re.I)
        self._known: dict[str, str] = {}
        # A line of a document is asked about more than once. Callers must not change the result.
        self.take_apart = lru_cache(maxsize=16)(self._take_apart)

    def mentioned_in(self, text: str) -> bool:
        return self._label.search(text.replace("_", " ")) is not None

    def _take_apart(self, text: str) -> StatLine:
        if len(text) > LONGEST_LINE:
            raise LimitError(f"A stat line may have {LONGEST_LINE:,} characters at most.")
        line = StatLine()
        text = tidy(_STRAY_MARKS.sub("", text).replace("\t", " | ").replace("—", " - "))
        text = plain_dashes(text).translate(_PLAIN_SIGNS).lstrip("-+#>| ")
        text = self._slipped_comma.sub(r"\1 ", text)
        text = self._out_of.sub(
            lambda it: f"{it[1] or it[5]} {it[3] or it[4]} (of {it[2] or it[6]})", text
        )
        text = self._without_full_scores(self._current.sub("", text), line)
        text, line.mended = _with_matched_brackets(text)
        before, text = self._from_first_score(text)
        if re.search(r"\d,$", before) and text[:1].isdigit():
            before, _, number = before.rstrip(",").rpartition(" ")
            line.pieces.append(number)
        if attack_first := re.fullmatch(r"([^:]++): ?([^:]*\(\d*d\d[^:]*, ?)", before):
            before, text = f"{attack_first[1]}:", attack_first[2] + text
        line.name = before.strip(" :,-|(;")
        if sentence := _UNFINISHED.search(before):
            line.name, line.in_a_sentence = before[: sentence.start()].strip(" :,-"), True
        elif not before.rstrip().endswith((":", "|")):
            for piece in _SEPARATOR.split(before):
                self._note_fault(line, piece, named=True)
        for piece in split(text):
            self._read_piece(line, piece)
        return line

    def _without_full_scores(self, text: str, line: StatLine) -> str:
        """`Max HP 6` is the full score beside a current HP. With none, it is the score."""
        rest = self._full.sub("", text)
        given = {self._score(pair[2] or pair[3]) for pair in self._pair.finditer(rest)}

        def placed(full: re.Match[str]) -> str:
            if (score := self._score(full[1])) in given:
                line.full[score] = int(full[2])
                return ""
            # At the start, Max may be somebody's name.
            return f"{full[1]} {full[2]}, " if full.start() or ":" in full[0] else full[0]

        return self._full.sub(placed, text)

    def _run(self, text: str, at: int) -> int:
        """How many numbers and labels follow one another from here."""
        count = 0
        while token := self._token.match(text, at):
            count, at = count + 1, token.end()
        return count

    def _from_first_score(self, text: str) -> tuple[str, str]:
        first = self._pair.search(text)
        if not first:
            return "", text
        start = first.start()
        # In "Living Armor 6 HP" and "Guard 2 HP 4", the odd one out is part of the name.
        if self._run(text, start) % 2 and not text[:start].rstrip().endswith(":"):
            second = self._pair.match(text, first.start(2 if first[1] else 4))
            start = second.start() if second else start
        before, after = text[:start], text[start:]
        if before.count("(") > before.count(")"):
            before, _, inside = before.rpartition("(")
            after = inside + after
            close = hide(f"({after}", strict=False).find(")") - 1
            if close >= 0:
                after = f"{after[:close]}, {after[close + 1 :]}"
            before += ":"
        return before, after

    def _read_piece(self, line: StatLine, piece: str) -> None:
        if piece.startswith("(") and self._pair.fullmatch(piece[1:-1]):
            piece = piece[1:-1]
        while pair := self._next_pair.match(piece):
            rest = piece[pair.end() :]
            if _NOT_A_SCORE.match(rest.lstrip()) and not self._next_pair.match(rest):
                break
            score = self._score(pair[2] or pair[3])
            if score in line.scores:
                line.repeated.append(score)
            line.scores[score] = int(pair[1] or pair[4])
            piece = rest.lstrip(" :")
            if piece.startswith("("):
                end = hide(piece).index(")") + 1
                if full := re.fullmatch(r"\((?:of|max\.?) (\d{1,5})\)", piece[:end], re.I):
                    line.full[score] = int(full[1])
                else:
                    line.pieces.append(f"{score}: {piece[1 : end - 1]}")
                piece = piece[end:]
        if piece := piece.strip():
            hidden = hide(piece)
            after_bracket = hidden.find(")") + 1
            if after_bracket and self._next_pair.match(piece, after_bracket):
                self._read_piece(line, piece[:after_bracket])
                self._read_piece(line, piece[after_bracket:])
            else:
                self._note_fault(line, piece, named=False)
                line.pieces.append(piece)

    def _note_fault(self, line: StatLine, piece: str, named: bool) -> None:
        """A label near the start of a piece, as in "X STR", is a score without its number."""
        hidden = hide(piece, strict=False)
        label = self._label.search(hidden)
        if not label or len(hidden[: label.start()].split()) > 2 or _NOT_A_SCORE.search(hidden):
            return
        if label[0] == piece.strip() and not named:
            return  # a score left blank is one that is not given
        abbreviated = len(label[0]) <= 3
        alone = len(hidden.split()) <= 2 and not re.search(r"\bd\d|\dd\d|[-+]\d|unusable", piece)
        if abbreviated or (alone and not named):
            line.faults.setdefault(self._score(label[0]), piece.strip())

    def _score(self, label: str) -> str:
        if label not in self._known:
            self._known[label] = next(
                score for score, ways in self._labels.items() if ways.fullmatch(label)
            )
        return self._known[label]


def _with_matched_brackets(text: str) -> tuple[str, bool]:
    """Books have `bite (d6`, `staff ( (d6)` and a `)` too many, and each means one thing."""
    if text.count("(") == text.count(")"):
        return text, False
    mended = re.sub(r"\( ?\(", "(", text) if text.count("(") > text.count(")") else text
    mended = re.sub(r"(\(\d*d\d[^(),]*+)$", r"\1)", mended)
    if mended.count(")") == mended.count("(") + 1 and mended.rstrip(".").endswith(")"):
        mended = mended.rstrip(".")[:-1]
    return mended, True


def hide(text: str, strict: bool = True) -> str:
    """Text of the same length, blank inside brackets and quotation marks."""
    if '"' in text:
        text = re.sub(r'"[^"]*"', lambda found: _HIDDEN * len(found[0]), text)
    if "(" not in text and ")" not in text:
        return text
    shown, depth = [], 0
    for part in re.split(r"([()])", text):
        depth -= part == ")"
        if depth < 0:
            break
        shown.append(_HIDDEN * len(part) if depth else part)
        depth += part == "("
    if depth and strict:
        raise UnreadableError("The brackets do not match. Close each one that you open.")
    return "".join(shown).ljust(len(text), _HIDDEN)


def split(text: str, separator: re.Pattern[str] = _SEPARATOR, shown: str = "") -> Iterator[str]:
    """The pieces between separators that are outside brackets, or else that are left in `shown`."""
    start = 0
    for found in separator.finditer(shown or hide(text)):
        yield text[start : found.start()].strip()
        start = found.end()
    yield text[start:].strip()


def is_from_the_table(note: str) -> bool:
    """Whether a note was kept from a fight at the table, and so gives no abilities."""
    return note.startswith(NOTED) or MARKS_NOTE.fullmatch(note) is not None
