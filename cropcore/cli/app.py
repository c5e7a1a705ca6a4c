"""`cropcore app`: the dashboard."""

import os
import runpy
import socket
import sys
from pathlib import Path
from typing import Annotated

import typer

from cropcore import InputError
from cropcore.text import languages

PACKAGE = Path(__file__).parents[1]


def app(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to serve on.")] = 8501,
    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 lets other computers in.")] = "127.0.0.1",
) -> None:
    """Serve the dashboard, and the API under /api."""
    _check_free(host, port)
    # A wheel carries the dashboard inside the package; a checkout keeps it beside the package.
    folder = PACKAGE / "dashboard" if (PACKAGE / "dashboard").is_dir() else PACKAGE.parent
    sys.argv[1:] = ["run", str(folder / "app.py"), f"--server.port={port}", f"--server.address={host}"]
    if languages.current() != languages.ENGLISH:
        os.environ[languages.OPENING_LANGUAGE] = languages.current()
    languages.chosen.set(None)  # each visitor has their own
    runpy.run_module("streamlit", run_name="__main__")


def _check_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise InputError("commands.port_taken", field="port", port=port, host=host) from error
