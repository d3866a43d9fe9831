"""Photographs into a detector's batch, against Ultralytics' rule carried out with OpenCV."""

import importlib.util
import unittest

import hipblit_torch as hb
import numpy as np
import torch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
HAS_PACKAGES = all(importlib.util.find_spec(name) for name in ("cv2", "skimage"))


def with_opencv(photo, height, width):
    import cv2

    ratio = min(height / photo.shape[0], width / photo.shape[1])
    rows, columns = (round(side * ratio) for side in photo.shape[:2])
    top, left = (height - rows) // 2, (width - columns) // 2
    canvas = np.full((height, width, 3), 114, np.uint8)
    canvas[top : top + rows, left : left + columns] = cv2.resize(photo, (columns, rows))
    return torch.from_numpy(canvas).permute(2, 0, 1)


@unittest.skipUnless(HAS_PACKAGES, "OpenCV or scikit-image is not installed")
class Letterbox(unittest.TestCase):
    def test_photographs(self):
        from skimage import data

        photos = [data.astronaut(), data.chelsea(), data.coffee(), data.rocket()]
        images = [torch.from_numpy(photo).to(DEVICE).permute(2, 0, 1) for photo in photos]
        for size in ((640, 640), (256, 416)):
            placements = [hb.letterbox(photo.shape[:2], size) for photo in photos]
            found = hb.resize_and_stack(images, size, placements, "opencv_linear", fill=114)
            wanted = torch.stack([with_opencv(photo, *size) for photo in photos])
            torch.testing.assert_close(found.cpu(), wanted, rtol=0, atol=0)
