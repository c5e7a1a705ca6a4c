import numpy as np
import pytest
import shap
from matplotlib import pyplot

from cropcore import Scenario

UNKNOWN_SEASON = {"crop": "wheat", "state": "Punjab", "year": 2027}
WARM_MARCH = Scenario(temperature_c=2, months="mar")


@pytest.fixture
def labels():
    """Draws with one of shap's plots, and returns the text beside the rows."""
    pyplot.switch_backend("agg")

    def drawn(plot, explanation):
        plot(explanation, show=False)
        pyplot.gcf().canvas.draw()
        found = " ".join(label.get_text() for axes in pyplot.gcf().axes for label in axes.get_yticklabels())
        pyplot.close("all")
        return found

    return drawn


def test_a_place_runs_from_a_normal_year_to_its_forecast(shipped, labels):
    found = shipped.shap_explanation(**UNKNOWN_SEASON, scenario=WARM_MARCH)
    normal, warm = (shipped.predict(**UNKNOWN_SEASON, scenario=s).mean_with_band[0] for s in (None, WARM_MARCH))
    assert warm < normal - 0.01
    assert [found.base_values, *found.values] == pytest.approx([normal, warm - normal], abs=1e-4)
    for plot in (shap.plots.waterfall, shap.plots.bar):
        assert "+2 °C = March temperature" in labels(plot, found)


def test_a_place_has_the_figures_of_the_table(shipped):
    options = {"crop": "soybean", "district": "Latur", "year": 2015}
    found, table = shipped.shap_explanation(**options), shipped.explain(**options)
    assert (found.feature_names, found.values.tolist()) == (table.driver.tolist(), table.effect_t_ha.tolist())


@pytest.mark.parametrize("model", ["blend", "mlp"])
def test_each_row_is_its_districts_own_explanation(shipped, labels, model):
    options = {"crop": "wheat", "year": 2021, "model": model}
    found = shipped.shap_explanation(**options, state="Punjab", by_district=True)
    rows = shipped.forecast(**options, state="Punjab")
    assert list(found.instance_names) == rows.district.tolist()
    assert found.base_values + found.values.sum(axis=1) == pytest.approx(rows.yield_t_ha.to_numpy(), abs=1e-4)
    row = found[rows.district.tolist().index("Ludhiana")]
    alone = shipped.explain(**options, district="Ludhiana").set_index("driver").reindex(found.feature_names).fillna(0)
    assert row.data == pytest.approx(alone.departure.to_numpy(), abs=1e-4)
    assert np.abs(row.values - alone.effect_t_ha).sum() < 0.08 * alone.effect_t_ha.abs().sum()
    for plot, shown in ((shap.plots.beeswarm, found), (shap.plots.bar, found), (shap.plots.waterfall, row)):
        assert "March temperature" in labels(plot, shown)


@pytest.mark.parametrize(("by_district", "plot"), [(False, shap.plots.waterfall), (True, shap.plots.beeswarm)])
@pytest.mark.filterwarnings("ignore:Attempting to set identical")
def test_nothing_to_explain_is_drawn_as_zeros(shipped, labels, by_district, plot):
    found = shipped.shap_explanation(**UNKNOWN_SEASON, by_district=by_district)
    assert not found.values.any()
    assert "rain" in labels(plot, found)
