"""The Dice page."""

from contextlib import suppress

import oddsmith
from oddsmith.anydice.programs import DIALECT, is_plainly_a_program
from oddsmith.api.dice.dialects import chosen, read_dice
from oddsmith.errors import OddsmithError, blamed, within
from oddsmith.notation.parsing.macros import lines_to_answer
from oddsmith.notation.parsing.tools import tools_of
from oddsmith.report.dice.odds import MOST_COMPARED, VIEWS, Comparison, Odds
from oddsmith.web import wording
from oddsmith.web.forms.form import Answer, Form, Page, Values
from oddsmith.words import quoted

_EXAMPLE = "4d6kh3\n3d6"
_FEWEST_ROWS, _MOST_ROWS = 3, 16


def inputs(form: Form) -> Values:
    rolls = []
    if form.do == "roll":
        with form.beside("expressions"):
            for line in _lines(form):
                with form.beside("expressions"):
                    rolls.append(oddsmith.roll(line, dialect=_dialect(form, line)))
    return {
        "rolls": rolls,
        "example": _EXAMPLE,
        "doubts": _doubts(form),
        "dialects": wording.DIALECTS,
        "rows": min(max(form["expressions"].count("\n") + 2, _FEWEST_ROWS), _MOST_ROWS),
        "views": {view: view.replace("-", " ").capitalize() for view in VIEWS},
    }


def _doubts(form: Form) -> list[str]:
    """Such as another tool's reading of a macro, which must be seen before any roll or odds."""
    found: list[str] = []
    with suppress(OddsmithError):  # the answer tells of any fault
        for line in _lines(form) if chosen(form["dialect"]) != DIALECT else ():
            with suppress(OddsmithError):
                rolls = read_dice(line, _dialect(form, line))
                found += (warning for roll in rolls for warning in roll.warnings)
    return list(dict.fromkeys(found))


def answer(form: Form) -> Answer | None:
    """The odds of each line. One bad line does not hold back the others."""
    view, results, faults = form["view"] or VIEWS[0], list[Odds](), []
    lines, warnings = _lines(form), list[str]()
    for line in lines:
        try:
            found = oddsmith.compare(line, dialect=_dialect(form, line), view=view, seed=1)
        except OddsmithError as error:
            faults.append(f"{quoted(line)}: {error}" if lines[1:] else str(error))
            continue
        if not lines[1:]:
            return Answer(found)
        results += found.results
        warnings += found.warnings
    if faults:
        form.errors["expressions"] = "\n".join(faults)
    if not results:
        return None
    with blamed("expressions"):
        within(len(results), 1, MOST_COMPARED, "The number of rolls")
    return Answer(Comparison(results, results[0]._view, warnings=warnings))


def _dialect(form: Form, line: str) -> str | None:
    """The one chosen; or, for a line of a macro, the only tool that could have written it all."""
    tools = tools_of(form["expressions"])
    is_settled = len(tools) == 1 and len(tools_of(line)) > 1
    return form["dialect"] or (tools[0].name if is_settled else None)


def _lines(form: Form) -> list[str]:
    """A program stays in one piece."""
    text = form["expressions"] if form["expressions"].strip() else _EXAMPLE
    lines = lines_to_answer(text)
    with blamed("expressions"):
        if lines and (chosen(form["dialect"]) == DIALECT or is_plainly_a_program(text)):
            return [text]
        within(len(lines), 0, MOST_COMPARED, "The number of lines")
    return lines


PAGE = Page(inputs, answer)
