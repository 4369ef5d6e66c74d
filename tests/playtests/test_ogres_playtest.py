"""The O.G.R.E.S. report, calibration and rolled spells, against formulas and the post."""

import json
import tomllib
from fractions import Fraction
from math import hypot, sqrt
from pathlib import Path

import pytest
from helpers import at_least

import oddsmith
from oddsmith import kit, ogres
from oddsmith.chance.rolled import TypedDice
from oddsmith.playtests.ogres import night, roll_buttons
from oddsmith.report.blocks import Chart, Table, Text
from oddsmith.web.forms.form import Form
from oddsmith.web.pages import playtest as playtest_page

pytestmark = pytest.mark.xdist_group("ogres_playtest")

NIGHTS = 40
MARA = "Mara: 10 Vitality, AC 7, attack +1, casting 25%, dart (level 1, 5 damage)"
DUMMY = "Dummy: 50 Vitality, AC 0, attack +0"


def by_task(section):
    return {row.task: (row.value, row.classic) for row in section.rows}


def housed(name, rule, **options):
    house = kit.HouseRules("ogres", **options)
    house.replace(name)(rule)
    return house.rules()


@pytest.fixture(scope="module")
def report():
    return ogres.playtest(nights=NIGHTS)


@pytest.fixture(scope="module")
def calibration():
    return ogres.calibrate(die=10)


def test_each_finding_has_a_chart_of_its_own(report):
    blocks = list(report._blocks)
    charts = [blocks[blocks.index(Text(finding, "lead")) + 1] for finding in report.findings]
    assert all(isinstance(chart, Chart) for chart in charts)
    assert len({chart.title for chart in charts}) == len(charts) > 10


def test_the_report_opens_with_no_and_the_posts_own_figures(report):
    assert report._blocks[0].text.startswith("No: ")
    assert [(each.post, each.classic) for each in report.posts_figures] == [
        (chance, pytest.approx(chance)) for chance in (0.05, 0.15, 0.4)
    ]
    assert [each.value for each in report.posts_figures] == [
        pytest.approx(1 - 0.9**dice) for dice in (0, 1, 4)
    ]


def test_the_mend_that_it_recommends_gets_a_yes(report):
    mended = ogres.playtest(nights=NIGHTS, options=dict(report.answer.mend.changes))
    assert mended.answer.met
    assert [each.value for each in mended.posts_figures] == [
        each.mended for each in report.posts_figures
    ]


def test_the_report_takes_the_authors_party(cli):
    told = cli.text("report", "ogres", MARA, "vs", DUMMY, "--nights", NIGHTS, "-o", "r.html")
    assert "Your party" in told
    page = Path("r.html").read_text("utf-8")
    assert ("Mara" in page, "Dummy" in page, "Sable" in page) == (True, True, False)


def test_a_mend_is_audited_beside_the_post(cli):
    told = cli.text("ogres", "audit", "--set", "bonus_per_die=1")
    assert told.startswith("Your change helps")
    assert "Before" not in cli.text("ogres", "audit")


def test_a_caster_is_converted_with_her_own_spells():
    sheet = "Wren\nVitality: 9\nAC: 8\nSpellcasting (80% base + bonus): 85%\n1st Level: Spark, Hush"
    Path("wren.txt").write_text(sheet)
    told = str(ogres.convert("wren.txt"))
    assert ("Spark" in told, "Hush" in told, "Level 3" in told) == (True, True, False)


def test_the_report_keeps_the_fields_of_the_audit(report):
    audit, written = ogres.audit().to_json(), json.loads(json.dumps(report.to_json()))
    assert [key for key in audit if written[key] != audit[key]] == ["findings"]


def test_the_report_gives_both_readings_of_backfire_and_all_three_rules_of_2(report):
    task = "backfire on a 70% caster's level 2 spell"
    assert by_task(report.readings["no-booms"])[task] == (Fraction(9, 10) ** 7, Fraction(2, 5))
    assert by_task(report.readings["failure"])[task][0] == 1 - at_least(2, 7)
    written = " ".join(report.findings)
    assert "48% of the time if it backfires on no Booms (used here) and 85%" in written
    assert "30% as 1 to 3 on a d10 (used here*), 40% as 7 to 10 and 27% as any 10" in written


