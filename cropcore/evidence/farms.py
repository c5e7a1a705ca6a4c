"""What is known of each district's farms: irrigated share by crop, fertiliser use and soil."""

from dataclasses import dataclass

from cropcore.arrays import Floats
from cropcore.catalog.dates import FIRST_YEAR

SOIL = ("soil_nitrogen", "soil_phosphorus", "soil_potassium", "soil_carbon", "soil_alkalinity", "soil_salinity")


@dataclass(frozen=True, eq=False)
class Farms:
    """`irrigated_share` is [crop, district, year], `fertiliser_kg_ha` [district, year] and `soil` [district, SOIL].
    A year holds the latest value known by then, and the last year stands for all later ones."""

    irrigated_share: Floats
    fertiliser_kg_ha: Floats
    soil: Floats

    def column(self, year: int) -> int:
        return min(year - FIRST_YEAR, self.fertiliser_kg_ha.shape[1] - 1)

    def latest(self) -> Farms:
        return Farms(self.irrigated_share[..., -1:].copy(), self.fertiliser_kg_ha[:, -1:].copy(), self.soil)
