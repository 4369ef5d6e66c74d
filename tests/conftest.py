import gc
import json
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from oddsmith.cli.main import main
from oddsmith.garbage import collect_rarely

pytest_plugins = ["serving"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

OUTSIDE_DATA = Path(__file__).parents[2] / "shared" / "data"


def pytest_collection_modifyitems(items):
    """The manual's pages are the longest tests, so they must not be left to the end."""
    items.sort(key=lambda item: item.originalname != "test_examples")


def pytest_collection_finish():
    """Left alone, Python spends a sixth of the heavier tests' time looking for garbage."""
    gc.freeze()
    collect_rarely()


def pytest_xdist_auto_num_workers():
    """One more than the cores, since the browser's tests are mostly waiting."""
    return os.cpu_count() + 1


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ODDSMITH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COLUMNS", "80")
    for default in ("ODDSMITH_DIALECT", "ODDSMITH_RULES"):
        monkeypatch.delenv(default, raising=False)


@pytest.fixture
def outside_data():
    if not OUTSIDE_DATA.is_dir():
        pytest.skip("other people's files are not part of the project")
    return OUTSIDE_DATA


class Command:
    def __init__(self, capsys):
        self.capsys = capsys

    def run(self, *arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(each) for each in arguments])
        return stop.value.code, *self.capsys.readouterr()

    def text(self, *arguments):
        code, out, err = self.run(*arguments)
        assert code == 0, err
        return out

    def json(self, *arguments):
        return json.loads(self.text(*arguments, "--json"))

    def refusal(self, *arguments):
        code, out, err = self.run(*arguments)
        assert (code, out) == (2, "")
        return err


@pytest.fixture
def cli(capsys):
    return Command(capsys)
