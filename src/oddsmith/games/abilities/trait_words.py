"""Read traits and triggers from the pieces of a stat line."""

import re
from collections.abc import Collection, Iterable

from oddsmith.engine.contract import Reach
from oddsmith.errors import UnreadableError, within
from oddsmith.games.abilities.ability import Words
from oddsmith.games.abilities.effects import Heal
from oddsmith.games.abilities.riders import Rider, amended_rider, read_rider
from oddsmith.games.abilities.traits import BROAD_KINDS, Is, Trait
from oddsmith.words import is_slip_for, quoted

MOST_BLOWS = 6

_BY_WORDS = {each.words: each for each in Is}
_OF_KINDS = "|".join(each.words for each in Is if each.takes == "kinds")
_ABOUT_KINDS = re.compile(rf"({_OF_KINDS}|only hurt by) (.+?)(?: except (.+))?")
_TRIGGERS = "|".join(each.words for each in Is if each.takes == "an effect")
_TRIGGER = re.compile(rf"({_TRIGGERS})(?: by (.+?)(?: except (.+?))?)?: ?(.+)")
_IF = re.compile(r"if ([^\W\d][\w '’-]{0,39}): ?(.+)", re.I)
_LEADS_UP = re.compile(r"^(?:(?:it is|it's|in|at|on|under|the|a) )+")
_GOES_ON = re.compile(r"(?:except|unless|but|while|when|if)\b[^:]*$|(?:or|and) [a-z]+$", re.I)
# These speak of weapons, and never of the normal or the steel type.
_ORDINARY = re.compile(r"\b(?:normal(?=.* (?:weapon|attack))|ordinary|non-?magic(?:al)?)\b")
_STEEL_WEAPONS = re.compile(r"\b(?:steel|rock|flying)\b.* weapon")


def circumstance_named(text: str) -> str:
    """One spelling for a circumstance, so that "In the Sunlight" is "sunlight"."""
    return _LEADS_UP.sub("", " ".join(text.lower().split()))


def split_circumstance(piece: str) -> tuple[str, str]:
    """`if sunlight: weak to all` as its circumstance and the rest. The first may be empty."""
    found = _IF.fullmatch(piece)
    return (circumstance_named(found[1]), found[2]) if found else ("", piece)


def with_traits_whole(pieces: Iterable[str], words: Words) -> list[str]:
    """Join what commas have cut up, since half of `only hurt by silver, magic or fire` is wrong."""
    kinds = "|".join(map(re.escape, (*words.kinds, *BROAD_KINDS)))
    whole: list[str] = []
    for piece in pieces:
        last = split_circumstance(whole[-1])[1].lower() if whole else ""
        names_kinds = _ABOUT_KINDS.fullmatch(last)
        if names_kinds and _GOES_ON.match(piece):
            whole[-1] += f" {piece}"
        elif names_kinds and re.fullmatch(rf"(?:{kinds})(?: (?:or|and) \w+)*", piece, re.I):
            whole[-1] += f" or {piece}"
        elif (found := _TRIGGER.fullmatch(last)) and _riders(f"{found[4]}, {piece}", words):
            whole[-1] += f", {piece}"
        else:
            whole.append(piece)
    return whole


def read_traits(piece: str, words: Words, spared: Collection[str] = ()) -> list[Trait]:
    """The traits that a piece gives: none if it names an unknown kind, and one for each effect.

    `spared` are the other words that may follow "immune to", such as sleep.
    """
    circumstance, text = split_circumstance(piece)
    text = text.lower().strip("()").replace("paralysed", "paralyzed")
    if found := _TRIGGER.fullmatch(text):
        traits = _triggers(found, words)
    else:
        trait = _about_kinds(text, words, spared) or _simple(text, words)
        traits = [trait] if trait else []
    return [trait._replace(circumstance=circumstance) for trait in traits]


def _simple(text: str, words: Words) -> Trait | None:
    if text in _BY_WORDS and _BY_WORDS[text].takes == "nothing":
        return Trait(_BY_WORDS[text])
    first, _, rest = text.partition(" ")
    being = _BY_WORDS.get(first)
    if being and being.takes == "an amount" and (heal := Heal.read(f"heals {rest}", words)):
        return Trait(being, amount=heal.amount, score=heal.score)
    if being and being.takes == "times" and (found := re.fullmatch(r"twice|(\d{1,9}) times", rest)):
        return Trait(
            being, times=within(int(found[1] or 2), 2, MOST_BLOWS, "The number of attacks")
        )
    return None


def _triggers(found: re.Match[str], words: Words) -> list[Trait]:
    being, known = _BY_WORDS[found[1]], [*words.kinds, *BROAD_KINDS]
    named, excepted = (_kinds(found[at] or "", known, found[0]) for at in (2, 3))
    if named is None or excepted is None or (named and being != Is.STRUCK):
        return []
    riders = _riders(found[4], words)
    for rider in riders:
        if rider.critical or rider.does.follows_damage or rider.onto == Reach.ALLY:
            raise UnreadableError(f"In {quoted(found[0])}, {quoted(rider.in_words)} needs a move.")
    kinds = named or ("all",) if being == Is.STRUCK else ()
    return [Trait(being, kinds, excepted, rider=rider) for rider in riders]


def _riders(text: str, words: Words) -> list[Rider]:
    """The effects in a list, or none unless all of it is understood."""
    riders: list[Rider] = []
    for detail in re.split(r", ?| and ", text):
        if riders and (amended := amended_rider(riders[-1], detail, words)):
            riders[-1] = amended
        elif rider := read_rider(detail, words):
            riders.append(rider)
        else:
            return []
    return riders


def _about_kinds(text: str, words: Words, spared: Collection[str]) -> Trait | None:
    if not (found := _ABOUT_KINDS.fullmatch(text)):
        return None
    known = [*words.kinds, *BROAD_KINDS, *(spared if found[1] == Is.IMMUNE.words else ())]
    named, excepted = (_kinds(each, known, text) for each in found.groups("")[1:])
    if named is None or excepted is None:
        return None
    if found[1] == "only hurt by":
        return None if excepted else Trait(Is.IMMUNE, ("all",), named)
    return Trait(_BY_WORDS[found[1]], named, excepted)


def _kinds(words: str, known: Collection[str], text: str) -> tuple[str, ...] | None:
    if _STEEL_WEAPONS.search(words):
        return None
    words = re.sub(r" (?:damage|attacks?|weapons?)\b", "", _ORDINARY.sub("mundane", words))
    named = re.split(r" or | and |/", words.replace("bludgeoning", "blunt"))
    unknown = [kind for kind in named if kind and kind not in known]
    for word in unknown:
        for kind in known:
            if (
                len(kind) > 3
                and word[0] == kind[0]
                and is_slip_for(word, kind)
                and word != f"{kind}s"
            ):
                raise UnreadableError(f"In {quoted(text)}, {word} is unknown. Did you mean {kind}?")
    return None if unknown else tuple(dict.fromkeys(filter(None, named)))
