"""Correct creatures and keep them: one as the fields of a form, or several as text or a file.

All is read with its abilities, even under rules that switch them off, so that none is lost.
"""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from oddsmith import files
from oddsmith.api import library
from oddsmith.api.keeping import are_house_rules, entries_of
from oddsmith.api.lineups import Understood, scores_and_rest, understood, written
from oddsmith.api.reading import in_whichever_game
from oddsmith.api.stat_blocks import stat_blocks
from oddsmith.api.storing import keep
from oddsmith.engine.contract import Column, Creature
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import LimitError, NameTakenError, OtherGameError, UnreadableError
from oddsmith.games.ogres.signatures import is_ogres
from oddsmith.report.kept import Change
from oddsmith.rosters.counts import without_count
from oddsmith.rosters.formats import own_toml, sources
from oddsmith.rosters.library.entries import Kept, from_members
from oddsmith.rosters.library.lookup import Library
from oddsmith.rosters.lookup import WITHIN
from oddsmith.rosters.ogres.typed_sheets import read_character
from oddsmith.rosters.resolve import Resolver
from oddsmith.rosters.written import read_back
from oddsmith.words import fold

_CLEARER = {
    "Attack": "Attack bonus",
    "Damage": "Damage bonus",
    "Attacks": "Attacks a round",
    "Casting": "Casting %",
}
# Stands for a creature that is to join an adventure, in place of one that is there.
NEWCOMER = "a new creature"
LARGEST_FILE, LARGEST_PDF = 2**20, sources.LARGEST_PDF


class Original(NamedTuple):
    """A creature from the library. Its `version` changes whenever its entry does."""

    name: str
    version: str
    rules: Rules
    creature: Creature


class Paste(NamedTuple):
    members: list[Member]
    warnings: list[str]
    is_an_adventure: bool = False
    title: str = ""


def number_fields(rules: Rules) -> dict[str, str]:
    """The label of each of this game's numbers, by its field. The others are name, rest, notes."""
    return {_field(column): _label(column) for column in _numbers(rules)}


def fields_of(rules: Rules, creature: Creature) -> dict[str, str]:
    """What the form says for this creature. `rest` has the pieces of its stat line, one a line."""
    scores, rest = scores_and_rest(rules, creature)
    fields = {_field(column): number for column, number in scores.items()}
    notes = "\n".join(creature.not_counted)
    return fields | {"name": creature.name, "rest": "\n".join(rest), "notes": notes}


def creature_of(rules: Rules, fields: Mapping[str, str]) -> Creature | None:
    """The creature that the form describes; or None, if it has no numbers yet."""
    numbers = [
        column.template.format(_checked(column, text))
        for column in _numbers(rules)
        if (text := fields.get(_field(column), "").strip().removesuffix("%"))
    ]
    rest, notes = (
        [line.strip(" ,") for line in fields.get(field, "").splitlines() if line.strip()]
        for field in ("rest", "notes")
    )
    if not numbers:
        return None
    name = fields.get("name", "").strip()
    if is_ogres(rules):
        return read_character(rules, name, numbers, rest, notes)
    return read_back(rules, name, ", ".join([*numbers, *rest]), notes)


def preview(rules: Rules, fields: Mapping[str, str]) -> Understood | None:
    """How the form is understood so far."""
    creature = creature_of(rules, fields)
    return next(understood(rules, [Member(creature)])) if creature else None


def original(name: str) -> Original:
    """A creature of the library or of an adventure there, with the rules that it was kept with."""
    entry, within = _holder(name) or (library.entry(name), "")
    rules = entry.its_rules()
    book = entry.roster(rules)
    one = book.one(within, 0) if within else book.members[0]
    if not one:
        raise UnreadableError(f"{within} is no longer in {entry.name}.")
    return Original(name if within else entry.name, _version(entry), rules, one.creature)


def _holder(name: str) -> tuple[Kept, str] | None:
    """For `Miller in Mill`, that adventure or party, and "Miller"."""
    for found in re.finditer(WITHIN, "" if Library().row(name) else name):
        if (entry := Library().entry(name[found.end() :])) and entry.kind in ("adventure", "party"):
            return entry, name[: found.start()]
    return None


def newcomer_to(adventure: str) -> str:
    """What the form `was`, for a creature that is to join this adventure."""
    return f"{NEWCOMER}{WITHIN}{adventure}"


def creatures_in(group: str) -> list[tuple[str, str, str]]:
    """Each of a kept adventure or party: its name, the name that `original` takes, and its line."""
    entry = library.entry(group)
    kept = entry.adventure.creatures if entry.adventure else entry.a
    lines = {without_count(each.name): each.stats for each in reversed(kept)}
    return [(name, f"{name}{WITHIN}{group}", lines[name]) for name in reversed(lines) if name]


