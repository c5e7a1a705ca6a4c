"""What a user types into a workspace, and the file that carries a whole workspace elsewhere."""

import io
import zipfile
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cropcore.errors import InputError
from cropcore.intake import limits
from cropcore.intake.additions import Additions
from cropcore.reports.letterhead import MAX_CHARS
from cropcore.workspaces import issued

FORMAT_VERSION = 1
FILE_NAME = "workspace.json"
MAX_MEGABYTES = 4

type Changes = Mapping[str, float | str | None]


class _Versioned(BaseModel):
    format_version: int


class Entries(_Versioned):
    """docs/workspaces.md describes the keys. Rules and plans are checked against the bundle when they are used."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    format_version: int = FORMAT_VERSION
    name: str = ""  # only in an exported file
    areas_ha: dict[str, Annotated[float, Field(ge=0, le=limits.MAX_AREA_HA)]] = {}
    titles: dict[str, Annotated[str, Field(max_length=MAX_CHARS["title"])]] = {}
    notes: dict[str, Annotated[str, Field(max_length=MAX_CHARS["note"])]] = {}
    rules: dict[str, str] = {}
    plans: dict[str, str] = {}
    overrules: dict[str, str] = {}
    targets_t: dict[str, Annotated[float, Field(gt=0, lt=1e12)]] = {}

    @classmethod
    def from_bytes(cls, content: bytes, name: str) -> Entries:
        _check_size(len(content))
        try:
            if _Versioned.model_validate_json(content).format_version > FORMAT_VERSION:
                raise InputError("workspaces.too_new", field="file", name=name)
            return cls.model_validate_json(content)
        except ValidationError as error:
            raise InputError("workspaces.unreadable", field="file", name=name) from error

    def to_bytes(self) -> bytes:
        content = self.model_dump_json(indent=1).encode()
        _check_size(len(content))
        return content

    def changed(self, changes: Mapping[str, Changes]) -> Entries:
        """By section and key. None takes an entry out."""
        sections: dict[str, Any] = dict(self)
        for section, changed in changes.items():
            both = {**sections.get(section, {}), **changed}
            sections[section] = {key: value for key, value in both.items() if value is not None}
        try:
            return Entries(**sections)
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError("workspaces.bad_entry", field=str(fault["loc"][0]), reason=fault["msg"]) from error


def pack(name: str, entries: Entries, additions: Additions, estimates: Mapping[str, bytes]) -> bytes:
    """An archive of additions with more members, so `cropcore data add` takes it too."""
    content = io.BytesIO(additions.to_bytes())
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(FILE_NAME, entries.model_copy(update={"name": name}).to_bytes())
        for file_name, estimate in estimates.items():
            archive.writestr(f"{issued.FOLDER}/{file_name}", estimate)
    return content.getvalue()


def unpack(content: bytes, name: str) -> tuple[Entries, Additions, dict[str, bytes]]:
    """Of what `pack` wrote, or of an archive of additions alone."""
    limits.check_size(len(content), name)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = Entries()
            if FILE_NAME in archive.namelist():
                entries = Entries.from_bytes(archive.open(FILE_NAME).read(MAX_MEGABYTES * limits.MEGABYTE + 1), name)
            estimates = _estimates(archive, name)
    except InputError:
        raise
    except (*limits.BROKEN_ARCHIVE, ValueError) as error:
        raise InputError("workspaces.unreadable", field="file", name=name) from error
    return entries, Additions.from_bytes(content, name), estimates


def _estimates(archive: zipfile.ZipFile, name: str) -> dict[str, bytes]:
    """Each is named for what it holds, never as the archive names it."""
    members, found = [each for each in archive.namelist() if each.startswith(f"{issued.FOLDER}/")], {}
    if len(members) > issued.MAX_ISSUES:
        raise InputError("estimate.too_many_issued", field="file", limit=issued.MAX_ISSUES)
    for member in members:
        content = archive.open(member).read(MAX_MEGABYTES * limits.MEGABYTE)
        estimate = issued.from_bytes(content, name, is_foreign=True)
        assert estimate.issue is not None
        found[issued.file_name(estimate.terms.place, estimate.terms.year, estimate.issue.number)] = content
    return found


def _check_size(size_bytes: int) -> None:
    if size_bytes > MAX_MEGABYTES * limits.MEGABYTE:
        raise InputError("workspaces.too_much_typed", field="workspace", limit=MAX_MEGABYTES)
