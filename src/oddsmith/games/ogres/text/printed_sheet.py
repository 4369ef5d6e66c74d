"""A whole sheet as labelled lines, for printing; and back to a stat line."""

from collections.abc import Iterable
from itertools import groupby

from oddsmith.games.ogres.character import Character, Entry
from oddsmith.games.ogres.text.spells import write_spell
from oddsmith.games.ogres.text.stat_lines import written_attack, written_entry
from oddsmith.games.ogres.vocabulary import ABILITIES

_IN_A_STAT_LINE = {
    "Level": "level {}",
    "Vitality": "{} Vitality",
    "AC": "AC {}",
    "Attacks a round": "attacks {}",
    "All saves": "saves {}",
}


def labelled(character: Character) -> list[tuple[str, str]]:
    times = character.attacks[0].times
    lines = [
        ("Vitality", str(character.vitality)),
        ("AC", str(character.ac)),
        ("Level", str(character.level or "")),
        ("Attacks", ", ".join(map(written_attack, character.attacks))),
        ("Attacks a round", str(times) if times > 1 else ""),
        *(
            (label, ", ".join(map(_written, entries)))
            for label, entries in groupby(character.entries, _label)
        ),
        ("Spells", ", ".join(map(write_spell, character.spells))),
        ("Traits", ", ".join(map(str, character.traits))),
    ]
    return [(label, text) for label, text in lines if text]


def stat_line(lines: Iterable[tuple[str, str]]) -> str:
    return ", ".join(_IN_A_STAT_LINE.get(label, "{}").format(text) for label, text in lines)


def _written(entry: Entry) -> str:
    return str(entry) if _label(entry) == "All saves" else written_entry(entry)


def _label(entry: Entry) -> str:
    name = entry.name.lower()
    if entry.percent:
        return "Skills"
    if name in ABILITIES:
        return "Attributes"
    if entry.name == "saves":
        return "All saves"
    return "Saves" if name.endswith(" save") else "Bonuses"