def rules_of(name: str) -> Rules | None:
    """The rules that this entry was kept with, if it is still in the library."""
    entry, _ = _holder(name) or (Library().entry(name) if name else None, "")
    return entry.its_rules() if entry else None


def finished(rules: Rules, fields: Mapping[str, str]) -> Member:
    creature = creature_of(rules, fields)
    if not (creature and creature.name):
        raise UnreadableError("Give it a name and its scores.")
    return Member(replace(creature, head_count=None))


def keep_edited(
    rules: Rules, fields: Mapping[str, str], was: str, version: str, replaces: bool
) -> list[str]:
    """Keep the form's creature in place of what it `was`, and return any warnings.

    Unless it `replaces`, nothing else is, not even that entry if it is no longer at that `version`.
    """
    one = finished(rules, fields)
    name: str = one.creature.name
    if holder := _holder(was):
        adventure, old_name = holder
        if old_name != NEWCOMER and fold(old_name) != fold(name):
            raise UnreadableError(f"{adventure.name} knows it as {old_name}. Keep that.")
        library.add([one], to=adventure.name)
        return []
    old = Library().entry(was)
    is_as_loaded = old is not None and _version(old) == version
    takes_its_place = is_as_loaded and fold(name) == fold(was)
    if Library().row(name) and not (takes_its_place or replaces):
        since = "has changed since you pressed Edit" if fold(name) == fold(was) else "is taken"
        raise NameTakenError(
            f"In your library, {name} {since}. Choose another name, or replace it."
        )
    entry = from_members(name, "creature", rules, [one])
    change = keep([entry], replace=True)
    if is_as_loaded and not takes_its_place:
        library.remove(was)
    return change.warnings


def read_paste(rules: Rules, text: str, whole: bool = False) -> Paste:
    """The creatures in the text. An unreadable part is a warning, or if `whole` an error."""
    if not text.strip() or _is_an_export(text):
        return Paste([], [])
    if are_house_rules(text):
        return Paste([], ["These are house rules. Keep them, and they are in the Game menu."])
    resolver = Resolver(rules, as_written=True)
    count, roster = resolver.find(text)
    members = (roster.whole() if whole else roster.members) * count
    return Paste(members, resolver.warnings([]), roster.is_an_adventure, roster.title)


def keep_paste(rules: Rules, text: str, party: str | None, replace: bool) -> Change:
    """Keep an export, house rules or creatures; the last as one `party`, if that is named."""
    if _is_an_export(text):
        return keep(library.read_export(text), replace)
    found, warnings = entries_of(text, name=party, rules=None if are_house_rules(text) else rules)
    return keep(found, replace, warnings)


def party_as_text(name: str) -> str:
    """A kept party, as text to correct and paste back."""
    entry = library.entry(name)
    return written(entry.its_rules(), entry.sides(entry.its_rules())[0])


def page_to_print(name: str) -> str:
    """The stat blocks of an entry, as HTML."""
    entry = library.entry(name)
    rules = entry.its_rules()
    members = entry.roster(rules).members
    text = own_toml.as_toml(rules, {"creatures": members}, name_rules=False)
    return stat_blocks(text, rules=rules)._page(entry.name)


def _is_an_export(text: str) -> bool:
    return text.lstrip().startswith('{"format"') and '"library"' in text[:40]


def _version(entry: Kept) -> str:
    return hashlib.sha256(entry.model_dump_json().encode()).hexdigest()[:12]


def _numbers(rules: Rules) -> list[Column]:
    return [column for column in rules.game.columns if column.number]


def _label(column: Column) -> str:
    return _CLEARER.get(first := column.headers.partition("|")[0], first)


def _field(column: Column) -> str:
    return fold(column.headers.partition("|")[0])


def _checked(column: Column, text: str) -> str:
    if not re.fullmatch(r"[-+−]?\d{1,9}(?:/\d{1,5})?", text):
        raise UnreadableError(f"{_label(column)} must be a whole number.")
    return text


@dataclass
class FileText:
    text: str
    warnings: list[str]


def file_as_text(name: str, data: bytes) -> FileText:
    """A dropped file's text. A workbook has none, so it gives its creatures as they were read."""
    if len(data) > LARGEST_FILE and not files.is_a_pdf(data):
        raise LimitError(f"{name} is over {LARGEST_FILE >> 20} MB. Split it up.")
    if not sources.is_a_workbook(data, name):
        text, guessed = sources.text_of(data, name)
        return FileText(text=text, warnings=[f"{name} was read as {guessed}."] if guessed else [])

    def read(rules: Rules) -> FileText:
        from oddsmith.rosters.formats.workbooks import read_workbook

        roster = read_workbook(data, name, rules)
        if members := roster.members or roster.whole():
            warnings = [caution.text for caution in roster.warnings()]
            return FileText(text=written(rules, members), warnings=warnings)
        raise OtherGameError(f"No creature was found in {name}.")

    return in_whichever_game(None, None, read)
