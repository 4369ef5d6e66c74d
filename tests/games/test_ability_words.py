"""Each ability word is declared once, and the manual and the games follow the declarations."""

from pathlib import Path

import pytest
import skirmish
from helpers import Scripted

import oddsmith
from oddsmith import kit, registry
from oddsmith.games.abilities.effects import ABILITY_WORDS
from oddsmith.games.abilities.riders import RIDER_HELP, help_for
from oddsmith.games.abilities.traits import TRAIT_HELP

MANUAL = (Path(__file__).parents[2] / "docs/abilities.md").read_text("utf-8")
BEARERS = {
    "cairn": "Imp: 2 HP, 9 STR, 9 DEX, 9 WIL, fist (d4)",
    "ogres": "Imp: 9 Vitality, AC 7, casting 60%",
}
EXAMPLES = [
    (preset, example)
    for preset in BEARERS
    for line in registry.preset(preset).game.ability_help
    for example in line.examples
]


@pytest.mark.parametrize("lines", [help_for("odd", TRAIT_HELP), help_for("odd", RIDER_HELP)])
def test_the_manuals_tables_are_the_declarations(lines):
    rows = [
        f"| {', '.join(f'`{it}`' for it in line.examples)} | {line.meaning} |" for line in lines
    ]
    table = "\n".join(["| Write | Effect |", "|---|---|", *rows, "", ""])
    assert table in MANUAL, f"docs/abilities.md should have:\n{table}"


@pytest.mark.parametrize(("preset", "example"), EXAMPLES)
def test_every_example_is_counted_and_reads_back(preset, example):
    rules = registry.preset(preset)
    plain = rules.game.read(BEARERS[preset], rules)
    able = rules.game.add_abilities(plain, example, rules)
    line = rules.game.write(able)
    assert line != rules.game.write(plain)
    assert set(able.not_counted) <= set(plain.not_counted)
    assert rules.game.write(rules.game.read(line, rules)) == line


@pytest.mark.parametrize("word", ABILITY_WORDS)
def test_a_word_lands_by_a_rule_of_each_of_its_games(word):
    for game, examples in word.help.examples.items():
        rules = registry.preset(game)
        bearer = rules.game.read(BEARERS["cairn" if game == "odd" else game], rules)
        able = rules.game.add_abilities(bearer, examples[-1], rules)
        use = kit.Use(rules.conditions(), harm=6, wound="wound" if game == "odd" else "hurt")
        move = rules.moves(able)[-1]
        riders = [each for each in move.riders if type(each.does) is word]
        assert riders or move.damage
        assert {each.rule for each in kit.effects_of(riders, use)} <= rules.originals.keys()


@pytest.mark.parametrize(
    "example", [it for line in help_for("odd", TRAIT_HELP) for it in line.examples]
)
def test_every_trait_changes_a_fight(example):
    foe = "Foe: 3 HP, 4 STR, 9 DEX, 9 WIL, silver axe (d6, fire)"
    foe = foe.replace("silver axe (d6, fire)", "axe (d6)") if " except " in example else foe
    foe = foe.replace(", fire", "") if example.startswith("only") else foe
    foe += ", immune to slashing or piercing or blunt" if example == "struggles" else ""
    rules = registry.find_rules("cairn", {"given": ["sunlight", "mounted"]})
    plain, able = (
        oddsmith.fight(
            [foe] * (1 + ("falls" in example)), [line] * 2, rules=rules, fights=300, seed=1
        )
        for line in (BEARERS["cairn"], f"{BEARERS['cairn']}, {example}")
    )
    assert able.win != plain.win


def test_a_word_with_no_effect_is_an_error():
    class Tickle(kit.Ability):
        word = "tickle"

    with pytest.raises(TypeError, match="effect"):
        kit.read_rider("tickle", kit.Words([Tickle]))


def test_an_outside_game_has_a_word_of_its_own():
    rules = kit.Rules(skirmish.GAME, "skirmish")
    smith, wall = "Smith: 8 life, guard 10, d6, 1 in 2 sunder", "Wall: 30 life, guard 12, d4"
    for chance, guard in ((1, 10), (2, 12)):
        assert Scripted(smith, wall, rules).move(0, 0, 1, 12, 3, chance)[1].guard == guard
    kit.check_game(skirmish.GAME, [smith, "Wall: 6 life, guard 12, d4"], fights=50)
