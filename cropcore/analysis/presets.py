"""Ready-made what-ifs. Each replaces a scenario's weather, and keeps its reported months and farm inputs."""

from dataclasses import dataclass, replace
from typing import Any

from cropcore.catalog.calendars import Calendar
from cropcore.catalog.dates import FIRST_YEAR, calendar_year
from cropcore.evidence.climate import Climate
from cropcore.features.scenario import Scenario
from cropcore.messages import Message

WEATHER_FIELDS = ("temperature_c", "rain_pct", "months", "monsoon_rain_pct", "weather_like")
WARMING_LEVELS_C = (1.5, 2, 3, 4)
# In the CMIP6 models, for each degree of global warming (Katzenberger and others, 2021).
MONSOON_PCT_PER_C = 5.3


@dataclass(frozen=True)
class Preset:
    label: Message
    weather: Scenario

    def applied_to(self, scenario: Scenario) -> Scenario:
        return replace(scenario, **{name: getattr(self.weather, name) for name in WEATHER_FIELDS})

    def is_in(self, scenario: Scenario) -> bool:
        return self.applied_to(scenario) == scenario


def warming(level_c: float) -> Preset:
    """A warming level, which is no projection for any date. The place is assumed to warm as much as the globe.

    >>> warming(2).weather.describe()
    '+2 °C, monsoon rain +11%'
    """
    weather = Scenario(temperature_c=level_c, monsoon_rain_pct=round(MONSOON_PCT_PER_C * level_c))
    return Preset(Message("levers.warming", level_c=level_c), weather)


def weather_years(climate: Climate, calendar: Calendar) -> list[int]:
    """The crop years whose weather is on record up to the harvest."""
    years = range(FIRST_YEAR, calendar_year(climate.last_month) + 1)
    return [year for year in years if calendar.window(year).harvest <= climate.last_month]


NO_WEATHER = Preset(Message("levers.no_change"), Scenario())
EVENTS = (
    Preset(Message("levers.weak_monsoon"), Scenario(monsoon_rain_pct=-30)),
    Preset(Message("levers.late_monsoon"), Scenario(rain_pct=-50, months=["jun", "jul"])),
    Preset(Message("levers.march_heat"), Scenario(temperature_c=3, months=["mar"])),
)
WARMING = tuple(map(warming, WARMING_LEVELS_C))
# Three plans to start a comparison from: what each adds to the farm inputs.
EXAMPLE_PLANS: tuple[dict[str, Any], ...] = (
    {"irrigation_points": 20, "fertiliser_pct": 0},
    {"irrigation_points": 0, "fertiliser_pct": 20},
    {"irrigation_points": 20, "fertiliser_pct": 20},
)
