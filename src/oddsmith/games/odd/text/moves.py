"""The moves in a stat line: `bite (d8, blast)`, `d12 fist`, `growl (attack -1)`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from oddsmith.games.abilities.riders import Rider
from oddsmith.games.abilities.traits import in_circumstance
from oddsmith.games.damage import DAMAGE, read_damage
from oddsmith.games.odd.creature import Move
from oddsmith.games.odd.signatures import OddRules
from oddsmith.games.odd.text.move_details import ROLLED, Details, details_of
from oddsmith.games.stat_lines import hide

_DIE_LAST = re.compile(rf"(.+?)[: ]+({DAMAGE}(?: damage| dmg)?(?: blast)?)", re.I)
_DIE_AMID = re.compile(rf"([^\W\d]+(?: [^\W\d]+)?) ({DAMAGE}) ([\w-]+)", re.I)
_LIMBS = "claws|talons|fists|paws|hooves|pincers|tentacles|arms|heads|bites|slams|attacks"
# "2 claws" strike together, but "2 javelins" are thrown one by one.
_COPIES = re.compile(rf"^(\d{{1,3}})(?: ?x ?| (?=(?:\w+ )?(?:{_LIMBS})$))| x ?(\d{{1,3}})$", re.I)
_SO_MANY_LIMBS = re.compile(rf"(two|three|four) (?:\w+ )?(?:{_LIMBS})", re.I)
_SURELY_AN_ATTACK = re.compile(
    r"damage|dmg|blast|attack|bite|claw|talon|fist|punch|kick|slam|tail|horn|sting|touch|breath"
    r"|sword|blade|axe|bow|sling|spear|dagger|knife|club|mace|hammer|staff|flail|whip|pistol|gun",
    re.I,
)
# "silver sword" is a weapon, and "2d6 silver" is not.
_NOT_A_WEAPON = re.compile(
    r"\b(?:coins?|[gsc]p|appearing|hp|str|dex|wil|saves?|critical|loses?|heals?|healing"
    r"|regenerat\w+|regains?|summons?|carries|potions?|salves?|rations?)\b"
    r"|\b(?:gold|silver|pieces|days?|hours?|rounds?|turns?|minutes?|groups?|packs?)"
    r"(?:$| of | per )"
    r"|(?:^| )(?:of|in|to|for|by|at|from|with|about|number|count|morale|speed|hd|loot|treasure)$",
    re.I,
)
# After these, a number in brackets says how many or how good.
_NO_FLAT_DAMAGE = re.compile(
    r"armou?r|mail|plate|leather|shield|helm|torch|arrows|bolts|spell|scroll|charge|level", re.I
)
# A die followed by one of these says how many or how long.
_NO_DAMAGE = re.compile(rf"{DAMAGE} (?:appear\w*|per day|(?:round|turn|minute|hour|day)s?)\b", re.I)
_SEVERAL_DICE = re.compile(r"^d\d+(?:, ?d\d+)+(?=,|$)", re.I)
_LONGEST_NAME = 6


def read_moves(pieces: list[str], rules: OddRules) -> tuple[list[Move], list[str]]:
    """The moves, and whatever else the pieces say."""
    moves: list[Move] = []
    asides: list[str] = []
    bare = 0
    uses_brackets = any(re.search(rf"\w ?\({DAMAGE}", piece, re.I) for piece in pieces)
    for piece in pieces:
        last: Move | None = None
        for name, details, text, follows_and in _phrases(piece):
            # Where attacks have brackets, a loose die as in "d6 eggs" is more likely a number.
            is_loose = re.search(DAMAGE, text.partition("(")[0], re.I)
            if uses_brackets and is_loose and not _SURELY_AN_ATTACK.search(text):
                details = ""
            # In "pikes, axes or swords (d8)", the die is for all three.
            shared = asides[len(asides) - bare :] if " or " in name and '"' not in name else []
            found = _move(", ".join([*shared, name]), details, rules) if details else None
            if found:
                del asides[len(asides) - len(shared) :]
                if last and follows_and and (both := _together(last, found[0], rules)):
                    moves[-1] = both
                else:
                    moves.append(found[0])
                asides += found[1]
            else:
                asides.append(text)
            last = moves[-1] if found else None
            bare = bare + 1 if not found and re.fullmatch(r"\w+(?:[ -]\w+)?", text) else 0
    return moves, asides


def _together(one: Move, other: Move, rules: OddRules) -> Move | None:
    """`claw (d8) and bite (d10)` as one attack of d8+d10.

    None if they cannot be one blow, as a sword and a bow cannot.
    """
    if not (one.damage and other.damage and one.damage.bonus == other.damage.bonus):
        return None
    unshared = rules.kinds_of(one) ^ rules.kinds_of(other)
    is_alike = _manner(one) == _manner(other) and unshared <= rules.options.weapons.keys()
    if one.uses or not is_alike or _on_its_user(one) != _on_its_user(other):
        return None
    return replace(
        one,
        name=f"{one.name} and {other.name}",
        damage=read_damage(f"{one.damage._replace(bonus=0)}+{other.damage}"),
        riders=tuple(dict.fromkeys((*one.riders, *other.riders))),
        elaborate=one.elaborate or other.elaborate,
    )


def _on_its_user(move: Move) -> set[Rider]:
    return {rider for rider in move.riders if rider.onto != move.reach}


def _manner(move: Move) -> Move:
    return replace(move, name="", damage=None, riders=(), elaborate=False)


class _Phrase(NamedTuple):
    """A move's name and details, and the `text` that they came from."""

    name: str
    details: str
    text: str
    follows_and: bool


