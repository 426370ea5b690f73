"""Shares the CPU's cores among independent pieces of work."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import torch

_Result = TypeVar("_Result")

# Held while a worker uses a language's rules, whose dictionaries are not safe to share.
TEXT_LOCK = threading.Lock()

_MAX_WORKERS = 8  # each holds a batch in memory, and more would queue for Python's interpreter lock
_ALLOCATION_FAILURES = (
    "out of memory",
    "_ALLOC_FAILED",
    "can't allocate memory",
    "not enough memory",
)


def worker_count(device: torch.device) -> int:
    return min(torch.get_num_threads(), _MAX_WORKERS) if device.type == "cpu" else 1


def in_parallel(tasks: Sequence[Callable[[], _Result]], device: torch.device) -> list[_Result]:
    """Runs tasks in inference mode, with PyTorch's threads divided among those that run at once.

    Whole batches side by side keep cores busier than one batch whose every operation is split.
    """
    threads, workers = torch.get_num_threads(), min(worker_count(device), len(tasks))

    def run(task: Callable[[], _Result]) -> _Result:
        with torch.inference_mode():
            return task()

    if workers <= 1:
        return list(map(run, tasks))
    pool = ThreadPoolExecutor(workers, "whisper", torch.set_num_threads, (threads // workers,))
    try:
        return list(pool.map(run, tasks))
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)


@contextmanager
def unless_out_of_memory() -> Iterator[None]:
    """Leaves the block quietly if memory runs out, which frees the tensors that it held."""
    try:
        yield
    except Exception as error:
        if not is_out_of_memory(error):
            raise


def is_out_of_memory(error: BaseException) -> bool:
    """cuBLAS, cuDNN and the CPU's allocator report it as a plain RuntimeError."""
    return isinstance(error, torch.OutOfMemoryError | MemoryError) or (
        isinstance(error, RuntimeError) and any(text in str(error) for text in _ALLOCATION_FAILURES)
    )
