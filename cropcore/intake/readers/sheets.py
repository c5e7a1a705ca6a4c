"""A file's bytes as grids of text, whether it is CSV, a workbook, or a web page saved as one."""

import io
import json
import re
import zipfile
import zlib
from dataclasses import dataclass
from datetime import date

import pandas as pd

from cropcore.errors import InputError
from cropcore.intake import limits
from cropcore.intake.readers import html_tables

XLSX_START = b"PK\x03\x04"
XLS_START = b"\xd0\xcf\x11\xe0"
SEPARATORS = ",;\t|"
SAMPLE_CHARS = 50_000
MAX_COLUMNS = 5000


@dataclass(frozen=True, eq=False)
class Sheet:
    """`cells` holds trimmed text, indexed by line from 1, without the empty lines. Only CSV has a `separator`."""

    name: str
    cells: pd.DataFrame
    separator: str = ""
    is_workbook: bool = False


def read(content: bytes, name: str) -> list[Sheet]:
    """The content decides the format: the ministry's `.xls` files are web pages."""
    limits.check_size(len(content), name)
    if content.startswith((XLSX_START, XLS_START)):
        return _workbook(content, name)
    text = content.decode(json.detect_encoding(content), errors="replace")
    if "\0" in text or not text.strip():
        raise InputError(f"{name} is empty, or is neither CSV nor Excel.", field="file")
    if text.lstrip().startswith("<"):
        return [Sheet("", _trimmed(pd.DataFrame(html_tables.rows(text, name), dtype="str"), name))]
    return [_separated(text, name)]


def _separated(text: str, name: str) -> Sheet:
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n")
    limits.check_shape(text.count("\n"), 1, name)
    # Numbers hold commas too, so the separator is the one that parts the most words on a line.
    sample = text[:SAMPLE_CHARS].split("\n")
    separator = max(SEPARATORS, key=lambda mark: max(_count_words(line.split(mark)) for line in sample))
    lines = text.split("\n")
    width = 1 + max(line.count(separator) for line in lines)
    _check_shape(len(lines) - 1, width, name)
    try:
        cells = pd.read_csv(
            io.StringIO(text),
            sep=separator,
            names=range(width),
            dtype="str",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=separator != "\t",
        )
    except pd.errors.ParserError as error:
        raise InputError(f"{name} has a quotation mark that is never closed, or is not CSV.", field="file") from error
    return Sheet("", _trimmed(cells, name), separator)


def _count_words(cells: list[str]) -> int:
    return sum(cell.strip('" ')[:1].isalpha() for cell in cells)


def _workbook(content: bytes, name: str) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    sheets, cell_count, row_count = [], 0, 0
    try:
        if content.startswith(XLSX_START):
            _check_xlsx(content, name)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for title in [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]:
            sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
            row_count, cell_count = row_count + sheet.height, cell_count + sheet.height * sheet.width
            limits.check_shape(row_count - 1, cell_count // max(row_count, 1), name)
            rows = [[_text(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
            sheets.append(Sheet(title, _trimmed(pd.DataFrame(rows, dtype="str"), name), is_workbook=True))
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise InputError(
            f"{name} is damaged or has a password; save it again as .xlsx or CSV.", field="file"
        ) from error
    return sheets


def _check_xlsx(content: bytes, name: str) -> None:
    """A sheet is loaded as a full rectangle, so one far cell in a tiny file could take all the memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.check_archive(archive, name)
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{name} is not an Excel workbook; save it as .xlsx or CSV.", field="file")
        for member in archive.infolist():
            xml = archive.read(member)
            limits.check_shape(xml.count(b"</row>") - 1, 1, name)
            # Cells that hold something, beyond column Z or row 9,999.
            columns = set(re.findall(rb' r=["\']([A-Z]{2,})\d+["\'][^>/]*>', xml)) or {b"A"}
            rows = set(re.findall(rb' r=["\'][A-Z]+(\d{5,12})["\'][^>/]*>', xml)) or {b"1"}
            _check_shape(max(map(int, rows)) - 1, max(map(_column_number, columns)), name)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters[:4])))


def _check_shape(rows: int, columns: int, name: str) -> None:
    limits.check_shape(rows, columns, name)
    if columns > MAX_COLUMNS:
        raise InputError(f"{name} has more than {MAX_COLUMNS:,} columns; split it into smaller files.", field="file")


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return value.isoformat()[:10] if isinstance(value, date) else str(value)


def _trimmed(cells: pd.DataFrame, name: str) -> pd.DataFrame:
    _check_shape(len(cells) - 1, cells.shape[1], name)
    cells = pd.DataFrame({label: column.fillna("").str.strip() for label, column in cells.items()})
    filled = cells.set_axis(cells.index + 1).ne("")
    cells = cells.set_axis(filled.index).loc[filled.any(axis=1), filled.any(axis=0)]
    return cells.set_axis(range(cells.shape[1]), axis=1)
