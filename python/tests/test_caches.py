"""The MX formats, narrow scales and pinned memory, which the table's drawn calls do not reach."""

import itertools
import unittest
from functools import partial

import hipblit_torch as hb
import reference
import torch
from table import DEVICE, FP8
from torch.testing import assert_close

E8M0, FP4 = torch.float8_e8m0fnu, torch.float4_e2m1fn_x2
FP4_VALUES = torch.tensor([0, 0.5, 1, 1.5, 2, 3, 4, 6])
on_device = partial(torch.tensor, device=DEVICE)


def equal(found, expected):
    assert_close(found.cpu(), expected.cpu(), rtol=0, atol=0, equal_nan=True)


def from_fp4(codes):
    both = codes.cpu().view(torch.uint8).long()
    halves = torch.stack([both % 16, both // 16], -1).flatten(-2)
    return torch.cat([FP4_VALUES, -FP4_VALUES])[halves]


def nearest_fp4(x):
    """The even codes come first, so they win the ties."""
    values = torch.cat([FP4_VALUES[::2], FP4_VALUES[1::2]])
    size = x.nan_to_num(0).abs().clamp(max=6).double()
    return values[(size[..., None] - values).abs().argmin(-1)].copysign(x.nan_to_num(0))


def groups():
    """Quarters give ties. Some groups are zeros, subnormal, huge or not finite."""
    x = torch.randint(-96, 96, (12, 4, 32), generator=torch.Generator().manual_seed(0)) / 4
    x[0], x[1], x[2] = 0, x[1] * 2.0**-132, x[2] * 2.0**120
    x[3, 0, 5], x[3, 1, 31] = torch.nan, -torch.inf
    return x.bfloat16()


class Formats(unittest.TestCase):
    def test_mx(self):
        x = groups()
        for rule, scale_dtype in itertools.product(("power_of_two", "ocp_mx"), (E8M0, torch.float)):
            for dtype, largest in ((FP8, 448), (FP4, 6)):
                codes, scales = hb.quantize_dynamic(x.to(DEVICE), dtype, scale_dtype, rule)
                self.assertEqual((codes.dtype, scales.dtype), (dtype, scale_dtype))
                wanted = reference.scales_of(x, largest, rule)
                equal(scales.cpu().float(), wanted)
                values = from_fp4(codes) if dtype == FP4 else codes.cpu().float()
                if dtype == FP4:
                    equal(values, nearest_fp4(x.float() / wanted))
                else:
                    equal(values, reference.quantize(x, wanted, dtype).float())
                equal(hb.dequantize(codes, scales), values * wanted)
                again = hb.quantize(x.to(DEVICE), scales, dtype)
                equal(hb.dequantize(again, 1), values)

    def test_mx_compiled(self):
        def there_and_back(x, dtype):
            codes, scales = hb.quantize_dynamic(x.unflatten(-1, (-1, 32)), dtype, E8M0)
            return hb.dequantize(codes, scales, x.dtype).flatten(-2)

        x = groups().flatten(-2).to(DEVICE)
        for dtype in (FP8, FP4):
            torch.compiler.reset()
            equal(torch.compile(there_and_back, fullgraph=True)(x, dtype), there_and_back(x, dtype))

    def test_e8m0_scales_in_bytes_are_written_and_read_in_a_compiled_function(self):
        def there_and_back(cache, scales, slots, rows):
            hb.scatter_dynamic(cache, scales, slots, rows)
            return hb.dequantize(cache, scales)

        rows, slots = groups()[4:].to(DEVICE), on_device([6, 7, 2, 0, 1, 3, 5, 4])
        codes, wanted = hb.quantize_dynamic(rows, FP8, E8M0)
        cache, scales = torch.empty_like(codes), torch.empty_like(wanted.view(torch.uint8))
        found = torch.compile(there_and_back, fullgraph=True)(cache, scales, slots, rows)
        equal(scales[slots], wanted.view(torch.uint8))
        equal(found[slots], hb.dequantize(codes, wanted))

    def test_scales_of_other_dtypes(self):
        codes = on_device([[3, -5], [2**24 + 1, 7]], dtype=torch.int32)
        for dtype in (torch.float16, torch.bfloat16, FP8, E8M0):
            scale = torch.tensor([[0.25], [4]]).to(dtype)
            equal(hb.dequantize(codes, scale.to(DEVICE)), codes.cpu().float() * scale.float())

    def test_a_paged_cache_of_mxfp4(self):
        rows = groups()[4:].to(DEVICE)
        caches = torch.zeros(2, 4, 3, 4, 16, dtype=torch.uint8, device=DEVICE)
        scales = torch.zeros(2, 4, 3, 4, 1, dtype=torch.uint8, device=DEVICE).view(E8M0)
        slots = on_device([6, 7, 8, 0, 1, 9, 10, 11])
        hb.write_kv_dynamic(*caches, *scales, rows, -rows, slots, cache_dtype=FP4)
        table, offsets = on_device([[2, 0], [3, -1]]), on_device([0, 5, 8])
        found = hb.gather_pages(caches[1].view(FP4), table, offsets, 10, scale=scales[1])
        equal(found[:8], hb.dequantize(*hb.quantize_dynamic(-rows, FP4, E8M0)))
        self.assertFalse(found[8:].any())
        out = torch.full_like(found, 9)
        hb.gather_pages(caches[1].view(FP4), table, offsets, 10, scale=scales[1], out=out)
        self.assertTrue((out[8:] == 9).all())

    def test_refusals(self):
        x, index = torch.ones(2, 3, device=DEVICE), on_device([0])
        for error, words, call in (
            (ValueError, "even extent", lambda: hb.quantize_dynamic(x, FP4)),
            (ValueError, "even extent", lambda: hb.quantize(x, 1, FP4)),
            (ValueError, "no rule", lambda: hb.quantize_dynamic(x, FP8, rule="mx")),
            (ValueError, '"exact" needs', lambda: hb.quantize_dynamic(x, FP8, E8M0, "exact")),
            (ValueError, "65536", lambda: hb.quantize_dynamic(x[0, :1].expand(65537), FP8)),
            (TypeError, "to uint8", lambda: hb.quantize_dynamic(x, torch.uint8)),
            (TypeError, "`scales` holds", lambda: hb.quantize_dynamic(x, FP8, torch.half)),
            (TypeError, "x holds", lambda: hb.copy_indexed(x, index, x.half(), index)),
            (ValueError, "max_blocks", lambda: hb.copy_indexed(x, index, x, index, max_blocks=0)),
            (ValueError, "`block_table`", lambda: hb.gather_pages(x, index, index, 1)),
        ):
            self.assertRaisesRegex(error, words, call)


@unittest.skipIf(DEVICE == "cpu", "pinned memory needs a GPU")
class Offloading(unittest.TestCase):
    def test_there_and_back(self):
        cache = torch.rand(64, 1024, device=DEVICE)
        host, back = torch.zeros(80, 1024).pin_memory(), torch.zeros_like(cache)
        pages, places = torch.randperm(64, device=DEVICE), torch.randperm(80)[:64].pin_memory()
        hb.copy_indexed(host, places, cache, pages, max_blocks=4)
        hb.copy_indexed(back, pages, host, places)
        equal(back, cache)
        equal(host[places], cache[pages])

    def test_pinned_memory_is_not_reused_before_it_is_read(self):
        out, rows = torch.zeros(4, 256, device=DEVICE), torch.arange(4, device=DEVICE)
        hb.copy_indexed(out, rows, torch.zeros(4, 256).pin_memory(), rows)
        torch.cuda._sleep(200_000_000)
        hb.copy_indexed(out, rows, torch.ones(4, 256).pin_memory(), rows)
        others = [torch.full((4, 256), 2.0).pin_memory() for _ in range(4)]
        self.assertTrue((out == 1).all() and len(others) == 4)
