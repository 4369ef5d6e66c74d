"""AnyDice programs. Most are interpreted in this process, since starting one takes a second."""

import csv
import subprocess
import sys
import time
from fractions import Fraction
from pathlib import Path

import psutil
import pytest

import oddsmith
from oddsmith.anydice import limits, running
from oddsmith.anydice.interpreter import interpret
from oddsmith.anydice.programs import code_of, is_plainly_a_program
from oddsmith.front import asking
from oddsmith.web.api_requests import OddsQuestion
from oddsmith.web.forms.form import Form
from oddsmith.web.pages import dice
from oddsmith.web.wording import Browser

pytestmark = pytest.mark.filterwarnings("ignore:`quantize_hs` is experimental")

ENDLESS = "X: 1\noutput 9^999999999"  # one multiplication after another, with no thread let in


@pytest.fixture
def in_this_process(monkeypatch):
    monkeypatch.setattr(running, "run", lambda text: interpret(code_of(text), lambda line: None))


def outputs(program):
    return oddsmith.compare(program, dialect="anydice").results


@pytest.mark.usefixtures("in_this_process")
class TestPrograms:
    def test_the_table_in_anydices_article_on_4d6_drop_lowest(self):
        best, second, third, *_ = outputs(
            'ALL: 6 d [highest 3 of 4d6] loop P over {1..6} { output P @ ALL named "No. [P]" }'
        )
        found = [
            [round(100 * float(o.at_least(n)), 2) for o in (best, second, third)] for n in (15, 14)
        ]
        assert found == [[79.40, 42.16, 14.13], [92.80, 69.01, 36.29]]
        assert third.expression == "No. 3"

    # The percentages are anydice.com's, as recorded in PythonDice's tests.
    @pytest.mark.parametrize(
        ("program", "value", "percentage"),
        [
            ("output 1 + 2 * 3 ^ 4 @ 5 d 6", 55, 27.3405349794),
            ("output [highest 1 of 2d20 + 100]", 121, 5),
            ("output d{0, 0, 0, d4}", 0, 42.8571428571),
            ("output 1 @ [sort 5d6]", 17, 10.0308641975),
            (
                "function: pair A:n and B:n { if A + B = 2 { result: -1000 } "
                "if A = B { result: A + B + [pair d6 and d8] } result: A + B }"
                'set "maximum function depth" to 5 output [pair d6 and d8]',
                20,
                0.567496264422,
            ),
        ],
    )
    def test_anydices_own_answers(self, program, value, percentage):
        assert 100 * float(outputs(program)[0].exactly(value)) == pytest.approx(percentage, 1e-10)

    def test_programs_that_would_take_dyceum_hours(self):
        exploded, counted, total = outputs(
            "function: on N:n { if N > 2 { result: 1 + [on d10] } result: 0 } output [on d10]\n"
            "output [count {8..10, 10} in 40d10] output 300d100"
        )
        assert exploded.at_least(10) == Fraction(8, 10) ** 10
        assert (counted.mean, counted.exactly(80)) == (16, Fraction(1, 10**40))
        assert float(total.mean) == pytest.approx(15150)

    def test_a_call_is_not_mistaken_for_an_earlier_one(self):
        found = outputs(
            "function: plus N:n { result: N + BONUS } function: by BONUS:n { result: [plus d2] }\n"
            "output [by d{0, 10}]\n"
            "function: top D:d { result: 1@D } output [top 2d2] + 10 * [top 2d2 + 0]\n"
            "function: top D:d { result: 2@D } output [top 2d2]\n"
            "output 2d{-1, 1, 1} output 2d{0, 1000000}"
        )
        assert [each.mean for each in found] == [6.5, 31.75, 1.25, Fraction(2, 3), 10**6]

    def test_settings_and_what_they_cut_short(self):
        lowest, exploded, plain, deep = found = outputs(
            'set "position order" to "lowest first" output 1@2d6\n'
            'set "explode depth" to 3 output [explode d4] output d4\n'
            "function: on N:n { if N = 2 { result: 1 + [on d2] } result: 0 }\n"
            'set "maximum function depth" to 4 output [on d2]'
        )
        assert lowest.exactly(1) == Fraction(11, 36)
        assert (exploded.at_least(16), deep.at_least(4)) == (Fraction(1, 256), Fraction(1, 16))
        assert [len(each.stops) for each in found] == [0, 1, 0, 1]
        assert "explodes at most 3 times" in repr(exploded)
        assert "4 calls deep" in repr(deep)
        assert repr(plain).endswith("\nExact.")
        assert deep.to_json()["results"][0]["left_over"] is None

    def test_rounding_is_owned_up_to_and_can_be_turned_off(self):
        program = "X: 400d{0:9, 1} output X"
        rounded = oddsmith.odds(program)
        assert (rounded.method, "Exact." in repr(rounded)) == ("rounded", False)
        exact = oddsmith.odds(f'set "dyceum: calculation precision" to "exact" {program}')
        assert (exact.method, exact.exactly(400)) == ("exact", Fraction(1, 10**400))

    def test_names(self, cli):
        program = (
            'output d2 X: 2d6 output X named "[X]" output d{} named "rule" '
            'output d3 named "=1+1" output d4 named "=1+1" output d6 named "<b>\x1b[2J"'
        )
        found = cli.json("odds", program, "--csv", "out.csv")
        names = [each["expression"] for each in found["results"]]
        assert names[:4] == ["output 1", "2d6", "=1+1", "=1+1"]
        assert "AnyDice program" in found["warnings"][0]
        assert "'rule' (line 1)" in found["warnings"][1]
        cells = {row[0] for row in csv.reader(Path("out.csv").read_text().splitlines())}
        assert {"'=1+1", "'=1+1 (2)", "<b>"} < cells
        assert "\x1b" not in cli.text("odds", program)

    def test_dozens_of_outputs(self, cli):
        program = 'loop N over {1..60} { output d4 + N named "plus [N]" }'
        text = cli.text("odds", program, "--view", "at-least")
        assert text.startswith("60 outputs, with averages from 3.50 (plus 1) to 62.50 (plus 60).")
        assert (text.count("At least"), "beats" in text, "first 48" in text) == (6, False, True)
        found = cli.json("odds", program, "--fractions")
        assert (found["results"][59]["mean"], found["beats"]) == ("125/2", None)
        assert "1/3" in cli.text("odds", "loop N over {1..6} { output d6 > N }", "--fractions")
        with pytest.raises(oddsmith.OddsmithError, match=r"60 outputs.*compare"):
            oddsmith.odds(program)

    @pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
    def test_files_as_people_save_them(self, encoding):
        text = '\\ it’s a "note\r\n \\\r\noutput\xa02d6 – 1 named “épée”\r\n'
        Path("p.anydice").write_bytes(text.encode(encoding))
        found = oddsmith.odds("p.anydice")
        assert (found.expression, found.mean, found.warnings) == ("épée", 6, [])
        assert "line 3" in found.reading

    def test_bare_dice_and_rolls_under_the_dialect(self, cli, monkeypatch):
        monkeypatch.setenv("ODDSMITH_DIALECT", "AnyDice")
        found = cli.json("odds", "2d6\n1@2d2")["results"]
        assert [(each["expression"], each["mean"]) for each in found] == [
            ("2d6", 7),
            ("1@2d2", 1.75),
        ]
        assert "--dialect oddsmith" in cli.refusal("roll", "2d6")
        assert cli.json("roll", "2d1", "--dialect", "oddsmith")["total"] == 2

    def test_a_changed_parameter_gets_a_warning(self):
        program = "function: f N:n less M:n {\nM: M - 1 result: N - M } output [f %s less 2]"
        assert "Line 2 changes" in oddsmith.odds(program % "d6", dialect="anydice").warnings[0]
        assert oddsmith.odds(program % "6", dialect="anydice").warnings == []

    def test_a_die_at_most_a_sequence_gets_a_warning(self):
        found = oddsmith.odds("\noutput d8 <= {1, 2}", dialect="anydice")
        assert (found.mean, found.warnings[0][:11]) == (Fraction(3, 8), "Line 2 asks")

    def test_output_needs_no_space_after_it(self):
        assert oddsmith.odds('output2d6named"a"').mean == 7

    @pytest.mark.parametrize(
        ("program", "line", "advice"),
        [
            ("output 3D6", 1, "small letter"),
            ("\\ a\nb \\\noutput 4d6kh3", 3, "[highest 3 of 4d6]"),
            ('output 1\noutput legacy "4d6h3"', 2, "legacy notation"),
            ("output 1\n\\ a note\noutput 2", 2, "backslash at both ends"),
            ("X: 1\nloop N over {1..3} {\noutput N\n", 2, "never closed"),
            (
                "function: f N:n {\nif N = 1 {}\nelse if Q {} }\noutput [f d2]",
                3,
                "Q has no value",
            ),
            ("output 1 +\n[higest 1 of 2d6]", 2, "Did you mean [highest ? of ?]"),
            ("X: d6\nif X > 3 { output 1 }", 2, "An if needs a number"),
            ('\nset "explode depth" to 0', 2, "1 or more"),
            ("\noutput 9^999", 2, "100 digits"),
            ("loop N over {0..1000} {\noutput N }", 2, "1,000 outputs"),
            ("function: f {}\noutput [f]", 2, "empty die"),
        ],
    )
    def test_errors_give_their_line(self, cli, program, line, advice):
        Path("p.anydice").write_text(program)
        refusal = cli.refusal("odds", "p.anydice")
        assert refusal.startswith(f"Error: p.anydice: Line {line}: ")
        assert advice in refusal


