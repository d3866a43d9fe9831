"""Each call against plain PyTorch: eager, compiled, under opcheck, and on a GPU in a graph."""

import unittest
from functools import partial

import hipblit_torch as hb
import torch
from torch.nn.functional import interpolate, pad
from torch.testing import assert_close
from torch.utils._python_dispatch import TorchDispatchMode

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
equal = partial(assert_close, rtol=0, atol=0)
torch.manual_seed(1)


def on_device(values):
    return torch.tensor(values, device=DEVICE)


def resized(image, size, mode="bicubic"):
    return interpolate(image.cpu()[None], size, mode=mode, antialias=True)[0].to(DEVICE)


X = torch.randn(4, 3, 5, 8, device=DEVICE) * 9
IMAGE = torch.randint(0, 256, (3, 37, 50), dtype=torch.uint8, device=DEVICE)
SCALE = torch.rand(3, 1, 1, device=DEVICE) + 0.1
ZERO = on_device(3).to(torch.int8)
CODES = ((X / SCALE).round() + 3).clamp(-128, 127).to(torch.int8)
SLOTS, OFFSETS, ORIGINS = on_device([7, -1, 12]), on_device([0, 1, 4]), on_device([[0, -1, 48]])
BOXES = on_device([[0, 0, 2, 9.5, 9]])
ROWS = X.transpose(1, 2).flatten(0, 1)


def written(rows):
    cache = torch.zeros_like(X)
    cache[1, :, 2], cache[2, :, 2] = rows[0], rows[2]
    return cache


def write_both():
    caches = torch.zeros_like(X), torch.zeros_like(X)
    hb.write_kv(*caches, ROWS[:3], ROWS[3:6], SLOTS, key_dims=(0, 2))
    return torch.stack(caches)


# Each has a call, and what it should give.
CASES = {
    "copy": (lambda: hb.copy(X.permute(3, 1, 2, 0), torch.int16), X.permute(3, 1, 2, 0).short()),
    "gains": (
        lambda: hb.copy(X, gain=[1, 2, 4], bias=1),
        X * on_device([1, 2, 4])[:, None, None] + 1,
    ),
    "quantize": (lambda: hb.quantize(X, SCALE, torch.int8, ZERO), CODES),
    "dequantize": (lambda: hb.dequantize(CODES, SCALE, None, ZERO), (CODES.float() - 3) * SCALE),
    "gather": (
        lambda: hb.gather(CODES, SLOTS, (0, 2), scale=SCALE, dtype=torch.float32),
        (CODES * SCALE).transpose(1, 2).flatten(0, 1)[SLOTS],
    ),
    "scatter": (
        lambda: hb.scatter(torch.zeros_like(X), SLOTS, ROWS[:3], (0, 2), from_end=False),
        written(ROWS),
    ),
    "write_kv": (write_both, torch.stack([written(ROWS), written(ROWS[3:])])),
    "pad_and_stack": (
        lambda: hb.pad_and_stack([X[0, :2], X[1]], value=7),
        torch.stack([pad(X[0, :2], (0, 0, 0, 0, 0, 1), value=7), X[1]]),
    ),
    "pad_sequences": (
        lambda: hb.pad_sequences(X, OFFSETS, 2, right_aligned=True),
        torch.stack([torch.stack([0 * X[0].abs(), X[0]]), X[2:]]),
    ),
    "pack_sequences": (
        lambda: hb.pack_sequences(X[:2], OFFSETS, 5),
        pad(X[:2].flatten(0, 1)[[0, 3, 4, 5]], (0, 0, 0, 0, 0, 1)),
    ),
    "crop": (
        lambda: hb.crop(IMAGE, ORIGINS, (3, 2, 3), value=9),
        pad(IMAGE[None, :, :1, 48:], (0, 1, 1, 0), value=9),
    ),
    "resize": (lambda: hb.resize(IMAGE, (20, 61), "torch_bicubic"), resized(IMAGE, (20, 61))),
    "resize_and_stack": (
        lambda: hb.resize_and_stack(
            [IMAGE], (9, 9), [(7, 9, 1, 0)], fill=5, dtype=torch.half, gain=2
        ),
        pad(resized(IMAGE, (7, 9), "bilinear"), (0, 0, 1, 1), value=5)[None].half() * 2,
    ),
    "crop_and_resize": (lambda: hb.crop_and_resize(IMAGE, BOXES, (7, 9)), IMAGE[None, :, 2:9, :9]),
}


