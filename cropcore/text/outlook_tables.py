"""An outlook's tables as people read them: headings, units and decimals, whatever they are then drawn on."""

import pandas as pd

from cropcore.analysis.outlook import LOSSES_PCT, Outlook, loss_column
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import CRORE, YieldUnit
from cropcore.text import outlook as outlook_text
from cropcore.text.catalogue import say
from cropcore.text.document import Column, Table

MAIN = ("yield_t_ha", "production_t")
REMARKS = frozendict({"*": "reports.new_district", "†": "reports.area_edited", "‡": "reports.other_year"})


def districts(outlook: Outlook, unit: YieldUnit) -> Table:
    """Its rows also have `marks`, the keys of `REMARKS` that apply."""
    rows = outlook.table
    years = rows.last_year.map(lambda year: year_label(int(year)), na_action="ignore").astype(object).fillna("")
    applies = zip(rows.borrowed, rows.area_edited, ~years.isin(["", outlook_text.last_record(outlook)]), strict=True)
    marks = ["".join(mark for mark, does in zip(REMARKS, row, strict=True) if does) for row in applies]
    rows = rows.assign(last_year=years, marks=marks, remarks=["; ".join(say(REMARKS[m]) for m in row) for row in marks])
    remarks = [Column("last_year", say("reports.last_record")), Column("remarks", say("reports.remarks"))]
    columns = [*_places(outlook), *_figures(outlook, unit), *remarks]
    return Table(say("reports.districts"), _about(outlook), columns, rows, _total(outlook, "district"))


def states(outlook: Outlook, unit: YieldUnit) -> Table:
    columns = [Column("state", say("reports.state")), *_figures(outlook, unit)]
    return Table(say("reports.states"), _about(outlook), columns, outlook.states, _total(outlook, "state"))


def watch_list(outlook: Outlook, unit: YieldUnit, loss_pct: int = LOSSES_PCT[0]) -> Table:
    yields = _yields(unit, {"yield_t_ha": say("reports.forecast"), "mean5_t_ha": say("reports.mean5")})
    group = say("reports.loss_chance")
    chances = [Column(loss_column(pct), say("reports.loss_over", loss_pct=pct), group, 0, 100) for pct in LOSSES_PCT]
    columns = [*_places(outlook), Column("area_ha", say("reports.area"), "", 0), *yields, *chances]
    about = say("reports.watch_list_about", loss_pct=loss_pct)
    return Table(say("reports.watch_list"), about, columns, outlook.watch_list(loss_pct))


def track_record(outlook: Outlook, unit: YieldUnit) -> Table:
    forecast, misses = outlook.forecast, say("reports.typical_miss", unit=unit.label)
    columns = [
        Column("test", say("reports.test")),
        Column("cases", say("reports.cases"), "", 0),
        Column("rmse_t_ha", say("reports.this_model"), misses, unit.decimals, unit.per_t_ha),
        Column("mean5_rmse_t_ha", say("reports.mean5"), misses, unit.decimals, unit.per_t_ha),
        Column("coverage_pct", say("reports.inside_range"), "", 0),
    ]
    about = f"{say('reports.track_record_about', crop=forecast.query.crop)} {outlook_text.totals_line(outlook)}"
    return Table(say("reports.track_record"), about, columns, outlook_text.track_record(outlook))


def marked_names(table: Table) -> tuple[pd.Series, str]:
    """For a table of `districts` that has no room for remarks: the names with their marks, and the marks' key."""
    marks = "".join(table.rows.marks)
    key = " ".join(f"{mark} {say(remark).capitalize()}." for mark, remark in REMARKS.items() if mark in marks)
    return (table.rows.district + " " + table.rows.marks).str.strip(), key


def _places(outlook: Outlook) -> list[Column]:
    return [
        Column("district", say("reports.district")),
        *([] if outlook.forecast.query.state else [Column("state", say("reports.state"))]),
    ]


def _figures(outlook: Outlook, unit: YieldUnit) -> list[Column]:
    headings = [say(key) for key in ("reports.forecast", "reports.low", "reports.high", "reports.last_record")]
    yields = ("yield_t_ha", "lower_t_ha", "upper_t_ha", "last_t_ha", "mean5_t_ha")
    tonnes = ("production_t", "lower_t", "upper_t", "last_production_t", "mean5_production_t")
    area, change, production = map(say, ("reports.area", "reports.yield_change", "reports.production"))
    value_decimals = 0 if outlook.total.value_inr > 1e5 * CRORE else 1
    value = Column("value_inr", say("reports.crore"), say("reports.value"), value_decimals, 1 / CRORE)
    return [
        Column("area_ha", say("reports.sown"), area, 0),
        Column("last_area_ha", say("reports.last_record"), area, 0),
        *_yields(unit, dict(zip(yields, [*headings, say("reports.mean5")], strict=True))),
        Column("change_from_last_pct", say("reports.against_last"), change, 1),
        Column("change_from_mean5_pct", say("reports.against_mean"), change, 1),
        *(
            Column(name, heading, production, 0, is_main=name in MAIN)
            for name, heading in zip(tonnes, [*headings, say("reports.at_mean5")], strict=True)
        ),
        *([value] if outlook.price.inr_per_quintal else []),
    ]


def _yields(unit: YieldUnit, headings: dict[str, str]) -> list[Column]:
    group = say("reports.yield", unit=unit.label)
    return [
        Column(name, heading, group, unit.decimals, unit.per_t_ha, name in MAIN) for name, heading in headings.items()
    ]


def _about(outlook: Outlook) -> str:
    last, about = outlook_text.last_record(outlook), say("reports.bounds", level=outlook.forecast.query.level)
    key = "reports.last_record_mostly_of" if outlook.table.last_year.nunique() > 1 else "reports.last_record_of"
    return f"{about} {say(key, year=last)}" if last else about


def _total(outlook: Outlook, label_column: str) -> pd.Series:
    return pd.Series({label_column: say("outlook.sum"), **outlook.total})
