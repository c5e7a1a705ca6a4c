"""Every layout of yields as one long table of text: a row for each place, crop, season and year.

The layouts differ only in whether crop, season and year stand in a column or in the headings over a block of measures.
"""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from cropcore.catalog import crops, districts
from cropcore.catalog.names import key
from cropcore.errors import InputError
from cropcore.intake.readers import cells, places, yield_units
from cropcore.intake.readers.headings import Table
from cropcore.intake.readers.reading import Ledger

MEASURES = ("area", "production", "yield")
SYNONYMS = {"prod": "production", "prodn": "production", "productivity": "yield"}
MEASURE = re.compile(rf"(?ai)(.*?)(?<![a-z])({'|'.join([*MEASURES, *SYNONYMS])})(?![a-z])(.*)")
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?:(?:\s*[-–—/_]\s*| )(?:\d{4}|\d\d))?(?!\d)")
# Words that may stand beside a measure without naming a crop.
FILLER = re.compile(r"(?i)(?<![a-z])(?:sown|harvested|cropped|crop|total|average|avg|actual|estimated)(?![a-z])")
WHOLE_YEAR, TOTAL = "Whole Year", "Total"
SEASON_LABELS = {key(label): label for label in ("Kharif", "Rabi", "Autumn", "Winter", "Summer", WHOLE_YEAR, TOTAL)} | {
    "zaid": "Summer",
    "annual": WHOLE_YEAR,
    "all": TOTAL,
    "allseasons": TOTAL,
}

YEARS_ACROSS = "ministry report, years across"
CROPS_ACROSS = "ministry report, crops across"
ICRISAT = "ICRISAT district database"
UPAG = "UPAg portal"
LONG_FORM = "ministry long form"
PLAIN = "plain table"


@dataclass
class Block:
    """The columns of measures that share a crop, season and year; each of those is blank if the rows give it."""

    crop: str
    season: str
    year: str
    columns: dict[str, int] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)


def is_measure(heading: str) -> bool:
    return bool(MEASURE.fullmatch(heading))


def unfold(table: Table, ledger: Ledger) -> tuple[pd.DataFrame, str]:
    """The long table, with each measure's text and unit, and the name of the layout."""
    blocks = _blocks(table)
    rows = table.identities(ledger)
    figures = table.body[sorted(column for block in blocks for column in block.columns.values())]
    row_units = None
    if "outline" in table.roles:
        rows, row_units = _from_outline(rows, figures)
    rows = ledger.drop(rows, table.is_overlong()[rows.index], "more cells than there are headings")
    is_total = places.is_total(rows.state) | places.is_total(rows.district) | places.is_total(rows.crop)
    rows = ledger.drop(rows, is_total | places.is_total(rows.year), "total row")

    texts = pd.DataFrame({measure: _stacked(figures.loc[rows.index], blocks, measure) for measure in MEASURES})
    is_given = ~np.logical_and.reduce([cells.is_missing(texts[measure]) for measure in MEASURES])
    has_figures = is_given.reshape(len(blocks), len(rows))
    ledger.drop(rows, pd.Series(~has_figures.any(axis=0), index=rows.index), "no figures")
    block_of, row_of = has_figures.nonzero()
    long = pd.concat([rows.iloc[row_of].reset_index(drop=True), texts[is_given].reset_index(drop=True)], axis=1)

    def of_block(values: list[str]) -> pd.Series:
        return pd.Series(pd.array(values, dtype="str").take(block_of))

    named = {role: of_block([getattr(block, role) for block in blocks]) for role in ("crop", "season", "year")}
    long["content"] = cells.joined([long.content, *named.values(), *(long[measure] for measure in MEASURES)])
    for role, text in named.items():
        long[role] = text.where(text != "", long[role])
    for measure in MEASURES:
        unit = long[f"{measure}_unit"]
        if row_units is not None:
            unit = _stacked(row_units.loc[rows.index], blocks, measure)[is_given].reset_index(drop=True)
        long[f"{measure}_unit"] = unit.where(unit != "", of_block([block.units.get(measure, "") for block in blocks]))
    return long, _layout(table, blocks)


def _stacked(grid: pd.DataFrame, blocks: list[Block], measure: str) -> pd.Series:
    """A measure's columns end to end, block after block."""
    blank = pd.Series("", index=grid.index, dtype="str")
    columns = [grid[block.columns[measure]] if measure in block.columns else blank for block in blocks]
    return pd.concat(columns, ignore_index=True)


