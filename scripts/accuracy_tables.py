"""Print the tables of docs/accuracy.md from the shipped bundle: python -m scripts.accuracy_tables"""

import numpy as np
import pandas as pd

from cropcore import Forecaster, Scenario
from cropcore.catalog import crops
from cropcore.models.registry import DEFAULT, NAIVE
from cropcore.uncertainty.horizons import LEADS

HEADLINE = ["rice", "wheat", "maize", "soybean"]
MAIN = [(crop.name, crop.season) for crop in crops.table() if crop.is_default]
MIN_STATE_CASES = 200
RESPONSES = {
    "+1 °C": Scenario(temperature_c=1),
    "Rain −30%": Scenario(rain_pct=-30),
    "Rain +100%": Scenario(rain_pct=100),
    "Irrigation +10 points": Scenario(irrigation_points=10),
    "Fertiliser +20%": Scenario(fertiliser_pct=20),
}


def by(forecaster: Forecaster, model: str, *keys: str) -> pd.DataFrame:
    """The model's metrics, broken down by exactly these keys."""
    rows = forecaster.metrics(model)
    for key in ("crop", "state", "district_code", "year"):
        rows = rows[rows[key].notna() == (key in keys)]
    return rows if "lead" in keys else rows[(rows.lead == 0) & (rows.gap == 1)]


def skills(forecaster: Forecaster, model: str, first: int, last: int) -> pd.Series:
    """By main crop, over some years."""

    def rmse(name: str) -> pd.Series:
        rows = by(forecaster, name, "crop", "year").set_index(["crop", "season"]).loc[MAIN]
        rows = rows[rows.year.between(first, last)]
        return np.sqrt((rows.cases * rows.rmse_t_ha**2).groupby("crop").sum() / rows.cases.groupby("crop").sum())

    return 100 * (1 - rmse(model) / np.minimum(*map(rmse, NAIVE)))


def model_row(forecaster: Forecaster, model: str) -> dict[str, float]:
    overall, states = by(forecaster, model).iloc[0], by(forecaster, model, "state")
    return {
        "Skill": overall.skill_pct,
        "Four headline crops": skills(forecaster, model, 2015, 2022)[HEADLINE].mean(),
        "To 2018-19": skills(forecaster, model, 2015, 2018).mean(),
        "From 2019-20": skills(forecaster, model, 2019, 2022).mean(),
        "Interval skill": overall.interval_skill_pct,
        "Coverage": overall.coverage_pct,
        "Lowest state": states[states.cases >= MIN_STATE_CASES].coverage_pct.min(),
    }


def tables(forecaster: Forecaster) -> list[pd.DataFrame]:
    models = pd.DataFrame({f"`{model}`": model_row(forecaster, model) for model in forecaster.models}).T
    scores = {"skill_pct": "skill", "coverage_pct": "coverage"}
    by_crop = [
        by(forecaster, model, "crop")
        .set_index(["crop", "season"])[list(scores)]
        .rename(columns=scores)
        .add_prefix(f"`{model}` ")
        for model in (DEFAULT, "cat")
    ]
    horizons = by(forecaster, DEFAULT, "lead").merge(
        forecaster.bundle.table(f"models/{DEFAULT}/total_coverage").query("not is_national"), on=["lead", "gap"]
    )
    cells = horizons[["skill_pct", "coverage_pct_x", "coverage_pct_y"]].map("{:.1f}".format).agg(" / ".join, axis=1)
    by_horizon = cells.set_axis(pd.MultiIndex.from_frame(horizons[["lead", "gap"]])).unstack()
    responses = {
        name: {
            crop: 100 * (forecaster.predict(crop, year=2026, scenario=scenario).total().production_t
                         / forecaster.predict(crop, year=2026).total().production_t - 1)
            for crop in HEADLINE
        }
        for name, scenario in RESPONSES.items()
    }  # fmt: skip
    return [
        models,
        pd.concat(by_crop, axis=1).pipe(lambda rows: rows.set_axis(rows.index.map(", ".join))),
        by_horizon.set_axis(LEADS).add_prefix("Gap "),
        pd.DataFrame(responses).T,
    ]


def markdown(table: pd.DataFrame) -> str:
    rows = [["", *table.columns], ["---", *["--:"] * table.shape[1]]]
    rows += [[f"{cell:.1f}" if isinstance(cell, float) else cell for cell in row] for row in table.itertuples()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


if __name__ == "__main__":
    print(*map(markdown, tables(Forecaster.load())), sep="\n\n")
