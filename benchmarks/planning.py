"""A switch of crops, a projected climate and a scorecard, each up to its document, once the bundle has been opened."""

from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.interfaces import seconds
from cropcore import Forecaster
from cropcore.text import climate_document, score_document, switch_document


def measure() -> list[dict[str, Any]]:
    forecaster = Forecaster.load()

    def switch(state: str | None) -> None:
        switch_document.of(forecaster.switch("rice", "maize", 20, state=state))

    def climate(state: str | None) -> None:
        climate_document.of(forecaster.climate_change("wheat", "ssp245:2050", state=state))

    switch("Bihar")
    climate("Bihar")
    work: dict[str, Callable[[], object]] = {
        f"{name}, {state or 'all India'}": partial(run, state)
        for name, run in (("Switch of rice to maize", switch), ("Wheat in the climate of 2050", climate))
        for state in ("Punjab", None)
    }
    # Our own backtests stand in for a department's forecasts. Those of districts need the records.
    tables = {"states": forecaster.backtest_states("rice")[["state", "crop", "year", "yield_t_ha"]]}
    if forecaster.records is not None:
        tables["districts"] = forecaster.backtest("wheat")[["state", "district", "crop", "year", "yield_t_ha"]]
    for places, rows in tables.items():
        work[f"Scoring {len(rows):,} forecasts of {places}"] = partial(
            lambda rows: score_document.of(forecaster.score(rows)), rows
        )
    return [{"work": name, "ours_s": seconds(run), "peer": None, "peer_s": None} for name, run in work.items()]
