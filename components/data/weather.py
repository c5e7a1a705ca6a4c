"""The weather known so far, and the button that gets the latest months from NASA POWER."""

from datetime import date

import numpy as np
import streamlit as st

from components import charts, theme, visitor, widgets
from components.data import own
from cropcore.analysis import holdings
from cropcore.catalog.dates import month_iso, month_number
from cropcore.intake.additions import Additions
from cropcore.sources import power, web
from cropcore.text import wording

MONTHS_SHOWN = 24
CHARTS = {"rain_pct": ("Rain (% from normal)", "+.0f"), "temperature_c": ("Temperature (°C from normal)", "+.1f")}


def draw() -> None:
    chosen = visitor.selection()
    widgets.section(
        "Get the season so far",
        f"{power.NAME} estimates daily temperature and rain from satellites and weather models. "
        "Only whole months count. This needs the internet, and sends nothing but the districts' locations.",
    )
    if not chosen.state:
        st.info("Choose a state or a district in the sidebar to get its weather.", icon=":material/info:")
        return
    places = [chosen.district, None] if chosen.district else [None]
    with st.container(horizontal=True):
        labels = [f"Get weather for {place.name if place else f'all of {chosen.state}'}" for place in places]
        clicked = [st.button(widgets.escape(label), icon=":material/cloud_download:") for label in labels]
    if any(clicked):
        _fetch(*power.place(chosen.state, places[clicked.index(True)]))
    if news := st.session_state.pop("weather_news", None):
        st.success(news, icon=":material/check:")

    widgets.section(f"The last two years in {chosen.place}", "A month without a bar is unknown, and assumed normal.")
    _charts(power.place(chosen.state, chosen.district)[1])
    own.additions_so_far()


def _fetch(name: str, codes: list[int]) -> None:
    forecaster, bar = visitor.forecaster(), st.progress(0.0, f"Asking {power.NAME}")
    try:
        rows = power.observations(
            codes,
            forecaster.bundle.climate,
            lambda done, total: bar.progress(done / total, f"Place {done} of {total}"),
        )
    except web.FetchError as error:
        bar.warning(
            f"{widgets.escape(error)} Forecasts go on with the weather already here.", icon=":material/cloud_off:"
        )
        return
    if rows.empty or forecaster.additions.add(name, rows) is forecaster.additions:
        bar.info(f"{power.NAME} has no new whole month for this place yet.", icon=":material/info:")
        return
    replaced = len(forecaster.additions.replaced_by(rows))
    own.add(Additions().add(name, rows))
    st.session_state.weather_news = f"Added {wording.counted(rows.month.nunique(), 'month')} of weather" + (
        f", replacing {wording.counted(replaced, 'value')} added earlier." if replaced else "."
    )
    st.rerun()


def _charts(codes: list[int]) -> None:
    forecaster, now = visitor.forecaster(), month_number(date.today().year, date.today().month)
    months = range(now - MONTHS_SHOWN, now)
    weather = holdings.recent_weather(forecaster.engine.ledger, codes, months)
    added = forecaster.additions.weather
    is_added = np.isin(months, added.month[added.district_code.isin(codes)].dropna())
    x = np.array([month_iso(month) for month in months])
    for column, (name, (title, number)) in zip(st.columns(2, gap="large"), CHARTS.items(), strict=True):
        hover = {"hovertemplate": f"%{{x|%B %Y}}: %{{y:{number}}}<extra></extra>", "showlegend": True}
        traces = [
            charts.bars(x[which], weather[name].to_numpy()[which], label, colour, **hover)
            for which, label, colour in ((~is_added, "Shipped", theme.OBSERVED), (is_added, "Added", theme.SCENARIO))
            if which.any()
        ]
        span = {"type": "date", "range": [f"{month_iso(months[0] - 1)}-10", f"{x[-1]}-22"], "tickformat": "%b %Y"}
        with column:
            charts.show(traces, x="Month", y=title, height=300, alt=title, barmode="overlay", xaxis=span)
