"""What may be a slip in a stat line, and the nearest right words."""

import re

from oddsmith.games.abilities.effects import ABILITY_WORDS
from oddsmith.games.abilities.traits import BROAD_KINDS, Is
from oddsmith.games.damage import DAMAGE, MOST_DAMAGE
from oddsmith.games.odd.creature import UNARMED, Creature
from oddsmith.games.odd.rules.kinds import tags_of
from oddsmith.games.odd.signatures import OddRules
from oddsmith.words import quoted, suggestion

EXAMPLES = "immune to fire, regenerates 2, fearless or gaze (WIL save or out)"

# Unlike published prose, these are short and have no capital or full stop.
_MEANT_AS_A_TRAIT = re.compile(r"(?:im+une to|resists?|weak to|only hurt by|regen\w*) [\w ]{1,40}")
_MEANT_AS_AN_EFFECT = re.compile(
    r"[^:(]{1,40}(?:: | \()(?:.*, )?(?:\w+ save or|\d+%|\d+ in \d+|critical:) ([\w ]{1,30})\)?"
)


def warnings(rules: OddRules, creature: Creature) -> list[str]:
    """Armor or damage above its limit, and notes that were perhaps meant as rules."""
    cap = rules.options.armor_cap
    found = []
    if creature.armor > cap:
        found.append(f"has {creature.armor} Armor, of which {cap} counts under these rules")
    for move in creature.moves:
        if move.damage and move.damage.highest > MOST_DAMAGE:
            found.append(
                f"can roll {move.damage.highest} with {move.name}, past the limit of {MOST_DAMAGE}"
            )
    dice = any(re.search(rf"\b{DAMAGE}|\(\d+\)$", note) for note in creature.not_counted)
    if dice and not any(move.attack and move.usable for move in creature.moves):
        found.append(
            f"fights unarmed ({UNARMED.damage}): the dice in its notes were not read as an attack"
        )
    for note in creature.not_counted if rules.has_abilities_on else ():
        if _is_meant_as_an_ability(note):
            found.append(f"has {quoted(note)}, which is not counted.{advice(note, rules)}")
    return found


def advice(text: str, rules: OddRules) -> str:
    """A sentence to add to a message: the nearest ability words, or else some examples."""
    if effect := _MEANT_AS_AN_EFFECT.fullmatch(text) or re.search(r"(\w+)\)$", text):
        words = [each.word for each in ABILITY_WORDS if each.word]
        near = suggestion(effect[1], [*rules.conditions(), *words])
    else:
        kinds = [*rules.options.type_chart, *tags_of(rules), *BROAD_KINDS]
        traits = [f"{be.words} {kind}" for be in Is if be.takes == "kinds" for kind in kinds]
        near = suggestion(
            text, [*traits, *(line for be in Is for line in be.help.examples.get("odd", ()))]
        )
    return near if "mean" in near else f" Write it like {EXAMPLES}."


def _is_meant_as_an_ability(note: str) -> bool:
    return bool(_MEANT_AS_A_TRAIT.fullmatch(note) or _MEANT_AS_AN_EFFECT.fullmatch(note))
