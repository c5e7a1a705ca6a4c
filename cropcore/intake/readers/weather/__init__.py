"""A user's table of weather, in amounts or departures and for any periods, as observations for the `Climate`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from cropcore.catalog import variables
from cropcore.catalog.dates import FIRST_YEAR
from cropcore.errors import InputError
from cropcore.evidence.climate import Climate
from cropcore.intake import kinds, limits
from cropcore.intake.readers import cells, periods, places
from cropcore.intake.readers.headings import Table
from cropcore.intake.readers.reading import SOURCE, Notes, Reading
from cropcore.intake.readers.weather import amounts, columns, running_totals, sums
from cropcore.intake.readers.weather.columns import DATE, Block, Column
from cropcore.intake.readers.weather.dating import Dating
from cropcore.intake.readers.weather.spans import days_in, is_whole_month, month_numbers
from cropcore.intake.readers.weather.sums import PERIOD
from cropcore.messages import Message

FILL_VALUES = [-999, -9999, -99.9]
VALUES = ["temperature_c", "rain_mm", "normal_mm", "ndvi"]


def is_table(table: Table) -> bool:
    return any(column.quantity != DATE for column in columns.find(table))


def read(
    tables: list[Table], notes: Notes, climate: Climate, codes: Sequence[int] = (), window: Sequence[int] = ()
) -> Reading:
    parts = [
        _in_our_units(rows, held, table, climate, notes)
        for table in tables
        for rows, held in _figures(table, codes, window, notes)
    ]
    layout, name = Message("reading.layout_weather"), tables[0].sheet.file
    if not any(map(len, parts)):
        return notes.reading(kinds.WEATHER, layout, pd.DataFrame())
    limits.check_unfolded(sum(map(len, parts)), name)
    rows = pd.concat(parts, ignore_index=True)
    places.note_talukas(rows, "reading.talukas_mean", notes)
    heat = _checked(rows, "temperature_c", rows.temperature_c.abs() > variables.TEMPERATURE.high, notes)
    rain = _checked(rows, "rain_mm", rows.rain_mm < 0, notes)
    green = _checked(rows, "ndvi", rows.ndvi.abs() > variables.NDVI.high, notes)
    if not is_whole_month(green).all():
        notes.assume(Message("reading.ndvi_means"))
    found = {
        "temperature_c": sums.ratios(
            heat.assign(total=heat.temperature_c * days_in(heat), weight=days_in(heat)), name, notes
        ),
        "rain_pct": 100
        * sums.ratios(rain.assign(total=rain.rain_mm - rain.normal_mm, weight=rain.normal_mm), name, notes),
        "ndvi": sums.by_month(green).groupby(PERIOD).ndvi.mean(),
    }
    rows = pd.concat([values.rename(column).reset_index() for column, values in found.items()])
    rows = rows.groupby(PERIOD, as_index=False).first()
    if (rows.rain_pct > variables.RAIN.high).any():
        notes.assume(Message("reading.rain_capped", limit=variables.RAIN.high))
    sums.note_other_periods(rows, notes)
    is_month = is_whole_month(rows)
    rows = rows.assign(
        month=month_numbers(rows.start).where(is_month),
        start=rows.start.mask(is_month),
        end=rows.end.mask(is_month),
        rain_pct=rows.rain_pct.clip(variables.RAIN.low, variables.RAIN.high),
    )
    return notes.reading(kinds.WEATHER, layout, rows.round(dict.fromkeys(found, 6)))


def _figures(
    table: Table, codes: Sequence[int], window: Sequence[int], notes: Notes
) -> Iterator[tuple[pd.DataFrame, dict[str, Column]]]:
    """Rows with a district, a period and a number for each quantity, for each set of columns that are read alike."""
    found = columns.find(table)
    if all(column.quantity.endswith(("normal", DATE)) for column in found):
        raise InputError("files.only_normals", field="file")
    blocks = _finest(columns.blocks(found, notes), table)
    table.note_unused(_positions(blocks), notes)
    rows = table.identities(notes)
    limits.check_unfolded(len(rows) * len(blocks), table.sheet.file)
    rows = notes.drop(rows, places.is_total(rows.month) | places.is_total(rows.date), "left_out.total")
    rows = _with_districts(rows, table, codes, notes)
    dating = Dating(table, rows, blocks, window, notes)
    blocks = [running_totals.marked(block, rows, dating.of_rows, table, notes) for block in blocks]
    rows = notes.drop(rows, running_totals.TOPIC in notes.questions, "left_out.open_question")
    texts = {
        column.position: columns.text(table, column)[rows.index] for block in blocks for column in _measured(block)
    }
    if not texts or rows.empty:
        return
    mark = cells.decimal_mark(pd.concat(texts.values()), table.sheet, notes)
    observed = {column.position for column in found if not column.quantity.endswith("normal")} & texts.keys()
    is_blank = pd.DataFrame({at: cells.is_missing(texts[at]) for at in observed}, rows.index).all(axis=1)
    notes.drop(rows, is_blank, "left_out.no_figures")
    alike: dict[object, tuple[list[pd.DataFrame], dict[str, Column]]] = {}
    for block in filter(_measured, blocks):
        held = {column.quantity: column for column in _measured(block)}
        written = pd.DataFrame({name: texts[column.position] for name, column in held.items()})
        part = rows[[*SOURCE, "district_code", "taluka", "unit"]].assign(**dating.of(block))
        part["content"] = cells.joined(
            [part.content + f" | {block.when}" * bool(block.when), *(written[name] for name in held)]
        )
        values = written.apply(cells.numbers, mark=mark)
        is_given = ~written.apply(cells.is_missing)
        notes.drop(
            part, (values.isna() & is_given).any(axis=1), "left_out.bad_cell" if mark else "left_out.open_question"
        )
        values = values.mask(values.isin(FILL_VALUES))
        if len(blocks) == 1:
            notes.drop(
                part,
                values.isna().all(axis=1) & written.apply(cells.numbers, mark=mark).notna().any(axis=1),
                "left_out.no_figures",
            )
        part = _in_time(part.assign(**values)[values.notna().any(axis=1)], window, notes)
        manner = block.scope, *sorted((name, column.unit, column.words) for name, column in held.items())
        alike.setdefault(manner, ([], held))[0].append(part)
    for parts, held in alike.values():
        rows = pd.concat(parts, ignore_index=True)
        if rows.district_code.isna().any():
            limits.check_unfolded(len(rows) * len(codes), table.sheet.file)
            rows = rows.drop(columns="district_code").merge(pd.DataFrame({"district_code": codes}), how="cross")
        for unit, same in rows.groupby(
            cells.by_value(rows.unit, lambda text: columns.unit_in(cells.words(text), "rain"))
        ):
            yield (
                same,
                {name: replace(each, unit=each.unit or unit * name.startswith("rain")) for name, each in held.items()},
            )


def _measured(block: Block) -> list[Column]:
    return [column for column in block.columns.values() if column.quantity != DATE]


def _positions(blocks: list[Block]) -> Iterator[int]:
    """Of the columns that count. A mean temperature needs both the maximum and the minimum."""
    for block in blocks:
        for name, column in block.columns.items():
            if {name.replace("max_", "min_"), name.replace("min_", "max_")} <= block.columns.keys():
                yield column.position


def _finest(blocks: list[Block], table: Table) -> list[Block]:
    """Without the seasons' and year's totals beside the months across a header."""
    spans = [periods.span(block.when, "2000") if periods.names_period(block.when) else None for block in blocks]
    is_month = [bool(span and span[0].day == 1 and 27 <= (span[1] - span[0]).days < 31) for span in spans]
    if sum(is_month) < 2 or "date" in table.roles:
        return blocks
    return [block for block, keep in zip(blocks, is_month, strict=True) if keep]


def _with_districts(rows: pd.DataFrame, table: Table, codes: Sequence[int], notes: Notes) -> pd.DataFrame:
    """With no code where the rows are for all of `codes`."""
    if table.roles.keys() & {"district", "district_code"}:
        return places.with_codes(rows, table, notes)
    regions = [table.body[c] for c in table.stacks if cells.has(cells.words(table.heading(c)), "sub ?division|region")]
    if any(names.nunique() > 1 for names in [rows.state, *regions]):
        raise InputError("files.weather_by_state", field="file")
    rows = notes.drop(rows, places.is_total(rows.taluka), "left_out.total")
    if district := places.named(table, notes):
        return rows.assign(district_code=district.code)
    if not len(codes):
        raise InputError("files.no_district", field="file")
    return rows.assign(district_code=np.nan)


def _in_time(rows: pd.DataFrame, window: Sequence[int], notes: Notes) -> pd.DataFrame:
    is_asked = notes.questions.keys() & {"date order", "period", "row period", "start"}
    reason = "left_out.open_question" if is_asked else "left_out.bad_period"
    rows = notes.drop(rows, rows.start.isna() | rows.end.isna(), reason)
    rows = notes.drop(rows, rows.start.dt.year < FIRST_YEAR, "left_out.before_weather")
    # The rain of a part month would count as a drought.
    is_open = (rows.end > pd.Timestamp(date.today())) & ~month_numbers(rows.end).isin(window)
    return notes.drop(rows, is_open, "left_out.not_over")


def _in_our_units(
    rows: pd.DataFrame, held: dict[str, Column], table: Table, climate: Climate, notes: Notes
) -> pd.DataFrame:
    rows = rows.assign(days=days_in(rows))
    temperature_c = amounts.temperature_c(rows, held, climate, notes)
    rain = amounts.rain_mm(rows, held, table.sheet, climate, notes)
    notes.drop(rows, temperature_c is None or rain is None, "left_out.open_question")
    rows = rows.assign(temperature_c=temperature_c, **({} if rain is None else rain))
    # Half of a file is not offered while a question about the other half is open.
    rows = rows[:0] if temperature_c is None or rain is None else rows
    return rows.reindex(columns=[*SOURCE, *PERIOD, "taluka", *VALUES]).astype(dict.fromkeys(VALUES, "float64"))


def _checked(rows: pd.DataFrame, column: str, is_impossible: pd.Series, notes: Notes) -> pd.DataFrame:
    """One variable's sound values, a row for each `PERIOD`. Each variable may stand on its own rows or sheets."""
    rows = notes.drop(rows.dropna(subset=column), is_impossible, f"left_out.impossible_{column}")
    rows = notes.drop_repeats(rows, [*PERIOD, "taluka"], [column])
    return rows.groupby(PERIOD, as_index=False)[VALUES].mean()
