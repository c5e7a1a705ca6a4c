"""An outlook as a file to hand in: CSV, a workbook or a bulletin."""

from pathlib import Path

from cropcore import home
from cropcore.analysis.outlook import Outlook
from cropcore.catalog.dates import year_label
from cropcore.errors import InputError
from cropcore.reports import export
from cropcore.reports.letterhead import Letterhead
lazy from cropcore.reports import bulletin, bulletin_paper, workbook

MEDIA_TYPES = {
    ".pdf": "application/pdf",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".csv": "text/csv",
}


def suffix_of(path: Path) -> str:
    if path.suffix.lower() not in MEDIA_TYPES:
        raise InputError("reports.unknown_suffix", field="out", suffixes=list(MEDIA_TYPES))
    return path.suffix.lower()


def file_name(outlook: Outlook, suffix: str) -> str:
    query = outlook.forecast.query
    words = f"outlook {query.place} {query.crop.phrase} {year_label(query.year)}{' what-if' if query.scenario else ''}"
    return "-".join(words.lower().split()) + suffix


def missing_letters(letterhead: Letterhead) -> str:
    """A warning if the bulletin cannot draw the user's words. Its fonts are loaded only if there are some."""
    return bulletin_paper.missing_letters(letterhead) if letterhead.title or letterhead.note else ""


def content(outlook: Outlook, suffix: str, letterhead: Letterhead) -> bytes:
    if suffix == ".pdf":
        return bulletin.render(outlook, letterhead)
    if suffix == ".xlsx":
        return workbook.render(outlook, letterhead)
    return export.csv_file(outlook.table)


def save(outlook: Outlook, path: Path | str, letterhead: Letterhead | None = None) -> None:
    """The name's ending chooses the format. An older file stays whole until the new one is."""
    path = Path(path)
    home.write_atomically(path, content(outlook, suffix_of(path), letterhead or Letterhead()))
