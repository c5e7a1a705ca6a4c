"""Each way to explain a forecast, by name, as a table and the sentences that go with it."""

from typing import NamedTuple

import pandas as pd

from cropcore.analysis.explain import effects, explanation, networks
from cropcore.catalog.names import either
from cropcore.errors import InputError
from cropcore.forecast.result import Forecast

METHODS = ("shap", "ig", "attention")


class Answer(NamedTuple):
    table: pd.DataFrame
    notes: list[str]


def check(method: str, model: str) -> None:
    """Refuses before anything slow is loaded."""
    if method not in METHODS:
        raise InputError(f"The method is {either(METHODS)}, not '{method}'.", field="method", choices=METHODS)
    if method != "shap":
        networks.check(model, "integrated gradients" if method == "ig" else "attention maps")


def explain(forecast: Forecast, method: str = "shap") -> Answer:
    check(method, forecast.query.model)
    table, notes = _attention(forecast) if method == "attention" else _effects(forecast, method)
    return Answer(table, [*notes, *filter(None, [explanation.hindsight(forecast)])])


def _effects(forecast: Forecast, method: str) -> Answer:
    found = effects.shap(forecast) if method == "shap" else _integrated_gradients(forecast)
    if reason := explanation.why_empty(forecast):
        return Answer(found.table, [reason])
    notes = [f"A normal year would give {found.normal_t_ha:.4f} t/ha; this forecast is {found.forecast_t_ha:.4f} t/ha."]
    if method == "ig":
        notes.append(f"The completeness error is {found.completeness_error_t_ha:.1e} t/ha.")
    return Answer(found.table, notes)


def _integrated_gradients(forecast: Forecast) -> explanation.Explanation:
    from cropcore.analysis.explain import gradients

    return gradients.integrate(forecast)


def _attention(forecast: Forecast) -> Answer:
    from cropcore.analysis.explain import attention

    read = attention.read(forecast)
    size = f"{read.correction_t_ha:+.4f} of this forecast's {read.forecast_t_ha:.4f} t/ha"
    return Answer(read.table, [f"Attention shapes only the network's correction to a linear model, which is {size}."])
