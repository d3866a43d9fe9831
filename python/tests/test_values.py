"""Particular values, dtypes and refusals, which the table's drawn calls do not reach."""

import unittest
from functools import partial
from pathlib import Path

import hipblit_torch as hb
import reference
import torch
from table import DEVICE, FP8, Draw
from torch.testing import assert_close

equal = partial(assert_close, rtol=0, atol=0)
on_device = partial(torch.tensor, device=DEVICE)
zeros = partial(torch.zeros, device=DEVICE)

BYTES = on_device([[[0, 100, 255]]], dtype=torch.uint8)
SLOTS = on_device([5, 0])


def borders(x, value):
    """The border of a vector of one element, from each function that takes a value."""
    yield hb.pad(x, (0, 1), value=value)[1]
    yield hb.pad_and_stack([x], [2], value=value)[0, 1]
    yield hb.pad_sequences(x, on_device([0, 1]), 2, value=value)[0, 1]
    yield hb.crop(x, on_device([[0]]), [2], value=value)[0, 1]


class Values(unittest.TestCase):
    def test_borders_are_exact(self):
        for dtype, value in (
            (torch.complex64, 1),
            (torch.complex128, 0.1 - 2j),
            (torch.int64, 2**53 + 1),
            (torch.int64, -(2**63)),
            (torch.uint64, 2**64 - 1),
            (torch.float64, 0.1),
            (torch.float16, -torch.inf),
        ):
            for found in borders(zeros(1, dtype=dtype), value):
                self.assertEqual(found.item(), value)
        for found in borders(zeros(1), -0.0):
            self.assertTrue(found.signbit())

    def test_lists_are_promoted_in_any_order(self):
        for dtypes in ((torch.complex64, torch.float64), (torch.uint8, torch.int8, torch.half)):
            items = [on_device([100 + i]).to(dtype) for i, dtype in enumerate(dtypes)]
            for order in (items, items[::-1]):
                equal(hb.pad_and_stack(order)[:, 0], torch.cat(order))

    def test_factors_promote(self):
        for x, gain in ((BYTES, 1 / 255), (BYTES // 2, 2), (BYTES > 0, 3), (BYTES.half(), 0.5)):
            equal(hb.copy(x, gain=gain), x * gain)
        equal(hb.resize(BYTES, (1, 3), gain=1 / 255), BYTES * (1 / 255))

    def test_factors_are_exact_or_refused(self):
        wide = on_device([1700000003])
        equal(hb.copy(wide.double(), gain=0.5, bias=-3), wide.double() * 0.5 - 3)
        equal(hb.copy(BYTES, torch.int64, bias=-128), BYTES.long() - 128)
        for x, keywords in (
            (wide.double(), dict(gain=0.1)),
            (wide.double(), dict(dtype=torch.float32, bias=-1700000001.0)),
            (wide, dict(bias=1700000001.0)),
            (wide, dict(bias=1)),
            (BYTES, dict(dtype=torch.float64, gain=0.1)),
            (BYTES, dict(dtype=torch.int32, bias=2**30)),
        ):
            self.assertRaisesRegex(ValueError, "exact", hb.copy, x, **keywords)

    def test_dtypes_that_convert_only_with_a_scale(self):
        for dtype in (torch.float8_e8m0fnu, torch.float4_e2m1fn_x2):
            for call in (
                lambda x: hb.cat([x, x], 2),
                lambda x: hb.copy(x, x.dtype),
                lambda x: hb.pad(x, (1, 1)),
                lambda x: hb.gather(x, SLOTS, 2),
                lambda x: hb.pad_and_stack([x, x[..., :1]]),
                lambda x: hb.pack_sequences(x, on_device([0, 1]), 2),
            ):
                found = call(BYTES.view(dtype))
                self.assertEqual(found.dtype, dtype)
                equal(found.view(torch.uint8), call(BYTES))
            self.assertRaises(TypeError, hb.copy, BYTES, dtype)
            self.assertRaises(TypeError, hb.copy, BYTES.view(dtype), torch.float32)

    def test_lazy_conjugates_and_negations(self):
        x = torch.complex(BYTES.float(), BYTES + 1.0)
        equal(hb.copy(x.conj().imag), -x.imag)
        equal(hb.copy(x, out=torch.empty_like(x).conj()), x)
        equal(hb.copy(x.real, out=torch.empty_like(x).conj().imag), x.real)

    def test_cache_layouts(self):
        rows = torch.rand(3, 2, 4, device=DEVICE)
        for shape, dims, given in (
            ([8, 2, 4], 0, None),
            ([8, 2, 4], 0, 0),
            ([2, 2, 2, 2, 4], (0, 1, 2), None),
            ([2, 2, 2, 4, 2], (0, 2, 4), (0, 2, 4)),
        ):
            found, expected = zeros(2, *shape), zeros(2, *shape)
            hb.write_kv(*found, rows, -rows, SLOTS, key_dims=given)
            reference.write_kv(*expected, rows, -rows, SLOTS, key_dims=dims)
            equal(found, expected)

    def test_a_cache_of_integers_must_say_what_it_holds(self):
        rows = torch.full((2, 1), 2.0, device=DEVICE)
        write = lambda caches, **others: hb.write_kv(*caches, rows, rows, SLOTS, **others)  # noqa: E731
        scales = dict(key_scale=0.5, value_scale=0.5)
        caches = zeros(2, 8, 1, dtype=torch.uint8)
        self.assertRaisesRegex(ValueError, "cache_dtype", write, caches, **scales)
        self.assertRaisesRegex(ValueError, "cache_dtype", write, caches.view(torch.int8))
        self.assertRaisesRegex(ValueError, "cannot hold", write, caches, cache_dtype=torch.half)
        self.assertFalse(caches.any())
        for dtype in (FP8, torch.uint8):
            write(caches, **scales, cache_dtype=dtype)
            self.assertEqual(caches.view(dtype)[:, 5].float().tolist(), [[4], [4]])

    def test_torch_filters_at_random_sizes_and_whole_ratios(self):
        draw = Draw(0, False)
        for i in range(400):
            height, width, *size = (draw.randint(2, 200) for _ in range(4))
            if i % 3 == 0:
                small = [draw.randint(2, 40) for _ in range(2)]
                large = [side * draw.randint(1, 6) for side in small]
                (height, width), size = (large, small) if i // 12 % 2 else (small, large)
            image = torch.randint(256, (1 + i % 4, height, width), dtype=torch.uint8)
            for name in ("bilinear", "bicubic", "nearest", "nearest_exact"):
                found = hb.resize(image.to(DEVICE), size, f"torch_{name}")
                equal(found.cpu(), reference.resize(image, size, f"torch_{name}"))

    def test_ties_of_the_nearest_filters(self):
        line = torch.arange(2, dtype=torch.uint8).view(1, 1, 2)
        for size in ((rows, columns) for rows in (1, 87, 88, 130) for columns in range(1, 130)):
            for name in ("torch_nearest", "torch_nearest_exact"):
                found = hb.resize(line.to(DEVICE), size, name)
                equal(found.cpu(), reference.resize(line, size, name))

    def test_a_mask_is_cut_and_mirrored_as_its_image_is(self):
        mask = torch.randint(256, (1, 1, 30, 40), dtype=torch.uint8)
        boxes = torch.tensor([[0, 3, 5, 36, 22, flag] for flag in (0, 1)], device=DEVICE)
        found = hb.crop_and_resize(mask.to(DEVICE), boxes, (12, 50), "torch_nearest_exact")
        wanted = reference.resize(mask[..., 5:22, 3:36], (12, 50), "torch_nearest_exact")
        equal(found.cpu(), torch.cat([wanted, wanted.flip(-1)]))

    def test_resize_keeps_channels_last(self):
        x = zeros(2, 4, 5, 3, dtype=torch.uint8).permute(0, 3, 1, 2)
        self.assertTrue(hb.resize(x, (2, 2)).is_contiguous(memory_format=torch.channels_last))
        self.assertTrue(hb.resize(x.contiguous(), (2, 2)).is_contiguous())

    def test_fill_after_conversion(self):
        stack = partial(hb.resize_and_stack, [BYTES], (2, 3), [(1, 3)], gain=2.0, bias=1)
        self.assertEqual(stack(fill=3)[0, 0, 1].tolist(), [7] * 3)
        self.assertEqual(stack(fill=-0.5, after_conversion=True)[0, 0, 1].tolist(), [-0.5] * 3)

    def test_yuv(self):
        planes = zeros(3, 3, dtype=torch.uint8) + 126, zeros(2, 2, 2, dtype=torch.uint8) + 100
        frame = hb.Yuv420(*planes, "bt601_limited")
        stacked = hb.resize_and_stack([BYTES.expand(3, 1, 3), frame], (1, 1))
        for result in (hb.resize(frame, (1, 1)), stacked[1]):
            self.assertEqual(result.flatten().tolist(), [83, 162, 72])
        self.assertRaisesRegex(TypeError, "matrix", hb.Yuv420, *planes)
        self.assertEqual(hb.letterbox((721, 1280), (640, 640)), (360, 640, 140, 0, False))

    def test_refusals(self):
        out, x = zeros(2, 3, dtype=torch.int8), torch.ones(2, 3, device=DEVICE)
        for error, words, call in (
            (ValueError, "^quantize: .* not broadcast", lambda: hb.quantize(x, x.T, out=out)),
            (ValueError, "the zero point holds", lambda: hb.quantize(x, 1, None, SLOTS, out=out)),
            (ValueError, "^copy: out has shape", lambda: hb.copy(x[0], out=out)),
            (ValueError, "^copy: .*overlap", lambda: hb.copy(out[:, 1:], out=out[:, :-1])),
            (ValueError, "needs channel_dim", lambda: hb.copy(x, gain=[1, 2, 3], out=out)),
            (ValueError, "^scatter: .* of integers", lambda: hb.scatter(out, x[0, :1], x[:1])),
            (ValueError, "^write_kv: values: ", lambda: hb.write_kv(x, x + 1, x, x.T, SLOTS)),
            (ValueError, "no filter", lambda: hb.resize(BYTES, (2, 2), "nearest")),
            (ValueError, "32768", lambda: hb.resize(BYTES, (2, 10**9))),
            (ValueError, "negative extent", lambda: hb.pad_sequences(x, SLOTS, -1)),
            (ValueError, "limit is 16", lambda: hb.copy(x.view(6, *[1] * 16))),
            (ValueError, "is complex", lambda: hb.pad_and_stack([x], value=1j)),
            (TypeError, "only uint8", lambda: hb.resize(x[None], (2, 2))),
            (TypeError, "^copy: .*complex", lambda: hb.copy(x.cfloat(), torch.float64)),
            (TypeError, "out holds", lambda: hb.copy(x, torch.half, out=out)),
            (TypeError, "expected a tensor for indices", lambda: hb.gather(x, [0])),
            (TypeError, "expected a tensor", lambda: hb.cat([x, [0]])),
        ):
            self.assertRaisesRegex(error, words, call)
        self.assertFalse(out.any())

    def test_the_version_is_the_headers(self):
        header = (Path(__file__).parents[2] / "include/hipblit/version.hpp").read_text()
        for name, number in zip(
            ("MAJOR", "MINOR", "PATCH"), hb.__version__.split("."), strict=True
        ):
            self.assertIn(f"HIPBLIT_VERSION_{name} {number}\n", header)
