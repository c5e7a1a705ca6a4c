"""The weather known so far, and the ways to get the latest."""

from datetime import date

import numpy as np
import streamlit as st

from components import charts, theme, visitor, widgets
from components.data import own, update
from cropcore import Additions, FetchError, Message
from cropcore.catalog.dates import month_iso, month_number
from cropcore.text.catalogue import say

MONTHS_SHOWN = 24
CHARTS = {
    "rain_pct": (Message("shell.rain_departure"), "+.0f"),
    "temperature_c": (Message("shell.temperature_departure"), "+.1f"),
}


def draw() -> None:
    update.draw()
    chosen, data = visitor.selection(), visitor.forecaster().data
    widgets.section(
        say("data_page.get_season_so_far"),
        say("data_page.weather_detail", source=data.weather_source),
    )
    if not chosen.state:
        st.info(say("data_page.choose_a_place"), icon=":material/info:")
        return
    places = [chosen.district, None] if chosen.district else [None]
    # NASA throttles by address, so one visitor could use up everyone's turn.
    is_allowed = visitor.is_at_server()
    with st.container(horizontal=True):
        labels = [
            say("data_page.get_for_district", district=place.name)
            if place
            else say("data_page.get_for_state", state=chosen.state)
            for place in places
        ]
        clicked = [
            st.button(widgets.escape(label), icon=":material/cloud_download:", disabled=not is_allowed)
            for label in labels
        ]
    if not is_allowed:
        st.caption(say("data_page.weather_at_server", source=data.weather_source))
    elif any(clicked):
        _fetch(*data.weather_place(chosen.state, places[clicked.index(True)]))
    if news := st.session_state.pop("weather_news", None):
        st.success(news, icon=":material/check:")

    widgets.section(say("data_page.last_two_years_in", place=chosen.place), say("data_page.last_two_years_detail"))
    _charts(data.weather_place(chosen.state, chosen.district)[1])
    own.additions_so_far()


def _fetch(name: str, codes: list[int]) -> None:
    forecaster = visitor.forecaster()
    source = forecaster.data.weather_source
    bar = st.progress(0.0, say("data_page.asking", source=source))
    try:
        rows = forecaster.data.fetch_weather(
            codes,
            lambda done, total: bar.progress(done / total, say("data_page.place_of", done=done, total=total)),
        )
    except FetchError as error:
        bar.warning(say("data_page.weather_failed", error=widgets.escape(error)), icon=":material/cloud_off:")
        return
    if rows.empty or forecaster.additions.add(name, rows) is forecaster.additions:
        bar.info(say("data_page.no_new_month", source=source), icon=":material/info:")
        return
    replaced = len(forecaster.additions.replaced_by(rows))
    own.add(Additions().add(name, rows))
    key = "data_page.months_added_replacing" if replaced else "data_page.months_added"
    values = say("data_page.values_count", count=replaced)
    st.session_state.weather_news = say(key, count=rows.month.nunique(), values=values)
    st.rerun()


def _charts(codes: list[int]) -> None:
    forecaster, now = visitor.forecaster(), month_number(date.today().year, date.today().month)
    months = range(now - MONTHS_SHOWN, now)
    weather = forecaster.data.recent_weather(codes, months)
    added = forecaster.additions.weather
    is_added = np.isin(months, added.month[added.district_code.isin(codes)].dropna())
    x = np.array([month_iso(month) for month in months])
    for column, (name, (title, number)) in zip(st.columns(2, gap="large"), CHARTS.items(), strict=True):
        hover = {"hovertemplate": f"%{{x|%B %Y}}: %{{y:{number}}}<extra></extra>", "showlegend": True}
        traces = [
            charts.bars(x[which], weather[name].to_numpy()[which], label, colour, **hover)
            for which, label, colour in (
                (~is_added, say("data_page.shipped"), theme.OBSERVED),
                (is_added, say("data_page.added"), theme.SCENARIO),
            )
            if which.any()
        ]
        span = {
            "type": "date",
            "range": [f"{month_iso(months[0] - 1)}-10", f"{x[-1]}-22"],
            "tickformat": say("data_page.month_ticks"),
        }
        with column:
            charts.show(
                traces, x=say("shell.month"), y=str(title), height=300, alt=str(title), barmode="overlay", xaxis=span
            )
