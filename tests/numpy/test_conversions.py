"""Every pair of types against NumPy and ml_dtypes, with every code of the 8- and 16-bit ones."""

import itertools
import unittest

import numpy as np
from calls import TYPES, call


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
        for to, source in itertools.product(TYPES[:17], repeat=2):
            values = codes_of(source)
            for toward_zero in (False, True) if to.kind in "iu" else (False,):
                with self.subTest(f"{source} to {to}"), np.errstate(all="ignore"):
                    found = call("convert", np.empty(values.size, to), values, toward_zero)
                    found, wanted = widest(found), widest(expected(values, to, toward_zero))
                    np.testing.assert_array_equal(found, wanted)
                    np.testing.assert_array_equal(
                        np.signbit(found[found == 0]), np.signbit(wanted[found == 0])
                    )
