"""Stories for a workshop, each a click away."""

import streamlit as st

from components import stories, widgets
from cropcore.text.catalogue import say

if st.query_params.get("ended"):
    widgets.heading(say("tour_page.guided_tour"), say("tour_page.ended"), say("tour_page.now_yours"))
else:
    widgets.heading(say("tour_page.guided_tour"), say("tour_page.answer"), say("tour_page.how"))

for number, story in enumerate(stories.STORIES, 1):
    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="medium"):
        st.html(f'<div class="cc-step">{number}</div>', width="content")
        with st.container(gap=None):
            widgets.section(str(story.question), str(story.guide))
        if st.button(str(story.action), key=f"story_{number}", type="primary", width=230):
            stories.open_story(number)
