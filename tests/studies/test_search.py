"""The one search, against trying everything."""

import random
from itertools import product

import pytest

from oddsmith.studies.search import Bounds, Miss, Search, by_number_changed


@pytest.mark.parametrize("seed", range(40))
def test_it_finds_what_trying_everything_finds(seed):
    luck = random.Random(seed)
    knobs = [[(knob, value) for value in range(luck.randint(1, 3))] for knob in range(4)]
    effect = {each: luck.uniform(-1, 1) for knob in knobs for each in knob}
    cost = {each: luck.random() for each in effect}
    least = luck.uniform(-2, 2)
    bounds = Bounds(least, least + 0.2)

    def value(change):
        return sum(map(effect.get, change))

    def judge(changes, look):
        return [bounds.miss(value(it))._replace(cost=sum(map(cost.get, it))) for it in changes]

    everything = [tuple(filter(None, it)) for it in product(*([None, *knob] for knob in knobs))]
    met = [it for it in everything if bounds.least <= value(it) <= bounds.most]
    search = Search(judge)
    found = search.smallest(by_number_changed(knobs))
    assert found == sorted(met, key=lambda it: (len(it), sum(map(cost.get, it))))[:1]
    if not met:
        assert search.nearest() == min(everything, key=lambda it: abs(value(it) - least - 0.1))


@pytest.mark.parametrize("seed", range(40))
def test_a_line_gives_its_first_that_meets_or_its_nearest(seed):
    luck = random.Random(seed)
    line = sorted(luck.sample(range(1000), 40), reverse=luck.random() < 0.5)
    least = luck.randint(min(line) + 1, max(line) - 21)
    bounds = Bounds(least, least + 20)
    search = Search(lambda values, look: map(bounds.miss, values))
    met = [each for each in line if least <= each <= least + 20]
    distance = {each: abs(each - least - 10) for each in line}
    (found,) = search.crossings([line])
    assert found == met[0] if met else distance[found] == min(distance.values())
    assert len(search.misses) <= 8


def test_only_close_calls_get_a_longer_look_and_a_lucky_winner_is_caught():
    looks = []

    def judge(names, look):
        looks.append(list(names))
        return [Miss(float(name == "out"), is_settled=name == "out" or look) for name in names]

    search = Search(judge, 2, lambda names: [Miss(float(name == "lucky")) for name in names])
    assert search.smallest([["out", "lucky", "true"]]) == ["true"]
    assert looks == [["out", "lucky", "true"], ["lucky", "true"]]