class Recording(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.calls = []

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        if operator.namespace == "hipblit":
            self.calls.append((operator, args))
        return operator(*args, **(kwargs or {}))


class Calls(unittest.TestCase):
    def each(self, check):
        for name, (call, expected) in CASES.items():
            with self.subTest(name):
                check(call, expected)

    def test_values(self):
        self.each(lambda call, expected: equal(call(), expected))

    def test_compile(self):
        backend = "inductor" if DEVICE == "cuda" else "aot_eager"
        self.each(
            lambda call, expected: equal(
                torch.compile(call, fullgraph=True, backend=backend)(), expected
            )
        )

    def test_opcheck(self):
        def check(call, _):
            with Recording() as recording:
                call()
            (made,) = recording.calls
            torch.library.opcheck(*made)

        self.each(check)

    @unittest.skipIf(DEVICE == "cpu", "graphs need a GPU")
    def test_graph(self):
        def check(call, expected):
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph):
                result = call()
            result.zero_()
            graph.replay()
            equal(result, expected)

        self.each(check)

    def test_torch_filters_at_random_sizes(self):
        for i in range(300):
            height, width, *size = torch.randint(2, 200, [4]).tolist()
            image = torch.randint(
                0, 256, (1 + i % 4, height, width), dtype=torch.uint8, device=DEVICE
            )
            for mode in ("bilinear", "bicubic"):
                equal(hb.resize(image, size, f"torch_{mode}"), resized(image, size, mode))

    def test_yuv(self):
        frame = hb.Yuv420(
            torch.full_like(IMAGE[0, :3, :3], 126), torch.full_like(IMAGE[:2, :2, :2], 100)
        )
        for result in (hb.resize(frame, (1, 1)), hb.resize_and_stack([IMAGE, frame], (1, 1))[1]):
            self.assertEqual(result.flatten().tolist(), [83, 162, 72])
        self.assertEqual(hb.letterbox((721, 1280), (640, 640)), (360, 640, 140, 0))

    def test_lazy_conjugates_and_negations(self):
        x = torch.complex(X, X + 1)
        equal(hb.copy(x.conj()), x.conj())
        equal(hb.copy(x.conj().imag), -x.imag)
        equal(hb.copy(x, out=torch.empty_like(x).conj()), x)

    def test_a_write_is_seen_by_autograd(self):
        saved, weight = X.clone(), X.clone().requires_grad_()
        loss = (saved * weight).sum()
        hb.copy(X, out=saved)
        self.assertRaisesRegex(RuntimeError, "modified by an inplace", loss.backward)

    def test_refusals(self):
        out = torch.zeros_like(CODES)
        for error, words, call in (
            (ValueError, "does not broadcast", lambda: hb.quantize(X, SCALE[:2], out=out)),
            (
                ValueError,
                "the zero point holds",
                lambda: hb.quantize(X, SCALE, None, SLOTS[0], out=out),
            ),
            (ValueError, "no gradient", lambda: hb.copy(X.clone().requires_grad_(), out=out)),
            (ValueError, "out has shape", lambda: hb.copy(X[0], out=out)),
            (ValueError, "overlap", lambda: hb.copy(out[1:], out=out[:-1])),
            (ValueError, "not a view of integers", lambda: hb.scatter(out, SCALE[0, 0], X[:1])),
            (ValueError, "no filter", lambda: hb.resize(IMAGE, (2, 2), "nearest")),
            (ValueError, "32768", lambda: hb.resize(IMAGE, (2, 10**9))),
            (TypeError, "only uint8", lambda: hb.resize(X, (2, 2))),
            (TypeError, "expected a tensor", lambda: hb.gather(X, [0])),
        ):
            self.assertRaisesRegex(error, words, call)
        self.assertFalse(out.any())
