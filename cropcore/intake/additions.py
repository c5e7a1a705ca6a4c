"""A user's own yields, sown areas, estimates and weather, in the order added, and the file that stores them."""

import hashlib
import io
import json
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from cropcore import home
from cropcore.catalog.dates import FIRST_YEAR
from cropcore.errors import CropcoreError, InputError
from cropcore.intake import kinds, limits

# Format 1 is format 2 with only yields and whole months of weather.
FORMAT_VERSION = 2
# Yields are published to two decimals, so a smaller difference is only rounding.
SAME_YIELD_T_HA = 0.005


class StoreError(CropcoreError):
    """The stored additions cannot be opened, which is no fault of what was asked."""


@dataclass(frozen=True)
class Addition:
    """The rows of one file. `kind` is the name of one of `kinds`."""

    name: str
    kind: str
    added: date
    content_hash: str
    rows: pd.DataFrame = field(compare=False, repr=False)

    @classmethod
    def of(cls, name: str, rows: pd.DataFrame, added: date) -> Addition:
        kind = kinds.of(rows)
        rows = kind.typed(rows)
        content = pd.util.hash_pandas_object(rows, index=False).to_numpy().tobytes()
        return cls(name, kind.name, added, hashlib.sha256(content).hexdigest(), rows)

    @property
    def districts(self) -> int:
        return self.rows.district_code.nunique() if "district_code" in self.rows else 0


