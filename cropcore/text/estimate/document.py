"""An advance estimate as a document."""

from cropcore.analysis.estimate.names import GROUPS
from cropcore.analysis.estimate.result import Estimate
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import YIELD_UNITS, YieldUnit
from cropcore.text import wording
from cropcore.text.catalogue import say
from cropcore.text.document import Bars, Document, Table
from cropcore.text.estimate import words
from cropcore.text.estimate.tables import Tables


def of(estimate: Estimate, unit: YieldUnit = YIELD_UNITS["t/ha"]) -> Document:
    terms, table = estimate.terms, estimate.table
    printed, exact = Tables.for_reading(estimate, unit), Tables(estimate, unit, "one")
    if terms.state:
        by_place, states = [printed.districts()], []
    else:
        main = [name for name in words.main_rows(estimate).crop if name not in ("cereals", "pulses")]
        by_place = [printed.states(name) for name in sorted(main, key=lambda name: name not in GROUPS)]
        states = [exact.everything(say("reports.states"), table[table.state != terms.place])]
    tables = [*changes(printed), printed.seasons(), printed.years(), *by_place]
    whole = exact.everything(say("estimate_tables.estimate"), estimate.whole)
    return Document(
        name=f"estimate {terms.place} {year_label(terms.year)}"
        + (f" {estimate.issue.number}" if estimate.issue else ""),
        kind=say("estimate.kind" if estimate.issue else "estimate.draft"),
        title=words.title(estimate),
        headline=words.headline(estimate),
        detail=words.detail(estimate),
        rows=table,
        origin=terms.origin,
        cut_off=words.cut_off(terms),
        state=terms.state,
        scenario=terms.scenario,
        as_of=terms.as_of,
        issued=estimate.issue.day if estimate.issue else None,
        figures=words.figures(estimate),
        lead=printed.main(),
        chart=_chart(estimate),
        tables=[each for each in tables if len(each.rows)],
        sheets=[each for each in (whole, *states, exact.every_district(), *changes(exact)) if len(each.rows)],
        cautions=words.cautions(terms),
        notes=words.notes(estimate),
    )


def changes(tables: Tables) -> list[Table]:
    """What the office has revised, overruled and aimed at, where it has."""
    found = [*([tables.revisions()] if tables.estimate.previous else []), tables.overrules(), tables.targets()]
    return [each for each in found if len(each.rows)]


def _chart(estimate: Estimate) -> Bars | None:
    rows = words.main_rows(estimate).dropna(subset="change_from_last_pct")
    rows = rows[~rows.crop.isin(GROUPS)].sort_values("change_from_last_pct")
    changes_pct = rows.change_from_last_pct.tolist()
    title = say("estimate.chart", year=words.last_year(estimate.terms))
    texts = [wording.percent(pct, signed=True) for pct in changes_pct]
    return Bars(title, list(map(words.label, rows.crop)), changes_pct, texts) if changes_pct else None
