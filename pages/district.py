"""All of one district's crops this year, with the rain so far and the age of the data."""

import streamlit as st

from components import crop_cards, downloads, notices, pickers, visitor, widgets
from components.widgets import Tile
from cropcore import constants
from cropcore.catalog import crops
from cropcore.catalog.dates import year_label
from cropcore.text import watch_tables, wording
from cropcore.text.catalogue import say

chosen = pickers.need_district("overview.choose_district", of_any_crop=True)
options = {name: value for name, value in chosen.options.items() if name not in ("crop", "season")}
# A crop's latest season stands for the present crop year, even before that crop is sown again.
if chosen.year == visitor.choices().latest_sown_year(chosen.crop, chosen.state):
    del options["year"]
with widgets.progress(say("overview.working")) as report:
    overview = visitor.forecaster().overview(progress=report, **options)
rows, main, rain = overview.table, overview.main, overview.rain

answer, detail, below = "overview.answer_plain", "", overview.likely_below_normal
if overview.has_normal:
    answer = "overview.answer_none" if not below else "overview.answer" if len(main) > 1 else "overview.answer_only"
if overview.has_normal and (largest := main.iloc[0]).area_ha:
    detail = say(
        "overview.largest",
        crop=crops.find(largest.crop, largest.season),
        figure=chosen.unit.text(largest.yield_t_ha),
        comparison=wording.compared(largest.yield_t_ha, largest.mean5_t_ha, say("watch.term_normal")),
    )
widgets.heading(
    f"{chosen.place}, {chosen.state} · {year_label(overview.year)}",
    say(answer, place=chosen.place, year=overview.year, count=below, main=len(main)),
    detail,
)

rain_tile = Tile(say("watch.rain_since_june"), "–", note=say("notes.rain_not_observed"))
if rain:
    about = say("overview.rain_note", month=overview.rain_until, imd_class=watch_tables.term(rain.imd_class))
    departure = wording.percent(rain.departure_pct, signed=True)
    rain_tile = Tile(
        rain_tile.label,
        departure,
        say("overview.against_normal"),
        about,
        "loss" if "deficient" in rain.imd_class else "plain",
    )
records_end = widgets.span(*map(year_label, overview.last_record_years))
widgets.tiles(rain_tile, Tile(say("overview.records_end"), records_end, note=say("notes.assumed")))
if not overview.has_normal:
    downloads.offer_records(say("overview.offer_normal"))

widgets.section(say("overview.main_crops"), say("overview.main_crops_detail", area_pct=constants.MAIN_AREA_PCT))
crop_cards.show(chosen, main, "main")
cautions = [say("overview.borrowed")] if rows.borrowed.any() else []
if beyond := [crops.find(row.crop, row.season).phrase for row in main[main.beyond_experience].itertuples()]:
    cautions.append(say("overview.beyond_experience", crops=beyond))
notices.caution_lines(cautions)

if len(smaller := rows[~rows.is_main]):
    with st.expander(say("overview.other_crops", count=len(smaller))):
        crop_cards.show(chosen, smaller, "smaller")
with st.expander(say("shell.method")):
    st.markdown(say("overview.method"))
