"""Oddsmith: a rules engine and playtest lab for tabletop role-playing games.

The names in `__all__` are the whole public API, with those of `kit`, `library`, `ogres`
and `sweep`. Each is imported when it is first used, so that a roll does not wait for
the solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from oddsmith import kit
    from oddsmith.api import library, ogres, sweep
    from oddsmith.api.attacks import attack
    from oddsmith.api.design import goals, tune
    from oddsmith.api.dice.odds import compare, odds
    from oddsmith.api.dice.rolls import roll
    from oddsmith.api.fights import fight
    from oddsmith.api.play import party
    from oddsmith.api.playtesting import handout, results
    from oddsmith.api.prep import delve, prep, roll_up
    from oddsmith.api.reading import rules, show
    from oddsmith.api.search import dex
    from oddsmith.api.stat_blocks import stat_blocks
    from oddsmith.errors import OddsmithError
    from oddsmith.report.result import Result

__all__ = [
    "OddsmithError",
    "Result",
    "attack",
    "compare",
    "delve",
    "dex",
    "fight",
    "goals",
    "handout",
    "kit",
    "library",
    "odds",
    "ogres",
    "party",
    "prep",
    "results",
    "roll",
    "roll_up",
    "rules",
    "show",
    "stat_blocks",
    "sweep",
    "tune",
]

_HOMES = {
    "api.attacks": "attack",
    "api.design": "goals tune",
    "api.search": "dex",
    "api.fights": "fight",
    "api.dice.odds": "compare odds",
    "api.dice.rolls": "roll",
    "api.play": "party",
    "api.playtesting": "handout results",
    "api.stat_blocks": "stat_blocks",
    "api.prep": "delve prep roll_up",
    "api.reading": "rules show",
    "report.result": "Result",
    "errors": "OddsmithError",
}


def __dir__() -> list[str]:
    return list(__all__)


if not TYPE_CHECKING:

    def __getattr__(name):
        if name == "kit":
            return import_module("oddsmith.kit")
        if name in ("library", "ogres", "sweep"):
            return import_module(f"oddsmith.api.{name}")
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"oddsmith.{home}"), name)
        raise AttributeError(f"module 'oddsmith' has no attribute '{name}'")
