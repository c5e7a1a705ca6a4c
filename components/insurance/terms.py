"""The terms of a visitor's cover. What they type is kept across pages, and yields by district and crop."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from components import downloads, widgets
from components.selection import Selection
from cropcore.errors import InputError, RecordsNeededError
from cropcore.forecasting.result import Forecast
from cropcore.reports import insurance
from cropcore.reports.insurance import ENTERED, NOTIFIED, RECORDS, Cover

SOURCES = {RECORDS: "Records", ENTERED: "Seven yields", NOTIFIED: "Notified"}


def indemnity_pct() -> int:
    return _typed().get(("indemnity", None), insurance.DEFAULT_INDEMNITY_PCT)


def ask(chosen: Selection, forecast: Forecast) -> Cover | None:
    """None, after saying what is missing, until there is a threshold."""
    series, choice = (chosen.district, chosen.crop), {"required": True}
    with st.container(border=True):
        with st.container(horizontal=True, gap="medium"):
            source = _kept(
                st.segmented_control,
                "Threshold from",
                "source",
                RECORDS,
                options=SOURCES,
                format_func=SOURCES.get,
                **choice,
            )
            levels = {"options": insurance.INDEMNITIES_PCT, "format_func": "{}%".format}
            _kept(st.segmented_control, "Indemnity level", "indemnity", indemnity_pct(), **levels, **choice)
            limits = {"min_value": 1, "max_value": int(insurance.MAX_SUM_INSURED_INR), "step": 1000, "width": 190}
            sum_inr = _kept(st.number_input, "Sum insured (₹)", "sum", insurance.DEFAULT_SUM_INSURED_INR, **limits)
        try:
            if source == ENTERED:
                hint = {"placeholder": "Type or paste them, oldest first", "max_chars": insurance.MAX_PASTED_CHARS}
                text = _kept(st.text_input, "Yields of the last seven years (kg/ha)", "yields", "", series, **hint)
                return Cover.of(forecast, indemnity_pct(), sum_inr, insurance.parse_yields(text)) if text else None
            if source == NOTIFIED:
                amount = {"value": None, "min_value": 0.0, "step": 10.0, "format": "%g", "width": 300}
                kg_ha = _kept(st.number_input, "Notified threshold yield (kg/ha)", "threshold", None, series, **amount)
                return None if kg_ha is None else Cover.of(forecast, indemnity_pct(), sum_inr, threshold_kg_ha=kg_ha)
            return Cover.of(forecast, indemnity_pct(), sum_inr)
        except RecordsNeededError:
            downloads.offer_records("work out the threshold from them", key="records_for_threshold")
        except InputError as error:
            st.error(widgets.escape(error), icon=":material/error:")
    return None


def _kept(widget: Callable[..., Any], label: str, name: str, default: Any, scope: object = None, **options: Any) -> Any:
    """Streamlit forgets a widget that is off the page, so its value is kept apart from it, by `scope`."""
    key = f"insurance_{name}"

    def remember() -> None:
        _typed()[name, scope] = st.session_state[key]

    st.session_state[key] = _typed().get((name, scope), default)
    return widget(label, key=key, on_change=remember, **options)


def _typed() -> dict[tuple[str, object], Any]:
    return st.session_state.setdefault("insurance_typed", {})