def test_the_night_is_the_one_that_delve_plays(report):
    party = ["Ilse the Warden", "Moth the Burglar", "Sable the Sorcerer"]
    encounters = [["3x Cultist"], ["2x Ghoul"], ["Night Hound", "Ghoul"]]
    how = {"rest": "none", "rules": "ogres", "policy": "tactical", "fights": NIGHTS}
    classic = oddsmith.delve(party, encounters, seed=2, options={"mode": "classic"}, **how)
    assert report.night.win.classic == classic.win
    assert report.night.backfires.classic == classic.marks > 0
    ends = [report.night[end].value for end in ("win", "loss", "stalemate", "unfinished")]
    assert sum(ends) == pytest.approx(1)


def test_a_difference_within_its_margin_is_called_that():
    # With so many nights, the normal approximation is as good as Wilson's interval.
    margin = 1.96 * hypot(sqrt(0.5 * 0.5 / 10_000), sqrt(0.51 * 0.49 / 10_000))
    close, far = night.Pair(0.5, 0.51, 10_000), night.Pair(0.5, 0.52, 10_000)
    assert close.gap_margin == pytest.approx(margin, rel=0.01)
    assert "within the margin" in night._finding("It wins", close, "pool")
    assert "a difference of 2 points, give or take 1" in night._finding("It wins", far, "pool")


def test_a_coded_rule_changes_the_whole_report_and_stalemates_show(report):
    harmless = housed("roll_task", lambda rules, task, dice: 0, abilities="off")
    found = ogres.playtest(nights=5, rules=harmless)
    assert (found.night.stalemate.value, found.night.stalemate.classic) == (1, 0)
    assert "Stalemate 100%" in " ".join(str(found).split())
    for section in ("checks", "abilities", "spells", "attacks", "damage"):
        rows = getattr(found, section).rows
        assert {row.value for row in rows} == {0}
        assert [row.classic for row in rows] == [r.classic for r in getattr(report, section).rows]
    assert {row.value for row in found.backfiring.rows} == {1}


def test_a_coded_roll_may_depend_on_the_booms_needed():
    easy = housed("roll_task", lambda rules, task, dice: task.booms)
    assert {row.value for row in ogres.audit(rules=easy).spells.rows} == {1}


def test_the_audit_follows_backfire_on_and_chances():
    usual = ogres.audit()
    other = ogres.audit(options={"backfire_on": "failure", "chances": "percentile"})
    task = "backfire on a 100% caster's level 3 spell"
    assert by_task(usual.backfiring)[task] == (Fraction(9, 10) ** 10, Fraction(1, 5))
    assert by_task(other.backfiring)[task][0] == 1 - at_least(3, 10)
    assert by_task(usual.chances)["a 1 in 8 chance"] == (Fraction(1, 10), Fraction(1, 8))
    assert by_task(other.chances)["a 1 in 8 chance"][0] == Fraction(12, 100)
    assert len(set(usual.findings) - set(other.findings)) == 2


def test_calibration_lists_only_real_changes(calibration):
    for unchanged in ("flat_damage", "die =", "target =", "ac_rounding", "base_dice", "mode"):
        assert f" {unchanged}" not in str(calibration).partition("With all")[0]
    assert tomllib.loads(calibration.house_rules)["options"] == calibration.changes
    assert "flat_damage" not in calibration.changes
    assert calibration.options.flat_damage == calibration.mends.damage.options.flat_damage == 3
    assert not ogres.calibrate(die=10, options=calibration.changes).changes


def test_tables_are_headed_in_a_players_words():
    def columns(result):
        return next(block.columns for block in result._blocks if isinstance(block, Table))

    assert columns(ogres.backfire())[0] == "Row"
    assert list(columns(ogres.convert())[:3]) == ["Roll", "Sheet", "Dice"]


def test_calibration_brings_back_the_least_backfire(calibration):
    assert calibration.mends.backfire.changes == {"backfire_minimum": "on"}
    assert by_task(calibration.after.backfire)["backfire row 1"][0] == Fraction(1, 200)


