"""Where a scenario bites: a map of the change, and each district's loss or gain in tonnes and rupees."""

import pandas as pd
import streamlit as st

from components import downloads, language, maps, measures, typed, visitor, widgets
from components.selection import Selection
from components.what_if.result import amounts, change_text, colour_of
from components.widgets import Bar
from cropcore import Forecaster, Impact, Query
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import CRORE
from cropcore.text.catalogue import say

LISTED = 6


def show(chosen: Selection, impact: Impact) -> None:
    """A district is shown among the others of its state."""
    area = chosen.whole_state
    if chosen.district:
        impact = visitor.forecaster().impact(visitor.predict(area), typed.price(chosen.crop))
    if not impact.changed.query.scenario:
        st.info(say("what_if_page.make_a_change"), icon=":material/tune:")
        return
    table = impact.table.set_index("district_code")
    is_gain = impact.change_t > 0
    ranked = table.iloc[::-1] if is_gain else table
    if chosen.district:
        key = "what_if_page.gains_with_total" if is_gain else "what_if_page.losses_with_total"
    else:
        key = "what_if_page.gains" if is_gain else "what_if_page.losses"
    widgets.ranking(
        say(key, place=area.place, total=amounts(impact.change_t, impact.change_inr)),
        [
            Bar(measures.name(code, impact.changed), abs(t), amounts(t, inr), colour_of(t))
            for code, t, inr in ranked[["change_t", "change_inr"]].head(LISTED).itertuples()
        ],
    )
    effect = measures.effect(area, visitor.forecaster().summary(impact.changed))
    maps.choropleth(
        effect.values,
        effect.scale,
        _tooltips(table),
        key="what_if_map",
        state=area.state,
        selected=chosen.district.code if chosen.district else None,
        on_click=lambda code: visitor.select(district=code),
        height=480,
    )
    title = say("what_if_page.all_districts", count=len(table))
    everyone = st.expander(title, key="what_if_all_districts", on_change="rerun")
    if everyone.open:
        with everyone:
            shares = visitor.forecaster().what_if.irrigated_shares(impact.baseline)
            _table(chosen, ranked.assign(irrigated_share=shares).reset_index(), impact.changed.query)


def _tooltips(table: pd.DataFrame) -> pd.Series:
    rows = table[["change_pct", "change_t", "change_inr"]].to_numpy().tolist()
    return pd.Series(
        [
            say("what_if_page.district_tooltip", change=change_text(pct), amounts=amounts(t, inr))
            for pct, t, inr in rows
        ],
        table.index,
        object,
    )


def _table(chosen: Selection, rows: pd.DataFrame, query: Query) -> None:
    unit, number = chosen.unit, st.column_config.NumberColumn
    columns = {
        say("shell.district"): (rows.district, None),
        **({} if chosen.state else {say("shell.state"): (rows.state, None)}),
        say("shell.change_pct"): (rows.change_pct, "%+.1f"),
        say("what_if_page.tonnes"): (rows.change_t, "%+.0f"),
        **({say("shell.crore"): (rows.change_inr / CRORE, "%+.1f")} if rows.change_inr.notna().any() else {}),
        say("what_if_page.without_column", unit=unit.label): (
            unit.per_t_ha * rows.baseline_t_ha,
            f"%.{unit.decimals}f",
        ),
        say("what_if_page.with_column", unit=unit.label): (unit.per_t_ha * rows.scenario_t_ha, f"%.{unit.decimals}f"),
        say("what_if_page.irrigated"): (100 * rows.irrigated_share, "%.0f"),
        say("what_if_page.extrapolated"): (rows.beyond_experience, None),
    }
    st.dataframe(
        language.cells(pd.DataFrame({name: values for name, (values, _) in columns.items()})),
        hide_index=True,
        key="exported_what_if",
        column_config={name: number(format=style) for name, (_, style) in columns.items() if style},
    )
    name = "-".join(f"what-if {query.place} {query.crop.phrase} {year_label(query.year)}.csv".lower().split())
    downloads.csv(
        say("what_if_page.download_as_csv"), lambda: Forecaster.files.labelled(rows, query), name, "what_if_csv"
    )
