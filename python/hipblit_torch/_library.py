"""Loads the operators, and has what the functions around them share."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

torch.ops.load_library(next(Path(__file__).parent.glob("_operators*.so")))
ops = torch.ops.hipblit

# They only write to their arguments, so there is nothing to work out for a fake tensor.
_WRITING = (
    "pad copy scale cat pad_and_stack crop gather scatter pad_sequences pack_sequences resize"
)
for _name in (*(f"{name}_into" for name in _WRITING.split()), "resize_and_stack_into", "write_kv"):
    torch.library.register_fake(f"hipblit::{_name}")(lambda *_: None)

MODES = ("constant", "replicate", "symmetric", "reflect", "circular")

Factors = float | Sequence[float] | None


def number_of(kind: str, name: str, names: tuple[str, ...]) -> int:
    if name not in names:
        raise ValueError(f"there is no {kind} {name!r}; there are {', '.join(names)}")
    return names.index(name)


def factors(given: Factors) -> Sequence[float] | None:
    return [given] if isinstance(given, int | float) else given


def refuse_gradients(*tensors: Tensor | None) -> None:
    for tensor in tensors:
        if tensor is None:
            continue
        if not isinstance(tensor, Tensor):
            raise TypeError(f"expected a tensor, but got {type(tensor).__name__}")
        if tensor.requires_grad and torch.is_grad_enabled():
            raise ValueError("this call has no gradient: detach the tensor, or use torch.no_grad()")


def changed(out: Tensor) -> Tensor:
    """Tells autograd of a write, in case it has saved the tensor's earlier values."""
    if not torch.compiler.is_compiling():
        torch.autograd.graph.increment_version(out)
    return out


def output(
    out: Tensor | None, like: Tensor, shape: Sequence[int], dtype: torch.dtype | None
) -> Tensor:
    if out is None:
        if any(extent < 0 for extent in shape):
            raise ValueError(f"the result cannot have shape {list(shape)}")
        return like.new_empty(shape, dtype=dtype)
    refuse_gradients(out)
    if out.shape != tuple(shape):
        raise ValueError(f"out has shape {list(out.shape)}, but the result has {list(shape)}")
    if dtype is not None and dtype != out.dtype:
        raise TypeError(f"out holds {out.dtype}, but dtype is {dtype}")
    return changed(out)


def axis_of(dim: int, rank: int) -> int:
    if not -rank <= dim < rank:
        raise ValueError(f"dim {dim} is out of range for {rank} axes")
    return dim % rank
