"""Chooses where models run."""

import gc
import os
import platform
import shutil
import sys
from typing import Literal, get_args

from harness.support.errors import VoicesError

PATTERN = r"^(auto|cpu|cuda(:\d+)?)$"

# The arithmetic of the recognizer's linear layers. `auto` is the fastest that the device has.
Precision = Literal["auto", "int8", "bf16", "fp16", "fp32"]
PRECISIONS: tuple[Precision, ...] = get_args(Precision)


def resolve_device(wanted: str) -> str:
    """`cpu` or `cuda:N`. Parallel workers are spread over the GPUs unless one is named."""
    if wanted == "cpu":
        return wanted
    import torch

    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if wanted == "auto" and not count:
        return "cpu"
    index = int(wanted.partition(":")[2] or _worker() % max(count, 1))
    if index >= count:
        raise VoicesError(
            f"device {wanted!r} was asked for, but PyTorch {torch.__version__} finds "
            f"{count} CUDA devices. Set `device: cpu` or `device: auto` to run without one."
        )
    return f"cuda:{index}"


def device_kind(wanted: str) -> str:
    """Differs between machines on which `wanted` may compute differently, and needs no torch."""
    import numpy as np

    if wanted.startswith("cuda"):
        return "cuda"
    instructions = np.show_config("dicts").get("SIMD Extensions", {}).get("found")
    limits = [os.environ.get(name) for name in ("ONEDNN_MAX_CPU_ISA", "ATEN_CPU_CAPABILITY")]
    hidden = wanted == "cpu" or os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    maybe_cuda = not hidden and bool(shutil.which("nvidia-smi"))
    return repr((platform.machine(), instructions, limits, maybe_cuda))


def threads() -> int | None:
    """This process's share of the cores among parallel workers, or None when it is alone."""
    workers = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, (cores or 1) // workers) if workers > 1 else None


def release_memory() -> None:
    gc.collect()
    if torch := sys.modules.get("torch"):
        torch.cuda.empty_cache()


def _worker() -> int:
    return int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
