"""The states' backtest: each year's forecasts beside the final estimates, with bands from the years before it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from cropcore.arrays import Floats
from cropcore.evidence import estimates as official
from cropcore.forecast.query import DEFAULT_LEVEL
from cropcore.forecast.states import StateForecasts
from cropcore.uncertainty import conformal
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR, own_or_pooled
from cropcore.uncertainty.horizons import LEADS


class StateBacktest:
    def __init__(self, forecasts: Mapping[tuple[int, int], StateForecasts], estimates: pd.DataFrame) -> None:
        """`forecasts` are by year and lead."""
        self.forecasts, finals = forecasts, official.finals(estimates)
        production_t, self.scores = finals.area_ha * finals.yield_t_ha, {}
        for (year, lead), each in forecasts.items():
            keys = pd.MultiIndex.from_arrays([each.state_names, each.crop, np.full(len(each), year)])
            error = np.log(production_t.reindex(keys).to_numpy(float) / each.production_t)
            self.scores[year, lead] = error / each.spread

    def margins(self, before: float = np.inf) -> Floats:
        """[is_large, lead, level], from the years `before`."""
        found = np.empty((2, len(LEADS), 100))
        for is_large, lead in np.ndindex(found.shape[:2]):
            keys = [key for key in self.scores if key[0] < before and key[1] == lead]
            score = np.concatenate([[], *(self.scores[key] for key in keys)])
            is_own = np.concatenate([[], *(self.forecasts[key].is_large for key in keys)]) == is_large
            found[is_large, lead] = conformal.margins(
                own_or_pooled(score[np.isfinite(score)], is_own[np.isfinite(score)])
            )
        return found

    def table(self) -> pd.DataFrame:
        """The forecasts made at harvest."""
        years = sorted(year for year, lead in self.forecasts if year >= FIRST_TEST_YEAR and lead == 0)
        return pd.concat(self.forecasts[year, 0].table(year, self.margins(year), DEFAULT_LEVEL) for year in years)
