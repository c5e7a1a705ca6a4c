"""Many files of one commit in one request, from the archive that GitHub makes of it."""

import tarfile
from collections.abc import Iterator, Sequence

lazy import requests
lazy import urllib3

from cropcore.sources import web
from cropcore.sources.pins import SourceFile

# Fewer files than this are cheaper one by one.
MIN_FILES = 20
# A repository may hold far more than is wanted. This much of it, unpacked, is passed over to save one request.
SPARE_BYTES_PER_FILE = 1_000_000


def read(client: requests.Session, files: Sequence[SourceFile]) -> Iterator[tuple[SourceFile, bytes]]:
    """As many of `files` as their archive gives. Each comes as it arrives, so a broken download loses none."""
    wanted = {file.member: file for file in files}
    for _ in range(web.RETRIES):
        if len(wanted) < MIN_FILES:
            return
        with web.get(client, str(files[0].archive), stream=True) as reply:
            if reply.status_code == 429:
                raise web.refusal(reply, web.host(reply.url))
            try:
                if reply.ok:
                    yield from _members(reply, wanted)
                return
            except tarfile.TarError, urllib3.exceptions.HTTPError:
                continue


def _members(reply: requests.Response, wanted: dict[str | None, SourceFile]) -> Iterator[tuple[SourceFile, bytes]]:
    """Takes each file out of `wanted`, and stops at the last. No name in the archive is used as a path."""
    spare_bytes = SPARE_BYTES_PER_FILE * len(wanted)
    with tarfile.open(fileobj=reply.raw, mode="r|gz") as archive:
        for member in archive:
            # The top folder is named after the repository, which may have been renamed.
            name = member.name.partition("/")[2]
            if name in wanted and member.isfile() and (packed := archive.extractfile(member)):
                content = packed.read()
                yield wanted.pop(name), content
            else:
                spare_bytes -= member.size
            if not wanted or spare_bytes < 0:
                return
