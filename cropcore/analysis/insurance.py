"""Crop insurance under PMFBY: the threshold yield, and the claim over a forecast's whole distribution."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cropcore.arrays import Floats
from cropcore.catalog import districts
from cropcore.catalog.crops import Crop
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import as_number
from cropcore.errors import InputError
from cropcore.evidence import Evidence
from cropcore.evidence.estimates import OFFICIAL_LEVEL_YEAR
from cropcore.evidence.records import SERIES, of_crop
from cropcore.forecast.query import Query
from cropcore.forecast.result import Forecast
from cropcore.messages import Message
from cropcore.uncertainty.conformal import PROBABILITIES

YEARS, BEST_YEARS = 7, 5
INDEMNITIES_PCT = (70, 80, 90)
DEFAULT_INDEMNITY_PCT = 80
DEFAULT_SUM_INSURED_INR = 60_000
MAX_SUM_INSURED_INR = 1e12
MAX_KG_HA = 500_000
MAX_PASTED_CHARS = 500
KG_PER_TONNE = 1000
ONE_IN_TEN = int(np.searchsorted(PROBABILITIES, 0.1))
RECORDS, ENTERED, NOTIFIED = "records", "entered yields", "notified"
NUMBER = r"-?(?:\d{1,3}(?:,\d{2,3})*,\d{3}|\d+)(?:\.\d+)?"


def best_mean(yields: Floats) -> Floats:
    """The mean of the best five along the last axis, or of all if they are fewer.

    >>> float(best_mean(np.array([4500, 3750, 2000, 4250, 1800, 4300, 1750])))
    3760.0
    """
    return np.sort(yields, axis=-1)[..., -BEST_YEARS:].mean(axis=-1)


def last_seven(
    evidence: Evidence, year: int, district_codes: Collection[int], crop: Crop | None = None
) -> pd.DataFrame:
    """Each series' last seven records before `year`, oldest first. They are those that the forecasts rest on: cleaned,
    and on that year's level. A threshold on another level would promise claims, or hide them, in any weather."""
    evidence.require_records("insurance.threshold_from_records")
    rows = evidence.on_level_of(year).cleaned
    rows = rows[(rows.year < year) & rows.district_code.isin(district_codes)]
    return (of_crop(rows, crop) if crop else rows).sort_values("year").groupby(SERIES).tail(YEARS)


def averages_t_ha(earlier: pd.DataFrame) -> pd.Series:
    """`best_mean` by district code, from one crop's `last_seven`."""
    best = earlier.sort_values("yield_t_ha").groupby("district_code").tail(BEST_YEARS)
    return best.groupby("district_code").yield_t_ha.mean()


def claim_share(threshold: Floats | float, actual: Floats | float) -> Floats:
    """The claim as a share of the sum insured."""
    return np.maximum(threshold - actual, 0) / threshold


def parse_yields(text: str) -> list[float]:
    """Seven numbers as people type or paste them, with or without their years.

    >>> parse_yields("2016-17: 4,500; 3,750 2000, 4250, 1800, 4300, 1750")[:3]
    [4500.0, 3750.0, 2000.0]
    """
    if len(text) > MAX_PASTED_CHARS:
        raise InputError("insurance.too_long", field="yields", limit=MAX_PASTED_CHARS)
    text = re.sub(r"(?i)\b20\d\d[-–/](?:20)?\d\d\b:?|kg/ha", " ", text)
    words = [word.strip(",") for word in re.split(r"[\s;|]+", text) if word.strip(",")]
    # A comma groups digits if the numbers are told apart without it.
    if len(words) == 1 or not all(re.fullmatch(NUMBER, word) for word in words) or _count(words) == YEARS:
        words = [part for word in words for part in word.split(",") if part]
    if wrong := [word for word in words if not re.fullmatch(NUMBER, word)]:
        raise InputError("insurance.not_a_yield", field="yields", text=wrong[0][:20], years=YEARS)
    return [float(word.replace(",", "")) for word in words]


def _count(words: list[str]) -> int:
    return sum(word.count(",") + 1 for word in words)


