"""Linear layers at each precision, and the choice of a precision for a device."""

import math
import platform
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import torch
import torch.nn.functional as F
from torch import Tensor

from harness.support.devices import Precision
from harness.support.errors import VoicesError

Linear = Callable[[Tensor], Tensor]  # from row, input channel to row, output channel

CHUNK_ROWS = 256  # multiplied at a time on a CPU, so that intermediate results stay in its cache
ROTATED_CHANNELS = 64  # mixed with each other before rounding; every Whisper's width is a multiple
_ZERO_POINT = 128
_SMALLEST_SCALED = 1e-12  # keeps a row of zeros from being divided by zero
_DTYPES = {"fp16": torch.float16, "bf16": torch.bfloat16}


class NotFiniteError(ArithmeticError):
    """Whisper computed NaN or infinity, as fp16 does on some GPUs."""


@dataclass(frozen=True)
class Arithmetic:
    device: torch.device
    precision: Precision  # never "auto"

    @classmethod
    def choose(cls, device: str, precision: Precision) -> "Arithmetic":
        """`auto` is the fastest precision that the device has instructions for."""
        on_cpu = device == "cpu"
        if precision == "auto":
            precision = "fp16" if not on_cpu else "int8" if _has_onednn() else "fp32"
        if precision == "int8" and not (on_cpu and _has_onednn()):
            raise VoicesError("precision 'int8' needs an x86-64 CPU as the device; use 'auto'")
        if precision == "fp16" and on_cpu:
            raise VoicesError("precision 'fp16' needs a CUDA device; use 'auto'")
        return cls(torch.device(device), precision)

    @property
    def dtype(self) -> torch.dtype:
        """The type of activations. On a CPU, only the linear layers work in a lower precision."""
        on_cpu = self.device.type == "cpu"
        return torch.float32 if on_cpu else _DTYPES.get(self.precision, torch.float32)

    @property
    def encoder_attention_dtype(self) -> torch.dtype:
        """With int8 layers, the encoder's attention in fp32 would take as long as they do."""
        return _cheapest_float() if self.precision == "int8" else self.dtype

    @property
    def unrounded(self) -> "Arithmetic":
        """The arithmetic for a layer that int8 would harm."""
        return Arithmetic(self.device, "fp32") if self.precision == "int8" else self

    def tensor(self, weight: Tensor) -> Tensor:
        """A copy on the device, which keeps no checkpoint file mapped."""
        return weight.to(self.device, self.dtype, copy=True)

    def linear(self, weight: Tensor, bias: Tensor | None = None) -> Linear:
        bias = self.tensor(torch.zeros(len(weight)) if bias is None else bias)
        if self.precision == "int8":
            return _in_chunks(_int8_linear(weight, bias))
        weight = weight.to(self.device, _DTYPES.get(self.precision, torch.float32), copy=True)
        if self.device.type != "cpu":
            return lambda x: F.linear(x, weight, bias)
        if self.precision == "fp32" and _has_onednn():  # twice as fast as MKL on AMD's CPUs
            packed = torch.ops.mkldnn._reorder_linear_weight(weight, CHUNK_ROWS)
            return _in_chunks(
                lambda x: torch.ops.mkldnn._linear_pointwise(x, packed, bias, "none", [], "")
            )
        return _in_chunks(lambda x: F.linear(x.to(weight.dtype), weight) + bias)


def _in_chunks(linear: Linear) -> Linear:
    """oneDNN compiles a kernel for each number of rows, so only a few numbers are used."""

    def one(x: Tensor) -> Tensor:
        rows = x.shape[0]
        filler = -rows % (8 if rows <= 32 else 32)
        return linear(F.pad(x, (0, 0, 0, filler)) if filler else x.contiguous())[:rows]

    return lambda x: (
        one(x) if x.shape[0] <= CHUNK_ROWS else torch.cat([*map(one, x.split(CHUNK_ROWS))])
    )


