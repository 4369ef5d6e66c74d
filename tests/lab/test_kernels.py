"""Kernels give one answer however they are run, and numba is never needed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import oddsmith
from oddsmith.lab.kernels import running


def in_a_new_process(code, **environment):
    command = [sys.executable, "-c", f"import sys, oddsmith; {code}"]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def just_installed(tmp_path):
    """A copy of the package for which nothing has been compiled."""
    nothing_cached = shutil.ignore_patterns("__pycache__")
    shutil.copytree(
        Path(oddsmith.__file__).parent, tmp_path / "new/oddsmith", ignore=nothing_cached
    )
    return tmp_path / "new"


def test_one_seed_gives_one_answer_on_any_number_of_threads():
    code = (
        "print(oddsmith.fight('3x Pikachu', '3x Spearow', policy='random', fights=90_000, seed=7))"
    )
    one, five = (in_a_new_process(code, ODDSMITH_THREADS=threads) for threads in "15")
    assert one == five


def test_the_demo_and_small_jobs_need_no_compiler(just_installed):
    code = (
        "oddsmith.fight('2x Wolf', 'Poacher', fights=100); oddsmith.fight('Wolf', 'Poacher');"
        "print(oddsmith.fight('Pikachu', 'Spearow').method, 'numba' in sys.modules)"
    )
    assert in_a_new_process(code, PYTHONPATH=str(just_installed)).split() == ["solved", "False"]


def test_machine_code_is_kept_and_dropped_if_damaged_or_stale(just_installed):
    """Tried on a small kernel of the lab's, since the simulator takes long to compile."""
    lab = just_installed / "oddsmith/lab"
    marked = "from oddsmith.lab.kernels.source import helper\n@helper\n"
    (lab / "inner.py").write_text(marked + "def more(n):\n    return n + 1\n")
    outer = "from oddsmith.lab.inner import more\n" + marked
    (lab / "outer.py").write_text(outer + "def twice(n):\n    return 2 * more(n)\n")

    def answer_and_hits():
        code = (
            "from oddsmith.lab.kernels import running; from oddsmith.lab.outer import twice;"
            "runner = running.Runner('test'); runner.expect(60); answer = runner.run(twice, 3);"
            "print(answer, sum(running._loaded[twice].stats.cache_hits.values()))"
        )
        return in_a_new_process(code, PYTHONPATH=str(just_installed)).split()

    assert (answer_and_hits(), answer_and_hits()) == (["8", "0"], ["8", "1"])
    (kept,) = just_installed.rglob("*.nbc")
    whole, source = kept.read_bytes(), (lab / "inner.py").read_text()
    (lab / "inner.py").write_text(source.replace("+ 1", "+ 20"))
    assert answer_and_hits() == ["46", "0"]
    (lab / "inner.py").write_text(source)
    kept.write_bytes(whole[:-99])
    assert answer_and_hits() == ["8", "0"]
    assert not kept.exists()


@pytest.mark.parametrize("fault", ["ModuleNotFoundError", "ImportError", "OSError"])
def test_without_numba_everything_runs_plain_with_a_note(fault, tmp_path):
    (tmp_path / "numba.py").write_text(f"raise {fault}('it is broken')")
    code = (
        "from oddsmith.lab.kernels import running; running._WORTH_COMPILING = 0;"
        "running._WORTH_STARTING = 0;"
        "verdict = oddsmith.fight('2x Wolf', 'Poacher', fights=200, seed=1);"
        "print(verdict.win, oddsmith.fight('Wolf', 'Poacher').method, verdict.warnings)"
    )
    path = os.pathsep.join([str(tmp_path), *sys.path])
    win, method, warnings = in_a_new_process(code, PYTHONPATH=path).split(maxsplit=2)
    assert float(win) == oddsmith.fight("2x Wolf", "Poacher", fights=200, seed=1).win
    assert method == "solved"
    assert "plain Python" in warnings
    assert "it is broken" in warnings


def test_plain_and_compiled_kernels_give_the_same_answers(monkeypatch):
    duel = "3 HP, 2 STR, jab (d4), growl (attack -1)", "2 HP, 3 STR, bite (d4), sand (accuracy -1)"

    def answers():
        group = oddsmith.fight("2x Pikachu", "Spearow", policy="tactical", fights=300, seed=7)
        return group.to_json(), oddsmith.fight(*duel, seed=7).to_json()

    for threshold in ("_WORTH_LOADING", "_WORTH_STARTING", "_WORTH_COMPILING"):
        monkeypatch.setattr(running, threshold, 0)
    compiled = answers()
    assert len(running._loaded) >= 6
    monkeypatch.setattr(running, "_loaded", {})
    monkeypatch.setattr(running.Runner, "_load", lambda *_: None)
    assert answers() == compiled
