"""The backtest's bands at three levels, with their misses."""

import numpy as np
import pandas as pd
import streamlit as st

from components import charts, downloads, theme, visitor, widgets
from components.models.seasons import monsoon_marks
from components.selection import Selection
from cropcore import constants
from cropcore.catalog.dates import year_label
from cropcore.text.catalogue import say

HEIGHT = 420
MISS_STYLES = dict(
    zip(constants.NESTED_LEVELS, ((theme.AMBER, "circle"), (theme.RED, "diamond"), (theme.PLUM, "x")), strict=True)
)
# A season's records spread over this share of its place on the axis.
SEASON_WIDTH = 0.9
EDGE_TO_WIDEST_BAND = 1.4


def show(chosen: Selection, scored: Selection) -> None:
    """In the visitor's unit for the chosen place or, without the records, in scores for the `scored` place."""
    forecaster = visitor.forecaster()
    if forecaster.records is None:
        _in_scores(scored)
        downloads.offer_records(say("uncertainty_page.offer_yields", unit=chosen.unit.label))
        return
    rows = forecaster.past.bands(forecaster.query(**chosen.options))
    if rows.empty:
        _in_scores(scored)
    elif chosen.district:
        widgets.section(
            say("uncertainty_page.bands_in_place", place=chosen.place), _missed(rows, "uncertainty_page.missed_seasons")
        )
        years = pd.Index(rows.year)
        _in_yields(chosen, rows, rows.year, "", xaxis=charts.year_axis(years), shapes=_marks(chosen, years))
    else:
        years = sorted(rows.year.unique().tolist())
        year = chosen.year
        if year not in years:
            year = st.selectbox(say("shell.season"), years, len(years) - 1, year_label, width=200)
        rows = rows[rows.year == year].sort_values("yield_t_ha")
        widgets.section(
            say("uncertainty_page.bands_in_season", place=chosen.place, year=year),
            _missed(rows, "uncertainty_page.missed_districts"),
        )
        _in_yields(chosen, rows, 1 + np.arange(len(rows)), say("uncertainty_page.districts_axis"))


def _missed(rows: pd.DataFrame, key: str) -> str:
    misses = [
        say("uncertainty_page.number_outside", number=(rows.missed >= level).sum(), level=level)
        for level in constants.NESTED_LEVELS
    ]
    return say(key, count=len(rows), misses=", ".join(misses))


def _in_scores(chosen: Selection) -> None:
    rows = visitor.forecaster().coverage(**chosen.options).nested(is_adaptive=chosen.band == "aci")
    detail = say("uncertainty_page.scores_detail")
    widgets.section(
        say("uncertainty_page.bands_in_place", place=chosen.place),
        f"{detail} {_missed(rows, 'uncertainty_page.missed_cases')}",
    )
    by_year, years = rows.groupby("year").year, pd.Index(rows.year.unique())
    x = rows.year + SEASON_WIDTH * ((by_year.cumcount() + 0.5) / by_year.transform("size") - 0.5)
    edges, bounds = np.add.outer(years, [-0.5, 0.5]).ravel(), rows.groupby("year").first().loc[years.repeat(2)]
    texts = rows.score.map(lambda score: say("uncertainty_page.scores_hover", score=score))
    edge = EDGE_TO_WIDEST_BAND * rows[f"upper_{constants.NESTED_LEVELS[-1]}"].max()
    charts.show(
        [*_bands(edges, bounds, 1), *_dots(rows, x, rows.score.clip(-edge, edge), texts)],
        y=say("uncertainty_page.scores_axis"),
        height=HEIGHT,
        alt=say("uncertainty_page.scores_alt"),
        xaxis=charts.year_axis(years),
        yaxis={"zeroline": True},
        shapes=_marks(chosen, years),
    )
    if chosen.band == "constant":
        st.caption(say("uncertainty_page.constant_needs_records"))


def _marks(chosen: Selection, years: pd.Index) -> list[charts.Spec]:
    """The deficient monsoons, and a frame around the chosen year."""
    frame = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "x0": chosen.year - 0.5, "x1": chosen.year + 0.5}
    frame |= {"line": {"color": theme.REFERENCE, "width": 1.5}, "name": year_label(chosen.year), "showlegend": True}
    return monsoon_marks(chosen.state, years) + [frame] * (chosen.year in years)


def _in_yields(chosen: Selection, rows: pd.DataFrame, x: pd.Series, x_title: str, **layout: object) -> None:
    unit = chosen.unit
    texts = [
        say(
            "uncertainty_page.yields_hover",
            district=district,
            year=year,
            recorded=unit.text(observed),
            forecast=unit.number(forecast),
        )
        for district, year, observed, forecast in rows[["district", "year", "observed_t_ha", "yield_t_ha"]].to_numpy()
    ]
    forecast = charts.line(x, unit.per_t_ha * rows.yield_t_ha, say("shell.forecast"), theme.FORECAST, hoverinfo="skip")
    charts.show(
        [*_bands(x, rows, unit.per_t_ha), forecast, *_dots(rows, x, unit.per_t_ha * rows.observed_t_ha, texts)],
        x=x_title,
        y=say("shell.yield_axis", unit=unit.label),
        height=HEIGHT,
        alt=say("uncertainty_page.yields_alt"),
        yaxis={"tickformat": ",~f"},
        **layout,
    )


def _bands(x: pd.Series, rows: pd.DataFrame, scale: float) -> list[charts.Spec]:
    return [
        charts.band(x, scale * rows[f"lower_{level}"], scale * rows[f"upper_{level}"], f"{level}%", theme.TEAL, opacity)
        for level, opacity in zip(constants.NESTED_LEVELS, (0.17, 0.12, 0.08), strict=True)
    ]


def _dots(rows: pd.DataFrame, x: pd.Series, y: pd.Series, texts: pd.Series | list[str]) -> list[charts.Spec]:
    size = 10 if len(rows) < 100 else 6 if len(rows) < 1000 else 4
    groups = {
        0: (say("uncertainty_page.inside_all"), theme.translucent(theme.OBSERVED, 0.9 if size > 4 else 0.5), "circle")
    }
    groups |= {level: (say("uncertainty_page.outside", level=level), *style) for level, style in MISS_STYLES.items()}
    traces = []
    for level, (name, colour, symbol) in groups.items():
        if (own := (rows.missed == level).to_numpy()).any():
            style = {"marker": {"size": size + 2 * bool(level), "symbol": symbol}, "hoverinfo": "text"}
            across, up, text = (np.asarray(values)[own] for values in (x, y, texts))
            traces.append(charts.points(across, up, name, colour, text=text.tolist(), **style))
    return traces
