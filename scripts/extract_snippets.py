"""Prints the C++ blocks of Markdown files as one source file. Usage: extract_snippets.py PAGE..."""

import re
import sys
from pathlib import Path

# What the manual's blocks take for granted.
PRELUDE = """\
#include <hipblit/hipblit.hpp>
#include <vector>
namespace hb = hipblit;
extern hipStream_t stream;
extern uint8_t *d_in, *d_out;
extern float *d_a, *d_b, *d_c;
extern int n;
void check(const hb::status&);
"""


def main() -> None:
    print(PRELUDE)
    blocks = 0
    for page in sys.argv[1:]:
        text = Path(page).read_text()
        for block in re.finditer(r"^```cpp\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
            blocks += 1
            includes = re.findall(r"^#include.*\n", block[1], re.MULTILINE)
            line = text.count("\n", 0, block.start()) + 2
            print(*includes, f'void block{blocks}() {{\n#line {line} "{page}"\n{block[1]}}}')
    if blocks == 0:
        sys.exit("no C++ blocks were found")


if __name__ == "__main__":
    main()
