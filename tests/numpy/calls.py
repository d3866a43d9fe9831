"""Calls the functions of calls.cpp on NumPy arrays. HIPBLIT_CALLS names a build of that file."""

import ctypes
import os
from functools import cache
from typing import Any

import ml_dtypes
import numpy as np

# In the order of hipblit::dtype, from 1. To hipblit, a byte of the last holds two numbers.
NAMES = """bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 bfloat16 float32 float64
    float8_e4m3fn float8_e5m2 float8_e4m3fnuz float8_e5m2fnuz
    float8_e8m0fnu float4_e2m1fn"""
TYPES = [np.dtype(getattr(ml_dtypes, name, name)) for name in NAMES.split()]


@cache
def library() -> ctypes.CDLL:
    return ctypes.CDLL(os.environ["HIPBLIT_CALLS"])


def described(x: Any) -> Any:
    if not isinstance(x, np.ndarray):
        return x
    unused = [0] * (8 - x.ndim)
    fields = [
        x.ctypes.data,
        *np.lib.array_utils.byte_bounds(x),
        TYPES.index(x.dtype) + 1,
        x.ndim,
        *x.shape,
        *unused,
        *x.strides,
        *unused,
    ]
    return (ctypes.c_int64 * len(fields))(*fields)


def call(name: str, dst: Any, *arguments: Any) -> Any:
    function = getattr(library(), name)
    function.restype = ctypes.c_bool
    if not function(*map(described, (dst, *arguments))):
        raise ValueError(f"{name} refused its arguments")
    return dst
