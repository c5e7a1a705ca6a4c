"""Reference tables and their look-ups: districts, crops, calendars, units and prices."""

from pathlib import Path

TABLES = Path(__file__).with_name("tables")
