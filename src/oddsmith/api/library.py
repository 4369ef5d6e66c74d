"""Your own creatures, parties, encounters, adventures and rules. Public as `oddsmith.library`.

Whatever is kept here is found by its name in every other call.
"""

import json
import os
from collections.abc import Iterator, Mapping
from typing import Self

from pydantic import BaseModel, Field, ValidationError

from oddsmith import catalogue, files, registry
from oddsmith.api.keeping import entries_of, with_more
from oddsmith.api.parties import keep_party, rest
from oddsmith.api.storing import keep
from oddsmith.catalogue import ADVENTURE, FORMAT, SpoiledEntryError
from oddsmith.engine.contract import OpenQuestion
from oddsmith.engine.fight import Attendance, Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import UnreadableError, located, of_kind
from oddsmith.front import Command, hint
from oddsmith.registry import Options, RulesLike
from oddsmith.report import kept as told
from oddsmith.report.blocks import Text
from oddsmith.report.kept import Change, Entries, Exported
from oddsmith.report.result import Fields
from oddsmith.rosters.adventure import numbers_of
from oddsmith.rosters.formats.validation import faults
from oddsmith.rosters.library import answers
from oddsmith.rosters.library.entries import Export, Kept, from_members, from_row
from oddsmith.rosters.library.lookup import Library
from oddsmith.rosters.meetings import NOBODY, from_words
from oddsmith.rosters.resolve import Resolver, Things
from oddsmith.rosters.written import read_back
from oddsmith.table.sanitize import stripped
from oddsmith.words import counted

__all__ = ["add", "answer", "entries", "export", "import_", "keep_party", "remove", "rest"]

LARGEST_EXPORT = 2 * catalogue.LARGEST


def add(
    things: Things,
    vs: Things | None = None,
    *,
    name: str | None = None,
    replace: bool = False,
    rules: RulesLike = None,
    options: Options = None,
    roster: Things | None = None,
    to: str | None = None,
) -> Change:
    """Keep each creature, an adventure or house rules, under its own name.

    With a `name`, the creatures are kept together as a party; and with `vs`, as an encounter. With
    `to`, they join that party or adventure, in place of any of the same name.
    """
    of_kind(name, str | None, "a name as text")
    if of_kind(to, str | None, "a name as text") is None:
        found, warnings = entries_of(things, vs, name, rules, options, roster)
        return keep(found, replace, warnings)
    if name or vs:
        raise UnreadableError(
            "Those who join a party or an adventure are kept under its name alone."
        )
    if not (old := Library().entry(str(to))):
        raise catalogue.no_such(str(to), names())
    found, warnings = with_more(old, things, roster)
    return keep(found, replace=True, warnings=warnings)


def answer(question: Mapping[str, object], reply: str, *, rules: RulesLike = None) -> Change:
    """Keep a reply to one of a result's `questions`: a letter, yes or no, or what the ability is.

    From then on it holds wherever a creature of that name has that sentence. For a room's question,
    the reply may instead say who is there.
    """
    if isinstance(question, Mapping) and "adventure" in question:
        return _say_who_is_there(_RoomQuestion.checked(question), reply, rules)
    asked = _Question.checked(question)
    found = registry.find_rules(rules or asked.rules)
    creature = read_back(found, asked.creature, asked.line, ())
    open_question = OpenQuestion(
        asked.number, asked.text, "", tuple(it.words for it in asked.readings)
    )
    words = answers.meaning(found, creature, open_question, reply)
    answers.keep(found, {(asked.creature, asked.text): words})
    return told.answered(answers.id_of(creature, open_question), words)


class _Reading(BaseModel):
    words: str


class _Asked(BaseModel):
    """What `answer` needs of any question, which may have been through JSON."""

    rules: str
    readings: list[_Reading] = Field(min_length=1)

    @classmethod
    def checked(cls, question: object) -> Self:
        try:
            return cls.model_validate(question)
        except ValidationError:
            raise UnreadableError("That is not one of the questions of a result.") from None


class _Question(_Asked):
    creature: str
    line: str
    number: int
    text: str = Field(min_length=1)


class _RoomQuestion(_Asked):
    id: str
    adventure: str
    creatures: list[str]


