"""One crop's outlook as a document."""

from dataclasses import replace

import numpy as np

from cropcore.analysis.outlook import Outlook
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import YIELD_UNITS, YieldUnit
from cropcore.text import outlook as outlook_text
from cropcore.text import outlook_tables
from cropcore.text.catalogue import say
from cropcore.text.document import Classes, Column, DistrictMap, Document, Table

GREENS = ("#F1F5C4", "#9BD194", "#62B789", "#2F9A7F", "#0A5857")
WORKBOOK_ONLY = ("last_area_ha", "lower_t", "upper_t", "mean5_production_t", "last_year", "remarks")
MAX_PLACE_CHARS = 32


def of(outlook: Outlook, unit: YieldUnit = YIELD_UNITS["t/ha"]) -> Document:
    forecast, query = outlook.forecast, outlook.forecast.query
    districts, record = outlook_tables.districts(outlook, unit), outlook_tables.track_record(outlook, unit)
    states = [] if query.state else [outlook_tables.states(outlook, unit)]
    watched = [outlook_tables.watch_list(outlook, unit)] if outlook.has_history else []
    return Document(
        name=f"outlook {query.place} {query.crop.phrase} {year_label(query.year)}",
        kind=say("outlook.kind"),
        title=outlook_text.title(outlook),
        headline=outlook_text.headline(outlook),
        detail=outlook_text.detail(outlook),
        rows=outlook.table,
        origin=outlook.origin,
        cut_off=" ".join(map(str, forecast.basis)),
        state=query.state,
        scenario=query.scenario.describe() if query.scenario else "",
        as_of=query.as_of,
        figures=outlook_text.figures(outlook, unit),
        map=_map(outlook, unit),
        lead=_beside_the_map(watched[0], query.state) if watched else None,
        tables=[*(table.without(*WORKBOOK_ONLY) for table in states), _numbered(districts, query.state), record],
        sheets=[districts, *states, *watched, record],
        cautions=[*map(str, forecast.cautions), *outlook_text.cautions(outlook)],
        notes=outlook_text.method(outlook),
    )


def _map(outlook: Outlook, unit: YieldUnit) -> DistrictMap:
    rows, title = outlook.table.set_index("district_code"), say("reports.by_district")
    if outlook.has_history:
        return DistrictMap(title, rows.change_from_mean5_pct, Classes.of_change_pct(say("reports.change_legend")))
    breaks = rows.yield_t_ha.quantile(np.arange(1, len(GREENS)) / len(GREENS)).tolist()
    legend = say("reports.yield_legend", unit=unit.label)
    return DistrictMap(title, rows.yield_t_ha, Classes(legend, breaks, GREENS, unit.number))


def _beside_the_map(watched: Table, state: str | None) -> Table:
    names = watched.rows.district if state else watched.rows.district + ", " + watched.rows.state
    names = names.where(names.str.len() <= MAX_PLACE_CHARS, names.str[: MAX_PLACE_CHARS - 1] + "…")
    narrow = watched.without("state", "area_ha", "yield_t_ha", "mean5_t_ha")
    return replace(narrow, rows=watched.rows.assign(district=names))


def _numbered(districts: Table, state: str | None) -> Table:
    names, key = outlook_tables.marked_names(districts)
    return replace(
        districts,
        about=f"{districts.about} {key}",
        rows=districts.rows.assign(number=(districts.rows.index + 1).astype(str), district=names),
        columns=[Column("number", say("reports.number")), *districts.without("state", *WORKBOOK_ONLY).columns],
        bands="" if state else "state",
    )
