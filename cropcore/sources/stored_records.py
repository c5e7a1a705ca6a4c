"""The tidy tables of the ministry's records and estimates, kept beside the files that they were built from."""

import hashlib
import io
import json
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from cropcore import home
from cropcore.catalog import TABLES
from cropcore.sources import ministry, pins, state_estimates

FORMAT_VERSION = 1
# What the tables are built from, which is what a plain pull gets.
DATASETS = ministry.DATASETS
RECORDS, ESTIMATES = "records.parquet", "estimates.parquet"


def load() -> pd.DataFrame | None:
    """The districts' records as published. None until a pull has been completed."""
    return _read(RECORDS)


def estimates() -> pd.DataFrame | None:
    """The states' estimates of every year. None until a pull has been completed; release 0.1.0's got none."""
    return _read(ESTIMATES)


def is_current() -> bool:
    """False if another pull would bring more, as after an upgrade. Older tables still open."""
    return all(_facts(name).get("recipe") == _recipe() for name in (RECORDS, ESTIMATES))


def refresh(sources: Path) -> None:
    """Builds the tables from a source folder, unless they are whole and current."""
    if is_current() and load() is not None and estimates() is not None:
        return
    rows, _ = ministry.read(sources)
    _write(ESTIMATES, state_estimates.read(sources))
    _write(RECORDS, rows)


def _read(name: str) -> pd.DataFrame | None:
    if not _facts(name):
        return None
    try:
        return pq.ParquetFile(home.folder() / name, page_checksum_verification=True).read().to_pandas()
    except OSError, pa.ArrowException:
        return None


def _write(name: str, rows: pd.DataFrame) -> None:
    facts = {"format_version": FORMAT_VERSION, "recipe": _recipe()}
    table = pa.Table.from_pandas(rows, preserve_index=False).replace_schema_metadata({"cropcore": json.dumps(facts)})
    content = io.BytesIO()
    pq.write_table(table, content, write_page_checksum=True)
    with home.locked(home.folder() / name):
        home.write_atomically(home.folder() / name, content.getvalue())


def _recipe() -> str:
    """Changes when the sources do, or the catalogue by which they are tidied."""
    tables = b"".join(path.read_bytes() for path in sorted(TABLES.glob("*.csv")))
    return hashlib.sha256("".join(map(pins.checksum, DATASETS)).encode() + tables).hexdigest()


def _facts(name: str) -> dict[str, Any]:
    """Empty if the table is absent, damaged or in another format: the next pull then builds it again."""
    try:
        facts = json.loads(pq.read_metadata(home.folder() / name).metadata[b"cropcore"])
    except OSError, ValueError, KeyError, TypeError:
        return {}
    return facts if facts.get("format_version") == FORMAT_VERSION else {}
