"""Rain that may be a running total, though its heading does not call it one."""

from dataclasses import replace

import pandas as pd

from cropcore.intake.readers import cells
from cropcore.intake.readers.headings import Table
from cropcore.intake.readers.reading import Notes
from cropcore.intake.readers.weather import columns
from cropcore.intake.readers.weather.columns import RUNNING, Block
from cropcore.messages import Message

TOPIC = "running total"
MIN_RISES = 7
# Half the rows of one day hardly ever pass these.
MOST_IN_A_DAY_MM = frozendict(rain_normal=60, rain=100)


def marked(block: Block, rows: pd.DataFrame, spans: pd.DataFrame, table: Table, notes: Notes) -> Block:
    """With the scope `RUNNING` if the user says so. `spans` has the `start` and `end` of each of the `rows`."""
    if block.scope or block.when or "rain" not in block.columns:
        return block
    figures = {
        name: cells.numbers(columns.text(table, block.columns[name])[rows.index], cells.POINT)
        for name in MOST_IN_A_DAY_MM
        if name in block.columns
    }
    steps = figures["rain"].groupby([rows.district_code, rows.taluka], dropna=False).diff()
    never_falls = not (steps < 0).any()
    has_many_dates = "date" in table.roles and rows.date.nunique() > MIN_RISES
    is_one_date = spans.start.nunique() == 1 and (spans.start == spans.end).any() and "month" not in table.roles
    telling = next(iter(figures))
    if never_falls and has_many_dates and (steps > 0).sum() >= MIN_RISES:
        reason = "questions.running"
    elif never_falls and cells.has(cells.words(table.title), "cumulative"):
        reason = "questions.running_by_title"
    elif is_one_date and figures[telling].median() > MOST_IN_A_DAY_MM[telling] and not notes.answer("row period"):
        reason = "questions.too_wet_for_a_day"
    else:
        return block
    is_running = notes.choose(TOPIC, Message(reason, heading=block.columns["rain"].heading), ("yes", "no"))
    return replace(block, scope=RUNNING) if is_running == "yes" else block
