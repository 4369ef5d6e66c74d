"""Guess what cannot hurt a creature, hurts it less, or hurts it more."""

import re
from collections.abc import Iterator, Sequence

from oddsmith.games.abilities.prose.guessing.cues import Find, cue, find, has, is_at_times, kinds_in
from oddsmith.games.abilities.prose.subject import Subject

_WEAPONS = ("slashing", "piercing", "blunt", "ranged", "melee")
_BANES = ("magic", "silver", "iron", "holy")
_BETWEEN_CLAUSES = re.compile(
    r"[;.] | - |,? (?:whereas|though|tho|however) |(?:(?<!thing),? but|, while)\b(?= \w+ \w+ \w)"
    r"|,? and (?=(?:\w+ ){1,2}(?:attacks|weapons) (?:\w+ ){0,2}(?:are|deal|do)\b|can|take|is |only)"
    r"|, (?=(?:only|takes?|immune|resist|weak|vulnerable|half|(?:\w+ ){1,3}(?:are|is) enhanced)\b)"
    r"|, (?=(?:\w+ ){1,3}(?:full|normal) damage)"
    r"| \((?=\w+ (?:ok|works?|hurts?)\b)"
)


def defences_in(text: str, passage: str, subject: Subject, is_likely: bool) -> list[Find]:
    """A find for each clause of a sentence that speaks of what hurts it.

    Any clause of the passage around it may name what gets through.
    """
    clauses, around = _BETWEEN_CLAUSES.split(text), _BETWEEN_CLAUSES.split(passage)
    ways_in = [*subject.ways_in, *(kind for it in around for kind in _harmful_kinds(it, subject))]
    is_likely = is_likely and not (has("sets the scene", text) and is_at_times(clauses[0]))
    for parts in (clauses, [text] if clauses[1:] else []):
        finds = (_defence(it, subject, ways_in, is_likely and not is_at_times(it)) for it in parts)
        if found := list(filter(None, finds)):
            return found
    return []


def hints_of_defences(text: str, subject: Subject) -> Iterator[Find]:
    """What a text in which nothing else was found may yet mean, as if it has no body."""
    if subject.is_warded:
        return
    ways_in = [*subject.ways_in, *(it for it in kinds_in(text, subject) if it not in _WEAPONS)]
    if has("no body", text):
        is_its_nature = bool(cue("no body").match(text)) and (":" in text or len(text) < 30)
        yield _warding(["immune to"], ["mundane"], ways_in, is_its_nature and not is_at_times(text))
    elif has("unseen", text):
        is_always = not (has("unseen at times", text) or is_at_times(text))
        yield find("Is it hard to hit?", "resists all", is_likely=is_always)
    elif (
        has("weapon", text)
        and has("no", text)
        and not (has("not on it", text) or has("for sale", text))
    ):
        yield _warding(["immune to", "resists"], ["mundane"], ways_in, is_likely=False)


def _harmful_kinds(clause: str, subject: Subject) -> list[str]:
    """The kinds that a clause says hurt it as usual, or more."""
    is_denied = any(has(name, clause) for name in ("immune", "resists", "impaired"))
    is_harmful = any(has(name, clause) for name in ("weak", "gets through", "only"))
    return kinds_in(clause, subject) if is_harmful and not is_denied else []


def _defence(clause: str, subject: Subject, ways_in: Sequence[str], is_likely: bool) -> Find | None:
    clause = re.sub(r"\b(?:all )?non-(?!metal)", "mundane weapons except ", clause)
    named, *rest = cue("except").split(clause, 1)
    kinds, excepted = kinds_in(named, subject), [*kinds_in(" ".join(rest), subject), *ways_in]
    if has("only", clause) and not has("resists", clause):
        return _warding(["immune to"], ["mundane"], [*kinds, *excepted], is_likely)
    if has("no weapon", named) and not (kinds or has("weapon", named)):
        spared = [f"immune to {it}" for it in ("sleep", "charm") if has(it, named)]
        asks = "Is its mind proof against spells?"
        return find(asks, ", ".join(spared)) if spared and has("immune", named) else None
    is_ordinary = has("ordinary", named) and set(kinds).isdisjoint(_WEAPONS)
    if has("other weapons", named):
        kinds = ["mundane", *(kind for kind in kinds if kind not in (*_WEAPONS, "magic"))]
    elif is_ordinary and (has("any blow", named) or not kinds):
        kinds = ["mundane", *(kind for kind in kinds if kind != "magic")]
    verbs = _verbs(named, kinds) or _verbs(clause, kinds)
    if verbs and not kinds and any(has(it, named) for it in ("any blow", "no harm", "on it")):
        is_all = verbs[0] == "resists" and not excepted and not re.search(r"weapon", named)
        kinds = ["all" if is_all else "mundane"]
    return _warding(verbs, kinds, excepted, is_likely) if verbs and kinds else None


def _verbs(clause: str, kinds: Sequence[str]) -> list[str]:
    """What the clause may say of those kinds, likeliest first."""
    if has("not a ward", clause):
        return []
    if has("no harm", clause):
        return ["immune to"]
    if has("not on it", clause) and not has("on it", clause):
        return []
    if has("impaired", clause):
        return ["resists"] if kinds or has("on it", clause) or has("any blow", clause) else []
    if has("resists", clause):
        return ["resists", "immune to"] if has("glances", clause) else ["resists"]
    if has("immune", clause):
        return ["immune to"]
    is_of_others = kinds and set(kinds).isdisjoint(("mundane", "melee", "ranged"))
    return ["weak to"] if has("weak", clause) and is_of_others else []


def _warding(
    verbs: Sequence[str], kinds: Sequence[str], ways_in: Sequence[str], is_likely: bool
) -> Find:
    is_broad = verbs[0] != "weak to" and not {"mundane", "all"}.isdisjoint(kinds)
    needless = (*kinds, "melee", "magic" if "mundane" in kinds else "")
    excepted = [kind for kind in dict.fromkeys(ways_in) if is_broad and kind not in needless]
    named = " or ".join(kinds) + (f" except {' or '.join(excepted)}" if excepted else "")
    what = "ordinary weapons" if is_broad else f"{' or '.join(kinds)} attacks"
    asks = f"Does it resist {what}?" if verbs[0] == "resists" else f"Is it {verbs[0]} {what}?"
    readings = [f"{verb} {named}" for verb in verbs]
    # "Swords and arrows" may stand for all weapons.
    if len(set(kinds) & set(_WEAPONS)) > 1 and verbs[0] != "weak to":
        readings.append(f"{verbs[0]} mundane")
    # Such kinds are more often all that hurts it, so the sentence may have been read backward.
    if set(kinds) <= set(_BANES) and verbs[0] != "weak to":
        others = [kind for kind in kinds if kind != "magic"]
        readings += [f"{verbs[0]} mundane except {' or '.join(others)}"] if others else []
    return find(asks, *readings, is_likely=is_likely)
