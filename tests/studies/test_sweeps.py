"""Sweeps, with real processes and a real Dask cluster on loopback."""

import errno
import json
import math
import os
import runpy
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import psutil
import pytest
import skirmish
from distributed import Client

import oddsmith
from oddsmith import registry, sweep
from oddsmith.engine.rules import Rules
from oddsmith.kit import HouseRules
from oddsmith.studies.bouts import judge_bout

BEASTS = [f"Beast {n}: {1 + n % 5} HP, {n % 2} Armor, {3 + n % 7} STR, bite (d6)" for n in range(8)]
# Seconds. It only guards against a hang.
HANG = 120


@pytest.fixture(autouse=True)
def no_clock(monkeypatch):
    """A sweep stays in this process unless its test says otherwise."""
    monkeypatch.setattr("oddsmith.studies.sweep._WORTH_SHARING", math.inf)


def test_a_round_robin_is_its_single_fights(cli):
    Path("three.txt").write_text("\n".join(BEASTS[:3]))
    found = cli.json("sweep", "round-robin", "three.txt", "--first", "a", "--csv", "out.csv")
    assert [each["a"][-1] + each["b"][-1] for each in found["fights"]] == [
        "01",
        "02",
        "10",
        "12",
        "20",
        "21",
    ]
    assert found["fights"][3]["win"] == pytest.approx(oddsmith.fight(*BEASTS[1:3], first="a").win)
    assert sum(each["win"] for each in found["ranking"]) == pytest.approx(1.5)
    assert len(Path("out.csv").read_text().splitlines()) == 7


def test_how_many_wolves(cli):
    found = cli.json(
        "sweep", "vary", "3x Poacher", "vs", "Wolf", "--vary", "wolf.count=1..4", "--until", "1/4"
    )
    losses = [oddsmith.fight("3x Poacher", f"{n}x Wolf", seed=0).loss for n in (1, 2, 3, 4)]
    assert [each["loss"] for each in found["fights"]] == pytest.approx(losses)
    assert found["threshold"] == f"wolf.count = {1 + sum(loss < 0.25 for loss in losses)}"


def test_a_stat_and_an_option_vary_together():
    found = sweep.vary("Wolf", "Pilgrim", {"b.armor": [2], "b.hp": "6", "morale": "off,on"})
    tough = "6 HP, 2 Armor, 9 STR, 9 DEX, 13 WIL"
    expected = [
        oddsmith.fight("Wolf", tough, options={"morale": each}).win for each in ("off", "on")
    ]
    assert [each.win for each in found.fights] == pytest.approx(expected)


def test_two_sets_of_rules_on_the_same_fights():
    found = sweep.compare(BEASTS[:2], rules="cairn", against="odd")
    assert [each.rules for each in found.fights] == ["odd", "odd", "cairn", "cairn"]
    assert found.fights[2].win == pytest.approx(oddsmith.fight(*BEASTS[:2], rules="cairn").win)


@pytest.mark.parametrize("kills", [False, True])
def test_one_bad_fight_does_not_end_the_sweep(kills):
    def moves(rules, creature):
        if creature.name == "Beast 2":
            os._exit(1) if kills else 1 / 0
        return creature.moves

    rules = Rules(registry.preset("odd").game, "odd", replaced={"moves": moves})
    found = sweep.vary(
        BEASTS[0],
        [BEASTS[1], BEASTS[2]],
        {"Beast 2.count": "0,1"},
        rules=rules,
        running=sweep.Running(workers=2),
    )
    assert [each.method for each in found.fights] == ["solved", "failed"]
    assert "Beast 2.count = 1" in found.warnings[0]


def test_a_sweep_that_moves_to_workers_gives_the_same_table(monkeypatch):
    here, counts = sweep.round_robin(BEASTS), []
    monkeypatch.setattr("oddsmith.studies.sweep._WORTH_SHARING", 1)
    monkeypatch.setattr("oddsmith.studies.sweep.time", SimpleNamespace(monotonic=counts.__len__))
    monkeypatch.setenv("ODDSMITH_THREADS", "1")
    running = sweep.Running(fresh=True, progress=lambda done, _: counts.append(done))
    assert sweep.round_robin(BEASTS, running=running).to_json() == here.to_json()
    assert counts[0] == 1
    assert len(counts) < counts[-1] == 56, "workers take their fights in batches"


