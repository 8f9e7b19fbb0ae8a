"""Frozen linear layers in 8-bit integers, for x86 processors: half the memory, at twice the speed.

Weights have a scale for each output, and inputs one for each token. Both are first turned by a
Hadamard matrix, which spreads a few huge features over their neighbours so that the others keep
their precision (QuaRot, Ashkboos et al. 2024). Gradients pass through, to adapters below.
"""

import os
from functools import cache, cached_property, lru_cache, reduce
from typing import Any

import torch
from torch import Tensor, nn

FORMAT = 1  # Goes up when `quantised` changes, which makes what was stored stale.
BLOCK = 64  # Features that are mixed with each other.
_CACHED_NUMBERS = 1 << 18  # Weights are rounded in pieces that stay in the processor's cache.

# A kernel is kept for each shape, by oneDNN and again by torch. 1,024 of them take half a gigabyte.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "256")
os.environ.setdefault("LRU_CACHE_CAPACITY", "256")


def is_available(device: torch.device) -> bool:
    is_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return device.type == "cpu" and is_x86 and _is_exact(63)


def has_vnni() -> bool:
    """Without these instructions products are summed in 16 bits, which whole bytes overflow."""
    return _is_exact(127)


@cache
def _is_exact(levels: int) -> bool:
    rows = _rotated(torch.ones(BLOCK, BLOCK))
    try:
        product = _Matrix(*_quantised_weight(rows)).matmul(rows, levels)
    except (AttributeError, RuntimeError):  # This build of torch has no oneDNN.
        return False
    return torch.allclose(product, rows @ rows.T, rtol=0.05)


def quantised(model: Any) -> dict[str, Tensor]:
    """A model's weights but for its embeddings. It loses them, so that memory does not double.

    The head stays as it is: its gradients are too uneven to be rounded.
    """
    body, weights = set(model.base_model.modules()), {}
    for name, weight in model.named_parameters():
        layer = model.get_submodule(name.rpartition(".")[0])
        is_matrix = layer in body and type(layer) is nn.Linear and weight.ndim == 2
        if is_matrix and not any(size % BLOCK for size in weight.shape):
            weights[name], weights[f"{name}.scales"] = _quantised_weight(weight)
            weight.data = weight.new_empty(0)
        elif not isinstance(layer, nn.Embedding):
            weights[name] = weight.data
    return weights


def install(weights: dict[str, Tensor], model: nn.Module) -> None:
    """Move what `quantised` gave into a model of the same kind."""
    for name in [key.removesuffix(".scales") for key in weights if key.endswith(".scales")]:
        place, matrix = name.removesuffix(".weight"), weights.pop(name)
        layer = Int8Linear(model.get_submodule(place), matrix, weights.pop(f"{name}.scales"))
        model.set_submodule(place, layer)
    model.load_state_dict({k: w.clone() for k, w in weights.items()}, strict=False, assign=True)


class Int8Linear(nn.Linear):
    """It is a `Linear`, with an empty `weight`, so that peft will put an adapter beside it."""

    def __init__(self, layer: Any, integers: Tensor, scales: Tensor) -> None:
        super().__init__(layer.in_features, layer.out_features, device="meta")
        self._matrix, self.bias = _Matrix(integers, scales), layer.bias
        self.weight = nn.Parameter(layer.weight.new_empty(0), requires_grad=False)

    def forward(self, input: Tensor) -> Tensor:
        if input.requires_grad:
            output: Tensor = _StraightThrough.apply(input, self._matrix)  # type: ignore[no-untyped-call]
        else:
            output = self._matrix.matmul(input)
        return output if self.bias is None else output + self.bias


class _Matrix:
    def __init__(self, integers: Tensor, scales: Tensor) -> None:
        """`integers` is (outputs, inputs)."""
        self._packed = torch.ops.onednn.qlinear_prepack(integers, None)
        self._scales, self._zeros = scales.clone(), torch.zeros(len(scales)).long()

    def matmul(self, rows: Tensor, levels: int = 0) -> Tensor:
        *inputs, scales = _unsigned(rows, levels or (127 if has_vnni() else 63))
        weights = (self._packed, self._scales, self._zeros, None)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            *inputs, *weights, 1.0, 0, rows.dtype, "none", [], ""
        )
        return product.mul_(scales)

    @cached_property
    def transposed(self) -> "_Matrix":
        weight = self._packed.to_dense().T * self._scales[:, None]
        return _Matrix(*_quantised_weight(_rotated(weight).T))


class _StraightThrough(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, matrix: _Matrix) -> Tensor:
        context.matrix = matrix
        return matrix.matmul(rows)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.matrix.transposed.matmul(gradient), None


@lru_cache(maxsize=1)  # Queries, keys and values are made from one tensor.
def _unsigned(rows: Tensor, levels: int) -> tuple[Tensor, float, int, Tensor]:
    """As oneDNN takes them: bytes, their step and their zero. Then each row's scale."""
    integers, scales = _quantised(rows, levels)
    return integers.add_(levels + 1).to(torch.uint8), 1.0, levels + 1, scales


def _quantised_weight(weight: Tensor) -> tuple[Tensor, Tensor]:
    integers, scales = torch.empty(weight.shape, dtype=torch.int8), torch.empty(len(weight), 1)
    step = _CACHED_NUMBERS // weight.shape[1]
    for rows in (slice(start, start + step) for start in range(0, len(weight), step)):
        integers[rows], scales[rows] = _quantised(weight[rows].float(), 127)
    return integers, scales.flatten()


def _quantised(rows: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    """Whole numbers within ±`levels`, and each row's scale."""
    turned = _rotated(rows)
    scales = turned.abs().amax(-1, keepdim=True).div_(levels - 1).clamp_(min=1e-30)
    return turned.div_(scales).round_(), scales


def _rotated(rows: Tensor) -> Tensor:
    """Turning twice gives the rows back."""
    return torch.mm(rows.reshape(-1, BLOCK), _hadamard(rows.dtype)).view(rows.shape)


@cache
def _hadamard(dtype: torch.dtype) -> Tensor:
    with torch.inference_mode(False):
        twos = [torch.tensor([[1.0, 1.0], [1.0, -1.0]])] * (BLOCK.bit_length() - 1)
        return reduce(torch.kron, twos).div(BLOCK**0.5).to(dtype)
