"""Which measure, unit, crop, season and year the headings over each column name."""

import re
from collections import Counter
from dataclasses import dataclass, field

from cropcore.catalog.names import key
from cropcore.errors import InputError
from cropcore.intake.readers import cells
from cropcore.intake.readers.headings import VALUE, Table
from cropcore.intake.readers.yields import produce, units
from cropcore.intake.readers.yields.units import MEASURES

MEASURE = rf"\b(?:{'|'.join(MEASURES)})\b"
YEAR_WITH_STATUS = re.compile(
    rf"(?i){cells.YEAR.pattern}(?:\s*\((?:[pefr]|[^()]*\b(?:adv|final|prov|a\.?e\b)[^()]*)\))?"
)
INITIALS = frozendict({measure[0].upper(): measure for measure in MEASURES})
# Words that may stand beside a measure without naming a crop.
FILLER = r"\b(?:sown|sowing|harvested|cropped|covered|coverage|crop|total|mean|actual|estimated|under|of|during|for)\b"
# Words that make a column something else than the crop's own figure.
OTHER = (
    r"normal|target|\w*irrigat\w*|rainfed|insured|percent|share|anomaly|departure|growth|gap|previous|last|corresponding"
    r"|threshold|affected|damaged|hyv|rank|code|value|cost|increase|decrease"
)


@dataclass
class Block:
    """The columns of measures that share a crop, season and year; each of those is blank if the rows give it."""

    crop: str
    season: str
    year: str
    columns: dict[str, int] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)


def blocks_of(table: Table) -> list[Block]:
    """Those that give a yield or an area."""
    blocks: dict[tuple[str, str, str], Block] = {}
    remarks: dict[int, str] = {}
    titled = set(re.findall(MEASURE, cells.words(table.title)))
    has_initials = len({stack[-1] for stack in table.stacks.values()} & INITIALS.keys()) > 1
    stacks = {c: [INITIALS.get(text, text) if has_initials else text for text in s] for c, s in table.stacks.items()}
    of_title = titled.pop() if len(titled) == 1 else ""
    meanings = {column: found for column, stack in stacks.items() if (found := _meaning(stack, of_title))}
    counts = Counter(found[0] for found in meanings.values())
    for column, (measure, unit, remark, crop, season, year) in meanings.items():
        remarks[column] = remark
        if crop and table.roles.keys() & {"crop", "outline"}:
            if counts[measure] > 1 or len(stacks[column]) == 1:
                continue  # such as "Orchard area"
            crop = ""  # It only groups the columns under it.
        block = blocks.setdefault((crop, season, year), Block(crop, season, year))
        if (rival := block.columns.get(measure)) is not None:
            if table.heading(rival) == table.heading(column):
                raise InputError("files.twin_columns", field="file", heading=table.heading(column))
            # Of two columns for one measure, the one with a known unit and the fewest other words is meant.
            rank = [
                (not units.size(measure, u), len(remarks[c]))
                for u, c in ((block.units[measure], rival), (unit, column))
            ]
            if rank[0] <= rank[1]:
                continue
        block.columns[measure], block.units[measure] = column, unit or units.stated(measure, table.title)
    # ICRISAT's SORGHUM is its KHARIF SORGHUM and RABI SORGHUM together.
    by_season = {(block.crop, block.year) for block in blocks.values() if block.season}
    for block in blocks.values():
        if not block.season and (block.crop, block.year) in by_season:
            block.season = produce.TOTAL
    return list(blocks.values())


def _meaning(stack: list[str], titled: str) -> tuple[str, str, str, str, str, str] | None:
    """The measure, unit, other words, crop, season and year that the headings over a column name.

    A heading that is only a crop, a year or `VALUE` is of the `titled` measure.
    """
    if titled and " ".join(stack).capitalize() == VALUE:
        return titled, "", "", "", "", ""
    year = next((found[0] for text in stack if (found := YEAR_WITH_STATUS.search(text))), "")
    texts = [YEAR_WITH_STATUS.sub(" ", text) for text in stack]
    at = max((level for level, text in enumerate(texts) if re.search(MEASURE, cells.words(text))), default=None)
    measure, unit, remark = titled, "", ""
    if at is not None:
        words = cells.words(texts[at])
        if len(set(re.findall(MEASURE, words))) > 1 or cells.has(words, OTHER):
            return None
        before, measure, after = re.split(f"({MEASURE})", words, maxsplit=1)
        after = " ".join(re.sub(FILLER, " ", after).split())
        season = produce.season_in(after)
        unit, remark = units.split(measure, after.replace(season, "").strip())
        # As in "Area under wheat".
        named = next((each for each in (remark, unit) if each and produce.crop(each)), "")
        unit, remark = unit * (unit != named), remark * (remark != named)
        texts[at : at + 1] = [re.sub(FILLER, " ", before), season, named]
    crop = season = ""
    for text in (" ".join(text.replace("_", " ").split()).strip(" -:") for text in texts):
        if not key(text) or (at is not None and re.search(MEASURE, cells.words(text))):
            continue
        if measure and units.size(measure, text):
            unit = unit or text.strip("()[]")
        elif produce.label(text):
            season = text
        elif cells.has(cells.words(text), OTHER):
            return None
        elif not produce.crop(crop):
            season = produce.season_in(text) or season
            crop = text if _is_whole_name(text) else " ".join(cells.words(text).replace(season, "").split())
    if not measure or (at is None and not (produce.crop(crop) or (not crop and (year or season)))):
        return None
    return measure, unit, remark, crop, season, year


def _is_whole_name(text: str) -> bool:
    return not produce.season_in(text) or cells.has(cells.words(text), "other")
