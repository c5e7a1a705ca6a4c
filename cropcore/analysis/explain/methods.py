"""Each way to explain a forecast, by name, as a table and the notes that go with it."""

from typing import NamedTuple

import pandas as pd

from cropcore.analysis.explain import baseline, effects, explanation, networks
from cropcore.errors import InputError
from cropcore.forecast.engine import Engine
from cropcore.forecast.result import Forecast
from cropcore.messages import Message
from cropcore.models.registry import MODELS
lazy from cropcore.analysis.explain import attention, gradients

METHODS = ("shap", "ig", "attention")


class Answer(NamedTuple):
    table: pd.DataFrame
    notes: list[Message]


def check(method: str, model: str) -> None:
    """Refuses before anything slow is loaded."""
    if method not in METHODS:
        raise InputError("explanation.unknown_method", method=method, field="method", choices=METHODS)
    if method != "shap":
        networks.check(model, "integrated gradients" if method == "ig" else "attention maps")


def explain(engine: Engine, forecast: Forecast, method: str = "shap") -> Answer:
    check(method, forecast.query.model)
    table, notes = _attention(engine, forecast) if method == "attention" else _effects(engine, forecast, method)
    return Answer(table, [*notes, *filter(None, [explanation.hindsight(forecast)])])


def _effects(engine: Engine, forecast: Forecast, method: str) -> Answer:
    found = effects.shap(engine, forecast) if method == "shap" else gradients.integrate(engine, forecast)
    notes = [] if MODELS[forecast.query.model].is_naive else _from_the_mean(engine, forecast, found.normal_t_ha)
    if reason := explanation.why_empty(engine, forecast):
        return Answer(found.table, [reason, *notes])
    notes += [Message("explanation.against_normal", normal_t_ha=found.normal_t_ha, forecast_t_ha=found.forecast_t_ha)]
    if method == "ig":
        notes.append(Message("explanation.completeness", error_t_ha=found.completeness_error_t_ha))
    return Answer(found.table, notes)


def _from_the_mean(engine: Engine, forecast: Forecast, normal_t_ha: float) -> list[Message]:
    if (steps := baseline.steps_t_ha(engine, forecast)).empty:
        return []
    start = Message("explanation.from_mean", mean5_t_ha=normal_t_ha - steps.sum())
    return [start, *(Message(f"explanation.step_{name}", step_t_ha=step) for name, step in steps.items())]


def _attention(engine: Engine, forecast: Forecast) -> Answer:
    is_checked = forecast.query.model == "cat"
    notes = [Message("explanation.faithfulness", **attention.faithfulness(engine.bundle))] if is_checked else []
    return Answer(attention.read(engine, forecast).table, notes)
