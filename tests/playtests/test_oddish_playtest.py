"""The playtest of Into the Oddish."""

import html
from dataclasses import replace
from fractions import Fraction
from math import prod
from pathlib import Path

import pytest
from by_hand import Duelist, opening_edges

import oddsmith
from oddsmith import registry
from oddsmith.api.design import assess_aims
from oddsmith.api.reading import gather_roster
from oddsmith.games.damage import die
from oddsmith.lab.tally import Tally
from oddsmith.playtests.oddish import cast, matches
from oddsmith.playtests.oddish.designs import compare_designs
from oddsmith.playtests.oddish.findings import boosts, groups, smallest_change, wording
from oddsmith.playtests.oddish.matches import Arena, Compared, FightOdds
from oddsmith.playtests.oddish.search import hindered, search
from oddsmith.report.blocks import Chart, Table, at_a_glance
from oddsmith.report.output.html import as_fragment
from oddsmith.report.output.terminal import as_text
from oddsmith.web.forms.form import Form
from oddsmith.web.pages import playtest as playtest_page

pytestmark = pytest.mark.xdist_group("oddish_playtest")

SAND = "sand attack (accuracy -1)"
ONE_DIE = {"accuracy_chain": [4], "evasion_chain": [4]}
USER, FOE = Duelist(10, 1, 6, trick=("accuracy", -1)), Duelist(13, 1, 6)

# Any harm fells it, and a d4 does that one time in four.
FRAIL = "Post: 0 HP, 1 STR, 3 Armor, L{0}, tap (d4)"
GOALS = {
    "goal": [
        {
            "name": "The first to strike wins",
            "fights": [
                f"{FRAIL.format(5)} vs {FRAIL.format(5)}",
                f"{FRAIL.format(9)} vs Rat: 0 HP, 1 STR, L9",
            ],
            "first": "a",
            "measure": "win",
            "at_least": "75%",
        }
    ]
}


def staged(*lines, **options):
    """An arena, and the tricks of this roster."""
    met = gather_roster(lines, None, options, None)
    return Arena(met.rules, None), cast.tricks_of(met.rules, cast.distinct_creatures(met.a))


def by_hand_duel(**options):
    return staged(f"Foe: {FOE.line()}", f"User: {USER.line()}", **options)


