"""How the fuzzy model reasons about one district's season, and what other words or rules would make of it."""

import streamlit as st

from components import notices, pickers, visitor, widgets
from components.fuzzy import answer, graph, rules, sets, surface
from cropcore.analysis.explain import fuzzy

TERMS = {"relative": "District's normal", "paper": "Paper's tables"}
VIEWS = {"season": "Through the season", "memberships": "Memberships", "graph": "Graph"}

notices.scenario_line()
chosen = pickers.need_district("see how the fuzzy rules read its season")
forecast = visitor.predict(model=fuzzy.MODEL)

# The answer and the surface depend on widgets below them, so their places are kept and filled afterwards.
answer_place = st.container()
words_place, terms_place = st.columns([2, 1])
with terms_place.container(gap="xxsmall"):
    st.markdown(":small[Words are measured against the]")
    in_paper_units = widgets.linked_choice("Terms", "terms", TERMS) == "paper"
learned = fuzzy.learned_rules(forecast.engine.bundle, chosen.crop, in_paper_units)
with words_place:
    stated = answer.ask_for_words(learned)
surface_place = st.container()
with st.expander("Edit, download or load the rules", icon=":material/edit:"):
    draft = rules.editor(learned, chosen.crop)
reasoning = fuzzy.Reasoning(forecast, draft.current, stated)

with answer_place:
    answer.show(reasoning, chosen, draft.is_edited)
    notices.cautions(forecast)
with surface_place:
    widgets.section("The inference surface", "Yield as two variables move and the others stay as in this season.")
    surface.show(reasoning, chosen.place, chosen.unit)

left, right = st.columns([2, 3], gap="medium")
with left:
    source = "Your own rules" if draft.is_edited else "Data-derived rules"
    widgets.section("The rules that fired", f"{source}, each with match × confidence = strength.")
    rules.fired(reasoning)
with right:
    widgets.section("The output set", "Each yield word is clipped at its strongest rule. The answer is the centroid.")
    sets.output_set(reasoning, chosen.unit)

view = widgets.linked_choice("View", "view", VIEWS)
if view == "season":
    widgets.section("The cuts, month by month", "Later months are taken as normal, and your words build up evenly.")
    sets.season(reasoning, chosen.unit)
elif view == "memberships":
    widgets.section("The membership functions", "The dotted line is this season's value, before any propagation.")
    sets.memberships(reasoning)
else:
    widgets.section("How evidence spreads", "A larger dot is a higher degree, and a thicker arrow a higher weight.")
    graph.show(reasoning)

notices.basis(forecast)
if forecast.is_backtest:
    st.caption("The rules shown have since learned from this season, so this account of it is hindsight.")
with st.expander("How this is worked out"):
    st.markdown(
        """
        This page always shows the fuzzy graph model, whichever model is chosen in the sidebar.

        1. Each variable becomes a degree from 0 to 1 in each of its words. Rain covers the twelve months to harvest
           (in the paper's terms, sowing to harvest); the other weather covers sowing to harvest.
        2. Degrees spread along the graph: low rain raises *soil is dry*. No term loses its own evidence.
        3. A rule fires at its weakest condition's degree, times its confidence.
        4. Each yield word is clipped at its strongest rule. The answer is the centroid of what is left, as a share of
           the yield that the district's history leads one to expect in normal weather.

        An α-cut runs from the lowest to the highest yield whose degree reaches α.
        It is not a probability: its coverage here was measured on
        backtests of this crop across India, made a year after the last record with the whole season's weather known.
        For planning, use the conformal band.
        """
    )
