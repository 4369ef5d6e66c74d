"""One line of a typed character sheet, as the facts that it gives."""

import re
from collections.abc import Iterator
from functools import lru_cache

from oddsmith.games.ogres.text.facts import COMBAT, LABELLED, LISTS, OWN_ROLLS, Fact, facts_in
from oddsmith.games.ogres.text.spells import has_details, is_spell
from oddsmith.games.ogres.text.tiers import TIER_BONUSES
from oddsmith.games.ogres.text.traits import lists_traits
from oddsmith.games.ogres.vocabulary import (
    ABILITIES,
    CLASSES,
    PEOPLES,
    TIER_MARKS,
    TIERS,
    save_name,
)
from oddsmith.games.stat_lines import hide, split
from oddsmith.words import plain_dashes, tidy

# What a list of class abilities may hold among its names.
TALENTS = frozenset({"skill", "casting", "melee_combat", "ranged_combat", "per_round"})

# A sub-heading is known by its last word, which says what a bonus under it is.
_HEADINGS = {
    **dict.fromkeys(["skills", "abilities", "attributes", "scores", "stats"], "facts"),
    **dict.fromkeys(["percentile", "combat", "tiers", "bonuses", "features", "talents"], "facts"),
    **dict.fromkeys(["saves", "throws"], "saves"),
    **dict.fromkeys(["attack", "attacks"], "attacks"),
    **dict.fromkeys(["gear", "equipment", "inventory", "items", "weapons", "possessions"], "notes"),
    **dict.fromkeys(["spells", "cantrips", "rituals", "known"], "spells"),
    **dict.fromkeys(["notes", "note", "languages", "powers", "description"], "notes"),
    **dict.fromkeys(["touchstones", "touchstone", "familiar", "armor", "armour"], "notes"),
}
_NO_HEADING = re.compile(r"(?:extra|supernatural|sneak|multiple) attacks?", re.I)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_NTH = rf"(\d{{1,3}}(?:st|nd|rd|th)|{'|'.join(_ORDINALS)})"
_BY_LEVEL = re.compile(
    rf"(?:{_NTH}(?:[ -]level)?|level (\d{{1,2}}))(?: spells?)?(?: ?\([^()]*\))? ?(?::| -) ?(.+)",
    re.I,
)
_NEXT_LEVEL = re.compile(r"[,;.] (?=(?:\d(?:st|nd|rd|th)(?:[ -]level)?|level \d): )", re.I)
_CLASS = rf"(?:{'|'.join(CLASSES)})"
_KIND = rf"(?:(?:{_CLASS}|{'|'.join(PEOPLES)})\b[ ,/()*-]{{0,3}}+){{1,6}}+"
_CLASS_LINE = re.compile(
    rf"(?:class(?: ?(?:/|&|and) ?level)?: ?)?(?:(?:{_KIND})?{_NTH}[ -]level\b"
    r"(?:[^:\d]|\d+[snrt][tdh]){0,60}"
    rf"|{_KIND}(?:\w+, )?(?:level|lvl):? (\d{{1,3}})\)?|level:? (\d{{1,3}})(?::| -|,)? {_KIND})",
    re.I,
)
_KIND_ALONE = re.compile(
    rf"(?:class(?: ?/ ?level)?: ?)?{_KIND}(?:(?<=\()[^()\d]*\)|(\d{{1,3}})\)?"
    rf"(?: ?/ ?{_KIND}\d{{1,3}})*(?: ?\([^()]*\))?)?",
    re.I,
)
_COLUMNS = re.compile(
    r"(?:(?:ability|attribute|stat|score|bonus|mod|modifier|tier|value)\b ?){2,}", re.I
)
_SAVES = re.compile(
    r"(?:^|(?<=[\d%)] ))sav(?:es?|ing throws?)(?: bonus(?:es)?)? ?[:=]? ?(?=[-+]?\d)", re.I
)
_AFTER_SAVES = re.compile(
    r" (?=(?:fate points|hp|vitality|ac|dv|(?:melee|ranged|attack|damage)(?: bonus)?):? [-+]?\d"
    r"|check bonus)",
    re.I,
)
# Neither the comma of 1,200 nor the one before an ability's tier.
_SEPARATOR = re.compile(
    rf"[;|•·]|(?<!\d) / | / (?![-+\d])|(?<=\D\d) / (?=\d+ [a-z])|(?<=[\d%)])\. (?=[a-z])"
    rf"|,(?!\d{{3}}| ?(?:{'|'.join(TIER_MARKS)})(?! ?[-+:=\w]))",
    re.I,
)
_TALENTS_LABEL = re.compile(r"special|.*\bpowers", re.I)

