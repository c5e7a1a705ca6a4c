"""Quantities that no national series records, derived from those that one does. Equation numbers are FAO-56's."""

from typing import NamedTuple

import numpy as np

from cropcore.arrays import Floats

DAYS_PER_MONTH = 30.4
MM_PER_MJ_M2 = 0.408
AIR_PRESSURE_KPA = 98.0
SOIL_CAPACITY_MM = 150.0
STARTING_SOIL_WATER_MM = 30.0


class WaterBalance(NamedTuple):
    """Each from 0 to 1: how full the soil is at the month's end, and how much of the month's demand was met."""

    soil_moisture: Floats
    supply: Floats


def top_radiation_mj_m2(latitude: Floats, day_of_year: Floats) -> Floats:
    """Daily radiation at the top of the atmosphere (21)."""
    angle, latitude_rad = 2 * np.pi * day_of_year / 365, np.radians(latitude)
    declination = 0.409 * np.sin(angle - 1.39)
    sunset = np.arccos(-np.tan(latitude_rad) * np.tan(declination))
    height = sunset * np.sin(latitude_rad) * np.sin(declination)
    height += np.cos(latitude_rad) * np.cos(declination) * np.sin(sunset)
    return 24 * 60 / np.pi * 0.082 * (1 + 0.033 * np.cos(angle)) * height


def solar_radiation_mj_m2(top_mj_m2: Floats, range_c: Floats) -> Floats:
    """Hargreaves' formula for inland places (50)."""
    return 0.16 * np.sqrt(range_c) * top_mj_m2


def evapotranspiration_mm_day(top_mj_m2: Floats, temperature_c: Floats, range_c: Floats) -> Floats:
    """Hargreaves' reference evapotranspiration (52)."""
    return 0.0023 * np.maximum(temperature_c + 17.8, 1) * np.sqrt(range_c) * MM_PER_MJ_M2 * top_mj_m2


def relative_humidity(specific_g_kg: Floats, temperature_c: Floats) -> Floats:
    """From 0 to 1, against the saturation vapour pressure (11)."""
    saturation_kpa = 0.6108 * np.exp(17.27 * temperature_c / (temperature_c + 237.3))
    return np.minimum(specific_g_kg / 622 * AIR_PRESSURE_KPA / saturation_kpa, 1)


def water_balance(rain_mm: Floats, demand_mm: Floats) -> WaterBalance:
    """A monthly bucket along the last axis. Its limits are rounded, so that response curves have no corners."""
    stored_mm, used_mm = np.empty_like(rain_mm), np.empty_like(rain_mm)
    soil_mm = np.full_like(rain_mm[..., 0], STARTING_SOIL_WATER_MM)
    for month in range(rain_mm.shape[-1]):
        available_mm = soil_mm + rain_mm[..., month]
        used_mm[..., month] = _soft_minimum(available_mm, demand_mm[..., month])
        soil_mm = stored_mm[..., month] = _soft_minimum(available_mm - used_mm[..., month], SOIL_CAPACITY_MM)
    return WaterBalance(stored_mm / SOIL_CAPACITY_MM, used_mm / demand_mm)


def ndvi_proxy(water: WaterBalance, irrigated_share: Floats | float) -> Floats:
    """Monthly greenness: the canopy follows the water of this month and the last."""
    wetness = (water.supply + water.soil_moisture) / 2
    lagged = 0.35 * wetness + 0.65 * np.concatenate([wetness[..., :1], wetness[..., :-1]], axis=-1)
    return 0.25 + 0.45 * (lagged + 0.5 * irrigated_share * (1 - lagged))


def evi_proxy(ndvi: Floats) -> Floats:
    """The two-band EVI of a surface with this NDVI and a near-infrared reflectance of 0.3."""
    red = 0.3 * (1 - ndvi) / (1 + ndvi)
    return 2.5 * (0.3 - red) / (1.3 + 2.4 * red)


def leaf_area_proxy(ndvi: Floats) -> Floats:
    """Beer's law, with cover rising from none at an NDVI of 0.1 to full at 0.9."""
    return -2 * np.log(1 - np.clip((ndvi - 0.1) / 0.8, 0, 0.95))


def _soft_minimum(a: Floats, b: Floats | float) -> Floats:
    return a * b / np.cbrt(a * a * a + b * b * b)
