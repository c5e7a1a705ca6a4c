"""What the forecasts rest on, and the way to bring in newer data."""

from components import widgets
from components.data import batch, cleaning, holdings, own, weather
from cropcore.text.catalogue import say

VIEWS = {
    "coverage": (say("data_page.what_is_here"), holdings.coverage),
    "own": (say("data_page.add_your_own"), own.draw),
    "weather": (say("data_page.current_weather"), weather.draw),
    "batch": (say("data_page.batch_of_scenarios"), batch.draw),
    "cleaning": (say("data_page.set_aside"), cleaning.draw),
    "sources": (say("data_page.sources_and_checks"), holdings.sources_and_checks),
}

holdings.opening()
view = widgets.linked_choice(say("shell.view"), "view", {name: label for name, (label, _) in VIEWS.items()})
VIEWS[view][1]()
