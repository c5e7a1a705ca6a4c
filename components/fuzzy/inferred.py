"""What the graph inferred in this season, along which path, and what the graph is worth in the backtest."""

from itertools import accumulate
from operator import mul

import pandas as pd
import streamlit as st

from components import theme, visitor, widgets
from components.explain.words import capitalised, finer
from components.selection import Selection
from components.widgets import Bar
from cropcore import Reasoning
from cropcore.catalog.units import YieldUnit, grouped
from cropcore.text.catalogue import say
from cropcore.text.languages import named

LISTED = 4


def show(reasoning: Reasoning, unit: YieldUnit) -> None:
    unobserved = [] if reasoning.in_paper_units else reasoning.unobserved
    key = "fuzzy_page.inferred_unobserved" if unobserved else "fuzzy_page.inferred_detail"
    widgets.section(say("fuzzy_page.inferred"), say(key, names=list(map(named, unobserved))))
    if not reasoning.inferences:
        st.markdown(say("fuzzy_page.nothing_raised"))
        return
    left, right = st.columns([3, 2], gap="large")
    with left:
        _path(reasoning, finer(unit))
    with right:
        listed = reasoning.inferences[:LISTED]
        bars = [Bar(capitalised(str(each.term)), each.degree, f"{each.degree:.2f}", theme.AMBER) for each in listed]
        widgets.ranking(say("fuzzy_page.inferred_degrees"), bars)


def worth(chosen: Selection) -> None:
    skill = visitor.forecaster().fuzzy.graph_skill_pct(chosen.crop)
    widgets.section(say("fuzzy_page.graph_worth"), say("fuzzy_page.graph_worth_detail"))
    scopes = {"crop": named(capitalised(chosen.crop.phrase)), "all": say("fuzzy_page.all_crops")}
    given = {"all_inputs": say("fuzzy_page.all_inputs"), "two_inputs": say("fuzzy_page.two_inputs")}
    graphs = {"with_graph": say("fuzzy_page.with_graph"), "without_graph": say("fuzzy_page.without_graph")}
    rows = [
        {say("fuzzy_page.tested_on"): scopes[str(scope)], say("fuzzy_page.given"): label}
        | {title: f"{grouped(row[f'{inputs}_{graph}'], 1, signed=True)}%" for graph, title in graphs.items()}
        | {say("fuzzy_page.cases"): grouped(row.cases, 0)}
        for scope, row in skill.iterrows()
        for inputs, label in given.items()
    ]
    st.table(pd.DataFrame(rows), border="horizontal", hide_index=True)


def _path(reasoning: Reasoning, unit: YieldUnit) -> None:
    first = reasoning.inferences[0]
    has_effect = unit.number(first.effect_t_ha) != unit.number(0)
    terms = [first.path[0].source, *(edge.target for edge in first.path)]
    degrees = accumulate((edge.weight for edge in first.path), mul, initial=first.evidence)
    steps = [f":orange-background[{capitalised(str(t))} **{d:.2f}**]" for t, d in zip(terms, degrees, strict=True)]
    arrows = [f":gray[× {edge.weight:.2f} →]" for edge in first.path]
    title = say("fuzzy_page.path_that_mattered" if has_effect else "fuzzy_page.strongest_path")
    st.markdown(f":small[{title}]")
    st.markdown(" ".join(f"{step} {arrow}" for step, arrow in zip(steps, [*arrows, ""], strict=True)))
    key = "fuzzy_page.path_lowers" if first.effect_t_ha < 0 else "fuzzy_page.path_raises"
    facts = {"size": unit.text(abs(first.effect_t_ha)), "without": unit.text(reasoning.without_graph_t_ha)}
    st.markdown(say(key if has_effect else "fuzzy_page.no_path_mattered", **facts))
