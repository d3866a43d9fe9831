"""Copies, lookups and quantisation."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ._library import (
    MODES,
    Factors,
    axis_of,
    changed,
    factors,
    number_of,
    ops,
    output,
    refuse_gradients,
)

_copy_into, _scale_into = ops.copy_into.default, ops.scale_into.default
_gather_into, _scatter_into = ops.gather_into.default, ops.scatter_into.default
_write_kv = ops.write_kv.default


def copy(
    x: Tensor,
    dtype: torch.dtype | None = None,
    *,
    gain: Factors = None,
    bias: Factors = None,
    channel_dim: int = 1,
    out: Tensor | None = None,
) -> Tensor:
    """A contiguous copy of any view, or one into `out`, as `x * gain + bias`.

    `gain` and `bias` are a number, or one for each index of `channel_dim`. With either, integers
    take the nearest value, and otherwise they truncate as in `Tensor.to`. Floats saturate in
    integers, and in 8-bit floats that have no infinity.
    """
    refuse_gradients(x)
    out = output(out, x, x.shape, dtype)
    gains, biases = factors(gain), factors(bias)
    if len(gains or ()) > 1 or len(biases or ()) > 1:
        axis = axis_of(channel_dim, x.dim())
        _copy_into(out.movedim(axis, -1), x.movedim(axis, -1), gains, biases)
    else:
        _copy_into(out, x, gains, biases)
    return out


def quantize(
    x: Tensor,
    scale: Tensor,
    dtype: torch.dtype | None = None,
    zero_point: Tensor | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """ONNX's QuantizeLinear, to an 8- or 16-bit integer or an 8-bit float.

    `scale` holds float32 and `zero_point` holds `dtype`. Both broadcast against `x`.
    """
    refuse_gradients(x, scale, zero_point)
    if not x.is_floating_point() or x.element_size() == 1:
        raise TypeError(f"quantize takes float32, float16 or bfloat16, not {x.dtype}")
    if dtype is None and out is None:
        raise TypeError("quantize needs a dtype or out")
    out = output(out, x, x.shape, dtype)
    _scale_into(out, x, scale, zero_point)
    return out


def dequantize(
    x: Tensor,
    scale: Tensor,
    dtype: torch.dtype | None = None,
    zero_point: Tensor | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """ONNX's DequantizeLinear: `(x - zero_point) * scale`, by default in float32."""
    refuse_gradients(x, scale, zero_point)
    if x.is_floating_point() and x.element_size() > 1:
        raise TypeError(f"dequantize takes integers or 8-bit floats, not {x.dtype}")
    out = output(out, x, x.shape, torch.float32 if dtype is None and out is None else dtype)
    _scale_into(out, x, scale, zero_point)
    return out


def gather(
    x: Tensor,
    indices: Tensor,
    dim: int | Sequence[int] = 0,
    *,
    scale: Tensor | None = None,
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
    refuse_gradients(x, indices, scale, zero_point)
    dims = [axis_of(k, x.dim()) for k in ([dim] if isinstance(dim, int) else dim)]
    shape: list[int] = []
    for k, extent in enumerate(x.shape):
        shape += indices.shape if dims[:1] == [k] else ([] if k in dims else [extent])
    out = output(out, x, shape, dtype)
    _gather_into(out, x, indices, dims, from_end, scale, zero_point)
    return out


def scatter(
    out: Tensor,
    indices: Tensor,
    rows: Tensor,
    dim: int | Sequence[int] = 0,
    *,
    scale: Tensor | None = None,
    zero_point: Tensor | None = None,
    from_end: bool = True,
) -> Tensor:
    """The inverse of `gather`, in place. An index that is out of range is skipped.

    `scale` broadcasts against `rows`. Where indices repeat, each element is from one of the rows.
    """
    refuse_gradients(out, indices, rows, scale, zero_point)
    dims = [dim] if isinstance(dim, int) else dim
    _scatter_into(changed(out), rows, indices, dims, from_end, scale, zero_point)
    return out


def write_kv(
    key_cache: Tensor,
    value_cache: Tensor,
    keys: Tensor,
    values: Tensor,
    slots: Tensor,
    *,
    key_dims: tuple[int, int] = (0, 1),
    value_dims: tuple[int, int] | None = None,
    key_scale: Tensor | None = None,
    value_scale: Tensor | None = None,
) -> None:
    """Writes each token's keys and values to its slot, in one launch. A negative slot is skipped.

    `key_dims` are the cache's axes of pages and of slots in a page: (0, 1) for [pages, slots,
    heads, dim], and (0, 2) for [pages, heads, slots, dim]. `value_dims` are the same by default.
    With scales, which broadcast against `keys` and `values`, they are quantised.
    """
    refuse_gradients(key_cache, value_cache, keys, values, slots, key_scale, value_scale)
    dims = key_dims + (value_dims or key_dims)
    _write_kv(
        changed(key_cache), changed(value_cache), keys, values, slots, dims, key_scale, value_scale
    )


def pad_and_stack(
    tensors: Sequence[Tensor],
    size: Sequence[int] | None = None,
    *,
    value: float = 0,
    dtype: torch.dtype | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """Stacks tensors of different shapes, each at the origin of an item of `size`.

    That is by default the least that holds them all, and the rest of it is `value`.
    """
    refuse_gradients(*tensors)
    if not tensors:
        raise ValueError("pad_and_stack: there are no tensors")
    if size is None and out is None:
        size = [max(extents) for extents in zip(*(x.shape for x in tensors), strict=False)]
    item = out.shape[1:] if size is None and out is not None else size or ()
    out = output(out, tensors[0], [len(tensors), *item], dtype)
    ops.pad_and_stack_into.default(out, tensors, value)
    return out


def pad_sequences(
    packed: Tensor,
    offsets: Tensor,
    length: int,
    *,
    value: float = 0,
    right_aligned: bool = False,
    dtype: torch.dtype | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """From rows [total, ...] and `cu_seqlens` to [N, length, ...]. Longer sequences are cut."""
    refuse_gradients(packed, offsets)
    out = output(out, packed, [offsets.numel() - 1, length, *packed.shape[1:]], dtype)
    ops.pad_sequences_into.default(out, packed, offsets, right_aligned, value)
    return out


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
    refuse_gradients(padded, offsets)
    result = output(out, padded, [rows, *padded.shape[2:]], dtype)
    ops.pack_sequences_into.default(
        result.zero_() if out is None else result, padded, offsets, right_aligned, 0
    )
    return result


def crop(
    x: Tensor,
    origins: Tensor,
    size: Sequence[int],
    *,
    mode: str = "constant",
    value: float = 0,
    dtype: torch.dtype | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """Windows of `size` from `x`, as [N, *size]. `origins` is [N, x.dim()].

    What lies outside `x` is padded by `mode`.
    """
    refuse_gradients(x, origins)
    out = output(out, x, [*origins.shape[:1], *size], dtype)
    ops.crop_into.default(out, x, origins, number_of("mode", mode, MODES), value)
    return out
