"""A fight as one JSON object, out and in."""

import json

from pydantic import JsonValue, ValidationError

from oddsmith.errors import UnreadableError
from oddsmith.rosters.formats.validation import faults
from oddsmith.table import changes, journal, sanitize, validate_import
from oddsmith.table.migration import migrated
from oddsmith.table.records import FORMAT, Desk, Export
from oddsmith.table.snapshot import Snapshot, heading_of, look, rules_of
from oddsmith.words import tidy

LARGEST_EXPORT = 256 * 2**20


def exported(name: str) -> dict[str, JsonValue]:
    with journal.opened(name) as book:
        heading, _ = heading_of(book)
        try:
            steps: list[JsonValue] = [step.stored() for step in changes.shortened(book.all_steps())]
        except ValueError as error:
            raise book.damaged(error) from None
        return {
            "format": FORMAT,
            "fight": heading.model_dump(mode="json"),
            "steps": steps,
            **book.desk.model_dump(mode="json", include={"shown", "remarks"}),
        }


def imported(text: str, name: str | None = None) -> Snapshot:
    try:
        document = json.loads(text)
        if isinstance(version := document["format"], int) and version > FORMAT:
            raise UnreadableError(f"It has format {version}, from a newer Oddsmith. Upgrade first.")
        export = Export.model_validate(sanitize.stripped(document))
        export.model_dump_json()
        export.fight = migrated(export.fight, export.format)
        validate_import.check_steps(rules_of(export.fight), export)
    except ValidationError as error:
        raise UnreadableError(faults(error, "Export the fight again")) from None
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise UnreadableError(f"It is not a fight that Oddsmith exported: {error}.") from None
    heading = export.fight.model_copy(update={"name": tidy(name or export.fight.name)})
    journal.create(
        heading,
        export.steps,
        lambda now: Desk(state=now, shown=export.shown, remarks=export.remarks),
    )
    return look(heading.name)
