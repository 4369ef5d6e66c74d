"""The Playtest page: many fights at once, or one attack."""

from contextlib import suppress

import oddsmith
from oddsmith.api import library
from oddsmith.api.sweep import variables
from oddsmith.engine.fight import Member
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError
from oddsmith.report.result import Result
from oddsmith.web import wording, workers
from oddsmith.web.forms import rules_panel, varying
from oddsmith.web.forms.form import Answer, Form, Page, Values
from oddsmith.web.forms.lineups import Lineup
from oddsmith.web.pages import ogres

_VIEWS = {
    "ranking": "Everyone against everyone",
    "vary": "One thing, varied",
    "report": "The playtest of Into the Oddish",
    "pools": "The playtest of O.G.R.E.S. dice pools",
    "handout": "A handout for a playtest group",
    "attack": "One attack",
}
_ROSTERS = {"starters": "Our own examples", "own": "The creatures below"}
_ATTACK = {
    "boost": "Boost",
    "armor": "Foe's Armor",
    "accuracy": "Accuracy steps",
    "evasion": "Evasion steps",
}


def inputs(form: Form) -> Values:
    form.fields["roster"] = _roster(form)
    ours, theirs = Lineup(form, "a"), Lineup(form, "b")
    usual = "ogres" if form["view"] == "pools" else ""
    rules, values = rules_panel.panel(form, _texts_in_play(form), usual)
    values["ours"], values["theirs"] = ours.shown(rules), theirs.shown(rules)
    a: list[Member] = []
    b: list[Member] = []
    with suppress(OddsmithError):  # the card that is at fault says so
        a, b = ours.under(rules), theirs.under(rules)
    return {
        **values,
        **varying.panel(form, varying.offers(variables(rules, a, b))),
        "kept": library.names(),
        "views": _VIEWS,
        "view": form["view"] if form["view"] in _VIEWS else next(iter(_VIEWS)),
        "rosters": _ROSTERS,
        "is_for_starters": _is_for_starters(form),
        "policies": wording.POLICIES,
        "attack": _ATTACK,
    }


def answer(form: Form) -> Answer | None:
    if form["view"] == "pools":
        pools = ogres.in_force(form)
        party = [] if _is_for_starters(form) else Lineup(form, "a").under(pools)
        return Answer(oddsmith.ogres.playtest(party, rules=pools, progress=workers.report))
    rules = rules_panel.in_force(form, _texts_in_play(form))
    if form["view"] == "attack":
        return Answer(_attack(form, rules))
    if form["view"] == "handout":
        return Answer(oddsmith.handout(Lineup(form, "a").under(rules), rules=rules))
    running = oddsmith.sweep.Running(progress=workers.report)
    if _is_for_starters(form):
        return Answer(oddsmith.sweep.playtest(rules=rules, running=running))
    ours, theirs = Lineup(form, "a"), Lineup(form, "b")
    if not (members := ours.under(rules)):
        return None
    if form["view"] == "report":
        return Answer(oddsmith.sweep.playtest(members, rules=rules, running=running))
    policy, seed = form["policy"] or None, form.seed
    if form["view"] != "vary":
        ranking = oddsmith.sweep.round_robin(
            members, rules=rules, policy=policy, seed=seed, running=running
        )
        return Answer(ranking)
    if not (foes := theirs.under(rules)):
        return None
    dials = varying.asked(form, varying.offers(variables(rules, members, foes)))
    return Answer(
        oddsmith.sweep.vary(
            ours.under, theirs.under, dials, rules=rules, policy=policy, seed=seed, running=running
        )
    )


def _is_for_starters(form: Form) -> bool:
    return form["view"] in ("report", "pools") and _roster(form) != "own"


def _roster(form: Form) -> str:
    """An address that names creatures means them."""
    return form["roster"] or ("own" if Lineup(form, "a").texts() else "starters")


def _texts_in_play(form: Form) -> list[str]:
    if _is_for_starters(form):
        return []
    return [*Lineup(form, "a").texts(), *Lineup(form, "b").texts()]


def _attack(form: Form, rules: Rules) -> Result:
    boost, armor, accuracy, evasion = (
        form.number(name, 0, -99, 99, label) for name, label in _ATTACK.items()
    )
    die = form["die"].strip() or "d6"
    return oddsmith.attack(
        die, boost=boost, armor=armor, accuracy=accuracy, evasion=evasion, rules=rules
    )


PAGE = Page(inputs, answer, is_slow=True, is_long=True)
