"""Find a stat line's name: in the words in front of it, or on a line above."""

import re
from collections.abc import Container, Sequence

from oddsmith.rosters.counts import NUMBER
from oddsmith.rosters.text.headings import run_in_room
from oddsmith.rosters.text.lines import Kind, Line

_LONGEST_TITLE = 7
_PART = re.compile(
    r"(?:stats?|statistics|stat ?(?:block|line)s?|combat|attacks?|(?:special )?abilit(?:y|ies)"
    r"|special|traits|tactics|spells|critical damage|description):?",
    re.I,
)
_CIRCUMSTANCE = re.compile(r"(?:if|when|while)(?: \w+){1,3}:?", re.I)
_PLACEHOLDER = re.compile(r"(?:monster|creature|npc) #?\d+", re.I)
_MANY = re.compile(
    r"\d.*|(?:.* )?(?:monsters|npcs|encounters?|bestiary|creatures|enemies|foes|party|heroes|side)"
    r"\b.*",
    re.I,
)
_DESCRIPTOR = re.compile(
    r"\(.*\)|\[.*\]|(?:as|see|use|from) .*|.*\bscale|level \d.*|[^:]+: .*|.*\b\d*d\d+\).*"
    r"|(?:tiny|small|medium|large|huge) (?:humanoid|beast|undead|monster|animal|construct|fey)\b.*",
    re.I,
)
# A roll on a table, "Name:", "Room 3:", or a chat's emoji or time.
_NO_PART_OF_A_NAME = re.compile(
    r"^(?:\d+(?:-\d+)? \| |(?:name|npc|monster|room \w+|(?-i:[a-z_]+(?=: [A-Z]))): "
    r"|\d+:\d\d[^:]*: )",
    re.I,
)
_DESCRIPTION = re.compile(r" \| |(?: - (?=[a-z]|An? )|(?<=[a-z]{3})[.!?] |: )(?=(?:\S+ ){2})")
_BORROWS_SCORES = re.compile(r"(?:^|\. )(?:As|Use|Treat as) \w")
_VERB = re.compile(r"\b(?:[Yy]ou|[Tt]here|can|is|are|has|have|will|should|may)\b")
_INTRODUCED = re.compile(rf".*\b(?:(?:an?|the) |(?=\b{NUMBER} ))(\w[\w'’ -]*)", re.I)


def name_in(lead: str, bold: Sequence[str], is_labelled: bool) -> tuple[str, bool]:
    """The name in the words before the scores, and whether they say more than that.

    They are `is_labelled` if a colon ends them.
    """
    lead = _NO_PART_OF_A_NAME.sub("", lead).rstrip(".")
    if _BORROWS_SCORES.search(lead):
        return "", True
    words = len(lead.split())
    for name in reversed([each.strip(" :.-") for each in bold]):
        counted = rf"(?:\b{NUMBER}x? )?{re.escape(name)}(?: ?\([^()]*\)| x ?\d+)?"
        found = re.search(counted, lead, re.I) if re.search(r"[^\W\d]", name) else None
        if found and words > len(found[0].split()) + 2:
            return found[0], True
    first = _DESCRIPTION.split(lead)[0]
    plain = re.findall(r"\b(?!(?:of|the|and)\b)[a-z]+\b", re.sub(r"\(.*|['’]\w+", "", first))
    if _VERB.search(first) or len(plain) > (8 if is_labelled else 3):
        introduced = _INTRODUCED.fullmatch(lead)
        return (introduced[1] if introduced and len(introduced[1].split()) <= 4 else ""), True
    return first, first != lead


def name_after_prose(lead: str, line: Line) -> str:
    """The name just before some scores, if a room's title or a sentence comes before that."""
    *earlier, last = re.split(r"(?<=[a-z]{2}[.!?:]) ", lead)
    if not (earlier and (run_in_room(line)[0] or len(lead.split()) > 2 * _LONGEST_TITLE)):
        return ""
    if len(last.split()) <= 3 and not _VERB.search(last):
        return last
    introduced = _INTRODUCED.fullmatch(last)
    return introduced[1] if introduced and len(introduced[1].split()) <= 4 else ""


def is_part(text: str) -> bool:
    """Whether this heads a part of a creature's entry, as "Stats" does, and names nobody."""
    return is_label(text) or _CIRCUMSTANCE.fullmatch(text) is not None


def is_label(text: str) -> bool:
    return _PART.fullmatch(text) is not None


def is_subheading(line: Line, heading: Line | None) -> bool:
    """Whether this heading leaves the one above it in force."""
    numbers_it = heading and not heads_many(heading.text) and line.depth > heading.depth
    return is_part(line.text) or bool(numbers_it and _PLACEHOLDER.fullmatch(line.text))


def heads_many(text: str) -> bool:
    return _MANY.fullmatch(text) is not None


def title_text(line: Line) -> str:
    return re.sub(r"^(?:name: ?|\d+[a-z]?(?:[.):]| -) )", "", line.text, flags=re.I).rstrip(": ")


def is_title(line: Line) -> bool:
    """Whether a line is short and no sentence, and so could name what follows."""
    text = title_text(line)
    is_sentence = text.endswith((*".!?,;", '."')) and not (line.bold and text.istitle())
    return (
        len(text.split()) <= _LONGEST_TITLE
        and not (is_sentence or is_part(text) or _DESCRIPTOR.fullmatch(text))
        and line.kind != Kind.ROW
        and any(map(str.isalpha, text))
    )


def title_among(
    above: Sequence[Line], first: Line | None, heading: Line | None, names: Container[int]
) -> Line | None:
    """The line that names the stat line `first`, among the unused lines `above` it.

    `heading` is given if it has named nobody yet, and a weak title then yields to it.
    """
    titles = [line for line in above if is_title(line) and _can_head(line, first)]
    for line in reversed(titles):
        better = heading and not heads_many(title_text(heading))
        touches_a_title = any(
            each.number == line.number - 1
            and each.number not in names
            and _is_strong(each)
            and not heads_many(each.text)
            for each in titles[-3:]
        )
        if _is_strong(line) or not (better or touches_a_title):
            return line
    return None


def _can_head(line: Line, first: Line | None) -> bool:
    if not first:
        return not line.is_item
    if line.is_item:
        return first.number == line.number + 1 and (first.depth > line.depth or not first.is_item)
    return line.depth <= first.depth


def _is_strong(line: Line) -> bool:
    """Whether a title is bold, a list item or in capitals, and so outranks a heading."""
    words = [word for word in title_text(line).split() if len(word) > 3]
    capitals = not any(word.islower() for word in words) and not line.text.islower()
    return bool(line.bold) or line.is_item or (capitals and not line.italic)