@pytest.mark.parametrize(
    ("faces", "backfire", "row"),
    [("3,4,6,7", True, 13), ("3,4", True, None), ("3,4,1,1,5", True, 1), ("3,10", False, None)],
)
def test_a_rolled_spell_rolls_its_backfire(faces, backfire, row):
    options = {"backfire_minimum": "on", "backfire_table": {"13": "Frogs"}}
    roll = ogres.cast(percent=20, level=1, faces=faces, options=options)
    assert (roll.backfire, roll.backfire_row) == (backfire, row)
    assert ("Frogs" in str(roll)) == (roll.backfire_text == "Frogs") == (row == 13)


@pytest.mark.parametrize(("faces", "words"), [("3,4,6", "Too few"), ("3,10,6,7", "Too many")])
def test_a_spell_takes_no_other_faces(faces, words):
    with pytest.raises(oddsmith.OddsmithError, match=words):
        ogres.cast(percent=20, level=1, faces=faces)


def test_a_seeded_backfire_is_the_sum_of_the_last_two_dice():
    roll = ogres.cast(percent=20, level=1, roll=True, seed=1)
    assert (len(roll.faces), roll.backfire_row) == (4, sum(roll.faces[2:]))


def tapped(rules, name, faces, modifier=0):
    terms = roll_buttons.RollSettings(0, modifier, 0, 1, (1, 6))
    rolls = roll_buttons.rolls_of(rules, rules.game.read(MARA, rules), terms)
    return next(roll for roll in rolls if roll.name == name).make(TypedDice(faces))


def test_a_tapped_spell_follows_the_rules():
    def doubled(rules, move, circumstance):
        return rules.original.adjust(move, f"{2 * int(circumstance):+}")

    spell, backfire = tapped(housed("adjust", doubled), "dart", [1, 2, 3, 4, 5, 6, 7], 10)
    assert (len(spell.dice), backfire.outcome) == (5, "Backfire: row 13")


def test_a_tapped_boom_may_explode():
    def exploding(rules, pool, why, dice):
        return dice.total(pool, lambda d: d.between(10, 10, 10) and 1 + d.between(10, 10, 10))

    (spell,) = tapped(housed("booms", exploding), "dart", [2, 3, 10, 4])
    assert spell.dice == [(2, False), (3, False), (10, True), (4, False)]


@pytest.mark.parametrize(
    ("asked", "faces", "vitality"),
    [
        (["dart +10 on Dummy"], "1,1,1,10", 45),
        (["dart on Dummy +10"], "1,1,1,10", 45),
        (["spell 1 +10"], "1,1,1,10", 45),
        (["dart -9"], "1,1,10", 45),
        (["dart -19"], "1,10", 45),
        (["attack +2 on AC 2"], "1,1,10", 50),
        (["1 in 8"], "10", 50),
    ],
)
def test_what_can_be_said_at_the_table(cli, asked, faces, vitality):
    cli.text("play", "new", "t", MARA, "vs", DUMMY, "--rules", "ogres", "--first", "a")
    now = cli.json("play", "test", "t", "Mara", *asked, "--faces", faces)
    assert now["creatures"][1]["hp"] == vitality
    assert "fails" not in " ".join(now["events"])


def test_the_command_writes_one_page_that_needs_no_network(cli):
    written = cli.json("report", "ogres", "--nights", "3", "--seed", "7", "--set", "mode=classic")
    assert (written["night"]["nights"], written["night"]["seed"]) == (3, 7)
    page = Path("ogres-report.html").read_text("utf-8")
    assert page.count('src="data:image/svg') == page.count("src=") == len(written["findings"])


def test_the_browsers_playtest_page_gives_the_report_with_its_options(monkeypatch):
    monkeypatch.setattr(night, "NIGHTS", 2)
    found = playtest_page.answer(Form({"view": "pools", "set.chances": "percentile"})).result
    assert (found.night.nights, found.rules) == (2, "ogres (chances=percentile)")


def test_the_audit_shows_older_rules_beside_the_new(cli):
    """At +4, two dice give 19% and four give 34.4%, as 1 - 0.9 ** dice."""
    asked = ("ogres", "audit", "--set", "bonus_per_die=1")
    both = cli.text(*asked, "--against", "ogres")
    assert "before" in both.lower()
    assert "19%" in both
    assert "34.4%" in both
    assert cli.json(*asked, "--against", "ogres") == cli.json(*asked)
