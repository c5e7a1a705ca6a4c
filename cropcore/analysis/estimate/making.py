"""Making an advance estimate from every crop's forecast."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cropcore.analysis.estimate import official, overrules, sowing, sums
from cropcore.analysis.estimate.overrules import Overrule
from cropcore.analysis.estimate.parts import NO_DISTRICT, Parts, Progress
from cropcore.analysis.estimate.result import Estimate, Terms
from cropcore.analysis.origin import Origin
from cropcore.errors import InputError
from cropcore.evidence.estimates import ADVANCE
from cropcore.features.scenario import UNCHANGED, Scenario, built, listed
from cropcore.features.weather import Weather
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import Options, Query, resolve_crops
from cropcore.models.registry import MODELS

INPUTS = ["expected_t", "weather", "official"]
DISTRICT_COLUMNS = ["district_code", "state", "district", "crop", "season", "area_ha", "yield_t_ha", "production_t"]
DISTRICT_COLUMNS += ["mean5_t_ha", "basis", "area_is_given", "overruled", "model_area_ha", "model_yield_t_ha"]


def make(
    engine: Engine,
    options: Options,
    report: sowing.Report | None,
    overruling: Sequence[Overrule | Mapping[str, Any]],
    progress: Progress | None,
) -> Estimate:
    scenario = built(Scenario, options.get("scenario") or UNCHANGED, "scenario")
    asked = _queries(engine, options)
    first, checked = asked[0], list(map(Overrule.of, listed(overruling, "overrules")))
    state, year = first.state, first.year
    sown_ha, other_years = sowing.areas_ha(report, state, year)
    parts = Parts.of(engine, asked, progress or (lambda *_: None)).with_sown(sown_ha)
    if not parts.rows.expected_ha.any():
        raise InputError("estimate.nothing_grown", field="state", place=first.place, year=year)
    reported = int(parts.rows.area_is_given.sum())
    parts, listing = overrules.applied(parts, checked, state)

    estimates = engine.series.offline.estimates
    estimates = estimates[estimates.state == state] if state else estimates
    table, draws_t = sums.of(parts, official.figures(estimates, year), first.level, with_india=state is None)
    table.insert(3, "year", year)
    last_year, forecasts = official.last_year(estimates, year), parts.forecasts
    recorded = [each.drivers.history.recent.last_year for each in forecasts if not each.is_backtest]
    rained = [month for each in forecasts for month in _observed_months(each.unchanged.drivers.weather)]
    terms = Terms(
        state=state,
        year=year,
        level=first.level,
        scenario=scenario.describe() if scenario else "",
        as_of=first.as_of,
        origin=Origin.of(engine, first.model),
        last_record_year=int(np.median(np.concatenate(recorded))) if recorded else None,
        last_official_year=last_year,
        last_is_advance=bool((estimates.status[estimates.year == last_year] == ADVANCE).any()),
        last_rain_month=max(rained, default=None),
        reported_areas=reported,
        unused_areas=len(sown_ha) - reported + other_years,
        crops_without_districts=len(parts.states_alone),
        is_backtest=any(each.is_backtest for each in forecasts),
        beyond_experience=tuple(
            dict.fromkeys(each.query.crop.name for each in forecasts if each.mean(each.beyond_experience) > 0.5)
        ),
        ignored_changes=tuple(sorted(scenario.touches - MODELS[first.model].responds_to)),
    )
    table = table.assign(scenario=scenario.describe())
    return Estimate(terms, table.drop(columns=INPUTS), _districts(parts), listing, table[INPUTS], draws_t)


def place_and_year(engine: Engine, options: Options) -> tuple[str, int]:
    first = _queries(engine, options)[0]
    return first.place, first.year


def _queries(engine: Engine, options: Options) -> list[Query]:
    if narrower := [name for name in ("district", "season") if options.get(name)]:
        raise InputError("estimate.all_crops", field=narrower[0])
    return resolve_crops(engine.bundle, None, options)


def _observed_months(weather: Weather) -> list[int]:
    return np.unique(weather.window.months[weather.observed]).tolist()


def _districts(parts: Parts) -> pd.DataFrame:
    rows = parts.rows[(parts.rows.district_code != NO_DISTRICT) & (parts.rows.area_ha + parts.rows.expected_ha > 0)]
    rows = rows.assign(production_t=rows.area_ha * rows.yield_t_ha)[DISTRICT_COLUMNS]
    return rows.sort_values(["state", "district"], kind="stable", ignore_index=True)
