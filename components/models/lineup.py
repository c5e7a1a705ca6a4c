"""Every model's forecast for one place, and how the networks were trained."""

import pandas as pd
import streamlit as st

from components import charts, notices, theme, visitor, widgets
from components.models.leaderboard import colour_of
from components.selection import Selection
from cropcore import MODELS, constants
from cropcore.text.catalogue import say


def forecasts(chosen: Selection, ranked: list[str]) -> None:
    """Loads every model, and so PyTorch."""
    notices.scenario_line()
    forecast, unit = visitor.predict(), chosen.unit
    if forecast.is_backtest and visitor.forecaster().records is None:
        ranked = [model for model in ranked if model not in constants.NAIVE_MODELS]
    with st.spinner(say("models_page.running_every_model")):
        rows = visitor.forecaster().side_by_side(forecast, ranked)
    widgets.section(
        say("models_page.forecasts_for_in", place=chosen.place, year=chosen.year),
        say(
            "models_page.lineup_detail",
            low=unit.number(rows.yield_t_ha.min()),
            high=unit.text(rows.yield_t_ha.max()),
            level=chosen.level,
        ),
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
        x=say("shell.yield_axis", unit=unit.label),
        height=90 + 27 * len(rows),
        alt=say("models_page.lineup_alt"),
        xaxis={"showgrid": True, "tickformat": ",~f"},
        yaxis={"autorange": "reversed", "showgrid": False, "dtick": 1},
        showlegend=False,
    )
    notices.basis(forecast)


def training(chosen: Selection) -> None:
    forecaster = visitor.forecaster()
    networks = [name for name, entry in MODELS.items() if entry.is_neural and name in forecaster.models]
    if not networks:
        st.info(say("models_page.no_networks"))
        return
    opening = networks.index(chosen.model) if chosen.model in networks else 0
    about = say("models_page.network_help")
    model = st.selectbox(
        say("models_page.network"), networks, opening, lambda name: MODELS[name].label, help=about, width=300
    )
    curve = forecaster.past.training_curve(model)
    first, updates = (curve[curve.stage == stage] for stage in ("first", "update"))
    left, right = st.columns([2, 3], gap="large")
    with left:
        widgets.section(say("models_page.first_fit"), say("models_page.first_fit_detail"))
        _losses(first, say("models_page.held_out_years"), x=say("models_page.epoch"), xaxis={"dtick": 1})
    with right:
        widgets.section(say("models_page.yearly_updates"), say("models_page.updates_detail"))
        years = charts.year_axis(pd.Index(updates.step.astype(int)))
        _losses(updates, say("models_page.new_year"), x=say("models_page.year_added"), xaxis=years | {"dtick": 2})
    st.caption(say("models_page.training_caption"))


def _losses(curve: pd.DataFrame, held_out: str, x: str, xaxis: charts.Spec) -> None:
    style = {"mode": "lines+markers", "hovertemplate": "%{y:.4f}"}
    traces = [
        charts.line(curve.step, curve.training_loss, say("models_page.training_years"), theme.FORECAST, **style),
        charts.line(curve.step, curve.held_out_loss, held_out, theme.AMBER, **style),
    ]
    alt = say("models_page.loss_alt", step=x.lower())
    charts.show(traces, x=x, y=say("models_page.loss_no_unit"), height=320, alt=alt, xaxis=xaxis, hovermode="x unified")
