"""What setup.py makes of the environment, with a script in place of hipcc."""

import os
import runpy
import tempfile
import unittest
from pathlib import Path
from unittest import mock

SETUP = runpy.run_path(str(Path(__file__).parents[2] / "setup.py"))


class Setup(unittest.TestCase):
    def command(self, hip, **environment):
        with tempfile.TemporaryDirectory() as home:
            hipcc = Path(home, "bin", "hipcc")
            hipcc.parent.mkdir()
            hipcc.write_text("#!/bin/sh\necho 'HIP version: 6.4.43482'\n")
            hipcc.chmod(0o755)
            with (
                mock.patch("torch.utils.cpp_extension.ROCM_HOME", home),
                mock.patch("torch.version.hip", hip),
                mock.patch.dict(os.environ, {"HIPBLIT_ARCHITECTURES": "", **environment}),
            ):
                return SETUP["gpu_command"]("hip")[2:]

    def test_pytorchs_architectures(self):
        found = self.command("6.3.1", PYTORCH_ROCM_ARCH="gfx942;gfx90a gfx950")
        self.assertEqual(found, [f"--offload-arch=gfx{n}" for n in ("90a", "942", "950")])
        found = self.command("6.4.0", PYTORCH_ROCM_ARCH="gfx942", HIPBLIT_ARCHITECTURES="gfx1100")
        self.assertEqual(found, ["--offload-arch=gfx1100"])

    def test_another_major_version(self):
        with self.assertRaisesRegex(SystemExit, r"6\.4, but PyTorch was built with 7\.1"):
            self.command("7.1.0", PYTORCH_ROCM_ARCH="gfx942")
