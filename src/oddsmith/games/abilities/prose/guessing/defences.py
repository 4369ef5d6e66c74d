"""Guess what cannot hurt a creature, hurts it less, or hurts it more."""

import re
from collections.abc import Iterator, Sequence

from oddsmith.games.abilities.prose.guessing.anchors import (
    Find,
    any_of,
    find,
    has,
    is_at_times,
    kinds_in,
    means_any_blow,
    means_ordinary_weapons,
)
from oddsmith.games.abilities.prose.subject import Subject

_HARMED = (
    r"(?:harmed|hurt|damaged|affected|injured|wounded|hit|struck|touched|targeted|cut|pierced)"
)
_HARM = (
    r"(?:harm|hurt|damage|affect|injure|wound|hit|touch|bite|work|cut|scratch|pierce|mark|crack)"
)
_ONLY = rf"""
    only\s(?:be\s|ever\s)?(?:{_HARMED}|vulnerable|susceptible) only\stakes?\s(?:damage|harm)
    (?:{_HARMED}|vulnerable|susceptible|damage|harm)\sonly
    (?:only|nothing\s(?:but|short\sof))\s[^.;]{{1,50}}?\s{_HARM}(?:e?s)?(?=\s(?:it|him|her|the)|$|[.,;])
    (?:needs?|requires?|takes)\s[^.;]{{1,40}}?\sto\s(?:be\s{_HARMED}|{_HARM})
    (?:needed|required)\sto\s{_HARM} alone\s(?:can\s)?{_HARM}s?
"""
_NO_HARM = rf"""
    invulnerab\w+ invincible indestructible unkillable cannot\sbe\s(?:{_HARMED}|killed|slain)
    nothing\s(?:\w+\s){{0,2}}{_HARM}s?\s(?:it|him|her|them)
"""
_IMMUNE = rf"""
    immun\w+ impervious unharmed unaffected unhurt not\s{_HARMED} proof\sagainst ignores?
    no\s(?:\w+\s)?(?:damage|effect|harm|purchase|mark|wound) useless harmless\w* ineffective
    (?:pass|go|slide|slip|sail|swish|whistle|phase|fall)\w*\s(?:\w+\s){{0,2}}through
    (?:cannot|not|never)\s(?:\w+\s)?{_HARM} (?:do|does|deals?|accomplish)\snothing (?:always\s)?miss(?:es)?
    no\s(?:\w+\s){{1,3}}(?:can|will)\s{_HARM} heal(?:s|ed)\s(?:it|him|her|them|by|from) absorbs?
    laughs?\s(?:at|off) splits?\s(?:it|the) (?:break|shatter|snap)s?\s(?:on|against)
"""
_RESISTS = r"""
    resist(?:s|ant|ances?)? half\s(?:\w+\s)?(?:damage|harm) halve[ds] reduced\sdamage
    (?:minimum|minimal|less|little|(?:only|just|most)\s(?:1|d4)(?:\spoint\sof)?)\s(?:damage|effect|harm)
    (?:deals?|do|does)\s(?:only\s)?(?:1|d4|little)(?!\sstr) shrugs?\s(?:\w+\s)?off barely hardly
    (?:glance|bounce|skitter|skid|slide|rattle|ping|clatter)s?\s(?:\w+\s)?off turns?\s(?:aside|away)
    deflects? (?:hard|difficult)\sto\s(?:hit|hurt|harm|wound|strike|target|land) half\sfrom
"""
_WEAK = r"""
    vulnerab\w+ susceptib\w+ weak(?:ness(?:es)?)? double[ds]? enhanced (?:extra|more)\sdamage flammable
"""
_GETS_THROUGH = r"normal(?:ly|\sdamage) full\sdamage as\s(?:normal|usual) (?:work|bite|hurt|harm)s?"
_BUT = (
    r"except unless other\sthan save\sfor apart\sfrom but(?=\s\w+(?:\s\w+)?\W*$) not\smade without"
)
_HAS_NO_BODY = r"incorpor\w+ intangible insubstantial"
_UNSEEN = r"invisible invisibility"
# Signs that impaired attacks are those made on it, and signs that they are its own or a victim's.
_ON_IT = r"against at\s(?:it|him|her|them) vs\.? versus facing on\s(?:it|him|her|them) to\shit"
_NOT_ON_IT = r"save (?:its|his|her|their)\s(?:own\s)?attacks? victims? targets?"
_STATES = {"sleep": "immune to sleep", r"charm\w* mind[-\s]\w+ mental": "immune to charm"}
_SETS_THE_SCENE = r"^(?:[^:]*:\s)?(?:if|when\w*|while|in|during|at|on|under\w*)"
_NOT_OF_WEAPONS = r"mental mind[-\s]\w+ charm\w* sleep psychic persuasion fear disease such"
_WEAPONS = ("slashing", "piercing", "blunt", "ranged", "melee")
_BETWEEN_CLAUSES = re.compile(
    r"[;.] | - |(?:,? (?:but|whereas|though|however)|, while)\b(?= \w+ \w+ \w)"
    r"|,? and (?=(?:\w+ ){1,2}(?:attacks|weapons) (?:\w+ ){0,2}(?:are|deal|do)\b|can|takes?|is |only)"
    r"|, (?=(?:only|takes?|immune|resist|weak|vulnerable|half)\b)"
)


