"""Compare every shipped network on a GPU with the CPU, and time all India by `cat`: python tests/gpu/check.py

It needs Python 3.12, torch, safetensors and numpy, this folder, cropcore/models/networks/ and the networks' weights.
`--device cpu` tries the check itself where there is no GPU.
"""

import argparse
import copy
import json
import sys
import time
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from statistics import median

import torch
from safetensors import safe_open
from safetensors.torch import load_file
from torch import nn

ROOT = Path(__file__).parents[2]
INPUTS = Path(__file__).with_name("inputs.safetensors")
# The error allowed, as a share of the answer's norm. cuDNN rounds convolutions and recurrences to TF32's 10 bits.
TOLERANCE = 0.01
REPEATS = 7


def load():
    """The networks by name, the batch, how many of its first rows are all India, and cropcore's own outputs."""
    # As a package of its own, since importing `cropcore` needs Python 3.15.
    spec = spec_from_file_location("networks", ROOT / "cropcore/models/networks/__init__.py")
    sys.modules[spec.name] = module_from_spec(spec)
    contract, tensors, networks = import_module("networks.contract"), load_file(INPUTS), {}
    with safe_open(INPUTS, "pt") as saved:
        about = json.loads(saved.metadata()["about"])
    for name, location in about["networks"].items():
        module, kind = location.split(":")
        networks[name] = getattr(import_module(module), kind)(contract.Layout(**about["layout"]))
        networks[name].load_state_dict(load_file(ROOT / about["weights"][name]))
    batch = contract.Batch(*(tensors[field] for field in contract.Batch._fields))
    return networks, batch, about["india_rows"], {name: tensors[f"output.{name}"] for name in networks}


def moved(batch, device):
    return batch._make(part.to(device) for part in batch)


def forward(network, batch):
    trace = {}
    with torch.inference_mode():
        return {"output": network(batch, trace), **trace}


def input_gradients(network, batch):
    """Outside training, as integrated gradients take them."""
    inputs = {name: getattr(batch, name).clone().requires_grad_() for name in ("climate", "vegetation", "static")}
    gradients = torch.autograd.grad(network(batch._replace(**inputs)).sum(), list(inputs.values()))
    return {f"gradient of {name}": gradient for name, gradient in zip(inputs, gradients, strict=True)}


def training_step(network, batch):
    """Without dropout, since each device has its own random numbers. The targets are made up."""
    recipe = network.recipe
    for module in network.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0.0
        elif isinstance(module, nn.LSTM):
            module.dropout = 0.0
    rate, decay = recipe.fine_tuning_rate, recipe.weight_decay
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=decay, fused=not batch.climate.is_meta)
    before = network(batch)
    getattr(nn.functional, f"{recipe.loss}_loss")(before, torch.full_like(before, 3)).backward()
    gradients = torch.cat([weights.grad.flatten() for weights in network.parameters() if weights.grad is not None])
    nn.utils.clip_grad_norm_(network.parameters(), 1.0)
    optimiser.step()
    return {"gradient of weights": gradients, "effect of a step": (network(batch) - before).detach()}


def results(network, batch, device):
    network, batch = copy.deepcopy(network).to(device), moved(batch, device)
    some = batch.rows(slice(None, None, 8))
    return forward(network, batch) | input_gradients(network, some) | training_step(network, some)


def error(found, expected):
    """NaN, which fails, if there is nothing to compare."""
    return float((found.cpu() - expected).norm() / expected.norm())


def forecast_ms(network, batch, device, rows_at_once):
    """From inputs in the CPU's memory to outputs there. Copying back waits for the GPU."""
    network, times_s = copy.deepcopy(network).to(device), []
    for _ in range(1 + REPEATS):
        start, data = time.perf_counter(), moved(batch, device)
        with torch.inference_mode():
            starts = range(0, len(batch.crop), rows_at_once)
            torch.cat([network(data.rows(slice(first, first + rows_at_once))) for first in starts]).cpu()
        times_s.append(time.perf_counter() - start)
    return 1000 * median(times_s[1:])


def main(device):
    """Prints each comparison, and returns whether all agree."""
    networks, batch, india_rows, outputs = load()
    processor = torch.cuda.get_device_name() if device == "cuda" else "CPU"
    print(f"{processor}, torch {torch.__version__}, Python {sys.version.split()[0]}, {torch.get_num_threads()} threads")
    agree = True
    for name, network in networks.items():
        expected, found = results(network, batch, "cpu"), results(network, batch, device)
        errors = {"CPU output beside cropcore's": error(expected["output"], outputs[name])}
        errors |= {part: error(found[part], expected[part]) for part in expected}
        for part, size in errors.items():
            print(f"{name:12}{part:30}{size:8.1e}  {'ok' if size < TOLERANCE else 'FAILED'}")
            agree &= size < TOLERANCE
    if "cat" in networks:
        india = batch.rows(slice(india_rows))
        for where, rows_at_once in {device: india_rows, "cpu": 256}.items():
            taken_ms = forecast_ms(networks["cat"], india, where, rows_at_once)
            print(f"All India by cat's network, {india_rows} districts, {where}: {taken_ms:.1f} ms")
    return agree


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    chosen = parser.parse_args().device
    if chosen == "cuda" and not torch.cuda.is_available():
        sys.exit("torch sees no CUDA GPU. `--device cpu` runs the check without one.")
    sys.exit(0 if main(chosen) else 1)
