"""Search the dex."""

from oddsmith import registry
from oddsmith.engine.fight import Member
from oddsmith.errors import OddsmithError, UnknownNameError, of_kind
from oddsmith.games.odd.movetext import write_move
from oddsmith.games.odd.signatures import is_odd
from oddsmith.playtests.oddish.dex import DexEntries, dex_entries
from oddsmith.registry import Options, RulesLike
from oddsmith.rosters.dex import all_moves, all_species, converted
from oddsmith.words import fold, quoted, suggestion


def dex(
    query: str = "", *, limit: int | None = 20, rules: RulesLike = None, options: Options = None
) -> DexEntries:
    """The species and moves whose name holds each word of the query, or whose type it is."""
    found = registry.find_rules(rules, options)
    if not is_odd(found):
        raise OddsmithError(f"The dex is for oddish, odd and cairn, not {found.preset}.")
    words = [fold(word) for word in of_kind(query, str, "a name as text").split()]

    def matches(key: str, types: tuple[str, ...]) -> bool:
        return all(word in key or word in types for word in words)

    def nearest_first(key: str) -> tuple[bool, bool]:
        return key != fold(query), not key.startswith(fold(query))

    keys = sorted(
        (k for k, each in all_species().items() if matches(k, each.types)), key=nearest_first
    )
    species = list(dict.fromkeys(all_species()[key] for key in keys))
    keys = sorted(
        (k for k, each in all_moves().items() if matches(k, (each.type,))), key=nearest_first
    )
    moves = [found.options.dex_conversion.move(all_moves()[key]) for key in keys[:limit]]
    if not species and not moves:
        names = [each.name for each in all_species().values()] + [
            m.name for m in all_moves().values()
        ]
        raise UnknownNameError(
            f"The dex has nothing like {quoted(query)}.{suggestion(query, names)}"
        )
    members = [Member(converted(found, each)) for each in species[:limit]]
    written = [(move.name, write_move(move), note) for move, note in moves]
    return dex_entries(members, written, found, len(species) + len(keys))