def defences_in(text: str, subject: Subject, is_likely: bool) -> Iterator[Find]:
    """A find for each clause that speaks of what hurts it."""
    clauses = _BETWEEN_CLAUSES.split(text)
    ways_in = [*subject.ways_in, *(kind for it in clauses for kind in harmful_kinds(it, subject))]
    is_likely = is_likely and not (has(_SETS_THE_SCENE, text) and is_at_times(clauses[0]))
    finds = [
        found
        for clause in clauses
        if (found := _defence(clause, subject, ways_in, is_likely and not is_at_times(clause)))
    ]
    is_likely = is_likely and not is_at_times(text)
    yield from finds
    if finds or subject.is_warded:
        return
    if has(_HAS_NO_BODY, text):
        is_its_nature = bool(any_of(_HAS_NO_BODY).match(text)) and (":" in text or len(text) < 30)
        yield _warding(["immune to"], ["mundane"], ways_in, is_likely and is_its_nature)
    elif has(_UNSEEN, text) and not has(r"sees? detects? spells?\w* casts?", text):
        is_always = is_likely and not has(r"can until", text)
        yield find("Is it hard to hit?", "resists all", is_likely=is_always)


def harmful_kinds(clause: str, subject: Subject) -> list[str]:
    """The kinds that a clause says hurt it as usual, or more."""
    is_denied = has(_IMMUNE, clause) or has(_RESISTS, clause) or has("impaired", clause)
    is_harmful = has(_WEAK, clause) or has(_GETS_THROUGH, clause) or has(_ONLY, clause)
    return kinds_in(clause, subject) if is_harmful and not is_denied else []


def _defence(clause: str, subject: Subject, ways_in: Sequence[str], is_likely: bool) -> Find | None:
    plain = re.sub(r"\bnon-(?!metal)(\w+)", r"mundane except \1", clause)
    named, *rest = any_of(_BUT).split(plain, 1)
    kinds, excepted = kinds_in(named, subject), [*kinds_in(" ".join(rest), subject), *ways_in]
    if has(_ONLY, clause) and not has(_RESISTS, clause):
        return _warding(["immune to"], ["mundane"], [*kinds, *excepted], is_likely)
    if has(_NOT_OF_WEAPONS, named) and not kinds and not has("weapons?", named):
        spared = ", ".join(words for cue, words in _STATES.items() if has(cue, named))
        is_so = spared and has(r"immun\w+ unaffected", named)
        return (
            find("Is its mind proof against spells?", spared, is_likely=is_likely)
            if is_so
            else None
        )
    is_ordinary = means_ordinary_weapons(named) and set(kinds).isdisjoint(_WEAPONS)
    if is_ordinary and (means_any_blow(named) or not kinds):
        kinds = ["mundane", *(kind for kind in kinds if kind != "magic")]
    verbs = _verbs(named, kinds)
    is_of_any = means_any_blow(named) or has(_NO_HARM, named) or has(r"to\s(?:hit|strike)", named)
    if verbs and not kinds and is_of_any:
        is_all = verbs[0] == "resists" and not excepted and not has("weapons?", named)
        kinds = ["all" if is_all else "mundane"]
    return _warding(verbs, kinds, excepted, is_likely) if verbs and kinds else None


def _warding(
    verbs: Sequence[str], kinds: Sequence[str], ways_in: Sequence[str], is_likely: bool
) -> Find:
    is_broad = verbs[0] != "weak to" and not {"mundane", "all"}.isdisjoint(kinds)
    needless = (*kinds, "melee", "magic" if "mundane" in kinds else "")
    excepted = [kind for kind in dict.fromkeys(ways_in) if is_broad and kind not in needless]
    named = " or ".join(kinds) + (f" except {' or '.join(excepted)}" if excepted else "")
    what = "ordinary weapons" if is_broad else f"{' or '.join(kinds)} attacks"
    asks = f"Does it resist {what}?" if verbs[0] == "resists" else f"Is it {verbs[0]} {what}?"
    return find(asks, *(f"{verb} {named}" for verb in verbs), is_likely=is_likely)


def _verbs(clause: str, kinds: Sequence[str]) -> list[str]:
    """What the clause may say of those kinds, likeliest first."""
    if has(r"ignores?\s(?:[\w-]+\s){0,3}(?:armor|hp|morale|critical|shields?)", clause):
        return []
    is_own = has(_NOT_ON_IT, clause) and not has(_ON_IT, clause)
    if has(r"impair\w*", clause):
        return (
            ["resists"]
            if (has(_ON_IT, clause) or kinds or "attacks" in clause) and not is_own
            else []
        )
    if has(_RESISTS, clause):
        is_vague = has(r"off aside deflects?", clause)
        return [] if is_own else ["resists", "immune to"][: 1 + is_vague]
    if has(_NO_HARM, clause) or (has(_IMMUNE, clause) and not is_own):
        return ["immune to"]
    is_of_others = kinds and set(kinds).isdisjoint(("mundane", "melee", "ranged")) and not is_own
    return ["weak to"] if has(_WEAK, clause) and is_of_others else []
