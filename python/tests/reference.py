"""Each function of hipblit_torch, in plain PyTorch on the CPU."""

import math

import torch
from torch.nn import functional


def _affine(x, dtype, gain, bias, dim):
    for factor, step in ((gain, torch.mul), (bias, torch.add)):
        if isinstance(factor, list):
            factor = torch.tensor(factor).view(-1, *[1] * (x.dim() - 1 - dim % x.dim()))
        x = x if factor is None else step(x, factor)
    return x.to(dtype or x.dtype)


def copy(x, dtype=None, *, gain=None, bias=None, channel_dim=None):
    return _affine(x, dtype, gain, bias, channel_dim).clone(memory_format=torch.contiguous_format)


def quantize(x, scale, dtype, zero_point=None):
    codes = x.float() / scale
    limits = (torch.finfo if dtype.is_floating_point else torch.iinfo)(dtype)
    if not dtype.is_floating_point:
        codes = codes.round() + (0 if zero_point is None else zero_point)
    return codes.clamp(limits.min, limits.max).to(dtype).contiguous()


def dequantize(x, scale, dtype=torch.float32, zero_point=None):
    return ((x.float() - (0 if zero_point is None else zero_point)) * scale).to(dtype).contiguous()


def scales_of(x, largest, rule):
    most = x.float().abs().amax(-1, keepdim=True)
    exact = most.clamp(min=1e-10) / torch.tensor(float(largest))
    if rule == "ocp_mx":
        power = (torch.frexp(most).exponent - math.frexp(largest)[1]).clamp(min=-127)
        scales = torch.where(most == 0, 2.0**-127, torch.exp2(power.double())).float()
    else:
        fraction, power = torch.frexp(exact)
        rounded = torch.where(fraction == 0.5, exact, torch.exp2(power.double()).float())
        scales = rounded if rule == "power_of_two" else exact
    return torch.where(most.isfinite(), scales, torch.nan)


def quantize_dynamic(x, dtype, rule=None):
    scales = scales_of(
        x, (torch.finfo if dtype.is_floating_point else torch.iinfo)(dtype).max, rule
    )
    return quantize(x, scales, dtype), scales


def _rows(x, dim):
    """A view with the indexed axes first, their extents, and where the indices' axes go."""
    dims = [k % x.dim() for k in ([dim] if isinstance(dim, int) else dim)]
    place = sum(k not in dims for k in range(dims[0]))
    return x.movedim(dims, list(range(len(dims)))), [x.shape[k] for k in dims], place


def _named(indices, extents, from_end):
    """Each index that is in range: its place among the indices, and on the indexed axes."""
    count = math.prod(extents)
    for i, index in enumerate(indices.flatten().tolist()):
        if (-count if from_end else 0) <= index < count:
            yield i, torch.unravel_index(torch.tensor(index % count), extents)


def gather(x, indices, dim=0, *, scale=None, zero_point=None, dtype=None, from_end=True):
    x = x.to(dtype or x.dtype) if scale is None else dequantize(x, scale, dtype, zero_point)
    rows, extents, place = _rows(x, dim)
    found = x.new_zeros(indices.numel(), *rows.shape[len(extents) :])
    for i, at in _named(indices, extents, from_end):
        found[i] = rows[at]
    found = found.movedim(0, place)
    return found.reshape(*found.shape[:place], *indices.shape, *found.shape[place + 1 :])


def scatter(out, indices, rows, dim=0, *, scale=None, zero_point=None, from_end=True):
    rows = rows if scale is None else quantize(rows, scale, out.dtype, zero_point)
    places, extents, place = _rows(out, dim)
    for i, at in _named(indices, extents, from_end):
        places[at] = rows.select(place, i)
    return out


def write_kv(key_cache, value_cache, keys, values, slots, *, key_dims=(0, 1), **others):
    for cache, rows, name in ((key_cache, keys, "key"), (value_cache, values, "value")):
        cache = cache.view(others.get("cache_dtype", cache.dtype))
        dims, scale = others.get(f"{name}_dims", key_dims), others.get(f"{name}_scale")
        scatter(cache, slots, rows, dims, scale=scale, from_end=False)


def scatter_dynamic(out, scales, indices, rows, dim=0, *, rule=None, from_end=True):
    for place, found in zip((out, scales), quantize_dynamic(rows, out.dtype, rule), strict=True):
        scatter(place, indices, found, dim, from_end=from_end)


def write_kv_dynamic(*tensors, key_dims=(0, 1), rule=None, cache_dtype=None):
    for cache, scales, rows in (tensors[0:6:2], tensors[1:6:2]):
        cache = cache.view(cache_dtype or cache.dtype)
        scatter_dynamic(cache, scales, tensors[6], rows, key_dims, rule=rule, from_end=False)


