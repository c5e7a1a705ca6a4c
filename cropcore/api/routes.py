"""What the API answers. docs/api.md has examples."""

from dataclasses import asdict
from typing import Annotated, Any

import pandas as pd
from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import ValidationError

from cropcore import MODELS, Forecaster, InputError, __version__, constants
from cropcore.api import documents, problems, schemas
from cropcore.api.schemas import Name
from cropcore.catalog import crops, districts
from cropcore.catalog.names import MAX_NAME_CHARS

router = APIRouter()


def _forecaster(request: Request) -> Forecaster:
    return request.app.state.forecaster()


Loaded = Annotated[Forecaster, Depends(_forecaster)]


@router.get("/", include_in_schema=False)
def index() -> RedirectResponse:
    return RedirectResponse("openapi.json")


@router.get("/health")
def health(forecaster: Loaded) -> dict[str, Any]:
    """Answers once the bundle has been opened, with its version and where its data ends."""
    manifest = forecaster.manifest
    return {
        "status": "ok",
        "version": __version__,
        "model_version": manifest.version,
        "last_record_year": manifest.last_record_year,
        "last_weather_month": manifest.last_weather_month,
    }


@router.get("/catalogue")
def catalogue(forecaster: Loaded) -> dict[str, Any]:
    """The crops, states, years and models on offer, and the range of each change in a scenario."""
    models = [MODELS[name] for name in forecaster.models]
    return {
        "crops": [
            {"crop": crop.name, "season": crop.season, "label": crop.label, "is_default": crop.is_default}
            for crop in forecaster.crops
        ],
        "states": districts.states(),
        "years": list(forecaster.years),
        "models": [
            {"model": m.name, "label": m.label, "summary": m.summary, "responds_to": sorted(m.responds_to)}
            for m in models
        ],
        "default_model": forecaster.model_name(),
        "scenario_limits": {name: [change.low, change.high] for name, change in constants.CHANGES.items()},
    }


@router.get("/catalogue/districts", response_model=schemas.Reply)
def catalogue_districts(
    forecaster: Loaded, state: Name | None = None, crop: Name | None = None, season: Name | None = None
) -> Response:
    """Today's districts with their LGD codes and centres. With a crop, only those that have a forecast of it."""
    rows = districts.table().reset_index()
    if state:
        rows = rows[rows.state == districts.find_state(state)]
    if crop:
        grown, series = crops.find(crop, season), forecaster.available()
        series = series[(series.crop == grown.name) & (series.season == grown.season)]
        rows = rows[rows.district_code.isin(series.district_code)]
    elif season:
        raise InputError("api.season_needs_crop", field="season")
    return _reply(forecaster, rows)


@router.get("/forecast", response_model=schemas.ForecastReply)
def plain_forecast(forecaster: Loaded, question: Annotated[schemas.Question, Query()]) -> Response:
    """A forecast without a scenario, as an address that a browser or a spreadsheet can open."""
    return _forecast(forecaster, question)


@router.post("/forecast", response_model=schemas.ForecastReply)
def forecast(forecaster: Loaded, question: schemas.ForecastQuestion) -> Response:
    """One row a district, with their total and what a reader must be told."""
    return _forecast(forecaster, question)


@router.post("/forecast/batch", response_model=schemas.BatchReply)
def forecast_batch(forecaster: Loaded, question: schemas.Batch) -> Response:
    """Many forecasts in one table, in the order asked. A bad case has one row, with its `error`, and is in `errors`."""
    batch = forecaster.run_batch([_case(given) for given in question.cases])
    errors = [problems.of(error).model_dump() for error in batch.errors]
    return _reply(forecaster, batch.table, errors=errors, **(errors[0] if errors else {}))


@router.post("/explain", response_model=schemas.Reply)
def explain(forecaster: Loaded, question: schemas.ExplainQuestion) -> Response:
    """One district's forecast, explained. With `shap` and `ig`, rows have a `driver` and its `effect_t_ha`."""
    return _reply(forecaster, forecaster.explain(**question.arguments()))


def _case(given: Any) -> dict[str, Any]:
    if not isinstance(given, dict):
        return {"error": InputError("errors.case_not_a_mapping", field="")}
    try:
        return schemas.Case.model_validate(given).arguments()
    except ValidationError as error:
        fault, name = error.errors()[0], given.get("name")
        return {
            "name": name[:MAX_NAME_CHARS] if isinstance(name, str) and name.isprintable() else None,
            "error": problems.as_input_error(fault, fault["loc"]),
        }


def _forecast(forecaster: Forecaster, question: schemas.Question) -> Response:
    result = forecaster.predict(**question.arguments())
    basis, cautions = " ".join(map(str, filter(None, (result.cause, *result.basis)))), list(map(str, result.cautions))
    beside = {"basis": basis, "cautions": cautions, "total": asdict(result.total())}
    return _reply(forecaster, result.table_with_change, **beside)


def _reply(forecaster: Forecaster, rows: pd.DataFrame, **beside: object) -> Response:
    return documents.rows_reply(forecaster.manifest.version, rows, **beside)
