"""The estimates that have been issued, each as it was on its day."""

import streamlit as st

from components import widgets, workspace
from components.estimate import all_crops, saved
from cropcore.catalog.dates import year_label
from cropcore.text.catalogue import say


def draw() -> None:
    place, year = saved.place_and_year()
    if not (numbers := workspace.current().issue_numbers(place, year)):
        widgets.heading(f"{place} · {year_label(year)}", say("estimate_page.none_issued"), say("estimate_page.how"))
        return
    labels = {str(number): say("estimate_page.number", number=number) for number in reversed(numbers)}
    number = int(widgets.linked_choice(say("estimate_page.view_issued"), "number", labels))
    estimate = workspace.current().issued(place, year, number)
    assert estimate.issue is not None
    all_crops.details(estimate, all_crops.opening(estimate, say("estimate_page.issued_on", day=estimate.issue.day)))

    def withdraw() -> None:
        with workspace.reporting():
            workspace.current().withdraw(place, year, number)

    with st.popover(say("estimate_page.withdraw"), icon=":material/delete:", type="tertiary"):
        label = say("estimate_page.withdraw_for_good", number=number)
        st.button(label, f"withdraw_estimate_{number}", on_click=withdraw, type="primary")
