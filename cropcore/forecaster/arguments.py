"""Checks on the types of what a Python user passes, so that a slip raises `InputError`."""

from cropcore.catalog.units import as_number
from cropcore.errors import InputError


def of_type[Kind](kind: type[Kind], given: object, name: str) -> Kind:
    if not isinstance(given, kind):
        raise wrong_type(name, kind.__name__)
    return given


def callback[Function](progress: Function | None) -> Function | None:
    if not (progress is None or callable(progress)):
        raise wrong_type("progress", "Callable")
    return progress


def whole(given: object, name: str) -> int:
    return int(number) if (number := as_number(given)).is_integer() else of_type(int, number, name)


def wrong_type(name: str, kind: str) -> InputError:
    return InputError("errors.wrong_type", field=name, name=name, kind=kind)
