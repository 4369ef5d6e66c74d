"""The Goals page: tests of the rules in force, and the change that would meet them."""

from collections.abc import Iterator

import oddsmith
from oddsmith import registry
from oddsmith.api import design
from oddsmith.engine.rules import Rules
from oddsmith.web import wording, workers
from oddsmith.web.forms import goals, rules_panel
from oddsmith.web.forms.form import Answer, Form, Page, Values
from oddsmith.web.forms.goals import MAY


def inputs(form: Form) -> Values:
    if form.do == "open-file":
        with form.beside("file"):
            file = design.read_goals(form["file"])
            goals.fill(form, file)
            form["file"] = ""
            if file.rules:
                rules_panel.replace_with(form, registry.as_toml(file.rules, file.options))
    elif form.do == "use-mend":
        rules_panel.replace_with(form, form.to)
    rules, values = rules_panel.panel(form)
    offered = dict(_may_change(rules))
    example = design.read_goals(design.starter_goals(rules))
    if form.do == "adopt-goals":
        goals.fill(form, example)
    elif form.do == "add-goal":
        goals.add_goal(form, {"measure": "win"})
    elif form.do == "remove" and form.to in goals.fields_of_goals(form):
        del form.fields[f"{form.to}.measure"]
    elif form.do == "let-change" and form.to in offered:
        form[MAY + form.to] = offered[form.to]
    return {
        **values,
        "goals": {it: goals.keys_in_use(form, it) for it in goals.fields_of_goals(form)},
        "example": [goal.name for goal in example.goals],
        "measures": {name: each.words for name, each in design.MEASURES.items()},
        "rolls": {name: name.replace("_", " ").capitalize() for name in design.ROLLS},
        "firsts": {it: wording.value("first", it) for it in ("a", "b", "coin")},
        "changing": {MAY + name: wording.option(name) for name in form.under(MAY)},
        "offered": {name: wording.option(name) for name in offered},
        "as_text": design.goals_as_toml(rules, goals.document(form)),
    }


def _may_change(rules: Rules) -> Iterator[tuple[str, str]]:
    """Each option, and each number of an option that is a table, with some values to try."""
    for name, option in rules.known_options.items():
        now = rules.value_of(name)
        if option.choices:
            yield name, ", ".join(option.choices)
        elif isinstance(now, int):
            yield name, f"{max(option.span[0], now - 2)}..{min(option.span[1], now + 2)}"
        for setting in getattr(now, "_fields", ()):
            if isinstance(number := getattr(now, setting), int):
                yield f"{name}.{setting}", f"{max(1, number - 2)}..{number + 2}"


def answer(form: Form) -> Answer | None:
    rules = rules_panel.in_force(form)
    result = oddsmith.goals(
        goals.document(form) if goals.fields_of_goals(form) else design.starter_goals(rules),
        mend=bool(form["mend"]),
        rules=rules,
        seed=form.seed,
        running=oddsmith.sweep.Running(progress=workers.report),
    )
    mend = result.mend
    return Answer(result, {"mend": mend.house_rules} if mend and mend.changes else {})


PAGE = Page(inputs, answer, is_slow=True, is_long=True)
