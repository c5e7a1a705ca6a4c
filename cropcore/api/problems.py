"""Errors, in the shape that the API gives them."""

from collections.abc import Mapping, Sequence
from typing import Any

from cropcore import CaseError, InputError, constants
from cropcore.api.schemas import Problem
from cropcore.catalog.variables import REPORTED

MAX_MESSAGE_CHARS = 400


def saying(message: str, field: str | None = None, choices: Sequence[str] = ()) -> Problem:
    return Problem(error=message[:MAX_MESSAGE_CHARS], field=field and field[:MAX_MESSAGE_CHARS], choices=choices)


def of(error: InputError) -> Problem:
    path = ["cases", str(error.position)] if isinstance(error, CaseError) else []
    path += ["scenario"] * (error.field in constants.SCENARIO_FIELDS)
    return saying(str(error), ".".join(filter(None, [*path, error.field])), error.choices)


def as_input_error(fault: Mapping[str, Any], location: Sequence[str | int]) -> InputError:
    """One of pydantic's errors, whose `field` is a path."""
    # Pydantic adds the names of the types that it tried, such as `dict[str,float]`.
    path = [str(part) for part in location if "[" not in str(part) and part not in ("int", "constrained-str")]
    if isinstance(cause := fault.get("ctx", {}).get("error"), InputError):
        path += [cause.field] * (any(cause.field == each.name for each in REPORTED) or cause.field not in path)
        return InputError("api.refused", field=".".join(path), choices=cause.choices, reason=cause.message)
    if not path:
        return InputError("api.not_an_object", field="body")
    is_unknown = fault["type"] in ("extra_forbidden", "unexpected_keyword_argument")
    key = "api.unknown_field" if is_unknown else "api.invalid_field"
    return InputError(key, field=".".join(path), name=path[-1][:MAX_MESSAGE_CHARS], reason=fault["msg"])