_CLAUSE_END = re.compile(r"[,;.]? (?:and )?(?=[-+]\d)|(?<=[^\W\d])[,;] (?=[^,;]*\d)|(?<=\d)[,;] ")
_CLAUSE = re.compile(
    r"(?P<bonus>[-+]\d{1,9}|\d{1,9}(?= |$))(?: bonus)?(?: (?P<to>to|on|for)\b)?"
    r"(?P<every> (?:all|every\w*)\b)?(?P<others> (?:others?|else)\b)?(?: sav\w+(?: throws?)?)?"
    r"(?: (?P<versus>vs\.?|versus|against))?(?: (?P<what>[^\d]{1,80}?))??"
    r"(?:[- ]based)?(?: sav(?:es?|ing throws?))?",
    re.I,
)
_AT_TIMES = re.compile(r"\b(?:if|when|while|unless|per|with|during)\b", re.I)
_SOURCE = re.compile(r"base|from .*|.*\b(?:touchstones?|background|class|ring|cloak|amulet)", re.I)


@lru_cache(maxsize=1024)
def facts_of(line: str, heading: str = "") -> tuple[Fact, ...]:
    """Nothing, if the line starts with no label that a sheet could have."""
    line = plain_dashes(tidy(line.replace("\t", " ")))
    if lists_traits(line):
        return (Fact("traits", line),)
    if heading not in LISTS and (found := _CLASS_LINE.fullmatch(line)):
        return (Fact("level", "Level", _number(found[1] or found[2] or found[3])),)
    if by_level := _by_level(line, heading):
        return by_level
    if _COLUMNS.fullmatch(line):
        return (Fact("story"),)
    label, rest = found.groups() if (found := LABELLED.fullmatch(line)) else (line, "")
    if ranked := _of_one_tier(label, rest):
        return ranked
    kind = _heading(label, rest)
    if kind and not rest:
        return (Fact("heading", kind),)
    if kind == "spells":
        return _by_level(rest, kind) or (
            Fact("spell", rest) if "(" in rest else Fact("note", line),
        )
    if _TALENTS_LABEL.fullmatch(label) and (talents := _among_names(rest)):
        return talents
    if kind == "notes" and not (label.lower() == "weapons" and " to hit" in rest):
        return (Fact("note", line),)
    if kind and not re.match(r"[-+\d]", rest) and not TIER_BONUSES.match(line):
        return tuple(_listed(rest, kind)) or _among_names(rest) or (Fact("note", line),)
    if heading == "saves" and re.match(r"[-+]\d+ (?:to|vs|versus|against)\b", line):
        return tuple(saves_in(line))
    return tuple(_listed(line, heading)) or (() if heading in LISTS else _among_names(line))


def class_facts(line: str) -> tuple[Fact, ...]:
    """What `Human Witch` or `Witch 4` gives beside a name. Elsewhere, either may be a name."""
    if not (found := _KIND_ALONE.fullmatch(line)):
        return ()
    return (Fact("level", "Level", int(found[1])) if found[1] else Fact("story"),)


def _number(text: str) -> int:
    text = text.lower()
    return _ORDINALS.index(text) + 1 if text in _ORDINALS else int(text.rstrip("stndrh"))


