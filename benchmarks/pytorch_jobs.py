"""A benchmark's job as PyTorch's users would write it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor

Row = dict[str, Any]
Way = Callable[[], Any]

DTYPES = {1: torch.uint8, 2: torch.float16, 4: torch.float32, 8: torch.float64}
MODES = {"replicate": "replicate", "reflect101": "reflect", "wrap": "circular"}
MOST_SPLIT_ROWS = 65535  # with `out`, the launch fails on more


def tensor_of(described: Row, dtype: torch.dtype) -> Tensor:
    """As misaligned as the benchmark's. PyTorch has no negative strides: see `flipped`."""
    skew = described["offset"] % 256 // dtype.itemsize
    shape, strides = described["shape"], [abs(stride) for stride in described["strides"]]
    span = 1 + sum((n - 1) * stride for n, stride in zip(shape, strides, strict=True))
    storage = torch.full([(skew + span) * dtype.itemsize], 0x39, dtype=torch.uint8, device="cuda")
    return storage.view(dtype).as_strided(shape, strides, skew)


def flipped(tensor: Tensor, described: Row) -> Tensor:
    axes = [axis for axis, stride in enumerate(described["strides"]) if stride < 0]
    return tensor.flip(axes) if axes else tensor


def bordered(positions: Tensor, n: int, mode: str) -> Tensor:
    if mode in ("constant", "replicate") or n == 1:
        return positions.clamp(0, n - 1)
    if mode == "wrap":
        return positions % n
    period = 2 * n - (2 if mode == "reflect101" else 0)
    positions = positions % period
    return torch.where(positions < n, positions, period - positions - (mode == "symmetric"))


