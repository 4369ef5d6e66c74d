"""What the library holds, and what was changed in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from oddsmith import files
from oddsmith.catalogue import Label
from oddsmith.engine.answers import NOTHING
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.front import Command, hint
from oddsmith.report.blocks import Block, Text, notes
from oddsmith.report.result import Fields, Result
from oddsmith.rosters.library.entries import Kept, KeptCreature
from oddsmith.rosters.written import runs
from oddsmith.words import counted, listed, quoted, so_many, some_of

_MOST_NAMED = 8


@dataclass(frozen=True, kw_only=True, repr=False)
class Entries(Result):
    """Each entry's `name`, `kind`, `rules` and a `summary`; and the library's `file`."""

    entries: list[Fields]
    file: str


@dataclass(frozen=True, kw_only=True, repr=False)
class Change(Result):
    """What was done to the library: the names of entries, by what became of each."""

    added: list[str]
    replaced: list[str]
    unchanged: list[str]
    removed: list[str]


@dataclass(frozen=True, kw_only=True, repr=False)
class Exported(Result):
    """The whole library. Its JSON, without `warnings`, is what an export's file holds."""

    format: int
    library: list[Fields]


def entries(kept: Sequence[Kept], warnings: list[str]) -> Entries:
    found = [
        Fields(name=each.name, kind=each.kind, rules=each.rules, summary=_summary(each))
        for each in kept
    ]
    file = str(files.library_path())
    way = hint(" Fill it with {}.", Command("library add"))
    blocks: list[Block] = [Text(f"Your library is empty.{way}")]
    if found:
        blocks = [Text(f"Your library has {counted(len(found), 'entry', 'entries')}.", "lead")]
        blocks += (Text(f"{each.name} ({each.kind}): {each.summary}", "exact") for each in found)
        blocks += notes(f"It is kept in {file}.")
    return Entries(entries=found, file=file, warnings=warnings, _blocks=blocks)


def _summary(entry: Kept) -> str:
    if entry.kind == "creature":
        return entry.a[0].stats
    if entry.kind == "party":
        return _side(entry.a)
    if entry.kind == "encounter":
        return f"{_side(entry.a)} vs {_side(entry.b)}, under {entry.rules}"
    if book := entry.adventure:
        rooms = sum(each.is_a_room for each in book.meetings)
        unread = f", and {len(book.unread):,} that could not be read" if book.unread else ""
        return f"{counted(rooms, 'room')} and {counted(len(book.creatures), 'creature')}{unread}"
    if entry.kind == "answers":
        return "; ".join(
            f"{quoted(it)} is {words or NOTHING}" for it, words in entry.answers.items()
        )
    return f"extends {entry.rules}"


def _side(side: Sequence[KeptCreature]) -> str:
    return some_of([so_many(each.count, each.name or "a creature") for each in side], _MOST_NAMED)


def change(
    warnings: Sequence[str] = (),
    *,
    added: Sequence[Label] = (),
    replaced: Sequence[Label] = (),
    unchanged: Sequence[Label] = (),
    removed: Sequence[Label] = (),
) -> Change:
    told = {"Added": added, "Replaced": replaced, "Already kept": unchanged, "Removed": removed}
    blocks = [
        Text(f"{verb}: {some_of([_called(label) for label in labels], _MOST_NAMED)}.")
        for verb, labels in told.items()
        if labels
    ]
    return Change(
        added=[each.name for each in added],
        replaced=[each.name for each in replaced],
        unchanged=[each.name for each in unchanged],
        removed=[each.name for each in removed],
        warnings=list(warnings),
        _blocks=blocks or [Text("There was nothing to add.")],
    )


def party(
    done: Change, rules: Rules, name: str, members: Sequence[Member], dead: Sequence[str] = ()
) -> Change:
    """A change to a party, told as its members now stand."""
    lines = (f"- {it.creature.name}: {rules.game.write(it.creature)}" for it, _ in runs(members))
    lost = f" Dead, and no longer in it: {listed(dead)}." if dead else ""
    lead = Text(f"{name} is kept as it now stands.{lost}", "lead")
    return replace(done, _blocks=[lead, *map(Text, lines)])


def _called(label: Label) -> str:
    return label.name if label.kind in ("creature", "answers") else f"the {label.kind} {label.name}"


def answered(question: str, words: str) -> Change:
    told = Text(f"Kept: {question} is counted as {words or NOTHING}.")
    return Change(added=[question], replaced=[], unchanged=[], removed=[], _blocks=[told])
