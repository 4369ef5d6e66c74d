"""The JSON API of the lab. Answers have the fields of the commands' `--json`."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Request

import oddsmith
from oddsmith.front import COMPILING
from oddsmith.web import api_requests as q
from oddsmith.web.workers import FIGHTS, QUICK, Lane, Progress, progress

router = APIRouter(tags=["lab"])
Json = dict[str, Any]


def _add_route(path: str, model: type[q.RequestBody], about: str, lane: Lane = QUICK) -> None:
    """A route that takes this model as its body, and gives the model's `answer`."""

    async def ask(request: Request, question: Any) -> Json:
        answer: Callable[[], oddsmith.Result] = question.answer
        return await lane.run(request, lambda: answer().to_json())

    # FastAPI reads the body's model from the annotation.
    ask.__annotations__["question"] = model
    router.post(f"/{path}", name=path, description=about)(ask)


_add_route("roll", q.RollQuestion, "Roll dice notation.")
_add_route("odds", q.OddsQuestion, "The odds of expressions, or of an AnyDice program's outputs.")
_add_route("fight", q.FightQuestion, "Who wins, and what to play.", FIGHTS)
_add_route("show", q.ShowQuestion, "Creatures exactly as they are understood.")
_add_route("rules", q.RulesQuestion, "Every option, with its default, meaning and standing.")
_add_route("ogres/audit", q.OgresQuestion, "The O.G.R.E.S. rules in force beside classic.")
_add_route("ogres/convert", q.SheetQuestion, "A sheet's pools.")
_add_route("ogres/roll", q.SheetRollQuestion, "Roll an entry of a sheet.")


@router.get("/dex")
async def dex(request: Request, search: q.Short = "") -> Json:
    """Species and moves by name or type."""
    return await QUICK.run(request, lambda: oddsmith.dex(search).to_json())


@router.get("/progress/{ticket}")
async def how_far(ticket: str) -> Json:
    """The progress of the question that was sent with this X-Oddsmith-Ticket header."""
    done, planned, is_compiling = progress.get(ticket, Progress())
    why = COMPILING if is_compiling else "Working it out"
    return {"working": ticket in progress, "done": done, "planned": planned, "why": why}
