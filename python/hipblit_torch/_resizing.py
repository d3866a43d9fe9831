"""Resizes of uint8 that give the bytes of OpenCV, Pillow or PyTorch."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import torch
from torch import Tensor

from ._arguments import Factors, factors, fixed, number_of
from ._operator import returning

FILTERS = (
    *("opencv_linear", "pillow_bilinear", "pillow_bicubic", "torch_bilinear", "torch_bicubic"),
    *("pillow12_bilinear", "pillow12_bicubic"),
    *("opencv_nearest", "torch_nearest", "torch_nearest_exact"),
)
MATRICES = ("bt601_limited", "bt601_full", "bt709_limited", "bt709_full")

_resize, _resize_and_stack = returning("resize"), returning("resize_and_stack")
_crop_and_resize = returning("crop_and_resize")


class Yuv420(NamedTuple):
    """An RGB image, from luma [H, W] and chroma [(H + 1) // 2, (W + 1) // 2, 2] with U first.

    Both may have a leading axis of frames. `matrix` is bt601_limited, bt601_full, bt709_limited or
    bt709_full, as the video's stream says.
    """

    luma: Tensor
    chroma: Tensor
    matrix: str


class Placement(NamedTuple):
    """An image is resized to `height` x `width`, and its corner goes to (`top`, `left`).

    If it is `mirrored`, the resized image is first flipped from left to right.
    """

    height: int
    width: int
    top: int = 0
    left: int = 0
    mirrored: bool = False


Image: TypeAlias = Tensor | Yuv420
Fill: TypeAlias = float | Sequence[float]


def letterbox(source: Sequence[int], size: Sequence[int]) -> Placement:
    """Ultralytics' rule, for an image and a canvas whose (height, width) these are."""
    if any(side < 1 for side in (*source, *size)):
        raise ValueError(f"letterbox: the sides {list(source)} and {list(size)} must be positive")
    ratio = torch.sym_min(size[0] / source[0], size[1] / source[1])
    height, width = (torch.sym_max(round(side * ratio), 1) for side in source)
    return Placement(height, width, (size[0] - height) // 2, (size[1] - width) // 2)


def _planes_of(image: Image) -> tuple[Tensor, Tensor | None, int]:
    """Its pixels, its chroma, and the number of its matrix or -1."""
    if isinstance(image, Yuv420):
        return image.luma, image.chroma, number_of("matrix", image.matrix, MATRICES)
    return image, None, -1


def _numbers_of(given: Placement) -> tuple[int, ...]:
    place = Placement(*given)
    return *place[:4], 1 if place.mirrored else 0


def _fill_of(fill: Fill) -> list[float]:
    values = fill.tolist() if hasattr(fill, "tolist") else fill
    return [float(fixed(x)) for x in (values if isinstance(values, Sequence) else [values])]


def resize(
    x: Image,
    size: Sequence[int],
    filter: str = "torch_bilinear",
    *,
    dtype: torch.dtype | None = None,
    gain: Factors = None,
    bias: Factors = None,
    out: Tensor | None = None,
) -> Tensor:
    """Resizes [N, C, H, W] or [C, H, W] of uint8, with any strides, to (height, width).

    `filter` is opencv_linear; the bilinear or bicubic of pillow_, pillow12_ or torch_, which
    antialias; or opencv_nearest, torch_nearest or torch_nearest_exact.
    Each byte becomes `byte * gain + bias` in `dtype`, with a number for all channels or for each.
    A float among them makes the result a float by default. A channels_last `x` gives such a result.
    """
    planes = _planes_of(x)
    dtype, given = factors(gain, bias, planes[0], dtype, out)
    return _resize(out, dtype, *planes, size, number_of("filter", filter, FILTERS), *given)


def resize_and_stack(
    images: Sequence[Image],
    size: Sequence[int],
    placements: Sequence[Placement] | None = None,
    filter: str = "torch_bilinear",
    *,
    fill: Fill = 0,
    after_conversion: bool = False,
    dtype: torch.dtype | None = None,
    gain: Factors = None,
    bias: Factors = None,
    out: Tensor | None = None,
) -> Tensor:
    """Resizes images of any sizes and formats into one batch, as `resize` does.

    Each fills its item, or goes where its placement says. The rest of the item is `fill`: a byte,
    or one for each channel, which is converted as a pixel is. With `after_conversion` it is instead
    a value of the result.
    """
    if not len(images):
        raise ValueError("resize_and_stack: there are no images")
    described = [_planes_of(image) for image in images]
    planes = [plane for one in described for plane in one[:2] if plane is not None]
    numbers = None if placements is None else [n for one in placements for n in _numbers_of(one)]
    dtype, given = factors(gain, bias, planes[0], dtype, out)
    way = number_of("filter", filter, FILTERS), _fill_of(fill), after_conversion
    matrices = [one[2] for one in described]
    return _resize_and_stack(out, dtype, planes, matrices, size, numbers, *way, *given)


def crop_and_resize(
    frames: Image,
    boxes: Tensor,
    size: Sequence[int],
    filter: str = "opencv_linear",
    *,
    fill: Fill = 0,
    dtype: torch.dtype | None = None,
    gain: Factors = None,
    bias: Factors = None,
    out: Tensor | None = None,
) -> Tensor:
    """Cuts each box from its frame and resizes it, with any filter but PyTorch's antialiased ones.

    `boxes` is [N, 5]: frame, x0, y0, x1, y1, each rounded down. A sixth number, unless it is 0,
    mirrors the result. Pixels outside the frame are `fill`, a byte or one for each channel, and so
    is all of a box that is empty or not finite.
    """
    planes = _planes_of(frames)
    dtype, given = factors(gain, bias, planes[0], dtype, out)
    way = number_of("filter", filter, FILTERS)
    return _crop_and_resize(out, dtype, *planes, boxes, size, way, _fill_of(fill), *given)
