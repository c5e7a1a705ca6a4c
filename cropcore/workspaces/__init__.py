"""Named workspaces, which keep what one person adds and types. docs/workspaces.md is their manual."""

import itertools
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cropcore.catalog.names import one_line
from cropcore.errors import InputError
from cropcore.intake.additions import Additions
from cropcore.workspaces import entries
from cropcore.workspaces.entries import Entries
from cropcore.workspaces.storage import Storage
from cropcore.workspaces.workspace import DEFAULT, NAME_FILE, Workspace

MAX_WORKSPACES = 20
MAX_NAME_CHARS = 40


class Workspaces:
    """Those of the visitor who holds the secret `token` or, without one, of whoever runs cropcore."""

    default_name, max_name_chars = DEFAULT, MAX_NAME_CHARS

    def __init__(self, token: str | None = None) -> None:
        self.storage = Storage.of(token)
        self._last_opened = self.storage.folder / "last-opened.txt"

    def names(self) -> list[str]:
        """The default comes first, and is always there."""
        return [
            DEFAULT,
            *sorted(filter(None, map(_text, self.storage.folder.glob(f"*/{NAME_FILE}"))), key=str.casefold),
        ]

    def default(self) -> Workspace:
        """The command line's, without changing which one the dashboard resumes."""
        return Workspace(self.storage, DEFAULT)

    def resume(self) -> Workspace:
        """The one that was opened last."""
        self.storage.mark_seen()
        return Workspace(self.storage, self._find(_text(self._last_opened)) or DEFAULT)

    def open(self, name: str) -> Workspace:
        if not (found := self._find(name)):
            raise InputError("workspaces.unknown", field="workspace", name=_tidy(name)[:MAX_NAME_CHARS])
        # A full disk must not keep anyone from opening a workspace to export it.
        with suppress(InputError), self.storage.locked():
            if found == DEFAULT:
                self._last_opened.unlink(missing_ok=True)
            else:
                self.storage.write({self._last_opened: found.encode()})
        return Workspace(self.storage, found)

    def create(self, name: str) -> Workspace:
        """An empty one, opened."""
        if not 1 <= len(name := _tidy(name)) <= MAX_NAME_CHARS:
            raise InputError("workspaces.bad_name", field="name", limit=MAX_NAME_CHARS)
        with self._adding():
            if self._find(name):
                raise InputError("workspaces.name_taken", field="name", name=name)
            Workspace(self.storage, name).fill(Entries(), Additions())
        return self.open(name)

    def import_file(self, content: bytes, file_name: str) -> Workspace:
        """As a new workspace, opened. It replaces none: a name that is taken gets a number."""
        typed, added, estimates = entries.unpack(content, file_name)
        wanted = (_tidy(typed.name) or _tidy(Path(file_name).stem) or DEFAULT)[:MAX_NAME_CHARS].strip()
        numbered = (f"{wanted[: MAX_NAME_CHARS - 3].strip()} {n}" for n in itertools.count(2))
        with self._adding():
            name = next(name for name in itertools.chain([wanted], numbered) if not self._find(name))
            Workspace(self.storage, name).fill(typed, added, estimates)
        return self.open(name)

    def delete(self, name: str) -> None:
        """The default is only emptied."""
        if not (found := self._find(name)):
            return
        workspace = Workspace(self.storage, found)
        if workspace.is_command_lines:
            workspace.change_additions(lambda _: Additions())
        with self.storage.locked():
            (workspace.folder / NAME_FILE).unlink(missing_ok=True)
            if workspace.folder.exists():
                shutil.rmtree(workspace.folder)
            if _text(self._last_opened) == found:
                self._last_opened.unlink()
            with suppress(OSError):
                self.storage.folder.rmdir()  # if nothing is left in it

    def _find(self, name: str) -> str | None:
        return next((each for each in self.names() if each.casefold() == _tidy(name).casefold()), None)

    @contextmanager
    def _adding(self) -> Iterator[None]:
        """Also clears what a server that died while creating or deleting one has left."""
        with self.storage.locked():
            if len(self.names()) >= MAX_WORKSPACES:
                raise InputError("workspaces.too_many", field="name", limit=MAX_WORKSPACES)
            for folder in set(self.storage.folder.glob(f"{'[0-9a-f]' * 16}/")) - {
                Workspace(self.storage, DEFAULT).folder
            }:
                if not (folder / NAME_FILE).exists():
                    shutil.rmtree(folder)
            yield


def _tidy(name: str) -> str:
    return one_line(str(name))


def _text(file: Path) -> str:
    try:
        return file.read_text("utf-8", "replace")
    except FileNotFoundError:
        return ""
