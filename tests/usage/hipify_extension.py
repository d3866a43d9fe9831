"""Rewrites a folder as torch.utils.cpp_extension does on ROCm. Usage: hipify_extension.py FOLDER"""

import sys
from pathlib import Path

from hipify import hipify_python  # type: ignore[import-not-found]

folder = Path(sys.argv[1]).resolve()
hipify_python.hipify(
    project_directory=str(folder),
    output_directory=str(folder),
    header_include_dirs=[str(folder / "include")],
    includes=[str(folder / "*")],
    extra_files=[str(folder / "main.cu")],
    is_pytorch_extension=True,
    hipify_extra_files_only=True,
)
