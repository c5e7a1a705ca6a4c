"""A file's bytes as grids of text, whether it is CSV, a workbook, or a web page saved as one."""

import io
import json
import subprocess
import sys
from dataclasses import dataclass

import pandas as pd

from cropcore.errors import InputError
from cropcore.intake import limits
from cropcore.intake.readers import html_tables, workbook_to_csv

XLSX_START = b"PK\x03\x04"
XLS_START = b"\xd0\xcf\x11\xe0"
SEPARATORS = ",;\t|"
SAMPLE_CHARS = 50_000
CELLS_AT_ONCE = 500_000
HINDI_DIGITS = str.maketrans("०१२३४५६७८९", "0123456789")


@dataclass(frozen=True, eq=False)
class Sheet:
    """`cells` holds trimmed text, indexed by line from 1, without the empty lines. Only CSV has a `separator`."""

    file: str
    name: str
    cells: pd.DataFrame
    separator: str = ""
    is_workbook: bool = False


def read(content: bytes, name: str) -> list[Sheet]:
    """The content decides the format: the ministry's `.xls` files are web pages."""
    limits.check_size(len(content), name)
    if content.startswith((XLSX_START, XLS_START)):
        texts = _workbook(content, name)
        limits.check_shape(sum(text.count("\n") for text in texts.values()) - 1, 1, name)
        limits.check_cells(sum(text.count(",") for text in texts.values()), name)
        return [Sheet(name, title, _grid(text, ",", name), is_workbook=True) for title, text in texts.items() if text]
    text = content.decode(json.detect_encoding(content), errors="replace")
    if "\0" in text or not text.strip():
        raise InputError("files.not_a_table", field="file", name=name)
    if text.lstrip().startswith("<"):
        return [Sheet(name, "", _grid(html_tables.as_csv(text, name), ",", name))]
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Numbers hold commas too, so the separator is the one that parts the most words on a line.
    sample = text[:SAMPLE_CHARS].split("\n")
    separator = max(SEPARATORS, key=lambda mark: sum(sorted(_count_words(line, mark) for line in sample)[-3:]))
    return [Sheet(name, "", _grid(text, separator, name), separator)]


def _count_words(line: str, separator: str) -> int:
    return sum(cell.strip('" ')[:1].isalpha() for cell in line.split(separator))


def _workbook(content: bytes, name: str) -> dict[str, str]:
    caps = (limits.WORKBOOK_MEGABYTES * limits.MEGABYTE, limits.MAX_CELL_CHARS, limits.MAX_TEXT_CHARS)
    command = [sys.executable, "-P", workbook_to_csv.__file__, *map(str, caps)]
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=limits.WORKBOOK_SECONDS, check=True)
    except subprocess.SubprocessError as error:
        is_damaged = getattr(error, "returncode", None) == workbook_to_csv.DAMAGED
        raise InputError("files.damaged" if is_damaged else "files.grows_too_far", field="file", name=name) from error
    return json.loads(done.stdout)


def _grid(text: str, separator: str, name: str) -> pd.DataFrame:
    text = text.rstrip("\n").translate(HINDI_DIGITS)
    limits.check_shape(line_ends := text.count("\n"), 1, name)
    width = 1 + max(line.count(separator) for line in text.split("\n"))
    limits.check_shape(line_ends, width, name)
    try:
        # The first line is ours: it fixes the width, and makes the file's lines count from 1.
        with pd.read_csv(
            io.BytesIO(f"{separator * width}\n{text}".encode(errors="replace")),
            sep=separator,
            names=range(width + 1),
            dtype="str",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=separator != "\t",
            chunksize=CELLS_AT_ONCE // width,
            index_col=False,
        ) as chunks:
            cells = pd.concat(chunks)
    except pd.errors.ParserError as error:
        raise InputError("files.open_quote", field="file", name=name) from error
    for label in cells:
        cells[label] = cells[label].fillna("").str.strip().str.slice(0, limits.MAX_CELL_CHARS)
    filled = cells.ne("")
    cells = cells.loc[filled.any(axis=1), filled.any(axis=0)]
    return cells.set_axis(range(cells.shape[1]), axis=1)
