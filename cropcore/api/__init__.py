"""The HTTP API, which the dashboard serves under /api. It takes no paths and stores nothing."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from cropcore import CaseError, CropcoreError, Forecaster, InputError, RecordsNeededError, __version__, constants
from cropcore.api import routes
from cropcore.api.schemas import Problem
from cropcore.catalog.variables import REPORTED
from cropcore.text.catalogue import say

MAX_BODY_BYTES = 2 * 2**20
MAX_MESSAGE_CHARS = 400


def create_app(forecaster: Callable[[], Forecaster] | None = None) -> FastAPI:
    """`forecaster` is called for every request. By default the first request loads the shipped bundle."""
    app = FastAPI(
        title="cropcore",
        summary="Crop yield forecasts for India's districts",
        version=__version__,
        # FastAPI's documentation pages load their scripts from outside.
        docs_url=None,
        redoc_url=None,
        max_body_size=MAX_BODY_BYTES,
        responses={"4XX": {"model": Problem, "description": "The request cannot be answered"}},
        exception_handlers={CropcoreError: _refused, RequestValidationError: _malformed, HTTPException: _unserved},
    )
    app.state.forecaster = forecaster or cache(Forecaster.load)
    app.include_router(routes.router)
    return app


async def _refused(_: Request, error: Any) -> JSONResponse:
    if isinstance(error, InputError):
        case = f"cases.{error.position}." if isinstance(error, CaseError) else ""
        return _problem(
            422,
            str(error),
            case + "scenario." * (error.field in constants.SCENARIO_FIELDS) + error.field,
            error.choices,
        )
    if isinstance(error, RecordsNeededError):
        return _problem(409, str(error), "year")
    # The message names a folder of the server, which is no business of a client's.
    return _problem(503, say("api.unavailable"))


async def _malformed(_: Request, error: Any) -> JSONResponse:
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return _problem(400, say("api.not_json"), "body")
    # Pydantic adds the names of the types that it tried, such as `dict[str,float]`.
    path = [str(part) for part in first["loc"][1:] if "[" not in str(part) and part not in ("int", "constrained-str")]
    if isinstance(cause := first.get("ctx", {}).get("error"), InputError):
        path += [cause.field] * (any(cause.field == each.name for each in REPORTED) or cause.field not in path)
        return _problem(422, str(cause), ".".join(path), cause.choices)
    if not path:
        return _problem(422, say("api.not_an_object"), "body")
    is_unknown = first["type"] in ("extra_forbidden", "unexpected_keyword_argument")
    key = "api.unknown_field" if is_unknown else "api.invalid_field"
    return _problem(422, say(key, field=path[-1], reason=first["msg"]), ".".join(path))


async def _unserved(_: Request, error: Any) -> JSONResponse:
    response = _problem(error.status_code, f"{error.detail}.", "body" if error.status_code in (400, 413) else None)
    response.headers.update(error.headers or {})
    return response


def _problem(status: int, message: str, field: str | None = None, choices: Sequence[str] = ()) -> JSONResponse:
    field = field and field[:MAX_MESSAGE_CHARS]
    return JSONResponse(Problem(error=message[:MAX_MESSAGE_CHARS], field=field, choices=choices).model_dump(), status)
