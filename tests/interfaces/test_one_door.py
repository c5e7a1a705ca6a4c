"""What import-linter cannot see of the rule that interfaces go through `Forecaster`."""

import ast
from pathlib import Path

import pytest

import cropcore
from cropcore import InputError, Scenario

ROOT = Path(__file__).parents[2]
FOLDERS = ("components", "pages", "cropcore/api", "cropcore/cli")


def test_no_interface_reaches_for_the_engine_or_the_bundle():
    paths = [path for folder in FOLDERS for path in (ROOT / folder).rglob("*.py")]
    reached = [
        (path.name, ast.unparse(node))
        for path in paths
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute) and node.attr in ("engine", "_engine", "bundle")
    ]
    assert ("options.py", "self.bundle") in reached  # the option of that name
    assert set(reached) - {("options.py", "self.bundle")} == set()


def test_every_lazy_name_exists():
    assert all(getattr(cropcore, name) is not None for name in cropcore.__all__)


def test_a_forecast_stands_for_its_question_and_takes_no_other_options(forecaster):
    options = {"state": "Punjab", "model": "linear", "scenario": Scenario(temperature_c=2)}
    forecast = forecaster.predict("wheat", **options)
    assert forecaster.outlook(forecast).table.equals(forecaster.outlook("wheat", **options).table)
    with pytest.raises(InputError) as refusal:
        forecaster.outlook(forecast, state="Bihar")
    assert refusal.value.field == "state"
