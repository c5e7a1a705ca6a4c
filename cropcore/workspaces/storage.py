"""Where one person's workspaces lie, and how much a server's visitors may store."""

import hashlib
import math
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from cropcore import home
from cropcore.catalog.units import as_number
from cropcore.errors import CropcoreError, InputError
from cropcore.intake.limits import MEGABYTE

# The longest that browsers keep a cookie. After that, nobody can reach what a visitor stored.
KEPT_DAYS = 400
DEFAULT_MEGABYTES = frozendict(CROPCORE_VISITOR_MB=20, CROPCORE_ALL_VISITORS_MB=2000)
# Files count in whole blocks. That bounds their number, and spares most writes the adding up.
BLOCK_BYTES = 32 * 1024


class WorkspaceError(CropcoreError):
    """A stored workspace that cannot be opened."""


@dataclass(frozen=True)
class Storage:
    folder: Path
    is_visitors: bool

    @classmethod
    def of(cls, token: str | None) -> Storage:
        """Only a hash of a visitor's token is on the disk, so reading the disk opens nobody's workspace."""
        if token is None:
            return cls(home.folder() / "workspaces", False)
        digest = hashlib.sha256(token.encode()).hexdigest()[:32]
        return cls(_visitors() / digest[:2] / digest[2:], True)

    @property
    def used_megabytes(self) -> float:
        return _megabytes_in(self.folder)

    @property
    def limit_megabytes(self) -> float | None:
        return _limit("CROPCORE_VISITOR_MB") if self.is_visitors else None

    def mark_seen(self) -> None:
        with suppress(OSError):
            os.utime(self.folder)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Visitors share 256 locks, so that one who stores nothing leaves nothing. No refusal names a folder."""
        try:
            with home.locked(self.folder.parent if self.is_visitors else self.folder):
                yield
        except InputError, WorkspaceError:
            raise
        except (CropcoreError, OSError) as error:
            reason = getattr(error.__cause__ or error, "strerror", None) or type(error.__cause__ or error).__name__
            raise InputError("workspaces.not_saved", field="workspace", reason=reason) from error

    def write(self, files: dict[Path, bytes]) -> None:
        """In this order, under `locked`. If they do not all fit, none is written."""
        blocks = sum(_blocks(len(content)) - _blocks(_size(path)) for path, content in files.items())
        if self.is_visitors and blocks > 0:
            with home.locked(_visitors() / "total"):
                self._make_room(blocks * BLOCK_BYTES / MEGABYTE)
                _write(files)
        else:
            _write(files)

    def _make_room(self, megabytes: float) -> None:
        if self.used_megabytes + megabytes > (limit := _limit("CROPCORE_VISITOR_MB")):
            raise InputError("workspaces.visitor_full", field="workspace", limit=limit)
        self.mark_seen()
        for folder in _visitors().glob("*/*/"):
            with suppress(FileNotFoundError):
                if time.time() - folder.stat().st_mtime > KEPT_DAYS * 24 * 3600:
                    shutil.rmtree(folder)
        if _megabytes_in(_visitors()) + megabytes > (limit := _limit("CROPCORE_ALL_VISITORS_MB")):
            raise InputError("workspaces.server_full", field="workspace", limit=limit)


def _visitors() -> Path:
    return home.folder() / "visitors"


def _limit(variable: str) -> float:
    if not (megabytes := as_number(os.environ.get(variable, DEFAULT_MEGABYTES[variable]))) >= 0:
        raise InputError("workspaces.bad_limit", field="workspace", variable=variable)
    return megabytes


def _write(files: dict[Path, bytes]) -> None:
    for path, content in files.items():
        home.write_atomically(path, content)


def _megabytes_in(folder: Path) -> float:
    blocks = sum(_blocks(_size(parent / name)) for parent, _, names in folder.walk() for name in names)
    return blocks * BLOCK_BYTES / MEGABYTE


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0


def _blocks(size_bytes: int) -> int:
    return math.ceil(size_bytes / BLOCK_BYTES)
