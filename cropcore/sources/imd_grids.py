"""IMD's daily grids: their layout, and each district's mean over them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cropcore.arrays import Floats
from cropcore.catalog import districts
from cropcore.sources import pins


@dataclass(frozen=True)
class Grid:
    """Little-endian float32, [day, latitude, longitude]. IMD marks a missing cell by a value outside `valid`."""

    name: str  # as in imdlib's table of regions
    latitudes: int
    longitudes: int
    valid: tuple[float, float]
    # Taking every second point of the half-degree grid gives the centres of the one-degree cells.
    stride: int = 1

    @property
    def bytes_a_day(self) -> int:
        return 4 * self.latitudes * self.longitudes

    def weights(self, folder: Path) -> Floats:
        """[district, cell]: the share of the cell that lies in the district."""
        regions = dict(np.load(pins.paths(folder, "districts", "regions.npz")[0]))
        cell_count = self._cells(bytes(self.bytes_a_day)).shape[0]
        weights = np.zeros((len(districts.table()), cell_count), dtype=np.float32)
        starts, cells, shares = (regions[f"{self.name}_{part}"] for part in ("ptr", "cell", "frac"))
        for region in np.flatnonzero((regions["reg_type"] == 1) & (regions["reg_code"] != "")):
            own = slice(*starts[region : region + 2])
            weights[districts.positions(int(regions["reg_code"][region])), cells[own]] = shares[own]
        return weights

    def district_means(self, content: bytes, weights: Floats) -> Floats:
        """[district, day], over the cells that are valid on that day, and NaN where there are none."""
        cells = self._cells(content)
        valid = (cells >= self.valid[0]) & (cells <= self.valid[1])
        with np.errstate(invalid="ignore"):
            return (weights @ np.where(valid, cells, 0)) / (weights @ valid)

    def _cells(self, content: bytes) -> Floats:
        days = np.frombuffer(content, "<f4").reshape(-1, self.latitudes, self.longitudes)
        return days[:, :: self.stride, :: self.stride].T.reshape(-1, len(days))


RAIN = Grid("r025", 129, 135, (0, 2000))
TEMPERATURE = Grid("t100", 31, 31, (-60, 60))
REAL_TIME_TEMPERATURE = Grid("t100", 61, 61, TEMPERATURE.valid, stride=2)
