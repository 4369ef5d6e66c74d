"""Put the application together, and serve it."""

import os
import secrets
import socket
import threading
import webbrowser
from pathlib import Path

import ifaddr
import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles

from oddsmith.errors import OddsmithError, within
from oddsmith.table.session import StaleError
from oddsmith.web import lab_api, lab_pages, table_api, table_pages
from oddsmith.web.guard import Guard
from oddsmith.web.pages import page
from oddsmith.web.work import BusyError

USUAL_PORT = 8020
_STATUSES: dict[type[Exception], int] = {BusyError: 503, StaleError: 409}


def application(token: str | None = None) -> Guard:
    # FastAPI's own documentation pages load scripts from the internet.
    app = FastAPI(title="Oddsmith", version="1", docs_url=None, redoc_url=None)
    for router in (lab_api.router, table_api.router):
        app.include_router(router, prefix="/api")
    for router in (lab_pages.router, table_pages.router):
        app.include_router(router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    app.add_exception_handler(OddsmithError, _refusal)
    app.add_exception_handler(RequestValidationError, _refusal)
    return Guard(app, token)


def _refusal(request: Request, error: Exception) -> Response:
    status, message = _STATUSES.get(type(error), 400), str(error)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        status, message = 422, f"{'.'.join(map(str, first['loc'][1:]))}: {first['msg']}."
    message = message.encode(errors="replace").decode()
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": message, "field": getattr(error, "field", None)}, status)
    return page("problem", status, message=message)


def serve(port: int | None, share: bool, browser: bool) -> None:
    listener = _listening("0.0.0.0" if share else "127.0.0.1", port)
    token = secrets.token_urlsafe(24) if share else None
    ending = f":{listener.getsockname()[1]}/"
    if share:
        ending += f"?token={token}"
    print(f"Oddsmith is at http://127.0.0.1{ending}")
    for address in _own_addresses() if share else ():
        print(f"For others on this network: http://{address}{ending}")
    print("Press Ctrl-C to stop.", flush=True)
    if browser:
        threading.Thread(
            target=webbrowser.open, args=[f"http://127.0.0.1{ending}"], daemon=True
        ).start()
    settings = uvicorn.Config(
        application(token),
        log_level="warning",
        ws="none",
        lifespan="off",
        timeout_graceful_shutdown=2,
    )
    uvicorn.Server(settings).run([listener])


def _listening(host: str, port: int | None) -> socket.socket:
    for choice in (USUAL_PORT, 0) if port is None else (within(port, 0, 65535, "The port"),):
        try:
            return socket.create_server((host, choice), backlog=256)
        except OSError as error:
            cause = os.strerror(error.errno or 0).lower()
    raise OddsmithError(f"Port {port} cannot be used: {cause}. Choose another with --port.")


def _own_addresses() -> list[str]:
    every = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    return [ip for ip in every if isinstance(ip, str) and not ip.startswith(("127.", "169.254."))]
