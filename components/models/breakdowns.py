"""Where one model beats the five-year mean and where it loses: by year, lead, crop and state."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import streamlit as st

from components import charts, theme, visitor, widgets
from components.models.leaderboard import against_mean5
from components.selection import Selection
from cropcore.analysis import accuracy, monsoons
from cropcore.analysis.accuracy import Accuracy
from cropcore.catalog import crops
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import grouped
from cropcore.models.registry import MODELS
from cropcore.text import wording
from cropcore.uncertainty.horizons import LEADS

NAMED_LOSSES = 5
# A few tiny groups lose by hundreds of percent, and would flatten every other bar.
LONGEST_BAR_PCT = 50
MEASURE = "Lower RMSE (%)"


def verdict(chosen: Selection, scores: Accuracy) -> str:
    """For the line under the page's answer."""
    by_year = scores.by("year", chosen.model)
    if chosen.model == "mean5" or by_year.empty:
        return ""
    lost = accuracy.losses(by_year).year.sort_values()
    text = _losses([year_label(year) for year in lost], wording.counted(len(by_year), "year"))
    if chosen.state is None:
        return text
    in_india = replace(scores, state=None).leaderboard.skill_over_mean5_pct[chosen.model]
    return f"{text} Over all India, the model {against_mean5(in_india)}."


def show(chosen: Selection, scores: Accuracy) -> None:
    if chosen.model == "mean5":
        st.info("This view sets a model against the five-year mean. Choose another model to see it.")
        return
    place, dry = chosen.whole_state.place, monsoons.deficient(visitor.forecaster().climate, chosen.state).index
    left, right = st.columns(2, gap="large")
    with left:
        rows = scores.by("year", chosen.model)
        labels = [year_label(year) + " (deficient monsoon)" * (year in dry) for year in rows.year]
        _bars(f"By year, in {place}", "year", rows, labels)
        rows = scores.by("crop", chosen.model).sort_values("skill_over_mean5_pct", ascending=False)
        _bars(f"By crop, in {place}", "crop", rows, [crops.table()[i].phrase.capitalize() for i in rows.crop_index])
    with right:
        _leads(scores.by("lead", chosen.model))
        rows = scores.by("state", chosen.model).sort_values("skill_over_mean5_pct", ascending=False)
        _bars(f"By state, for {chosen.crop.phrase}", "state", rows, rows.state.tolist(), marked=chosen.state)
    st.caption(
        f"Bars are the {MODELS[chosen.model].label} model's, against the five-year mean. "
        "Point at one for its cases and coverage: "
        f"a group of few cases wins or loses largely by chance. Bars stop at −{LONGEST_BAR_PCT}%."
    )


def _losses(names: Sequence[str], groups: str) -> str:
    if not names:
        return f"The five-year mean did better in none of the {groups}."
    more = f" and {len(names) - NAMED_LOSSES} more" * (len(names) > NAMED_LOSSES)
    return f"The five-year mean did better in {len(names)} of {groups}: {', '.join(names[:NAMED_LOSSES])}{more}."


def _hover(rows: pd.DataFrame) -> list[str]:
    return [
        f"{wording.counted(cases, 'case')}<br>90% band held in {wording.percent(held_pct)}"
        for cases, held_pct in zip(rows.cases, rows.coverage_pct, strict=True)
    ]


def _bars(title: str, noun: str, rows: pd.DataFrame, labels: list[str], marked: str | None = None) -> None:
    if rows.empty:
        widgets.section(title, "Each has too few cases to be scored.")
        return
    rows, skill = rows.assign(label=labels), rows.skill_over_mean5_pct.clip(lower=-LONGEST_BAR_PCT)
    widgets.section(title, _losses(accuracy.losses(rows).label.tolist(), wording.counted(len(rows), noun)))
    style = {"orientation": "h", "hovertext": _hover(rows), "hoverinfo": "text", "cliponaxis": False}
    style |= {
        "text": [grouped(value, 0, signed=True) for value in rows.skill_over_mean5_pct],
        "textposition": "outside",
    }
    names = [f"<b>{label}</b>" if label == marked else label for label in labels]
    low, high = min(skill.min(), 0), max(skill.max(), 0)
    margin = 0.16 * (high - low)
    charts.show(
        [charts.bars(skill, names, title, [theme.LOSS if value < 0 else theme.GAIN for value in skill], **style)],
        x=MEASURE,
        height=80 + 23 * len(rows),
        alt=f"Skill over the five-year mean, by {noun}",
        xaxis={"zeroline": True, "range": [low - margin * (low < 0), high + margin]},
        yaxis={"autorange": "reversed", "type": "category", "dtick": 1},
    )


def _leads(rows: pd.DataFrame) -> None:
    lost = f"The five-year mean did better in {len(accuracy.losses(rows)) or 'none'} of these {len(rows)}."
    widgets.section("By lead and gap, in all India", f"{lost} Each also shows how often the 90% band held.")
    reach = float(rows.skill_over_mean5_pct.abs().max())
    grid = {
        "type": "heatmap",
        "x": rows.gap.tolist(),
        "y": [LEADS[lead].capitalize() for lead in rows.lead],
        "z": rows.skill_over_mean5_pct.tolist(),
        "text": [wording.percent(pct) for pct in rows.coverage_pct],
        "texttemplate": "<b>%{z:+.1f}%</b><br>%{text}",
        "textfont": {"size": 13},
        "hovertext": _hover(rows),
        "hoverinfo": "text",
        "colorscale": theme.plotly_scale(theme.DIVERGING),
    }
    charts.show(
        [grid | {"zmin": -1.5 * reach, "zmax": 1.5 * reach, "showscale": False, "xgap": 3, "ygap": 3}],
        x="Gap: years since the last yield record",
        height=280,
        alt="Skill over the five-year mean and coverage of the 90% band, by lead and gap",
        xaxis={"dtick": 1},
        yaxis={"autorange": "reversed", "showgrid": False},
    )
