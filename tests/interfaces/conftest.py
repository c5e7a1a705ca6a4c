import io
from types import SimpleNamespace

import pandas as pd
import pytest

from cropcore import Forecaster
from cropcore.cli import main
from cropcore.forecast.bundle import Bundle


@pytest.fixture(scope="session")
def forecaster():
    return Forecaster(Bundle.open(), "cpu")


@pytest.fixture
def cropcore(capsys):
    """Runs the program, as in `cropcore("forecast --crop wheat", path)`. `rows()` reads its output as CSV."""

    def run(words, *more):
        status = main([*words.split(), *map(str, more)])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err, rows=lambda: pd.read_csv(io.StringIO(out)))

    return run
