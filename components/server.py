"""What the server does besides running pages: the cookie, the map's shapes, the API and warming up."""

import gzip
import json
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from importlib import import_module
from typing import Any

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from components import ROOT, access, streamlit_internals
from cropcore import CropcoreError
from cropcore.text import languages
lazy from components.selection import Selection
lazy from cropcore import Forecaster
lazy from cropcore.api import create_app
lazy from cropcore.catalog import shapes

SHELL = ROOT / "components" / "shell.py"


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """The models load while the browser is still fetching the page."""
    streamlit_internals.skip_repl_check()
    # A traceback names the server's folders, so it goes to the console alone.
    st.set_option("client.showErrorDetails", "type")
    threading.Thread(target=_warm_up, daemon=True).start()
    yield


def _warm_up() -> None:
    """Works out and writes the opening page's figure, which loads everything that it needs."""
    # The first visitor meets the same error, and is shown it.
    with suppress(CropcoreError):
        forecaster = Forecaster.shared()
        opening = Selection.default(forecaster.choices)
        opening.unit.text(forecaster.forecast(**opening.options).yield_t_ha.item())
    import_module("components.measures")


def _forecast_page(request: Request) -> Response:
    """Streamlit serves the opening page only at the root."""
    return RedirectResponse(f"./?{request.url.query}")


def _font(request: Request) -> Response:
    language, weight = request.path_params["language"], request.path_params["weight"]
    if language not in languages.available() or weight not in languages.WEIGHTS:
        raise HTTPException(404)
    return FileResponse(languages.font(language, weight), headers={"Cache-Control": "max-age=86400"})


def _shapes(request: Request) -> Response:
    if (language := request.query_params.get("language", languages.ENGLISH)) not in languages.available():
        raise HTTPException(404)
    content = _packed_shapes(request.path_params["layer"], request.query_params.get("state"), language)
    headers = {"Content-Encoding": "gzip", "Cache-Control": "max-age=3600"}
    return Response(content, media_type="application/geo+json", headers=headers)


@cache
def _packed_shapes(layer: str, state: str | None, language: str) -> bytes:
    if layer not in ("districts", "states") or not (features := shapes.features(layer, state)):  # type: ignore[arg-type]
        raise HTTPException(404)
    with languages.in_language(language):
        features = [shape | {"properties": _with_name(shape["properties"])} for shape in features]
    return gzip.compress(json.dumps({"type": "FeatureCollection", "features": features}).encode(), compresslevel=3)


def _with_name(properties: dict[str, Any]) -> dict[str, Any]:
    return properties | {"district": languages.named(name)} if (name := properties.get("district")) else properties


class _LazyApi:
    """FastAPI is imported by the API's first request, so that it costs the dashboard's start nothing."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        api = await run_in_threadpool(_api)
        await api(scope, receive, send)


@cache
def _api() -> ASGIApp:
    return create_app(Forecaster.shared)


ROUTES = [
    Route("/forecast", _forecast_page),
    Route("/shapes/{layer}.json", _shapes),
    Route("/fonts/{language}/{weight}.ttf", _font),
    Mount("/api", _LazyApi()),
]
MIDDLEWARE = [Middleware(access.VisitorCookie)]
