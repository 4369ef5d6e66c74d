"""Say what you want of a fight or of the rules, and get the smallest change that gives it."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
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
from oddsmith.front import front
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
from oddsmith.studies.goals.mending import Tester
from oddsmith.studies.goals.reading import AND, GoalsFile
from oddsmith.studies.judging import Judging
from oddsmith.studies.measures import OF_A_FIGHT, Measure, check_known
from oddsmith.studies.sweep import Running, Sweeper
from oddsmith.studies.tuning import Tuner, knobs_of
from oddsmith.words import look_up

__all__ = ["AND", "MEASURES", "OF_A_FIGHT", "OF_A_MOVE", "OF_ROLLS", "ROLLS", "GoalsFile"]
_HERE = Running()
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
    running: Running = _HERE,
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
    source: files.PathLike | Mapping[str, object],
    *,
    mend: bool = False,
    rules: RulesLike = None,
    options: Options = None,
    seed: int = 0,
    running: Running = _HERE,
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
    warnings: list[str] = []
    with Sweeper(running) as sweeper:
        tests = _tests(file, found, warnings)
        tester = Tester(found, file.goals, tests, Judging(sweeper, None, seed))
        tester.check(file.may_change)
        mended = tester.mend(file.may_change) if mend else None
        return goals_report.goals(found, tester.as_they_are(), mended, seed, warnings)


def read_goals(source: files.PathLike | Mapping[str, object]) -> GoalsFile:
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
    return text.replace("RULES", preset)


def goals_as_toml(rules: Rules, document: Mapping[str, object]) -> str:
    import tomli_w

    options = {"options": rules.settings} if rules.settings else {}
    return tomli_w.dumps({"rules": rules.preset, **options, **document})


def _beside(file: GoalsFile, name: str | None) -> str | None:
    """A file that a goals file names is looked for in its folder first."""
    near = str(Path(file.source).parent / name) if name else ""
    return near if near and files.is_plain_file(near) else name


def _tests(file: GoalsFile, own: Rules, warnings: list[str]) -> Callable[[Goal, Rules], Test]:
    """Only the file's `own` rules add to the warnings, and none that a mend merely tries."""
    roster = [_beside(file, name) or name for name in file.roster]

    # Goals with the same options share their rules, and so any fights that they have in common.
    @cache
    def with_options(rules: Rules, options: str) -> Rules:
        return rules.with_options(by_text[options])

    by_text = {repr(goal.options): goal.options for goal in file.goals}

    def matches(goal: Goal, rules: Rules, warnings: list[str]) -> Iterator[Match]:
        def near(things: Sequence[str]) -> list[str]:
            return [_beside(file, name) or name for name in things]

        for a, b in goal.fights:
            met = gather(near(a), near(b), rules, None, roster)
            warnings.extend(met.warnings)
            yield Match(f"{_called(a, met.a)} against {_called(b, met.b)}", met.a, met.b)
        if goal.roster:
            met = gather_roster(near(goal.roster), rules, None, roster)
            warnings.extend(met.warnings)
            entrants = plans.entrants(met.a)
            within(len(entrants), 2, _MOST_ENTRANTS, "The number of creatures in a goal's roster")
            for (one, a_side), (other, b_side) in combinations(entrants.items(), 2):
                yield Match(f"{one} against {other}", a_side, b_side)

    def test_of(goal: Goal, rules: Rules) -> Test:
        told = warnings if rules.settings == own.settings else []
        with located(goal.place):
            rules = with_options(rules, repr(goal.options))
            if goal.measure in OF_ROLLS:
                return in_rolls(goal, rules)
            return in_fights(goal, rules, list(matches(goal, rules, told)))

    return test_of


def _called(things: Sequence[str], side: Sequence[Member]) -> str:
    """A side as it was typed, if that is short, since "Spearow + 10 HP" says more than its name."""
    typed = " and ".join(things)
    return typed if len(typed) <= _LONGEST_LABEL else company(side)
