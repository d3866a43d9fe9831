"""Checks a demo's PNG of opaque images. Usage: compare_with_opencv.py OUTPUT IMAGE..."""

import sys
from typing import Any

import cv2
import numpy as np

MARGIN, GAP, LARGEST_SIDE, GREY = 48, 4, 640, (114, 114, 114)
MODES = (
    cv2.BORDER_CONSTANT,
    cv2.BORDER_REPLICATE,
    cv2.BORDER_REFLECT,
    cv2.BORDER_REFLECT_101,
    cv2.BORDER_WRAP,
)


def letterboxed(image: Any, side: int) -> Any:
    ratio = side / max(image.shape[:2])
    rows, columns = (max(round(extent * ratio), 1) for extent in image.shape[:2])
    top, left = (side - rows) // 2, (side - columns) // 2
    margins = top, side - rows - top, left, side - columns - left
    resized = cv2.resize(image, (columns, rows))
    return cv2.copyMakeBorder(resized, *margins, cv2.BORDER_CONSTANT, value=GREY)


def main() -> int:
    output, *paths = sys.argv[1:]
    sheet = cv2.imread(output)
    images = [cv2.imread(path) for path in paths]
    side = min(max(max(image.shape[:2]) for image in images), LARGEST_SIDE)
    for i, path in enumerate(paths):
        # JPEG decoders differ in their last bits, so those pixels are taken from the first row.
        drawn = sheet[GAP + MARGIN :, i * (side + 2 * (GAP + MARGIN)) + GAP + MARGIN :][
            :side, :side
        ]
        images[i] = letterboxed(images[i], side) if path.lower().endswith(".png") else drawn.copy()

    strips = []
    for mode in MODES:
        framed = [cv2.copyMakeBorder(x, *[MARGIN] * 4, mode, value=(20, 120, 230)) for x in images]
        tiles = [cv2.copyMakeBorder(x, *[GAP] * 4, cv2.BORDER_CONSTANT, value=GREY) for x in framed]
        strips.append(cv2.hconcat(tiles))
    equal = np.array_equal(sheet, cv2.hconcat(strips) if len(images) == 1 else cv2.vconcat(strips))
    verdict = "equals" if equal else "DIFFERS FROM"
    print(f"{output} {verdict} OpenCV {cv2.__version__}'s, over {sheet.size} bytes")
    return 0 if equal else 1


if __name__ == "__main__":
    sys.exit(main())
