"""The limits, defaults and fixed lists that an interface needs to draw its controls and check its input."""

from cropcore.analysis import accuracy, coverage, curves, insurance, outlook, presets, state_cover, summary
from cropcore.analysis.estimate import overrules
from cropcore.analysis.planning import switch, terms
from cropcore.analysis.watch import period
from cropcore.catalog import prices
from cropcore.evidence import estimates, records
from cropcore.features import scenario
from cropcore.forecast import batch, query
from cropcore.models import registry
from cropcore.reports import letterhead
from cropcore.sources import claims
from cropcore.uncertainty import aci, calibration, conformal, horizons

# Questions
LEVELS, DEFAULT_LEVEL, BANDS = conformal.LEVELS, query.DEFAULT_LEVEL, calibration.BANDS
NAIVE_MODELS, LEADS, MAIN_AREA_PCT = registry.NAIVE, horizons.LEADS, summary.MAIN_AREA_PCT
MAX_CASES, OFFICIAL_LEVEL_YEAR = batch.MAX_CASES, estimates.OFFICIAL_LEVEL_YEAR
MIN_RECORD_HA = records.MIN_AREA_HA

# What-ifs
SCENARIO_FIELDS, CHANGES, REMAINING_RAIN_PCT = scenario.PARAMS, scenario.CHANGES, scenario.REMAINING_RAIN_PCT
LEVERS, EXAMPLE_PLANS, MONSOON_PCT_PER_C = curves.LEVERS, presets.EXAMPLE_PLANS, presets.MONSOON_PCT_PER_C
PRESETS, NO_WEATHER = (*presets.EVENTS, *presets.WARMING), presets.NO_WEATHER

# Outlooks
LOSS_COLUMNS = frozendict((pct, outlook.loss_column(pct)) for pct in outlook.LOSSES_PCT)
MAX_AREA_HA, MAX_INR_PER_QUINTAL = outlook.MAX_AREA_HA, prices.MAX_INR_PER_QUINTAL
MAX_LETTERHEAD_CHARS = letterhead.MAX_CHARS

# Advance estimates
OVERRULE_FIELDS = overrules.FIELDS
MAX_OVERRULES, MAX_REASON_CHARS = overrules.MAX_OVERRULES, overrules.MAX_REASON_CHARS

# Insurance
RECORDS, ENTERED, NOTIFIED = insurance.RECORDS, insurance.ENTERED, insurance.NOTIFIED
INDEMNITIES_PCT, DEFAULT_INDEMNITY_PCT = insurance.INDEMNITIES_PCT, insurance.DEFAULT_INDEMNITY_PCT
DEFAULT_SUM_INSURED_INR, MAX_SUM_INSURED_INR = insurance.DEFAULT_SUM_INSURED_INR, insurance.MAX_SUM_INSURED_INR
MAX_KG_HA, MAX_PASTED_CHARS = insurance.MAX_KG_HA, insurance.MAX_PASTED_CHARS
DEFAULT_INSURED_PCT, MAX_SUM_INR_HA = state_cover.DEFAULT_INSURED_PCT, state_cover.MAX_INR_HA
PAID_CLAIMS, PAID_CLAIMS_STATES = claims.DATASET, claims.STATES

# The crop watch
watch_months = period.months

# Plans
DEFAULT_SHARE_PCT, SHARE, TERMS, GAPS = switch.DEFAULT_SHARE_PCT, switch.SHARE, terms.TERMS, horizons.GAPS

# Accuracy and coverage
ENOUGH_CASES, USUAL_GAP = accuracy.ENOUGH_CASES, horizons.USUAL_GAP
NESTED_LEVELS, ACI_GAMMA = coverage.NESTED_LEVELS, aci.GAMMA
SHIFT_YEAR, SHIFT_FACTOR = coverage.SHIFT_YEAR, coverage.SHIFT_FACTOR