HOLDING_RULES = """
import os
import time
from pathlib import Path

from oddsmith import registry
from oddsmith.kit import HouseRules, Rules


def moves(rules, creature):
    if creature.name == "Beast 1" and Path("hold").exists():
        Path(f"begun-{creature.hp}").touch()
        while len(list(Path().glob("begun-*"))) == 7 and Path("hold").exists():
            Path(f"held-by-{os.getpid()}").touch()
            time.sleep(0.01)
    return rules.original.moves(creature)


# This rule is not pure, so it must not be checked as house rules are.
class Unchecked(HouseRules):
    def rules(self, name):
        return Rules(registry.preset("odd").game, "odd", replaced={"moves": moves})


house = Unchecked()
"""
VARY = ["sweep", "vary", BEASTS[0], "vs", BEASTS[1], "--vary", "b.hp=1..7"]
HELD = [*VARY, "--rules", "holding.py"]
# The real command, but quick to give up on workers and slow to give up on connecting.
ODDSMITH = """
from oddsmith.cli.main import main
from oddsmith.studies import workers

workers._WAIT_FOR_A_WORKER, workers._WAIT_TO_CONNECT = 0.01, 30
main()
"""


@pytest.fixture
def hold():
    """Whichever of the seven fights of `HELD` begins last waits until this file is deleted."""
    Path("holding.py").write_text(HOLDING_RULES)
    file = Path("hold").resolve()
    file.touch()
    yield file
    file.unlink(missing_ok=True)


@contextmanager
def started(*command, **how):
    with subprocess.Popen(command, text=True, **how) as process:
        try:
            yield process
        finally:
            process.kill()


def held_sweep(*flags, **how):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return started(sys.executable, "-c", ODDSMITH, *HELD, *flags, **pipes, **how)


def eventually(condition):
    deadline = time.monotonic() + HANG
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def holder():
    """The id of the process that is judging the held fight."""
    mark = eventually(lambda: next(Path().glob("held-by-*"), None))
    return int(mark.name.removeprefix("held-by-"))


def saved_files():
    return list(Path("home/sweeps").glob("*.sqlite3"))


def saved_count():
    for path in saved_files():
        with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as database:
            return database.execute("SELECT count(*) FROM outcomes").fetchone()[0]
    return 0


def wait_for_all_but_the_held_fight():
    holder()
    eventually(lambda: saved_count() == 6)


def last_words(process):
    """The exit code, and every line of stderr but those that a slow run gives to progress."""
    lines = process.communicate(timeout=HANG)[1].splitlines()
    return process.returncode, [line for line in lines if not line.endswith(" of 7 fights")]


def assert_resumes(cli, hold, monkeypatch):
    hold.unlink()
    judged = Mock(wraps=judge_bout)
    monkeypatch.setattr("oddsmith.studies.sweep.judge_bout", judged)
    resumed = cli.json(*HELD)
    assert judged.call_count == 1
    assert resumed == cli.json(*HELD, "--fresh")


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_sweep_leaves_no_worker_and_resumes(cli, hold, monkeypatch):
    with held_sweep("--workers", "1") as process:
        wait_for_all_but_the_held_fight()
        children = psutil.Process(process.pid).children(recursive=True)
        assert holder() in [child.pid for child in children]
        process.kill()
    try:
        eventually(lambda: all(map(has_ended, children)))
    finally:
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
    assert_resumes(cli, hold, monkeypatch)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_a_stopped_sweep_resumes_to_the_same_table(cli, hold, monkeypatch):
    def listen():
        signal.signal(signal.SIGINT, signal.default_int_handler)

    with held_sweep("--workers", "1", preexec_fn=listen) as process:
        wait_for_all_but_the_held_fight()
        process.send_signal(signal.SIGINT)
        assert last_words(process) == (130, ["Stopped. Run the same command again to resume."])
    assert_resumes(cli, hold, monkeypatch)


