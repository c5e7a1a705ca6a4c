"""The advance estimate: parts → sowing report → overrules → sums → revisions. docs/estimate.md is its manual."""
