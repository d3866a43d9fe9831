"""Computed scales and the MX formats, bit for bit against ml_dtypes and the formulas."""

import itertools
import unittest

import ml_dtypes
import numpy as np
from calls import TYPES, call

E8M0, E2M1 = TYPES[17:]
CODES, VALUES = [TYPES[1], *TYPES[13:17], E2M1], TYPES[9:12]
RULES = ("exact", "power_of_two", "ocp_mx")


def largest_of(code):
    return np.float32(127 if code == np.int8 else ml_dtypes.finfo(code).max)


def scales_of(x, code, rule):
    most = np.abs(x.astype(np.float32)).max(-1, keepdims=True)
    scales = np.maximum(most, np.float32(1e-10)) / largest_of(code)
    if rule == "power_of_two":
        scales = np.exp2(np.ceil(np.log2(scales.astype(np.float64))))
    if rule == "ocp_mx":
        powers = np.floor(np.log2(most.astype(np.float64))) - np.floor(np.log2(largest_of(code)))
        scales = np.exp2(np.maximum(powers, -127))
    return np.where(np.isfinite(most), scales, np.nan).astype(np.float32)


def bytes_of(quotients, code):
    """Saturated, and in pairs if they have 4 bits."""
    if code in (np.int8, E2M1):
        quotients = np.nan_to_num(quotients, nan=0)
    if code == np.int8:
        return np.rint(quotients).clip(-128, 127).astype(code).view(np.uint8)
    codes = quotients.clip(-largest_of(code), largest_of(code)).astype(code).view(np.uint8)
    return codes[..., ::2] | codes[..., 1::2] << 4 if code == E2M1 else codes


def groups_of(value, length):
    """Eighths give ties. They are of every size, with some zeros, NaN and infinities."""
    random, limits = np.random.default_rng(length), ml_dtypes.finfo(value)
    powers = np.arange(limits.minexp - limits.nmant - 8, limits.maxexp - 4)[:, None]
    x = random.integers(-96, 97, (3, len(powers), length)) / 8 * np.exp2(powers)
    x[1, :, 0] = 12 * np.exp2(powers[:, 0])  # which makes an exact scale of e2m1 a power of two
    x[2] *= random.uniform(0.5, 1, x[2].shape)
    x[0, 20], x[0, 21, -1], x[0, 22, 0], x[0, 23, 1] = -0.0, np.nan, np.inf, -np.inf
    return x.reshape(-1, length).astype(value)


def cases():
    """Each source and rule, and the codes and the scales that they should give."""
    with np.errstate(all="ignore"):
        for value, length, code, rule in itertools.product(VALUES, (16, 30, 32, 160), CODES, RULES):
            x = groups_of(value, length)
            scales = scales_of(x, code, rule)
            codes = bytes_of(x.astype(np.float32) / scales, code).view(code)
            for scale_type in (np.float32, E8M0)[: 1 if rule == "exact" else 2]:
                yield x, rule, codes, scales.astype(scale_type)


def assert_same_bits(found, wanted):
    np.testing.assert_array_equal(found.view(np.uint8), wanted.view(np.uint8))


class Scales(unittest.TestCase):
    def test_computed(self):
        for x, rule, codes, scales in cases():
            with self.subTest(f"{x.dtype} {x.shape} to {codes.dtype}, {rule} in {scales.dtype}"):
                found = np.empty_like(scales)
                own = call("compute_scales", np.empty_like(codes), x, found, RULES.index(rule))
                assert_same_bits(found, scales)
                assert_same_bits(own, codes)

    def test_every_half_to_e2m1_and_back(self):
        for value in VALUES[:2]:
            x = np.arange(65536, dtype=np.uint16).view(value)
            wanted = bytes_of(x.astype(np.float32), E2M1)
            assert_same_bits(call("convert", np.empty(32768, E2M1), x, 0), wanted)
        pairs = np.arange(256, dtype=np.uint8)
        halves = np.stack([pairs % 16, pairs // 16], -1).ravel().view(E2M1)
        found = call("convert", np.empty(512, np.float32), pairs.view(E2M1), 0)
        assert_same_bits(found, halves.astype(np.float32))

    def test_e8m0(self):
        codes = np.arange(256, dtype=np.uint8).view(E8M0)
        found = call("convert", np.empty(256, np.float32), codes, 0)
        assert_same_bits(found, codes.astype(np.float32))
        bits = (np.arange(65536, dtype=np.uint32) << 16)[:, None] + np.uint32([0, 1, 0xFFFF])
        x = bits.ravel().view(np.float32)
        with np.errstate(all="ignore"):
            assert_same_bits(call("make_e8m0", np.empty(len(x), E8M0), x), x.astype(E8M0))
