"""The tidy table of the ministry's records, kept beside the files that it was built from."""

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
from cropcore.sources import ministry, pins

FORMAT_VERSION = 1
# What the table is built from, which is what a plain pull gets.
DATASETS = ministry.DATASETS


def load() -> pd.DataFrame | None:
    """None until a pull has been completed."""
    try:
        return pq.ParquetFile(_path(), page_checksum_verification=True).read().to_pandas() if _facts() else None
    except OSError, pa.ArrowException:
        return None


def refresh(sources: Path) -> None:
    """Builds the table from a source folder, unless it is whole and current."""
    if _facts().get("recipe") == _recipe() and load() is not None:
        return
    rows, _ = ministry.read(sources)
    facts = {"format_version": FORMAT_VERSION, "recipe": _recipe()}
    table = pa.Table.from_pandas(rows, preserve_index=False).replace_schema_metadata({"cropcore": json.dumps(facts)})
    content = io.BytesIO()
    pq.write_table(table, content, write_page_checksum=True)
    with home.locked(_path()):
        home.write_atomically(_path(), content.getvalue())


def _path() -> Path:
    return home.folder() / "records.parquet"


def _recipe() -> str:
    """Changes when the sources do, or the catalogue by which they are tidied."""
    tables = b"".join(path.read_bytes() for path in sorted(TABLES.glob("*.csv")))
    return hashlib.sha256("".join(map(pins.checksum, DATASETS)).encode() + tables).hexdigest()


def _facts() -> dict[str, Any]:
    """Empty if the table is absent, damaged or in another format: the next pull then builds it again."""
    try:
        facts = json.loads(pq.read_metadata(_path()).metadata[b"cropcore"])
    except OSError, ValueError, KeyError, TypeError:
        return {}
    return facts if facts.get("format_version") == FORMAT_VERSION else {}
