"""An outlook in words, the same on the page, in the workbook and in the bulletin."""

from typing import NamedTuple

from cropcore.analysis.outlook import Outlook
from cropcore.catalog.dates import month_label, parse_month, year_label
from cropcore.catalog.units import CRORE, LAKH, YieldUnit, crore_text, grouped, tonnes_text
from cropcore.models.registry import MODELS
from cropcore.text import notes, wording

SUM = "Sum of districts"
LOSS = "A loss is a yield below the district's five-year mean."


class Figure(NamedTuple):
    label: str
    value: str
    unit: str
    note: str


def title(outlook: Outlook) -> str:
    query = outlook.forecast.query
    return f"{query.crop.phrase.capitalize()} in {query.place}, {year_label(query.year)}"


def headline(outlook: Outlook) -> str:
    query, total = outlook.forecast.query, outlook.total
    verb = "would" if query.scenario else f"{'was' if outlook.forecast.is_backtest else 'is'} forecast to"
    text = f"{query.place} {verb} harvest {tonnes_text(total.production_t)} of {query.crop.phrase}"
    text += f" in {year_label(query.year)}"
    if total.mean5_t_ha > 0:
        text += f", at a yield {wording.compared(total.yield_t_ha, total.mean5_t_ha, 'its five-year mean')}"
    return f"{'With this what-if, ' if query.scenario else ''}{text}."


def detail(outlook: Outlook) -> str:
    total = outlook.total
    sentences = [f"This is the sum of {wording.counted(len(outlook.table), 'district')}."]
    if total.last_production_t > 0:
        last = f"the last record, {tonnes_text(total.last_production_t)} in {last_record(outlook)}"
        sentences.append(f"Production is {wording.compared(total.production_t, total.last_production_t, last)}.")
    if outlook.forecast.query.scenario:
        change_t = outlook.scenario_change_t
        rupees = crore_text(change_t * outlook.price.inr_per_tonne, signed=True)
        sentences.append(f"The what-if changes it by {tonnes_text(change_t, signed=True)} ({rupees}).")
    return " ".join(sentences)


def what_if(outlook: Outlook) -> str:
    """Empty without a scenario or an as-of month."""
    query = outlook.forecast.query
    parts = [f"What-if: {query.scenario.describe()}. This is not the plain forecast."] if query.scenario else []
    if query.as_of is not None:
        parts.append(f"Weather as known at the end of {month_label(query.as_of)}.")
    return " ".join(parts)


def last_record(outlook: Outlook) -> str:
    """The year of most districts' last record; empty where there is none."""
    years = outlook.table.last_year.dropna()
    return year_label(int(years.mode().max())) if len(years) else ""


def figures(outlook: Outlook, unit: YieldUnit) -> list[Figure]:
    total, level = outlook.total, f"{outlook.forecast.query.level:g}% range"
    production_t = [total.production_t, total.lower_t, total.upper_t]
    value_inr = [tonnes * outlook.price.inr_per_tonne for tonnes in production_t]

    def ranged(label: str, measure: str, values: list[float], per: float, decimals: int, sign: str = "") -> Figure:
        middle, lower, upper = (grouped(value / per, decimals) for value in values)
        return Figure(label, sign + middle, measure, f"{level}: {lower} to {upper}")

    tonnes = ("lakh tonnes", production_t, LAKH, 2) if total.production_t >= LAKH else ("tonnes", production_t, 1, 0)
    area = (grouped(total.area_ha / LAKH, 2), "lakh ha") if total.area_ha >= LAKH else (grouped(total.area_ha), "ha")
    found = [
        ranged("Production, sum of districts", *tonnes),
        ranged("Value", "crore", value_inr, CRORE, 0 if total.value_inr >= 100 * CRORE else 1, "₹"),
        Figure("Sown area", *area, _whose_areas(outlook)),
    ]
    if total.area_ha:
        yields = [total.yield_t_ha, total.lower_t_ha, total.upper_t_ha]
        found.insert(2, ranged("Yield", unit.label, yields, 1 / unit.per_t_ha, unit.decimals))
    return found


def cautions(outlook: Outlook) -> list[str]:
    """What this outlook adds to `notes.cautions`."""
    rows, found = outlook.table, []
    if (rows.borrowed & (rows.area_ha == 0)).any():
        found.append("A new district has area 0, because its area is still counted in its parent district.")
    if (rows.borrowed & (rows.area_ha > 0)).any():
        found.append("An area entered for a new district counts in the sum, so take it off its parent district's.")
    if not outlook.has_history:
        found.append("Without the ministry's records, a past season has no comparisons and uses the latest areas.")
    return found


def method(outlook: Outlook) -> list[str]:
    query, price = outlook.forecast.query, outlook.price
    return [
        "Totals are a sum of districts, which can be well above the official state or national estimate.",
        f"The {query.level:g}% range should hold {query.level:g} harvests in 100. It covers yield alone, and takes "
        "areas and prices as given. A total has its own range, calibrated on past totals; it is not the sum of the "
        "districts' ranges.",
        f"The five-year mean is that of a district's last five records, or of all if it has fewer. {LOSS}",
        f"Yield and production are of {query.crop.product}. {price_line(outlook)}"
        + (
            f" A quintal of that gives {100 * price.share_of_priced_produce:g} kg of {query.crop.product}."
            if price.share_of_priced_produce < 1
            else ""
        ),
    ]


def price_line(outlook: Outlook) -> str:
    price = outlook.price
    rupees = f"₹{grouped(price.inr_per_quintal, 2).removesuffix('.00')} a quintal of {price.produce}"
    return f"Value is at {rupees} (price for {year_label(price.year)}; {price.source})."


def provenance(outlook: Outlook) -> dict[str, str]:
    """The data cut-off, the model's version and the sources, by heading."""
    forecast, manifest = outlook.forecast, outlook.forecast.engine.bundle.manifest
    added = len(forecast.engine.ledger.additions.items)
    return {
        "Data cut-off": notes.basis(forecast),
        "Model": f"{MODELS[forecast.query.model].label}, version {manifest.version}, trained on records to "
        f"{year_label(manifest.last_record_year)} and weather to "
        f"{month_label(parse_month(manifest.last_weather_month))}.",
        "Sources": "Yield records: Directorate of Economics and Statistics. Weather and inputs: India Meteorological "
        "Department, ICRISAT, Soil Health Card and the climaid package."
        + (f" The user has added {wording.counted(added, 'table')}." if added else ""),
    }


def _whose_areas(outlook: Outlook) -> str:
    edited, count = len(outlook.edited_ha), len(outlook.table)
    return f"edited in {edited} of {wording.counted(count, 'district')}" if edited else "assumed as last recorded"
