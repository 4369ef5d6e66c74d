"""Species' abilities, each in the nearest words that we have. All of this is our ruling."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from oddsmith.engine.contract import Reach
from oddsmith.games.abilities.effects import Recoil, Shift
from oddsmith.games.abilities.riders import MUST_REST, Rider, read_rider
from oddsmith.games.odd.creature import Creature, Move, with_riders
from oddsmith.games.odd.dex.facts import all_abilities, all_moves
from oddsmith.games.odd.signatures import OddRules
from oddsmith.games.odd.text.edits import add_words
from oddsmith.games.odd.text.move_details import words_of
from oddsmith.words import fold

# How a creature's notes and readings name what it has from the video games.
ABILITY, ITEM = "Ability: ", "Held item: "


def _each(names: str, words: str) -> dict[str, str]:
    return dict.fromkeys(names.split(", "), words)


_ANY_STATUS = "poisoned or burned or paralyzed or asleep or frozen"
_TRAITS = {
    **_each("Levitate, Earth Eater", "immune to ground"),
    **_each("Water Absorb, Storm Drain, Desolate Land", "immune to water"),
    **_each("Volt Absorb, Lightning Rod, Motor Drive", "immune to electric"),
    **_each("Flash Fire, Well-Baked Body, Primordial Sea", "immune to fire"),
    "Sap Sipper": "immune to grass",
    "Dry Skin": "immune to water, weak to fire",
    "Wonder Guard": "only hurt by {weaknesses}",
    **_each("Filter, Solid Rock, Prism Armor", "resists {weaknesses}"),
    "Thick Fat": "resists fire or ice",
    "Heatproof": "resists fire",
    "Water Bubble": "resists fire, immune to burned",
    "Fluffy": "resists melee, weak to fire",
    "Fur Coat": "resists melee",
    "Ice Scales": "resists all except melee",
    "Purifying Salt": f"resists ghost, immune to {_ANY_STATUS}",
    "Comatose": f"immune to {_ANY_STATUS}",
    "Magic Guard": "immune to poisoned or burned",
    **_each("Immunity, Pastel Veil, Poison Heal", "immune to poisoned"),
    **_each("Water Veil, Thermal Exchange", "immune to burned"),
    **_each("Insomnia, Vital Spirit, Sweet Veil", "immune to asleep"),
    "Limber": "immune to paralyzed",
    "Magma Armor": "immune to frozen",
    "Own Tempo": "immune to confused",
    "Inner Focus": "immune to stunned",
    **_each("Intimidate, Tablets of Ruin, Vessel of Ruin", "at the start: attack -1"),
    **_each("Sword of Ruin, Beads of Ruin", "at the start: defense -1"),
    **_each("Intrepid Sword, Download", "at the start: attack +1"),
    "Dauntless Shield": "at the start: defense +1",
    "Static": "when struck by melee: 30% paralyzed",
    "Flame Body": "when struck by melee: 30% burned",
    "Poison Point": "when struck by melee: 30% poisoned",
    "Effect Spore": "when struck by melee: 10% poisoned, 10% paralyzed, 10% asleep",
    **_each("Rough Skin, Iron Barbs", "when struck by melee: {barbs}"),
    "Stamina": "when struck: defense +1",
    "Water Compaction": "when struck by water: defense +2",
    "Justified": "when struck by dark: attack +1",
    "Weak Armor": "when struck by melee: defense -1, self",
    **_each("Aftermath, Innards Out", "when it falls: {barbs}"),
    "Regenerator": "regenerates {regeneration}",
    "Parental Bond": "attacks twice",
}
# The attacks that each makes `enhanced`: by type, category, flag, or `own type`.
_ENHANCES = {
    **_each("Huge Power, Pure Power, Gorilla Tactics", "physical"),
    "Adaptability": "own type",
    **_each("Protean, Libero", "other type"),
    "Tough Claws": "contact",
    "Strong Jaw": "bite",
    "Iron Fist": "punch",
    "Mega Launcher": "pulse",
    "Sharpness": "slicing",
    "Punk Rock": "sound",
    "Skill Link": "volley",
    "Technician": "weak",
    **_each("Compound Eyes, No Guard", "inaccurate"),
    "Reckless": "recoil",
    "Sheer Force": "chancy",
    **_each("Steelworker, Steely Spirit", "steel"),
    "Transistor": "electric",
    "Dragon's Maw": "dragon",
    "Rocky Payload": "rock",
    "Water Bubble": "water",
    "Fairy Aura": "fairy",
    "Dark Aura": "dark",
}
# These need weather, terrain, items, speed, weight or something else that no fight here has.
_IDLE = (
    "Air Lock, Anticipation, Armor Tail, Aura Break, Ball Fetch, Battle Armor, Cheek Pouch, "
    "Chlorophyll, Cloud Nine, Cotton Down, Cud Chew, Dazzling, Drizzle, Drought, Electric Surge, "
    "Flower Gift, Forecast, Forewarn, Frisk, Gale Wings, Gluttony, Gooey, Grass Pelt, "
    "Grassy Surge, Harvest, Heavy Metal, Honey Gather, Hydration, Ice Body, Illuminate, Klutz, "
    "Leaf Guard, Light Metal, Magician, Mimicry, Misty Surge, Multitype, Pickpocket, Pickup, "
    "Prankster, Pressure, Protosynthesis, Psychic Surge, Quark Drive, Queenly Majesty, "
    "Quick Draw, Quick Feet, RKS System, Rain Dish, Rattled, Ripen, Run Away, Sand Force, "
    "Sand Rush, Sand Spit, Sand Stream, Sand Veil, Seed Sower, Shell Armor, Slush Rush, "
    "Snow Cloak, Snow Warning, Solar Power, Speed Boost, Stall, Steadfast, Steam Engine, "
    "Sticky Hold, Suction Cups, Surge Surfer, Swift Swim, Symbiosis, Tangling Hair, Triage, "
    "Unburden, Unnerve"
)


class _Edit(NamedTuple):
    """A change to a move's riders. `adds` goes on the attacks that have the mark `only`."""

    meaning: str
    change: Callable[[Rider], Rider | None] = lambda rider: rider
    adds: str = ""
    only: str = "all"


