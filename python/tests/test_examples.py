"""The examples check their own results."""

import importlib.util
import runpy
import subprocess
import sys
import unittest
from pathlib import Path
from unittest import mock

import torch

EXAMPLES = Path(__file__).parents[1] / "examples"


class Formats(unittest.TestCase):
    def test_only_an_mi300_takes_fnuz(self):
        with mock.patch("sys.path", [str(EXAMPLES), *sys.path]):
            float8_of = runpy.run_path(str(EXAMPLES / "paged_kv.py"))["float8_of"]
        self.assertEqual(float8_of("gfx942:sramecc+:xnack-"), torch.float8_e4m3fnuz)
        for architecture in ("gfx950", "gfx1201", ""):
            self.assertEqual(float8_of(architecture), torch.float8_e4m3fn)


@unittest.skipUnless(torch.cuda.is_available(), "the examples need a GPU")
class Examples(unittest.TestCase):
    def test_paged_kv(self):
        subprocess.check_call([sys.executable, EXAMPLES / "paged_kv.py"])

    def test_clip(self):
        for name in ("transformers", "torchvision", "skimage"):
            if importlib.util.find_spec(name) is None:
                self.skipTest(f"{name} is not installed")
        subprocess.check_call([sys.executable, EXAMPLES / "clip.py"])
