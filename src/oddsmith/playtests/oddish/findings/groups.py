"""An accuracy move in the hands of a party, and of real species."""

from collections.abc import Sequence

from oddsmith.games.odd.signatures import OddRules
from oddsmith.playtests.oddish.cast import DEX_LEVELS, LONG
from oddsmith.playtests.oddish.findings import wording
from oddsmith.playtests.oddish.findings.wording import Finding, named, points
from oddsmith.playtests.oddish.matches import Compared, Figure, mean
from oddsmith.playtests.oddish.study import Playtest
from oddsmith.report.blocks import Chart, Text

_RULE_OF_THUMB = (
    "A party plays by rules of thumb, not its best, so it may use the move when an attack would "
    "do more, or never use it."
)


def parties(found: Playtest) -> Finding:
    start = f"Three against three, with {LONG} more HP each, the side that can lower accuracy wins"
    return _party_fight("Three against three", start, found.parties, found.parties[-1])


def bosses(found: Playtest) -> Finding:
    boss = found.bosses[-1].match.foes[0]
    start = (
        f"Against one {boss.name} with {boss.hp} HP that only attacks, three who can lower its "
        "accuracy win"
    )
    return _party_fight("Three against one", start, found.bosses, found.bosses[-1])


def dex_parties(found: Playtest, rules: OddRules) -> Finding:
    start = (
        f"Three real species against three, at level {DEX_LEVELS[-1]} and {_how_armed(rules)}, "
        "the side with Sand Attack wins"
    )
    told = found.dex_parties[len(DEX_LEVELS) - 1]
    return _party_fight("Real species, three against three", start, found.dex_parties, told)


def _party_fight(heading: str, start: str, fights: Sequence[Compared], told: Compared) -> Finding:
    _, users, foes = told.match
    if told.is_move_idle:
        said = (
            f"{wording.rounded(told.without.wins.value)} of the time with the move or without, "
            "since a party's rules of thumb never choose it (sampled)"
        )
    else:
        said = wording.with_and_without([each.wins for each in told.every], told.every)
    details = wording.wins_table(fights, f"{named(users)} against {named(foes)}. {_RULE_OF_THUMB}")
    return Finding(heading, f"{start} {said}.", _chart(heading, fights), details)


def dex_duels(found: Playtest, rules: OddRules) -> Finding:
    shortest, longest = found.dex_duels
    every = [*shortest, *longest]
    without, *readings = _mean_wins(shortest)
    gain = max(each.less(without) for each in readings)
    is_slight = gain.value < max(gain.margin, 0.005)
    said = wording.with_and_without(_mean_wins(longest), [f for each in every for f in each.every])
    sentence = (
        f"In duels of real species {_how_armed(rules)}, Sand Attack adds "
        f"{'next to nothing' if is_slight else f'up to {points(gain.value)}'} at level "
        f"{DEX_LEVELS[0]}, and at level {DEX_LEVELS[-1]} its user wins {said}."
    )
    species = [each for duel in longest for each in (*duel.match.users, *duel.match.foes)]
    heading = "Real species in duels"
    details = [
        *wording.wins_table(every, "The finding gives the mean of the duels at each level."),
        Text(
            f"The moves are our choice, and the conversion is ours. At level {DEX_LEVELS[-1]}:",
            "note",
        ),
        *(Text(f"{each.name}: {rules.game.write(each)}", "note") for each in species),
    ]
    return Finding(heading, sentence, _chart(heading, every), details)


def _mean_wins(duels: Sequence[Compared]) -> list[Figure]:
    columns = zip(*(each.every for each in duels), strict=True)
    return [mean([each.wins for each in column]) for column in columns]


def _chart(title: str, fights: Sequence[Compared]) -> Chart:
    return wording.ranking(title, "Wins of the side with the move", fights, lambda each: each.wins)


def _how_armed(rules: OddRules) -> str:
    armed = "with two or three moves each"
    return armed if rules.options.abilities == "on" else f"{armed} and no side effects"
