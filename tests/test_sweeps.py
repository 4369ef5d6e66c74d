"""Sweeps, with real processes and a real Dask cluster on loopback."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pytest
from distributed import Client

import oddsmith
from oddsmith import registry, sweep
from oddsmith.engine.rules import Rules

BEASTS = [
    f"Beast {n}: {1 + n % 5} HP, {n % 2} Armor, {3 + n % 7} STR, bite (d6)" for n in range(22)
]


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


def saved_count():
    for path in Path("home/sweeps").glob("*.sqlite3"):
        with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as database:
            return database.execute("SELECT count(*) FROM outcomes").fetchone()[0]
    return 0


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_sweep_resumes_to_the_same_table(stop, code):
    command = [sys.executable, "-m", "oddsmith", "sweep", "round-robin", *BEASTS, "--workers", "1"]
    listening = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.default_int_handler)}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **listening) as process:
        while not saved_count() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(stop)
    saved, counts = saved_count(), []
    assert process.returncode == code
    resumed = sweep.round_robin(
        BEASTS, running=sweep.Running(progress=lambda done, _: counts.append(done))
    )
    assert 0 < saved == counts[0] - 1
    assert (
        resumed.to_json() == sweep.round_robin(BEASTS, running=sweep.Running(fresh=True)).to_json()
    )


def test_dask_gives_the_same_table_even_when_a_worker_is_killed():
    dask = Path(sys.executable).with_name("dask")
    loopback = ["--scheduler-file", "dask.json", "--host", "127.0.0.1"]
    loopback += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--nthreads", "1", "--no-nanny"]
    with ExitStack() as stack:
        processes = []
        for command in (["scheduler", "--port", "0"], worker, worker):
            processes.append(stack.enter_context(subprocess.Popen([dask, *command, *loopback])))
            stack.callback(processes[-1].kill)
        with Client(scheduler_file="dask.json", timeout=90) as client:
            client.wait_for_workers(2, timeout=90)
            address = client.scheduler.address

        def kill_a_worker(done, planned):
            if done > planned // 4:
                processes[1].kill()

        running = sweep.Running(scheduler=address, progress=kill_a_worker)
        remote = sweep.round_robin(BEASTS, running=running)
        assert processes[1].wait(5) == -signal.SIGKILL
    local = sweep.round_robin(BEASTS, running=sweep.Running(workers=2, fresh=True))
    assert remote.to_json() == local.to_json()
    assert not remote.failed


def test_the_oddish_playtest(cli):
    found = cli.json("report", "oddish", "Pikachu", "Spearow")
    by_hp = {each["hp"]: each for each in found["tricks"]}
    assert by_hp[4]["gain"] == pytest.approx(-0.2087727970 - 0.3939744970)
    assert by_hp[13]["foe_wins_attacking"] == pytest.approx(0.61, abs=0.005)
    assert by_hp[13]["foe_wins_best"] == pytest.approx(0.30, abs=0.005)
    assert found["shut_out"]["6"][3] == pytest.approx(1 - 5 / 6 * 5 / 8 * 5 / 10)
    page = Path("oddish-report.html").read_text("utf-8")
    assert page.count('src="data:image/svg') == page.count("src=") == 4
