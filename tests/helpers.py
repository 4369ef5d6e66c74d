import json
import shutil
from fractions import Fraction
from math import comb
from pathlib import Path

from oddsmith import files, library, registry
from oddsmith.chance.rolled import TypedDice
from oddsmith.engine import referee
from oddsmith.engine.fight import Choice, Member, line_up

FIXTURES = Path(__file__).parent / "fixtures"


def lined_up(rules, a, b):
    def members(lines):
        lines = [lines] if isinstance(lines, str) else lines
        return [Member(rules.game.read(line, rules)) for line in lines]

    return line_up(rules, members(a), members(b))


class Scripted:
    """A fight played move by move with given faces, all of which must be used."""

    def __init__(self, a, b, rules="oddish", faces=(), **options):
        self.rules = registry.find_rules(rules, {"first": "a", **options})
        self.story = []
        self.fight = lined_up(self.rules, a, b)
        self._with(faces, lambda dice: referee.open_fight(self.rules, self.fight, dice))

    def move(self, actor, move, target, *faces):
        def play(dice):
            choice = Choice(actor, self.fight.fighters[actor].moves[move], target)
            assert actor in self.fight.waiting
            fight = referee.step(self.rules, self.fight, choice, dice)
            return fight if fight.waiting else referee.end_turn(self.rules, fight, dice)

        return self._with(faces, play)

    def _with(self, faces, play):
        dice = TypedDice(faces)
        self.fight = play(dice)
        dice.finish()
        self.story += map(str, dice.events)
        return self

    def __getitem__(self, place):
        return self.fight.fighters[place].parts


def open_old_library(number, way):
    """Bring in the fixture of that format, as a file or an export, and see that it is whole."""
    export = FIXTURES / f"library-format-{number}.json"
    if way == "file":
        files.library_path().parent.mkdir(parents=True)
        shutil.copy(export.with_suffix(".sqlite3"), files.library_path())
    else:
        library.import_(export)
    assert library.export().library == json.loads(export.read_text("utf-8"))["library"]


A_TEN = Fraction(1, 10)


def at_least(booms, dice, chance=A_TEN):
    return sum(
        comb(dice, n) * chance**n * (1 - chance) ** (dice - n) for n in range(booms, dice + 1)
    )
