"""A state's insurance claims as a document."""

from dataclasses import replace

import pandas as pd

from cropcore.analysis.paid_claims import PaidClaims
from cropcore.analysis.state_cover import DRAWS, RETURN_YEARS, StateCover
from cropcore.catalog import crops
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import CRORE
from cropcore.text import watch as watch_text
from cropcore.text import watch_tables, wording
from cropcore.text.catalogue import say
from cropcore.text.document import Classes, Column, DistrictMap, Document, Figure, Table

CLAIM_BREAKS_PCT = (1, 2, 5, 10, 20, 30)
NAMED = 3


def document(cover: StateCover) -> Document:
    query, total, terms = cover.query, cover.total, cover.terms
    place, part = query.state or say("shell.india"), _part(cover)
    scenario = max((forecast.query.scenario for forecast in cover.forecasts), key=lambda each: len(each.observed))
    is_past = all(forecast.is_backtest for forecast in cover.forecasts)
    key = (
        "state_cover.what_if_headline"
        if scenario
        else "state_cover.past_headline"
        if is_past
        else "state_cover.headline"
    )
    by_district, by_crop = districts(cover), _by_crop(cover)
    shares = cover.districts.set_index("district_code").expected_claim_pct
    classes = Classes(say("state_cover.legend"), CLAIM_BREAKS_PCT, watch_text.LOSS_COLOURS, wording.percent)
    return Document(
        name=f"insurance {query.place} {part} {year_label(query.year)}",
        kind=say("state_cover.kind"),
        title=say(
            "state_cover.title_of_part" if part else "state_cover.title", place=place, part=part, year=query.year
        ),
        headline=say(key, place=place, claim_inr=total.expected_claim_inr, bad_inr=total.one_in_10_claim_inr),
        detail=say(
            "state_cover.detail",
            insured_pct=terms.insured_pct,
            indemnity_pct=terms.indemnity_pct,
            crops=by_crop.rows.crop.head(NAMED).str.lower().tolist(),
            districts=cover.districts.district.head(NAMED).tolist(),
        ),
        rows=cover.table,
        origin=cover.origin,
        cut_off=_cut_off(cover),
        state=query.state,
        scenario=scenario.describe() if scenario else "",
        as_of=query.as_of,
        figures=_figures(total),
        map=DistrictMap(say("state_cover.map_title"), shares, classes),
        lead=watch_tables.narrowed(by_district, query.state, "expected_claim_inr", "expected_claim_pct"),
        tables=[by_crop, by_district],
        sheets=[by_district, by_crop, _by_district_and_crop(cover)],
        cautions=_cautions(cover),
        notes=_notes(cover),
    )


def districts(cover: StateCover) -> Table:
    rows = watch_tables.worded(cover.districts)
    columns = [
        Column("number", say("reports.number")),
        *watch_tables.place_columns(cover.query.state),
        *_amounts(),
        Column("one_in_10_claim_inr", say("state_cover.one_in_ten"), decimals=1, scale=1 / CRORE),
        Column("crop", say("state_cover.largest_crop")),
    ]
    total = pd.Series({**cover.total, "district": cover.query.state or say("shell.india")})
    rows["number"] = (rows.index + 1).astype(str)
    return Table(say("state_cover.districts_title"), say("state_cover.districts_about"), columns, rows, total)


def paid(compared: PaidClaims) -> Table:
    headings = {
        "expected_pct": "state_cover.paid_expected",
        "one_in_10_pct": "state_cover.paid_one_in_ten",
        "on_records_pct": "state_cover.paid_on_records",
        "paid_on_yield_pct": "state_cover.paid_on_yield",
        "paid_pct": "state_cover.paid_in_all",
    }
    rows = compared.seasons
    columns = [
        Column("season", say("state_cover.season")),
        *(Column(n, say(key), decimals=1) for n, key in headings.items()),
    ]
    rows = rows.assign(season=rows.season.str.title() + " " + rows.year.map(year_label))
    return Table(say("state_cover.paid_title"), say("state_cover.paid_about"), columns, rows)


