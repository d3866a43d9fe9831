"""What Inductor and export make of views, aliases and numbers that change."""

import unittest
from functools import partial

import hipblit_torch as hb
import numpy as np
import reference
import torch
from table import DEVICE, FP8, Draw
from torch.testing import assert_close

equal = partial(assert_close, rtol=0, atol=0)


def compiled(function, dynamic=True):
    torch.compiler.reset()
    return torch.compile(function, fullgraph=True, dynamic=dynamic)


def rand(*shape, dtype=torch.float32):
    return (torch.rand(shape, device=DEVICE) * 99).to(dtype)


class Views(unittest.TestCase):
    def test_writes_to_views_of_views(self):
        views = (
            lambda c: c[1],
            lambda c: c[1:],
            lambda c: c[:, 1:3].transpose(0, 2),
            lambda c: c[-1, ::2, 1],
            lambda c: torch.view_as_complex(c[..., :2]).imag[1],
        )
        for view in views:

            def program(copy, pool, view=view):
                before = pool + 1
                copy(view(before), out=view(pool))
                copy(view(pool).flip(0), out=view(before))
                return before

            for dynamic in (False, True):
                function = compiled(partial(program, hb.copy), dynamic)
                for layer, rows in ((1, 4), (2, 4), (0, 7)):
                    found = rand(3, 3, rows, 6)
                    expected = found.clone()
                    result = program(lambda x, out: out.copy_(x), expected[layer])
                    equal((function(found[layer]), found), (result, expected))

    def test_old_values_of_an_argument_at_an_offset(self):
        indices, rows = torch.tensor([1], device=DEVICE), rand(1, 8)

        def program(cache):
            first = cache * 2
            hb.scatter(cache, indices, rows)
            second = cache * 3
            hb.scatter(cache[1:], indices, rows)
            return cache.flip(0) + second + first

        for dynamic in (False, True):
            found = rand(4, 4, 8).round()
            expected = found.clone()
            assert_close(compiled(program, dynamic)(found[1]), program(expected[1]))
            equal(found, expected)

    def test_each_layer_of_a_cache_needs_no_new_program(self):
        function = compiled(lambda cache, layer, x: hb.copy(x, out=cache[layer]))
        cache, layers = torch.zeros(12, 4, 5, device=DEVICE), rand(12, 4, 5)
        for layer, x in enumerate(layers):
            function(cache, layer, x.clone())
        equal(cache, layers)

    def test_caches_in_one_pool(self):
        slots = torch.tensor([5, 0, 9], device=DEVICE)
        keys, values = rand(3, 2, 8), rand(3, 2, 8)
        splits = (
            lambda pool: pool.unbind(0),
            lambda pool: (pool[1], pool[0]),
            lambda pool: pool.view(40, 2, 4, 2, 8).unbind(1),
        )
        for split in splits:
            for dynamic in (False, True):
                found = rand(2, 40, 4, 2, 8)
                expected = found.clone()
                reference.write_kv(*split(expected), keys, values, slots)
                function = compiled(lambda k, v: hb.write_kv(k, v, keys, values, slots), dynamic)
                function(*split(found))
                equal(found, expected)
                self.assertLess(most_allocated(partial(function, *split(found))), found.nbytes / 2)

    def test_arguments_in_one_pool(self):
        def program(copy, x, first, second):
            copy(x, out=first)
            copy(x[0], out=second.view(torch.int32).view(torch.float32)[1])
            return first + second

        for axis in (0, 1):
            for dynamic in (False, True):
                found = rand(4, 4, 5)
                expected = found.clone()
                result = program(lambda x, out: out.copy_(x), *expected.unbind(axis)[1:])
                function = compiled(partial(program, hb.copy), dynamic)
                equal((function(*found.unbind(axis)[1:]), found), (result, expected))

    def test_a_cache_of_bytes_is_not_cloned(self):
        caches = torch.zeros(2, 2, 40, 4, 2, 8, dtype=torch.uint8, device=DEVICE)
        slots, rows = torch.tensor([5], device=DEVICE), rand(1, 2, 8)
        write = compiled(
            lambda c: hb.write_kv(c[1, 0], c[1, 1], rows, rows, slots, cache_dtype=FP8)
        )
        write(caches)
        self.assertLess(most_allocated(partial(write, caches)), caches.nbytes / 4)
        equal(caches[1, 1, 1, 1], rows[0].to(FP8).view(torch.uint8))


def most_allocated(call):
    """In bytes. Inductor's own buffers on the CPU are seen only by the profiler."""
    with torch.profiler.profile(profile_memory=True) as profile:
        call()
    events = profile.profiler.kineto_results.events()
    return max((event.nbytes() for event in events if event.name() == "[memory]"), default=0)


class Numbers(unittest.TestCase):
    def test_a_gain_that_changes(self):
        x = rand(2, 3, dtype=torch.uint8)
        calls = (
            lambda gain: hb.copy(x, gain=gain, bias=1),
            lambda gain: hb.copy(x, gain=[gain, 2, gain], channel_dim=1),
            lambda gain: hb.resize(x[None], (4, 4), bias=gain),
            lambda scale: hb.dequantize(x, scale),
        )
        for call in calls:
            for dynamic in (None, True):
                function = compiled(call, dynamic)
                for i in range(12):
                    equal(function(0.3 + i), call(0.3 + i))

    def test_numpy_factors(self):
        x = rand(2, 3, dtype=torch.uint8)
        for gain in (np.float32(0.3), np.array([0.3, 1, 2]), [np.float64(0.3)], np.int64(2)):
            call = partial(hb.copy, x, gain=gain, channel_dim=1)
            expected = hb.copy(x, gain=np.array(gain).tolist(), channel_dim=1)
            equal(call(), expected)
            equal(compiled(call)(), expected)

    def test_values_that_change(self):
        x = rand(2, dtype=torch.int64)
        call = compiled(lambda v: (hb.pad(x, (1, 0), value=v), hb.pad_and_stack([x], [3], value=v)))
        for value in (3, 4, 2**53 + 1):
            padded, stacked = call(value)
            self.assertEqual([padded[0].item(), stacked[0, 2].item()], [value] * 2)

    def test_letterbox_of_any_sides(self):
        class Letterbox(torch.nn.Module):
            def forward(self, image):
                place = hb.letterbox(image.shape[1:], (32, 48))
                return hb.resize_and_stack([image], (32, 48), [place], fill=114)

        draw, side = Draw(0, False), torch.export.Dim.DYNAMIC
        image = draw.image(3).contiguous()
        program = torch.export.export(Letterbox(), (image,), dynamic_shapes=[{1: side, 2: side}])
        for function in (program.module(), compiled(Letterbox())):
            for _ in range(40):
                image = draw.image(3).contiguous()
                equal(function(image), Letterbox()(image))

    def test_forward_mode(self):
        x = rand(2, 3)
        tangent = compiled(lambda: torch.func.jvp(lambda a: hb.cat([a, a]), (x,), (x + 1,))[1])()
        equal(tangent, torch.cat([x, x]) + 1)
        refused = compiled(lambda: torch.func.jvp(hb.copy, (x,), (x + 1,)))
        self.assertRaisesRegex(Exception, "no gradient", refused)
