"""Find stat lines in running text, and rejoin those that are spread over several lines."""

import re
from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from itertools import islice, takewhile

from oddsmith.engine.contract import Column, Creature
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError
from oddsmith.games.stat_lines import LONGEST_LINE
from oddsmith.rosters.counts import NUMBER, checked, head_count, rolled_times, without_count
from oddsmith.rosters.formats.columns import Columns
from oddsmith.rosters.roster import LONGEST_NAME, Gravity, Roster
from oddsmith.rosters.text.blocks import Block, Entry
from oddsmith.rosters.text.lines import Kind, Line
from oddsmith.rosters.text.titles import is_part, name_after_prose, name_in
from oddsmith.rosters.written import (
    COUNTED_AS,
    FLAVOUR,
    IN_DOUBT,
    NO_TEAM,
    NOT_COUNTED,
    QUESTION,
    ROOMS,
    TEAM,
)
from oddsmith.words import quoted, tidy

_DIE = re.compile(r"\b\d*d\d+\b", re.I)
_LABEL = re.compile(r"^(?:stats?|scores|attributes|abilities|statistics):\s*", re.I)
_ATTACKS = re.compile(r"(?:attacks?|weapons?):\s*(?=\S)|damage:\s*(?=\S+$)", re.I)
_GEAR = re.compile(
    r"(?:gear|equipment|inventory|items|armou?r|wears|wearing):\s*"
    r"(?=.*(?:\(\d*d\d|armou?r|mail|shield|helm|plate))",
    re.I,
)
_ONLY_ARMOR = re.compile(r"[\w '’-]{1,40} ?\([^()]*armou?r[^()]*\)\.?|shield|helmet", re.I)
_IN_BRACKETS = re.compile(r" ?[(\[]")
_LEAST_IN_A_CROWD = 6
_REMARK = re.compile(
    rf'- (?:(?:{NOT_COUNTED}|{FLAVOUR}|{IN_DOUBT})(.+)|{COUNTED_AS}(.+?): "(.+)"'
    rf"|{QUESTION}.*\d: .+ a\) .+)"
)
_CURRENT_OR_FULL = re.compile(r"(?<=\d) ?(?:/|(?:out )?of) ?\d+\b|^(?:current|max|maximum) ", re.I)
_FULL_SCORE = re.compile(r"\bmax(?:imum)? \w+:? \d+", re.I)
_WEAPON = re.compile(r"[\w ,'’&/-]{1,40}[(\[]\d*d\d", re.I)
# A line of nothing but weapons: not "It bites (d12) hard", "2d6 wolves" or "d6 guards nearby".
_ONLY_WEAPONS = re.compile(rf"{_WEAPON.pattern}.*[)\]]\.?", re.I)
_DIE_FIRST = re.compile(
    r"1?d\d+ (?!damage|\w+s \w)[\w-]+(?: [\w-]+){0,2}(?: ?[,(].*| or .*)?", re.I
)
_SKILL = re.compile(r"[^\W\d][\w ]{0,30}:? (?:\d+%|[-+]\d+)")
_FACT = re.compile(r"[^\W\d][\w ]{0,20}: [^:.]{1,60}")
_LIKE_A_STAT_LINE = re.compile(r"[^:.]{1,60}: ?\d+ ?[A-Za-z]{2,3},.*")
_BETWEEN_CREATURES = re.compile(
    r"(?<=[.;]) (?=[A-Z\d])|(?<=\)),? and (?=[\w ]{1,40}\(\d+ ?[A-Za-z]{2})"
    r"|(?<=\)) (?=[A-Z][\w ]{0,30}: \d+ ?[A-Z]{2})"
)


