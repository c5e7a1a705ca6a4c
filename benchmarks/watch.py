"""The crop watch on a warm server, with its words and tables: a place's first, the same again, and its PDF."""

from functools import partial
from typing import Any

from benchmarks.interfaces import seconds
from cropcore import Forecaster
from cropcore.text.document import Document
from cropcore.text.watch import document

PLACES = {"Maharashtra": "Maharashtra", "Uttar Pradesh": "Uttar Pradesh", "India": None}


def measure() -> list[dict[str, Any]]:
    forecaster, taken_s = Forecaster.load(), {}

    def make(state: str | None) -> Document:
        return document(forecaster.watch(state=state))

    forecaster.files.content(make("Karnataka"), ".pdf")
    for place, state in PLACES.items():
        taken_s[f"Crop watch of {place}, first time"] = seconds(partial(make, state))
        taken_s[f"Crop watch of {place}, again"] = seconds(partial(make, state))
        taken_s[f"Its PDF, {place}"] = seconds(partial(forecaster.files.content, make(state), ".pdf"))
    return [{"work": name, "ours_s": ours_s, "peer": None, "peer_s": None} for name, ours_s in taken_s.items()]