def share_by_hand(user, **how):
    return (1 - min(opening_edges(FOE, user, first=1, **how))) / 2


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Short chains, frail species and few samples keep it quick."""
    heard = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ODDSMITH_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setattr(matches, "_PARTY", replace(matches._PARTY, fights=100))
        report = oddsmith.sweep.playtest(
            [f"3x Diglett: 2 HP, 3 STR, scratch (d6), {SAND}", "<b>Rat: 1 HP, 3 STR, bite (d4)"],
            options={**ONE_DIE, "threshold": "each-attack", "dex_conversion": {"hp_divisor": 40}},
            goals=GOALS,
            running=oddsmith.sweep.Running(progress=lambda *now: heard.append(now)),
        )
    return report, heard


def test_a_head_count_enters_once(small):
    report, _ = small
    assert [(each.user, each.hp) for each in report.tricks] == [
        ("Diglett", hp) for hp in (2, 5, 8, 11, 14)
    ]
    assert "Diglett 2" not in repr(report)


def test_each_finding_stands_once_with_a_chart_of_its_own(small):
    report, _ = small
    page = as_fragment(at_a_glance(report._blocks)[2], chart_width=None)
    assert [html.unescape(page).count(each) for each in report.findings] == [1] * 13
    assert len({each.title for each in report._blocks if isinstance(each, Chart)}) == 13
    assert "<b>" not in page


def test_it_opens_with_the_answer_and_names_a_level_that_the_mean_hides(small):
    # Equals who hit one time in four: the first wins (1/4) / (1 - (3/4)^2) = 4/7.
    lead, by_level = (each.text for each in small[0]._blocks[:2])
    assert lead == "Yes: these rules meet your 1 aim."
    assert "holds on average, but fails at L5: 57.1% at L5 and 100% at L9" in by_level
    assert small[0].answer.goals[0].value == pytest.approx((4 / 7 + 1) / 2)


def test_every_table_of_wins_has_the_stalemates(small):
    tables = [each for each in small[0]._blocks if isinstance(each, Table)]
    of_wins = [each for each in tables if "wins" in f"{each.title} {each.columns}".lower()]
    assert len(of_wins) == 7
    assert all("Never ends" in each.columns for each in of_wins)


def test_the_fields_follow_the_rules_in_force_and_cover_every_reading(small):
    found = small[0].to_json()
    assert found["shut_out"]["4"] == [0]  # a recorded d4 would shut it out one time in four
    kinds = ("duel", "party", "boss", "dex duel", "dex party", "twins")
    readings = (None, "recorded", "each-attack", "whole-chain")
    covered = {(each["kind"], each["threshold"]) for each in found["fights"]}
    assert covered == {(kind, reading) for kind in kinds for reading in readings}
    assert all((each["method"] == "sampled") == (each["margin"] > 0) for each in found["fights"])


def test_progress_reaches_its_end_and_never_passes_it(small):
    _, heard = small
    assert all(done <= planned for done, planned in heard)
    assert heard[-1][0] == heard[-1][1]


def test_the_posts_duel():
    arena, (trick,) = staged("Pikachu", "Spearow")
    assert arena.trial(trick).gain == pytest.approx(-0.2087727970 - 0.3939744970)
    longer = arena.trial(trick.with_extra_hp(9))
    assert longer.attacking.tally.win == pytest.approx(0.61, abs=0.005)
    assert longer.best.tally.win == pytest.approx(0.30, abs=0.005)


@pytest.mark.parametrize("reading", ["recorded", "each-attack", "whole-chain"])
@pytest.mark.parametrize("miss", ["at-or-below", "below"])
def test_shut_outs_and_hits_by_formula(reading, miss):
    rules = by_hand_duel(threshold=reading, miss=miss)[0].rules
    chain = (10,) if reading == "each-attack" else (4, 6, 8, 10)
    beaten = [face - (miss == "at-or-below") for face in range(1, 7)]
    hits = [prod(min(Fraction(most, sides), 1) for sides in chain) for most in beaten]
    shut_out = 1 - hits[-1] if reading == "recorded" else 0
    assert hindered(rules, die(6), 4) == (shut_out, sum(hits) / 6)


def test_twins_who_can_blind_each_other_never_finish():
    """Whoever is behind throws sand, and then the other must, or lose."""
    arena, tricks = staged(f"Mole: 5 HP, 3 STR, poke (d1), {SAND}", accuracy_chain=[1])
    duel = cast.twins(tricks)[0]
    assert arena.fight(duel).stalemate == pytest.approx((1, 0))
    assert arena.fight(duel, miss="below").stalemate == pytest.approx((0, 0))
    assert arena.fight(duel.without_the_move()).stalemate == pytest.approx((0, 0))


def searched(extra=0, weakest=4, **options):
    arena, (trick,) = by_hand_duel(**options)
    return search(arena, [trick.duel(extra)], die(weakest))


def test_the_search_takes_the_qualifying_change_that_moves_the_odds_least():
    found = searched()
    now, whole = share_by_hand(USER), share_by_hand(USER, whole_chain=True)
    without = share_by_hand(USER._replace(trick=None))
    assert found.best.options == {"threshold": "whole-chain"}
    assert found.best.played.worth.value == pytest.approx(whole - without)
    assert found.best.played.moved.value == pytest.approx(abs(whole - now))
    assert "is to roll the whole chain" in smallest_change._sentence(found)


def test_the_search_may_find_that_no_change_is_needed():
    found = searched(threshold="whole-chain")
    assert [each.options for each in found.tried] == [found.best.options] == [{}]
    assert "need no change" in smallest_change._sentence(found)


def test_the_search_finds_another_answer_from_other_rules():
    """A d1 misses whenever a tie does, so only that rule can end its shut-outs."""
    assert searched(weakest=1, threshold="whole-chain").best.options == {"miss": "below"}


def test_the_search_may_find_nothing():
    """The user's first blow always kills, so there is nothing for the move to add."""
    arena, (trick,) = staged("Gnat: 0 HP, 1 STR", f"User: 1 HP, 1 STR, hit (d6), {SAND}", **ONE_DIE)
    found = search(arena, [trick.duel(0)], die(4))
    assert found.best is None
    assert max(len(each.edits) for each in found.tried) == 3
    # 2 ties, 3 readings, and 3 chains (this, a d3 and the post's), less no change.
    assert smallest_change._sentence(found).startswith("None of the 17 changes")