class StatBlocks:
    def __init__(self, lines: Sequence[Line], rules: Rules, is_name: Callable[[str], bool]) -> None:
        self._lines, self._rules, self._columns = lines, rules, Columns(rules)
        self._is_name = is_name
        self._team = ""

    def read(self, at: int) -> Block | None:
        first = self._lines[at]
        if self._heads_a_team(at):
            self._team = first.text.removeprefix(NO_TEAM).removeprefix(TEAM)
            return Block(at + 1)
        if first.text == ROOMS:
            listed = takewhile(lambda line: line.is_item, islice(self._lines, at + 1, None))
            return Block(at + 1 + len(list(listed)))
        stats = _scores_of(first)
        is_stat_line = self._rules.game.is_stat_line
        if not (is_stat_line(stats) or self._scores_starting(stats) or _has_a_typo(stats)):
            return None
        if (" + " in stats or not self._columns.scores_in(stats)) and self._is_name(stats):
            return None
        end = at + 1
        while joined := self._joined(stats, end):
            stats, end = joined
        if not (is_stat_line(stats) or _has_a_typo(stats)):
            return None
        entries = [self._entry(each, first) for each in self._one_each(stats)]
        while end < len(self._lines) and (remark := _REMARK.fullmatch(tidy(self._lines[end].raw))):
            note, ability, sentence = remark.groups()
            if note:
                entries[-1].remarks.append(note)
            elif ability:
                entries[-1].readings.append((sentence, ability))
            end += 1
        for entry in entries:
            entry.team = self._team
        if not any(line.text for line in self._lines[end : end + 1]):
            self._team = ""
        return Block(end, entries)

    def _heads_a_team(self, at: int) -> bool:
        """Whether this is a line such as `Team: Red`, straight above a named stat line."""
        text, below = self._lines[at].text, self._lines[at + 1 : at + 2]
        if not (below and (text.startswith(TEAM) or text == NO_TEAM)):
            return False
        creature = _read(below[0].text, self._rules)
        return bool(creature and creature.name)

    def _one_each(self, text: str) -> list[str]:
        """Split a paragraph into its stat lines, each in its own sentence or brackets."""
        if not self._columns.repeats_a_score(text):
            return [text]
        found, lead = [], ""
        for piece in _BETWEEN_CREATURES.split(text):
            if self._rules.game.is_stat_line(piece):
                found.append(f"{lead}{piece}")
                lead = ""
            else:
                lead += f"{piece} "
        if len(found) < 2:
            return [text]
        return [*found[:-1], f"{found[-1]} {lead}"]

    def _entry(self, stats: str, line: Line) -> Entry:
        creature = _read(stats, self._rules)
        lead = creature.name if creature else re.split(r"[:\t]|\bd?\d", stats)[0].strip(" -")
        if number := re.fullmatch(rf"\(?(x?{NUMBER})\)", lead):
            return Entry(line.place, stats, line=line, number=number[1])
        if (
            lead
            and _IN_BRACKETS.match(stats.partition(lead)[2])
            and (name := name_after_prose(lead, line))
        ):
            # Whatever comes before its name is the room's.
            stats = stats[stats.rindex(name, 0, stats.index(lead) + len(lead)) :]
            return Entry(line.place, stats, name, line=line, is_in_a_sentence=True)
        name, rest = name_in(lead, line.bold, is_labelled=f"{lead}:" in stats)
        said = [lead] if rest else []
        return Entry(line.place, stats, "" if is_part(name) else name, line=line, introduction=said)

    def _joined(self, stats: str, at: int) -> tuple[str, int] | None:
        """The stat line with the next line of text, if that goes on with it."""
        gap = at < len(self._lines) and not self._lines[at].raw.strip()
        if at + gap >= len(self._lines) or len(stats) > LONGEST_LINE:
            return None
        line = self._lines[at + gap]
        text = _scores_of(line)
        if not text or line.kind == Kind.HEADING or line.count or _REMARK.fullmatch(tidy(line.raw)):
            return None
        if self._adds_scores(stats, text):
            # Below the attacks, a score is a remark if it is set apart or has words with it.
            is_remark = _DIE.search(stats) and (gap or (line.is_item and len(text.split()) > 2))
            return None if is_remark else (f"{stats.rstrip(',')}, {text}", at + gap + 1)
        if gap or self._rules.game.is_stat_line(text):
            return None
        if not line.is_item and _is_wrapped(stats, text):
            return f"{stats} {text}", at + 1
        is_more = not line.is_item and (_ONLY_WEAPONS.fullmatch(text) or _SKILL.fullmatch(text))
        if is_more or self._has_scores_below(stats, at):
            return f"{stats.rstrip(',.')}, {text}", at + 1
        return None

    def _scores_starting(self, text: str) -> set[Column | None]:
        return self._columns.scores_starting(_CURRENT_OR_FULL.sub("", text))

    def _adds_scores(self, stats: str, text: str) -> bool:
        scores = self._scores_starting(text)
        given = self._columns.scores_in(_FULL_SCORE.sub("", stats))
        return bool(scores) and bool(scores.isdisjoint(given) or _FULL_SCORE.match(text))

    def _has_scores_below(self, stats: str, at: int) -> bool:
        """Whether this line is a fact in the midst of the scores, as "Gold: 12" may be."""
        facts = takewhile(_FACT.fullmatch, (line.text for line in self._lines[at : at + 5]))
        return any(self._adds_scores(stats, fact) for fact in facts)


