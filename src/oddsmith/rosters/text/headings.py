"""What a heading of an adventure stands for: a room, a list, a table, or only talk."""

import re

from oddsmith.rosters.text.lines import Kind, Line

_KEY = re.compile(
    r"(?:(?:room|area|location|hex|cave|chamber|zone) +#?)?"
    r"(?P<key>[a-z]{0,2}\d{1,4}[a-z]?(?:[-–.]\d{1,3}[a-z]?)?"
    r"|(?-i:[A-Z])(?=[.):] )|(?<= )(?-i:[A-Z]))"
    r"(?: ?[.):]| [-–—]|(?= )|$) *",
    re.I,
)
_A_LIST = re.compile(
    r"\b(?:monsters|npcs?|bestiary|creatures|enemies|foes|characters|hirelings|factions|appendix"
    r"|stats|stat ?blocks|encounters|party|heroes|pcs|pregens|denizens|inhabitants|adversaries"
    r"|side [ab]|teams?|players|allies)\b",
    re.I,
)
_A_PART = re.compile(
    r"\b(?:(?:part|chapter|act) (?:\d+|[ivx]+|one|two|three)"
    r"|level|floor|rooms|areas|locations|key)\b",
    re.I,
)
_RUN_IN_TITLE = re.compile(r"(.{1,50}?)(?:[.:](?= |$)| [-–—] |$)")
_A_TABLE = re.compile(
    r"\b(?:(?:wandering|random) (?:monster|encounter)|(?:encounter|monster|event)s? tables?"
    r"|dungeon events|d\d+\)? (?:encounters|events)|encounters \(\d?d\d+)",
    re.I,
)
_NO_PLACE = re.compile(
    r"\b(?:intro\w*|background|history|overview|summary|synopsis|hooks?|rumou?rs?|credits|notes?"
    r"|contents|licen[sc]e|conclusion|aftermath|epilogue|rewards?|treasures?|items|relics|spells"
    r"|rules|running|timeline|about|what|why|how|if|when|maps?|clues|tactics|conversions?)\b",
    re.I,
)
_SMALL_WORDS = re.compile(r"\b(?:of|the|an?|and|or|in|on|at|to|as|for|with|by|from)\b|\(.*\)|['’]s")
_LONGEST_TITLE = 7


def key_and_name(heading: str) -> tuple[str, str]:
    """`C9. Olm Den` is ("C9", "Olm Den"). A heading with no room number has the key ""."""
    found = _KEY.match(heading)
    is_dice = found and re.fullmatch(r"\d*d\d+ ", found[0])
    return (found["key"], heading[found.end() :]) if found and not is_dice else ("", heading)


def run_in_room(line: Line) -> tuple[str, str]:
    """For "**3. Loft.** Empty but for sacks", the room's title and its name; or else two blanks."""
    number = re.match(r"\s*(\d+[.)] )", line.raw) if line.kind == Kind.NUMBERED else None
    text = f"{number[1]}{line.text}" if number else line.text
    key, rest = key_and_name(text)
    is_marked = key and (not text[0].isdecimal() or text[len(key) :][:1] in ".):")
    found = _RUN_IN_TITLE.match(rest) if is_marked and line.depth <= 1 else None
    if not (found and is_like_a_room(found[1])):
        return "", ""
    return text[: len(text) - len(rest)] + found[1], found[1]


def is_a_list(heading: str) -> bool:
    return _A_LIST.search(heading) is not None or is_a_table(heading)


def is_a_part(heading: str) -> bool:
    """Whether it is like "Chapter 2" or "Lower Level", and so stands over many rooms."""
    return _A_PART.search(heading) is not None


def is_a_table(heading: str) -> bool:
    """Whether what is under it is rolled for, and so is met one row at a time."""
    return _A_TABLE.search(heading) is not None


def is_no_place(heading: str) -> bool:
    """Whether it is like "Background" or "Rumours", whose creatures are only spoken of."""
    return _NO_PLACE.search(heading) is not None


def is_like_a_title(text: str) -> bool:
    """Whether a plain line is a few words with capitals, and no sentence."""
    words = re.findall(r"[^\W\d]\w*", _SMALL_WORDS.sub("", text))
    is_short = 0 < len(words) <= _LONGEST_TITLE and not re.search(r"[.,;!]$|: |\bd\d", text)
    return is_short and not text[0].islower() and all(word[0].isupper() for word in words)


def is_like_a_room(text: str) -> bool:
    """Whether the words after a number are a name, as "Wheel room" is, and no sentence."""
    first, _, others = text.partition(" ")
    is_a_name = len(others.split()) <= 2 and first.istitle() and text[-1].isalpha()
    return is_a_name or is_like_a_title(text)


def likely_depth(title: str) -> int:
    """The level of a heading that has lost its marks."""
    return 2 if key_and_name(title)[0] or is_a_list(title) else 3
