"""Runs Python and the same in C++, and compares their arrays.

The Python's first line makes the inputs. Each of its arrays is a view of the same name in the C++,
and must end with the same values there.
"""

import subprocess
from typing import Any

import numpy as np
from building import BUILD, build

PRELUDE = """#include <cstdio>
#include <hipblit/hipblit.hpp>
#include <vector>
namespace hb = hipblit;
void check(const hb::status& s) { if (!s.ok()) std::puts(s.message()); }
int main() {
const auto stream = hb::host;
"""


def braced(values: Any) -> str:
    return "{" + ",".join(map(str, np.ravel(values))) + "}"


def as_test(title: str, python: str, cpp: str, given: dict[str, Any]) -> str:
    random = np.random.default_rng(1)
    names = {"np": np, "random": lambda *shape: random.integers(0, 256, shape, np.uint8), **given}
    first, rest = python.split("\n", 1)
    exec(first, names)
    inputs = {name: value.copy() for name, value in names.items() if isinstance(value, np.ndarray)}
    exec(rest, names)

    setup = checks = ""
    for name, last in names.items():
        if isinstance(last, np.ndarray):
            vector = f"std::vector<{last.dtype}_t>".replace("float32_t", "float")
            start = inputs.get(name, np.logical_not(last).astype(last.dtype))
            setup += f"{vector} {name}_data{braced(start)};\n"
            setup += f"hb::view {name}({name}_data.data(), {braced(last.shape)});\n"
            checks += f'if ({name}_data != {vector}{braced(last)}) std::puts("wrong {name}");\n'
    return f'{{\nstd::puts("{title}");\n{setup}{cpp}{checks}}}\n'


def differences(name: str, cases: list[tuple[str, str, str]], **given: Any) -> list[str]:
    """Each case is a title, Python and C++. The Python may use what is `given`."""
    source = BUILD / f"{name}.cpp"
    source.write_text(PRELUDE + "".join(as_test(*case, given) for case in cases) + "}\n")
    said = subprocess.check_output(build(source), text=True).splitlines()
    return [] if said == [title for title, _, _ in cases] else said
