"""Read the creatures in any text, by splitting it into blocks and giving each to one reader.

Every line ends up as part of a creature, as a note on one, or in the roster's `unused`.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import partial

from oddsmith.engine.rules import Rules
from oddsmith.errors import LimitError
from oddsmith.games.odd.signatures import is_odd
from oddsmith.rosters.counts import checked, labels_among, looks_counted
from oddsmith.rosters.formats import own_toml
from oddsmith.rosters.formats.columns import Columns
from oddsmith.rosters.formats.front_matter import read_front_matter
from oddsmith.rosters.formats.spreadsheets import Spreadsheets
from oddsmith.rosters.odd.showdown import Pastes
from oddsmith.rosters.roster import (
    MOST_CREATURES,
    MOST_IN_AN_ADVENTURE,
    Caution,
    Gravity,
    Roster,
    Unused,
    just_one,
)
from oddsmith.rosters.text import outline
from oddsmith.rosters.text.blocks import Entry, Part, Reader
from oddsmith.rosters.text.documents import Documents
from oddsmith.rosters.text.lines import LONGEST_READ, Kind, Line, lines_of
from oddsmith.rosters.text.names import NOBODY, Known, Names
from oddsmith.rosters.text.stat_blocks import StatBlocks, read_entry
from oddsmith.rosters.text.wrapping import Wrapping
from oddsmith.words import counted, quoted, tidy

PASTED = "the pasted text"
MOST_LINES = 500_000
_SHOWN = 4


def read_text(text: str, source: str, rules: Rules, known: Known, title: str = "") -> Roster:
    """The creatures in a text. `title` names a team, or a lone creature, that has no name."""
    if text.count("\n") > MOST_LINES:
        raise LimitError(f"{source} has over {MOST_LINES:,} lines. Split it up.")
    if document := own_toml.document_in(text):
        return own_toml.read_own(document, source, rules)
    # Any of them may be a creature, and finding that out would take half a minute.
    if sum(bool(line.strip()) for line in text.split("\n")) > MOST_CREATURES:
        raise LimitError(f"{source} has over {MOST_CREATURES:,} lines of text. Split it up.")
    lines = _unwrapped(lines_of(text), source, rules)

    def read(names: Known, described: Roster | None) -> Roster:
        return _read_lines(list(map(copy, lines)), source, rules, names, title, described)

    roster = read(NOBODY if known.own_first else known, None)
    if known.own_first or (roster.has_rooms and _names_its_own(lines, roster)):
        return read(known, roster if known.own_first else read(NOBODY, None))
    return roster


def _names_its_own(lines: Sequence[Line], roster: Roster) -> bool:
    """Whether any line is only the names of the text's creatures, as a room's list is."""
    names = Names(NOBODY, roster, roster.source)
    return any(line.kind != Kind.HEADING and names.are_known(line.text) for line in lines)


def _read_lines(
    lines: list[Line], source: str, rules: Rules, known: Known, title: str, described: Roster | None
) -> Roster:
    """In an adventure, a name means one of the creatures that it has `described`, if it can."""
    names = Names(known, described, source)
    parts = list(_split(lines, source, title, rules, names))
    names.find(parts)
    used = outline.give_titles(parts, names.lines)
    notes = outline.give_notes(parts, names.lines - used, used)
    used |= notes
    entries = [part for part in parts if isinstance(part, Entry)]
    if len(entries) == 1 and not entries[0].name:
        entries[0].name = title
    headings = (line.text for line in lines if line.kind == Kind.HEADING)
    labels = labels_among([entry.name for entry in entries], headings)
    kept = [at for at, it in enumerate(parts) if not (isinstance(it, Line) and it.number in used)]
    found = [
        read_entry(part, source, rules, labels) if isinstance(part, Entry) else part
        for part in map(parts.__getitem__, kept)
    ]
    roster, unused, placed = Roster(source), [], {}
    own = {
        just_one(member.creature)
        for each in (found if described else ())
        for member in (each.members if isinstance(each, Roster) else ())
    }
    for at, read in zip(kept, names.looked_up(found), strict=True):
        if isinstance(read, Line):
            unused.append(read)
            continue
        placed[at] = read.members
        # In an adventure, the name of its own creature only says who is met.
        is_a_mention = own and isinstance(parts[at], Line)
        is_a_mention = is_a_mention and all(just_one(it.creature) in own for it in read.members)
        roster.include(replace(read, members=[]) if is_a_mention else read)
    for line in lines:
        if line.number in notes and looks_counted(line.text):
            advice = "If it means creatures, give their stat line"
            roster.warn(Gravity.DOUBT, line.place, f"{quoted(line.text)} is only a note. {advice}.")
    roster.unused += (Unused(source, line.origin, tidy(line.text)) for line in unused)
    has_more_to_say = len(placed) < len(parts) or (own and names.lines)
    if has_more_to_say and len(set(map(id, roster.members))) <= MOST_IN_AN_ADVENTURE:
        from oddsmith.rosters.text.rooms import find_meetings

        titles = {entry.title.number for entry in entries if entry.title}
        find_meetings(roster, rules, parts, placed, titles & used)
    # An adventure's prose is used, to say who is where.
    if not (roster.has_rooms or (described and roster.is_an_adventure)):
        _warn_of_the_unused(roster, unused)
    _refuse_scores_out_of_reach(roster, parts, Columns(rules))
    return roster


def _unwrapped(lines: list[Line], source: str, rules: Rules) -> list[Line]:
    """The lines with wrapped prose joined. Lines in a format of their own are left as they are."""
    wrapping = Wrapping(lines, Columns(rules))
    if not wrapping.tails:
        return lines
    readers, claimed, at = _formats(lines, source, PASTED, rules), set[int](), 0
    while at < len(lines):
        block = next(filter(None, (read(at) for read in readers if lines[at].raw.strip())), None)
        claimed.update(range(at + 1, block.end + 1) if block else ())
        at = block.end if block else at + 1
    return wrapping.rejoined(claimed)


def _formats(lines: Sequence[Line], source: str, title: str, rules: Rules) -> list[Reader]:
    pastes = Pastes(lines, source, rules, title) if is_odd(rules) else None
    return [
        partial(read_front_matter, lines, source, rules),
        Documents(lines, source, rules, pastes).read,
        *([pastes.read] if pastes else []),
        Spreadsheets(lines, source, rules).read,
    ]


def _split(
    lines: Sequence[Line], source: str, title: str, rules: Rules, names: Names
) -> Iterator[Part]:
    """Blocks, and each line of text that is in none."""
    stat_blocks = StatBlocks(lines, rules, names.are_known)
    readers = [*_formats(lines, source, title, rules), stat_blocks.read]
    at = count = 0
    while at < len(lines):
        line = lines[at]
        count = line.count or count
        blocks = filter(None, (read(at) for read in readers if line.raw.strip()))
        at, parts = next(blocks, (at + 1, [line] if line.text else []))
        for part in parts:
            if count and _multiplied(part, checked(count), names):
                count = 0
            yield part
    if count:
        yield Line(len(lines), "", text=f"{count}x", origin=lines[-1].origin)


def _multiplied(part: Part, count: int, names: Names) -> bool:
    """Apply a `3x` that stood in front of a paste. False if this part is no creature."""
    if isinstance(part, Entry):
        part.count *= count
    elif isinstance(part, Roster) and part.members:
        part.members *= count
    elif isinstance(part, Line) and part.kind == Kind.TEXT and names.are_known(part.text):
        part.text = f"{count}x {part.text}"
    else:
        return False
    return True


def _warn_of_the_unused(roster: Roster, lines: Sequence[Line]) -> None:
    """Warn of the lines that no creature uses, other than headings."""
    said = [line for line in lines if line.kind != Kind.HEADING]
    if said:
        shown = [f"{it.page or f'no. {it.origin}'}, {quoted(it.text, 40)}" for it in said[:_SHOWN]]
        more = "; and others" if said[_SHOWN:] else ""
        text = f"{counted(len(said), 'line')} that no creature uses: {'; '.join(shown)}{more}"
        gravity = Gravity.DOUBT if len(said) == len(lines) else Gravity.ASIDE
        roster.cautions.append(Caution(gravity, f"{roster.source} has {text}."))


def _refuse_scores_out_of_reach(roster: Roster, parts: Sequence[Part], columns: Columns) -> None:
    for part in parts:
        if isinstance(part, Line) and len(columns.scores_in(part.raw[LONGEST_READ:])) > 1:
            with roster.row(part.place):
                raise LimitError(
                    f"It has scores past its first {LONGEST_READ:,} characters. Break the line up."
                )