def check_indemnity(indemnity_pct: float) -> None:
    if indemnity_pct not in INDEMNITIES_PCT:
        raise InputError("insurance.unknown_indemnity", field="indemnity", levels=INDEMNITIES_PCT, pct=indemnity_pct)


@dataclass(frozen=True, eq=False)
class Threshold:
    """`yields_t_ha` is labelled by crop year, or by position where the years are unknown; empty if it was notified."""

    t_ha: float
    indemnity_pct: float
    source: str
    yields_t_ha: pd.Series

    @classmethod
    def of(cls, yields_t_ha: pd.Series, indemnity_pct: float, source: str) -> Threshold:
        return cls(float(best_mean(yields_t_ha.to_numpy())) * indemnity_pct / 100, indemnity_pct, source, yields_t_ha)

    @property
    def average_t_ha(self) -> float:
        return self.t_ha * 100 / self.indemnity_pct

    @property
    def dropped(self) -> list[str]:
        """The worst years, in their order."""
        is_dropped = self.yields_t_ha.rank(method="first", ascending=False) > BEST_YEARS
        return self.yields_t_ha.index[is_dropped].tolist()


@dataclass(frozen=True, eq=False)
class Cover:
    """One district's insurance for one season. Claims are in rupees on `sum_insured_inr`."""

    forecast: Forecast
    threshold: Threshold
    sum_insured_inr: float
    published_t_ha: pd.Series  # the district's records by the year's label; empty until they are downloaded

    @classmethod
    def of(
        cls,
        evidence: Evidence,
        forecast: Forecast,
        indemnity_pct: float = DEFAULT_INDEMNITY_PCT,
        sum_insured_inr: float = DEFAULT_SUM_INSURED_INR,
        yields_kg_ha: Sequence[float] | None = None,
        threshold_kg_ha: float | None = None,
    ) -> Cover:
        """The threshold is as notified, or from seven yields, or else from the records before the season."""
        query = forecast.query
        if query.district is None:
            raise InputError("insurance.needs_district", field="district")
        indemnity_pct, sum_insured_inr = as_number(indemnity_pct), as_number(sum_insured_inr)
        check_indemnity(indemnity_pct)
        if not 0 < sum_insured_inr <= MAX_SUM_INSURED_INR:
            raise InputError("insurance.sum_out_of_range", field="sum_insured")
        if yields_kg_ha is not None and threshold_kg_ha is not None:
            raise InputError("insurance.yields_or_threshold", field="threshold")
        if threshold_kg_ha is not None:
            notified_t_ha = _in_t_ha([threshold_kg_ha], forecast, "threshold")[0]
            threshold = Threshold(float(notified_t_ha), indemnity_pct, NOTIFIED, pd.Series(dtype=float))
        elif yields_kg_ha is not None:
            if isinstance(yields_kg_ha, str | bytes) or not isinstance(yields_kg_ha, Collection):
                yields_kg_ha = parse_yields(str(yields_kg_ha))
            if len(yields_kg_ha) != YEARS:
                raise InputError("insurance.wrong_count", field="yields", years=YEARS, found=len(yields_kg_ha))
            labels = [f"Year {n}" for n in range(1, YEARS + 1)]
            threshold = Threshold.of(
                pd.Series(_in_t_ha(yields_kg_ha, forecast, "yields"), labels), indemnity_pct, ENTERED
            )
        else:
            if (earlier := last_seven(evidence, query.year, [query.district.code], query.crop)).empty:
                raise InputError("insurance.no_earlier_records", field="yields", place=query.place, year=query.year)
            threshold = Threshold.of(_by_year(earlier), indemnity_pct, RECORDS)
        published = pd.Series(dtype=float) if evidence.records is None else _recorded(evidence, query)
        return cls(forecast, threshold, sum_insured_inr, published)

    @property
    def recorded_t_ha(self) -> float:
        """The season's own record; NaN while there is none."""
        return float(self.published_t_ha.get(year_label(self.forecast.query.year), math.nan))

    def claim_inr(self, yield_t_ha: Floats | float) -> Floats:
        return self.sum_insured_inr * claim_share(self.threshold.t_ha, yield_t_ha)

    @property
    def claim_probability(self) -> float:
        return float(self.forecast.chance_below(self.threshold.t_ha)[0])

    @property
    def expected_claim_inr(self) -> float:
        """Over every outcome. The claim at the forecast itself is usually zero."""
        return float(self.claim_inr(self.forecast.distribution_t_ha[0]).mean())

    @property
    def one_in_ten_claim_inr(self) -> float:
        """The claim that one season in ten would exceed."""
        return float(self.claim_inr(self.forecast.distribution_t_ha[0, ONE_IN_TEN]))

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row. docs/insurance.md describes the columns."""
        threshold = self.threshold
        return self.forecast.table.loc[:, :"upper_t_ha"].assign(
            threshold_source=threshold.source,
            dropped_years=" and ".join(threshold.dropped),
            average_t_ha=threshold.average_t_ha,
            indemnity_pct=int(threshold.indemnity_pct),
            threshold_t_ha=threshold.t_ha,
            sum_insured_inr=float(self.sum_insured_inr),
            claim_probability=self.claim_probability,
            expected_claim_inr=self.expected_claim_inr,
            one_in_ten_claim_inr=self.one_in_ten_claim_inr,
        )

    def cautions(self) -> list[str]:
        query, threshold, found = self.forecast.query, self.threshold, []
        years, latest = threshold.yields_t_ha.index.tolist(), [year_label(query.year - n) for n in range(YEARS, 0, -1)]
        if threshold.source == RECORDS and len(years) < YEARS:
            key = "insurance.few_years" if len(years) > BEST_YEARS else "insurance.very_few_years"
            found.append(Message(key, found=len(years), years=YEARS, best=BEST_YEARS))
        if threshold.source == RECORDS and not set(years) <= set(latest):
            found.append(
                Message("insurance.old_years", first=years[0], last=years[-1], start=latest[0], end=latest[-1])
            )
        if threshold.source == RECORDS:
            change_pct = 100 * (threshold.average_t_ha / best_mean(self.published_t_ha[years].to_numpy()) - 1)
            if abs(change_pct) >= 1:
                key = "insurance.restated" if query.year >= OFFICIAL_LEVEL_YEAR else "insurance.mended"
                found.append(Message(key, change_pct=change_pct, year=OFFICIAL_LEVEL_YEAR))
        if threshold.source != RECORDS and query.crop.share_of_priced_produce < 1:
            found.append(Message("insurance.same_product", product=query.crop.product))
        if (ratio := self.forecast.yield_t_ha[0] / threshold.average_t_ha) < 0.5:
            found.append(Message("insurance.mid_season_relief"))
        if threshold.source != RECORDS and not 0.5 <= ratio <= 2:
            found.append(Message("insurance.far_from_forecast"))
        return list(map(str, found))


def _in_t_ha(kg_ha: Sequence[float], forecast: Forecast, field: str) -> Floats:
    values = np.array([as_number(each) for each in kg_ha])
    crop, subject = forecast.query.crop, Message(f"insurance.{field}")
    if not ((values >= 0) & (values <= MAX_KG_HA)).all():
        raise InputError("insurance.out_of_range", field=field, subject=subject, limit=MAX_KG_HA)
    if values.max() < KG_PER_TONNE * crop.floor_t_ha:
        raise InputError("insurance.too_little", field=field, subject=subject, kg_ha=values.max(), crop=crop)
    return values / KG_PER_TONNE


def _recorded(evidence: Evidence, query: Query) -> pd.Series:
    """The district's yields as published, by the year's label."""
    rows = of_crop(evidence.require_records("insurance.threshold_from_records"), query.crop)
    return _by_year(rows[query.covers(districts.positions(rows.district_code))])


def _by_year(rows: pd.DataFrame) -> pd.Series:
    return rows.set_index("year").yield_t_ha.rename(index=year_label)
