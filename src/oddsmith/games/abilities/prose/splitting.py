"""Cut a note into sentences, and an ability from its label."""

import re
from typing import NamedTuple

_STOP = re.compile(r"(?:(?<=[.!?])|(?<=[.!?][)\"”]))\s+")
_ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e|vs|ft|st|mr|mrs|dr|approx)\.$", re.IGNORECASE)
_LABEL = re.compile(
    r"-?([^\W\d][\w'’&-]{0,30}(?: [\w'’&-]{1,30}){0,4}) ?(?:\(([^()]{1,40})\))?"
    r" ?(?::| [–—-] | >> )\s*"
)
_IN_BRACKETS = re.compile(r"([^\W\d][\w'’-]{0,30}(?: [\w'’-]{1,30}){0,2}) ?\(([^()]{1,200})\)\.?")


class Labelled(NamedTuple):
    """An ability such as `Shriek (once a day): All must save.`, as label, remark and body."""

    label: str
    remark: str
    body: str


def labelled(text: str) -> Labelled | None:
    """The parts of `Gaze: WIL save or flee`, or of `gaze (WIL save or flee)`; or else None."""
    if found := _IN_BRACKETS.fullmatch(text):
        return Labelled(found[1].lower(), "", found[2])
    found = _LABEL.match(text)
    return Labelled(found[1].lower(), found[2] or "", text[found.end() :]) if found else None


def sentences(note: str) -> list[str]:
    """A note's sentences. A labelled ability stays whole, up to the next label."""
    groups: list[list[str]] = []
    in_ability = False
    for sentence in single_sentences(note):
        has_label = labelled(sentence) is not None
        if has_label or not in_ability:
            groups.append([])
        groups[-1].append(sentence)
        in_ability = in_ability or has_label
    return [" ".join(group) for group in groups]


def single_sentences(text: str) -> list[str]:
    groups: list[list[str]] = []
    goes_on = False
    brackets = 0
    for piece in filter(None, _STOP.split(text.strip())):
        if not goes_on:
            groups.append([])
        groups[-1].append(piece)
        brackets = max(0, brackets + piece.count("(") - piece.count(")"))
        goes_on = brackets > 0 or _ABBREVIATION.search(piece) is not None
    return [" ".join(group) for group in groups]
