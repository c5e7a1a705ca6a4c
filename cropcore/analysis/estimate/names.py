"""What an estimate's rows are called: a place, a crop or group of crops, and a season or the whole year."""

from cropcore.catalog import crops, districts
from cropcore.catalog.names import MAX_NAME_CHARS, key
from cropcore.errors import InputError

INDIA, TOTAL = "India", "total"
KEY = ["state", "crop", "season"]
SEASONS = ("kharif", "rabi", "annual", TOTAL)
# The groups that are summed, and the groups of crops.csv in each.
GROUPS = frozendict(cereals=("cereals",), pulses=("pulses",), foodgrains=("cereals", "pulses"), oilseeds=("oilseeds",))


def members(name: str) -> list[str]:
    """
    >>> members("wheat"), "guar" in members("foodgrains"), len(members("oilseeds"))
    (['wheat'], False, 9)
    """
    return [each for each in crops.names() if crops.find(each).group in GROUPS[name]] if name in GROUPS else [name]


def in_order() -> list[str]:
    """As the ministry prints them: each group after its crops, and then the other crops."""
    grouped = dict.fromkeys(name for group in GROUPS for name in (*members(group), group))
    return list(grouped | dict.fromkeys(crops.names()))


def crop(text: str) -> str:
    return key(text) if key(text) in GROUPS else crops.find(text).name


def season(text: str | None) -> str:
    if (name := key(text or TOTAL)) not in SEASONS:
        raise InputError("estimate.unknown_season", field="season", choices=SEASONS, name=name[:MAX_NAME_CHARS])
    return name


def place(text: str) -> str:
    return INDIA if key(text) == key(INDIA) else districts.find_state(text)
