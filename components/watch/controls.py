"""The two months and the prices of a visitor's crop watch, which are kept in the link."""

from contextlib import suppress
from datetime import date
from typing import Any

import pandas as pd
import streamlit as st

from components import typed, visitor, widgets
from cropcore import InputError, Watch, constants
from cropcore.catalog import crops
from cropcore.catalog.dates import month_iso, parse_month
from cropcore.text import wording
from cropcore.text.catalogue import say
from cropcore.text.languages import named

SINCE = "watch_since"


def watch() -> Watch:
    """The year that the pickers open with stands for the newest weather, whichever crop it is the year of."""
    chosen, forecaster = visitor.selection(), visitor.forecaster()
    is_latest = chosen.year == visitor.choices().latest_sown_year(chosen.crop, chosen.state)
    when: dict[str, Any] = (
        {"as_of": visitor.as_of()} if visitor.as_of() else {"year": None if is_latest else chosen.year}
    )
    own = {crop.name: price for crop in forecaster.crops if (price := typed.price(crop))}
    with widgets.progress(say("watch.progress")) as report:
        asked: dict[str, Any] = {
            "state": chosen.state,
            "model": chosen.model,
            "inr_per_quintal": own,
            "progress": report,
            **when,
        }
        # The earlier month is left behind when the visitor moves on to another year.
        with suppress(InputError):
            return forecaster.watch(since=visitor.typed(SINCE) or None, **asked)
        return forecaster.watch(**asked)


def months(shown: Watch) -> None:
    period = shown.period

    def move() -> None:
        visitor.set_typed(SINCE, None)
        visitor.set_as_of(st.session_state.watch_as_of)

    def compare() -> None:
        visitor.set_typed(SINCE, st.session_state.watch_since)

    latest = max(period.as_of, parse_month(date.today().strftime("%Y-%m")))
    own = [month for month in constants.watch_months(period.year, period.year) if month <= latest]
    earlier = range(period.as_of - 1, min(own[0] - 1, period.since) - 1, -1)
    with st.container(horizontal=True):
        for label, key, offered, month, on_change in (
            (say("watch_page.as_of"), "watch_as_of", own[::-1], period.as_of, move),
            (say("watch_page.since"), "watch_since", earlier, period.since, compare),
        ):
            labels = {month_iso(each): wording.month(each) for each in offered}
            st.session_state[key] = month_iso(month)
            st.selectbox(label, list(labels), format_func=labels.__getitem__, key=key, on_change=on_change, width=170)


def prices(shown: Watch) -> None:
    """Crops without a support price come first."""
    names = shown.crops.sort_values("loss_inr", key=pd.isna, ascending=False, kind="stable").crop.unique().tolist()
    st.caption(say("watch_page.prices_caption"))
    with st.container(horizontal=True):
        name = st.selectbox(
            say("shell.crop"), names, format_func=lambda each: named(crops.find(each).label), key="watch_priced"
        )
        typed.price_input(crops.find(name), shown.period.year, key=f"watch_price_{name}")
