"""The season so far: the as-of month, rainfall classes, how the forecast moved, and the years most like this one."""

import pandas as pd
import streamlit as st

from components import charts, downloads, theme, visitor, widgets
from components.selection import Selection
from components.what_if import controls
from components.what_if.result import change_text
from components.widgets import Tile
from cropcore.analysis import season
from cropcore.catalog.dates import month_iso, month_label, parse_month, year_label
from cropcore.catalog.units import grouped
from cropcore.features.scenario import REMAINING_RAIN_PCT
from cropcore.forecast.result import Forecast
from cropcore.text import wording

SPANS = {"so_far": "Observed since sowing", "monsoon": "Monsoon rain", "season": "Sowing to harvest"}


def timing(forecast: Forecast) -> None:
    as_of, query = visitor.as_of(), forecast.query
    offered = {*map(month_iso, query.calendar.window(query.year).tolist()), *filter(None, [as_of])}
    left, right = st.columns(2)
    left.selectbox(
        "As of the end of",
        sorted(offered),
        index=None,
        format_func=lambda month: month_label(parse_month(month)),
        placeholder="The latest weather",
        help="Later weather is treated as not yet known. The sliders and presets still apply to later months.",
        **controls.wired("as_of", as_of, visitor.set_as_of),
    )
    right.segmented_control(
        "Remaining months",
        list(REMAINING_RAIN_PCT),
        format_func=str.capitalize,
        required=True,
        help="Dry is assumed to be {dry:+}% of rain, and wet {wet:+}%.".format(**REMAINING_RAIN_PCT),
        **controls.wired("remaining", query.scenario.remaining, lambda value: controls.change(remaining=value)),
    )


def rainfall(forecast: Forecast) -> None:
    found = season.rainfall(forecast)
    widgets.tiles(*(_rain_tile(label, found[span]) for span, label in SPANS.items() if span in found))
    st.caption("IMD's classes, applied to this what-if's rain over the crop's area. They are not IMD's own figures.")


def _rain_tile(label: str, rain: season.Rainfall) -> Tile:
    note = f"{grouped(rain.rain_mm)} mm, {wording.compared(100 + rain.departure_pct, 100, 'normal')}"
    return Tile(label, rain.imd_class.capitalize(), "", note, "loss" if "deficient" in rain.imd_class else "plain")


def movement(chosen: Selection, forecast: Forecast) -> None:
    steps, unit = season.movement(forecast), chosen.unit
    if steps.empty:
        widgets.section("How the forecast moved", "It will appear once a month of this season is recorded or typed.")
        return
    widgets.section("How the forecast moved", f"As each month's weather became known, with the {chosen.level}% range.")
    colour = theme.SCENARIO if forecast.query.scenario else theme.FORECAST
    middle, lower, upper = (unit.per_t_ha * steps[column] for column in ("yield_t_ha", "lower_t_ha", "upper_t_ha"))
    labels = ["Before", *(month_label(month)[:3] for month in steps.month[1:])]
    texts = [
        f"{month_label(int(month))}: {unit.text(value)} ({unit.number(low)}–{unit.number(high)})"
        for month, value, low, high in steps.to_numpy()
    ]
    style: charts.Spec = {"mode": "lines+markers", "text": texts, "hovertemplate": "%{text}<extra></extra>"}
    charts.show(
        [charts.band(steps.month, lower, upper, "", colour), charts.line(steps.month, middle, "", colour, **style)],
        x="Weather known up to the end of",
        y=f"Yield ({unit.label})",
        height=280,
        alt="The forecast and its range as of each observed month",
        xaxis={"tickvals": steps.month, "ticktext": labels},
        yaxis={"tickformat": ",~f"},
        showlegend=False,
    )


def similar_years(forecast: Forecast) -> None:
    years, title = season.similar_years(forecast), "Years most like this one"
    if years.empty:
        widgets.section(title, "They will appear once some of this season's weather differs from normal.")
        return
    widgets.section(title, "Matched on the months that are recorded, typed or changed, the closest first.")
    columns = {
        "Year": years.year.map(year_label),
        "Rain": years.rain_pct.map(lambda pct: wording.percent(pct, signed=True)),
        "Temperature": years.temperature_c.map(lambda c: f"{grouped(c, 1, signed=True)} °C"),
        "Its weather's effect now": years.effect_pct.map(change_text),
    }
    has_records = visitor.forecaster().records is not None
    if has_records:
        harvests = years.recorded_pct.map(lambda pct: wording.percent(pct, signed=True), na_action="ignore")
        columns["Its harvest, against the five before"] = harvests.astype(object).fillna("No record")
    st.table(pd.DataFrame(columns), border="horizontal", hide_index=True)
    if not has_records:
        downloads.offer_records("see what was harvested in those years", key="what_if_download")
