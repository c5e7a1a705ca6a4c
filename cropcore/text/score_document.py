"""A scorecard of a user's past forecasts as a document."""

from dataclasses import replace

import pandas as pd

from cropcore.analysis.planning.score import CONFIDENCE_PCT, FORECASTERS, MEAN5, MIN_CASES, MIN_YEARS, OURS, Scorecard
from cropcore.catalog import crops
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import YIELD_UNITS, YieldUnit, grouped
from cropcore.text.catalogue import say
from cropcore.text.document import Bars, Column, Document, Figure, Table

PRINTED_LEFT_OUT = 30


def of(card: Scorecard, unit: YieldUnit = YIELD_UNITS["t/ha"]) -> Document:
    left_out, states = _left_out(card), card.cases.state.unique()
    printed = replace(left_out, rows=left_out.rows.head(PRINTED_LEFT_OUT))
    if len(left_out.rows) > PRINTED_LEFT_OUT:
        printed = replace(printed, about=say("score.left_out_first", count=len(left_out.rows)))
    cut_off = say("score.cut_off_districts", count=card.gap) if card.by_district else say("score.cut_off_states")
    empty = Document(
        name="score of past forecasts",
        kind=say("score.kind"),
        title=say("score.title"),
        headline=say("score.headline_none"),
        rows=card.table,
        origin=card.origin,
        cut_off=cut_off,
        tables=[printed] if len(left_out.rows) else [],
        sheets=[left_out] if len(left_out.rows) else [],
        cautions=[*map(str, card.cautions), *_left_out_line(left_out.rows)],
    )
    if card.cases.empty:
        return empty
    miss_pct, ours = card.table.set_index("forecast").miss_pct.to_dict(), card.against(OURS)
    scores, breakdowns = _scores(card, unit), [_by(card, "year"), _by(card, "crop")]
    margin = say("score.method_margin", difference=ours.difference, margin=ours.margin, confidence_pct=CONFIDENCE_PCT)
    years = say("score.years", count=card.cases.year.nunique())
    texts = [f"{grouped(pct, 1)}%" for pct in miss_pct.values()]
    return replace(
        empty,
        headline=say(f"score.headline_{ours.verdict}", count=len(card.cases), years=years, **miss_pct),
        detail=say(
            f"score.detail_{card.against(MEAN5).verdict}", least_cases=MIN_CASES, least_years=MIN_YEARS, **miss_pct
        ),
        state=states[0] if len(states) == 1 else None,
        figures=_figures(card, texts),
        lead=scores,
        chart=Bars(say("score.chart"), scores.rows.forecast.tolist(), list(miss_pct.values()), texts),
        tables=[*(table for table in breakdowns if len(table.rows) > 1), *empty.tables],
        sheets=[scores, *breakdowns, _cases(card, unit), *empty.sheets],
        cautions=[*empty.cautions, say("score.timing")],
        notes=[
            say("score.method_miss"),
            *[margin] * (ours.verdict != "too_few"),
            *map(str, card.reading.assumptions),
        ],
    )


def _figures(card: Scorecard, texts: list[str]) -> list[Figure]:
    misses = [
        Figure(say(f"score.{name}"), text, say("score.average_miss"), say("score.closest", share_pct=closest_pct))
        for name, text, closest_pct in zip(FORECASTERS, texts, card.table.closest_pct, strict=True)
    ]
    first, last = card.cases.year.min(), card.cases.year.max()
    span = say("score.span", first=first, last=last) if first < last else year_label(first)
    return [*misses, Figure(say("score.scored"), grouped(len(card.cases)), "", span)]


def _scores(card: Scorecard, unit: YieldUnit) -> Table:
    columns = [
        Column("forecast", say("score.forecast")),
        Column("cases", say("score.cases"), decimals=0),
        Column("miss_pct", say("score.miss_pct"), decimals=1, is_main=True),
        Column("bias_pct", say("score.bias_pct"), decimals=1),
        Column("mae_t_ha", say("score.mae", unit=unit.label), decimals=unit.decimals, scale=unit.per_t_ha),
        Column("rmse_t_ha", say("score.rmse", unit=unit.label), decimals=unit.decimals, scale=unit.per_t_ha),
        Column("closest_pct", say("score.closest_pct"), decimals=0),
    ]
    rows = card.table.assign(forecast=[say(f"score.{name}") for name in FORECASTERS])
    return Table(say("score.scores"), say("score.scores_about"), columns, rows)


def _by(card: Scorecard, column: str) -> Table:
    misses = [Column(f"{name}_miss_pct", say(f"score.{name}"), say("score.miss_pct"), 1) for name in FORECASTERS]
    columns = [Column(column, say(f"score.{column}")), Column("cases", say("score.cases"), decimals=0), *misses]
    return Table(say(f"score.by_{column}"), "", columns, _worded(card.by(column)))


def _cases(card: Scorecard, unit: YieldUnit) -> Table:
    names = ("state", "district", "crop", "season", "year") if card.by_district else ("state", "crop", "year")
    headings = {"observed": say("score.harvest"), **{name: say(f"score.{name}") for name in FORECASTERS}}
    group = say("score.yield_group", unit=unit.label)
    columns = [Column(name, say(f"score.{name}")) for name in names]
    columns += [Column(f"{name}_t_ha", text, group, unit.decimals, unit.per_t_ha) for name, text in headings.items()]
    return Table(say("score.every_case"), "", columns, _worded(card.cases))


def _worded(rows: pd.DataFrame) -> pd.DataFrame:
    words = {"year": year_label, "crop": {crop.name: crop.label for crop in crops.table()}}
    return rows.assign(**{name: rows[name].map(word) for name, word in words.items() if name in rows})


def _left_out(card: Scorecard) -> Table:
    rows = card.left_out
    columns = [
        Column("case", say("score.case"), wraps=True),
        Column("line", say("score.line"), decimals=0),
        Column("reason", say("score.reason")),
    ]
    reasons = rows.reason.map({key: say(key) for key in rows.reason.unique()})
    return Table(say("score.left_out"), say("score.left_out_about"), columns, rows.assign(reason=reasons))


def _left_out_line(rows: pd.DataFrame) -> list[str]:
    counts = [say("score.reason_count", reason=reason, count=n) for reason, n in rows.reason.value_counts().items()]
    return [say("score.left_out_count", count=len(rows), reasons="; ".join(counts))] if counts else []