@contextmanager
def cluster(workers):
    loopback = ["--scheduler-file", "dask.json", "--host", "127.0.0.1"]
    loopback += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--nthreads", "1", "--no-nanny"]
    with ExitStack() as stack:
        scheduler, *others = [
            stack.enter_context(started(sys.executable, "-m", "dask", *command, *loopback))
            for command in [["scheduler", "--port", "0"], *[worker] * workers]
        ]
        with Client(scheduler_file="dask.json", timeout=HANG) as client:
            eventually(lambda: len(client.nthreads()) == workers)
            address = client.scheduler.address
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=others)


def test_dask_gives_the_same_table_even_when_a_worker_is_killed(cli, hold):
    with cluster(workers=2) as dask, held_sweep("--scheduler", dask.address, "--json") as process:
        worker = psutil.Process(holder())
        worker.kill()
        eventually(lambda: has_ended(worker))
        hold.unlink()
        remote = json.loads(process.communicate(timeout=HANG)[0])
        tune = ("tune", "2x Poacher", "vs", "Wolf", "--want", "win=60%", "--fresh")
        assert cli.json(*tune, "--scheduler", dask.address) == cli.json(*tune)
    assert remote == cli.json(*HELD, "--fresh")
    assert {each["method"] for each in remote["fights"]} == {"solved"}


def test_a_scheduler_without_workers_gets_one_message(hold):
    with cluster(workers=0) as dask, held_sweep("--scheduler", dask.address) as process:
        code, [message] = last_words(process)
    assert code == 2
    assert f"{dask.address} has no workers" in message


@pytest.mark.parametrize(("lost", "words"), [("scheduler", "was lost"), ("worker", "no workers")])
def test_a_lost_cluster_gets_one_message_and_resumes(cli, hold, monkeypatch, lost, words):
    with cluster(workers=1) as dask, held_sweep("--scheduler", dask.address) as process:
        wait_for_all_but_the_held_fight()
        (dask.scheduler if lost == "scheduler" else dask.workers[0]).kill()
        code, [message] = last_words(process)
    assert code == 2
    assert words in message
    assert_resumes(cli, hold, monkeypatch)


def change_saved(statement):
    for path in saved_files():
        with closing(sqlite3.connect(path)) as database, database:
            database.execute(statement)


@pytest.mark.parametrize(
    ("obstacle", "cause"),
    [
        ("PRAGMA max_page_count = 1", "the disk is full"),
        ("PRAGMA query_only = ON", "read-only"),
        ("PRAGMA busy_timeout = 0", "locked"),
    ],
)
def test_a_file_that_cannot_be_written_keeps_its_results(cli, monkeypatch, obstacle, cause):
    command = [*VARY, "--vary", "a.hp=1..12"]
    whole = cli.json(*command)
    change_saved("DELETE FROM outcomes WHERE number >= 3")
    change_saved("VACUUM")
    connect = sqlite3.connect

    def hindered(*arguments, **how):
        database = connect(*arguments, **how)
        database.execute(obstacle)
        return database

    with closing(connect(*saved_files())) as other, monkeypatch.context() as patch:
        if cause == "locked":
            other.execute("BEGIN IMMEDIATE")
        patch.setattr(sqlite3, "connect", hindered)
        message = cli.refusal(*command)
    assert cause in message
    assert "--fresh" not in message
    assert saved_count() >= 3
    assert cli.json(*command) == whole


@pytest.mark.parametrize(
    ("code", "cause"),
    [(errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only"), (errno.EACCES, "denied")],
)
def test_a_file_that_cannot_be_made_gets_its_cause(cli, monkeypatch, code, cause):
    monkeypatch.setattr(Path, "touch", Mock(side_effect=OSError(code, os.strerror(code))))
    message = cli.refusal(*VARY)
    assert cause in message
    assert "--fresh" not in message


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.write_bytes(b"my shopping list" * 99),
        lambda path: path.write_bytes(path.read_bytes()[:4096]),
        lambda path: change_saved("UPDATE outcomes SET outcome = '[0.5,'"),
        lambda path: change_saved("UPDATE outcomes SET outcome = 3"),
        lambda path: change_saved("UPDATE outcomes SET outcome = CAST(x'ff' AS TEXT)"),
        lambda path: change_saved("ALTER TABLE outcomes RENAME outcome TO other"),
    ],
)
def test_only_a_damaged_file_calls_for_a_fresh_start(cli, spoil):
    whole = cli.json(*VARY)
    spoil(*saved_files())
    assert "damaged. Start again with --fresh" in cli.refusal(*VARY)
    assert cli.json(*VARY, "--fresh") == whole


