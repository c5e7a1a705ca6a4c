"""One place's forecast: the answer, the years behind it, and how far to trust it."""

import streamlit as st

from components import downloads, measures, navigation, notices, visitor, widgets
from components.forecast import figures
from components.forecast.figures import OUTCOMES, Past
from components.forecast.summary import Summary
from cropcore.models.registry import MODELS

notices.scenario_line()
chosen, forecast = visitor.selection(), visitor.predict()
summary = Summary.of(chosen, forecast)
unchanged = Summary.of(chosen, visitor.predict(scenario=None)) if visitor.scenario() else None

widgets.heading(chosen.topic, summary.sentence())
widgets.tiles(*summary.tiles(unchanged.yield_t_ha if unchanged else None))
notices.basis(forecast)
notices.cautions(forecast)

past = Past.of(forecast.query)
years, spread = st.columns([5, 3], gap="medium")
with years:
    widgets.section("Year by year", f"Shading and whiskers show the {chosen.level}% range.")
    figures.history(summary, past)
with spread:
    if chosen.district:
        widgets.section("What could happen", f"Each dot is one of {OUTCOMES} equally likely harvests.")
        figures.outcomes(summary)
    else:
        widgets.section("Main districts", f"Together they sow {measures.MAIN_AREA_PCT}% of the area or more.")
        measure = (measures.change if summary.has_normal else measures.yields)(chosen, forecast)
        measures.extremes(measures.among_main_growers(measure, forecast), forecast)
        st.page_link(navigation.path("map"), label="See them all on the map", icon=":material/map:")
if past.recorded_t_ha is None:
    weights = ", and to weigh districts by that time's areas" if forecast.is_backtest and not chosen.district else ""
    downloads.offer_records(f"see the recorded harvests beside these forecasts{weights}")

widgets.section(f"Track record in {chosen.place}")
verdict, seasons = st.columns([3, 4], gap="medium")
with verdict:
    if past.score:
        st.markdown(figures.verdict(chosen, past.score))
        st.caption("These were made at harvest time, a year after the last record. Looking further ahead is harder.")
    else:
        st.markdown("Too few past seasons could be checked here to give a track record.")
with verdict if past.recorded_t_ha is not None else seasons:
    if past.score:
        figures.misses(chosen, past.score)
with seasons:
    figures.seasons_table(chosen, past)

with st.expander("How this is worked out"):
    model = MODELS[chosen.model]
    st.markdown(
        f"""
- **The forecast** starts from each district's own yield records, and adjusts for the season's weather where that is
  known. The model is *{model.label}*: {model.summary[0].lower()}{model.summary[1:]}.
- **The range** comes from the model's misses in seasons that it had not seen, when it looked as far ahead as it does
  here. This is called split conformal prediction.
- **Past forecasts** were each made by a model trained only on the years before.
- **Normal** is the mean of the last five yields on record.
- **A state or India** is the mean of its districts, weighted by area. Its production is a sum of districts at their
  latest recorded areas, which can differ from the official estimate.
"""
    )
