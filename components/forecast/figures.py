"""The Forecast page's pictures: the years so far, the spread of outcomes, and the track record."""

import numpy as np
import pandas as pd
import streamlit as st

from components import charts, theme, visitor, widgets
from components.models.leaderboard import by_skill, records_age
from components.selection import Selection
from components.widgets import Bar
from cropcore import MODELS, Score, Summary, TrackRecord, constants
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import YieldUnit
from cropcore.text.catalogue import say

HEIGHT = 360
OUTCOMES = 20
OUTCOME_BINS = 10


def history(chosen: Selection, summary: Summary, past: TrackRecord) -> None:
    unit, earlier = chosen.unit, past.forecasts
    scale, number = unit.per_t_ha, f"%{{y:,.{unit.decimals}f}} {unit.label}"
    traces = []
    if len(earlier):
        traces += _past_forecasts(earlier, unit, number)
    if past.recorded_t_ha is not None and len(past.recorded_t_ha):
        recorded = past.recorded_t_ha.reindex(range(past.recorded_t_ha.index.min(), past.recorded_t_ha.index.max() + 1))
        style: charts.Spec = {"mode": "lines+markers", "hovertemplate": number, "marker": {"size": 7}}
        traces.append(charts.line(recorded.index, scale * recorded, say("shell.recorded"), theme.OBSERVED, **style))
    if len(past.official_t_ha):
        style = {"mode": "lines+markers", "hovertemplate": number, "marker": {"size": 7, "symbol": "square"}}
        official, name = past.official_t_ha, say("forecast_page.official")
        traces.append(charts.line(official.index, scale * official, name, theme.AMBER, line={"width": 1.5}, **style))
    if summary.has_normal:
        span = [summary.last_record_year - 4, chosen.year + 0.7]
        level = [scale * summary.mean5_t_ha] * 2
        traces.append(
            charts.line(
                span, level, say("shell.five_year_mean"), theme.REFERENCE, "dash", hoverinfo="skip", line={"width": 2}
            )
        )
    traces.append(_this_season(chosen, summary, number))

    known = np.concatenate([trace["x"] for trace in traces])
    first, last = int(min(known.min(), chosen.year - 4)), int(max(known.max(), chosen.year))
    years = list(range(first, last + 1))
    ticks = {
        "tickformat": "d",
        "labelalias": {str(year): year_label(year) for year in years},
        "tickangle": 0,
        "nticks": 7,
    }
    charts.show(
        traces,
        y=say("shell.yield_axis", unit=unit.label),
        height=HEIGHT,
        alt=say("forecast_page.history_alt", crop=chosen.crop, place=chosen.place),
        xaxis={**ticks, "range": [first - 0.7, last + 1], "hoverformat": "d"},
        yaxis={"tickformat": ",~f"},
        hovermode="x unified",
        shapes=[_level_break()] * (first < constants.OFFICIAL_LEVEL_YEAR <= last),
    )
    if first < constants.OFFICIAL_LEVEL_YEAR <= last:
        st.caption(say("forecast_page.about_level_break", year=constants.OFFICIAL_LEVEL_YEAR))


