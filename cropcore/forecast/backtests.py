"""The bundle's out-of-time forecasts, made at harvest."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cropcore.arrays import Bools, Floats, positions
from cropcore.catalog import crops, districts
from cropcore.catalog.crops import Crop
from cropcore.errors import InputError
from cropcore.features.history import Histories
from cropcore.forecast.anchor import FORECAST
from cropcore.forecast.pipeline import Predictions
from cropcore.forecast.query import DEFAULT_LEVEL, Query
from cropcore.forecast.series import Series
from cropcore.models.registry import MODELS, NAIVE
from cropcore.uncertainty import aci, calibration, conformal
from cropcore.uncertainty.distribution import Ties
from cropcore.uncertainty.horizons import GAPS

PLAIN, WITH_ESTIMATE = "backtest", "backtest_with_estimate"
# To stay small, a bundle keeps the forecasts that know the year's estimate only at these gaps.
ESTIMATE_GAPS = (1, 3)
# Columns of the table that all models share. It has the areas' only at a gap of one.
SPREADS = frozendict({PLAIN: ["down", "up"], WITH_ESTIMATE: ["down_with_estimate", "up_with_estimate"]})
AREA_SPREADS = ["area_down", "area_up"]


class Backtests:
    def __init__(self, series: Series) -> None:
        self.series, self.bundle = series, series.bundle

    def has(self, history: Histories, year: int) -> Bools:
        """Which of one crop's series were forecast for a past year."""
        keys = self._keys(crops.by_key(history.crop[0]), 1) if len(history) else self.bundle.table("backtest")
        return np.isin(history.district, keys.district[keys.year == year])

    def predictions(self, model: str, history: Histories, year: int) -> Predictions:
        """For series that it `has`, with last year's records."""
        crop = crops.by_key(history.crop[0])
        keys = self._keys(crop, 1).query("year == @year")
        keys = keys.iloc[positions(keys.district, history.district)]
        return Predictions(
            history=history,
            lead=np.zeros(len(keys)),
            weather_factor=np.ones(len(keys)),
            unanchored_t_ha=np.full(len(keys), np.nan),
            gap_years=np.ones(len(keys), int),
            area_ha=keys.area_ha.to_numpy(float),
            yield_t_ha=self._yields_t_ha(model, crop, keys),
            spread=keys[SPREADS[PLAIN]].to_numpy(),
            area_spread=keys[AREA_SPREADS].to_numpy(),
            ties=Ties.none(len(keys)),
            basis=np.full(len(keys), FORECAST),
        )

    def table(self, query: Query, gap: int = 1, with_estimate: bool = False) -> pd.DataFrame:
        """Every past year of the query's crop and place, with bands and, after the download, what was observed."""
        if gap not in (gaps := ESTIMATE_GAPS if with_estimate else GAPS):
            key = "errors.unknown_gap_with_estimate" if with_estimate else "errors.unknown_gap"
            raise InputError(key, field="gap", choices=list(map(str, gaps)), gap=gap)
        crop, keys = query.crop, self._keys(query.crop, gap)
        keys = keys[query.covers(keys.district.to_numpy())]
        # The naive methods take no notice of an estimate.
        name = WITH_ESTIMATE if with_estimate and not MODELS[query.model].is_naive else PLAIN
        lower_t_ha = upper_t_ha = yield_t_ha = self._yields_t_ha(query.model, crop, keys, name)
        if len(keys):
            lower_t_ha, upper_t_ha = self._bands_t_ha(query, keys, yield_t_ha, name)
        columns = {"district_code": districts.table().index[keys.district], "crop": crop.name, "season": crop.season}
        columns |= {"year": keys.year.to_numpy(int), "yield_t_ha": yield_t_ha}
        columns |= {"lower_t_ha": lower_t_ha, "upper_t_ha": upper_t_ha}
        rows = districts.with_names(pd.DataFrame(columns))
        rows.insert(0, "model", query.model)
        if (records := self.series.evidence.records) is None:
            rows = rows.assign(observed_t_ha=np.nan, observed_ha=np.nan)
        else:
            observed = records[records.crop == crop.name].set_index(["district_code", "season", "year"])
            observed = observed[["yield_t_ha", "area_ha"]].set_axis(["observed_t_ha", "observed_ha"], axis=1)
            rows = rows.join(observed, on=observed.index.names)
        return rows.assign(area_ha=keys.area_ha.to_numpy(float))

    def states(self, query: Query) -> pd.DataFrame:
        """Every past year of the query's crop, in all its seasons, in the query's state or in each."""
        if MODELS[query.model].is_naive:
            raise InputError("errors.no_state_forecast", field="model", name=query.model)
        if query.level != DEFAULT_LEVEL:
            raise InputError("errors.other_band_for_states", field="level", level=DEFAULT_LEVEL)
        rows = self.bundle.table(f"models/{query.model}/states")
        return rows[(rows.crop == query.crop.name) & ((rows.state == query.state) | (query.state is None))]

    def aci_alpha(self, model: str, crop: Crop, year: int, level: float) -> float:
        """ACI's α after every backtested season before `year`."""
        seasons = calibration.seasons(self.bundle.table(f"models/{model}/scores"), crop)
        return aci.season_alphas([season for season in seasons if season.year < year], 1 - level / 100)[-1]

    def _keys(self, crop: Crop, gap: int) -> pd.DataFrame:
        """Rows of the bundle's table, whose index is their position in each model's."""
        keys = self.bundle.table("backtest")
        return keys[(keys.crop == crop.key) & (keys.gap == gap)]

    def _yields_t_ha(self, model: str, crop: Crop, keys: pd.DataFrame, name: str = PLAIN) -> Floats:
        """The naive methods' are worked out from the records."""
        if not MODELS[model].is_naive:
            return self.bundle.table(f"models/{model}/{name}").yield_t_ha.to_numpy(float)[keys.index]
        self.series.evidence.require_records("errors.for_naive_backtest")
        found = np.empty(len(keys))
        for (year, gap), rows in keys.groupby(["year", "gap"]).indices.items():
            recent = self.series.recent(crop, int(year), keys.district.to_numpy()[rows], int(gap), as_published=True)
            found[rows] = recent.naive_t_ha(year)[:, NAIVE.index(model)]
        return found

    def _bands_t_ha(self, query: Query, keys: pd.DataFrame, yield_t_ha: Floats, name: str) -> tuple[Floats, Floats]:
        model, crop, spread = query.model, query.crop, keys[SPREADS[name]].to_numpy()
        if keys.gap.iloc[0] == 1 and name == PLAIN:
            margin = keys.year.map({year: self._margin(replace(query, year=year)) for year in set(keys.year.tolist())})
        elif (query.level, query.band) == (DEFAULT_LEVEL, "scaled"):
            margin = self.bundle.table(f"models/{model}/{name}").margin[keys.index]
        else:
            raise InputError("errors.other_band_at_gap", field="level", level=DEFAULT_LEVEL)
        band = conformal.constant_band if query.band == "constant" else conformal.band
        return band(yield_t_ha, spread, margin.to_numpy(float), np.full(len(keys), crop.ceiling_t_ha))

    def _margin(self, query: Query) -> float:
        fitted, level = self.bundle.calibration(query.model, query.year), query.level
        quantiles = fitted.quantiles[positions(fitted.crop, query.crop.key), 0, 0]
        if query.band == "aci":
            level = 100 * (1 - self.aci_alpha(query.model, query.crop, query.year, level))
        return float(
            conformal.margin_at(quantiles.constant_t_ha if query.band == "constant" else quantiles.scaled, level)
        )
