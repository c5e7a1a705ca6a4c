"""The season so far: the as-of month, rainfall classes, how the forecast moved, and the years most like this one."""

import pandas as pd
import streamlit as st

from components import charts, downloads, theme, visitor, widgets
from components.selection import Selection
from components.what_if import controls
from components.what_if.result import change_text
from components.widgets import Tile
from cropcore import Forecast, Message, Rainfall, constants
from cropcore.catalog.dates import month_iso, parse_month, year_label
from cropcore.catalog.units import grouped
from cropcore.text import wording
from cropcore.text.catalogue import say

SPANS = {
    "so_far": Message("what_if_page.observed_since_sowing"),
    "monsoon": Message("what_if_page.monsoon_rain"),
    "season": Message("what_if_page.sowing_to_harvest"),
}
REMAINING = {
    "dry": Message("what_if_page.remaining_dry"),
    "normal": Message("what_if_page.remaining_normal"),
    "wet": Message("what_if_page.remaining_wet"),
}


def timing(forecast: Forecast) -> None:
    as_of, query = visitor.as_of(), forecast.query
    offered = {*map(month_iso, query.window.months.tolist()), *filter(None, [as_of])}
    left, right = st.columns(2)
    left.selectbox(
        say("what_if_page.as_of_end_of"),
        sorted(offered),
        index=None,
        format_func=lambda month: wording.month(parse_month(month)),
        placeholder=say("what_if_page.latest_weather"),
        help=say("what_if_page.as_of_help"),
        **controls.wired("as_of", as_of, visitor.set_as_of),
    )
    right.segmented_control(
        say("what_if_page.remaining_months"),
        list(constants.REMAINING_RAIN_PCT),
        format_func=lambda name: str(REMAINING[name]),
        required=True,
        help=say("what_if_page.remaining_help", **constants.REMAINING_RAIN_PCT),
        **controls.wired("remaining", query.scenario.remaining, lambda value: controls.change(remaining=value)),
    )


def rainfall(forecast: Forecast) -> None:
    found = visitor.forecaster().rainfall(forecast)
    widgets.tiles(*(_rain_tile(str(label), found[span]) for span, label in SPANS.items() if span in found))
    st.caption(say("what_if_page.rainfall_caption"))


def _rain_tile(label: str, rain: Rainfall) -> Tile:
    note = say(
        "what_if_page.rain_note",
        rain=rain.rain_mm,
        comparison=wording.compared(100 + rain.departure_pct, 100, say("what_if_page.normal")),
    )
    return Tile(label, rain.imd_class.capitalize(), "", note, "loss" if "deficient" in rain.imd_class else "plain")


def movement(chosen: Selection, forecast: Forecast) -> None:
    steps, unit = visitor.forecaster().movement(forecast), chosen.unit
    if steps.empty:
        widgets.section(say("what_if_page.how_forecast_moved"), say("what_if_page.no_movement"))
        return
    widgets.section(say("what_if_page.how_forecast_moved"), say("what_if_page.movement_detail", level=chosen.level))
    colour = theme.SCENARIO if forecast.query.scenario else theme.FORECAST
    middle, lower, upper = (unit.per_t_ha * steps[column] for column in ("yield_t_ha", "lower_t_ha", "upper_t_ha"))
    labels = [say("what_if_page.before"), *(wording.short_month(month) for month in steps.month[1:])]
    texts = [
        f"{wording.month(int(month))}: {unit.text(value)} ({unit.number(low)}–{unit.number(high)})"
        for month, value, low, high in steps.to_numpy()
    ]
    style: charts.Spec = {"mode": "lines+markers", "text": texts, "hovertemplate": "%{text}<extra></extra>"}
    charts.show(
        [charts.band(steps.month, lower, upper, "", colour), charts.line(steps.month, middle, "", colour, **style)],
        x=say("what_if_page.movement_axis"),
        y=say("shell.yield_axis", unit=unit.label),
        height=280,
        alt=say("what_if_page.movement_alt"),
        xaxis={"tickvals": steps.month, "ticktext": labels},
        yaxis={"tickformat": ",~f"},
        showlegend=False,
    )


def similar_years(forecast: Forecast) -> None:
    years, title = visitor.forecaster().similar_years(forecast), say("what_if_page.years_most_like_this_one")
    if years.empty:
        widgets.section(title, say("what_if_page.no_similar_years"))
        return
    widgets.section(title, say("what_if_page.similar_years_detail"))
    columns = {
        say("shell.year"): years.year.map(year_label),
        say("what_if_page.rain"): years.rain_pct.map(lambda pct: wording.percent(pct, signed=True)),
        say("what_if_page.temperature"): years.temperature_c.map(lambda c: f"{grouped(c, 1, signed=True)} °C"),
        say("what_if_page.its_weather_effect_now"): years.effect_pct.map(change_text),
    }
    has_records = visitor.forecaster().records is not None
    if has_records:
        harvests = years.recorded_pct.map(lambda pct: wording.percent(pct, signed=True), na_action="ignore")
        columns[say("what_if_page.harvest_column")] = harvests.astype(object).fillna(say("what_if_page.no_record"))
    st.table(pd.DataFrame(columns), border="horizontal", hide_index=True)
    if not has_records:
        downloads.offer_records(say("what_if_page.offer_harvests"), key="what_if_download")
