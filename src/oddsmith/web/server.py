"""Put the application together, and serve it."""

import mimetypes
import os
import socket
from collections.abc import Callable, Sequence
from ipaddress import IPv4Address
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles

from oddsmith.api import precompile
from oddsmith.errors import DamagedError, NotAllowedError, OddsmithError, within
from oddsmith.table.session import StaleError
from oddsmith.web import api_routes
from oddsmith.web.guard import Guard, device_of
from oddsmith.web.pages import routes as lab_routes
from oddsmith.web.render import page
from oddsmith.web.sharing import EVERY_ADDRESS, LOOPBACK, Links, kept_links
from oddsmith.web.table import table_api, table_pages
from oddsmith.web.workers import FIGHTS, QUICK, BusyError
from oddsmith.words import quoted

USUAL_PORT = 8020
_STATUSES: dict[type[Exception], int] = {BusyError: 503, StaleError: 409, NotAllowedError: 403}
_FILE_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def application(links: Links | None = None) -> Guard:
    """The whole web application, behind its guard. With no `links`, it is not shared."""
    # Python takes these from Windows' registry, where any program may have changed them.
    for suffix, kind in _FILE_TYPES.items():
        mimetypes.add_type(kind, suffix)
    # FastAPI's own documentation pages load scripts from the internet.
    app = FastAPI(title="Oddsmith", version="1", docs_url=None, redoc_url=None)
    app.state.links = links or Links()
    for router in (api_routes.router, table_api.router):
        app.include_router(router, prefix="/api")
    for router in (lab_routes.router, table_pages.router):
        app.include_router(router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    app.add_exception_handler(OddsmithError, _refusal)
    app.add_exception_handler(404, _no_such_page)
    app.add_exception_handler(RequestValidationError, _refusal)
    return Guard(app, app.state.links)


def _refusal(request: Request, error: Exception) -> Response:
    status, message = _STATUSES.get(type(error), 400), str(error)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        status, message = 422, f"{'.'.join(map(str, first['loc'][1:]))}: {first['msg']}."
    elif isinstance(error, DamagedError) and device_of(request) is not None:
        # Its cause may quote the fight.
        message = "This fight cannot be opened. The game master can see why."
    message = message.encode(errors="replace").decode()
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": message, "field": getattr(error, "field", None)}, status)
    return page("problem", status, message=message)


def _no_such_page(request: Request, error: Exception) -> Response:
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": "Not Found"}, 404)
    return page("problem", 404, message="There is no page at this address.")


def serve(
    port: int | None,
    share: bool,
    host: str | None,
    new_link: bool,
    tell: Callable[[Links, int], None],
) -> None:
    """Listen until stopped. Once it listens, it calls `tell` with its links and the last port."""
    if host and not share:
        raise OddsmithError("--host is the address to share the table on, so it needs --share.")
    links = kept_links(_address(host) if host else EVERY_ADDRESS) if share else Links()
    usual = (links.port or USUAL_PORT, 0)
    listener = listening(
        links.host, usual if port is None else [within(port, 0, 65535, "The port")]
    )
    last_port, links.port = links.port, listener.getsockname()[1]
    if new_link:
        links.renew("master", "players")
    elif share:
        links.keep()
    tell(links, last_port)
    precompile.start()
    settings = uvicorn.Config(
        application(links),
        log_level="warning",
        ws="none",
        lifespan="off",
        timeout_graceful_shutdown=2,
    )
    try:
        uvicorn.Server(settings).run([listener])
    finally:
        for lane in (FIGHTS, QUICK):
            lane.close()


def _address(host: str) -> str:
    try:
        return str(IPv4Address(LOOPBACK if host == "localhost" else host))
    except ValueError:
        raise OddsmithError(
            f"{quoted(host)} is no address. Give one of this computer's, such as {LOOPBACK}."
        ) from None


def listening(host: str, ports: Sequence[int]) -> socket.socket:
    for port in ports:
        try:
            listener = socket.create_server((host, port), backlog=256)
        except OSError as error:
            cause = os.strerror(error.errno or 0).lower()
        else:
            # asyncio leaves this unset on such a socket, and each reply would then wait 40 ms.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            return listener
    raise OddsmithError(
        f"Port {port} of {host} cannot be used: {cause}. Choose another with --port or --host."
    )
