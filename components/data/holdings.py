"""The Data page's account of the records: how far they reach, what is borrowed, who publishes it, and the checks."""

import pandas as pd
import streamlit as st
from babel.lists import format_list

from components import charts, downloads, theme, visitor, widgets
from components.widgets import Bar, Tile
from cropcore.analysis import holdings
from cropcore.catalog import crops, districts
from cropcore.catalog.dates import month_label, year_label
from cropcore.catalog.units import grouped
from cropcore.sources import pins
from cropcore.text import wording


def opening() -> None:
    forecaster = visitor.forecaster()
    manifest, added = forecaster.bundle.manifest, forecaster.additions
    last_year, last_month = year_label(manifest.last_record_year), month_label(forecaster.bundle.climate.last_month)
    own = [f"{wording.counted(len(added.yields), 'yield')}"] * bool(len(added.yields))
    own += [f"{wording.counted(len(added.weather), 'district-month')} of weather"] * bool(len(added.weather))
    widgets.heading(
        "Data",
        f"The forecasts rest on {grouped(manifest.record_count)} district harvests up to {last_year}, "
        f"and on weather up to {last_month}.",
        f"They also use {' and '.join(own)} added here."
        if own
        else "Add newer yields or weather to bring them up to date.",
    )


def coverage() -> None:
    forecaster, chosen = visitor.forecaster(), visitor.selection()
    place, grid = chosen.whole_state.place, holdings.coverage(forecaster.engine.ledger, chosen.state)
    widgets.section(f"Districts with a yield on record in {place}", "A blank means that no district has one.")
    _coverage_chart(grid)
    if forecaster.records is None:
        downloads.offer_records("see past harvests, work out insurance thresholds and add your own yields")
    else:
        st.caption(":material/check_circle: The ministry's yield records have been downloaded to this computer.")

    inputs = holdings.borrowed(forecaster.bundle, chosen.state)
    widgets.section("Borrowed values", "Where a source lacks a district, it takes its parent's or a neighbour's.")
    counts, which = st.columns([2, 3], gap="large")
    with counts:
        totals = inputs.sum().sort_values(ascending=False)
        bars = [Bar(name.capitalize(), count, grouped(count), theme.REFERENCE) for name, count in totals.items()]
        widgets.ranking(f"Districts that borrow, of {len(inputs)} in {place}", bars)
        if chosen.district:
            own = inputs.columns[inputs.loc[chosen.district.code]].tolist()
            what = f"its figures for {format_list(own, locale='en_GB')}" if own else "nothing"
            st.markdown(f"**{widgets.escape(chosen.place)}** borrows {what}.")
    with which:
        listed = inputs[inputs.any(axis=1)]
        names = districts.table().loc[listed.index, ["state", "district"][bool(chosen.state) :]]
        table = names.assign(borrows=[", ".join(listed.columns[row]) for row in listed.to_numpy()])
        st.dataframe(table.sort_values(list(names)).rename(columns=str.capitalize), hide_index=True, height=280)


def sources_and_checks() -> None:
    widgets.section("Sources", "All are public. The files that the models were trained on are pinned by checksum.")
    credited = pd.DataFrame(pins.credit_table()).map(widgets.escape)
    columns = {
        "Data and its use": "**" + credited.what + "**  \n:gray[" + credited.used_for + "]",
        "Publisher and reach": credited.publisher + "  \n:gray[" + credited.covers + "]",
    }
    st.table(pd.DataFrame(columns), border="horizontal", hide_index=True)
    st.caption(
        "Radiation, evapotranspiration, soil moisture and vegetation are derived from the weather, not measured. "
        "Support prices come from press reports and unofficial transcriptions."
    )

    manifest = visitor.forecaster().bundle.manifest
    dropped = sorted(manifest.dropped_rows.items(), key=lambda check: -check[1])
    widgets.section("Checks", "Every row of the ministry's files that is not used is counted under one check.")
    counts, kept = st.columns([3, 2], gap="large")
    with counts:
        widgets.ranking("Rows left out", [Bar(n.capitalize(), c, grouped(c), theme.REFERENCE) for n, c in dropped])
    with kept:
        note = "one for each district, crop, season and year, after related seasons are summed"
        widgets.tiles(Tile("Records kept", grouped(manifest.record_count), note=note, tone="main"))
    with st.expander("The public copies that are downloaded"):
        copies = credited[credited["copy"] != ""]
        st.markdown("\n".join(f"- {what}: {copy}" for what, copy in copies[["what", "copy"]].to_numpy()))


def _coverage_chart(grid: pd.DataFrame) -> None:
    heatmap = {
        "type": "heatmap",
        "x": [year_label(year) for year in grid.columns],
        "y": [crops.find(*series).phrase.capitalize() for series in grid.index],
        "z": grid.to_numpy(),
        "zmin": 0,
        "colorscale": theme.plotly_scale(theme.GREENS),
        "colorbar": {
            "title": {"text": "Districts"},
            "thickness": 10,
            "orientation": "h",
            "x": 1,
            "xanchor": "right",
            "lenmode": "pixels",
            "len": 220,
        },
        "xgap": 1,
        "ygap": 2,
        "hoverongaps": False,
        "hovertemplate": "%{y}, %{x}: %{z} districts<extra></extra>",
    }
    charts.show(
        [heatmap],
        x="Crop year",
        height=170 + 24 * len(grid),
        alt="The number of districts with a record, for each crop and year",
        xaxis={"type": "category", "showgrid": False, "nticks": 7},
        yaxis={"autorange": "reversed", "showgrid": False, "dtick": 1},
    )
