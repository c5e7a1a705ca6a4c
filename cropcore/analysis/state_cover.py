"""A state's PMFBY claims: each district's and crop's, and how large their total can be in a bad year."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from cropcore.analysis import insurance
from cropcore.analysis.origin import Origin
from cropcore.catalog import crops, districts, prices
from cropcore.catalog.crops import Crop
from cropcore.catalog.units import as_number
from cropcore.errors import InputError
from cropcore.evidence.records import of_crop
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import Query
from cropcore.forecast.result import Forecast

DEFAULT_INSURED_PCT = 30
MAX_INR_HA = 10_000_000
# A hectare of cane is worth several of grain, so assuming it insured would swamp the total. It counts if it is named.
ONLY_IF_NAMED = ("sugarcane",)
RETURN_YEARS = (10, 20)
DRAWS = 2000
AMOUNTS = ["insured_ha", "sum_insured_inr", "expected_claim_inr"]
type Sums = Mapping[str, float | str]


@dataclass(frozen=True)
class Terms:
    """`insured_pct` is of each crop's area. `sums_inr_ha` are the user's own sums insured, by the crop's name."""

    indemnity_pct: float = insurance.DEFAULT_INDEMNITY_PCT
    insured_pct: float = DEFAULT_INSURED_PCT
    sums_inr_ha: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def checked(cls, indemnity_pct: float, insured_pct: float, sums_inr_ha: Sums | None) -> Self:
        insurance.check_indemnity(indemnity_pct := as_number(indemnity_pct))
        if not 0 < (insured_pct := as_number(insured_pct)) <= 100:
            raise InputError("insurance.share_out_of_range", field="insured")
        if not isinstance(given := {} if sums_inr_ha is None else sums_inr_ha, Mapping):
            raise InputError("insurance.sums_by_crop", field="sums")
        sums = {crops.find(str(name)).name: as_number(typed) for name, typed in given.items()}
        if not all(0 < inr <= MAX_INR_HA for inr in sums.values()):
            raise InputError("insurance.sum_a_hectare_out_of_range", field="sums", limit=MAX_INR_HA)
        return cls(indemnity_pct, insured_pct, sums)


