"""The Crop watch page's map, and the selected district's crops."""

import math
from dataclasses import replace

import pandas as pd

from components import documents, sheets, visitor, widgets
from cropcore import Watch
from cropcore.text import watch as watch_text
from cropcore.text import watch_tables
from cropcore.text.catalogue import say


def coloured(watch: Watch) -> None:
    offered = {"loss": say("watch.expected_loss"), "rain": say("watch.rain_since_june")}
    is_rain = widgets.linked_choice(say("map_page.colour_by"), "show", offered) == "rain"
    rows = watch.districts.set_index("district_code")
    tooltips = pd.Series([_tooltip(row) for _, row in rows.iterrows()], rows.index)
    sheets.district_map(watch_text.rain_map(watch) if is_rain else watch_text.loss_map(watch), tooltips, "watch_map")


def district(watch: Watch) -> None:
    """The crops of the one that is selected, if any."""
    if chosen := visitor.selection().district:
        table = watch_tables.every_crop(watch).without("district", "state", "rain_pct", "rain_class")
        rows = table.rows[table.rows.district_code == chosen.code]
        about = "" if len(rows) else say("watch_page.nothing_here")
        documents.table(replace(table, title=chosen.name, about=about, rows=rows))


def _tooltip(row: pd.Series) -> str:
    lines = [] if math.isnan(row.loss_pct) else [say("watch_page.tip_loss", loss_inr=row.loss_inr, pct=row.loss_pct)]
    if not math.isnan(row.rain_pct):
        lines.append(say("watch_page.tip_rain", pct=row.rain_pct, imd_class=watch_tables.term(row.rain_class)))
    return "\n".join(lines)
