"""The advance estimate of a state or of India: all crops at once, one crop by district, and those issued."""

from components import notices, widgets
from components.estimate import all_crops, issued, one_crop
from cropcore.text.catalogue import say

VIEWS = {"all": all_crops.draw, "crop": one_crop.draw, "issued": issued.draw}

view = widgets.linked_choice(
    say("estimate_page.view"), "view", {name: say(f"estimate_page.view_{name}") for name in VIEWS}
)
if view != "issued":
    notices.scenario_line()
VIEWS[view]()
