"""Check that the installed server serves its pages."""

import subprocess
from urllib.request import ProxyHandler, build_opener


def check_pages() -> None:
    command = ["oddsmith", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            for path, wanted in {
                "": b"Judge a fight",
                "dice": b"data:image/svg",
                "fight": b"Find a creature",
                "table": b"Saved fights",
                "library": b"Your library",
                "ogres": b"Tracking",
                "results.css": b"--accent",
                "static/table.js": b"Outbox",
            }.items():
                assert wanted in build_opener(ProxyHandler({})).open(address + path).read(), path
        finally:
            server.kill()
