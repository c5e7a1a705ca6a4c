"""Every model's name, description and class. A class is imported only when it is asked for."""

from dataclasses import dataclass
from importlib import import_module

from cropcore.catalog.names import either, key
from cropcore.errors import InputError
from cropcore.models.contract import Model

WEATHER = frozenset({"temperature", "rain"})
FIELD = WEATHER | {"soil", "vegetation"}
MANAGED = WEATHER | {"irrigation", "fertiliser"}


@dataclass(frozen=True)
class Entry:
    """`responds_to` names the parts of a scenario that change this model's forecast."""

    name: str
    location: str
    label: str
    summary: str
    responds_to: frozenset[str] = FIELD | MANAGED
    is_neural: bool = False

    @property
    def is_naive(self) -> bool:
        return not self.responds_to

    def create(self, device: str = "cpu", seed: int = 0) -> Model:
        module, name = self.location.split(":")
        return getattr(import_module(f"cropcore.models.{module}"), name)(device=device, seed=seed)


# fmt: off
MODELS = {entry.name: entry for entry in (
    Entry("blend", "blend:Blend", "Blend",
          "Several models' view of the district, with one smooth response to weather", MANAGED),
    Entry("cat", "cat:ClimateAdaptiveTransformer", "Climate-Adaptive Transformer",
          "Attention over the months, guided by the crop calendar", is_neural=True),
    Entry("crossformer", "crossformer:Crossformer", "Crossformer",
          "Attention within and across windows of two, three and four months", is_neural=True),
    Entry("fuzzy", "fuzzy.model:FuzzyGraphModel", "Fuzzy graph",
          "Readable rules over a graph of weather terms", WEATHER),
    Entry("xgboost", "trees:BoostedTrees", "XGBoost", "Gradient-boosted trees", FIELD),
    Entry("random_forest", "trees:RandomForest", "Random forest", "An average of independent trees", FIELD),
    Entry("lstm", "recurrent:Lstm", "LSTM", "A recurrent network that reads the months in order", is_neural=True),
    Entry("bilstm", "recurrent:BiLstm", "BiLSTM", "A recurrent network that reads both ways", is_neural=True),
    Entry("cnn", "cnn:Cnn", "CNN", "Convolutions over neighbouring months", is_neural=True),
    Entry("transformer", "transformer:Transformer", "Transformer",
          "Plain attention over the months", is_neural=True),
    Entry("mlp", "mlp:Mlp", "MLP", "A plain neural network on crop-stage means", is_neural=True),
    Entry("svm", "svm:Svm", "SVM", "Support vector regression with a Gaussian kernel", FIELD),
    Entry("linear", "linear:Linear", "Linear", "Ridge regression with a sign-constrained weather response", MANAGED),
    Entry("mean5", "naive:FiveYearMean", "Five-year mean", "The mean of the last five records", frozenset()),
    Entry("trend", "naive:Trend", "Trend line", "A straight line through all earlier records", frozenset()),
)}
# fmt: on
DEFAULT = "blend"
NAIVE = tuple(name for name, entry in MODELS.items() if entry.is_naive)


def find(name: str) -> Entry:
    for entry in MODELS.values():
        if key(name) in (key(entry.name), key(entry.label)):
            return entry
    choices = list(MODELS)
    raise InputError(f"There is no model called '{name}'; choose {either(choices)}.", field="model", choices=choices)
