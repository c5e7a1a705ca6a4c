"""The Insurance page's answer and pictures."""

import math

import numpy as np
import pandas as pd
import streamlit as st

from components import charts, theme, widgets
from components.widgets import Tile
from cropcore import Cover, Forecast, Forecaster, constants
from cropcore.catalog.crops import Crop
from cropcore.catalog.units import YieldUnit, grouped
from cropcore.text import insurance, languages, wording
from cropcore.text.catalogue import say
from cropcore.text.languages import named

HEIGHT = 340
BARS = 16


def sentence(cover: Cover) -> str:
    query = cover.forecast.query
    key = "insurance_page.past_answer" if cover.forecast.is_backtest else "insurance_page.answer"
    figures = {"chance": cover.claim_probability, "claim": cover.expected_claim_inr, "insured": cover.sum_insured_inr}
    return say(
        "insurance_page.what_if_answer" if query.scenario else key, crop=query.crop, place=query.place, **figures
    )


def outcome(cover: Cover, unit: YieldUnit) -> str:
    """What happened, in a season that has a record."""
    if math.isnan(cover.recorded_t_ha):
        return ""
    claim_inr = float(cover.claim_inr(cover.recorded_t_ha))
    key = "insurance_page.outcome_claim" if claim_inr else "insurance_page.outcome_no_claim"
    return say(key, year=cover.forecast.query.year, recorded=unit.text(cover.recorded_t_ha), claim=claim_inr)


def tiles(cover: Cover, unit: YieldUnit) -> list[Tile]:
    threshold, share_pct = cover.threshold, 100 * cover.expected_claim_inr / cover.sum_insured_inr
    whence = say(
        "insurance_page.threshold_note",
        indemnity_pct=threshold.indemnity_pct,
        average=unit.text(threshold.average_t_ha),
    )
    worst = (
        say("insurance_page.one_in_ten_note")
        if cover.one_in_ten_claim_inr
        else say("insurance_page.no_one_in_ten_note")
    )
    return [
        Tile(
            say("insurance_page.chance_of_claim"),
            wording.chance(cover.claim_probability),
            "",
            say("insurance_page.chance_note"),
            "main",
        ),
        Tile(
            say("insurance_page.expected_claim"),
            _rupees(cover.expected_claim_inr),
            "",
            say("insurance_page.expected_note", share_pct=share_pct),
        ),
        Tile(say("insurance_page.one_in_ten_year_claim"), _rupees(cover.one_in_ten_claim_inr), "", worst),
        Tile(
            say("insurance_page.threshold_yield"),
            unit.number(threshold.t_ha),
            unit.label,
            say("insurance_page.as_notified") if threshold.source == constants.NOTIFIED else whence,
        ),
    ]


def distribution(forecast: Forecast, cover: Cover | None, unit: YieldUnit) -> None:
    """Bars meet at the threshold, so that the red ones add up to the chance of a claim."""
    yields, middle = forecast.distribution_t_ha[0], float(forecast.yield_t_ha[0])
    edge, width = cover.threshold.t_ha if cover else middle, max(np.ptp(yields), 1e-3) / BARS
    steps, counts = np.unique(np.floor((yields - edge) / width), return_counts=True)
    lows, highs = np.maximum(edge + steps * width, 0), edge + (steps + 1) * width
    texts = np.array([f"{unit.number(low)}–{unit.text(high)}" for low, high in zip(lows, highs, strict=True)])

    def bars(name: str, colour: str, rows: np.ndarray) -> charts.Spec:
        x, y = unit.per_t_ha * (lows + highs)[rows] / 2, 100 * counts[rows] / len(yields)
        hover = {"customdata": texts[rows].tolist(), "hovertemplate": "%{customdata}: %{y:.1f}%<extra></extra>"}
        return charts.bars(x, y, name, colour, width=0.92 * unit.per_t_ha * (highs - lows)[rows], **hover)

    is_claim, top = (steps < 0) & bool(cover), 100 * counts.max() / len(yields)
    traces = [
        bars(say("insurance_page.claim"), theme.LOSS, is_claim),
        bars(say("insurance_page.no_claim") if cover else "", theme.FORECAST, ~is_claim),
    ]
    # The threshold's line is the taller, so that its label can point inwards, over the forecast's.
    side = "right" if edge <= middle else "left"
    traces.append(_mark(say("shell.forecast"), middle, 1.08 * top, side, unit, theme.REFERENCE, "dot"))
    traces += (
        [_mark(say("insurance_page.threshold"), edge, 1.2 * top, side, unit, theme.LOSS, "solid")] if cover else []
    )
    charts.show(
        traces,
        x=say("shell.yield_axis", unit=unit.label),
        y=say("insurance_page.chance_axis"),
        height=HEIGHT,
        alt=say("insurance_page.distribution_alt"),
        barmode="overlay",
        showlegend=bool(cover),
        xaxis={"tickformat": ",~f"},
        yaxis={"range": [0, 1.26 * top]},
    )


