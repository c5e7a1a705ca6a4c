"""Districts' names, laid over a state's map as text, so that they keep their size when the map shrinks."""

import html
import math
import textwrap

import numpy as np

from cropcore.catalog import districts, shapes
from cropcore.text import languages

LETTER_PX, LINE_PX, LINE_LETTERS = 6.0, 13, 11
# A name may be this many times as wide as its district.
OVERHANG = 1.7
# The values of --fit in style.css: the map's size on the screen, against the size that it was fitted to.
FITS = (0.47, 0.53, 0.58, 0.72, 0.84, 0.92, 1, 1.2)


@languages.remembered(128)
def overlay(state: str, longitude: float, latitude: float, world_px: float, height_px: int) -> str:
    """For a map with that centre. Each name shows from the smallest size at which it touches no other."""
    names, boxes = [], []
    for code, rings in shapes.district_rings(state).items():
        if code != shapes.NO_DISTRICT:
            (east, north), room_degrees = _widest_stretch(rings[0])
            lines = textwrap.wrap(languages.named(districts.get(code).name), LINE_LETTERS, break_long_words=False)
            x, y = (east - longitude) / 360, (mercator(latitude) - mercator(north)) / math.tau
            size = max(map(len, lines)) * LETTER_PX, len(lines) * LINE_PX
            names.append("\n".join(lines))
            boxes.append((x * world_px, y * world_px, *size, room_degrees / 360 * world_px))
    at, size, room = np.split(np.array(boxes).reshape(-1, 5), [2, 4], axis=1)
    least_fit, shown = size[:, 0] / (OVERHANG * room[:, 0] + 1e-9), dict[int, float]()
    for fit in FITS:
        for name in np.argsort(least_fit).tolist():
            others = list(shown)
            touches = (2 * fit * np.abs(at[others] - at[name]) < size[others] + size[name]).all(axis=1).any()
            if least_fit[name] <= fit and not touches:
                shown[name] = fit
    spans = "".join(
        f'<span style="--x:{at[name, 0]:.0f}px;--y:{at[name, 1] + height_px / 2:.0f}px;--from:{fit}">'
        f"{html.escape(names[name])}</span>"
        for name, fit in shown.items()
    )
    return f'<div class="cc-map-names" aria-hidden="true">{spans}</div>'


def mercator(latitude: float) -> float:
    return math.asinh(math.tan(math.radians(latitude)))


def _widest_stretch(ring: np.ndarray) -> tuple[list[float], float]:
    """The middle and length of the longest east-west line near a ring's middle latitude."""
    (x, y), (next_x, next_y), stretches = ring[:-1].T, ring[1:].T, []
    for latitude in y.min() + np.ptp(y) * np.array([0.4, 0.5, 0.6]):
        cut = (y < latitude) != (next_y < latitude)
        crossings = np.sort(x[cut] + (next_x - x)[cut] * (latitude - y[cut]) / (next_y - y)[cut]).reshape(-1, 2)
        stretches += [([float(west + east) / 2, float(latitude)], east - west) for west, east in crossings]
    return max(stretches, key=lambda stretch: stretch[1], default=([0.0, 0.0], 0.0))
