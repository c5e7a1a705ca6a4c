"""Why a forecast differs from the five-year mean, and what the model behind it attends to."""

import streamlit as st

from components import notices, visitor, widgets
from components.explain import drivers, history, networks
from components.explain.answer import Explained, with_weather
from cropcore import MODELS
from cropcore.text.catalogue import say

VIEWS = {
    "drivers": say("explain_page.this_forecast"),
    "importance": say("explain_page.over_years"),
    "history": say("explain_page.baseline"),
    "ig": say("explain_page.integrated_gradients"),
    "attention": say("explain_page.attention"),
}

notices.scenario_line()
asked, explanations = visitor.predict(), visitor.forecaster().explanations
if MODELS[asked.query.model].is_naive:
    reason = str(explanations.why_empty(asked) or "")
    widgets.heading(
        visitor.selection().topic,
        reason,
        say("explain_page.other_models_can_be_explained"),
    )
    history.show(asked, visitor.selection().unit)
    raise visitor.PageEnded

explained = Explained.of(visitor.selection(), asked)
chosen, forecast = explained.chosen, explained.forecast
widgets.heading(chosen.topic, *explained.sentences())
widgets.tiles(*explained.tiles())
notices.cautions(forecast)

view = widgets.linked_choice(say("shell.view"), "view", VIEWS)
if view == "drivers":
    drivers.effects(explained)
elif view == "importance":
    drivers.importance_bars(visitor.predict(chosen.whole_state, scenario=None, as_of=None), chosen.unit)
elif view == "history":
    history.show(forecast, chosen.unit)
elif view == "ig":
    forecast = with_weather(forecast)
    networks.gradients(forecast, chosen.unit)
else:
    forecast = with_weather(forecast)
    networks.attention_maps(forecast)

notices.basis(forecast)
if hindsight := explanations.hindsight(forecast):
    st.caption(f":material/history: {hindsight}")
with st.expander(say("shell.method")):
    st.markdown(say("explain_page.method"))
