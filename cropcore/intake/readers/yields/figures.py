"""From the text of area, production and yield to hectares and tonnes a hectare."""

import numpy as np
import pandas as pd

from cropcore.catalog import crops
from cropcore.catalog.units import LAKH
from cropcore.intake import limits
from cropcore.intake.kinds import INDIA
from cropcore.intake.readers import cells
from cropcore.intake.readers.reading import Notes
from cropcore.intake.readers.sheets import Sheet
from cropcore.intake.readers.yields import produce, units
from cropcore.intake.readers.yields.layouts import CROPS_ACROSS, ICRISAT, LONG_FORM, UPAG, YEARS_ACROSS
from cropcore.intake.readers.yields.units import MEASURES
from cropcore.messages import Message

UNSTATED_UNITS = frozendict(
    dict.fromkeys((LONG_FORM, YEARS_ACROSS, CROPS_ACROSS), frozendict(area="hectares", production="tonnes"))
    | {UPAG: frozendict({"area": "lakh hectares", "production": "lakh tonnes", "yield": "kg/ha"})}
)
ICRISAT_MISSING = -1
ICRISAT_CANE_PER_SUGARCANE = 10
# A printed yield may be this far from production ÷ area through rounding alone.
ROUNDING_SHARE, ROUNDING_T_HA = 0.1, 0.05


def convert(rows: pd.DataFrame, layout: str, sheet: Sheet, notes: Notes) -> pd.DataFrame:
    """With `area_ha`, which is 0 where it was rounded to that, and `yield_t_ha`, which is 0 for a failed crop.

    Either may be missing, but not both.
    """
    rows = _with_numbers(rows, layout, sheet, notes)
    is_printed, has_area = rows["yield"] > 0, rows.area > 0
    defaults = _unstated_units(rows, layout)
    hectares = _unit_sizes(rows, "area", has_area, defaults, notes)
    # Areas in thousands or lakhs are rounded too far to divide by.
    from_ratio = has_area & (rows.production > 0) & ~(is_printed & ((hectares > 1) | (layout == UPAG)))
    from_ratio &= ~(is_printed & (rows.production_unit == "") & (rows.yield_unit != ""))
    tonnes = _unit_sizes(rows, "production", from_ratio, defaults, notes)
    printed = rows["yield"] * _unit_sizes(rows, "yield", is_printed & ~from_ratio, defaults, notes)
    area_ha = (rows.area * hectares).mask(rows.area == 0, 0)
    yield_t_ha = (rows.production * tonnes / area_ha).where(from_ratio, printed.where(is_printed))
    has_failed = has_area & ~is_printed & ((rows.production == 0) | ((rows["yield"] == 0) & ~from_ratio))
    rows = rows.assign(area_ha=area_ha, yield_t_ha=yield_t_ha.mask(has_failed, 0) * _shares(rows, layout, notes))

    is_open = (has_area & hectares.isna()) | ((is_printed | from_ratio) & yield_t_ha.isna())
    rows = notes.drop(rows, is_open, "left_out.open_question")
    # In lakhs, an area of up to 500 ha is printed as 0.00.
    is_rounded = (rows.area == 0) & ((layout == UPAG) | (hectares[rows.index] == LAKH))
    rows = notes.drop(rows, ~has_area & ~(is_printed & (rows.area.isna() | is_rounded)), "left_out.no_area")
    disagrees = is_printed & ((printed - yield_t_ha).abs() > ROUNDING_SHARE * printed + ROUNDING_T_HA)
    rows = notes.drop(rows, disagrees, "left_out.yield_differs")
    is_too_large = (rows.area_ha > _most_ha(rows)) | (rows.yield_t_ha > limits.MAX_YIELD_T_HA)
    return notes.drop(rows, is_too_large, "left_out.impossible_figure")


def _most_ha(rows: pd.DataFrame) -> int:
    return limits.MAX_AREA_HA if "district_code" in rows else limits.MAX_NATIONAL_AREA_HA


def _with_numbers(rows: pd.DataFrame, layout: str, sheet: Sheet, notes: Notes) -> pd.DataFrame:
    """A cell that cannot be read spoils only itself, if its row gives a yield without it."""
    mark = cells.decimal_mark(pd.concat([rows[measure] for measure in MEASURES]), sheet, notes)
    rows = notes.drop(rows, mark is None, "left_out.open_question")
    values = pd.DataFrame({measure: cells.numbers(rows[measure], mark) for measure in MEASURES})
    is_bad = values.isna() & ~rows[list(MEASURES)].apply(cells.is_missing).astype(bool)
    if layout == ICRISAT:
        values = values.replace(ICRISAT_MISSING, np.nan)
    is_negative = (values < 0).any(axis=1)
    rows = rows.assign(**values.mask(values < 0))
    notes.drop(rows, is_bad.any(axis=1), "left_out.bad_cell")
    notes.drop(rows, is_negative, "left_out.negative")
    gives_yield = (rows["yield"] > 0) | (rows.area * rows.production > 0)
    return rows[gives_yield | ~(is_bad.any(axis=1) | is_negative)]


