"""The shapes of requests and replies. Names and ranges are checked further in, as for every other interface."""

import json
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, SkipValidation, StringConstraints, model_validator

from cropcore import Scenario, constants
from cropcore.catalog.names import MAX_NAME_CHARS

Name = Annotated[str, StringConstraints(max_length=MAX_NAME_CHARS)]


def _with_booleans_spelt(given: Any, depth: int = 4) -> Any:
    """No field is a boolean, and pydantic would take one for a number. None lies deeper than a reported month's."""
    if depth and isinstance(given, dict):
        return {name: _with_booleans_spelt(value, depth - 1) for name, value in given.items()}
    if depth and isinstance(given, list):
        return [_with_booleans_spelt(value, depth - 1) for value in given]
    return json.dumps(given) if isinstance(given, bool) else given


class Spoken(BaseModel):
    language: Name | None = Field(None, description="Of sentences and documents", examples=["hi"])


class AllCrops(Spoken):
    """Without a state it covers all India."""

    model_config = ConfigDict(extra="forbid", str_max_length=MAX_NAME_CHARS)

    state: Name | None = None
    year: Name | int | None = Field(None, description="2026 or '2026-27'; by default the latest season sown")
    model: Name | None = None
    level: float = Field(constants.DEFAULT_LEVEL, description="The band's level, in percent")
    band: Name = Field(constants.BANDS[0], examples=list(constants.BANDS))
    as_of: Name | None = Field(None, description="Use no weather after this month", examples=["2026-08"])

    @model_validator(mode="before")
    @classmethod
    def _true_is_not_one(cls, given: Any) -> Any:
        return _with_booleans_spelt(given)

    def arguments(self) -> dict[str, Any]:
        """For the methods of `Forecaster`."""
        return {name: value for name, value in self if name != "language"}


class Question(AllCrops):
    """Without a district it covers the state, and without a state all India."""

    crop: Name = Field(examples=["wheat"])
    district: Name | int | None = Field(None, description="A name, an old name or an LGD code")
    season: Name | None = Field(None, description="By default the crop's main season")


class ForecastQuestion(Question):
    scenario: Scenario | None = None


class ExplainQuestion(ForecastQuestion):
    method: Literal["shap", "ig", "attention"] = "shap"


class Case(ForecastQuestion):
    name: Name | None = Field(None, description="Comes back in the `scenario` of its rows")


class Batch(Spoken):
    model_config = ConfigDict(extra="forbid")

    # Each is validated apart, so that a bad one spoils only itself.
    cases: list[SkipValidation[Case]] = Field(min_length=1, max_length=constants.MAX_CASES)


class Row(BaseModel):
    """One district's forecast."""

    model: str
    district_code: int
    state: str
    district: str
    crop: str
    season: str
    year: int
    yield_t_ha: float
    lower_t_ha: float
    upper_t_ha: float
    area_ha: float
    mean5_t_ha: float | None
    below_normal_probability: float | None
    lead_months: int
    gap_years: int
    borrowed: bool
    beyond_experience: bool
    unchanged_t_ha: float
    change_pct: float | None


class CaseRow(Row):
    scenario: str
    changes: str
    cautions: str
    error: Literal[""]


class RefusedRow(BaseModel):
    """Stands for a case that has no answer. The other columns are null."""

    scenario: str
    error: str = Field(min_length=1)


class Total(BaseModel):
    """The sum of districts."""

    area_ha: float
    production_t: float
    lower_t: float
    upper_t: float


class Reply(BaseModel):
    model_version: str
    rows: list[dict[str, Any]]


class ForecastReply(Reply):
    basis: str
    cautions: list[str]
    total: Total
    rows: list[Row]  # type: ignore[assignment]


class Problem(BaseModel):
    error: str = Field(description="One sentence, fit to show")
    field: str | None = Field(description="The field at fault, as a path such as cases.2.scenario.rain_pct")
    choices: Sequence[str] = Field(description="Values that would do, where there are few")


class BatchReply(Reply):
    """If there are `errors`, the first one's fields stand beside them too, as in any refusal."""

    rows: list[CaseRow | RefusedRow]  # type: ignore[assignment]
    errors: list[Problem]
