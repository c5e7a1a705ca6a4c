"""The Data page's account of the records: how far they reach, what is borrowed, who publishes it, and the checks."""

import pandas as pd
import streamlit as st

from components import charts, downloads, language, theme, visitor, widgets
from components.widgets import Bar, Tile
from cropcore.catalog import crops, districts
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import grouped
from cropcore.text.catalogue import say

ADDED = frozendict(
    yields="data_page.added_yields",
    areas="data_page.added_areas",
    estimates="data_page.added_estimates",
    weather="data_page.added_weather",
)


def opening() -> None:
    forecaster = visitor.forecaster()
    manifest, added = forecaster.manifest, forecaster.additions
    own = [say(key, count=count) for kind, key in ADDED.items() if (count := len(getattr(added, kind)))]
    reach = forecaster.data.reach()._asdict()
    used = say("data_page.also_used", additions=own) if own else say("data_page.nothing_added")
    widgets.heading(
        say("shell.data"),
        say("data_page.answer", record_count=manifest.record_count, **reach),
        f"{say('data_page.weather_reach', **reach)} {used}",
    )


def coverage() -> None:
    forecaster, chosen = visitor.forecaster(), visitor.selection()
    place, grid = chosen.whole_state.place, forecaster.data.coverage(chosen.state)
    widgets.section(say("data_page.coverage_title", place=place), say("data_page.coverage_detail"))
    _coverage_chart(grid)
    if forecaster.records is None:
        downloads.offer_records(say("data_page.offer_records"))
    elif not forecaster.data.is_pull_current():
        downloads.offer_records(say("data_page.offer_newer_records"))
    else:
        st.caption(f":material/check_circle: {say('data_page.records_downloaded')}")

    inputs = forecaster.data.borrowed(chosen.state)
    widgets.section(say("data_page.borrowed_values"), say("data_page.borrowed_detail"))
    counts, which = st.columns([2, 3], gap="large")
    with counts:
        totals = inputs.sum().sort_values(ascending=False)
        bars = [Bar(name.capitalize(), count, grouped(count), theme.REFERENCE) for name, count in totals.items()]
        widgets.ranking(say("data_page.borrowing_title", number=len(inputs), place=place), bars)
        if chosen.district:
            own = inputs.columns[inputs.loc[chosen.district.code]].tolist()
            key = "data_page.borrows" if own else "data_page.borrows_nothing"
            st.markdown(say(key, place=widgets.escape(chosen.place), inputs=own))
    with which:
        listed = inputs[inputs.any(axis=1)]
        names = districts.table().loc[listed.index, ["state", "district"][bool(chosen.state) :]]
        table = names.assign(borrows=[", ".join(listed.columns[row]) for row in listed.to_numpy()])
        headings = {
            "state": say("shell.state"),
            "district": say("shell.district"),
            "borrows": say("data_page.borrows_heading"),
        }
        st.dataframe(
            language.cells(table).sort_values(list(names)).rename(columns=headings), hide_index=True, height=280
        )


def sources_and_checks() -> None:
    widgets.section(say("data_page.sources"), say("data_page.sources_detail"))
    credited = language.cells(pd.DataFrame(visitor.forecaster().data.credits())).map(widgets.escape)
    columns = {
        say("data_page.data_and_its_use"): "**" + credited.what + "**  \n:gray[" + credited.used_for + "]",
        say("data_page.publisher_and_reach"): credited.publisher + "  \n:gray[" + credited.covers + "]",
    }
    st.table(pd.DataFrame(columns), border="horizontal", hide_index=True)
    st.caption(say("data_page.sources_caption"))

    manifest = visitor.forecaster().manifest
    dropped = sorted(manifest.dropped_rows.items(), key=lambda check: -check[1])
    widgets.section(say("data_page.checks"), say("data_page.checks_detail"))
    counts, kept = st.columns([3, 2], gap="large")
    with counts:
        widgets.ranking(
            say("data_page.rows_left_out"), [Bar(say(n), c, grouped(c), theme.REFERENCE) for n, c in dropped]
        )
    with kept:
        note = say("data_page.records_kept_note")
        widgets.tiles(Tile(say("data_page.records_kept"), grouped(manifest.record_count), note=note, tone="main"))
    with st.expander(say("data_page.public_copies")):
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
            "title": {"text": say("shell.districts")},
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
        "hovertemplate": say("data_page.coverage_hover", crop="%{y}", year="%{x}", number="%{z}") + "<extra></extra>",
    }
    charts.show(
        [heatmap],
        x=say("data_page.crop_year"),
        height=170 + 24 * len(grid),
        alt=say("data_page.coverage_alt"),
        xaxis={"type": "category", "showgrid": False, "nticks": 7},
        yaxis={"autorange": "reversed", "showgrid": False, "dtick": 1},
    )