def _say_who_is_there(asked: _RoomQuestion, reply: str, rules: RulesLike) -> Change:
    found, readings = registry.find_rules(rules or asked.rules), [it.words for it in asked.readings]
    question = OpenQuestion(0, "", "", tuple(readings))
    numbers = numbers_of(map(from_words, readings))
    room = Attendance(asked.id, asked.adventure, question, numbers, tuple(asked.creatures))
    words = answers.who_is_meant(room, reply, Resolver(found).named)
    answers.keep(found, {(asked.adventure, asked.id): words})
    return told.answered(asked.id, words or NOBODY)


def entries() -> Entries:
    """All that the library holds, in order of name."""
    kept, spoiled = _everything()
    return told.entries(kept, spoiled)


def remove(*names: str) -> Change:
    """Remove entries. Parties and encounters have their own copies, so they lose nobody."""
    if not names:
        raise UnreadableError("There is nothing to remove. Give a name.")
    return told.change(removed=catalogue.remove([of_kind(n, str, "a name as text") for n in names]))


def export(file: files.PathLike | None = None) -> Exported:
    """The whole library, which is also written to `file` as JSON if one is named."""
    kept, spoiled = _everything()
    library = [Fields(each.model_dump(mode="json", exclude_defaults=True)) for each in kept]
    size = counted(len(kept), "entry", "entries")
    lead = Text(f"Wrote {size} to {file}." if file else f"An export of {size}.")
    result = Exported(format=FORMAT, library=library, warnings=spoiled, _blocks=[lead])
    if file:
        files.write(file, as_text(result))
    return result


def import_(file: files.PathLike, *, replace: bool = False) -> Change:
    """Add all that an export holds, or else nothing."""
    text = files.read_text(of_kind(file, str | os.PathLike, "a file's name"), LARGEST_EXPORT)
    with located(file):
        return keep(read_export(text), replace)


def as_text(exported: Exported) -> str:
    """An export as JSON, with an entry to a line so that two can be compared."""
    lines = ",\n".join(json.dumps(each, ensure_ascii=False) for each in exported.library)
    return f'{{"format": {exported.format}, "library": [\n{lines}\n]}}\n'


def read_export(text: str) -> list[Kept]:
    try:
        document = json.loads(text)
        if isinstance(version := document["format"], int) and version > FORMAT:
            raise UnreadableError(f"It has format {version}, from a newer Oddsmith. Upgrade first.")
        catalogue.check_size(len(document["library"]), 0)
        wanted = {"format": version, "library": document["library"]}
        export = Export.model_validate(stripped(wanted, keep_spacing=True))
        export.model_dump_json()
    except ValidationError as error:
        raise UnreadableError(faults(error, "Export the library again")) from None
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise UnreadableError(
            f"It is not a library that Oddsmith exported ({error})."
            + hint(" For creatures in any other form, use {}.", Command("library add"))
        ) from None
    return export.library


def names(rules: Rules | None = None) -> list[str]:
    """The names of the creatures, parties, encounters and adventures of a game, or of any."""
    return Library().names(rules)


def adventures() -> list[str]:
    """The names of the kept adventures."""
    return Library().names(None, ADVENTURE)


def entry(name: str) -> Kept:
    """The entry that a page listed under this name."""
    if found := Library().entry(name):
        return found
    raise UnreadableError(f"{name} is no longer in your library.")


def keep_rules(name: str, rules: Rules, replace: bool) -> Change:
    """Keep the options that these rules set, as house rules."""
    text = registry.as_toml(rules.preset, rules.settings)
    return keep([Kept(name=name, kind="house rules", rules=rules.preset, text=text)], replace)


def keep_new(text: str, rules: Rules) -> Iterator[str]:
    """Keep each creature in the text whose name means nothing yet, and say which names do."""
    resolver = Resolver(rules, as_written=True)
    for creature in dict.fromkeys(member.creature for member in resolver.side(text)):
        name, known = creature.name, resolver.named(creature.name)
        if name and not (known or Library().row(name)):
            keep([from_members(name, "creature", rules, [Member(creature)])])
        elif name and [member.creature for member in known] != [creature]:
            yield f"The name {name} is taken, so this one is not in your library."


def _everything() -> tuple[list[Kept], list[str]]:
    """One spoiled entry must not keep the others from being saved."""
    rows, spoiled = catalogue.rows()
    kept = []
    for row in rows:
        try:
            kept.append(from_row(row))
        except SpoiledEntryError as error:
            spoiled.append(error)
    return kept, list(map(str, spoiled))
