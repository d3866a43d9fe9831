"""Resizing against OpenCV and Pillow themselves. python/tests does the same with PyTorch."""

import os
import unittest

import cv2
import numpy as np
import PIL
from calls import call
from PIL import Image

CASES = int(os.environ.get("HIPBLIT_CASES", 2000))
# The numbers of hipblit::filter. scripts/check-numpy runs this with each of these Pillows.
OPENCV = {0: cv2.INTER_LINEAR, 7: cv2.INTER_NEAREST}
PILLOW = {"13": (1, 2), "12": (5, 6)}[PIL.__version__.split(".")[0]]


def with_pillow(image, size, resample):
    """Channel by channel, since Pillow would premultiply a fourth."""
    planes = [Image.fromarray(plane).resize(size, resample) for plane in image.transpose(2, 0, 1)]
    return np.stack(planes, -1)


def check(image, rows, columns):
    size = columns, rows
    results = {way: cv2.resize(image, size, interpolation=flag) for way, flag in OPENCV.items()}
    for way, resample in zip(PILLOW, ("BILINEAR", "BICUBIC"), strict=True):
        results[way] = with_pillow(image, size, Image.Resampling[resample])
    for way, result in results.items():
        wanted = result.reshape(rows, columns, -1)
        found = call("resize", np.empty_like(wanted), image, None, way)
        np.testing.assert_array_equal(found, wanted, f"filter {way} from {image.shape}")


class Resize(unittest.TestCase):
    def test_random_sizes(self):
        random = np.random.default_rng(1)
        for i in range(CASES):
            height, width, rows, columns = np.exp(random.uniform(0, 5.5, 4)).astype(int).tolist()
            check(random.integers(0, 256, (height, width, 1 + i % 4), np.uint8), rows, columns)

    def test_whole_ratios(self):
        random = np.random.default_rng(2)
        for channels, down, across in np.ndindex(4, 6, 6):
            small = random.integers(1, 40, 2).tolist()
            large = [small[0] * (down + 1), small[1] * (across + 1)]
            for source, size in ((small, large), (large, small)):
                check(random.integers(0, 256, (*source, channels + 1), np.uint8), *size)

    def test_photographs_and_extreme_ratios(self):
        random = np.random.default_rng(3)
        for height, width, *size in (
            (640, 427, 224, 224),
            (3, 3000, 300, 3),
            (3000, 3, 3, 300),
            (540, 960, 1, 1),
        ):
            check(random.integers(0, 256, (height, width, 3), np.uint8), *size)

    def test_nv12(self):
        frame = np.random.default_rng(1).integers(0, 256, (810, 960), np.uint8)
        rgb = cv2.cvtColor(frame, cv2.COLOR_YUV2RGB_NV12)
        for wanted in (rgb, cv2.resize(rgb, (417, 233))):
            planes = frame[:540], frame[540:].reshape(270, 480, 2)
            np.testing.assert_array_equal(call("resize", np.empty_like(wanted), *planes, 0), wanted)
