"""Where a scenario bites: a map of the change, and each district's loss or gain in tonnes and rupees."""

import pandas as pd
import streamlit as st

from components import maps, measures, visitor, widgets
from components.selection import Selection
from components.what_if.result import amounts, change_text, colour_of
from components.widgets import Bar
from cropcore.analysis.impact import Impact
from cropcore.catalog.units import CRORE
from cropcore.reports import export

LISTED = 6


def show(chosen: Selection, impact: Impact) -> None:
    """A district is shown among the others of its state."""
    area = chosen.whole_state
    if chosen.district:
        impact = Impact.of(visitor.predict(area), impact.price.inr_per_quintal)
    if not impact.changed.query.scenario:
        st.info("Make a change to see which districts gain and lose most.", icon=":material/tune:")
        return
    table = impact.table.set_index("district_code")
    is_gain = impact.change_t > 0
    ranked = table.iloc[::-1] if is_gain else table
    whole = f" (in all, {amounts(impact.change_t, impact.change_inr)})" if chosen.district else ""
    widgets.ranking(
        f"Largest {'gains' if is_gain else 'losses'} in {area.place}{whole}",
        [
            Bar(measures.name(code, impact.changed), abs(t), amounts(t, inr), colour_of(t))
            for code, t, inr in ranked[["change_t", "change_inr"]].head(LISTED).itertuples()
        ],
    )
    effect = measures.effect(impact.changed, impact.baseline)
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
    everyone = st.expander(f"All {len(table)} districts", key="what_if_all_districts", on_change="rerun")
    if everyone.open:
        with everyone:
            _table(chosen, ranked.reset_index())


def _tooltips(table: pd.DataFrame) -> pd.Series:
    rows = table[["change_pct", "change_t", "change_inr"]].to_numpy().tolist()
    return pd.Series([f"Yield {change_text(pct)}\n{amounts(t, inr)}" for pct, t, inr in rows], table.index, object)


def _table(chosen: Selection, rows: pd.DataFrame) -> None:
    unit, number = chosen.unit, st.column_config.NumberColumn
    columns = {
        "District": (rows.district, None),
        **({} if chosen.state else {"State": (rows.state, None)}),
        "Change (%)": (rows.change_pct, "%+.1f"),
        "Tonnes": (rows.change_t, "%+.0f"),
        "₹ crore": (rows.change_inr / CRORE, "%+.1f"),
        f"Without ({unit.label})": (unit.per_t_ha * rows.baseline_t_ha, f"%.{unit.decimals}f"),
        f"With ({unit.label})": (unit.per_t_ha * rows.scenario_t_ha, f"%.{unit.decimals}f"),
        "Irrigated (%)": (100 * rows.irrigated_share, "%.0f"),
        "Extrapolated": (rows.beyond_experience, None),
    }
    st.dataframe(
        pd.DataFrame({name: values for name, (values, _) in columns.items()}),
        hide_index=True,
        column_config={name: number(format=style) for name, (_, style) in columns.items() if style},
    )
    name = f"what-if-{chosen.crop.name}-{chosen.year}.csv"
    st.download_button(
        "Download as CSV", lambda: export.to_csv(rows), name, "text/csv", icon=":material/download:", on_click="ignore"
    )
