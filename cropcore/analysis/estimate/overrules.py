"""Figures that the office sets in place of ours. Each scales the parts that it covers, so every sum still adds up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cropcore.analysis.estimate import names
from cropcore.analysis.estimate.names import INDIA, TOTAL
from cropcore.analysis.estimate.parts import Parts, ceilings_t_ha
from cropcore.analysis.outlook import MAX_AREA_HA
from cropcore.arrays import Bools, Floats
from cropcore.catalog import districts
from cropcore.catalog.names import one_line
from cropcore.catalog.units import as_number
from cropcore.errors import InputError
from cropcore.evidence.estimates import ADVANCE, FINAL
from cropcore.messages import Message

AREA, YIELD, PRODUCTION = MEASURES = ("area_ha", "yield_t_ha", "production_t")
MAX_REASON_CHARS, MAX_OVERRULES = 300, 1000
COLUMNS = frozendict(state=str, district=str, crop=str, season=str, measure=str, ours=float, theirs=float, reason=str)


@dataclass(frozen=True)
class Overrule:
    """Of a crop or group, by default in the whole year and the estimate's whole place.

    >>> Overrule("Bajra", "Crop cuts", yield_t_ha="1.2").figures
    {'yield_t_ha': 1.2}
    """

    crop: str
    reason: str
    season: str | None = None
    state: str | None = None
    district: str | int | None = None
    area_ha: float | str | None = None
    yield_t_ha: float | str | None = None
    production_t: float | str | None = None

    def __post_init__(self) -> None:
        if not 0 < len(reason := one_line(str(self.reason or ""))) <= MAX_REASON_CHARS:
            raise InputError("estimate.needs_reason", field="reason", limit=MAX_REASON_CHARS)
        if not self.figures or self.figures.keys() >= {YIELD, PRODUCTION}:
            raise InputError("estimate.needs_figure", field="overrules")
        for measure, value in self.figures.items():
            if not 0 <= value < np.inf:
                raise InputError("estimate.not_a_figure", field=measure, text=str(getattr(self, measure))[:40])
        found = {"reason": reason, "crop": names.crop(str(self.crop)), "season": names.season(self.season)}
        for name, checked in (found | self.figures).items():
            object.__setattr__(self, name, checked)

    @classmethod
    def of(cls, given: Overrule | Mapping[str, Any]) -> Overrule:
        try:
            return given if isinstance(given, cls) else cls(**{"reason": ""} | dict(given))  # type: ignore[arg-type]
        except InputError:
            raise
        except (TypeError, ValueError) as error:
            raise InputError("estimate.overrule_fields", field="overrules", choices=FIELDS) from error

    @property
    def figures(self) -> dict[str, float]:
        return {name: as_number(typed) for name in MEASURES if (typed := getattr(self, name)) is not None}


FIELDS = tuple(field.name for field in fields(Overrule))


class _Ruling(NamedTuple):
    state: str
    district: str
    crop: str
    season: str
    measure: str
    ours: float
    theirs: float
    reason: str

    def refusal(self, key: str) -> InputError:
        return InputError(key, field="overrules", figure=figure(self.district or self.state, self.crop, self.season))


def figure(place: str, crop: str, season: str) -> Message:
    key = "estimate.figure" if season == TOTAL else "estimate.figure_in_season"
    return Message(key, place=place, crop=crop.replace("_", " "), season=season)


def applied(parts: Parts, overrules: Sequence[Overrule], state: str | None) -> tuple[Parts, pd.DataFrame]:
    """Also lists them, ours beside theirs. Areas come first, and narrow figures before the sums that hold them, which
    then move only their other parts. Of two for one figure, the later stands."""
    if len(overrules) > MAX_OVERRULES:
        raise InputError("estimate.too_many_overrules", field="overrules", limit=MAX_OVERRULES)
    rows, latest = parts.rows, {}
    for overrule in overrules:
        for ruling, covers in _rulings(overrule, rows, state):
            latest[covers.tobytes(), ruling.measure == AREA] = ruling, covers

    area_ha, yield_t_ha = (rows[name].to_numpy(copy=True) for name in (AREA, YIELD))
    set_area, set_yield, ceiling_t_ha = np.zeros(len(rows), bool), np.zeros(len(rows), bool), ceilings_t_ha(rows)
    for ruling, covers in sorted(latest.values(), key=lambda pair: (pair[0].measure != AREA, pair[1].sum())):
        if ruling.measure == AREA:
            _scale(
                area_ha, np.ones(len(rows)), np.full(len(rows), MAX_AREA_HA), covers, set_area, ruling.theirs, ruling
            )
        else:
            total_t = ruling.theirs * (area_ha[covers].sum() if ruling.measure == YIELD else 1)
            _scale(yield_t_ha, area_ha, ceiling_t_ha, covers, set_yield, total_t, ruling)
    overruled = set_area | set_yield
    rows = rows.assign(
        area_ha=area_ha,
        yield_t_ha=yield_t_ha,
        area_is_given=rows.area_is_given | set_area,
        overruled=overruled,
        basis=rows.basis.mask(overruled & (rows.basis == FINAL), ADVANCE),
    )
    listed = pd.DataFrame([ruling for ruling, _ in latest.values()], columns=list(COLUMNS)).astype(dict(COLUMNS))
    return replace(parts, rows=rows), listed


def _rulings(overrule: Overrule, rows: pd.DataFrame, estimated: str | None) -> list[tuple[_Ruling, Bools]]:
    state, season = names.place(overrule.state or estimated or INDIA), names.season(overrule.season)
    district = districts.find(overrule.district, None if state == INDIA else state) if overrule.district else None
    state, name = (district.state, district.name) if district else (state, "")
    covers = rows.crop.isin(names.members(overrule.crop)) & ((rows.season == season) | (season == TOTAL))
    covers &= rows.district_code == district.code if district else (rows.state == state) | (state == INDIA)
    area_ha, production_t = rows.area_ha[covers].sum(), rows.area_ha[covers] @ rows.yield_t_ha[covers]
    ours = {AREA: area_ha, YIELD: production_t / (area_ha or np.nan), PRODUCTION: production_t}
    rulings = [
        _Ruling(state, name, overrule.crop, season, measure, ours[measure], theirs, overrule.reason)
        for measure, theirs in overrule.figures.items()
    ]
    if not covers.any() or (estimated and state != estimated):
        raise rulings[0].refusal("estimate.no_such_figure")
    return [(ruling, covers.to_numpy()) for ruling in rulings]


def _scale(
    values: Floats, weights: Floats, limits: Floats, covers: Bools, is_set: Bools, total: float, ruling: _Ruling
) -> None:
    """Brings the covered values' weighted sum to `total`, in place, by moving those that are not yet set."""
    free = covers & ~is_set
    left, now = total - values[covers & is_set] @ weights[covers & is_set], values[free] @ weights[free]
    if left < 0 or not weights[free].any():
        raise ruling.refusal("estimate.contradiction")
    if left > limits[free] @ weights[free]:
        raise ruling.refusal("estimate.impossible")
    values[free] = values[free] * left / now if now else left / weights[free].sum()
    is_set |= covers
