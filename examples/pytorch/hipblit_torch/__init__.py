"""`cat` and `pad`, which take what `torch.cat` and `torch.nn.functional.pad` take."""

from pathlib import Path

import torch

torch.ops.load_library(next(Path(__file__).parent.glob("_operators*.so")))

cat = torch.ops.hipblit.cat.default
pad = torch.ops.hipblit.pad.default
