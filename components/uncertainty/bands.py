"""The backtest's bands at three levels with their misses, and nominal against observed coverage."""

import numpy as np
import pandas as pd
import streamlit as st

from components import charts, downloads, theme, visitor, widgets
from components.models.seasons import monsoon_marks
from components.selection import Selection
from components.widgets import Tile
from cropcore import Accuracy, Coverage, constants
from cropcore.catalog.dates import year_label
from cropcore.text.catalogue import say

HEIGHT = 420
MISS_STYLES = dict(
    zip(constants.NESTED_LEVELS, ((theme.AMBER, "circle"), (theme.RED, "diamond"), (theme.PLUM, "x")), strict=True)
)
# A season's records spread over this share of its place on the axis.
SEASON_WIDTH = 0.9
EDGE_TO_WIDEST_BAND = 1.4


def tiles(held_pct: pd.Series, scores: Accuracy, model: str) -> None:
    figures = [
        Tile(
            say("uncertainty_page.band_held", level=level),
            f"{held_pct[level]:.1f}%",
            "",
            say("uncertainty_page.in_all_districts"),
        )
        for level in constants.NESTED_LEVELS
    ]
    if model in scores.leaderboard.index:
        own = scores.leaderboard.loc[model]
        note = say("uncertainty_page.constant_band_note", coverage_pct=own.coverage_pct)
        figures.append(
            Tile(say("uncertainty_page.constant_90_band_held"), f"{own.constant_coverage_pct:.1f}%", "", note)
        )
    widgets.tiles(*figures)


def show(chosen: Selection, scored: Selection, held: Coverage) -> None:
    """In the visitor's unit for the chosen place or, without the records, in scores for the `scored` place."""
    forecaster = visitor.forecaster()
    if forecaster.records is None:
        _in_scores(scored, held)
        downloads.offer_records(say("uncertainty_page.offer_yields", unit=chosen.unit.label))
        return
    rows = forecaster.past.bands(forecaster.query(**chosen.options))
    if rows.empty:
        _in_scores(scored, held)
    elif chosen.district:
        widgets.section(
            say("uncertainty_page.bands_in_place", place=chosen.place), _missed(rows, "uncertainty_page.missed_seasons")
        )
        years = pd.Index(rows.year)
        _in_yields(
            chosen, rows, rows.year, "", xaxis=charts.year_axis(years), shapes=monsoon_marks(chosen.state, years)
        )
    else:
        years = sorted(rows.year.unique().tolist())
        opening = years.index(chosen.year) if chosen.year in years else len(years) - 1
        year = st.selectbox(say("shell.season"), years, opening, year_label, width=200, key="uncertainty_season")
        rows = rows[rows.year == year].sort_values("yield_t_ha")
        widgets.section(
            say("uncertainty_page.bands_in_season", place=chosen.place, year=year),
            _missed(rows, "uncertainty_page.missed_districts"),
        )
        _in_yields(chosen, rows, 1 + np.arange(len(rows)), say("uncertainty_page.districts_axis"))


def reliability(chosen: Selection, held_pct: pd.Series) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        widgets.section(say("uncertainty_page.nominal_against_observed"), say("uncertainty_page.reliability_detail"))
        span = [held_pct.index.min(), 100]
        hover = say("uncertainty_page.reliability_hover", level="%{x}", held="%{y:.1f}") + "<extra></extra>"
        charts.show(
            [
                charts.line(
                    span,
                    span,
                    say("uncertainty_page.as_promised"),
                    theme.REFERENCE,
                    "dash",
                    line={"width": 1.5},
                    hoverinfo="skip",
                ),
                charts.line(
                    held_pct.index, held_pct, say("uncertainty_page.observed"), theme.FORECAST, hovertemplate=hover
                ),
            ],
            x=say("uncertainty_page.nominal_coverage"),
            y=say("uncertainty_page.observed_coverage"),
            height=HEIGHT,
            alt=say("uncertainty_page.reliability_alt"),
            xaxis={"showgrid": True},
        )
    with right:
        widgets.section(say("uncertainty_page.totals"), say("uncertainty_page.totals_detail"))
        totals = visitor.forecaster().past.total_coverage(chosen.model)
        widgets.tiles(
            *(
                Tile(
                    say("uncertainty_page.totals_held", kind=name.capitalize()),
                    f"{pct:.1f}%",
                    "",
                    say("uncertainty_page.of_totals", count=cases),
                )
                for name, cases, pct in totals.itertuples()
            )
        )
        st.caption(say("uncertainty_page.totals_caption"))


def _missed(rows: pd.DataFrame, key: str) -> str:
    misses = [
        say("uncertainty_page.number_outside", number=(rows.missed >= level).sum(), level=level)
        for level in constants.NESTED_LEVELS
    ]
    return say(key, count=len(rows), misses=", ".join(misses))


def _in_scores(chosen: Selection, held: Coverage) -> None:
    rows = held.nested()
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
        shapes=monsoon_marks(chosen.state, years),
    )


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
