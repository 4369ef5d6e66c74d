"""Turn what a user names into entries for the library, without changing the library."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import PurePath

from oddsmith import files, registry
from oddsmith.api.reading import gather, in_whichever_game, is_encounter, resolving
from oddsmith.catalogue import ADVENTURE
from oddsmith.engine.contract import Creature, HeadCount
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError, UnreadableError
from oddsmith.front import Argument, Command, hint
from oddsmith.registry import Options, RulesLike
from oddsmith.rosters.adventure import title_for_answers
from oddsmith.rosters.counts import checked
from oddsmith.rosters.formats import own_toml
from oddsmith.rosters.library.entries import Kept, from_adventure, from_members
from oddsmith.rosters.library.lookup import Library
from oddsmith.rosters.lookup import WITHIN
from oddsmith.rosters.resolve import Resolver, Thing, Things, each, listed_things
from oddsmith.rosters.roster import Roster
from oddsmith.rosters.text.reader import PASTED
from oddsmith.rosters.written import runs
from oddsmith.toml_text import parse_toml
from oddsmith.words import fold, quoted, some_of

Found = tuple[list[Kept], list[str]]


def entries_of(
    things: Things,
    vs: Things | None = None,
    name: str | None = None,
    rules: RulesLike = None,
    options: Options = None,
    roster: Things | None = None,
) -> Found:
    """The entries that `library.add` would keep for these arguments, and any warnings."""
    given = listed_things(things)
    if not given:
        raise UnreadableError("There is nothing to add. Give a stat line, a name or a file.")
    if vs is not None or is_encounter(given):
        name = name or _title(each(given)[0] if vs is None else "")
        if not name:
            raise UnreadableError(
                "An encounter needs a name." + hint(" Give it one with {}.", Argument("name"))
            )
        met = gather(given, vs, rules, options, roster, as_written=True)
        warnings = [*met.warnings, *_not_kept([*met.a, *met.b], met.rules)]
        return [from_members(name, "encounter", met.rules, met.a, met.b)], warnings
    found: list[Kept] = []
    creatures: list[Thing | Member] = []
    for thing in given:
        if house := _house_rules(thing, name):
            found.append(house)
        elif is_encounter([thing]):
            raise UnreadableError(f"{quoted(str(thing))} is an encounter. Add it by itself.")
        else:
            creatures.append(thing)
    if name is not None and found and len(given) > 1:
        raise UnreadableError("House rules cannot share a name. Add them by themselves.")
    if not creatures:
        unused = ["Other rules and options do not change the house rules that are kept."]
        return found, unused if rules or options else []

    def read(resolver: Resolver) -> Found:
        books = [_book(each, resolver) for each in creatures]
        (heads, first), *others = books
        if first.is_an_adventure and heads == 1 and not others:
            return _whole(first, name, resolver)
        if name is None:
            counted = [(it, n * copies) for n, book in books for it, copies in runs(book.whole())]
            members = [member for member, _ in counted]
        else:
            members = []
            for heads, book in books:
                members = resolver.side_of(heads, book, members)
        warnings = [*resolver.warnings(members), *_not_kept(members, resolver.rules)]
        if name is None:
            return _one_by_one(counted, resolver.rules, warnings)
        if len(members) == 1 and not members[0].creature.counted_name:
            named = Member(replace(members[0].creature, name=name))
            return [from_members(name, "creature", resolver.rules, [named])], warnings
        return [from_members(name, "party", resolver.rules, members)], warnings

    kept, warnings = resolving([creatures], rules, options, roster, read, as_written=True)
    return found + kept, warnings


def _book(thing: Thing | Member, resolver: Resolver) -> tuple[int, Roster]:
    """How many are wanted, and of what. A bestiary may be larger than any side."""
    if isinstance(thing, Member):
        return 1, Roster("", resolver.side([thing]))
    return resolver.find(each(thing)[0])


def _whole(adventure: Roster, name: str | None, resolver: Resolver) -> Found:
    """An adventure with its rooms. With no `name`, also each creature whose own name is free."""
    rules, library = resolver.rules, Library()
    warnings = [*resolver.warnings(adventure.members), *_not_kept([], rules)]
    called = name or adventure.title or _title(adventure.source) or title_for_answers(adventure)
    found = [from_adventure(called, rules, adventure)]
    named = [run for run in runs(adventure.members) if run[0].creature.name]
    taken = []
    for entry in [] if name else _one_by_one(named, rules, warnings)[0]:
        old = library.entry(entry.name)
        if fold(entry.name) == fold(called) or (old and not old.is_same(entry)):
            taken.append(entry.name)
        else:
            found.append(entry)
    if taken:
        some, example = some_of(taken, 5), f"{taken[0]}{WITHIN}{called}"
        warnings.append(f"Your library already has {some}. For the adventure's, write {example}.")
    return found, warnings


def with_more(entry: Kept, things: Things, roster: Things | None) -> Found:
    """A kept party or adventure, with these creatures added or in place of those of their names."""
    if entry.kind not in ("party", ADVENTURE):
        raise UnreadableError(f"{entry.name} is no party or adventure, so nobody can join it.")
    rules = entry.its_rules()
    resolver, book = Resolver(rules, roster, as_written=True), entry.roster(rules)
    resolver.adventure = book
    members, new = list(book.members), resolver.side(things)
    for member, copies in runs(new):
        key = fold(_name_of(member.creature, rules))
        olds = [each for each in members if fold(each.creature.name) == key]
        if olds:
            counted = replace(member.creature, head_count=olds[0].creature.head_count)
            better = olds[0]._replace(creature=counted)
            members = [better if each == olds[0] else each for each in members]
        else:
            members += [member] * copies
        if fault := book.unreadable.pop(key, None):
            book.problems.remove(fault)
    if entry.kind == ADVENTURE:
        kept = from_adventure(entry.name, rules, replace(book, members=members))
    else:
        kept = from_members(entry.name, "party", rules, members)
    return [kept], resolver.warnings(new)


def left_behind(names: Sequence[str], rules: Rules) -> Iterator[str]:
    """A warning for each adventure that has its own copy of a creature which has been replaced."""
    for adventure in Library().adventures(rules) if names else ():
        if own := [name for name in names if adventure.one(name, 0)]:
            way = hint(" To correct that too, add it with {}.", Argument("to", (adventure.source,)))
            yield f"The adventure {adventure.source} keeps its own {some_of(own, 5)}.{way}"


def _title(thing: str) -> str:
    return PurePath(thing).stem if files.is_plain_file(thing) else ""


def _not_kept(members: Sequence[Member], rules: Rules) -> list[str]:
    lost = {
        "Rules written in Python are not kept in the library.": rules.replaced,
        "Wounds from the last fight are not kept this way."
        + hint(" Use {}.", Command("play keep")): any(member.carried for member in members),
    }
    return [text for text, is_lost in lost.items() if is_lost]


def _one_by_one(counted: Sequence[tuple[Member, int]], rules: Rules, warnings: list[str]) -> Found:
    """An entry for each creature, in the number written for it, and one for each team."""
    written: dict[Creature, set[tuple[HeadCount | None, int]]] = {}
    teams: dict[str, list[Member]] = {}
    for member, heads in counted:
        one = replace(member.creature, head_count=None)
        written.setdefault(one, set()).add((member.creature.head_count, heads))
        if member.team not in ("", PASTED):
            teams.setdefault(member.team, []).extend([member] * heads)
    names = _free_names([*(_name_of(one, rules) for one in written), *teams], warnings)
    found = []
    for name, (one, numbers) in zip(names, written.items(), strict=False):
        if len(numbers) > 1:
            warnings.append(f"{name} comes in several numbers, so the name means one.")
        rolled, heads = numbers.pop() if len(numbers) == 1 else (None, 1)
        members = [Member(replace(one, name=name, head_count=rolled))] * checked(heads)
        found.append(from_members(name, "party" if heads > 1 else "creature", rules, members))
    for name, members in zip(names[len(written) :], teams.values(), strict=True):
        found.append(from_members(name, "party", rules, members))
    return found, warnings


def _name_of(creature: Creature, rules: Rules) -> str:
    if not creature.name:
        raise UnreadableError(
            f"{quoted(rules.game.write(creature))} has no name. Put one in front, with a colon."
        )
    return creature.name


def _free_names(wanted: Sequence[str], warnings: list[str]) -> list[str]:
    """The first of each name keeps it, and the later are numbered."""
    taken, seen = set(map(fold, wanted)), set()
    numbers = {key: count(2) for key in taken}
    names, renamed = [], []
    for stem in wanted:
        name, key = stem, fold(stem)
        while key in seen and fold(name) in taken:
            name = f"{stem} {next(numbers[key])}"
        if name != stem:
            taken.add(fold(name))
            renamed.append(name)
        seen.add(key)
        names.append(name)
    if renamed:
        some = some_of(renamed, 5)
        warnings.append(f"Unlike creatures share a name, so the later are kept as {some}.")
    return names


def are_house_rules(text: str) -> bool:
    with suppress(OddsmithError):
        document = parse_toml(text, "") if "=" in text else {}
        return not own_toml.is_ours(document) and _sets_options(document)
    return False


def _house_rules(thing: Thing | Member, name: str | None) -> Kept | None:
    if isinstance(thing, Member):
        return None
    [source] = each(thing)
    is_file = files.is_plain_file(source)
    if is_file and source.lower().endswith(".py"):
        raise UnreadableError(
            f"{source} is Python code, which the library never keeps or runs."
            + hint(" Name it each time, with {}.", Argument("coded", (source,)))
        )
    text = ""
    with suppress(OddsmithError):  # it is then read as creatures, and the fault told
        text = files.read_text(source) if is_file else files.with_plain_lines(source)
    if not are_house_rules(text):
        return None
    place = source if is_file else "The house rules"

    def read(usual: Rules) -> Rules:
        return registry.from_text(text, place, usual.preset)

    extends = in_whichever_game(None, None, read).preset
    called = name or str(parse_toml(text, source).get("name", _title(source)))
    if not called:
        raise UnreadableError(
            "These house rules have no name." + hint(" Give them one with {}.", Argument("name"))
        )
    return Kept(name=called, kind="house rules", rules=extends, text=text)


def _sets_options(document: dict[str, object]) -> bool:
    if not (keys := document.keys() - {"name"}):
        return False
    presets = (registry.preset(game.preset_names[0]) for game in registry.built_in())
    return bool(keys & {"extends", "options"}) or any(
        keys <= preset.known_options.keys() for preset in presets
    )
