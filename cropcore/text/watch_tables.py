"""A crop watch's tables. Paper has room for the first rows of each, and the workbook has them all."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from cropcore.analysis.outlook import loss_column
from cropcore.analysis.watch import Watch, area_column
from cropcore.analysis.watch.losses import THRESHOLDS_PCT
from cropcore.catalog import crops
from cropcore.catalog.units import CRORE
from cropcore.text.catalogue import say
from cropcore.text.document import Column, Table

MAX_PLACE_CHARS = 26
NAMED_CROPS, NAMED_DISTRICTS = 4, 22
# As many as leave the PDF at two pages.
CROP_ROWS, LOSS_ROWS, CHANGE_ROWS, THRESHOLD_ROWS = 7, 5, 4, 4


def term(name: str) -> str:
    """A stage, a class of rain or a cause, as a reader's language has it."""
    return say(f"watch.term_{name.replace(' ', '_')}") if name else ""


def narrowed(table: Table, state: str | None, *figures: str) -> Table:
    """A table of districts with only these figures, to stand beside a map."""
    names = table.rows.district if state else table.rows.district + ", " + table.rows.state
    names = names.where(names.str.len() <= MAX_PLACE_CHARS, names.str[: MAX_PLACE_CHARS - 1] + "…")
    columns = [column for column in table.columns if column.name in ("number", "district", *figures)]
    return replace(table, about="", rows=table.rows.assign(district=names), columns=columns, total=None)


def for_paper(tables: Sequence[Table]) -> list[Table]:
    """From the `whole` ones."""
    _, crop_table, every, changed, passing = tables[:5]
    rows = every.rows[every.rows.loss_t > 0]
    largest = replace(every.without("change_t", "cause"), title=say("watch.largest_title"), rows=rows)
    cut = [first(crop_table, CROP_ROWS), first(largest, LOSS_ROWS), first(changed, CHANGE_ROWS)]
    shown, others = first(passing, THRESHOLD_ROWS), passing.rows.district[THRESHOLD_ROWS:].tolist()
    if 0 < len(others) <= NAMED_DISTRICTS:
        shown = replace(shown, about=say("watch.other_districts", pct=THRESHOLDS_PCT[0], districts=others))
    return [table for table in (*cut, shown) if len(table.rows)]


def whole(watch: Watch) -> list[Table]:
    tables = [districts(watch), by_crop(watch), every_crop(watch), changes(watch), thresholds(watch)]
    return tables if watch.state else [*tables, states(watch)]


def first(table: Table, count: int) -> Table:
    cut = say("watch.first_rows", shown=count, count=len(table.rows)) if len(table.rows) > count else ""
    return replace(table, rows=table.rows.head(count), about=f"{table.about} {cut}".strip())


def districts(watch: Watch) -> Table:
    rows = worded(watch.districts)
    worst = say("watch.largest_loss")
    columns = [
        Column("number", say("reports.number")),
        *place_columns(watch.state),
        *_loss(),
        Column("foodgrain_loss_t", say("watch.foodgrains_t"), say("watch.expected_loss"), 0),
        Column("crop", say("watch.crop"), worst),
        Column("crop_loss_t", say("watch.tonnes"), worst, 0),
        *_rain(),
        *_change(watch),
    ]
    rows["number"] = (rows.index + 1).astype(str)
    return Table(say("watch.districts_title"), say("watch.districts_about"), columns, rows, _total(watch, "district"))


def states(watch: Watch) -> Table:
    grains = Column("foodgrain_loss_t", say("watch.foodgrains_t"), say("watch.expected_loss"), 0)
    columns = [Column("state", say("watch.state")), *_loss(), grains, _rain()[0], *_change(watch)]
    return Table(say("watch.states_title"), "", columns, worded(watch.states), _total(watch, "state"))


