"""The HTTP API, which the dashboard serves under /api. It takes no paths and stores nothing."""

from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from cropcore import CropcoreError, Forecaster, InputError, RecordsNeededError, __version__
from cropcore.api import estimate, losses, planning, problems, routes
from cropcore.api.language import choose
from cropcore.api.schemas import Problem
from cropcore.catalog.units import as_number
from cropcore.text.catalogue import say

MAX_BODY_MEGABYTES = 2
MAX_BODY_BYTES = MAX_BODY_MEGABYTES * 2**20


def create_app(forecaster: Callable[[], Forecaster] | None = None) -> FastAPI:
    """`forecaster` is called for every request. By default the first request loads the shipped bundle."""
    app = FastAPI(
        title="cropcore",
        summary="Crop yield forecasts for India's districts",
        version=__version__,
        # FastAPI's documentation pages load their scripts from outside.
        docs_url=None,
        redoc_url=None,
        dependencies=[Depends(choose)],
        responses={"4XX": {"model": Problem, "description": "The request cannot be answered"}},
        exception_handlers={CropcoreError: _refused, RequestValidationError: _malformed, HTTPException: _unserved},
    )
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
    app.middleware("http")(_refuse_declared_size)
    app.state.forecaster = forecaster or cache(Forecaster.load)
    app.include_router(routes.router)
    app.include_router(estimate.router)
    app.include_router(losses.router)
    app.include_router(planning.router)
    return app


async def _refuse_declared_size(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    """Starlette's limit would refuse this case in plain text, passing over the handlers."""
    if as_number(request.headers.get("content-length")) > MAX_BODY_BYTES:
        return await _unserved(request, HTTPException(413))
    return await answer(request)


async def _refused(_: Request, error: Any) -> JSONResponse:
    if isinstance(error, InputError):
        return _reply(422, problems.of(error))
    if isinstance(error, RecordsNeededError):
        return _reply(409, problems.saying(str(error), "year"))
    # The message names a folder of the server, which is no business of a client's.
    return _reply(503, problems.saying(say("api.unavailable")))


async def _malformed(_: Request, error: Any) -> JSONResponse:
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return _reply(400, problems.saying(say("api.not_json"), "body"))
    return _reply(422, problems.of(problems.as_input_error(first, first["loc"][1:])))


async def _unserved(_: Request, error: Any) -> JSONResponse:
    status = error.status_code
    message = say("api.too_large", limit=MAX_BODY_MEGABYTES) if status == 413 else f"{error.detail}."
    response = _reply(status, problems.saying(message, "body" if status in (400, 413) else None))
    response.headers.update(error.headers or {})
    return response


def _reply(status: int, problem: Problem) -> JSONResponse:
    return JSONResponse(problem.model_dump(), status)
