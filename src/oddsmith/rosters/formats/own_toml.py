"""Our own TOML, for rosters and whole encounters. docs/reference.md gives the format."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from oddsmith import registry
from oddsmith.engine.fight import Member
from oddsmith.engine.options import entries_of, whole
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError, UnreadableError, located
from oddsmith.rosters.counts import checked, times
from oddsmith.rosters.formats.columns import NOTES, Cell, Columns
from oddsmith.rosters.roster import Roster
from oddsmith.rosters.written import runs
from oddsmith.toml_text import parse_toml
from oddsmith.words import quoted, suggestion

FORMAT = 1
LISTS = ("creatures", "a", "b")
_KEYS = ("format", "title", "rules", "options", *LISTS)
_SETS_A_KEY = re.compile(r'(?:[ \t]*+(?:#.*+)?\n)*+[ \t]*+(?:[\w"][\w" -]{0,40}=|\[\[?[\w.]+\])')


def document_in(text: str) -> dict[str, Any] | None:
    """The text, parsed, if the whole of it is in our own format."""
    if not _SETS_A_KEY.match(text):
        return None
    with suppress(OddsmithError):
        document = parse_toml(text, "")
        return document if is_ours(document) else None
    return None


def is_ours(document: Mapping[str, Any]) -> bool:
    return not document.keys().isdisjoint({*LISTS, "creature", "format"})


def declared_rules(document: Mapping[str, Any], source: str) -> tuple[str | None, dict[str, Any]]:
    """The preset that the file names, if any, and its options. It cannot name a file."""
    with located(source):
        if whole(document.get("format", FORMAT), 1, 10**6, "format") > FORMAT:
            raise UnreadableError("It was written by a newer Oddsmith. Upgrade to read it.")
        if unknown := [key for key in document if key not in _KEYS]:
            near = suggestion(unknown[0], _KEYS)
            raise UnreadableError(f"There is no key called {quoted(unknown[0])}.{near}")
        preset = registry.preset(str(document["rules"])).preset if "rules" in document else None
        return preset, entries_of(document.get("options", {}))


def read_own(document: Mapping[str, Any], source: str, rules: Rules) -> Roster:
    """A document's creatures. In the roster's `sides`, a name to look up stays as text."""
    declared_rules(document, source)
    roster, columns = Roster(source), Columns(rules)
    for key in LISTS:
        entries = document.get(key, [])
        roster.check_size(len(entries) if isinstance(entries, list) else 1)
        listed = roster.sides.setdefault(key, []) if key in document and key != "creatures" else []
        for number, entry in enumerate(entries if isinstance(entries, list) else [entries], 1):
            name = str(entry.get("name", "")) if isinstance(entry, dict) else ""
            team = str(entry.get("team", "")) if isinstance(entry, dict) else ""
            with roster.row(f"{key} entry {number}", name, team):
                if isinstance(entry, str) and key != "creatures":
                    listed.append(entry)
                    continue
                fields = {"stats": entry} if isinstance(entry, str) else entries_of(entry)
                before = len(roster.members)
                read = columns.entry("", _cells(fields, columns))
                creature = rules.game.read(read.stats, rules)
                # Only a 3x counts here, so that a name is read back as it was written.
                count, name, _ = times(read.name)
                roster.add(creature, name, read.notes, read.team, checked(count * read.count))
                listed += roster.members[before:]
    return roster


def _cells(fields: Mapping[str, Any], columns: Columns) -> list[Cell]:
    cells: list[Cell] = []
    for key, value in fields.items():
        if not (column := columns.named(key)):
            near = suggestion(key, columns.spellings)
            raise UnreadableError(f"A creature has no field called {quoted(key)}.{near}")
        values = value if isinstance(value, list) else [value]
        if any(isinstance(each, dict | list) for each in values):
            example = '["Flies"]' if column == NOTES else '["bite (d8)"]'
            raise UnreadableError(f"{key} must be text, a number, or a list such as {example}.")
        cells += [(key, column, str(each)) for each in values]
    return cells


def as_toml(rules: Rules, lists: Mapping[str, Sequence[Member]], name_rules: bool) -> str:
    import tomli_w

    heading: dict[str, object] = {"format": FORMAT}
    if name_rules or rules.preset != registry.DEFAULT:
        heading["rules"] = rules.preset
    if rules.settings:
        heading["options"] = rules.settings
    text = [tomli_w.dumps(heading)]
    for key, members in lists.items():
        for (creature, team, *_), count in runs(members):
            fields = {
                "name": creature.counted_name,
                "stats": rules.game.write(creature),
                "notes": list(creature.not_counted),
                "team": team,
                "count": count if count > 1 else None,
            }
            text.append(f"[[{key}]]\n" + tomli_w.dumps({k: v for k, v in fields.items() if v}))
    return "\n".join(text)
