"""Crop yield forecasts for India's districts: `Forecaster`, what it takes, what it returns and what it raises."""

from cropcore import openmp

# Lazy, so that `cropcore --help` does not wait for pandas, nor a forecast for torch.
lazy from cropcore.analysis.accuracy import Accuracy
lazy from cropcore.analysis.choices import Choices
lazy from cropcore.analysis.coverage import Coverage
lazy from cropcore.analysis.curves import Lever
lazy from cropcore.analysis.estimate.overrules import Overrule
lazy from cropcore.analysis.estimate.result import Estimate
lazy from cropcore.analysis.explain.attention import Attention
lazy from cropcore.analysis.explain.explanation import Explanation
lazy from cropcore.analysis.explain.fuzzy import Reasoning
lazy from cropcore.analysis.held import Held
lazy from cropcore.analysis.impact import Impact
lazy from cropcore.analysis.insurance import Cover
lazy from cropcore.analysis.outlook import Outlook
lazy from cropcore.analysis.overview import Overview
lazy from cropcore.analysis.planning.climate import ClimateChange
lazy from cropcore.analysis.planning.score import Scorecard
lazy from cropcore.analysis.planning.switch import Switch
lazy from cropcore.analysis.season import Rainfall
lazy from cropcore.analysis.state_cover import StateCover
lazy from cropcore.analysis.summary import Summary
lazy from cropcore.analysis.track_record import Score, TrackRecord
lazy from cropcore.analysis.watch import Watch
lazy from cropcore.errors import CropcoreError, InputError, RecordsNeededError
lazy from cropcore.features.scenario import ObservedMonth, Scenario
lazy from cropcore.forecast.batch import Batch, CaseError
lazy from cropcore.forecast.query import Options, Query
lazy from cropcore.forecast.result import Forecast
lazy from cropcore.forecaster import Forecaster, constants
lazy from cropcore.intake.additions import Additions
lazy from cropcore.intake.readers import Question, Reading
lazy from cropcore.messages import Message
lazy from cropcore.models.fuzzy.graph import Edge
lazy from cropcore.models.fuzzy.rules import RuleBase
lazy from cropcore.models.fuzzy.sets import Term
lazy from cropcore.models.fuzzy.sets import Variable as FuzzyVariable
lazy from cropcore.models.registry import MODELS
lazy from cropcore.reports.letterhead import Letterhead
lazy from cropcore.sources.web import FetchError
lazy from cropcore.text.languages import in_language
lazy from cropcore.workspaces import Workspaces
lazy from cropcore.workspaces.storage import WorkspaceError
lazy from cropcore.workspaces.workspace import Workspace

__version__ = "0.2.0"
__all__ = [
    "MODELS", "Accuracy", "Additions", "Attention", "Batch", "CaseError", "Choices", "Cover", "Coverage",
    "CropcoreError", "Edge", "Estimate", "Explanation", "FetchError", "Forecast", "Forecaster", "FuzzyVariable",
    "Held", "Impact", "InputError", "Letterhead", "Lever", "Message", "ObservedMonth", "Options", "Outlook", "Overrule",
    "Query", "Question", "Rainfall", "Reading", "Reasoning", "RecordsNeededError", "RuleBase", "Scenario", "Score",
    "Summary", "Term", "TrackRecord", "Workspace", "WorkspaceError", "Workspaces", "constants", "in_language",
]  # fmt: skip
__all__ += ["ClimateChange", "Overview", "Scorecard", "StateCover", "Switch", "Watch"]

openmp.let_copies_coexist()
