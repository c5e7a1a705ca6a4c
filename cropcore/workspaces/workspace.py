"""One workspace: a folder with its name, its entries and its additions, each replaced whole."""

import hashlib
import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cropcore.errors import InputError
from cropcore.intake import additions, limits
from cropcore.intake.additions import Additions
from cropcore.workspaces import entries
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

    def export(self) -> bytes:
        return entries.pack(self.name, self.entries, self.additions)

    def fill(self, typed: Entries, added: Additions) -> None:
        """Brings it into being. The caller holds the lock."""
        files = {self._additions_file: self._packed(added)} if added.items else {}
        files[self._entries_file] = typed.model_copy(update={"name": ""}).to_bytes()
        self._storage.write(files | {self.folder / NAME_FILE: self.name.encode()})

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
