import csv
import io
import subprocess
import sys
import tracemalloc
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cropcore.catalog import crops, districts
from cropcore.catalog.units import grouped
from cropcore.errors import InputError
from cropcore.evidence import records
from cropcore.intake import limits, readers
from cropcore.reports import export

HEADINGS = ["State", "District", "Crop", "Season", "Year", "Area (ha)", "Yield (t/ha)"]
RECORDS = st.dictionaries(
    st.tuples(
        st.sampled_from(districts.table().index.tolist()), st.sampled_from(crops.table()), st.integers(2000, 2024)
    ),
    st.tuples(st.integers(100, 900_000), st.integers(90, 199).map(lambda hundredths: hundredths / 100)),
    min_size=1,
    max_size=5,
)


@settings(max_examples=20)
@given(
    RECORDS,
    st.sampled_from(",;\t|"),
    st.sampled_from([str.upper, str.lower, "  {} ".format]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.permutations(range(len(HEADINGS))),
    st.booleans(),
)
def test_how_a_file_was_saved_makes_no_difference(planted, separator, spelling, encoding, newline, order, has_title):
    lines, expected = [HEADINGS], []
    for (code, crop, year), (area_ha, yield_t_ha) in planted.items():
        district = districts.get(code)
        lines.append(
            [
                district.state,
                district.name,
                crop.name,
                crop.season,
                f"{year}-{year + 1}",
                grouped(area_ha),
                f"{yield_t_ha:.2f}",
            ]
        )
        expected.append([code, crop.name, crop.season, year, area_ha, yield_t_ha])
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=newline)
    writer.writerows([["District yields, final"], []] * has_title)
    for line in lines:
        writer.writerows([[spelling(line[column]) for column in order], [""] * len(order)])
    assert readers.read_yields(text.getvalue().encode(encoding), "file").rows.to_numpy().tolist() == sorted(expected)


def test_printed_records_read_back_for_every_district_and_crop():
    rows = pd.DataFrame({"district_code": districts.table().index}).merge(
        pd.DataFrame([{"crop": c.name, "season": c.season} for c in crops.table()]), how="cross"
    )
    rows = rows.assign(year=2023, area_ha=500.0, yield_t_ha=1.5)[records.COLUMNS].sort_values(
        records.KEY, ignore_index=True
    )
    pd.testing.assert_frame_equal(readers.read_yields(export.to_csv(export.readable(rows)).encode(), "file").rows, rows)


@settings(max_examples=8)
@given(st.data())
def test_a_workbook_cut_short_gets_a_message(workbook, data):
    content = workbook(Sheet=[HEADINGS])
    with pytest.raises(InputError):
        readers.read_yields(content[: data.draw(st.integers(0, 4000))], "file.xlsx")


def with_sheet(content, xml):
    original, changed = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    with zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in original.namelist():
            archive.writestr(name, xml(original.read(name)) if name.endswith("sheet1.xml") else original.read(name))
    return changed.getvalue()


def test_files_past_the_limits_are_refused(workbook):
    small = workbook(Sheet=[HEADINGS, [1]])
    refused = {
        "larger than 50 MB": b"x" * (50 * limits.MEGABYTE + 1),
        "million rows": b"district,yield\n" + b"a,1\n" * 1_000_001,
        "columns": b"district,yield" + b",a" * 5000,
        "too many figures": (
            ",".join(["district,crop", *(f"yield {n}" for n in range(1950, 2025))])
            + ("\nMoga,rice" + ",1" * 75) * 14000
        ).encode(),
        "grows too large": with_sheet(small, lambda xml: xml.replace(b'r="A2"', b'r="XFD999999"')),
        "neither CSV nor Excel": b"\x89PNG\r\n\x1a\n\0\0\0\0",
    }
    for message, content in refused.items():
        with pytest.raises(InputError, match=message):
            readers.read_yields(content, "file")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's memory")
def test_a_note_shared_by_every_row_stays_under_two_gigabytes(workbook, tmp_path):
    row = ["Punjab", "Ludhiana", "wheat", "rabi", 2023, 1000, 5, "x" * 32_000]
    (file := tmp_path / "notes.xlsx").write_bytes(workbook(Sheet=[[*HEADINGS, "Note"], *[row] * 30_000]))
    cap = "resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))"
    capped = f"import resource, runpy; {cap}; runpy.run_module('cropcore', run_name='__main__')"
    done = subprocess.run(
        [sys.executable, "-c", capped, "data", "read", file],
        capture_output=True,
        text=True,
        cwd=Path(__file__).parents[2],
    )
    assert "1 read, 29,999 left out" in done.stderr


def test_memory_grows_no_faster_than_the_upload():
    def peak_bytes(count):
        codes = districts.table().index
        lines = (f"{codes[n % 500]},wheat,{2000 + n // 500},{1000 + n},3.5" for n in range(count))
        content = "\n".join(["district_code,crop,year,area_ha,yield_t_ha", *lines]).encode()
        tracemalloc.start()
        try:
            assert len(readers.read_yields(content, "file").rows) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak_bytes(10_000) < 12 * peak_bytes(1_000)
