"""The Tune page: say what you want of a fight, and get foes that give it."""

from contextlib import suppress

import oddsmith
from oddsmith.api import design, library
from oddsmith.api.lineups import CardReader
from oddsmith.errors import OddsmithError
from oddsmith.report.company import company
from oddsmith.web import workers
from oddsmith.web.forms import rules_panel
from oddsmith.web.forms.form import Answer, Form, Page, Values
from oddsmith.web.forms.lineups import Lineup
from oddsmith.web.pages.fight import onward

_HOLD = "hold."
_USUAL = {"measure": "somebody_down", "want": "1 in 3"}


def inputs(form: Form) -> Values:
    a, b = Lineup(form, "a"), Lineup(form, "b")
    rules, values = rules_panel.panel(form, [*a.texts(), *b.texts()])
    values |= {"party": a.shown(rules), "foes": b.shown(rules), "holds": []}
    with suppress(OddsmithError):  # the card that is at fault says so, or else the answer
        values["holds"] = design.can_hold(rules, b.under(rules))
    if form.do == "keep-proposal":
        with form.beside("fight-name"):
            reader = CardReader(rules, as_written=True)
            foes = reader.side(form.to)
            name = form["fight-name"].strip() or f"{company(foes)}, tuned"
            library.add(a.members(reader), foes, name=name, replace=form.replaces, rules=rules)
    measures = {name: each.words for name, each in design.OF_A_FIGHT.items()}
    usual = {_USUAL["measure"]: measures[_USUAL["measure"]]}
    return values | {"measures": usual | measures, "usual": _USUAL, "kept": library.names()}


def answer(form: Form) -> Answer | None:
    a, b = Lineup(form, "a"), Lineup(form, "b")
    rules = rules_panel.in_force(form, [*a.texts(), *b.texts()])
    party, foes = a.under(rules), b.under(rules)
    if not (party and foes):
        return None
    measure, target = (form[name].strip() or usual for name, usual in _USUAL.items())
    found = oddsmith.tune(
        party,
        foes,
        want={measure: target},
        hold=[name for name in design.can_hold(rules, foes) if form[_HOLD + name]],
        rules=rules,
        seed=form.seed,
        running=oddsmith.sweep.Running(progress=workers.report),
    )
    offered = [each for each in (*found.proposals, found.nearest) if each and each.changes]
    rows = [onward(it.in_words, rules, a.as_text(rules), "\n\n".join(it.b)) for it in offered]
    return Answer(
        found, {"onward": rows, "onward_button": ("keep-proposal", "Keep"), "is_open": True}
    )


PAGE = Page(inputs, answer, is_slow=True, is_long=True)
