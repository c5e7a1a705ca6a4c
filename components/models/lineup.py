"""Every model's forecast for one place, and how the networks were trained."""

import pandas as pd
import streamlit as st

from components import charts, notices, theme, visitor, widgets
from components.models.leaderboard import colour_of
from components.selection import Selection
from cropcore.analysis import accuracy
from cropcore.catalog.dates import year_label
from cropcore.models.registry import MODELS, NAIVE


def forecasts(chosen: Selection, ranked: list[str]) -> None:
    """Loads every model, and so PyTorch."""
    notices.scenario_line()
    forecast, unit = visitor.predict(), chosen.unit
    if forecast.is_backtest and visitor.forecaster().records is None:
        ranked = [model for model in ranked if model not in NAIVE]
    with st.spinner("Running every model"):
        rows = accuracy.side_by_side(forecast, ranked)
    widgets.section(
        f"Forecasts for {chosen.place} in {year_label(chosen.year)}",
        f"They run from {unit.number(rows.yield_t_ha.min())} to {unit.text(rows.yield_t_ha.max())}. "
        f"Whiskers show each {chosen.level}% range, and the order is that of the leaderboard.",
    )
    traces = []
    for model, *figures in rows.itertuples():
        colour, (middle, lower, upper) = colour_of(model, chosen), ([unit.per_t_ha * each] for each in figures)
        style = {"error_x": charts.whiskers(middle, lower, upper, colour), "marker": {"size": 12}}
        hover = f"{unit.text(figures[0])} ({unit.number(figures[1])}–{unit.number(figures[2])})<extra></extra>"
        label = f"{MODELS[model].label}  <b>{unit.number(figures[0])}</b>"
        traces.append(charts.points(middle, [label], model, colour, hovertemplate=hover, **style))
    charts.show(
        traces,
        x=f"Yield ({unit.label})",
        height=90 + 27 * len(rows),
        alt="Every model's forecast with its range",
        xaxis={"showgrid": True, "tickformat": ",~f"},
        yaxis={"autorange": "reversed", "showgrid": False, "dtick": 1},
        showlegend=False,
    )
    notices.basis(forecast)


def training(chosen: Selection) -> None:
    forecaster = visitor.forecaster()
    networks = [name for name, entry in MODELS.items() if entry.is_neural and name in forecaster.models]
    if not networks:
        st.info("Only neural networks have training curves, and this bundle has none.")
        return
    opening = networks.index(chosen.model) if chosen.model in networks else 0
    about = "The other models have no epochs, and so no curves."
    model = st.selectbox("Network", networks, opening, lambda name: MODELS[name].label, help=about, width=300)
    curve = forecaster.bundle.table(f"models/{model}/curve")
    first, updates = (curve[curve.stage == stage] for stage in ("first", "update"))
    left, right = st.columns([2, 3], gap="large")
    with left:
        widgets.section("The first fit", "It keeps the epoch best on held-out years.")
        _losses(first, "Held-out years", x="Epoch", xaxis={"dtick": 1})
    with right:
        widgets.section("Yearly updates", "Each new year is scored before the network learns from it.")
        years = charts.year_axis(pd.Index(updates.step.astype(int)))
        _losses(updates, "The new year", x="Year added", xaxis=years | {"dtick": 2})
    st.caption(
        "The curves cover all crops and states. A network learns only a correction to the Linear model, so its loss "
        "starts low and has little room to fall."
    )


def _losses(curve: pd.DataFrame, held_out: str, x: str, xaxis: charts.Spec) -> None:
    style = {"mode": "lines+markers", "hovertemplate": "%{y:.4f}"}
    traces = [
        charts.line(curve.step, curve.training_loss, "Training years", theme.FORECAST, **style),
        charts.line(curve.step, curve.held_out_loss, held_out, theme.AMBER, **style),
    ]
    alt = f"Training and held-out loss by {x.lower()}"
    charts.show(traces, x=x, y="Loss (no unit)", height=320, alt=alt, xaxis=xaxis, hovermode="x unified")
