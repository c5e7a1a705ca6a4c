"""Training each model fold by fold, and saving each fold so that a stopped run resumes."""

import json
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np

from cropcore.arrays import Floats
from cropcore.features.inputs import Inputs
from cropcore.models.contract import Model
from cropcore.models.registry import DEFAULT, MODELS
from cropcore.training.seasons import Seasons
lazy from cropcore.models.distilled import Distilled

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Folds:
    """A work folder of finished folds: `MODEL/FOLD/` holds the fitted model, its curve and its forecasts."""

    seasons: Seasons
    folder: Path
    device: str = "cpu"
    seed: int = 0

    def run(self, names: Sequence[str], progress: Progress | None = None) -> None:
        # The networks learn from the blend of the same fold.
        names = list(dict.fromkeys([DEFAULT] * any(MODELS[name].is_neural for name in names) + [*names]))
        waiting = [(f, name) for f in self.seasons.folds for name in names if not self.path(name, f).exists()]
        total = len(self.seasons.folds) * len(names)
        for fold in sorted({fold for fold, _ in waiting}):
            examples, cases = self.seasons.examples(fold), self.seasons.tests(fold)
            by_lead = list(map(Inputs.of, self.seasons.drivers_by_lead(cases))) if len(cases) else []
            for done, (_, name) in filter(lambda job: job[1][0] == fold, enumerate(waiting, total - len(waiting))):
                if progress:
                    progress(done, total)
                # Always from the saved fold, so that a resumed run matches an unbroken one.
                model = self.model(name, fold - 1)
                if MODELS[name].is_neural:
                    cast("Distilled", model).teacher = self.model(DEFAULT, fold)
                model.fit(examples)
                self._save(name, fold, model, np.array([model.predict(inputs) for inputs in by_lead], np.float32))
        if progress:
            progress(total, total)

    def path(self, name: str, fold: int) -> Path:
        return self.folder / name / str(fold)

    def model(self, name: str, fold: int) -> Model:
        """As it stood after `fold`, which is untrained before the first."""
        model = MODELS[name].create(self.seasons.keys, self.device, self.seed)
        if fold in self.seasons.folds:
            model.load(self.path(name, fold) / "fitted")
            model.curve[:] = json.loads((self.path(name, fold) / "curve.json").read_text())
        return model

    def ratios(self, name: str, fold: int) -> Floats:
        """[lead, row of `Seasons.tests(fold)`]"""
        return np.load(self.path(name, fold) / "ratios.npy")

    def _save(self, name: str, fold: int, model: Model, ratios: Floats) -> None:
        draft = self.path(name, fold).with_suffix(".part")
        shutil.rmtree(draft, ignore_errors=True)
        (draft / "fitted").mkdir(parents=True)
        model.save(draft / "fitted")
        (draft / "curve.json").write_text(json.dumps(model.curve))
        np.save(draft / "ratios.npy", ratios)
        draft.rename(self.path(name, fold))