def _level_break() -> charts.Spec:
    line = {"color": theme.REFERENCE, "dash": "dot", "width": 1}
    label = {
        "text": say("forecast_page.level_break"),
        "textangle": 0,
        "textposition": "start",
        "xanchor": "right",
        "yanchor": "bottom",
        "font": {"size": 12},
    }
    across = dict.fromkeys(("x0", "x1"), constants.OFFICIAL_LEVEL_YEAR - 0.5)
    return {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": line, "label": label, **across}


def _past_forecasts(rows: pd.DataFrame, unit: YieldUnit, number: str) -> list[charts.Spec]:
    middle, lower, upper = unit.per_t_ha * rows[["yield_t_ha", "lower_t_ha", "upper_t_ha"]].to_numpy().T
    ranges = rows.lower_t_ha.map(unit.number) + "–" + rows.upper_t_ha.map(unit.number)
    style = {"mode": "lines+markers", "text": ranges, "hovertemplate": f"{number} (%{{text}})", "line": {"width": 2}}
    line = charts.line(rows.year, middle, say("forecast_page.past_forecasts"), theme.FORECAST, "dot", **style)
    if len(rows) == 1:
        return [line | {"error_y": charts.whiskers(middle, lower, upper, theme.translucent(theme.FORECAST, 0.4))}]
    return [charts.band(rows.year, lower, upper, "", theme.FORECAST) | {"showlegend": False}, line]


def _this_season(chosen: Selection, summary: Summary, number: str) -> charts.Spec:
    unit, is_changed = chosen.unit, bool(summary.forecast.query.scenario)
    colour = theme.SCENARIO if is_changed else theme.FORECAST
    middle, lower, upper = unit.per_t_ha * np.array([[summary.yield_t_ha], [summary.lower_t_ha], [summary.upper_t_ha]])
    return charts.points(
        [chosen.year],
        middle,
        f"{say('menu.what_if') if is_changed else say('shell.forecast')}, {year_label(chosen.year)}",
        colour,
        marker={"size": 15, "symbol": "diamond"},
        error_y=charts.whiskers(middle, lower, upper, colour),
        hovertemplate=f"{number} ({unit.number(summary.lower_t_ha)}–{unit.number(summary.upper_t_ha)})",
    )


def outcomes(chosen: Selection, summary: Summary) -> None:
    """Equally likely harvests as stacked dots, which readers count more surely than they judge an area."""
    unit, normal = chosen.unit, summary.mean5_t_ha
    yields = np.quantile(summary.forecast.distribution_t_ha[0], (np.arange(OUTCOMES) + 0.5) / OUTCOMES)
    # Stacks meet at the five-year mean, so that none mixes the two colours.
    edge, width = normal if summary.has_normal else summary.yield_t_ha, max(np.ptp(yields), 1e-3) / OUTCOME_BINS
    stack = np.floor((yields - edge) / width)
    place, height = edge + (stack + 0.5) * width, 1 + np.arange(OUTCOMES) - np.searchsorted(stack, stack)
    groups = [
        (say("forecast_page.below_normal"), theme.AMBER, yields < normal),
        (say("forecast_page.normal_or_better"), theme.TEAL, yields >= normal),
    ]
    traces = [
        charts.points(
            unit.per_t_ha * place[rows],
            height[rows],
            f"{name}: {rows.sum()}",
            colour,
            marker={"size": 21},
            text=[unit.text(value) for value in yields[rows]],
            hovertemplate="%{text}<extra></extra>",
        )
        for name, colour, rows in (
            groups if summary.has_normal else [(say("forecast_page.harvests"), theme.TEAL, yields >= 0)]
        )
    ]
    rule = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"color": theme.REFERENCE, "dash": "dash"}}
    label = {
        "text": say("shell.five_year_mean"),
        "textangle": 0,
        "textposition": "end",
        "xanchor": "left",
        "yanchor": "top",
    }
    charts.show(
        traces,
        x=say("shell.yield_axis", unit=unit.label),
        height=HEIGHT,
        alt=say("forecast_page.outcomes_alt", outcomes=OUTCOMES),
        xaxis={"tickformat": ",~f", "showline": True},
        yaxis={"visible": False, "range": [0.4, max(height.max() + 1.5, 8)]},
        shapes=[rule | dict.fromkeys(("x0", "x1"), unit.per_t_ha * normal) | {"label": label}] * summary.has_normal,
    )


def verdict(chosen: Selection, score: Score) -> str:
    """Only the Models page's own scores name a winner, so that the two pages agree."""
    facts = {"level": chosen.level, "count": score.cases}
    if chosen.district and not score.is_of_state:
        held = say("forecast_page.held_in_district", held=score.covered, **facts)
    else:
        pct, place = 100 * score.covered / score.cases, chosen.whole_state.place
        held = say("forecast_page.held_in_region", held=pct, place=place, **facts)
    if chosen.model == "mean5":
        return held
    scores, place = visitor.forecaster().accuracy(**chosen.options), chosen.whole_state.place
    if not scores.can_judge:
        return f"{held} {say('forecast_page.too_few_to_judge', place=place)}"
    keys = {"level": "forecast_page.miss_level", "better": "forecast_page.miss_better"}
    skill_pct = scores.leaderboard.skill_over_mean5_pct[chosen.model]
    return f"{held} {by_skill(skill_pct, worse='forecast_page.miss_worse', place=place, **keys)}"


def misses(chosen: Selection, score: Score) -> None:
    widgets.ranking(
        say("forecast_page.typical_miss", place=chosen.place, test=records_age(score.gap)),
        [
            Bar(
                MODELS[model].label,
                miss,
                chosen.unit.text(miss),
                theme.FORECAST if model == chosen.model else theme.GREY,
            )
            for model, miss in score.misses_t_ha.items()
        ],
    )
    if score.missed_cases < constants.ENOUGH_CASES:
        st.caption(say("forecast_page.few_cases", count=score.missed_cases))


def seasons_table(chosen: Selection, past: TrackRecord) -> None:
    unit = chosen.unit
    rows = [
        (
            year_label(int(year)),
            unit.number(forecast),
            f"{unit.number(lower)}–{unit.number(upper)}",
            unit.number(observed),
            say("forecast_page.inside")
            if lower <= observed <= upper
            else f":red[**{say('forecast_page.below') if observed < lower else say('forecast_page.above')}**]",
        )
        for year, forecast, lower, upper, observed in past.forecasts.dropna()
        .sort_values("year", ascending=False)
        .to_numpy()
    ]
    columns = [
        say("shell.year"),
        say("shell.forecast_axis", unit=unit.label),
        say("shell.range", level=chosen.level),
        say("shell.recorded"),
        say("forecast_page.result"),
    ]
    if rows:
        st.table(pd.DataFrame(rows, columns=columns), border="horizontal", hide_index=True)
