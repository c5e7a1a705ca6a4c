"""The terms of a visitor's cover. They are kept in the link, and yields by district and crop."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import streamlit as st

from components import downloads, typed, visitor, widgets
from cropcore import Cover, Forecast, InputError, Message, RecordsNeededError, StateCover, constants
from cropcore.catalog import crops
from cropcore.text.catalogue import say
from cropcore.text.languages import named

SOURCES = {
    constants.RECORDS: Message("insurance_page.records"),
    constants.ENTERED: Message("insurance_page.seven_yields"),
    constants.NOTIFIED: Message("insurance_page.notified"),
}


def indemnity_pct() -> int:
    return _chosen("indemnity", constants.INDEMNITIES_PCT, constants.DEFAULT_INDEMNITY_PCT)


def ask(forecast: Forecast) -> Cover | None:
    """None, after saying what is missing, until there is a threshold."""
    source, most_inr = _chosen("source", SOURCES, constants.RECORDS), int(constants.MAX_SUM_INSURED_INR)
    sum_inr = int(typed.number("cover_sum", 1, most_inr) or constants.DEFAULT_SUM_INSURED_INR)
    crop = forecast.query.crop
    series = f"_{forecast.places.district_code.item()}_{crop.name}_{crop.season}"
    forecaster = visitor.forecaster()
    insure = partial(forecaster.insure, forecast, indemnity_pct=indemnity_pct(), sum_insured_inr=sum_inr)
    with st.container(border=True):
        with st.container(horizontal=True, gap="medium"):
            labels, wiring = (
                {value: str(label) for value, label in SOURCES.items()}.__getitem__,
                _wired("source", source),
            )
            st.segmented_control(
                say("insurance_page.threshold_from"), list(SOURCES), format_func=labels, required=True, **wiring
            )
            _indemnity_control()
            st.number_input(
                say("insurance_page.sum_insured"), 1, most_inr, step=1000, width=190, **_wired("sum", sum_inr)
            )
        try:
            if source == constants.ENTERED:
                text = st.text_input(
                    say("insurance_page.seven_yields_input"),
                    placeholder=say("insurance_page.seven_yields_hint"),
                    max_chars=constants.MAX_PASTED_CHARS,
                    **_wired("yields", visitor.typed(f"cover_yields{series}"), series),
                )
                return insure(yields_kg_ha=forecaster.data.parse_yields(text)) if text else None
            if source == constants.NOTIFIED:
                kg_ha = typed.number(f"cover_threshold{series}", 0, constants.MAX_KG_HA)
                st.number_input(
                    say("insurance_page.notified_threshold_yield_kg_ha"),
                    0.0,
                    float(constants.MAX_KG_HA),
                    None,
                    step=10.0,
                    format="%g",
                    width=300,
                    **_wired("threshold", kg_ha, series),
                )
                return None if kg_ha is None else insure(threshold_kg_ha=kg_ha)
            return insure()
        except RecordsNeededError:
            downloads.offer_records(say("insurance_page.offer_threshold"), key="records_for_threshold")
        except InputError as error:
            st.error(widgets.escape(error), icon=":material/error:")
    return None


def ask_state() -> StateCover:
    """Of the selected state, or India. Sums insured are kept by crop."""
    chosen, forecaster, most_inr = visitor.selection(), visitor.forecaster(), constants.MAX_SUM_INR_HA
    parts = {
        "all": say("insurance_page.all_crops"),
        **{season: season.title() for season in ("kharif", "rabi")},
        "crop": chosen.crop.phrase.capitalize(),
    }
    part, insured_pct = _chosen("part", parts, "all"), typed.number("cover_insured", 1, 100)
    grown = dict.fromkeys(crop.name for crop in visitor.choices().crops(chosen.state, None))
    sums = {name: inr for name in grown if (inr := typed.number(f"cover_sum_{name}", 1, most_inr))}
    with st.container(border=True, horizontal=True):
        wiring = _wired("part", part)
        st.segmented_control(
            say("insurance_page.covers"),
            list(parts),
            format_func=lambda each: named(parts[each]),
            required=True,
            **wiring,
        )
        _indemnity_control()
        insured_pct = insured_pct or float(constants.DEFAULT_INSURED_PCT)
        shape: dict[str, Any] = {"format": "%g", "width": 116}
        st.number_input(
            say("insurance_page.insured_pct"), 1.0, 100.0, step=5.0, **shape, **_wired("insured", insured_pct)
        )
        with st.container(horizontal=True, width="content"):
            labels = {name: named(crops.find(name).label) for name in grown}
            name = st.selectbox(say("insurance_page.sum_for"), list(labels), format_func=labels.__getitem__, width=130)
            shape |= {
                "format": "%.0f",
                "placeholder": say("insurance_page.assumed"),
                **_wired(f"sum_{name}", sums.get(name)),
            }
            st.number_input(say("insurance_page.sum_a_hectare"), 1.0, float(most_inr), None, step=1000.0, **shape)

    options: dict[str, Any] = chosen.options | {"scenario": visitor.scenario(), "as_of": visitor.as_of()}
    if part != "crop":
        options |= {"crop": None, "season": None if part == "all" else part}
    with widgets.progress(say("watch.progress")) as report:
        return forecaster.insure_state(
            indemnity_pct=indemnity_pct(), insured_pct=insured_pct, sums_inr_ha=sums, progress=report, **options
        )


def _indemnity_control() -> None:
    levels, wiring = constants.INDEMNITIES_PCT, _wired("indemnity", indemnity_pct())
    st.segmented_control(
        say("insurance_page.indemnity_level"), levels, format_func="{}%".format, required=True, **wiring
    )


def _chosen[Option](name: str, options: Iterable[Option], default: Option) -> Option:
    return next((option for option in options if str(option) == visitor.typed(f"cover_{name}")), default)


def _wired(name: str, value: object, series: str = "") -> dict[str, Any]:
    """The arguments that make a widget show `value`, and put a new one in the link."""
    key = f"insurance_{name}"
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: visitor.set_typed(f"cover_{name}{series}", st.session_state[key])}
