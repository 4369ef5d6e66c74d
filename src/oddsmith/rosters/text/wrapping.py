"""Rejoin lines that were wrapped to a column's width, as in text that is copied from a PDF."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from itertools import pairwise
from statistics import quantiles

from oddsmith.rosters.formats.columns import Columns
from oddsmith.rosters.text import headings
from oddsmith.rosters.text.lines import LONGEST_READ, Kind, Line

SOFT_HYPHEN = "\xad"
_HYPHENS = ("-", "\u2010", SOFT_HYPHEN)
_DANGLING = re.compile(
    r"(?:\S+ ){2}(?:an?|the|of|to|by|with|from|and|or|than|their|its|is|are|be|must|if|for|into)$"
)
_HALF_A_SCORE = re.compile(r"[,;:] (\w{1,9}):?$")
_LABEL = re.compile(r"[A-Z][^.:,]{0,30}:")
_AN_ABILITY = re.compile(r"immun|resist|vulnerab|weak|can(?:not)? |fearless|regenerat", re.I)
_ENDED = re.compile(r"[.!?:)\]][”\"’']?$")
# A text with this many lines that plainly go on is taken to be wrapped throughout.
_ENOUGH_SIGNS = 3
# Letters differ in width, so a full line may be this much shorter than the longest.
_FULL = 0.8


class Joiner:
    """Joins the pieces of a paragraph. The `whole` text shows which hyphens belong to a word."""

    def __init__(self, whole: str) -> None:
        self._whole = whole

    def joined(self, pieces: Sequence[str]) -> str:
        return reduce(self._both, pieces)

    def _both(self, above: str, below: str) -> str:
        if not (above.endswith(_HYPHENS) and above[-2:-1].strip()):
            return above + below if re.search(r"\w/$", above[-2:]) else f"{above} {below}"
        start, end = re.split(r"\W", above[-30:-1])[-1].lower(), re.split(r"\W", below)[0]
        are_two_words = start in self._words and start[2:] and (end in self._words or end[4:])
        is_one_word = start + end in self._words or not (are_two_words or start == "non")
        return (
            above[:-1] + ("" if start.isalpha() and end.islower() and is_one_word else "-") + below
        )

    @cached_property
    def _words(self) -> set[str]:
        """Those that stand whole somewhere, and not only on one side of a break."""
        hyphen = f"[{''.join(_HYPHENS)}]\\s"
        return set(re.findall(rf"(?<!{hyphen})\b\w++(?!{hyphen})", self._whole.lower()))


class Wrapping:
    """Finds the `tails` of a text: the lines that go on with the one above."""

    def __init__(self, lines: Sequence[Line], columns: Columns) -> None:
        self._lines, self._columns = lines, columns
        pairs = [pair for pair in pairwise(lines) if _may_be_one(*pair)]
        sure = [pair for pair in pairs if self._plainly_goes_on(*pair)]
        lengths = [len(line.text) for line in lines if line.text]
        self._width = quantiles(lengths, n=10)[-1] if sure[_ENOUGH_SIGNS - 1 :] else 0
        if sum(self._is_full(*pair) for pair in sure) < _ENOUGH_SIGNS:
            self._width = 0
        likely = [pair for pair in pairs if self._width and self._likely_goes_on(*pair)]
        self.tails = {below.number for _, below in (*sure, *likely)}

    def rejoined(self, claimed: Container[int]) -> list[Line]:
        """The lines with each tail joined on, except among those that a format has `claimed`.

        Wrapped text has lost its headings too, so its titles are made headings again.
        """
        joiner, whole = Joiner("\n".join(line.text for line in self._lines)), list[Line]()
        for line in self._lines:
            is_free = line.number not in claimed and line.number - 1 not in claimed
            if line.number in self.tails and is_free and len(whole[-1].text) < LONGEST_READ:
                head = whole[-1]
                head.text = joiner.joined([head.text, line.raw if line.is_item else line.text])
                head.raw, head.bold = f"{head.raw} {line.raw}", head.bold + line.bold
            else:
                whole.append(replace(line, number=len(whole) + 1))
        if self._width and not any(line.kind == Kind.HEADING for line in whole):
            heads = [
                self._heads(*it) for it in zip([whole[-1], *whole], whole, whole[1:], strict=False)
            ]
            for line, is_a_heading in zip(whole, heads, strict=False):
                if is_a_heading and line.origin not in claimed:
                    line.text = line.raw.strip() if line.kind == Kind.NUMBERED else line.text
                    line.kind, line.depth = Kind.HEADING, headings.likely_depth(line.text)
        return whole

    def _plainly_goes_on(self, above: Line, below: Line) -> bool:
        text, more = above.text, below.text
        if text.count("(") > text.count(")") and more.count(")") > more.count("("):
            return True
        if (half := _HALF_A_SCORE.search(text)) and self._columns.scores_in(text + more):
            mended = f"{half[1]} {more.split()[0]}"
            if half[1].isdecimal() != more[0].isdecimal() and self._columns.scores_in(mended):
                return True
        if self._starts_anew(below):
            return False
        is_broken = text[-1] in _HYPHENS and text[-2:-1].isalpha() and more[0].islower()
        is_mid_sentence = more[0].islower() and not _ENDED.search(text) and text[0].isupper()
        is_a_sentence = above.is_item or more.endswith(".") or len(text) > 40
        if is_mid_sentence and is_a_sentence and " " in text and not self._has_scores(above):
            return True
        return is_broken or _DANGLING.search(text[-80:]) is not None

    def _likely_goes_on(self, above: Line, below: Line) -> bool:
        if not self._is_full(above, below) or self._starts_anew(below):
            return False
        if self._has_scores(above):
            is_cut_short = not _ENDED.search(above.text) and "(" in below.text
            return below.text[0].islower() or above.text.endswith(",") or is_cut_short
        if below.text[0].islower() or self._has_scores(below):
            return below.text[0].islower()
        if _LABEL.match(below.text) or any(map(headings.is_like_a_title, (above.text, below.text))):
            return False
        # With its bullet lost, the next item of a list shows only by its capital.
        first = below.text.split()[0].strip(".,;")
        has_a_capital_anyway = not first.istitle() or first in self._proper_names
        return has_a_capital_anyway or above.text[-1] in ".,;:"

    @cached_property
    def _proper_names(self) -> set[str]:
        found = (re.findall(r"(?<=[a-z] )[A-Z][a-z]+", line.text) for line in self._lines)
        return {word for words in found for word in words}

    def _is_full(self, above: Line, below: Line) -> bool:
        return len(above.text) + 1 + len(below.text.split()[0]) >= _FULL * self._width

    def _has_scores(self, line: Line) -> bool:
        return len(self._columns.scores_in(line.text)) > 1

    def _starts_anew(self, line: Line) -> bool:
        """Whether it begins a stat line, or is the name above one."""
        below = self._lines[line.number : line.number + 1]
        is_named = bool(below) and self._has_scores(below[0]) and below[0].text[0].isdecimal()
        is_a_name = is_named and not _ENDED.search(line.text.rstrip(")")) and line.text[0].isupper()
        return is_a_name or (self._has_scores(line) and bool(re.search(r"\bhp\b", line.text, re.I)))

    def _heads(self, above: Line, line: Line, below: Line) -> bool:
        if self._columns.scores_in(line.text) or _AN_ABILITY.match(line.text):
            return False
        if line.kind == Kind.NUMBERED:
            return headings.is_like_a_room(line.text) and Kind.NUMBERED not in (
                above.kind,
                below.kind,
            )
        is_a_row = line.text[:1].isdecimal() and (above.text + below.text)[:1].isdecimal()
        return line.kind == Kind.TEXT and headings.is_like_a_title(line.text) and not is_a_row


def _may_be_one(above: Line, below: Line) -> bool:
    is_text = below.kind == Kind.TEXT and (above.kind == Kind.TEXT or above.is_item)
    # To Markdown, the second line of "claws (d8" and "+ d8)" is a bullet.
    is_text |= below.raw.startswith("+ ") and above.text.count("(") > above.text.count(")")
    has_cells = "\t" in above.text + below.text
    return is_text and bool(above.text and below.text) and not (has_cells or below.count)