def by_crop(watch: Watch) -> Table:
    columns = [
        Column("crop", say("watch.crop")),
        Column("stage", say("watch.stage")),
        Column("area_ha", say("watch.area"), decimals=0),
        Column("loss_t", say("watch.tonnes"), say("watch.expected_loss"), 0),
        *_loss(),
        *_change(watch),
    ]
    return Table(say("watch.crops_title"), "", columns, worded(watch.crops))


def every_crop(watch: Watch) -> Table:
    columns = [
        *place_columns(watch.state),
        Column("crop", say("watch.crop")),
        Column("stage", say("watch.stage")),
        Column("loss_t", say("watch.tonnes"), say("watch.expected_loss"), 0),
        *_loss(),
        *(
            Column(loss_column(pct), say("watch.over", pct=pct), say("watch.chance_of_loss"), 0, 100)
            for pct in THRESHOLDS_PCT
        ),
        *_rain(),
        Column("change_t", say("watch.change_t"), _since(watch), 0, bad_sign="+"),
        _change(watch)[1],
    ]
    return Table(say("watch.districts_and_crops"), "", columns, worded(watch.table))


def changes(watch: Watch) -> Table:
    """Of districts, the largest either way first."""
    rows = watch.districts[(watch.districts.cause != "") & watch.districts.change_inr.notna()]
    rows = rows.sort_values("change_inr", key=abs, ascending=False)
    recent = Column("recent_rain_pct", say("watch.recent_rain"), _since(watch), 0, is_signed=True)
    columns = [*place_columns(watch.state), _loss()[0], *_change(watch), recent]
    return Table(say("watch.changes_title"), say("watch.changes_about"), columns, worded(rows))


def thresholds(watch: Watch) -> Table:
    rows = watch.likely_over(THRESHOLDS_PCT[0])
    named = [", ".join(crops.find(name).label for name in names[:NAMED_CROPS]).capitalize() for names in rows.crops]
    columns = [
        *place_columns(watch.state),
        Column("crops", say("watch.main_crops")),
        Column("area_ha", say("watch.area"), decimals=0),
        *(Column(area_column(pct), say("watch.over", pct=pct), say("watch.area_likely"), 0) for pct in THRESHOLDS_PCT),
    ]
    return Table(say("watch.thresholds_title"), "", columns, worded(rows).assign(crops=named))


def place_columns(state: str | None) -> list[Column]:
    return [Column("district", say("watch.district")), *([] if state else [Column("state", say("watch.state"))])]


def _loss() -> list[Column]:
    group = say("watch.expected_loss")
    return [
        Column("loss_inr", say("watch.crore"), group, 1, 1 / CRORE, is_main=True),
        Column("loss_pct", say("watch.pct_of_normal"), group, 0),
    ]


def _rain() -> list[Column]:
    group = say("watch.rain")
    return [
        Column("rain_pct", say("watch.rain_pct"), group, 0, is_signed=True),
        Column("rain_class", say("watch.imd_class"), group),
    ]


def _change(watch: Watch) -> list[Column]:
    return [
        Column("change_inr", say("watch.change_crore"), _since(watch), 1, 1 / CRORE, bad_sign="+"),
        Column("cause", say("watch.cause"), _since(watch)),
    ]


def _since(watch: Watch) -> str:
    return say("watch.since_heading", since=watch.period.since)


def _total(watch: Watch, label_column: str) -> pd.Series:
    return worded(watch.total.to_frame().T).assign(**{label_column: watch.state or say("shell.india")}).iloc[0]


def worded(rows: pd.DataFrame) -> pd.DataFrame:
    """With crops and terms in words."""
    rows = rows.reset_index(drop=True)
    for name in {"stage", "cause", "rain_class"}.intersection(rows):
        rows[name] = rows[name].map({each: term(each).capitalize() for each in rows[name].dropna().unique()})
    if "crop" in rows:
        rows["crop"] = (rows.crop + " " + rows.season).map({c.key: c.phrase.capitalize() for c in crops.table()})
    return rows
