"""The examples check their own results."""

import importlib.util
import subprocess
import sys
import unittest
from pathlib import Path

import torch

EXAMPLES = Path(__file__).parents[1] / "examples"


@unittest.skipUnless(torch.cuda.is_available(), "the examples need a GPU")
class Examples(unittest.TestCase):
    def test_paged_kv(self):
        subprocess.check_call([sys.executable, EXAMPLES / "paged_kv.py"])

    def test_clip(self):
        for name in ("transformers", "torchvision", "skimage"):
            if importlib.util.find_spec(name) is None:
                self.skipTest(f"{name} is not installed")
        subprocess.check_call([sys.executable, EXAMPLES / "clip.py"])
