"""Adaptive conformal inference against fixed split conformal, record by record."""

import pandas as pd
import streamlit as st

from components import charts, theme, visitor, widgets
from components.models.seasons import monsoon_marks
from components.selection import Selection
from cropcore import Coverage, Message, constants
from cropcore.catalog.dates import year_label
from cropcore.text import wording
from cropcore.text.catalogue import say

METHODS = {
    "fixed": (Message("uncertainty_page.fixed_split_conformal"), theme.translucent(theme.REFERENCE, 0.45)),
    "by_record": (Message("uncertainty_page.aci_by_record"), theme.FORECAST),
    "by_season": (Message("uncertainty_page.aci_by_season"), theme.PLUM),
}
# From the top: each panel's column, title and share of the height.
PANELS = (
    ("coverage_pct", Message("uncertainty_page.coverage_axis"), (0.62, 1)),
    ("alpha", "α", (0.31, 0.56)),
    ("width", Message("uncertainty_page.width"), (0, 0.25)),
)
GAMMAS = (0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)
MAX_POINTS = 900


@st.fragment
def show(chosen: Selection) -> None:
    left, right = st.columns(2, gap="large", vertical_alignment="center")
    about = say("uncertainty_page.step_size_help")
    linked = {f"{gamma:g}": gamma for gamma in GAMMAS}
    st.session_state.uncertainty_gamma = linked.get(st.query_params.get("gamma", ""), constants.ACI_GAMMA)
    gamma = left.select_slider(
        say("uncertainty_page.step_size"), GAMMAS, key="uncertainty_gamma", help=about, on_change=_remember_gamma
    )
    shifted = right.toggle(say("uncertainty_page.inject_shift"), key="uncertainty_shift")
    label = st.empty()
    if shifted:
        warning = say("uncertainty_page.shift_warning", year=constants.SHIFT_YEAR, factor=constants.SHIFT_FACTOR)
        label.warning(warning, icon=":material/school:")

    held = visitor.forecaster().coverage(shifted=shifted, **chosen.options)
    runs = held.adapt(chosen.level, gamma)
    widgets.section(
        say("uncertainty_page.title", level=chosen.level),
        say("uncertainty_page.detail", window=held.window),
    )
    _trajectories(chosen, held, runs, shifted)
    _table(held.summary(runs), held.cases)
    st.caption(f"{say('uncertainty_page.caption')} " + _monsoon_note(chosen, held))


def _remember_gamma() -> None:
    st.query_params.gamma = f"{st.session_state.uncertainty_gamma:g}"


def _trajectories(chosen: Selection, held: Coverage, runs: dict[str, pd.DataFrame], shifted: bool) -> None:
    years, traces = pd.Index([season.year for season in held.seasons]), []
    axes: charts.Spec = {}
    paths = {name: held.trajectory(steps).iloc[:: -(-held.cases // MAX_POINTS)] for name, steps in runs.items()}
    for index, (column, title, domain) in enumerate(PANELS):
        suffix = str(index + 1) if index else ""
        axes[f"yaxis{suffix}"] = charts.AXIS | {"domain": domain, "title": {"text": str(title), "font": {"size": 14}}}
        for name, (label, colour) in METHODS.items():
            style: charts.Spec = {"yaxis": f"y{suffix}", "showlegend": not index, "legendgroup": name}
            # ACI by season often runs along the fixed band, which shows from under it by being wider.
            width = 6 if name == "fixed" else 1 if (name, column) == ("by_record", "alpha") else 1.8
            style |= {"line": {"width": width}}
            style |= {"hovertemplate": "%{y:.3~r}"}
            traces.append(charts.line(paths[name].time - 0.5, paths[name][column], str(label), colour, **style))

    rule = {"type": "line", "line": {"color": theme.REFERENCE, "dash": "dot", "width": 1.5}}
    shapes = [rule | {"xref": "paper", "x0": 0, "x1": 1, "y0": chosen.level, "y1": chosen.level}]
    if shifted:
        start = {"x0": constants.SHIFT_YEAR - 0.5, "x1": constants.SHIFT_YEAR - 0.5, "yref": "paper", "y0": 0, "y1": 1}
        shapes.append(
            start
            | {
                "type": "line",
                "line": {"color": theme.RED},
                "name": say("uncertainty_page.made_up_shift"),
                "showlegend": True,
            }
        )
    charts.show(
        traces,
        height=560,
        alt=say("uncertainty_page.trajectories_alt"),
        xaxis=charts.year_axis(years) | {"anchor": f"y{len(PANELS)}"},
        shapes=[*shapes, *monsoon_marks(chosen.state, years)],
        **axes,
    )


def _table(summary: pd.DataFrame, cases: int) -> None:
    percent = "{:.1f}%".format
    columns = {
        say("uncertainty_page.method_column"): [str(METHODS[name][0]) for name in summary.index],
        say("uncertainty_page.coverage_recursion"): summary.coverage_pct.map(percent),
        say("uncertainty_page.coverage_drawn_band"): summary.drawn_pct.map(percent),
        say("uncertainty_page.worst_season"): summary.worst_season_pct.map(percent),
        say("uncertainty_page.mean_width"): summary.width.map("{:.2f}".format),
        say("uncertainty_page.saturated_steps"): [
            say("uncertainty_page.saturated_share", steps=count, cases=cases) for count in summary.saturated
        ],
    }
    st.table(pd.DataFrame(columns), border="horizontal", hide_index=True)


def _monsoon_note(chosen: Selection, held: Coverage) -> str:
    past = visitor.forecaster().past
    dry = past.deficient_monsoons_pct(chosen.state)
    years = [f"{year_label(s.year)} ({wording.percent(dry[s.year])})" for s in held.seasons if s.year in dry]
    key = "uncertainty_page.dry_years" if years else "uncertainty_page.no_dry_years"
    return say(key, place=chosen.place, shortfall=-past.deficient_below_pct(chosen.state), years=", ".join(years))
