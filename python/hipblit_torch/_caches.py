"""Paged caches, and scales that the kernel computes."""

from collections.abc import Sequence

import torch
from torch import Tensor

from ._arguments import Dims, Scale, codes_for, dims_of, number_of, scale_on
from ._operator import E8M0, PACKED_DTYPES, returning, writing

RULES = ("exact", "power_of_two", "ocp_mx")

_quantize_dynamic, _scatter_dynamic = writing("quantize_dynamic"), writing("scatter_dynamic")
_write_kv, _write_kv_dynamic = writing("write_kv"), writing("write_kv_dynamic")
_copy_indexed, _gather_pages = writing("copy_indexed"), returning("gather_pages")


def _rule(name: str | None) -> int | None:
    return None if name is None else number_of("rule", name, RULES)


def _holding(
    dtype: torch.dtype | None, keys: Tensor, values: Tensor
) -> tuple[Tensor, Tensor, torch.dtype | None]:
    """The caches, and what an operator can be told of their bytes."""
    if dtype not in PACKED_DTYPES:
        return keys, values, dtype
    if keys.element_size() != 1 or values.element_size() != 1:
        raise ValueError(f"cache_dtype is {dtype}, which a cache of {keys.dtype} cannot hold")
    return keys.view(dtype), values.view(dtype), None


def quantize_dynamic(
    x: Tensor,
    dtype: torch.dtype,
    scale_dtype: torch.dtype = torch.float32,
    rule: str | None = None,
) -> tuple[Tensor, Tensor]:
    """The codes of `x`, and a scale for each group, which is its last axis. `scales` is [..., 1].

    `dtype` is int8, an 8-bit float or `float4_e2m1fn_x2`, and `scale_dtype` is float32 or
    `float8_e8m0fnu`. `rule` is "exact", which is float32's default, "power_of_two", which is the
    other's, or "ocp_mx". For MXFP8 or MXFP4, pass `x.unflatten(-1, (-1, 32))`.
    """
    codes = codes_for("quantize_dynamic", x, dtype)
    held = torch.uint8 if scale_dtype == E8M0 else scale_dtype  # which Inductor writes in place
    scales = torch.empty((*x.shape[:-1], 1), dtype=held, device=x.device)
    _quantize_dynamic(codes, scales, x, _rule(rule))
    return codes, scales.view(scale_dtype) if scale_dtype == E8M0 else scales


def scatter_dynamic(
    out: Tensor,
    scales: Tensor,
    indices: Tensor,
    rows: Tensor,
    dim: Dims = 0,
    *,
    rule: str | None = None,
    from_end: bool = True,
) -> None:
    """`quantize_dynamic`, then `scatter`. `scales` is shaped as `out`, with a last extent of 1."""
    _scatter_dynamic(out, scales, rows, indices, dims_of(dim), from_end, _rule(rule))


def write_kv(
    key_cache: Tensor,
    value_cache: Tensor,
    keys: Tensor,
    values: Tensor,
    slots: Tensor,
    *,
    key_dims: Dims | None = None,
    value_dims: Dims | None = None,
    key_scale: Scale | None = None,
    value_scale: Scale | None = None,
    cache_dtype: torch.dtype | None = None,
) -> None:
    """Writes each token's keys and values to its slot, in one launch.

    A negative slot is skipped, and so are the rows past the last slot.

    `key_dims` are the cache's axes that a slot counts through: (0, 2) for [pages, heads, slots,
    dim]. By default they are the leading ones, as in [pages, slots, heads, dim] or [slots, heads,
    dim]. `value_dims` are the same by default.

    With scales, which broadcast against `keys` and `values`, they are quantised. `cache_dtype` says
    what the caches' bytes are, such as `torch.float8_e4m3fn` in a tensor of uint8. Floats need it
    for a cache of uint8, and without scales for any cache of integers.
    """
    *caches, held = _holding(cache_dtype, key_cache, value_cache)
    dims = dims_of(key_dims), dims_of(value_dims)
    scales = scale_on(keys, key_scale), scale_on(values, value_scale)
    _write_kv(*caches, keys, values, slots, *dims, *scales, held)


def write_kv_dynamic(
    key_cache: Tensor,
    value_cache: Tensor,
    key_scales: Tensor,
    value_scales: Tensor,
    keys: Tensor,
    values: Tensor,
    slots: Tensor,
    *,
    key_dims: Dims | None = None,
    value_dims: Dims | None = None,
    rule: str | None = None,
    cache_dtype: torch.dtype | None = None,
) -> None:
    """`write_kv`, by scales that it computes as `quantize_dynamic` does, and writes to each slot.

    The scales have their cache's shape with a last extent of 1.
    """
    *caches, held = _holding(cache_dtype, key_cache, value_cache)
    dims = dims_of(key_dims), dims_of(value_dims)
    _write_kv_dynamic(
        *caches, key_scales, value_scales, keys, values, slots, *dims, _rule(rule), held
    )


def copy_indexed(
    out: Tensor,
    out_indices: Tensor,
    x: Tensor,
    indices: Tensor,
    dim: Dims = 0,
    *,
    max_blocks: int | None = None,
) -> Tensor:
    """`out[out_indices[i]] = x[indices[i]]` along `dim`. A pair with a bad index is skipped.

    A negative index is a bad one. `out` may be `x`, and then no row should be both read and
    written. Beside tensors on a GPU, any of the four may be in pinned memory, and the call is still
    asynchronous. `max_blocks` then leaves most of the GPU to other streams; 16 or so fill the bus.
    """
    return _copy_indexed(out, out_indices, x, indices, dims_of(dim), max_blocks)


def gather_pages(
    cache: Tensor,
    block_table: Tensor,
    offsets: Tensor,
    rows: int,
    dims: Sequence[int] = (0, 1),
    scale: Scale | None = None,
    dtype: torch.dtype | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """The sequences of a paged cache, as [rows, ...] with `offsets` for its `cu_seqlens`.

    `dims` are the cache's axes of pages and of slots. A page that is out of range, or past the
    table's row, gives zeros. So do rows of no sequence, but in `out` those are left alone. With a
    `scale`, which broadcasts against `cache`, the rows are dequantised, by default to float32.
    """
    given = scale_on(cache, scale)
    return _gather_pages(out, dtype, cache, block_table, offsets, rows, dims_of(dims), given)
