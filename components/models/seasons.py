"""What a model said of past seasons, beside the five-year mean and what was recorded."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from components import charts, downloads, theme, visitor, widgets
from components.selection import Selection
from components.widgets import Tile
from cropcore import MODELS
from cropcore.catalog.dates import year_label
from cropcore.text import wording
from cropcore.text.catalogue import say

HEIGHT = 380


def show(chosen: Selection) -> None:
    forecaster = visitor.forecaster()
    if forecaster.records is None:
        downloads.offer_records(say("models_page.offer_harvests"))
        return
    backtest = forecaster.backtest(**chosen.options)
    seasons = forecaster.past.seasons(forecaster.query(**chosen.options))
    if seasons.empty:
        st.info(say("models_page.no_past_forecast", crop=chosen.crop, place=chosen.place))
        return
    st.caption(say("models_page.seasons_test"))
    year = _one_season(chosen, seasons)
    left, right = st.columns([3, 2], gap="large")
    with left:
        widgets.section(say("models_page.every_season_in", place=chosen.place), say("models_page.every_season_detail"))
        _years(chosen, seasons)
    with right:
        widgets.section(say("models_page.predicted_against_observed"), say("models_page.scatter_detail"))
        _scatter(chosen, backtest.dropna(subset="observed_t_ha"), year)


def monsoon_marks(state: str | None, years: pd.Index) -> list[charts.Spec]:
    """Shapes that shade the deficient-monsoon years, on an axis on which a season stands at its starting year."""
    dry = visitor.forecaster().past.deficient_monsoons_pct(state)
    style = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "line": {"width": 0}, "layer": "below"}
    style |= {
        "fillcolor": theme.translucent(theme.AMBER, 0.14),
        "name": say("models_page.deficient_monsoon"),
        "legendgroup": "dry",
    }
    marked = dry.index.intersection(years).tolist()
    return [style | {"x0": year - 0.5, "x1": year + 0.5, "showlegend": year == marked[0]} for year in marked]


def _one_season(chosen: Selection, seasons: pd.DataFrame) -> int:
    """It opens on the chosen year if that is a past one, and otherwise on the driest."""
    forecaster, unit = visitor.forecaster(), chosen.unit
    rain_pct = forecaster.past.monsoons_pct(chosen.state)[seasons.index]
    opening = chosen.year if chosen.year in seasons.index else rain_pct.idxmin()
    year = st.selectbox(
        say("models_page.replay_season"),
        seasons.index.tolist(),
        seasons.index.get_loc(opening),
        format_func=lambda year: say("models_page.season_option", year=year, rain=rain_pct[year]),
        width=300,
    )
    row, query = seasons.loc[year], replace(forecaster.query(**chosen.options), year=year)

    def tile(label: str, t_ha: float) -> Tile:
        return Tile(
            label, unit.number(t_ha), unit.label, wording.compared(t_ha, row.observed_t_ha, say("models_page.harvest"))
        )

    early_t_ha = forecaster.past.before_sowing_t_ha(query)
    widgets.tiles(
        tile(say("shell.five_year_mean"), row.mean5_t_ha),
        tile(say("models_page.before_sowing_hindsight"), early_t_ha),
        tile(say("models_page.forecast_at_harvest"), row.yield_t_ha),
        Tile(say("shell.recorded"), unit.number(row.observed_t_ha), unit.label, _closer(chosen, row), "main"),
    )
    return year


def _closer(chosen: Selection, season: pd.Series) -> str:
    if chosen.model == "mean5":
        return ""
    own, mean5 = (abs(t_ha - season.observed_t_ha) for t_ha in (season.yield_t_ha, season.mean5_t_ha))
    return say("models_page.forecast_closer") if own < mean5 else say("models_page.mean5_closer")


def _years(chosen: Selection, seasons: pd.DataFrame) -> None:
    unit, rows = chosen.unit, chosen.unit.per_t_ha * seasons
    style = {"mode": "lines+markers", "hovertemplate": f"%{{y:,.{unit.decimals}f}} {unit.label}"}
    charts.show(
        [
            charts.line(rows.index, rows.observed_t_ha, say("shell.recorded"), theme.OBSERVED, **style),
            charts.line(rows.index, rows.yield_t_ha, MODELS[chosen.model].label, theme.FORECAST, "dot", **style),
            charts.line(rows.index, rows.mean5_t_ha, say("shell.five_year_mean"), theme.REFERENCE, "dash", **style),
        ],
        y=say("shell.yield_axis", unit=unit.label),
        height=HEIGHT,
        alt=say("models_page.seasons_alt"),
        xaxis=charts.year_axis(rows.index),
        yaxis={"tickformat": ",~f"},
        shapes=monsoon_marks(chosen.state, rows.index),
        hovermode="x unified",
    )


def _scatter(chosen: Selection, rows: pd.DataFrame, year: int) -> None:
    unit, size = chosen.unit, 10 if chosen.district else 6 if chosen.state else 4
    span = [0, 1.05 * unit.per_t_ha * rows[["observed_t_ha", "yield_t_ha"]].max(axis=None)]
    traces = [charts.line(span, span, "", theme.REFERENCE, line={"width": 1}, showlegend=False, hoverinfo="skip")]
    groups = (
        (say("models_page.other_years"), theme.FORECAST, rows.year != year),
        (year_label(year), theme.AMBER, rows.year == year),
    )
    for name, colour, wanted in groups:
        own, digits = rows[wanted], f",.{unit.decimals}f"
        figures = say("models_page.scatter_hover", recorded=f"%{{x:{digits}}}", forecast=f"%{{y:{digits}}}")
        hover = {
            "text": (own.district + ", " + own.year.map(year_label).astype("str")).tolist(),
            "hovertemplate": f"%{{text}}<br>{figures}<extra></extra>",
        }
        x, y = unit.per_t_ha * own.observed_t_ha, unit.per_t_ha * own.yield_t_ha
        traces.append(charts.points(x, y, name, theme.translucent(colour, 0.65), marker={"size": size}, **hover))
    charts.show(
        traces,
        x=say("models_page.recorded_axis", unit=unit.label),
        y=say("shell.forecast_axis", unit=unit.label),
        height=HEIGHT,
        alt=say("models_page.scatter_alt"),
        xaxis={"range": span, "tickformat": ",~f", "showgrid": True},
        yaxis={"range": span, "tickformat": ",~f"},
    )
