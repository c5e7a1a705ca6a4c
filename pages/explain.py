"""Why a forecast differs from a normal year's, and what the model behind it attends to."""

import streamlit as st

from components import notices, visitor, widgets
from components.explain import drivers, history, networks
from components.explain.answer import Explained
from cropcore.analysis.explain import explanation
from cropcore.models.registry import MODELS

VIEWS = {
    "drivers": "This forecast",
    "importance": "Over the years",
    "history": "Baseline",
    "ig": "Integrated gradients",
    "attention": "Attention",
}

notices.scenario_line()
asked = visitor.predict()
if MODELS[asked.query.model].is_naive:
    widgets.heading(visitor.selection().topic, explanation.why_empty(asked) or "", "Other models can be explained.")
    history.show(asked, visitor.selection().unit)
    raise visitor.PageEnded

explained = Explained.of(visitor.selection(), asked)
chosen, forecast = explained.chosen, explained.forecast
widgets.heading(chosen.topic, explained.sentence(), explained.why_this_season)
widgets.tiles(*explained.tiles())
notices.cautions(forecast)

view = widgets.linked_choice("View", "view", VIEWS)
if view == "drivers":
    drivers.effects(explained.found, chosen.unit)
elif view == "importance":
    drivers.importance_bars(visitor.predict(chosen.whole_state, scenario=None, as_of=None), chosen.unit)
elif view == "history":
    forecast = asked
    history.show(forecast, chosen.unit)
elif view == "ig":
    networks.gradients(forecast, chosen.unit)
else:
    networks.attention_maps(forecast, chosen.unit)

notices.basis(forecast)
if hindsight := explanation.hindsight(forecast):
    st.caption(f":material/history: {hindsight}")
with st.expander("How this is worked out"):
    st.markdown(
        """
- **A normal year** is the same forecast with the weather of 2000-2010, the recorded soil and no added inputs.
- **SHAP** moves the drivers from normal to actual one at a time, in many orders, and credits each with its mean step.
  Soil moisture, radiation and greenness are worked out again at each step, so they count under rain and temperature.
- **Months** are the twelve up to harvest, so rain that fell before sowing counts too.
- **Over the years** compares sampled districts and seasons with each other, by the model's own inputs.
- **Integrated gradients** move all the drivers together, and add up the slope along the way. Where drivers interact,
  they share the credit a little differently from SHAP.
- **Attention** shows where a network looks, not how much that changes the yield.
- **A state or India** is the mean of its districts, weighted by area.

All of these describe the model. They are not the results of field trials.
"""
    )
