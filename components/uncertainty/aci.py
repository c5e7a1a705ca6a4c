"""Adaptive conformal inference against fixed split conformal, record by record."""

import pandas as pd
import streamlit as st

from components import charts, theme, visitor, widgets
from components.models.seasons import monsoon_marks
from components.selection import Selection
from cropcore.analysis import coverage, monsoons
from cropcore.analysis.coverage import SHIFT_FACTOR, SHIFT_YEAR, Coverage
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import grouped
from cropcore.text import wording
from cropcore.uncertainty import aci

METHODS = {
    "fixed": ("Fixed split conformal", theme.translucent(theme.REFERENCE, 0.45)),
    "by_record": ("ACI by record", theme.FORECAST),
    "by_season": ("ACI by season", theme.PLUM),
}
# From the top: each panel's column, title and share of the height.
PANELS = (("coverage_pct", "Coverage (%)", (0.62, 1)), ("alpha", "α", (0.31, 0.56)), ("width", "Width", (0, 0.25)))
GAMMAS = (0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)
MAX_POINTS = 900


@st.fragment
def show(chosen: Selection) -> None:
    left, right = st.columns(2, gap="large", vertical_alignment="center")
    about = "After each record or season, α moves by γ times the gap between the target and the actual share of misses."
    gamma = left.select_slider("Step size γ", GAMMAS, aci.GAMMA, key="uncertainty_gamma", help=about)
    shifted = right.toggle("Inject a made-up shift, for teaching", key="uncertainty_shift")
    label = st.empty()
    if shifted:
        since = f"from {year_label(SHIFT_YEAR)} on, every error is multiplied by {SHIFT_FACTOR}"
        label.warning(f"**Not real results:** {since}, to show how each method copes.", icon=":material/school:")

    held = visitor.forecaster().coverage(shifted=shifted, **chosen.options)
    runs = held.adapt(chosen.level, gamma)
    widgets.section(
        f"The {chosen.level}% band, record by record",
        f"Coverage and width are moving means over {held.window} records. Width is in multiples of the expected error.",
    )
    _trajectories(chosen, held, runs, shifted)
    _table(coverage.summary(runs), held.cases)
    st.caption(
        "**Recursion** counts the infinite band that α ≤ 0 asks for as holding, as ACI's guarantee does. At such "
        "**saturated** steps only the widest finite band can be drawn, so the **drawn band** is counted apart. "
        "By record, ACI learns from districts of the same harvest, which no real forecast can; by season, it does not. "
        + _monsoon_note(chosen, held)
    )


def _trajectories(chosen: Selection, held: Coverage, runs: dict[str, pd.DataFrame], shifted: bool) -> None:
    years, traces = pd.Index([season.year for season in held.seasons]), []
    axes: charts.Spec = {}
    paths = {name: held.trajectory(steps).iloc[:: -(-held.cases // MAX_POINTS)] for name, steps in runs.items()}
    for index, (column, title, domain) in enumerate(PANELS):
        suffix = str(index + 1) if index else ""
        axes[f"yaxis{suffix}"] = charts.AXIS | {"domain": domain, "title": {"text": title, "font": {"size": 14}}}
        for name in ("fixed", "by_record", "by_season"):
            style: charts.Spec = {"yaxis": f"y{suffix}", "showlegend": not index, "legendgroup": name}
            # ACI by season often runs along the fixed band, which shows from under it by being wider.
            width = 6 if name == "fixed" else 1 if (name, column) == ("by_record", "alpha") else 1.8
            style |= {"line": {"width": width}}
            style |= {"hovertemplate": "%{y:.3~r}"}
            traces.append(charts.line(paths[name].time - 0.5, paths[name][column], *METHODS[name], **style))

    rule = {"type": "line", "line": {"color": theme.REFERENCE, "dash": "dot", "width": 1.5}}
    shapes = [rule | {"xref": "paper", "x0": 0, "x1": 1, "y0": chosen.level, "y1": chosen.level}]
    if shifted:
        start = {"x0": SHIFT_YEAR - 0.5, "x1": SHIFT_YEAR - 0.5, "yref": "paper", "y0": 0, "y1": 1}
        shapes.append(
            start | {"type": "line", "line": {"color": theme.RED}, "name": "Made-up shift", "showlegend": True}
        )
    charts.show(
        traces,
        height=560,
        alt="Coverage, α and width of each method through the backtest",
        xaxis=charts.year_axis(years) | {"anchor": f"y{len(PANELS)}"},
        shapes=[*shapes, *monsoon_marks(chosen.state, years)],
        **axes,
    )


def _table(summary: pd.DataFrame, cases: int) -> None:
    percent = "{:.1f}%".format
    columns = {
        "Method": [METHODS[name][0] for name in summary.index],
        "Coverage, recursion": summary.coverage_pct.map(percent),
        "Coverage, drawn band": summary.drawn_pct.map(percent),
        "Worst season": summary.worst_season_pct.map(percent),
        "Mean width": summary.width.map("{:.2f}".format),
        "Saturated steps": [f"{grouped(count)} of {grouped(cases)}" for count in summary.saturated],
    }
    st.table(pd.DataFrame(columns), border="horizontal", hide_index=True)


def _monsoon_note(chosen: Selection, held: Coverage) -> str:
    dry = monsoons.deficient(visitor.forecaster().climate, chosen.state)
    years = [f"{year_label(s.year)} ({wording.percent(dry[s.year])})" for s in held.seasons if s.year in dry]
    rule = f"{-monsoons.threshold_pct(chosen.state)}% or more below its mean since 2000"
    return f"Deficient-monsoon years, with {chosen.place}'s rain {rule} in this data: {', '.join(years) or 'none'}."
