"""`cat` and `pad`, which have PyTorch's semantics, memory formats and derivatives."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.compiler import is_compiling

from ._arguments import MODES, fixed, number_of, promoted, scalar
from ._compiling import joins
from ._operator import checked, may_differentiate, ops, register, writing

_cat_kernel, _pad_kernel = checked("cat", ops._cat.default), checked("pad", ops._pad.default)
_cat_into = writing("cat")


class _Cat(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(dim: int, *tensors: Tensor) -> Tensor:
        return _cat_kernel(None, tensors, dim)

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Tensor) -> None:
        ctx.dim, *tensors = inputs
        ctx.sizes = [x.shape[ctx.dim] if joins(x) else None for x in tensors]

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Any:
        sizes = [size for size in ctx.sizes if size is not None]
        parts = iter(gradient.split(sizes, ctx.dim) if sizes else ())
        return None, *(gradient.new_empty(0) if size is None else next(parts) for size in ctx.sizes)

    @staticmethod
    def jvp(ctx: Any, _: None, *tangents: Tensor) -> Tensor:
        return _cat(tangents, ctx.dim)

    @staticmethod
    def vmap(info: Any, axes: Any, dim: int, *tensors: Tensor) -> Any:
        batches = [
            x.expand(info.batch_size, *x.shape) if axis is None else x.movedim(axis, 0)
            for x, axis in zip(tensors, axes[1:], strict=True)
        ]
        parts = [x for x in batches if x.shape[1:] != (0,)] or batches
        rank = parts[0].dim() - 1
        if not -rank <= dim < rank:
            raise ValueError(f"cat: dim {dim} is out of range for {rank} axes")
        return _cat(parts, dim % rank + 1), 0


class _Pad(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(x: Tensor, margins: Sequence[int], mode: str, value: Any) -> Tensor:
        number = number_of("mode", mode, MODES)
        if number and value:
            raise ValueError(f"pad: mode {mode} takes no value")
        return _pad_kernel(None, x, margins, number, scalar(value))

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Tensor) -> None:
        _, ctx.margins, ctx.mode, _ = inputs

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Any:
        if ctx.mode == "constant":
            return _pad(gradient, [-margin for margin in ctx.margins]), None, None, None
        # On each axis, padding the indices tells where each gradient belongs.
        for i in range(len(ctx.margins) // 2):
            margins, shape = ctx.margins[2 * i : 2 * i + 2], list(gradient.shape)
            shape[-1 - i] -= sum(margins)
            sources = _pad(torch.arange(shape[-1 - i], device=gradient.device), margins, ctx.mode)
            gradient = gradient.new_zeros(shape).index_add(-1 - i, sources, gradient)
        return gradient, None, None, None

    @staticmethod
    def jvp(ctx: Any, tangent: Tensor, *_: None) -> Tensor:
        return _pad(tangent, ctx.margins, ctx.mode)

    @staticmethod
    def vmap(info: Any, axes: Any, x: Tensor, margins: Sequence[int], *rest: Any) -> Any:
        if len(margins) > 2 * (x.dim() - 1):
            raise ValueError(f"pad: {len(margins)} margins do not fit {x.dim() - 1} axes")
        return _pad(x.movedim(axes[0], 0), margins, *rest), 0


def _cat(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    if may_differentiate(tensors):
        return _Cat.apply(dim, *tensors)
    return _cat_kernel(None, tensors, dim)


def _pad(x: Tensor, pad: Sequence[int], mode: str = "constant", value: Any = None) -> Tensor:
    return (_Pad.apply if may_differentiate(x) else _Pad.forward)(x, pad, mode, value)


_traced_cat = register("cat(Tensor[] tensors, int dim=0) -> Tensor", _cat)
_traced_pad = register(
    "pad(Tensor input, SymInt[] pad, str mode='constant', Scalar? value=None) -> Tensor", _pad
)


def cat(tensors: Sequence[Tensor], dim: int = 0, *, out: Tensor | None = None) -> Tensor:
    """As `torch.cat`. Only an `out` of shape [0] is resized."""
    if isinstance(tensors, list | tuple) and not tensors:
        raise ValueError("cat: there are no tensors")
    tensors = promoted("cat", tensors)
    if out is None:
        return (_traced_cat if is_compiling() else _cat)(tensors, dim)
    if out.dtype != tensors[0].dtype:
        if not torch.can_cast(tensors[0].dtype, out.dtype):
            raise TypeError(f"cat: {tensors[0].dtype} cannot be cast to out's {out.dtype}")
        tensors = [x.to(out.dtype) for x in tensors]
    if not joins(out):
        tensors, dim = [cat(tensors, dim)], 0
        out.resize_(tensors[0].shape)
    return _cat_into(out, tensors, dim)


def pad(
    input: Tensor, pad: Sequence[int], mode: str = "constant", value: complex | None = None
) -> Tensor:
    """As `torch.nn.functional.pad`, on any number of axes, and with NumPy's "symmetric" too."""
    if is_compiling():
        return _traced_pad(input, pad, mode, None if value is None else fixed(value))
    return _pad(input, pad, mode, value)
