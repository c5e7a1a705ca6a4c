"""`Forecaster`'s parts. Each lists functions of the layers below, given the engine; they are documented there."""

from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd

from cropcore.analysis import (
    accuracy,
    coverage,
    curves,
    holdings,
    insurance,
    irrigated_share,
    monsoons,
    presets,
    season,
    track_record,
    typed_weather,
)  # fmt: skip
from cropcore.analysis.held import Held
from cropcore.analysis.paid_claims import PaidClaims
from cropcore.analysis.planning import switch
from cropcore.analysis.reliability import Reliability
from cropcore.forecast import batch
from cropcore.forecast.engine import Engine
from cropcore.forecast.result import Forecast
from cropcore.reports import export, files
from cropcore.sources import claims, download, pins, stored_records
lazy from cropcore.analysis.explain import (
    attention,
    baseline,
    effects,
    explanation,
    fuzzy,
    gradients,
    importance,
    methods,
    networks,
    players,
)  # fmt: skip
lazy from cropcore.intake import readers, whole_months
lazy from cropcore.models.fuzzy import editing, graph, relative, words
lazy from cropcore.models.fuzzy.rules import RuleBase
lazy from cropcore.models.fuzzy.sets import Term
lazy from cropcore.sources import power, update, web

type Answers = Mapping[str, str] | None


class Data:
    """What the forecasts rest on, and newer data from publishers and users."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.reach, self.cleaning_changes = partial(holdings.reach, engine), partial(holdings.cleaning_changes, engine)
        self.coverage = partial(holdings.coverage, engine)
        self.borrowed = partial(holdings.borrowed, engine.bundle)
        self.recent_weather = partial(holdings.recent_weather, engine)
        self.credits = pins.credit_table
        self.pull, self.is_pull_current = download.pull, stored_records.is_current
        self.file_content = readers.file_content
        self.read_scenarios = readers.read_scenarios
        self.parse_yields = insurance.parse_yields
        self.weather_source, self.weather_place = power.NAME, power.place

    def read(self, content: bytes, name: str, answers: Answers = None) -> readers.Reading:
        engine, ministry = self._engine, stored_records.load()
        return readers.read(
            content, name, lambda: engine.series.offline.climate, answers, ministry, engine.bundle.last_areas
        )

    def read_weather(
        self, content: bytes, name: str, answers: Answers, district_codes: Sequence[int], window: Sequence[int]
    ) -> readers.Reading:
        climate = self._engine.series.offline.climate
        return readers.read_weather(content, name, climate, answers, district_codes=district_codes, window=window)

    def read_forecasts(self, content: bytes, name: str, answers: Answers = None) -> readers.Reading:
        return readers.read_forecasts(content, name, answers, stored_records.load())

    def whole_months(self, weather: pd.DataFrame) -> pd.DataFrame:
        return whole_months.of(weather, self._engine.series.offline.climate)

    def replaced_by(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The values, the ministry's or the user's, that adding these rows would replace."""
        return self._engine.additions.replaced_by(rows, stored_records.load())

    def update(self, progress: web.Progress | None = None) -> update.Outcome:
        """Gets the publishers' newest weather and yields, and stores them for all later forecasts."""
        return update.run(self._engine.bundle.climate, progress)

    def fetch_weather(self, district_codes: Sequence[int], progress: web.Progress | None = None) -> pd.DataFrame:
        return power.observations(district_codes, self._engine.bundle.climate, progress)


class Past:
    """Past seasons: what was harvested, what was forecast, and how the forecasts did."""

    def __init__(self, engine: Engine) -> None:
        self.track_record = partial(track_record.of, engine)
        self.seasons = partial(track_record.past_seasons, engine)
        self.before_sowing_t_ha = partial(accuracy.before_sowing_t_ha, engine)
        self.harvests_pct = partial(season.recorded_pct, engine)
        self.bands = partial(coverage.nested_yields, engine)
        self.held = partial(Held.of, engine.bundle)
        self.total_coverage = partial(coverage.of_totals, engine.bundle)
        self.claims = partial(Reliability.of, engine)
        self.paid_claims, self.has_paid_claims = partial(PaidClaims.of, engine), claims.is_pulled
        self.training_curve = partial(accuracy.training_curve, engine.bundle)
        climate = engine.series.offline.climate
        self.monsoons_pct = partial(monsoons.departures_pct, climate)
        self.deficient_monsoons_pct = partial(monsoons.deficient, climate)
        self.deficient_below_pct = monsoons.threshold_pct


