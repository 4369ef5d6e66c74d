"""Sort an adventure's lines and creatures by where they are: in a room, a table, or neither."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from oddsmith.rosters.text import headings, titles
from oddsmith.rosters.text.blocks import Part, line_of
from oddsmith.rosters.text.lines import Kind, Line
from oddsmith.rosters.text.mentions import Bestiary


class Role(Enum):
    ROOM = auto()  # it has a room's number
    PLACE = auto()  # it has none, but may be a room
    TABLE = auto()
    TALK = auto()  # creatures are only spoken of there
    CREATURE = auto()
    OTHER = auto()  # the title, a chapter or a list of creatures


@dataclass(eq=False)
class Section:
    """`parts` has the index of each part that belongs to it."""

    name: str
    role: Role
    depth: float = 0
    place: str = ""
    parts: list[int] = field(default_factory=list)
    first_line: int = 0


def title_of(parts: Sequence[Part], names: Container[int]) -> str:
    """What heads the whole text, unless it is a room's number or a creature's name."""
    marked = [part for part in parts if isinstance(part, Line) and part.kind == Kind.HEADING]
    given = [line for line in marked if line.text and line.number not in names]
    if not given or given[0] is not marked[0] or headings.key_and_name(given[0].text)[0]:
        return ""
    first = given[0]
    heads_creatures = bool(marked[1:]) or first.depth <= 1
    is_a_title = heads_creatures and _is_the_only_one_so_high(first, marked[1:])
    return first.text if is_a_title and not headings.is_a_list(first.text) else ""


def _is_the_only_one_so_high(heading: Line, later: Sequence[Line]) -> bool:
    return all(each.depth > heading.depth for each in later)


def sections_of(
    parts: Sequence[Part], names: Container[int], title: str, bestiary: Bestiary
) -> list[Section]:
    """Every section, in order. `names` has the numbers of the lines that head a creature."""
    sections = [Section(title, Role.OTHER, -1)]
    open_ones = sections[:]
    for at, part in enumerate(parts):
        line = line_of(part)
        if isinstance(part, Line) and part.kind == Kind.HEADING:
            role = Role.CREATURE if part.number in names else _role(part.text, title)
            new = Section(part.text.rstrip(": "), role, part.depth, part.place)
        elif line and (name := _room_in_a_line(line, open_ones, bestiary)):
            outer = next(each for each in reversed(open_ones) if each.depth % 1 == 0)
            new = Section(name, Role.ROOM, outer.depth + 0.5, line.place, [at], line.number)
        else:
            if section := _owner(open_ones, part):
                section.parts.append(at)
            continue
        open_ones = [*(each for each in open_ones if each.depth < new.depth), new]
        sections.append(new)
    return sections


def _role(heading: str, title: str) -> Role:
    key, name = headings.key_and_name(heading)
    # "3. Bestiary" is a chapter, but "3. Hall of Heroes" and "3. Map Room" are rooms.
    is_a_chapter = len(name.split()) == 1 and name.lower() != "treasure"
    if headings.is_a_table(heading):
        return Role.TABLE
    if key and not (is_a_chapter and (headings.is_a_list(name) or headings.is_no_place(name))):
        return Role.ROOM
    if re.search(r"\broom\b", heading, re.I) and heading != title:
        return Role.PLACE
    if title.startswith(heading[:20]) or heading.startswith(title or "\n"):
        return Role.OTHER
    if headings.is_a_list(heading) or headings.is_a_part(heading):
        return Role.OTHER
    return Role.TALK if headings.is_no_place(heading) or titles.is_part(heading) else Role.PLACE


def _owner(open_ones: Sequence[Section], part: Part) -> Section | None:
    """The section that a part belongs to. The notes under a creature's heading are in none."""
    if isinstance(part, Line) and open_ones[-1].role == Role.CREATURE:
        return None
    around = [each for each in reversed(open_ones) if each.role != Role.CREATURE]
    telling = (each for each in around if each.role in (Role.ROOM, Role.TABLE))
    talk = (each for each in around if each.role == Role.TALK and isinstance(part, Line))
    return next(telling, None) or next(talk, around[0])


def _room_in_a_line(line: Line, open_ones: Sequence[Section], bestiary: Bestiary) -> str:
    """The title of a room that has no heading, but starts a paragraph or a row; or ""."""
    outer = [each for each in open_ones if each.depth % 1 == 0]
    if outer[-1].role == Role.CREATURE or open_ones[-1].first_line == line.number:
        return ""
    if any(each.role in (Role.ROOM, Role.TABLE, Role.TALK) for each in outer):
        return ""
    if line.kind == Kind.ROW:
        is_a_key = headings.is_a_part(outer[-1].name) and line.cells[2:]
        is_keyed = is_a_key and headings.key_and_name(line.cells[0])[0]
        return f"{line.cells[0].rstrip('.')}. {line.cells[1]}" if is_keyed else ""
    title, name = headings.run_in_room(line)
    return "" if name and bestiary.has_all_of(name) else title
