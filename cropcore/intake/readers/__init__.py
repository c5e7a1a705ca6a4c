"""Reading a user's own tables. Bytes become sheets of text, sheets become headed tables, and those become tidy rows.

Nothing is guessed: a `Reading` lists its open questions, and the caller reads again with `answers`.
"""

from collections.abc import Callable, Mapping
from pathlib import Path

from cropcore.errors import InputError
from cropcore.evidence.climate import Climate
from cropcore.intake import limits
from cropcore.intake.readers import sheets, weather, yields
from cropcore.intake.readers.reading import Question, Reading
from cropcore.intake.readers.scenarios import read_scenarios
from cropcore.intake.readers.weather import read_weather
from cropcore.intake.readers.yields import read_yields

__all__ = ["Question", "Reading", "file_content", "read", "read_scenarios", "read_weather", "read_yields"]


def read(
    content: bytes, name: str, climate: Callable[[], Climate], answers: Mapping[str, str] | None = None
) -> Reading:
    """A table of yields or of weather, whichever it is. `climate` is called only for weather."""
    found = sheets.read(content, name)
    if tables := yields.tables(found):
        return yields.from_tables(tables, found, answers)
    if tables := weather.tables(found):
        return weather.from_tables(tables, found, climate(), answers)
    raise InputError(
        f"{name} has no row of headings for yields ({yields.NEEDS}) or weather ({weather.NEEDS}).", field="file"
    )


def file_content(path: Path) -> bytes:
    """Refuses a file that is too large without reading it all."""
    with path.open("rb") as file:
        content = file.read(limits.MAX_MEGABYTES * limits.MEGABYTE + 1)
    limits.check_size(len(content), path.name)
    return content
