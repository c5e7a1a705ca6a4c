"""A document's map, drawn as vectors. India always appears with its whole official outline."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from cropcore.arrays import Floats
from cropcore.catalog import districts, shapes
from cropcore.reports.letterhead import ACCENT, INK, MUTED, PAPER
from cropcore.reports.paper import Paper
from cropcore.text.catalogue import say
from cropcore.text.document import Classes, DistrictMap
from cropcore.text.languages import named

NO_DATA, DISTRICT_BORDER, STATE_BORDER = "#D5D9DB", "#8B9795", "#3B4A49"
LEGEND_HEIGHT = 13
MAX_NAMED = 24
DARK = 0.45
type Projection = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Frame:
    x: float
    y: float
    width: float
    height: float


def draw(paper: Paper, frame: Frame, state: str | None, shown: DistrictMap) -> None:
    values, classes = shown.values, shown.classes
    inner = Frame(frame.x, frame.y, frame.width, frame.height - LEGEND_HEIGHT)
    project, rings = _projection(inner, state), shapes.district_rings(state)
    colours = {code: classes.colour(values.get(code, math.nan)) or NO_DATA for code in rings}
    with paper.local_context(stroke_join_style="round"):
        for code, own in rings.items():
            _rings(paper, map(project, own), colours[code], DISTRICT_BORDER, 0.1 if state else 0.04)
        _rings(paper, map(project, shapes.state_rings(state)), None, STATE_BORDER, 0.25 if state else 0.14)
    numbers = {code: str(number) for number, code in enumerate(values.index, 1) if code in rings}
    is_numbered = state and _labels(paper, numbers, project, state, colours)
    _legend(
        paper, frame, classes, say("reports.numbered_legend", title=classes.title) if is_numbered else classes.title
    )


def locator(paper: Paper, frame: Frame, state: str) -> None:
    """India, with the state picked out."""
    project = _projection(frame, None)
    own = [shape for shape in shapes.features("states") if shape["properties"]["state"] == state]
    with paper.local_context(stroke_join_style="round"):
        _rings(paper, map(project, shapes.state_rings()), NO_DATA, NO_DATA, 0.15)
        rings = (np.array(polygon[0]) for shape in own for polygon in shape["geometry"]["coordinates"])
        _rings(paper, map(project, rings), ACCENT, ACCENT, 0.2)


def _projection(frame: Frame, state: str | None) -> Projection:
    """Equirectangular, true to scale at the middle latitude, and centred in the frame."""
    west, south, east, north = shapes.bounds(state)
    stretch = np.array([math.cos(math.radians((south + north) / 2)), -1])
    scale = min(frame.width / ((east - west) * stretch[0]), frame.height / (north - south))
    middle, centre = [(west + east) / 2, (south + north) / 2], [frame.x + frame.width / 2, frame.y + frame.height / 2]
    return lambda points: (points - middle) * stretch * scale + centre


def _rings(paper: Paper, rings: Iterable[Floats], fill: str | None, stroke: str, line_width: float) -> None:
    paper.set_fill_color(fill or PAPER)
    paper.set_draw_color(stroke)
    paper.set_line_width(line_width)
    for ring in rings:
        paper.polygon(ring[:-1].tolist(), style="DF" if fill else "D")


def _labels(paper: Paper, numbers: dict[int, str], project: Projection, state: str, colours: dict[int, str]) -> bool:
    """Names where they are few and stay apart, and otherwise the table's numbers. True if any is a number."""
    centres = [project(_centre(shapes.district_rings(state)[code])) for code in numbers]
    is_numbered = False
    taken: list[tuple[float, float, float]] = []
    for (code, number), (x, y) in zip(numbers.items(), centres, strict=True):
        name = named(districts.find(code).name)
        is_dark = sum(bytes.fromhex(colours[code][1:])) < DARK * 3 * 255
        paper.style(6 if len(numbers) > MAX_NAMED / 2 else 7.5, PAPER if is_dark else INK)
        half = paper.width_of(name) / 2
        is_crowded = any(abs(x - other_x) < half + 1.5 and 0 < abs(y - other_y) < 2.2 for other_x, other_y in centres)
        is_crowded |= any(abs(x - at) < half + other + 1 and abs(y - level) < 2.2 for at, level, other in taken)
        text = number if len(numbers) > MAX_NAMED or is_crowded or half > 11 else name
        taken.append((x, y, paper.width_of(text) / 2))
        paper.put(x, y + 0.7, text, 0.5)
        is_numbered |= text == number
    return is_numbered


def _centre(rings: list[Floats]) -> Floats:
    """The centroid of the largest ring, by the shoelace formula."""

    def crossed(ring: Floats) -> Floats:
        return ring[:-1, 0] * ring[1:, 1] - ring[1:, 0] * ring[:-1, 1]

    ring = max(rings, key=lambda ring: abs(crossed(ring).sum()))
    return crossed(ring) @ (ring[:-1] + ring[1:]) / (3 * crossed(ring).sum())


def _legend(paper: Paper, frame: Frame, classes: Classes, title: str) -> None:
    step, top = 10, frame.y + frame.height - 6
    left = frame.x + (frame.width - step * (len(classes.colours) + 1.5)) / 2
    paper.style(7, MUTED)
    paper.put(frame.x + frame.width / 2, top - 1.5, title, 0.5)
    paper.style(6.5, MUTED)
    for position, colour in enumerate(classes.colours):
        paper.box(left + position * step, top, step, 2.4, colour)
    for position, value in enumerate(classes.breaks, 1):
        paper.put(left + position * step, top + 5.2, classes.label(value), 0.5)
    blank = left + (len(classes.colours) + 0.5) * step
    paper.box(blank, top, step, 2.4, NO_DATA)
    paper.put(blank + step / 2, top + 5.2, say("reports.no_data"), 0.5)
