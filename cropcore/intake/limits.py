"""How large a user's file may be or grow, and which values in it can be true."""

import lzma
import zipfile
import zlib

from cropcore.catalog import variables
from cropcore.errors import InputError

MEGABYTE = 2**20
MAX_MEGABYTES = 50
MAX_ROWS = 1_000_000
MAX_CASES = 1_000  # in a batch
MAX_COLUMNS = 5000
MAX_CELLS = 20_000_000
# No name, date or number is longer, so the rest of a cell is not kept.
MAX_CELL_CHARS = 200
MAX_TEXT_CHARS = 100_000_000
WORKBOOK_MEGABYTES, WORKBOOK_SECONDS = 1200, 120
MAX_PAGE_PARTS = 3_000_000  # tags and attributes
MAX_UNPACKED_MEGABYTES = 400
MAX_STORED_CELLS = 30_000_000
BROKEN_ARCHIVE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, OSError)

FIRST_YIELD_YEAR, LAST_YEAR = 1950, 2100
MAX_YIELD_T_HA = 1000
MAX_AREA_HA = 5_000_000  # more than all of Kachchh, the largest district
MAX_NATIONAL_AREA_HA = 200_000_000  # all that India sows in a year
WEATHER = {each.name: (each.low, each.high) for each in (variables.TEMPERATURE, variables.RAIN, variables.NDVI)}


def check_size(size_bytes: int, name: str) -> None:
    if size_bytes > MAX_MEGABYTES * MEGABYTE:
        raise InputError("files.too_large", field="file", name=name, limit=MAX_MEGABYTES)


def check_shape(rows: int, columns: int, name: str) -> None:
    if rows > MAX_ROWS:
        raise InputError("files.too_many_rows", field="file", name=name)
    check_cells(rows * columns, name)
    if columns > MAX_COLUMNS:
        raise InputError("files.too_many_columns", field="file", name=name, limit=MAX_COLUMNS)


def check_cells(count: int, name: str, limit: int = MAX_CELLS) -> None:
    if count > limit:
        raise InputError("files.too_many_cells", field="file", name=name, limit=limit)


def check_unfolded(rows: int, name: str) -> None:
    """Years or months across a header become a row each, as do the days of a week."""
    if rows > MAX_ROWS:
        raise InputError("files.unfolds_too_far", field="file", name=name)


def check_archive(archive: zipfile.ZipFile, name: str) -> None:
    """Of an archive of CSV files, which is read a megabyte at a time."""
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MEGABYTES * MEGABYTE:
        raise InputError("files.unpacks_too_far", field="file", name=name, limit=MAX_UNPACKED_MEGABYTES)
    cells = 0
    for member in archive.infolist():
        with archive.open(member) as file:
            while part := file.read(MEGABYTE):
                cells += sum(map(part.count, (b",", b"\n", b"\r")))
    check_cells(cells, name, MAX_STORED_CELLS)
