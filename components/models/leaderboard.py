"""The Models page's answer, and every model's scores beside those of the two methods in use today."""

import numpy as np
import pandas as pd
import streamlit as st

from components import theme, widgets
from components.selection import Selection
from components.widgets import Bar, Tile
from cropcore.catalog.units import grouped
from cropcore.models.registry import MODELS, NAIVE
from cropcore.text import wording

# Skill within this many percent of zero is called level.
LEVEL_PCT = 0.5


def colour_of(model: str, chosen: Selection) -> str:
    if model == chosen.model:
        return theme.FORECAST
    return theme.AMBER if model in NAIVE else theme.REFERENCE


def against_mean5(skill_pct: float) -> str:
    """
    >>> against_mean5(-3.2)
    'missed by 3% more than the five-year mean'
    """
    if abs(skill_pct) < LEVEL_PCT:
        return "did about as well as the five-year mean"
    return f"missed by {wording.percent(abs(skill_pct))} {'less' if skill_pct > 0 else 'more'} than the five-year mean"


def sentence(chosen: Selection, board: pd.DataFrame) -> str:
    where, own = f"On {chosen.crop.phrase} in {chosen.whole_state.place}", board.loc[chosen.model]
    if chosen.model == "mean5":
        return f"{where}, the five-year mean missed by {chosen.unit.text(own.mae_t_ha)} on average."
    return f"{where}, the {MODELS[chosen.model].label} model {against_mean5(own.skill_over_mean5_pct)}."


def tiles(chosen: Selection, board: pd.DataFrame) -> None:
    own, unit = board.loc[chosen.model], chosen.unit
    rank, skill = 1 + int((board.skill_pct > own.skill_pct).sum()), f"{grouped(own.skill_pct, 1, signed=True)}%"
    mean5 = f"five-year mean: {unit.number(board.rmse_t_ha['mean5'])}" if "mean5" in board.index else ""
    rival = MODELS[board.rmse_t_ha.filter(NAIVE).idxmin()].label.lower() if mean5 else "naive methods"
    widgets.tiles(
        Tile("Skill", skill, "", f"over the {rival}", "loss" if own.skill_pct < 0 else "main"),
        Tile("Typical miss (RMSE)", unit.number(own.rmse_t_ha), unit.label, mean5),
        Tile("Its 90% band held", wording.percent(own.coverage_pct), "", f"of {wording.counted(own.cases, 'case')}"),
        Tile("Rank by skill", str(rank), f"of {len(board)}", f"first: {MODELS[board.index[0]].label}"),
    )


def show(chosen: Selection, board: pd.DataFrame) -> None:
    widgets.ranking(
        "Skill: how much lower the RMSE is than that of the better simple method (amber)",
        [
            Bar(MODELS[model].label, skill, f"{grouped(skill, 1, signed=True)}%", colour_of(model, chosen))
            for model, skill in board.skill_pct.items()
        ],
    )
    _table(chosen, board)
    networks = board.skill_pct[[model for model in board.index if MODELS[model].is_neural]]
    if len(networks) and "linear" in board.index:
        gains = networks - board.skill_pct["linear"]
        span = " to ".join(dict.fromkeys(grouped(gain, 1, signed=True) for gain in (gains.min(), gains.max())))
        st.caption(
            "Each neural network starts from the Linear model's forecast and learns a correction to it, so most of its "
            f"skill is Linear's. Here the corrections change skill by {span} points."
        )


def _table(chosen: Selection, board: pd.DataFrame) -> None:
    unit = chosen.unit
    in_unit = f"%.{unit.decimals + 1}f" if unit.decimals else "%.0f"
    columns = {
        "Skill": (board.skill_pct, "%+.1f%%", "RMSE, below that of the better of five-year mean and trend line"),
        "RMSE": (unit.per_t_ha * board.rmse_t_ha, in_unit, f"Root mean squared error, {unit.label}"),
        "MAE": (unit.per_t_ha * board.mae_t_ha, in_unit, f"Mean absolute error, {unit.label}"),
        "MAPE": (board.mape_pct, "%.1f%%", "Mean absolute error, as a share of the recorded yield"),
        "R²": (board.r2, "%.2f", "Mostly a measure of geography: districts differ far more than years do"),
        "Coverage": (board.coverage_pct, "%.1f%%", "The share of records inside the 90% band"),
        "Width": (unit.per_t_ha * board.width_t_ha, in_unit, f"The mean width of the 90% band, {unit.label}"),
        "PINAW": (board.pinaw, "%.3f", "That width, as a share of the span of recorded yields"),
        "Size": (board.size_kb, "%,d kB", "The fitted model's files"),
        "Speed": (board.ms_per_1000_rows, "%.1f ms", "For 1,000 forecasts, on the machine that trained the model"),
    }
    rows = pd.DataFrame({name: values for name, (values, _, _) in columns.items()})
    tints = [
        f"background-color: {theme.translucent(colour_of(model, chosen), 0.14)}" * (model in (chosen.model, *NAIVE))
        for model in board.index
    ]
    rows.insert(0, "Model", [MODELS[model].label for model in board.index])
    config = {name: st.column_config.NumberColumn(format=style, help=why) for name, (_, style, why) in columns.items()}
    st.dataframe(
        rows.style.apply(lambda _: np.array(tints)),
        hide_index=True,
        height="content",
        row_height=30,
        column_config={"Model": st.column_config.TextColumn(pinned=True, width=215), **config},
        alt="Every model's scores",
    )
    st.caption(f"RMSE, MAE and width are in {unit.label}. Point at a heading for its meaning, or click it to sort.")
