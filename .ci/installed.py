"""Check that the installed wheel has all its files, and finds the installed example game."""

from pathlib import Path

import skirmish
from pages import check_pages

import oddsmith
from oddsmith.lab.kernels import building, cache, running

assert "site-packages" in Path(oddsmith.__file__).parts
assert cache.count(for_any_machine=False) == building.KERNELS, "the wheel came without its kernels"
oddsmith.fight("Charizard", "Blastoise", fights=100_000)
assert [each.stats.cache_misses for each in running._loaded.values()] == [{}] * len(running._loaded)
assert len(running._loaded) > 4
oddsmith.kit.check_game(skirmish.GAME)
assert oddsmith.fight("Knight", "Adder", rules="skirmish").method == "solved"
assert oddsmith.fight("Pikachu", "Spearow").method == "solved"
assert oddsmith.show("Snorlax").creatures[0].hp == 16
assert (
    len(oddsmith.sweep.round_robin(["Wolf", "Poacher"], running=oddsmith.sweep.Running(2)).fights)
    == 2
)
try:
    oddsmith.odds("output 2d6")
except oddsmith.OddsmithError as error:
    assert 'pip install ".[anydice]"' in str(error)
else:
    raise AssertionError("dyceum came without its extra")

check_pages()
print("The installed wheel works.")
