"""Store entries in the library: all of them, or none."""

from collections.abc import Sequence
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from oddsmith import catalogue
from oddsmith.api.keeping import left_behind
from oddsmith.catalogue import Edit, Label, SpoiledEntryError, StoredEntry
from oddsmith.errors import NameTakenError, UnreadableError
from oddsmith.front import Argument, hint
from oddsmith.report import kept as told
from oddsmith.report.blocks import Text
from oddsmith.report.kept import Change
from oddsmith.rosters.library.entries import Kept, from_row
from oddsmith.words import fold, quoted, some_of


def keep(found: Sequence[Kept], replace: bool = False, warnings: Sequence[str] = ()) -> Change:
    """Store these entries: all of them or, if one has a fault or a taken name, none."""
    by_name: dict[str, Kept] = {}
    for entry in found:
        if by_name.setdefault(fold(entry.name), entry) != entry:
            raise UnreadableError(f"Two entries are called {quoted(entry.name)}. Rename one.")
    new = [entry.row() for entry in by_name.values()]
    fates: dict[str, list[Label]] = {"added": [], "replaced": [], "unchanged": []}

    def choose(held: list[StoredEntry | None]) -> list[StoredEntry]:
        fated = [(row, _fate(row, old)) for row, old in zip(new, held, strict=True)]
        for row, fate in fated:
            fates[fate].append(Label(row.name, row.kind, row.game))
        if fates["replaced"] and not replace:
            taken = some_of([label.name for label in fates["replaced"]], 5)
            raise NameTakenError(
                f"Your library already has something else called {taken}, so nothing was added. "
                + hint("Choose another name, or use {}.", Argument("replace", (True,)))
            )
        return [row for row, fate in fated if fate != "unchanged"]

    catalogue.put(new, choose)
    changed = [each.name for each in fates["replaced"] if each.kind == "creature"]
    others = left_behind(changed, by_name[fold(changed[0])].its_rules()) if changed else ()
    return told.change([*warnings, *others], **fates)


def _fate(new: StoredEntry, old: StoredEntry | None) -> str:
    if old is None:
        return "added"
    with suppress(SpoiledEntryError):
        if old.game == new.game and from_row(old).is_same(from_row(new)):
            return "unchanged"
    return "replaced"


def in_words(edits: Sequence[Edit]) -> str:
    """What some changes did to the library."""
    change = told.change(
        added=[Label(*after[:3]) for before, after in edits if after and not before],
        replaced=[Label(*after[:3]) for before, after in edits if after and before],
        removed=[Label(*before[:3]) for before, after in edits if before and not after],
    )
    return " ".join(block.text for block in change._blocks if isinstance(block, Text))


def undo(edits_as_json: str) -> None:
    """Take back the changes that `catalogue.watching` noted."""
    try:
        edits = TypeAdapter(list[Edit]).validate_json(edits_as_json)
    except ValidationError:
        raise UnreadableError("There is nothing to undo.") from None
    for before in (each.before for each in edits if each.before and each.before.entry):
        from_row(before)
    catalogue.undo(edits)
