"""Heatmaps of a table, as the views of a network draw them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from components import charts, theme
from components.explain.words import capitalised
from cropcore import Message

ROW_HEIGHT = 26
# Above the cells, which then keep their width on a narrow screen.
COLOUR_BAR = {"orientation": "h", "thickness": 10, "outlinewidth": 0, "lenmode": "pixels", "len": 200, "nticks": 4}


def cells(
    grid: pd.DataFrame, title: str | Message, number: str, limit: float | None = None, **more: Any
) -> charts.Spec:
    """From zero up to `limit`, by default the largest value. `number` is the hover's d3 format."""
    trace = {
        "type": "heatmap",
        "z": grid.to_numpy(float).tolist(),
        "x": list(grid.columns),
        "y": list(map(capitalised, grid.index)),
        "zmin": 0,
        "zmax": limit or float(np.nanmax(grid)),
        "colorscale": theme.plotly_scale(theme.PURPLES),
        "colorbar": COLOUR_BAR | {"title": {"text": str(title), "side": "top", "font": {"size": 14}}},
        "xgap": 2,
        "ygap": 2,
        "hoverongaps": False,
        "hovertemplate": f"%{{y}}, %{{x}}: %{{z:{number}}}<extra></extra>",
    }
    return trace | more


def signed_cells(grid: pd.DataFrame, title: str, number: str, **more: Any) -> charts.Spec:
    limit = float(np.nanmax(grid.abs())) or 1.0
    return cells(grid, title, f"+{number}", limit, zmin=-limit, colorscale=theme.plotly_scale(theme.DIVERGING), **more)


def show(
    traces: Sequence[charts.Spec],
    *,
    x: str,
    y: str = "",
    alt: str,
    row_height: int = ROW_HEIGHT,
    initials: bool = False,
) -> None:
    """The first trace is the heatmap. With `initials`, each column is named by its first letter."""
    axis, columns = {"showgrid": False, "type": "category", "dtick": 1, "ticks": ""}, traces[0]["x"]
    letters = {"tickvals": columns, "ticktext": [name[0] for name in columns], "tickangle": 0}
    charts.show(
        list(traces),
        x=x,
        y=y,
        height=170 + row_height * len(traces[0]["y"]),
        alt=alt,
        xaxis=axis | (letters if initials else {}),
        yaxis=axis | {"autorange": "reversed", "ticksuffix": " "} | ({} if y else {"title": None}),
        showlegend=False,
    )
