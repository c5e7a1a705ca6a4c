"""The evidence on each model, from the backtest: leaderboards, where it wins and loses, and what it said."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import pandas as pd

from cropcore.catalog.crops import Crop
from cropcore.features.scenario import UNCHANGED
from cropcore.forecast.bundle import Bundle
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import Query
from cropcore.uncertainty.horizons import USUAL_GAP

# The keys that each breakdown lets vary.
BREAKDOWNS = {"year": ["year"], "state": ["state"], "crop": ["crop"], "lead": ["lead", "gap"]}
# With fewer cases than this, which method missed by less is mostly chance.
ENOUGH_CASES = 30


@dataclass(frozen=True, eq=False)
class Accuracy:
    """Scores for a crop in a state, or in India if `state` is None. Without a crop they cover each in its main season.
    They need no records, and are of forecasts made at harvest from records `gap` years old, unless a lead is given."""

    bundle: Bundle
    crop: Crop | None
    state: str | None
    gap: int = USUAL_GAP

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        """By model, best first, with its `size_kb` and `ms_per_1000_rows`. Empty if too few cases were backtested."""
        costs = pd.DataFrame(self.bundle.manifest.metrics).T[["size_kb", "ms_per_1000_rows"]]
        return self._rows([]).set_index("model").join(costs).sort_values("skill_pct", ascending=False)

    @property
    def cases(self) -> int:
        return int(self.leaderboard.cases.max()) if len(self.leaderboard) else 0

    @property
    def can_judge(self) -> bool:
        return self.cases >= ENOUGH_CASES

    def by(self, breakdown: str, model: str) -> pd.DataFrame:
        """One model's scores for each of a breakdown's groups. Leads are scored over all India only."""
        keys = BREAKDOWNS[breakdown]
        rows = (replace(self, state=None) if breakdown == "lead" else self)._rows(keys)
        return rows[rows.model == model].sort_values(keys, ignore_index=True)

    @staticmethod
    def losses(scores: pd.DataFrame) -> pd.DataFrame:
        """The groups of a breakdown in which the five-year mean had the lower RMSE, the worst first."""
        return scores[scores.skill_over_mean5_pct < 0].sort_values("skill_over_mean5_pct")

    def _rows(self, varying: list[str]) -> pd.DataFrame:
        rows, wanted = _scores(self.bundle), True
        held = {"lead": 0, "gap": self.gap, "crop": self.crop and self.crop.key, "state": self.state, "year": None}
        for key, value in held.items():
            if key in varying:
                wanted &= rows[key].notna()
            else:
                wanted &= rows[key].isna() if value is None else rows[key] == value
        return rows[wanted]


def training_curve(bundle: Bundle, model: str) -> pd.DataFrame:
    """A network's `training_loss` and `held_out_loss` at each `step` of each `stage`."""
    return bundle.table(f"models/{bundle.check_model(model)}/curve")


def before_sowing_t_ha(engine: Engine, query: Query) -> float:
    """What a past season's forecast was before its own weather was known. It takes that weather out of the backtested
    forecast with the final model, so it is partly hindsight."""
    return engine.run(replace(query, scenario=UNCHANGED, as_of=int(query.window.sowing) - 1)).mean_with_band[0]


def side_by_side(engine: Engine, query: Query, models: list[str]) -> pd.DataFrame:
    """By model: the same forecast's `yield_t_ha`, `lower_t_ha` and `upper_t_ha`. This loads each of them."""
    rows = [engine.run(replace(query, model=model)).mean_with_band for model in models]
    return pd.DataFrame(rows, pd.Index(models, name="model"), ["yield_t_ha", "lower_t_ha", "upper_t_ha"])


@lru_cache(2)
def _scores(bundle: Bundle) -> pd.DataFrame:
    """Every model's metrics, without the rows for single districts."""
    tables = {model: bundle.table(f"models/{model}/metrics") for model in bundle.manifest.models}
    parts = [rows[rows.district_code.isna()].assign(model=model) for model, rows in tables.items()]
    return pd.concat(parts, ignore_index=True).drop(columns="district_code").astype({"state": "category"})