def _shares(rows: pd.DataFrame, layout: str, notes: Notes) -> pd.Series:
    """What a weight in the file is of the produce that is recorded. Bales are always of lint."""
    shares = pd.Series(1.0, index=rows.index)
    is_raw = rows.is_raw & ~(rows.production_unit + rows.yield_unit).str.contains("bale", case=False)
    for name in rows.crop[is_raw].unique():
        share, choices = crops.find(name).share_of_priced_produce, produce.WEIGHTS[name]
        if notes.presume(f"{name} weight", Message(f"questions.weight_of_{name}"), choices) == choices[0]:
            notes.assume(Message(f"reading.converted_{name}", share=100 * share))
            shares[is_raw & (rows.crop == name)] = share
    if layout == ICRISAT and (rows.crop == "sugarcane").any():
        notes.assume(Message("reading.icrisat_sugarcane"))
        shares[rows.crop == "sugarcane"] = ICRISAT_CANE_PER_SUGARCANE
    return shares


def _unstated_units(rows: pd.DataFrame, layout: str) -> frozendict[str, str]:
    """What the publisher uses, unless the figures show that this download is in other units."""
    # UPAg gives one state's profile in thousands.
    is_profile = "district_code" not in rows and rows.state.nunique() == 1 and INDIA not in rows.state.to_numpy()
    if layout == UPAG and (is_profile or (rows.area * LAKH > _most_ha(rows)).mean() > 0.05):
        return frozendict({"yield": UNSTATED_UNITS[UPAG]["yield"]})
    return UNSTATED_UNITS.get(layout, frozendict())


def _unit_sizes(
    rows: pd.DataFrame, measure: str, needed: pd.Series, defaults: frozendict[str, str], notes: Notes
) -> pd.Series:
    """Each row's unit in hectares, tonnes or t/ha. One that is `needed` and unknown becomes a question."""
    sizes = pd.Series(np.nan, index=rows.index)
    bale_t = {crop.name: crop.tonnes_per_unit for crop in crops.table() if crop.tonnes_per_unit != 1}
    fibre = rows.crop.where(rows.crop.isin(bale_t) & (measure != "area"), "")
    for (written, crop, is_raw), group in needed.groupby([rows[f"{measure}_unit"], fibre, rows.is_raw], sort=False):
        default = defaults.get(measure, "").replace("tonnes", "bales" if crop and not is_raw else "tonnes")
        unit = _unit(measure, written, crop, default, notes) if group.any() else written
        if size := units.size(measure, unit):
            sizes[group.index] = size * (bale_t.get(crop, np.nan) if "bale" in unit.lower() else 1)
    return sizes


def _unit(measure: str, written: str, fibre: str, default: str, notes: Notes) -> str:
    subject = (
        Message(f"reading.{measure}_of", crop=crops.find(fibre)) if fibre else Message(f"reading.measure_{measure}")
    )
    topic = f"{fibre} {measure} unit".strip() + f" '{written[:40]}'" * bool(written)
    choices = [choice for choice in units.CHOICES[measure] if fibre or "bale" not in choice]
    if units.size(measure, written) and (fibre or "bale" not in written.lower()):
        same = (each for each in choices if units.size(measure, each) == units.size(measure, written))
        unit = written if "bale" in written.lower() else next(same, written)
        entry = "reading.unit_stated"
    elif not written and default and not notes.answer(topic):
        unit = notes.presume(topic, Message("questions.unit", subject=subject), [default, *choices])
        entry = "reading.unit_usual"
    else:
        text = Message("questions.unknown_unit" if written else "questions.no_unit", subject=subject, unit=written)
        unit, entry = notes.choose(topic, text, choices) or "", "reading.unit_chosen"
    if unit:
        notes.assume(Message(entry, subject=subject, unit=unit))
    if fibre and "bale" in unit.lower():
        notes.assume(Message("reading.bale", crop=crops.find(fibre), kg=1000 * crops.find(fibre).tonnes_per_unit))
    return unit
