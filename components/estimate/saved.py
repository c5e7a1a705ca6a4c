"""The office's areas, overruled figures and targets, as the workspace keeps them, and the estimate that they give."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import streamlit as st

from components import visitor, widgets, workspace
from components.selection import INDIA
from cropcore import Estimate, Overrule
from cropcore.catalog import crops, districts
from cropcore.text.catalogue import say


def place_and_year() -> tuple[str, int]:
    chosen = visitor.selection()
    return chosen.state or INDIA, chosen.year


def area_key(crop: str, season: str, year: int, district_code: int) -> str:
    """Without the place, so that a state's areas also count in India's sum."""
    return f"{crop} {season} {year} {district_code}"


def areas() -> dict[str, dict[str, Any]]:
    """The selected place and year's, by key, as rows of a sowing report."""
    (place, year), known, found = place_and_year(), districts.table().state, {}
    codes = set(map(str, known.index if place == INDIA else known.index[known == place]))
    grown = {(crop.name, crop.season) for crop in crops.table()}
    for key, area_ha in workspace.current().entries.areas_ha.items():
        match key.split():
            case [crop, season, when, code] if when == str(year) and code in codes and (crop, season) in grown:
                found[key] = {"crop": crop, "season": season, "district_code": code, "area_ha": area_ha}
    return found


def overrules() -> dict[str, Overrule]:
    """By key. India's estimate takes in those of the states."""
    (place, year), found = place_and_year(), {}
    for key, text in workspace.current().entries.overrules.items():
        with suppress(ValueError):  # An imported workspace may hold any text.
            overrule = Overrule.of(json.loads(text))
            if key.startswith(f"{year} ") and place in (INDIA, overrule.state):
                found[key] = overrule
    return found


def overrule(new: Overrule) -> None:
    """It is saved only if the estimate can be made with it. It replaces one of the same figure."""
    measure = "area" if new.area_ha is not None else "harvest"
    key = f"{place_and_year()[1]} {new.state} {new.district or ''} {new.crop} {new.season} {measure}"
    estimate({key: new})
    workspace.save(overrules={key: json.dumps(asdict(new))})


def targets_t() -> dict[str, float]:
    """By crop and season."""
    start, saved = target_key(""), workspace.current().entries.targets_t
    return {key.removeprefix(start): tonnes for key, tonnes in saved.items() if key.startswith(start)}


def target_key(figure: str) -> str:
    place, year = place_and_year()
    return f"{year} {place}: {figure}"


def estimate(trying: Mapping[str, Overrule] = frozendict()) -> Estimate:
    """The last one is kept, since a rerun rarely changes it."""
    chosen, forecaster = visitor.selection(), visitor.forecaster()
    asked: dict[str, Any] = {name: chosen.options[name] for name in ("state", "year", "model", "level", "band")}
    asked |= {"scenario": visitor.scenario(), "as_of": visitor.as_of()}
    asked |= {"areas": list(areas().values()), "overrules": list((overrules() | dict(trying)).values())}
    kept = st.session_state.get("estimate")
    with widgets.progress(say("estimate.working")) as advance:
        if kept is None or kept[:2] != (forecaster, asked):
            kept = st.session_state.estimate = forecaster, asked, forecaster.estimate(**asked, progress=advance)
    made: Estimate = kept[2]
    grown = set(made.whole.crop + " " + made.whole.season)
    made = made.with_targets({name: tonnes for name, tonnes in targets_t().items() if name in grown})
    return made.after(workspace.current().last_issued(*place_and_year()))
