"""The forecaster that all visitors share."""

import threading
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from components.choices import Choices
from components.selection import Selection
from cropcore.forecast.bundle import Bundle
from cropcore.forecaster import Forecaster
from cropcore.intake import additions

_loading = threading.Lock()


@dataclass(frozen=True, eq=False)
class Loaded:
    forecaster: Forecaster
    choices: Choices


def shared() -> Loaded:
    """It is loaded again when `cropcore data add` has stored something new."""
    stored = additions.path()
    with _loading:
        return _load(stored, stored.stat().st_mtime_ns if stored.exists() else 0)


def warm_up() -> None:
    """Works out and writes the opening page's figure, which loads everything that it needs."""
    loaded = shared()
    opening = Selection.default(loaded.choices)
    opening.unit.text(loaded.forecaster.forecast(**opening.options).yield_t_ha.item())


@lru_cache(1)
def _load(_stored: Path, _modified_ns: int) -> Loaded:
    forecaster = Forecaster(_bundle(), additions=additions.load())
    return Loaded(forecaster, Choices(forecaster))


@cache
def _bundle() -> Bundle:
    return Bundle.open()
