"""What `torch.compile` and `torch.export` need: each result's shape, and safe writes to views."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from typing import Any

import torch
from torch import Tensor
from torch._prims_common import suggest_memory_format
from torch._subclasses.fake_tensor import FakeTensor
from torch._subclasses.functional_tensor import FunctionalTensorMode
from torch.fx.experimental.symbolic_shapes import statically_known_true

from ._operator import Function, ops, tensors_in

Shape = Sequence[int]


def _axis(dim: int, rank: int) -> int:
    if not -rank <= dim < rank:
        raise ValueError(f"dim {dim} is out of range for {rank} axes")
    return dim % rank


def joins(x: Tensor) -> bool:
    """`cat` leaves out an input of shape [0], whatever the others' shape."""
    return bool(x.dim() != 1 or x.shape[0] != 0)


def _empty(like: Tensor, shape: Shape, dtype: Any, order: Any = torch.contiguous_format) -> Tensor:
    return torch.empty(shape, dtype=dtype or like.dtype, device=like.device, memory_format=order)


# These follow the C++ operators of the same names, for sizes that may be symbols.


def _copy(dtype: Any, x: Tensor, *_: Any) -> Tensor:
    return _empty(x, x.shape, dtype)


def _converted(x: Tensor, shape: Shape, dtype: Any) -> Tensor:
    if x.dtype == torch.float4_e2m1fn_x2 and dtype is not None and shape:
        shape = [*shape[:-1], 2 * shape[-1]]
    return _empty(x, shape, dtype)


def _quantize(dtype: Any, x: Tensor, *_: Any) -> Tensor:
    return _converted(x, x.shape, dtype or torch.float32)


