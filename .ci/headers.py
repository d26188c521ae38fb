"""Usage: headers.py BUILD FILE...  Compiles each header among the files alone.

Most of that time would go into what the header includes. So it starts from the largest of a few
precompiled headers that it includes anyway, which can't hide an include that it lacks.
"""

import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from commands import JOBS, ROOT, Command, Commands, is_header, run

HOST = "-fsyntax-only -Wall -Wextra -Wshadow -Wpedantic -Werror".split()
# nvcc has no -fsyntax-only. Its device pass reads all the code, in half the time of both passes.
CUDA = "--ptx --extended-lambda -Werror all-warnings".split()
# From the largest on.
PRECOMPILED = (
    "support/support.hpp",
    "weft/weft.hpp",
    "weft/sparse/detail/any_csr.hpp",
    "weft/dense/vector_view.hpp",
)
LEAST_USES = 4  # that repay precompiling


def file_of(name: str) -> Path:
    if name.startswith("weft/"):
        return ROOT / (name.replace("weft", "src", 1) if name.startswith("weft/impl/") else f"core/{name}")
    return ROOT / "tests" / name


@cache
def always_included(header: Path) -> frozenset[str]:
    """The names that a header includes before its first #if, and those that they do."""
    text = header.read_text().partition("\n#if")[0] if header.is_file() else ""
    names = re.findall(r'^#include [<"](.+)[>"]', text, re.MULTILINE)
    return frozenset(names).union(*(always_included(file_of(name)) for name in names))


def start_for(header: Path, command: Command) -> tuple[str, Command] | None:
    names = [name for name in PRECOMPILED if name in always_included(header)]
    return (names[0], command) if names and not command.cuda else None


def precompile(name: str, command: Command, header: Path) -> tuple[bool, str]:
    header.write_text(f'#include "{file_of(name)}"\n')
    warnings = [flag for flag in HOST if flag.startswith("-W")]  # -Wpedantic changes a macro
    return run([command.compiler, "-std=c++20", *command.flags, *warnings, header, "-o", f"{header}.gch"])


def compile_alone(header: Path, command: Command, start: Path | None) -> tuple[bool, str]:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "alone.cu" if command.cuda else "alone.cpp")
        source.write_text(f'#include "{header}"\n' * 2)  # twice, which needs #pragma once
        flags = [flag.replace("-isystem", "-isystem=") if command.cuda else flag for flag in command.flags]
        flags += CUDA if command.cuda else HOST
        flags += ["-Winvalid-pch", f"-include{start}"] if start else []
        return run([command.compiler, "-std=c++20", *flags, source, "-o", Path(folder, "alone.out")])


def main(build: Path, *files: Path) -> int:
    commands = Commands(build.resolve())
    headers = {file: commands.of(file) for file in files if is_header(file)}
    starts = {header: start_for(header, command) for header, command in headers.items()}
    repaid = [start for start, uses in Counter(starts.values()).items() if start and uses >= LEAST_USES]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(JOBS) as pool:
        precompiled = {start: Path(folder, f"start{i}.hpp") for i, start in enumerate(repaid)}
        # One that fails is then read as text, and fails again below.
        list(pool.map(lambda start: precompile(start[0], start[1], precompiled[start]), repaid))

        def check(header: Path) -> tuple[bool, str]:
            start = starts[header]
            return compile_alone(header, headers[header], precompiled.get(start) if start else None)

        failures = 0
        for passed, output in pool.map(check, headers):
            print(output, end="", flush=True)
            failures += not passed
    print(f"{len(headers) - failures} of {len(headers)} headers compile alone")
    return 1 if failures or not headers else 0


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
