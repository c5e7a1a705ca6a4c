"""A forecast through Python, the API and the command line; and batches and uploads at two sizes."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from itertools import count
from time import perf_counter
from typing import Any

import pandas as pd
from fastapi.testclient import TestClient

from cropcore import Forecaster, Scenario
from cropcore.api import create_app
from cropcore.intake import readers
from cropcore.reports import export

PLACES = {"one district": "Latur", "all India": None}
BATCHES = (100, 1_000)
UPLOAD_YEARS = (1, 10)


def measure() -> list[dict[str, Any]]:
    forecaster = Forecaster.load()
    client, warming_c = TestClient(create_app(lambda: forecaster)), count(0.5, 0.001)
    client.post("/forecast", json={"crop": "wheat", "scenario": {"rain_pct": -10}}).raise_for_status()

    def by_python(district: str | None) -> None:
        forecaster.forecast("soybean", district=district, scenario=Scenario(temperature_c=next(warming_c)))

    def by_api(district: str | None) -> None:
        question = {"crop": "pigeonpea", "district": district, "scenario": {"temperature_c": next(warming_c)}}
        client.post("/forecast", json=question).raise_for_status()

    def by_command(district: str | None) -> None:
        options = ["--crop=soybean", f"--district={district or ''}", f"--temperature={next(warming_c)}"]
        subprocess.run([sys.executable, "-m", "cropcore", "forecast", *options], check=True, capture_output=True)

    work: dict[str, Callable[[], object]] = {
        f"Forecast by {way}, {place}": partial(run, district)
        for way, run in (("Python", by_python), ("the API", by_api), ("a new command", by_command))
        for place, district in PLACES.items()
    }
    for size in BATCHES:
        cases = [{"temperature_c": next(warming_c)} for _ in range(size)]
        work[f"Batch of {size:,} scenarios"] = partial(forecaster.forecast_many, cases, "rice", district="Patna")
    series = forecaster.available().assign(area_ha=1000, yield_t_ha=1.5).drop(columns="borrowed")
    for years in UPLOAD_YEARS:
        rows = series.merge(pd.DataFrame({"year": range(2003, 2003 + years)}), how="cross")
        work[f"Reading {len(rows):,} yields"] = partial(readers.read_yields, export.to_csv(rows).encode(), "yields.csv")
    return [{"work": name, "ours_s": seconds(run), "peer": None, "peer_s": None} for name, run in work.items()]


def seconds(run: Callable[[], object]) -> float:
    start = perf_counter()
    run()
    return perf_counter() - start
