"""The odds of dice notation, and of AnyDice programs."""

import os
from contextlib import nullcontext

from oddsmith import files
from oddsmith.anydice.programs import DIALECT, SUFFIX, Program, Run, is_plainly_a_program
from oddsmith.api.dice.dialects import chosen, read_dice
from oddsmith.errors import OddsmithError, located, of_kind, within
from oddsmith.front import Argument, hint
from oddsmith.notation.odds.methods import odds_of
from oddsmith.report.dice.odds import MOST_COMPARED, VIEWS, Comparison, Odds
from oddsmith.report.dice.programs import Output, Outputs, titles
from oddsmith.words import one_of, quoted, some_of


def odds(
    expression: files.PathLike,
    *,
    dialect: str | None = None,
    view: str = "exactly",
    seed: int | None = None,
) -> Odds:
    """An expression's distribution. `view` is how it prints: exactly, at-least or at-most.

    `seed` matters only if there is no exact method, and the result is sampled.
    A macro must have one roll; and an AnyDice program, or its file, one output.
    """
    found = compare(expression, dialect=dialect, view=view, seed=seed)
    only, *others = found.results
    if others:
        raise OddsmithError(
            f"This has {len(found.results):,} outputs or rolls, and odds() gives one. "
            "Use compare(), whose results has them all."
        )
    only.warnings.extend(found.warnings)
    return only


def compare(
    *expressions: files.PathLike,
    dialect: str | None = None,
    view: str = "exactly",
    seed: int | None = None,
) -> Comparison:
    """Several expressions side by side, with the chance that each beats another.

    A macro gives all its rolls; and an AnyDice program, or its file, all its outputs.
    """
    given = [_opened(each, chosen(dialect)) for each in expressions]
    within(len(given), 1, MOST_COMPARED, "The number of expressions")
    view, is_anydice = one_of(view, VIEWS, "view"), chosen(dialect) == DIALECT
    runs: dict[int, Run] = {}
    warnings = []
    for at, each in enumerate(given):
        if isinstance(each, Program):
            runs[at] = _run(each)
        elif is_anydice or is_plainly_a_program(each):
            runs[at] = _run(Program(each))
            if not is_anydice:
                way = hint(", as with {}", Argument("dialect", (DIALECT,)))
                warnings.append(f"This is read as an AnyDice program{way}.")
    names = iter(titles([made for run in runs.values() for made in run.outputs]) if runs else ())
    results: list[Odds] = []
    for at, each in enumerate(given):
        if at in runs:
            results += (Output(made, next(names), view) for made in runs[at].outputs)
            warnings += runs[at].warnings
        elif isinstance(each, str):
            rolls = read_dice(each, dialect)
            within(len(rolls), 1, MOST_COMPARED, "The number of rolls in a macro")
            for roll in rolls:
                results.append(Odds(roll, odds_of(roll.tree, seed), view))
                warnings += roll.warnings
    return (Outputs if runs else Comparison)(results, view, warnings=warnings)


def _opened(given: files.PathLike, dialect: str) -> str | Program:
    if isinstance(given, str):
        named = given.lower().endswith(SUFFIX) and not is_plainly_a_program(given)
        if not named and not (dialect == DIALECT and files.exists(given)):
            return given
    of_kind(given, str | os.PathLike, 'dice as text, such as "2d6"')
    return Program(files.read_text(given), os.fspath(given))


def _run(program: Program) -> Run:
    """Without any output that is an empty die, which has no odds."""
    from oddsmith.anydice.running import run

    with located(program.place) if program.place else nullcontext():
        outputs, warnings = run(program.text)
        if not outputs:
            raise OddsmithError("The program has no output. Add a line such as: output 2d6")
        if not any(made.weights for made in outputs):
            raise OddsmithError(
                f"Line {outputs[0].line}: The output is an empty die, which has no odds. "
                "Does a function end without a result, or call itself for ever?"
            )
    if empty := [f"{quoted(made.name)} (line {made.line})" for made in outputs if not made.weights]:
        warnings.append(f"An empty die has no odds, so this leaves out {some_of(empty, 3)}.")
    return Run([made for made in outputs if made.weights], warnings)
