"""How often the backtest's bands held the harvest, for any level and range method. It needs no records."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cropcore.forecast.bundle import Bundle
from cropcore.forecast.query import Query
from cropcore.uncertainty import aci, calibration, conformal


@dataclass(frozen=True, eq=False)
class Held:
    """One model's forecasts of a crop, made at harvest from last year's records. There may be none."""

    rows: pd.DataFrame  # as in `training.held.table`
    seasons: Sequence[aci.Season]  # all India's, which set ACI's level in every state

    @classmethod
    def of(cls, bundle: Bundle, query: Query) -> Held:
        """In the query's state, or India."""
        rows, scores = (bundle.table(f"models/{query.model}/{name}") for name in ("held", "scores"))
        is_here = (rows.crop == query.crop.key) & ((rows.state == query.state) | (query.state is None))
        return cls(rows[is_here], calibration.seasons(scores, query.crop))

    def __len__(self) -> int:
        return len(self.rows)

    def in_year(self, year: int) -> Held:
        return replace(self, rows=self.rows[self.rows.year == year])

    def pct(self, level: float, band: str) -> float:
        return 100 * self._is_held(level, band).mean()

    def by(self, key: str, level: float, band: str) -> pd.DataFrame:
        """`cases` and `held_pct`, by "year" or "state"."""
        groups = self._is_held(level, band).groupby(self.rows[key], observed=True)
        return pd.DataFrame({"cases": groups.size(), "held_pct": 100 * groups.mean()})

    def reliability(self, band: str) -> pd.Series:
        """The observed coverage at each nominal level, both in percent."""
        lowest, highest = conformal.LEVELS
        return pd.Series({level: self.pct(level, band) for level in range(lowest, highest + 1)})

    def _is_held(self, level: float, band: str) -> pd.Series:
        if band != "aci":
            return self.rows[band] <= conformal.margin_at(np.arange(100.0), level)
        alphas = aci.season_alphas(self.seasons, 1 - level / 100)
        levels = [conformal.margin_at(np.arange(100.0), 100 * (1 - alpha)) for alpha in alphas[:-1]]
        return self.rows.scaled <= self.rows.year.map(pd.Series(levels, [season.year for season in self.seasons]))
