"""The routes of a switch of crops, a projected climate and a scorecard. docs/planning.md has examples."""

import json
from typing import Any

import pandas as pd
from fastapi import APIRouter, Response
from pydantic import Field

from cropcore import Forecaster, Scenario, constants
from cropcore.api import documents
from cropcore.api.documents import DocumentQuestion, DocumentReply, FileOptions
from cropcore.api.routes import Loaded
from cropcore.api.schemas import Name
from cropcore.text import climate_document, score_document, switch_document
from cropcore.text.catalogue import say

MAX_TABLE_CHARS = 2_000_000

router = APIRouter(responses=documents.FILES)


class OfPlace(DocumentQuestion):
    district: Name | int | None = Field(None, description="A name, an old name or an LGD code")
    season: Name | None = Field(None, description="By default the crop's main season")
    scenario: Scenario | None = None


class SwitchQuestion(OfPlace):
    year: Name | int | None = Field(None, description="2027 or '2027-28'; by default the next season to be sown")
    from_crop: Name = Field(examples=["rice"])
    to_crop: Name = Field(examples=["maize"])
    share_pct: float = constants.DEFAULT_SHARE_PCT
    terms: dict[Name, dict[Name, float]] | None = Field(None, examples=[{"maize": {"inr_per_quintal": 2000}}])


class ClimateQuestion(OfPlace):
    crop: Name = Field(examples=["wheat"])
    climate: Name | None = Field(None, description="In place of the scenario's", examples=["ssp245:2050"])


class ScoreQuestion(FileOptions):
    table: str = Field(max_length=MAX_TABLE_CHARS, description="The past forecasts, as the text of a CSV file")
    answers: dict[Name, Name] | None = Field(None, description="To the `questions` of an earlier reply, by topic")
    gap: int = Field(1, description="The age in years of the district records behind our forecasts")
    model: Name | None = None


@router.post("/switch", response_model=DocumentReply)
def switch(forecaster: Loaded, question: SwitchQuestion) -> Response:
    """A row for each crop and their total, with `districts` and the `terms` that were used."""
    result = forecaster.switch(**question.arguments())
    terms = result.terms.assign(source=result.terms.source.map(str))
    beside = {"year": result.query.year, "districts": _rows(result.districts), "terms": _rows(terms)}
    return documents.reply(switch_document.of(result, question.letterhead.unit), question, **beside)


@router.post("/climate", response_model=DocumentReply)
def climate(forecaster: Loaded, question: ClimateQuestion) -> Response:
    """One row a district, with the same figures for the `whole` place, and its yield in the weather of past `years`."""
    result = forecaster.climate_change(**question.arguments())
    beside = {"whole": result.whole.to_dict(), "years": _rows(result.by_year)}
    return documents.reply(climate_document.of(result, question.letterhead.unit), question, **beside)


@router.post("/score", response_model=DocumentReply)
def score(forecaster: Loaded, question: ScoreQuestion) -> Response:
    """A row each for `yours`, `ours` and `mean5`, with a `verdict`, the `cases`, those `left_out` and `questions`."""
    reading = forecaster.data.read_forecasts(question.table.encode(errors="replace"), "table", question.answers)
    card = forecaster.score(reading, question.gap, question.model)
    beside = {
        "verdict": card.against("ours").verdict,
        "cases": _rows(card.cases),
        "left_out": _rows(card.left_out.assign(reason=card.left_out.reason.map(say))),
        "questions": [{"topic": q.topic, "text": str(q.text), "choices": q.choices} for q in reading.questions],
    }
    return documents.reply(score_document.of(card, question.letterhead.unit), question, **beside)


def _rows(frame: pd.DataFrame) -> list[dict[str, Any]]:
    return json.loads(Forecaster.files.to_json(frame))
