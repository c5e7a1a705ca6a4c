import io

import pandas as pd
import pytest

from cropcore.cli import main

LUDHIANA = "--crop wheat --district Ludhiana --year 2027 --device cpu --format csv"


@pytest.fixture
def run(capsys):
    def table_and_notes(command):
        assert main(f"{command} {LUDHIANA}".split()) == 0
        printed = capsys.readouterr()
        return pd.read_csv(io.StringIO(printed.out)), printed.err

    return table_and_notes


@pytest.mark.parametrize("method", ["shap", "ig"])
def test_printed_effects_add_up_to_the_printed_forecasts(run, method):
    scenario = "--model cat --temperature=+3 --months feb,mar"
    change = run(f"forecast {scenario}")[0].yield_t_ha - run("forecast --model cat")[0].yield_t_ha
    table, notes = run(f"explain --method {method} {scenario}")
    assert set(table.driver) == {"February temperature", "March temperature"}
    assert change.item() < -0.05
    assert table.effect_t_ha.sum() == pytest.approx(change.item(), abs=1e-3)
    assert ("completeness error" in notes) == (method == "ig")


@pytest.mark.parametrize(
    ("options", "reason"),
    [("", "known yet"), ("--method ig --model mlp", "known yet"), ("--model mean5 --rain=-30", "past yields alone")],
)
def test_nothing_to_explain_prints_zeros_and_says_why(run, options, reason):
    table, notes = run(f"explain {options}")
    assert len(table.driver)
    assert not table.effect_t_ha.any()
    assert reason in notes


def test_attention_says_how_faithful_it_has_been(run):
    table, notes = run("explain --method attention --model cat")
    assert list(table.columns) == ["part", "driver", "weight"]
    assert "of all months' effects" in notes


def test_a_model_without_gradients_gets_one_sentence(capsys):
    assert main(f"explain --method ig {LUDHIANA}".split()) == 1
    (sentence,) = capsys.readouterr().err.splitlines()
    assert "choose the model cat" in sentence
