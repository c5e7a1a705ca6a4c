"""Where one model beats the five-year mean and where it loses: by year, lead, crop and state."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import streamlit as st

from components import charts, theme, visitor, widgets
from components.models.leaderboard import by_skill, records_age
from components.selection import Selection
from cropcore import MODELS, Accuracy, constants
from cropcore.catalog import crops
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import grouped
from cropcore.text import wording
from cropcore.text.catalogue import say
from cropcore.text.languages import named

NAMED_LOSSES = 5
# A few tiny groups lose by hundreds of percent, and would flatten every other bar.
LONGEST_BAR_PCT = 50
# The entries that count each kind of group, and that describe its chart.
GROUPS = {
    "year": ("models_page.years", "models_page.years_alt"),
    "crop": ("models_page.crops", "models_page.crops_alt"),
    "state": ("models_page.states", "models_page.states_alt"),
}


def verdict(chosen: Selection, scores: Accuracy) -> str:
    """For the line under the page's answer."""
    by_year = scores.by("year", chosen.model)
    if chosen.model == "mean5" or by_year.empty:
        return ""
    lost = Accuracy.losses(by_year).year.sort_values()
    text = _losses([year_label(year) for year in lost], say("models_page.years", count=len(by_year)))
    if chosen.state is None:
        return text
    in_india = replace(scores, state=None).leaderboard.skill_over_mean5_pct[chosen.model]
    wider = by_skill(
        in_india, level="models_page.india_level", better="models_page.india_better", worse="models_page.india_worse"
    )
    return f"{text} {wider}"


def show(chosen: Selection, scores: Accuracy) -> None:
    if chosen.model == "mean5":
        st.info(say("models_page.choose_another"))
        return
    place, dry = chosen.whole_state.place, visitor.forecaster().past.deficient_monsoons_pct(chosen.state).index
    st.caption(say("models_page.bars_test", test=records_age(scores.gap)))
    left, right = st.columns(2, gap="large")
    with left:
        rows = scores.by("year", chosen.model)
        labels = [say("models_page.dry_year", year=year) if year in dry else year_label(year) for year in rows.year]
        _bars(say("models_page.by_year", place=place), "year", rows, labels)
        rows = scores.by("state", chosen.model).sort_values("skill_over_mean5_pct", ascending=False)
        _bars(say("models_page.by_state", crop=chosen.crop), "state", rows, rows.state.tolist(), marked=chosen.state)
        _leads(scores.by("lead", chosen.model))
    with right:
        rows = scores.by("crop", chosen.model).sort_values("skill_over_mean5_pct", ascending=False)
        _bars(
            say("models_page.by_crop", place=place),
            "crop",
            rows,
            [crops.by_key(key).phrase.capitalize() for key in rows.crop],
            marked=chosen.crop.phrase.capitalize(),
        )
    st.caption(say("models_page.bars_caption", model=MODELS[chosen.model].label, longest_bar_pct=LONGEST_BAR_PCT))


def _losses(names: Sequence[str], groups: str) -> str:
    more = len(names) - NAMED_LOSSES
    key = (
        "models_page.lost_in_many" if more > 0 else "models_page.lost_in_some" if names else "models_page.lost_in_none"
    )
    return say(key, lost=len(names), groups=groups, names=", ".join(names[:NAMED_LOSSES]), more=more)


def _hover(rows: pd.DataFrame) -> list[str]:
    return [
        say("models_page.bars_hover", count=cases, held_pct=held_pct)
        for cases, held_pct in zip(rows.cases, rows.coverage_pct, strict=True)
    ]


def _bars(title: str, group: str, rows: pd.DataFrame, labels: list[str], marked: str | None = None) -> None:
    # A year's result is a fact about that year, but a state's or a crop's is read as a verdict.
    is_judged = (rows.cases >= constants.ENOUGH_CASES) | (group == "year")
    rows, unjudged = (rows.assign(label=labels)[wanted] for wanted in (is_judged, ~is_judged))
    if rows.empty:
        widgets.section(title, say("models_page.too_few"))
        return
    (counted_key, alt_key), skill = GROUPS[group], rows.skill_over_mean5_pct.clip(lower=-LONGEST_BAR_PCT)
    widgets.section(title, _losses(Accuracy.losses(rows).label.tolist(), say(counted_key, count=len(rows))))
    style = {"orientation": "h", "hovertext": _hover(rows), "hoverinfo": "text", "cliponaxis": False}
    style |= {
        "text": [grouped(value, 0, signed=True) for value in rows.skill_over_mean5_pct],
        "textposition": "outside",
    }
    names = [f"<b>{label}</b>" if label == marked else label for label in rows.label]
    low, high = min(skill.min(), 0), max(skill.max(), 0)
    margin = 0.16 * (high - low)
    charts.show(
        [charts.bars(skill, names, title, [theme.LOSS if value < 0 else theme.GAIN for value in skill], **style)],
        x=say("models_page.skill_axis"),
        height=80 + 23 * len(rows),
        alt=say(alt_key),
        xaxis={"zeroline": True, "range": [low - margin * (low < 0), high + margin]},
        yaxis={"autorange": "reversed", "type": "category", "dtick": 1},
    )
    if len(unjudged):
        st.caption(
            say("models_page.not_judged", enough=constants.ENOUGH_CASES, names=sorted(map(named, unjudged.label)))
        )


def _leads(rows: pd.DataFrame) -> None:
    losses = len(Accuracy.losses(rows))
    detail = say("models_page.leads_lost" if losses else "models_page.leads_none_lost", lost=losses, leads=len(rows))
    widgets.section(say("models_page.by_lead"), detail)
    reach = float(rows.skill_over_mean5_pct.abs().max())
    grid = {
        "type": "heatmap",
        "x": rows.gap.tolist(),
        "y": [constants.LEADS[lead].capitalize() for lead in rows.lead],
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
        x=say("models_page.gap_axis"),
        height=280,
        alt=say("models_page.leads_alt"),
        xaxis={"dtick": 1},
        yaxis={"autorange": "reversed", "showgrid": False},
    )
