"""Judge a search's fights on the sweeps' workers, at each of its looks and on a fresh seed."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError
from oddsmith.lab.judge import Method
from oddsmith.studies.bouts import Bout, Outcome
from oddsmith.studies.plans import listed_plan
from oddsmith.studies.sweep import Sweeper

# The fights at each look, and then on the fresh seed.
_FIGHTS = (500, 5000, 20_000)
LOOKS = AFRESH = len(_FIGHTS) - 1
# Hundreds of duels may be judged, so each gets less room than a lone `fight`.
_STATES = 600_000


class Judging:
    """It judges no fight twice at one look, and a fight that was solved only once."""

    def __init__(self, sweeper: Sweeper, policy: str | None, seed: int) -> None:
        self._sweeper, self._method = sweeper, Method((policy, policy), state_budget=_STATES)
        self.seed = seed
        self._known: dict[tuple[Hashable, int | None], Outcome] = {}

    def outcomes(self, fights: Sequence[tuple[Rules, Bout]], look: int) -> list[Outcome]:
        """Raises the error of any fight that cannot be judged."""
        keys = [(rules, bout._replace(a=tuple(bout.a), b=tuple(bout.b))) for rules, bout in fights]
        new = [key for key in dict.fromkeys(keys) if not self._recalled(key, look)]
        if new:
            every_rules = list(dict.fromkeys(rules for rules, _ in new))
            bouts = [bout._replace(rules=every_rules.index(rules)) for rules, bout in new]
            seed = self.seed + (look == AFRESH)
            method = replace(self._method, seed=seed, if_sampled=_FIGHTS[look])
            found = self._sweeper.run(listed_plan(every_rules, bouts), method)
            for key, outcome in zip(new, found, strict=True):
                if outcome.error:
                    raise OddsmithError(outcome.error)
                self._known[key, look if outcome.fights else None] = outcome
        return [known for key in keys if (known := self._recalled(key, look))]

    def _recalled(self, key: Hashable, look: int) -> Outcome | None:
        return self._known.get((key, None)) or self._known.get((key, look))
