"""Kernels give one answer however they are run, and numba is never needed."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import oddsmith
from oddsmith.api import precompile
from oddsmith.lab.kernels import building, running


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
            "from oddsmith.lab.kernels import building, running; building.wait_for = id;"
            "from oddsmith.lab.outer import twice;"
            "runner = running.Runner(); runner.expect(60); answer = runner.run(twice, 3);"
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


SLOW_BUILDER = """
import sys, time
from pathlib import Path
from oddsmith.lab.kernels import building
from oddsmith.lab.small import twice

def samples():
    with Path("began").open("a") as file:
        file.write("x")
    while not Path("go").exists():
        time.sleep(0.05)
    return {twice: (3,)}

building.KERNELS = 1
building.build(samples)
"""


def test_compiling_happens_once_and_outlives_whoever_asked(just_installed, tmp_path):
    """With one small kernel, and a builder that waits to be told to go on."""
    marked = "from oddsmith.lab.kernels.source import helper\n@helper\n"
    (just_installed / "oddsmith/lab/small.py").write_text(marked + "def twice(n):\n return 2 * n")
    (just_installed / "oddsmith/api/precompile.py").write_text(SLOW_BUILDER)
    code = (
        "from oddsmith.lab.kernels import running; from oddsmith.lab.small import twice;"
        "runner = running.Runner(); runner.expect(60); answer = runner.run(twice, 3);"
        "print(answer, sum(running._loaded[twice].stats.cache_hits.values()))"
    )
    where = {"PYTHONPATH": str(just_installed), "XDG_CACHE_HOME": str(tmp_path)}

    def ask():
        command = [sys.executable, "-c", code]
        return subprocess.Popen(command, env=os.environ | where, stdout=subprocess.PIPE, text=True)

    with ask() as first:
        while not Path("began").exists():
            assert first.poll() is None
            time.sleep(0.05)
        first.kill()
    with ask() as second, ask() as third:
        Path("go").touch()
        assert [each.stdout.read().split() for each in (second, third)] == [["6", "1"]] * 2
    assert Path("began").read_text() == "x"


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
    loaded = set(running._loaded)
    monkeypatch.setattr(running, "_loaded", {})
    assert (set(precompile.samples()), len(loaded)) == (loaded, building.KERNELS)
    monkeypatch.setattr(running.Runner, "_load", lambda *_: None)
    assert answers() == compiled
