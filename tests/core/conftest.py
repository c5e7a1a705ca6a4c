from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cropcore import Forecaster
from cropcore.catalog import crops, districts
from cropcore.features.weather import Weather
from cropcore.forecast.bundle import Bundle
from cropcore.training.seasons import Seasons

PLANTED_LOSS_PER_C = 0.12


@pytest.fixture(scope="session")
def bundle():
    return Bundle.open()


@pytest.fixture(scope="session")
def forecaster(bundle):
    return Forecaster(bundle, "cpu")


@pytest.fixture(scope="session")
def made_up(bundle):
    """Makes wheat records on real weather: a level for each district, times a planted loss to heat, times noise."""

    def make(district_count, last_year):
        wheat, random = crops.find("wheat"), np.random.default_rng(0)
        codes = (
            districts.table()
            .query("state in ['Uttar Pradesh', 'Bihar', 'Haryana']")
            .sort_values("state", ascending=False)
            .index[:district_count]
        )
        rows = pd.MultiIndex.from_product([codes, range(2000, last_year + 1)], names=["district_code", "year"])
        rows = rows.to_frame(index=False).assign(crop="wheat", season="rabi", area_ha=20_000.0)
        where = districts.positions(rows.district_code)
        weather = Weather.of(bundle.climate, np.full(len(rows), wheat.key), where, rows.year.to_numpy())
        warmth_c = weather.mean(weather.departures[..., 0], weather.growing)
        level = np.repeat(random.uniform(2, 4, district_count), len(rows) // district_count)
        return rows.assign(
            yield_t_ha=level * np.exp(-PLANTED_LOSS_PER_C * warmth_c + random.normal(0, 0.02, len(rows)))
        )

    return make


@pytest.fixture(scope="session")
def seasons_of(bundle):
    return lambda records: Seasons(replace(bundle.evidence, records=records), [crops.find("wheat")])
