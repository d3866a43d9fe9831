"""Resizing against OpenCV and Pillow themselves. python/tests does the same with PyTorch."""

import os
import unittest

import cv2
import numpy as np
from calls import call
from PIL import Image

CASES = int(os.environ.get("HIPBLIT_CASES", 2000))


def with_pillow(image, size, resample):
    """Channel by channel, since Pillow would premultiply a fourth."""
    planes = [Image.fromarray(plane).resize(size, resample) for plane in image.transpose(2, 0, 1)]
    return np.stack(planes, -1)


class Resize(unittest.TestCase):
    def test_random_sizes(self):
        random = np.random.default_rng(1)
        for i in range(CASES):
            height, width, rows, columns = np.exp(random.uniform(0, 5.5, 4)).astype(int).tolist()
            image = random.integers(0, 256, (height, width, 1 + i % 4), np.uint8)
            results = (
                cv2.resize(image, (columns, rows)).reshape(rows, columns, -1),
                with_pillow(image, (columns, rows), Image.Resampling.BILINEAR),
                with_pillow(image, (columns, rows), Image.Resampling.BICUBIC),
            )
            for way, wanted in enumerate(results):
                found = call("resize", np.empty_like(wanted), image, None, way)
                np.testing.assert_array_equal(found, wanted, f"filter {way} from {image.shape}")

    def test_nv12(self):
        frame = np.random.default_rng(1).integers(0, 256, (810, 960), np.uint8)
        rgb = cv2.cvtColor(frame, cv2.COLOR_YUV2RGB_NV12)
        for wanted in (rgb, cv2.resize(rgb, (417, 233))):
            planes = frame[:540], frame[540:].reshape(270, 480, 2)
            np.testing.assert_array_equal(call("resize", np.empty_like(wanted), *planes, 0), wanted)
