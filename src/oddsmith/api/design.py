"""Say what you want of a fight or of the rules, and get the smallest change that gives it."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from importlib.resources import files as bundled_files
from itertools import combinations
from pathlib import Path

from oddsmith import files, registry
from oddsmith.api import library
from oddsmith.api.lineups import written
from oddsmith.api.reading import Answers, gather, gather_roster
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import UnreadableError, blamed, located, of_kind, within
from oddsmith.front import front, without_the_users_things
from oddsmith.playtests.ogres.goals import ROLLS, in_rolls
from oddsmith.registry import Options, RulesLike
from oddsmith.report.company import company
from oddsmith.report.design import goals as goals_report
from oddsmith.report.design.goals import Goals
from oddsmith.report.design.proposals import Order, Proposals, proposals
from oddsmith.report.kept import Change
from oddsmith.rosters.resolve import Things, each
from oddsmith.rosters.written import runs
from oddsmith.studies import plans
from oddsmith.studies.goals import reading
from oddsmith.studies.goals.goal import MEASURES, OF_A_MOVE, OF_ROLLS, Goal, Match, Test, in_fights
from oddsmith.studies.goals.mending import Assessment, Tester
from oddsmith.studies.goals.reading import AND, GoalsFile
from oddsmith.studies.judging import Judging
from oddsmith.studies.measures import OF_A_FIGHT, Measure, check_known
from oddsmith.studies.sweep import HERE, Running, Sweeper
from oddsmith.studies.tuning import Tuner, knobs_of
from oddsmith.words import look_up

__all__ = ["AND", "MEASURES", "OF_A_FIGHT", "OF_A_MOVE", "OF_ROLLS", "ROLLS", "GoalsFile"]
GoalsLike = files.PathLike | Mapping[str, object]
_MOST_ENTRANTS, _LONGEST_LABEL = 32, 40


def tune(
    a: Things,
    b: Things | None = None,
    *,
    want: str | Mapping[str, object],
    hold: str | Sequence[str] = (),
    rules: RulesLike = None,
    options: Options = None,
    roster: Things | None = None,
    first: str | None = None,
    policy: str | None = None,
    seed: int = 0,
    running: Running = HERE,
    answers: Answers = None,
) -> Proposals:
    """A few changes to side B that give what you `want`, such as "somebody_down=33%".

    `hold` names what must stay as it is: `count`, `HP`, a creature, or `Ogre.HP`.
    """
    with blamed("want"):
        measure, target = _target(want)
    met = gather(a, b, rules, options, roster, first, answers=answers)
    check_known(measure, met.rules)
    held = [name.strip() for some in each(hold) for name in some.split(",") if name.strip()]
    tuner = Tuner(met.rules, met.a, met.b, held)
    with Sweeper(running) as sweeper:
        found = tuner.tune(measure, target, Judging(sweeper, policy, seed))
    order = Order(met.rules, met.a, met.b, measure, target, seed, partial(_arguments, met.rules))
    return proposals(order, found, met.warnings)


def keep_proposal(found: Proposals, name: str, number: int = 1) -> Change:
    """Keep the fight of one proposal, counting from 1, as an encounter in the library."""
    offered = [found.nearest] if found.nearest else found.proposals
    chosen = offered[within(number, 1, len(offered), "The number of the proposal") - 1]
    return library.add(found._order.a, chosen.b, name=name, rules=found._order.rules)


def can_hold(rules: Rules, b: Sequence[Member]) -> list[str]:
    """The names of all that `tune` could change about a side."""
    return list(dict.fromkeys(name for knobs in knobs_of(rules, (), b) for name in knobs))


def _target(want: str | Mapping[str, object]) -> tuple[Measure, float]:
    of_kind(want, str | Mapping, 'what you want, such as "somebody_down=33%"')
    pairs = [want.split("=", 1)] if isinstance(want, str) else list(want.items())
    if len(pairs) != 1 or len(pairs[0]) != 2:
        raise UnreadableError("Name one measure and its target, as in somebody_down=33%.")
    name, value = pairs[0]
    measure = look_up(str(name).strip(), OF_A_FIGHT, "measure")
    return measure, measure.read(value)


def _arguments(rules: Rules, side: Sequence[Member]) -> list[str]:
    """A side as texts that read back as it. Teams must stay in one text."""
    if any(member.team for member in side):
        return [written(rules, side)]
    return [written(rules, [member] * count) for member, count in runs(side)]


def goals(
    source: GoalsLike,
    *,
    mend: bool = False,
    rules: RulesLike = None,
    options: Options = None,
    seed: int = 0,
    running: Running = HERE,
) -> Goals:
    """Test the goals in a TOML file, in its text, or in a dict of the same shape.

    With `mend`, also search its `may_change` for the smallest change that meets them all. `rules`
    take the place of the file's own rules and options.
    """
    file = read_goals(source)
    with located(file.source):
        own = registry.find_rules(_beside(file, file.rules), None if rules else file.options)
    found = registry.find_rules(rules or own, options, default=own.preset)
    if mend and not file.may_change:
        raise UnreadableError(
            f"{file.source} lets nothing change, so there is nothing to mend with. "
            'List options under [may_change], as in first = ["a", "b"].'
        )
    return goals_report.goals(assess(file, found, mend, seed, running))


def assess(
    file: GoalsFile, rules: Rules, mend: bool = True, seed: int = 0, running: Running = HERE
) -> Assessment:
    """Test a file's goals under these rules, and perhaps look for a mend."""
    tests = _Tests(file, rules)
    with Sweeper(running) as sweeper:
        tester = Tester(rules, file.goals, tests.of, Judging(sweeper, None, seed))
        tester.check(file.may_change)
        mended = tester.mend(file.may_change) if mend and file.may_change else None
        return Assessment(rules, tester.as_they_are(), mended, seed, tests.warnings)


