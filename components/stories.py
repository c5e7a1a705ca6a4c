"""The guided tour. A story sets the scene and says what to look at; the page that it opens computes the answer."""

from dataclasses import dataclass

import streamlit as st

from components import visitor, widgets
from cropcore import Message
from cropcore.text.catalogue import say

PARAM = "tour_story"


@dataclass(frozen=True)
class Story:
    question: Message
    guide: Message
    action: Message
    page: str
    link: dict[str, str]


STORIES = (
    Story(
        Message("tour_page.this_drought_question"),
        Message("tour_page.this_drought_guide"),
        Message("tour_page.this_drought_action"),
        "watch",
        {"state": "India", "year": "2026-27", "as_of": "2026-09", "watch_since": "2026-07"},
    ),
    Story(
        Message("tour_page.drought_question"),
        Message("tour_page.drought_guide"),
        Message("tour_page.drought_action"),
        "forecast",
        {"state": "Maharashtra", "crop": "soybean", "year": "2015-16"},
    ),
    Story(
        Message("tour_page.heat_question"),
        Message("tour_page.heat_guide"),
        Message("tour_page.heat_action"),
        "what_if",
        {"state": "Punjab", "crop": "wheat", "temperature_c": "3", "months": "mar"},
    ),
    Story(
        Message("tour_page.monsoon_question"),
        Message("tour_page.monsoon_guide"),
        Message("tour_page.monsoon_action"),
        "what_if",
        {"state": "India", "crop": "rice", "monsoon_rain_pct": "-30", "view": "districts"},
    ),
    Story(
        Message("tour_page.claim_question"),
        Message("tour_page.claim_guide"),
        Message("tour_page.claim_action"),
        "insurance",
        {"state": "Maharashtra", "district": "Latur", "crop": "soybean"},
    ),
    Story(
        Message("tour_page.trust_question"),
        Message("tour_page.trust_guide"),
        Message("tour_page.trust_action"),
        "models",
        {"state": "India", "crop": "rice"},
    ),
)


def open_story(number: int) -> None:
    """They count from 1."""
    story = STORIES[number - 1]
    visitor.open_page(story.page, story.link | {PARAM: str(number)})


def guide() -> None:
    """That of the open story, on whichever page the visitor goes to. style.css keeps it at the foot of the screen."""
    place, numbers = st.empty(), {str(number): number for number in range(1, len(STORIES) + 1)}
    if not (number := numbers.get(visitor.typed(PARAM))):
        return
    story, is_last = STORIES[number - 1], number == len(STORIES)
    with place.container(key="tour_guide", horizontal=True, vertical_alignment="center", gap="xsmall"):
        title = say("tour_page.step", number=number, total=len(STORIES), question=story.question)
        st.html(widgets.tag("div", "guide-title", title) + widgets.tag("div", "guide", str(story.guide)))
        with st.container(horizontal=True, width="content", gap="xsmall"):
            if number > 1 and st.button(say("tour_page.back"), key="tour_back"):
                open_story(number - 1)
            if not is_last and st.button(say("tour_page.next"), key="tour_next", type="primary"):
                open_story(number + 1)
            label = say("tour_page.finish" if is_last else "tour_page.leave")
            if st.button(label, key="tour_end", type="primary" if is_last else "secondary"):
                if is_last:
                    visitor.open_page("tour", {"ended": "1"})
                visitor.set_typed(PARAM, None)
                st.rerun()
