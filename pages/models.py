"""Can it be trusted? Every model on seasons that it had not seen, beside the two methods in use today."""

import streamlit as st

from components import visitor, widgets
from components.models import breakdowns, leaderboard, lineup, seasons
from cropcore import constants
from cropcore.text.catalogue import say

VIEWS = {
    "leaderboard": say("models_page.leaderboard"),
    "losses": say("models_page.wins_and_losses"),
    "seasons": say("models_page.past_seasons"),
    "forecasts": say("models_page.side_by_side"),
    "training": say("models_page.training"),
}
# By the gap, in years since the last record.
TESTS = {str(constants.USUAL_GAP): say("models_page.late_records"), "1": say("models_page.last_years_records")}

chosen, forecaster = visitor.selection(), visitor.forecaster()
answer_place = st.container()
with st.container(horizontal=True, horizontal_alignment="distribute"):
    view = widgets.linked_choice(say("shell.show"), "view", VIEWS)
    gap = int(widgets.linked_choice(say("models_page.test"), "gap", TESTS))

scored, scores, widened = chosen.whole_state, forecaster.accuracy(gap=gap, **chosen.options), ""
if chosen.state and not scores.can_judge:
    scored, widened = chosen.all_india, f"{say('shell.too_few_cases', state=chosen.state)} "
    scores = forecaster.accuracy(gap=gap, **scored.options)
years = {"first": forecaster.years[0], "last": forecaster.manifest.last_record_year}
topic = say("models_page.topic", place=scored.place, crop=chosen.crop, test=leaderboard.records_age(gap), **years)

with answer_place:
    if not scores.can_judge:
        detail = say("models_page.too_few_detail", count=scores.cases, enough=constants.ENOUGH_CASES)
        widgets.heading(topic, say("models_page.answer_too_few", crop=chosen.crop), detail)
        raise visitor.PageEnded
    answer = leaderboard.sentence(scored, scores.leaderboard)
    widgets.heading(topic, answer, widened + breakdowns.verdict(scored, scores))
    leaderboard.tiles(scored, scores.leaderboard)

with st.container():
    if view == "leaderboard":
        leaderboard.show(scored, scores.leaderboard, gap)
    elif view == "losses":
        breakdowns.show(scored, scores)
    elif view == "seasons":
        seasons.show(chosen)
    elif view == "forecasts":
        lineup.forecasts(chosen, scores.leaderboard.index.tolist())
    else:
        lineup.training(chosen)

with st.expander(say("shell.method")):
    st.markdown(say("models_page.method"))
