"""The What-if page's answer: a sentence, its figures, and the baseline beside the scenario."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import streamlit as st

from components import charts, theme, visitor, widgets
from components.selection import Selection
from components.widgets import Bar, Tile
from cropcore import MODELS, Forecast, Impact
from cropcore.catalog.units import grouped
from cropcore.catalog.window import BEFORE_SOWING, STAGES
from cropcore.text import wording
from cropcore.text.catalogue import say

# A change under this many percent rounds to nothing on screen.
NEGLIGIBLE_PCT = 0.05


def change_text(change_pct: float) -> str:
    return f"{grouped(change_pct, 1, signed=True)}%"


def amounts(tonnes: float, inr: float) -> str:
    """A line may break between the two, but not inside either. Without a price, `inr` is NaN."""
    parts = [wording.tonnes(tonnes, signed=True), *([] if np.isnan(inr) else [wording.crore(inr, signed=True)])]
    return " · ".join(part.replace(" ", "\N{NO-BREAK SPACE}").replace("₹", "\N{WORD JOINER}₹") for part in parts)


def colour_of(change: float) -> str:
    return theme.LOSS if change < 0 else theme.GAIN


def heading(chosen: Selection, impact: Impact) -> None:
    query, subject = impact.changed.query, {"crop": chosen.crop, "place": chosen.place}
    known = "" if query.as_of is None else " " + say("what_if_page.as_known_at", month=query.as_of)
    if not query.scenario:
        key = "what_if_page.past_forecast" if impact.baseline.is_backtest else "what_if_page.forecast"
        answer = say(key, figure=chosen.unit.text(impact.baseline.mean_with_band[0]), **subject)
        widgets.heading(chosen.topic, answer, say("what_if_page.move_a_slider") + known)
        return
    if abs(impact.change_pct) < NEGLIGIBLE_PCT:
        key = "what_if_page.answer_same"
    elif impact.change_pct < 0:
        key = "what_if_page.answer_loss" if abs(impact.change_inr) > 0 else "what_if_page.answer_less"
    else:
        key = "what_if_page.answer_gain" if abs(impact.change_inr) > 0 else "what_if_page.answer_more"
    answer = say(key, change=abs(impact.change_pct), worth=abs(impact.change_inr), **subject)
    changes = say("what_if_page.changes", changes=query.scenario.describe())
    widgets.heading(chosen.topic, answer, changes + known + _recorded_then(impact))


def _recorded_then(impact: Impact) -> str:
    """What a replayed year really did, since the model can miss it."""
    year = impact.changed.query.scenario.weather_like
    change_pct = np.nan if year is None else visitor.forecaster().past.harvests_pct(impact.baseline).get(year, np.nan)
    if np.isnan(change_pct):
        return ""
    comparison = wording.compared(100 + change_pct, 100, say("what_if_page.five_years_before"))
    return " " + say("what_if_page.recorded_then", comparison=comparison)


def tiles(chosen: Selection, impact: Impact) -> None:
    """What the scenario changes or, until there is one, what is at stake."""
    unit, price, forecast = chosen.unit, impact.price, impact.changed
    area_ha, is_change = forecast.area_ha.sum(), bool(forecast.query.scenario)
    if is_change:
        is_extrapolated = forecast.mean(forecast.beyond_experience) > 0.5
        change = unit.text(impact.change_t_ha, signed=True)
        note = say("what_if_page.extrapolated_note", change=change) if is_extrapolated else change
        figures, tonnes = [Tile(say("shell.yield"), change_text(impact.change_pct), "", note)], impact.change_t
    else:
        yield_t_ha = forecast.mean_with_band[0]
        figures = [
            Tile(
                say("shell.yield"),
                unit.number(yield_t_ha),
                unit.label,
                say("what_if_page.of_product", product=chosen.crop.product),
                "main",
            )
        ]
        tonnes = forecast.production_t
    if area_ha:
        number, _, measure = wording.tonnes(tonnes, is_change).partition(" ")
        figures.append(Tile(say("shell.production"), number, measure, say("what_if_page.on_area", area_ha=area_ha)))
    if area_ha and price.inr_per_quintal:
        number, _, measure = wording.crore(tonnes * price.inr_per_tonne, is_change).partition(" ")
        key = "what_if_page.price_of_produce" if price.share_of_priced_produce < 1 else "what_if_page.price_note"
        figures.append(
            Tile(
                say("what_if_page.value"), number, measure, say(key, price=price.inr_per_quintal, produce=price.produce)
            )
        )
    if abs(impact.change_pct) >= NEGLIGIBLE_PCT:
        figures = [replace(tile, tone="loss" if impact.change_pct < 0 else "gain") for tile in figures]
    widgets.tiles(*figures)


def show(chosen: Selection, impact: Impact) -> None:
    query = impact.changed.query
    ranges(
        chosen,
        [
            (say("what_if_page.without"), impact.baseline, theme.FORECAST),
            (say("what_if_page.with_what_if"), impact.changed, theme.SCENARIO),
        ],
    )
    weather_changed = query.scenario.touches & {"temperature", "rain"}
    if weather_changed and "irrigation" in MODELS[chosen.model].responds_to:
        share_pct = 100 * visitor.forecaster().what_if.irrigated_share(impact.baseline)
        widgets.ranking(
            say(
                "finding.irrigation_title" if math.isnan(share_pct) else "what_if_page.irrigation_title",
                share_pct=share_pct,
            ),
            [
                Bar(name.capitalize(), change_pct, change_text(change_pct), colour_of(change_pct))
                for name, change_pct in impact.by_irrigation().items()
            ],
        )
    elif weather_changed:
        st.caption(say("what_if_page.no_irrigation"))
    _weather(impact)


def _weather(impact: Impact) -> None:
    """What the sliders did to each month, against the time for which the crop is in the field."""
    before, after = map(visitor.forecaster().what_if.months, (impact.baseline, impact.changed))
    names = [wording.short_month(month) for month in after.index]
    traces = []
    for rows, name, colour in (
        (before, say("what_if_page.without"), theme.FORECAST),
        (after, say("what_if_page.with"), theme.SCENARIO),
    ):
        warmth: charts.Spec = {"yaxis": "y2", "hovertemplate": "%{y:.1f} °C", "line": {"width": 2}}
        traces += [
            charts.bars(names, rows.rain_mm, name, theme.translucent(colour, 0.55), hovertemplate="%{y:.0f} mm"),
            charts.line(names, rows.mean_temperature_c, name, colour, **warmth),
        ]
    sown = int((after.stage == STAGES[BEFORE_SOWING]).sum())
    field = {"type": "rect", "x0": sown - 0.5, "x1": len(names) - 0.5, "yref": "paper", "y0": 0, "y1": 1}
    field |= {"fillcolor": theme.translucent(theme.REFERENCE, 0.12), "line": {"width": 0}, "layer": "below"}
    right = {"overlaying": "y", "side": "right", "showgrid": False, "tickformat": ".0f", "tickmode": "auto"}
    charts.show(
        traces,
        y=say("what_if_page.rain_bars_mm"),
        height=240,
        alt=say("what_if_page.weather_alt"),
        yaxis2=charts.AXIS | right | {"title": {"text": say("what_if_page.temperature_lines_c"), "font": {"size": 14}}},
        shapes=[
            field
            | {"label": {"text": say("what_if_page.crop_in_field"), "textposition": "top center", "yanchor": "bottom"}}
        ],
        margin={"t": 26},
        showlegend=False,
        hovermode="x unified",
    )


def ranges(chosen: Selection, rows: Sequence[tuple[str, Forecast, str]]) -> None:
    """Named forecasts as dots on their ranges, each in its colour. A rule carries the first across the others."""
    unit, traces = chosen.unit, []
    figures = np.array([forecast.mean_with_band for _, forecast, _ in rows])
    for place, ((name, _, colour), own) in enumerate(zip(rows, figures, strict=True)):
        middle, lower, upper = (unit.per_t_ha * own).tolist()
        ends: charts.Spec = {"text": list(map(unit.number, own[1:])), "textposition": ["middle left", "middle right"]}
        ends |= {"mode": "lines+markers+text", "marker": {"size": 12, "opacity": 0}, "cliponaxis": False}
        label = {"mode": "markers+text", "text": [f"<b>{name}: {unit.text(own[0])}</b>"], "textposition": "top center"}
        traces += [
            charts.line([lower, upper], [place] * 2, name, theme.translucent(colour, 0.3), line={"width": 20}, **ends),
            charts.points([middle], [place], name, colour, marker={"size": 24}, cliponaxis=False, **label),
        ]
    first, low, high = unit.per_t_ha * np.array([figures[0, 0], figures.min(), figures.max()])
    rule = {"type": "line", "x0": first, "x1": first, "y0": 0, "y1": len(rows), "layer": "below"}
    charts.show(
        traces,
        x=say("what_if_page.ranges_axis", year=chosen.year, unit=unit.label, level=chosen.level),
        height=90 + 75 * len(rows),
        alt="; ".join(f"{row[0]}: {unit.text(own[0])}" for row, own in zip(rows, figures, strict=True)),
        xaxis={"range": [low - 0.16 * (high - low), high + 0.16 * (high - low)], "tickformat": ",~f", "showline": True},
        yaxis={"visible": False, "range": [len(rows) - 0.55, -0.65]},
        shapes=[rule | {"line": {"color": theme.translucent(theme.REFERENCE, 0.6), "dash": "dot", "width": 1}}],
        showlegend=False,
        hovermode=False,
    )
