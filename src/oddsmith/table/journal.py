"""One SQLite file for each fight, and one transaction for each move."""

import json
import secrets
import sqlite3
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from oddsmith.database import Layout
from oddsmith.errors import DamagedError, OddsmithError, UnknownNameError, UnreadableError
from oddsmith.files import FIGHT_MARK, home
from oddsmith.front import front
from oddsmith.table import changes
from oddsmith.table.records import FORMAT, Desk, Heading, State, Step
from oddsmith.words import fold, quoted, suggestion

T = TypeVar("T")

LONGEST_NAME = 60
_PREFIX, _SUFFIX = "fight-", ".sqlite3"
_TABLES = (
    "CREATE TABLE fight (heading TEXT NOT NULL, revision INTEGER NOT NULL)",
    "CREATE TABLE steps (number INTEGER PRIMARY KEY, step TEXT NOT NULL, crc INTEGER NOT NULL)",
)
_SINCE_FORMAT_3 = (
    "CREATE TABLE undone (number INTEGER PRIMARY KEY, step TEXT NOT NULL, crc INTEGER NOT NULL)",
    "CREATE TABLE desk (identity TEXT NOT NULL, desk TEXT NOT NULL, crc INTEGER NOT NULL)",
    "CREATE TABLE receipts (id TEXT PRIMARY KEY) WITHOUT ROWID",
)
_FIRST_WITH_A_DESK = 3
_APPEND = "INSERT INTO steps (step, crc) VALUES (?, ?)"
_STEPS = "SELECT CAST(step AS BLOB), crc FROM"
_LAYOUT = Layout("saved fight", FIGHT_MARK, FORMAT, _TABLES + _SINCE_FORMAT_3, "delete the fight")


def path_of(name: str) -> Path:
    key = fold(name)
    if not key.isalnum() or len(name) > LONGEST_NAME or len(key.encode()) > 3 * LONGEST_NAME:
        raise UnreadableError(
            f"A fight's name needs a letter or digit, and {LONGEST_NAME} characters at most."
        )
    return home() / "fights" / f"{_PREFIX}{key}{_SUFFIX}"


def keys() -> list[str]:
    """The folded name of every saved fight."""
    paths = (home() / "fights").glob(f"{_PREFIX}*{_SUFFIX}")
    return sorted(path.stem.removeprefix(_PREFIX) for path in paths)


class Journal:
    """An open transaction on one fight."""

    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self._database, self.path = database, path

    @property
    def heading(self) -> Heading:
        return Heading.model_validate_json(self._one("SELECT heading FROM fight", str))

    @property
    def format(self) -> int:
        return self._one("PRAGMA user_version", int)

    def upgrade(self, heading: Heading) -> None:
        """Take the present format, with the heading as migrated to it."""
        if not self._has_a_desk:
            identity, desk = self.identity, self.desk
            for statement in _SINCE_FORMAT_3:
                self._database.execute(statement)
            self._database.execute("INSERT INTO desk VALUES (?, ?, ?)", (identity, *_sealed(desk)))
        if self.format < FORMAT:
            self._database.execute("UPDATE fight SET heading = ?", (heading.model_dump_json(),))
            self._database.execute(f"PRAGMA user_version = {FORMAT}")

    @property
    def _has_a_desk(self) -> bool:
        return self.format >= _FIRST_WITH_A_DESK

    @property
    def revision(self) -> int:
        """Goes up with every change, undoing included."""
        return self._one("SELECT revision FROM fight", int)

    def __len__(self) -> int:
        return self._one("SELECT max(number) FROM steps", int)

    @property
    def identity(self) -> str:
        """Tells this fight from an earlier one of its name."""
        if not self._has_a_desk:
            return self.heading.created
        return self._one("SELECT identity FROM desk", str)

    @property
    def desk(self) -> Desk:
        if not self._has_a_desk:
            return Desk(state=self.replay())
        texts = list(self._sound("SELECT CAST(desk AS BLOB), crc FROM desk"))
        return Desk.model_validate_json(b"".join(texts))

    def save(self, desk: Desk) -> None:
        """Write the desk and raise the revision. Every change ends with this."""
        self._database.execute("UPDATE desk SET desk = ?, crc = ?", _sealed(desk))
        self._database.execute("UPDATE fight SET revision = revision + 1")

    def all_steps(self) -> Iterator[Step]:
        return map(Step.model_validate_json, self._sound(f"{_STEPS} steps ORDER BY number"))

    def latest(self, count: int = -1) -> Iterator[Step]:
        """So many of the latest steps, newest first; or with -1, all."""
        query = f"{_STEPS} steps ORDER BY number DESC LIMIT ?"
        return map(Step.model_validate_json, self._sound(query, count))

    def replay(self) -> State:
        """The state that the steps lead to."""
        steps = []
        for step in self.latest():
            steps.append(step)
            if step.state:
                break
        try:
            ((_, state),) = deque(changes.replayed(reversed(steps)), maxlen=1)
        except ValueError as error:
            raise self.damaged(error) from None
        return state

    def append(self, step: Step, before: State) -> None:
        self._database.execute(_APPEND, _sealed(changes.as_changes(step, before)))
        self._database.execute("DELETE FROM undone")

    def take_back(self, count: int) -> State:
        kept = len(self) - count
        self._database.execute("INSERT INTO undone SELECT * FROM steps WHERE number > ?", (kept,))
        self._database.execute("DELETE FROM steps WHERE number > ?", (kept,))
        return self.replay()

    def put_back(self) -> State:
        number = (len(self) + 1,)
        self._database.execute("INSERT INTO steps SELECT * FROM undone WHERE number = ?", number)
        self._database.execute("DELETE FROM undone WHERE number = ?", number)
        return self.replay()

    def next_undone(self) -> Step | None:
        query = f"{_STEPS} undone ORDER BY number LIMIT 1"
        texts = list(self._sound(query)) if self._has_a_desk else []
        return Step.model_validate_json(texts[0]) if texts else None

    def has_receipt(self, change: str) -> bool:
        query = "SELECT 1 FROM receipts WHERE id = ?"
        return self._has_a_desk and bool(self._database.execute(query, (change,)).fetchone())

    def give_receipt(self, change: str) -> None:
        """Note that a change was made. That outlasts an undo, so a late retry does nothing."""
        if change:
            self._database.execute("INSERT INTO receipts VALUES (?)", (change,))

    def damaged(self, cause: object) -> DamagedError:
        return _LAYOUT.damaged(self.path, cause)

    def _sound(self, query: str, *values: object) -> Iterator[bytes]:
        for text, crc in self._database.execute(query, values):
            if not text or zlib.crc32(text) != crc:
                raise self.damaged("a move is not as it was written")
            yield text

    def _one(self, query: str, kind: type[T]) -> T:
        row = self._database.execute(query).fetchone()
        value = row[0] if row else None
        if not isinstance(value, kind):
            raise self.damaged("an entry is missing")
        return value


