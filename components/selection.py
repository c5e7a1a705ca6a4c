"""What a visitor is looking at, and how it is read from and written to a link. Nothing here draws."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from cropcore import Choices, InputError, Message, constants
from cropcore.catalog import crops, districts, translations
from cropcore.catalog.crops import Crop
from cropcore.catalog.dates import parse_year, year_label
from cropcore.catalog.districts import District
from cropcore.catalog.names import MAX_NAME_CHARS, key
from cropcore.catalog.units import YIELD_UNITS, YieldUnit
from cropcore.text.catalogue import say

INDIA, WHOLE = "India", "all"
LEVELS = range(constants.LEVELS[0], constants.LEVELS[1] + 1)
BANDS = {
    "scaled": Message("shell.band_scaled"),
    "constant": Message("shell.band_constant"),
    "aci": Message("shell.aci"),
}
PARAMS = ("state", "district", "crop", "season", "year", "model", "unit", "level", "band")


@dataclass(frozen=True)
class Selection:
    """`state` is None for all India, and `district` for the whole state. `level` is the band's, in percent."""

    state: str | None
    district: District | None
    crop: Crop
    year: int
    model: str
    unit: YieldUnit = YIELD_UNITS["t/ha"]
    level: int = constants.DEFAULT_LEVEL
    band: str = "scaled"

    @classmethod
    def default(cls, choices: Choices) -> Selection:
        district, crop = districts.find("Ludhiana"), crops.find("wheat")
        return cls(district.state, district, crop, choices.latest_sown_year(crop, district.state), choices.model(None))

    @classmethod
    def from_params(cls, params: Mapping[str, str], choices: Choices) -> tuple[Selection, list[InputError]]:
        """A link without a year means its crop's latest season."""
        selection, problems = cls.default(choices).changed(params, choices)
        if not params.get("year"):
            selection = replace(selection, year=choices.latest_sown_year(selection.crop, selection.state))
        return selection, problems

    @property
    def place(self) -> str:
        """'Ludhiana', 'Punjab' or 'India'."""
        return self.district.name if self.district else self.state or say("shell.india")

    @property
    def topic(self) -> str:
        """For the line above a page's answer."""
        place = f"{self.place}, {self.state}" if self.district else self.place
        return f"{place} · {self.crop.phrase} · {year_label(self.year)}"

    @property
    def whole_state(self) -> Selection:
        return replace(self, district=None)

    @property
    def all_india(self) -> Selection:
        return replace(self, state=None, district=None)

    @property
    def options(self) -> dict[str, Any]:
        """For `Forecaster.predict`, `forecast` and `backtest`."""
        place = {"state": self.state, "district": self.district.code if self.district else None}
        how = {"model": self.model, "level": self.level, "band": self.band}
        return {"crop": self.crop.name, "season": self.crop.season, "year": self.year} | place | how

    def to_params(self) -> dict[str, str]:
        """Defaults are written too, so that a saved link opens the same season next year."""
        district = self.district.name if self.district else WHOLE
        values = (self.state or INDIA, district, self.crop.name, self.crop.season, year_label(self.year))
        return dict(zip(PARAMS, (*values, self.model, self.unit.label, str(self.level), self.band), strict=True))

    def changed(self, params: Mapping[str, str], choices: Choices) -> tuple[Selection, list[InputError]]:
        """With these link parameters, and an error for each thing that could not be as asked."""
        selection, problems = self, []
        for name, read in READERS.items():
            if text := " ".join(params.get(name, "")[:MAX_NAME_CHARS].split()):
                try:
                    selection = replace(selection, **read(text, selection, params, choices))
                except InputError as error:
                    problems.append(error)
        return selection._existing(choices, problems), problems

    def with_main_crop(self, choices: Choices) -> Selection:
        """The crop that has most land here. The latest season of one crop gives way to the latest of the other."""
        crop = choices.crops(self.state, self.district)[0]
        is_latest = self.year == choices.latest_sown_year(self.crop, self.state)
        year = choices.latest_sown_year(crop, self.state) if is_latest else self.year
        return replace(self, crop=crop, year=year)._existing(choices, [])

    def _existing(self, choices: Choices, problems: list[InputError]) -> Selection:
        """The nearest combination that has a forecast."""
        grown = choices.crops(self.state, self.district)
        if not grown:
            wider = self.whole_state if self.district else self.all_india
            problems.append(
                InputError("shell.no_forecast_for_place", field="district", place=self.place, shown=wider.place)
            )
            return wider._existing(choices, problems)
        crop = self.crop
        if crop not in grown:
            crop = next((other for other in grown if other.name == crop.name), grown[0])
            problems.append(
                InputError("shell.no_forecast_for_crop", field="crop", crop=self.crop, place=self.place, shown=crop)
            )
            if (usual := crops.find(self.crop.name)) in (absent := choices.absent(self.state, self.district)):
                why = "finding.lapsed" if absent[usual] else "finding.never"
                problems.append(InputError(why, field="crop", year=absent[usual], area_ha=constants.MIN_RECORD_HA))
        years = choices.years(crop, self.state, self.district)
        year = min(years, key=lambda other: abs(other - self.year))
        if year != self.year:
            asked: dict[str, Any] = {"crop": crop, "place": self.place, "year": self.year}
            problems.append(InputError("shell.no_forecast_for_year", field="year", shown=year, **asked))
        return replace(self, crop=crop, year=year)


