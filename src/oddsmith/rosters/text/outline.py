"""Give the lines between blocks to the creatures that they name or describe."""

from collections.abc import Container, Sequence

from oddsmith.rosters.text import titles
from oddsmith.rosters.text.blocks import Entry, Part
from oddsmith.rosters.text.headings import run_in_room
from oddsmith.rosters.text.lines import Kind, Line
from oddsmith.words import fold

MOST_NOTES = 60


def give_titles(parts: Sequence[Part], names: Container[int]) -> set[int]:
    """Name each nameless entry, and return the numbers of the lines that this uses.

    `names` has the lines that name a creature which we know. They are never taken for notes.
    """
    used: set[int] = set()
    heading: Line | None = None
    above: list[Line] = []
    for part in parts:
        if isinstance(part, Line) and part.kind == Kind.HEADING:
            if not titles.is_subheading(part, heading):
                heading, above = part, []
        elif isinstance(part, Line):
            above.append(part)
        else:
            fresh = heading if heading and heading.number not in used else None
            if isinstance(part, Entry) and not part.name:
                part.title = titles.title_among(above, part.line, fresh, names) or heading
                if part.title and part.title.number not in used:
                    used |= _take_title(part, part.title, above, names)
                part.name = titles.title_text(part.title) if part.title else ""
            elif isinstance(part, Entry) and fresh and fold(fresh.text) == fold(part.name):
                part.title = fresh
                used |= _take_title(part, fresh, above, names)
            above = []
    return used


def _take_title(entry: Entry, title: Line, above: list[Line], names: Container[int]) -> set[int]:
    between = [line for line in above if line.number > title.number and line.number not in names]
    between = between[-MOST_NOTES:]
    for line in between:
        _note(entry.introduction, line)
    return {title.number, *(line.number for line in between)}


def give_notes(parts: Sequence[Part], names: Container[int], taken: Container[int]) -> set[int]:
    """Give each entry the lines below it, and return their numbers."""
    used: set[int] = set()
    owners: list[Entry] = []
    last = 0
    for part in parts:
        if isinstance(part, Entry) and part.line:
            owners = [*(each for each in owners if _depth(each) < _depth(part)), part]
            last = part.line.number
        elif not isinstance(part, Line) or part.number in names:
            owners = []
        elif part.number in taken:
            owners = [each for each in owners if part.is_item and _depth(each) < part.depth]
        else:
            owners = [each for each in owners if not _ends(each, part, last)]
            if (owner := _owner(owners, part)) and len(owner.notes) < MOST_NOTES:
                if fold(part.text) != fold(owner.name):
                    _note(owner.notes, part)
                used.add(part.number)
                last = part.number
    return used


def _note(notes: list[str], line: Line) -> None:
    if not titles.is_label(line.text):
        notes.append(line.text.replace("\t", ": ", 1))


def _depth(entry: Entry) -> int:
    """How deep in lists an entry is: 0 if a heading names it, even when its scores are a bullet."""
    first = entry.title or entry.line
    return first.depth if first and first.kind != Kind.HEADING else 0


def _ends(entry: Entry, line: Line, last: int) -> bool:
    """Whether this line is past the entry's end. `last` is the latest line with an owner."""
    assert entry.line
    if line.kind == Kind.HEADING:
        level = entry.title.depth if entry.title and entry.title.kind == Kind.HEADING else 0
        is_its_own = titles.is_part(line.text) or fold(line.text) == fold(entry.name)
        return not (is_its_own and line.depth > level)
    if entry.title and entry.title.kind == Kind.HEADING:
        return False
    if run_in_room(line)[0] and (entry.is_in_a_sentence or line.bold or line.depth < _depth(entry)):
        return True
    set_apart = line.number > last + 1 and not line.depth
    if entry.line.kind == Kind.ROW or (_depth(entry) and set_apart):
        return True
    return set_apart and titles.is_title(line) and line.text[0].isupper() and bool(line.bold)


def _owner(owners: Sequence[Entry], line: Line) -> Entry | None:
    """The nearest creature that the line is under; or in a list of bullets, the one before it."""
    if not line.is_item:
        return next((each for each in reversed(owners) if _depth(each) <= line.depth), None) or (
            owners[-1] if owners else None
        )
    beside = owners[-1] if owners and line.kind == Kind.BULLET else None
    return next((each for each in reversed(owners) if _depth(each) < line.depth), beside)