class WhatIf:
    """What a what-if's controls and views need, besides `Forecaster.impact` and its like."""

    def __init__(self, engine: Engine) -> None:
        self.weather_years = partial(presets.weather_years, engine.series.offline.climate)
        self.months = season.months
        self.next_year, self.is_sown_with = switch.next_year, switch.is_sown_with
        self.typed_months = partial(typed_weather.months, engine)
        self.with_cell = typed_weather.with_cell
        self.keeping_typed = typed_weather.keeping_typed
        self.reports_in = typed_weather.reports_in
        self.irrigated_share = partial(irrigated_share.of_place, engine)
        self.irrigated_shares = partial(irrigated_share.by_district, engine)
        self.curve_sample = curves.sample
        self.batch_summary = batch.summary


class Explanations:
    """Why a forecast is what it is. Only the methods load torch."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.check, self.suitable, self.weather_variables = methods.check, networks.SUITABLE, players.WEATHER
        self.answer = partial(methods.explain, engine)
        self.effects = partial(effects.shap, engine)
        self.importance, self.sampled_rows = partial(importance.over, engine), importance.SAMPLE_ROWS
        self.sampled_years = partial(importance.sampled_years, engine)
        self.steps_t_ha = partial(baseline.steps_t_ha, engine)
        self.levels_t_ha = partial(baseline.levels_t_ha, engine)
        self.earlier_yields = partial(baseline.earlier_yields, engine)
        self.why_empty = partial(explanation.why_empty, engine)
        self.latest_observed = partial(explanation.latest_observed, engine)
        self.hindsight = explanation.hindsight

    def gradients(self, forecast: Forecast) -> explanation.Explanation:
        return gradients.integrate(self._engine, forecast)

    def completeness(self, integrated: explanation.Explanation) -> tuple[bool, float]:
        """Whether integrated gradients add up, and the tolerance."""
        return gradients.is_complete(integrated), gradients.TOLERANCE

    def attention(self, forecast: Forecast) -> attention.Attention:
        return attention.read(self._engine, forecast)

    def pooling_by_crop(self, forecast: Forecast) -> pd.DataFrame:
        return attention.pooling_by_crop(self._engine, forecast)

    def pooling_against_normal(self, forecast: Forecast) -> pd.DataFrame:
        return attention.pooling_against_normal(self._engine, forecast)

    def faithfulness(self) -> dict[str, float]:
        return attention.faithfulness(self._engine.bundle)

    def month_bias(self, forecast: Forecast) -> tuple[pd.DataFrame, pd.DataFrame]:
        return attention.month_bias(self._engine, forecast)


class Fuzzy:
    """The fuzzy model's rules, its reasoning, and a user's own rules and words."""

    def __init__(self, engine: Engine) -> None:
        self.model, self.alphas, self.traits, self.tolerance = (
            fuzzy.MODEL,
            fuzzy.ALPHAS,
            relative.TRAITS,
            graph.TOLERANCE,
        )
        self.rules = partial(fuzzy.learned_rules, engine.bundle)
        self.cut_coverage_pct = partial(fuzzy.cut_coverage_pct, engine.bundle)
        self.graph_skill_pct = partial(fuzzy.graph_skill_pct, engine.bundle)
        self.read_words, self.typical_value, self.max_characters = words.read, words.typical_value, words.MAX_CHARACTERS
        self.to_table, self.from_table, self.any_word = editing.to_table, editing.from_table, editing.ANY
        self.to_file, self.from_file = editing.to_file, editing.from_file

    def reason(self, forecast: Forecast, base: RuleBase | None = None, stated: Sequence[Term] = ()) -> fuzzy.Reasoning:
        """Of one district's forecast by the fuzzy model; by default with the learned rules."""
        learned = self.rules(forecast.query.crop)
        return fuzzy.Reasoning(forecast, learned, base or learned, stated)


class Files:
    """Results as files. They need no bundle, so `Forecaster.files` works on the class too."""

    def __init__(self) -> None:
        self.to_csv, self.to_json, self.readable = export.to_csv, export.to_json, export.readable
        self.csv_file, self.labelled = export.csv_file, export.labelled
        self.content, self.save, self.name = files.content, files.save, files.name
        self.missing_letters, self.suffix_of = files.missing_letters, files.suffix_of
        self.media_types = files.MEDIA_TYPES
