"""What every model sees. Scales are fixed by the physics, so no scaler is fitted and none can leak."""

from dataclasses import dataclass, replace

import numpy as np

from cropcore.arrays import Bools, Floats, Ints, Names, Rows
from cropcore.catalog import districts
from cropcore.catalog.window import STAGES
from cropcore.evidence import climate
from cropcore.evidence.farms import SOIL
from cropcore.features import physics, response, stress
from cropcore.features.drivers import Drivers
from cropcore.features.history import HISTORY
from cropcore.features.weather import Weather

# Monthly departures from normal, each divided by its typical size.
DEPARTURE_SCALES = {
    "temperature": 1.5,  # °C
    "max_temperature": 1.5,
    "min_temperature": 1.5,
    "rain": 0.5,  # log of the share of normal, softened by stress.SOFTENING_MM
    "humidity": 0.1,  # relative humidity, 0 to 1
    "radiation": 1.0,  # MJ/m² a day
    "evapotranspiration": 0.4,  # mm a day
    "soil_moisture": 0.2,  # share of capacity
}
DEPARTURES = tuple(DEPARTURE_SCALES)
CLIMATE = (*DEPARTURES, "normal_temperature", "normal_rain", "normal_wind")
VEGETATION = ("ndvi", "evi", "leaf_area")
STATIC = ("irrigation", "fertiliser", "annual_rain", "gap", *SOIL)
MAX_GAP_YEARS = 4


@dataclass(frozen=True, eq=False)
class Inputs(Rows):
    crop: Names
    state: Ints  # groups rows that share their shocks; no model is given it as a feature
    months: Ints  # [row, position]: the calendar month, 0 for January
    stages: Ints  # [row, position]: index into window.STAGES
    climate: Floats  # [row, position, CLIMATE]
    given: Bools  # [row, position, climate.DEPARTURES]: observed or set by a scenario, and not merely assumed
    vegetation: Floats  # [row, VEGETATION, (normal peak, departure of the peak)]
    static: Floats  # [row, STATIC]
    history: Floats  # [row, HISTORY]
    stress: Floats  # [row, STRESSES]
    added_irrigated_share: Floats
    input_effect: Floats  # the change in log yield associated with a scenario's inputs, in normal weather
    naive_ratios: Floats  # [row, (five-year mean, trend)], as shares of the baseline

    @classmethod
    def of(cls, drivers: Drivers) -> Inputs:
        weather, history = drivers.weather, drivers.history
        fertiliser = response.log_fertiliser(history.fertiliser_kg_ha)
        more_fertiliser = (
            response.log_fertiliser(history.fertiliser_kg_ha + drivers.added_fertiliser_kg_ha) - fertiliser
        )
        changes = np.column_stack([drivers.added_irrigated_share, more_fertiliser])
        static = [
            history.irrigated_share,
            (fertiliser - 5) / 2,
            np.log(weather.normals[..., climate.RAIN_MM].sum(axis=1) / 1000),
            (drivers.gap_years.clip(1, MAX_GAP_YEARS) - 1) / (MAX_GAP_YEARS - 1),
            drivers.soil,
        ]
        return cls(
            crop=history.crop,
            state=districts.state_numbers()[history.district],
            months=weather.window.calendar_months.astype(np.int8),
            stages=weather.window.stages,
            climate=_climate(weather),
            given=weather.known | (weather.departures != 0),
            vegetation=_vegetation(weather, history.irrigated_share),
            static=np.column_stack(static).astype(np.float32),
            history=history.features,
            stress=stress.measure(weather),
            added_irrigated_share=drivers.added_irrigated_share,
            input_effect=(history.input_gains * changes).sum(axis=1),
            naive_ratios=history.recent.naive_t_ha(drivers.year) / history.baseline_t_ha[:, None],
        )

    def column(self, name: str) -> Floats:
        """One of `STATIC` or `HISTORY`."""
        return self.static[:, STATIC.index(name)] if name in STATIC else self.history[:, HISTORY.index(name)]

    def in_normal_weather(self) -> Inputs:
        return replace(
            self,
            climate=self.climate * (np.arange(len(CLIMATE)) >= len(DEPARTURES)),
            vegetation=self.vegetation * np.array([1, 0], np.float32),
            stress=np.zeros_like(self.stress),
        )

    def history_only(self) -> Inputs:
        """Without anything that a scenario can change."""
        return replace(self.in_normal_weather(), static=self.static * ~np.isin(STATIC, SOIL))

    def by_stage(self) -> Floats:
        """[row, STAGES, CLIMATE]: the mean over each stage's months."""
        during = (self.stages[:, None] == np.arange(len(STAGES))[:, None]).astype(np.float32)
        return during / np.maximum(during.sum(axis=-1, keepdims=True), 1) @ self.climate

    def flat(self) -> Floats:
        """One vector a row, for models without a time axis. The crop is not in it. Weather enters only as stresses
        and greenness, whose effects have a known sign."""
        climate = self.in_normal_weather().by_stage()
        parts = [climate, 5 * self.stress, self.vegetation, self.static, 3 * self.history]
        return np.hstack([part.reshape(len(self), -1) for part in parts])

    def signs(self) -> Ints:
        """For each column of `flat`: -1 where yield can only fall with it, 1 where it can only rise, or else 0."""
        greener = np.tile([0, 1], len(VEGETATION))
        free = [np.zeros(count, int) for count in (len(STAGES) * len(CLIMATE), len(STATIC) + len(HISTORY))]
        return np.concatenate([free[0], np.full(self.stress.shape[1], -1), greener, free[1]])


def _monthly(weather: Weather) -> dict[str, Floats]:
    return {
        "temperature": weather.temperature_c,
        "max_temperature": weather.temperature_c + weather.range_c / 2,
        "min_temperature": weather.temperature_c - weather.range_c / 2,
        "rain": np.log(weather.rain_mm + stress.SOFTENING_MM),
        "humidity": weather.relative_humidity,
        "radiation": weather.radiation_mj_m2,
        "evapotranspiration": weather.evapotranspiration_mm_day,
        "soil_moisture": weather.water.soil_moisture,
    }


def _climate(weather: Weather) -> Floats:
    actual, normal = _monthly(weather), _monthly(weather.normal)
    departures = [(actual[name] - normal[name]) / scale for name, scale in DEPARTURE_SCALES.items()]
    context = [(normal["temperature"] - 25) / 8, normal["rain"] - 4.5, weather.normals[..., climate.WIND] - 1.5]
    return np.stack([*departures, *context], axis=-1)


def peak_ndvi(weather: Weather, irrigated_share: Floats) -> Floats:
    """Of the proxy. Real NDVI corrects the forecast afterwards, in `greenness`."""
    return (physics.ndvi_proxy(weather.water, irrigated_share[:, None]) * weather.growing).max(axis=1)


def _vegetation(weather: Weather, irrigated_share: Floats) -> Floats:
    actual, normal = (
        np.column_stack([ndvi, physics.evi_proxy(ndvi), physics.leaf_area_proxy(ndvi) / 4])
        for ndvi in (peak_ndvi(weather, irrigated_share), peak_ndvi(weather.normal, irrigated_share))
    )
    return np.stack([5 * (normal - 0.5), np.clip(15 * (actual - normal), -4, 4)], axis=-1)
