"""Turn a PDF into Markdown for the one reader of text: headings, bullets, and whole paragraphs."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, pairwise
from statistics import median_low

from oddsmith.errors import UnreadableError
from oddsmith.rosters.formats.pdf_pages import PrintedLine, pages_of
from oddsmith.rosters.text.lines import PAGE_MARK
from oddsmith.rosters.text.wrapping import Joiner

# Running heads and page numbers are within this share of the page from its top or its foot.
_MARGIN = 0.12
_LONGEST_HEADING = 14
# Fewer words than this on each page, on average, are a scan's watermark or a map's labels.
_FEWEST_WORDS = 4
_BULLET = re.compile(r"[-–—*>»›•◦‣∙·⁃\u2190-\u2bff\ue000-\uf8ff]|o(?= [A-Z])")
_NUMBER = re.compile(r"\d{1,3}[.)]")
_ROLL = re.compile(r"\d{1,3}(?:[-–]\d{1,3})?")
_SCORE = re.compile(r"\d ?(?:hp|str)\b|\b(?:hp|str|vitality|ac):? ?\d", re.I)
_FOLIO = re.compile(r"\W*(?:page )?(?:\d+|[ivx]+)(?: ?(?:/|of) ?\d+)?\W*", re.I)
_LABEL = re.compile(r"[^.:]{1,30}:")
_MARKDOWN = re.compile(r"[\\*_`<~]|\[(?=.*\]\()|^#")


@dataclass
class _Paragraph:
    lines: list[PrintedLine]
    is_a_bullet: bool
    is_set_apart: bool


@lru_cache(maxsize=1)
def as_markdown(data: bytes, name: str) -> str:
    """The text of a PDF, with a mark where each page begins."""
    pages = list(map(_with_their_markers, pages_of(data, name)))
    body = _body_size([line for page in pages for line in page])
    lines = [line for page in _without_margins(pages, body) for line in _in_order(page)]
    if sum(len(line.words) for line in lines) < _FEWEST_WORDS * max(1, len(pages) // 2):
        raise UnreadableError(
            f"{name} has only pictures of its text, as a scan does. "
            "Run it through a text recogniser (OCR), or type its stat lines."
        )
    return "\n".join(_Layout(lines, body).markdown()) + "\n"


def _with_their_markers(page: list[PrintedLine]) -> list[PrintedLine]:
    """Some tools print a page's bullets and list numbers last. Each goes back to its line."""

    def is_only_markers(line: PrintedLine) -> bool:
        return all(_BULLET.fullmatch(it.text) or _NUMBER.fullmatch(it.text) for it in line.words)

    def marked(line: PrintedLine) -> PrintedLine:
        beside = (it for it in markers if abs(it.baseline - line.baseline) < line.size / 3)
        its = [it for it in beside if -1 < line.left - it.right < 2.5 * line.size]
        return replace(line, words=[*its[:1], *line.words])

    markers = [word for line in filter(is_only_markers, page) for word in line.words]
    return [marked(line) for line in page if not is_only_markers(line)]


def _body_size(lines: Sequence[PrintedLine]) -> float:
    sizes = Counter(word.face.size for line in lines for word in line.words)
    return max(sizes, key=sizes.__getitem__, default=1)


