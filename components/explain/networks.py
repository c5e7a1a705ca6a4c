"""The views that look inside a network. They import torch only once a neural model is chosen."""

import numpy as np
import pandas as pd
import streamlit as st

from components import visitor, widgets
from components.explain import heatmaps
from components.explain.answer import remembered
from components.explain.words import capitalised, departure_text, finer
from components.widgets import Tile
from cropcore.analysis.explain import networks
from cropcore.analysis.explain.players import WEATHER
from cropcore.catalog.dates import MONTH_NAMES
from cropcore.catalog.units import YieldUnit, grouped
from cropcore.forecast.result import Forecast
from cropcore.models.registry import MODELS


def gradients(forecast: Forecast, unit: YieldUnit) -> None:
    if not _is_suitable(forecast, "integrated gradients"):
        return
    from cropcore.analysis.explain import gradients

    found, unit = remembered(gradients.integrate, forecast), finer(unit)
    widgets.section("Each variable in each month", "Its effect on yield, by integrated gradients from a normal year.")
    monthly = found.table[found.table.month != ""]
    if len(monthly):
        _by_month(monthly, forecast, unit)
    others = found.table[(found.table.month == "") & (found.table.effect_t_ha != 0)]
    is_complete = gradients.is_complete(found)
    check = f"{'Within' if is_complete else 'Over'} the limit, {gradients.TOLERANCE:.1%} of the effects' total size"
    error = grouped(1000 * abs(found.completeness_error_t_ha), 2)
    widgets.tiles(
        *(
            Tile(capitalised(row.driver), unit.number(row.effect_t_ha, True), unit.label, "Not by month")
            for row in others.itertuples()
        ),
        Tile("Sum of the effects", unit.number(found.table.effect_t_ha.sum(), True), unit.label),
        Tile("Forecast less a normal year", unit.number(found.difference_t_ha, True), unit.label),
        Tile("Completeness error", error, "kg/ha", check, "plain" if is_complete else "loss"),
    )


def attention_maps(forecast: Forecast, unit: YieldUnit) -> None:
    if _is_suitable(forecast, "attention maps"):
        from components.explain import attention

        attention.show(forecast, unit)


def _by_month(monthly: pd.DataFrame, forecast: Forecast, unit: YieldUnit) -> None:
    months = [MONTH_NAMES[month] for month in forecast.query.calendar.months]
    variables = [name for name in WEATHER if name in set(monthly.variable)]
    rows = monthly.assign(change=list(map(departure_text, monthly.departure, monthly.unit, strict=False)))
    effects_t_ha, changes = (
        rows.pivot(index="variable", columns="month", values=column).reindex(index=variables, columns=months)
        for column in ("effect_t_ha", "change")
    )
    grid = (unit.per_t_ha * effects_t_ha).rename(columns=lambda month: month[:3])
    number = f",.{unit.decimals}f"
    hover = f"%{{y}} in %{{x}}, %{{customdata}} from normal: %{{z:+{number}}} {unit.label}<extra></extra>"
    is_large = effects_t_ha.abs() >= 0.1 * np.nanmax(effects_t_ha.abs())
    text = effects_t_ha.where(is_large).map(lambda effect: unit.number(effect, True), na_action="ignore").fillna("")
    labels = {"text": text.to_numpy().tolist(), "texttemplate": "%{text}", "hovertemplate": hover}
    trace = heatmaps.signed_cells(
        grid, f"Effect ({unit.label})", number, customdata=changes.fillna("").to_numpy().tolist(), **labels
    )
    heatmaps.show([trace], x="Month, up to harvest", alt="A heatmap of effects by variable and month", row_height=50)


def _is_suitable(forecast: Forecast, shown: str) -> bool:
    """Otherwise offers the models that are."""
    if forecast.query.model in networks.SUITABLE[shown]:
        return True
    with st.container(border=True):
        st.markdown(f"The {MODELS[forecast.query.model].label} model has no {shown}. These networks do:")
        with st.container(horizontal=True):
            for name in networks.SUITABLE[shown]:
                if name in visitor.choices().models:
                    st.button(MODELS[name].label, on_click=visitor.select, kwargs={"model": name})
    return False
