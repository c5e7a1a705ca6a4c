"""The routes of the crop watch and of a state's insurance. Each can be opened as an address, or posted with more."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import Field

from cropcore import Scenario, constants
from cropcore.api import documents
from cropcore.api.documents import DocumentQuestion
from cropcore.api.routes import Loaded
from cropcore.api.schemas import Name
from cropcore.text import state_cover
from cropcore.text import watch as watch_text

router = APIRouter()
DOCUMENT: dict[str, Any] = {"response_model": documents.DocumentReply, "responses": documents.FILES}


class WatchQuestion(DocumentQuestion):
    since: Name | None = Field(None, description="By default the month before", examples=["2026-07"])


class PricedWatchQuestion(WatchQuestion):
    inr_per_quintal: dict[Name, float] | None = Field(None, description="In place of support prices, by crop")


class InsuranceQuestion(DocumentQuestion):
    crop: Name | None = Field(None, description="By default all that have a support price, except sugarcane")
    season: Name | None = None
    indemnity_pct: float = constants.DEFAULT_INDEMNITY_PCT
    insured_pct: float = Field(constants.DEFAULT_INSURED_PCT, description="Of each crop's area; assumed")


class OwnInsuranceQuestion(InsuranceQuestion):
    sums_inr_ha: dict[Name, float] | None = Field(None, description="In place of assumed sums insured, by crop")
    scenario: Scenario | None = None


@router.get("/watch", **DOCUMENT)
def plain_watch(forecaster: Loaded, question: Annotated[WatchQuestion, Query()]) -> Response:
    """The crop watch at support prices."""
    return watch(forecaster, PricedWatchQuestion(**dict(question)))


@router.post("/watch", **DOCUMENT)
def watch(forecaster: Loaded, question: PricedWatchQuestion) -> Response:
    """A row for each district and crop in the ground, the largest expected loss first."""
    asked = {name: value for name, value in question.arguments().items() if name not in ("level", "band")}
    return documents.reply(watch_text.document(forecaster.watch(**asked)), question)


@router.get("/insurance", **DOCUMENT)
def plain_insurance(forecaster: Loaded, question: Annotated[InsuranceQuestion, Query()]) -> Response:
    """A state's claims on assumed sums insured, without a scenario."""
    return insurance(forecaster, OwnInsuranceQuestion(**dict(question)))


@router.post("/insurance", **DOCUMENT)
def insurance(forecaster: Loaded, question: OwnInsuranceQuestion) -> Response:
    """Expected PMFBY claims by district and crop, with their `total` and its bad years. It needs the records."""
    cover = forecaster.insure_state(**question.arguments())
    return documents.reply(state_cover.document(cover), question, total=cover.total.to_dict())
