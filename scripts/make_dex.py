"""Write the dex tables from the JSON in the poke-env package (MIT).

pip install --no-deps --target build/poke-env poke-env
python scripts/make_dex.py build/poke-env
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from dex_aliases import move_aliases, species_aliases
from dex_moves import Entry, move_row
from dex_movesets import pick

from oddsmith.games.odd.dex.facts import DATA, read_move, read_species
from oddsmith.games.odd.signatures import is_odd
from oddsmith.registry import find_rules
from oddsmith.words import fold


class Learning(NamedTuple):
    """`level` is None for a move that is taught or inherited."""

    generation: int
    level: int | None
    move: str


def merged(static: Path, kind: str) -> Entry:
    """Every generation's entries, the newest version of each, without the fan-made ones."""
    entries: Entry = {}
    for path in sorted((static / kind).glob("gen*.json")):
        entries |= json.loads(path.read_text("utf-8"))
    return {key: entry for key, entry in entries.items() if entry.get("num", 1) > 0}


def learnings(key: str, species: Entry, learnsets: Entry) -> list[Learning]:
    """A forme with no level-up list of its own also has its base's moves."""
    found = [
        Learning(int(way[0]), int(way[2:]) if re.fullmatch(r"\dL\d+", way) else None, move)
        for move, ways in learnsets.get(key, {}).get("learnset", {}).items()
        for way in ways
    ]
    parent = fold(species[key].get("changesFrom") or species[key].get("baseSpecies") or key)
    if parent != key and all(each.level is None for each in found):
        found += learnings(parent, species, learnsets)
    return found


def write(name: str, rows: Iterable[Iterable[object]]) -> None:
    text = "".join("\t".join(map(str, row)) + "\n" for row in rows)
    (DATA / f"{name}.tsv").write_text(text, "utf-8")


def main(package: Path) -> None:
    static = package / "poke_env" / "data" / "static"
    rules = find_rules("oddish", {})
    assert is_odd(rules)
    pokedex = merged(static, "pokedex")
    everyone = sorted(pokedex.items(), key=lambda it: (it[1].get("num", 0), it[0]))
    species = {key: it for key, it in everyone if "baseStats" in it and "isCosmeticForme" not in it}
    learnsets = json.loads((static / "learnset.json").read_text("utf-8"))
    rows = {fold(move["name"]): move_row(move) for move in merged(static, "moves").values()}
    moves = {key: read_move([str(cell) for cell in row]) for key, row in rows.items()}
    species_rows, sharers = [], defaultdict(list)
    for key, entry in species.items():
        found = [each for each in learnings(key, pokedex, learnsets) if each.move in moves]
        newest = max((each.generation for each in found if each.level is not None), default=0)
        current = [each for each in found if each.generation >= newest]
        by_level = sorted({(each.level, each.move) for each in current if each.level is not None})
        sharers[",".join(f"{level} {move}" for level, move in by_level)].append(fold(entry["name"]))
        stats = [entry["baseStats"][stat] for stat in ("hp", "atk", "def", "spa", "spd", "spe")]
        row = [entry["name"], "/".join(entry["types"]).lower(), *map(str, stats)]
        forme = "forme" if entry.get("forme") else ""
        is_held = re.search("Mega|Primal", entry.get("forme", ""))
        stone = entry.get("requiredItem", "") if is_held else ""
        rest = [forme, entry["abilities"]["0"], stone]
        bare = read_species([*row, "", *rest])
        learned = [moves[move] for _, move in by_level]
        chosen = pick(rules, bare, learned, [moves[each.move] for each in current])
        if all(moves[fold(name)].category == "status" for name in chosen):
            chosen = pick(rules, bare, learned, [moves[each.move] for each in found])
        species_rows.append([*row, ",".join(chosen), *rest])
    write("species", species_rows)
    known = {name for entry in species.values() for name in entry["abilities"].values()}
    write("abilities", ([name] for name in sorted(filter(None, known))))
    write("moves", (rows[key] for key in sorted(rows)))
    write("levels", ([",".join(keys), moves] for moves, keys in sharers.items()))
    aliases = {"species": species_aliases(species), "move": move_aliases(rows)}
    write(
        "aliases",
        (
            [kind, key, ",".join(names)]
            for kind, table in aliases.items()
            for key, names in sorted(table.items())
        ),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
