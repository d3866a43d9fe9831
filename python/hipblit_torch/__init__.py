"""hipblit's calls for PyTorch. They run on the tensors' device and its current stream."""

from ._caches import (
    copy_indexed,
    gather_pages,
    quantize_dynamic,
    scatter_dynamic,
    write_kv,
    write_kv_dynamic,
)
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
)
from ._resizing import Placement, Yuv420, crop_and_resize, letterbox, resize, resize_and_stack
from ._specializing import specialize, specializer_state

__version__ = "0.4.0"

__all__ = [
    "Placement",
    "Yuv420",
    "cat",
    "copy",
    "copy_indexed",
    "crop",
    "crop_and_resize",
    "dequantize",
    "gather",
    "gather_pages",
    "letterbox",
    "pack_sequences",
    "pad",
    "pad_and_stack",
    "pad_sequences",
    "quantize",
    "quantize_dynamic",
    "resize",
    "resize_and_stack",
    "scatter",
    "scatter_dynamic",
    "specialize",
    "specializer_state",
    "write_kv",
    "write_kv_dynamic",
]
