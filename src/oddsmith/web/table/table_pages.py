"""The table's pages. Their buttons go to the JSON API."""

import asyncio
from functools import partial
from itertools import count
from typing import Annotated
from urllib.parse import quote

import segno
from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.concurrency import run_in_threadpool

from oddsmith.api import library, parties, play, playtesting
from oddsmith.errors import DamagedError, OddsmithError
from oddsmith.report import scenes
from oddsmith.table import carry_over, in_play, journal
from oddsmith.table.snapshot import look
from oddsmith.web import workers
from oddsmith.web.api_requests import RequestBody
from oddsmith.web.guard import TO_PRINT, cookie_for, device_of, is_at_home
from oddsmith.web.render import game_of, page, shown
from oddsmith.web.sharing import Links, Whose
from oddsmith.web.table import cards
from oddsmith.words import fold

router = APIRouter()
_STEPS_TOLD = 6
# In seconds. The command line may change a fight too, so the server has to look.
_BETWEEN_LOOKS = 0.2
# A browser has only six connections to a server, so no page may hold one for long.
_LOOKS_A_REQUEST = 5


def _viewer(request: Request) -> str | None:
    """The device that a page is drawn for. The game master can ask to see it as a player does."""
    device = device_of(request)
    return "" if device is None and request.query_params.get("as") == "player" else device


Viewer = Annotated[str | None, Depends(_viewer)]
Fights = Annotated[tuple[str, ...], Query()]


@router.get("/table")
def fights(request: Request, device: Viewer) -> Response:
    """The saved fights and a form for a new one; or for a player, the fight in play."""
    if device is not None and (key := in_play.fight()):
        return RedirectResponse(f"/table/{quote(key)}")
    if device is not None:
        return page("waiting")
    asked = dict(request.query_params) or {"rules": game_of(request)}
    form = {"a": "", "b": "", "rules": "", "house_rules": "", **asked}
    last = look(form["after"]) if form.get("after") else None
    rules = carry_over.next_rules(last) if last else None
    saved = play.saved_fights()
    taken = {*(fold(each.name) for each in saved.fights), *saved.unopened}
    return page(
        "fights",
        form=form,
        saved=saved,
        free_name=next(name for n in count(1) if fold(name := f"Fight {n}") not in taken),
        is_shared=bool(request.app.state.links.tokens),
        last=last and scenes.scene(last),
        last_rules=rules,
        kept=library.names(rules),
    )


@router.get("/table/{name}")
def fight(request: Request, name: str, device: Viewer) -> Response:
    try:
        snapshot = look(name, _STEPS_TOLD)
    except DamagedError as error:
        if device is not None:
            raise
        return page("problem", 400, message=str(error), damaged=name)
    seat, scene = snapshot.seat(device), scenes.scene(snapshot, device=device)
    return page(
        "table",
        scene=scene,
        version=_version(snapshot.identity, snapshot.revision),
        seat=seat,
        groups=cards.groups(snapshot, seat, scene.creatures),
        story=[(seat.hears(step.asides), seat.hears(step.events)) for step in snapshot.latest],
        may_undo=bool(scene.undo) and device != "" and seat.made(snapshot.latest[-1]),
        game=snapshot.rules.game,
        is_shared=bool(request.app.state.links.tokens),
        in_play=in_play.fight(),
        party=parties.usual_name(snapshot) if seat.is_game_master and scene.winner else "",
        is_a_scene=snapshot.live.is_a_scene,
        remarks=snapshot.desk.remarks,
        is_a_preview=device != device_of(request),
        kept=library.names(snapshot.rules) if seat.is_game_master else [],
    )


@router.get("/table/{name}/changes")
async def changes(name: str, device: Viewer, since: str = "") -> PlainTextResponse:
    """The fight's version, as soon as it differs from `since`, or else after a second."""
    for _ in range(_LOOKS_A_REQUEST):
        if (version := await run_in_threadpool(_version_now, name, device)) != since:
            break
        await asyncio.sleep(_BETWEEN_LOOKS)
    return PlainTextResponse(version)


def _version_now(name: str, device: str | None) -> str:
    try:
        with journal.opened(name) as book:
            if device is not None and fold(name) != in_play.fight() and book.desk.shown.is_prepared:
                return "gone"
            return _version(book.identity, book.revision)
    except OddsmithError:
        return "gone"


def _version(identity: str, revision: int) -> str:
    return f"{identity}/{revision}/{in_play.fight()}"


@router.get("/table/{name}/odds")
async def odds(request: Request, name: str, device: Viewer) -> HTMLResponse:
    def answer() -> HTMLResponse:
        verdict = play.odds_from_here(name, progress=workers.report, device=device)
        return page("advice", result=shown(verdict, charts=False))

    return await workers.FIGHTS.run(request, answer)


@router.get("/table/{name}/log")
def log(name: str, device: Viewer) -> PlainTextResponse:
    return PlainTextResponse(scenes.log(look(name, story=-1), device))


@router.get("/table/{name}/handout")
async def handout(request: Request, name: str) -> HTMLResponse:
    text = await workers.QUICK.run(request, partial(playtesting.page_for, name))
    return HTMLResponse(text, headers=TO_PRINT)


@router.get("/results")
async def results(request: Request, fight: Fights = ()) -> HTMLResponse:
    def answer() -> HTMLResponse:
        saved = play.saved_fights().fights
        found = shown(playtesting.results(*fight), charts=False) if fight else None
        return page("results", saved=saved, chosen=[*map(fold, fight)], result=found)

    return await workers.QUICK.run(request, answer, is_long=True)


@router.get("/results.html")
async def results_to_send(request: Request, fight: Fights = ()) -> HTMLResponse:
    text = await workers.QUICK.run(request, lambda: playtesting.results(*fight)._page(), True)
    return HTMLResponse(text, headers=TO_PRINT)


@router.get("/share")
def share(request: Request) -> HTMLResponse:
    links: Links = request.app.state.links
    codes = {
        it: segno.make(it).svg_data_uri(scale=6, light="white")
        for it in links.for_others("players")
    }
    own = links.for_others("master")
    return page(
        "share", is_shared=bool(links.tokens), codes=codes, own=own, at_home=is_at_home(request)
    )


class Renewal(RequestBody):
    whose: Whose = "players"


@router.post("/api/share")
def renew(request: Request, response: Response, given: Renewal | None = None) -> dict[str, str]:
    links: Links = request.app.state.links
    whose = given.whose if given else "players"
    if not links.tokens:
        raise OddsmithError("The table is not shared, so it has no link to replace.")
    if whose == "master" and not is_at_home(request):
        raise OddsmithError("Only the computer that shares the table can replace that link.")
    links.renew(whose)
    response.headers["Set-Cookie"] = cookie_for(request, links.tokens["master"])
    return {"master": links.at_home(), "players": links.for_players()[0]}
