"""Compiles C++ with hipblit on the include path."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
BUILD = ROOT / "build" / "numpy"


def build(source: Path, *flags: str) -> Path:
    output = BUILD / source.stem
    include = f"-I{ROOT / 'include'}"
    subprocess.run(["c++", "-std=c++17", include, *flags, source, "-o", output], check=True)
    return output
