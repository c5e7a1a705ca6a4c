"""Today's states and districts, by Local Government Directory (LGD) code, old name or spelling."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from cropcore.arrays import Floats, Ints
from cropcore.catalog import TABLES, devanagari, translations
from cropcore.catalog.names import MAX_NAME_CHARS, key, nearest, unknown
from cropcore.errors import InputError

KM_PER_DEGREE = 111.2
SURE_LIKENESS = 90

# A district keeps its name when its state is divided, so older files list it under the undivided state.
FORMER_STATE = {
    "Telangana": "Andhra Pradesh",
    "Jharkhand": "Bihar",
    "Chhattisgarh": "Madhya Pradesh",
    "Uttarakhand": "Uttar Pradesh",
    "Ladakh": "Jammu and Kashmir",
}
# The ministry renamed Chhattisgarh's Bijapur along with Karnataka's.
MISNAMED = {("Chhattisgarh", "vijayapura"): "bijapur"}


@dataclass(frozen=True)
class District:
    code: int
    name: str
    state: str

    @property
    def choice(self) -> str:
        """As it is typed in an answer, in any language."""
        return f"{self.name} in {self.state}"


@cache
def table() -> pd.DataFrame:
    """`state`, `district`, `latitude` and `longitude`, indexed by `district_code` in rising order."""
    return pd.read_csv(TABLES / "districts.csv", index_col="district_code")


def positions(codes: ArrayLike) -> Ints:
    """Where each code stands in `table()`, which orders every per-district array."""
    return np.searchsorted(table().index.to_numpy(), codes)


@cache
def state_numbers() -> Ints:
    """For each district of `table()`, where its state stands in `states()`."""
    return pd.factorize(table().state, sort=True)[0]


def states() -> list[str]:
    return sorted(set(_states_by_key().values()))


def get(code: int) -> District:
    return _by_code()[code]


def other_names(code: int) -> list[str]:
    """Former names and other spellings."""
    return _aliases()[code]


def with_names(rows: pd.DataFrame) -> pd.DataFrame:
    """`rows` with `state` and `district` after its `district_code`."""
    names = table().iloc[positions(rows.district_code), :2].set_axis(rows.index)
    return pd.concat([rows[["district_code"]], names, rows.drop(columns="district_code")], axis=1)


def match_state(name: str) -> str | None:
    known = _states_by_key()
    return next((known[key(each)] for each in (name, *translations.english(name)) if key(each) in known), None)


def misspelt_state(name: str) -> str | None:
    """The one state that an unknown name all but spells, or spells in Devanagari.

    >>> misspelt_state("CHHATISGARH"), misspelt_state("पंजाब"), misspelt_state("East Rajasthan")
    ('Chhattisgarh', 'Punjab', None)
    """
    known = _states_by_key()
    found = {known[each] for each in devanagari.meant(name, known)} or set(nearest(name, known, SURE_LIKENESS))
    return found.pop() if len(found) == 1 else None


def find_state(name: str) -> str:
    """
    >>> find_state("orissa")
    'Odisha'
    """
    if state := match_state(name) or (not key(name).isascii() and misspelt_state(name)):
        return state
    raise unknown("state", name, _states_by_key())


def candidates(name: str, state: str | None = None) -> list[District]:
    """Every district that has or had this name or code, within `state` (as `find_state` spells it) if given.

    >>> [len(candidates(code)) for code in ("36", "36.0", "3.6", "-36")]
    [1, 1, 0, 0]
    """
    if code := re.fullmatch(r"\s*(\d{1,9})(?:\.0*)?\s*", name):
        found = [get(int(code[1]))] if int(code[1]) in _by_code() else []
    else:
        keys = devanagari.meant(name, _by_key()) or [MISNAMED.get((state or "", key(name)), key(name))]
        found = list(dict.fromkeys(district for each in keys for district in _by_key().get(each, [])))
    if state is None:
        return found
    return [d for d in found if d.state == state] or [d for d in found if FORMER_STATE.get(d.state) == state]


def match(name: str, state: str) -> int | None:
    """The code of the one district that a source file's names can mean."""
    found = candidates(name, known) if (known := match_state(state)) else []
    return found[0].code if len(found) == 1 else None


def find(name: str | float, state: str | None = None) -> District:
    """The district with this name or code. A name that is unknown or shared is never guessed.

    >>> find("Allahabad")
    District(code=120, name='Prayagraj', state='Uttar Pradesh')
    """
    name, state = str(name), find_state(state) if state else None
    found = candidates(name, state)
    if len(found) == 1:
        return found[0]
    name = name[:MAX_NAME_CHARS]
    if found:
        raise InputError("names.which_district", field="district", choices=[d.choice for d in found], name=name)
    if elsewhere := sorted({d.state for d in candidates(name)}):
        raise InputError("names.district_elsewhere", field="district", name=name, states=elsewhere, state=state)
    if key(name).isdigit():
        raise InputError("names.not_a_code", field="district", name=name)
    known = {k: d.name for k, ds in _by_key().items() for d in ds if state in (None, d.state)}
    raise unknown("district", name, known, state)


@cache
def distances_km() -> Floats:
    """Between the centres of every two districts."""
    latitude, longitude = table().latitude.to_numpy(), table().longitude.to_numpy()
    north = latitude[:, None] - latitude
    east = (longitude[:, None] - longitude) * np.cos(np.radians((latitude[:, None] + latitude) / 2))
    return KM_PER_DEGREE * np.hypot(north, east)


@cache
def _by_code() -> dict[int, District]:
    return {code: District(code, name, state) for code, state, name in table()[["state", "district"]].itertuples()}


@cache
def _aliases() -> dict[int, list[str]]:
    aliases = defaultdict(list)
    for file in ("district_aliases.csv", "district_spellings.csv"):
        for code, alias in pd.read_csv(TABLES / file).itertuples(index=False):
            aliases[code].append(alias)
    return aliases


@cache
def _by_key() -> dict[str, list[District]]:
    found = defaultdict(list)
    for district in _by_code().values():
        for name in {key(name) for name in (district.name, *other_names(district.code))}:
            found[name].append(district)
    return dict(found)


@cache
def _states_by_key() -> dict[str, str]:
    aliases = pd.read_csv(TABLES / "state_aliases.csv")
    return {key(alias): state for state, alias in aliases.itertuples(index=False)} | {
        key(state): state for state in table().state.unique()
    }
