import pandas as pd
import pytest

from cropcore import InputError, ObservedMonth, Scenario
from cropcore.errors import RecordsNeededError
from cropcore.forecast import notes
from cropcore.intake.additions import Additions
from cropcore.models.registry import MODELS

LUDHIANA = {"crop": "wheat", "district": "Ludhiana", "year": 2026}


def width(rows):
    return ((rows.upper_t_ha - rows.lower_t_ha) / rows.yield_t_ha).mean()


@pytest.mark.parametrize("model", MODELS)
def test_every_model_forecasts_a_district_as_it_does_within_its_state(forecaster, model):
    alone = forecaster.forecast(**LUDHIANA, model=model).iloc[0]
    together = forecaster.forecast("wheat", state="Punjab", year=2026, model=model).set_index("district")
    assert 3 < alone.lower_t_ha < alone.yield_t_ha < alone.upper_t_ha < 7
    assert together.yield_t_ha["Ludhiana"] == pytest.approx(alone.yield_t_ha, rel=1e-5)


@pytest.mark.parametrize("band", ["scaled", "constant", "aci"])
def test_a_past_season_shows_its_backtest(forecaster, band):
    asked, columns = {"state": "Punjab", "level": 80, "band": band}, ["yield_t_ha", "lower_t_ha", "upper_t_ha"]
    shown = forecaster.forecast("wheat", year=2019, **asked).set_index("district_code")
    tested = forecaster.backtest("wheat", **asked).query("year == 2019").set_index("district_code")
    pd.testing.assert_frame_equal(shown[columns], tested.loc[shown.index, columns], rtol=1e-5)


def test_a_new_district_borrows_with_a_wider_band_and_says_so(forecaster):
    new, parent = (forecaster.predict("wheat", district=name, year=2026) for name in ("Maihar", "Satna"))
    assert new.yield_t_ha == pytest.approx(parent.yield_t_ha, rel=0.3)
    assert width(new.table) > width(parent.table)
    assert "comes from neighbours" in str(new.cautions[0])


def test_bands_widen_with_the_gap_and_say_when_they_are_extrapolated(forecaster, monkeypatch):
    assert width(forecaster.backtest("rice", model="blend", gap=3)) > width(forecaster.backtest("rice", model="blend"))
    monkeypatch.setattr(notes, "GAPS", (1, 2, 3))
    cautions = (forecaster.predict("rice", state="Goa", year=year, level=77).cautions for year in (2026, 2027))
    assert ["range is extrapolated" in " ".join(map(str, each)) for each in cautions] == [False, True]


def test_only_observed_weather_shortens_the_lead(forecaster):
    def lead(**options):
        return forecaster.forecast("wheat", district="Ludhiana", **options).lead_months[0]

    assert lead(year=2027, scenario=Scenario(temperature_c=2, weather_like=2021)) == 12
    assert lead(year=2027, scenario=Scenario(observed=[ObservedMonth("dec", rain_mm=10)])) == 11
    assert lead(year=2023, as_of="2024-01") == 3


def test_an_amount_and_its_departure_give_the_same_forecast(forecaster):
    march = forecaster.climate.normal_table(36).loc[2]
    amounts = ObservedMonth("mar", mean_temperature_c=march.temperature_c + 3, rain_mm=march.rain_mm * 2)
    reports = (amounts, ObservedMonth("2027-03", temperature_c=3, rain_pct=100, district_code=36))
    one, other = (forecaster.predict(**LUDHIANA, scenario=Scenario(observed=[month])) for month in reports)
    assert one.yield_t_ha == pytest.approx(other.yield_t_ha, rel=1e-5)
    assert one.yield_t_ha < 0.99 * forecaster.predict(**LUDHIANA).yield_t_ha


@pytest.mark.parametrize("model", ["blend", "cat"])
def test_weather_after_harvest_has_no_effect(forecaster, model):
    may = pd.DataFrame([{"district_code": 36, "month": 24 * 12 + 4, "temperature_c": 9, "rain_pct": -90, "ndvi": None}])
    told = forecaster.with_additions(Additions().add("may", may))
    same, moved = (
        [each.forecast("wheat", district=36, year=year, model=model).yield_t_ha[0] for each in (forecaster, told)]
        for year in (2023, 2024)
    )
    assert same[0] == same[1]
    assert moved[0] != moved[1]


def test_weather_beyond_experience_is_flagged(forecaster):
    flags = [forecaster.forecast(**LUDHIANA, scenario=Scenario(temperature_c=c)).beyond_experience[0] for c in (0.2, 4)]
    assert flags == [False, True]


def test_a_states_band_is_narrower_than_its_districts_bounds_added_up(forecaster):
    forecast = forecaster.predict("rice", state="Bihar", year=2026)
    rows = forecast.table
    total = forecast.total(rows.area_ha)
    assert total.production_t == pytest.approx(rows.area_ha @ rows.yield_t_ha)
    assert rows.area_ha @ rows.lower_t_ha < total.lower_t < total.upper_t < rows.area_ha @ rows.upper_t_ha


def test_a_past_five_year_mean_needs_the_records(forecaster):
    with pytest.raises(RecordsNeededError):
        forecaster.forecast("wheat", year=2019, model="mean5")


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"crop": "tea"}, "crop"),
        ({"crop": "soybean"}, "crop"),
        ({"year": 2014}, "year"),
        ({"year": "2026-28"}, "year"),
        ({"level": 100}, "level"),
        ({"level": "ninety"}, "level"),
        ({"scenario": {"snow_pct": 3}}, "scenario"),
        ({"scenario": "dry"}, "scenario"),
        ({"model": "oracle"}, "model"),
        ({"as_of": "August"}, "as_of"),
        ({"scenario": Scenario(weather_like=2030)}, "weather_like"),
    ],
)
def test_a_bad_question_names_its_field(forecaster, options, field):
    with pytest.raises(InputError) as refusal:
        forecaster.forecast(**LUDHIANA | options)
    assert refusal.value.field == field


def test_a_districts_own_report_outranks_one_for_all(forecaster):
    reports = [ObservedMonth("jul", rain_mm=20, district_code=36), ObservedMonth("jul", rain_pct=0)]
    forecast = forecaster.predict("rice", state="Punjab", year=2026, scenario=Scenario(observed=reports))
    weather = forecast.drivers.weather
    july_mm = weather.rain_mm[weather.window.calendar_months == 6]
    assert july_mm[forecast.places.district_code == 36] == pytest.approx(20, rel=1e-4)
    assert july_mm[forecast.places.district_code != 36].min() > 50


@pytest.mark.parametrize("known", [{"year": 2026, "as_of": "2026-07"}, {"year": 2027}])
def test_a_dry_remainder_leaves_earlier_months_alone(forecaster, known):
    def rain_pct(remaining):
        scenario = Scenario(remaining=remaining, observed=[ObservedMonth("jul", rain_pct=5)] * ("as_of" not in known))
        return forecaster.predict("rice", district="Patna", scenario=scenario, **known).drivers.weather.departures[
            0, :, 1
        ]

    assert rain_pct("dry") == pytest.approx([*rain_pct("normal")[:7], *[-30] * 5])