@dataclass(frozen=True, eq=False)
class StateCover:
    """`table` has a row a district and crop; docs/insurance.md describes it. `draws_inr` has a row a district code,
    and a column for each of `DRAWS` possible years. Crops that are `left_out` have no sum insured."""

    forecasts: Sequence[Forecast]
    terms: Terms
    origin: Origin
    table: pd.DataFrame
    draws_inr: pd.DataFrame
    left_out: Sequence[Crop]

    @classmethod
    def of(
        cls,
        engine: Engine,
        queries: Sequence[Query],
        terms: Terms,
        progress: Callable[[int, int], None] | None = None,
    ) -> Self:
        """`queries` differ only in their crop."""
        place, is_one_crop = queries[0], len({query.crop.name for query in queries}) == 1
        codes = districts.table().index[place.covers(np.arange(len(districts.table())))]
        earlier = insurance.last_seven(engine.evidence, place.year, codes)
        grown = [query for query in queries if len(engine.histories(query))]
        insured = [query for query in grown if _has_sum(query, terms, is_one_crop)]
        if not insured:
            key = "insurance.no_sum_insured" if grown else "insurance.nothing_grown"
            raise InputError(key, field="sums" if grown else "crop", place=place.place, year=place.year)

        forecasts, parts, draws_inr = [], [], pd.DataFrame(0.0, codes, range(DRAWS))
        for done, query in enumerate(insured, 1):
            forecasts.append(forecast := engine.run(query))
            parts.append(rows := _claims(forecast, of_crop(earlier, query.crop), terms))
            shares = insurance.claim_share(rows[["threshold_t_ha"]].to_numpy(), forecast.draws(DRAWS).yield_t_ha)
            draws_inr.loc[rows.district_code] += np.nan_to_num(rows[["sum_insured_inr"]].to_numpy() * shares)
            if progress:
                progress(done, len(insured))
        table = pd.concat(parts).query("sum_insured_inr > 0").sort_values("expected_claim_inr", ascending=False)
        if table.empty:
            raise InputError("insurance.nothing_grown", field="crop", place=place.place, year=place.year)
        left_out = [query.crop for query in grown if query not in insured]
        return cls(forecasts, terms, Origin.of(engine, place.model), table.reset_index(drop=True), draws_inr, left_out)

    @property
    def query(self) -> Query:
        """That of its first crop."""
        return self.forecasts[0].query

    @cached_property
    def total(self) -> pd.Series:
        """With the claims that one year in ten, and in twenty, would exceed. They are not sums of the districts'."""
        sums, years = self.table[AMOUNTS].sum(), self.draws_inr.sum()
        bad_years = {f"one_in_{n}_claim_inr": years.quantile(1 - 1 / n) for n in RETURN_YEARS}
        return pd.Series({**sums, "expected_claim_pct": _claim_pct(sums), **bad_years})

    @cached_property
    def districts(self) -> pd.DataFrame:
        """Each one's crops together, with the `crop` and `season` of its largest claim."""
        rows = self._summed(["district_code", "state", "district"])
        largest = self.table.drop_duplicates("district_code").set_index("district_code")[["crop", "season"]]
        one_in_ten = self.draws_inr.quantile(0.9, axis=1).rename("one_in_10_claim_inr")
        return rows.join(largest, on="district_code").join(one_in_ten, on="district_code")

    @cached_property
    def crops(self) -> pd.DataFrame:
        rows = self._summed(["crop", "season"])
        return rows.assign(sum_insured_inr_ha=rows.sum_insured_inr / rows.insured_ha)

    def _summed(self, keys: list[str]) -> pd.DataFrame:
        sums = self.table.groupby(keys, as_index=False)[AMOUNTS].sum()
        sums["expected_claim_pct"] = _claim_pct(sums)
        return sums.sort_values("expected_claim_inr", ascending=False, ignore_index=True)


def _has_sum(query: Query, terms: Terms, is_named: bool) -> bool:
    is_assumed = prices.find(query.crop, query.year).inr_per_quintal is not None
    return query.crop.name in terms.sums_inr_ha or (is_assumed and (is_named or query.crop.name not in ONLY_IF_NAMED))


def _claims(forecast: Forecast, earlier: pd.DataFrame, terms: Terms) -> pd.DataFrame:
    """A district without a record of its own has no threshold, and so no figures."""
    query, codes = forecast.query, forecast.places.district_code
    average_t_ha = insurance.averages_t_ha(earlier).reindex(codes).to_numpy()
    threshold_t_ha, insured_ha = average_t_ha * terms.indemnity_pct / 100, forecast.area_ha * terms.insured_pct / 100
    assumed_inr_ha = average_t_ha * prices.find(query.crop, query.year).inr_per_tonne
    inr_ha = np.where(np.isnan(average_t_ha), np.nan, terms.sums_inr_ha.get(query.crop.name, assumed_inr_ha))
    share = insurance.claim_share(threshold_t_ha[:, None], forecast.distribution_t_ha).mean(axis=1)
    return forecast.places.assign(
        crop=query.crop.name,
        season=query.crop.season,
        year=query.year,
        yield_t_ha=forecast.yield_t_ha,
        threshold_t_ha=threshold_t_ha,
        threshold_last_year=earlier.groupby("district_code").year.max().reindex(codes).astype("Int64").array,
        insured_ha=insured_ha,
        sum_insured_inr_ha=inr_ha,
        sum_is_assumed=query.crop.name not in terms.sums_inr_ha,
        sum_insured_inr=insured_ha * inr_ha,
        claim_probability=forecast.chance_below(threshold_t_ha),
        expected_claim_pct=100 * share,
        expected_claim_inr=insured_ha * inr_ha * share,
    )


def _claim_pct[Amounts: (pd.Series, pd.DataFrame)](sums: Amounts) -> pd.Series:
    return 100 * sums.expected_claim_inr / sums.sum_insured_inr