def _without_margins(
    pages: Sequence[list[PrintedLine]], body: float
) -> Iterator[list[PrintedLine]]:
    """Each page without its number, its running heads and any watermark."""

    def likeness(line: PrintedLine) -> tuple[str, int]:
        return re.sub(r"\d+", "", line.text).strip(), round(line.height * 100)

    def is_outside(line: PrintedLine, page: list[PrintedLine]) -> bool:
        """Whether it is near the top or the foot, with a space between it and the text."""
        inward = 1 if line.height < 0.5 else -1
        gaps = ((other.baseline - line.baseline) * inward for other in page)
        is_near = min(line.height, 1 - line.height) < _MARGIN and not _SCORE.search(line.text)
        return is_near and not any(body / 2 < gap < 1.7 * body for gap in gaps)

    outside = [[line for line in page if is_outside(line, page)] for page in pages]
    repeats = Counter(like for page in outside for like in set(map(likeness, page)))

    def is_furniture(line: PrintedLine) -> bool:
        least = min(3, max(2, len(pages))) if line.size <= body * 1.1 else max(3, len(pages) // 4)
        is_small_print = line.size < 0.9 * body and min(line.height, 1 - line.height) < _MARGIN / 2
        is_a_folio = line.size < 2 * body and _FOLIO.fullmatch(line.text) and line.height > 0.5
        return repeats[likeness(line)] >= least or is_small_print or bool(is_a_folio)

    for page, near_an_edge in zip(pages, outside, strict=True):
        dropped = set(map(id, filter(is_furniture, near_an_edge)))
        yield [line for line in page if id(line) not in dropped]


def _is_just_above(line: PrintedLine, below: PrintedLine) -> bool:
    overlaps = line.left < below.right + 4 * below.size and below.left < line.right + 4 * below.size
    gap = below.baseline - line.baseline
    return line.page == below.page and overlaps and 0 < gap < 4 * max(line.size, below.size)


def _in_order(page: Sequence[PrintedLine]) -> list[PrintedLine]:
    """The file's order; but a frame that was added late goes ahead of the one right under it."""
    frames: list[list[PrintedLine]] = []
    for line in page:
        if frames and _is_just_above(frames[-1][-1], line):
            frames[-1].append(line)
        else:
            frames.append([line])
    ordered: list[list[PrintedLine]] = []
    for frame in frames:
        under = (at for at, other in enumerate(ordered) if _is_just_above(frame[-1], other[0]))
        ordered.insert(next(under, len(ordered)), frame)
    return [line for frame in ordered for line in frame]


class _Layout:
    def __init__(self, lines: Sequence[PrintedLine], body: float) -> None:
        self._lines, self._body = lines, body
        self._joiner = Joiner(" ".join(line.text for line in lines))
        fonts = Counter(word.face.font for line in lines for word in line.words)
        self._body_font = max(fonts, key=fonts.__getitem__)
        steps = [
            (below.baseline - line.baseline) / line.size
            for line, below in pairwise(lines)
            if _is_just_above(line, below) and below.text[0].islower()
        ]
        self._cells = {id(line.words[-1]): _cells(lines, at) for at, line in enumerate(lines)}
        self._leading = median_low(steps) if steps else 1.25

    def markdown(self) -> Iterator[str]:
        paragraphs = list(self._paragraphs())
        sizes = {self._rank(each) for each in paragraphs if self._is_a_heading(each)}
        levels = {rank: min(6, at) for at, rank in enumerate(sorted(sizes, reverse=True), 1)}
        page, indents = 0, [0.0]
        for paragraph in paragraphs:
            first = paragraph.lines[0]
            mark = f" {PAGE_MARK.format(first.page)}" if first.page != page else ""
            page = first.page
            if self._is_a_heading(paragraph):
                title = _unspaced(self._text(paragraph, with_bold=False))
                yield f"\n{'#' * levels[self._rank(paragraph)]} {title}{mark}"
            elif paragraph.is_a_bullet:
                indents = _nested(indents, first)
                yield f"{'  ' * (len(indents) - 1)}- {self._text(paragraph)}{mark}"
                continue
            else:
                gap = "\n" if paragraph.is_set_apart else ""
                yield f"{gap}{self._text(paragraph)}{mark}"
            indents = []

    def _paragraphs(self) -> Iterator[_Paragraph]:
        paragraph = None
        for at, line in enumerate(self._lines):
            bare = _without_its_bullet(line)
            above = paragraph.lines[-1].text if paragraph else ""
            is_in_brackets = above.count("(") > above.count(")") and ")" in line.text
            bare = line if is_in_brackets and line.text[0] in "-–—" else bare
            is_a_bullet = line.has_a_drawn_bullet or bare is not line
            if paragraph and not is_a_bullet and self._goes_on(paragraph, at):
                paragraph.lines.append(line)
                continue
            yield from [paragraph] if paragraph else []
            is_set_apart = bool(paragraph and (paragraph.is_a_bullet or self._has_a_gap_above(at)))
            paragraph = _Paragraph([bare], is_a_bullet, is_set_apart)
        yield from [paragraph] if paragraph else []

    def _has_a_gap_above(self, at: int) -> bool:
        last, line = self._lines[at - 1 : at + 1]
        step = (line.baseline - last.baseline) / line.size
        return last.page == line.page and step > 1.2 * self._leading

    def _goes_on(self, paragraph: _Paragraph, at: int) -> bool:
        last, line = self._lines[at - 1 : at + 1]
        is_lower = line.text[0].islower()
        if abs(last.size - line.size) > 0.06 * line.size or self._is_a_row(last, line):
            return False
        is_in_one_column = _is_just_above(last, line)
        if self._has_a_gap_above(at) and is_in_one_column:
            return False
        if _NUMBER.fullmatch(line.words[0].text) and line.words[1:]:
            is_in_a_list = _NUMBER.fullmatch(paragraph.lines[0].words[0].text)
            if is_in_a_list or not last.text[-1].islower():
                return False
        if self._is_a_heading(paragraph) and not (is_lower and last.size <= 1.1 * self._body):
            is_alike = line.words[-1].face == last.words[-1].face and not _SCORE.search(line.text)
            return (
                is_alike and is_in_one_column and (last.size > self._body or self._is_full(at - 1))
            )
        if not self._is_full(at - 1):
            return False
        has_ended = last.text.rstrip('”"’')[-1:] in ".!?)" and not is_lower
        if has_ended and not (paragraph.is_a_bullet and is_in_one_column):
            is_new = line.words[0].face != last.words[-1].face or _LABEL.match(line.text)
            return not (is_new or _SCORE.search(last.text) or self._is_a_title(at))
        if paragraph.is_a_bullet and is_in_one_column:
            return is_lower or line.left > paragraph.lines[0].left - line.size / 2
        return is_lower or not (self._is_a_title(at) or self._is_a_title(at - 1))

    def _is_a_row(self, *lines: PrintedLine) -> bool:
        """Whether any of these is a row of a table."""
        return any(self._cells[id(line.words[-1])][1:] for line in lines)

    def _is_full(self, at: int) -> bool:
        """Whether the next word would not have fitted on this line, going by those around it."""
        line, word = self._lines[at], self._lines[at + 1].words[0]
        column = [
            other.right
            for other in self._lines[max(0, at - 9) : at + 10]
            if other.page == line.page
            and other.size <= 1.06 * line.size
            and other.left < line.right
            and line.left < other.right < line.left + 1.5 * (line.right - line.left) + 8 * line.size
        ]
        return line.right + line.size / 2 + word.right - word.left > max(column, default=0)

    def _is_a_title(self, at: int) -> bool:
        """Whether this is a few words with scores straight below, or else in a heading's type."""
        line, below = self._lines[at], self._lines[at + 1 : at + 2]
        names_scores = bool(below and _SCORE.search(below[0].text[:12]))
        is_a_name = len(line.words) <= 5 and line.text[-1] not in ".,-" and line.text[0].isupper()
        is_styled = self._is_a_heading(_Paragraph([line], is_a_bullet=False, is_set_apart=False))
        return not _SCORE.search(line.text) and ((names_scores and is_a_name) or is_styled)

    def _is_a_heading(self, paragraph: _Paragraph) -> bool:
        words = [word for line in paragraph.lines for word in line.words]
        text, size = " ".join(word.text for word in words), paragraph.lines[0].size
        if paragraph.is_a_bullet or len(words) > _LONGEST_HEADING or _SCORE.search(text):
            return False
        if size > 1.1 * self._body:
            return len(text) > 1 or text.isdecimal()
        is_styled = all(word.face.is_bold and word.face.font != self._body_font for word in words)
        return is_styled and text[-1] not in ".,;" and not self._is_a_row(paragraph.lines[0])

    def _rank(self, heading: _Paragraph) -> float:
        return round(heading.lines[0].size * 2)

    def _text(self, paragraph: _Paragraph, with_bold: bool = True) -> str:
        if (cells := self._cells[id(paragraph.lines[0].words[-1])])[1:]:
            return ("\t" if with_bold else " ").join(map(_plain, cells))
        runs = []
        words = (word for line in paragraph.lines for word in line.words)
        ends = {id(line.words[-1]) for line in paragraph.lines}
        for is_bold, together in groupby(words, lambda word: with_bold and word.face.is_bold):
            pieces = "".join(it.text + ("\n" if id(it) in ends else " ") for it in together)
            text = _plain(self._joiner.joined(pieces.strip().split("\n")))
            runs.append(re.sub(r"^(.*?)([:.,]?)$", r"**\1**\2", text) if is_bold else text)
        return " ".join(runs)


def _without_its_bullet(line: PrintedLine) -> PrintedLine:
    """The very same line, unless it starts with a printed bullet."""
    first, *others = line.words
    if not (found := _BULLET.match(line.text)):
        return line
    if first.text == found[0]:
        return replace(line, words=others) if others else line
    is_a_sign = found[0].isascii() or found[0] in "–—"
    rest = first._replace(text=first.text[1:])
    return line if is_a_sign else replace(line, words=[rest, *others])


def _nested(indents: list[float], bullet: PrintedLine) -> list[float]:
    """How far in each open list is, the innermost last. A new column begins again."""
    outer = [each for each in indents if 0.8 * bullet.size < bullet.left - each < 8 * bullet.size]
    return [*outer, bullet.left]


def _cells(lines: Sequence[PrintedLine], at: int) -> list[str]:
    """A line's text, cut at any gaps that run down between a table's columns."""
    words = _without_its_bullet(lines[at]).words
    gaps = _wide_gaps(lines[at])
    if gaps and not (_ROLL.fullmatch(words[0].text) and gaps[0][0] == words[0].right):
        # A justified line may have wide gaps too, but the next goes on from it and has others.
        near = [gap for line in lines[max(0, at - 2) : at + 3] for gap in _wide_gaps(line)]
        are_in_line = all(sum(a < end and start < b for a, b in near) > 1 for start, end in gaps)
        goes_on = any(line.text[0].islower() for line in lines[at + 1 : at + 2])
        gaps = gaps if are_in_line and not goes_on else []
    ends = {end for _, end in gaps}
    cuts = [place for place, word in enumerate(words) if word.left in ends]
    spans = pairwise([0, *cuts, len(words)])
    return [" ".join(word.text for word in words[start:end]) for start, end in spans]


def _wide_gaps(line: PrintedLine) -> list[tuple[float, float]]:
    """Where each gap that is too wide for a space starts and ends."""
    words = _without_its_bullet(line).words
    after_its_number = words[1:] if _NUMBER.fullmatch(words[0].text) else words
    gaps = [(word.right, after.left) for word, after in pairwise(after_its_number)]
    widths = [(end - start) / line.size for start, end in gaps]
    usual = min(widths) if widths[1:] and min(widths) < 2 else 0
    return [gap for gap, width in zip(gaps, widths, strict=True) if width > max(1, 2 * usual)]


def _plain(text: str) -> str:
    """Text with no ligatures or private signs, and which Markdown will show as it is."""
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    text = re.sub("[\ufb00-\ufb06]", lambda it: unicodedata.normalize("NFKC", it[0]), text)
    text = re.sub("[\0-\x1f\xad\ue000-\uf8ff]", "", re.sub("[\u2010\u2011]", "-", text))
    return _MARKDOWN.sub(r"\\\g<0>", text)


def _unspaced(title: str) -> str:
    """A heading whose letters were set far apart is one word."""
    return title.replace(" ", "") if re.fullmatch(r"(?:\S ){3,}\S", title) else title
