"""Checks hipblit's kernels in AMDGPU assembly.

Usage: read_amd_assembly.py kernels FILE.s...
       read_amd_assembly.py helpers FILE.s...
       read_amd_assembly.py offsets FILE.s <PACKER_OUTPUT
"""

import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import yaml

Kernel = dict[str, Any]

EXPECTED = {
    "buffer_copy",
    "elementwise",
    "rows",
    "tiled",
    "groups",
    "resize_linear",
    "resize_antialiased",
    "batch_reset",
    "batch_groups",
    "batch_shares",
}
MOVES_NO_VECTORS = {"batch_reset", "resize_linear", "resize_antialiased"}
DTYPE_BYTES = (0, 1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8, 1, 1, 1, 1)  # in the order of hb::dtype
WIDTHS = {8: "dwordx2|b64", 16: "dwordx4|b128"}


def kernels_in(assembly: str) -> list[Kernel]:
    metadata = assembly.split(".amdgpu_metadata")[1].split(".end_amdgpu_metadata")[0]
    return list(yaml.safe_load(metadata.strip())["amdhsa.kernels"])


def half_occupancy_registers(architecture: str) -> int:
    """The most vector registers for each lane that leave room for half of the waves."""
    if architecture in ("gfx90a", "gfx942", "gfx950"):
        return 512 // 4
    return {"gfx1030": 1024 // 8, "gfx1100": 1536 // 8, "gfx1201": 1536 // 8}[architecture]


def vector_bytes(name: str, kind: str) -> tuple[int, int]:
    """What a kernel's threads should load, and store, in one access; 0 if that may be a lane."""
    if kind in MOVES_NO_VECTORS or re.search("any_format|one_of|paired_op", name):
        return 0, 0
    if kind == "groups":
        return (0, 0) if "groups_kernel<1," in name else (16, 0)
    if kind not in ("elementwise", "rows", "tiled"):
        return 16, 16
    lanes = int(re.findall(r">, (\d+)(?:, \d+)*>", name)[-1])
    if "transposing" in name:
        return (8, 8) if "transposing<1>" in name else (16, 16)
    sizes = [DTYPE_BYTES[int(number)] for number in re.findall(r"dtype\)(\d+)", name)]
    if not sizes:
        sizes = 2 * [int(re.findall(r"(?:verbatim|requantizing_op)<\d+, (\d+)>", name)[0])]
    stored, loaded = (min(lanes * size, 16) for size in sizes)
    return 16 if kind == "tiled" else loaded, stored


def faults_of(kernel: Kernel, name: str, kind: str, code: str, architecture: str) -> list[str]:
    loaded, stored = vector_bytes(name, kind)

    def lacks(access: str, width: int, policy: str = "") -> bool:
        return width in WIDTHS and not re.search(
            f"global_{access}_({WIDTHS[width]}) {policy}", code
        )

    checks = {
        "uses scratch memory": kernel[".private_segment_fixed_size"] > 0 or "s_swappc" in code,
        "has arguments past 4,096 bytes": kernel[".kernarg_segment_size"] > 4096,
        "has too many registers": kernel[".vgpr_count"] > half_occupancy_registers(architecture),
        f"has no {loaded}-byte load": loaded == 16 and lacks("load", loaded),
        f"has no {stored}-byte store": lacks("store", stored),
        "has lost its non-temporal store": lacks("store", stored, r".*\b(slc|nt|TH_STORE_NT)\b"),
    }
    return [fault for fault, found in checks.items() if found]


def check_kernels(path: Path) -> list[str]:
    assembly, architecture = path.read_text(), path.stem
    kernels = kernels_in(assembly)
    faults, kinds = [], set()
    for kernel in kernels:
        symbol = kernel[".name"]
        name = subprocess.check_output(["c++filt", "-p", symbol], text=True).strip()
        kind = re.findall(r"(\w+)_kernel\b", name)[-1]
        kinds.add(kind)
        code = assembly.split(f"\n{symbol}:")[1].split(".Lfunc_end")[0]
        faults += [
            f"{architecture}: {name} {fault}"
            for fault in faults_of(kernel, name, kind, code, architecture)
        ]
    if kinds != EXPECTED:
        faults.append(f"{architecture}: missing or unknown kernels: {sorted(kinds ^ EXPECTED)}")
    registers = max(kernel[".vgpr_count"] for kernel in kernels)
    arguments = max(kernel[".kernarg_segment_size"] for kernel in kernels)
    print(
        f"{architecture}: {len(kernels)} kernels, "
        f"at most {registers} registers and {arguments} bytes of arguments"
    )
    return faults


def check_helpers(path: Path) -> list[str]:
    """Users' kernels that call the helpers must need no scratch memory either."""
    kernels = kernels_in(path.read_text())
    print(f"{path.stem}: {len(kernels)} kernels")
    return [
        f"{path.stem}: {kernel['.name']} uses scratch memory"
        for kernel in kernels
        if kernel[".private_segment_fixed_size"] > 0
    ]


def check_offsets(path: Path) -> list[str]:
    emitted = {}
    for kernel in kernels_in(path.read_text()):
        own = [arg for arg in kernel[".args"] if not arg[".value_kind"].startswith("hidden")]
        emitted[kernel[".name"]] = [arg[".offset"] for arg in own] + [
            own[-1][".offset"] + own[-1][".size"]
        ]
    packed = {name: [int(n) for n in numbers] for name, *numbers in map(str.split, sys.stdin)}
    print(f"compared the argument offsets of {len(emitted)} kernels")
    return [] if packed == emitted else [f"the packer gives {packed}, but hipcc gives {emitted}"]


def main() -> int:
    check = {"kernels": check_kernels, "helpers": check_helpers, "offsets": check_offsets}[
        sys.argv[1]
    ]
    faults = [fault for path in sys.argv[2:] for fault in check(Path(path))]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