def _by_crop(cover: StateCover) -> Table:
    columns = [Column("crop", say("state_cover.crop")), _a_hectare(), *_amounts()]
    return Table(say("state_cover.crops_title"), "", columns, watch_tables.worded(cover.crops))


def _by_district_and_crop(cover: StateCover) -> Table:
    by_crop = _by_crop(cover)
    columns = [
        *watch_tables.place_columns(cover.query.state),
        *by_crop.columns,
        Column("yield_t_ha", say("state_cover.forecast"), say("state_cover.yields"), 2),
        Column("threshold_t_ha", say("state_cover.threshold"), say("state_cover.yields"), 2),
        Column("claim_probability", say("state_cover.chance"), decimals=0, scale=100),
    ]
    return replace(by_crop, title=say("state_cover.rows_title"), columns=columns, rows=watch_tables.worded(cover.table))


def _a_hectare() -> Column:
    return Column("sum_insured_inr_ha", say("state_cover.inr_ha"), say("state_cover.insured"), 0)


def _amounts() -> list[Column]:
    insured, expected = say("state_cover.insured"), say("state_cover.expected")
    return [
        Column("insured_ha", say("state_cover.insured_ha"), insured, 0),
        Column("sum_insured_inr", say("state_cover.crore"), insured, 1, 1 / CRORE),
        Column("expected_claim_inr", say("state_cover.crore"), expected, 1, 1 / CRORE, is_main=True),
        Column("expected_claim_pct", say("state_cover.pct_of_sum"), expected, 1),
    ]


def _part(cover: StateCover) -> str:
    """The one crop or season that it covers, if it is only one."""
    names, seasons = cover.table.crop.unique(), cover.table.season.unique()
    if len(names) == 1:
        return crops.find(names[0], seasons[0]).phrase if len(seasons) == 1 else crops.find(names[0]).label.lower()
    return seasons[0] if len(seasons) == 1 else ""


def _figures(total: pd.Series) -> list[Figure]:
    share = say("state_cover.share_note", share_pct=total.expected_claim_pct)
    return [
        watch_text.in_crore(say("state_cover.expected"), total.expected_claim_inr, share),
        *(
            watch_text.in_crore(
                say("state_cover.one_in", years=years),
                total[f"one_in_{years}_claim_inr"],
                say("state_cover.one_in_note", years=years),
            )
            for years in RETURN_YEARS
        ),
        watch_text.in_crore(
            say("state_cover.sum_insured"),
            total.sum_insured_inr,
            say("state_cover.area_note", area_ha=total.insured_ha),
        ),
    ]


def _cut_off(cover: StateCover) -> str:
    weathers = [forecast.drivers.weather for forecast in cover.forecasts]
    seen = [int(weather.window.months[weather.observed].max()) for weather in weathers if weather.observed.any()]
    sentences = [say("state_cover.observed", month=max(seen)) if seen else say("notes.rain_not_observed")]
    if not all(weather.observed.all() for weather in weathers):
        sentences.append(say("notes.assumed_but_changed" if cover.query.scenario else "notes.assumed"))
    return " ".join([*sentences, say("state_cover.thresholds_end", year=_last_year(cover))])


def _cautions(cover: StateCover) -> list[str]:
    found = [say("state_cover.paid_differs")]
    if _last_year(cover) < cover.query.year - 1:
        found.append(say("state_cover.old_thresholds"))
    if cover.left_out:
        found.append(say("state_cover.left_out", crops=dict.fromkeys(crop.label.lower() for crop in cover.left_out)))
    if any(each.is_backtest for each in cover.forecasts) and (cover.query.scenario or cover.query.as_of is not None):
        found.append(say("notes.hindsight"))
    return found


def _notes(cover: StateCover) -> list[str]:
    notes = [
        say("state_cover.about_claim"),
        say("state_cover.about_sum"),
        say("state_cover.about_bad_years", count=DRAWS),
    ]
    own = watch_text.by_crop(cover.terms.sums_inr_ha)
    return [*notes, say("state_cover.own_sums", sums=own)] if own else notes


def _last_year(cover: StateCover) -> int:
    return int(cover.table.threshold_last_year.median())
