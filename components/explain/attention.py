"""Attention heatmaps of the Climate-Adaptive Transformer and the Crossformer."""

import numpy as np
import streamlit as st

from components import charts, theme, widgets
from components.explain import heatmaps
from components.explain.answer import remembered
from components.explain.words import capitalised, finer
from components.widgets import Bar
from cropcore.analysis.explain import attention
from cropcore.analysis.explain.attention import Attention
from cropcore.catalog.calendars import BEFORE_SOWING, CRITICAL, STAGES
from cropcore.catalog.units import YieldUnit, grouped
from cropcore.forecast.result import Forecast
from cropcore.models import cat, crossformer
from cropcore.text import wording

SHARE, BIAS = "Attention (%)", "Bias (logits)"
# The months of the crop year, July first.
CROP_YEAR = [*attention.MONTH_LABELS[6:], *attention.MONTH_LABELS[:6]]


def show(forecast: Forecast, unit: YieldUnit) -> None:
    read = remembered(attention.read, forecast)
    share = grouped(100 * abs(read.correction_t_ha) / read.forecast_t_ha, 1)
    st.info(
        "The network corrects a linear model's forecast, and attention shapes only that correction. Here it is "
        f"**{finer(unit).text(read.correction_t_ha, signed=True)}**, or {share}% of the forecast.",
        icon=":material/info:",
    )
    if forecast.query.model == "crossformer":
        _windows(read)
        return
    left, right = st.columns(2, gap="large")
    with left:
        _months(read)
    with right:
        _pooling(forecast)
    _bias(forecast)
    _fusion(read)


def _months(read: Attention) -> None:
    widgets.section("Month to month", "How each row's month shares its attention among the twelve.")
    heads = [None, *range(1, cat.HEADS + 1)]
    with st.container(horizontal=True):
        layer = st.selectbox("Layer", range(1, cat.LAYERS + 1), key="attention_layer")
        head = st.selectbox("Head", heads, format_func=lambda head: str(head or "Mean of all"), key="attention_head")
    trace = heatmaps.cells(100 * read.months(layer, head), SHARE, ".1f")
    heatmaps.show([trace], x="Month attended to", y="Month attending", alt="Attention from month to month")


def _pooling(forecast: Forecast) -> None:
    widgets.section(
        "Pooling, against each crop's stages", "Each month's weight. ◆ marks critical months, • others in the field."
    )
    table = remembered(attention.pooling_by_crop, forecast)
    grid = table.pivot(index="crop", columns="month", values="weight").loc[table.crop.unique(), CROP_YEAR]
    is_critical = table.stage == STAGES[CRITICAL]
    marks = [
        charts.points(rows.month.tolist(), list(map(capitalised, rows.crop)), name, theme.SCENARIO, marker=style)
        | {"hoverinfo": "skip"}
        for name, rows, style in (
            ("Critical", table[is_critical], {"size": 10, "symbol": "diamond"}),
            ("In the field", table[~is_critical & (table.stage != STAGES[BEFORE_SOWING])], {"size": 5}),
        )
    ]
    heatmaps.show(
        [heatmaps.cells(100 * grid, SHARE, ".1f"), *marks],
        x="Month",
        alt="Pooling by crop and month",
        row_height=34,
        initials=True,
    )


def _bias(forecast: Forecast) -> None:
    learned, prior = (grid[CROP_YEAR] for grid in attention.month_bias(forecast))
    change, span = learned - prior, float(np.ptp(prior.to_numpy()))
    largest = float(change.abs().max(axis=None))
    verdict = " So the pattern is the calendar's, not a finding." if largest < 0.1 * span else ""
    widgets.section(
        "The learned bias beside its prior",
        f"The crop calendar sets a bias from 0 to {span:g}, and training moved it by {largest:.3f} at most.{verdict}",
    )
    limits = {"limit": float(max(learned.max(axis=None), span)), "zmin": float(min(learned.min(axis=None), 0))}
    traces = {
        "Prior, from the calendar": heatmaps.cells(prior, BIAS, ".3f", **limits),
        "Learned": heatmaps.cells(learned, BIAS, ".3f", **limits),
        "Learned less prior": heatmaps.signed_cells(change, "Change (logits)", ".3f"),
    }
    for column, (title, trace) in zip(st.columns(len(traces)), traces.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            heatmaps.show(
                [trace],
                x="Month, July to June",
                alt=f"Attention bias by crop and month: {title}",
                row_height=20,
                initials=True,
            )


def _fusion(read: Attention) -> None:
    widgets.section("Fusion", "Climate attends to vegetation, then to the district; a gate mixes that with climate.")
    shares = {
        "Attention to vegetation (proxies)": read.fusion("to_vegetation").to_dict(),
        "Attention to the district": read.fusion("to_static").to_dict(),
        "The gate": {"fused streams": read.gate, "climate alone": 1 - read.gate},
    }
    for column, (title, parts) in zip(st.columns(len(shares), gap="large"), shares.items(), strict=True):
        with column:
            _shares(title, parts)


def _windows(read: Attention) -> None:
    widgets.section("Each variable in each window", "The attention that it receives, averaged over heads and tokens.")
    sizes = {str(size): f"{size} months" for size in crossformer.WINDOW_SIZES}
    grid, yearly = read.windows(int(widgets.linked_choice("Window", "window", sizes)))
    left, right = st.columns([5, 2], gap="large")
    with left:
        trace = heatmaps.cells(100 * grid, SHARE, ".1f", texttemplate="%{z:.1f}")
        heatmaps.show([trace], x="Window", alt="Attention by variable and window", row_height=38)
    with right:
        _shares("All windows, and the yearly inputs", grid.sum(axis=1).to_dict() | yearly.to_dict())


def _shares(title: str, shares: dict[str, float]) -> None:
    bars = [Bar(capitalised(name), share, wording.percent(100 * share), theme.PLUM) for name, share in shares.items()]
    widgets.ranking(title, bars)
