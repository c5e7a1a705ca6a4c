"""A model made of others, which keeps the products of their errors on years that they had not yet seen."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from cropcore.arrays import Floats
from cropcore.models.contract import Examples, Model


class Composite(Model):
    def __init__(self, members: Mapping[str, Model]) -> None:
        first = next(iter(members.values()))
        super().__init__(first.crops.tolist(), first.device, first.seed)
        self.members, self.last_year = members, 0
        self.error_products = np.zeros((len(members), len(members)))

    def unseen(self, examples: Examples) -> Examples:
        """Those of the years since the last fit, if there has been one."""
        return examples[(examples.year > self.last_year) & (self.last_year > 0)]

    def record(self, errors: Floats, weight: Floats) -> None:
        """`errors` is [member, row]."""
        self.error_products += (errors * weight) @ errors.T

    def save(self, folder: Path) -> None:
        for name, member in self.members.items():
            (folder / name).mkdir()
            member.save(folder / name)
        state = {"last_year": self.last_year, "error_products": self.error_products.tolist()}
        (folder / "state.json").write_text(json.dumps(state))

    def load(self, folder: Path) -> None:
        for name, member in self.members.items():
            member.load(folder / name)
        state = json.loads((folder / "state.json").read_text())
        self.last_year, self.error_products = state["last_year"], np.array(state["error_products"])
