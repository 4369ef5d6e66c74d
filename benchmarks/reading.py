"""How often the verdict on a monster, as its text is read, is near that on its right stat line.

And how often a room has the right foes. The adventures in `monsters/` and `rooms/` are
model-written, and their keys are model-labelled. A `picked` monster's text matters greatly.
"""

import json
import re
from collections.abc import Iterator
from functools import cache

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


def rooms() -> Iterator[list[str]]:
    def as_named(name: str, number: str) -> tuple[str, str]:
        return name.lower().split()[-1].rstrip("s")[:4], re.sub("^1d", "d", number)

    right, asked = [], []
    shown = cache(lambda file: oddsmith.show(HERE / "rooms" / file, rules="cairn").rooms)
    for entry in json.loads((HERE / "rooms/key.json").read_text("utf-8")):
        room = next((it for it in shown(entry["file"]) if entry["room"] in it.name), None)
        ours = dict(as_named(it.name, it.number) for it in room.foes) if room else {}
        true = dict(as_named(it["name"], it["number"]) for it in entry["foes"])
        right.append(
            ours.keys() == true.keys() and all(n in ("?", ours[it]) for it, n in true.items())
        )
        asked += [] if right[-1] else [bool(room and room.standing)]
    yield ["Rooms with the right foes and numbers", f"{sum(right)} of {len(right)}"]
    yield ["Wrong rooms that are asked about", f"{sum(asked)} of {len(asked)}"]


if __name__ == "__main__":
    table(("Of", "Count"), [*shares(), *rooms()])