class Job:
    def __init__(self, row: Row) -> None:
        self.row, self.axis = row, row["axis"]
        plain = DTYPES[row["element"]]
        self.to, source = (getattr(torch, row[side], plain) for side in ("to", "from"))
        self.dsts = [tensor_of(t, self.to) for t in row["dsts"]]
        self.srcs = [tensor_of(t, source) for t in row["srcs"]]
        self.dst = self.dsts[0]
        self.scales = torch.rand(row["scales_shape"], device="cuda") + 1
        self.keeps_order = all(min(t["strides"]) >= 0 for t in row["dsts"])
        # Then a new tensor will do for the result.
        self.is_packed = self.keeps_order and all(dst.is_contiguous() for dst in self.dsts)
        self.indices = self.draw_indices()

    def draw_indices(self) -> Tensor:
        row = self.row
        if row["operation"] not in ("gather", "scatter"):
            return torch.tensor(row["indices"], dtype=torch.int64, device="cuda")
        dense, indexed = (self.dst, self.srcs[0])[:: 1 if row["operation"] == "gather" else -1]
        self.inner = indexed.shape[row["inner_axis"]] if row["inner_axis"] else 1
        drawn = torch.randperm(indexed.shape[self.axis] * self.inner, device="cuda")
        drawn = drawn[: dense.shape[self.axis]]
        drawn = drawn.sort().values if row["sorted"] else drawn
        return drawn.int() if row["index_bytes"] == 4 and row["operation"] == "gather" else drawn

    def source(self, i: int = 0) -> Tensor:
        """With its arithmetic done, but maybe not yet of the destination's type."""
        x = flipped(self.srcs[i], self.row["srcs"][i])
        return x if self.row["operation"] == "gather" else self.scaled(x, self.scales)

    def scaled(self, x: Tensor, scales: Tensor) -> Tensor:
        step = self.row["on_device"]
        if step != "none":
            x = x / scales if step == "quantizes" else x.float() * scales
        return x if self.row["scale"] == 1 else x * self.row["scale"]

    def finish(self, result: Tensor, i: int = 0) -> Tensor:
        is_new = result._base is None and all(result is not src for src in self.srcs)
        if self.is_packed and result.is_contiguous() and is_new:
            return result.to(self.to)
        return self.dsts[i].copy_(flipped(result, self.row["dsts"][i]))

    def ways(self) -> list[Way]:
        """The first is also the one to compile."""
        ways: list[Way] = getattr(self, self.row["operation"])()
        return ways

    def copy(self) -> list[Way]:
        return [lambda: self.finish(self.source())]

    def pad(self) -> list[Way]:
        row, shape = self.row, self.srcs[0].shape
        sides = list(zip(self.dst.shape, shape, row["before"], strict=True))
        margins = [m for d, s, b in sides for m in (d - s - b, b)][::-1]
        pad = torch.nn.functional.pad
        if row["mode"] == "constant":
            return [
                lambda: self.finish(pad(self.source(), margins, value=row["constant"])),
                partial(self.fill_around, self.dst, 0, row["before"]),
            ]
        ways: list[Callable[[], Any]] = [partial(self.select_border, self.dst, 0, row["before"])]
        if row["mode"] not in MODES:
            return ways
        mode = MODES[row["mode"]]
        if row["is_image"]:
            return [lambda: pad(self.source().permute(0, 3, 1, 2), margins[2:6], mode), *ways]
        count = max(i for i, margin in enumerate(margins) if margin) // 2 + 1
        merged = (-1, *shape[-count:])

        def padded() -> Tensor:
            result = pad(self.source().reshape(merged), margins[: 2 * count], mode)
            return result if self.is_packed else self.finish(result.view(self.dst.shape))

        return [lambda: padded().to(self.to), *ways]

    def fill_around(self, dst: Tensor, i: int, before: list[int]) -> None:
        source = self.source(i)
        for axis, (first, n) in enumerate(zip(before, source.shape, strict=True)):
            for start, length in ((0, first), (first + n, dst.shape[axis] - first - n)):
                if length:
                    dst.narrow(axis, start, length).fill_(self.row["constant"])
            dst = dst.narrow(axis, first, n)
        dst.copy_(source if self.keeps_order else source.flip(0))

    def select_border(self, dst: Tensor, i: int, before: list[int]) -> None:
        x = self.source(i)
        for axis, (first, n) in enumerate(zip(before, x.shape, strict=True)):
            if dst.shape[axis] != n:
                positions = torch.arange(-first, dst.shape[axis] - first, device="cuda")
                x = x.index_select(axis, bordered(positions, n, self.row["mode"]))
        dst.copy_(x)

    def ragged(self) -> list[Way]:
        one = self.fill_around if self.row["mode"] == "constant" else self.select_border
        origin = [0] * self.srcs[0].dim()
        return [lambda: [one(self.dst[i], i, origin) for i in range(len(self.srcs))]]

    def concat(self) -> list[Way]:
        def sources() -> list[Tensor]:
            return [self.source(i) for i in range(len(self.srcs))]

        windows = self.dst.split([src.shape[self.axis] for src in self.srcs], self.axis)
        ways: list[Way] = [lambda: self.finish(torch.cat(sources(), self.axis))]
        if self.keeps_order:
            ways.append(lambda: [w.copy_(x) for w, x in zip(windows, sources(), strict=True)])
        return ways

    def requantize(self) -> list[Way]:
        out, *ins = self.row["quantizations"]

        def one(codes: Tensor, given: Row) -> Tensor:
            real = (codes.float() - given["zero_point"]) * given["scale"]
            return (real / out["scale"] + out["zero_point"]).round().clamp(0, 255).to(torch.uint8)

        return [lambda: torch.cat(list(map(one, self.srcs, ins)), self.axis)]

    def split(self) -> list[Way]:
        sizes = [dst.shape[self.axis] for dst in self.dsts]

        def copies() -> list[Tensor]:
            return [self.finish(x, i) for i, x in enumerate(self.source().split(sizes, self.axis))]

        rows = self.srcs[0].shape[: self.axis].numel()
        # With a permuted source, PyTorch 2.11 can make an illegal memory access.
        is_plain = self.is_packed and self.srcs[0].is_contiguous() and not self.row["to"]
        if not is_plain or rows > MOST_SPLIT_ROWS:
            return [copies]
        together = torch.split_with_sizes_copy
        return [copies, lambda: together(self.source(), sizes, self.axis, out=self.dsts)]

    def index(self) -> tuple[Any, ...]:
        index: list[Any] = [slice(None)] * self.dst.dim()
        index[self.axis] = self.indices
        if self.row["inner_axis"]:
            index[self.axis] = self.indices // self.inner
            index[self.row["inner_axis"]] = self.indices % self.inner
        return tuple(index)

    def gather(self) -> list[Way]:
        def indexed() -> Tensor:
            rows, scales = self.source()[self.index()], self.scales
            if self.row["on_device"] != "none":
                scales = scales.expand(self.srcs[0].shape)[self.index()]
            rows = self.scaled(rows, scales)
            if not self.row["inner_axis"]:
                return self.finish(rows)
            return rows.to(self.to) if self.is_packed else self.finish(rows.view(self.dst.shape))

        def selected() -> Tensor:
            return self.finish(self.source().index_select(self.axis, self.indices))

        is_plain = self.row["on_device"] == "none" and not self.row["inner_axis"]
        return [indexed, selected] if is_plain else [indexed]

    def scatter(self) -> list[Way]:
        def rows() -> Tensor:
            return flipped(self.source(), self.row["dsts"][0]).to(self.to)

        def assign() -> None:
            inner, values = self.row["inner_axis"], rows()
            if inner:
                values = values.squeeze(inner)
                values = values if inner == self.axis + 1 else values.movedim(self.axis, 0)
            self.dst[self.index()] = values

        if self.row["inner_axis"]:
            return [assign]
        return [assign, lambda: self.dst.index_copy_(self.axis, self.indices, rows())]

    def crop(self) -> list[Way]:
        def windows() -> Tensor:
            frame, top, left, _ = self.indices.view(-1, 4, 1, 1, 1).unbind(1)
            steps, (_, height, width, _) = torch.arange(self.dst.shape[2], device="cuda"), src.shape
            rows = bordered(top + steps[:, None], height, self.row["mode"])
            columns = bordered(left + steps, width, self.row["mode"])
            return self.finish(self.source()[frame, rows, columns])

        src = self.srcs[0]
        return [windows]

    def sequences(self) -> list[Way]:
        padded = torch.ops.aten._jagged_to_padded_dense_forward
        return [lambda: self.finish(padded(self.source(), [self.indices], [self.dst.shape[1]]))]
