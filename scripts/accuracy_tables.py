"""Print the shipped bundle's tables in docs/accuracy.md: cropcore data pull && python -m scripts.accuracy_tables"""

import pandas as pd

from cropcore import Forecaster, Scenario
from cropcore.catalog.dates import year_label
from cropcore.models.registry import DEFAULT
from cropcore.uncertainty.horizons import LEADS, USUAL_GAP

HEADLINE = ["rice", "wheat", "maize", "soybean"]
MIN_STATE_CASES = 200
# Its weather is still normal.
SCENARIO_YEAR = 2027
RESPONSES = {
    "+1 °C": Scenario(temperature_c=1),
    "Rain −30%": Scenario(rain_pct=-30),
    "Rain +100%": Scenario(rain_pct=100),
    "Irrigation +10 points": Scenario(irrigation_points=10),
    "Fertiliser +20%": Scenario(fertiliser_pct=20),
}
HARD_SEASONS = [("Maharashtra", "soybean", 2015), ("Punjab", "wheat", 2021), ("Karnataka", "maize", 2023)]


def by(forecaster: Forecaster, *keys: str) -> pd.DataFrame:
    """The default model's metrics, broken down by exactly these keys."""
    rows = forecaster.metrics(DEFAULT)
    for key in ("crop", "state", "district_code", "year"):
        rows = rows[rows[key].notna() == (key in keys)]
    return rows if "lead" in keys else rows[(rows.lead == 0) & (rows.gap == USUAL_GAP)]


def scores(rows: pd.DataFrame) -> pd.Series:
    return rows[["skill_pct", "coverage_pct"]].map("{:.1f}".format).agg(" / ".join, axis=1)


def change_pct(forecaster: Forecaster, crop: str, model: str, scenario: Scenario) -> float:
    forecast = forecaster.predict(crop, year=SCENARIO_YEAR, model=model, scenario=scenario)
    return 100 * (forecast.mean(forecast.yield_t_ha) / forecast.mean(forecast.unchanged.yield_t_ha) - 1)


def hard_season(forecaster: Forecaster, state: str, crop: str, year: int) -> dict[str, str]:
    found = forecaster.summary(crop, state=state, year=year)
    return {
        "Five-year mean": f"{found.mean5_t_ha:.2f}",
        "Forecast": f"{found.yield_t_ha:.2f}",
        "90% range": f"{found.lower_t_ha:.2f} to {found.upper_t_ha:.2f}",
        "Recorded": f"{found.observed_t_ha:.2f}",
    }


def tables(forecaster: Forecaster) -> list[pd.DataFrame]:
    by_crop = by(forecaster, "crop").set_index(["crop", "season"])
    responses = {
        name: {
            crop: " / ".join(f"{change_pct(forecaster, crop, model, scenario):.1f}" for model in (DEFAULT, "cat"))
            for crop in HEADLINE
        }
        for name, scenario in RESPONSES.items()
    }
    seasons = {
        f"{state}, {crop}, {year_label(year)}": hard_season(forecaster, state, crop, year)
        for state, crop, year in HARD_SEASONS
    }
    return [
        scores(by_crop)
        .unstack(fill_value="")[["kharif", "rabi", "annual"]]
        .rename(lambda crop: crop.replace("_", " ")),
        scores(by(forecaster, "lead").set_index(["lead", "gap"])).unstack().set_axis(LEADS).add_prefix("Gap "),
        pd.DataFrame(responses).T,
        pd.DataFrame(seasons).T,
    ]


def markdown(table: pd.DataFrame) -> str:
    rows = [["", *table.columns], ["---", *["--:"] * table.shape[1]]]
    rows += [[f"{cell:.1f}" if isinstance(cell, float) else cell for cell in row] for row in table.itertuples()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


if __name__ == "__main__":
    print(*map(markdown, tables(Forecaster.load())), sep="\n\n")
