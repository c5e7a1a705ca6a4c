"""The raw causes of a forecast, in a person's units. Scenarios and explanations edit these."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cropcore.arrays import Floats, Ints
from cropcore.evidence.climate import Climate
from cropcore.evidence.farms import Farms
from cropcore.features.history import HISTORY
from cropcore.features.rows import Rows
from cropcore.features.weather import Weather


@dataclass(frozen=True, eq=False)
class Drivers(Rows):
    """`irrigated_share` and `fertiliser_kg_ha` are as recorded; a scenario's changes stand beside them."""

    crop: Ints
    district: Ints
    weather: Weather
    gap_years: Ints
    baseline_t_ha: Floats
    naive_t_ha: Floats  # [row, (five-year mean, trend)]
    history: Floats  # [row, HISTORY]
    soil: Floats  # [row, SOIL]
    irrigated_share: Floats
    fertiliser_kg_ha: Floats
    input_gains: Floats  # [row, (irrigation, fertiliser)]
    added_irrigated_share: Floats
    added_fertiliser_kg_ha: Floats

    @classmethod
    def of(cls, series: pd.DataFrame, year: Ints | int, climate: Climate, farms: Farms) -> Drivers:
        """For rows of `history.summarise`, in a crop year."""
        crop, district = series.crop_index.to_numpy(), series.district_index.to_numpy()
        return cls(
            crop=crop,
            district=district,
            weather=Weather.of(climate, crop, district, year),
            gap_years=year - series.last_year.to_numpy(),
            baseline_t_ha=series.baseline_t_ha.to_numpy(),
            naive_t_ha=naive_yields(series, year),
            history=series[list(HISTORY)].to_numpy(np.float32),
            soil=farms.soil[district],
            irrigated_share=series.irrigated_share.to_numpy(np.float32),
            fertiliser_kg_ha=series.fertiliser_kg_ha.to_numpy(np.float32),
            input_gains=series[["irrigation_gain", "fertiliser_gain"]].to_numpy(np.float32),
            added_irrigated_share=np.zeros(len(series), np.float32),
            added_fertiliser_kg_ha=np.zeros(len(series), np.float32),
        )

    def with_weather(self, weather: Weather) -> Drivers:
        return replace(self, weather=weather)


def naive_yields(series: pd.DataFrame, year: Ints | int) -> Floats:
    """[row, (five-year mean, trend)]"""
    trend_t_ha = series.trend_t_ha + series.trend_t_ha_year * (year - series.last_year)
    return np.column_stack([series.mean5_t_ha, np.maximum(trend_t_ha, 0)])
