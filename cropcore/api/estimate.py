"""The advance estimate's routes. The API stores nothing, so it issues none."""

import json
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from cropcore import Forecaster, Scenario, constants
from cropcore.api import documents
from cropcore.api.documents import DocumentQuestion, DocumentReply
from cropcore.api.routes import Loaded
from cropcore.api.schemas import Name
from cropcore.text.estimate import document

router = APIRouter(responses=documents.FILES)


class SownArea(BaseModel):
    model_config = ConfigDict(extra="forbid")

    district: Name | int
    state: Name | None = None
    crop: Name
    season: Name | None = Field(None, description="By default the crop's main season")
    area_ha: float


class Overruled(BaseModel):
    """An area, and a yield or a production, or one of the three."""

    model_config = ConfigDict(extra="forbid")

    crop: Name = Field(description="A crop, or a group such as foodgrains")
    reason: str = Field(max_length=constants.MAX_REASON_CHARS)
    season: Name | None = Field(None, description="By default the whole year")
    state: Name | None = None
    district: Name | int | None = None
    area_ha: float | None = None
    yield_t_ha: float | None = None
    production_t: float | None = None


class EstimateQuestion(DocumentQuestion):
    scenario: Scenario | None = None
    areas: list[SownArea] = Field([], description="A sowing report")
    overrules: list[Overruled] = Field([], max_length=constants.MAX_OVERRULES)
    targets_t: dict[Name, float] = Field({}, max_length=200, examples=[{"foodgrains": 32e6, "rice kharif": 14e6}])


@router.get("/estimate", response_model=DocumentReply)
def plain_estimate(forecaster: Loaded, question: Annotated[DocumentQuestion, Query()]) -> Response:
    """The advance estimate, as an address that a browser or a spreadsheet can open."""
    return _estimate(forecaster, question)


@router.post("/estimate", response_model=DocumentReply)
def estimate(forecaster: Loaded, question: EstimateQuestion) -> Response:
    """Every crop and season of a state, or of India by state. `overrules` lists ours beside theirs."""
    return _estimate(forecaster, question)


def _estimate(forecaster: Forecaster, question: DocumentQuestion) -> Response:
    result = forecaster.estimate(**question.arguments() | question.model_dump(include={"areas", "overrules"}))
    overrules = json.loads(forecaster.files.to_json(result.overrules))
    return documents.reply(document.of(result, question.letterhead.unit), question, overrules=overrules)
