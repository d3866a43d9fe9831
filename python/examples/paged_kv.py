"""Keys and values to a paged fp8 cache, checked against plain PyTorch and timed against it."""

from collections.abc import Callable

import hipblit_torch as hb
import torch
from timing import microseconds
from torch import Tensor

PAGES, HEADS, PAGE_SLOTS, DIM = 2048, 8, 16, 128


def float8_of(architecture: str) -> torch.dtype:
    """The MI300 series has a format of its own. All other cards have OCP's."""
    return torch.float8_e4m3fnuz if architecture.startswith("gfx94") else torch.float8_e4m3fn


def with_hipblit(caches: list[Tensor], rows: Tensor, slots: Tensor, scales: Tensor) -> None:
    hb.write_kv(
        caches[0],
        caches[1],
        rows[0],
        rows[1],
        slots,
        key_dims=(0, 2),
        key_scale=scales[0],
        value_scale=scales[1],
    )


def with_pytorch(caches: list[Tensor], rows: Tensor, slots: Tensor, scales: Tensor) -> None:
    for cache, own, scale in zip(caches, rows, scales, strict=True):
        most = torch.finfo(cache.dtype).max
        codes = (own.float() / scale).clamp(-most, most).to(cache.dtype)
        cache[slots // PAGE_SLOTS, :, slots % PAGE_SLOTS] = codes


def run(write: Callable[..., None], *inputs: Tensor) -> tuple[Tensor, float]:
    """The caches' bytes, and the time of each of 20 calls in a graph."""
    fp8 = float8_of(getattr(torch.cuda.get_device_properties(0), "gcnArchName", ""))
    caches = [torch.zeros(PAGES, HEADS, PAGE_SLOTS, DIM, device="cuda").to(fp8) for _ in range(2)]
    write(caches, *inputs)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(20):
            write(caches, *inputs)
    return torch.stack(caches).view(torch.uint8), microseconds(graph.replay, 20) / 20


def main() -> None:
    for tokens in (64, 16384):
        rows = torch.randn(2, tokens, HEADS, DIM, dtype=torch.bfloat16, device="cuda")
        slots = torch.randperm(PAGES * PAGE_SLOTS, device="cuda")[:tokens]
        scales = torch.rand(2, HEADS, 1, device="cuda") / 100 + 0.005
        (found, own), (expected, eager), (_, compiled) = (
            run(write, rows, slots, scales)
            for write in (with_hipblit, with_pytorch, torch.compile(with_pytorch, dynamic=False))
        )
        torch.testing.assert_close(found, expected, rtol=0, atol=0)
        print(f"{tokens} tokens: hipblit {own:.1f} us, eager {eager:.1f}, compiled {compiled:.1f}")


if __name__ == "__main__":
    main()