def assess_aims(file: Path, rules: Rules, running: Running = HERE) -> Assessment:
    """Test a post's aims. Their Pikachu is the post's, even if the user keeps another."""
    with without_the_users_things():
        return assess(read_goals(file.read_text("utf-8")), rules, running=running)


def read_goals(source: GoalsLike) -> GoalsFile:
    if isinstance(source, Mapping):
        return reading.from_document(source, "The goals", {})
    name = os.fspath(of_kind(source, str | os.PathLike, "a goals file, its text or a dict"))
    if "\n" in name or not front().opens_files:
        return reading.from_text(files.with_plain_lines(name), "The goals")
    return reading.from_text(files.read_text(name, reading.LARGEST_FILE), name)


def starter_goals(rules: RulesLike = None) -> str:
    """A goals file to start from, for the game of these rules."""
    preset = registry.find_rules(rules).preset
    name = preset if preset in ("ogres", "oddish") else "odd"
    text = (bundled_files("oddsmith.studies.goals") / f"{name}.toml").read_text("utf-8")
    return text.replace(f'rules = "{name}"', f'rules = "{preset}"')


def goals_as_toml(rules: Rules, document: Mapping[str, object]) -> str:
    import tomli_w

    options = {"options": rules.settings} if rules.settings else {}
    return tomli_w.dumps({"rules": rules.preset, **options, **document})


def _beside(file: GoalsFile, name: str | None) -> str | None:
    """A file that a goals file names is looked for in its folder first."""
    near = str(Path(file.source).parent / name) if name else ""
    return near if near and files.is_plain_file(near) else name


class _Tests:
    """Makes the test of each goal. Only the `own` rules add to the warnings, and none that a mend
    merely tries.
    """

    def __init__(self, file: GoalsFile, own: Rules) -> None:
        self._file, self._own = file, own
        self._roster = self._near(file.roster)
        self._variants = defaultdict[Rules, list[tuple[Mapping[str, object], Rules]]](list)
        self.warnings: list[str] = []

    def of(self, goal: Goal, rules: Rules) -> Test:
        told = self.warnings if rules.settings == self._own.settings else []
        with located(goal.place):
            rules = self._with_options(rules, goal.options)
            if goal.measure in OF_ROLLS:
                return in_rolls(goal, rules)
            return in_fights(goal, rules, list(self._matches(goal, rules, told)))

    def _with_options(self, rules: Rules, options: Mapping[str, object]) -> Rules:
        """Goals with the same options share their rules, and so any fights in common."""
        for given, variant in self._variants[rules]:
            if given == options:
                return variant
        variant = rules.with_options(options)
        self._variants[rules].append((options, variant))
        return variant

    def _near(self, things: Sequence[str]) -> list[str]:
        return [_beside(self._file, name) or name for name in things]

    def _matches(self, goal: Goal, rules: Rules, warnings: list[str]) -> Iterator[Match]:
        for a, b in goal.fights:
            met = gather(self._near(a), self._near(b), rules, None, self._roster)
            warnings.extend(met.warnings)
            yield Match(f"{_called(a, met.a)} against {_called(b, met.b)}", met.a, met.b)
        if goal.roster:
            met = gather_roster(self._near(goal.roster), rules, None, self._roster)
            warnings.extend(met.warnings)
            entrants = plans.entrants(met.a)
            within(len(entrants), 2, _MOST_ENTRANTS, "The number of creatures in a goal's roster")
            for (one, a_side), (other, b_side) in combinations(entrants.items(), 2):
                yield Match(f"{one} against {other}", a_side, b_side)


def _called(things: Sequence[str], side: Sequence[Member]) -> str:
    """A side as it was typed, if that is short, since "Spearow + 10 HP" says more than its name."""
    typed = " and ".join(things)
    return typed if len(typed) <= _LONGEST_LABEL else company(side)
