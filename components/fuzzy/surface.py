"""The inference surface over two variables, in three dimensions and as a contour."""

import numpy as np
import streamlit as st

from components import charts, theme
from cropcore import FuzzyVariable, Reasoning
from cropcore.catalog.units import YieldUnit
from cropcore.text.catalogue import say
from cropcore.text.languages import named

HEIGHT = 390
# A nearly flat surface should look flat, and not be stretched to fill the box.
MIN_SWING = 0.1


def axis_title(variable: FuzzyVariable) -> str:
    return f"{variable.name.capitalize()} ({variable.unit})"


def show(reasoning: Reasoning, place: str, unit: YieldUnit) -> None:
    inputs = reasoning.base.inputs
    across, along = _choose_axes([variable.name for variable in inputs])
    x, y, z = reasoning.surface(across, along)
    if np.isnan(z).all():
        st.info(say("fuzzy_page.empty_surface"), icon=":material/info:")
        return
    z, height = z * unit.per_t_ha, reasoning.yield_t_ha * unit.per_t_ha
    middle = np.nanmean(z) if reasoning.in_paper_units else reasoning.t_ha_per_unit * unit.per_t_ha
    swing = max(np.nanmax(np.abs(z - middle)), MIN_SWING * middle)
    low, high = np.nanmin(z, initial=middle * (1 - MIN_SWING)), np.nanmax(z, initial=middle * (1 + MIN_SWING))
    titles = [axis_title(inputs[across]), axis_title(inputs[along]), say("shell.yield_axis", unit=unit.label)]
    here = [[np.clip(reasoning.values[axis], *inputs[axis].limits)] for axis in (across, along)]
    hover = (
        f"{titles[0]}: %{{x:.1f}}<br>{titles[1]}: %{{y:.1f}}<br>%{{z:,.{unit.decimals}f}} {unit.label}<extra></extra>"
    )
    colours = theme.plotly_scale(theme.GREENS if reasoning.in_paper_units else theme.DIVERGING)
    field = {"x": x, "y": y, "z": z.round(4), "colorscale": colours, "hovertemplate": hover}
    ring = {"size": 14, "line": {"color": theme.DIVERGING[3], "width": 2}}
    mark = charts.points(here[0], here[1], place, theme.PLUM, marker=ring, hoverinfo="name", showlegend=True)
    what = {"across": inputs[across].name, "along": inputs[along].name, "place": place}

    left, right = st.columns(2)
    with left:
        surface = field | {"type": "surface", "cmin": middle - swing, "cmax": middle + swing, "showscale": False}
        # A pin stands clear of the surface, where a dot could hide behind a ridge.
        top = max(float(high), height)
        pin = mark | {
            "type": "scatter3d",
            "mode": "lines+markers",
            "x": here[0] * 2,
            "y": here[1] * 2,
            "z": [top, height],
        }
        pin |= {
            "marker": {"color": theme.PLUM, "size": [14, 6], "opacity": 1},
            "line": {"color": theme.PLUM, "width": 5},
        }
        # Full titles run off a phone's screen, and the contour has them.
        brief = [f"{inputs[axis].name.capitalize()} ({inputs[axis].unit.split()[0]})" for axis in (across, along)]
        scene = _scene([*brief, titles[2]], (min(float(low), height), 1.01 * top))
        alt = say("fuzzy_page.surface_alt", **what)
        charts.show([surface, pin], height=HEIGHT, alt=alt, scene=scene, uirevision="kept")
    with right:
        bar = {"title": {"text": titles[2], "side": "right"}, "thickness": 12, "outlinewidth": 0}
        contour = field | {"type": "contour", "zmin": middle - swing, "zmax": middle + swing, "ncontours": 22}
        contour |= {"colorbar": bar, "line": {"color": theme.translucent(theme.GREY, 0.6)}}
        charts.show(
            [contour, mark | {"cliponaxis": False}],
            x=titles[0],
            y=titles[1],
            height=HEIGHT,
            alt=say("fuzzy_page.contours_alt", **what),
            xaxis={"range": inputs[across].limits},
            yaxis={"range": inputs[along].limits},
        )
    if np.isnan(z).any():
        st.caption(say("fuzzy_page.blank_parts"))


def _title(name: str) -> str:
    return named(name.capitalize())


def _choose_axes(names: list[str]) -> tuple[int, int]:
    with st.container(horizontal=True):
        first = st.selectbox(say("fuzzy_page.first_variable"), names, format_func=_title, key="fuzzy_across", width=160)
        others = [name for name in names if name != first]
        second = st.selectbox(
            say("fuzzy_page.second_variable"), others, format_func=_title, key="fuzzy_along", width=160
        )
    return names.index(first), names.index(second)


def _scene(titles: list[str], heights: tuple[float, float]) -> charts.Spec:
    grid = {"gridcolor": theme.translucent(theme.GREY, 0.5), "showbackground": False, "zeroline": False, "nticks": 6}
    x, y, z = (grid | {"title": {"text": text, "font": {"size": 12}}, "tickfont": {"size": 11}} for text in titles)
    return {
        "xaxis": x,
        "yaxis": y,
        "zaxis": z | {"range": heights},
        "aspectratio": {"x": 1, "y": 1, "z": 0.7},
        "camera": {"eye": {"x": 1.3, "y": -1.45, "z": 0.6}, "center": {"z": -0.2}},
    }
