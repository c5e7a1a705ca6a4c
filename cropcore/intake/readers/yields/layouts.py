"""Every layout of crop figures as one long table of text: a row for each place, crop, season and year.

The layouts differ only in whether crop, season and year stand in a column, in the headings over a block of measures, or
in the title.
"""

import numpy as np
import pandas as pd

from cropcore.catalog import districts
from cropcore.catalog.names import key
from cropcore.errors import InputError
from cropcore.intake import limits
from cropcore.intake.readers import cells, places
from cropcore.intake.readers.headings import Table
from cropcore.intake.readers.reading import SOURCE, Notes
from cropcore.intake.readers.yields import units
from cropcore.intake.readers.yields.blocks import Block, blocks_of
from cropcore.intake.readers.yields.units import MEASURES

KEPT = [*SOURCE, "state", "district", "district_code", "taluka", "crop", "season", "year", "status", "is_unnumbered"]

YEARS_ACROSS, CROPS_ACROSS = "reading.layout_years_across", "reading.layout_crops_across"
ICRISAT, UPAG = "reading.layout_icrisat", "reading.layout_upag"
LONG_FORM, PLAIN = "reading.layout_long_form", "reading.layout_plain"


def unfold(table: Table, notes: Notes) -> tuple[pd.DataFrame, str]:
    """The long table, with each measure's text and unit, and the layout's entry in the catalogues."""
    blocks = _usable(blocks_of(table), table)
    used = sorted(column for block in blocks for column in block.columns.values())
    table.note_unused(used, notes)
    rows = table.identities(notes)
    figures, row_units = table.body.loc[rows.index, used], None
    if "outline" in table.roles:
        rows, row_units = _from_outline(rows, figures)
    is_total = places.is_total(rows.crop) | places.is_total(rows.year)
    rows = notes.drop(rows, is_total | (places.is_total(rows.state) & ("district" in table.roles)), "left_out.total")

    is_given = [
        ~figures.loc[rows.index, list(block.columns.values())].apply(cells.is_missing).astype(bool).all(axis=1)
        for block in blocks
    ]
    notes.drop(rows, pd.Series(~np.any(is_given, axis=0), index=rows.index), "left_out.no_figures")
    limits.check_unfolded(np.sum(is_given), table.sheet.file)
    block_of, row_of = np.nonzero(is_given)
    long = rows.iloc[row_of].reset_index(drop=True)

    def of_block(values: list[str]) -> pd.Series:
        return pd.Series(pd.array(values, dtype="str").take(block_of))

    def stacked(grid: pd.DataFrame, measure: str) -> pd.Series:
        grid = grid.loc[rows.index].assign(blank=rows.content.str.slice(0, 0))
        parts = (
            grid[block.columns.get(measure, "blank")][given] for block, given in zip(blocks, is_given, strict=True)
        )
        return pd.concat(parts, ignore_index=True)

    named = {role: of_block([getattr(block, role) for block in blocks]) for role in ("crop", "season", "year")}
    for measure in MEASURES:
        long[measure] = stacked(figures, measure)
        unit = long[f"{measure}_unit"] if row_units is None else stacked(row_units, measure)
        for other in (of_block([block.units.get(measure, "") for block in blocks]), _unit_in(long.unit, measure)):
            unit = unit.mask(unit == "", other)
        long[f"{measure}_unit"] = unit
    long["content"] = cells.joined([long.content, *named.values(), *(long[measure] for measure in MEASURES)])
    long = long.assign(**{role: text.mask(text == "", long[role]) for role, text in named.items()})
    return long[[*KEPT, *MEASURES, *(f"{measure}_unit" for measure in MEASURES)]], _layout(table, blocks, long)


def _unit_in(texts: pd.Series, measure: str) -> pd.Series:
    """From a column of units. One that speaks of the measure in unknown terms is kept, to be asked about."""

    def unit(text: str) -> str:
        return units.stated(measure, text) or text * cells.has(cells.words(text), measure)

    return cells.by_value(texts, unit)


def _usable(blocks: list[Block], table: Table) -> list[Block]:
    """If any block names a crop or year that no column gives, the others are totals or something else."""
    blocks = [block for block in blocks if block.columns.keys() != {"production"}]
    if not blocks:
        raise InputError("files.only_production", field="file")
    for role in (role for role in ("crop", "year") if role not in table.roles):
        blocks = [block for block in blocks if getattr(block, role)] or blocks
    return [block for block in blocks if block.columns.keys() != {"area"}] or blocks


def _from_outline(rows: pd.DataFrame, figures: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One column holds a state, under it crops, and under each its districts. A crop's row may give other units."""
    has_digits = figures.apply(lambda column: column.str.contains("^[-0-9]")).astype(bool).any(axis=1)
    is_heading = ~has_digits & (rows.season == "") & (rows.year == "") & (rows.outline != "")
    is_heading &= ~places.is_total(rows.outline)
    names = cells.by_value(rows.outline, cells.name)
    is_known_state = cells.by_value(names, districts.match_state).notna()
    # Crops are numbered and states are not.
    is_state = is_heading & (is_known_state | (is_heading.shift(-1, fill_value=False) & (names == rows.outline)))

    def under(headings: pd.Series, texts: pd.Series) -> pd.Series:
        return texts.where(headings).ffill().fillna("")

    rows = rows.assign(
        state=under(is_state, names),
        crop=under(is_heading, names.mask(is_state, "")),
        district=under(rows.outline != "", rows.outline),
    )
    rows["content"] = cells.joined([rows.state, rows.district, rows.crop, rows.season, rows.year])
    written = {column: under(is_heading, text.mask(cells.is_missing(text), "")) for column, text in figures.items()}
    return rows[~is_heading], pd.DataFrame(written)


def _layout(table: Table, blocks: list[Block], long: pd.DataFrame) -> str:
    first, written = blocks[0], {key(unit) for measure in MEASURES for unit in long[f"{measure}_unit"].unique()} - {""}
    is_stacked = len(table.stacks[min(first.columns.values())]) > 1
    has_districts = bool(table.roles.keys() & {"district", "district_code"})
    if "outline" in table.roles or (is_stacked and has_districts and first.year):
        return YEARS_ACROSS
    if is_stacked and has_districts and first.crop:
        return CROPS_ACROSS
    if first.crop and has_districts and written and written <= {"1000ha", "1000tons", "kgperha"}:
        return ICRISAT
    if (first.year or first.crop) and not written and "season" in table.roles:
        return UPAG
    is_usual = all(units.size("production", unit) == 1 for unit in written) and not any(first.units.values())
    return LONG_FORM if has_districts and is_usual and {"area", "production"} <= set(first.columns) else PLAIN
