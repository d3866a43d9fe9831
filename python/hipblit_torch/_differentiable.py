"""`cat` and `pad`, which have PyTorch's semantics, memory formats and gradients."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import torch
from torch import Tensor

from ._library import MODES, axis_of, number_of, ops

_cat_into, _pad_into = ops.cat_into.default, ops.pad_into.default


def _memory_format(x: Tensor) -> torch.memory_format:
    is_turned = x.dim() in (4, 5) and not x.is_contiguous() and x.stride(1) < x.stride(-1)
    if not is_turned:
        return torch.contiguous_format
    return torch.channels_last if x.dim() == 4 else torch.channels_last_3d


def _joins(x: Tensor) -> bool:
    """An input of shape [0] is left out, whatever the others' shape."""
    return bool(x.shape != (0,))


def _cat(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    parts = [x for x in tensors if _joins(x)]
    if not parts:
        return tensors[0].new_empty(0)
    first, shape = parts[0], list(parts[0].shape)
    if any(x.dim() != len(shape) for x in parts) or not shape:
        raise ValueError("cat: the tensors have no axes, or not the same number")
    dim = axis_of(dim, len(shape))
    shape[dim] = sum(x.shape[dim] for x in parts)
    order = _memory_format(first)
    if order != torch.contiguous_format and any(_memory_format(x) != order for x in parts):
        order = torch.contiguous_format
    out = torch.empty(shape, dtype=first.dtype, device=first.device, memory_format=order)
    _cat_into(out, parts, dim)
    return out


def _pad(x: Tensor, pad: Sequence[int], mode: str = "constant", value: Any = None) -> Tensor:
    number = number_of("mode", mode, MODES)
    if len(pad) % 2 or len(pad) > 2 * x.dim():
        raise ValueError(f"pad: {len(pad)} margins do not fit {x.dim()} axes")
    if number and value:
        raise ValueError(f"pad: mode {mode} takes no value")
    shape, before, order = list(x.shape), [0] * x.dim(), _memory_format(x)
    for i in range(len(pad) // 2):
        axis, first, last = -1 - i, pad[2 * i], pad[2 * i + 1]
        widest = shape[axis] - 1 if mode == "reflect" else shape[axis]
        if mode in ("reflect", "circular") and (first > widest or last > widest):
            raise ValueError(f"pad: a margin is too wide for {mode} on extent {shape[axis]}")
        shape[axis] += first + last
        if shape[axis] < 0:
            raise ValueError(f"pad: the margins {first} and {last} crop more than there is")
        before[axis] = first
        if mode == "circular":  # PyTorch crops before it wraps, and hipblit after
            start, before[axis] = max(-first, 0), max(first, 0)
            x = x.narrow(axis, start, x.shape[axis] - start - max(-last, 0))
    out = torch.empty(shape, dtype=x.dtype, device=x.device, memory_format=order)
    has_value = value is not None and not number
    constant = torch.scalar_tensor(value, dtype=x.dtype, device="cpu") if has_value else None
    _pad_into(out, x, before, number, constant)
    return out


def _keep_for_cat(ctx: Any, inputs: Any, output: Tensor) -> None:
    tensors, ctx.dim = inputs
    ctx.sizes = [x.shape[ctx.dim] if _joins(x) else None for x in tensors]


def _cat_backward(ctx: Any, gradient: Tensor) -> Any:
    parts = iter(gradient.split([size for size in ctx.sizes if size is not None], ctx.dim))
    return [gradient.new_empty(0) if size is None else next(parts) for size in ctx.sizes], None


def _keep_for_pad(ctx: Any, inputs: Any, output: Tensor) -> None:
    _, ctx.pad, ctx.mode, _ = inputs


def _pad_backward(ctx: Any, gradient: Tensor) -> Any:
    if ctx.mode == "constant":
        return pad(gradient, [-margin for margin in ctx.pad]), None, None, None
    # On each axis, padding the indices tells where each gradient belongs.
    for i in range(len(ctx.pad) // 2):
        margins, shape = ctx.pad[2 * i : 2 * i + 2], list(gradient.shape)
        shape[-1 - i] -= sum(margins)
        sources = _pad(torch.arange(shape[-1 - i], device=gradient.device), margins, ctx.mode)
        gradient = gradient.new_zeros(shape).index_add(-1 - i, sources, gradient)
    return gradient, None, None, None


def _register(name: str, schema: str, function: Any, keep: Any, backward: Any) -> None:
    torch.library.define(name, schema)
    torch.library.impl(name, "default", function)
    torch.library.register_fake(name, function)
    torch.library.register_autograd(name, backward, setup_context=keep)


_register(
    "hipblit::cat", "(Tensor[] tensors, int dim=0) -> Tensor", _cat, _keep_for_cat, _cat_backward
)
_register(
    "hipblit::pad",
    "(Tensor input, SymInt[] pad, str mode='constant', Scalar? value=None) -> Tensor",
    _pad,
    _keep_for_pad,
    _pad_backward,
)


def cat(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    """As `torch.cat`."""
    if not tensors:
        raise ValueError("cat: there are no tensors")
    if any(x.dtype != tensors[0].dtype for x in tensors):
        dtype = reduce(torch.promote_types, [x.dtype for x in tensors])
        tensors = [x.to(dtype) for x in tensors]
    # The operator that has a gradient costs several microseconds more.
    return (ops.cat.default if any(x.requires_grad for x in tensors) else _cat)(tensors, dim)


def pad(
    input: Tensor, pad: Sequence[int], mode: str = "constant", value: complex | None = None
) -> Tensor:
    """As `torch.nn.functional.pad`, on any number of axes, and with NumPy's "symmetric" too."""
    return (ops.pad.default if input.requires_grad else _pad)(input, pad, mode, value)
