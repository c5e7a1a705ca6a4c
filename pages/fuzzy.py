"""How the fuzzy model reasons about one district's season, and what other words or rules would make of it."""

import streamlit as st

from components import notices, pickers, visitor, widgets
from components.fuzzy import answer, graph, inferred, rules, sets, surface
from cropcore.text.catalogue import say

TERMS = {"relative": say("fuzzy_page.district_normal"), "paper": say("fuzzy_page.paper_tables")}
VIEWS = {
    "season": say("fuzzy_page.through_season"),
    "memberships": say("fuzzy_page.memberships"),
    "graph": say("fuzzy_page.graph"),
}

notices.scenario_line()
chosen = pickers.need_district("fuzzy_page.choose_district")
fuzzy = visitor.forecaster().fuzzy
forecast = visitor.predict(model=fuzzy.model)

# The answer and the surface depend on widgets below them, so their places are kept and filled afterwards.
answer_place = st.container()
words_place, terms_place = st.columns([2, 1])
with terms_place.container(gap="xxsmall"):
    st.markdown(f":small[{say('fuzzy_page.terms_lead')}]")
    in_paper_units = widgets.linked_choice(say("fuzzy_page.terms"), "terms", TERMS) == "paper"
learned = fuzzy.rules(chosen.crop, in_paper_units)
with words_place:
    stated = answer.ask_for_words(learned)
surface_place = st.container()
with st.expander(say("fuzzy_page.edit_rules"), icon=":material/edit:"):
    draft = rules.editor(learned, chosen.crop)
reasoning = fuzzy.reason(forecast, draft.current, stated)

with answer_place:
    answer.show(reasoning, chosen, draft.is_edited)
    notices.cautions(forecast)
with surface_place:
    inferred.show(reasoning, chosen.unit)
    widgets.section(say("fuzzy_page.inference_surface"), say("fuzzy_page.surface_detail"))
    surface.show(reasoning, chosen.place, chosen.unit)

left, right = st.columns([2, 3], gap="medium")
with left:
    detail = say("fuzzy_page.own_rules_detail" if draft.is_edited else "fuzzy_page.learned_rules_detail")
    widgets.section(say("fuzzy_page.rules_fired"), detail)
    rules.fired(reasoning)
with right:
    widgets.section(say("fuzzy_page.output_set"), say("fuzzy_page.output_set_detail"))
    sets.output_set(reasoning, chosen.unit)

view = widgets.linked_choice(say("shell.view"), "view", VIEWS)
if view == "season":
    widgets.section(say("fuzzy_page.cuts_month_by_month"), say("fuzzy_page.season_detail"))
    sets.season(reasoning, chosen.unit)
elif view == "memberships":
    widgets.section(say("fuzzy_page.membership_functions"), say("fuzzy_page.memberships_detail"))
    sets.memberships(reasoning)
else:
    widgets.section(say("fuzzy_page.how_evidence_spreads"), say("fuzzy_page.graph_detail"))
    graph.show(reasoning)
    inferred.worth(chosen)

notices.basis(forecast)
if forecast.is_backtest:
    st.caption(say("fuzzy_page.hindsight"))
with st.expander(say("shell.method")):
    st.markdown(say("fuzzy_page.method"))
