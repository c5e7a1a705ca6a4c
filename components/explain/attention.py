"""Attention heatmaps of the Climate-Adaptive Transformer and the Crossformer."""

import numpy as np
import streamlit as st

from components import charts, theme, visitor, widgets
from components.explain import heatmaps
from components.explain.answer import remembered
from components.explain.words import capitalised
from components.widgets import Bar
from cropcore import Forecast, Message
from cropcore.catalog import crops
from cropcore.catalog.dates import JULY, MONTHS
from cropcore.catalog.window import BEFORE_SOWING, CRITICAL, STAGES
from cropcore.text import wording
from cropcore.text.catalogue import say
lazy from cropcore import Attention

SHARE, BIAS = Message("explain_page.attention_share"), Message("explain_page.bias")
MAIN_CROPS = 12
# The months of the crop year, July first.
CROP_YEAR = [month.title() for month in (*MONTHS[JULY:], *MONTHS[:JULY])]


def show(forecast: Forecast) -> None:
    read = remembered(visitor.forecaster().explanations.attention, forecast)
    if forecast.query.model == "crossformer":
        _windows(read)
        return
    _this_season(forecast, read)
    shown = _crops_to_show(forecast)
    left, right = st.columns(2, gap="large")
    with left:
        _months(read)
    with right:
        _pooling(forecast, shown)
    _bias(forecast, shown)
    _fusion(read)


def _crops_to_show(forecast: Forecast) -> list[str]:
    """The forecast's own first. All of them make a heatmap taller than a screen."""
    every = crops.table()
    main = [crop for crop in every if crop.is_default][:MAIN_CROPS]
    wanted = every if st.toggle(say("explain_page.every_crop"), key="attention_every_crop") else main
    return list(dict.fromkeys(crop.phrase for crop in (forecast.query.crop, *wanted)))


def _this_season(forecast: Forecast, read: Attention) -> None:
    explanations = visitor.forecaster().explanations
    widgets.section(say("explain_page.months_weighed"), say("explanation.faithfulness", **explanations.faithfulness()))
    weights = remembered(explanations.pooling_against_normal, forecast).set_axis(read.positions, axis=1)
    grid = weights.rename({"season": say("explain_page.this_season"), "normal": say("explain_page.a_normal_year")})
    heatmaps.show(
        [heatmaps.cells(100 * grid, SHARE, ".0f", texttemplate="%{z:.0f}")],
        x=say("explain_page.month_up_to_harvest"),
        alt=say("explain_page.months_weighed_alt"),
        row_height=50,
    )


def _months(read: Attention) -> None:
    widgets.section(say("explain_page.month_to_month"), say("explain_page.month_to_month_detail"))
    heads = [None, *read.heads]
    with st.container(horizontal=True):
        layer = st.selectbox(say("explain_page.layer"), read.layers, key="attention_layer")
        head = st.selectbox(
            say("explain_page.head"),
            heads,
            format_func=lambda head: str(head or say("explain_page.mean_of_all")),
            key="attention_head",
        )
    trace = heatmaps.cells(100 * read.months(layer, head), SHARE, ".1f")
    heatmaps.show(
        [trace],
        x=say("explain_page.month_attended_to"),
        y=say("explain_page.month_attending"),
        alt=say("explain_page.months_alt"),
    )


def _pooling(forecast: Forecast, shown: list[str]) -> None:
    widgets.section(say("explain_page.pooling"), say("explain_page.pooling_detail"))
    table = remembered(visitor.forecaster().explanations.pooling_by_crop, forecast)
    table = table[table.crop.isin(shown)]
    grid = table.pivot(index="crop", columns="month", values="weight").filter(shown, axis=0)[CROP_YEAR]
    is_critical = table.stage == STAGES[CRITICAL]
    marks = [
        charts.points(rows.month.tolist(), list(map(capitalised, rows.crop)), name, theme.SCENARIO, marker=style)
        | {"hoverinfo": "skip"}
        for name, rows, style in (
            (say("explain_page.critical"), table[is_critical], {"size": 10, "symbol": "diamond"}),
            (say("explain_page.in_field"), table[~is_critical & (table.stage != STAGES[BEFORE_SOWING])], {"size": 5}),
        )
    ]
    heatmaps.show(
        [heatmaps.cells(100 * grid, SHARE, ".1f"), *marks],
        x=say("shell.month"),
        alt=say("explain_page.pooling_alt"),
        initials=True,
    )


def _bias(forecast: Forecast, shown: list[str]) -> None:
    learned, prior = (grid[CROP_YEAR] for grid in visitor.forecaster().explanations.month_bias(forecast))
    change, span = learned - prior, float(np.ptp(prior.to_numpy()))
    largest = float(change.abs().max(axis=None))
    verdict = f" {say('explain_page.bias_is_prior')}" if largest < 0.1 * span else ""
    widgets.section(
        say("explain_page.bias_title"),
        say("explain_page.bias_detail", span=span, largest=largest) + verdict,
    )
    learned, prior, change = (grid.filter(shown, axis=0) for grid in (learned, prior, change))
    limits = {"limit": float(max(learned.max(axis=None), span)), "zmin": float(min(learned.min(axis=None), 0))}
    traces = {
        say("explain_page.prior_from_calendar"): heatmaps.cells(prior, BIAS, ".3f", **limits),
        say("explain_page.learned"): heatmaps.cells(learned, BIAS, ".3f", **limits),
        say("explain_page.learned_less_prior"): heatmaps.signed_cells(change, say("explain_page.change_logits"), ".3f"),
    }
    for column, (title, trace) in zip(st.columns(len(traces)), traces.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            heatmaps.show(
                [trace],
                x=say("explain_page.month_july_to_june"),
                alt=say("explain_page.bias_alt", title=title),
                row_height=20,
                initials=True,
            )


def _fusion(read: Attention) -> None:
    widgets.section(say("explain_page.fusion"), say("explain_page.fusion_detail"))
    shares = {
        say("explain_page.attention_to_vegetation_proxies"): read.fusion("to_vegetation").to_dict(),
        say("explain_page.attention_to_district"): read.fusion("to_static").to_dict(),
        say("explain_page.gate"): {
            say("explain_page.fused_streams"): read.gate,
            say("explain_page.climate_alone"): 1 - read.gate,
        },
    }
    for column, (title, parts) in zip(st.columns(len(shares), gap="large"), shares.items(), strict=True):
        with column:
            _shares(title, parts)


def _windows(read: Attention) -> None:
    widgets.section(say("explain_page.windows_title"), say("explain_page.windows_detail"))
    sizes = {str(size): say("explain_page.window_size", count=size) for size in read.window_sizes}
    grid, yearly = read.windows(int(widgets.linked_choice(say("explain_page.window"), "window", sizes)))
    left, right = st.columns([5, 2], gap="large")
    with left:
        trace = heatmaps.cells(100 * grid, SHARE, ".1f", texttemplate="%{z:.1f}")
        heatmaps.show([trace], x=say("explain_page.window"), alt=say("explain_page.windows_alt"), row_height=38)
    with right:
        _shares(say("explain_page.all_windows"), grid.sum(axis=1).to_dict() | yearly.to_dict())


def _shares(title: str, shares: dict[str, float]) -> None:
    bars = [Bar(capitalised(name), share, wording.percent(100 * share), theme.PLUM) for name, share in shares.items()]
    widgets.ranking(title, bars)
