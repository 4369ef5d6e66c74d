"""`Rules` as users see it: mypy cannot know their rules and options, so it allows any."""

from typing import TYPE_CHECKING, Any

from oddsmith.engine.contract import Rule
from oddsmith.engine.rules import Rules

if TYPE_CHECKING:

    class AnyRules(Rules):
        options: Any
        # A game's own versions take and return its own types, such as a subclass of Shot.
        start: Rule
        moves: Rule
        aim: Rule
        roll: Rule
        health: Rule
        last_resort: Rule
        open_fight: Rule
        ambushes: Rule
        triggered: Rule
        begin: Rule
        as_turn_starts: Rule
        keeps_turn: Rule
        as_turn_ends: Rule
        available: Rule
        pay: Rule
        promise: Rule
        price: Rule
        if_felled: Rule
        counts_as_dead: Rule
        is_dying: Rule
        perish: Rule
        is_wounded: Rule
        gets_away: Rule
        written_down: Rule
        close: Rule
        rally: Rule
        nerve: Rule
        left: Rule
        check_options: Rule
        warnings: Rule
        status: Rule
        override: Rule
        count_uses: Rule
        set_uses: Rule
        adjust: Rule
        withdraw: Rule
        carry: Rule
        roll_up: Rule
        attempt: Rule

        def __getattr__(self, name: str) -> Rule: ...

else:
    AnyRules = Rules