def copy_indexed(out, out_indices, x, indices, dim=0, *, max_blocks=None):
    for i, j in zip(out_indices.tolist(), indices.tolist(), strict=True):
        if 0 <= i < out.shape[dim] and 0 <= j < x.shape[dim]:
            out.select(dim, i).copy_(x.select(dim, j))
    return out


def gather_pages(cache, block_table, offsets, rows, dims=(0, 1), scale=None, dtype=None):
    cache = cache if scale is None else dequantize(cache, scale, dtype or torch.float32)
    pages = cache.movedim(dims, (0, 1))
    packed = cache.new_zeros([rows, *pages.shape[2:]])
    for own, begin, end in zip(block_table, offsets.tolist(), offsets.tolist()[1:], strict=False):
        for t in range(end - begin):
            place, slot = divmod(t, pages.shape[1])
            if place < len(own) and 0 <= own[place] < len(pages):
                packed[begin + t] = pages[own[place], slot]
    return packed


def pad_and_stack(tensors, size=None, *, value=0, dtype=None):
    size = size or [max(x.shape[k] for x in tensors) for k in range(tensors[0].dim())]
    common = torch.cat([x.flatten() for x in tensors]).dtype
    batch = torch.full([len(tensors), *size], value, dtype=dtype or common)
    for item, x in zip(batch, tensors, strict=True):
        item[tuple(slice(extent) for extent in x.shape)] = x.to(common)
    return batch


def _sequences(packed, padded, offsets, right_aligned):
    for item, begin, end in zip(padded, offsets.tolist(), offsets.tolist()[1:], strict=False):
        count = min(end - begin, len(item))
        if right_aligned:
            yield packed[end - count : end], item[len(item) - count :]
        else:
            yield packed[begin : begin + count], item[:count]


def pad_sequences(packed, offsets, length, *, value=0, right_aligned=False, dtype=None):
    shape = [len(offsets) - 1, length, *packed.shape[1:]]
    padded = torch.full(shape, value, dtype=dtype or packed.dtype)
    for rows, place in _sequences(packed, padded, offsets, right_aligned):
        place.copy_(rows)
    return padded


def pack_sequences(padded, offsets, rows, *, right_aligned=False, dtype=None):
    packed = padded.new_zeros([rows, *padded.shape[2:]], dtype=dtype)
    for place, found in _sequences(packed, padded, offsets, right_aligned):
        place.copy_(found)
    return packed


def crop(x, origins, size, *, mode="constant", value=0, dtype=None):
    crops = torch.full([len(origins), *size], value, dtype=dtype or x.dtype)
    for item, origin in zip(crops, origins.tolist(), strict=True):
        at = torch.meshgrid(
            [first + torch.arange(n) for first, n in zip(origin, size, strict=True)], indexing="ij"
        )
        near = tuple(i.clamp(0, n - 1) for i, n in zip(at, x.shape, strict=True))
        inside = (torch.stack(at) == torch.stack(near)).all(0) | (mode == "replicate")
        item[inside] = x[near][inside].to(item.dtype)
    return crops


def resize(x, size, filter="torch_bilinear", *, dtype=None, gain=None, bias=None):
    batch = x if x.dim() == 4 else x[None]
    shape = [*x.shape[:-2], *size]
    if not x.numel():
        return _affine(x.new_empty(shape), dtype, gain, bias, -3)
    mode = filter.removeprefix("torch_").replace("_", "-")
    resized = functional.interpolate(batch.contiguous(), size, mode=mode, antialias="bi" in mode)
    return _affine(resized.view(shape), dtype, gain, bias, -3)


def resize_and_stack(images, size, placements=None, filter="torch_bilinear", *, fill=0, **others):
    batch = torch.empty([len(images), len(images[0]), *size], dtype=torch.uint8)
    batch[:] = torch.tensor(fill).view(-1, 1, 1)
    for i, image in enumerate(images):
        height, width, top, left, *mirrored = placements[i] if placements else (*size, 0, 0)
        resized = resize(image, (height, width), filter)
        placed = resized.flip(-1) if any(mirrored) else resized
        batch[i, :, top : top + height, left : left + width] = placed
    return _affine(batch, others.get("dtype"), others.get("gain"), others.get("bias"), 1)


def crop_and_resize(frames, boxes, size, filter=None, *, fill=0, dtype=None, gain=None):
    """For boxes that already have the size."""
    origins = boxes.long()[:, [0, 0, 2, 1]] * torch.tensor([1, 0, 1, 1])
    crops = crop(frames, origins, [1, frames.shape[1], *size], value=fill)[:, 0]
    return _affine(crops, dtype, gain, None, 1)


cat, pad = torch.cat, functional.pad
