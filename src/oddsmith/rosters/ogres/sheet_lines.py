"""Which lines are one typed O.G.R.E.S. sheet, and what facts each holds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, takewhile

from oddsmith.errors import LimitError
from oddsmith.games.ogres.character import CASTING
from oddsmith.games.ogres.text.fact_lines import TALENTS, class_facts, facts_of
from oddsmith.games.ogres.text.facts import ATTACKS, LISTS, Fact
from oddsmith.games.ogres.vocabulary import ABILITIES, TIERS
from oddsmith.games.stat_lines import LONGEST_LINE
from oddsmith.words import fold

MOST_LINES = 300
# How far to look for the first fact, and then for proof that this is a sheet.
_TO_A_FACT, _TO_PROOF = 12, 40

_NEEDED = frozenset({"vitality", "ac"})
_NO_FACTS = frozenset({"name", "heading", "note", "story"})
# A second of any of these begins another character.
_ONE_EACH = frozenset({"name", "level", *_NEEDED, *ABILITIES.values()})
# A stat line has no place for these, so with them below it, it is the top of a sheet.
_BEYOND_A_STAT_LINE = frozenset(
    {*ABILITIES.values(), *TIERS.values(), "melee_combat", "ranged_combat", "level", CASTING}
)
_ALIKE = dict.fromkeys(["spell", "traits", "conditional"], "note") | {
    "current_vitality": "vitality"
}

_TOML = re.compile(r"""\[|[^=]{1,50}+= ?(?:["“'\[{]|true\b|false\b|[^#]*+#)""")
_CUE = re.compile(r"vit|\b(?:ac|dv)(?![a-z])|r class|defen|attack|to hit|melee|ranged|casting|%")
_SHOWDOWN = re.compile(r"(?:Ability|EVs|IVs|Tera Type|Shiny):|[^@]{1,60}+(?<= )@ ")
_SCORE = re.compile(r"\b(?:vitality|vit|hp|ac|dv|str|dex|wil)\b", re.I)
_TITLE = re.compile(
    r"(.{1,80}?)(?:,| [-–—]| ?\(|) ?\b((?:\d+(?:st|nd|rd|th)[ -])?level\b.*?)\)?", re.I
)
_NAME_AND_CLASS = re.compile(r"(.{1,80}?)(?:, | [-–—] | \()(.{1,60})")
_REMARK = re.compile(r"[^:,]{1,40}+: ?\S|.*(?:\w[.!?]$| [-+]\d|\d%)|(?:\S++ ){8}")


def sheet_length(lines: Sequence[str], at: int) -> int:
    """How many lines from `at` are one sheet, or 0. A sheet over MOST_LINES is refused."""
    if not lines[at].strip() or not any(map(_has_a_cue, lines[at : at + _TO_PROOF])):
        return 0
    taken: list[Fact] = []
    given: set[str] = set()
    end, fact_lines, ours, proved = at, 0, False, False
    for number, facts in lines_with_facts(lines, at):
        if not proved and number - at > (_TO_PROOF if fact_lines else _TO_A_FACT):
            return 0
        fields = _fields(facts)
        if _ends_before(lines, number, facts, given, fact_lines):
            break
        taken += facts
        fact_lines += bool(fields - _NO_FACTS)
        if not fields <= given:
            given |= fields
            ours = _is_ogres(taken, given)
        proved = proved or (ours and fact_lines > 1)
        # Past a blank line, prose belongs to the sheet only if more of the sheet follows.
        if fields != {"heading"} and (facts or end == number):
            end = number + 1
    if not proved or _is_toml(lines, end, "name" in given):
        return 0
    return checked_length(end - at, at + 1)


def checked_length(length: int, first_line: int) -> int:
    if length > MOST_LINES:
        raise LimitError(
            f"The sheet from line {first_line} has over {MOST_LINES} lines, which is the most that "
            "a sheet may have. Shorten its notes."
        )
    return length


@lru_cache(maxsize=2 * _TO_PROOF)
def _has_a_cue(line: str) -> bool:
    return len(line) <= LONGEST_LINE and _CUE.search(line.lower()) is not None


def lines_with_facts(lines: Sequence[str], at: int) -> Iterator[tuple[int, tuple[Fact, ...]]]:
    """Each line that is not blank, with its facts, as far as one that no sheet could hold."""
    heading, items = "", list[str]()
    above: list[Fact] = []
    for number in range(at, min(len(lines), at + 2 * MOST_LINES)):
        line = lines[number].strip()
        if not line:
            heading = "" if items else heading
            continue
        if len(line) > LONGEST_LINE or _is_foreign(line, facts := facts_of(line, heading)):
            return
        if len(above) < _TO_A_FACT and _fields(above) <= {"name", "level", "story"}:
            facts = _at_the_top(line, facts, above, _line_below(lines, number))
            if not facts and number == at:
                return
            above += facts
        if not facts and _is_listed(line, heading, items):
            facts = (Fact("note", line),)
        if facts and facts[0].field == "heading":
            heading, items = facts[0].text, []
        else:
            items.append(line)
        yield number, facts


def _fields(facts: Iterable[Fact]) -> set[str]:
    """The facts' fields, with those merged that say the same of where a sheet ends."""
    return {_ALIKE.get(fact.field, fact.field) for fact in facts}


def _line_below(lines: Sequence[str], number: int) -> str:
    return next(filter(None, map(str.strip, lines[number + 1 : number + 3])), "")[:LONGEST_LINE]


def _at_the_top(
    line: str, facts: tuple[Fact, ...], above: Sequence[Fact], below: str
) -> tuple[Fact, ...]:
    """A line's facts at the top of a sheet, where name and class come in either order."""
    names = [fact.text for fact in above if fact.field == "name"]
    heads_a_name = not facts_of(below) and _title(below) and not class_facts(below)
    if (above or (heads_a_name and line[-1].isdigit())) and (kind := class_facts(line)):
        return kind
    if line in names:
        return (Fact("story"),)
    if above:
        return facts if facts or names else _title(line)
    return _title(line) if _fields(facts) <= {"unsure", "note"} else facts


def _is_listed(line: str, heading: str, above: Sequence[str]) -> bool:
    of_names = heading == "facts" and not (above and facts_of(above[0]))
    return (heading in LISTS or of_names) and _is_an_item(line, above)


def _title(line: str) -> tuple[Fact, ...]:
    """A name, perhaps with a level after it."""
    if line.isdigit() or (_REMARK.match(line) and not line.endswith(("Jr.", "Sr."))):
        return ()
    if (found := _TITLE.fullmatch(line)) and (facts := facts_of(found[2])):
        return (Fact("name", found[1]), *facts)
    if (found := _NAME_AND_CLASS.fullmatch(line)) and (facts := class_facts(found[2])):
        return (Fact("name", found[1]), *facts) if facts[0].value else (Fact("name", line),)
    return (Fact("name", line.removesuffix(":")),)


def _is_foreign(line: str, facts: Sequence[Fact]) -> bool:
    """Whether it is TOML, part of a Showdown team, or a stat line with a name."""
    if _TOML.match(line) or _SHOWDOWN.match(line):
        return True
    if facts and facts[0].field != "unsure":
        return False
    scores = len(_SCORE.findall(line))
    return scores > 0 and re.search(r"\d" if scores > 1 else r": \d", line) is not None


def _is_an_item(line: str, above: Sequence[str]) -> bool:
    """Whether a line goes on with a list. A capital starts a name, if no item above has one."""
    if not above:
        return True
    head_count = re.match(r"\d+ ?[x×] ?[A-Z]", line)
    return not head_count and (above[0][0].isupper() or not line[0].isupper())


def _ends_before(
    lines: Sequence[str], number: int, facts: Sequence[Fact], given: set[str], fact_lines: int
) -> bool:
    fields, has_vitality = _fields(facts), "vitality" in given
    if "name" in fields:
        return not given <= {"level", "story", "note"} or fields >= _NEEDED
    if _is_complete(fields) and not fact_lines:
        return _what_follows(lines, number, fields).isdisjoint(_BEYOND_A_STAT_LINE)
    if "vitality" in given & fields and len(facts) > 1:
        return True
    after_a_gap = not lines[number - 1].strip()
    # Guard 2 may be the next name, where Stealth 45 lacks its %.
    under_way = fact_lines and not given.isdisjoint({"name", "level"})
    may_be_next = has_vitality or (not under_way and re.search(r" \d$", lines[number]))
    if fields <= {"note", "unsure"} and may_be_next and _title(lines[number].strip()):
        if _gives_a_character(lines, number + 1):
            return True
    elif has_vitality and (after_a_gap or given & fields & {*_NEEDED, "level"}):
        return _gives_a_character(lines, number)
    if facts or _REMARK.match(lines[number].strip()):
        return False
    # A bare word is a creature's name, unless this sheet plainly goes on below it.
    more = _what_follows(lines, number, given) if fact_lines else set()
    if more and more <= TALENTS:
        return False
    is_begun = has_vitality or not given.isdisjoint({"level", *ABILITIES.values()})
    return after_a_gap or not more or not is_begun


def _what_follows(lines: Sequence[str], number: int, given: set[str]) -> set[str]:
    """The next run of facts below this line, or nothing if they are another character's."""
    fields: set[str] = set()
    for line in lines[number + 1 : number + _TO_PROOF]:
        line = line.strip()[:LONGEST_LINE]
        facts = facts_of(line)
        is_bare = line and _fields(facts) <= {"unsure"} and _title(line)
        if _is_foreign(line, facts) or (fields and is_bare):
            break
        if not given.isdisjoint(_fields(facts) & _ONE_EACH):
            return set()
        fields |= _fields(facts) - _NO_FACTS - {"unsure"}
    return fields


def _gives_a_character(lines: Sequence[str], at: int) -> bool:
    """Whether the run of facts from here has a Vitality and an AC of its own."""
    ahead = (facts_of(line[:LONGEST_LINE]) for line in lines[at : at + _TO_A_FACT])
    run = takewhile(lambda facts: facts and not _fields(facts) & {"name", "unsure"}, ahead)
    fields = [_fields(facts) for facts in run]
    rest = takewhile(lambda each: not _is_complete(each), fields[1:])
    return set(chain(*fields[:1], *rest)) >= _NEEDED


def _is_complete(fields: set[str]) -> bool:
    """Whether one line with these fields is a whole stat line."""
    return fields >= _NEEDED and not fields.isdisjoint(ATTACKS)


def _is_ogres(facts: Sequence[Fact], given: set[str]) -> bool:
    """Whether the facts are surely O.G.R.E.S.'s, and not Cairn's or just a table of percentages."""
    if not given.isdisjoint({"ac", "primary"}) or any(
        fold(f.text).startswith("vit") for f in facts if f.field == "vitality"
    ):
        return True
    if any(re.search(r"(?i)^(?:armou?r|wil)\b|\d wil\b", fact.text) for fact in facts):
        return False
    kinds = (ATTACKS, {"skill", CASTING}, {"level", "vitality", "score", *ABILITIES.values()})
    return sum(not given.isdisjoint(kind) for kind in kinds) > 1


def _is_toml(lines: Sequence[str], end: int, named: bool) -> bool:
    """Whether lines such as `ac = 5` are TOML: they have no name, or TOML follows them."""
    if "=" not in lines[end - 1]:
        return False
    below = [line.strip() for line in lines[end : end + 2]]
    return not named or any(
        _TOML.match(line) and not (gap and line.lower().startswith("name"))
        for gap, line in enumerate(below)
    )
