"""How large a user's file may be, and which values in it can be true."""

import lzma
import zipfile
import zlib

from cropcore.catalog import variables
from cropcore.errors import InputError

MAX_MEGABYTES = 50
MAX_ROWS = 1_000_000
MAX_CELLS = 20_000_000
MAX_UNPACKED_MEGABYTES = 400
MEGABYTE = 2**20

BROKEN_ARCHIVE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, OSError)

FIRST_YIELD_YEAR, LAST_YEAR = 1950, 2100
MAX_YIELD_T_HA = 1000
MAX_NATIONAL_AREA_HA = 200_000_000  # all that India sows in a year
MAX_AREA_HA = 5_000_000  # more than all of Kachchh, the largest district
WEATHER = {each.name: (each.low, each.high) for each in (variables.TEMPERATURE, variables.RAIN, variables.NDVI)}


def check_size(size_bytes: int, name: str) -> None:
    if size_bytes > MAX_MEGABYTES * MEGABYTE:
        raise InputError(f"{name} is larger than {MAX_MEGABYTES} MB; split it into smaller files.", field="file")


def check_shape(rows: int, columns: int, name: str) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"{name} has more than a million rows; split it into smaller files.", field="file")
    if rows * columns > MAX_CELLS:
        raise InputError(f"{name} spans more than {MAX_CELLS:,} cells; split it into smaller files.", field="file")


def check_archive(archive: zipfile.ZipFile, name: str) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MEGABYTES * MEGABYTE:
        raise InputError(f"{name} unpacks to more than {MAX_UNPACKED_MEGABYTES} MB, which is too large.", field="file")
