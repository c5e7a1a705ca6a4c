"""Five stories for a workshop, each a click away."""

import streamlit as st

from components import visitor, widgets
from components.stories import STORIES

widgets.heading(
    "Guided tour",
    "Five questions, each answered in one click.",
    "Each opens a page with the place, crop and season already chosen. Come back here for the next.",
)

for number, story in enumerate(STORIES, 1):
    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="medium"):
        st.html(f'<div class="cc-step">{number}</div>', width="content")
        with st.container(gap=None):
            widgets.section(story.question, story.guide)
        if st.button(story.action, key=f"story_{number}", type="primary", width=230):
            visitor.open_page(story.page, story.link)

st.caption("Then take a district from the audience: type its name, old or new, into the District box.")
