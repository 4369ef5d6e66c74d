"""A sweep's results, saved as they come, so that it can resume. They can always be redone."""

import hashlib
import inspect
import json
import marshal
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from oddsmith import files
from oddsmith.errors import OddsmithError
from oddsmith.lab.judge import Method
from oddsmith.studies.bouts import Outcome
from oddsmith.studies.plans import Plan

_PACKAGE = Path(__file__).parents[1]


class Saved:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def outcomes(self) -> dict[int, Outcome]:
        rows = self._database.execute("SELECT number, outcome FROM outcomes")
        return {number: Outcome(*json.loads(outcome)) for number, outcome in rows}

    def add(self, outcomes: Iterable[tuple[int, Outcome]]) -> None:
        """A failure is not kept, so that it is tried again."""
        rows = [(number, json.dumps(each)) for number, each in outcomes if not each.error]
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO outcomes VALUES (?, ?)", rows)


@contextmanager
def saved_for(plan: Plan, method: Method, fresh: bool) -> Iterator[Saved]:
    path = files.home() / "sweeps" / f"{_fingerprint(plan, method)}.sqlite3"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if fresh:
            path.unlink(missing_ok=True)
        database = sqlite3.connect(path, timeout=30)
    except (OSError, sqlite3.Error) as error:
        raise OddsmithError(
            f"{path} cannot be used: {error}. Set ODDSMITH_HOME elsewhere."
        ) from None
    try:
        with closing(database):
            database.execute(
                "CREATE TABLE IF NOT EXISTS outcomes (number INTEGER PRIMARY KEY, outcome)"
            )
            yield Saved(database)
    except (sqlite3.Error, json.JSONDecodeError) as error:
        raise OddsmithError(f"{path} cannot be used: {error}. Start again with --fresh.") from None


def _fingerprint(plan: Plan, method: Method) -> str:
    """Of everything that an answer depends on, the code included."""
    digest = hashlib.sha256(repr((plan.size, method)).encode())
    sources = set(_PACKAGE.rglob("*.py"))
    for rules in plan.rules:
        digest.update(repr((rules.preset, rules.given, sorted(rules.replaced))).encode())
        sources.update(Path(rules.originals["start"].__code__.co_filename).parent.glob("*.py"))
        for rule in map(inspect.unwrap, rules.replaced.values()):
            source = Path(rule.__code__.co_filename)
            digest.update(source.read_bytes() if source.is_file() else marshal.dumps(rule.__code__))
    for source in sorted(sources):
        digest.update(source.read_bytes())
    write = plan.rules[0].game.write
    for side in plan.cast:
        digest.update(
            repr([(write(creature), team, carried) for creature, team, carried in side]).encode()
        )
    return digest.hexdigest()[:24]
