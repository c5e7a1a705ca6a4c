"""What is known of each district's farms: irrigated share by crop, fertiliser use and soil."""

from dataclasses import dataclass, replace
from typing import Self

from cropcore.arrays import Floats, Names, positions
from cropcore.catalog import variables
from cropcore.catalog.crops import Crop
from cropcore.catalog.dates import FIRST_YEAR

SOIL = tuple(index.name for index in variables.SOIL)


@dataclass(frozen=True, eq=False)
class Farms:
    """`irrigated_share` is [crops, district, year], `fertiliser_kg_ha` [district, year] and `soil` [district, SOIL].
    A year holds the latest value known by then, and the last year stands for all later ones."""

    crops: Names
    irrigated_share: Floats
    fertiliser_kg_ha: Floats
    soil: Floats

    def irrigated_share_of(self, crop: Crop) -> Floats:
        """[district, year]"""
        return self.irrigated_share[positions(self.crops, crop.key)]

    def until(self, year: int) -> Self:
        return self._years(slice(year - FIRST_YEAR + 1))

    def latest(self) -> Self:
        return self._years(slice(-1, None))

    def _years(self, kept: slice) -> Self:
        return replace(
            self, irrigated_share=self.irrigated_share[..., kept], fertiliser_kg_ha=self.fertiliser_kg_ha[:, kept]
        )
