"""Compares the operators with PyTorch's own. Usage: check.py LIBRARY"""

import importlib.util
import sys

SKIPPED = 77


def main() -> int:
    if importlib.util.find_spec("torch") is None:
        print("SKIPPED: PyTorch is not installed")
        return SKIPPED
    import torch
    from hipblit_torch import Operators

    operators = Operators(sys.argv[1])
    results = []
    with torch.cuda.stream(torch.cuda.Stream()):
        for dtype in (torch.uint8, torch.bfloat16, torch.float32, torch.complex64):
            x = (torch.rand(4, 3, 301, 301, device="cuda") * 200).to(dtype)
            for dim in (0, 1, -1):
                parts = [x, x.transpose(2, 3), x.narrow(dim, 1, 2)]
                results.append(torch.equal(operators.cat(parts, dim), torch.cat(parts, dim)))
            for mode in ("constant", "replicate", "reflect", "circular"):
                expected = torch.nn.functional.pad(x, (1, 2, 3, 4), mode)
                results.append(torch.equal(operators.pad(x, (1, 2, 3, 4), mode), expected))
    print(f"{sum(results)} of {len(results)} results equal PyTorch's")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
