"""Compile the lab ahead of any question. The wheel's build and the lab both run this module."""

from oddsmith import registry
from oddsmith.lab.kernels import building, cache, running
from oddsmith.lab.kernels.source import Arguments, Kernel

# Between them these call every kernel.
_FIGHTS = (
    (["3 HP, jab (d4)"] * 2, ["3 HP, jab (d4)"]),
    (["3 HP, 2 STR, jab (d4), growl (attack -1)"], ["2 HP, 3 STR, nip (d4), sand (accuracy -1)"]),
)


def start() -> None:
    """Start compiling in the background, if there is any to do."""
    if not running.stays_plain() and cache.count(for_any_machine=True) < building.KERNELS:
        building.start()


def samples() -> dict[Kernel, Arguments]:
    from oddsmith.engine.fight import Member, line_up
    from oddsmith.lab.judge import Judge, Method

    rules = registry.preset("oddish")
    with running.samples() as found:
        for sides in _FIGHTS:
            a, b = ([Member(rules.game.read(line, rules)) for line in side] for side in sides)
            Judge(rules, line_up(rules, a, b), Method(seed=0, if_sampled=1)).tally()
    return found


if __name__ == "__main__":
    building.build(samples)
