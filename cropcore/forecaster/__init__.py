"""The one door for pages, the command line and the API."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import pandas as pd
lazy from shap import Explanation

from cropcore.analysis import curves, season
from cropcore.analysis.accuracy import Accuracy, side_by_side
from cropcore.analysis.choices import Choices, available
from cropcore.analysis.coverage import Coverage
from cropcore.analysis.estimate import making
from cropcore.analysis.estimate.overrules import Overrule
from cropcore.analysis.estimate.result import Estimate
from cropcore.analysis.estimate.sowing import Report
from cropcore.analysis.explain import export
from cropcore.analysis.impact import Impact
from cropcore.analysis.insurance import DEFAULT_INDEMNITY_PCT, DEFAULT_SUM_INSURED_INR, Cover
from cropcore.analysis.outlook import Areas, Outlook
from cropcore.analysis.overview import Overview
from cropcore.analysis.planning import switch
from cropcore.analysis.planning.climate import ClimateChange
from cropcore.analysis.planning.score import Scorecard
from cropcore.analysis.planning.switch import DEFAULT_SHARE_PCT, Switch
from cropcore.analysis.planning.terms import Entered
from cropcore.analysis.state_cover import DEFAULT_INSURED_PCT, StateCover, Sums, Terms
from cropcore.analysis.summary import Summary
from cropcore.analysis.watch import Watch
from cropcore.analysis.watch.period import Period
from cropcore.catalog import districts
from cropcore.catalog.crops import Crop
from cropcore.errors import InputError
from cropcore.evidence.climate import Climate
from cropcore.features.scenario import listed
from cropcore.forecast import batch, query
from cropcore.forecast.bundle import Bundle
from cropcore.forecast.engine import Engine
from cropcore.forecast.manifest import Manifest
from cropcore.forecast.query import Options, Query
from cropcore.forecast.result import Forecast
from cropcore.forecaster import facets
from cropcore.forecaster.arguments import callback, of_type, whole, wrong_type
from cropcore.intake import additions as stored_additions
from cropcore.intake.additions import Additions
from cropcore.models import device as devices
from cropcore.models.registry import MODELS
from cropcore.uncertainty.horizons import USUAL_GAP
lazy from cropcore.intake.readers import Reading
lazy from cropcore.workspaces import Workspaces

# A crop's name, which `Options` may follow, or a forecast that has been made already.
type Subject = str | Forecast

_loading = threading.Lock()


class Forecaster:
    """Forecasts from one bundle and one user's additions. It is safe to share between threads.

    >>> forecaster = Forecaster.load(device="cpu")
    >>> forecaster.forecast("wheat", district="Ludhiana", year=2026)[["state", "season", "gap_years"]]
        state season  gap_years
    0  Punjab   rabi          3
    """

    files = facets.Files()

    def __init__(self, bundle: Bundle, device: str = "auto", additions: Additions | None = None) -> None:
        self.bundle = of_type(Bundle, bundle, "bundle")
        self.additions = Additions() if additions is None else of_type(Additions, additions, "additions")
        self.engine = Engine(bundle, devices.check(str(device)), self.additions)

    @classmethod
    def load(cls, bundle: Path | str | None = None, device: str = "auto") -> Forecaster:
        """The shipped bundle or the one in a folder, with what `cropcore data add` has stored."""
        if not isinstance(bundle, str | PathLike | None):
            raise wrong_type("bundle", Path.__name__)
        return cls(Bundle.open(bundle), device, stored_additions.load())

    @staticmethod
    def shared() -> Forecaster:
        """One for a server's visitors, on the shipped bundle. It is loaded again when the stored additions change."""
        stored = stored_additions.path()
        with _loading:
            return _shared(stored, stored.stat().st_mtime_ns if stored.exists() else 0)

    @staticmethod
    def workspaces(token: str | None = None) -> Workspaces:
        """This machine's saved workspaces or, with a visitor's secret, that visitor's."""
        return Workspaces(None if token is None else of_type(str, token, "token"))

    @cached_property
    def without_additions(self) -> Forecaster:
        return Forecaster(self.bundle, self.engine.device) if self.additions.items else self

    def with_additions(self, additions: Additions) -> Forecaster:
        """Another forecaster, with these on top of this one's additions. Keep it: it has its own caches."""
        combined = self.additions.extend(of_type(Additions, additions, "additions"))
        return self if combined is self.additions else Forecaster(self.bundle, self.engine.device, combined)

    def query(self, crop: str, **options: Unpack[Options]) -> Query:
        return query.resolve(self.bundle, crop, options)

    def predict(self, crop: Subject, **options: Unpack[Options]) -> Forecast:
        """The forecast with its distribution, total and drivers. `Options` lists what can be chosen."""
        if not isinstance(crop, Forecast):
            return self.run(self.query(crop, **options))
        if options:
            raise InputError("errors.options_with_forecast", field=next(iter(options)))
        return crop

    def run(self, question: Query) -> Forecast:
        return self.engine.run(of_type(Query, question, "question"))

    def forecast(self, crop: Subject, **options: Unpack[Options]) -> pd.DataFrame:
        """One row a district."""
        return self.predict(crop, **options).table

    def summary(self, crop: Subject, **options: Unpack[Options]) -> Summary:
        """The forecast beside the five-year mean and, for a past season, the harvest."""
        return Summary.of(self.engine, self.predict(crop, **options))

    def side_by_side(self, crop: Subject, models: list[str], **options: Unpack[Options]) -> pd.DataFrame:
        """The place's yield and band by each of these models."""
        names = [self.model_name(model) for model in listed(models, "models")]
        return side_by_side(self.engine, self.predict(crop, **options).query, names)

    def forecast_many(self, cases: batch.Cases, crop: str | None = None, **options: Unpack[Options]) -> pd.DataFrame:
        """A batch in one table. `crop` and `options` hold wherever a case does not say otherwise. A case that cannot
        be answered has one row, with the reason as its `error`."""
        return self.run_batch(cases, crop, **options).table

    def run_batch(self, cases: batch.Cases, crop: str | None = None, **options: Unpack[Options]) -> batch.Batch:
        """`forecast_many`'s table, with the errors as objects."""
        return batch.run(self.engine, cases, {"crop": crop, **options})

    def explain(self, crop: Subject, method: str = "shap", **options: Unpack[Options]) -> pd.DataFrame:
        """By "shap" or "ig", effects that add up to the forecast less a normal year's; or "attention" weights."""
        return self.explanations.answer(self.predict(crop, **options), str(method)).table

    def shap_explanation(self, crop: Subject, by_district: bool = False, **options: Unpack[Options]) -> Explanation:
        """For shap's own plots: the place's SHAP values in t/ha, or a row of them for each district."""
        exported = export.of_districts if of_type(bool, by_district, "by_district") else export.of_place
        return exported(self.engine, self.predict(crop, **options))

    def overview(self, *, progress: Callable[[int, int], None] | None = None, **options: Unpack[Options]) -> Overview:
        """All of one district's crops, by default in the latest crop year whose kharif is sown."""
        return Overview.of(self.engine, self.query(self.bundle.crops[0].name, **options), callback(progress))

    def outlook(
        self,
        crop: Subject,
        areas_ha: Areas | None = None,
        inr_per_quintal: float | None = None,
        **options: Unpack[Options],
    ) -> Outlook:
        """Each district's area, yield and production, with their sum. `areas_ha` replaces sown areas, by district."""
        return Outlook.of(self.engine, self.predict(crop, **options), areas_ha, inr_per_quintal)

    def estimate(
        self,
        *,
        areas: Report | None = None,
        overrules: Sequence[Overrule | Mapping[str, Any]] = (),
        targets_t: Mapping[str, float | str] | None = None,
        progress: Callable[[int, int], None] | None = None,
        **options: Unpack[Options],
    ) -> Estimate:
        """Every crop and season of a state, or of India by state. `areas` is a sowing report, one row a district."""
        return making.make(self.engine, options, areas, overrules, callback(progress)).with_targets(targets_t or {})

    def estimated(self, **options: Unpack[Options]) -> tuple[str, int]:
        """The place and year that `estimate` would take these options for, by which a workspace keeps those issued."""
        return making.place_and_year(self.engine, options)

    def insure(
        self,
        crop: Subject,
        *,
        indemnity_pct: float = DEFAULT_INDEMNITY_PCT,
        sum_insured_inr: float = DEFAULT_SUM_INSURED_INR,
        yields_kg_ha: Sequence[float] | None = None,
        threshold_kg_ha: float | None = None,
        **options: Unpack[Options],
    ) -> Cover:
        """One district's PMFBY claim. Without seven yields or a notified threshold it needs the records."""
        return Cover.of(
            self.engine.evidence,
            self.predict(crop, **options),
            indemnity_pct,
            sum_insured_inr,
            yields_kg_ha,
            threshold_kg_ha,
        )

    def switch(
        self,
        from_crop: str,
        to_crop: str,
        share_pct: float = DEFAULT_SHARE_PCT,
        terms: Entered | None = None,
        **options: Unpack[Options],
    ) -> Switch:
        """A share of one crop's area moved to another, by default in the next season to be sown. `terms` replace the
        listed prices, costs and water needs, as in `{"maize": {"inr_per_quintal": 2000}}`."""
        asked = self.query(from_crop, **options)
        # Weather that is reported, or looked back on, is that of the season under way.
        if options.get("year") is None and asked.as_of is None and not asked.scenario.observed:
            asked = replace(asked, year=switch.next_year(asked.crop, asked.state))
        return Switch.of(self.engine, asked, to_crop, share_pct, terms)

    def climate_change(self, crop: Subject, climate: str | None = None, **options: Unpack[Options]) -> ClimateChange:
        """The mean yield and the chance of a bad year in a `climate` such as 'ssp245:2050', or in the scenario's."""
        return ClimateChange.of(self.engine, self.predict(crop, **options), climate)

    def score(
        self, forecasts: Path | str | pd.DataFrame | Reading, gap: int = 1, model: str | None = None
    ) -> Scorecard:
        """Someone's past forecasts beside the five-year mean and ours, made from district records `gap` years older.
        To answer a file's questions, give what `data.read_forecasts` returns."""
        if isinstance(forecasts, str | PathLike):
            forecasts = self.data.read_forecasts(self.data.file_content(Path(forecasts)), Path(forecasts).name)
        elif isinstance(forecasts, pd.DataFrame):
            forecasts = self.data.read_forecasts(self.files.csv_file(forecasts), "table")
        reading = of_type(Reading, forecasts, "forecasts")
        return Scorecard.of(self.engine, reading, self.model_name(model), whole(gap, "gap"))

    def insure_state(
        self,
        crop: str | None = None,
        *,
        indemnity_pct: float = DEFAULT_INDEMNITY_PCT,
        insured_pct: float = DEFAULT_INSURED_PCT,
        sums_inr_ha: Sums | None = None,
        progress: Callable[[int, int], None] | None = None,
        **options: Unpack[Options],
    ) -> StateCover:
        """A state's or India's PMFBY claims by district and crop, with the total's bad years. It needs the records.
        Without a `crop` or a `season` it covers them all. `sums_inr_ha` replaces assumed sums insured, by crop."""
        terms = Terms.checked(indemnity_pct, insured_pct, sums_inr_ha)
        return StateCover.of(self.engine, query.resolve_crops(self.bundle, crop, options), terms, callback(progress))

    def watch(
        self,
        *,
        state: str | None = None,
        year: int | str | None = None,
        as_of: str | None = None,
        since: str | None = None,
        model: str | None = None,
        inr_per_quintal: Mapping[str, float | str] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Watch:
        """The losses building in all crops in the ground, by default as of the last month with observed rain, and
        their change since the month before. `inr_per_quintal` replaces support prices, by crop."""
        state = districts.find_state(str(state)) if state else None
        period = Period.of(self.climate, state, year, as_of, since)
        return Watch.of(self.engine, state, period, self.model_name(model), inr_per_quintal, callback(progress))

    def backtest(
        self, crop: str | None = None, gap: int = 1, with_estimate: bool = False, **options: Unpack[Options]
    ) -> pd.DataFrame:
        """One model's out-of-time forecasts for every past year, from records `gap` years older and the states'
        estimates to the year before or, `with_estimate`, the year itself; without a crop, for all crops and seasons."""
        asked = self.query(crop or self.bundle.crops[0].name, **options)
        wanted = [asked.crop] if crop else self.bundle.crops
        gap, with_estimate = whole(gap, "gap"), of_type(bool, with_estimate, "with_estimate")
        tables = [self.engine.backtests.table(replace(asked, crop=each), gap, with_estimate) for each in wanted]
        return pd.concat(tables, ignore_index=True)

    def backtest_states(self, crop: str | None = None, **options: Unpack[Options]) -> pd.DataFrame:
        """One model's out-of-time forecasts of each state's whole year, from its estimates to the year before."""
        asked = self.query(crop or self.bundle.crops[0].name, **options)
        wanted = [asked.crop] if crop else [each for each in self.bundle.crops if each.is_default]
        rows = pd.concat([self.engine.backtests.states(replace(asked, crop=each)) for each in wanted])
        rows.insert(0, "model", asked.model)
        return rows.drop(columns="basis").reset_index(drop=True)

    def metrics(self, model: str) -> pd.DataFrame:
        """The backtest's scores, one row a group. A missing `crop`, `state`, `district_code` or `year` means all.
        `lead` indexes `horizons.LEADS`; only lead 0, at gaps of 1 and 3, is broken down by place and year."""
        rows = self.bundle.table(f"models/{self.model_name(model)}/metrics")
        return rows.assign(**rows.crop.str.extract(r"(?P<crop>\w+) (?P<season>\w+)"))

    def impact(self, crop: Subject, inr_per_quintal: float | None = None, **options: Unpack[Options]) -> Impact:
        """What the scenario changes, in yield, tonnes and rupees; by default at the support price."""
        return Impact.of(self.engine, self.predict(crop, **options), inr_per_quintal)

    def response_curves(self, crop: Subject, **options: Unpack[Options]) -> pd.DataFrame:
        """The yield along each lever that the model uses, with the rest of the scenario held."""
        return curves.table(self.engine, self.predict(crop, **options))

    def rainfall(self, crop: Subject, **options: Unpack[Options]) -> dict[str, season.Rainfall]:
        """The rain so far, over the season and in the monsoon, each with IMD's class."""
        return season.rainfall(self.predict(crop, **options))

    def movement(self, crop: Subject, **options: Unpack[Options]) -> pd.DataFrame:
        """The forecast and its band as of each observed month."""
        return season.movement(self.engine, self.predict(crop, **options))

    def similar_years(self, crop: Subject, **options: Unpack[Options]) -> pd.DataFrame:
        """The past years whose weather was most like this season's."""
        return season.similar_years(self.engine, self.predict(crop, **options))

    def accuracy(self, crop: str, gap: int = USUAL_GAP, **options: Unpack[Options]) -> Accuracy:
        """Every model's backtest scores for the crop, in the state or India, from records 1 or 3 years old."""
        asked = self.query(crop, **options)
        if (gap := whole(gap, "gap")) not in (1, USUAL_GAP):
            raise InputError("errors.unknown_gap", field="gap", choices=["1", str(USUAL_GAP)], gap=gap)
        return Accuracy(self.bundle, asked.crop, asked.state, gap)

    def coverage(self, crop: str, shifted: bool = False, **options: Unpack[Options]) -> Coverage:
        """How the model's bands held for the crop, in the state or India. `shifted` adds a made-up shift."""
        return Coverage.of(self.bundle, self.query(crop, **options), of_type(bool, shifted, "shifted"))

    def available(self, year: int | None = None) -> pd.DataFrame:
        """The series that have a forecast in `year`, by default the last on offer: district, crop, season and area."""
        return available(self.engine, None if year is None else query.checked_year(year))

    @cached_property
    def choices(self) -> Choices:
        return Choices(self.engine)

    @cached_property
    def data(self) -> facets.Data:
        return facets.Data(self.engine)

    @cached_property
    def past(self) -> facets.Past:
        return facets.Past(self.engine)

    @cached_property
    def what_if(self) -> facets.WhatIf:
        return facets.WhatIf(self.engine)

    @cached_property
    def explanations(self) -> facets.Explanations:
        return facets.Explanations(self.engine)

    @cached_property
    def fuzzy(self) -> facets.Fuzzy:
        return facets.Fuzzy(self.engine)

    @property
    def manifest(self) -> Manifest:
        """The bundle's version, where its data ends, and what its checks left out."""
        return self.bundle.manifest

    @property
    def crops(self) -> list[Crop]:
        return self.bundle.crops

    @property
    def models(self) -> list[str]:
        return self.bundle.manifest.models

    @property
    def years(self) -> range:
        return query.offered_years()

    @property
    def climate(self) -> Climate:
        return self.engine.series.offline.climate

    @property
    def records(self) -> pd.DataFrame | None:
        """The ministry's records with the user's laid over them, or None until they have been downloaded."""
        return self.engine.evidence.records

    def model_name(self, name: str | None = None) -> str:
        """The name of a model of this bundle, given that or its label; by default the default's."""
        return self.bundle.check_model(None if name is None else str(name))

    def device_for(self, model: str) -> str:
        """Where the model runs, in words."""
        return devices.describe(self.engine.device) if MODELS[self.model_name(model)].is_neural else "CPU"


_shipped = cache(Bundle.open)


@lru_cache(1)
def _shared(_stored: Path, _modified_ns: int) -> Forecaster:
    return Forecaster(_shipped(), additions=stored_additions.load())
