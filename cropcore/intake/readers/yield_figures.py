"""From the text of area, production and yield to hectares and tonnes a hectare."""

import numpy as np
import pandas as pd

from cropcore.catalog.units import LAKH
from cropcore.intake import limits
from cropcore.intake.readers import cells, yield_units
from cropcore.intake.readers.reading import Ledger
from cropcore.intake.readers.sheets import Sheet
from cropcore.intake.readers.yield_layouts import CROPS_ACROSS, ICRISAT, LONG_FORM, MEASURES, UPAG, YEARS_ACROSS

MINISTRY_UNITS = {"area": "hectares", "production": "tonnes"}
UNSTATED_UNITS = {
    LONG_FORM: MINISTRY_UNITS,
    YEARS_ACROSS: MINISTRY_UNITS,
    CROPS_ACROSS: MINISTRY_UNITS,
    UPAG: {"area": "lakh hectares", "production": "lakh tonnes", "yield": "kg/ha"},
}
ICRISAT_MISSING = -1
ICRISAT_CANE_PER_SUGARCANE = 10
# A printed yield may be this far from production ÷ area through rounding alone.
ROUNDING_SHARE, ROUNDING_T_HA = 0.1, 0.05


def convert(rows: pd.DataFrame, layout: str, sheet: Sheet, ledger: Ledger) -> pd.DataFrame:
    """The rows that give a yield, with `yield_t_ha` and `area_ha`, which is 0 where it was rounded to that."""
    rows = _with_numbers(rows, layout, sheet, ledger)
    has_ratio = (rows.area > 0) & (rows.production > 0)
    is_printed = rows["yield"] > 0
    rows = ledger.drop(rows, ~is_printed & ~(rows.production > 0), "no production")
    rows = ledger.drop(rows, ~(is_printed | has_ratio)[rows.index], "no area")

    has_ratio, is_printed = has_ratio[rows.index], is_printed[rows.index]
    defaults = _unstated_units(rows, layout)
    hectares = _unit_sizes(rows, "area", rows.area > 0, defaults, ledger)
    # Areas in thousands or lakhs are rounded too far to divide by.
    from_ratio = has_ratio & ~(is_printed & ((hectares > 1) | (layout == UPAG)))
    from_ratio &= ~(is_printed & (rows.production_unit == "") & (rows.yield_unit != ""))
    tonnes = _unit_sizes(rows, "production", from_ratio, defaults, ledger)
    printed = rows["yield"] * _unit_sizes(rows, "yield", ~from_ratio, defaults, ledger)
    rows = rows.assign(area_ha=(rows.area * hectares).mask(rows.area == 0, 0))
    rows["yield_t_ha"] = (rows.production * tonnes / rows.area_ha).where(from_ratio, printed)

    disagrees = is_printed & ((printed - rows.yield_t_ha).abs() > ROUNDING_SHARE * printed + ROUNDING_T_HA)
    rows = ledger.drop(rows, rows.yield_t_ha.isna() | ((rows.area > 0) & hectares.isna()), "unit not known")
    # In lakhs, an area of up to 500 ha is printed as 0.00.
    rows = ledger.drop(rows, (rows.area == 0) & (layout != UPAG) & (hectares[rows.index] != LAKH), "no area")
    rows = ledger.drop(rows, disagrees[rows.index], "yield differs from production ÷ area")
    if layout == ICRISAT and (rows.crop == "sugarcane").any():
        ledger.assume("ICRISAT's sugarcane is a tenth of the weight of cane, so it is multiplied by ten.")
        rows["yield_t_ha"] *= np.where(rows.crop == "sugarcane", ICRISAT_CANE_PER_SUGARCANE, 1)
    return ledger.drop(rows, rows.area_ha > limits.MAX_AREA_HA, "area too large to be credible")


def _with_numbers(rows: pd.DataFrame, layout: str, sheet: Sheet, ledger: Ledger) -> pd.DataFrame:
    mark = cells.decimal_mark(pd.concat([rows[measure] for measure in MEASURES]), sheet, ledger)
    if mark is None:
        rows = ledger.drop(rows, rows.line > 0, "number format not known")
    values = pd.DataFrame({measure: cells.numbers(rows[measure], mark) for measure in MEASURES})
    is_unreadable = values.isna() & ~rows[list(MEASURES)].apply(cells.is_missing).astype(bool)
    if layout == ICRISAT:
        values = values.replace(ICRISAT_MISSING, np.nan)
    rows = ledger.drop(rows.assign(**values), is_unreadable.any(axis=1), "not a number")
    return ledger.drop(rows, (rows[list(MEASURES)] < 0).any(axis=1), "negative figure")


def _unstated_units(rows: pd.DataFrame, layout: str) -> dict[str, str]:
    """What the publisher uses, unless the figures show that this download is in other units."""
    if layout == UPAG and (rows.area * LAKH > limits.MAX_AREA_HA).mean() > 0.05:
        return {"yield": UNSTATED_UNITS[UPAG]["yield"]}
    return UNSTATED_UNITS.get(layout, {})


def _unit_sizes(
    rows: pd.DataFrame, measure: str, needed: pd.Series, defaults: dict[str, str], ledger: Ledger
) -> pd.Series:
    """Each row's unit in hectares, tonnes or t/ha. One that is `needed` and unknown becomes a question."""
    sizes = pd.Series(np.nan, index=rows.index)
    groups = needed.groupby([rows[f"{measure}_unit"], rows.crop == "cotton"], sort=False)
    for (written, is_cotton), group in groups:
        unit = written
        if group.any():
            unit = _unit(measure, written, is_cotton, defaults, ledger)
        if size := yield_units.size(measure, unit):
            sizes[group.index] = size
    return sizes


def _unit(measure: str, written: str, is_cotton: bool, defaults: dict[str, str], ledger: Ledger) -> str:
    is_lint = is_cotton and measure != "area"
    subject = f"Cotton {measure}" if is_lint else measure.capitalize()
    topic = f"{subject.lower()} unit" + f" '{written[:40]}'" * bool(written)
    if yield_units.size(measure, written):
        unit, source = written, "the file says"
    elif not written and measure in defaults and not ledger.answer(topic):
        unit = defaults[measure].replace("tonnes", "bales" if is_lint else "tonnes")
        source = "this layout usually has it"
        ledger.presume(topic, f"{subject} is in", unit, yield_units.CHOICES[measure])
    else:
        problem = f"is in '{written[:40]}', which is no known unit" if written else "has no unit"
        chosen = ledger.choose(topic, f"{subject} {problem}; which is it?", yield_units.CHOICES[measure])
        unit, source = chosen or "", "you chose"
    if unit:
        lint = " of lint (170 kg a bale)" if "bale" in unit.lower() else " of lint"
        ledger.assume(f"{subject} is in {unit}{lint * is_lint}, as {source}.")
    return unit
