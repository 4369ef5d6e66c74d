"""A party that lives on in the library: kept from a fight, and rested between evenings."""

from oddsmith import catalogue
from oddsmith.api import storing
from oddsmith.engine.contract import Side
from oddsmith.engine.fight import Member
from oddsmith.errors import OddsmithError, UnreadableError, of_kind
from oddsmith.front import Argument, hint
from oddsmith.report import kept as told
from oddsmith.report.kept import Change
from oddsmith.rosters.library.entries import Kept, from_members
from oddsmith.rosters.library.lookup import Library
from oddsmith.table import carry_over
from oddsmith.table.snapshot import Snapshot, look
from oddsmith.words import fold, quoted


def keep_party(
    fight: str, name: str | None = None, *, rest: str = "none", replace: bool = False
) -> Change:
    """Keep side A's survivors as a party, with their wounds, growth, scars, uses and notes.

    A party of that name which has any of them is brought up to date: its dead leave, and any who
    were not in the fight stay. With no `name`, it is the one kept party that has them.
    """
    last = look(of_kind(fight, str, "a fight's name"))
    rules, name = (
        carry_over.next_rules(last),
        of_kind(name, str | None, "a name") or usual_name(last),
    )
    if not name:
        raise UnreadableError(
            "The party needs a name." + hint(" Give it with {}.", Argument("name"))
        )
    living = carry_over.survivors(last)
    if rest != "none":
        living = [carry_over.rested(rules, each, rest) for each in living]
    old = Library().entry(name)
    others = _absentees(old, last) if old else None
    if not (party := [*living, *(others or ())]):
        raise OddsmithError(f"Nobody of side A outlived {quoted(last.heading.name)}.")
    is_over = last.live.fight.winner is not None
    warnings = [] if is_over else [f"{quoted(last.heading.name)} is not over."]
    entry = from_members(old.name if old else name, "party", rules, party)
    change = storing.keep([entry], replace or others is not None, warnings)
    return told.party(change, rules, entry.name, party, carry_over.names_of_the_dead(last))


def usual_name(last: Snapshot) -> str:
    """The name of the only kept party that has any of a fight's side A, or else ""."""
    kept = Library()
    entries = filter(None, map(kept.entry, kept.names(last.rules, "party")))
    having = [each.name for each in entries if _absentees(each, last) is not None]
    return having[0] if len(having) == 1 else ""


def _absentees(entry: Kept, last: Snapshot) -> list[Member] | None:
    """Those of a kept party who were not in a fight; or None, if none of them was."""
    if entry.kind != "party" or entry.its_rules().game is not last.rules.game:
        return None
    fight = last.live.fight
    ours = (fight.fighters[place] for place in fight.places(Side.A))
    fought = {fold(name) for each in ours for name in (each.name, each.creature.name)}
    members, _ = entry.sides(last.rules)
    absent = [each for each in members if fold(each.creature.name) not in fought]
    return absent if len(absent) < len(members) else None


def rest(name: str, *, week: bool = False) -> Change:
    """Rest a kept party or character. A short rest restores HP, and a week scores and uses too."""
    if not (entry := Library().entry(of_kind(name, str, "a name as text"))):
        raise catalogue.no_such(name, Library().names(None))
    if entry.kind not in ("party", "creature"):
        raise UnreadableError(f"{entry.name} is no party or character, so it cannot rest.")
    rules = entry.its_rules()
    party = [
        carry_over.rested(rules, it, "week" if week else "short") for it in entry.sides(rules)[0]
    ]
    change = storing.keep([from_members(entry.name, entry.kind, rules, party)], replace=True)
    return told.party(change, rules, entry.name, party)
