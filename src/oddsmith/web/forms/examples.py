"""What each page shows until the user gives it something, in each game."""

from oddsmith.engine.rules import Rules
from oddsmith.web.forms.form import Form

_MILL = """\
# The Old Mill
## 1. Yard
Several curs snap at the gate.
## 2. Wheel room
The Miller sits here, with a pair of curs.
## 3. Race
The Drowned Ox waits under the wheel.
## Bestiary
Cur: 3 HP, 8 STR, 12 DEX, 6 WIL, bite (d6)
Miller: 6 HP, 1 Armor, 14 STR, 9 DEX, 12 WIL, flail (d8)
### Drowned Ox
10 HP, 2 Armor, 17 STR, 6 DEX, 5 WIL, horns (d10+d10)
- Steel slides off its sodden hide.
"""
_PARTY = "Caravan Guard\nPoacher\nCutpurse"
# By page and field. Where each card is one fight, | stands between them.
_OF_ODD = {
    "fight": {"a": _PARTY, "b": "Bridge Troll"},
    "tune": {"a": _PARTY, "b": "Wolf"},
    "prep": {"party": _PARTY, "adventure": _MILL},
    "rules": {"a": _PARTY, "b": "4x Wolf|5x Footpad|Bridge Troll"},
    "playtest": {"a": _PARTY, "b": "3x Wolf"},
}
_OF_ODDISH = _OF_ODD | {
    "fight": {"a": "Pikachu", "b": "Spearow"},
    "rules": {"a": "Pikachu", "b": "Spearow|Pond Snapper|Thistle Sprite"},
    "playtest": {"a": "Pikachu\nSpearow\nCinder Newt\nPond Snapper", "b": "3x Wolf"},
}
_HUNTERS = {"a": "2x Hunter", "b": "Night Hound"}
_OF_OGRES = {
    **dict.fromkeys(("fight", "tune"), _HUNTERS),
    "prep": {"party": "3x Hunter", "adventure": "2x Ghoul\n4x Cultist\nNight Hound"},
    "rules": {"a": "2x Hunter", "b": "Ghoul|3x Cultist|Night Hound"},
    "playtest": {"a": "Hunter\nGhoul\nCultist", "b": "Night Hound"},
    "ogres": {"sheet": "Ilse the Warden"},
}
_BY_PRESET = {"oddish": _OF_ODDISH, "odd": _OF_ODD, "cairn": _OF_ODD, "ogres": _OF_OGRES}
_CHANGES: dict[str, dict[str, object]] = {
    "oddish": {"boosts": "swap"},
    "odd": {"morale": "on"},
    "cairn": {"morale": "off"},
    "ogres": {"ac_per_die": 1},
}


def example(form: Form, field: str, rules: Rules) -> list[str]:
    """The example for one field of a page: a text for each card, or none."""
    text = _BY_PRESET.get(rules.preset, {}).get(form.page, {}).get(field)
    return text.split("|") if text else []


def example_change(rules: Rules) -> dict[str, object]:
    """A change of rules that makes a difference to the example fights."""
    return _CHANGES.get(rules.preset, {})
