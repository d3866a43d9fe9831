"""A row for each function: how to draw its arguments. test_table.py gives each row every check."""

import os
import random

import torch
import torch._functorch.config

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
SEED = int(os.environ.get("HIPBLIT_SEED", "0"))
torch._functorch.config.enable_autograd_cache = False  # its key leaves out the package's code
FP8 = torch.float8_e4m3fn


class Draw(random.Random):
    """`dtype` is that of the data, for the functions that take any. `empty` means no work."""

    def __init__(self, seed, options, dtype=torch.float32, empty=False):
        super().__init__(SEED * 1000 + seed)
        self.options, self.dtype, self.empty = options, dtype, empty
        self.generator = torch.Generator().manual_seed(self.getrandbits(32))

    def shape(self, rank):
        return [self.randint(2, 6) for _ in range(rank)]

    def count(self, most=5):
        return 0 if self.empty else self.randint(2, most)

    def strided(self, values):
        """The same values with their axes in any order in memory, with gaps, and at an offset."""
        order = self.sample(range(values.dim()), values.dim())
        strides, span = [0] * values.dim(), self.choice([1, 1, 2])
        for k in order:
            strides[k] = span
            span *= max(values.shape[k], 1) + self.choice([0, 0, 1])
        offset = self.choice([0, 3])
        memory = torch.zeros(offset + span, dtype=values.dtype, device=DEVICE)
        return memory.as_strided(values.shape, strides, offset).detach().copy_(values)

    def tensor(self, shape, dtype=None):
        dtype = dtype or self.dtype
        real, imaginary = torch.randint(0, 120, [2, *shape], generator=self.generator)
        if dtype.is_complex:
            return self.strided((real + 1j * imaginary).to(dtype))
        return self.strided((real / 4 - 9 if dtype.is_floating_point else real).to(dtype))

    def scale(self, shape):
        broadcast = [self.choice([1, extent]) for extent in shape]
        return self.strided(torch.rand(broadcast, generator=self.generator) + 0.1)

    def integers(self, values, *shape):
        dtype = self.choice([torch.int32, torch.int64])
        return self.strided(torch.tensor(values, dtype=dtype).view(shape or -1))

    def slots(self, rows):
        """Different ones, and one that is out of range."""
        return self.integers([] if self.empty else [*self.sample(range(rows), rows // 2), rows])

    def offsets(self, count, longest):
        lengths = [self.randint(0, longest) for _ in range(count)]
        return [sum(lengths[:i]) for i in range(count + 1)]

    def image(self, *leading):
        return self.tensor([*leading, self.randint(4, 30), self.randint(4, 30)], torch.uint8)

    def either(self, usual, others):
        return others if self.options else usual


def copy(d):
    x = d.tensor([d.count(), *d.shape(d.randint(1, 3))])
    gains = [d.uniform(-2, 2) for _ in range(x.shape[1])]
    return [x], d.either({}, dict(dtype=torch.float16, gain=gains, bias=0.5, channel_dim=1))


def quantize(d):
    x = d.tensor([d.count(), *d.shape(2)], torch.bfloat16)
    others = dict(dtype=torch.int8, zero_point=d.tensor([x.shape[-1]], torch.int8))
    return [x, d.scale(x.shape)], d.either(dict(dtype=FP8), others)


def dequantize(d):
    x = d.tensor([d.count(), *d.shape(2)], torch.int8)
    others = dict(dtype=torch.float16, zero_point=d.tensor([], torch.int8))
    return [x, d.scale(x.shape)], d.either({}, others)


def gather(d):
    x = d.tensor(d.shape(3), d.either(None, torch.int8))
    count = d.count()
    indices = d.integers([d.randint(-9, 9) for _ in range(2 * count)], count, 2)
    others = dict(dim=(2, 0), scale=d.scale(x.shape), dtype=torch.float32, from_end=False)
    return [x, indices], d.either({}, others)


def scatter(d):
    out = d.tensor(d.shape(3), d.either(None, torch.int8))
    slots = d.slots(d.either(out.shape[0], out.shape[1] * out.shape[2]))
    rows = d.tensor(d.either([len(slots), *out.shape[1:]], [out.shape[0], len(slots)]))
    return [out, slots, rows], d.either({}, dict(dim=(1, -1), scale=d.scale(rows.shape)))


def write_kv(d):
    pages, page, heads, width = d.shape(4)
    layouts = d.either(
        [[pages, page, heads, width]] * 2,
        [[pages, heads, page, width], [pages, heads, width, page]],
    )
    caches = [d.tensor(shape, d.either(None, torch.uint8)) for shape in layouts]
    slots = d.slots(pages * page)
    rows = [d.tensor([len(slots) + d.either(0, 2), heads, width]) for _ in range(2)]
    others = dict(key_dims=(0, 2), value_dims=[0, 3], cache_dtype=FP8)
    others.update(key_scale=d.scale(rows[0].shape), value_scale=0.3)
    return [*caches, *rows, slots], d.either({}, others)


def quantize_dynamic(d):
    x = d.tensor([d.count(), *d.shape(2)], torch.bfloat16)
    return [x, d.either(FP8, torch.int8)], d.either({}, dict(rule="ocp_mx"))


def scatter_dynamic(d):
    out = d.tensor(d.shape(3), torch.int8)
    slots = d.slots(d.either(out.shape[0], out.shape[0] * out.shape[1]))
    rows = d.tensor([len(slots), *out.shape[d.either(1, 2) :]], torch.float32)
    scales = d.tensor([*out.shape[:-1], 1], torch.float32)
    return [out, scales, slots, rows], d.either({}, dict(dim=(1, 0), rule="power_of_two"))


def write_kv_dynamic(d):
    pages, page, heads, width = d.shape(4)
    outer = d.either([pages, page, heads], [pages, heads, page])
    caches = [d.tensor([*outer, width + i], d.either(torch.int8, torch.uint8)) for i in range(2)]
    scales = [d.tensor([*outer, 1], torch.float32) for _ in range(2)]
    slots = d.slots(pages * page)
    tokens = len(slots) + d.either(0, 2)
    rows = [d.tensor([tokens, heads, width + i], torch.float16) for i in range(2)]
    others = dict(key_dims=(0, 2), rule="ocp_mx", cache_dtype=FP8)
    return [*caches, *scales, *rows, slots], d.either({}, others)


def copy_indexed(d):
    shape, dim = d.shape(3), d.either(0, -2)
    x = d.tensor(shape)
    shape[dim] += 2
    slots = d.slots(shape[dim])
    indices = d.integers([d.randint(-1, x.shape[dim]) for _ in slots])
    return [d.tensor(shape), slots, x, indices], d.either({}, dict(dim=dim, max_blocks=2))


def gather_pages(d):
    cache = d.tensor(d.shape(4), d.either(None, torch.int8))
    offsets = d.offsets(d.count(), 14)
    count = len(offsets) - 1
    table = d.integers([d.randint(-1, 5) for _ in range(3 * count)], count, 3)
    others = dict(dims=(0, 2), scale=d.scale(cache.shape), dtype=torch.float16)
    return [cache, table, d.integers(offsets), offsets[-1]], d.either({}, others)


def pad_and_stack(d):
    dtypes = d.either([None] * 2, [torch.int16, torch.float16, torch.float32])
    items = [d.tensor([d.count(), *d.shape(1)], dtype) for dtype in dtypes]
    return [items], d.either({}, dict(size=[6, 7], value=-1.5, dtype=torch.float64))


def pad_sequences(d):
    offsets = d.offsets(d.count(), 5)
    others = dict(value=7, right_aligned=True, dtype=torch.int16)
    return [d.tensor([offsets[-1], *d.shape(1)]), d.integers(offsets), 4], d.either({}, others)


def pack_sequences(d):
    offsets = d.offsets(d.count(), 4)
    padded = d.tensor([len(offsets) - 1, 4, *d.shape(1)])
    others = dict(right_aligned=True, dtype=torch.float64)
    return [padded, d.integers(offsets), offsets[-1]], d.either({}, others)


def crop(d):
    count = d.count()
    origins = d.integers([d.randint(-3, 5) for _ in range(2 * count)], count, 2)
    others = d.choice([dict(mode="replicate"), dict(value=3, dtype=torch.float16)])
    return [d.tensor(d.shape(2)), origins, d.shape(2)], d.either({}, others)


def resize(d):
    others = dict(filter="torch_bicubic", gain=1 / 255, bias=[0.5, 1.5, -1.0])
    return [d.image(d.count(), 3), d.shape(2)], d.either({}, others)


def resize_and_stack(d):
    placements = [(3, 4, 1, 2, True), (6, 7, 0, 0)]
    others = dict(placements=placements, fill=[1, 2], dtype=torch.half, gain=2.0)
    return [[d.image(2), d.image(2)], [6, 7]], d.either({}, others)


def crop_and_resize(d):
    height, width = d.shape(2)
    corners = [(d.randint(0, 1), d.randint(-2, 5), d.randint(-2, 5)) for _ in range(d.count())]
    boxes = d.integers([[n, x, y, x + width, y + height] for n, x, y in corners], len(corners), 5)
    others = dict(filter="pillow_bicubic", fill=9, gain=0.5)
    return [d.image(2, 3), boxes, [height, width]], d.either({}, others)


def cat(d):
    shape, dim = d.shape(d.randint(2, 5)), d.either(0, -2)
    dtypes = d.either([None] * 2, [torch.float32, torch.float64, torch.float16])
    parts = [d.tensor([*shape[:dim], d.count(), *shape[dim + 1 :]], dtype) for dtype in dtypes]
    return [parts], d.either({}, dict(dim=dim))


def pad(d):
    x = d.tensor([2, *(extent + 2 for extent in d.shape(2))])
    margins = [d.randint(-1, 3) for _ in range(4)]
    modes = [dict(mode=mode) for mode in ("replicate", "reflect", "circular")]
    others = dict(value=1.5) if d.empty else d.choice([*modes, dict(value=1.5)])
    return [x[:0] if d.empty else x, margins], d.either({}, others)


class Row:
    """`written` counts the leading arguments that the function writes."""

    def __init__(self, draw, written=0, differentiable=False):
        self.name, self.draw = draw.__name__, draw
        self.written, self.differentiable = written, differentiable


ROWS = [
    Row(copy),
    Row(quantize),
    Row(dequantize),
    Row(gather),
    Row(scatter, written=1),
    Row(write_kv, written=2),
    Row(quantize_dynamic),
    Row(scatter_dynamic, written=2),
    Row(write_kv_dynamic, written=4),
    Row(copy_indexed, written=1),
    Row(gather_pages),
    Row(pad_and_stack),
    Row(pad_sequences),
    Row(pack_sequences),
    Row(crop),
    Row(resize),
    Row(resize_and_stack),
    Row(crop_and_resize),
    Row(cat, differentiable=True),
    Row(pad, differentiable=True),
]
