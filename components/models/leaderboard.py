"""The Models page's answer, and every model's scores beside those of the two methods in use today."""

import numpy as np
import pandas as pd
import streamlit as st

from components import theme, widgets
from components.selection import Selection
from components.widgets import Bar, Tile
from cropcore import MODELS, constants
from cropcore.catalog.units import grouped
from cropcore.text import wording
from cropcore.text.catalogue import say

# Skill within this many percent of zero is called level.
LEVEL_PCT = 0.5


def colour_of(model: str, chosen: Selection) -> str:
    if model == chosen.model:
        return theme.FORECAST
    return theme.AMBER if model in constants.NAIVE_MODELS else theme.REFERENCE


def records_age(gap: int) -> str:
    return say("models_page.records_old", count=gap)


def by_skill(skill_pct: float, *, level: str, better: str, worse: str, **facts: object) -> str:
    """Words a skill over the five-year mean by one of three entries, each of which may name its `size`."""
    key = level if abs(skill_pct) < LEVEL_PCT else better if skill_pct > 0 else worse
    return say(key, size=abs(skill_pct), **facts)


def sentence(chosen: Selection, board: pd.DataFrame) -> str:
    subject, own = {"crop": chosen.crop, "place": chosen.whole_state.place}, board.loc[chosen.model]
    if chosen.model == "mean5":
        return say("models_page.answer_mean5", miss=chosen.unit.text(own.rmse_t_ha), **subject)
    return by_skill(
        own.skill_over_mean5_pct,
        level="models_page.answer_level",
        better="models_page.answer_better",
        worse="models_page.answer_worse",
        model=MODELS[chosen.model].label,
        **subject,
    )


def tiles(chosen: Selection, board: pd.DataFrame) -> None:
    own, unit = board.loc[chosen.model], chosen.unit
    rank, skill = 1 + int((board.skill_pct > own.skill_pct).sum()), f"{grouped(own.skill_pct, 1, signed=True)}%"
    mean5 = (
        say("models_page.mean5_note", figure=unit.number(board.rmse_t_ha["mean5"])) if "mean5" in board.index else ""
    )
    rival = (
        MODELS[board.rmse_t_ha.filter(constants.NAIVE_MODELS).idxmin()].label.lower()
        if mean5
        else say("models_page.naive_methods")
    )
    widgets.tiles(
        Tile(
            say("models_page.skill"),
            skill,
            "",
            say("models_page.over_rival", rival=rival),
            "loss" if own.skill_pct < 0 else "main",
        ),
        Tile(say("models_page.typical_miss_rmse"), unit.number(own.rmse_t_ha), unit.label, mean5),
        Tile(
            say("models_page.its_90_band_held"),
            wording.percent(own.coverage_pct),
            "",
            say("models_page.of_cases", count=own.cases),
        ),
        Tile(
            say("models_page.rank_by_skill"),
            str(rank),
            say("models_page.of_models", number=len(board)),
            say("models_page.first_model", model=MODELS[board.index[0]].label),
        ),
    )


def show(chosen: Selection, board: pd.DataFrame, gap: int) -> None:
    widgets.ranking(
        say("models_page.ranking", test=records_age(gap)),
        [
            Bar(MODELS[model].label, skill, f"{grouped(skill, 1, signed=True)}%", colour_of(model, chosen))
            for model, skill in board.skill_pct.items()
        ],
    )
    _table(chosen, board)
    networks = board.skill_pct[[model for model in board.index if MODELS[model].is_neural]]
    if len(networks) and "blend" in board.index:
        gains = networks - board.skill_pct["blend"]
        span = widgets.span(*(grouped(gain, 1, signed=True) for gain in (gains.min(), gains.max())))
        st.caption(say("models_page.networks_caption", span=span))


def _table(chosen: Selection, board: pd.DataFrame) -> None:
    unit = chosen.unit
    in_unit = f"%.{unit.decimals + 1}f" if unit.decimals else "%.0f"
    columns = {
        say("models_page.skill"): (board.skill_pct, "%+.1f%%", say("models_page.skill_help")),
        say("models_page.rmse"): (
            unit.per_t_ha * board.rmse_t_ha,
            in_unit,
            say("models_page.rmse_help", unit=unit.label),
        ),
        say("models_page.mae"): (unit.per_t_ha * board.mae_t_ha, in_unit, say("models_page.mae_help", unit=unit.label)),
        say("models_page.mape"): (board.mape_pct, "%.1f%%", say("models_page.mape_help")),
        "R²": (board.r2, "%.2f", say("models_page.r2_help")),
        say("models_page.coverage"): (board.coverage_pct, "%.1f%%", say("models_page.coverage_help")),
        say("models_page.width"): (
            unit.per_t_ha * board.width_t_ha,
            in_unit,
            say("models_page.width_help", unit=unit.label),
        ),
        say("models_page.pinaw"): (board.pinaw, "%.3f", say("models_page.pinaw_help")),
        say("models_page.size"): (board.size_kb, "%,d kB", say("models_page.size_help")),
        say("models_page.speed"): (board.ms_per_1000_rows, "%.1f ms", say("models_page.speed_help")),
    }
    rows = pd.DataFrame({name: values for name, (values, _, _) in columns.items()})
    tints = [
        f"background-color: {theme.translucent(colour_of(model, chosen), 0.14)}"
        * (model in (chosen.model, *constants.NAIVE_MODELS))
        for model in board.index
    ]
    rows.insert(0, say("shell.model"), [MODELS[model].label for model in board.index])
    config = {name: st.column_config.NumberColumn(format=style, help=why) for name, (_, style, why) in columns.items()}
    st.dataframe(
        rows.style.apply(lambda _: np.array(tints)),
        hide_index=True,
        height="content",
        row_height=30,
        column_config={say("shell.model"): st.column_config.TextColumn(pinned=True, width=215), **config},
        alt=say("models_page.table_alt"),
    )
    st.caption(say("models_page.table_caption", unit=unit.label))
