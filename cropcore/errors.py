"""The errors that a user can cause or cure. Each message is one sentence, fit to show as it is."""

from collections.abc import Sequence


class CropcoreError(Exception):
    """Interfaces show these without a traceback."""


class InputError(CropcoreError, ValueError):
    """A value that cannot be used. `field` names the argument; `choices` are values that would do."""

    def __init__(self, message: str, *, field: str, choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.field = field
        self.choices = tuple(choices)


class BundleError(CropcoreError):
    """A bundle that is missing, damaged or from a later release."""


class RecordsNeededError(CropcoreError):
    """The ministry's records are needed and have not been downloaded."""

    def __init__(self, purpose: str) -> None:
        super().__init__(f"{purpose} needs the ministry's yield records: run `cropcore data pull` first.")
