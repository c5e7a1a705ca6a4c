"""What can be known of the GPU path without a GPU."""

import ast
import copy
import json
import shutil
import subprocess
import sys

import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file
from torch.utils._python_dispatch import TorchDispatchMode

from cropcore.forecast.bundle import Bundle
from cropcore.models.registry import MODELS
from tests.gpu import check, save_inputs

SOURCES = [check.ROOT / "tests/gpu/check.py", *sorted((check.ROOT / "cropcore/models/networks").glob("*.py"))]
NETWORKS = [name for name in Bundle.open().manifest.models if MODELS[name].is_neural]
STALE = "run `python -m tests.gpu.save_inputs`"


@pytest.fixture(scope="module")
def loaded():
    networks, batch, *_ = check.load()
    return networks, batch.rows(slice(-16, None))


def saved_metadata():
    with safe_open(check.INPUTS, "pt") as saved:
        return saved.metadata()


def test_the_saved_inputs_are_those_of_the_shipped_bundle():
    tensors, metadata = save_inputs.current()
    assert saved_metadata() == metadata, STALE
    torch.testing.assert_close(load_file(check.INPUTS), tensors, rtol=1e-3, atol=1e-3, msg=STALE)


def test_the_check_runs_on_a_copy_of_its_own_files_alone(tmp_path):
    weights = [check.ROOT / path for path in json.loads(saved_metadata()["about"])["weights"].values()]
    files = [*SOURCES, check.INPUTS, *weights]
    assert sum(file.stat().st_size for file in files) < 64 * 2**20
    for file in files:
        (tmp_path / file.relative_to(check.ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, tmp_path / file.relative_to(check.ROOT))
    device = "cuda" if torch.cuda.is_available() else "cpu"
    command = [sys.executable, "-I", tmp_path / "tests/gpu/check.py", "--device", device]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert [line.split()[0] for line in done.stdout.splitlines() if "effect of a step" in line] == NETWORKS
    assert all(part in done.stdout for part in ("layer_4", "window_2", "gradient of climate", "All India"))


@pytest.mark.parametrize("fault", [1.02, float("nan")])
def test_the_check_fails_when_the_device_disagrees(monkeypatch, capsys, loaded, fault):
    (networks, batch), honest, scales = loaded, check.input_gradients, iter([1, fault])

    def faulty(network, batch):
        scale = next(scales)
        return {name: scale * gradient for name, gradient in honest(network, batch).items()}

    outputs = {"mlp": check.forward(networks["mlp"], batch)["output"]}
    monkeypatch.setattr(check, "load", lambda: ({"mlp": networks["mlp"]}, batch, 16, outputs))
    monkeypatch.setattr(check, "input_gradients", faulty)
    assert not check.main("cpu")
    assert capsys.readouterr().out.count("FAILED") == 3


def test_its_files_suit_python_3_12_with_only_torch_and_safetensors():
    for source in SOURCES:
        nodes = list(ast.walk(ast.parse(source.read_bytes(), feature_version=(3, 12))))
        imported = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
        imported += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
        assert {name.split(".")[0] for name in imported} <= {"torch", "safetensors", *sys.stdlib_module_names}
    # 3.12 evaluates annotations at once, so a name used before its definition fails there, as do newer built-ins.
    undefined_names = ["check", "--isolated", "--no-cache", "--target-version=py312", "--select=F821"]
    subprocess.run([sys.executable, "-m", "ruff", *undefined_names, *SOURCES], check=True)


class OneDevice(TorchDispatchMode):
    """Refuses, as CUDA does, an operation on tensors of two devices. Single numbers and indices may be the CPU's."""

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        parts = [part for each in arguments for part in (each if isinstance(each, list | tuple) else [each])]
        numbers = [part for part in parts if torch.is_tensor(part) and part.is_floating_point() and part.ndim]
        assert len({part.device for part in numbers}) <= 1, operation
        return operation(*arguments, **(options or {}))


@pytest.mark.parametrize("name", NETWORKS)
def test_every_tensor_follows_the_network_to_its_device(loaded, name):
    networks, batch = loaded
    with OneDevice():
        found = check.results(networks[name], batch, "meta")
    assert {part.device.type for part in found.values()} == {"meta"}


def test_a_tensor_left_on_the_cpu_is_caught(loaded):
    network = copy.deepcopy(loaded[0]["transformer"])
    network.positions = network._buffers.pop("positions")
    with pytest.raises(AssertionError, match="add"), OneDevice():
        check.results(network, loaded[1], "meta")


@pytest.mark.parametrize("name", ["lstm", "bilstm"])
def test_an_lstm_stays_in_the_mode_in_which_cudnn_gives_gradients(name):
    lstm = Bundle.open().model(name, "cpu").student.network.lstm
    assert (lstm.training, lstm.dropout) == (True, 0)
