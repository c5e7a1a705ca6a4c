"""Heatmaps of a table, as the views of a network draw them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from components import charts, theme
from components.explain_words import capitalised

ROW_HEIGHT = 26


def cells(grid: pd.DataFrame, title: str, number: str, limit: float | None = None, **more: Any) -> charts.Spec:
    """From zero up to `limit`, by default the largest value. `number` is the hover's d3 format."""
    trace = {
        "type": "heatmap",
        "z": grid.to_numpy(float).tolist(),
        "x": list(grid.columns),
        "y": list(map(capitalised, grid.index)),
        "zmin": 0,
        "zmax": limit or float(np.nanmax(grid)),
        "colorscale": theme.plotly_scale(theme.PURPLES),
        "colorbar": {"title": {"text": title, "side": "right"}, "thickness": 12, "outlinewidth": 0},
        "xgap": 2,
        "ygap": 2,
        "hoverongaps": False,
        "hovertemplate": f"%{{y}}, %{{x}}: %{{z:{number}}}<extra></extra>",
    }
    return trace | more


def signed_cells(grid: pd.DataFrame, title: str, number: str, **more: Any) -> charts.Spec:
    limit = float(np.nanmax(grid.abs())) or 1.0
    return cells(grid, title, f"+{number}", limit, zmin=-limit, colorscale=theme.plotly_scale(theme.DIVERGING), **more)


def show(traces: Sequence[charts.Spec], *, x: str, y: str = "", alt: str, row_height: int = ROW_HEIGHT) -> None:
    """The first trace is the heatmap."""
    charts.show(
        list(traces),
        x=x,
        y=y,
        height=130 + row_height * len(traces[0]["y"]),
        alt=alt,
        xaxis={"showgrid": False, "type": "category", "dtick": 1},
        yaxis={"showgrid": False, "type": "category", "dtick": 1, "autorange": "reversed", "ticksuffix": " "},
    )
