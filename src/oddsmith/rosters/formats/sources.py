"""Read creatures from a file, a folder or pasted text, choosing the reader by what it holds."""

import os
import re
from pathlib import Path, PurePath
from typing import Any

from oddsmith import files
from oddsmith.engine.rules import Rules
from oddsmith.errors import LimitError, OtherGameError, UnreadableError
from oddsmith.rosters.formats import own_toml
from oddsmith.rosters.roster import Caution, Gravity, Roster
from oddsmith.rosters.text.names import NOBODY, Known
from oddsmith.rosters.text.reader import MOST_LINES, PASTED, read_text
from oddsmith.words import quoted, tidy

MOST_FILES = 5000
LARGEST_PDF = 256 * 2**20

_SUFFIXES = tuple(f".{it}" for it in "md markdown txt text csv tsv xlsx json toml pdf".split())  # noqa: SIM905
_PRINTED, _HEAD = re.compile(r"Oddsmith\s+stat\s+blocks\s+for\s"), 4000
_NOT_READ = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as xlsx or CSV",
    b"{\\rtf": "rich text. Save it as plain text",
}


def read_file(name: str, rules: Rules, known: Known) -> Roster:
    if files.is_folder(name):
        return _with_creatures(_read_folder(files.expanded(name), rules), rules, known)
    return _with_creatures(_read_one(name, rules, known), rules, known)


def read_pasted(text: str, rules: Rules, known: Known) -> Roster:
    roster = _read_any(files.with_plain_lines(text), PASTED, rules, known)
    return _with_creatures(roster, rules, known)


def own_document(thing: str, open_files: bool = True) -> tuple[dict[str, Any], str] | None:
    """A file or pasted text, parsed, and its name for messages; None unless it is our TOML."""
    source, text = PASTED, files.with_plain_lines(thing)
    if open_files and files.is_plain_file(thing):
        try:
            source, text = thing, files.read_text(thing)
        except (UnreadableError, LimitError):
            return None
    document = own_toml.document_in(text)
    return (document, source) if document else None


def is_a_workbook(data: bytes, name: str) -> bool:
    """Whether it is an xlsx. An RTF or an old Office file is refused."""
    for start, advice in _NOT_READ.items():
        if data.startswith(start):
            raise UnreadableError(f"{name} is {advice}.")
    return data.startswith(b"PK\x03\x04")


def text_of(data: bytes, name: str) -> tuple[str, str]:
    """The text of a PDF or of a text file, and any encoding that was guessed for it."""
    if not files.is_a_pdf(data):
        return files.decode(data, name)
    from oddsmith.rosters.formats.pdf_layout import as_markdown

    return as_markdown(data, name), ""


def _read_one(name: str, rules: Rules, known: Known) -> Roster:
    data = files.read_bytes(name, LARGEST_PDF if _is_named_pdf(name) else files.LARGEST_FILE)
    if is_a_workbook(data, name):
        from oddsmith.rosters.formats.workbooks import read_workbook

        return read_workbook(data, name, rules)
    text, guessed = text_of(data, name)
    roster = _read_any(text, name, rules, known, tidy(PurePath(name).stem))
    if guessed:
        advice = "If a name looks wrong, save it as UTF-8"
        roster.cautions.append(Caution(Gravity.ASIDE, f"{name} was read as {guessed}. {advice}."))
    return roster


def _is_named_pdf(name: files.PathLike) -> bool:
    return PurePath(name).suffix.lower() == ".pdf"


def _read_any(text: str, source: str, rules: Rules, known: Known, title: str = "") -> Roster:
    if not _PRINTED.search(text, 0, _HEAD) or text.count("\n") > MOST_LINES:
        return read_text(text, source, rules, known, title)
    from oddsmith.rosters.formats.printed import read_printed

    if roster := read_printed(text, source, rules):
        return roster
    roster = read_text(text, source, rules, known, title)
    doubt = "has more in it than the stat blocks that were printed, so it is read like any text"
    advice = "Check its head counts; teams are not kept"
    roster.cautions.append(Caution(Gravity.DOUBT, f"{source} {doubt}. {advice}."))
    return roster


def _read_folder(folder: Path, rules: Rules) -> Roster:
    """Every file of a kind that we read, at any depth. Hidden files are passed over."""
    paths = []
    for seen, (parent, folders, names) in enumerate(os.walk(folder)):
        folders[:] = [name for name in folders if not name.startswith(".")]
        wanted = (name for name in names if not name.startswith((".", "~$")))
        paths += [Path(parent, name) for name in wanted if name.lower().endswith(_SUFFIXES)]
        if seen + len(paths) > MOST_FILES:
            raise LimitError(f"{folder} has over {MOST_FILES:,} files. Name a smaller folder.")
    paths = sorted(path for path in paths if path.is_file())
    if sum(path.stat().st_size for path in paths if not _is_named_pdf(path)) > files.LARGEST_FILE:
        raise LimitError(f"{folder} holds over {files.LARGEST_FILE >> 20} MB. Name a smaller one.")
    roster = Roster(str(folder))
    for path in paths:
        try:
            # In a folder, a name by itself is more likely an index than a creature.
            found = _read_one(str(path), rules, NOBODY)
        except (UnreadableError, LimitError) as error:
            found = Roster(str(path), problems=[error])
        # A folder's PDFs are often only its maps.
        is_beside_the_point = found.is_for_another_game or _is_named_pdf(path)
        if found.problems and is_beside_the_point and not found.members:
            roster.cautions.append(Caution(Gravity.DOUBT, f"Passed over: {found.problems[0]}"))
        else:
            roster.include(found)
    return roster


def _with_creatures(roster: Roster, rules: Rules, known: Known) -> Roster:
    if roster.members or roster.sides:
        return roster
    roster.whole()
    example = min(rules.game.starters, key=len, default="")
    advice = f" A stat line looks like this: {example}" if example else ""
    is_a_list = roster.unused and not any(re.search(r"\d", each.text) for each in roster.unused)
    if is_a_list and "Did you mean" in (near := known.suggestion(roster.unused[0].text)):
        advice = f" It starts with {quoted(roster.unused[0].text)}.{near}{advice}"
    raise OtherGameError(f"No creature was found in {roster.source}.{advice}")
