"""The routes of the lab's pages: each is got whole, then redrawn, answered or downloaded."""

import json
from contextlib import suppress
from functools import partial
from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse, Response
from pydantic import JsonValue

from oddsmith import catalogue
from oddsmith.api import editing, play, storing
from oddsmith.api import library as kept
from oddsmith.engine.rules import Rules
from oddsmith.errors import OddsmithError
from oddsmith.report.blocks import headline
from oddsmith.report.output import saving
from oddsmith.report.output.html import TEMPLATES
from oddsmith.web import workers
from oddsmith.web.api_requests import RequestBody, Short
from oddsmith.web.forms import editor, rules_panel
from oddsmith.web.forms.form import Form, Values
from oddsmith.web.guard import device_of
from oddsmith.web.pages import dice, fight, goals, library_page, ogres, playtest, prep, rules, tune
from oddsmith.web.render import game_of, page, shown

router = APIRouter()
PAGES = {
    "dice": dice.PAGE,
    "fight": fight.PAGE,
    "tune": tune.PAGE,
    "goals": goals.PAGE,
    "prep": prep.PAGE,
    "library": library_page.PAGE,
    "rules": rules.PAGE,
    "playtest": playtest.PAGE,
    "ogres": ogres.PAGE,
}
_KINDS = {"png": "image/png", "csv": "text/csv", "html": "text/html"}
_RECENT, _TITLE = 4, "x-oddsmith-title"
Fields = dict[str, str]


class Reply(RequestBody):
    question: dict[str, JsonValue]
    words: str
    form: Fields


@router.get("/")
def home(request: Request) -> Response:
    if device_of(request) is not None:
        return RedirectResponse("/table")
    entries = []
    with suppress(OddsmithError):  # the Library page says what is wrong
        entries = [it for it in kept.entries().entries if it.kind in ("encounter", "adventure")]
    fights = play.saved_fights().fights
    return page(
        "home", form={"rules": game_of(request)}, fights=fights[:_RECENT], entries=entries[:_RECENT]
    )


@router.get("/results.css")
def result_styles() -> FileResponse:
    return FileResponse(TEMPLATES / "results.css")


@router.post("/upload")
async def upload(request: Request, name: Short) -> editing.FileText:
    """A dropped file, which is the request's whole body, as text for a box."""
    job = partial(editing.file_as_text, name, await request.body())
    return await workers.QUICK.run(request, job, is_long=True)


@router.post("/answers")
async def keep_an_answer(request: Request, reply: Reply) -> None:
    """Keep a reply to one of the questions that a page's answer asked."""
    await workers.QUICK.run(request, partial(_keep_answer, reply))


def _keep_answer(reply: Reply) -> None:
    preset = str(reply.question.get("rules", ""))
    kept.answer(
        reply.question, reply.words, rules=rules_panel.in_force(Form(reply.form), (), preset)
    )


@router.get("/library.json")
def export() -> Response:
    return Response(kept.as_text(kept.export()), media_type="application/json")


@router.get("/library.html")
async def stat_blocks(request: Request, name: Short) -> HTMLResponse:
    return HTMLResponse(await workers.QUICK.run(request, partial(editing.page_to_print, name)))


def _add_routes(name: str) -> None:
    lane, is_long = workers.FIGHTS if PAGES[name].is_slow else workers.QUICK, PAGES[name].is_long

    @router.get(f"/{name}")
    async def whole(request: Request) -> HTMLResponse:
        """A slow answer is left for the script to ask for, unless the address itself asks."""
        asked = {key: value for key, value in request.query_params.items() if key != "token"}
        # An address may be followed from another site, so it presses no button of its own.
        fields = {**(asked or {"rules": game_of(request)}), "do": "add-all"}
        is_answered = not PAGES[name].is_slow or (bool(asked) and not _is_a_browser(request))
        job = partial(_drawn, name, fields, True, is_answered)
        return await (lane if is_answered else workers.QUICK).run(request, job, is_long)

    @router.post(f"/{name}/inputs")
    async def inputs(request: Request, fields: Fields) -> HTMLResponse:
        return await workers.QUICK.run(request, partial(_drawn, name, fields, True, False))

    @router.post(f"/{name}/answer")
    async def answer(request: Request, fields: Fields) -> HTMLResponse:
        return await lane.run(request, partial(_drawn, name, fields, False, True), is_long)

    @router.post(f"/{name}/download/{{kind}}")
    async def download(
        request: Request, kind: Literal["png", "csv", "html"], fields: Fields
    ) -> Response:
        content, title = await lane.run(request, partial(_saved, name, kind, fields), is_long)
        return Response(content, headers={_TITLE: quote(title[:80])}, media_type=_KINDS[kind])


for each in PAGES:
    _add_routes(each)


def _is_a_browser(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "")


def _drawn(name: str, fields: Fields, with_inputs: bool, with_answer: bool) -> HTMLResponse:
    form, answer = Form(fields, name), None
    values = _inputs(name, form) if with_inputs else {}
    if with_answer:
        with form.beside("answer"):
            answer = PAGES[name].answer(form)
    values |= {
        "form": form,
        "errors": form.errors,
        "is_answered": with_answer,
        "result": answer and shown(answer.result, PAGES[name].has_charts),
        "extra": answer.values if answer else {},
    }
    return page(name if with_inputs else "answer", **values)


def _inputs(name: str, form: Form) -> Values:
    """A page's own values, its editor's, and how to undo whatever it did to the library."""
    notice = ""
    if form.do == "undo":
        try:
            storing.undo(form.to)
            notice = "Undone."
        except OddsmithError as error:
            notice = str(error)
    with catalogue.watching() as edits:
        values = PAGES[name].inputs(form)
    if isinstance(ruled := values.get("ruled"), Rules):
        values |= editor.editor(form, editor.rules_for(form, ruled))
    undo = json.dumps(edits) if edits else ""
    return values | {"notice": storing.in_words(edits) if edits else notice, "undo": undo}


def _saved(name: str, kind: str, fields: Fields) -> tuple[str | bytes, str]:
    """A file, and what it shows."""
    answer = PAGES[name].answer(Form(fields, name))
    if not answer:
        raise OddsmithError("There is nothing to save yet.")
    result = answer.result
    title = result._title or headline(result._blocks)
    if kind == "png":
        return saving.as_picture(result._blocks, title=title), title
    return saving.as_csv(result._sheet) if kind == "csv" else result._page(title), title
