"""The share of harvests that the chosen band held: state by state, and at every level."""

import streamlit as st

from components import charts, theme, visitor, widgets
from components.selection import Selection
from components.widgets import Tile
from cropcore import Held, constants
from cropcore.text.catalogue import say
from cropcore.text.languages import named

HEIGHT = 420
# Fewer than over all the seasons, or a single year would show hardly any state.
ENOUGH_IN_A_YEAR = 10


def by_state(chosen: Selection, held: Held) -> None:
    """`held` is all India's."""
    of_year = held.in_year(chosen.year)
    enough = ENOUGH_IN_A_YEAR if of_year else constants.ENOUGH_CASES
    every = (of_year or held).by("state", chosen.level, chosen.band).sort_values("held_pct", ascending=False)
    key = "uncertainty_page.states_in_year" if of_year else "uncertainty_page.states_in_all_years"
    widgets.section(say(key, level=chosen.level, year=chosen.year), say("uncertainty_page.states_detail"))
    if len(rows := every[every.cases >= enough]):
        labels = [say("uncertainty_page.state_cases", state=state, cases=cases) for state, cases in rows.cases.items()]
        is_chosen, shortfall = rows.index == chosen.state, rows.held_pct - chosen.level
        style = {"base": chosen.level, "orientation": "h", "hoverinfo": "y+text", "cliponaxis": False}
        style |= {"text": [f"{pct:.0f}%" for pct in rows.held_pct], "textposition": "outside"}
        names = [f"<b>{label}</b>" if marked else label for label, marked in zip(labels, is_chosen, strict=True)]
        colours = [theme.LOSS if points < 0 else theme.TEAL for points in shortfall]
        rule = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "x0": chosen.level, "x1": chosen.level}
        charts.show(
            [charts.bars(shortfall, names, "", colours, **style)],
            x=say("uncertainty_page.observed_coverage"),
            height=90 + 25 * len(rows),
            alt=say("uncertainty_page.states_alt"),
            xaxis={"range": [min(rows.held_pct.min(), chosen.level) - 5, max(rows.held_pct.max(), chosen.level) + 3]},
            yaxis={"autorange": "reversed", "type": "category", "dtick": 1},
            shapes=[rule | {"line": {"color": theme.REFERENCE, "dash": "dash", "width": 1.5}}],
        )
    if few := sorted(every.index[every.cases < enough]):
        st.caption(say("models_page.not_judged", enough=enough, names=list(map(named, few))))


def reliability(chosen: Selection, held: Held) -> None:
    shown = held.in_year(chosen.year) or held
    held_pct = shown.reliability(chosen.band)
    key = "uncertainty_page.nominal_against_observed" if shown is held else "uncertainty_page.reliability_in_year"
    title = say(key, year=chosen.year)
    left, right = st.columns([3, 2], gap="large")
    with left:
        widgets.section(title, say("uncertainty_page.reliability_detail"))
        span = [held_pct.index.min(), 100]
        hover = say("uncertainty_page.reliability_hover", level="%{x}", held="%{y:.1f}") + "<extra></extra>"
        charts.show(
            [
                charts.line(
                    span,
                    span,
                    say("uncertainty_page.as_promised"),
                    theme.REFERENCE,
                    "dash",
                    line={"width": 1.5},
                    hoverinfo="skip",
                ),
                charts.line(
                    held_pct.index, held_pct, say("uncertainty_page.observed"), theme.FORECAST, hovertemplate=hover
                ),
            ],
            x=say("uncertainty_page.nominal_coverage"),
            y=say("uncertainty_page.observed_coverage"),
            height=HEIGHT,
            alt=say("uncertainty_page.reliability_alt"),
            xaxis={"showgrid": True},
        )
    with right:
        widgets.section(say("uncertainty_page.totals"), say("uncertainty_page.totals_detail"))
        totals = visitor.forecaster().past.total_coverage(chosen.model)
        widgets.tiles(
            *(
                Tile(
                    say("uncertainty_page.totals_held", kind=name.capitalize()),
                    f"{pct:.1f}%",
                    "",
                    say("uncertainty_page.of_totals", count=cases),
                )
                for name, cases, pct in totals.itertuples()
            )
        )
        st.caption(say("uncertainty_page.totals_caption"))
