"""Find where an adventure's prose speaks of its creatures, and how many it says there are."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import accumulate, takewhile
from typing import NamedTuple

from oddsmith.errors import OddsmithError
from oddsmith.rosters.counts import is_plural, says_several, singulars
from oddsmith.rosters.meetings import Foes
from oddsmith.words import fold, plain_dashes

_LONGEST_NAME = 6
# So many letters of a word are enough to say that it starts no name, even in the plural.
_STEM = 2
_WORD = re.compile(r"[^\W\d_]+(?:['’]s?)?")
_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_NUMBERS = {word: str(n) for n, word in enumerate(_SMALL.split(), 1)} | {
    **dict.fromkeys(("a", "an", "another", "lone", "single", "solitary"), "1"),
    **dict.fromkeys(("pair of", "couple of", "brace of", "both", "twin"), "2"),
    "trio of": "3",
    "half a dozen": "6",
    "half dozen": "6",
    "half-dozen": "6",
    "dozen": "12",
    "sixteen": "16",
    "eighteen": "18",
    "twenty": "20",
    "score of": "20",
    "two dozen": "24",
    "thirty": "30",
    "forty": "40",
    "fifty": "50",
    "hundred": "100",
}
_WORDS = "|".join(sorted(_NUMBERS, key=len, reverse=True))
_FIGURE = r"\d{0,2}d\d{1,3}(?: ?\+ ?\d{1,2})?|\d{1,3}"
NUMBER = rf"(?:(?:\d{{1,2}}|{_SMALL.replace(' ', '|')})(?:-| to | or ))?(?:{_FIGURE}|{_WORDS})"
_NO_ADJECTIVE = (
    r"(?:of|the|and|or|in|on|at|to|by|for|from|with|per|if|that|is|are|ft|feet|foot|[gsc]p|hp|str"
    rf"|dex|wil|damage|chance|\w*[^su\W]s|{_WORDS})\b"
)
_ADJECTIVES = rf"(?:(?!{_NO_ADJECTIVE})[^\W\d][\w-]*,? ){{0,3}}"
_COUNT_BEFORE = re.compile(
    rf"(?<![\w.'’#/-])(?<!room )(?<!area )(?<!page )(?<!level )({NUMBER})"
    rf"(?: ?[x×]| of (?:the|his|her|its|their))? {_ADJECTIVES}$"
)
_COUNT_AFTER = re.compile(
    rf" ?(?:\((?:x ?)?({_FIGURE}|\d+-\d+)x?\)|[x×] ?(\d{{1,3}})\b|[:\t] ?({NUMBER})(?=$|[.,;\t]))"
)
_A_FEW = re.compile(rf"\b(?:several|few|some|multiple|handful of) {_ADJECTIVES}$")
_MANY = re.compile(
    r"\b(?:many|numerous|countless|(?:dozen|score|pack|band|group|gang|swarm|horde|flock|herd|mob"
    rf"|troop|squad|patrol|tribe|nest|colony|crowd)s? of) {_ADJECTIVES}$"
)
_ITS_USUAL_NUMBER = re.compile(
    r"\b(?:(?:number|no\.?|#) appearing:?|appearing:?|^number:|^enc\.|there are"
    rf"|(?:pack|band|group|gang|swarm|flock|herd|troop|patrol)s of) ({NUMBER})(?![\w+]| or more)"
)
_GONE = re.compile(
    r"\b(?:no|dead|slain|stuffed|painted|carved|sculpted|(?:remains|corpses?|bod(?:y|ies)|bones"
    r"|heads?|skulls?|statues?|carvings?|paintings?|murals?|images?|signs?|tracks|sounds?|smell) of"
    rf"|depict\w+|show(?:s|ing))(?: (?:the|{NUMBER}))? (?:[\w-]+ ){{0,2}}$"
)
_SPOKEN_OF = re.compile(
    r"\b(?<!guarded )(?<!inhabited )(?<!occupied )(?<!accompanied )(?<!attacked )"
    r"(?<!led )(?<!home )(?<!flanked )(?<!attended )(?<!ambushed )(?<!lair )"
    r"(?:by|from|to|of|for|about|against|than|like|as|fears?|hates?|alerts?|warns?|see) "
    r"(?:the |an? |[\w-]+ )?$"
)
_A_THING_OF_ITS = re.compile(
    r" (?:(?:corpse|bod(?:y|ie)|carcass|bone|skull|skeleton|head|track|footprint|statue|mask|egg"
    r"|dropping|pelt|skin|web|room|cave)e?s?|dung|blood|hide|lair|den|nest|hive|camp|graffiti"
    r"|language|venom|meat)\b"
)
_LIES_DEAD = re.compile(
    r"(?: [\w']+){0,4} (?:l(?:ies?|ay)|are|is|was|were|hangs?) (?:long )?"
    r"(?:dead|slain|killed|smashed|squashed|crushed|destroyed|in pieces)\b"
)
_ELSEWHERE = re.compile(r"(?: \w+)? (?:\(?(?:in|from|of|see) |\()(?:room|area|#) ?\w")
_PERHAPS = re.compile(
    r"\b(?:if|unless|may|might|could|chance|sometimes|otherwise|at night|by day)\b"
    r"|\d%|\b\d-? ?in-? ?\d|\b(?:dead|next door|heard?|(?:room|area) \d+)\b|\([a-z]\d+\)"
)
_IS_THERE = re.compile(
    r"\b(?:here|(?:guard|lurk|attack|sleep|wait|sit|stand|appear|emerg|liv|dwell|nest|hid|patrol"
    r"|roost|rest|feast|ambush|block|inhabit|occup|crouch|prowl|ris|charg|argu|work)(?:e?s?|ing))\b"
)
_MORE = re.compile(r"\b(?:more|other|another|additional|further) (?:[\w-]+ )?$")
# Old adventures write 2d6 as 2-12.
_DICE = (4, 6, 8, 10, 12, 20)
A_FEW, MANY = "d4+1", "2d6"


class Mention(NamedTuple):
    """`number` is "" if none is given, and only our guess if it `is_vague`.

    It `is_doubtful` if the creature may not be there, and `is_more` on top of earlier ones.
    """

    number: str
    sentence: str
    is_vague: bool = False
    is_doubtful: bool = False
    is_more: bool = False
    starts_it: bool = False


class Bestiary:
    """Finds these names in a text: singular or plural, in full or by a part that no other has."""

    def __init__(self, names: Iterable[str]) -> None:
        whole, parts = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
        for name in dict.fromkeys(names):
            first, *others = _ways_to_say(name)
            for index, ways in ((whole, [first]), (parts, others)):
                for key in {key for way in ways for key in _keys(way)}:
                    index[key].append(name)
        self._names = {key: its for key, its in parts.items() if len(its) == 1} | whole
        self._whole = set(whole)
        self._starts = {key[:end] for key in self._names for end in range(1, len(key) + 1)}
        self._called = cache(self.called)

    def called(self, text: str) -> list[str]:
        """The names that these words may stand for."""
        words = re.sub(r"^the ", "", text, flags=re.I)
        return next(filter(None, map(self._names.get, _keys(words))), [])

    def has_all_of(self, text: str) -> bool:
        """Whether these words are the whole of a name."""
        return not self._whole.isdisjoint(_keys(re.sub(r"^the ", "", text, flags=re.I)))

    def mentions(self, sentence: str) -> Iterator[tuple[list[str], Mention]]:
        """Each mention of a creature that may be there, with all the names that it could mean."""
        text = plain_dashes(sentence).lower()
        named = list(self._named_in(text))
        starts = {start for start, _, _ in named}
        for start, end, names in named:
            before, after = text[:start][-80:], text[end:][:80]
            # In "giant rats", the first name is only an adjective.
            is_a_noun = not (after[:1] == " " and end + 1 in starts)
            found = _mention(sentence, before, text[start:end], after) if is_a_noun else None
            if found and (
                found.number or self._is_its_name(sentence[start : end + 3], end - start)
            ):
                yield names, found

    def _is_its_name(self, typed: str, length: int) -> bool:
        """With no number, "the baby" is not the God Baby, and "Cricket Forest" is no cricket."""
        is_whole = self.has_all_of(typed[:length])
        return (is_whole or typed[:1].isupper()) and not re.fullmatch(" [A-Z][a-z]", typed[length:])

    def _named_in(self, text: str) -> Iterator[tuple[int, int, list[str]]]:
        """Where each name starts and ends. The longest is taken."""
        words, taken = list(_WORD.finditer(text)), 0
        folded = [fold(word[0]) for word in words]
        for at, first in enumerate(words):
            if first.start() < taken or folded[at][:_STEM] not in self._starts:
                continue
            # Only a name's last word may be in the plural, so those before are as it has them.
            so_far = accumulate(folded[at : at + _LONGEST_NAME - 1])
            most = 1 + len(list(takewhile(self._starts.__contains__, so_far)))
            for last in reversed(words[at : at + most]):
                said = text[first.start() : last.end()]
                if not re.search(r"[.,;:\t\d]|['’]s?$", said) and (names := self._called(said)):
                    yield first.start(), (taken := last.end()), names
                    break


def _ways_to_say(name: str) -> list[str]:
    """All of a name without its brackets; then `Hogboon`, `Goblin King` and `King`."""
    bare = re.sub(rf"^(?:the|{NUMBER}) | ?\(.*", "", name, flags=re.I) or name
    parts = [it for it in re.split(r",? the |, | - | of (?:the )?", bare, flags=re.I) if it.strip()]
    nouns = [part.split()[-1] for part in parts[:1]]
    return [bare, *(each for each in (*parts, *nouns) if len(each) > 3)]


def _keys(words: str) -> list[str]:
    return [key for key in map(fold, (words, *singulars(words))) if len(key) > 1]


def _mention(sentence: str, before: str, said: str, after: str) -> Mention | None:
    is_an_adjective = _A_THING_OF_ITS.match(after) and not says_several(said)
    if (
        _GONE.search(before)
        or is_an_adjective
        or _LIES_DEAD.match(after)
        or _ELSEWHERE.match(after)
    ):
        return None
    ahead, behind = _COUNT_BEFORE.search(before), _COUNT_AFTER.match(after)
    number = figure(next(filter(None, behind.groups())) if behind else ahead[1] if ahead else "")
    is_plural_here = says_several(said)
    if number == "1" and is_plural_here and ahead and not ahead[1].isdecimal():
        number = ""
    # In "three hold whole imp skulls", the number is not of imps.
    if ahead and ahead[1].isalpha() and ahead.end(1) + 1 < len(before) and not is_plural(said):
        number = "1" if number == "1" else ""
    # "Nine desks, with a clerk at each."
    if number == "1" and re.match(r"(?: \w+){0,3} (?:at|in|on|under|behind) each\b", after):
        number, is_plural_here = "", True
    vague = "" if number else MANY if _MANY.search(before) else A_FEW if is_plural_here else ""
    is_counted = number not in ("", "1") or vague == MANY or _A_FEW.search(before)
    if _SPOKEN_OF.search(before) and not is_counted:
        return None
    lead = before[: ahead.start()] if ahead else before
    starts_it = re.fullmatch(r"\W*(?:the |an? )?", lead) is not None
    is_alone = starts_it and not re.search(r"\w", after[behind.end() if behind else 0 :])
    is_there = (
        is_counted
        or is_alone
        or (starts_it and (number or vague))
        or _IS_THERE.search(sentence.lower())
    )
    is_doubtful = not is_there or _PERHAPS.search(sentence.lower()) is not None
    is_more = _MORE.search(before) is not None
    return Mention(number or vague, sentence, bool(vague), is_doubtful, is_more, starts_it)


def usual_number(note: str) -> str:
    """What a creature's own note says of its number, as in "Hunts in packs of 2d6"; or ""."""
    found = _ITS_USUAL_NUMBER.search(plain_dashes(note).lower())
    return figure(found[1]) if found else ""


def figure(number: str) -> str:
    """A number, a range or dice, as a head count; or "" if it can be none."""
    said = [_NUMBERS.get(it, it) for it in re.split(r"(?<!half)-| to | or ", number.lower())]
    found = said[-1].replace(" ", "")
    if said[1:] and all(map(str.isdecimal, said)):
        low, high = map(int, said)
        is_dice = low and high % low == 0 and high // low in _DICE
        found = (
            f"{low}d{high // low}" if is_dice else f"d{high - max(low, 1) + 1}+{max(low - 1, 0)}"
        )
    with suppress(OddsmithError, ValueError):
        return str(Foes("", found).heads)
    return ""
