"""What the forecasts rest on, and the way to bring in newer data."""

from components import widgets
from components.data import batch, holdings, own, weather

VIEWS = {
    "coverage": ("What is here", holdings.coverage),
    "own": ("Add your own", own.draw),
    "weather": ("Current weather", weather.draw),
    "batch": ("Batch of scenarios", batch.draw),
    "sources": ("Sources and checks", holdings.sources_and_checks),
}

holdings.opening()
view = widgets.linked_choice("View", "view", {name: label for name, (label, _) in VIEWS.items()})
VIEWS[view][1]()
