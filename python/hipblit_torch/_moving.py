"""Copies, lookups and quantisation."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ._arguments import (
    MODES,
    Dims,
    Factors,
    Scale,
    codes_for,
    dims_of,
    factors,
    number_of,
    promoted,
    scalar,
    scale_on,
)
from ._operator import returning, writing

_copy, _quantize, _dequantize = returning("copy"), returning("quantize"), returning("dequantize")
_gather, _scatter = returning("gather"), writing("scatter")
_pad_sequences, _pack_sequences = returning("pad_sequences"), returning("pack_sequences")
_pad_and_stack, _crop = returning("pad_and_stack"), returning("crop")


def copy(
    x: Tensor,
    dtype: torch.dtype | None = None,
    *,
    gain: Factors = None,
    bias: Factors = None,
    channel_dim: int | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """A contiguous copy of any view, or one into `out`, as `x * gain + bias`.

    `gain` and `bias` are a number, or one for each index of `channel_dim`. A float among them makes
    the result of an integer `x` a float, unless `dtype` says otherwise. With either, integers take
    the nearest value, and otherwise they truncate as in `Tensor.to`. Floats saturate in integers,
    and in 8-bit floats that have no infinity.
    """
    dtype, given = factors(gain, bias, x, dtype, out)
    return _copy(out, dtype, x, *given, channel_dim)


def quantize(
    x: Tensor,
    scale: Scale,
    dtype: torch.dtype | None = None,
    zero_point: Tensor | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """ONNX's QuantizeLinear, to an 8- or 16-bit integer, an 8-bit float or `float4_e2m1fn_x2`.

    `scale` is a number, or holds float32, float16, bfloat16, `float8_e4m3fn` or `float8_e8m0fnu`.
    `zero_point` holds `dtype`. They broadcast to `x`.
    """
    if dtype is None and out is None:
        raise TypeError("quantize needs a dtype or out")
    if out is None and dtype == torch.float4_e2m1fn_x2:
        out = codes_for("quantize", x, dtype)
    return _quantize(out, dtype, x, scale_on(x, scale), zero_point)


def dequantize(
    x: Tensor,
    scale: Scale,
    dtype: torch.dtype | None = None,
    zero_point: Tensor | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """ONNX's DequantizeLinear: `(x - zero_point) * scale`, by default in float32."""
    return _dequantize(out, dtype, x, scale_on(x, scale), zero_point)


def gather(
    x: Tensor,
    indices: Tensor,
    dim: Dims = 0,
    *,
    scale: Scale | None = None,
    zero_point: Tensor | None = None,
    dtype: torch.dtype | None = None,
    from_end: bool = True,
    out: Tensor | None = None,
) -> Tensor:
    """The axes of `indices` replace `dim` of `x`. An index that is out of range gives zeros.

    With several `dim`s, one index counts through them all, the last fastest. With a `scale`, which
    broadcasts against `x`, the rows are dequantised or quantised to `dtype`. Negative indices count
    from the end, unless `from_end` is false.
    """
    return _gather(out, dtype, x, indices, dims_of(dim), from_end, scale_on(x, scale), zero_point)


def scatter(
    out: Tensor,
    indices: Tensor,
    rows: Tensor,
    dim: Dims = 0,
    *,
    scale: Scale | None = None,
    zero_point: Tensor | None = None,
    from_end: bool = True,
) -> Tensor:
    """The inverse of `gather`, in place. An index that is out of range is skipped.

    `scale` broadcasts against `rows`. Where indices repeat, each element is from one of the rows.
    """
    return _scatter(out, rows, indices, dims_of(dim), from_end, scale_on(rows, scale), zero_point)


def pad_and_stack(
    tensors: Sequence[Tensor],
    size: Sequence[int] | None = None,
    *,
    value: complex = 0,
    dtype: torch.dtype | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """Stacks tensors of different shapes, each at the origin of an item of `size`.

    That is by default the least that holds them all, and the rest of it is `value`. Dtypes are
    promoted as in `torch.cat`.
    """
    if not len(tensors):
        raise ValueError("pad_and_stack: there are no tensors")
    tensors = promoted("pad_and_stack", list(tensors))
    return _pad_and_stack(out, dtype, tensors, size, scalar(value))


def pad_sequences(
    packed: Tensor,
    offsets: Tensor,
    length: int,
    *,
    value: complex = 0,
    right_aligned: bool = False,
    dtype: torch.dtype | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """From rows [total, ...] and `cu_seqlens` to [N, length, ...]. Longer sequences are cut."""
    return _pad_sequences(out, dtype, packed, offsets, length, right_aligned, scalar(value))


def pack_sequences(
    padded: Tensor,
    offsets: Tensor,
    rows: int,
    *,
    right_aligned: bool = False,
    dtype: torch.dtype | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """The inverse of `pad_sequences`. Rows of no sequence are zeros, or in `out` are left alone."""
    return _pack_sequences(out, dtype, padded, offsets, rows, right_aligned, None)


def crop(
    x: Tensor,
    origins: Tensor,
    size: Sequence[int],
    *,
    mode: str = "constant",
    value: complex = 0,
    dtype: torch.dtype | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """Windows of `size` from `x`, as [N, *size]. `origins` is [N, x.dim()].

    What lies outside `x` is padded by `mode`.
    """
    return _crop(out, dtype, x, origins, size, number_of("mode", mode, MODES), scalar(value))
