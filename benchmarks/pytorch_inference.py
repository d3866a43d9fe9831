"""Times what an LLM server moves, through PyTorch, beside eager mode and `torch.compile`.

Each figure is a share of a memcpy that moves as many bytes. hipblit's results are first compared
with eager mode's. With --eager, nothing is compiled.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import hipblit_torch as hb
import torch
from pytorch_peer import microseconds
from torch import Tensor
from torch.utils._pytree import tree_leaves

FP8, FP4, E8M0 = torch.float8_e4m3fn, torch.float4_e2m1fn_x2, torch.float8_e8m0fnu


class Job(NamedTuple):
    """Both calls take `inputs`. One that writes to some has `moved_bytes`, and returns those."""

    name: str
    own: Callable[..., Any]
    theirs: Callable[..., Any]
    inputs: tuple[Tensor, ...]
    moved_bytes: int = 0


def to_fp8(x: Tensor, scale: Tensor) -> Tensor:
    return (x.float() / scale).clamp(-448, 448).to(FP8)


def largest(x: Tensor) -> Tensor:
    return x.abs().amax(-1, keepdim=True).float()


def by_exact_scales(x: Tensor) -> tuple[Tensor, Tensor]:
    most = largest(x).clamp(min=1e-10)
    scale = most / torch.full_like(most, 448)  # by a number, it would multiply by the inverse
    return to_fp8(x, scale), scale


def power_of_two(code: Tensor) -> Tensor:
    return (code.int() << 23).view(torch.float32)


def mx_scales(x: Tensor, largest_power: int) -> Tensor:
    return ((largest(x).view(torch.int32) >> 23) - largest_power).clamp(min=0).to(torch.uint8)


def to_mxfp8(x: Tensor) -> tuple[Tensor, Tensor]:
    scales = mx_scales(x, 8)
    return to_fp8(x, power_of_two(scales)), scales


def to_mxfp4(x: Tensor) -> tuple[Tensor, Tensor]:
    scales = mx_scales(x, 2)
    scaled = x.float() / power_of_two(scales)
    size = scaled.abs()
    steps = torch.minimum((2 * size).round(), size.round() + 2).minimum((size / 2).round() + 4)
    codes = steps.clamp(max=7).int() | (scaled.view(torch.int32) >> 28) & 8
    return (codes[..., ::2] | codes[..., 1::2] << 4).to(torch.uint8), scales


def from_mxfp4(pairs: Tensor, scales: Tensor) -> Tensor:
    codes = (pairs.int()[..., None] >> 4 * torch.arange(2, device=pairs.device).int()).flatten(-2)
    small = ((codes & 7) << 9 | (codes & 8) << 12).short().view(torch.float16)
    return (small.float() * 2**14 * power_of_two(scales)).bfloat16()


def matrix_jobs() -> Iterator[Job]:
    x = torch.randn(12288, 7168, device="cuda")
    yield Job("f32 to f16", lambda x: hb.copy(x, torch.half), lambda x: x.half(), (x,))
    x = x.bfloat16()
    for name, shape in (("token", (len(x), 1)), ("channel", x.shape[1:])):
        scale = torch.rand(shape, device="cuda") / 100 + 0.005
        yield Job(f"given for each {name}", partial(hb.quantize, dtype=FP8), to_fp8, (x, scale))
    for name, own in (("token", x), ("128", x.unflatten(1, (-1, 128)))):
        call = partial(hb.quantize_dynamic, dtype=FP8)
        yield Job(f"computed for each {name}", call, by_exact_scales, (own,))
    blocks = x.unflatten(1, (-1, 32))
    to_mx = partial(hb.quantize_dynamic, scale_dtype=E8M0, rule="ocp_mx")
    yield Job("to MXFP8", partial(to_mx, dtype=FP8), to_mxfp8, (blocks,))
    yield Job("to MXFP4", partial(to_mx, dtype=FP4), to_mxfp4, (blocks,))
    yield Job(
        "from MXFP4",
        lambda pairs, scales: hb.dequantize(pairs.view(FP4), scales.view(E8M0), torch.bfloat16),
        from_mxfp4,
        to_mxfp4(blocks),
    )


def cache_jobs() -> Iterator[Job]:
    def write_kv(*tensors: Tensor) -> tuple[Tensor, ...]:
        *others, scale = tensors
        hb.write_kv(*others, key_dims=(0, 2), key_scale=scale, value_scale=scale)
        return tensors[:2]

    def write_each(*tensors: Tensor) -> tuple[Tensor, ...]:
        slots, scale = tensors[4:]
        for cache, rows in zip(tensors[:2], tensors[2:4], strict=True):
            cache[slots // 16, :, slots % 16] = to_fp8(rows, scale)
        return tensors[:2]

    caches = [torch.zeros(4096, 8, 16, 128, dtype=FP8, device="cuda") for _ in range(2)]
    rows = [torch.randn(32768, 8, 128, dtype=torch.bfloat16, device="cuda") for _ in range(2)]
    slots = torch.randperm(4096 * 16, device="cuda")[:32768]
    inputs = (*caches, *rows, slots, torch.rand(8, 1, device="cuda") / 100 + 0.005)
    yield Job("write_kv", write_kv, write_each, inputs, 6 * rows[0].numel())

    def copy_pages(out: Tensor, out_indices: Tensor, x: Tensor, indices: Tensor) -> Tensor:
        out[out_indices] = x[indices]
        return out

    pools = [torch.randn(12000, 8192, dtype=torch.bfloat16, device="cuda") for _ in range(2)]
    pages = [torch.randperm(12000, device="cuda")[:6000] for _ in range(2)]
    inputs = (pools[0], pages[0], pools[1], pages[1])
    yield Job("6,000 pages of 16 KB", hb.copy_indexed, copy_pages, inputs, pools[0].nbytes)


def main() -> None:
    print(f"{'job':26}{'hipblit':>8}{'eager':>8}{'compiled':>10}")
    for job in (*matrix_jobs(), *cache_jobs()):
        found, wanted = (
            [x.view(torch.uint8) for x in tree_leaves(call(*(x.clone() for x in job.inputs)))]
            for call in (job.own, job.theirs)
        )
        if not all(map(torch.equal, found, wanted)):
            sys.exit(f"{job.name} gave a wrong result")
        size = job.moved_bytes or sum(x.nbytes for x in (*job.inputs, *found))
        half = torch.empty(2, size // 1024 * 512, dtype=torch.uint8, device="cuda")
        ceiling = microseconds(partial(half[0].copy_, half[1]), size)
        ways = [job.own, job.theirs]
        if "--eager" not in sys.argv:
            ways.append(torch.compile(job.theirs, dynamic=False, fullgraph=True))
        shares = [100 * ceiling / microseconds(partial(way, *job.inputs), size) for way in ways]
        print(f"{job.name:26}" + "".join(f"{share:8.1f}" for share in shares), flush=True)


if __name__ == "__main__":
    main()
