"""A document as a reply: its rows as JSON, or a file."""

import json
from typing import Any, Literal

import pandas as pd
from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field

from cropcore import Forecaster, Letterhead, constants
from cropcore.api import schemas
from cropcore.text.document import Document

# For a route's `responses`.
FILES: dict[int | str, dict[str, Any]] = {
    200: {"content": {kind: {} for kind in Forecaster.files.media_types.values()}}
}


class FileOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal["json", "pdf", "xlsx", "csv"] = "json"
    title: str = Field("", max_length=constants.MAX_LETTERHEAD_CHARS["title"], description="Of a PDF or workbook")
    note: str = Field("", max_length=constants.MAX_LETTERHEAD_CHARS["note"], description="Under its headline")
    unit: schemas.Name = Field("t/ha", description="Its unit of yield")

    @property
    def letterhead(self) -> Letterhead:
        return Letterhead.typed(self.title, self.note, self.unit)


class DocumentQuestion(schemas.AllCrops, FileOptions):
    def arguments(self) -> dict[str, Any]:
        return {name: value for name, value in super().arguments().items() if name not in FileOptions.model_fields}


class DocumentReply(schemas.Reply):
    headline: str
    basis: str
    cautions: list[str]


def reply(document: Document, question: FileOptions, **beside: object) -> Response:
    if question.format == "json":
        words = {"headline": document.headline, "basis": document.cut_off, "cautions": list(document.cautions)}
        return rows_reply(document.origin.version, document.rows, **words, **beside)
    files, suffix = Forecaster.files, f".{question.format}"
    headers = {"Content-Disposition": f'attachment; filename="{files.name(document, suffix)}"'}
    return Response(files.content(document, suffix, question.letterhead), 200, headers, files.media_types[suffix])


def rows_reply(model_version: str, rows: pd.DataFrame, **beside: object) -> Response:
    """Pandas writes the rows, NaN as null, far faster than validating each against its schema."""
    head = json.dumps({"model_version": model_version, **beside}, allow_nan=False)
    return Response(f'{head[:-1]}, "rows": {Forecaster.files.to_json(rows)}}}', media_type="application/json")
