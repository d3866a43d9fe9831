"""hipblit's calls for PyTorch. They run on the tensors' device and its current stream."""

from ._differentiable import cat, pad
from ._moving import (
    copy,
    crop,
    dequantize,
    gather,
    pack_sequences,
    pad_and_stack,
    pad_sequences,
    quantize,
    scatter,
    write_kv,
)
from ._resizing import Placement, Yuv420, crop_and_resize, letterbox, resize, resize_and_stack

__version__ = "0.4.0"

__all__ = [
    "Placement",
    "Yuv420",
    "cat",
    "copy",
    "crop",
    "crop_and_resize",
    "dequantize",
    "gather",
    "letterbox",
    "pack_sequences",
    "pad",
    "pad_and_stack",
    "pad_sequences",
    "quantize",
    "resize",
    "resize_and_stack",
    "scatter",
    "write_kv",
]
