"""The options of a command whose result is a document, and what they do with it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated

from typer import Option

from cropcore import Message
from cropcore.cli.output import Format, FormatOption, note, print_table
lazy from cropcore import Forecaster, Letterhead
lazy from cropcore.catalog.units import YieldUnit
lazy from cropcore.text.document import Document


@dataclass(frozen=True)
class Output:
    """Each field is an option. They are checked before the work starts."""

    out: Annotated[Path | None, Option(metavar="FILE", help="Write a .pdf, .xlsx or .csv file, not the table.")] = None
    title: Annotated[str, Option(metavar="TEXT", help="The title of the PDF or workbook.")] = ""
    remark: Annotated[str, Option("--note", metavar="TEXT", help="A paragraph under its headline.")] = ""
    unit: Annotated[str, Option(metavar="t/ha|kg/ha|...", help="Its unit of yield.")] = "t/ha"
    format: FormatOption = Format.table

    def __post_init__(self) -> None:
        is_pdf = self.out and Forecaster.files.suffix_of(self.out) == ".pdf"
        if (warning := Forecaster.files.missing_letters(self.letterhead)) and is_pdf:
            note(warning)

    @cached_property
    def letterhead(self) -> Letterhead:
        return Letterhead.typed(self.title, self.remark, self.unit)

    @property
    def yield_unit(self) -> YieldUnit:
        return self.letterhead.unit

    def deliver(self, document: Document, shown: Mapping[str, int], *more: str | Message) -> None:
        """Its words, then `more`, and then the file or the rows. `shown` gives the columns of the table for people,
        with their decimals."""
        figures = [Message("commands.figure", figure=figure) for figure in document.figures]
        for sentence in (document.cut_off, *document.cautions, document.headline, document.detail, *figures, *more):
            if sentence:
                note(sentence)
        if self.out:
            Forecaster.files.save(document, self.out, self.letterhead)
            note(Message("commands.wrote", path=self.out))
        else:
            rows = document.rows
            print_table(rows[list(shown)] if self.format == Format.table else rows, self.format, shown)
