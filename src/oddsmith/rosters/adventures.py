"""Stat lines in plain text or Markdown, from a bare list to a whole adventure."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from oddsmith.engine.contract import Creature
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError
from oddsmith.games.scores import LONGEST_LINE, unmarked
from oddsmith.rosters.roster import Roster, head_count
from oddsmith.words import tidy

_HEADING = re.compile(r"#{1,6}\s*([^#].*?)[\s#]*")
_BULLET = re.compile(r"(?:>\s*)*(?:[-*+]\s+|[•◦‣▪]\s*|\d{1,3}[.)]\s+)(.*)")
_RULE = re.compile(r"[-=_*`~]{3,}\w*")
_TITLE = re.compile(r"title:\s*[\"']?(.+?)[\"']?")
_LABELLED = re.compile(r"(?:\*\*|__)?(?:special|critical damage|abilit(?:y|ies))\b", re.I)
_NO_NAME = re.compile(r"stats?|statistics|stat ?(?:block|line)|combat", re.I)
_LIKE_THE_OTHERS = re.compile(r"[^:\t.]{1,60}[:\t](?:.*\(\d*d\d.*\)|.*\b(?:HP|STR|AC)\b.*[^.])\s*$")
_DIE = re.compile(r"\b\d*d\d+\b")
_MORE_STATS = re.compile(r"\d|\w+:? ?\d++(?!:)|attacks?:|[\w ]{1,30}\(\d*d\d", re.I)
_ONLY_ATTACKS = re.compile(r"attacks?:.*|[\w ]{1,30}\(\d*d\d.*\)", re.I)
_LONGEST_TITLE = 6


@dataclass
class _Entry:
    number: int
    text: str
    heading: str
    notes: list[str] = field(default_factory=list)
    # Bullets and dice further down its section, which are its own if it is named by the heading.
    later: list[str] = field(default_factory=list)


def read_adventure(text: str, source: str, rules: Rules) -> Roster:
    roster = Roster(source)
    passed_over: list[_Entry] = []
    entries = list(_entries(text, rules, passed_over))
    if len(entries) >= len(passed_over):
        # In a list, as against an adventure, a line like the others was meant to be one of them.
        entries += (
            entry for entry in passed_over if entries and _LIKE_THE_OTHERS.match(entry.text)
        )
        entries.sort(key=lambda entry: entry.number)
    for entry in entries:
        heading = entry.heading or (PurePath(source).stem if len(entries) == 1 else "")
        named = re.match(r"\W*([^:\t\d]+)", entry.text)
        with roster.row(f"line {entry.number}", named[1] if named else heading):
            creature = rules.game.read(entry.text, rules)
            unnamed = not creature.name or _NO_NAME.fullmatch(creature.name)
            count, name = head_count(heading if unnamed else creature.name)
            notes = entry.notes + entry.later if unnamed else entry.notes
            roster.add(creature, name, notes, count=count)
    return roster


def _entries(text: str, rules: Rules, passed_over: list[_Entry]) -> Iterator[_Entry]:
    heading = title = ""
    entry: _Entry | None = None
    later: list[str] = []
    wrapped = False
    for number, raw, line in _lines(text, rules):
        if not line or _RULE.fullmatch(line):
            wrapped = False
            continue
        if rules.game.is_stat_line(raw):
            if entry:
                yield entry
            entry, title, wrapped = _Entry(number, raw, title or heading), "", False
            later = entry.later
            continue
        bullet = _BULLET.fullmatch(line)
        said = unmarked(bullet[1] if bullet else line.lstrip("> "))
        if entry and (bullet or _LABELLED.match(line)):
            entry.notes.append(said)
            wrapped = True
        elif entry and wrapped and not line.startswith(("#", "**")):
            entry.notes[-1] += f" {said}"
        else:
            if entry:
                yield entry
            entry = None
            if found := _HEADING.fullmatch(line[:LONGEST_LINE]) or _TITLE.fullmatch(line[:200]):
                name = unmarked(found[1]).rstrip(":")
                heading, title = heading if _NO_NAME.fullmatch(name) else name, ""
                later = []
            elif not _is_title(line) or _LIKE_THE_OTHERS.match(raw):
                passed_over.append(_Entry(number, raw, ""))
                if bullet or _DIE.search(line):
                    later.append(said)
            else:
                title = said.rstrip(":")
                if bullet:
                    later.append(said)
                else:
                    later = []
    if entry:
        yield entry


def _is_title(line: str) -> bool:
    """A short line that is no sentence: how plain text, or bold, names what follows."""
    return len(line.split()) <= _LONGEST_TITLE and not line.rstrip("*_").endswith((*".!?,", '"'))


def _lines(text: str, rules: Rules) -> Iterator[tuple[int, str, str]]:
    """Numbered lines, as written and tidied, with a stat line that was wrapped made whole."""
    # Comments give way to their line ends, so that the numbers stay right.
    text = re.sub(r"<!--(?:(?!<!--).)*?-->", lambda c: "\n" * c[0].count("\n"), text, flags=re.S)
    lines = text.split("\n")
    at = 0
    while at < len(lines):
        number, raw = at + 1, lines[at]
        at += 1
        if raw.lstrip().startswith("//"):
            continue
        while at < len(lines):
            # Markdown sets a list or a paragraph of attacks off with a blank line.
            gap = not lines[at].strip() and at + 1 < len(lines) and "(" not in raw
            if gap and not _ONLY_ATTACKS.fullmatch(_bare(lines[at + 1])):
                break
            if not (joined := _joined(raw, lines[at + gap], rules)):
                break
            raw, at = joined, at + gap + 1
        yield number, raw, tidy(raw)


def _joined(line: str, following: str, rules: Rules) -> str:
    """The two lines as one, if the second goes on with a stat line that the first began."""
    line, following = line.rstrip(" \t\\"), following.strip()
    if not (line and following) or len(line) > LONGEST_LINE or following.startswith("#"):
        return ""
    unfinished = line.endswith((",", " or", " and")) or line.count("(") > line.count(")")
    bare = _bare(following)
    unfinished |= bool(re.match(r"\(\d*d\d", bare)) and line[-1].isalpha()
    if not (unfinished or _MORE_STATS.match(bare)):
        return ""
    is_stat_line = rules.game.is_stat_line
    begun = is_stat_line(line) or re.fullmatch(r"\W*\w+\W* ?\d+,?|\W*\d+ ?\w+\W*", line)
    if not begun or (is_stat_line(following) and _read(following, rules)):
        return ""
    joined = f"{line.rstrip(',')}{', ' if line.endswith(',') or not unfinished else ' '}{bare}"
    if not is_stat_line(joined) or (_BULLET.match(following) and "(" in bare and "(" in line):
        return ""
    if unfinished:
        return joined
    # A line that adds nothing to the rules is a note, not more of the stat line.
    before, after = _read(line, rules), _read(joined, rules)
    if not (before and after):
        return joined if after else ""
    adds = rules.game.write(before) != rules.game.write(after)
    return joined if adds or after.warnings != before.warnings else ""


def _bare(line: str) -> str:
    return unmarked(line[:LONGEST_LINE]).lstrip("-+•> ")


def _read(line: str, rules: Rules) -> Creature | None:
    try:
        creature: Creature = rules.game.read(line, rules)
    except OddsmithError:
        return None
    return creature
