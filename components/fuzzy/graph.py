"""The graph of terms on a ring, with its propagation one round at a time."""

import numpy as np
import streamlit as st

from components import charts, theme, visitor
from cropcore import Edge, Reasoning, Term
from cropcore.text.catalogue import say

LABEL_RADIUS = 1.4
HIDDEN_AXIS = {"visible": False, "range": [-1.75, 1.75]}


def show(reasoning: Reasoning) -> None:
    last = len(reasoning.steps) - 1
    rounds = [say("fuzzy_page.evidence"), *(say("fuzzy_page.round", step=step) for step in range(1, last + 1))]
    left, right = st.columns([3, 2])
    with right:
        step = rounds.index(st.segmented_control(say("fuzzy_page.step"), rounds, default=rounds[-1], required=True))
        st.markdown(_account(reasoning, step))
        if step == last:
            st.caption(say("fuzzy_page.settled", tolerance=visitor.forecaster().fuzzy.tolerance))
    with left:
        degrees = dict(zip(reasoning.base.terms, reasoning.steps[step], strict=True))
        _ring(degrees, reasoning.base.edges, reasoning.raised_in(step))


def _account(reasoning: Reasoning, step: int) -> str:
    if step == 0:
        return say("fuzzy_page.evidence_account")
    before = dict(zip(reasoning.base.terms, reasoning.steps[step - 1], strict=True))
    return "\n".join(
        say(
            "fuzzy_page.raised",
            source=str(source).capitalize(),
            degree=before[source],
            weight=weight,
            target=target,
            before=before[target],
            after=weight * before[source],
        )
        for source, target, weight in reasoning.raised_in(step)
    )


def _ring(degrees: dict[Term, float], edges: tuple[Edge, ...], raising: list[Edge]) -> None:
    linked, traits = {term for edge in edges for term in edge[:2]}, visitor.forecaster().fuzzy.traits
    terms = [t for t in degrees if t in linked or (t.word != "normal" and t.variable not in traits)]
    angles = np.linspace(0, 2 * np.pi, len(terms), endpoint=False) + np.pi / len(terms)
    spots = np.column_stack([-np.sin(angles), np.cos(angles)])
    where, degree = dict(zip(terms, spots, strict=True)), np.array([degrees[term] for term in terms])
    raised = {edge.target for edge in raising}
    colours = [theme.AMBER if t in raised else theme.FORECAST if degrees[t] else theme.REFERENCE for t in terms]
    nodes = {"marker": {"color": colours, "size": 9 + 15 * degree, "opacity": 1}, "hoverinfo": "text"}
    labels = [f"{t.variable}<br>{t.word}" + (f"<br><b>{degrees[t]:.2f}</b>" if degrees[t] else "") for t in terms]
    middles = np.reshape([(where[edge.source] + where[edge.target]) / 2 for edge in edges], (-1, 2))
    weights = {"marker": {"opacity": 0}, "hoverinfo": "text", "hovertext": [f"{u} → {v}: {w}" for u, v, w in edges]}
    charts.show(
        [
            charts.points(
                spots[:, 0],
                spots[:, 1],
                "",
                theme.FORECAST,
                hovertext=[f"{t}: {degrees[t]:.2f}" for t in terms],
                **nodes,
            ),
            charts.points(middles[:, 0], middles[:, 1], "", theme.GREY, **weights),
        ],
        height=480,
        alt=say("fuzzy_page.graph_alt"),
        showlegend=False,
        xaxis=HIDDEN_AXIS,
        yaxis=HIDDEN_AXIS,
        annotations=[
            *(_arrow(where[edge.source], where[edge.target], edge.weight, edge in raising) for edge in edges),
            *(
                {"x": x, "y": y, "text": label, "showarrow": False, "font": {"size": 12}}
                for (x, y), label in zip(LABEL_RADIUS * spots, labels, strict=True)
            ),
        ],
    )


def _arrow(start: np.ndarray, end: np.ndarray, weight: float, is_raising: bool) -> charts.Spec:
    return {
        **{"ax": start[0], "ay": start[1], "axref": "x", "ayref": "y", "x": end[0], "y": end[1], "text": ""},
        **{"arrowhead": 2, "arrowwidth": 0.8 + 3 * weight, "standoff": 12, "startstandoff": 12},
        "arrowcolor": theme.AMBER if is_raising else theme.translucent(theme.GREY, 0.55),
    }
