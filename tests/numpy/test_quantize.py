"""Quantising against ONNX's reference evaluator and its published vectors."""

import itertools
import unittest
from pathlib import Path

import numpy as np
import onnx
from calls import TYPES, call
from onnx.reference import ReferenceEvaluator

CODES, VALUES = TYPES[1:5] + TYPES[13:17], TYPES[9:12]
VECTORS = Path(onnx.__file__).parent / "backend/test/data/node"


def with_hipblit(name, x, scale, zero, dtype, axis=1, block_size=0):
    """ONNX's three kinds of scale are all broadcasts, once the views are reshaped."""
    shape = x.shape
    if block_size:
        x = x.reshape(*shape[:axis], -1, block_size, *shape[axis + 1 :])
        scale, zero = (np.expand_dims(a, axis + 1) for a in (scale, zero))
    elif scale.size > 1:
        scale, zero = (a.reshape(-1, *[1] * (x.ndim - 1 - axis)) for a in (scale, zero))
    result = call("scale", np.empty(x.shape, dtype), x, scale, zero, name == "QuantizeLinear")
    return result.reshape(shape)


def with_onnx(name, x, scale, zero, **attributes):
    node = onnx.helper.make_node(name, ["x", "s", "z"], ["y"], **attributes)
    # It would divide in the type of `x` and `scale`, which hipblit makes float32.
    x = x.astype(np.float32) if name == "QuantizeLinear" else x
    return ReferenceEvaluator(node, opsets={"": 21}).run(None, {"x": x, "s": scale, "z": zero})[0]


def assert_same(found, wanted):
    np.testing.assert_array_equal(found.astype(np.float32), wanted.astype(np.float32))


class Quantize(unittest.TestCase):
    def test_reference(self):
        random = np.random.default_rng(1)
        kinds = (((), {}), ((64,), {"axis": 1}), ((6, 4, 5), {"axis": 1, "block_size": 16}))
        for code, value, (shape, attributes) in itertools.product(CODES, VALUES, kinds):
            with self.subTest(f"{code}, {value}, {attributes}"):
                # Quarters, over scales that are often powers of two, give many ties.
                x = (random.integers(-1200, 1200, (6, 64, 5)) / 4).astype(value)
                scale = np.asarray(random.choice([0.5, 1, 2, 3, 13 / 448], shape), np.float32)
                zero = np.asarray(random.integers(0, 99, shape) * (code.kind in "iu")).astype(code)
                codes = with_hipblit("QuantizeLinear", x, scale, zero, code, **attributes)
                assert_same(codes, with_onnx("QuantizeLinear", x, scale, zero, **attributes))
                back = with_hipblit("DequantizeLinear", codes, scale, zero, value, **attributes)
                assert_same(
                    back,
                    with_onnx("DequantizeLinear", codes, scale, zero, **attributes).astype(value),
                )

    def test_published_vectors(self):
        checked = 0
        for folder in sorted(VECTORS.glob("test_*quantizelinear*")):
            node, *others = onnx.load(folder / "model.onnx").graph.node
            files = sorted(folder.glob("test_data_set_0/*.pb"))
            *inputs, wanted = (onnx.numpy_helper.to_array(onnx.load_tensor(f)) for f in files)
            code = wanted.dtype if node.op_type == "QuantizeLinear" else inputs[0].dtype
            if others or node.op_type.startswith("Dynamic") or code not in CODES:
                continue  # scales that are computed, and 4-bit types
            with self.subTest(folder.name):
                x, scale = inputs[0], inputs[1].astype(np.float32)
                zero = inputs[2] if len(inputs) > 2 else np.zeros(scale.shape, code)
                attributes = {a.name: a.i for a in node.attribute if a.name != "output_dtype"}
                assert_same(
                    with_hipblit(node.op_type, x, scale, zero, wanted.dtype, **attributes), wanted
                )
                checked += 1
        self.assertGreaterEqual(checked, 16)
