"""A party's night, under the rules in force and under classic."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from oddsmith.engine.fight import Member
from oddsmith.errors import within
from oddsmith.games.ogres.signatures import OgresRules
from oddsmith.lab.judge import Method
from oddsmith.lab.night import Night
from oddsmith.lab.simulator.sampler import Progress
from oddsmith.lab.tally import margin_of
from oddsmith.playtests.ogres.odds import TaskChances
from oddsmith.playtests.ogres.report import label
from oddsmith.report.blocks import Block, Chart, Table, Text, notes
from oddsmith.report.fights.nights import Delve, delve
from oddsmith.report.result import Fields
from oddsmith.rosters import bundled
from oddsmith.studies import noise
from oddsmith.studies.bouts import Outcome
from oddsmith.words import counted, listed

ENCOUNTERS = (("Cultist",) * 3, ("Ghoul",) * 2, ("Night Hound", "Ghoul"))
NIGHTS, MOST_NIGHTS = 5000, 1_000_000
SEED = 1
Encounters = Sequence[Sequence[Member]]

_MEASURES: dict[str, tuple[str, Callable[[Delve], float]]] = {
    "win": ("Gets through", lambda night: night.win),
    "nobody_lost": ("With nobody down", lambda night: night.nobody_lost),
    "loss": ("Is beaten", lambda night: sum(each.lost for each in night.encounters)),
    "stalemate": ("Stalemate", lambda night: sum(each.stalemate for each in night.encounters)),
    "unfinished": ("Unfinished", lambda night: sum(each.unfinished for each in night.encounters)),
}


class Pair(NamedTuple):
    """A share of `nights` nights under the rules in force, and of as many others in classic."""

    value: float
    classic: float
    nights: int
    comparisons: int = 1

    def margin(self, share: float) -> float:
        return margin_of(share, self.nights)

    @property
    def gap_margin(self) -> float:
        return noise.between(*self._outcomes(), self.comparisons)

    @property
    def is_within_margin(self) -> bool:
        return not noise.differ(*self._outcomes(), self.comparisons)

    def _outcomes(self) -> tuple[Outcome, Outcome]:
        return Outcome(self.value, fights=self.nights), Outcome(self.classic, fights=self.nights)


class Nights(NamedTuple):
    findings: list[str]
    blocks: list[Block]
    fields: Fields
    warnings: list[str]


def sampling(nights: int | None, seed: int | None, progress: Progress | None) -> Method:
    """How to sample the nights. The seed is fixed unless given, so a report can be made again."""
    nights = within(NIGHTS if nights is None else nights, 1, MOST_NIGHTS, "The number of nights")
    seed = SEED if seed is None else seed
    return Method(("tactical", "tactical"), nights, seed, progress=progress)


def compare_nights(
    odds: TaskChances, method: Method, party: Sequence[Member] = (), foes: Encounters = ()
) -> Nights:
    """With no `party`, it is the example characters; and with no `foes`, our own."""
    who, ours_alone = "Your party" if party else "Our example party", _whose(party, foes)
    name, seed = label(odds.rules), method.settled_seed()
    # Seeds of their own make the two samples independent, as `gap_margin` assumes.
    ours = _play(odds.rules, party, foes, replace(method, seed=seed))
    theirs = _play(odds.classic.rules, party, foes, replace(method, seed=seed + 1))
    nights = ours.fights
    ends = {key: Pair(of(ours), of(theirs), nights) for key, (_, of) in _MEASURES.items()}
    down = {
        one.name: Pair(one.down, other.down, nights, len(ours.members))
        for one, other in zip(ours.members, theirs.members, strict=True)
    }
    most = max(down, key=lambda who: abs(down[who].value - down[who].classic))
    findings = [
        _finding(f"{who} gets through its night", ends["win"], name),
        _finding(f"{most}, whose risk differs most, goes down", down[most], name),
    ]
    shown = {title: ends[key] for key, (title, _) in _MEASURES.items()}
    if not ends["unfinished"].value + ends["unfinished"].classic:
        del shown["Unfinished"]
    met = "; then ".join(each.name for each in ours.encounters)
    blocks: list[Block] = [
        Text(
            f"{ours_alone}{listed(down)} {'meet' if len(down) > 1 else 'meets'} {met}. "
            "They have no rest between fights, and choose their attacks and spells by rules of "
            f"thumb. The night was played {counted(nights, 'time')} each way, so each figure has "
            "a margin: 19 times in 20, the true one is that close."
        ),
        Text(findings[0], "lead"),
        _chart("How the night ends", shown, name),
        _table("The party", shown, name),
        Text(findings[1], "lead"),
        _chart("Who goes down", down, name),
        _table("Goes down", down, name),
        Text(
            f"A night brings about {ours.marks:.1f} backfires under {_rules_called(name)} and "
            f"{theirs.marks:.1f} in classic*. These are sampled means, with no margin worked out."
        ),
        *notes(
            "A stalemate is a fight that nobody can ever win. The fights, saves and the effects "
            "of spells follow rulings of ours.",
            "An unfinished fight was cut off before anyone won." if "Unfinished" in shown else "",
            f"Not counted: {listed(ours.may_matter)}." if ours.may_matter else "",
        ),
    ]
    fields = Fields(
        method="sampled",
        nights=nights,
        seed=seed,
        encounters=[each.name for each in ours.encounters],
        **{key: _fields(pair) for key, pair in ends.items()},
        backfires=Fields(value=ours.marks, classic=theirs.marks),
        down=Fields({who: _fields(pair) for who, pair in down.items()}),
    )
    return Nights(findings, blocks, fields, [*ours.warnings, *theirs.warnings])


def _whose(party: Sequence[Member], foes: Encounters) -> str:
    if party and foes:
        return ""
    ours = "The foes are" if party else "The party is" if foes else "The party and its foes are"
    return f"{ours} ours, not the rulebook's. "


def _play(rules: OgresRules, party: Sequence[Member], foes: Encounters, method: Method) -> Delve:
    starters = {each.creature.name: each for each in bundled.starters(rules).members}
    foes = foes or [[starters[name] for name in names] for names in ENCOUNTERS]
    party = party or bundled.example_characters().members
    night = Night(rules, party, foes, "none", method)
    night.play()
    return delve(night, party, foes, [])


def _finding(what: str, pair: Pair, name: str) -> str:
    gap, margin = _gap(pair), _points(pair.gap_margin)
    size = (
        f"a difference within the margin of {margin} points, so it may be luck"
        if pair.is_within_margin
        else f"a difference of {counted(abs(gap), 'point')}, give or take {margin}"
    )
    return (
        f"{what} about {pair.value:.0%} of the time under {_rules_called(name)} and "
        f"{pair.classic:.0%} in classic: {size}*."
    )


def _rules_called(name: str) -> str:
    return "your rules" if name == "yours" else f"the {name} rules"


def _gap(pair: Pair) -> int:
    """The difference in points between the two shares, as they are shown."""
    return round(100 * pair.value) - round(100 * pair.classic)


def _chart(title: str, pairs: Mapping[str, Pair], name: str) -> Chart:
    series = {
        name: [(what, pair.value) for what, pair in pairs.items()],
        "classic": [(what, pair.classic) for what, pair in pairs.items()],
    }
    return Chart(title, "", "Share of nights (sampled)", series, "ranking")


def _table(heading: str, pairs: Mapping[str, Pair], name: str) -> Table:
    def row(what: str, pair: Pair) -> list[str]:
        shares = (
            f"{share:.0%} ±{_points(pair.margin(share))}" for share in (pair.value, pair.classic)
        )
        gap = f"{_gap(pair):+} ±{_points(pair.gap_margin)}"
        return [what, *shares, "within margin" if pair.is_within_margin else gap]

    columns = (heading, name.title(), "Classic", "Difference")
    return Table(columns, [row(*each) for each in pairs.items()])


def _fields(pair: Pair) -> Fields:
    return Fields(
        value=pair.value,
        margin=pair.margin(pair.value),
        classic=pair.classic,
        classic_margin=pair.margin(pair.classic),
        gap_margin=pair.gap_margin,
        within_margin=pair.is_within_margin,
    )


def _points(share: float) -> str:
    return f"{100 * share:.0f}" if share >= 0.01 else f"{100 * share:.1f}"
