"""Builds for the GPUs that PyTorch was built for, ROCm's or CUDA's, and always for the CPU."""

from pathlib import Path

import torch
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CppExtension, CUDAExtension

has_gpu = bool(torch.version.hip or torch.version.cuda)
operators = (CUDAExtension if has_gpu else CppExtension)(
    "hipblit_torch._operators",
    ["operators.cpp", *(["on_gpu.cu"] if has_gpu else [])],
    include_dirs=[str(Path(__file__).resolve().parents[2] / "include")],
    define_macros=[("WITH_GPU", "1")] if has_gpu else [],
    extra_compile_args={"cxx": ["-O2", "-g0"], "nvcc": ["-O2"]},
)
setup(packages=["hipblit_torch"], ext_modules=[operators], cmdclass={"build_ext": BuildExtension})
