"""Choosing where torch code runs."""

from functools import cache
from importlib.metadata import version

from cropcore.errors import InputError

DEVICES = ("auto", "cpu", "cuda")


def check(device: str) -> str:
    """`device`, if it can be used. Leaves 'auto' undecided, since deciding imports torch."""
    if device not in DEVICES:
        raise InputError(f"The device is auto, cpu or cuda, not '{device}'.", field="device", choices=DEVICES)
    if device == "cuda" and not _has_cuda():
        raise InputError("This computer has no usable CUDA GPU; choose the device cpu or auto.", field="device")
    return device


def resolve(device: str) -> str:
    """'cpu' or 'cuda'."""
    return "cuda" if device != "cpu" and _has_cuda() else "cpu"


def describe(device: str) -> str:
    if resolve(device) == "cpu":
        return "CPU"
    import torch

    return f"GPU ({torch.cuda.get_device_name()})"


def has_native_bf16() -> bool:
    """Other processors emulate bf16, more slowly than they run fp32."""
    import torch

    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@cache
def _has_cuda() -> bool:
    if version("torch").endswith("+cpu"):
        return False
    import torch

    return torch.cuda.is_available()
