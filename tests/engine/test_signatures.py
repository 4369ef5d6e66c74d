"""What mypy is told about rules and options must be what they really are."""

import ast
import inspect
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

import pytest

from oddsmith import registry
from oddsmith.engine import any_rules, defaults
from oddsmith.engine.options import LAB_OPTIONS
from oddsmith.engine.rules import REQUIRED
from oddsmith.engine.signatures import EngineOptions, EngineRules
from oddsmith.games import odd, ogres
from oddsmith.games.odd.signatures import OddOptions, OddRules
from oddsmith.games.ogres.signatures import OgresOptions, OgresRules

ROOT = Path(__file__).parents[2]


def found_in(thing, kind):
    """Declarations exist only for mypy, so they are read from the source."""
    tree = ast.parse(textwrap.dedent(inspect.getsource(thing)))
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def signature(function):
    """The parameters after `rules` or `self`, their defaults, and the result."""
    takes = [*function.args.posonlyargs, *function.args.args][1:]
    return [ast.unparse(each) for each in (*takes, *function.args.defaults, function.returns)]


def declared_in(declarations):
    return {each.name: signature(each) for each in found_in(declarations, ast.FunctionDef)}


def written(rules):
    return {rule.__name__: signature(found_in(rule, ast.FunctionDef)[0]) for rule in rules}


@pytest.mark.parametrize(("declared", "game"), [(OddRules, odd.GAME), (OgresRules, ogres.GAME)])
def test_a_games_rules_are_declared_as_they_are_written(declared, game):
    assert declared_in(declared) == written(game.rules)


def test_the_engines_rules_are_declared_as_they_are_written():
    declared = declared_in(EngineRules)
    required = {name: declared.pop(name) for name in REQUIRED}
    assert declared == written(defaults.RULES)
    for name, (*takes, _) in required.items():
        real = inspect.signature(registry.preset("oddish").originals[name]).parameters
        assert ["rules", *(each.partition(":")[0] for each in takes)] == list(real)


def test_no_rule_of_the_engine_is_checked_in_a_users_program():
    unchecked = {each.target.id for each in found_in(any_rules, ast.AnnAssign)}
    assert unchecked == {"options", *declared_in(EngineRules)}


@pytest.mark.parametrize(("declared", "preset"), [(OddOptions, "oddish"), (OgresOptions, "ogres")])
def test_options_are_declared_as_they_are_read(declared, preset):
    rules, hints = registry.preset(preset), get_type_hints(declared)
    assert hints.keys() == rules.known_options.keys()
    for name, option in rules.known_options.items():
        if option.choices:
            assert hints[name] == Literal[option.choices]
        else:
            value = option.value_of(option.example or option.default)
            assert is_a(value, hints[name]), name


def is_a(value, hint):
    if hint is Any:
        return True
    if type(value) is not (get_origin(hint) or hint):
        return False
    if isinstance(value, dict):
        keys, values = get_args(hint)
        return all(is_a(key, keys) and is_a(each, values) for key, each in value.items())
    return not get_args(hint) or all(is_a(each, get_args(hint)[0]) for each in value)


def test_the_engines_options_are_declared():
    assert list(get_type_hints(EngineOptions)) == [option.name for option in LAB_OPTIONS]


OURS = """
from oddsmith.engine.rules import Rules
from oddsmith.games.odd.signatures import OddRules
from oddsmith.games.ogres.signatures import OgresRules

def slips(rules: Rules, odd: OddRules, ogres: OgresRules) -> None:
    odd.after_armor(3, odd.options.armor_cap)
    odd.after_armour(3, 1)  # wrong
    odd.after_armor(3)  # wrong
    odd.after_armor(3, armor=1)  # wrong
    ogres.check("3")  # wrong
    ogres.after_armor(3, 1)  # wrong
    rules.after_armor(3, 1)  # wrong
    rules.open_fight()  # wrong
    print(rules.options.armor_cap)  # wrong
    print(odd.options.boosts == "pools")  # wrong
"""
THEIRS = """
from skirmish import Attempt, Parts, Strike
import oddsmith
from oddsmith.kit import HouseRules, Rules

def shot_at(rules: Rules, me: Parts) -> Attempt:
    life: int = rules.health(me) + rules.options.poison_turns + rules.original.health(me)
    shot: Attempt = rules.with_options({"poison_turns": life}).aim(Strike(), me, me)
    return shot

mine: Rules = HouseRules("oddish").rules()
mine.after_armor(3, 1)
oddsmith.attack("d6", rules=Rules(mine.game, "cairn"))
"""


def test_mypy_checks_our_calls_and_allows_a_users_own():
    Path("ours.py").write_text(OURS)
    Path("theirs.py").write_text(THEIRS)
    sources = [ROOT / "src", ROOT / "examples/skirmish"]
    checked = ["ours.py", "theirs.py", ROOT / "examples/skirmish/skirmish.py"]
    flags = ["--strict", "--follow-imports=silent", "--no-site-packages"]
    report = subprocess.run(
        [sys.executable, "-m", "mypy", *flags, *checked],
        env={**os.environ, "MYPYPATH": os.pathsep.join(map(str, sources))},
        capture_output=True,
        text=True,
    ).stdout
    wrong = {f"ours.py:{n}" for n, line in enumerate(OURS.split("\n"), 1) if line.endswith("wrong")}
    assert set(re.findall(r"(\S+:\d+): error", report)) == wrong, report
