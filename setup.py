"""Builds hipblit_torch for the CPU, and for the GPU that PyTorch was built for.

HIPBLIT_BACKEND (hip, cuda or host) and HIPBLIT_ARCHITECTURES (such as "gfx942;gfx1100", or "90")
choose otherwise, and so do PyTorch's PYTORCH_ROCM_ARCH and TORCH_CUDA_ARCH_LIST. The compilers are
called directly, since PyTorch's own build would rewrite the headers for ROCm.
"""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCES = Path("python/src")
# These compile side by side.
FAMILIES = ("indexed", "single", "lists", "pages", "resizing", "specializing")


def find_compiler(name: str, home: str | None, package: str) -> str:
    found = shutil.which(name, path=os.pathsep.join([f"{home}/bin", os.environ["PATH"]]))
    return found or sys.exit(f"hipblit_torch needs {name}, which comes with {package}")


def architectures(backend: str) -> list[str]:
    import torch

    theirs = "PYTORCH_ROCM_ARCH" if backend == "hip" else "TORCH_CUDA_ARCH_LIST"
    named = os.environ.get("HIPBLIT_ARCHITECTURES") or os.environ.get(theirs, "")
    names = [name.removesuffix("+PTX").replace(".", "") for name in re.findall(r"[^;,\s]+", named)]
    cards = map(torch.cuda.get_device_properties, range(0 if names else torch.cuda.device_count()))
    names += [
        c.gcnArchName.split(":")[0] if backend == "hip" else f"{c.major}{c.minor}" for c in cards
    ]
    return sorted(set(names)) or sys.exit(
        "No GPU was found: name one in HIPBLIT_ARCHITECTURES, or set HIPBLIT_BACKEND=host"
    )


def check_version(compiler: str, pattern: str, theirs: str | None) -> None:
    """Another major version would load a second runtime, which does not know PyTorch's streams."""
    if theirs is None:
        return
    said = subprocess.run([compiler, "--version"], capture_output=True, text=True).stdout
    own = re.search(pattern + r" (\d+)\.\d+", said)
    if own and own[1] != theirs.split(".")[0]:
        sys.exit(f"{compiler} is of {own[0]}, but PyTorch was built with {theirs}")


def gpu_command(backend: str) -> list[str]:
    import torch
    from torch.utils.cpp_extension import CUDA_HOME, ROCM_HOME

    names = architectures(backend)
    if backend == "hip":
        hipcc = find_compiler("hipcc", ROCM_HOME, "ROCm")
        check_version(hipcc, "HIP version:", torch.version.hip)
        return [hipcc, "-fPIC", *(f"--offload-arch={name}" for name in names)]
    nvcc = find_compiler("nvcc", CUDA_HOME, "the CUDA toolkit")
    check_version(nvcc, "release", torch.version.cuda)
    codes = [f"-gencode=arch=compute_{name},code=sm_{name}" for name in names]
    return [nvcc, "-Xcompiler=-fPIC", *codes]


def runtime_compiler(compiler: str, backend: str) -> list[str]:
    """The linker's flags for NVRTC or hipRTC. Before ROCm 6, that is part of the runtime."""
    home = Path(compiler).resolve().parents[1]
    name = "nvrtc" if backend == "cuda" else "hiprtc"
    found = [*home.glob(f"lib*/lib{name}.so"), *home.glob(f"lib/*/lib{name}.so")]
    if not found:
        return [f"-l{name}"] if backend == "cuda" else []
    return [f"-L{found[0].parent}", "-Xlinker", f"-rpath={found[0].parent}", f"-l{name}"]


class Build(build_ext):  # type: ignore[misc]
    def build_extension(self, extension: Extension) -> None:
        try:
            import torch
        except ImportError as error:
            sys.exit(f"hipblit_torch needs PyTorch, and pip's --no-build-isolation: {error}")
        from torch.utils.cpp_extension import include_paths, library_paths

        if torch.__version__ < (2, 10):
            sys.exit(f"hipblit_torch needs PyTorch 2.10 or later, but this is {torch.__version__}")
        own = "hip" if torch.version.hip else ("cuda" if torch.version.cuda else "host")
        backend = os.environ.get("HIPBLIT_BACKEND", own)
        if backend not in ("hip", "cuda", "host"):
            sys.exit(f"HIPBLIT_BACKEND is '{backend}', but it must be hip, cuda or host")
        host = [find_compiler(os.environ.get("CXX", "c++"), None, "g++ or Clang")]
        host += ["-fPIC", "-fvisibility=hidden"]
        gpu = [] if backend == "host" else gpu_command(backend)

        commands = []
        for family in FAMILIES:
            source = str(SOURCES / f"{family}.cpp")
            if gpu:
                commands.append([*gpu, "-O2", "-x", "cu" if backend == "cuda" else "hip", source])
            commands.append([*host, "-O1", source])
        headers = [f"-isystem{path}" for path in include_paths()]
        commands.append(
            [
                *host,
                "-O2",
                *headers,
                *(["-DWITH_GPU"] if gpu else []),
                str(SOURCES / "operators.cpp"),
            ]
        )

        output = Path(self.get_ext_fullpath(extension.name))
        for folder in (Path(self.build_temp), output.parent):
            folder.mkdir(parents=True, exist_ok=True)
        objects = [f"{self.build_temp}/{i}.o" for i in range(len(commands))]
        common = ["-std=c++17", "-Iinclude", "-c", "-o"]
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            list(pool.map(lambda c, o: subprocess.check_call([*c, *common, o]), commands, objects))

        libraries = [f"-L{path}" for path in library_paths()] + ["-Xlinker", "--no-as-needed"]
        libraries += ["-ltorch_cpu"] + ([f"-ltorch_{own}"] if gpu and own != "host" else [])
        libraries += runtime_compiler(gpu[0], backend) if gpu else []
        subprocess.check_call([*(gpu or host), "-shared", *objects, *libraries, "-o", output])


if __name__ == "__main__":
    setup(
        ext_modules=[Extension("hipblit_torch._operators", [], py_limited_api=True)],
        cmdclass={"build_ext": Build},
    )
