"""The four moves that a player might pick for a species, from all that it can learn."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

from oddsmith.games.odd.dex.facts import DexMove, Species
from oddsmith.games.odd.dex.movesets import MOVES_IN_A_SET, Candidate, candidates
from oddsmith.games.odd.signatures import OddRules

# A move that must be taught is less a part of the species than one that it learns by itself.
_IF_TAUGHT = 0.5


def pick(
    rules: OddRules, species: Species, learned: Sequence[DexMove], taught: Sequence[DexMove] = ()
) -> list[str]:
    """A species' default moves: one attack of each type, the widest others, and a status move."""
    known = candidates(rules, species, learned) + [
        each if each.move.attack else each._replace(worth=each.worth * _IF_TAUGHT)
        for each in candidates(rules, species, taught)
    ]
    known.sort(key=_best_first)
    attacks = [each for each in known if each.move.attack]
    statuses = [each for each in known if not each.move.attack]
    best_of_type = {each.move.type: each for each in reversed(attacks)}
    chosen = [best_of_type.pop(kind) for kind in species.types if kind in best_of_type]
    while best_of_type and len(chosen) < MOVES_IN_A_SET - len(statuses[:1]):
        kind = max(best_of_type, key=lambda kind: _reach(rules, [*chosen, best_of_type[kind]]))
        chosen.append(best_of_type.pop(kind))
    names = dict.fromkeys(each.move.name for each in (*chosen, *statuses, *attacks))
    return list(names)[:MOVES_IN_A_SET]


def _best_first(candidate: Candidate) -> tuple[float, str]:
    return -candidate.worth, candidate.move.name


def _reach(rules: OddRules, attacks: Sequence[Candidate]) -> tuple[int, int, float]:
    """The types that these can touch, the pairs of types, and how hard they hit them all."""
    chart = rules.options.type_chart
    touched = {name: {a.move.type for a in attacks} - chart[name].immune for name in chart}
    pairs = sum(bool(touched[a] & touched[b]) for a, b in combinations_with_replacement(chart, 2))

    def blow(attack: Candidate, name: str) -> float:
        kind, defenses = attack.move.type, chart[name]
        boost = (kind in defenses.weak) - (kind in defenses.resists)
        return attack.worth * (1 + boost / 3) if kind in touched[name] else 0

    harm = sum(max(blow(attack, name) for attack in attacks) for name in chart)
    return sum(map(bool, touched.values())), pairs, harm
