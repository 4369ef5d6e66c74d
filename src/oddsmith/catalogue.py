"""The library's SQLite file: a row for each name, and one transaction for each change."""

import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, NamedTuple

from oddsmith import files
from oddsmith.errors import (
    DamagedError,
    LimitError,
    NotAllowedError,
    UnknownNameError,
    UnreadableError,
)
from oddsmith.front import Argument, Command, front, hint
from oddsmith.words import fold, quoted, suggestion, tidy

if TYPE_CHECKING:
    from sqlite3 import Connection

    from oddsmith.database import Layout

FORMAT = 3
MOST_ENTRIES = 20_000
LARGEST = 32 * 2**20
HOUSE_RULES, ANSWERS, ADVENTURE = "house rules", "answers", "adventure"

_TABLES = (
    "CREATE TABLE entries (key TEXT PRIMARY KEY, name TEXT NOT NULL, kind TEXT NOT NULL,"
    " game TEXT NOT NULL, crc INTEGER NOT NULL, entry TEXT NOT NULL)",
)
_ROWS = "SELECT name, kind, game, CAST(entry AS BLOB), crc FROM entries"


class Label(NamedTuple):
    name: str
    kind: str
    game: str


class StoredEntry(NamedTuple):
    """One row of the library. `entry` is JSON, which `rosters/library/entries.py` describes."""

    name: str
    kind: str
    game: str
    entry: str


class Edit(NamedTuple):
    """What one name held before a change, and after it."""

    before: StoredEntry | None
    after: StoredEntry | None


_edits: ContextVar[list[Edit] | None] = ContextVar("edits", default=None)


@contextmanager
def watching() -> Iterator[list[Edit]]:
    """Note each change that is made meanwhile."""
    edits: list[Edit] = []
    token = _edits.set(edits)
    try:
        yield edits
    finally:
        _edits.reset(token)


def _note(edits: Sequence[Edit]) -> None:
    if (watched := _edits.get()) is not None:
        watched += edits


class SpoiledEntryError(DamagedError):
    """One entry cannot be read, though the others may be sound."""


def spoiled_entry(name: object) -> SpoiledEntryError:
    return SpoiledEntryError(
        f"{files.library_path()} is damaged: {quoted(str(name))} is not as it was written. "
        + hint("Remove that name, or add it again with {}.", Argument("replace", (True,)))
    )


def find(name: str) -> StoredEntry | None:
    with _opened() as database:
        return _row(database, name) if database else None


def labels() -> list[Label]:
    with _opened() as database:
        query = "SELECT name, kind, game FROM entries ORDER BY key"
        return [Label(*map(str, row)) for row in database.execute(query)] if database else []


def rows() -> tuple[list[StoredEntry], list[SpoiledEntryError]]:
    """Every sound entry, and an error for each damaged one."""
    sound, spoiled = [], []
    with _opened() as database:
        for found in database.execute(f"{_ROWS} ORDER BY key") if database else ():
            try:
                sound.append(_checked(*found))
            except SpoiledEntryError as error:
                spoiled.append(error)
    return sound, spoiled


def put(
    new: Sequence[StoredEntry], choose: Callable[[list[StoredEntry | None]], Sequence[StoredEntry]]
) -> None:
    """Write the rows that `choose` picks, given what each new name holds now. It may raise.

    A damaged entry is shown to it with no text.
    """
    if not front().sees_what_is_kept:
        raise NotAllowedError("Only the game master can keep things in the library.")
    check_size(len(new), sum(len(row.entry.encode()) for row in new))
    if not new:
        return
    path, layout = files.library_path(), _layout()
    with layout.transaction(path, "rwc", writing=True) as database:
        if not layout.is_begun(database, path, thorough=True):
            layout.begin(database)
        # Each format only adds kinds of entry to the last, so this is all of the migration.
        database.execute(f"PRAGMA user_version = {FORMAT}")
        held = {_key(row.name): _held(database, row) for row in new}
        chosen = choose([held[_key(row.name)] for row in new])
        for row in chosen:
            _write(database, row)
        sizes = "SELECT count(*), total(length(CAST(entry AS BLOB))) FROM entries"
        check_size(*database.execute(sizes).fetchone())
    _note([Edit(held[_key(row.name)], row) for row in chosen])


def undo(edits: Sequence[Edit]) -> None:
    """Take back all of these changes; or if any name has changed since, none."""
    with _opened(writing=True) as database:
        for before, after in reversed(edits):
            row = after or before
            if not (database and row) or _held(database, row) != after:
                raise UnreadableError("Your library has changed since, so that cannot be undone.")
            database.execute("DELETE FROM entries WHERE key = ?", (_key(row.name),))
            if before and before.entry:
                _write(database, before)


def _write(database: "Connection", row: StoredEntry) -> None:
    values = (
        _key(row.name),
        row.name,
        row.kind,
        row.game,
        zlib.crc32(row.entry.encode()),
        row.entry,
    )
    database.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)", values)


def remove(names: Sequence[str]) -> list[Label]:
    """Remove these names and return their labels. If any is unknown, none is removed."""
    gone, edits = [], []
    with _opened(writing=True) as database:
        for key, name in {_key(name): name for name in names}.items():
            query = "SELECT name, kind, game FROM entries WHERE key = ?"
            if not (database and (found := database.execute(query, (key,)).fetchone())):
                others = database.execute("SELECT name FROM entries") if database else ()
                raise no_such(name, [str(other) for (other,) in others])
            gone.append(Label(*map(str, found)))
            edits.append(Edit(_held(database, StoredEntry(*gone[-1], "")), None))
            database.execute("DELETE FROM entries WHERE key = ?", (key,))
    _note(edits)
    return gone


def no_such(name: str, others: Sequence[str]) -> UnknownNameError:
    near = suggestion(name, others) or hint(" {} says what it has.", Command("library list"))
    return UnknownNameError(f"Your library has nothing called {quoted(name)}.{near}")


def _key(name: str) -> str:
    return fold(tidy(name))


def _row(database: "Connection", name: str) -> StoredEntry | None:
    found = database.execute(f"{_ROWS} WHERE key = ?", (_key(name),)).fetchone()
    return _checked(*found) if found else None


def _held(database: "Connection", new: StoredEntry) -> StoredEntry | None:
    try:
        return _row(database, new.name)
    except SpoiledEntryError:
        return new._replace(entry="")


def _checked(
    name: object, kind: object, game: object, entry: bytes | None, crc: object
) -> StoredEntry:
    if not entry or zlib.crc32(entry) != crc:
        raise spoiled_entry(name)
    return StoredEntry(str(name), str(kind), str(game), entry.decode())


def check_size(entries: int, size: float) -> None:
    if entries > MOST_ENTRIES or size > LARGEST:
        raise LimitError(
            f"A library holds {MOST_ENTRIES:,} entries and {LARGEST >> 20} MB at most, so nothing "
            "was added. Remove some, or set ODDSMITH_HOME to another folder."
        )


def _layout() -> "Layout":
    from oddsmith.database import Layout

    return Layout("library", files.LIBRARY_MARK, FORMAT, _TABLES, "move it away to start anew")


@contextmanager
def _opened(writing: bool = False) -> Iterator["Connection | None"]:
    path = files.library_path()
    if not (front().sees_what_is_kept and os.path.exists(path)):  # noqa: PTH110
        yield None
        return
    layout = _layout()
    with layout.transaction(path, "rw", writing) as database:
        yield database if layout.is_begun(database, path, thorough=writing) else None
