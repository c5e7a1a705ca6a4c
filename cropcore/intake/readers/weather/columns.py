"""What each column of a table of weather holds: which quantity, in which unit, over which kind of period."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePath

import pandas as pd

from cropcore.catalog import variables
from cropcore.intake.readers import cells, periods
from cropcore.intake.readers.cells import has
from cropcore.intake.readers.headings import VALUE, Table
from cropcore.intake.readers.reading import Notes
from cropcore.messages import Message

VARIABLES = frozendict(
    ndvi=variables.NDVI.headings,
    humidity=variables.HUMIDITY.headings,
    temperature=variables.MEAN_TEMPERATURE.headings,
    rain=variables.RAIN_AMOUNT.headings,
)
DAY, WEEK, MONTH, RUNNING = "day", "week", "month", "running total"
SCOPES = frozendict(
    {RUNNING: "cumulative|season|since|till|upto|up to|to date|so far", WEEK: WEEK, DAY: DAY, MONTH: MONTH}
)
# A title's "season" or "since" need not be about its figures.
TITLE_SCOPES = SCOPES | {RUNNING: "cumulative|till|upto|up to|to date|so far"}
# These name a running total only beside a day's or a week's figure.
WIDER = "period|total"
UNITS = frozendict(
    rain=frozendict({"percent": "percent", "mm/day": "per day|mm day", "mm": "mm", "cm": "cm", "inches": "inches"}),
    temperature=frozendict(f="f|fahrenheit", k="k|kelvin", c="c|celsius"),
)
# Words that make a column something else than the weather observed.
OTHER = (
    r"days|rainy|category|cat|class|code|probability|forecast|previous|prev|yesterday|last year|soil|surface|dew"
    r"|apparent|feels|range|std|sd|cv|highest|lowest|heaviest|intensity|count|quality|flag|index of|station|taluka"
    r"|against"
)
# A heading of only these words and a period takes its variable from the column before it, or from the title.
BARE = (
    rf"(?:(?:actual|normal|departure|anomaly|percent|per|mm|cm|inches|c|max|min|mean|of|from|to|in|on|as|for|the|last"
    rf"|value|date|\d+|{WIDER}|{'|'.join(SCOPES.values())})\b ?)*"
)
DEPARTURE = "departure|anomaly"
# What a heading that is only a period takes from the title.
FROM_TITLE = rf"\b(?:{DEPARTURE}|percent(?: of)?|normal|mean|max|min|cumulative|per day|mm|cm|inches)\b"
DATE = "date"
NO_RAIN = r"(?i)nil|tr?\.?|traces?|no rain"
YEARS = r"(\d{4})\s*(?:-|–|to)\s*(\d{4})"
MIN_NORMAL_YEARS = 10
TIME_ROLES = ("month", "date", "start", "end", "week", "season", "day", "day_of_year")


@dataclass(frozen=True)
class Column:
    """`when` is the heading, if that names a period or a year. `quantity` is `DATE` for the period of its `scope`."""

    position: int
    heading: str
    variable: str
    quantity: str
    unit: str
    scope: str
    when: str
    words: str


@dataclass(frozen=True)
class Block:
    """The columns that are about one period in each row, by quantity."""

    scope: str
    when: str
    columns: dict[str, Column]


def find(table: Table) -> list[Column]:
    caption = cells.words(periods.without_period(f"{table.title} {table.sheet.name}"))
    caption += "" if _variable(caption) else f" {_variable(cells.words(PurePath(table.sheet.file).stem))}"
    has_time = any(role in table.roles for role in TIME_ROLES)
    found: list[Column] = []
    for position, stack in table.stacks.items():
        column = _column(position, " ".join(stack), caption, found[-1] if found else None)
        # Figures by month or day are rain unless something says otherwise; figures by year could be anything.
        is_bare = column and not cells.words(cells.YEAR.sub("", column.heading).capitalize().replace(VALUE, ""))
        if column and not (is_bare and not _variable(caption) and (not has_time or "crop" in table.roles)):
            found.append(column)
    titled = [scope for scope, pattern in TITLE_SCOPES.items() if has(cells.words(table.title), pattern)]
    if len(titled) == 1 and titled != [DAY] and not has_time and not any(each.scope or each.when for each in found):
        found = [replace(each, scope=titled[0]) if each.variable == "rain" else each for each in found]
    has_short = any(column.scope in (DAY, WEEK) and column.variable == "rain" for column in found)
    for index, column in enumerate(found):
        if has_short and column.variable == "rain" and not column.scope and has(column.words, WIDER):
            found[index] = replace(column, scope=RUNNING)
        elif index and _follows(column, before := found[index - 1]):
            found[index] = replace(column, scope=before.scope, when=before.when)
    return [column for column in found if column.quantity]


def blocks(columns: list[Column], notes: Notes) -> list[Block]:
    """Those that hold an observation. One with no normal of its own takes that of the same period in another year."""
    grouped: dict[tuple[str, str, object], dict[str, list[Column]]] = {}
    for column in columns:
        period = periods.span(column.when, "2000") if periods.names_period(column.when) else None
        same = column.scope, cells.only_year(column.when), period and tuple((day.month, day.day) for day in period)
        grouped.setdefault(same, {}).setdefault(column.quantity, []).append(column)
    found = []
    for (scope, _, days), own in grouped.items():
        if observed := [rivals[0] for quantity, rivals in own.items() if not quantity.endswith(("normal", DATE))]:
            alike = (other for key, other in grouped.items() if key[2] == days and key[0] in (scope, ""))
            lent = {name: each for other in alike for name, each in other.items() if name.endswith("normal")}
            lent = {} if scope == RUNNING else lent
            chosen = {quantity: _one_of(rivals, notes) for quantity, rivals in (lent | own).items()}
            found.append(Block(scope, observed[0].when, {name: each for name, each in chosen.items() if each}))
    return found


def text(table: Table, column: Column) -> pd.Series:
    """Its cells, ready to be read as numbers."""
    written = cells.without_unit(table.body[column.position], f"{column.heading} {column.quantity}")
    return written.mask(written.str.fullmatch(NO_RAIN), "0") if column.quantity in ("rain", "rain_normal") else written


def unit_in(words: str, variable: str) -> str:
    return next((unit for unit, pattern in UNITS.get(variable, {}).items() if has(words, pattern)), "")


def _column(position: int, heading: str, caption: str, before: Column | None) -> Column | None:
    years = re.search(YEARS, heading)
    is_normal = has(cells.words(heading), "normal") or (years and int(years[2]) + 1 - int(years[1]) >= MIN_NORMAL_YEARS)
    undated = re.sub(YEARS, " normal ", heading) if is_normal else heading
    when = undated if periods.names_period(undated) or cells.only_year(undated) else ""
    words = cells.words(periods.without_period(undated))
    variable = _variable(words)
    if not variable:
        is_titled = bool(when) or words == VALUE.lower()
        if not re.fullmatch(BARE, words) or not (is_titled or has(words, f"actual|normal|{DEPARTURE}|mm|date|max|min")):
            return None
        variable = "rain" if has(caption, VARIABLES["rain"]) else _variable(caption) or "rain"
        if is_titled and not has(words, f"actual|normal|{DEPARTURE}|date"):
            words = " ".join(re.findall(FROM_TITLE, f"{words} {caption}".replace("actual and normal", "")))
        elif before:
            variable = before.variable
        variable = "rain" if has(words, "mm|percent") and variable != "humidity" else variable
    unit = unit_in(words, variable) or (unit_in(caption, variable) if not has(words, DEPARTURE) else "")
    scope = next((scope for scope, pattern in SCOPES.items() if has(words.replace("per day", ""), pattern)), "")
    return Column(position, heading, variable, _quantity(variable, words), unit, scope, when, words)


def _variable(words: str) -> str:
    return next((name for name, pattern in VARIABLES.items() if has(words, pattern)), "")


def _quantity(variable: str, words: str) -> str:
    """
    >>> [_quantity("rain", words) for words in ("rain mm anomaly percent", "percent of normal", "rain days")]
    ['rain_departure', 'rain_share', '']
    """
    extreme = next((name for name in ("max", "min") if re.search(rf"\bt?{name}(?:temp)?\b", words)), "")
    if words.endswith(DATE) and not has(words, "(?:to|till) date"):
        return DATE
    if variable == "humidity" or has(words, OTHER) or (extreme and variable != "temperature"):
        return ""
    if variable == "ndvi":
        return "" if has(words, f"normal|{DEPARTURE}|percent") else "ndvi"
    if variable == "rain" and has(words, "(?:percent|per cent) (?:of|to)") and not has(words, DEPARTURE):
        return "rain_share"
    name = f"{extreme}_{variable}" if extreme else variable
    if has(words, DEPARTURE) or (variable == "rain" and has(words, "percent")):
        return f"{name}_departure"
    return f"{name}_normal" if has(words, "normal") and not has(words, "actual") else name


def _follows(column: Column, before: Column) -> bool:
    """A normal or departure with no period of its own belongs to the column before it."""
    is_dependent = column.quantity.endswith(("normal", "departure", "share"))
    return is_dependent and not column.scope and not column.when and column.variable == before.variable


def _one_of(rivals: list[Column], notes: Notes) -> Column | None:
    """Of columns with the same quantity: the one in percent, the one called a mean temperature, or the user's."""
    for is_better in (lambda each: each.unit == "percent", lambda each: re.search("temp.*mean|mean.*temp", each.words)):
        rivals = list(filter(is_better, rivals)) or rivals
    if len(rivals) == 1:
        return rivals[0]
    choices = {f"{each.heading} ({number})": each for number, each in enumerate(rivals[:20], 1)}
    question = Message("questions.which_column", headings=[each.heading for each in choices.values()])
    return choices.get(notes.choose(f"{rivals[0].quantity.replace('_', ' ')} column", question, list(choices)) or "")
