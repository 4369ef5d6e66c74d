"""House rules in Python."""

import runpy
from collections.abc import Callable
from pathlib import Path

from oddsmith import files, registry
from oddsmith.engine import purity
from oddsmith.engine.any_rules import AnyRules
from oddsmith.engine.contract import F, Rule
from oddsmith.errors import OddsmithError, RuleError, located
from oddsmith.words import look_up


class HouseRules:
    """A preset with some options set and some rules replaced. Pass `rules()` to any call."""

    def __init__(self, extends: str = registry.DEFAULT, **options: object) -> None:
        self._base = registry.preset(extends).with_options(options)
        self._replaced: dict[str, Rule] = {}

    def replace(self, name: str) -> Callable[[F], F]:
        """Decorate a function to stand in for the named rule. `oddsmith rules` lists them."""
        if not isinstance(name, str):
            raise RuleError('Name the rule to replace, as in @house.replace("save").')
        original = look_up(name, self._base.originals, f"{self._base.preset} rule")

        def register(rule: F) -> F:
            purity.check_signature(name, rule, original)
            self._replaced[original.__name__] = rule
            return rule

        return register

    def rules(self, name: str = "house rules") -> AnyRules:
        base = self._base
        replaced = {
            key: purity.watched(key, rule, base.originals[key])
            for key, rule in self._replaced.items()
        }
        return AnyRules(base.game, base.preset, base.settings, replaced, name)


def run_file(name: str) -> AnyRules:
    """Run a user's Python. Only the command line calls this, for a path that the user typed."""
    files.read_bytes(name)
    path = str(files.expanded(name))
    try:
        with located(name):
            names = runpy.run_path(path, run_name="oddsmith_house_rules")
    except OddsmithError:
        raise
    except Exception as error:
        raise RuleError(f"{name} could not be run{purity.failure(error, path)}") from error
    houses = {id(each): each for each in names.values() if isinstance(each, HouseRules)}
    if len(houses) != 1:
        raise RuleError(f'{name} must make one set of rules, as in house = HouseRules("oddish").')
    return houses.popitem()[1].rules(Path(name).stem)
