"""A form for one creature: a field for each of its game's numbers, and words for the rest."""

from oddsmith.api import editing
from oddsmith.engine.contract import Creature
from oddsmith.engine.rules import Rules
from oddsmith.errors import UnreadableError
from oddsmith.web.forms.form import Form, Values, id_of

FIELD = "edit"
# Where the creature in the form came from: its name and id in the library, its id among those that
# were pasted, or its place in a line-up; and the id of the form as it was filled in.
_HIDDEN = ("was", "entry", "card", "place", "loaded")


def editor(form: Form, rules: Rules) -> Values:
    """What the form shows, after its own buttons are obeyed."""
    face = None
    if form.do == "clear-edit":
        clear(form)
    with form.beside(FIELD):
        face = editing.preview(rules, fields(form))
    numbers = {f"{FIELD}.{name}": label for name, label in editing.number_fields(rules).items()}
    # Another game's numbers are kept, in case its rules come back.
    idle = _typed(form).keys() - {*numbers, "edit.name", "edit.rest", "edit.notes"}
    unseen = [*(f"{FIELD}.{name}" for name in _HIDDEN), *sorted(idle)]
    return {"numbers": numbers, "unseen_fields": unseen, "edited": face}


def rules_for(form: Form, otherwise: Rules) -> Rules:
    """One from the library is edited under the rules that it was kept with."""
    with form.beside(FIELD):
        return editing.rules_of(form["edit.was"]) or otherwise
    return otherwise


def load(form: Form, rules: Rules, creature: Creature | None) -> None:
    """Fill in the form, unless that would lose something that was typed in it."""
    if _typed(form) and id_of(str(_typed(form))) != form["edit.loaded"]:
        raise UnreadableError("First use what you have typed in this form, or clear it.")
    clear(form)
    for name, text in editing.fields_of(rules, creature).items() if creature else ():
        form[f"{FIELD}.{name}"] = text
    form["edit.loaded"] = id_of(str(_typed(form)))


def load_kept(form: Form, name: str) -> None:
    """Fill in the form with a creature from the library."""
    original = editing.original(name)
    load(form, original.rules, original.creature)
    form["edit.was"], form["edit.entry"] = original.name, original.version


def creature(form: Form, rules: Rules) -> Creature:
    found: Creature = editing.finished(rules, fields(form)).creature
    return found


def keep(form: Form, rules: Rules) -> None:
    """Keep the form's creature in the library, and empty the form."""
    was, version = form["edit.was"], form["edit.entry"]
    form.tell("filter", *editing.keep_edited(rules, fields(form), was, version, form.replaces))
    clear(form)


def clear(form: Form) -> None:
    for name in fields(form):
        form[f"{FIELD}.{name}"] = ""


def fields(form: Form) -> dict[str, str]:
    return form.under(f"{FIELD}.")


def _typed(form: Form) -> dict[str, str]:
    given = sorted(fields(form).items())
    return {f"{FIELD}.{name}": text for name, text in given if text and name not in _HIDDEN}
