"""Resizes of uint8 that give the bytes of OpenCV, Pillow or PyTorch."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import torch
from torch import Tensor

from ._library import Factors, factors, number_of, ops, output, refuse_gradients

FILTERS = ("opencv_linear", "pillow_bilinear", "pillow_bicubic", "torch_bilinear", "torch_bicubic")
MATRICES = ("bt601_limited", "bt601_full", "bt709_limited", "bt709_full")

_resize_into = ops.resize_into.default


class Yuv420(NamedTuple):
    """An RGB image, from luma [H, W] and chroma [(H + 1) // 2, (W + 1) // 2, 2] with U first.

    Both may have a leading axis of frames.
    """

    luma: Tensor
    chroma: Tensor
    matrix: str = "bt601_limited"


class Placement(NamedTuple):
    """An image is resized to `height` x `width`, and its corner goes to (`top`, `left`)."""

    height: int
    width: int
    top: int = 0
    left: int = 0


Image: TypeAlias = Tensor | Yuv420


def letterbox(source: Sequence[int], size: Sequence[int]) -> Placement:
    """Ultralytics' rule, for an image and a canvas whose (height, width) these are."""
    if min(*source, *size) < 1:
        raise ValueError(f"letterbox: the sides {list(source)} and {list(size)} must be positive")
    ratio = min(size[0] / source[0], size[1] / source[1])
    height, width = (max(round(side * ratio), 1) for side in source)
    return Placement(height, width, (size[0] - height) // 2, (size[1] - width) // 2)


def _planes_of(image: Image) -> tuple[Tensor, Tensor | None, int, list[int]]:
    """Its pixels, chroma and matrix, and its axes up to the channels."""
    if isinstance(image, Yuv420):
        refuse_gradients(image.luma, image.chroma)
        return (
            image.luma,
            image.chroma,
            number_of("matrix", image.matrix, MATRICES),
            [*image.luma.shape[:-2], 3],
        )
    refuse_gradients(image)
    if image.dtype != torch.uint8:
        raise TypeError(f"only uint8 is resized, not {image.dtype}")
    if image.dim() not in (3, 4) or not 1 <= image.shape[-3] <= 4:
        raise ValueError(
            f"an image is [N, C, H, W] or [C, H, W] with 1 to 4 channels, not {list(image.shape)}"
        )
    return image, None, -1, list(image.shape[:-2])


def _sides(size: Sequence[int]) -> Sequence[int]:
    if len(size) != 2 or not all(1 <= side <= 32768 for side in size):
        raise ValueError(
            f"the size must be (height, width), each from 1 to 32768, not {list(size)}"
        )
    return size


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

    `filter` is opencv_linear, pillow_bilinear, pillow_bicubic, torch_bilinear or torch_bicubic.
    Each byte becomes `byte * gain + bias` in `dtype`, with a number for all channels or for each.
    """
    pixels, chroma, matrix, leading = _planes_of(x)
    out = output(out, pixels, [*leading, *_sides(size)], dtype)
    way = number_of("filter", filter, FILTERS)
    _resize_into(out, pixels, chroma, matrix, None, way, 0, factors(gain), factors(bias))
    return out


def resize_and_stack(
    images: Sequence[Image],
    size: Sequence[int],
    placements: Sequence[Placement] | None = None,
    filter: str = "torch_bilinear",
    *,
    fill: int = 0,
    dtype: torch.dtype | None = None,
    gain: Factors = None,
    bias: Factors = None,
    out: Tensor | None = None,
) -> Tensor:
    """Resizes images of any sizes and formats into one batch, as `resize` does.

    Each fills its item, or goes where its placement says. The rest of the item is the byte `fill`.
    """
    if not images:
        raise ValueError("resize_and_stack: there are no images")
    described = [_planes_of(image) for image in images]
    planes = [plane for one in described for plane in one[:2] if plane is not None]
    out = output(out, planes[0], [len(images), described[0][3][-1], *_sides(size)], dtype)
    places = [Placement(*size)] * len(images) if placements is None else placements
    numbers = [number for place in places for number in Placement(*place)]
    way = number_of("filter", filter, FILTERS)
    ops.resize_and_stack_into.default(
        out, planes, [one[2] for one in described], numbers, way, fill, factors(gain), factors(bias)
    )
    return out


def crop_and_resize(
    frames: Image,
    boxes: Tensor,
    size: Sequence[int],
    filter: str = "opencv_linear",
    *,
    fill: int = 0,
    dtype: torch.dtype | None = None,
    gain: Factors = None,
    bias: Factors = None,
    out: Tensor | None = None,
) -> Tensor:
    """Cuts each box from its frame and resizes it, with any filter but the `torch_` ones.

    `boxes` is [N, 5]: frame, x0, y0, x1, y1, each rounded down. Pixels outside the frame are
    `fill`, and so is all of a box that is empty or not finite.
    """
    pixels, chroma, matrix, leading = _planes_of(frames)
    refuse_gradients(boxes)
    out = output(out, pixels, [*boxes.shape[:1], leading[-1], *_sides(size)], dtype)
    way = number_of("filter", filter, FILTERS)
    _resize_into(out, pixels, chroma, matrix, boxes, way, fill, factors(gain), factors(bias))
    return out