def _twice_as_likely(rider: Rider) -> Rider:
    if not rider.chance:
        return rider
    hits, of = rider.chance
    return rider._replace(chance=(2 * hits, of) if 2 * hits < of else None)


def _reversed(rider: Rider) -> Rider:
    does = rider.does
    if isinstance(does, Shift) and rider.onto == Reach.SELF and does.stat in ("attack", "defense"):
        return rider._replace(does=replace(does, by=-does.by))
    return rider


_NO_RECOIL = _Edit("no recoil", lambda rider: None if rider.does == Recoil() else rider)
_EDITS = {
    "Truant": _Edit("must rest after each attack", adds=MUST_REST.in_words),
    "Poison Touch": _Edit("its melee attacks may poison", adds="30% poisoned", only="contact"),
    "Toxic Chain": _Edit("its attacks may poison", adds="30% poisoned"),
    "Stench": _Edit("its attacks may stun", adds="10% stunned"),
    "Serene Grace": _Edit("its attacks' chances are doubled", _twice_as_likely),
    "Sheer Force": _Edit("but lose those chances", lambda rider: None if rider.chance else rider),
    "Contrary": _Edit("its attacks' changes to its own stages are reversed", _reversed),
    "Rock Head": _NO_RECOIL,
    "Magic Guard": _NO_RECOIL,
}


def ability_named(text: str) -> str | None:
    return all_abilities().get(fold(text))


def is_counted(ability: str) -> bool:
    return ability in _TRAITS or ability in _ENHANCES or ability in _EDITS


def could_act(ability: str) -> bool:
    """Whether anything in a fight under these rules could set an ability off."""
    return ability not in _IDLE.split(", ")


def is_from_the_games(note: str) -> bool:
    """Whether a note only names an ability or an item, and so is no prose to be read."""
    is_an_ability = note.startswith(ABILITY) and ability_named(note.removeprefix(ABILITY))
    return bool(is_an_ability) or note.startswith(ITEM)


def with_ability(creature: Creature, ability: str, rules: OddRules) -> Creature:
    """The creature with a species' ability, or with a note that it is not counted."""
    if not is_counted(ability):
        notes = (*creature.not_counted, ABILITY + ability) if ability else creature.not_counted
        return replace(creature, not_counted=tuple(dict.fromkeys(notes)))
    meanings = []
    if words := _in_words(_TRAITS.get(ability, ""), creature, rules):
        creature = add_words(creature, words, rules)
        meanings.append(words)
    if ability in _ENHANCES:
        meanings.append(f"its {_ENHANCES[ability]} attacks are enhanced")
    if ability in _EDITS:
        meanings.append(_EDITS[ability].meaning)
    moves = tuple(_changed(move, creature, ability, rules) for move in creature.moves)
    readings = (*creature.readings, (ABILITY + ability, ", ".join(meanings) or "nothing"))
    return replace(creature, moves=moves, readings=readings)


def _in_words(words: str, creature: Creature, rules: OddRules) -> str:
    chart, table = rules.options.type_chart, rules.options.dex_conversion
    own = [chart[name] for name in creature.types]
    weaknesses = [
        kind
        for kind in chart
        if sum((kind in each.weak) - (kind in each.resists) for each in own) > 0
        and not any(kind in each.immune for each in own)
    ]
    if "{weaknesses}" in words and not weaknesses:
        return ""
    amounts = {"barbs": f"d{table.barb_die}", "regeneration": table.regeneration}
    return words.format(weaknesses=" or ".join(weaknesses), **amounts)


def _changed(move: Move, owner: Creature, ability: str, rules: OddRules) -> Move:
    if not move.attack:
        return move
    marks = _marks(move, owner)
    if move.damage and _ENHANCES.get(ability) in marks:
        move = replace(move, enhanced=True)
    if (edit := _EDITS.get(ability)) and edit.only in marks:
        added = read_rider(edit.adds, words_of(rules)) if edit.adds else None
        riders = filter(None, [*map(edit.change, move.riders), added])
        move = with_riders(move, tuple(dict.fromkeys(riders)))
    return move


def _marks(move: Move, owner: Creature) -> set[str]:
    """All that an ability may ask about an attack. One that is not from the dex is a plain blow."""
    entry = all_moves()[fold(move.name)] if move.is_from_the_dex else None
    marks = {entry.category, *entry.flags} if entry else {"physical", "contact"}
    marks |= {"all", move.type, "own type" if move.type in owner.types else "other type"}
    marks.update("recoil" for rider in move.riders if rider.does == Recoil())
    marks.update("chancy" for rider in move.riders if rider.chance)
    return marks
