"""The finding on the smallest change to the rules that ends shut-outs."""

from collections.abc import Sequence

from oddsmith.front import front
from oddsmith.playtests.oddish.findings import wording
from oddsmith.playtests.oddish.findings.wording import Finding, cell, points, rounded
from oddsmith.playtests.oddish.matches import Figure
from oddsmith.playtests.oddish.search import WORTH_USING, Candidate, ChangesTried, Played
from oddsmith.playtests.oddish.study import Playtest
from oddsmith.report.blocks import Chart, Table, Text, notes
from oddsmith.words import counted, listed, percent

_MOST_CHARTED, _MOST_LISTED = 6, 16
_GOAL = "ends shut-outs and keeps Sand Attack worth using"


def smallest_change(found: Playtest) -> Finding:
    search, (user, _, foe, _) = found.search, found.lead
    unchanged, *changes = search.tried
    # Whatever was played comes first, so that the answer is never among those left out.
    shown = [unchanged, *sorted(changes, key=lambda each: (not each.qualifies, not each.played))]
    played = [(each, each.played) for each in shown if each.played]
    charted = played[:_MOST_CHARTED]
    series = {
        "Shut-outs at worst": [(_name(each), float(each.weakest.shut_out)) for each, _ in charted],
        "What the move adds": [(_name(each), how.worth.value) for each, how in charted],
    }
    criteria = (
        f"A change ends shut-outs if the weakest attack here, {search.weakest}, can still hit "
        "after any number of accuracy or evasion moves. It keeps Sand Attack worth using if "
        f"having the move adds at least {points(WORTH_USING)} to its user's chance to win, on "
        f"average over {counted(len(search.duels), 'long duel')}: {user.name} against {foe.name}, "
        "and those of the real species. The smallest changes the fewest of three rules (the tie, "
        "when the dice are rolled, and which dice), and then moves the odds of those duels least."
    )
    more = len(shown) - _MOST_LISTED
    columns = ("Change", "Shut out", "Hits", "Move adds", "Odds move", "Never ends")
    return Finding(
        "The smallest change",
        _sentence(search),
        Chart("The smallest change", "", "Share of fights", series, "ranking"),
        [
            *_how_to_play(search.best),
            Text(criteria),
            Table(columns, [*map(_row, shown[:_MOST_LISTED])]),
            *notes(
                f"And {counted(more, 'more change')}, none of them better." if more > 0 else "",
                f"Shut out and Hits are exact, for a {search.weakest} attack at the worst step. "
                "A change that leaves shut-outs is not played. The other columns are means of the "
                "duels. Move adds and Odds move are in points, with a stalemate as half a win. "
                + wording.how_judged([fight for _, how in played for fight in how.fights]),
            ),
        ],
    )


def _sentence(search: ChangesTried) -> str:
    unchanged, best = search.tried[0], search.best
    if not (best and best.played):
        unsure = sum(_is_too_close(each.played) for each in search.tried if each.played)
        doubt = f", though {unsure} came within the margin of sampling" if unsure else ""
        how = wording.method(f for each in search.tried if each.played for f in each.played.fights)
        return (
            f"None of the {len(search.tried) - 1} changes that were tried both {_GOAL}{doubt} "
            f"(shut-outs exact, duels {how})."
        )
    adds = (
        f"adds {points(best.played.worth.value)} to its user's chance, on average over "
        f"{counted(len(search.duels), 'long duel')} "
        f"({wording.method(best.played.fights)})"
    )
    if not best.edits:
        return (
            f"These rules need no change: even a {search.weakest} attack is never shut out "
            f"(exact), and Sand Attack {adds}."
        )
    was = unchanged.weakest.shut_out
    ends = f"falls from {rounded(was)} to none" if was else "is still none"
    return (
        f"The smallest change that {_GOAL} is to {_words(best)}: a {search.weakest} attack's worst "
        f"chance of being shut out {ends}, though it may hit as seldom as "
        f"{rounded(best.weakest.hit)} of the time (exact), and the move {adds}."
    )


def _is_too_close(played: Played) -> bool:
    return played.worth.is_too_close_to(Figure(WORTH_USING))


def _row(candidate: Candidate) -> Sequence[str]:
    exact = [percent(float(chance)) for chance in candidate.weakest]
    if not (played := candidate.played):
        return (_name(candidate), *exact, "", "", "")
    return (_name(candidate), *exact, *map(_in_points, played[:2]), cell(played.stalemate))


def _in_points(figure: Figure) -> str:
    return f"{100 * figure.value:z.1f}{wording.give_or_take(figure)}"


def _words(candidate: Candidate) -> str:
    return listed(edit.words for edit in candidate.edits)


def _name(candidate: Candidate) -> str:
    return _words(candidate).capitalize() or "No change"


def _how_to_play(best: Candidate | None) -> list[Text]:
    if not (best and best.edits):
        return []
    settings = (
        front().in_a_file(name, list(value) if isinstance(value, tuple) else value)
        for name, value in best.options.items()
    )
    return [Text(f"To play it, set {listed(settings)}.")]
