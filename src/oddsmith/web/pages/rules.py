"""The Rules page: change them, save them, and see what they do to the same fights."""

import oddsmith
from oddsmith import registry
from oddsmith.api import library
from oddsmith.engine.rules import Rules
from oddsmith.errors import blamed
from oddsmith.web import wording, workers
from oddsmith.web.forms import rules_panel
from oddsmith.web.forms.examples import example_change
from oddsmith.web.forms.form import Answer, Form, Page, Values
from oddsmith.web.forms.lineups import Lineup


def inputs(form: Form) -> Values:
    rules, values = rules_panel.panel(form, _texts(form))
    return {
        **values,
        "party": Lineup(form, "a").shown(rules),
        "foes": Lineup(form, "b", of_fights=True).shown(rules),
        "example_change": [wording.setting(*it) for it in _example_change(form, rules).items()],
        "policies": wording.POLICIES,
        "kept": library.names(),
    }


def answer(form: Form) -> Answer | None:
    after = rules_panel.in_force(form, _texts(form))
    with blamed("against"):
        before = registry.named(form["against"] or after.preset)
    party, foes = Lineup(form, "a"), Lineup(form, "b", of_fights=True)
    if not (party.under(after) and (fights := foes.each_under(after))):
        return None
    first, *then = fights
    after = after.with_options(_example_change(form, after))
    return Answer(
        oddsmith.sweep.compare(
            party.under,
            first,
            then=then,
            rules=after,
            against=before,
            policy=form["policy"] or None,
            seed=form.seed,
            running=oddsmith.sweep.Running(progress=workers.report),
        )
    )


def _example_change(form: Form, rules: Rules) -> dict[str, object]:
    """Until the user changes a rule, there would be nothing to compare."""
    return {} if rules.settings or form["against"] else example_change(rules)


def _texts(form: Form) -> list[str]:
    return [*Lineup(form, "a").texts(), *Lineup(form, "b").texts()]


PAGE = Page(inputs, answer, is_slow=True, is_long=True)
