"""Checks a demo's PNG of opaque images. Usage: compare_with_opencv.py OUTPUT IMAGE..."""

import sys

import cv2
import numpy as np

MARGIN = 48
MODES = (
    cv2.BORDER_CONSTANT,
    cv2.BORDER_REPLICATE,
    cv2.BORDER_REFLECT,
    cv2.BORDER_REFLECT_101,
    cv2.BORDER_WRAP,
)


def main() -> int:
    output, *paths = sys.argv[1:]
    sheet = cv2.imread(output)
    images = [cv2.imread(path) for path in paths]
    height = max(image.shape[0] for image in images)

    # JPEG decoders differ in their last bits, so those pixels are taken from the first row.
    left = 0
    for i, path in enumerate(paths):
        rows, columns = images[i].shape[:2]
        if not path.lower().endswith(".png"):
            images[i] = sheet[(height - rows + 8) // 2 + MARGIN :, left + 4 + MARGIN :][
                :rows, :columns
            ].copy()
        left += columns + 2 * MARGIN + 8

    strips = []
    for mode in MODES:
        tiles = []
        for image in images:
            framed = cv2.copyMakeBorder(image, *[MARGIN] * 4, mode, value=(20, 120, 230))
            spare = height - image.shape[0] + 8
            tiles.append(
                cv2.copyMakeBorder(
                    framed,
                    spare // 2,
                    spare - spare // 2,
                    4,
                    4,
                    cv2.BORDER_CONSTANT,
                    value=(114,) * 3,
                )
            )
        strips.append(cv2.hconcat(tiles))
    equal = np.array_equal(sheet, cv2.hconcat(strips) if len(images) == 1 else cv2.vconcat(strips))
    verdict = "equals" if equal else "DIFFERS FROM"
    print(f"{output} {verdict} OpenCV {cv2.__version__}'s, over {sheet.size} bytes")
    return 0 if equal else 1


if __name__ == "__main__":
    sys.exit(main())
