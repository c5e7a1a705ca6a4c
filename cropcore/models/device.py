"""Choosing where torch code runs."""

import threading
from functools import cache
from importlib.metadata import version

lazy import torch

from cropcore.errors import InputError

DEVICES = ("auto", "cpu", "cuda")
# Once it has, `auto` means the CPU.
gpu_failed = threading.Event()


def check(device: str) -> str:
    """`device`, if it can be used. Leaves 'auto' undecided, since deciding imports torch."""
    if device not in DEVICES:
        raise InputError("errors.unknown_device", field="device", choices=DEVICES, name=device)
    if device == "cuda" and not _has_cuda():
        raise InputError("errors.no_gpu", field="device")
    return device


def resolve(device: str) -> str:
    """'cpu' or 'cuda'."""
    is_wanted = device == "cuda" or (device == "auto" and not gpu_failed.is_set())
    return "cuda" if is_wanted and _has_cuda() else "cpu"


def describe(device: str) -> str:
    if resolve(device) == "cpu":
        return "CPU"
    return f"GPU ({torch.cuda.get_device_name()})"


def has_native_bf16() -> bool:
    """Other processors emulate bf16, more slowly than they run fp32."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@cache
def _has_cuda() -> bool:
    if version("torch").endswith("+cpu"):
        return False
    return torch.cuda.is_available()
