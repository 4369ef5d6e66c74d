"""What a Cairn character keeper's items come to in a fight."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from oddsmith.games.abilities.phrases import MOST_USES, uses_in_words
from oddsmith.games.odd.creature import SCORES, UNARMED, Creature, Move
from oddsmith.games.odd.signatures import OddRules
from oddsmith.games.odd.text.moves import write_move
from oddsmith.games.odd.text.stat_lines import read_pieces
from oddsmith.rosters.text.blocks import described
from oddsmith.words import tidy

MOST_ARMOR, SLOTS = 3, 10

# The keepers count no uses for these, but each is spent by one.
_ONE_USE = re.compile(r"^scroll\b|\b(?:scroll|trap)$", re.I)
_NOT_IN_BRACKETS = re.compile(r'["()\[\]]')


@dataclass
class Inventory:
    rules: OddRules
    armor: int = 0
    is_full: bool = False
    panicked: bool = False
    moves: list[Move] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def carry(self, name: str, attack: Sequence[str], uses: int | None, text: str = "") -> None:
        """`attack` is what a stat line would put in brackets. `uses` is None if unlimited."""
        name = tidy(name).replace('"', "'")[:60] or "an item"
        uses = 1 if uses is None and _ONE_USE.search(name) else uses
        if uses is not None and uses <= 0:
            self.notes += [f"{name}: no uses left"] if attack or text else []
            return
        limit = [uses_in_words(min(uses, MOST_USES))] if uses else []
        if attack:
            details = _NOT_IN_BRACKETS.sub(" ", ", ".join([*attack, *limit]))
            # The earlier moves are read again, so that two bombs pool their uses.
            pieces = [*map(write_move, self.moves), f'"{name}" ({details})']
            read = read_pieces(pieces, self.rules)
            self.moves = read.moves
            self.notes += read.asides
        if text:
            self.notes.append(
                described(f"{name} ({limit[0]})" if limit and not attack else name, text)
            )

    def carried_by(self, name: str, scores: Sequence[int], full: Sequence[int | None]) -> Creature:
        """The character with these HP, STR, DEX and WIL, now and in full.

        As in Cairn, panic or a full inventory leaves 0 HP, and panic impairs every attack.
        """
        hp, strength, dex, wil = scores
        most = dict(zip(("hp", *SCORES.values()), full, strict=True))
        has_no_hp = self.panicked or self.is_full
        creature = Creature(
            name=tidy(name),
            hp=0 if has_no_hp else hp,
            armor=max(0, min(self.armor, MOST_ARMOR)),
            strength=strength,
            dex=dex,
            wil=wil,
            moves=tuple(self.moves),
            not_counted=tuple(dict.fromkeys(filter(None, map(tidy, self.notes)))),
        )
        # No rest would give back the HP that panic or a load takes.
        creature = creature.with_full(most | {"hp": None} if has_no_hp else most)
        if has_no_hp:
            cause = "is panicked" if self.panicked else "has a full inventory"
            creature = replace(creature, warnings=(f"{cause}, and so has 0 HP instead of {hp}",))
        if not self.panicked:
            return creature
        unarmed = [UNARMED] if UNARMED in self.rules.moves(creature) else []
        moves = (replace(move, impaired=bool(move.damage)) for move in (*self.moves, *unarmed))
        rest = "Panic also costs the first round, and a WIL save may end it."
        return replace(creature, moves=tuple(moves), not_counted=(*creature.not_counted, rest))
