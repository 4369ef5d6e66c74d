"""How often the verdict on a monster, as its text is read, is near that on its right stat line.

The adventures in `monsters/` are model-written, and their key is model-labelled. A `picked` monster
is one whose text matters greatly.
"""

import json
from collections.abc import Iterator

from timing import HERE, table

import oddsmith

PARTY = (
    "Fighter: 4 HP, 1 Armor, 12 STR, 10 DEX, 10 WIL, sword (d8)",
    "Hunter: 3 HP, 10 STR, 13 DEX, 9 WIL, bow (d6)",
    "Porter: 5 HP, 1 Armor, 11 STR, 9 DEX, 11 WIL, spear (d8)",
)
HOW = {"rules": "cairn", "fights": 3000, "seed": 1}
NEAR = 0.1


def shares() -> Iterator[list[str]]:
    near: dict[bool, list[bool]] = {False: [], True: []}
    unsure: dict[bool, list[bool]] = {False: [], True: []}
    for entry in json.loads((HERE / "monsters/key.json").read_text("utf-8")):
        true = oddsmith.fight(PARTY, f"Monster: {entry['line']}", **HOW)
        read = oddsmith.fight(PARTY, entry["name"], roster=HERE / "monsters" / entry["file"], **HOW)
        is_near = max(abs(read.win - true.win), abs(read.nobody_lost - true.nobody_lost)) <= NEAR
        near[entry["picked"]].append(is_near)
        unsure[is_near].append(read.unsure)
    for name, flags in (
        ("Ordinary monsters within 10 points", near[False]),
        ("Picked monsters within 10 points", near[True]),
        ("Wrong verdicts that are called unsure", unsure[False]),
        ("Right verdicts that are called unsure", unsure[True]),
    ):
        yield [name, f"{sum(flags)} of {len(flags)}"]


if __name__ == "__main__":
    table(("Of", "Count"), shares())
