"""A newer harvest, from its file to the forecast."""

import shutil

import pytest

from cropcore import Forecaster

PUNJAB = "forecast --crop wheat --state Punjab --year 2026 --model linear --format csv"


def test_added_yields_move_the_baseline_shorten_the_gap_and_step_aci(cropcore, pulled_home, home, tmp_path):
    home.mkdir()
    shutil.copy(pulled_home / "records.parquet", home)

    def alpha():
        forecaster = Forecaster.load(device="cpu")
        return 100 - forecaster.predict("wheat", state="Punjab", year=2026, model="linear", band="aci").drawn_level

    def add(name, yields):
        file = tmp_path / name
        yields[["state", "district", "crop", "year", "yield_t_ha"]].to_csv(file, index=False)
        return cropcore("data add", file)

    before, first_alpha = cropcore(PUNJAB).rows(), alpha()
    expected = cropcore(PUNJAB.replace("2026", "2025")).rows()

    add("as-forecast.csv", expected)
    after = cropcore(PUNJAB).rows()
    assert (before.gap_years.min(), after.gap_years.max()) == (2026 - Forecaster.load().manifest.last_record_year, 1)
    assert after.yield_t_ha.mean() == pytest.approx(before.yield_t_ha.mean(), rel=0.1)
    assert alpha() > first_alpha, "every yield was inside its band"

    poor = expected.assign(yield_t_ha=0.9 * expected.lower_t_ha)
    assert f"older values replaced: {len(poor)}" in add("poor.csv", poor).err
    assert cropcore(PUNJAB).rows().yield_t_ha.mean() < after.yield_t_ha.mean()
    assert alpha() < first_alpha, "every yield was outside its band"
    assert "nothing has changed" in add("poor-again.csv", poor).err

    # The districts add up to the state's forecast, so all of them fall once the state's estimate agrees.
    (file := tmp_path / "state.csv").write_text(
        f"state,crop,year,yield_t_ha\nPunjab,wheat,2025,{poor.yield_t_ha.mean()}"
    )
    cropcore("data add", file)
    assert (cropcore(PUNJAB).rows().yield_t_ha < after.yield_t_ha).all()

    cropcore("data undo")
    cropcore("data undo")
    assert cropcore(PUNJAB).rows().equals(after)
    cropcore("data undo")
    assert cropcore(PUNJAB).rows().equals(before)
