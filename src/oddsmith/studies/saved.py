"""A sweep's results, saved as they come, so that it can resume. They can always be redone."""

import errno
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from oddsmith import files
from oddsmith.errors import OddsmithError
from oddsmith.front import Argument, hint
from oddsmith.studies.bouts import Outcome

_ELSEWHERE = "set ODDSMITH_HOME to another folder"
_FULL = f"the disk is full. Free some space, or {_ELSEWHERE}"
_READ_ONLY = f"it is read-only. Allow writing to it and its folder, or {_ELSEWHERE}"
_LOCKED = "another program has it locked. Run this again when that has finished"
_DAMAGED = "it is damaged"
_SYSTEM_CAUSES: dict[int | None, str] = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EROFS: _READ_ONLY,
}
_SQLITE_CAUSES = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    # Our statements are fixed, so they are in error only if the table is not ours.
    sqlite3.SQLITE_ERROR: _DAMAGED,
}


class Saved:
    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self._database, self._path = database, path

    def outcomes(self) -> dict[int, Outcome]:
        query = "SELECT number, CAST(outcome AS BLOB) FROM outcomes"
        with _explained(self._path):
            rows = self._database.execute(query).fetchall()
        try:
            return {number: Outcome(*json.loads(outcome)) for number, outcome in rows}
        except (TypeError, ValueError):
            raise _unusable(self._path, _DAMAGED) from None

    def add(self, outcomes: Iterable[tuple[int, Outcome]]) -> None:
        """Save these outcomes. A failure is not saved, so that it is tried again."""
        rows = [(number, json.dumps(each)) for number, each in outcomes if not each.error]
        with _explained(self._path), self._database:
            self._database.executemany("INSERT OR REPLACE INTO outcomes VALUES (?, ?)", rows)


@contextmanager
def saved_for(fingerprint: str, fresh: bool) -> Iterator[Saved]:
    path = files.home() / "sweeps" / f"{fingerprint}.sqlite3"
    with _explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if fresh:
            path.unlink(missing_ok=True)
        if not path.exists():
            # SQLite would not say why it cannot make the file.
            path.touch()
        database = sqlite3.connect(path, timeout=30)
    with closing(database):
        with _explained(path):
            database.execute(
                "CREATE TABLE IF NOT EXISTS outcomes (number INTEGER PRIMARY KEY, outcome)"
            )
        yield Saved(database, path)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        other = f"{str(error.strerror).lower()}. Mend that, or {_ELSEWHERE}"
        raise _unusable(path, _SYSTEM_CAUSES.get(error.errno, other)) from None
    except sqlite3.Error as error:
        other = f"{error}. Check that the disk has room and can be written, or {_ELSEWHERE}"
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        raise _unusable(path, _SQLITE_CAUSES.get(primary_code, other)) from None


def _unusable(path: Path, cause: str) -> OddsmithError:
    if cause == _DAMAGED:
        cause += hint(". Start again with {}", Argument("fresh")) or ". Delete it"
    return OddsmithError(f"Results cannot be saved in {path}: {cause}.")
