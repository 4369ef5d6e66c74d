"""Many fights at once. Public as `oddsmith.sweep`.

Results are saved as they come, so calling again resumes. `seed` is for fights that are sampled.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from oddsmith import registry
from oddsmith.api.design import GoalsLike, assess, assess_aims, read_goals
from oddsmith.api.reading import Encounter, SideLike, gather, gather_roster, is_encounter
from oddsmith.engine.fight import Member, distinct_names
from oddsmith.engine.rules import Rules
from oddsmith.engine.stacking import replacements
from oddsmith.errors import OddsmithError, UnreadableError, of_kind, within
from oddsmith.front import Argument, hint
from oddsmith.games.odd.signatures import is_odd
from oddsmith.lab.judge import Method
from oddsmith.playtests.oddish import study
from oddsmith.playtests.oddish.report import AIMS, PlaytestReport, playtest_report
from oddsmith.registry import Options, RulesLike
from oddsmith.report.company import company
from oddsmith.report.sweeps.comparisons import MOST_FOES, comparison
from oddsmith.report.sweeps.rankings import ranking
from oddsmith.report.sweeps.sweep import Sweep
from oddsmith.report.sweeps.trends import trend
from oddsmith.rosters.resolve import Things
from oddsmith.studies import plans
from oddsmith.studies.bouts import Bout
from oddsmith.studies.dials import Dial, Sides, can_vary, read_dial, varied
from oddsmith.studies.sweep import HERE, Running
from oddsmith.studies.trial import Trial, each_undone, one_policy
from oddsmith.words import listed

__all__ = ["Running", "compare", "playtest", "round_robin", "vary"]
_MOST_NAMED = 8
_FEW, _LEVELS = (1, 6, 1), (5, 35, 10)


def round_robin(
    things: Things = (),
    *,
    rules: RulesLike = None,
    options: Options = None,
    roster: Things | None = None,
    policy: str | None = None,
    fights: int | None = None,
    seed: int = 0,
    running: Running = HERE,
) -> Sweep:
    """Rank creatures, or several teams, by fighting every ordered pair."""
    method = Method((policy, policy), fights, seed)
    met = gather_roster(things, rules, options, roster)
    field = plans.entrants(met.a)
    plan = plans.round_robin([met.rules], [list(field.values())])
    trial = Trial(plan, method, running)
    found = ranking(plan, list(field), trial.outcomes, [*trial.unused_moves(), *met.warnings])
    return found._titled(f"{company(met.a)}, each against each, under {met.rules.title}")


def vary(
    a: SideLike,
    b: SideLike | None,
    dials: Mapping[str, str | Sequence[object]],
    *,
    until: float | None = None,
    rules: RulesLike = None,
    options: Options = None,
    roster: Things | None = None,
    policy: str | None = None,
    fights: int | None = None,
    seed: int = 0,
    running: Running = HERE,
) -> Sweep:
    """One fight under every combination of values.

    A dial is an option; or `a`, `b` or a creature's name, a dot, and `count`, a stat, `damage`,
    `ability` or `level`: `{"Wolf.count": "1..8", "Wolf.bite.damage": "d6,d8"}`. `until` asks where
    side A first loses that share of its fights.
    """
    method = Method((policy, policy), fights, seed)
    if not dials:
        raise UnreadableError(
            "Say what to vary, such as Wolf.count from 1 to 8"
            + hint(", with {}", Argument("dials"))
            + "."
        )
    if until is not None and not 0 < until <= 1:
        raise UnreadableError("The share of fights lost must be above 0 and at most 100%.")
    met = gather(a, b, rules, options, roster)
    turned = [
        each if isinstance(each, Dial) else read_dial(key, each) for key, each in dials.items()
    ]
    tables = met.rules.known_options
    turned = [it._replace(is_a_setting=it.key.partition(".")[0] in tables) for it in turned]

    def read(found: Rules) -> Sides:
        again = gather(a, b, found, None, roster)
        return again.a, again.b

    plan = varied(met.rules, read, turned)
    is_about_moves = any(dial.is_about_moves for dial in turned)
    trial = Trial(plan, one_policy(plan, method, is_about_moves), running)
    doubts = [*trial.idle_dials(turned), *trial.unused_moves(), *met.warnings]
    varying = listed(dial.label for dial in turned)
    title = f"{company(met.a)} against {company(met.b)}, under {met.rules.title}, varying {varying}"
    return trend(plan, met.rules, turned, trial.outcomes, until, doubts)._titled(title)


def compare(
    a: SideLike = (),
    b: SideLike | None = None,
    *,
    then: Sequence[SideLike] = (),
    rules: RulesLike = None,
    options: Options = None,
    against: RulesLike = None,
    roster: Things | None = None,
    policy: str | None = None,
    fights: int | None = None,
    seed: int = 0,
    running: Running = HERE,
) -> Sweep:
    """One fight, or with no `b` a round robin, under two sets of rules.

    `then` has further foes for side A, each in a fresh fight.
    If `against` names the old rules, `options` apply to both. Otherwise the old rules are the
    preset that house `rules` extend, with the options; or for a preset, that preset without them.
    """
    method = Method((policy, policy), fights, seed)
    foes = [b, *of_kind(then, list | tuple, "a list of further foes")]
    within(len(foes), 1, MOST_FOES, "The number of fights")
    if then and b is None:
        raise UnreadableError("Further foes need a first fight, with two sides.")
    entrants = None if callable(a) or b is not None or is_encounter(a) else a

    def read(named: RulesLike, settings: Options) -> list[Encounter]:
        """Each fight, or one roster. The first may decide the rules for the rest."""
        if entrants is not None:
            return [gather_roster(entrants, named, settings, roster)]
        first = gather(a, b, named, settings, roster)
        return [first, *(gather(a, foe, first.rules, None, roster) for foe in then)]

    new = read(rules, options)
    old = read(*_old_rules(new[0].rules, against, options))
    was, now = old[0].rules, new[0].rules
    undone = dict(each_undone(was, now)) if entrants is None else {}
    every = [old, new, *(read(each, None) for each in undone.values())]
    every_rules = [was, now, *undone.values()]
    if entrants is None:
        bouts = [Bout(at, met.a, met.b) for at, fought in enumerate(every) for met in fought]
        plan = plans.listed_plan(every_rules, bouts)
        pairs = [(company(new[0].a), foe) for foe in distinct_names([company(m.b) for m in new])]
    else:
        fields = [plans.entrants(met.a) for [met] in every]
        plan = plans.round_robin(every_rules, [list(each.values()) for each in fields])
        pairs = list(permutations(fields[0], 2))
    trial = Trial(plan, one_policy(plan, method, is_about_moves=True), running)
    if (was.given, replacements(was)) == (now.given, replacements(now)):
        doubts = ["The two sets of rules are the same."]
    else:
        doubts = list(trial.idle_changes(list(undone)))
    doubts += (warning for met in new for warning in met.warnings)
    title = f"{company(new[0].a)}, under {was.title} and under {now.title}"
    return comparison(plan, pairs, trial.outcomes, doubts)._titled(title)


def playtest(
    things: Things = (),
    *,
    rules: RulesLike = None,
    options: Options = None,
    goals: GoalsLike | None = None,
    running: Running = HERE,
) -> PlaytestReport:
    """The playtest of Into the Oddish, for these creatures or the starter roster.

    Its answer goes by a file of `goals`, or else by the post's own aims.
    """
    met = gather_roster(things, rules, options, None)
    if not is_odd(met.rules):
        raise OddsmithError(f"This playtest is for oddish, odd and cairn, not {met.rules.preset}.")
    if goals:
        aims = assess(read_goals(goals), met.rules, running=running)
    else:
        aims = assess_aims(AIMS, met.rules, running)
    found = study.playtest(met.rules, met.a, running)
    report = playtest_report(found, aims, not goals, met.warnings)
    return report._titled("Does Into the Oddish meet its aims?")


def _old_rules(new: Rules, against: RulesLike, options: Options) -> tuple[Rules, Options]:
    is_housed = new.name != new.preset or bool(new.replaced)
    if not (against or is_housed or options):
        ways = hint(" Give {}, {} or house rules.", Argument("against"), Argument("options"))
        raise UnreadableError(f"There is nothing to compare.{ways}")
    old = registry.find_rules(against or new.preset, default=new.preset)
    if old.game is not new.game:
        raise OddsmithError("Both sets of rules must be for the same game.")
    shared = registry.settings_of(options) if against or is_housed else {}
    # An option of a coded rule is set only where that rule is.
    return old, {key: shared[key] for key in shared if new.option(key).name in old.known_options}


class Variable(NamedTuple):
    """A thing to vary. `who` is `a`, `b` or a name; or nothing, if `what` is an option.

    The usual values are a `span` (first, last, step), a list as `text`, or an option's `choices`.
    """

    who: str
    what: str
    span: tuple[int, int, int] | None = None
    text: str = ""
    choices: Sequence[str] = ()

    @property
    def key(self) -> str:
        return f"{self.who}.{self.what}" if self.who else self.what

    def dial(self, values: str | Sequence[object], label: str, words: Mapping[str, str]) -> Dial:
        """These values for `sweep.vary`, whose answer then uses this `label` and these `words`."""
        return read_dial(self.key, values, label)._replace(words=words)


def variables(rules: Rules, a: Sequence[Member], b: Sequence[Member]) -> Iterator[Variable]:
    """All that can be varied: about side B, side A, a mixed side's creatures, and the rules."""
    for letter, side in (("b", b), ("a", a)):
        is_mixed = len({member.creature for member in side}) > 1
        names = list(dict.fromkeys(filter(None, (member.creature.name for member in side))))
        for who in (letter, *names[: _MOST_NAMED if is_mixed else 0]):
            for what in can_vary(rules):
                if not (is_mixed and (who, what) == (letter, "count")):
                    yield _of_a_creature(rules, who, what)
    for name, option in rules.known_options.items():
        if option.choices:
            yield Variable("", name, choices=option.choices)
        elif not option.read:
            (least, most), now = option.span, getattr(rules.options, name)
            yield Variable("", name, (max(least, now - 2), min(most, now + 2), 1))


def _of_a_creature(rules: Rules, who: str, what: str) -> Variable:
    if what == "damage":
        return Variable(who, what, text="d4, d6, d8, d10, d12")
    if what == "ability":
        return Variable(who, what, text="resists melee, regenerates 1" if is_odd(rules) else "")
    return Variable(who, what, _LEVELS if what == "level" else _FEW)
