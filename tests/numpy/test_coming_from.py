"""The rows of docs/coming-from.md, against OpenCV, NumPy and ONNX's reference evaluator."""

import unittest

import cv2
import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator
from side_by_side import differences

IMAGES = "x = random(5, 6, 3); y = random(5, 6, 3)"
PICKS = "x = random(5, 3); rows = random(3, 3); i = np.array([4, -2, 0])"
FLOATS = "x = np.float32([1.5, 2.5, -2.75, 100]); n = np.int32([200, 300, -129, 5])"
CAST = "hb::conversion{}.with_rounding(hb::rounding::toward_zero).non_saturating()"
# hipblit, OpenCV, NumPy, ONNX
BORDERS = [
    ("constant", "CONSTANT", "constant", "constant"),
    ("replicate", "REPLICATE", "edge", "edge"),
    ("symmetric", "REFLECT", "symmetric", None),
    ("reflect101", "REFLECT_101", "reflect", "reflect"),
    ("wrap", "WRAP", "wrap", "wrap"),
]

OPENCV = [
    (IMAGES, "out = cv2.hconcat([x, y])", "concat_width(out, {x, y}, hb::layout::nhwc"),
    (IMAGES, "out = cv2.vconcat([x, y])", "concat(out, {x, y}, 0"),
    (IMAGES, "out = cv2.merge([x, y])", "concat(out, {x, y}, 2"),
    (IMAGES, "a, b, c = (p[..., None] for p in cv2.split(x))", "split({a, b, c}, x, 2"),
    (IMAGES, "out = cv2.flip(x, 0)", "copy(out, x.flip(0)"),
    (IMAGES, "out = cv2.flip(x, 1)", "copy(out, x.flip(1)"),
    (IMAGES, "out = cv2.transpose(x)", "copy(out, x.permute({1, 0, 2})"),
]
NUMPY = [
    (IMAGES, "out = np.concatenate([x, y], 1)", "concat(out, {x, y}, 1"),
    (IMAGES, "out = np.stack([x, y], 2)", "stack(out, {x, y}, 2"),
    (IMAGES, "a, b = np.split(x, [2], 1)", "split({a, b}, x, 1"),
    (PICKS, "out = np.broadcast_to(i, (4, 3))", "copy(out, i.broadcast(out.shape())"),
    (IMAGES, "x.fill(7)", "fill(x, 7"),
    (PICKS, "out = np.take(x, i, 0)", "gather(out, x, hb::from_end(i), 0, hb::constant(0)"),
    (PICKS, "x[i] = rows", "scatter(x, rows, hb::from_end(i), 0"),
    (FLOATS, "out = x.astype(np.int8)", f"convert(out, x, {CAST}"),
    (FLOATS, "out = n.astype(np.int8)", f"convert(out, n, {CAST}"),
]
ONNX = [
    (IMAGES, "out = run('Concat', x, y, axis=1)", "concat(out, {x, y}, 1"),
    (IMAGES, "a, b = run('Split', x, axis=1, num_outputs=2)", "split({a, b}, x, 1"),
    (IMAGES, "out = run('Transpose', x, perm=[2, 0, 1])", "copy(out, x.permute({2, 0, 1})"),
    (IMAGES, "out = run('Slice', x, [1], [4], [1])", "copy(out, x.slice(1, 1, 4)"),
    (PICKS, "out = run('Expand', i, [2, 3])", "copy(out, i.broadcast({2, 3})"),
    (PICKS, "out = run('Gather', x, i)", "gather(out, x, hb::from_end(i), 0, hb::constant(0)"),
    (FLOATS, "out = run('Cast', x, to=3)", f"convert(out, x, {CAST}"),
    (FLOATS, "out = run('Cast', n, to=3)", f"convert(out, n, {CAST}"),
]


def border_rows():
    for own, opencv, numpy, in_onnx in BORDERS:
        border = f"hb::border::{own}"
        pad = f"pad(out, x, {{1, 2, 0}}, {{3, 4, 0}}, {border}"
        yield (
            IMAGES,
            f"out = cv2.copyMakeBorder(x, 1, 7, 2, 4, cv2.BORDER_{opencv})",
            f"copy_make_border(out, x, hb::layout::nhwc, {{1, 7, 2, 4}}, {border}",
        )
        yield IMAGES, f"out = np.pad(x, [(1, 3), (2, 4), (0, 0)], '{numpy}')", pad
        if in_onnx:
            yield IMAGES, f"out = run('Pad', x, [1, 2, 0, 3, 4, 0], mode='{in_onnx}')", pad


def run(name, *inputs, **attributes):
    feeds = {f"in{i}": np.asarray(value) for i, value in enumerate(inputs)}
    outputs = [f"out{i}" for i in range(attributes.get("num_outputs", 1))]
    node = onnx.helper.make_node(name, list(feeds), outputs, **attributes)
    found = ReferenceEvaluator(node, opsets={"": 21}).run(None, feeds)
    return found if len(found) > 1 else found[0]


class ComingFrom(unittest.TestCase):
    def test_rows(self):
        cases = [
            (there, f"{inputs}\n{there}", f"check(hb::{here}, stream));\n")
            for inputs, there, here in [*border_rows(), *OPENCV, *NUMPY, *ONNX]
        ]
        self.assertEqual(differences("coming_from", cases, cv2=cv2, run=run), [])
