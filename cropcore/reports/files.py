"""A document as a file to hand in: a PDF, a workbook or CSV."""

import codecs
from dataclasses import replace
from pathlib import Path

from cropcore import home
from cropcore.errors import InputError
from cropcore.reports import export
from cropcore.reports.letterhead import Letterhead
lazy from cropcore.reports import paper, pdf, workbook
lazy from cropcore.text.document import Document

MEDIA_TYPES = {
    ".pdf": "application/pdf",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".csv": "text/csv",
}


def suffix_of(path: Path) -> str:
    if path.suffix.lower() not in MEDIA_TYPES:
        raise InputError("reports.unknown_suffix", field="out", suffixes=list(MEDIA_TYPES))
    return path.suffix.lower()


def name(document: Document, suffix: str) -> str:
    return "-".join([*document.name.lower().split(), *(["what-if"] if document.scenario else [])]) + suffix


def missing_letters(letterhead: Letterhead) -> str:
    """A warning if the PDF cannot draw the user's words. Its fonts are loaded only if there are some."""
    return paper.missing_letters(letterhead) if letterhead.title or letterhead.note else ""


def content(document: Document, suffix: str, letterhead: Letterhead | None = None) -> bytes:
    letterhead = letterhead or Letterhead()
    letterhead = replace(letterhead, day=document.issued or letterhead.day)
    if suffix == ".pdf":
        return pdf.render(document, letterhead)
    if suffix == ".xlsx":
        return workbook.render(document, letterhead)
    return export.csv_file(document.rows)


def save(document: Document, path: Path | str, letterhead: Letterhead | None = None) -> None:
    """The name's ending chooses the format. An older file stays whole until the new one is."""
    path = Path(path)
    home.clear_abandoned_drafts(path)
    # Programs read these, and not all of them expect the byte order mark that a download has for Excel.
    home.write_atomically(path, content(document, suffix_of(path), letterhead).removeprefix(codecs.BOM_UTF8))
