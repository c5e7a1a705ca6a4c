"""The crops, each in the seasons in which it is forecast."""

import csv
from dataclasses import dataclass
from functools import cache

from cropcore.catalog import TABLES, translations
from cropcore.catalog.names import MAX_NAME_CHARS, key, unknown
from cropcore.errors import InputError

CEILING_TO_FLOOR = 200
# A crop may be asked for by these, but a table that uses one holds weights before milling or ginning.
UNPROCESSED = {"paddy": "rice", "seedcotton": "cotton", "rawcotton": "cotton"}


@dataclass(frozen=True)
class Crop:
    """One crop in one season."""

    name: str
    season: str
    is_default: bool
    label: str
    group: str  # cereals, pulses, oilseeds or other
    ministry_names: tuple[str, ...]  # several where it is a sum of small crops
    ministry_seasons: tuple[str, ...]
    tonnes_per_unit: float
    ceiling_t_ha: float
    product: str
    share_of_priced_produce: float
    icrisat_name: str
    irrigation_stand_in: str  # where ICRISAT has no irrigated area for it, the column of a crop grown on like land
    aliases: tuple[str, ...]

    @property
    def key(self) -> str:
        """What arrays and stored files know it by."""
        return f"{self.name} {self.season}"

    @property
    def floor_t_ha(self) -> float:
        return self.ceiling_t_ha / CEILING_TO_FLOOR

    @property
    def phrase(self) -> str:
        """The crop in a sentence: 'wheat', but 'kharif rice'."""
        return f"{self.season} {self.label.lower()}" if len(seasons(self.name)) > 1 else self.label.lower()


@cache
def table() -> tuple[Crop, ...]:
    with (TABLES / "crops.csv").open(encoding="utf-8") as file:
        return tuple(
            Crop(
                name=row["crop"],
                season=row["season"],
                is_default=row["is_default"] == "1",
                label=row["label"],
                group=row["group"],
                ministry_names=tuple(row["ministry_names"].split(";")),
                ministry_seasons=tuple(row["ministry_seasons"].split(";")),
                tonnes_per_unit=float(row["tonnes_per_unit"]),
                ceiling_t_ha=float(row["ceiling_t_ha"]),
                product=row["product"],
                share_of_priced_produce=float(row["share_of_priced_produce"]),
                icrisat_name=row["icrisat_name"],
                irrigation_stand_in=row["irrigation_stand_in"],
                aliases=tuple(filter(None, row["aliases"].split(";"))),
            )
            for row in csv.DictReader(file)
        )


@cache
def by_key(key: str) -> Crop:
    return find(*key.split())


def names() -> list[str]:
    return [crop.name for crop in table() if crop.is_default]


def seasons(name: str) -> list[Crop]:
    return [crop for crop in table() if crop.name == name]


def match(name: str) -> str | None:
    """
    >>> match("Arhar/Tur")
    'pigeonpea'
    """
    known = _names_by_key()
    return next((known[key(each)] for each in (name, *translations.english(name)) if key(each) in known), None)


def find(name: str, season: str | None = None) -> Crop:
    """The crop in `season`, or in its main season.

    >>> [find(name).name for name in ("paddy", "धान", "toor", "गेहूं")]
    ['rice', 'rice', 'pigeonpea', 'wheat']
    """
    word = translations.meanings().get(key(name), name)
    known = match(name) or match(word) or UNPROCESSED.get(key(word))
    if known is None:
        error = unknown("crop", name, _names_by_key())
        if error.choices:
            raise error
        raise InputError("errors.unknown_crop", field="crop", choices=names(), name=name[:MAX_NAME_CHARS])
    for crop in seasons(known):
        if crop.season in map(key, (season, *translations.english(season))) if season else crop.is_default:
            return crop
    choices = [crop.season for crop in seasons(known)]
    raise InputError("errors.unknown_season", field="season", choices=choices, crop=known, season=season)


@cache
def _names_by_key() -> dict[str, str]:
    return {
        key(alias): crop.name
        for crop in table()
        for alias in (crop.name, *crop.ministry_names, crop.icrisat_name, *crop.aliases)
        if alias
    }
