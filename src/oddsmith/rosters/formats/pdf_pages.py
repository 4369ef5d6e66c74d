"""A PDF's text as lines, each with its place on the page and its type, in the file's own order."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from oddsmith.errors import LimitError, UnreadableError
from oddsmith.rosters.text.wrapping import SOFT_HYPHEN

MOST_PAGES, MOST_LETTERS = 1000, 4_000_000
# A page with more drawings than this is a map, and is not searched for bullets.
_MOST_DRAWINGS = 3000
_END_MARK_WITHIN = 2048
_BOLD = re.compile(rb"bold|black|heavy|demi|-bd\b|bx\d", re.I)
# What pdfium gives for a hyphen that ends a line.
_BREAKS = dict.fromkeys((0x02, 0xFFFE, 0xAD), SOFT_HYPHEN)
_WORD = re.compile(rf"[^\s{SOFT_HYPHEN}]+{SOFT_HYPHEN}?")


class Face(NamedTuple):
    size: float
    is_bold: bool
    font: bytes


class Word(NamedTuple):
    """Places are in points, across and down the page as it is read."""

    text: str
    left: float
    right: float
    baseline: float
    face: Face


@dataclass(frozen=True)
class PrintedLine:
    """`height` is the share of the page that is above it."""

    page: int
    height: float
    words: list[Word]
    has_a_drawn_bullet: bool

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def baseline(self) -> float:
        return self.words[-1].baseline

    @cached_property
    def size(self) -> float:
        """That of most of it, whatever its bullet or its dropped capital may be."""
        return max(self.words, key=lambda word: len(word.text)).face.size


def pages_of(data: bytes, name: str) -> list[list[PrintedLine]]:
    """The lines of each page. A file that is locked, cut off or too long is refused."""
    # pdfium would read what it can of a cut-off file, and say nothing of the rest.
    if b"%%EOF" not in data.rstrip(b"\0")[-_END_MARK_WITHIN:]:
        raise UnreadableError(f"{name} is cut off before its end. Download or save it again.")
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            if len(document) > MOST_PAGES:
                raise LimitError(f"{name} has over {MOST_PAGES:,} pages. Save a part of it.")
            return list(_pages(document, name))
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError(
                f"{name} is locked. Open it with its password, and print it to a new PDF."
            ) from None
        raise UnreadableError(f"{name} is a damaged PDF. Download or save it again.") from None


def _pages(document: pdfium.PdfDocument, name: str) -> Iterator[list[PrintedLine]]:
    letters = 0
    for number, page in enumerate(document, 1):
        with closing(page), closing(page.get_textpage()) as text:
            letters += text.count_chars()
            if letters > MOST_LETTERS:
                raise LimitError(f"{name} has over {MOST_LETTERS:,} letters. Save a part of it.")
            yield _Page(page, text).lines(number) if text.count_chars() > 0 else []


class _Page:
    """Reads one page in the direction that most of its text runs. Text at other angles is art."""

    def __init__(self, page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> None:
        self._page, self._text = page, text.raw
        codes = (raw.FPDFText_GetUnicode(text.raw, at) for at in range(text.count_chars()))
        letters = "".join(chr(min(code, 0x10FFFF)) for code in codes).translate(_BREAKS)
        self._found = [(found, self._matrix(found.start())) for found in _WORD.finditer(letters)]
        angles = Counter(_angle(matrix) for _, matrix in self._found)
        self._angle = max(angles, key=angles.__getitem__, default=0)
        self._turn = complex(
            math.cos(math.radians(self._angle)), math.sin(math.radians(self._angle))
        )

    def lines(self, number: int) -> list[PrintedLine]:
        words = [self._word(*each) for each in self._found if _angle(each[1]) == self._angle]
        starts = [0, *(at for at in range(1, len(words)) if _begins_a_line(words, at)), len(words)]
        _, top, _, bottom = self._box(*self._page.get_bbox())
        dots = list(self._dots())
        return [
            PrintedLine(
                number,
                (words[start].baseline - top) / (bottom - top or 1),
                words[start:end],
                any(_is_its_bullet(dot, words[start]) for dot in dots),
            )
            for start, end in pairwise(starts)
            if start < end
        ]

    def _matrix(self, at: int) -> raw.FS_MATRIX:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._text, at, matrix)
        return matrix

    def _word(self, found: re.Match[str], matrix: raw.FS_MATRIX) -> Word:
        x, y, box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
        raw.FPDFText_GetCharOrigin(self._text, found.start(), x, y)
        raw.FPDFText_GetLooseCharBox(self._text, found.end() - 1, box)
        left, baseline = self._as_read(x.value, y.value)
        right = self._box(box.left, box.bottom, box.right, box.top)[2]
        return Word(found[0], left, right, baseline, self._face(found.start(), matrix))

    def _face(self, at: int, matrix: raw.FS_MATRIX) -> Face:
        size = raw.FPDFText_GetFontSize(self._text, at) * math.hypot(matrix.c, matrix.d)
        buffer = ctypes.create_string_buffer(200)
        raw.FPDFText_GetFontInfo(self._text, at, buffer, len(buffer), None)
        font = buffer.value.rpartition(b"+")[2]
        return Face(max(1, round(size, 1)), _BOLD.search(font) is not None, font)

    def _dots(self) -> Iterator[tuple[float, float, float, float]]:
        """The bounds of each drawing that is small and square enough to be a bullet."""
        if raw.FPDFPage_CountObjects(self._page.raw) > _MOST_DRAWINGS + len(self._found) * 9:
            return
        for drawing in self._page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1):
            left, top, right, bottom = box = self._box(*drawing.get_bounds())
            if 1 < right - left < 8 and abs((right - left) - (bottom - top)) < 1.5:
                yield box

    def _as_read(self, x: float, y: float) -> tuple[float, float]:
        turned = complex(x, y) / self._turn
        return turned.real, -turned.imag

    def _box(self, x0: float, y0: float, x1: float, y1: float) -> tuple[float, float, float, float]:
        across, down = zip(self._as_read(x0, y0), self._as_read(x1, y1), strict=True)
        return min(across), min(down), max(across), max(down)


def _angle(matrix: raw.FS_MATRIX) -> int:
    """To the nearest ten degrees, so that a stat block on a tilted scroll is still read."""
    return 10 * round(math.degrees(math.atan2(matrix.b, matrix.a)) / 10) % 360


def _begins_a_line(words: list[Word], at: int) -> bool:
    last, word = words[at - 1], words[at]
    size = min(last.face.size, word.face.size)
    return abs(word.baseline - last.baseline) > 0.7 * size or word.left < last.left - size


def _is_its_bullet(dot: tuple[float, float, float, float], word: Word) -> bool:
    _, top, right, bottom = dot
    size = word.face.size
    return (
        0 < word.left - right < 2.5 * size and 0 < word.baseline - (top + bottom) / 2 < 0.7 * size
    )
