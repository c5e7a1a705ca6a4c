"""What a projected climate does to a crop, as a document."""

from dataclasses import replace
from functools import partial

from cropcore.analysis.planning.climate import BAD_ONE_IN, ClimateChange
from cropcore.catalog.dates import year_label
from cropcore.catalog.projections import RECENT_YEARS
from cropcore.catalog.units import YIELD_UNITS, YieldUnit, grouped
from cropcore.text import wording
from cropcore.text.catalogue import say
from cropcore.text.document import Classes, Column, DistrictMap, Document, Figure, Table

# Nearly every change is a loss, so the classes are finer on that side.
BREAKS_PCT = (-20, -10, -6, -4, -2, 0)
COLOURS = ("#6E2A0E", "#A6451A", "#DB732E", "#EEA560", "#F7D3A1", "#FBF0DC", "#A9D8CC")


def of(change: ClimateChange, unit: YieldUnit = YIELD_UNITS["t/ha"]) -> Document:
    query, projection, whole = change.forecast.query, change.projection, change.whole
    subject = {"crop": query.crop, "place": query.place, "year": projection.year}
    span = {"first": change.years[0], "last": change.years[-1]}
    chances = {"today": whole.bad_year_probability_today, "later": whole.bad_year_probability}
    pathway = say(f"climate.pathway_{projection.pathway}")
    districts, years = _districts(change, unit), _years(change, unit)
    changes_pct = change.table.set_index("district_code").change_pct
    classes = Classes(say("climate.map_legend"), BREAKS_PCT, COLOURS, partial(wording.percent, signed=True))
    few = [column for column in districts.columns if column.name in ("number", "district", "change_pct", "change_t")]
    headline = "climate.headline_loss" if whole.change_pct < 0 else "climate.headline_gain"
    return Document(
        name=f"climate {query.place} {query.crop.phrase} {projection.pathway} {projection.year}",
        kind=say("climate.kind"),
        title=say("climate.title", **subject),
        headline=say(headline, change_pct=abs(whole.change_pct), **subject, **chances),
        detail=say(
            "climate.detail", pathway=pathway, projection=projection, count=len(change.years), one_in=BAD_ONE_IN, **span
        ),
        rows=change.table,
        origin=change.origin,
        cut_off=say("climate.cut_off", year=query.year, **span),
        state=query.state,
        scenario=change.scenario.describe() if replace(change.scenario, climate=None) else "",
        figures=_figures(change, unit),
        map=None if query.district else DistrictMap(say("climate.map"), changes_pct, classes),
        lead=None if query.district else replace(districts, title=say("climate.largest"), about="", columns=few),
        tables=[years if query.district else districts],
        sheets=[districts, years],
        cautions=list(map(str, change.cautions)),
        notes=[
            say(
                "climate.method_projection",
                start=projection.years[0],
                end=projection.years[-1],
                first=RECENT_YEARS[0],
                last=RECENT_YEARS[-1],
            ),
            say("climate.method_response"),
            say("climate.method_chance"),
        ],
    )


def _figures(change: ClimateChange, unit: YieldUnit) -> list[Figure]:
    whole = change.whole
    means = say("climate.from_to", today=unit.number(whole.today_t_ha), later=unit.text(whole.later_t_ha))
    bad = say("climate.bad_year_note", today=whole.bad_year_probability_today, threshold=unit.text(whole.bad_year_t_ha))
    number, _, measure = wording.tonnes(whole.change_t, signed=True).partition(" ")
    return [
        Figure(say("climate.mean_yield"), f"{grouped(whole.change_pct, 1, signed=True)}%", "", means),
        Figure(say("climate.bad_year"), wording.chance(whole.bad_year_probability), "", bad),
        Figure(say("climate.production"), number, measure, say("climate.on_area", area_ha=whole.area_ha)),
        Figure(say("climate.beyond_record"), wording.percent(100 * whole.beyond_share), "", say("climate.beyond_note")),
    ]


def _yields(change: ClimateChange, unit: YieldUnit, group: str) -> list[Column]:
    headings = {"today_t_ha": say("climate.today"), "later_t_ha": say("climate.later", year=change.projection.year)}
    return [Column(name, heading, group, unit.decimals, unit.per_t_ha) for name, heading in headings.items()]


def _districts(change: ClimateChange, unit: YieldUnit) -> Table:
    rows, under = change.table, say("climate.bad_year_under", unit=unit.label)
    names = rows.district if change.forecast.query.state else rows.district + ", " + rows.state
    columns = [
        Column("number", say("reports.number")),
        Column("district", say("climate.district")),
        Column("area_ha", say("climate.area"), decimals=0),
        *_yields(change, unit, say("climate.yield_group", unit=unit.label)),
        Column("change_pct", say("climate.change_pct"), decimals=1, is_main=True),
        Column("change_t", say("climate.change_t"), decimals=0),
        Column("bad_year_t_ha", under, decimals=unit.decimals, scale=unit.per_t_ha),
        Column("bad_year_probability", say("climate.bad_year_pct"), decimals=0, scale=100),
        Column("beyond_share", say("climate.beyond_pct"), decimals=0, scale=100),
    ]
    total = change.whole.astype(object)
    total["district"] = change.forecast.query.place
    rows = rows.assign(number=(rows.index + 1).astype(str), district=names)
    about = say("climate.districts_about", one_in=BAD_ONE_IN)
    return Table(say("climate.districts"), about, columns, rows, total if len(rows) > 1 else None)


def _years(change: ClimateChange, unit: YieldUnit) -> Table:
    rows = change.by_year
    rows = rows.assign(year=rows.year.map(year_label), change_pct=100 * (rows.later_t_ha / rows.today_t_ha - 1))
    columns = [
        Column("year", say("climate.weather_of")),
        *_yields(change, unit, say("climate.yield_in_year", unit=unit.label)),
        Column("change_pct", say("climate.change_pct"), decimals=1, is_main=True),
        Column("beyond_share", say("climate.beyond_area_pct"), decimals=0, scale=100),
    ]
    return Table(say("climate.years"), say("climate.years_about"), columns, rows)
