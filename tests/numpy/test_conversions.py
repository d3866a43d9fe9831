"""Every pair of types against NumPy and ml_dtypes, with every code of the 8- and 16-bit ones."""

import ctypes
import itertools
import unittest
from pathlib import Path

import ml_dtypes
import numpy as np
from building import build

# In the order of hipblit::dtype, from 1.
NAMES = """bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 bfloat16 float32 float64
    float8_e4m3fn float8_e5m2 float8_e4m3fnuz float8_e5m2fnuz"""
TYPES = [np.dtype(getattr(ml_dtypes, name, name)) for name in NAMES.split()]


def codes_of(dtype):
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.itemsize <= 2:
        return np.arange(256**dtype.itemsize).astype(f"u{dtype.itemsize}").view(dtype)
    random = np.random.default_rng(1)
    bits = np.frombuffer(random.bytes(20000 * dtype.itemsize), dtype)
    if dtype.kind == "f":
        return np.concatenate(
            [
                bits,
                np.ldexp(random.normal(size=20000), random.integers(-26, 66, 20000)).astype(dtype),
            ]
        )
    return bits >> random.integers(0, 8 * dtype.itemsize, bits.size).astype(dtype)


def widest(values):
    return (values.astype(np.float32) if values.itemsize <= 2 else values).astype(np.longdouble)


def expected(values, to, toward_zero):
    exact = widest(values)
    if to.kind in "iu" and values.dtype.kind in "iu":
        return values.astype(to)
    if to.kind in "iu":
        whole = np.trunc(exact) if toward_zero else np.rint(exact)
        return np.clip(np.nan_to_num(whole), np.iinfo(to).min, np.iinfo(to).max).astype(to)
    if to.itemsize > 2 or to.kind == "b":
        return exact.astype(to)
    # ml_dtypes goes through float32, and so would round twice unless that step is made odd.
    near = exact.astype(np.float32)
    inexact = (near != exact) & ~np.isnan(exact)
    odd = (near.view(np.uint32) - (abs(near) > abs(exact))) | 1
    return np.where(inexact, odd.view(np.float32), near).astype(to)


class Conversions(unittest.TestCase):
    def test_every_pair(self):
        library = ctypes.CDLL(build(Path(__file__).with_name("convert.cpp"), "-shared", "-fPIC"))
        library.convert.restype = ctypes.c_bool
        library.convert.argtypes = [ctypes.c_void_p, ctypes.c_int] * 2 + [
            ctypes.c_int64,
            ctypes.c_bool,
        ]
        for (i, to), (k, source) in itertools.product(enumerate(TYPES, 1), repeat=2):
            values = codes_of(source)
            for toward_zero in (False, True) if to.kind in "iu" else (False,):
                with self.subTest(f"{source} to {to}"), np.errstate(all="ignore"):
                    found = np.empty(values.size, to)
                    self.assertTrue(
                        library.convert(
                            found.ctypes.data, i, values.ctypes.data, k, values.size, toward_zero
                        )
                    )
                    found, wanted = widest(found), widest(expected(values, to, toward_zero))
                    np.testing.assert_array_equal(found, wanted)
                    np.testing.assert_array_equal(
                        np.signbit(found[found == 0]), np.signbit(wanted[found == 0])
                    )
