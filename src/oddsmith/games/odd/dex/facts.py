"""The video games' facts about each species and move, from the tables in `data/`."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from oddsmith.words import fold

DATA = Path(__file__).parent / "data"
BY_LEVEL = -1


class Species(NamedTuple):
    name: str
    types: tuple[str, ...]
    hp: int
    attack: int
    defense: int
    special_attack: int
    special_defense: int
    speed: int
    moves: tuple[str, ...]
    is_a_forme: bool
    ability: str
    # The Mega Stone or orb that turns the usual species into this one.
    stone: str


class DexMove(NamedTuple):
    """A move of the video games. `details` are our words for it, with `{die}` for an amount.

    `power` is scaled by accuracy, and is 0 if it is not fixed. `lost` is what has no words.
    """

    name: str
    type: str
    category: str
    details: tuple[str, ...]
    power: float
    fixed_damage: int
    lost: tuple[str, ...]
    has_a_lost_drawback: bool
    # What abilities ask about it, such as `contact` or `bite`.
    flags: tuple[str, ...]

    @property
    def note_of_loss(self) -> str:
        """What its user's notes say that it has lost in our rules, if anything."""
        return f"{self.name}: {', '.join(self.lost)}" if self.lost else ""


def _rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (DATA / name).read_text("utf-8").splitlines()]


def _names(cell: str) -> tuple[str, ...]:
    return tuple(cell.split(",")) if cell else ()


def read_move(row: Sequence[str]) -> DexMove:
    name, kind, category, words, power, fixed, lost, drawback, flags = row
    details, amounts = _names(words), (float(power), int(fixed))
    return DexMove(
        name, kind, category, details, *amounts, _names(lost), bool(drawback), _names(flags)
    )


def read_species(row: Sequence[str]) -> Species:
    name, types, *stats, moves, forme, ability, stone = row
    kinds = tuple(types.split("/"))
    return Species._make(
        [name, kinds, *map(int, stats), _names(moves), bool(forme), ability, stone]
    )


@cache
def all_moves() -> dict[str, DexMove]:
    return {fold(row[0]): read_move(row) for row in _rows("moves.tsv")}


@cache
def all_species() -> dict[str, Species]:
    return {fold(row[0]): read_species(row) for row in _rows("species.tsv")}


@cache
def all_abilities() -> dict[str, str]:
    return {fold(name): name for (name,) in _rows("abilities.tsv")}


def mega_of(species: Species, item: str) -> Species | None:
    """What a species becomes by holding this, if it is its Mega Stone."""
    base = species.name.partition("-")[0]
    holders = (
        each for each in all_species().values() if each.stone and fold(each.stone) == fold(item)
    )
    own = [each for each in holders if each.name.partition("-")[0] == base]
    return next((each for each in own if each.name.startswith(species.name)), next(iter(own), None))


@cache
def aliases(kind: str) -> dict[str, str]:
    """Other names for each `species` or `move`, and the key of the one that they mean."""
    rows = _rows("aliases.tsv")
    return {alias: key for its, key, names in rows if its == kind for alias in _names(names)}


@cache
def _level_up_lists() -> dict[str, str]:
    return {key: moves for keys, moves in _rows("levels.tsv") for key in _names(keys)}


def level_up_list(species: Species) -> list[tuple[int, DexMove]]:
    """Each move of its newest level-up list, with its level, in the order that it learns them."""
    entries = (each.split(" ") for each in _names(_level_up_lists()[fold(species.name)]))
    return [(int(level), all_moves()[key]) for level, key in entries]


def is_a_dex_move(name: str, type: str) -> bool:
    """Whether the dex has a move of this name and type."""
    move = all_moves().get(fold(name))
    return move is not None and move.type == type


def makes_contact(move: str) -> bool:
    return "contact" in all_moves()[fold(move)].flags