def _pad(dtype: Any, x: Tensor, margins: Shape, *_: Any) -> Tensor:
    shape = list(x.shape)
    for i, margin in enumerate(margins):
        shape[-1 - i // 2] += margin
    return _empty(x, shape, dtype, suggest_memory_format(x))


def _cat(dtype: Any, tensors: list[Tensor], dim: int) -> Tensor:
    parts = [x for x in tensors if joins(x)]
    shape = list(parts[0].shape) if parts else [0]
    if parts:
        shape[_axis(dim, len(shape))] = sum(x.shape[dim] for x in parts)
    orders = {suggest_memory_format(x) for x in tensors}
    return _empty(tensors[0], shape, dtype, *(orders if len(orders) == 1 else ()))


def _pad_and_stack(dtype: Any, tensors: list[Tensor], size: Shape | None, *_: Any) -> Tensor:
    if size is None:
        size = [reduce(torch.sym_max, all) for all in zip(*(x.shape for x in tensors), strict=True)]
    return _empty(tensors[0], [len(tensors), *size], dtype)


def _crop(dtype: Any, x: Tensor, origins: Tensor, size: Shape, *_: Any) -> Tensor:
    return _empty(x, [*origins.shape[:1], *size], dtype)


def _gather(dtype: Any, x: Tensor, indices: Tensor, dims: Shape, *_: Any) -> Tensor:
    axes = [_axis(dim, x.dim()) for dim in dims]
    shape: list[int] = []
    for k, extent in enumerate(x.shape):
        shape += indices.shape if k == axes[0] else ([] if k in axes else [extent])
    return _converted(x, shape, dtype)


def _gather_pages(dtype: Any, cache: Tensor, table: Tensor, offsets: Tensor, *rest: Any) -> Tensor:
    rows, dims, scale = rest
    axes = [_axis(dim, cache.dim()) for dim in dims]
    shape = [rows, *(extent for k, extent in enumerate(cache.shape) if k not in axes)]
    return _converted(cache, shape, dtype or (None if scale is None else torch.float32))


def _pad_sequences(dtype: Any, x: Tensor, offsets: Tensor, length: int, *_: Any) -> Tensor:
    return _empty(x, [offsets.numel() - 1, length, *x.shape[1:]], dtype)


def _pack_sequences(dtype: Any, x: Tensor, offsets: Tensor, rows: int, *_: Any) -> Tensor:
    return _empty(x, [rows, *x.shape[2:]], dtype)


def _channels(x: Tensor, matrix: int) -> int:
    return int(x.shape[-3]) if matrix < 0 else 3


def _resize(dtype: Any, x: Tensor, chroma: Any, matrix: int, size: Shape, *_: Any) -> Tensor:
    shape = [*x.shape[: -3 if matrix < 0 else -2], _channels(x, matrix), *size]
    return _empty(x, shape, dtype, suggest_memory_format(x))


def _crop_and_resize(dtype: Any, x: Tensor, chroma: Any, matrix: int, *rest: Any) -> Tensor:
    boxes, size = rest[:2]
    return _empty(x, [*boxes.shape[:1], _channels(x, matrix), *size], dtype)


def _resize_and_stack(dtype: Any, planes: list[Tensor], matrices: Shape, *rest: Any) -> Tensor:
    return _empty(planes[0], [len(matrices), _channels(planes[0], matrices[0]), *rest[0]], dtype)


def _register_fake(kernel: Any, function: Function) -> None:
    name = kernel.__name__.split(".")[0].strip("_").removesuffix("_into")
    on_cpu = [parameter.name.endswith("_tensor") for parameter in kernel._schema.arguments]

    def fake(*arguments: Any) -> Any:
        if not any(isinstance(x, FakeTensor) for x in tensors_in(arguments)):
            # Meta tensors have real sizes, so the C++ operator can check them.
            return kernel.redispatch(torch.DispatchKeySet(torch.DispatchKey.CPU), *arguments)
        data = tuple(x for x, is_factor in zip(arguments, on_cpu, strict=False) if not is_factor)
        devices = {x.device for x in tensors_in(data)}
        if name == "copy_indexed":  # which checks that they are pinned once it runs
            devices.discard(torch.device("cpu"))
        if len(devices) > 1:
            raise ValueError(f"{name}: the tensors are on different devices")
        return function(*arguments)

    torch.library.register_fake(kernel, fake)


def _base_of(x: Tensor) -> Tensor:
    base = x._inference_mode_base if torch.is_inference_mode_enabled() else x._base
    return x if base is None else base


def _write_through_bases(mode: Any, kernel: Any, types: Any, arguments: Any, keywords: Any) -> None:
    """Inductor rebuilds a view that an operator writes, and gets its offset wrong if that is a
    symbol, or if the base has one too. So the operator gets the base, and a window in it."""
    written = sum(parameter.is_write for parameter in kernel._schema.arguments)
    outs, rest = arguments[:written], arguments[written:]
    bases = [_base_of(out) for out in outs]
    # Of two inputs in one pool, Inductor would write a clone of the second, and a wrong one.
    in_one_pool = any(a is not b and _share_memory(a, b) for a, b in combinations(bases, 2))
    can_split = kernel is ops._write_kv_into.default
    if len(arguments) == len(kernel._schema.arguments):  # it has windows already
        mode.__torch_dispatch__(kernel, types, arguments, keywords)
    elif (in_one_pool and not can_split) or any(
        base.dtype != out.dtype  # which no window can say
        for base, out in zip(bases, outs, strict=True)
    ):
        with mode:
            copies = [out.clone() for out in outs]
            kernel(*copies, *rest)
            for out, copy in zip(outs, copies, strict=True):
                out.copy_(copy)
    elif in_one_pool:
        keys, values, slots, key_dims, value_dims, key_scale, value_scale, dtype = rest
        with mode:
            ops._write_cache_into(outs[0], keys, slots, key_dims, key_scale, dtype)
            ops._write_cache_into(
                outs[1], values, slots, value_dims or key_dims, value_scale, dtype
            )
    else:
        for base in {id(base): base for base in bases}.values():
            _survive_cloning(mode, base)
        windows = []
        for base, out in zip(bases, outs, strict=True):
            offset = out.storage_offset() - base.storage_offset()
            windows += [out.dim(), offset, *out.shape, *out.stride()]
        mode.__torch_dispatch__(kernel, types, (*bases, *rest, windows), keywords)


def _survive_cloning(mode: Any, base: Tensor) -> None:
    """Inductor writes a clone if the old values are needed later, and fills it from the wrong place
    if `base` has an offset. A copy of `base` to itself refills that clone, or else does nothing."""
    if not statically_known_true(base.storage_offset() == 0):
        arguments = (base, base, *[None] * 5, [base.dim(), 0, *base.shape, *base.stride()])
        mode.__torch_dispatch__(ops._copy_into.default, (), arguments, {})


def _share_memory(first: Tensor, second: Tensor) -> bool:
    one, other = (x.from_functional().untyped_storage() for x in (first, second))
    return bool(one._cdata == other._cdata)


_SHAPES: dict[str, Function] = {
    "copy": _copy,
    "quantize": _quantize,
    "dequantize": _quantize,
    "pad": _pad,
    "cat": _cat,
    "pad_and_stack": _pad_and_stack,
    "crop": _crop,
    "gather": _gather,
    "gather_pages": _gather_pages,
    "pad_sequences": _pad_sequences,
    "pack_sequences": _pack_sequences,
    "resize": _resize,
    "crop_and_resize": _crop_and_resize,
    "resize_and_stack": _resize_and_stack,
}

for _name, _function in _SHAPES.items():
    _register_fake(getattr(ops, f"_{_name}").default, _function)
_ONLY_WRITING = {"scatter", "write_kv", "write_cache", "copy_indexed"}
_ONLY_WRITING |= {"quantize_dynamic", "scatter_dynamic", "write_kv_dynamic"}
for _name in (_SHAPES.keys() - {"pad"}) | _ONLY_WRITING:
    _kernel = getattr(ops, f"_{_name}_into").default
    _register_fake(_kernel, lambda *_: None)
    torch.library.register_torch_dispatch(_kernel, FunctionalTensorMode, _write_through_bases)
