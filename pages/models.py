"""Can it be trusted? Every model on seasons that it had not seen, beside the two methods in use today."""

import streamlit as st

from components import visitor, widgets
from components.models import breakdowns, leaderboard, lineup, seasons
from cropcore.text.catalogue import say

VIEWS = {
    "leaderboard": say("models_page.leaderboard"),
    "losses": say("models_page.wins_and_losses"),
    "seasons": say("models_page.past_seasons"),
    "forecasts": say("models_page.side_by_side"),
    "training": say("models_page.training"),
}

chosen, forecaster = visitor.selection(), visitor.forecaster()
scored, scores, widened = chosen.whole_state, forecaster.accuracy(**chosen.options), ""
if scores.leaderboard.empty:
    scored, widened = chosen.all_india, f"{say('shell.too_few_cases', state=chosen.state)} "
    scores = forecaster.accuracy(**scored.options)
years = {"first": forecaster.years[0], "last": forecaster.manifest.last_record_year}

widgets.heading(
    say("models_page.topic", place=scored.place, crop=chosen.crop, **years),
    leaderboard.sentence(scored, scores.leaderboard),
    widened + breakdowns.verdict(scored, scores),
)
leaderboard.tiles(scored, scores.leaderboard)

view = widgets.linked_choice(say("shell.show"), "view", VIEWS)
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

with st.expander(say("shell.method")):
    st.markdown(say("models_page.method"))