def _by_level(line: str, heading: str) -> tuple[Fact, ...]:
    """`1st Level: Spark, Hush` is spells, unless it is under a heading such as Touchstones."""
    first = _BY_LEVEL.fullmatch(line)
    if not first or any(fact.field in ("vitality", "ac") for fact in _listed(first[3], "")):
        return ()
    if heading == "notes" or re.match(r"[-+]\d", first[3]):
        return (_note(line),)
    lists = filter(None, map(_BY_LEVEL.fullmatch, _NEXT_LEVEL.split(line)))
    return tuple(Fact("spell", each[3], _number(each[1] or each[2])) for each in lists)


def _of_one_tier(label: str, rest: str) -> tuple[Fact, ...]:
    """Such as `Secondary: Dexterity and Wisdom`."""
    tier = re.sub(r" (?:abilit(?:y|ies)|attributes?)$", "", label.lower())
    words = [word for word in re.findall(r"\w+", rest.lower()) if word != "and"]
    if tier not in TIERS or not all(word in ABILITIES for word in words):
        return ()
    return tuple(Fact("tier", ABILITIES[word], mark=tier) for word in words)


def _heading(label: str, rest: str) -> str:
    """The kind of list that a label heads, or nothing."""
    words = re.sub(r" ?\([^()]*\)", "", label).lower().split()
    if not 0 < len(words) <= 3 or COMBAT.fullmatch(label.strip()) or _NO_HEADING.match(label):
        return ""
    is_a_list = not rest and re.search(r"[,;]", " ".join(words))
    return "" if is_a_list or "%" in label else _HEADINGS.get(words[-1], "")


def _among_names(text: str) -> tuple[Fact, ...]:
    """The facts in a list of class abilities, such as `Arcana, Lore (35%), Melee Combat`."""
    facts = [
        fact for piece in _pieces(text) for fact in list(facts_in(piece, "facts")) or [_note(piece)]
    ]
    fields = {fact.field for fact in facts}
    is_prose = any(len(hide(piece, strict=False).split()) > 6 for piece in _pieces(text))
    if is_prose or fields.isdisjoint(TALENTS) or not fields.isdisjoint({"vitality", "ac"}):
        return ()
    return tuple(
        _note(fact.text) if fact.field == "unsure" else fact for fact in _paired(facts, "")
    )


def _note(text: str) -> Fact:
    return Fact("note", text)


def _listed(text: str, heading: str) -> list[Fact]:
    facts: list[Fact] = []
    pieces = _pieces(text)
    while pieces:
        piece = pieces.pop(0)
        if saves := _SAVES.search(hide(piece, strict=False)):
            facts += facts_in(piece[: saves.start()].strip(), heading)
            words = [piece[saves.end() :]]
            while pieces and _goes_on_with_saves(words[-1], pieces[0]):
                words.append(pieces.pop(0))
            said, *others = _AFTER_SAVES.split(", ".join(words), maxsplit=1)
            facts += saves_in(said)
            pieces[:0] = others
            continue
        casts = has_details(piece) if heading == "spells" else bool(facts) and is_spell(piece)
        found = list(facts_in(piece, heading))
        if casts and not any(fact.field == "casting" for fact in found):
            found = [Fact("spell", piece)]
        if not found and not facts:
            return []
        if found or facts[-1].field != "story":
            facts += found or [_note(piece)]
    return list(_paired(facts, heading))


def _goes_on_with_saves(before: str, piece: str) -> bool:
    """Such as `+2 to Wits`, or `spells` after `+3 vs poison`, but not `+2 damage` or `AC 5`."""
    is_own_fact = any(fact.field != "unsure" for fact in facts_in(piece, ""))
    is_one_more = before[-1].isalpha() and not re.search(r"[\d:]", piece)
    return not is_own_fact and (is_one_more or re.match(r"(?:and )?[-+]\d", piece) is not None)


