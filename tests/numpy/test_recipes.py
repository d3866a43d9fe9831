"""Runs each recipe of the manual in C++, and compares it with the NumPy beside it.

A Python block's first line makes the inputs. Each of its arrays is a view of the same name in the
C++ block, and must end with the same values there.
"""

import re
import subprocess
import unittest

import numpy as np
from building import BUILD, ROOT, build

PRELUDE = """#include <cstdio>
#include <hipblit/hipblit.hpp>
#include <vector>
namespace hb = hipblit;
void check(const hb::status& s) { if (!s.ok()) std::puts(s.message()); }
int main() {
const auto stream = hb::host;
"""


def braced(values):
    return "{" + ",".join(map(str, np.ravel(values))) + "}"


def as_test(title, python, cpp):
    random = np.random.default_rng(1)
    names = {"np": np, "random": lambda *shape: random.integers(0, 256, shape, np.uint8)}
    first, rest = python.split("\n", 1)
    exec(first, names)
    inputs = {name: value.copy() for name, value in names.items() if isinstance(value, np.ndarray)}
    exec(rest, names)

    setup = checks = ""
    for name, last in names.items():
        if isinstance(last, np.ndarray):
            vector = f"std::vector<{last.dtype}_t>"
            setup += f"{vector} {name}_data{braced(inputs.get(name, ~last))};\n"
            setup += f"hb::view {name}({name}_data.data(), {braced(last.shape)});\n"
            checks += f'if ({name}_data != {vector}{braced(last)}) std::puts("wrong {name}");\n'
    return f'{{\nstd::puts("{title}");\n{setup}{cpp}{checks}}}\n'


class Recipes(unittest.TestCase):
    def test_each_equals_numpy(self):
        page = (ROOT / "docs" / "recipes.md").read_text()
        recipes = re.findall(
            r"^## (.*?)\n.*?```python\n(.*?)```.*?```cpp\n(.*?)```", page, re.S | re.M
        )
        self.assertEqual(len(recipes), page.count("```cpp"))
        source = BUILD / "recipes.cpp"
        source.write_text(PRELUDE + "".join(as_test(*recipe) for recipe in recipes) + "}\n")
        said = subprocess.check_output(build(source), text=True)
        self.assertEqual(said.splitlines(), [title for title, _, _ in recipes])