@contextmanager
def opened(name: str, writing: bool = False) -> Iterator[Journal]:
    """Open a fight's journal in one transaction. If the block raises, nothing is changed."""
    path = path_of(name)
    if path.exists():
        with _transaction(path, "rw", writing) as database:
            if _LAYOUT.is_begun(database, path, writing):
                yield Journal(database, path)
                return
    raise no_such(name)


def create(heading: Heading, steps: Sequence[Step], desk_for: Callable[[State], Desk]) -> None:
    """Save a new fight. `desk_for` is given the state that its steps lead to."""
    path = path_of(heading.name)
    try:
        _fill(path, heading, steps, desk_for)
    except OddsmithError:
        # SQLite makes the file before it finds that the disk is full.
        with suppress(OSError):
            if not path.stat().st_size:
                path.unlink()
        raise


def _fill(
    path: Path, heading: Heading, steps: Sequence[Step], desk_for: Callable[[State], Desk]
) -> None:
    with _transaction(path, "rwc", writing=True) as database:
        if _LAYOUT.is_begun(database, path, thorough=False):
            raise OddsmithError(
                f"There is already a fight called {quoted(Journal(database, path).heading.name)}. "
                "Choose a name with other letters or digits, or delete that one."
            )
        _LAYOUT.begin(database)
        database.execute("INSERT INTO fight VALUES (?, ?)", (heading.model_dump_json(), len(steps)))
        database.executemany(_APPEND, map(_sealed, changes.shortened(steps)))
        desk = desk_for(Journal(database, path).replay())
        database.execute(
            "INSERT INTO desk VALUES (?, ?, ?)", (secrets.token_hex(8), *_sealed(desk))
        )


def _sealed(record: Step | Desk) -> tuple[str, int]:
    if isinstance(record, Step):
        text = json.dumps(record.stored(), separators=(",", ":"))
    else:
        text = record.model_dump_json()
    return text, zlib.crc32(text.encode())


def delete(name: str) -> None:
    path = path_of(name)
    if not path.exists():
        raise no_such(name)
    try:
        path.unlink()
        Path(f"{path}-journal").unlink(missing_ok=True)
    except OSError as error:
        raise OddsmithError(f"{path} cannot be deleted: {error.strerror}.") from None


def no_such(name: str) -> UnknownNameError:
    near = suggestion(name, set(keys()) - {fold(name)}) if front().sees_what_is_kept else ""
    return UnknownNameError(f"There is no fight called {quoted(name)}.{near}")


@contextmanager
def _transaction(path: Path, mode: str, writing: bool) -> Iterator[sqlite3.Connection]:
    try:
        with _LAYOUT.transaction(path, mode, writing) as database:
            yield database
    except ValidationError:
        raise _LAYOUT.foreign(path) from None