def _paired(facts: list[Fact], heading: str) -> Iterator[Fact]:
    """Damage belongs to what it follows: a weapon, an item, or a bonus that holds only at times."""
    for at, fact in enumerate(facts):
        before = facts[at - 1].field if at else ""
        after = facts[at + 1].field if facts[at + 1 :] else ""
        of_an_item = before == "note" and heading in LISTS
        is_a_weapon = fact.field == "bonus" and (after == "damage" or before == "per_round")
        if fact.field == "damage" and (before == "conditional" or of_an_item):
            yield _note(f"{facts[at - 1].text}: damage {fact.value:+}")
        elif is_a_weapon and not OWN_ROLLS.match(fact.text) and not fact.text.endswith(" save"):
            yield fact._replace(field="weapon")
        else:
            yield fact


def _pieces(text: str) -> list[str]:
    """The terms after a base, as in `+2 (base), +1 touchstone`, stay with it."""
    shown = hide(text, strict=False)
    if tiers := TIER_BONUSES.search(text):
        end = tiers.start() + len(tiers[0].rstrip(",; "))
        shown = shown[: tiers.start()].ljust(end, "_") + shown[end:]
    pieces: list[str] = []
    for piece in split(text, _SEPARATOR, shown):
        if pieces and re.match(r"[-+]\d|\d?d\d", piece) and _takes_more(pieces[-1], piece):
            pieces[-1] += f" {piece}"
        elif piece:
            pieces.append(piece)
    return pieces


def _takes_more(piece: str, more: str) -> bool:
    has_a_base = re.search(r"(?i)[\d%] ?\(?base\b", piece) is not None
    return has_a_base if more[0] in "+-" else re.search(r"[-+]\d+(?: to hit)?$", piece) is not None


def saves_in(text: str) -> Iterator[Fact]:
    """A bonus "to all" joins each named one. A bonus "to all others", or a bare one, does not."""
    general: list[int] = []
    named: list[tuple[str, int, bool]] = []
    to_all = False
    for clause in _clauses(text):
        found = _CLAUSE.fullmatch(_without_asides(clause))
        if not found or _AT_TIMES.search(clause):
            yield Fact("conditional", f"Saves: {clause}")
            continue
        bonus, what = int(found["bonus"]), found["what"] or ""
        if not what or (not (found["to"] or found["versus"]) and _SOURCE.fullmatch(what)):
            general.append(bonus)
            to_all = to_all or bool(found["every"] and not found["others"])
        else:
            kinds = re.split(r",? (?:and|or|&) |, | ?/ ?", what)
            named += [(save_name(kind), bonus, not found["versus"]) for kind in kinds if kind]
        if re.search(r"\([^()]*\d", clause):
            yield Fact("note", f"the brackets in 'Saves: {clause}'")
    if general:
        yield Fact("saves", "Saves", sum(general))
    totals: dict[str, int] = {}
    for name, bonus, adds in named:
        # In "+2 to all, +4 vs poison", the larger figure is the total.
        joins = to_all and (adds or bonus <= sum(general))
        totals[name] = totals.get(name, sum(general) if joins else 0) + bonus
    yield from (Fact("bonus", name, total) for name, total in totals.items())


def _clauses(text: str) -> Iterator[str]:
    """Each bonus with its words. `+2 (+4 vs magic)` is two."""
    text = re.sub(r"(?i) \(([-+]\d+ (?:vs|versus|against)\b[^()]*)\)", r", \1", text)
    return (each.strip(" .") for each in split(text, _CLAUSE_END, hide(text, strict=False)))


def _without_asides(clause: str) -> str:
    """Brackets hold a source, as in `+2 (Warrior)`, unless they say what the save is against."""
    clause = re.sub(r"(?i)\(((?:vs|versus|against|to)\b[^()]*)\)", r"\1", clause)
    clause = re.sub(r"(?i)(?<=\d )\((magic\w*|spells?|poisons?|death|fear)\)$", r"vs \1", clause)
    return re.sub(r" ?\([^()]*\)", "", clause)
