"""A phrase of a typed character sheet, such as `Wits: 16 (+2) N`, as the facts that it gives."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from oddsmith.games.ogres.text.tiers import TIER_BONUSES, tier_bonuses
from oddsmith.games.ogres.vocabulary import (
    ABILITIES,
    CONDITION,
    EVERY_SAVE,
    FIELDS,
    STORY,
    TIER_MARKS,
    TIERS,
    save_name,
)
from oddsmith.words import fold, tidy

ATTACKS = frozenset({"attack", "melee", "ranged", "weapon"})
# Headings under which a line may be anything at all.
LISTS = ("notes", "spells")
LABELLED = re.compile(r"([^\W\d][^:=,]{0,40}+)[:=] ?(.*)")
COMBAT = re.compile(
    r"(melee|ranged)[ _]combat(?: ?[:=]? ?(yes|true|no|false|n/a|none)| ?\([^()]*\)|: \D.*)?\.?",
    re.I,
)
# Bonuses that belong to no weapon and no save, whatever heading they are under.
OWN_ROLLS = re.compile(r"(?:initiative|init|surprise|perception|reaction)\b", re.I)

_FIELDS = {
    **FIELDS,
    **dict.fromkeys(["attack", "attacks", "attackbonus", "tohit", "tohitbonus"], "attack"),
    **dict.fromkeys(["baseattack", "baseattackbonus", "bab", "atk", "combatbonus"], "attack"),
    **dict.fromkeys(["save", "saves", "savingthrow", "savingthrows", "savebonus"], "saves"),
    **dict.fromkeys(["allsaves", "savingthrowbonus"], "saves"),
    **dict.fromkeys(["hitdice", "hd", "vitalitydice", "vd"], "hit_dice"),
}
_CURRENT_OR_FULL = re.compile(r"\b(?:(current|now)|max(?:imum)?|full|total)\b", re.I)
# Often given a plain number, and never rolled.
_COUNTS = re.compile(
    r"\b(?:points?|fate|gold|silver|[cgs]p|coins?|money|cash|speed|move(?:ment)?|height|weight"
    r"|experience|dice|slots?|level|armou?r|wil|ammo|arrows|rations|torches|corruption|degeneracy"
    r"|appearing|value|morale|sanity|languages|day|known|page|\d*d\d+)$",
    re.I,
)
_NUMBER = r"(?P<number>(?:\+ ?|-)?\d{1,9}+)(?P<percent> ?%)?(?!\w|[.,]\d)"
_LABEL_FIRST = re.compile(
    r"(?P<label>[^\W\d](?:[^:=()]|\([^()]{1,30}+\)){0,40}?)"
    r"(?: ?[:=] ?| - | ?\.{2,40} ?| |(?=\+)|(?<=\b(?:ac|dv|hp))| ?\((?=[-+]|\d++ ?%))"
    rf"(?:(?:(?<=damage )|(?<=damage: ))(?P<die>\d?d\d{{1,2}}) ?(?=[-+]))?{_NUMBER}",
    re.I,
)
_NUMBER_FIRST = re.compile(rf"{_NUMBER} (?:\((?=melee|ranged))?(?P<label>[^\W\d][^-+\d(]{{0,40}}+)")
_ASIDE = re.compile(r" ?\(([^()]*+)\)")
_MARK = rf"\*{{1,3}}|\b(?:{'|'.join(TIER_MARKS)})\b(?![:'])"
_AFTER_AN_ABILITY = re.compile(
    rf"[ (),/:=\[\]]*+(?:([-+]\d{{1,9}}|0|(?<=\()\d(?=\)))\b|(?:- )?({_MARK})|\b([A-Z])$)", re.I
)
_BOTH_REACHES = re.compile(
    r"(?:attacks?(?: bonus)? \(?)?melee ?/ ?ranged\)?(?: bonus)?:? "
    r"([-+]?\d{1,9}) ?/ ?([-+]?\d{1,9})",
    re.I,
)
_ROLLED_VITALITY = re.compile(
    r"(?:hit dice|hd|hit points|hp|vitality(?: dice)?):? \d*d\d[-+\d ]*+"
    r"\((?:(\d{1,9})(?: ?hp| vitality)?|hp:? (\d{1,9}))\)",
    re.I,
)
_REACH = re.compile(r" \(?(melee|ranged)\b(?!:| bonus| combat| [-+]\d)\)?", re.I)
_BASE = re.compile(r" ?(?:\(base\)|base\b)", re.I)
_TERM = re.compile(
    r",? ?([-+] ?\d{1,3})(%?)(?![\w/])"
    r"(?: ?\(([^()\d]*+)\)|((?: [^\W\d]++){1,3})(?= ?(?:[-+,=.)]|$)))?"
)
_NO_SOURCE = re.compile(rf"(?:{CONDITION}|with|to|in|on|at|damage|dmg|melee|ranged)\b", re.I)
_CONDITIONAL = re.compile(rf"(?: to hit)? \(?(?:{CONDITION})\b(?! ac\b)", re.I)
_NOT_EVERY_TURN = re.compile(r"sneak|backstab|surprise attack|(?:spell|magic\w*) attack", re.I)
_WEAPON = re.compile(r"(.{1,40}?)(?: attack(?: bonus)?| to hit)", re.I)
_WEAPON_AND_TOTALS = re.compile(r"([^\W\d][^():]{0,40}?) ?\((attack [-+]?\d[^()]*)\)", re.I)
_DAMAGE_DIE = re.compile(r"[ (]*+(\d?d\d{1,2}) ?([-+] ?\d{1,3})(?: damage| dmg)?\)?", re.I)
_SAVE = re.compile(r"(.+) sav(?:e|ing throw)s?|saves? (?:vs\.?|versus|against) (.+)", re.I)
_SO_MANY_ATTACKS = re.compile(
    r"(?:(?:special|extra attacks?): )?(\d{1,2}) attacks?(?:(?: per | a |/)round)?(?: ?\(.*\))?\.?"
    r"|extra attacks?:? \(?(?:x ?(\d)|(\d)(?: attacks)?(?: per | a |/)round)\)?",
    re.I,
)
# In `Alignment: Light AC: 9`, only the next label shows where the words end.
_NEXT_LABEL = re.compile(
    r" (?=(?:(?:max|current) )?(?:armou?r class|defen[sc]e value|hit points|vitality|hp|ac|dv|level"
    rf"|(?:melee|ranged|check)(?: bonus)?(?: \(\S+\))?|attack|saves|{'|'.join(STORY)}):)",
    re.I,
)


class Fact(NamedTuple):
    """`field` is one of the sheet's own, or else says what kind of thing `text` is.

    Those kinds are: skill, bonus, weapon, spell (one or several, with any level as `value`),
    traits, note, story, heading, score (an ability with no bonus), conditional (a bonus that holds
    only at times), unsure (a number with no sign or %) and unreadable (Vitality or AC with none).
    A fact of the kind tier gives only a `mark` to the ability that is its `text`. `mark` is an
    ability's tier as it is typed: a word, a letter or asterisks.
    """

    field: str
    text: str = ""
    value: int = 0
    mark: str = ""


def facts_in(phrase: str, heading: str) -> Iterator[Fact]:
    """Nothing, if it is neither a fact nor a story line."""
    label, value = found.groups() if (found := LABELLED.fullmatch(phrase)) else (phrase, "")
    is_name = bool(value) and _FIELDS.get(fold(label)) == "name"
    in_words = is_name or fold(label) in STORY or _COUNTS.search(label)
    if in_words and (cut := _NEXT_LABEL.search(value)):
        for part in (f"{label}: {value[: cut.start()]}", value[cut.end() :]):
            yield from list(facts_in(part, heading)) or [Fact("note", part)]
    elif is_name:
        yield Fact("name", value)
    elif combat := COMBAT.fullmatch(phrase):
        has_it = (combat[2] or "yes").lower() in ("yes", "true")
        yield Fact(f"{combat[1].lower()}_combat", phrase, has_it)
    elif many := _SO_MANY_ATTACKS.fullmatch(phrase):
        yield Fact("per_round", "Attacks", int(many[1] or many[2] or many[3]))
    elif weapon := _WEAPON_AND_TOTALS.fullmatch(phrase):
        for fact in _numbered(weapon[2].replace(",", ""), heading):
            yield _weapon(weapon[1], fact.value) if fact.field == "attack" else fact
    elif not (facts := list(_numbered(phrase, heading))):
        first, _, more = phrase.partition(" ")
        if (value and fold(label) in STORY) or (more and first.lower() in ("class", "race", "xp")):
            yield Fact("story")
        elif _COUNTS.search(label) and re.match(r"\d*d?\d", value):
            yield Fact("note", phrase)
        elif _FIELDS.get(fold(first if not value else label)) in ("vitality", "ac") and more:
            yield Fact("unreadable", phrase)
    else:
        yield from facts


def _numbered(phrase: str, heading: str) -> Iterator[Fact]:
    """Each label with its number, for as long as they follow one another. The rest is a note."""
    rest, facts, all_read = phrase, list[Fact](), True
    while rest:
        if tiers := TIER_BONUSES.match(rest):
            more = [Fact(tier, tier.title(), bonus) for tier, bonus in tier_bonuses(tiers[0])]
            after = rest[tiers.end() :]
        elif both := _BOTH_REACHES.match(rest):
            melee, ranged = map(int, filter(None, both.groups()))
            more = [Fact("melee", "Melee", melee), Fact("ranged", "Ranged", ranged)]
            after = rest[both.end() :]
        elif rolled := _ROLLED_VITALITY.fullmatch(rest):
            more, after = [Fact("vitality", "Vitality", int(rolled[1] or rolled[2]))], ""
        elif found := _LABEL_FIRST.match(rest) or _known_number_first(rest, heading):
            more, after = _with_what_follows(_fact(found, heading), found, rest[found.end() :])
            runs_on = after.strip(" ).") and not _NEXT_LABEL.match(after)
            if more[0].field in ("note", "unsure") and runs_on:
                yield from [*facts, Fact("note", rest)] if facts else []
                return
        else:
            break
        facts += more
        while aside := _ASIDE.match(after):
            inside = list(_numbered(aside[1], ""))
            belongs = inside and all(_belongs_to(more[0], each) for each in inside)
            facts += inside if belongs else []
            all_read, after = all_read and bool(belongs), after[aside.end() :]
        rest = after.strip(" ,.").lstrip(") ")
    yield from facts
    if facts and (rest or not all_read) and facts[-1].field not in ("level", "story"):
        yield Fact("note", phrase)


def _belongs_to(fact: Fact, in_brackets: Fact) -> bool:
    """Other numbers in brackets only explain it, as in `Melee +3 (STR +2)`."""
    if fact.field in (*ATTACKS, "bonus"):
        return in_brackets.field == "damage"
    is_health = in_brackets.field in ("vitality", "full_vitality", "current_vitality")
    return is_health and fact.field in ("hit_dice", "vitality") and in_brackets.field != fact.field


def _known_number_first(text: str, heading: str) -> re.Match[str] | None:
    found = _NUMBER_FIRST.match(text)
    is_a_perk = heading in LISTS and text[0] in "+-"
    return found if found and not is_a_perk and _field_of(found["label"]) else None


def _field_of(label: str) -> str | None:
    """Words in brackets and asterisks are no part of a label, unless they make another."""
    if field := _FIELDS.get(fold(label)):
        return field
    if said := _CURRENT_OR_FULL.findall(label):
        if _FIELDS.get(fold(_CURRENT_OR_FULL.sub("", label)) or "hp") != "vitality":
            return None
        return "vitality" if said[1:] else "current_vitality" if said[0] else "full_vitality"
    aside = _ASIDE.search(label)
    field = _FIELDS.get(fold(_ASIDE.sub("", label)))
    if aside and field in ("attack", "damage"):
        return _FIELDS.get(fold(f"{aside[1]} {field}"), field)
    return field


def _fact(found: re.Match[str], heading: str) -> Fact:
    label, number = tidy(found["label"].replace("*", "")), found["number"].replace(" ", "")
    field, value, signed = _field_of(label), int(number), number[0] in "+-"
    if _NOT_EVERY_TURN.search(label) or (found["percent"] and signed):
        return Fact("conditional", found[0])
    if field == "casting":
        return Fact(field, label, value)
    if found["percent"]:
        return Fact("skill", label, value)
    if fold(label) == "attacks" and not signed and value:
        return Fact("per_round", label, value)
    is_bonus = signed or not value
    if is_bonus and heading == "saves" and fold(label) in EVERY_SAVE:
        return Fact("saves", "Saves", value)
    if is_bonus and (save := _SAVE.fullmatch(label)) and not field:
        return Fact("bonus", save_name(save[1] or save[2]), value)
    if field == "saves" and (against := _ASIDE.search(label)):
        return Fact("bonus", save_name(against[1]), value)
    listed = signed and not OWN_ROLLS.match(label) and not _COUNTS.search(label)
    if heading == "saves" and listed and (not field or field in ABILITIES.values()):
        return Fact("bonus", save_name(label), value)
    if field and field != "name":
        return Fact(field, label, value)
    if fold(label) in STORY:
        return Fact("story")
    if signed and (weapon := _WEAPON.fullmatch(label)):
        return _weapon(weapon[1], value)
    if signed and found.string.startswith(" to hit", found.end()):
        return _weapon(label, value)
    if heading in LISTS or _COUNTS.search(label) or number == "0":
        return Fact("note", found[0])
    if signed:
        return (
            _weapon(label, value)
            if heading == "attacks" and listed
            else Fact("bonus", label, value)
        )
    return Fact("unsure", found[0])


def _weapon(name: str, bonus: int) -> Fact:
    field = _FIELDS.get(fold(name))
    return Fact(field if field in ("melee", "ranged") else "weapon", name, bonus)


def _with_what_follows(fact: Fact, found: re.Match[str], after: str) -> tuple[list[Fact], str]:
    """The facts that one number and the words after it give, and the text that is left."""
    if fact.field in ABILITIES.values():
        return _ability(fact, found, after)
    if fact.field == "vitality":
        return _vitality(fact, after)
    is_combat = fact.field in ATTACKS or fact.field.endswith("damage")
    if fact.field == "conditional" or (is_combat and _CONDITIONAL.match(after)):
        return [Fact("conditional", found.string)], ""
    if not is_combat and fact.field not in ("casting", "skill", "bonus"):
        return [fact], after
    fact, after = _summed(fact, after.removeprefix(" to hit"))
    if fact.field == "attack" and (reach := _REACH.match(after)):
        fact, after = fact._replace(field=reach[1].lower()), after[reach.end() :]
    facts = [fact]
    if vague := re.match(r" ?\+ ?([^\W\d]+(?: bonus)?)", after):
        facts.append(Fact("note", f"'+ {vague[1]}' on {fact.field}, as it has no number"))
        after = after[vague.end() :]
    die = found.groupdict().get("die")
    if fact.field in ATTACKS and (both := re.match(r"(?i) (?:and|&) (?:to )?damage", after)):
        facts, after = [*facts, Fact("damage", "Damage", fact.value)], after[both.end() :]
    elif fact.field in (*ATTACKS, "bonus") and (rolled := _DAMAGE_DIE.match(after)):
        facts.append(Fact("damage", "Damage", int(rolled[2].replace(" ", ""))))
        die, after = rolled[1], after[rolled.end() :]
    if die and die.lower() not in ("d6", "1d6"):
        facts.append(Fact("note", f"the {die} of {fact.text}, as every weapon deals the same"))
    return facts, after


def _summed(fact: Fact, after: str) -> tuple[Fact, str]:
    """`+2 (base) +1 touchstone` is +3. A term that holds only at times is left out."""
    total, at = fact.value, base.end() if (base := _BASE.match(after)) else 0
    while term := _TERM.match(after, at):
        source = (term[3] or term[4] or after[term.end() :]).strip()
        if _NO_SOURCE.match(source) or bool(term[2]) != (fact.field in ("casting", "skill")):
            break
        total, at = total + int(term[1].replace(" ", "")), term.end()
    if stated := re.match(r" ?= ?([-+]?\d{1,9})%?", after[at:]):
        total, at = int(stated[1]), at + stated.end()
    return fact._replace(value=total), after[at:]


def _vitality(fact: Fact, after: str) -> tuple[list[Fact], str]:
    """Of two figures, the lower is the current one. Hit dice in brackets are already in it."""
    if pair := re.match(r"(?i) ?(?:/|of |\(of |out of ) ?(\d{1,9})\)?", after):
        now, full = sorted([fact.value, int(pair[1])])
        facts = [fact._replace(value=now), Fact("full_vitality", "Full Vitality", full)]
        return facts, after[pair.end() :]
    return [fact], re.sub(r"^ ?\(\d*d\d[-+\dd ]*\)", "", after)


def _ability(fact: Fact, found: re.Match[str], after: str) -> tuple[list[Fact], str]:
    """`STR 16 (+2) Primary`, and what follows it. A score is worth nothing without its bonus."""
    bonus, at = fact.value if found["number"][0] in "+-0" else None, 0
    mark = early[0] if (early := re.search(_MARK, found["label"], re.I)) else ""
    while more := _AFTER_AN_ABILITY.match(after, at):
        starts_a_fact = more[2] and more[2].lower() in TIERS and mark
        if (more[1] and bonus is not None) or starts_a_fact:
            break
        bonus, mark, at = int(more[1]) if more[1] else bonus, more[2] or more[3] or mark, more.end()
    after = after[at:].lstrip(")]")
    if bonus is None:
        return [Fact("score", f"{found[0].strip()} {mark}".strip(), mark=mark)], after
    return [fact._replace(value=bonus, mark=mark)], after
