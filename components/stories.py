"""The guided tour. A story sets the scene and says what to look at; the page that it opens computes the answer."""

from dataclasses import dataclass

from cropcore import Message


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
