"""torch.cat and torch.nn.functional.pad by hipblit, on the current stream. No gradients."""

import ctypes
from collections.abc import Sequence
from typing import Any

import torch

MODES = {"constant": 0, "replicate": 1, "symmetric": 2, "reflect": 3, "circular": 4}


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("element_bytes", ctypes.c_size_t),
        ("rank", ctypes.c_size_t),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
    )


def _ints(values: Sequence[int]) -> ctypes.Array[ctypes.c_int64]:
    return (ctypes.c_int64 * len(values))(*values)


def _describe(tensors: Sequence[torch.Tensor], like: torch.Tensor) -> ctypes.Array[_Tensor]:
    if any(not t.is_cuda or t.device != like.device or t.dtype != like.dtype for t in tensors):
        raise ValueError("the tensors must have one dtype and be on one GPU")
    described = [
        _Tensor(t.data_ptr(), t.element_size(), t.dim(), _ints(t.shape), _ints(t.stride()))
        for t in tensors
    ]
    return (_Tensor * len(tensors))(*described)


class Operators:
    """The operators in the library that CMake builds from operators.cpp."""

    def __init__(self, path: str) -> None:
        self._library = ctypes.CDLL(path)

    def cat(self, tensors: Sequence[torch.Tensor], dim: int = 0) -> torch.Tensor:
        shape = list(tensors[0].shape)
        shape[dim] = sum(t.shape[dim] for t in tensors)
        out = tensors[0].new_empty(shape)
        return self._call("hipblit_cat", out, _describe(tensors, out), len(tensors), dim)

    def pad(self, tensor: torch.Tensor, pad: Sequence[int], mode: str = "constant") -> torch.Tensor:
        """As in PyTorch, `pad` is pairs from the last axis backwards. The constant is zero."""
        margins = [*pad, *[0] * (2 * tensor.dim() - len(pad))]
        before, after = margins[-2::-2], margins[::-2]
        out = tensor.new_empty(
            [sum(parts) for parts in zip(before, tensor.shape, after, strict=True)]
        )
        return self._call(
            "hipblit_pad", out, _describe([tensor], out), _ints(before), _ints(after), MODES[mode]
        )

    def _call(self, name: str, out: torch.Tensor, *arguments: Any) -> torch.Tensor:
        function = getattr(self._library, name)
        function.restype = ctypes.c_char_p
        with torch.cuda.device(out.device):
            stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)
            message = function(_describe([out], out), *arguments, stream)
        if message:
            raise ValueError(message.decode())
        return out
