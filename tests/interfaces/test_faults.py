"""The machine fails in the middle of a command."""

import errno
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

from cropcore.catalog.units import YIELD_UNITS
from cropcore.cli import main
from cropcore.models.neural import NeuralModel
from cropcore.text import outlook

OUTLOOK = "outlook --crop wheat --state Punjab --out"


def test_a_killed_writers_draft_is_cleared_and_a_live_ones_is_not(cropcore, tmp_path):
    killed, live = (tmp_path / f".wheat [1].csv.{writer}.part" for writer in ("0a", "0b"))
    killed.touch()
    live.touch()
    os.utime(killed, (0, 0))
    assert cropcore(OUTLOOK, tmp_path / "wheat [1].csv").status == 0
    assert list(tmp_path.glob(".*.part")) == [live]


def test_six_writers_at_once_leave_one_whole_file(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(main, [[*OUTLOOK.split(), str(tmp_path / "wheat.csv")]] * 6)) == {0}
    assert pd.read_csv(tmp_path / "wheat.csv").district.tolist().count("Ludhiana") == 1
    assert not list(tmp_path.glob(".*.part"))


@pytest.mark.parametrize("code", [errno.EROFS, errno.EACCES, errno.ENOSPC])
def test_a_folder_that_takes_no_writing_keeps_the_older_file(cropcore, tmp_path, monkeypatch, code):
    def refuse(path, mode="r", *more, real=Path.open, **options):
        if "x" in mode:
            raise OSError(code, os.strerror(code))
        return real(path, mode, *more, **options)

    (older := tmp_path / "wheat.csv").write_text("last week's")
    monkeypatch.setattr(Path, "open", refuse)
    done = cropcore(OUTLOOK, older)
    assert (done.status, older.read_text()) == (1, "last week's")
    assert os.strerror(code) in done.err


@pytest.mark.parametrize("library", [np, torch])
def test_running_out_of_memory_is_one_sentence(cropcore, monkeypatch, library):
    monkeypatch.setattr(NeuralModel, "ratio", lambda *_: library.zeros(2**57))
    done = cropcore("forecast --crop wheat --model mlp --device cpu")
    assert (done.status, done.err.count("\n")) == (1, 1)
    assert "ran out of memory" in done.err


def test_a_value_at_another_years_prices_says_so(forecaster):
    def label(year):
        return outlook.figures(forecaster.outlook("rice", state="Bihar", year=year), YIELD_UNITS["t/ha"])[1].label

    assert (label(2026), label(2027)) == ("Value", "Value at 2026-27 prices")
