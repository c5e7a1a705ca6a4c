"""One workspace: a folder with its name, entries, additions and issued estimates, each replaced whole."""

import hashlib
import io
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

from cropcore.analysis.estimate.result import Estimate, Issue
from cropcore.errors import InputError
from cropcore.intake import additions, limits
from cropcore.intake.additions import Additions
from cropcore.workspaces import entries, issued
from cropcore.workspaces.entries import Changes, Entries
from cropcore.workspaces.storage import Storage, WorkspaceError

DEFAULT = "Default"
# A folder is a workspace only while it has this file, which is written last and deleted first.
NAME_FILE = "name.txt"
MAX_VISITOR_ADDITIONS = 50


class Workspace:
    """It reads its files again whenever they have changed, so two tabs see each other's work."""

    def __init__(self, storage: Storage, name: str) -> None:
        self.name, self._storage = name, storage
        self.folder = storage.folder / hashlib.sha256(name.casefold().encode()).hexdigest()[:16]
        self.is_command_lines = name == DEFAULT and not storage.is_visitors
        self._entries_file = self.folder / entries.FILE_NAME
        self._additions_file = additions.path() if self.is_command_lines else self.folder / "additions.zip"
        self._read_before: dict[Path, tuple[object, Any]] = {}

    @property
    def exists(self) -> bool:
        return self.name == DEFAULT or (self.folder / NAME_FILE).exists()

    @property
    def entries(self) -> Entries:
        return self._read(self._entries_file, Entries)

    @property
    def additions(self) -> Additions:
        return self._read(self._additions_file, Additions)

    def save(self, **sections: Changes) -> None:
        """Changes only the entries named, as in `save(plans={"a": "rain_pct=-30", "b": None})`."""
        with self._changing():
            if (new := self.entries.changed(sections)) != self.entries:
                self._storage.write({self._entries_file: new.to_bytes()})

    def change_additions(self, change: Callable[[Additions], Additions]) -> None:
        if self.is_command_lines:
            additions.update(change)
            return
        with self._changing():
            if (new := change(self.additions)) != self.additions:
                self._storage.write({self._additions_file: self._packed(new)})

    def issue_numbers(self, place: str, year: int) -> list[int]:
        """Of the estimates issued for a state, or for "India", from the first to the latest."""
        files = (self.folder / issued.FOLDER).glob(issued.file_name(place, year, "*"))
        return sorted(int(file.name.removesuffix(issued.SUFFIX).rpartition("-")[2]) for file in files)

    def issued(self, place: str, year: int, number: int) -> Estimate:
        """As it was on the day."""
        if number not in self.issue_numbers(place, year):
            raise InputError("estimate.not_issued", field="issued", place=place, year=year, number=number)
        file = self.folder / issued.FOLDER / issued.file_name(place, year, number)
        return issued.from_bytes(file.read_bytes(), file.name)

    def last_issued(self, place: str, year: int) -> Estimate | None:
        return self.issued(place, year, numbers[-1]) if (numbers := self.issue_numbers(place, year)) else None

    def issue(self, estimate: Estimate) -> Estimate:
        """Keeps it under today's date and the next number, with its revisions since the last one."""
        place, year = estimate.terms.place, estimate.terms.year
        if estimate.terms.scenario:
            raise InputError("estimate.what_if_issued", field="issue")
        with self._changing():
            if len(self._issued_files()) >= issued.MAX_ISSUES:
                raise InputError("estimate.too_many_issued", field="issue", limit=issued.MAX_ISSUES)
            number = max(self.issue_numbers(place, year), default=0) + 1
            content = issued.to_bytes(estimate.after(self.last_issued(place, year)), Issue(number, date.today()))
            self._storage.write({self.folder / issued.FOLDER / issued.file_name(place, year, number): content})
        return self.issued(place, year, number)

    def withdraw(self, place: str, year: int, number: int) -> None:
        """Later estimates keep their revisions from it."""
        with self._changing():
            (self.folder / issued.FOLDER / issued.file_name(place, year, number)).unlink(missing_ok=True)

    def export(self) -> bytes:
        estimates = {file.name: file.read_bytes() for file in self._issued_files()}
        return entries.pack(self.name, self.entries, self.additions, estimates)

    def fill(self, typed: Entries, added: Additions, estimates: Mapping[str, bytes] = frozendict()) -> None:
        """Brings it into being. The caller holds the lock."""
        files = {self._additions_file: self._packed(added)} if added.items else {}
        files |= {self.folder / issued.FOLDER / name: content for name, content in estimates.items()}
        files[self._entries_file] = typed.model_copy(update={"name": ""}).to_bytes()
        self._storage.write(files | {self.folder / NAME_FILE: self.name.encode()})

    def _issued_files(self) -> list[Path]:
        return sorted((self.folder / issued.FOLDER).glob(f"*{issued.SUFFIX}"))

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._storage.locked():
            if not self.exists:
                raise InputError("workspaces.unknown", field="workspace", name=self.name)
            self._read_before.pop(self._entries_file, None)  # Two quick writes can leave the same stamp.
            yield

    def _packed(self, new: Additions) -> bytes:
        """Each visitor's additions are also held in the server's memory."""
        rows = sum(len(item.rows) for item in new.items)
        if self._storage.is_visitors and (len(new.items) > MAX_VISITOR_ADDITIONS or rows > limits.MAX_ROWS):
            raise InputError("workspaces.too_many_additions", field="file", most=MAX_VISITOR_ADDITIONS)
        content = new.to_bytes()
        limits.check_archive(zipfile.ZipFile(io.BytesIO(content)), self.name)
        return content

    def _read[Kind: (Entries, Additions)](self, file: Path, kind: type[Kind]) -> Kind:
        try:
            stamp = (status := file.stat()).st_mtime_ns, status.st_size, status.st_ino
        except FileNotFoundError:
            stamp = None
        if (before := self._read_before.get(file)) is None or before[0] != stamp:
            try:
                before = self._read_before[file] = (
                    stamp,
                    kind.from_bytes(file.read_bytes(), self.name) if stamp else kind(),
                )
            except (InputError, OSError) as error:
                raise WorkspaceError("workspaces.damaged", name=self.name) from error
        return before[1]
