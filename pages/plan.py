"""A switch from one crop to another, and the department's own past forecasts beside ours."""

from components import widgets
from components.plan import score, switch
from cropcore.text.catalogue import say

VIEWS = {"switch": say("plan_page.switch"), "score": say("plan_page.score")}

if widgets.linked_choice(say("shell.show"), "plan", VIEWS) == "switch":
    switch.show()
else:
    score.show()
