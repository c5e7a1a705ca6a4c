"""The guided tour. A story sets the scene and says what to look at; the page that it opens computes the answer."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Story:
    question: str
    guide: str
    action: str
    page: str
    link: dict[str, str]


STORIES = (
    Story(
        "What did it say in the 2015 drought?",
        "Maharashtra's soybean in 2015-16, forecast from that season's weather and the records before it. "
        "Compare the forecast and its range with what was recorded.",
        "Replay the drought",
        "forecast",
        {"state": "Maharashtra", "crop": "soybean", "year": "2015-16"},
    ),
    Story(
        "What does a hot March do to wheat?",
        "This season's wheat in Punjab, irrigated and rainfed, with March 3 °C hotter. "
        "Then reset, and try the weather of 2021-22 beside what that year really yielded.",
        "Turn up the heat",
        "what_if",
        {"state": "Punjab", "crop": "wheat", "temperature_c": "3", "months": "mar"},
    ),
    Story(
        "Who loses most in a weak monsoon?",
        "Kharif rice across India, with 30% less rain from June to September. "
        "See the largest losses in tonnes and rupees, then click a district on the map.",
        "Map a weak monsoon",
        "what_if",
        {"state": "India", "crop": "rice", "monsoon_rain_pct": "-30", "view": "districts"},
    ),
    Story(
        "How likely is an insurance claim?",
        "Soybean in Latur under the national crop insurance scheme, PMFBY. "
        "See the threshold yield, the chance of falling below it and the claim to expect.",
        "Work out a claim",
        "insurance",
        {"state": "Maharashtra", "district": "Latur", "crop": "soybean"},
    ),
    Story(
        "Can it be trusted?",
        "Every model on India's kharif rice, in years that it had not seen. "
        "Look for where each beats the plain five-year mean, and where it does not.",
        "See the evidence",
        "models",
        {"state": "India", "crop": "rice"},
    ),
)