@dataclass(frozen=True)
class Additions:
    """Each table has the columns of its kind in `kinds`, newer values replacing older."""

    items: tuple[Addition, ...] = ()

    @cached_property
    def yields(self) -> pd.DataFrame:
        """From 2000 on. `area_ha` is NaN where no file gave it."""
        rows = self._newest(kinds.YIELDS)
        return rows[rows.year >= FIRST_YEAR].reset_index(drop=True)

    @cached_property
    def areas(self) -> pd.DataFrame:
        """Areas sown, from reports that give no yield."""
        return self._newest(kinds.AREAS)

    @cached_property
    def estimates(self) -> pd.DataFrame:
        """Of states and of India. `season` is missing for a whole year, and either figure may be."""
        return self._newest(kinds.ESTIMATES)

    @cached_property
    def weather(self) -> pd.DataFrame:
        """A whole month has its `month` number. Any other period has its first and last days as `start` and `end`."""
        return self._newest(kinds.WEATHER)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for equal contents, and empty for none."""
        hashes = "".join(item.content_hash for item in self.items)
        return hashes and hashlib.sha256(hashes.encode()).hexdigest()[:16]

    def add(self, name: str, rows: pd.DataFrame) -> Additions:
        """With a table of any kind. Returns `self` if that very table is here and all its values still apply."""
        if rows.empty:
            raise InputError("additions.no_rows", field="file", name=name)
        return self.extend(Additions((Addition.of(name, rows, date.today()),)))

    def extend(self, other: Additions) -> Additions:
        """With `other` on top. Returns `self` if that would bring no new table and change no value."""
        ours, theirs = ([item.content_hash for item in each.items] for each in (self, other))
        # A later export of these same additions repeats them first.
        both = Additions(self.items + other.items[len(ours) if theirs[: len(ours)] == ours else 0 :])
        touched = (kinds.of(item.rows) for item in other.items)
        is_held = set(theirs) <= set(ours) and all(both._newest(kind).equals(self._newest(kind)) for kind in touched)
        return self if is_held else both

    def undo(self, number: int | None = None) -> Additions:
        """Without the addition of this number in `summary()`, by default the latest."""
        if not self.items:
            raise InputError("additions.nothing_to_undo", field="number")
        number = len(self.items) if number is None else number
        if not 1 <= number <= len(self.items):
            raise InputError("additions.no_such_number", field="number", number=number, last=len(self.items))
        return Additions(self.items[: number - 1] + self.items[number:])

    def replaced_by(self, rows: pd.DataFrame, ministry: pd.DataFrame | None = None) -> pd.DataFrame:
        """The values that adding `rows` would change: their key, `measure`, `old`, `new` and the old `source`."""
        kind = kinds.of(rows)

        def measures(table: pd.DataFrame, name: str) -> pd.DataFrame:
            return kind.typed(table).melt(kind.key, kind.measures, "measure", name).dropna(subset=name)

        layers = [("ministry", ministry)] if kind is kinds.YIELDS and ministry is not None else [("", rows[:0])]
        layers += [(item.name, item.rows) for item in self.items if item.kind == kind.name]
        older = pd.concat([measures(table, "old").assign(source=name) for name, table in layers])
        key = [*kind.key, "measure"]
        both = older.drop_duplicates(key, keep="last").merge(measures(rows, "new"))[[*key, "old", "new", "source"]]
        tolerance = SAME_YIELD_T_HA * (both.measure == "yield_t_ha")
        return both[~np.isclose(both.old, both.new, atol=tolerance)].sort_values(key, ignore_index=True)

    def summary(self) -> pd.DataFrame:
        listed = [
            (number, item.name, item.kind, item.added.isoformat(), len(item.rows), item.districts)
            for number, item in enumerate(self.items, 1)
        ]
        return pd.DataFrame(listed, columns=["number", "name", "kind", "added", "rows", "districts"])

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
    def from_bytes(cls, content: bytes, name: str = "additions.zip") -> Additions:
        """What `to_bytes` wrote. It may come from a visitor, so every row is checked."""
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                limits.check_archive(archive, name)
                manifest = json.loads(archive.read("manifest.json"))
                if manifest["format_version"] > FORMAT_VERSION:
                    raise InputError("additions.too_new", field="file", name=name)
                by_file = {entry["file"]: entry for entry in manifest["additions"]}
                return cls(tuple(_unpack(archive, entry) for entry in by_file.values()))
        except InputError:
            raise
        except (*limits.BROKEN_ARCHIVE, KeyError, TypeError, ValueError, OverflowError) as error:
            raise InputError("additions.damaged", field="file", name=name) from error

    def _newest(self, kind: kinds.Kind) -> pd.DataFrame:
        tables = [item.rows for item in self.items if item.kind == kind.name]
        if not tables:
            return kind.typed(pd.DataFrame())
        return kind.typed(pd.concat(tables).groupby(kind.key, as_index=False, dropna=False).last())


def path() -> Path:
    return home.folder() / "additions.zip"


def last_good_copy(file: Path) -> Path:
    return file.with_suffix(".last-good.zip")


def load(file: Path | None = None) -> Additions:
    """The additions stored in `file`, by default `path()`. They are empty at first."""
    file = file or path()
    try:
        return Additions.from_bytes(file.read_bytes(), file.name) if file.exists() else Additions()
    except InputError as error:
        is_later = error.message.key == "additions.too_new"
        raise StoreError("additions.too_new" if is_later else "additions.store_damaged", name=file) from error


def update(change: Callable[[Additions], Additions], file: Path | None = None) -> tuple[Additions, Additions]:
    """Stores a change under a lock, so that two commands at once both count. Returns the old and the new."""
    file = file or path()
    with home.locked(file):
        old = load(file)
        new = change(old)
        if new != old:
            content = new.to_bytes()
            # Limits are checked on opening, so store nothing that would then be refused.
            limits.check_archive(zipfile.ZipFile(io.BytesIO(content)), file.name)
            home.write_atomically(file, content)
            with suppress(CropcoreError):  # The change is stored; an older copy is better than a false alarm.
                home.write_atomically(last_good_copy(file), content)
    return old, new


def restore(file: Path | None = None) -> tuple[Additions, Path | None]:
    """Puts the last good copy, or nothing, in place of a damaged file. Also returns where that file is now kept."""
    file = file or path()
    with home.locked(file):
        if (intact := _if_intact(file)) is not None:
            return intact, None
        copy, kept = _if_intact(last_good_copy(file)) or Additions(), file.with_suffix(".damaged.zip")
        home.write_atomically(kept, file.read_bytes())
        home.write_atomically(file, copy.to_bytes())
    return copy, kept


def _if_intact(file: Path) -> Additions | None:
    try:
        return load(file)
    except StoreError as error:
        if error.message.key != "additions.store_damaged":
            raise
        return None


def _unpack(archive: zipfile.ZipFile, entry: dict[str, str]) -> Addition:
    rows = pd.read_csv(archive.open(entry["file"]), engine="pyarrow")
    item = Addition.of(str(entry["name"]), rows, date.fromisoformat(entry["added"]))
    if not kinds.are_sound(item.rows):
        raise ValueError(entry["file"])
    return item
