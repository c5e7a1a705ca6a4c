"""One crop's outlook as a file."""

from pathlib import Path

from cropcore.analysis.outlook import Outlook
from cropcore.reports import files
from cropcore.reports.letterhead import Letterhead
from cropcore.text import outlook_document


def save(outlook: Outlook, path: Path | str, letterhead: Letterhead | None = None) -> None:
    """The name's ending chooses the format: .pdf, .xlsx or .csv."""
    letterhead = letterhead or Letterhead()
    files.save(outlook_document.of(outlook, letterhead.unit), path, letterhead)
