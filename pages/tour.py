"""Stories for a workshop, each a click away."""

import streamlit as st

from components import visitor, widgets
from components.stories import STORIES
from cropcore.text.catalogue import say

widgets.heading(
    say("tour_page.guided_tour"),
    say("tour_page.answer"),
    say("tour_page.detail"),
)

for number, story in enumerate(STORIES, 1):
    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="medium"):
        st.html(f'<div class="cc-step">{number}</div>', width="content")
        with st.container(gap=None):
            widgets.section(str(story.question), str(story.guide))
        if st.button(str(story.action), key=f"story_{number}", type="primary", width=230):
            visitor.open_page(story.page, story.link)

st.caption(say("tour_page.afterwards"))