def _scores_of(line: Line) -> str:
    text = _LABEL.sub("", line.text)
    return text.replace("\t", ": ") if len(line.cells) == 2 and line.cells[0].isalpha() else text


def _is_wrapped(stats: str, text: str) -> bool:
    return bool(
        stats.count("(") > stats.count(")")
        or stats.endswith((" or", " and"))
        or (stats.endswith(",") and text[0].islower())
        or (stats[-1].isalpha() and re.match(r"\(\d*d\d", text))
    )


def _has_a_typo(text: str) -> bool:
    """Whether it is like `Wolf: 6 PH, bite (d8)`, which is better refused than passed over."""
    return bool(_LIKE_A_STAT_LINE.fullmatch(text) and re.search(r"\(\d*d\d", text))


def read_entry(entry: Entry, source: str, rules: Rules, labels: Container[str] = ()) -> Roster:
    """Have the game read an entry. A number in a name among `labels` is no head count."""
    roster = Roster(source)
    with roster.row(entry.place, entry.name):
        creature, notes = _armed(entry, rules)
        name = entry.name or creature.name[:LONGEST_NAME]
        if entry.number:
            name = f"{entry.name or 'Creature'} ({entry.number})"
        count, name, remark = head_count(
            name, certain=entry.is_in_a_sentence, doubtful=name in labels
        )
        rolled, _ = rolled_times(name)
        if remark and creature.is_a_crowd and are_one_crowd(rolled.most // 2 if rolled else count):
            remark = f"{quoted(entry.name or name)} is read as one crowd, which fights as one."
            count, name = 1, without_count(name)
        if remark and entry.count > 1:
            count, remark = 1, ""  # a Count column has the last word
        notes = [*entry.introduction, *entry.remarks, *notes]
        creature = replace(creature, readings=tuple(entry.readings))
        roster.add(creature, name, notes, entry.team, checked(count * entry.count))
        if remark:
            roster.warn(Gravity.DOUBT, entry.place, remark)
    return roster


def are_one_crowd(count: int) -> bool:
    """Whether so many of a detachment are one crowd: twelve rowers are, but two giants are not."""
    return count >= _LEAST_IN_A_CROWD


def _armed(entry: Entry, rules: Rules) -> tuple[Creature, list[str]]:
    """The creature, with any note that lists only attacks and armor; and the other notes."""
    stats, notes = entry.stats, []
    creature: Creature = rules.game.read(stats, rules)
    has_dice = _DIE.search(stats)
    for note in entry.notes:
        label = _GEAR.match(note) or (_ATTACKS.match(note) if entry.line else None)
        only_attacks = _ONLY_WEAPONS.fullmatch(note) or _DIE_FIRST.fullmatch(note)
        only_gear = _ONLY_ARMOR.fullmatch(note) or (only_attacks and not has_dice)
        if label or (entry.line and only_gear):
            longer = f"{stats.rstrip(',.')}, {note[label.end() :] if label else note}"
            better = _read(longer, rules)
            if better and rules.game.write(better) != rules.game.write(creature):
                stats, creature = longer, better
                continue
        notes.append(note)
    return creature, notes


def _read(stats: str, rules: Rules) -> Creature | None:
    try:
        creature: Creature = rules.game.read(stats, rules)
    except OddsmithError:
        return None
    return creature