@pytest.mark.parametrize(
    ("foe", "said"), [("", "give the same odds"), (", weak to fire", "moves the chance to win")]
)
def test_boost_designs_are_compared_only_where_there_is_a_boost(foe, said):
    lines = ["Imp: 2 HP, 3 STR, spark (d6, fire)", f"Rat: 6 HP, 3 STR, bite (d4){foe}"]
    met = gather_roster(lines, None, None, None)
    designs = compare_designs(met.rules, cast.distinct_creatures(met.a), oddsmith.sweep.Running())
    assert said in boosts.in_duels(designs).sentence


@pytest.mark.parametrize(("foe", "is_idle"), [("1 HP, 1 STR", True), ("60 HP, 10 STR", False)])
def test_a_party_that_never_uses_the_move_is_said_not_to(foe, is_idle, monkeypatch):
    """One blow fells the frail foe, so nothing is better than attacking it."""
    monkeypatch.setattr(matches, "_PARTY", replace(matches._PARTY, fights=50))
    arena, (trick,) = staged(f"Foe: {foe}, bite (d6)", f"User: 12 HP, 3 STR, hit (d6), {SAND}")
    fought = arena.compare(cast.Match("Two on one", (trick.user,) * 2, (trick.foe,)))
    sentence = groups._party_fight("", "They win", [fought], fought).sentence
    assert ("never choose it" in sentence) == is_idle


@pytest.mark.parametrize(("roster", "is_own"), [("starters", False), ("own", True), ("", True)])
def test_the_browser_playtests_the_starters_or_the_users_creatures(roster, is_own, monkeypatch):
    monkeypatch.setattr(oddsmith.sweep, "playtest", lambda things="", **_: things)
    form = Form({"view": "report", "roster": roster, "a": "Wolf"})
    assert ("Wolf" in str(playtest_page.answer(form).result)) == is_own
    assert playtest_page.inputs(form)["is_for_starters"] != is_own


def test_the_posts_aims_ignore_a_spearow_of_your_own():
    aims = Path("aims.toml")
    aims.write_text(
        '[[goal]]\nname = "Even"\nfights = ["Pikachu vs Spearow"]\nmeasure = "win"\nat_least = 0.5'
    )
    usual = oddsmith.fight("Pikachu", "Spearow").win
    oddsmith.library.add("Spearow: 20 HP, beak (d12)")
    assert assess_aims(aims, registry.preset("oddish")).before[0].value == pytest.approx(usual)


def test_sand_attack_is_lent_if_nobody_lowers_accuracy():
    _, tricks = staged("Wolf", "Poacher", "Cutpurse")
    assert [(each.name, each.is_lent) for each in tricks] == [
        ("Poacher's sand attack", True),
        ("Cutpurse's feint", False),
    ]


def test_a_foe_is_one_that_can_trade_blows():
    _, (trick,) = staged("Ghost: 3 HP, ghost type", "Wolf", f"Rat: 3 HP, bite (d6, normal), {SAND}")
    assert trick.foe.name == "Wolf"


@pytest.mark.parametrize(("wins", "is_close"), [(0.63, True), (0.65, False)])
def test_a_sampled_difference_within_its_margin_is_called_that(wins, is_close):
    """Of two samples of 400 near a half, the gap's margin is 1.96 * sqrt(2 / 1600): 6.9 points."""

    def fared(loss):
        rest = {"down": [], "dead": [], "marks": [], "nobody_down": (0, 0), "rounds": 1}
        return FightOdds(Tally(win=1 - loss, loss=loss, stalemate=0, fights=400, **rest))

    fight = Compared(cast.Match("", (), ()), fared(0.57), dict.fromkeys("abc", fared(wins)))
    said = wording.with_and_without([each.wins for each in fight.every], fight.every)
    assert ("the same to within the margin" in said) == is_close
    assert ("%*" in as_text(wording.wins_table([fight]))) == is_close
