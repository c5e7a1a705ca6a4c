"""Can it be trusted? Every model on seasons that it had not seen, beside the two methods in use today."""

import streamlit as st

from components import visitor, widgets
from components.models import breakdowns, leaderboard, lineup, seasons
from cropcore.catalog.dates import year_label
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR

VIEWS = {
    "leaderboard": "Leaderboard",
    "losses": "Wins and losses",
    "seasons": "Past seasons",
    "forecasts": "Side by side",
    "training": "Training",
}

chosen, forecaster = visitor.selection(), visitor.forecaster()
scored, scores, widened = chosen.whole_state, forecaster.accuracy(**chosen.options), ""
if scores.leaderboard.empty:
    scored, widened = chosen.all_india, f"{chosen.state} has too few cases to be scored alone. "
    scores = forecaster.accuracy(**scored.options)
years = f"{year_label(FIRST_TEST_YEAR)} to {year_label(forecaster.bundle.manifest.last_record_year)}"

widgets.heading(
    f"{scored.place} · {chosen.crop.phrase} · backtest, {years}",
    leaderboard.sentence(scored, scores.leaderboard),
    widened + breakdowns.verdict(scored, scores),
)
leaderboard.tiles(scored, scores.leaderboard)

view = widgets.linked_choice("Show", "view", VIEWS)
with st.container():
    if view == "leaderboard":
        leaderboard.show(scored, scores.leaderboard)
    elif view == "losses":
        breakdowns.show(scored, scores)
    elif view == "seasons":
        seasons.show(chosen)
    elif view == "forecasts":
        lineup.forecasts(chosen, scores.leaderboard.index.tolist())
    else:
        lineup.training(chosen)

with st.expander("How this is worked out"):
    st.markdown(
        """
- **The backtest** forecasts each year with a model trained only on the years before. Unless a lead is shown, the
  forecast is made at harvest, with the season's weather and last year's records. Looking further ahead is harder.
- **A case** is a district's season with 1,000 ha or more and five earlier records. *Past seasons* also shows the rest.
- **Skill** is how much lower the RMSE is than that of the better of the five-year mean and the trend line. *Wins and
  losses*, and the sentence at the top, compare with the five-year mean alone.
- **R²** mostly measures geography, which the five-year mean knows too. Judge by skill.
- **Before sowing** takes the season's weather out of the backtested forecast, using the final model. That model has
  seen the result, so the figure is partly hindsight; the scores by lead are not.
- **The monsoon** is June to September's rain in the state or India, from its mean since 2000. It is derived from this
  product's weather data and can differ from IMD's figure.
"""
    )
