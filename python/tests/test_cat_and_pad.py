"""cat and pad against PyTorch's own, on the GPU if there is one."""

import unittest
from functools import partial

import hipblit_torch as hb
import torch
from table import DEVICE, Draw
from torch.nn.functional import pad
from torch.testing import assert_close, make_tensor

MODES = ("constant", "replicate", "reflect", "circular")
equal = partial(assert_close, rtol=0, atol=0)


def tensor(*shape, dtype=torch.float64, grad=False):
    return make_tensor(shape, dtype=dtype, device=DEVICE, requires_grad=grad)


class Operators(unittest.TestCase):
    def test_values(self):
        for dtype in (torch.uint8, torch.bfloat16, torch.int64, torch.complex64):
            x = tensor(2, 3, 101, 101, dtype=dtype)
            for dim in (0, 1, -1):
                parts = [x, x.transpose(2, 3), x.narrow(dim, 1, 1), x.conj()]
                equal(hb.cat(parts, dim), torch.cat(parts, dim))
            equal(hb.pad(x, (1, 2, 0, 0, 1, 0), value=7), pad(x, (1, 2, 0, 0, 1, 0), value=7))
            for mode in MODES:
                for margins in ((1, 2, 3, 4), (-1, 2, 3, -4)):
                    equal(hb.pad(x.conj(), margins, mode), pad(x.conj(), margins, mode))

    def test_cat_promotes_and_skips_empty_inputs(self):
        for parts in ([tensor(0), tensor(2, 3, dtype=torch.int8), tensor(2, 1)], [tensor(0)]):
            equal(hb.cat(parts, -1), torch.cat(parts, -1))

    def test_memory_formats(self):
        draw = Draw(0, False)
        for _ in range(300):
            shape = [draw.choice([1, 1, 2, 3]) for _ in range(draw.randint(3, 5))]
            x = draw.tensor(shape).expand([n if n > 1 else draw.choice([1, 4]) for n in shape])
            for parts in ([x], [x, x], [x, x.contiguous()], [x, x.new_empty(0)]):
                found, expected = hb.cat(parts, 1), torch.cat(parts, 1)
                equal(found, expected, check_stride=True)
        x = tensor(2, 3, 4, 5).to(memory_format=torch.channels_last)
        for mode in MODES:
            result = hb.pad(x, (1, 1, 2, 2), mode)
            self.assertTrue(result.is_contiguous(memory_format=torch.channels_last))

    def test_out(self):
        x = tensor(2, 3, dtype=torch.float32)
        for out in (tensor(0), tensor(3, 4).T):
            self.assertIs(hb.cat([x, x], out=out), out)
            equal(out, torch.cat([x, x]).double())
        self.assertRaises(TypeError, hb.cat, [x], out=tensor(2, 3, dtype=torch.int32))

    def test_values_are_cast_as_in_pytorch(self):
        for dtype, value in ((torch.uint8, 0.5), (torch.int8, -1.5), (torch.bool, 2)):
            x = tensor(2, dtype=dtype)
            equal(hb.pad(x, (1, 0), value=value), pad(x, (1, 0), value=value))

    def test_vmap(self):
        x, y = tensor(2, 5, 3), tensor(2, 3)
        for dim in (0, -1):
            calls = (partial(lambda f, d, a: f([a, y], d), f, dim) for f in (hb.cat, torch.cat))
            equal(*(torch.vmap(call, 1)(x) for call in calls))
        equal(torch.vmap(partial(hb.pad, pad=(1, 2)), 2)(x), pad(x.movedim(2, 0), (1, 2)))

    def test_refusals(self):
        x = tensor(2, 3)
        for words, call in (
            ("extent 4 on axis 1", lambda: hb.cat([x, tensor(2, 4)])),
            ("no axes", lambda: hb.cat([tensor()])),
            ("too wide", lambda: hb.pad(x, (3, 0), "reflect")),
            ("no mode", lambda: hb.pad(x, (1, 0), "edge")),
            ("do not fit", lambda: hb.pad(x, (1, 0, 1))),
        ):
            self.assertRaisesRegex(ValueError, words, call)

    def test_gradients(self):
        for dtype in (torch.float64, torch.complex128):
            x = tensor(1, 3, 4, dtype=dtype, grad=True)
            calls = [lambda a: hb.cat([a, a.new_empty(0), a.real[:, 1:]], -2)]
            calls += [partial(hb.pad, pad=(2, -1, 1, 2), mode=mode) for mode in MODES]
            for call in calls:
                # On a GPU, index_add sums in any order.
                self.assertTrue(torch.autograd.gradcheck(call, x, nondet_tol=1e-12))
                self.assertTrue(torch.autograd.gradgradcheck(call, x, nondet_tol=1e-12))

    def test_opcheck(self):
        x = tensor(2, 3, 4, grad=True)
        torch.library.opcheck(
            torch.ops.hipblit.cat, ([x, tensor(0), tensor(2, 5, 4, grad=True)], 1)
        )
        torch.library.opcheck(torch.ops.hipblit.pad, (x, (1, 2), "constant", 0.5))
        torch.library.opcheck(torch.ops.hipblit.pad, (x, (1, 2, 2, -1), "circular"))

    def test_compile(self):
        def model(cat, pad, x):
            return pad(cat([x, x * 2], 1), (1, 2), "reflect").square().sum()

        compiled = torch.compile(model, fullgraph=True)
        for width in (4, 9):
            x = tensor(2, 3, width, grad=True)
            losses = compiled(hb.cat, hb.pad, x), model(torch.cat, pad, x)
            assert_close(*[(loss, torch.autograd.grad(loss, x)) for loss in losses])
