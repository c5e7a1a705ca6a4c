"""The Insurance page's answer and pictures."""

import html
import math
from functools import lru_cache

import numpy as np
import pandas as pd
import streamlit as st

from components import charts, theme, widgets
from components.widgets import Tile
from cropcore.analysis.insurance import NOTIFIED, Cover
from cropcore.analysis.reliability import Reliability
from cropcore.catalog.crops import Crop
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import YieldUnit, grouped
from cropcore.forecast.engine import Engine
from cropcore.forecast.result import Forecast
from cropcore.text import notes, wording

HEIGHT = 340
BARS = 16


def sentence(cover: Cover) -> str:
    query = cover.forecast.query
    verb = "would be" if query.scenario else "was" if cover.forecast.is_backtest else "is"
    return (
        f"{'With this what-if, the' if query.scenario else 'The'} chance of a claim on {query.crop.phrase} in "
        f"{query.place} {verb} {wording.chance(cover.claim_probability)}, and the expected claim "
        f"{_rupees(cover.expected_claim_inr)} on {_rupees(cover.sum_insured_inr)} insured."
    )


def outcome(cover: Cover, unit: YieldUnit) -> str:
    """What happened, in a season that has a record."""
    if math.isnan(cover.recorded_t_ha):
        return ""
    claim_inr = float(cover.claim_inr(cover.recorded_t_ha))
    result = f"a claim of {_rupees(claim_inr)}" if claim_inr else "no claim"
    season = year_label(cover.forecast.query.year)
    return f"The yield recorded in {season} was {unit.text(cover.recorded_t_ha)}, which gives {result}."


def tiles(cover: Cover, unit: YieldUnit) -> list[Tile]:
    threshold, share_pct = cover.threshold, 100 * cover.expected_claim_inr / cover.sum_insured_inr
    whence = f"{threshold.indemnity_pct:g}% of {unit.text(threshold.average_t_ha)}"
    worst = "exceeded in one season of ten" if cover.one_in_ten_claim_inr else "claims are rarer than one in ten"
    return [
        Tile(
            "Chance of a claim", wording.chance(cover.claim_probability), "", "of a yield under the threshold", "main"
        ),
        Tile("Expected claim", _rupees(cover.expected_claim_inr), "", f"{share_pct:.1f}% of the sum insured"),
        Tile("One-in-ten-year claim", _rupees(cover.one_in_ten_claim_inr), "", worst),
        Tile(
            "Threshold yield",
            unit.number(threshold.t_ha),
            unit.label,
            NOTIFIED if threshold.source == NOTIFIED else whence,
        ),
    ]


def cautions(forecast: Forecast, cover: Cover | None) -> None:
    place = st.empty()
    if found := [*(cover.cautions() if cover else ()), *notes.cautions(forecast)]:
        place.html(f'<ul class="cc-cautions">{"".join(f"<li>{html.escape(line)}</li>" for line in found)}</ul>')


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
    traces = [bars("Claim", theme.LOSS, is_claim), bars("No claim" if cover else "", theme.FORECAST, ~is_claim)]
    # The threshold's line is the taller, so that its label can point inwards, over the forecast's.
    side = "right" if edge <= middle else "left"
    traces.append(_mark("Forecast", middle, 1.08 * top, side, unit, theme.REFERENCE, "dot"))
    traces += [_mark("Threshold", edge, 1.2 * top, side, unit, theme.LOSS, "solid")] if cover else []
    charts.show(
        traces,
        x=f"Yield ({unit.label})",
        y="Chance (%)",
        height=HEIGHT,
        alt="The chance of each yield, with those under the threshold in red",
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
            ("Counted", theme.OBSERVED, threshold.yields_t_ha[~is_dropped]),
            ("Dropped", theme.translucent(theme.REFERENCE, 0.5), threshold.yields_t_ha[is_dropped]),
        )
    ]
    level = unit.per_t_ha * threshold.t_ha
    rule = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": level, "y1": level}
    charts.show(
        traces,
        y=f"Yield ({unit.label})",
        height=HEIGHT,
        alt="The yields behind the threshold, with the dropped years in grey",
        barmode="overlay",
        shapes=[rule | {"line": {"color": theme.LOSS, "width": 2.5}, "name": "Threshold", "showlegend": True}],
        xaxis={"type": "category", "categoryorder": "array", "categoryarray": years},
        yaxis={"tickformat": ",~f"},
    )


def reliability(engine: Engine, model: str, crop: Crop, indemnity_pct: int) -> None:
    """It needs the records."""
    verdict, rows = _backtest(engine, model, crop, indemnity_pct)
    bins, overall = rows.iloc[:-1], rows.iloc[-1]
    picture, words = st.columns([1, 1], gap="large")
    with picture:
        hover = {
            "customdata": bins.cases,
            "hovertemplate": "Said %{x:.0f}%, came %{y:.0f}% (%{customdata} seasons)<extra></extra>",
        }
        sized = {"marker": {"size": 8 + 14 * np.sqrt(bins.cases / bins.cases.max())}}
        charts.show(
            [
                charts.line([0, 100], [0, 100], "Exactly as said", theme.REFERENCE, "dash", hoverinfo="skip"),
                charts.points(
                    100 * bins.claim_probability,
                    100 * bins.claim_rate,
                    "Past seasons",
                    theme.FORECAST,
                    **sized,
                    **hover,
                ),
            ],
            x="Chance of a claim, as forecast (%)",
            y="Claims that came (%)",
            height=HEIGHT,
            alt="How often claims came, against their forecast chance",
        )
    with words:
        st.markdown(widgets.escape(verdict))
        st.caption(
            "Dots near the line mean that the chances could be trusted. They were given at harvest time, a year after "
            "the last record; chances given further ahead are not tested here."
        )
        with st.expander("The figures"):
            shown = {
                "Chance": rows.chance.str.capitalize().str.replace(" ", "\N{NO-BREAK SPACE}"),
                "Seasons": rows.cases.map(grouped),
                "Said": rows.claim_probability.map("{:.1%}".format),
                "Came": rows.claim_rate.map("{:.1%}".format),
                "Expected cost": rows.expected_claim_pct.map("{:.1f}%".format),
                "Actual cost": rows.actual_claim_pct.map("{:.1f}%".format),
            }
            st.table(shown, border="horizontal", hide_index=True)
            st.caption(
                f"Costs are shares of the sum insured. The Brier score (lower is better) is {overall.brier:.3f}, "
                f"against {overall.base_rate_brier:.3f} for always saying the overall claim rate, and "
                f"{overall.past_rate_brier:.3f} for each district's own past rate."
            )


@lru_cache(16)
def _backtest(engine: Engine, model: str, crop: Crop, indemnity_pct: int) -> tuple[str, pd.DataFrame]:
    tested = Reliability.of(engine, model, [crop], indemnity_pct)
    return tested.verdict(), tested.by("chance")


def _rupees(inr: float) -> str:
    return f"₹{grouped(inr)}"
