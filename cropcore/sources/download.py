"""Getting the pinned source files into the user's folder."""

import hashlib
import io
import json
import os
import threading
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from cropcore import home
from cropcore.errors import CropcoreError, InputError
from cropcore.sources import archives, pins, stored_records, web
from cropcore.sources.pins import SourceFile

PYPI = "https://pypi.org"
WORKERS = 4


def source_folder() -> Path:
    return home.folder() / "sources"


def pull(
    datasets: Sequence[str] = stored_records.DATASETS,
    mirror: Path | str | None = None,
    progress: web.Progress = lambda done, total: None,
) -> Path:
    """Fetches the files that are missing or damaged, and returns the source folder.

    `mirror` is a folder or a web address laid out like a source folder; it defaults to `CROPCORE_MIRROR`.
    """
    known = list(pins.listing())
    if unknown := [name for name in datasets if name not in known]:
        raise InputError("download.unknown_dataset", field="dataset", choices=known, name=unknown[0])
    folder = source_folder()
    with home.locked(folder):
        wanted = [file for name in dict.fromkeys(datasets) for file in pins.listing()[name]]
        if missing := [file for file in wanted if not _is_intact(folder, file)]:
            _fetch(missing, folder, str(mirror or os.environ.get("CROPCORE_MIRROR", "")), progress)
        if set(datasets) >= set(stored_records.DATASETS):
            stored_records.refresh(folder)
    return folder


def _is_intact(folder: Path, file: SourceFile) -> bool:
    path = folder / file.path
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == file.sha256


def _fetch(files: list[SourceFile], folder: Path, mirror: str, progress: web.Progress) -> None:
    origin = _Folder(Path(mirror)) if mirror and not mirror.startswith(("http://", "https://")) else _Web(mirror)

    def keep(file: SourceFile, content: bytes) -> bool:
        if is_whole := hashlib.sha256(content).hexdigest() == file.sha256:
            home.write_atomically(folder / file.path, content, durable=False)
        return is_whole

    def fetch(file: SourceFile) -> None:
        if not keep(file, origin.read(file)):
            raise CropcoreError("download.wrong_checksum", path=file.path)

    kept = set()
    for file, content in () if mirror else _from_archives(files):
        if keep(file, content):
            kept.add(file)
            progress(len(kept), len(files))
    rest = [file for file in files if file not in kept]
    web.each(fetch, rest, WORKERS, lambda done, _: progress(len(kept) + done, len(files)))


def _from_archives(files: list[SourceFile]) -> Iterator[tuple[SourceFile, bytes]]:
    with web.session() as client:
        for address in dict.fromkeys(file.archive for file in files if file.archive):
            yield from archives.read(client, [file for file in files if file.archive == address])


class _Folder:
    def __init__(self, mirror: Path) -> None:
        self.mirror = mirror.expanduser()
        if not self.mirror.is_dir():
            raise InputError("download.no_mirror", field="mirror", mirror=mirror)

    def read(self, file: SourceFile) -> bytes:
        if not (self.mirror / file.path).is_file():
            raise InputError("download.not_in_mirror", field="mirror", mirror=self.mirror, path=file.path)
        return (self.mirror / file.path).read_bytes()


class _Web:
    """A mirror's address or, without one, each file's own."""

    def __init__(self, mirror: str) -> None:
        self.mirror = mirror.rstrip("/")
        self.client = web.session()
        self.wheels: dict[tuple[str, str], bytes] = {}
        self.wheel_lock = threading.Lock()

    def read(self, file: SourceFile) -> bytes:
        if self.mirror:
            return self._get(f"{self.mirror}/{quote(file.path)}")
        if file.wheel is None:
            return self._get(str(file.url))
        try:
            with zipfile.ZipFile(io.BytesIO(self._wheel(*file.wheel))) as wheel:
                return wheel.read(str(file.member))
        except (ValueError, KeyError, StopIteration, zipfile.BadZipFile) as error:
            project, version = file.wheel
            raise web.FetchError("download.no_wheel", project=project, version=version, member=file.member) from error

    def _wheel(self, project: str, version: str) -> bytes:
        with self.wheel_lock:
            if (project, version) not in self.wheels:
                release = json.loads(self._get(f"{PYPI}/pypi/{project}/{version}/json"))
                address = next(file["url"] for file in release["urls"] if file["packagetype"] == "bdist_wheel")
                self.wheels[project, version] = self._get(address)
            return self.wheels[project, version]

    def _get(self, address: str) -> bytes:
        for _ in range(web.RETRIES):
            with suppress(web.CutShortError):
                return self._get_once(address)
        return self._get_once(address)

    def _get_once(self, address: str) -> bytes:
        reply = web.get(self.client, address)
        if reply.status_code == 429:
            raise web.refusal(reply, web.host(address))
        if not reply.ok:
            raise web.FetchError("download.bad_status", address=address, status=reply.status_code, reason=reply.reason)
        return reply.content
