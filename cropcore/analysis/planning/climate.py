"""A projected climate: the weather of each year on record is replayed as it was, and again with the change added."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from cropcore.analysis import presets
from cropcore.analysis.origin import Origin
from cropcore.arrays import Bools, Floats, positions
from cropcore.catalog import calendars
from cropcore.catalog.projections import Projection
from cropcore.errors import InputError
from cropcore.features import changes, experience, greenness
from cropcore.features.drivers import Drivers
from cropcore.features.inputs import Inputs
from cropcore.features.scenario import UNCHANGED, Scenario
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import offered_years
from cropcore.forecast.result import Forecast
from cropcore.messages import Message
from cropcore.models.registry import MODELS

# A bad year is one as poor as the worst in this many today.
BAD_ONE_IN = 5
LUCKS = 200


@dataclass(frozen=True, eq=False)
class ClimateChange:
    """Yields are today's crop's, [row, year]. `luck` is what else than weather moves a harvest, as factors
    [row, LUCKS]. The later yields also have the scenario's other changes, such as more irrigation."""

    forecast: Forecast
    origin: Origin
    scenario: Scenario
    projection: Projection
    years: list[int]
    today_t_ha: Floats
    later_t_ha: Floats
    beyond_experience: Bools
    luck: Floats

    @classmethod
    def of(cls, engine: Engine, forecast: Forecast, name: str | None = None) -> ClimateChange:
        """Each past year's weather takes the place of any weather or NDVI that the scenario names or reports."""
        query, plain, climate = forecast.query, forecast.unchanged, engine.series.offline.climate
        scenario = replace(query.scenario, weather_like=None, observed=(), remaining="normal", ndvi=None)
        scenario = replace(scenario, climate=name or scenario.climate)
        if (projection := scenario.projection) is None:
            raise InputError("climate.needed", field="climate")
        if "temperature" not in MODELS[query.model].responds_to:
            raise InputError("climate.needs_weather", field="model", name=query.model)
        years, response = recorded_years(engine, plain), engine.model(query.model).quick_response
        per_unit = plain.yield_t_ha / (response(Inputs.of(plain.drivers)) * greenness.factor(plain.drivers))

        today, later = (
            Drivers.join([changes.apply(replace(each, weather_like=year), plain.drivers, climate) for year in years])
            for each in (UNCHANGED, scenario)
        )
        beyond = experience.is_beyond(climate, query.crop, later.history.district, later.weather)
        return cls(
            forecast=plain,
            origin=Origin.of(engine, query.model),
            scenario=scenario,
            projection=projection,
            years=years,
            today_t_ha=(per_unit * response(Inputs.of(today)).reshape(len(years), -1)).T,
            later_t_ha=(per_unit * response(Inputs.of(later)).reshape(len(years), -1)).T,
            beyond_experience=beyond.reshape(len(years), -1).T,
            luck=_luck(engine, plain),
        )

    @cached_property
    def by_year(self) -> pd.DataFrame:
        """The place's yield in each year's weather, and the share of its area whose later weather is beyond any on
        record."""
        shares = self.forecast.area_shares
        columns = {"today_t_ha": shares @ self.today_t_ha, "later_t_ha": shares @ self.later_t_ha}
        return pd.DataFrame({"year": self.years, **columns, "beyond_share": shares @ self.beyond_experience})

    @cached_property
    def whole(self) -> pd.Series:
        """The figures of `table`, for the place as a whole."""
        shares = self.forecast.area_shares
        seasons = ((shares * t_ha.T) @ self.luck for t_ha in (self.today_t_ha, self.later_t_ha))
        today, later, beyond = (self.by_year[name].mean() for name in ("today_t_ha", "later_t_ha", "beyond_share"))
        figures = _figures(float(self.forecast.area_ha.sum()), today, later, *map(np.ravel, seasons), beyond)
        return pd.Series(figures, dtype=float)

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row a district, the largest loss first. docs/planning.md describes the columns."""
        yields = self.today_t_ha, self.later_t_ha
        means = (t_ha.mean(axis=1) for t_ha in yields)
        seasons = ((t_ha[:, :, None] * self.luck[:, None]).reshape(len(t_ha), -1) for t_ha in yields)
        figures = _figures(self.forecast.area_ha, *means, *seasons, self.beyond_experience.mean(axis=1))
        return self.forecast.places.assign(**figures).sort_values("change_t", kind="stable", ignore_index=True)

    @property
    def cautions(self) -> list[Message]:
        share_pct = 100 * self.whole.beyond_share
        beyond = [Message("climate.beyond", share_pct=share_pct, first=self.years[0])] if round(share_pct) else []
        return [*beyond, *self.projection.cautions]


def recorded_years(engine: Engine, forecast: Forecast) -> list[int]:
    """The crop years whose weather is on record up to the harvest, under every calendar that the place follows."""
    followed = {calendars.find(forecast.query.crop, state) for state in forecast.places.state.unique()}
    return min((presets.weather_years(engine.series.offline.climate, calendar) for calendar in followed), key=len)


def _figures(area_ha: Floats | float, *given: Floats) -> dict[str, Floats | float]:
    today_t_ha, later_t_ha, today_seasons, later_seasons, beyond_share = given
    bad_t_ha = np.quantile(today_seasons, 1 / BAD_ONE_IN, axis=-1)
    return {
        "area_ha": area_ha,
        "today_t_ha": today_t_ha,
        "later_t_ha": later_t_ha,
        "change_pct": 100 * (later_t_ha / today_t_ha - 1),
        "change_t": area_ha * (later_t_ha - today_t_ha),
        "bad_year_t_ha": bad_t_ha,
        "bad_year_probability_today": 1 / BAD_ONE_IN,
        "bad_year_probability": (later_seasons < bad_t_ha[..., None]).mean(axis=-1),
        "beyond_share": beyond_share,
    }


def _luck(engine: Engine, plain: Forecast) -> Floats:
    """The errors of the latest backtest, which knew its season's weather, so that weather is not counted twice.
    A district that has none keeps those of its own forecast."""
    query, luck = plain.query, _errors(plain)
    past = (replace(query, year=year, as_of=None) for year in reversed(offered_years()))
    if latest := next((q for q in past if engine.bundle.is_past(q.crop, q.year) and len(engine.histories(q))), None):
        tested = engine.run(latest)
        row = positions(tested.drivers.history.district, plain.drivers.history.district)
        luck[row >= 0] = _errors(tested)[row[row >= 0]]
    return luck


def _errors(forecast: Forecast) -> Floats:
    drawn_t_ha = forecast.draws(LUCKS).yield_t_ha
    return drawn_t_ha / np.maximum(drawn_t_ha.mean(axis=1, keepdims=True), 1e-9)