def _blocks(table: Table) -> list[Block]:
    blocks: dict[tuple[str, str, str], Block] = {}
    above, title = [""] * (len(table.headings) - 1), table.title()
    for column, (*upper, heading) in enumerate(zip(*table.headings, strict=True)):
        if column in table.roles.values():
            continue
        # A heading covers the blank ones to its right, until a heading above it changes.
        for level, text in enumerate(upper):
            if text and text != above[level]:
                above[level:] = [text, *[""] * (len(above) - level - 1)]
        if not (parts := MEASURE.fullmatch(YEAR.sub("", heading))):
            continue
        measure = SYNONYMS.get(parts[2].lower(), parts[2].lower())
        crop, season, year = _subject([*above, *YEAR.findall(heading), FILLER.sub("", parts[1])])
        if crop and ("crop" in table.roles or "outline" in table.roles):
            continue  # such as "Irrigated area"
        block = blocks.setdefault((crop, season, year), Block(crop, season, year))
        unit = FILLER.sub("", parts[3]).strip(" -_:()[],.").replace("_", " ") or _unit_nearby(
            measure, column, table, title
        )
        if measure in block.columns and key(unit) == key(block.units[measure]):
            raise InputError(f"Two columns are headed '{heading}'; remove or rename one.", field="file")
        if measure not in block.columns or not yield_units.size(measure, block.units[measure]):
            block.columns[measure], block.units[measure] = column, unit
    return _complete(list(blocks.values()), table)


def _unit_nearby(measure: str, column: int, table: Table, title: str) -> str:
    """A unit in the row under the heading, or in a title such as "Area in '000 ha, Yield in kg/ha"."""
    stated = [re.split(r"[\s,;]+", text) for text in re.findall(rf"(?i){measure}\W+(?:in\s+)?(?=(.{{1,40}}))", title)]
    phrases = [" ".join(words[:count]) for words in stated for count in range(len(words), 0, -1)]
    units = (text.strip(" ()[].") for text in [*table.body[column].head(1), *phrases])
    return next((unit for unit in units if yield_units.size(measure, unit)), "")


def _subject(texts: list[str]) -> tuple[str, str, str]:
    """The crop, season and year that the headings over a column name."""
    crop = season = year = ""
    for text in (text.replace("_", " ").strip(" -:()") for text in texts):
        first, _, rest = text.partition(" ")
        if found := YEAR.search(text):
            year = found[0]
        elif key(text) in SEASON_LABELS:
            season = text
        elif key(first) in ("kharif", "rabi", "summer"):
            season, crop = first, rest
        elif text and not crops.match(crop):
            crop = text + ")" * (text.count("(") > text.count(")"))
    return crop, season, year


def _complete(blocks: list[Block], table: Table) -> list[Block]:
    """The blocks from which a yield follows."""
    blocks = [block for block in blocks if "yield" in block.columns or len(block.columns) == 2]
    if not blocks:
        raise InputError("The table needs a yield column, or both area and production.", field="file")
    for role in ("crop", "year"):
        if role not in table.roles and not (role == "crop" and "outline" in table.roles):
            blocks = [block for block in blocks if getattr(block, role)]
            if not blocks:
                raise InputError(
                    f"The table does not say which {role} its rows are for; add a column '{role}'.", field="file"
                )
    # ICRISAT's SORGHUM is its KHARIF SORGHUM and RABI SORGHUM together.
    by_season = {(block.crop, block.year) for block in blocks if block.season}
    for block in blocks:
        if not block.season and (block.crop, block.year) in by_season:
            block.season = TOTAL
    return blocks


def _from_outline(rows: pd.DataFrame, figures: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One column holds a state, under it crops, and under each its districts. A crop's row may give other units."""
    has_digits = figures.apply(lambda column: column.str.contains("^[-0-9]")).any(axis=1)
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
    return rows[~is_heading], figures.apply(lambda column: under(is_heading, column.mask(cells.is_missing(column), "")))


def _layout(table: Table, blocks: list[Block]) -> str:
    first, units = blocks[0], {key(unit) for block in blocks for unit in block.units.values()}
    if "outline" in table.roles or (len(table.headings) > 1 and first.year):
        return YEARS_ACROSS
    if len(table.headings) > 1:
        return CROPS_ACROSS
    if first.crop and units <= {"1000ha", "1000tons", "kgperha"}:
        return ICRISAT
    if first.year and units == {""} and {"crop", "season"} <= set(table.roles):
        return UPAG
    return LONG_FORM if units == {""} and {"area", "production"} <= set(first.columns) else PLAIN
