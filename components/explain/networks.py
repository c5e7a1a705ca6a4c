"""The views that look inside a network. They import torch only once a neural model is chosen."""

import numpy as np
import pandas as pd
import streamlit as st

from components import visitor, widgets
from components.explain import heatmaps
from components.explain.answer import remembered
from components.explain.words import capitalised, departure_text, finer
from components.widgets import Tile
from cropcore import MODELS, Forecast
from cropcore.catalog.dates import MONTH_NAMES
from cropcore.catalog.units import YieldUnit, grouped
from cropcore.text.catalogue import say
lazy from components.explain import attention


def gradients(forecast: Forecast, unit: YieldUnit) -> None:
    if not _is_suitable(forecast, "integrated gradients", "explain_page.no_gradients"):
        return
    explanations = visitor.forecaster().explanations
    found, unit = remembered(explanations.gradients, forecast), finer(unit)
    widgets.section(say("explain_page.gradients_title"), say("explain_page.gradients_detail"))
    monthly = found.table[found.table.month != ""]
    if len(monthly):
        _by_month(monthly, forecast, unit)
    others = found.table[(found.table.month == "") & (found.table.effect_t_ha != 0)]
    is_complete, tolerance = explanations.completeness(found)
    check = say("explain_page.within_limit" if is_complete else "explain_page.over_limit", limit=tolerance)
    error = grouped(1000 * abs(found.completeness_error_t_ha), 2)
    widgets.tiles(
        *(
            Tile(
                capitalised(row.driver),
                unit.number(row.effect_t_ha, True),
                unit.label,
                say("explain_page.not_by_month"),
            )
            for row in others.itertuples()
        ),
        Tile(say("explain_page.sum_of_effects"), unit.number(found.table.effect_t_ha.sum(), True), unit.label),
        Tile(say("explain_page.forecast_less_normal_year"), unit.number(found.difference_t_ha, True), unit.label),
        Tile(say("explain_page.completeness_error"), error, "kg/ha", check, "plain" if is_complete else "loss"),
    )


def attention_maps(forecast: Forecast) -> None:
    if _is_suitable(forecast, "attention maps", "explain_page.no_attention"):
        attention.show(forecast)


def _by_month(monthly: pd.DataFrame, forecast: Forecast, unit: YieldUnit) -> None:
    months = [MONTH_NAMES[month] for month in forecast.query.window.calendar_months]
    variables = [name for name in visitor.forecaster().explanations.weather_variables if name in set(monthly.variable)]
    rows = monthly.assign(change=list(map(departure_text, monthly.departure, monthly.unit, strict=False)))
    effects_t_ha, changes = (
        rows.pivot(index="variable", columns="month", values=column).reindex(index=variables, columns=months)
        for column in ("effect_t_ha", "change")
    )
    grid = (unit.per_t_ha * effects_t_ha).rename(columns=lambda month: month[:3])
    number = f",.{unit.decimals}f"
    cell = {"variable": "%{y}", "month": "%{x}", "departure": "%{customdata}", "effect": f"%{{z:+{number}}}"}
    hover = say("explain_page.gradients_hover", unit=unit.label, **cell) + "<extra></extra>"
    is_large = effects_t_ha.abs() >= 0.1 * np.nanmax(effects_t_ha.abs())
    text = effects_t_ha.where(is_large).map(lambda effect: "" if np.isnan(effect) else unit.number(effect, True))
    labels = {"text": text.to_numpy().tolist(), "texttemplate": "%{text}", "hovertemplate": hover}
    trace = heatmaps.signed_cells(
        grid,
        say("explain_page.effect_axis", unit=unit.label),
        number,
        customdata=changes.fillna("").to_numpy().tolist(),
        **labels,
    )
    heatmaps.show(
        [trace], x=say("explain_page.month_up_to_harvest"), alt=say("explain_page.gradients_alt"), row_height=50
    )


def _is_suitable(forecast: Forecast, shown: str, unsuitable_key: str) -> bool:
    """Otherwise offers the models that are."""
    suitable = visitor.forecaster().explanations.suitable[shown]
    if forecast.query.model in suitable:
        return True
    with st.container(border=True):
        st.markdown(say(unsuitable_key, model=MODELS[forecast.query.model].label))
        with st.container(horizontal=True):
            for name in suitable:
                if name in visitor.choices().models:
                    st.button(MODELS[name].label, on_click=visitor.select, kwargs={"model": name})
    return False