def _phrases(piece: str) -> Iterator[_Phrase]:
    hidden, start = hide(piece), 0
    joints = re.finditer(r"\)(?! ?\()|(?: or | and )(?=\d*d\d+\b)|$", hidden, re.I)
    for end in (joint.end() if joint[0] == ")" else joint.start() for joint in joints):
        text = re.sub(
            r"^(?:(?:or|and|&|\+|/)\s+|/|(?:attack|weapon)s?:\s*)",
            "",
            piece[start:end].strip(),
            flags=re.I,
        )
        follows_and = re.match(r"\s*(?:and|&|\+)\s", piece[start:end], re.I) is not None
        start = end
        if not text:
            continue
        bracket = hide(text).find("(")
        name, details = (
            (text[:bracket].strip(), text[bracket + 1 : -1]) if bracket >= 0 else (text, "")
        )
        details = re.sub(r"\) ?\(", ", ", details)
        first, last = ROLLED.fullmatch(name), _DIE_LAST.fullmatch(name)
        if first and not re.match(DAMAGE, details, re.I):
            name, details = first[4].strip(), f"{name[: first.start(4)]}, {details}"
            if name.lower() == "blast":
                name, details = "", f"{details}, blast"
        elif last and not re.match(DAMAGE, details, re.I):
            name, details = last[1], f"{last[2]}, {details}"
        elif (amid := _DIE_AMID.fullmatch(name)) and not _NOT_A_WEAPON.search(amid[3]):
            name, details = amid[1], f"{amid[2]}, {amid[3]}, {details}"
        prose = not name.startswith('"') and (
            len(name.split()) > _LONGEST_NAME or ":" in name.rstrip(":")
        )
        yield _Phrase(name.rstrip(":"), "" if prose else details, text, follows_and)


def _move(name: str, text: str, rules: OddRules) -> tuple[Move, list[str]] | None:
    is_quoted = name.startswith('"')
    copies = None if is_quoted else _COPIES.search(name)
    name = (_COPIES.sub("", name) if copies else name).strip('"') or "attack"
    if not is_quoted and _NOT_A_WEAPON.search(name) and re.match(rf"{DAMAGE}|\d+$", text, re.I):
        return None
    if _NO_DAMAGE.match(text):
        return None
    text = _SEVERAL_DICE.sub(lambda dice: dice[0].replace(",", "+"), text)
    if 0 < name.count("/") == text.count("/d"):  # claw/claw/bite (d4/d4/d8)
        text = text.replace("/d", "+d")
    times = int(copies[1] or copies[2]) if copies else 1 if is_quoted else _limbs_in(name)
    details = Details(name, times, rules)
    for detail in filter(None, map(str.strip, re.split(r"[,;]", text))):
        details.read(detail)
    move = details.move()
    if not move or (move.flat and not is_quoted and _NO_FLAT_DAMAGE.search(name)):
        return None
    return move, [f"{name}: {', '.join(details.extras)}"] if details.extras else []


def _limbs_in(name: str) -> int:
    found = _SO_MANY_LIMBS.fullmatch(name)
    return ("two", "three", "four").index(found[1].lower()) + 2 if found else 1


def write_move(move: Move) -> str:
    details = ", ".join(details_of(move))
    plain = (
        re.fullmatch(r"[^\W\d_]+(?:[ '’-][^\W\d_]+){0,4}", move.name)
        and not (_NOT_A_WEAPON.search(move.name) and re.match(rf"{DAMAGE}|\d+$", details, re.I))
        and _limbs_in(move.name) in (1, len(move.damage.throws) if move.damage else 1)
        and not (move.flat and _NO_FLAT_DAMAGE.search(move.name))
        and not re.match(r"(?:or|and) |(?:\S+ ){0,2}cha\b", move.name, re.I)
    )
    name = move.name if plain else '"{}"'.format(move.name.replace('"', "'"))
    return in_circumstance(move.circumstance, f"{name} ({details})")