def test_notation_is_not_taken_for_a_program():
    assert not any(
        map(is_plainly_a_program, ["2d6 # output 3", "output: 2d6", "DPR: d6 # output 2"])
    )
    assert all(map(is_plainly_a_program, ["\\ a \\ output d6", "X: 2 output X", "X: 2\noutput\nX"]))


def test_without_the_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "dyceum", None)
    told = cli.refusal("odds", "output d6")
    assert 'pip install ".[anydice]"' in told
    assert 'pip install "dyce' in told
    assert '"dyceum' in told


@pytest.mark.parametrize(
    ("limit", "program", "said"),
    [("MOST_SECONDS", ENDLESS, "over 1 seconds"), ("MOST_MEGABYTES", ENDLESS, "over 1 MB")],
)
def test_a_program_is_ended_at_its_limits(cli, monkeypatch, limit, program, said):
    monkeypatch.setattr(limits, limit, 1)
    assert said in cli.refusal("odds", program)


def test_a_program_does_not_outlive_a_command_that_is_killed():
    with psutil.Popen(
        [sys.executable, "-m", "oddsmith", "odds", ENDLESS], stderr=subprocess.DEVNULL
    ) as command:
        while len(family := command.children(recursive=True)) < 2:
            assert command.poll() is None
            time.sleep(0.05)
        command.kill()
    # Long before its own time is up. The watchdog is reaped by the system, if at all.
    family[-1].wait(limits.MOST_SECONDS - 5)


def test_the_dice_page_keeps_a_dropped_program_whole(in_this_process):
    program = 'loop N over {1..9} {\n output Nd4 named "<i>[N]"\n}'
    form = Form({"expressions": program})
    dice.inputs(form)
    assert form["expressions"] == program
    assert "from 2.50 (&lt;i&gt;1) to 22.50" in dice.answer(form).result._repr_html_()


def test_no_request_can_name_a_file(in_this_process):
    Path("p.anydice").write_text("output d6")
    form = Form({"expressions": "p.anydice", "dialect": "anydice"})
    with asking(Browser()):
        assert dice.answer(form) is None
        assert "cannot be opened" in form.errors["expressions"]
        with pytest.raises(oddsmith.OddsmithError, match="cannot be opened"):
            OddsQuestion(expressions=["p.anydice"], dialect="anydice").answer()


def test_a_program_runs_in_a_locale_that_is_not_utf_8(monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    assert oddsmith.odds("output 2d6").mean == 7