type Changes = dict[str, Any]
type Reader = Callable[[str, Selection, Mapping[str, str], Choices], Changes]


def split_district(text: str) -> list[str]:
    """Its name, and its state if that follows."""
    return re.split(r",| in ", text, maxsplit=1)


def is_india(text: str) -> bool:
    return bool({key(INDIA), "allindia", WHOLE} & set(map(key, (text, *translations.english(text)))))


def _state(text: str, *_: object) -> Changes:
    return {"state": None if is_india(text) else districts.find_state(text), "district": None}


def _district(text: str, current: Selection, params: Mapping[str, str], _: Choices) -> Changes:
    """A name may come with its state, as in 'Bilaspur in Chhattisgarh'. One without is looked for in the current
    state, and then all over India."""
    if key(text) == WHOLE:
        return {"district": None}
    name, *rest = split_district(text)
    state = rest[0] if rest else districts.match_state(params.get("state", ""))
    is_here = any(found.state == current.state for found in districts.candidates(name))
    district = districts.find(name, state or (current.state if is_here else None))
    return {"state": district.state, "district": district}


def _crop(text: str, current: Selection, _: object, choices: Choices) -> Changes:
    """In the season that has most area in the state or district."""
    named = crops.find(text)
    grown = choices.crops(current.state, current.district) if current.state else []
    return {"crop": next((crop for crop in grown if crop.name == named.name), named)}


def _season(text: str, current: Selection, *_: object) -> Changes:
    return {"crop": crops.find(current.crop.name, text)}


def _year(text: str, *_: object) -> Changes:
    return {"year": parse_year(text)}


def _model(text: str, _: Selection, __: object, choices: Choices) -> Changes:
    return {"model": choices.model(text)}


def _unit(text: str, *_: object) -> Changes:
    return {"unit": _one_of("unit", text, YIELD_UNITS)}


def _level(text: str, *_: object) -> Changes:
    if text not in map(str, LEVELS):
        raise InputError("shell.bad_level", field="level", low=LEVELS[0], high=LEVELS[-1], text=text)
    return {"level": int(text)}


def _band(text: str, *_: object) -> Changes:
    return {"band": _one_of("band", text, {name: name for name in BANDS})}


def _one_of(field: str, text: str, options: Mapping[str, Any]) -> Any:
    if text.lower() not in options:
        keys = {"unit": "shell.bad_unit", "band": "shell.bad_band"}
        raise InputError(keys[field], field=field, options=list(options), text=text)
    return options[text.lower()]


READERS: dict[str, Reader] = dict(
    zip(PARAMS, (_state, _district, _crop, _season, _year, _model, _unit, _level, _band), strict=True)
)
