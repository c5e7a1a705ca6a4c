"""One place's forecast: the answer, the years behind it, and how far to trust it."""

import streamlit as st

from components import downloads, measures, navigation, notices, visitor, widgets
from components.forecast import answer, figures
from components.forecast.figures import OUTCOMES
from cropcore import MODELS, constants
from cropcore.text.catalogue import say

notices.scenario_line()
chosen, forecast = visitor.selection(), visitor.predict()
summary = visitor.forecaster().summary(forecast)

widgets.heading(chosen.topic, answer.sentence(chosen, summary), str(forecast.cause or ""))
widgets.tiles(*answer.tiles(chosen, summary))
notices.basis(forecast)
notices.cautions(forecast)

past = visitor.forecaster().past.track_record(forecast.query)
years, spread = st.columns([5, 3], gap="medium")
with years:
    widgets.section(say("forecast_page.year_by_year"), say("forecast_page.year_by_year_detail", level=chosen.level))
    figures.history(chosen, summary, past)
with spread:
    if chosen.district:
        widgets.section(say("shell.what_could_happen"), say("forecast_page.outcomes_detail", outcomes=OUTCOMES))
        figures.outcomes(chosen, summary)
    else:
        widgets.section(
            say("forecast_page.main_districts"),
            say("forecast_page.main_districts_detail", area_pct=constants.MAIN_AREA_PCT),
        )
        measure = (measures.change if summary.has_normal else measures.yields)(chosen, summary)
        measures.extremes(measures.among_main_growers(measure, summary), forecast)
        st.page_link(navigation.path("map"), label=say("forecast_page.see_map"), icon=":material/map:")
if past.recorded_t_ha is None:
    downloads.offer_records(say("forecast_page.offer_harvests"))

widgets.section(say("forecast_page.track_record", place=chosen.place))
verdict, seasons = st.columns([3, 4], gap="medium")
with verdict:
    if past.score:
        st.markdown(figures.verdict(chosen, past.score))
        st.caption(say("forecast_page.track_record_terms"))
    else:
        st.markdown(say("forecast_page.no_track_record"))
with verdict if past.recorded_t_ha is not None else seasons:
    if past.score:
        figures.misses(chosen, past.score)
with seasons:
    figures.seasons_table(chosen, past)

with st.expander(say("shell.method")):
    model = MODELS[chosen.model]
    st.markdown(say("forecast_page.method", model=model.label, summary=model.summary[0].lower() + model.summary[1:]))
