"""Goals as the fields of a form, and back as the document that a goals file holds."""

from collections.abc import Mapping
from math import inf

from oddsmith.api import design
from oddsmith.web.forms.form import Form

GOAL, MAY = "goal.", "may."
_KEYS = ("name", "measure", "at_least", "at_most", "first", "every")
_OF_FIGHTS, _OF_ROLLS = ("fights", "roster"), ("rolls", "at")


def fields_of_goals(form: Form) -> list[str]:
    """What the names of each goal's fields start with, such as `goal.1`."""
    keys = (key for key in form.under(GOAL) if key.endswith(".measure"))
    return [GOAL + key.removesuffix(".measure") for key in keys]


def add_goal(form: Form, values: Mapping[str, str]) -> None:
    # A removed goal's other fields are still in the form, so its number is not given again.
    numbers = (key.partition(".")[0][:6] for key in form.under(GOAL))
    number = 1 + max((int(each) for each in numbers if each.isdecimal()), default=0)
    for key, value in values.items():
        form[f"{GOAL}{number}.{key}"] = value


def keys_in_use(form: Form, field: str) -> tuple[str, ...]:
    """The keys that a goal's measure has a use for."""
    measure = design.MEASURES.get(form[f"{field}.measure"])
    if measure in design.OF_ROLLS:
        return (*(key for key in _KEYS if key != "first"), *_OF_ROLLS)
    return (*_KEYS, *_OF_FIGHTS, *(["move"] if measure in design.OF_A_MOVE else []))


def document(form: Form) -> dict[str, object]:
    def goal(field: str) -> dict[str, object]:
        typed = {key: form[f"{field}.{key}"].strip() for key in keys_in_use(form, field)}
        given: dict[str, object] = {
            key: [line for line in text.splitlines() if line.strip()] if key in _OF_FIGHTS else text
            for key, text in typed.items()
            if text
        }
        return given | {"every": bool(typed["every"])}

    may_change = {option: text for option, text in form.under(MAY).items() if text.strip()}
    return {"goal": list(map(goal, fields_of_goals(form))), "may_change": may_change}


def fill(form: Form, file: design.GoalsFile) -> None:
    """Add a file's goals to the form, and what it lets change."""
    for goal in file.goals:
        least, most = (
            ""
            if abs(bound) == inf
            else f"{100 * bound:g}%"
            if goal.measure.is_a_share
            else f"{bound:g}"
            for bound in goal.bounds
        )
        values = {
            "name": goal.name,
            "measure": goal.measure.name,
            "at_least": least,
            "at_most": most,
            "every": "on" if goal.every else "",
            "first": str(goal.options.get("first", "")),
            "fights": "\n".join(" vs ".join(map(design.AND.join, it)) for it in goal.fights),
            "roster": "\n".join(goal.roster),
            "move": goal.move,
            "rolls": goal.rolls,
            "at": ", ".join(map(str, goal.at)),
        }
        add_goal(form, values)
        if goal.policy or goal.options.keys() - {"first"}:
            form.tell("file", f"The form has no place for the options or policy of {goal.name}.")
    for option, values_to_try, _ in file.may_change:
        form[MAY + option] = ", ".join(map(str, values_to_try))
