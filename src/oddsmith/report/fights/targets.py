"""Whom side A should attack in a group fight, and how much aiming matters."""

from collections.abc import Iterator, Mapping

from oddsmith.engine.chances import chances_of
from oddsmith.engine.contract import Reach, Side
from oddsmith.engine.tactics.policies import advised
from oddsmith.lab.judge import Judge
from oddsmith.lab.tally import Tally
from oddsmith.words import listed, percent

# A smaller change in wins is within what a short sample can show.
_WORTH_A_WORD = 0.02
_MOST_NAMED = 6


def on_targets(judge: Judge, name: str, tallies: Mapping[tuple[str, str], Tally]) -> Iterator[str]:
    """Sentences on targets. `tallies` has the odds by side A's targeting and side B's."""
    if not tallies:
        return
    own_a, own_b = own = next(iter(tallies))

    def if_otherwise(pair: tuple[str, str]) -> str:
        other = tallies.get(pair, tallies[own]).win
        return percent(other) if abs(other - tallies[own].win) >= _WORTH_A_WORD else ""

    if own_a == "sensible" and ("random", own_b) in tallies and (plan := _opening(judge)):
        careless = if_otherwise(("random", own_b))
        yield f"{plan} Aiming at random, {name} wins {careless}." if careless else plan
    if wins := if_otherwise((own_a, "random")):
        yield f"If its foes aim at random, {name} wins {wins}."


def _opening(judge: Judge) -> str:
    """Whom side A goes for first, by name; or "" if nobody makes a move on a single foe."""
    fight, chances = judge.fight, chances_of(judge.rules)
    if not (fight.waiting and fight.fighters[fight.waiting[0]].side == Side.A):
        fight = fight._replace(waiting=tuple(fight.in_play(Side.A)))
    attackers: dict[int, list[str]] = {}
    for actor, move, target in advised(chances, fight, judge.plans[Side.A].policy):
        me, foe = fight.fighters[actor], fight.fighters[target]
        if move.reach == Reach.FOE and not chances.prospect(move, me.parts, foe.parts).spreads:
            has_a_choice = sum(each.usable and not each.is_last_resort for each in me.moves) > 1
            attackers.setdefault(target, []).append(
                f"{me.name} ({move.name})" if has_a_choice else me.name
            )
    foes = [fight.fighters[place] for place in attackers]
    if not foes:
        return ""
    if len(foes) == 1:
        return f"By rule of thumb, side A should go for {foes[0].name} first."
    are_alike = len({fight.fighters[place].creature for place in fight.in_play(Side.B)}) == 1
    if are_alike or len(fight.waiting) > _MOST_NAMED:
        each = len(fight.waiting) / len(foes)
        how = "gang up on the foes" if each >= 1.5 else "spread its attacks"
        return (
            f"By rule of thumb, side A should {how}, about {each:.0f} to each, the wounded first."
        )
    pairs = (f"{listed(those)} on {fight.fighters[at].name}" for at, those in attackers.items())
    return f"By rule of thumb, side A should open with {'; '.join(pairs)}."
