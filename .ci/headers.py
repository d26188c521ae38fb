"""Usage: headers.py BUILD FILE...  Compiles each header among the files alone."""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from commands import JOBS, Commands, is_header, run

HOST = "-fsyntax-only -Wall -Wextra -Wshadow -Wpedantic -Werror".split()
# nvcc has no -fsyntax-only. Its device pass reads all the code, in half the time of both passes.
CUDA = "--ptx --extended-lambda -Werror all-warnings".split()


def compile_alone(header, command):
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "alone.cu" if command.cuda else "alone.cpp")
        source.write_text(f'#include "{header}"\n' * 2)  # twice, which needs #pragma once
        flags = [flag.replace("-isystem", "-isystem=") if command.cuda else flag
                 for flag in command.flags]
        return run([command.compiler, "-std=c++20", *(CUDA if command.cuda else HOST), *flags,
                    source, "-o", Path(folder, "alone.out")])


def main(build, *files):
    commands = Commands(build.resolve())
    headers = [file for file in files if is_header(file)]
    failures = 0
    with ThreadPoolExecutor(JOBS) as pool:
        for passed, output in pool.map(lambda h: compile_alone(h, commands.of(h)), headers):
            print(output, end="", flush=True)
            failures += not passed
    print(f"{len(headers) - failures} of {len(headers)} headers compile alone")
    return 1 if failures or not headers else 0


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
