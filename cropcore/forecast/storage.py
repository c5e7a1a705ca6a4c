"""Dataclasses of arrays, and tables, as files. Half-precision numbers are read back as single."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save_file


def write_arrays(holder: object, path: Path) -> None:
    arrays = dict(_flattened(holder))
    names = {name: arrays.pop(name).tolist() for name in list(arrays) if arrays[name].dtype.kind == "U"}
    save_file({name: np.ascontiguousarray(array) for name, array in arrays.items()}, path, {"names": json.dumps(names)})


def read_arrays[T](kind: type[T], path: Path) -> T:
    with safe_open(path, "np") as saved:
        arrays = {name: saved.get_tensor(name) for name in saved.keys()}  # noqa: SIM118
        return _built(kind, arrays | json.loads(saved.metadata()["names"]))


def write_rows(rows: object, path: Path) -> None:
    """For arrays of one length. Compressed, unlike `write_arrays`."""
    tensor = pa.FixedShapeTensorArray.from_numpy_ndarray
    _write(pa.table({n: a if a.ndim == 1 else tensor(np.ascontiguousarray(a)) for n, a in _flattened(rows)}), path)


def read_rows[T](kind: type[T], path: Path) -> T:
    table = pq.ParquetFile(path).read()
    columns = zip(table.column_names, (column.combine_chunks() for column in table.columns), strict=True)
    return _built(kind, {name: _as_numpy(column) for name, column in columns})


def write_table(rows: pd.DataFrame, path: Path) -> None:
    _write(pa.Table.from_pandas(rows, preserve_index=False), path)


def read_table(path: Path) -> pd.DataFrame:
    rows = pq.ParquetFile(path).read().to_pandas()
    return rows.astype(dict.fromkeys(rows.select_dtypes("float16"), "float32"))


def _write(table: pa.Table, path: Path) -> None:
    tensors = [field.name for field in table.schema if isinstance(field.type, pa.FixedShapeTensorType)]
    floats = [field.name for field in table.schema if pa.types.is_floating(field.type)]
    pq.write_table(
        table,
        path,
        compression="zstd",
        compression_level=12,
        use_byte_stream_split=floats + [f"{name}.list.element" for name in tensors],
        use_dictionary=[name for name in table.column_names if name not in floats + tensors],
    )


def _as_numpy(column: pa.Array) -> NDArray[Any]:
    if isinstance(column, pa.FixedShapeTensorArray):
        return column.to_numpy_ndarray()
    return column.to_numpy(zero_copy_only=False).astype(str) if pa.types.is_string(column.type) else np.array(column)


def _flattened(holder: Any, prefix: str = "") -> Iterator[tuple[str, NDArray[Any]]]:
    for field in fields(holder):
        if is_dataclass(value := getattr(holder, field.name)):
            yield from _flattened(value, f"{prefix}{field.name}/")
        elif value is not None:
            yield prefix + field.name, value


def _built(kind: Any, arrays: Mapping[str, Any], prefix: str = "") -> Any:
    found = {}
    for field in fields(kind):
        if is_dataclass(field.type):
            found[field.name] = _built(field.type, arrays, f"{prefix}{field.name}/")
        elif prefix + field.name in arrays:
            array = np.asarray(arrays[prefix + field.name])
            found[field.name] = array.astype(np.float32) if array.dtype == np.float16 else array
    return kind(**found)
