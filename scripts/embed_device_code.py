"""Writes specialize/device_source.hpp: the device code as text, for the specializer to compile.

With --check, it fails if that file is out of date. A `structural<T> name;` in a struct S becomes a
constant if the text is preceded by `#define HIPBLIT_S_name VALUE`, and keeps its room either way.
An array becomes a `partly_known` one. Each such struct also gets a function that lists its members.
"""

import re
import sys
from pathlib import Path

INCLUDE = Path(__file__).resolve().parent.parent / "include"
TARGET = INCLUDE / "hipblit/detail/specialize/device_source.hpp"

HEADER = """#pragma once

// Made by scripts/embed_device_code.py from device/specialized.hpp. Do not edit it.

namespace hipblit::detail {{

// clang-format off
{listers}
/// In pieces, since a compiler may limit the length of a string.
inline constexpr const char* device_source[] = {{
{pieces}}};
// clang-format on

}}  // namespace hipblit::detail
"""


def headers(name: str, found: dict[str, str]) -> dict[str, str]:
    """The text of a header, after that of all which it includes."""
    text = (INCLUDE / name).read_text()
    for included in re.findall(r'^#include "(.+)"', text, re.MULTILINE):
        if included not in found:
            headers(included, found)
    found[name] = re.sub(r"(?m)^#(pragma once|include .*)|//.*", "", text)
    return found


def declaration(owner: str, kind: str, name: str, length: str) -> str:
    macro = f"HIPBLIT_{owner}_{name}"
    plain = f"{kind} {name};"
    known = f"{kind} {name}_room; HIPBLIT_KNOWN {kind} {name}{{{macro}}};"
    if length:
        plain = f"{kind} {name}[{length}];"
        known = f"partly_known<{kind}, {length}, {macro}> {name};"
    return f"#if defined({macro})\n{known}\n#else\n{plain}\n#endif"


def with_constants(text: str, members: dict[str, list[str]]) -> str:
    lines, owners = [], {}
    for line in re.sub(r"(structural<.*>)\n +", r"\1 ", text).splitlines():
        if struct := re.match(r"( *)struct (?:alignas\(\d+\) )?(\w+)", line):
            owners[struct[1] + "  "] = struct[2]
        marked = re.match(r"( +)structural<(\S+)> (.*?)( = .*)?;", line)
        if not marked:
            lines.append(line.strip())
            continue
        owner, kind = owners[marked[1]], marked[2]
        for name, length in re.findall(r"(\w+)(?:\[(.+?)\])?", marked[3]):
            lines.append(declaration(owner, kind, name, length))
            # Only some elements of an array of structs are in use, so structure.hpp lists those.
            if not length or kind.startswith("int"):
                members.setdefault(owner, []).append(name)
    return "\n".join(filter(None, lines))


def lister(owner: str, names: list[str]) -> str:
    calls = "".join(f'  sink.constant("{owner}_{name}", own.{name});\n' for name in names)
    head = f"template <class Sink, class Own>\nvoid list_{owner}(Sink& sink, const Own& own)"
    return f"{head} {{\n{calls}}}\n"


def main() -> None:
    members: dict[str, list[str]] = {}
    texts = headers("hipblit/detail/device/specialized.hpp", {}).values()
    pieces = "".join(f'R"text({with_constants(text, members)}\n)text",\n' for text in texts)
    listers = "".join(lister(owner, names) for owner, names in members.items())
    made = HEADER.format(listers=listers, pieces=pieces)
    if "--check" not in sys.argv:
        TARGET.write_text(made)
    elif TARGET.read_text() != made:
        sys.exit(f"{TARGET.name} is out of date: run scripts/lint --fix")


if __name__ == "__main__":
    main()
