"""Write what check.py feeds the networks, from the shipped bundle: python -m tests.gpu.save_inputs"""

import json
from dataclasses import asdict

import numpy as np
import torch
from safetensors.torch import save_file

from cropcore.catalog import crops
from cropcore.features.drivers import Drivers
from cropcore.features.inputs import Inputs
from cropcore.forecast.bundle import Bundle
from cropcore.models.registry import MODELS
from tests.gpu.check import INPUTS, ROOT


@torch.inference_mode()
def current():
    """Tensors and their description: kharif rice in all India, then a district of every crop, in a past season."""
    bundle = Bundle.open()
    histories = bundle.histories[bundle.histories.is_current]
    india = np.flatnonzero(histories.crop == crops.find("rice", "kharif").key)
    rows = np.concatenate([india, np.unique(histories.crop, return_index=True)[1]])
    inputs = Inputs.of(Drivers.of(histories[rows], bundle.manifest.last_record_year + 1, bundle.evidence))
    models = {name: bundle.model(name, "cpu").student for name in bundle.manifest.models if MODELS[name].is_neural}
    first = next(iter(models.values()))
    batch, folder = first.batch(inputs), bundle.folder.relative_to(ROOT).as_posix()
    tensors = batch._asdict() | {f"output.{name}": model.network(batch) for name, model in models.items()}
    about = {
        "layout": asdict(first.layout),
        "india_rows": len(india),
        "networks": {name: MODELS[name].location for name in models},
        "weights": {name: f"{folder}/models/{name}/fitted/weights.safetensors" for name in models},
    }
    return {name: tensor.contiguous() for name, tensor in tensors.items()}, {"about": json.dumps(about)}


if __name__ == "__main__":
    tensors, metadata = current()
    save_file(tensors, INPUTS, metadata)