def _int8_linear(weight: Tensor, bias: Tensor) -> Linear:
    """Each row of the weights and of the input has its own scale, so rows do not affect each other.

    A few of Whisper's channels are far larger than the rest, and would set the scale. Rotating
    both sides by one orthogonal matrix spreads them out and leaves the product as it was (QuaRot,
    Ashkboos et al., 2024).
    """
    levels = 63 if _int8_saturates() else 127
    rounded = torch.empty(weight.shape, dtype=torch.int8)
    scales = torch.empty(len(weight), 1)
    for start in range(0, len(weight), CHUNK_ROWS):
        rows = slice(start, start + CHUNK_ROWS)
        rounded[rows], scales[rows] = _rotated_and_rounded(weight[rows], levels)
    has_avx512_vnni = levels == 127 and torch.cpu._is_vnni_supported()
    multiply = (_plain_product if has_avx512_vnni else _packed_product)(rounded, scales[:, 0])

    def linear(x: Tensor) -> Tensor:
        x, scale = _rotated_and_rounded(x, 127)
        product = multiply(x)
        return torch.addcmul(bias, product, scale, out=product)

    return linear


def _plain_product(weight: Tensor, scales: Tensor) -> Linear:
    """Spares a second of packing the weights, but is fast only with AVX-512 VNNI."""
    weight = weight.T.contiguous()
    return lambda x: torch._int_mm(x.to(torch.int8), weight).float().mul_(scales)


def _packed_product(weight: Tensor, scales: Tensor) -> Linear:
    """Inputs are made unsigned, since oneDNN has no fast kernel for signed ones here."""
    packed = torch.ops.onednn.qlinear_prepack(weight, [CHUNK_ROWS, weight.shape[1]])
    zero_points = torch.zeros(len(weight), dtype=torch.long)
    # No bias, an output in floats, and no activation
    plain: tuple[object, ...] = (None, 1.0, 0, torch.float32, "none", [], "")

    def multiply(x: Tensor) -> Tensor:
        unsigned = x.to(torch.int8).view(torch.uint8).add_(_ZERO_POINT)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, _ZERO_POINT, packed, scales, zero_points, *plain
        )
        return product

    return multiply


def _rotated_and_rounded(x: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    """Whole numbers from -levels to levels, and each row's scale, which keeps any NaN."""
    matrix = _hadamard()
    x = (x.to(matrix.dtype).reshape(-1, ROTATED_CHANNELS) @ matrix).view(x.shape).float()
    largest = torch.maximum(x.amax(1, keepdim=True), x.amin(1, keepdim=True).neg_())
    scale = largest.clamp_(min=_SMALLEST_SCALED).div_(levels)
    return x.mul_(scale.reciprocal()).round_(), scale


@cache
def _hadamard() -> Tensor:
    """Its entries are 1/8 and -1/8, which bf16 holds exactly."""
    matrix = torch.ones(1, 1)
    while len(matrix) < ROTATED_CHANNELS:
        matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), matrix)
    return (matrix / math.sqrt(ROTATED_CHANNELS)).to(_cheapest_float())


@cache
def _cheapest_float() -> torch.dtype:
    native = torch.cpu._is_avx512_bf16_supported() and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    return torch.bfloat16 if native else torch.float32


@cache
def _int8_saturates() -> bool:
    """Without VNNI, products are summed in pairs in 16 bits, which only 7-bit weights fit."""
    size = ROTATED_CHANNELS
    multiply = _packed_product(torch.full((size, size), 127, dtype=torch.int8), torch.ones(size))
    product = multiply(torch.full((CHUNK_ROWS, size), 127.0))
    return bool((product != size * 127 * 127).any())


def _has_onednn() -> bool:
    """Whether oneDNN's x86 kernels can run. On other CPUs it may fall back to very slow ones."""
    return (
        platform.machine().lower() in ("x86_64", "amd64")
        and torch.backends.mkldnn.is_available()
        and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    )
