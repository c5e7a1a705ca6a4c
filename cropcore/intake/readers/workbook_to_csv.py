"""A script that turns the workbook on standard input into JSON: each visible sheet's name, with its cells as CSV.

It is a process of its own, with a cap on its memory, because a tiny workbook can grow without bound: a sheet is loaded
as a full rectangle, and a shared note is copied into every cell that shows it. It imports nothing of ours.
"""

import csv
import io
import json
import sys
from contextlib import suppress
from datetime import date
lazy import resource

from python_calamine import CalamineWorkbook, SheetVisibleEnum

# Running out of memory aborts the process, so every other status means that the workbook is too large.
DAMAGED = 65


def as_csv(content: bytes, max_cell_chars: int, max_chars: int) -> dict[str, str]:
    workbook, sheets = CalamineWorkbook.from_filelike(io.BytesIO(content)), {}
    for title in [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]:
        sheet, text = workbook.get_sheet_by_name(title, load_merged_cells=False), io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        for row in sheet.iter_rows() if sheet.height else ():
            max_chars -= writer.writerow([_text(value)[:max_cell_chars] for value in row])
            if max_chars < 0:
                raise MemoryError
        sheets[title] = text.getvalue()
    return sheets


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return value.isoformat()[:10] if isinstance(value, date) else str(value).replace("\0", "")


if __name__ == "__main__":
    max_bytes, *others = map(int, sys.argv[1:])
    with suppress(ImportError, ValueError):  # Windows and macOS have no such cap
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (max_bytes, max_bytes))
    try:
        sys.stdout.buffer.write(json.dumps(as_csv(sys.stdin.buffer.read(), *others), ensure_ascii=False).encode())
    except BaseException as error:  # a panic in the library is no Exception
        sys.exit(1 if isinstance(error, MemoryError) or "limit exceeded" in str(error) else DAMAGED)
