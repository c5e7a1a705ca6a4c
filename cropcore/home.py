"""The folder that holds a user's downloads and additions, and safe ways to write there."""

import glob
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

lazy import filelock
lazy import platformdirs

from cropcore.errors import CropcoreError

LOCK_TIMEOUT_S = 120
# No live writer's draft stands untouched for this long.
ABANDONED_AFTER_S = 60


def folder() -> Path:
    """`CROPCORE_HOME`, or the platform's data folder. It need not exist yet."""
    if chosen := os.environ.get("CROPCORE_HOME"):
        return Path(chosen).expanduser()
    return platformdirs.user_data_path("cropcore", appauthor=False)


def write_atomically(path: Path, content: bytes, *, durable: bool = True) -> None:
    """Whatever goes wrong, `path` is left as it was or holds all of `content`.

    `durable` waits for the disk, so that this holds through a power cut too. What can be fetched again may skip it.
    """
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise CropcoreError("home.not_saved", path=path, reason=error.strerror or error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def clear_abandoned_drafts(path: Path) -> None:
    """Those of killed writers, in a user's own folder, where no lock may be left lying."""
    for draft in path.parent.glob(f".{glob.escape(path.name)}.*.part"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > ABANDONED_AFTER_S:
                draft.unlink()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other processes and threads from changing a file or folder, and clears the drafts of any that died."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(path.with_name(f".{path.name}.lock")).acquire(timeout=LOCK_TIMEOUT_S)
    except filelock.Timeout as error:
        raise CropcoreError("home.locked", path=path) from error
    with lock:
        for draft in [*path.parent.glob(f".{path.name}.*.part"), *path.rglob(".*.part")]:
            draft.unlink()
        yield
