"""Tables as people read them, and as CSV that is safe to open in a spreadsheet."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cropcore.catalog import districts
from cropcore.catalog.dates import month_iso
lazy from cropcore.forecast.query import Query

DECIMALS = 6
FORMULA_START = r"^(\s*[=+\-@\t\r])"
NEEDS_QUOTES = r'[",;\t\r\n]'


def readable(rows: pd.DataFrame) -> pd.DataFrame:
    """Records or weather observations with districts and months by name, in a form that the readers take back."""
    if "district_code" in rows:
        rows = districts.with_names(rows)
    if "month" not in rows:
        return rows
    departures = {"temperature_c": "temperature_departure_c", "rain_pct": "rain_departure_pct"}
    days = {column: rows[column].dt.strftime("%Y-%m-%d") for column in ("start", "end") if column in rows}
    return rows.assign(month=rows.month.dropna().map(month_iso).astype("str"), **days).rename(columns=departures)


def labelled(rows: pd.DataFrame, query: Query) -> pd.DataFrame:
    """Districts' rows, with the question that they answer in each, so that a file of them explains itself."""
    asked = {"model": query.model, "crop": query.crop.name, "season": query.crop.season, "year": query.year}
    return rows.assign(**asked)[[*asked, *rows]].assign(scenario=query.scenario.describe())


def csv_file(frame: pd.DataFrame) -> bytes:
    """Without the byte order mark, Excel would not read it as UTF-8."""
    return to_csv(frame).encode("utf-8-sig")


def to_csv(frame: pd.DataFrame) -> str:
    """Without the index. Text that a spreadsheet would run as a formula gets an apostrophe before it.

    >>> print(to_csv(pd.DataFrame({"name": ["=1+1", "Dry, hot"], "change": [-0.25, None]})), end="")
    name,change
    '=1+1,-0.250000
    "Dry, hot",
    """
    header = ",".join(_text(pd.Series(frame.columns)).to_pylist())
    if frame.empty:
        return header + "\n"
    # Arrow's string kernels write a large table several times faster than pandas does.
    lines = pc.binary_join_element_wise(*(_cells(column) for _, column in frame.items()), ",")
    return "\n".join([header, *lines.to_pylist(), ""])


def to_json(frame: pd.DataFrame) -> str:
    """A list of rows, with null where a value is missing."""
    return frame.to_json(orient="records", double_precision=DECIMALS, date_format="iso")


def _cells(column: pd.Series) -> pa.Array:
    column = column.infer_objects()
    if pd.api.types.is_float_dtype(column):
        values = column.to_numpy(dtype=float, na_value=np.nan)
        numbers = pa.array(values, mask=~np.isfinite(values)).cast(pa.decimal128(38, DECIMALS), safe=False)
        return numbers.cast(pa.string()).fill_null("")
    if pd.api.types.is_integer_dtype(column):
        return pa.array(column).cast(pa.string()).fill_null("")
    return _text(column)


def _text(column: pd.Series) -> pa.Array:
    codes, distinct = pd.factorize(column.astype("str").fillna(""))
    text = pd.Series(distinct).str.replace(FORMULA_START, r"'\1", regex=True)
    text = text.mask(text.str.contains(NEEDS_QUOTES), '"' + text.str.replace('"', '""') + '"')
    return pa.array(text.tolist(), pa.string()).take(codes)
