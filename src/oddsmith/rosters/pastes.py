"""Pokémon Showdown team pastes and backups. Each team is one trainer with a bench."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from oddsmith.errors import UnreadableError, located
from oddsmith.games.odd.signatures import OddRules
from oddsmith.rosters import dex
from oddsmith.rosters.roster import Roster
from oddsmith.words import fold, tidy

IGNORED = "These rules ignore a paste's items, abilities, natures, levels, EVs, IVs and Tera types."

_TEAM = re.compile(r"===\s*(?:\[[^\]]*\])?([^=]*)===")
_MOVE = re.compile(r"[-~–•*]\s*(.*)")
_DETAIL = re.compile(
    r"(?:ability|trait|[eid]vs|level|shiny|happiness|friendship|tera type|gigantamax|dynamax level"
    r"|pok[eé]ball|hidden power|nature|item|gender|moves) ?:.*|\w+ nature\b.*",
    re.I,
)


@dataclass
class _Set:
    number: int
    team: str
    first_line: str
    moves: dict[int, str] = field(default_factory=dict)  # by line


def is_paste(text: str, rules: OddRules) -> bool:
    first, marked = "", False
    for line in filter(None, map(tidy, text.split("\n"))):
        if _DETAIL.fullmatch(line) or _TEAM.fullmatch(line):
            marked = marked or line.lower().startswith(("ability", "evs", "ivs", "=== ["))
        elif rules.game.is_stat_line(line):
            return False
        elif not first and not line.startswith(("#", "//")):
            first = line
    return marked or " @ " in first or dex.find_species(_names(first)[1]) is not None


def read_paste(text: str, source: str, rules: OddRules) -> Roster:
    roster = Roster(source, warnings=[IGNORED])
    for each in _sets(text, PurePath(source).stem):
        nickname, species = _names(each.first_line)
        with roster.row(f"line {each.number}", nickname, each.team):
            if not species:
                raise UnreadableError("A move comes before any species. Put the species above it.")
            choices = [re.split(r" ?/ ?", move) for move in each.moves.values()]
            moves = [re.sub(r"(?<=^return) \d+$", "", first, flags=re.I) for first, *_ in choices]
            others = [
                f"{other}: only the first choice counts" for _, *rest in choices for other in rest
            ]
            found = dex.species_named(species)
            for number, move in zip(each.moves, moves, strict=True):
                with located(f"its move on line {number}"):
                    dex.move_named(move)
            creature = dex.converted(rules, found, moves)
            roster.add(creature, nickname, others, each.team)
    return roster


def _sets(text: str, team: str) -> Iterator[_Set]:
    current: _Set | None = None
    teams: dict[str, int] = {}
    for number, line in enumerate(map(tidy, text.split("\n")), 1):
        if not line or line.startswith(("#", "//", "```")) or _DETAIL.fullmatch(line):
            continue
        move = _MOVE.fullmatch(line)
        if move and not (" @ " in line or (dex.find_species(_names(line)[1]) and "(" in line)):
            current = current or _Set(number, team, "")
            current.moves |= {number: move[1]} if move[1] else {}
            continue
        if current:
            yield current
        current = None
        if header := _TEAM.fullmatch(line):
            team = header[1].strip().rpartition("/")[2] or "Untitled"
            times = teams[fold(team)] = teams.get(fold(team), 0) + 1
            if times > 1:
                team += f" ({times})"
        else:
            current = _Set(number, team, line)
    if current:
        yield current


def _names(line: str) -> tuple[str, str]:
    """The name and the species in `Nickname (Species) (M) @ Item`."""
    text = line.rpartition(" @ ")[0] or re.sub(r"@[^()]*$", "", line)
    text = re.sub(r"\([MFmf]\)$", "", text.strip()).strip()
    if text.endswith(")") and "(" in text:
        nickname, _, species = text[:-1].rpartition("(")
        return nickname.strip() or species, species.strip()
    known = dex.find_species(text)
    return known.name if known and fold(known.name) == fold(text) else text, text