def assert_results_last_until_changed(file, *arguments):
    """Each run is a new process, with its own order of sets, that imports from `code/` first."""
    path = os.pathsep.join([str(Path("code").resolve()), *sys.path])

    def wins(hash_seed):
        command = [sys.executable, "-m", "oddsmith", *arguments, "--json"]
        environment = {**os.environ, "PYTHONPATH": path, "PYTHONHASHSEED": hash_seed}
        found = json.loads(subprocess.check_output(command, env=environment, timeout=HANG))
        return {each["win"] for each in found["fights"]}

    true = wins("1")
    change_saved("UPDATE outcomes SET outcome = json_replace(outcome, '$[0]', 0.125)")
    assert wins("2") == {0.125} != true
    file.write_bytes(file.read_bytes() + b"\n")
    assert wins("2") == true


@pytest.mark.parametrize("file", ["engine/referee.py", "notation/parsing/grammar.lark"])
def test_a_change_to_our_source_drops_saved_results(file):
    copy = Path(shutil.copytree(Path(oddsmith.__file__).parent, "code/oddsmith"))
    assert_results_last_until_changed(copy / file, *VARY)


def test_a_change_anywhere_in_an_outside_game_drops_saved_results():
    Path("code/outside/deep").mkdir(parents=True)
    Path("code/outside-1.dist-info").mkdir()
    Path("code/outside-1.dist-info/METADATA").write_text("Name: outside\nVersion: 1\n")
    Path("code/outside-1.dist-info/entry_points.txt").write_text(
        "[oddsmith.games]\noutside = outside.game:GAME\n"
    )
    shutil.copy(skirmish.__file__, "code/outside/game.py")
    helper = Path("code/outside/deep/helper.py")
    for file in (helper, Path("code/outside/__init__.py")):
        file.touch()
    pair = ("Knight", "Adder", "--rules", "skirmish")
    assert_results_last_until_changed(helper, "sweep", "round-robin", *pair)


def wins_under(start, foe=BEASTS[1]):
    house = HouseRules("odd")
    house.replace("start")(start)
    return sweep.vary(BEASTS[0], foe, {"b.hp": "3"}, rules=house.rules()).fights[0].win


ARMORING = """
from types import ModuleType, SimpleNamespace

def armored(armor, rules, creature, side):
    return rules.original.start(creature, side)._replace(armor=armor * side)
"""


@pytest.mark.parametrize(
    "source",
    [
        "def start(*given, armor=ARMOR): return armored(armor, *given)",
        "def start(*given): return armored(ARMOR, *given)",
        "def start(*given): return (lambda: armored(ARMOR, *given))()",
        "start = (lambda armor: lambda *given: armored(armor, *given))(ARMOR)",
        "def armor(): return ARMOR\ndef start(*given): return armored(armor(), *given)",
        "class It: armor = ARMOR\ndef start(*given): return armored(It.armor, *given)",
        "it = SimpleNamespace(armor=ARMOR)\ndef start(*given): return armored(it.armor, *given)",
        "it = ModuleType('it'); it.n = ARMOR\ndef start(*given): return armored(it.n, *given)",
        "start = [lambda *given: armored(0, *given), lambda *given: armored(1, *given)][ARMOR]",
    ],
)
def test_results_are_kept_by_the_values_that_a_house_rule_uses(source):
    Path("rule.py").write_text(ARMORING + source)
    bare, armored, again = (
        wins_under(runpy.run_path("rule.py", {"ARMOR": armor})["start"]) for armor in (0, 1, 0)
    )
    assert armored < bare == again
    assert len(saved_files()) == 2


def test_results_are_kept_by_name_since_a_rule_may_read_it():
    def start(rules, creature, side):
        return rules.original.start(creature, side)._replace(armor=int(creature.name == "Lion"))

    lamb, lion = (wins_under(start, f"{name}: 3 HP, 9 STR, bite (d6)") for name in ("Lamb", "Lion"))
    assert lion < lamb
