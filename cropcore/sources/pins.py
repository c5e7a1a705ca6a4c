"""The public source files: where each is pinned, its checksum, and its place in a source folder."""

import csv
import hashlib
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote


@dataclass(frozen=True)
class SourceFile:
    """`path` is relative to a source folder or mirror. It is `member` of a `wheel`, or of an `archive` and at `url`."""

    path: str
    sha256: str
    url: str | None = None
    wheel: tuple[str, str] | None = None
    member: str | None = None
    archive: str | None = None

    @property
    def holder(self) -> str:
        return f"{' '.join(self.wheel)} on PyPI" if self.wheel else f"{'/'.join(self.path.split('/')[1:3])} on GitHub"


@cache
def listing() -> dict[str, list[SourceFile]]:
    """Every file, by data set."""
    pins = json.loads(Path(__file__).with_name("pins.json").read_text(encoding="utf-8"))
    return {
        dataset: [_file(origin, name, sha256) for origin in origins for name, sha256 in origin["files"].items()]
        for dataset, origins in pins.items()
    }


def credit_table() -> list[dict[str, str]]:
    """Who publishes each data set, what it covers and is used for, and which public `copy` of it is pinned."""
    with Path(__file__).with_name("credits.csv").open(encoding="utf-8") as table:
        return [
            row | {"copy": ", ".join(dict.fromkeys(file.holder for file in listing().get(row["dataset"], [])))}
            for row in csv.DictReader(table)
        ]


def paths(folder: Path, dataset: str, containing: str = "") -> list[Path]:
    return [folder / file.path for file in listing()[dataset] if containing in file.path]


def checksum(dataset: str) -> str:
    """One checksum for all of a data set's files."""
    return hashlib.sha256("".join(sorted(file.sha256 for file in listing()[dataset])).encode()).hexdigest()


def _file(origin: dict[str, str], name: str, sha256: str) -> SourceFile:
    if "wheel" in origin:
        wheel = origin["wheel"], origin["version"]
        return SourceFile(f"packages/{'-'.join(wheel)}/{name}", sha256, wheel=wheel, member=name)
    url = f"https://raw.githubusercontent.com/{origin['repository']}/{origin['commit']}/{quote(name)}"
    archive = f"https://github.com/{origin['repository']}/archive/{origin['commit']}.tar.gz"
    return SourceFile(f"github/{origin['repository']}/{name}", sha256, url=url, member=name, archive=archive)
