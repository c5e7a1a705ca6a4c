"""A user's own yields and weather, in the order added. A visitor's live in memory; the command line's are stored."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from cropcore import home
from cropcore.catalog import districts
from cropcore.catalog.dates import FIRST_YEAR, crop_year_of, month_number
from cropcore.errors import InputError
from cropcore.evidence import records
from cropcore.evidence.climate import OBSERVATION_COLUMNS
from cropcore.intake import limits

FORMAT_VERSION = 1
COLUMNS = {"yields": records.COLUMNS, "weather": OBSERVATION_COLUMNS}
KEYS = {"yields": records.KEY, "weather": ["district_code", "month"]}
TYPES = {"district_code": "int64", "year": "int64", "month": "int64", "crop": "str", "season": "str"}
# Yields are published to two decimals, so a smaller difference is only rounding.
SAME_YIELD_T_HA = 0.005


@dataclass(frozen=True)
class Addition:
    """The rows of one file. `kind` is "yields" or "weather"."""

    name: str
    kind: str
    added: date
    content_hash: str
    rows: pd.DataFrame = field(compare=False, repr=False)

    @classmethod
    def of(cls, name: str, rows: pd.DataFrame, added: date) -> Addition:
        kind = _kind(rows)
        rows = _typed(rows, kind).sort_values(KEYS[kind], ignore_index=True)
        content = pd.util.hash_pandas_object(rows, index=False).to_numpy().tobytes()
        return cls(name, kind, added, hashlib.sha256(content).hexdigest(), rows)


@dataclass(frozen=True)
class Additions:
    items: tuple[Addition, ...] = ()

    @cached_property
    def yields(self) -> pd.DataFrame:
        """`records.COLUMNS` from 2000 on, newer values replacing older. `area_ha` is NaN where no file gave it."""
        rows = self._newest("yields")
        return rows[rows.year >= FIRST_YEAR].reset_index(drop=True)

    @cached_property
    def weather(self) -> pd.DataFrame:
        """`climate.OBSERVATION_COLUMNS`, newer values replacing older."""
        return self._newest("weather")

    @cached_property
    def fingerprint(self) -> str:
        """Equal for equal contents, and empty for none."""
        hashes = "".join(item.content_hash for item in self.items)
        return hashes and hashlib.sha256(hashes.encode()).hexdigest()[:16]

    def add(self, name: str, rows: pd.DataFrame) -> Additions:
        """With a table of yields or of weather. Returns `self` if that very table is here already."""
        if rows.empty:
            raise InputError(f"'{name}' has no row that can be added.", field="file")
        return self.extend(Additions((Addition.of(name, rows, date.today()),)))

    def extend(self, other: Additions) -> Additions:
        known = {item.content_hash for item in self.items}
        new = tuple(item for item in other.items if item.content_hash not in known)
        return Additions(self.items + new) if new else self

    def undo(self, number: int | None = None) -> Additions:
        """Without the addition of this number in `summary()`, by default the latest."""
        if not self.items:
            raise InputError("Nothing has been added, so there is nothing to undo.", field="number")
        number = len(self.items) if number is None else number
        if not 1 <= number <= len(self.items):
            raise InputError(f"There is no addition {number}; choose from 1 to {len(self.items)}.", field="number")
        return Additions(self.items[: number - 1] + self.items[number:])

    def replaced_by(self, rows: pd.DataFrame, ministry: pd.DataFrame | None = None) -> pd.DataFrame:
        """The values that adding `rows` would change: their key, `measure`, `old`, `new` and the old `source`."""
        kind = _kind(rows)
        layers = [("ministry", ministry)] if kind == "yields" and ministry is not None else []
        layers += [(item.name, item.rows) for item in self.items if item.kind == kind]
        older = pd.concat([_measures(table, kind).assign(source=name) for name, table in layers or [("", rows[:0])]])
        key = [*KEYS[kind], "measure"]
        both = older.drop_duplicates(key, keep="last").merge(_measures(rows, kind), on=key)
        both = both.rename(columns={"value_x": "old", "value_y": "new"})[[*key, "old", "new", "source"]]
        tolerance = SAME_YIELD_T_HA if kind == "yields" else 0
        return both[~np.isclose(both.old, both.new, atol=tolerance)].sort_values(key, ignore_index=True)

    def summary(self) -> pd.DataFrame:
        return pd.DataFrame(
            [
                (
                    number,
                    item.name,
                    item.kind,
                    item.added.isoformat(),
                    len(item.rows),
                    item.rows.district_code.nunique(),
                )
                for number, item in enumerate(self.items, 1)
            ],
            columns=["number", "name", "kind", "added", "rows", "districts"],
        )

    def to_bytes(self) -> bytes:
        """A zip archive of a manifest and one CSV for each addition."""
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            listed = []
            for number, item in enumerate(self.items, 1):
                listed.append({"name": item.name, "added": item.added.isoformat(), "file": f"{number}-{item.kind}.csv"})
                archive.writestr(listed[-1]["file"], item.rows.to_csv(index=False))
            archive.writestr("manifest.json", json.dumps({"format_version": FORMAT_VERSION, "additions": listed}))
        return content.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes, name: str = "The file") -> Additions:
        """What `to_bytes` wrote. It may come from a visitor, so every row is checked."""
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                limits.check_archive(archive, name)
                manifest = json.loads(archive.read("manifest.json"))
                if manifest["format_version"] > FORMAT_VERSION:
                    raise InputError(f"{name} was saved by a later cropcore; upgrade to read it.", field="file")
                by_file = {entry["file"]: entry for entry in manifest["additions"]}
                return cls(tuple(_unpack(archive, entry) for entry in by_file.values()))
        except InputError:
            raise
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"{name} is damaged, or is not a saved set of additions.", field="file") from error

    def _newest(self, kind: str) -> pd.DataFrame:
        tables = [item.rows for item in self.items if item.kind == kind]
        if not tables:
            return _typed(pd.DataFrame(columns=COLUMNS[kind]), kind)
        return pd.concat(tables).groupby(KEYS[kind], as_index=False).last()


def path() -> Path:
    return home.folder() / "additions.zip"


def load() -> Additions:
    """The stored additions, which are empty at first."""
    return Additions.from_bytes(path().read_bytes(), str(path())) if path().exists() else Additions()


def update(change: Callable[[Additions], Additions]) -> tuple[Additions, Additions]:
    """Stores a change under a lock, so that two commands at once both count. Returns the old and the new."""
    with home.locked(path()):
        old = load()
        new = change(old)
        if new != old:
            home.write_atomically(path(), new.to_bytes())
    return old, new


def _kind(rows: pd.DataFrame) -> str:
    return "yields" if "yield_t_ha" in rows else "weather"


def _typed(rows: pd.DataFrame, kind: str) -> pd.DataFrame:
    return rows[COLUMNS[kind]].astype({column: TYPES.get(column, "float64") for column in COLUMNS[kind]})


def _measures(rows: pd.DataFrame, kind: str) -> pd.DataFrame:
    measures = ["yield_t_ha"] if kind == "yields" else COLUMNS[kind][2:]
    return _typed(rows, kind).melt(KEYS[kind], measures, var_name="measure").dropna(subset="value")


def _unpack(archive: zipfile.ZipFile, entry: dict[str, str]) -> Addition:
    rows = pd.read_csv(archive.open(entry["file"]), engine="pyarrow")
    item = Addition.of(str(entry["name"]), rows, date.fromisoformat(entry["added"]))
    if not _is_usable(item.rows, item.kind):
        raise ValueError(entry["file"])
    return item


def _is_usable(rows: pd.DataFrame, kind: str) -> bool:
    today = date.today()
    if kind == "weather":
        usable = rows.month.between(0, month_number(today.year, today.month))
        for column, (low, high) in limits.WEATHER.items():
            usable &= rows[column].between(low, high) | rows[column].isna()
    else:
        crop = rows.merge(records.crop_table(), how="left")
        usable = crop.yield_t_ha.between(crop.floor_t_ha, crop.ceiling_t_ha)
        usable &= rows.year.between(limits.FIRST_YIELD_YEAR, crop_year_of(today))
        usable &= rows.area_ha.between(0, limits.MAX_AREA_HA) | rows.area_ha.isna()
    return bool((usable & rows.district_code.isin(districts.table().index)).all())
