"""Plotly figures from plain dictionaries, in the dashboard's style.

Plotly validates every property of a `go.Figure`, which takes far longer than drawing it; dictionaries skip that.
"""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from numpy.typing import ArrayLike

from components import theme
from cropcore.catalog.dates import year_label
from cropcore.text import languages

Spec = dict[str, Any]

CONFIG = {
    "displaylogo": False,
    "modeBarButtons": [["toImage"]],
    "toImageButtonOptions": {"filename": "cropcore", "scale": 2},
}
SHOWN = {"x", "y", "name", "text", "ticktext", "hovertext", "hovertemplate", "customdata", "categoryarray"}
AXIS = {"automargin": True, "fixedrange": True, "zeroline": False, "tickfont": {"size": 14}}
LAYOUT = {
    # Streamlit writes the light or dark theme into the template.
    "template": {"layout": {}},
    "colorway": theme.CATEGORICAL,
    "font": {"size": 14},
    "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
    "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "font": {"size": 14}},
    "hoverlabel": {"font": {"size": 14}, "namelength": -1},
    "xaxis": AXIS,
    "yaxis": AXIS,
}


def show(traces: list[Spec], *, x: str = "", y: str = "", height: int = 380, alt: str, **layout: Any) -> None:
    """`x` and `y` title the axes, `alt` describes the chart to a screen reader, and the rest is plotly's layout.

    Write properties nested, as {"marker": {"color": ...}}: only plotly's objects understand `marker_color`.
    """
    titles = {f"{axis}axis": {"title": {"text": text, "font": {"size": 14}}} for axis, text in (("x", x), ("y", y))}
    figure = {"data": traces, "layout": _merged(_merged(LAYOUT, titles), layout)}
    figure = figure if languages.current() == languages.ENGLISH else _named(figure)
    st.plotly_chart(_Unchecked(figure), height=height, config=CONFIG, alt=alt)


def line(x: ArrayLike, y: ArrayLike, name: str, colour: str, dash: str = "solid", **more: Any) -> Spec:
    style = {"color": colour, "width": 2.5, "dash": dash}
    return _merged({"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": style}, more)


def points(x: ArrayLike, y: ArrayLike, name: str, colour: str, **more: Any) -> Spec:
    style = {"color": colour, "size": 9}
    return _merged({"type": "scatter", "mode": "markers", "x": x, "y": y, "name": name, "marker": style}, more)


def bars(x: ArrayLike, y: ArrayLike, name: str, colour: str | list[str], **more: Any) -> Spec:
    return _merged({"type": "bar", "x": x, "y": y, "name": name, "marker": {"color": colour}}, more)


def band(x: ArrayLike, lower: ArrayLike, upper: ArrayLike, name: str, colour: str, opacity: float = 0.2) -> Spec:
    x, lower, upper = np.asarray(x), np.asarray(lower), np.asarray(upper)
    outline = np.concatenate([x, x[::-1]]), np.concatenate([upper, lower[::-1]])
    fill = {"fill": "toself", "fillcolor": theme.translucent(colour, opacity), "hoverinfo": "skip"}
    return line(*outline, name, colour, line={"width": 0}, **fill)


def whiskers(middle: ArrayLike, lower: ArrayLike, upper: ArrayLike, colour: str) -> Spec:
    """For a trace's `error_y` or `error_x`."""
    above, below = np.asarray(upper) - np.asarray(middle), np.asarray(middle) - np.asarray(lower)
    return {"type": "data", "array": above, "arrayminus": below, "color": colour, "thickness": 2.5, "width": 7}


def _merged(base: Spec, changes: Spec) -> Spec:
    nested = {
        k: _merged(base[k], v) for k, v in changes.items() if isinstance(v, dict) and isinstance(base.get(k), dict)
    }
    return base | changes | nested


def _named(part: Any, is_shown: bool = False) -> Any:
    """With the places, crops and units of every label in the visitor's language."""
    if isinstance(part, dict):
        return {key: _named(value, key in SHOWN) for key, value in part.items()}
    if isinstance(part, np.ndarray | pd.Series | pd.Index) and part.dtype.kind in "OUT":
        part = part.tolist()
    if isinstance(part, list | tuple):
        return [_named(each, is_shown) for each in part]
    return languages.named(part) if is_shown and isinstance(part, str) else part


class _Unchecked(go.Figure):
    """Streamlit validates a dictionary but trusts a figure, and asks it only for `to_dict`."""

    def __init__(self, spec: Spec) -> None:
        self.__dict__["_spec"] = spec

    def to_dict(self) -> Spec:
        return self._spec


def year_axis(years: pd.Index) -> Spec:
    labels = {str(year): year_label(year) for year in range(years.min(), years.max() + 1)}
    span = [years.min() - 0.5, years.max() + 0.5]
    return {"tickformat": "d", "hoverformat": "d", "dtick": 1, "labelalias": labels, "range": span}