def _mark(name: str, t_ha: float, height: float, side: str, unit: YieldUnit, colour: str, dash: str) -> charts.Spec:
    label = {"mode": "lines+text", "text": ["", f" {name} {unit.number(t_ha)} "], "textposition": f"middle {side}"}
    quiet = {"cliponaxis": False, "showlegend": False, "hoverinfo": "skip"}
    return charts.line([unit.per_t_ha * t_ha] * 2, [0, height], name, colour, dash, **label, **quiet)


def seven_years(cover: Cover, unit: YieldUnit) -> None:
    threshold = cover.threshold
    years, is_dropped = threshold.yields_t_ha.index.tolist(), threshold.yields_t_ha.index.isin(threshold.dropped)
    traces = [
        charts.bars(
            part.index.tolist(),
            unit.per_t_ha * part.to_numpy(),
            name,
            colour,
            text=[unit.number(value) for value in part],
            textposition="outside",
            cliponaxis=False,
            hoverinfo="skip",
        )
        for name, colour, part in (
            (say("insurance_page.counted"), theme.OBSERVED, threshold.yields_t_ha[~is_dropped]),
            (say("insurance_page.dropped"), theme.translucent(theme.REFERENCE, 0.5), threshold.yields_t_ha[is_dropped]),
        )
    ]
    level = unit.per_t_ha * threshold.t_ha
    rule = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": level, "y1": level}
    charts.show(
        traces,
        y=say("shell.yield_axis", unit=unit.label),
        height=HEIGHT,
        alt=say("insurance_page.years_alt"),
        barmode="overlay",
        shapes=[
            rule
            | {"line": {"color": theme.LOSS, "width": 2.5}, "name": say("insurance_page.threshold"), "showlegend": True}
        ],
        xaxis={"type": "category", "categoryorder": "array", "categoryarray": years},
        yaxis={"tickformat": ",~f"},
    )


def reliability(forecaster: Forecaster, model: str, crop: Crop, indemnity_pct: int) -> None:
    """It needs the records."""
    verdict, rows = _backtest(forecaster, model, crop, indemnity_pct)
    bins, overall = rows.iloc[:-1], rows.iloc[-1]
    picture, words = st.columns([1, 1], gap="large")
    with picture:
        hover = {
            "customdata": bins.cases,
            "hovertemplate": say(
                "insurance_page.reliability_hover", said="%{x:.0f}", came="%{y:.0f}", seasons="%{customdata}"
            )
            + "<extra></extra>",
        }
        sized = {"marker": {"size": 8 + 14 * np.sqrt(bins.cases / bins.cases.max())}}
        charts.show(
            [
                charts.line(
                    [0, 100], [0, 100], say("insurance_page.exactly_as_said"), theme.REFERENCE, "dash", hoverinfo="skip"
                ),
                charts.points(
                    100 * bins.claim_probability,
                    100 * bins.claim_rate,
                    say("insurance_page.past_seasons"),
                    theme.FORECAST,
                    **sized,
                    **hover,
                ),
            ],
            x=say("insurance_page.said_axis"),
            y=say("insurance_page.came_axis"),
            height=HEIGHT,
            alt=say("insurance_page.reliability_alt"),
        )
    with words:
        st.markdown(widgets.escape(verdict))
        st.caption(say("insurance_page.reliability_caption"))
        with st.expander(say("insurance_page.figures")):
            shown = {
                say("insurance_page.chance"): rows.chance.map(named)
                .str.capitalize()
                .str.replace(" ", "\N{NO-BREAK SPACE}"),
                say("insurance_page.seasons"): rows.cases.map(grouped),
                say("insurance_page.said"): rows.claim_probability.map("{:.1%}".format),
                say("insurance_page.came"): rows.claim_rate.map("{:.1%}".format),
                say("insurance_page.expected_cost"): rows.expected_claim_pct.map("{:.1f}%".format),
                say("insurance_page.actual_cost"): rows.actual_claim_pct.map("{:.1f}%".format),
            }
            st.table(shown, border="horizontal", hide_index=True)
            st.caption(
                say(
                    "insurance_page.brier",
                    brier=overall.brier,
                    base_rate_brier=overall.base_rate_brier,
                    past_rate_brier=overall.past_rate_brier,
                )
            )


@languages.remembered(16)
def _backtest(forecaster: Forecaster, model: str, crop: Crop, indemnity_pct: int) -> tuple[str, pd.DataFrame]:
    tested = forecaster.past.claims(model, [crop], indemnity_pct)
    return insurance.verdict(tested), tested.by("chance")


def _rupees(inr: float) -> str:
    return f"₹{grouped(inr)}"
