import importlib.util
import json
import shutil
from functools import cache

import numpy as np
import pandas as pd
import pytest

from cropcore import Forecaster
from cropcore.errors import BundleError
from cropcore.forecast.bundle import SHIPPED
from cropcore.models.registry import MODELS


def test_the_shipped_bundle_is_whole_small_and_free_of_pickles(bundle):
    files = [bundle.file(name) for name in bundle.manifest.files]
    assert bundle.manifest.models == list(MODELS)
    assert sum(path.stat().st_size for path in files) < 50e6
    assert {path.suffix for path in files} == {".json", ".parquet", ".safetensors", ".ubj"}


@pytest.mark.parametrize("name", ["manifest.json", "histories.parquet", "models/linear/fitted/linear.safetensors"])
def test_a_damaged_file_is_named(tmp_path, name):
    others = shutil.ignore_patterns(*(set(MODELS) - {"linear"}))
    path = shutil.copytree(SHIPPED, tmp_path / "copy", ignore=others) / name
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(BundleError, match=f"damaged .{name}"):
        Forecaster.load(tmp_path / "copy").forecast("wheat", model="linear")


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format_version": 3}))
    with pytest.raises(BundleError, match="later cropcore"):
        Forecaster.load(tmp_path)


@pytest.fixture(scope="module")
def score(shared, forecaster):
    """The benchmark's own scorer: a model's cases, and its scores by crop."""
    spec = importlib.util.spec_from_file_location("score", shared / "benchmark/score.py")
    scorer = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(scorer)
    cases = {gap: scorer.cases(*scorer.TESTS[test]) for gap, test in {1: "harvest", 3: "late-records"}.items()}

    @cache
    def of(model, gap=1):
        rows = scorer.join(forecaster.backtest(model=model, gap=gap), cases[gap])
        return rows, scorer.by_crop(rows)

    return of


@pytest.mark.parametrize("name", [name for name, entry in MODELS.items() if not entry.is_naive])
def test_skill_on_the_benchmark_is_what_the_bundle_claims(score, forecaster, name):
    """The bundle's naive methods see cleaned records, so its sugarcane, whose slips are mended, claims less."""
    rows, by_crop = score(name, 3)
    assert 6 < by_crop["skill_%"].mean() < 18
    claimed = forecaster.metrics(name).query("lead == 0 and gap == 3")
    claimed = claimed[claimed[["state", "year"]].isna().all(axis=1)].merge(rows[["crop", "season"]].drop_duplicates())
    claimed = claimed.set_index("crop").loc[by_crop.index]
    assert claimed.coverage_pct.tolist() == pytest.approx(by_crop["coverage_%"].tolist(), abs=0.3)
    overstated = claimed.skill_pct - by_crop["skill_%"]
    assert overstated.max() < 1.5
    assert overstated.drop("sugarcane").mean() == pytest.approx(0, abs=0.3)


@pytest.mark.parametrize("gap", [1, 3])
@pytest.mark.parametrize("name", [name for name, entry in MODELS.items() if entry.is_neural])
def test_a_network_alone_comes_close_to_the_blend(score, name, gap):
    own, blend = (score(model, gap)[1]["skill_%"].mean() for model in (name, "blend"))
    assert own > blend - (0.5 if name in ("cat", "crossformer") else 2)


@pytest.mark.parametrize("name", ["blend", "cat"])
def test_bands_hold_on_the_benchmark(score, name):
    rows, by_crop = score(name)
    assert 0.88 <= rows.yield_t_ha.between(rows.lower, rows.upper).mean() <= 0.92
    assert by_crop["coverage_%"].between(86, 95).all()


def test_state_totals_hold_the_benchmarks_harvests(shared, forecaster):
    """On the areas really sown, since the band is for yield alone."""
    records, held = pd.read_csv(shared / "benchmark/records.csv").query("year >= 2015"), []
    for (crop, year), harvests in records[records.crop.isin(["rice", "wheat", "maize", "chickpea"])].groupby(
        ["crop", "year"]
    ):
        forecast = forecaster.predict(crop, year=year)
        rows = forecast.places.merge(harvests.drop(columns=["state", "district"]), how="left").fillna({"area_ha": 0})
        for _, state in rows[rows.area_ha > 0].groupby("state"):
            total = forecast.total(state.area_ha.reindex(rows.index, fill_value=0))
            held.append(total.lower_t <= state.area_ha @ state.yield_t_ha <= total.upper_t)
    assert len(held) > 600
    assert 0.85 <= np.mean(held) <= 0.95
