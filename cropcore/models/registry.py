"""Every model by name. A class is imported only when it is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pkgutil import resolve_name

from cropcore.catalog.names import key
from cropcore.errors import InputError
from cropcore.messages import Message
from cropcore.models.contract import Model
lazy from cropcore.models.distilled import Distilled
lazy from cropcore.models.neural import NeuralModel

WEATHER = frozenset({"temperature", "rain"})
LEARNED = WEATHER | {"vegetation"}
FIELD = LEARNED | {"soil"}
MANAGED = LEARNED | {"irrigation", "fertiliser"}


@dataclass(frozen=True)
class Entry:
    """`responds_to` names the parts of a scenario that change this model's forecast."""

    name: str
    location: str
    responds_to: frozenset[str] = FIELD | MANAGED

    @property
    def label(self) -> str:
        return str(Message(f"models.{self.name}"))

    @property
    def summary(self) -> str:
        return str(Message(f"models.about_{self.name}"))

    @property
    def is_neural(self) -> bool:
        return self.location.startswith("networks.")

    @property
    def is_naive(self) -> bool:
        return not self.responds_to

    def create(self, crops: Sequence[str], device: str = "cpu", seed: int = 0) -> Model:
        kind = resolve_name(f"cropcore.models.{self.location}")
        return Distilled(NeuralModel(kind, crops, device, seed)) if self.is_neural else kind(crops, device, seed)


MODELS = frozendict(
    (entry.name, entry)
    for entry in (
        Entry("blend", "blend:Blend", MANAGED),
        Entry("cat", "networks.cat:ClimateAdaptiveTransformer"),
        Entry("crossformer", "networks.crossformer:Crossformer"),
        Entry("fuzzy", "fuzzy.model:FuzzyGraphModel", LEARNED),
        Entry("xgboost", "trees:BoostedTrees", FIELD),
        Entry("random_forest", "trees:RandomForest", FIELD),
        Entry("lstm", "networks.recurrent:Lstm"),
        Entry("bilstm", "networks.recurrent:BiLstm"),
        Entry("cnn", "networks.cnn:Cnn"),
        Entry("transformer", "networks.transformer:Transformer"),
        Entry("mlp", "networks.mlp:Mlp"),
        Entry("svm", "svm:Svm", FIELD),
        Entry("linear", "linear:Linear", MANAGED),
        Entry("mean5", "naive:FiveYearMean", frozenset()),
        Entry("trend", "naive:Trend", frozenset()),
    )
)
DEFAULT = "blend"
NAIVE = tuple(name for name, entry in MODELS.items() if entry.is_naive)


def find(name: str) -> Entry:
    """By its name or its label."""
    if entry := MODELS.get(name):
        return entry
    for entry in MODELS.values():
        if key(name) in (key(entry.name), key(entry.label)):
            return entry
    raise InputError("errors.unknown_model", field="model", choices=list(MODELS), name=name)
