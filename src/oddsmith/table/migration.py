"""Fights of an earlier format, as the present one has them.

A step of any format is a step of the present one as it stands. The journal adds its newer tables.
"""

from oddsmith import registry
from oddsmith.games.abilities.condition_table import ABILITIES
from oddsmith.table.records import FORMAT, Heading

# Each option that came later than some format: the first that has it, and what it was until then.
_LATER_OPTIONS = {ABILITIES.name: (2, "off"), "switching": (2, "off"), "fallen": (5, "live")}


def migrated(heading: Heading, version: int) -> Heading:
    """An old fight's heading in the present format, with the rules that it began under."""
    if version >= FORMAT:
        return heading
    known = registry.preset(heading.preset).known_options
    lacked = {
        name: value
        for name, (since, value) in _LATER_OPTIONS.items()
        if version < since and name in known
    }
    return heading.model_copy(update={"options": lacked | heading.options})


def set_by_age(heading: Heading) -> set[str]:
    """The options that nobody chose, and that only the fight's age can have set."""
    return {*_LATER_OPTIONS, "targets"} - set(heading.set_options)
