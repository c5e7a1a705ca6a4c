"""The advance estimate on a warm server: a place's first, the same again, and its PDF."""

from functools import partial
from typing import Any

from benchmarks.interfaces import seconds
from cropcore import Forecaster
from cropcore.text.estimate import document

PLACES = {"Maharashtra": "Maharashtra", "Uttar Pradesh": "Uttar Pradesh", "India": None}


def measure() -> list[dict[str, Any]]:
    forecaster, taken_s = Forecaster.load(), {}
    forecaster.files.content(document.of(forecaster.estimate(state="Karnataka")), ".pdf")
    for place, state in PLACES.items():
        make = partial(forecaster.estimate, state=state)
        taken_s[f"Advance estimate of {place}, first time"] = seconds(make)
        taken_s[f"Advance estimate of {place}, again"] = seconds(make)
        taken_s[f"Its PDF, {place}"] = seconds(partial(forecaster.files.content, document.of(make()), ".pdf"))
    return [{"work": name, "ours_s": ours_s, "peer": None, "peer_s": None} for name, ours_s in taken_s.items()]
