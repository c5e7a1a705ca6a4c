"""What the forecasts rest on, and the way to bring in newer data."""

from components import data_batch, data_holdings, data_own, data_weather, widgets

VIEWS = {
    "coverage": ("What is here", data_holdings.coverage),
    "own": ("Add your own", data_own.draw),
    "weather": ("Current weather", data_weather.draw),
    "batch": ("Batch of scenarios", data_batch.draw),
    "sources": ("Sources and checks", data_holdings.sources_and_checks),
}

data_holdings.opening()
view = widgets.linked_choice("View", "view", {name: label for name, (label, _) in VIEWS.items()})
VIEWS[view][1]()
